import json

import pytest

from newsmerge.errors import InputError
from newsmerge.ingestion.pages.parser import parse_page
from tests.ingestion.fixtures import OTHER_TEXT, TEXT, TITLE, make_page

LINES = TEXT.split("\n")
BODY = "".join(f"<p>{line}</p>" for line in LINES)
ARTICLE = f"<h1>{TITLE}</h1>{BODY}"
NEXT_TITLE = "जिला अस्पताल में नई जांच मशीन लगाई गई"
OTHER_BODY = f"<p>{OTHER_TEXT}</p>" * 4
URL = "https://sandesh.example/news/pul"


def build_html(body, head=""):
    return f"<html><head><title>{TITLE}</title>{head}</head><body>{body}</body></html>"


def insert_after_lead(markup):
    return f"<article>{ARTICLE.replace('</p>', f'</p>{markup}', 1)}</article>"


def build_state(body):
    related = {"headline": NEXT_TITLE, "body": OTHER_BODY * 2}
    return json.dumps({"props": {"related": [related], "story": {"headline": TITLE, "body": body}}})


BLOCKS = [{"type": "image", "text": OTHER_TEXT}] + [
    {"type": "paragraph", "children": [{"text": line[:9]}, {"text": line[9:]}]} for line in LINES
]
BODIES = {
    "hidden attribute": insert_after_lead(f"<p hidden>{OTHER_TEXT}</p>"),
    "hidden style": insert_after_lead(f'<div style="DISPLAY : none">{OTHER_BODY}</div>'),
    "hidden class": insert_after_lead(f'<p class="a d-none">{OTHER_TEXT}</p>'),
    "style sheet": "<style>/* } */ .a, p.old {display:none}</style>"
    + insert_after_lead(f'<p class="old">{OTHER_TEXT}</p>'),
    "print style sheet": "<style>@media print { .a {display:none} }</style>"
    + f'<article class="a">{ARTICLE}</article>',
    "template": insert_after_lead(f"<template>{OTHER_BODY}</template>"),
    "struck": ARTICLE.replace("दो करोड़", "<del>पांच </del><ins>दो</ins> करोड़"),
    "struck style": insert_after_lead(f'<p style="text-decoration: line-through">{OTHER_TEXT}</p>'),
    "collapsed body": f"<article><h1>{TITLE}</h1><p>{LINES[0]}</p><div style='display:none'>"
    f"<p>{LINES[1]}</p><p>{LINES[2]}</p></div><button>और पढ़ें</button></article>",
    "hidden until loaded": f"<div hidden><article>{ARTICLE}</article></div>",
    "masthead": f"<header><h1>नगर संदेश: हिंदी में ताजा समाचार</h1></header><div>{ARTICLE}</div>",
    "masthead and h2": "<header><h1>नगर संदेश: हिंदी में ताजा समाचार सबसे पहले</h1></header>"
    f"<div><h2>{TITLE}</h2>{BODY}</div>",
    "appended div": f"<div><div>{ARTICLE}</div><div><h1>{NEXT_TITLE}</h1>{OTHER_BODY}</div></div>",
    "appended flat": f"<main>{ARTICLE}<h1>{NEXT_TITLE}</h1>{OTHER_BODY}</main>",
    "appended article": f"<article>{ARTICLE}</article>"
    f"<article><h2>{NEXT_TITLE}</h2>{OTHER_BODY}</article>",
    "appended class": f'<div class="story">{ARTICLE}</div>'
    f'<div class="story"><h2>{NEXT_TITLE}</h2>{OTHER_BODY}</div>',
    "appended topic": f'<div class="k">{ARTICLE}</div>'
    f'<div class="k"><h2>{NEXT_TITLE}</h2>{OTHER_BODY}</div>',
    "comment heading": f"<article>{ARTICLE}<h3>पाठकों की राय (2)</h3>{OTHER_BODY}</article>",
    "comment class": f'<article>{ARTICLE}<div class="userComments">{OTHER_BODY}</div></article>',
    "comment class and heading": f'<article>{ARTICLE}<section class="reader-views">'
    f"<h3>पाठकों की राय</h3>{OTHER_BODY}</section></article>",
    "zero font size": insert_after_lead(f'<p style="font-size:0">{OTHER_TEXT}</p>'),
    "unmarked masthead": f"<h1>नगर संदेश: हिंदी में ताजा समाचार</h1><article>{ARTICLE}</article>",
    "comment form": f"<article>{ARTICLE}<section><h3>चर्चा</h3><div>{OTHER_BODY}</div>"
    "<form><textarea></textarea></form></section></article>",
    "layout table": f'<table><tr><td><a href="/">मुखपृष्ठ</a></td><td>{ARTICLE}</td></tr></table>',
    "state markup": f'<script type="application/json">{build_state(BODY)}</script>',
    "state blocks": f"<h1>{TITLE}</h1><script>__STATE__ = {build_state(BLOCKS)};</script>",
}


