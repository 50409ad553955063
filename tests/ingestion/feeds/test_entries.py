from urllib.parse import quote

import pytest

from benchmarks.loopback import build_rss
from newsmerge.ingestion.feeds.opml import read_opml
from tests.ingestion.fixtures import (
    ENGLISH,
    OTHER_TEXT,
    OTHER_TITLE,
    TEASER,
    TEXT,
    TITLE,
    make_feed,
    make_full_item,
    make_item,
)

URL = "https://sandesh.example/news/bridge-repair-approved-city-news-4417"


@pytest.fixture
def read_item(read_file):
    def read(item):
        (article,) = read_file("a.xml", make_feed(item)).articles
        return article

    return read


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<p class="[&>a]:underline">पुल बंद है।</p><img alt="पुल > नदी">', "पुल बंद है।"),
        (
            "हादसे में <del>21</del><ins>12</ins> घायल, टिकट <s>500</s> 300 का।",
            "हादसे में 12 घायल, टिकट 300 का।",
        ),
        (
            "<p>पुल बंद है।</p><div hidden><div>एक</div>दो</div><p>काम जारी है।</p>",
            "पुल बंद है।\nकाम जारी है।",
        ),
        ("पुल बंद है। <iframe src='a'/>काम जारी है।", "पुल बंद है। काम जारी है।"),
        ("पानी में 10<sup>5</sup> जीवाणु मिले।", "पानी में 10⁵ जीवाणु मिले।"),
    ],
    ids=range(5),
)
def test_item_html(read_item, markup, expected):
    assert read_item(make_full_item(text=markup)).text == expected


def test_atom_xhtml_with_prefix_and_link_base(read_file):
    feed = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:x="http://www.w3.org/1999/xhtml">
        <entry><link xml:base="https://sandesh.example/news/" href="1"/><category term="खेल"/>
        <content type="xhtml"><x:div><x:p>{TEASER}</x:p><x:iframe/><x:del>गलत</x:del>
        <x:script>var a;</x:script><x:ul><x:li>120</x:li><x:li>180</x:li></x:ul></x:div></content>
        </entry></feed>"""
    (article,) = read_file("a.xml", feed).articles
    assert article.text == f"{TEASER}\n120\n180"
    assert (article.url, article.category) == ("https://sandesh.example/news/1", "खेल")


def test_dublin_core_source_is_not_outlet(read_item):
    article = read_item(make_item(category="शहर") | {"dc:source": "ISSN 1234-5678"})
    assert (article.source, article.category) == ("नगर संदेश", "शहर")


def test_alert_items_have_own_outlets(read_file):
    wrapper = "https://www.google.example/url?rct=j&url={}&ct=ga"
    items = [
        make_item(wrapper.format(quote(URL, safe="")), f"{TITLE} - नगर संदेश"),
        make_item(wrapper.format("https://vani.example/7"), OTHER_TITLE, OTHER_TEXT),
        make_item("https://www.janmat.example/8", OTHER_TITLE, OTHER_TEXT),
    ]
    articles = read_file("a.xml", build_rss("पुल की खबरें", items)).articles

    assert [article.source for article in articles] == ["नगर संदेश", "vani.example", "janmat.example"]
    assert (articles[0].title, articles[0].url) == (TITLE, URL)


def test_subdomains_keep_feed_outlet(read_file):
    items = [make_item(f"https://{name}.sandesh.example/1") for name in ("khel", "desh")]
    assert {a.source for a in read_file("a.xml", make_feed(*items)).articles} == {"नगर संदेश"}


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (ENGLISH, TITLE),
        (f"{TEASER} bridge-repair-approved-city-news-4417", TEASER),
        (f"{TEASER}Bridge repair approved", TEASER),
        ("कुल खर्च 57 bridge-repair-approved", "कुल खर्च 57"),
        ("योजना का नाम है Smart City Mission", "योजना का नाम है Smart City Mission"),
    ],
    ids=range(5),
)
def test_english_summary_and_slug_are_removed(read_item, summary, expected):
    assert read_item(make_item(URL, description=summary)).text == expected


def test_appended_story_is_removed(read_item):
    body = " ".join([TEXT.replace("\n", " ")] * 5)
    tail = f" ------ यह खबर भी पढ़ें... {OTHER_TITLE} {OTHER_TEXT} पूरी खबर पढ़ें..."
    article = read_item(make_item(URL, description=body + tail))
    assert (article.text, article.teaser) == (body, False)


@pytest.mark.parametrize(
    ("written", "expected_hours"),
    [
        (["03:10", "01:05", "12:30", "11:00", "09:15"], [15, 13, 12, 11, 9]),
        (["11:00", "09:15", "07:00", "03:10"], [11, 9, 7, 3]),
        (["01:00", "03:10", "09:15", "11:00"], [1, 3, 9, 11]),
        (["03:10", "13:05", "11:00", "09:15"], [3, 13, 11, 9]),
    ],
)
def test_twelve_hour_clock_is_inferred_from_order(read_file, written, expected_hours):
    items = [
        make_item(f"{URL}{time}", pubDate=f"Tue, 04 Mar 2025 {time}:00 +0530") for time in written
    ]
    articles = read_file("a.xml", make_feed(*items)).articles
    assert [article.published.hour for article in articles] == expected_hours


def test_opml_comments_are_skipped(tmp_path):
    (tmp_path / "a.opml").write_text(
        '<opml><body><outline isComment="true"><outline xmlUrl="https://a.example/"/></outline>'
        '<outline isComment="false" xmlUrl="https://b.example/"/></body></opml>'
    )
    assert [outline.url for outline in read_opml(tmp_path / "a.opml")] == ["https://b.example/"]
