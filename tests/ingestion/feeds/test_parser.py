import json

import pytest

from newsmerge.ingestion import limits
from tests.ingestion.fixtures import (
    OTHER_TEXT,
    TEASER,
    TEXT,
    TITLE,
    make_feed,
    make_full_item,
    make_item,
    make_page,
)

LINK = "https://sandesh.example/news/1"
DATE = "2025-03-04T09:15:00+05:30"
HTML = "".join(f"<p>{line}</p>\n" for line in TEXT.split("\n"))
RSS = make_feed(make_full_item(LINK, text=HTML))
ESCAPED = HTML.replace("<", "&lt;").replace(">", "&gt;")
META = (
    f'<link rel="canonical" href="{LINK}"><meta property="og:site_name" content="नगर संदेश">'
    '<meta property="article:published_time" content="2025-03-04 09:15:00">'
)


def make_feed_with_content(markup):
    return RSS.replace(ESCAPED, markup)


def make_json_ld(**overrides):
    about = {"@type": "NewsArticle", "datePublished": DATE, "publisher": {"name": "नगर संदेश"}}
    data = json.dumps({"@graph": [about | overrides]})
    return f'<link rel="canonical" href="{LINK}"><script type="application/ld+json">{data}</script>'


VARIANTS = {
    "clean.xml": RSS,
    "named-wrongly.txt": RSS,
    "warning.xml": f"\n\ufeff<br /><b>Warning</b>: headers already sent<br />\n{RSS}<!---->x",
    "wide.xml": RSS.encode("utf-16"),
    "says-utf-16.xml": RSS.replace("UTF-8", "UTF-16"),
    "undeclared-prefix.xml": RSS.replace("xmlns:content", "xmlns:other"),
    "control.xml": RSS.replace("निगम", "नि\x0b\x00&#2;गम"),
    "numeric.xml": RSS.encode("ascii", "xmlcharrefreplace"),
    "escaped-twice.xml": make_feed_with_content(ESCAPED.replace("&", "&amp;")),
    "unescaped.xml": make_feed_with_content(
        TEXT.replace("\n", "<br>") + "<img src=a.jpg?w=1&h=2><source srcset='a'>"
    ),
    "script.xml": make_feed_with_content(
        f"<![CDATA[<script>if (a<b) x('</item>')</script>{HTML}]]>"
    ),
    "entity.xml": RSS.replace("निगम", "&n;").replace(
        "<rss", '<!DOCTYPE rss [<!ENTITY n "निगम">]><rss'
    ),
    "guid-only.xml": RSS.replace("link>", "guid>"),
    "picture.xml": RSS.replace("<item>", "<item><media:title>चित्र</media:title>"),
    "dublin-core.xml": RSS.replace("pubDate", "dc:date"),
    "atom.xml": f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://sandesh.example/">
        <title>नगर संदेश</title><entry><title type="html">{TITLE}</title><id>tag:1</id>
        <link rel="enclosure" href="a.jpg"/><link href="news/1"/><summary>{TEASER}</summary>
        <updated>2025-03-05T00:00:00Z</updated><published>{DATE}</published>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{HTML}</div></content>
        </entry></feed>""",
    "rdf.xml": f"""<rdf:RDF xmlns="http://purl.org/rss/1.0/"><channel><title>नगर संदेश</title>
        </channel><item><title>{TITLE}</title><link>{LINK}</link><dc:date>{DATE}</dc:date>
        <description>{TEXT}</description></item></rdf:RDF>""",
    "page.html": make_page(head=META),
    "linked-data.html": make_page(head=make_json_ld()),
    "scripted.html": make_page(text="लोड हो रहा है", head=make_json_ld(articleBody=TEXT)),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_give_same_articles(read_file, name):
    result = read_file(name, VARIANTS[name])
    assert not result.refusals
    items = [(a.title, a.text, a.source, a.url, a.published.isoformat()) for a in result.articles]
    assert items == [(TITLE, TEXT, "नगर संदेश", LINK, DATE)]


@pytest.mark.parametrize(
    "text", ["पारा < 5 डिग्री और AQI > 300 रहा।", "R&D और AT&T; की बैठक हुई।", "यहां x<y रहा।"]
)
def test_unescaped_characters_are_text(read_file, text):
    assert read_file("a.xml", make_feed_with_content(text)).articles[0].text == text


@pytest.mark.parametrize(
    ("entry", "text", "teaser"),
    [
        (make_item(), TEASER, True),
        (make_item(description=""), TITLE, True),
        (make_item(description=TEXT * 5), TEXT * 5, False),
        (make_full_item(), TEXT, False),
        (make_full_item(text=f"{TEASER} <a href='/'>और पढ़ें</a>"), TEASER, True),
        (make_full_item(text="नगर निगम ने पुराने […]"), "नगर निगम ने पुराने […]", True),
    ],
    ids=range(6),
)
def test_teasers_are_marked(read_file, entry, text, teaser):
    (article,) = read_file("a.xml", make_feed(entry)).articles
    assert (article.text, article.teaser) == (text, teaser)


def test_aggregator_link_list_is_dropped(read_file):
    listed = f"<ol><li><a>{TITLE}</a>&nbsp;<font>वाणी</font></li><li>{OTHER_TEXT} जनमत</li></ol>"
    (article,) = read_file(
        "a.xml", make_feed(make_item(LINK, f"{TITLE} - वाणी", listed, source="वाणी"))
    ).articles
    assert (article.title, article.text, article.source) == (TITLE, TITLE, "वाणी")


@pytest.mark.parametrize("link", ["https://sandesh.example/", "file:///tmp/a", "javascript:x()"])
def test_non_article_link_is_dropped(read_file, link):
    assert read_file("a.xml", make_feed(make_item(link))).articles[0].url is None


def test_truncated_feed_gives_complete_items(read_file):
    text = make_feed(make_item(LINK), make_item(f"{LINK}2", description=OTHER_TEXT))
    result = read_file("a.xml", text[: text.index("मरीजों")])
    assert [article.text for article in result.articles] == [TEASER]
    assert "truncated" in result.refusals[0]


def test_empty_feed_is_valid(read_file):
    assert vars(read_file("a.xml", make_feed())) == {"articles": [], "refusals": []}


def test_external_entity_is_not_loaded(read_file, tmp_path):
    (tmp_path / "private.txt").write_text("PRIVATE")
    declared = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]><rss'
    result = read_file("a.xml", make_feed_with_content(f"{TEASER} &x;").replace("<rss", declared))
    assert "PRIVATE" not in result.articles[0].text


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
REFUSED = {
    "laughs.xml": (
        RSS.replace("<rss", f'<!DOCTYPE rss [<!ENTITY e0 "हा">{LAUGHS}]><rss'),
        "expand",
    ),
    "deep.xml": (make_feed_with_content("<x>" * 5000), "nested"),
    "deep.html": (make_page(text="<div>" * 5000), "nested"),
    "huge.xml": (RSS + " " * limits.PAGE_BYTES, "20 MB"),
    "list.xml": ("<opml><body/></opml>", "feeds import"),
    "words.xml": ("Too many requests", "not a feed"),
    "missing.html": (make_page("404 - पेज नहीं मिला"), "error page"),
    "download.xls": (make_page(), "web page named .xls"),
    "blank.html": ("<html><body></body></html>", "no article"),
    "map.xml": (f"<urlset><url><loc>{LINK}</loc></url></urlset>", "news sitemap"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_invalid_markup_is_refused(read_file, name):
    content, expected_message = REFUSED[name]
    result = read_file(name, content)
    assert not result.articles
    assert expected_message in result.refusals[0]
