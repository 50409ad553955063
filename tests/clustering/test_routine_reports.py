from dataclasses import astuple
from datetime import date
from zoneinfo import ZoneInfo

import pytest

from newsmerge.clustering.models import load_clustering_model
from newsmerge.clustering.routine_reports import classify_routine_report
from newsmerge.model import RoutineReport
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.nlp.lead import extract_lead

TODAY, TOMORROW = date(2025, 9, 10), date(2025, 9, 11)


def classify_report(article):
    lead = extract_lead(article, BoilerplateRules(), ZoneInfo("Asia/Kolkata"))
    result = classify_routine_report(lead, load_clustering_model().weather, date(2025, 10, 1))
    if result is None:
        return None
    report, _ = result
    return astuple(report)


def test_story_has_routine_report_key(desk, make_article):
    desk.ingest([make_article("forecast", "a", "पटना"), make_article("chess", "b")])

    routines = {story.section: story.routine for story in desk.digest().stories}

    assert routines == {"weather": RoutineReport("weather", "बिहार", TODAY), "sport": None}


def test_weather_grouped_by_region_and_day(desk, story_store, make_article):
    desk.ingest([make_article("forecast", "a", "बिहार"), make_article("forecast", "x", "लखनऊ")])
    desk.ingest(
        [
            make_article("forecast", "b", "मुजफ्फरपुर", hours=2),
            make_article("forecast", "c", "पटना", hours=24),
            make_article("forecast", "m", "नोएडा"),
            make_article("forecast", "n", "दिल्ली"),
        ]
    )
    assert story_store.groups == ["ab", "c", "mn", "x"]


@pytest.mark.parametrize(
    ("title", "hours", "region", "day"),
    [
        ("बिहार में 11 सितंबर को भारी बारिश का अलर्ट", 0, "बिहार", TOMORROW),
        ("बिहार में 11 सितंबर तक भारी बारिश का अलर्ट", 0, "बिहार", TODAY),
        ("बिहार में 10 सितंबर को भारी बारिश का अलर्ट", None, "बिहार", TODAY),
        ("बिहार, यूपी और दिल्ली समेत 12 राज्यों में बारिश का अलर्ट", 0, "भारत", TODAY),
        ("बिहार में शीतलहर और घने कोहरे का अलर्ट", 0, "बिहार", TODAY),
    ],
)
def test_forecast_region_and_day(make_article, title, hours, region, day):
    assert classify_report(make_article("forecast", "a", "बिहार", hours, title=title)) == (
        "weather",
        region,
        day,
    )


def test_evening_forecast_day_is_tomorrow(make_article):
    text = "मौसम विभाग ने गुरुवार को बिहार में भारी बारिश का अलर्ट जारी किया है।"
    evening = make_article("forecast", "a", hours=11, title="बिहार में कल होगी भारी बारिश", text=text)
    assert classify_report(evening) == ("weather", "बिहार", TOMORROW)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Gold Rate: इंदौर में सोना 400 रुपये सस्ता", ("bullion", "मध्य प्रदेश", TODAY)),
        ("आज सोने और चांदी के दाम गिरे", ("bullion", "भारत", TODAY)),
        ("पटना में पेट्रोल-डीजल के ताजा रेट जारी", ("fuel", "बिहार", TODAY)),
        ("आज का राशिफल: मेष वालों को मिलेगा लाभ", ("horoscope", "", TODAY)),
        ("कल का राशिफल: मेष वालों को मिलेगा लाभ", ("horoscope", "", TOMORROW)),
        ("साप्ताहिक राशिफल: मेष वालों को मिलेगा लाभ", ("horoscope week", "", TODAY)),
        ("दिल्ली में आज AQI 320 पर पहुंचा", ("air", "दिल्ली-एनसीआर", TODAY)),
        ("पेट्रोल के दाम बढ़ने के विरोध में आज प्रदर्शन", None),
        ("सोने की चेन लूटने वाला गिरफ्तार", None),
        ("मंडी में आज जमीन के रेट बढ़े", None),
    ],
)
def test_price_table_and_horoscope_keys(make_article, title, expected):
    assert classify_report(make_article("chess", "a", title=title)) == expected


def test_rain_death_is_not_routine(make_article):
    title = "पटना में बारिश से दीवार गिरी, दो बच्चों की मौत"
    text = "पटना में बारिश के दौरान दीवार गिरने से दो बच्चों की मौत हो गई। पुलिस ने शव कब्जे में लिए।"
    assert classify_report(make_article("fire", "a", title=title, text=text)) is None
