import json
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from newsmerge.consistency.conflicts import find_conflicts, index_claims, iter_pairs
from newsmerge.lang.base import load_language
from newsmerge.model import Article
from newsmerge.nlp.document import annotate_articles
from newsmerge.nlp.layout.segmentation import NO_RULES
from newsmerge.summarization.pipeline import MergeOptions, merge_story

ZONE = ZoneInfo("Asia/Kolkata")
MONDAY_MORNING = datetime(2025, 3, 3, 8, tzinfo=ZONE)
CASES_PATH = Path(__file__).parents[1] / "cases" / "disputes.jsonl"
CASES = [json.loads(line) for line in CASES_PATH.read_text("utf-8").splitlines()]
TEN_MINUTES, THREE_HOURS = timedelta(minutes=10), timedelta(hours=3)


def build_articles(texts, interval=TEN_MINUTES):
    return [
        Article(
            text, source=f"outlet {index}", published=MONDAY_MORNING + index * interval, id=index
        )
        for index, text in enumerate(texts)
    ]


def annotate_texts(texts, interval=TEN_MINUTES, aliases=()):
    language = load_language(aliases=aliases)
    return annotate_articles(build_articles(texts, interval), NO_RULES, language, ZONE)


def detect_conflicts(*texts, interval=TEN_MINUTES, aliases=()):
    return find_conflicts(annotate_texts(texts, interval, aliases))


def format_toll(count):
    return f"बस पलटने से {count} यात्रियों की मौत हो गई।"


def format_alert(color):
    return f"मौसम विभाग ने दिल्ली में सोमवार के लिए बारिश का {color} अलर्ट जारी किया है।"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_find_conflicts_two_outlets(case):
    interval = timedelta(minutes=case.get("minutes", 10))

    topics = [c.about for c in detect_conflicts(case["a"], case["b"], interval=interval)]

    assert topics == ([case["about"]] if case["about"] else [])


def test_merge_story_rising_toll_is_one_update():
    articles = build_articles(map(format_toll, (7, 9, 12, 12, 9)), THREE_HOURS)

    (conflict,) = merge_story(articles, MergeOptions(100)).conflicts

    assert conflict.kind == "update"
    assert conflict.subject == "मौत"
    assert [version.value for version in conflict.versions] == ["7", "9", "12"]
    assert [version.article for version in conflict.versions] == [0, 1, 2]
    assert [version.also for version in conflict.versions] == [[], [4], [3]]
    assert [version.preferred for version in conflict.versions] == [False, False, True]


@pytest.mark.parametrize(
    ("counts", "interval"),
    [((9, 5), TEN_MINUTES), ((7, 12, 9), THREE_HOURS), ((5, 9), timedelta())],
    ids=["falling", "revised down", "simultaneous"],
)
def test_toll_that_does_not_rise_is_disagreement(counts, interval):
    (conflict,) = detect_conflicts(*map(format_toll, counts), interval=interval)

    assert conflict.kind == "disagreement"
    assert conflict.latest is None
    assert conflict.values == list(map(str, counts))


def test_highest_toll_confirmed_by_newest_article_is_update():
    (conflict,) = detect_conflicts(*map(format_toll, (6, 12, 9, 12)), interval=THREE_HOURS)

    assert conflict.kind == "update"
    assert conflict.values[conflict.latest] == "12"


def test_listed_closures_are_separate_updates():
    template = "प्रदेश में {} सड़कें और {} बिजली ट्रांसफार्मर बंद हैं।"

    conflicts = detect_conflicts(
        template.format(64, 210), template.format(41, 150), interval=THREE_HOURS
    )

    assert [(c.kind, c.subject, c.values) for c in conflicts] == [
        ("update", "सड़कें बंद", ["64", "41"]),
        ("update", "बिजली ट्रांसफार्मर बंद", ["210", "150"]),
    ]


@pytest.mark.parametrize(
    ("template", "values", "expected_count"),
    [("पुलिस ने {} बोरी खाद बरामद की।", (9, 8), 0), (format_toll("{}"), (7, 9), 1)],
    ids=["two seizures", "rising toll"],
)
def test_one_outlet_only_revises_tolls(template, values, expected_count):
    articles = [replace(a, source="outlet") for a in build_articles(map(template.format, values))]

    conflicts = find_conflicts(annotate_articles(articles, NO_RULES, load_language(), ZONE))

    assert len(conflicts) == expected_count


def test_old_total_in_updated_article_is_superseded():
    updated = f"{format_toll(12)} बस जयपुर जा रही थी। हादसे में अब तक 7 लोगों की मौत हो चुकी है।"

    (conflict,) = detect_conflicts(format_toll(7), updated, interval=THREE_HOURS)

    assert conflict.versions == [[0, 3], [1]]
    assert conflict.latest == 1


@pytest.mark.parametrize(
    "texts",
    [
        ("कोविड-19 से संक्रमित मरीज अस्पताल में हैं।", "अस्पताल में 25 संक्रमित मरीज हैं।"),
        ("नदी निशान से 1.45 मीटर ऊपर बह रही है।", "नदी निशान से 1 मीटर 45 सेंटीमीटर ऊपर बह रही है।"),
        ("नहर की लागत 12 हजार 400 करोड़ रुपये है।", "नहर की लागत 12,400 करोड़ रुपये है।"),
    ],
    ids=["number in a name", "two units", "two scales"],
)
def test_compound_number_is_no_conflict(texts):
    assert detect_conflicts(*texts) == []


