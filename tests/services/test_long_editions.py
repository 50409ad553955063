"""The ranking by news value, and the cutting of long editions."""

import pytest

from newsmerge.errors import UsageError
from newsmerge.services import edition_plan

FEATURE = "स्कूल में बच्चों ने रंगोली बनाकर मनाया वार्षिकोत्सव"
DISASTER = "असम में बाढ़ से 40 लोगों की मौत, सेना बुलाई गई"


@pytest.fixture
def story_count(populated_desk, monkeypatch):
    """The number of new stories, of which an edition has room for six."""
    monkeypatch.setattr(edition_plan, "DEFAULT_STORY_LIMIT", 6)
    monkeypatch.setattr(edition_plan, "_MAX_TOLERATED_EXTRAS", 1)
    return len(populated_desk.stories(new=True))


def test_major_news_leads_among_single_sources(desk):
    for hour, title in enumerate((DISASTER, FEATURE), 8):
        desk.ingest({"title": title, "text": f"{title}।", "published": f"2025-09-16T0{hour}:00"})

    assert [story.title for story in desk.stories()] == [DISASTER, FEATURE]


def test_deferred_stories_stay_new_but_make_no_edition(populated_desk, run_cli, story_count):
    assert "They stay new" in run_cli("digest", "--new").stderr
    printed_count = len(populated_desk.editions.show(1).stories)

    assert "Nothing is new" in run_cli("digest", "--new").stderr
    assert 0 < len(populated_desk.stories(new=True, all=True)) == story_count - printed_count


def test_pin_restores_deferred_story(populated_desk, run_cli, story_count):
    run_cli("digest", "--new")
    story_id = populated_desk.stories(new=True, all=True)[-1].id

    populated_desk.layout.pin(story_id)

    assert [story.id for story in populated_desk.stories(new=True)] == [story_id]


def test_undo_restores_deferred_stories(populated_desk, run_cli, story_count):
    run_cli("digest", "--new")

    populated_desk.editions.undo()

    assert len(populated_desk.stories(new=True)) == story_count


def test_html_edition_is_not_cut(populated_desk, run_cli, story_count):
    run_cli("digest", "--new", "--format=html")

    assert len(populated_desk.editions.show(1).stories) == story_count


@pytest.mark.parametrize(
    "call",
    [
        lambda desk: desk.watchlists.add(1, "बाढ़"),
        lambda desk: desk.watchlists.remove(None),
        lambda desk: desk.tuning.save("0.5"),
        lambda desk: desk.layout.set_length([1], 40),
        lambda desk: desk.layout.set_length(1, 4.5),
    ],
)
def test_wrong_argument_type_is_usage_error(populated_desk, call):
    with pytest.raises(UsageError):
        call(populated_desk)
