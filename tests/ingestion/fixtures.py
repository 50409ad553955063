"""Fictional articles, and builders of feeds and pages."""

import io
import zipfile

from benchmarks.loopback import build_rss

TITLE = "पुल की मरम्मत को मंजूरी"
TEASER = "नगर निगम ने पुराने पुल की मरम्मत के लिए दो करोड़ रुपये मंजूर किए हैं।"
TEXT = (
    f"{TEASER} काम अगले महीने शुरू होगा और छह महीने तक चलेगा।\n"
    "इस दौरान भारी वाहनों को बाईपास से भेजा जाएगा। पैदल यात्रियों के लिए अलग रास्ता बनाया जा रहा है।\n"
    "महापौर ने बताया कि पुल चालीस साल पुराना है और उसके तीन खंभों में दरारें आ गई हैं।"
)
OTHER_TITLE = "अस्पताल में नई मशीन"
OTHER_TEXT = "जिला अस्पताल में नई जांच मशीन लगाई गई है। मरीजों को अब दूसरे शहर नहीं जाना पड़ेगा।"
ENGLISH = "The city council has approved two crore rupees to repair the old bridge."


def make_item(link="/news/1", title=TITLE, description=TEASER, **overrides):
    dated = {"pubDate": "Tue, 04 Mar 2025 09:15:00 IST"}
    return {"title": title, "link": link, "description": description} | dated | overrides


def make_full_item(link="/news/1", title=TITLE, text=TEXT, **overrides):
    return make_item(link, title, "", **overrides) | {"content:encoded": text}


def make_feed(*items):
    return build_rss("नगर संदेश", items)


def make_page(title=TITLE, text=TEXT, head=""):
    paragraphs = "".join(f"<p>{line}</p>" for line in text.split("\n"))
    return (
        f"<!DOCTYPE html><html><head><title>{title} | नगर संदेश</title>{head}</head><body>"
        '<nav><a href="/">होम</a> <a href="/desh">देश</a></nav>'
        f"<article><h1>{title}</h1>{paragraphs}</article><footer>सर्वाधिकार सुरक्षित</footer>"
        "</body></html>"
    )


def build_zip(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
