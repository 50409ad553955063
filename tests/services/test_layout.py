import pytest

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.render import render

SUMMARY = "यह संपादक का अपना सार है।"


def get_story_ids(desk, **options):
    digest = desk.digest(merge_headlines=False, include_full=False, **{"briefs": 0} | options)
    return [story.id for story in digest.stories]


def get_story(desk, story_id, **options):
    stories = desk.digest(merge_headlines=False, include_full=False, **options).stories
    return next(story for story in stories if story.id == story_id)


@pytest.fixture
def ranked_ids(populated_desk):
    return [story.id for story in populated_desk.stories() if story.status in ("brief", "headline")]


def test_hidden_story_is_left_out_until_undone(populated_desk, run_cli, ranked_ids):
    story_id = ranked_ids[0]
    run_cli("stories", "hide", story_id)
    populated_desk.recluster()

    assert story_id not in get_story_ids(populated_desk, all=True)
    assert {s.id: s.status for s in populated_desk.stories()}[story_id] == "hidden"
    assert "hid the story" in run_cli("history").stdout
    run_cli("digest", "--new", "--briefs=0")
    run_cli("undo")
    assert get_story_ids(populated_desk, new=True) == [story_id]


def test_pinned_stories_come_first_with_briefs(populated_desk, run_cli, ranked_ids):
    pinned_ids = ranked_ids[-2:]
    run_cli("stories", "pin", *pinned_ids)

    assert get_story_ids(populated_desk, top=2) == pinned_ids
    assert get_story(populated_desk, pinned_ids[1], briefs=0).placement == "brief"
    run_cli("stories", "unpin", *pinned_ids)
    assert populated_desk.stories()[0].id == ranked_ids[0]


def test_order_swaps_positions_and_placements(populated_desk, run_cli, ranked_ids):
    run_cli("stories", "order", ranked_ids[-1], ranked_ids[0])

    listings = populated_desk.stories()

    assert (listings[0].id, listings[0].status) == (ranked_ids[-1], "brief")
    assert {story.id: story.status for story in listings}[ranked_ids[0]] == "headline"


def test_summary_replaces_brief_with_label(populated_desk, run_cli, ranked_ids):
    run_cli("stories", "summary", ranked_ids[-1], SUMMARY)
    digest = populated_desk.digest(story=ranked_ids[-1])

    text = render(digest, "text", "en").decode()

    assert f"⟦Editor's summary⟧ {SUMMARY}" in text
    assert digest.stories[0].sentences[0].text not in text
    run_cli("stories", "summary", ranked_ids[-1], "--remove")
    assert populated_desk.digest(story=ranked_ids[-1]).stories[0].summary is None


def test_published_summary_is_not_repeated_in_update(desk):
    text = "नगर निगम ने पुराने पुल की मरम्मत को मंजूरी दे दी है।"
    article = {"text": text, "url": "https://sandesh.example/bridge-1"}
    desk.ingest(article)
    desk.layout.set_summary(1, SUMMARY)
    desk.editions.record(desk.digest(new=True))
    desk.ingest(article | {"text": f"{text} पुल पर सोमवार से भारी वाहनों का प्रवेश बंद रहेगा।"})

    assert [story.summary for story in desk.digest(new=True).stories] == [None]


def test_length_sets_word_limit_or_placement(populated_desk, run_cli, ranked_ids):
    story_id = ranked_ids[0]
    run_cli("stories", "length", story_id, 30)
    sentences = get_story(populated_desk, story_id, briefs=0).sentences
    assert 0 < sum(len(sentence.text.split()) for sentence in sentences) <= 30

    run_cli("stories", "length", story_id, "headline")
    assert get_story(populated_desk, story_id, briefs=1).placement == "headline"
    run_cli("stories", "length", story_id, "auto")
    assert get_story(populated_desk, story_id, briefs=1).placement == "brief"


def test_muted_outlet_is_removed_unless_requested(populated_desk, run_cli):
    def get_outlets(**options):
        stories = populated_desk.digest(briefs=0, merge_headlines=False, **options).stories
        return {article.source for story in stories for article in story.articles}

    run_cli("mute", "--outlet", "देशबाती")

    assert "देशबाती" in run_cli("mute").stdout
    assert "देशबाती" not in get_outlets()
    assert "देशबाती" in get_outlets(source="देशबाती")
    run_cli("unmute", "--outlet", "देशबाती")
    assert "देशबाती" in get_outlets()


def test_muted_section_is_left_out_unless_requested(populated_desk):
    story = populated_desk.stories()[0]
    populated_desk.layout.mute(section=story.section)

    assert story.id not in get_story_ids(populated_desk)
    assert story.id in get_story_ids(populated_desk, section=story.section)


@pytest.mark.parametrize(
    ("save_decision", "error_type"),
    [
        (lambda layout: layout.hide(9999), NotFoundError),
        (lambda layout: layout.order(1), UsageError),
        (lambda layout: layout.order(1, 1), UsageError),
        (lambda layout: layout.set_summary(1, " "), UsageError),
        (lambda layout: layout.set_length(1, 0), UsageError),
        (lambda layout: layout.mute(), UsageError),
        (lambda layout: layout.mute(section="gossip"), UsageError),
        (lambda layout: layout.mute(outlet="अनजान"), NotFoundError),
        (lambda layout: layout.unmute(section="sport"), NotFoundError),
    ],
)
def test_invalid_decision_is_not_saved(populated_desk, save_decision, error_type):
    with pytest.raises(error_type):
        save_decision(populated_desk.layout)

    assert populated_desk.editor.history.decisions() == []
