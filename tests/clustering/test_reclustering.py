"""Story ids, reclustering and uncertain assignments."""

from datetime import date

import pytest

from newsmerge.errors import NotFoundError
from newsmerge.services import clustering, uncertain_assignments
from newsmerge.storage.stories import move_articles, redirect_stories, resolve_story_id


@pytest.fixture
def initial_stories(desk, story_store, make_article):
    desk.ingest(
        [
            make_article("fire", "a"),
            make_article("blaze", "b", teaser=True),
            make_article("chess", "c"),
            make_article("medal", "d"),
        ]
    )
    return story_store.stories


@pytest.fixture
def lock_groups(story_store, monkeypatch):
    def set_locked_groups(*groups):
        locked_groups = [frozenset(story_store.ids[name] for name in names) for names in groups]
        for module in (clustering, uncertain_assignments):
            monkeypatch.setattr(module, "get_locked_groups", lambda _: locked_groups)

    return set_locked_groups


def test_resolve_story_id_after_two_merges(desk, story_store, initial_stories):
    ids = story_store.ids
    with desk.storage.write() as connection:
        third = move_articles(connection, [ids["d"]])
        redirect_stories(connection, {third: initial_stories["c"]})
        redirect_stories(connection, {initial_stories["c"]: initial_stories["a"]})
        assert resolve_story_id(connection, third) == initial_stories["a"]
    assert story_store.groups == ["abcd"]


def test_emptied_story_redirects_to_target(desk, story_store, initial_stories):
    ids = story_store.ids
    with desk.storage.write() as connection:
        move_articles(connection, [ids["a"], ids["b"]], initial_stories["c"])
        assert resolve_story_id(connection, initial_stories["a"]) == initial_stories["c"]


@pytest.mark.parametrize("missing", [0, 99, 10**30])
def test_unknown_id_raises_not_found(desk, initial_stories, missing):
    with desk.storage.write() as connection:
        with pytest.raises(NotFoundError, match="no story"):
            resolve_story_id(connection, missing)
        with pytest.raises(NotFoundError, match="no article"):
            move_articles(connection, [missing])


def test_recluster_is_idempotent(desk, story_store, initial_stories):
    assert desk.recluster() == clustering.Reclustered(4, 2, 0, 0, 0)
    assert story_store.stories == initial_stories


def test_recluster_merges_split_under_older_id(desk, story_store, initial_stories):
    with desk.storage.write() as connection:
        split_story = move_articles(connection, [story_store.ids["b"]])
    assert desk.recluster() == clustering.Reclustered(4, 2, 1, 0, 1)
    assert story_store.stories == initial_stories
    with desk.storage.read() as connection:
        assert resolve_story_id(connection, split_story) == initial_stories["a"]


def test_recluster_keeps_id_for_larger_part(desk, story_store, make_article, initial_stories):
    desk.ingest([make_article("fire", "e", hours=1)])
    with desk.storage.write() as connection:
        redirect_stories(connection, {initial_stories["c"]: initial_stories["a"]})
    assert desk.recluster().started == 1
    assert (story_store.groups, story_store.stories["a"]) == (["abe", "cd"], initial_stories["a"])


def test_recluster_period_ignores_other_days(desk, story_store, make_article, initial_stories):
    desk.ingest([make_article("fire", "e", hours=24)])
    with desk.storage.write() as connection:
        move_articles(connection, [story_store.ids["e"]], initial_stories["c"])
    assert desk.recluster(since=date(2025, 9, 11)).articles == 1
    assert story_store.stories == initial_stories | {"e": initial_stories["a"]}
    assert desk.recluster(since=date(2026, 1, 1)).articles == 0


def test_recluster_keeps_locked_groups(desk, story_store, initial_stories, lock_groups):
    lock_groups("ac", "b")
    desk.recluster()
    stories = story_store.stories
    assert stories["a"] == stories["c"] != stories["b"]


def test_new_article_does_not_merge_locked_stories(
    desk, story_store, make_article, initial_stories, lock_groups
):
    lock_groups("a", "b")
    desk.ingest([make_article("fire", "e", hours=1)])
    assert story_store.groups == ["ae", "b", "cd"]


def test_rewritten_locked_article_keeps_story(
    desk, story_store, make_article, initial_stories, lock_groups
):
    lock_groups("ab", "cd")
    desk.ingest([make_article("medal", "b", hours=1)])
    assert story_store.stories == initial_stories


def test_moved_weather_report_attracts_no_reports(desk, story_store, make_article, lock_groups):
    desk.ingest([make_article("forecast", "a", "पटना"), make_article("forecast", "b", "बिहार")])
    with desk.storage.write() as connection:
        move_articles(connection, [story_store.ids["a"]])
    lock_groups("a")
    desk.ingest([make_article("forecast", "c", "भागलपुर")])
    assert story_store.groups == ["a", "bc"]


def test_uncertain_assignments_exclude_decided(desk, story_store, initial_stories, lock_groups):
    with desk.storage.write() as connection:
        split_story = move_articles(connection, [story_store.ids["b"]])
    actual = uncertain_assignments.find_uncertain_assignments(desk.storage)
    assert {(assignment.story, assignment.other, assignment.article) for assignment in actual} == {
        (initial_stories["a"], split_story, None),
        (initial_stories["c"], None, story_store.ids["c"]),
        (initial_stories["c"], None, story_store.ids["d"]),
    }
    assert actual == sorted(actual, key=lambda assignment: assignment.margin)
    assert all(0 <= assignment.score <= 1 for assignment in actual)
    lock_groups("a", "b", "cd")
    assert uncertain_assignments.find_uncertain_assignments(desk.storage) == []


def test_empty_database_has_no_assignments(desk):
    assert uncertain_assignments.find_uncertain_assignments(desk.storage) == []
    assert desk.recluster().articles == 0
