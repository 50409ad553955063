"""Article identity and revisions through `fetch`, against a loopback server."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

TITLE = "घाटी में बस पलटी"
LEAD = "देवगढ़ घाटी में बस पलटने से 12 यात्री घायल हो गए।"
TEXT = f"{LEAD} घायलों को जिला अस्पताल भेजा गया। पुलिस ने चालक को हिरासत में लिया है।"
OTHER_TITLE, OTHER_TEXT = "पुस्तकालय खुला", "पुराने बाजार में नया पुस्तकालय खुला।"


@pytest.fixture
def routes(desk):
    """Response bodies by path. `desk` follows the feed at /rss."""
    bodies = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in bodies else 404)
            self.end_headers()
            self.wfile.write(bodies.get(self.path, "").encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        desk.feeds.add(f"http://127.0.0.1:{server.server_port}/rss", check=False)
        yield bodies
        server.shutdown()
        thread.join()


def build_feed(*items, element="content"):
    entries = "".join(
        f"<item><title>{title}</title><link>/news/bus</link><{element}>{text}</{element}>"
        "<pubDate>Tue, 04 Mar 2025 09:00:00 +0530</pubDate></item>"
        for title, text in items
    )
    return f"<rss><channel><title>नगर संदेश</title>{entries}</channel></rss>"


def build_page(text):
    return f"<html><body><article><h1>{TITLE}</h1><p>{text}</p></article></body></html>"


def fetch_texts(desk):
    desk.feeds.fetch(force=True)
    return {article.text for article in desk.export()}


def test_items_with_one_link_are_separate_articles(desk, routes):
    routes["/rss"] = build_feed((TITLE, TEXT), (OTHER_TITLE, OTHER_TEXT))
    routes["/news/bus"] = build_page(f"{TEXT} {OTHER_TEXT}")
    assert fetch_texts(desk) == fetch_texts(desk) == {TEXT, OTHER_TEXT}


def test_edits_with_unchanged_date_are_followed(desk, routes):
    for text in (TEXT, TEXT.replace("12", "21"), TEXT, LEAD):
        routes["/rss"] = build_feed((TITLE, text))
        assert fetch_texts(desk) == {text}


def test_paywall_does_not_replace_fetched_page(desk, routes):
    routes["/rss"], routes["/news/bus"] = build_feed((TITLE, LEAD)), build_page(TEXT)
    assert fetch_texts(desk) == {TEXT}
    routes["/rss"] = build_feed((TITLE, f"{LEAD[:-1]}…"), element="description")
    routes["/news/bus"] = build_page(f"{LEAD} पूरी खबर पढ़ने के लिए सदस्यता लें।")
    assert fetch_texts(desk) == {TEXT}
