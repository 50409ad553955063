import io
import json
import re
import string
import tomllib
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta

import feedparser
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from newsmerge.errors import UsageError
from newsmerge.model import Digest, Masthead
from newsmerge.render import FORMATS, render, render_checks, render_storyline
from newsmerge.render.labels import ASSETS_DIRECTORY
from newsmerge.render.sources import format_number_ranges


def test_format_has_sentences_sources_and_notes(digest, read_rendered):
    text, links = read_rendered(digest)
    for sentence in digest.stories[0].sentences:
        assert sentence.text in text
    for expected in (
        "2 स्वतंत्र स्रोत",
        "16 सितंबर, 06:50",
        "सबसे पहले",
        "गोदाम की आग पर लेख 13",
        "वही कॉपी जो [2] में",
        "मतभेद · दुकानें",
        "20 — देशबाती, नगर मुनादी",
        "संपादक की टिप्पणी: संख्या की पुष्टि बाकी है।",
        "अज्ञात स्रोत",
        "समय अज्ञात",
    ):
        assert expected in text
    assert set(links) == {f"https://o{number}.example/a" for number in (11, 12, 13)}
    assert "पूरा लेख" not in text


def test_labels_are_bracketed(digest, read_rendered, format):
    text, _ = read_rendered(digest, "en")
    left, right = "[]" if format == "html" else "⟦⟧"
    assert f"{left}Context: देवेश कटियार{right} उन्होंने कहा" in text
    assert f"{left}Disputed{right}" in text


def get_aside_lines(digest):
    lines = render(digest, "text", "en").decode().splitlines()
    return [line for line in lines if line.startswith("▌") and "Editor" not in line]


def test_disagreement_lists_each_value_once_in_publication_order(digest):
    digest.stories[0].conflicts[0].versions.reverse()

    assert get_aside_lines(digest) == [
        "▌ Disputed · दुकानें",
        "▌ • 14 — सरयू संदेश, 16 September, 06:50",
        "▌ • 20 — देशबाती, नगर मुनादी ⟦preferred⟧",
    ]


def test_version_without_value_is_quoted_with_context(digest):
    digest.stories[0].conflicts[0].versions[1].value = None

    assert "⟦Context: जनरलगंज⟧ वहां 20 दुकानें जलीं।" in get_aside_lines(digest)[-1]


def test_update_is_one_line_with_times(digest):
    digest.stories[0].conflicts[0].kind = "update"

    assert get_aside_lines(digest) == [
        "▌ Changed · दुकानें: 14 (सरयू संदेश, 16 September, 06:50) → 20 (देशबाती, 16 September, 07:35)"
    ]
    assert "Disputed" not in render(digest, "text", "en").decode()


def test_time_sensitive_sentence_of_earlier_day_shows_time(digest):
    digest.stories[0].sentences[0].is_time_sensitive = True
    assert "⟦16 सितंबर, 07:35⟧" not in render(digest).decode()

    digest.last_day += timedelta(days=1)
    assert "[2; 1,3] ⟦16 सितंबर, 07:35⟧" in render(digest).decode()


def test_single_story_page_counts_exclusive_sentences(digest):
    del digest.stories[1:]

    assert "1 वाक्य सिर्फ़ यहीं" in render(digest).decode()


def test_tiers_are_printed_in_order(tiered_digest):
    text = render(tiered_digest, "text", "en").decode()
    expected = [
        "Update · Storyline: गोदाम अग्निकांड",
        "Earlier, 14 September: गोदाम को नोटिस (देशबाती)",
        "Also in this storyline\n  • गोदाम मालिक गिरफ्तार — वाणी #21",
        "⟦Editor's summary⟧ पुल सोमवार से चालू होगा।",
        "━━━ Headlines",
        "› वाणी: रांची में मैच हुआ।",
        "Weather · बिहार, 16 September: बारिश के आसार",
        "━━━ More stories",
        "मेला कल से",
    ]

    assert sorted(expected, key=text.index) == expected


def test_headline_and_summary_replace_sentences(tiered_digest, read_rendered):
    text, _ = read_rendered(tiered_digest)

    assert "यह वाक्य नहीं छपता।" not in text
    assert "संपादक का सार" in text
    assert "रांची में मैच हुआ।" in text


def test_no_marks_omits_marks_and_ids(tiered_digest, read_rendered):
    tiered_digest.masthead = Masthead(marks=False)

    text, _ = read_rendered(tiered_digest)

    assert "सरयू संदेश" in text
    assert [mark for mark in ("#7", "#21", "[1]", "[2]", "1,3", "कैसे पढ़ें") if mark in text] == []


