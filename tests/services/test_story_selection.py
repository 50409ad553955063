import json
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

import newsmerge
from newsmerge import Article, Desk
from newsmerge.errors import InputError, NotFoundError, UsageError
from newsmerge.period import parse_day
from newsmerge.services import edition_plan, story_merging

BRIDGE = "नगर निगम ने पुराने पुल की मरम्मत को मंजूरी दे दी है।"


def get_ids(stories):
    return [story.id for story in stories]


def test_default_digest_has_briefs_then_headlines(populated_desk):
    stories = populated_desk.digest().stories
    briefs = [story for story in stories if story.placement == "brief"]

    assert len(briefs) == edition_plan.DEFAULT_BRIEF_COUNT < len(stories)
    assert all(sum(len(s.text.split()) for s in story.sentences) <= 100 for story in briefs)
    assert get_ids(stories) == get_ids(populated_desk.stories())[: len(stories)]


def test_default_period_is_24_hours_up_to_newest_article(desk):
    texts = {
        "2025-03-04T06:59": BRIDGE,
        "2025-03-04T07:01": "जिला अस्पताल में डायलिसिस की चार नई मशीनें लगाई गईं।",
        "2025-03-05T07:00": "महिला हॉकी टीम ने फाइनल में दो गोल से जीत दर्ज की।",
    }
    desk.ingest({"text": text, "published": time} for time, text in texts.items())

    assert {story.articles[0].text for story in desk.digest().stories} == set(texts.values()) - {
        BRIDGE
    }


def test_since_accepts_hours(desk):
    now = datetime.now(ZoneInfo("Asia/Kolkata"))
    desk.ingest(Article(BRIDGE, published=now - timedelta(hours=25)))

    assert desk.stories(since="24h") == []
    assert len(desk.stories(since="26h")) == 1


def test_story_and_section_filters(populated_desk):
    listings = populated_desk.stories(all=True)
    section = listings[0].section

    stories = populated_desk.digest(story=[listings[-1].id, listings[0].id]).stories
    assert get_ids(stories) == [listings[0].id, listings[-1].id]
    assert set(get_ids(populated_desk.digest(all=True, section=section).stories)) == {
        listing.id for listing in listings if listing.section == section
    }
    with pytest.raises(NotFoundError):
        populated_desk.digest(story=9999)


def test_all_includes_each_article_once(populated_desk):
    stories = populated_desk.digest(all=True, full=True).stories
    assert sorted(a.id for story in stories for a in story.articles) == [
        a.id for a in populated_desk.export()
    ]


def test_date_limits_articles_to_that_day(populated_desk):
    stories = populated_desk.digest(date="15-09-2025").stories
    assert {a.published.day for story in stories for a in story.articles} == {15}


def test_top_extends_smaller_top(populated_desk):
    story_count = len(populated_desk.stories(all=True))
    previous_ids = set()
    for top in range(1, story_count + 1):
        story_ids = set(get_ids(populated_desk.stories(all=True, top=top)))
        assert len(story_ids) == top
        assert previous_ids < story_ids
        previous_ids = story_ids


def test_min_sources_counts_wire_copies_once(populated_desk):
    all_stories = populated_desk.stories(all=True)
    assert any(story.sources < len(story.outlets) for story in all_stories)
    for min_sources in (2, 3):
        expected = [story.id for story in all_stories if story.sources >= min_sources]
        listings = populated_desk.stories(all=True, min_sources=min_sources)
        assert sorted(get_ids(listings)) == sorted(expected)


def test_headline_stories_are_not_merged(populated_desk, run_cli, monkeypatch):
    calls, merge_story = [], story_merging.merge_story
    monkeypatch.setattr(
        story_merging, "merge_story", lambda *call: calls.append(call) or merge_story(*call)
    )

    run_cli("digest", "--briefs=2", "--jobs=1")

    assert [options.include_full for _, options, *_ in calls] == [False, False]


def test_default_limit_reports_left_out_stories(populated_desk, monkeypatch):
    available = [story for story in populated_desk.stories() if story.status != "expired"]
    monkeypatch.setattr(edition_plan, "DEFAULT_STORY_LIMIT", 2)

    assert populated_desk.digest().left_out == len(available) - 2
    assert populated_desk.digest(min_sources=1).left_out == 0