@pytest.mark.parametrize("name", BODIES)
def test_only_article_text_is_extracted(name):
    record = parse_page(build_html(BODIES[name])).record
    assert (record["title"], record["text"]) == (TITLE, TEXT)


@pytest.mark.parametrize(
    "body",
    [
        f"<article>{ARTICLE}<h1>{NEXT_TITLE}</h1><p>{OTHER_TEXT}</p></article>",
        f'<main><div class="row">{ARTICLE}</div>'
        f'<div class="row"><h2>{NEXT_TITLE}</h2><p>{OTHER_TEXT}</p></div></main>',
        f'<article>{ARTICLE}<p class="commentary">{OTHER_TEXT}</p></article>',
    ],
    ids=range(3),
)
def test_later_section_is_kept(body):
    assert OTHER_TEXT in parse_page(build_html(body)).record["text"]


def test_joiner_is_kept():
    text = TEXT.replace("रास्ता", "रास्\u200dता")
    assert parse_page(make_page(text=text)).record["text"] == text


@pytest.mark.parametrize(
    "title",
    [
        "500 पेज की चार्जशीट दाखिल",
        "404 पेज नहीं मिला तो छात्रों ने किया हंगामा",
        "Access Denied: पोर्टल बंद होने से छात्र परेशान",
    ],
)
def test_headline_resembling_error_is_accepted(title):
    assert parse_page(make_page(title)).record["title"] == title


@pytest.mark.parametrize(
    "title", ["500 Internal Server Error", "Error 404", "क्षमा करें, पेज नहीं मिला", "Just a moment..."]
)
def test_error_page_is_refused(title):
    with pytest.raises(InputError, match="error page"):
        parse_page(make_page(title))


def test_relative_canonical_url_and_publisher_reference():
    graph = [
        {"@type": "NewsArticle", "publisher": {"@id": "#org"}, "articleSection": ["शहर"]},
        {"@type": "Organization", "@id": "#org", "name": "नगर संदेश"},
    ]
    head = (
        f'<link rel="canonical" href="/news/pul"><meta property="og:url" content="{URL}?from=app">'
        f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'
    )
    record = parse_page(make_page(head=head)).record
    assert (record["url"], record["source"], record["category"]) == (URL, "नगर संदेश", "शहर")


@pytest.mark.parametrize(
    ("url", "link", "is_next_page"),
    [
        (URL, f"{URL}?page=2", True),
        (URL, f"{URL}/2/", True),
        (f"{URL}.html", f"{URL}-2.html", True),
        (f"{URL}?id=7&page=2", f"{URL}?id=7&page=3", True),
        (URL, f"{URL}-band", False),
        (f"{URL}-4417", f"{URL}-4418", False),
    ],
)
def test_next_page_link(url, link, is_next_page):
    page = parse_page(make_page(head=f'<link rel="next" href="{link}">'), url)
    assert page.next_page_url == (link if is_next_page else None)