@pytest.mark.parametrize("format", ["text", "markdown", "docx", "html", "eml"])
def test_masthead_is_printed(digest, read_rendered):
    digest.masthead, digest.subject = Masthead("सुबह <b>", "नगर डेस्क", "पहली\nदूसरी"), "बाढ़"

    text, _ = read_rendered(digest)

    assert all(part in text for part in ("सुबह <b>: बाढ़", "नगर डेस्क", "पहली", "दूसरी"))


def test_storyline_has_status_before_timeline(storyline, read_rendered):
    text, links = read_rendered(storyline, render_function=render_storyline)

    assert text.index("कानपुर के गोदाम में आग लग गई।") < text.index("नोटिस भेजा गया।")
    assert "https://o3.example/a" in links


def test_storyline_json_omits_article_bodies(storyline):
    document = json.loads(render_storyline(storyline, "json"))

    assert document["timeline"][0]["story"]["sentences"][0]["text"] == "नोटिस भेजा गया।"
    assert "text" not in document["status"]["story"]["articles"][0]


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"docx", "pdf"}))
def test_url_credentials_are_never_printed(make_digest, format):
    url = "https://desk:Example4417@a.example/x?token=Example90218"

    assert b"Example" not in render(make_digest("आग", url), format)


def test_docx_toc_links_to_each_heading(tiered_digest):
    package = zipfile.ZipFile(io.BytesIO(render(tiered_digest, "docx")))
    xml = package.read("word/document.xml").decode()
    anchors = re.findall(r'w:anchor="(\w+)"', xml)

    assert "TOC \\o" in xml
    assert len(anchors) == 7
    assert anchors == re.findall(r'w:name="(_Toc\d+)"', xml)


def test_label_brackets_are_escaped(digest):
    digest.stories[0].sentences[2].context = "क⟧ ख"
    assert "⟦संदर्भ: क) ख⟧" in render(digest).decode()


def test_paragraph_joins_sentences_with_marks(digest):
    lines = render(digest).decode().splitlines()
    assert "कानपुर के गोदाम में आग लग गई।[2; 1,3] आग में 14 दुकानें जलीं।[1] ⟦मतभेद⟧" in lines
    assert format_number_ranges([9, 1, 2, 5, 6, 7]) == "1,2,5–7,9"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script><img src=x> &amp; ]]> \"'",
        "[क](javascript:x) ![ख](//a.example/i.png) **ग** _घ_ `ङ` ~~च~~ \\ #",
        "1. पहला",
        "- दूसरा",
        "# {{ 7 * 7 }} {0} %s",
        "क्\u200dष",
    ],
)
def test_external_text_is_escaped(text, make_digest, read_rendered):
    visible_text, links = read_rendered(make_digest(text))
    assert visible_text.count(text) == read_rendered(make_digest("QQ"))[0].count("QQ")
    assert not links
    assert text in read_rendered(make_digest(text), render_function=render_checks)[0]


@settings(derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(string.punctuation + " 1aक", min_size=1, max_size=12))
def test_markdown_structure_is_independent_of_text(make_digest, text):
    def parse_structure(words: str) -> list[str]:
        tokens = MarkdownIt().parse(render(make_digest(words), "markdown").decode())
        return [part.type for token in tokens for part in token.children or [token]]

    if text.strip():
        assert parse_structure(text) == parse_structure("क")


def test_control_characters_are_removed(make_digest, read_rendered):
    unsafe = "\x00\x07\x1b\x9b\u202e\u2066\uffff\ud800"
    text, _ = read_rendered(make_digest(f"क{unsafe}[31mख\r\nग"))
    assert set(unsafe).isdisjoint(text)
    assert "[31mख  ग" in text


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("javascript:alert(1)", None),
        ("file:///notes.txt", None),
        ("//a.example/x", None),
        ("https://[broken", None),
        ("https://desk:sec/ret@a.example/", "https://a.example/"),
        ("https://a.example/x?token=Example90218", "https://a.example/x?token="),
        ("HTTPS://desk:secret@a.example:8080/x?y=1", "https://a.example:8080/x?y=1"),
        ('http://a.example/a b">(c)?d&copy;', "http://a.example/a%20b%22%3E(c)?d&copy;"),
    ],
)
def test_only_http_urls_become_links(url, link, make_digest, read_rendered):
    text, links = read_rendered(make_digest("क", url))
    assert set(links) == ({link} if link else set())
    assert "desk:" not in text


@pytest.mark.parametrize("path", ["rss/articles/" + "CBMi" * 30 + "?a&copy;", "%E0%A4%86" * 30])
def test_long_url_is_kept_out_of_story_text(path, make_digest, read_rendered, format):
    digest = make_digest("आग", url := f"https://a.example/{path}")
    assert set(read_rendered(digest)[1]) == (set() if format == "text" else {url})
    if format == "markdown":
        *story, last = render(digest, format).decode().splitlines()
        assert "a.example" in last
        assert "a.example" not in "".join(story)