def test_merge_failure_keeps_other_stories(populated_desk, run_cli, monkeypatch):
    failing_id, *other_ids = get_ids(populated_desk.stories(top=3))
    merge_story = story_merging.merge_story
    monkeypatch.setattr(
        story_merging,
        "merge_story",
        lambda *call: 1 / 0 if call[-1] == failing_id else merge_story(*call),
    )

    result = run_cli("digest", "--top=3", "--jobs=1", "--format=json", status=1)

    stories = json.loads(result.stdout)["stories"]
    assert [story["id"] for story in stories if story["sentences"]] == other_ids
    assert stories[0]["placement"] == "headline"
    assert f"Story {failing_id} could not be merged" in result.stderr


def test_topic_and_source_filters(populated_desk):
    (story,) = populated_desk.stories(all=True, topic="डेंगू")
    assert "डेंगू" in story.title
    covered = [s.id for s in populated_desk.stories(all=True) if "देशबाती" in s.outlets]
    assert get_ids(populated_desk.stories(all=True, source="देशबाती")) == covered
    with pytest.raises(NotFoundError, match="Did you mean देशबाती"):
        populated_desk.stories(source="देशबात")


def test_topic_ignores_link_lines(desk):
    desk.ingest(Article(f"{BRIDGE}\nयह भी पढ़ें: शहर में डेंगू के मरीज बढ़े"))
    assert desk.stories(topic="डेंगू") == []
    assert [story.title for story in desk.stories(topic="पुल")] == [BRIDGE]


def test_days_follow_time_zone(desk, database_path):
    desk.ingest({"text": BRIDGE, "published": "2025-03-04T20:00:00Z"})
    assert desk.digest().last_day == date(2025, 3, 5)
    assert Desk(database_path, zone="UTC").digest().last_day == date(2025, 3, 4)
    desk.set_zone("Europe/London")
    assert Desk(database_path).digest().last_day == desk.archive.days()[1] == date(2025, 3, 4)


def test_parse_relative_days():
    zone = ZoneInfo("Asia/Kolkata")
    today = datetime.now(zone).date()
    offsets = [today - parse_day(name, zone) for name in ("Today", "कल", "1d", "3d", "2w")]
    assert offsets == [timedelta(days) for days in (0, 1, 0, 2, 13)]


@pytest.mark.parametrize(
    "options",
    [
        {"date": "someday"},
        {"date": "today", "since": "3d"},
        {"since": "2025-09-16", "until": "2025-09-15"},
        {"words": 50, "full": True},
        {"words": 0},
        {"top": 0},
        {"briefs": -1},
        {"section": "gossip"},
        {"story": "7"},
        {"date": 7},
        {"jobs": 0},
        {"topic": "?!"},
        {"method": "magic"},
        {"sinse": "3d"},
    ],
)
def test_invalid_options_raise_usage_error(populated_desk, options):
    with pytest.raises(UsageError):
        populated_desk.digest(**options)


@pytest.mark.parametrize("method", ["li", "sum", "idf", "pos", "idf-pos"])
def test_digest_supports_each_method(populated_desk, method):
    assert populated_desk.digest(top=1, method=method).stories[0].sentences


def test_merge_and_compare_need_no_database(database_path):
    story = newsmerge.merge([{"text": BRIDGE, "source": name} for name in ("संदेश", "वाणी")])
    assert [(s.text, s.also) for s in story.sentences] == [(BRIDGE, [2])]
    assert newsmerge.compare(BRIDGE, BRIDGE.replace("मंजूरी", "मंज़ूरी")).verdict == "same"
    with pytest.raises(InputError, match="article 2"):
        newsmerge.merge([{"text": BRIDGE}, {"title": "खाली"}])
    assert not database_path.exists()


def test_aliases_apply_to_merge(desk):
    desk.aliases.add("लखनऊ विकास प्राधिकरण", "एलडीए")
    assert desk.aliases.add("LDA", "एलडीए") == ["लखनऊ विकास प्राधिकरण", "एलडीए", "LDA"]
    texts = [f"{name} ने गोमती नगर में चार इमारतें सील कर दीं।" for name in desk.aliases.list()[0]]
    assert len(desk.merge([Article(t, source=t[:3]) for t in texts]).sentences) == 1
    desk.aliases.remove("lda")
    desk.aliases.remove("एलडीए")
    assert desk.aliases.list() == []
    with pytest.raises(UsageError):
        desk.aliases.add("मंजूरी", "मंज़ूरी")
