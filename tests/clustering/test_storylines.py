"""Storylines, on the sample data's strike: stories 1 (begins), 2 (talks) and 17 (ends)."""

import json
import random
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import groupby

import pytest
from sqlalchemy import delete, update

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.model import Article
from newsmerge.storage import schema

STRIKE_STORIES = [1, 2, 17]
STRIKE_TITLE = "मथुरा में सफाई कर्मियों की हड़ताल"


@pytest.fixture
def strike_articles(sample_path):
    rows = map(json.loads, sample_path.read_text("utf-8").splitlines())
    return [
        Article(**row | {"published": datetime.fromisoformat(row["published"])})
        for row in rows
        if "mathura" in row["url"]
    ]


def get_members(desk):
    return {listing.id: sorted(listing.story_ids) for listing in desk.storylines.list()}


def list_texts(storyline):
    developments = [storyline.status, *storyline.timeline]
    return [sentence.text for entry in developments for sentence in entry.story.sentences]


def test_list_has_title_period_and_counts(populated_desk):
    (listing,) = populated_desk.storylines.list()

    assert (listing.title, listing.story_ids) == (STRIKE_TITLE, STRIKE_STORIES)
    assert (listing.first, listing.latest) == (date(2025, 9, 9), date(2025, 9, 16))
    assert (listing.stories, listing.outlets, listing.articles) == (3, 3, 5)
    assert populated_desk.storylines.list(date="2025-09-15") == []


def test_storyline_id_stable_across_daily_ingests(desk, strike_articles):
    members = []
    for _, articles in groupby(strike_articles, lambda article: article.published.date()):
        desk.ingest(list(articles))
        members.append(get_members(desk))

    assert members == [{}, {1: [1, 2]}, {1: [1, 2, 3]}]


@pytest.mark.parametrize(("days", "expected"), [(25, [1, 2, 3]), (200, [1, 2])])
def test_storyline_open_beyond_story_window(desk, strike_articles, days, expected):
    desk.ingest(strike_articles[:3])
    late = [replace(a, published=a.published + timedelta(days)) for a in strike_articles[3:]]
    desk.ingest(late)

    assert get_members(desk) == {1: expected}


def test_show_has_status_timeline_and_coverage(populated_desk):
    storyline = populated_desk.storylines.show(1)

    assert (storyline.status.story.id, storyline.status.day) == (17, date(2025, 9, 16))
    assert [(entry.story.id, entry.day.day) for entry in storyline.timeline] == [(1, 9), (2, 13)]
    assert [day.article_count for day in storyline.coverage] == [2, 0, 0, 0, 1, 0, 0, 2]


@pytest.mark.parametrize("word_limit", [40, 90, 130])
def test_show_respects_word_limit(populated_desk, word_limit):
    texts = list_texts(populated_desk.storylines.show(1, words=word_limit))

    assert 0 < len(" ".join(texts).split()) <= word_limit


def test_show_since_omits_earlier_stories(populated_desk):
    storyline = populated_desk.storylines.show(1, since="2025-09-12")

    assert [entry.story.id for entry in storyline.timeline] == [2]
    with pytest.raises(NotFoundError, match="no story since 2025-10-01"):
        populated_desk.storylines.show(1, since="2025-10-01")


def test_show_states_repeated_sentence_once(desk, strike_articles):
    first, _, talks, *_ = strike_articles
    repeated = first.text.split("। ")[1] + "।"
    later = talks.published + timedelta(20)
    desk.ingest([first, replace(talks, text=f"{repeated} {talks.text}", published=later)])
    desk.storylines.link(1, 2)

    assert list_texts(desk.storylines.show(1)).count(repeated) == 1


def test_show_omits_hidden_story(populated_desk):
    populated_desk.layout.hide(17)

    storyline = populated_desk.storylines.show(1)

    assert [entry.story.id for entry in [*storyline.timeline, storyline.status]] == [1, 2]


def test_story_names_storyline_and_previous_story(populated_desk):
    story = populated_desk.show(17)

    assert (story.storyline_id, story.storyline_title) == (1, STRIKE_TITLE)
    assert (story.previous.id, story.previous.source) == (2, "नगर मुनादी")
    assert populated_desk.show(3).storyline_id is None