def test_subject_names_place_that_is_not_story_location():
    template = "दिल्ली में आज बादल छाए रहेंगे। बिहार में बिजली गिरने से {} लोगों की मौत हो गई।"

    (conflict,) = detect_conflicts(template.format(11), template.format(14))

    assert conflict.subject == "बिहार में मौत"


def test_falling_count_of_missing_is_update():
    texts = [f"नाव पलटने से {count} लोग लापता हैं।" for count in (9, 4)]

    (conflict,) = detect_conflicts(*texts, interval=THREE_HOURS)

    assert conflict.kind == "update"
    assert conflict.latest == 1


def test_at_least_is_count_so_far():
    (conflict,) = detect_conflicts(format_toll("कम से कम सात"), format_toll(9))

    assert conflict.values == ["कम से कम 7", "9"]


@pytest.mark.parametrize("counts", [("100 से अधिक", 111), (111, "50 से अधिक"), ("करीब 100", 98)])
def test_bound_that_includes_toll_is_no_conflict(counts):
    assert detect_conflicts(*map(format_toll, counts)) == []


@pytest.mark.parametrize(
    "breakdown",
    [
        "पहले हादसे में पांच लोगों की मौत हुई। दूसरे हादसे में तीन लोगों की मौत हुई। तीसरे में एक की मौत हुई।",
        "पटना में पांच लोगों की मौत हुई। नालंदा में तीन लोगों की मौत हुई। बक्सर में एक की मौत हुई।",
        "बिजली गिरने से पटना में पांच, नालंदा में तीन और बक्सर में एक व्यक्ति की मौत हुई।",
        "बिजली गिरने से नौ लोगों की मौत हुई। अकेले पटना में पांच लोगों की मौत हुई।",
        "बिजली गिरने से पटना में पांच लोगों की मौत हुई।",
        "पटना में दीवार ढहने से पांच लोगों की मौत हुई।",
    ],
)
def test_part_does_not_conflict_with_total(breakdown):
    total = "बिहार में बिजली गिरने से नौ लोगों की मौत हो गई।"

    assert detect_conflicts(total, breakdown) == []
    assert detect_conflicts(breakdown, total) == []


def test_season_total_does_not_conflict_with_one_cause():
    total = "हिमाचल में मानसून में अब तक 160 लोगों की मौत हो चुकी है।"
    part = "हिमाचल में मानसून में अब तक भूस्खलन से 90 लोगों की मौत हो चुकी है।"

    assert detect_conflicts(part, total, interval=THREE_HOURS) == []


def test_town_does_not_conflict_with_state_outside_weather_news():
    town, state = "पटना में सड़क हादसे में पांच लोगों की मौत हुई।", "बिहार में सड़क हादसों में नौ लोगों की मौत हुई।"

    assert detect_conflicts(town, state) == []


def test_each_district_has_its_own_conflict():
    template = "बिजली गिरने से पटना में {} लोगों की मौत हुई। नालंदा में {} लोगों की मौत हुई।"

    conflicts = detect_conflicts(template.format(8, 3), template.format(10, 4))

    assert [conflict.values for conflict in conflicts] == [["8", "10"], ["3", "4"]]


@pytest.mark.parametrize(
    ("template", "values", "subject", "expected"),
    [
        (
            "पुल की लागत {} रुपये है।",
            ("80 करोड़", "सवा सौ करोड़"),
            "लागत",
            ["80 करोड़ रुपये", "125 करोड़ रुपये"],
        ),
        ("आग में {} दुकानें जल गईं।", (14, "बीस"), "दुकानें क्षतिग्रस्त", ["14", "20"]),
        ("आग से {} घरों को खाक होते देखा गया।", (14, 17), "क्षतिग्रस्त घरों की संख्या", ["14", "17"]),
        ("धमाका सुबह {} बजे हुआ।", ("छह", "साढ़े नौ"), "धमाका", ["6 बजे", "9:30 बजे"]),
        ("अगली सुनवाई {} को होगी।", ("12 मार्च", "19 मार्च"), "सुनवाई", ["12 मार्च", "19 मार्च"]),
    ],
)
def test_conflict_values_formatted_for_reader(template, values, subject, expected):
    (conflict,) = detect_conflicts(*map(template.format, values))

    assert conflict.subject == subject
    assert conflict.values == expected


def test_late_copy_does_not_undo_raised_alert():
    (conflict,) = detect_conflicts(*map(format_alert, ("येलो", "रेड", "येलो")))

    assert conflict.versions == [[0, 2], [1]]
    assert conflict.latest == 1


def test_user_alias_makes_two_names_agree():
    texts = [f"मृतक की पहचान {name} के रूप में हुई है।" for name in ("रमेश यादव", "बबलू यादव")]

    assert len(detect_conflicts(*texts)) == 1
    assert detect_conflicts(*texts, aliases=[("रमेश यादव", "बबलू यादव")]) == []


def test_article_does_not_conflict_with_itself():
    assert detect_conflicts(f"{format_toll(5)} {format_toll(9)}", "बस जयपुर से आ रही थी।") == []


def test_long_story_has_one_toll_conflict():
    (conflict,) = detect_conflicts(*(format_toll(2 + index // 10) for index in range(200)))

    assert len(conflict.versions) == 20
    assert conflict.latest == 19


def test_pair_count_independent_of_live_blog_length():
    def count_pairs(ball_count):
        blogs = [
            "\n".join(f"मैदान में {2 * ball + offset} दर्शक पहुंच गए।" for ball in range(ball_count))
            for offset in (2, 3)
        ]
        index = index_claims(annotate_texts(blogs))
        return sum(len(list(iter_pairs(articles, agreeing=False))) for articles in index)

    assert count_pairs(30) == count_pairs(300) > 0
