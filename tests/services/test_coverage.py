import json
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from newsmerge import Article
from newsmerge.coverage_report import CopyCount, DayVolume, find_first_article

ZONE = ZoneInfo("Asia/Kolkata")
BRIDGE = (
    "सीतापुर में सरायन नदी का पुराना पुल मंगलवार सुबह ढह गया। पुल ढहने से लहरपुर मार्ग पर "
    "यातायात बंद हो गया और बारह गांवों का संपर्क जिला मुख्यालय से टूट गया।"
)


def make_article(source, hour, text=BRIDGE, title="सीतापुर में सरायन नदी का पुल ढहा"):
    return Article(text, title, source, published=datetime(2025, 3, 4, hour, tzinfo=ZONE))


@pytest.fixture
def covered_desk(desk):
    exclusive = "भोपाल में शतरंज प्रतियोगिता का फाइनल मीरा जोशी ने जीता।", "मीरा बनीं शतरंज चैंपियन"
    desk.ingest(
        [make_article("Late", 11), make_article("Early", 9), make_article("$Solo$", 12, *exclusive)]
    )
    return desk


def test_coverage_report(covered_desk):
    report = covered_desk.coverage()
    counts = {
        row.outlet: (row.stories, row.first, row.exclusive, row.missed, row.copied)
        for row in report.outlets
    }
    assert counts == {"Early": (1, 1, 0, 0, 0), "Late": (1, 0, 0, 0, 1), "$Solo$": (1, 0, 1, 1, 0)}
    assert report.copies == [CopyCount("Late", "Early", 1)]
    assert report.days == [DayVolume(date(2025, 3, 4), articles=3, stories=2, outlets=3)]
    assert [story.outlets for story in report.list_missed_stories("$Solo$")] == [["Early", "Late"]]


@pytest.mark.parametrize(("hours", "expected"), [((9, 11), "a"), ((9, 9), None), ((0, 11), None)])
def test_find_first_article_needs_distinct_times(hours, expected):
    first = find_first_article(list(map(make_article, "ab", hours)), ZONE)
    assert (first and first.source) == expected


def test_coverage_command(covered_desk, run_cli, tmp_path):
    plot = tmp_path / "chart.png"
    rows = json.loads(run_cli("coverage", "--format=json", "--topic=पुल", "--plot", plot).stdout)
    assert [row["outlet"] for row in rows] == ["Early", "Late"]
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "सरायन" in run_cli("coverage", "--missed", "$solo$").stdout
    assert "Late,Early,1" in run_cli("coverage", "--by=copies", "--format=csv").stdout
    assert "No story" in run_cli("coverage", "--date=2020-01-01").stderr


def test_coverage_of_storyline(populated_desk):
    storyline = populated_desk.storylines.show(populated_desk.storylines.list()[0].id)
    report = populated_desk.coverage(storyline=storyline.id)
    assert len(report.stories) == storyline.story_count
    assert report.days[0].day == storyline.coverage[0].day