def test_previous_story_not_quoted_after_dropped_sentence(populated_desk):
    populated_desk.editor.drop(2, "वार्ता विफल हो गई")

    assert populated_desk.show(17).previous is None


def test_new_story_of_published_storyline_is_update(desk, strike_articles, run_cli):
    desk.ingest(strike_articles[:2])
    run_cli("digest", "--new", "--all")
    desk.ingest(strike_articles[2:3])

    assert [story.is_update for story in desk.digest(new=True).stories] == [True]


def test_recluster_keeps_storyline_id(populated_desk):
    populated_desk.recluster()
    populated_desk.recluster(since="2025-09-16")

    assert get_members(populated_desk) == {1: STRIKE_STORIES}


def test_decisions_survive_recluster(populated_desk):
    storylines = populated_desk.storylines
    storylines.unlink(2)
    storylines.link(3, 4)
    storylines.rename(1, "मथुरा हड़ताल")

    populated_desk.recluster()

    assert get_members(populated_desk) == {1: [1, 17], 2: [3, 4]}
    assert storylines.show(1).title == "मथुरा हड़ताल"


def test_merged_storyline_id_redirects_until_undo(populated_desk):
    storylines = populated_desk.storylines
    storylines.link(3, 4)
    storylines.link(1, 3)
    assert storylines.show(2).id == 1

    populated_desk.editor.history.undo()

    assert get_members(populated_desk) == {1: STRIKE_STORIES, 2: [3, 4]}


def test_unlinked_story_moves_to_other_storyline(populated_desk):
    storylines = populated_desk.storylines
    storylines.link(1, 3)
    storylines.unlink(3)
    storylines.link(3, 4)

    populated_desk.recluster()

    assert sorted(get_members(populated_desk).values()) == [STRIKE_STORIES, [3, 4]]


@pytest.mark.parametrize("seed", range(4))
def test_undo_restores_every_earlier_state(populated_desk, seed):
    generator = random.Random(seed)
    states = []
    for _ in range(8):
        states.append(get_members(populated_desk))
        linked = [story for stories in states[-1].values() for story in stories]
        if linked and generator.random() < 0.4:
            populated_desk.storylines.unlink(generator.choice(linked))
        else:
            populated_desk.storylines.link(*generator.sample(range(1, 9), 2))

    for expected in reversed(states):
        populated_desk.editor.history.undo()
        assert get_members(populated_desk) == expected


def test_invalid_edits_raise(populated_desk):
    storylines = populated_desk.storylines
    with pytest.raises(UsageError, match="two different stories"):
        storylines.link(3, 3)
    with pytest.raises(UsageError, match="Story 3 is in no storyline"):
        storylines.unlink(3)
    with pytest.raises(UsageError, match="empty"):
        storylines.rename(1, " ")
    with pytest.raises(NotFoundError, match="no storyline"):
        storylines.show(10**30)


def test_outdated_profiles_rebuilt_with_story_ids_kept(populated_desk, story_store):
    populated_desk.editor.merge_stories(3, 4)
    expected = story_store.stories
    with populated_desk.storage.write() as connection:
        connection.execute(update(schema.articles).values(profile=b"\0" * 40))
        connection.execute(update(schema.stories).values(storyline_id=None))
        connection.execute(delete(schema.settings).where(schema.settings.c.name.like("profile%")))

    assert list(get_members(populated_desk).values()) == [STRIKE_STORIES]
    assert story_store.stories == expected


def test_missing_database_has_no_storylines(desk):
    assert desk.storylines.list() == []
    assert not desk.exists


def test_commands_list_edit_and_show(populated_desk, run_cli):
    run_cli("storylines", "rename", 1, "मथुरा", "हड़ताल")
    run_cli("storylines", "unlink", 2)
    run_cli("storylines", "link", 1, 3)
    run_cli("stories", "section", 1, "politics")

    (row,) = json.loads(run_cli("storylines", "--format", "json").stdout)

    assert (row["title"], sorted(row["story_ids"])) == ("मथुरा हड़ताल", [1, 3, 17])
    assert "25 सितंबर तक" in run_cli("storylines", "show", 1).stdout
    assert "unlinked story 2 from storyline 1" in run_cli("history").stdout
