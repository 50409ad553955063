import json
from datetime import UTC

import pytest

from newsmerge.ingestion.records import RecordParser
from newsmerge.ingestion.script_detection import is_hindi
from tests.ingestion.fixtures import OTHER_TEXT, TEASER, TEXT, TITLE

MARATHI = "पुलाच्या दुरुस्तीसाठी महापालिकेने दोन कोटी रुपये मंजूर केले आहेत. काम पुढील महिन्यात सुरू होणार आहे."
NEPALI = "नगरपालिकाले पुरानो पुलको मर्मतका लागि दुई करोड रुपैयाँ छुट्याएको छ। काम अर्को महिना सुरु हुने मेयरले बताए।"


def parse_record(**record):
    return RecordParser(UTC).parse_record("a.json:1", record)


@pytest.mark.parametrize(
    "markup",
    [
        f"<p>{TEASER}</p>\n<p>{OTHER_TEXT}</p>",
        f"{TEASER}<br>{OTHER_TEXT}",
        f"<!-- wp:paragraph --><p>{TEASER}</p><!-- /wp:paragraph -->{OTHER_TEXT}",
        f"&lt;p&gt;{TEASER}&lt;/p&gt;&lt;p&gt;{OTHER_TEXT}&lt;/p&gt;",
        f"<strong>{TEASER}</strong>\n{OTHER_TEXT}",
        f"{TEASER}\n{OTHER_TEXT}".replace(" ", "&nbsp;"),
        f'[caption id="1"]<img src="a.jpg"> पुल[/caption]{TEASER}\n{OTHER_TEXT}',
        f"**{TEASER}**\n~~यह खबर गलत है।~~ [{OTHER_TEXT}](https://sandesh.example/1)",
        {"rendered": f"<p>{TEASER}</p><p>{OTHER_TEXT}</p>"},
    ],
    ids=range(9),
)
def test_markup_in_text_is_removed(markup):
    assert parse_record(text=markup).text == f"{TEASER}\n{OTHER_TEXT}"


def test_markup_in_title_is_removed():
    article = parse_record(text=TEXT, title={"rendered": "<b>पुल</b> &#8216;बंद&#8217;"})
    assert article.title == "पुल ‘बंद’"


@pytest.mark.parametrize(("text", "language"), [(MARATHI, "Marathi"), (NEPALI, "Nepali")])
def test_related_language_is_refused(text, language):
    assert not is_hindi(text)
    assert f"in {language}, not Hindi" in str(parse_record(text=text))


@pytest.mark.parametrize("text", [f'{TEXT} उन्होंने कहा, "{MARATHI}"', "चाचा भतीजा गिरफ्तार, छ घायल"])
def test_hindi_with_foreign_words_is_accepted(text):
    assert parse_record(text=text).text == text


def test_visual_order_is_repaired():
    article = parse_record(text="पुिलस ने िजले में चोर को िगरफ्तार िकया।\nशिनवार को पेशी होगी।")
    assert article.text == "पुलिस ने जिले में चोर को गिरफ्तार किया।\nशनिवार को पेशी होगी।"


def test_single_misplaced_vowel_sign_is_not_repaired():
    text = "पुिलस ने जिले में चोर को गिरफ्तार किया।"
    assert parse_record(text=text).text == text


def test_visual_order_compares_as_same(run_cli):
    result = run_cli("compare", "िस्थित िबगड़ गई।", "स्थिति बिगड़ गई।", "--format=json")
    assert '"same"' in result.stdout


@pytest.mark.parametrize(
    ("passage", "warning"),
    [
        ("मंडी तक स(cid:44) पहुंचाने में आधा समय लगेगा।", "(cid:44)"),
        ("मंडी तक स\ue04cी पहुंचाने में आधा समय लगेगा।", "PDF"),
        ("iqy dh yackbZ 640 ehVj gS vkSj bls cukus esa rhu lky dk le; yxk gSA", "Kruti Dev"),
    ],
)
def test_unreadable_passage_is_reported_and_not_printed(run_cli, write_jsonl, passage, warning):
    result = run_cli("ingest", write_jsonl([{"text": f"{TEASER}\n{passage}\n{OTHER_TEXT}"}]))
    (story,) = json.loads(run_cli("digest", "--all", "--full", "--format=json").stdout)["stories"]

    assert warning in result.stderr
    assert " ".join(sentence["text"] for sentence in story["sentences"]) == f"{TEASER} {OTHER_TEXT}"


def test_article_url_secrets_are_not_shown(run_cli, write_jsonl):
    url = "https://desk:hunter2@sandesh.example/news/1?token=hunter2"
    run_cli("ingest", write_jsonl([{"title": TITLE, "text": TEXT, "url": url}]))

    for command in ("export", "search पुल --format=csv", "digest --format=json", "digest"):
        output = run_cli(*command.split()).stdout
        assert "sandesh.example/news/1" in output
        assert "hunter2" not in output


def test_category_column(read_file):
    assert read_file("a.csv", f"खबर,श्रेणी\n{TEASER},खेल").articles[0].category == "खेल"
