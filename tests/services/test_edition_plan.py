"""Placement of storylines, routine reports and checks. Contexts are set directly."""

from datetime import date

import pytest

from newsmerge.model import Check, Conflict, PreviousStory, RoutineReport, Story, Version
from newsmerge.services import edition_plan
from newsmerge.services.story_contexts import StoryContext
from newsmerge.services.story_merging import select_checks

LAST_DAY = date(2025, 9, 16)


@pytest.fixture
def story_ids(populated_desk):
    return [story.id for story in populated_desk.stories()]


@pytest.fixture
def contexts(monkeypatch, story_ids):
    """The contexts that planning sees, by story id. Any other story has an empty one."""
    overrides = {}
    monkeypatch.setattr(
        edition_plan,
        "load_contexts",
        lambda _, stories: {s.id: overrides.get(s.id, StoryContext()) for s in stories},
    )
    return overrides


def get_statuses(desk, **options):
    return {story.id: story.status for story in desk.stories(**options)}


def test_routine_report_is_last_and_expired_one_is_left_out(populated_desk, story_ids, contexts):
    current_id, expired_id = story_ids[:2]
    contexts[current_id] = StoryContext(routine=RoutineReport("weather", "बिहार", LAST_DAY))
    contexts[expired_id] = StoryContext(
        routine=RoutineReport("weather", "बिहार", date(2025, 9, 15))
    )

    statuses = get_statuses(populated_desk)

    assert list(statuses.items())[-2:] == [(current_id, "routine"), (expired_id, "expired")]
    assert get_statuses(populated_desk, all=True)[expired_id] == "brief"
    assert expired_id not in get_statuses(populated_desk, new=True)


def test_storyline_stands_together_with_two_briefs(populated_desk, story_ids, contexts):
    member_ids = {*story_ids[:3], story_ids[-1]}
    contexts.update(dict.fromkeys(member_ids, StoryContext(storyline_id=1)))

    listings = populated_desk.stories()
    indexes = [index for index, story in enumerate(listings) if story.id in member_ids]

    assert indexes == list(range(indexes[0], indexes[0] + 4))
    assert [listings[index].status for index in indexes] == ["brief"] * 2 + ["headline"] * 2


def test_large_edition_prints_every_story(populated_desk, contexts, monkeypatch):
    story_count = len(populated_desk.stories(new=True))
    monkeypatch.setattr(edition_plan, "DEFAULT_STORY_LIMIT", 7)

    statuses = list(get_statuses(populated_desk, new=True).values())

    assert statuses == ["brief"] * 5 + ["headline"] * 2 + ["extra"] * (story_count - 7)


def test_storyline_in_earlier_edition_marks_update(populated_desk):
    (latest,) = [story for story in populated_desk.stories() if story.storyline_id]
    assert not latest.is_update
    populated_desk.editions.record(populated_desk.digest(new=True, until="2025-09-14"))

    (story,) = populated_desk.digest(new=True, story=latest.id).stories

    assert story.is_update
    assert isinstance(story.previous, PreviousStory)


def test_hidden_story_is_not_named_as_previous(populated_desk):
    (latest,) = [story for story in populated_desk.stories() if story.storyline_id]
    hidden_id = populated_desk.digest(story=latest.id).stories[0].previous.id
    populated_desk.layout.hide(hidden_id)

    previous = populated_desk.digest(story=latest.id).stories[0].previous

    assert previous is None or previous.id != hidden_id


def test_foreign_forecast_is_extra(populated_desk, story_ids, contexts):
    contexts[story_ids[0]] = StoryContext(routine=RoutineReport("weather", "वियतनाम", LAST_DAY))

    assert get_statuses(populated_desk)[story_ids[0]] == "extra"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ["dispute", "preview", "speaker", "revision"]),
        ({"section": "weather"}, ["dispute", "speaker", "revision"]),
        ({"summary": "सार"}, ["dispute", "revision"]),
        ({"placement": "headline"}, ["revision"]),
    ],
)
def test_select_checks(fields, expected):
    update = Conflict("figure", "7 against 9", [Version("नौ मरे।", 1)], kind="update")
    kinds = ["dispute", "preview", "preview", "speaker", "revision"]
    checks = [Check("dispute", "नौ मरे।", 1), *(Check(kind, "वाक्य।", 1) for kind in kinds)]

    story = Story(1, "", [], [], [update], checks=checks, **fields)

    assert [check.kind for check in select_checks(story)] == expected
