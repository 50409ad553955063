from zoneinfo import ZoneInfo

import pytest

from newsmerge.lang.hi.translation import split_url_path, translate_words
from newsmerge.model import Article
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.nlp.lead import extract_lead
from newsmerge.nlp.topic_phrase import find_topic_phrase

TITLE = "नहर में डूबने से किसान की मौत"


def parse_lead(text="", title=TITLE, **fields):
    return extract_lead(Article(text, title, **fields), BoilerplateRules(), ZoneInfo("UTC"))


def test_english_summary_under_hindi_headline_is_translated():
    lead = parse_lead("A farmer drowned in the canal and the police have started an inquiry.")

    assert lead.is_hindi
    assert lead.body == []
    assert {"किसान", "पुलिस"} <= set(translate_words(lead.english))


@pytest.mark.parametrize(
    "fields",
    [{"title": f"Jaunpur News: {TITLE}"}, {"url": "https://news.example/up/jaunpur/1.html"}],
)
def test_latin_district_name_gives_location(fields):
    lead = parse_lead(**fields)

    assert [location.name for location in lead.title_locations + lead.lead_locations] == ["जौनपुर"]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://a.example/sport/big-win-123.html?utm=x", [["sport"], ["big", "win"]]),
        ("https://a.example/%E0%A4%96/CBMiqwFBVV95", []),
        (None, []),
    ],
)
def test_split_url_path(url, expected):
    assert split_url_path(url) == expected


@pytest.mark.parametrize(
    ("subject", "expected"), [("सरयू पुल घोटाला", "सरयू पुल घोटाला"), ("रेड अलर्ट", None)]
)
def test_topic_phrase_excludes_weather_subjects(subject, expected):
    headlines = [[f"{subject}: {text}"] for text in ("जांच शुरू", "दो निलंबित", "स्कूल बंद")]

    assert find_topic_phrase(headlines) == expected