def test_url_with_long_slug_is_kept(make_digest, read_rendered):
    url = "https://a.example/" + "kanpur-godam-fire-" * 11
    assert set(read_rendered(make_digest("आग", url))[1]) == {url}


def test_all_outlets_are_named(wide_digest, read_rendered):
    text, _ = read_rendered(wide_digest)
    assert all(f"अखबार {number} " in text for number in range(70))


def test_empty_digest_has_message(read_rendered, format):
    digest, checks = (
        read_rendered(Digest([]), "en")[0],
        read_rendered(Digest([]), "en", render_checks)[0],
    )
    if format != "atom":
        assert "no stories" in digest
        assert "Nothing to check" in checks


def test_check_has_kind_outlet_and_time(digest, read_rendered):
    text, _ = read_rendered(digest, "en", render_checks)
    assert "Outlets disagree · सरयू संदेश, 16 September, 06:50: आग में 14 दुकानें जलीं।" in text
    assert "टीम जीत गई" not in text


@pytest.mark.parametrize(
    ("first", "second", "has_first_label"),
    [
        ("16T09:00", "16T09:01", True),
        ("16T09:00", "16T09:00", False),
        ("16T00:00", "16T09:00", False),
        ("15T00:00", "16T09:00", True),
    ],
)
def test_first_label_requires_earlier_timestamp(digest, first, second, has_first_label):
    story = digest.stories[0]
    timestamps = [datetime.fromisoformat(f"2025-09-{m}+05:30") for m in (first, second, second)]
    story.articles = [
        replace(a, published=m) for a, m in zip(story.articles, timestamps, strict=True)
    ]
    text = render(digest).decode()
    assert ("· सबसे पहले" in text) is has_first_label
    assert "00:00" not in text


def test_json_schema_omits_article_bodies(digest):
    story = json.loads(render(digest, "json"))["stories"][0]
    assert story["articles"][0] == {
        "id": 11,
        "url": "https://o11.example/a",
        "source": "सरयू संदेश",
        "title": "गोदाम की आग पर लेख 11",
        "published": "2025-09-16T01:20:00+00:00",
        "teaser": False,
    }
    assert story["sentences"][0]["also"] == [11, 13]
    assert story["sentences"][2]["context"] == "देवेश कटियार"
    assert story["conflicts"][0]["versions"][1]["article"] == 12
    assert len(story["full"]) == 4
    assert [s["id"] for s in json.loads(render_checks(digest, "json"))["stories"]] == [7]


def test_json_escapes_control_characters(make_digest):
    text = "क\x1b\x9b\u202e\\\u2066“ख”"
    output = render(make_digest(text), "json").decode()
    assert json.loads(output)["stories"][0]["sentences"][0]["text"] == text
    assert set("\x1b\x9b\u202e\u2066").isdisjoint(output)


def test_atom_entry_id_is_stable(digest):
    before = feedparser.parse(render(digest, "atom"))
    story = digest.stories[0]
    last = story.articles[-1]
    story.title = "नया शीर्षक"
    story.articles.append(replace(last, id=14, published=last.published + timedelta(days=1)))
    after = feedparser.parse(render(digest, "atom", "en"))
    assert (after.bozo, after.version) == (False, "atom10")
    assert [entry.id for entry in after.entries] == [entry.id for entry in before.entries]
    assert after.entries[0].id != after.entries[1].id
    assert after.entries[0].updated == "2025-09-17T08:20:00+05:30"


def test_docx_sets_complex_script_properties(digest):
    package = zipfile.ZipFile(io.BytesIO(render(digest, "docx")))
    styles = package.read("word/styles.xml").decode()
    assert 'w:cs="Nirmala UI"' in styles
    assert 'w:bidi="hi-IN"' in styles
    assert styles.count("<w:sz ") == styles.count("<w:szCs ")
    assert styles.count("<w:b/>") == styles.count("<w:bCs/>") > 0
    assert "<w:cs/>" in package.read("word/document.xml").decode()


def test_label_languages_have_same_keys():
    words = tomllib.loads((ASSETS_DIRECTORY / "labels.toml").read_text(encoding="utf-8"))
    assert words["hi"].keys() == words["en"].keys()
    for group in ("about", "check", "section", "routine", "revision"):
        assert words["hi"][group].keys() == words["en"][group].keys()


@pytest.mark.parametrize("options", [{"format": "rtf"}, {"labels": "fr"}])
def test_unknown_choice_raises_usage_error(digest, options):
    with pytest.raises(UsageError, match="Choose from"):
        render(digest, **options)
