"""Each kind of decision changes the digest as an editor expects, and only where it should."""

import json

import pytest

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.review.decision_details import DropDetail, SwapDetail
from newsmerge.review.replay import replay_decisions

APPROVED = "नगर निगम ने सोमवार को सरयू नदी के पुराने पुल की मरम्मत को मंजूरी दी।"
APPROVED_TOO = "सोमवार को नगर निगम ने सरयू नदी के पुराने पुल की मरम्मत को मंजूरी दी।"
COST = "पुल की मरम्मत पर चार करोड़ रुपये खर्च होंगे।"
DETOUR = "भारी वाहनों को रिंग रोड से निकाला जाएगा।"
TRADERS = "व्यापार मंडल ने फैसले का स्वागत किया है।"
INQUIRY = "पुलिस मामले की जांच कर रही है।"
THEFT = "जयपुर के एक मंदिर से रविवार रात चांदी का छत्र चोरी हो गया।"
PROMO = "ताजा खबरों के लिए हमारे व्हाट्सएप चैनल से जुड़ने के लिए यहां क्लिक करें।"


@pytest.fixture
def bridge_story_id(store_story):
    return store_story([APPROVED, COST, INQUIRY, PROMO], [APPROVED_TOO, DETOUR, TRADERS])


@pytest.fixture
def wordings(bridge_story_id, get_texts):
    """The printed wording, and the one that it covers."""
    return sorted([APPROVED, APPROVED_TOO], key=lambda text: text not in get_texts(bridge_story_id))


@pytest.mark.parametrize(
    ("label", "shown"),
    [("a_covers_b", {COST}), ("b_covers_a", {DETOUR}), ("different", {COST, DETOUR})],
)
def test_rule_overrides_model(desk, bridge_story_id, get_texts, label, shown):
    desk.review.rule(COST, DETOUR, label, bridge_story_id)
    for options in ({}, {"words": 100}, {"method": "li"}, {"threshold": 0.99}):
        assert {COST, DETOUR}.intersection(get_texts(bridge_story_id, **options)) == shown


def test_rule_same_keeps_one_and_credits_both(desk, bridge_story_id):
    desk.review.rule(COST, DETOUR, "same", bridge_story_id)
    (kept,) = [s for s in desk.show(bridge_story_id).sentences if s.text in (COST, DETOUR)]
    assert kept.confirmed_by == 2


def test_rule_different_restores_removed_sentence(desk, bridge_story_id, get_texts, wordings):
    assert wordings[1] not in get_texts(bridge_story_id)
    desk.review.rule(*wordings, "different", bridge_story_id)
    assert set(wordings) <= set(get_texts(bridge_story_id))


def test_rule_conflict_overridden_by_later_answer(desk, bridge_story_id, get_texts):
    desk.review.rule(COST, DETOUR, "conflict", bridge_story_id)
    assert [{v.text for v in c.versions} for c in desk.show(bridge_story_id).conflicts] == [
        {COST, DETOUR}
    ]
    later = desk.review.rule(DETOUR, COST, "a_covers_b", bridge_story_id)
    assert not desk.show(bridge_story_id).conflicts
    assert desk.review.answers() == [(DETOUR, COST, "a_covers_b")]
    desk.editor.history.undo(later.id)
    assert desk.show(bridge_story_id).conflicts


def test_dismiss_removes_conflict_without_pair_label(desk, store_story):
    story = store_story([THEFT, "हादसे में 12 लोगों की मौत हुई।"], [THEFT, "हादसे में 15 लोगों की मौत हुई।"])
    (question,) = desk.review.conflicts(story=story, updates=True)
    desk.review.dismiss(question)
    assert not desk.show(story).conflicts
    assert not desk.review.answers()


def test_rule_overrides_compare(desk, bridge_story_id, run_cli):
    desk.review.rule(COST, DETOUR, "a_covers_b", bridge_story_id)
    assert desk.review.compare(COST, DETOUR).verdict == "a_covers_b"
    result = run_cli("compare", DETOUR.rstrip("।"), COST, "--format", "json")
    assert json.loads(result.stdout)["verdict"] == "b_covers_a"


def test_drop_removes_all_wordings_and_pin_restores(desk, bridge_story_id, get_texts, wordings):
    before = desk.show(bridge_story_id)
    desk.editor.drop(bridge_story_id, wordings[0])
    assert set(get_texts(bridge_story_id)) == {s.text for s in before.sentences} - set(wordings)
    assert set(wordings).isdisjoint(get_texts(bridge_story_id, words=100))
    desk.editor.pin(bridge_story_id, wordings[0])
    assert desk.show(bridge_story_id).sentences == before.sentences


def test_decisions_ignore_unrelated_story(desk, bridge_story_id, store_story, get_texts):
    theft_story_id = store_story([THEFT, INQUIRY, COST, DETOUR], day=20)
    desk.editor.drop(bridge_story_id, INQUIRY)
    desk.review.rule(COST, DETOUR, "a_covers_b", bridge_story_id)
    assert {INQUIRY, DETOUR}.isdisjoint(get_texts(bridge_story_id))
    assert {INQUIRY, DETOUR} <= set(get_texts(theft_story_id))


def test_drop_applies_to_later_copy(desk, bridge_story_id, store_story):
    desk.editor.drop(bridge_story_id, INQUIRY)
    desk.editor.merge_stories(bridge_story_id, store_story([APPROVED, INQUIRY], day=2))
    (today,) = desk.digest(full=True).stories
    assert INQUIRY not in [sentence.text for sentence in today.sentences]
    assert len(today.articles) > 1


def test_pin_applies_to_shortest_brief(bridge_story_id, run_cli, get_texts):
    run_cli("edit", "pin", bridge_story_id, "व्यापार मंडल")
    assert get_texts(bridge_story_id, words=9) == [TRADERS]


def test_move_and_drop_by_number(bridge_story_id, run_cli, get_texts):
    before = get_texts(bridge_story_id)
    run_cli("edit", "move", bridge_story_id, len(before), "--first")
    run_cli("edit", "move", bridge_story_id, 2, "--after", 3)
    assert get_texts(bridge_story_id) == [before[-1], before[1], before[0], *before[2:-1]]
    listed = json.loads(run_cli("edit", "list", bridge_story_id, "--format", "json").stdout)
    assert [row["text"] for row in listed] == get_texts(bridge_story_id)
    run_cli("edit", "drop", bridge_story_id, 1, 2)
    assert len(get_texts(bridge_story_id)) == len(before) - 2
    assert {before[-1], before[1]}.isdisjoint(get_texts(bridge_story_id))


def test_swap_keeps_position_and_is_reversible(desk, bridge_story_id, run_cli, get_texts, wordings):
    shown, other = wordings
    desk.editor.move(bridge_story_id, shown, after=DETOUR)
    before = get_texts(bridge_story_id)
    (wording,) = desk.editor.wordings(bridge_story_id, shown)
    run_cli("edit", "swap", bridge_story_id, shown, wording.source)
    assert get_texts(bridge_story_id) == [other if text == shown else text for text in before]
    run_cli("edit", "swap", bridge_story_id, other, 1)
    assert get_texts(bridge_story_id) == before


def test_swap_to_longer_wording_warns(store_story, run_cli, get_texts):
    story = store_story([APPROVED], [APPROVED_TOO], [DETOUR])
    limit = len(DETOUR.split())
    assert get_texts(story, words=limit) == [DETOUR]
    message = run_cli("edit", "swap", story, DETOUR, APPROVED).stderr
    assert f"exceed its word limit by {len(APPROVED.split()) - limit}." in message
    assert get_texts(story, words=limit) == [APPROVED]
    assert "limit" not in run_cli("edit", "swap", story, APPROVED, DETOUR).stderr


def test_swap_keeps_credit(desk, bridge_story_id, wordings):
    desk.editor.swap(bridge_story_id, *wordings)
    (swapped,) = [s for s in desk.show(bridge_story_id).sentences if s.text in wordings]
    assert (swapped.text, swapped.confirmed_by, swapped.exclusive) == (wordings[1], 2, False)


def test_replay_drop_after_swap_drops_both():
    rulings = replay_decisions([SwapDetail("क", "ख"), DropDetail("ख", [])])
    assert rulings.dropped == {"क", "ख"}
    assert rulings.swaps == {}


def test_note_and_title_are_printed(bridge_story_id, run_cli):
    run_cli("edit", "note", bridge_story_id, "लागत की", "पुष्टि बाकी")
    run_cli("stories", "rename", bridge_story_id, "पुल का\nकाम")
    page = run_cli("show", bridge_story_id, "--labels", "en").stdout
    assert "editor" in next(line for line in page.splitlines() if "पुष्टि बाकी" in line).lower()
    assert "पुल का काम" in page
    assert "पुल का काम" in run_cli("stories").stdout


def test_mark_and_unmark_boilerplate(bridge_story_id, run_cli, get_texts):
    run_cli("furniture", TRADERS)
    run_cli("furniture", "--not", "--story", bridge_story_id, "व्हाट्सएप")
    assert TRADERS not in get_texts(bridge_story_id)
    assert PROMO in get_texts(bridge_story_id)
    run_cli("furniture", "--not", TRADERS)
    assert TRADERS in get_texts(bridge_story_id)
    assert TRADERS in run_cli("furniture", "व्यापार मंडल", status=2).stderr


def test_sentence_editor_reads_piped_keys(desk, bridge_story_id, run_cli, get_texts, wordings):
    index = get_texts(bridge_story_id).index(wordings[0]) + 1
    run_cli("edit", bridge_story_id, input=f"g{index}\n s1\n p m99\n m2\n f u n ध्यान दें\n q")
    kinds = [d.kind for d in desk.editor.history.decisions(bridge_story_id) if d.kind != "grouping"]
    assert kinds == ["swap", "pin", "move", "note"]
    assert get_texts(bridge_story_id)[1] == wordings[1]


def test_sentence_editor_with_no_sentence_left(store_story, run_cli, get_texts):
    story = store_story([THEFT])
    assert "There is no sentence here" in run_cli("edit", story, input="ddpsmkblu").stdout
    assert get_texts(story) == [THEFT]


def test_explain_lists_every_sentence(desk, bridge_story_id, run_cli, get_texts, wordings):
    desk.editor.drop(bridge_story_id, INQUIRY)
    explanations = json.loads(
        run_cli("show", bridge_story_id, "--explain", "--format", "json").stdout
    )
    outcomes = {fate["text"]: (fate["fate"], fate["sentences"]) for fate in explanations}
    numbers = {text: [number] for number, text in enumerate(get_texts(bridge_story_id), 1)}
    assert outcomes == {text: ("kept", number) for text, number in numbers.items()} | {
        wordings[1]: ("covered", numbers[wordings[0]]),
        INQUIRY: ("dropped", []),
        PROMO: ("furniture", []),
    }
    assert "dropped (editor)" in run_cli("show", bridge_story_id, "--explain").stdout


@pytest.mark.parametrize("words", [None, 40])
def test_explain_matches_show(populated_desk, get_texts, words):
    for story in populated_desk.stories(all=True):
        explanations = populated_desk.editor.explain(story.id, words=words)
        kept = sorted((fate.sentences, fate.text) for fate in explanations if fate.fate == "kept")
        assert [text for _, text in kept] == get_texts(story.id, words=words)
        assert all(fate.sentences for fate in explanations if fate.fate == "covered")
        assert words or all(fate.fate != "cut" for fate in explanations)


def test_undo_by_id(desk, bridge_story_id, run_cli, get_texts):
    first, second = desk.editor.drop(bridge_story_id, COST, DETOUR)
    assert COST in run_cli("history", "--story", bridge_story_id).stdout
    run_cli("undo", first.id)
    assert COST in get_texts(bridge_story_id)
    assert DETOUR not in get_texts(bridge_story_id)
    run_cli("undo", second.id, first.id, status=1)
    assert DETOUR not in get_texts(bridge_story_id)
    run_cli("undo")
    assert DETOUR in get_texts(bridge_story_id)


def test_invalid_arguments_save_nothing(desk, bridge_story_id, run_cli):
    before = desk.editor.history.decisions()
    for invalid_call, error in [
        (lambda: desk.editor.drop(bridge_story_id, 1, 99), NotFoundError),
        (lambda: desk.editor.drop(bridge_story_id, 0), NotFoundError),
        (lambda: desk.editor.drop(bridge_story_id, "की मरम्मत"), UsageError),
        (lambda: desk.editor.drop(bridge_story_id, "।"), NotFoundError),
        (lambda: desk.editor.drop(10**30, 1), NotFoundError),
        (lambda: desk.editor.move(bridge_story_id, 1, 1), UsageError),
        (lambda: desk.editor.move(bridge_story_id, PROMO, 1), UsageError),
        (lambda: desk.editor.swap(bridge_story_id, COST, 1), NotFoundError),
        (lambda: desk.editor.note(bridge_story_id, " \n"), UsageError),
        (lambda: desk.editor.mark_furniture("***"), UsageError),
        (lambda: desk.editor.drop(bridge_story_id, 1.5), UsageError),
        (lambda: desk.editor.note("1", "टिप्पणी"), UsageError),
        (lambda: desk.review.answer(None, "same"), UsageError),
        (lambda: desk.review.pairs(neww=True), UsageError),
        (lambda: desk.review.rule(COST, COST, "same"), UsageError),
        (lambda: desk.review.rule(COST, DETOUR, "alike"), UsageError),
        (lambda: desk.review.pairs(story=bridge_story_id, date="today"), UsageError),
    ]:
        with pytest.raises(error):
            invalid_call()
    run_cli("undo", "seven", status=2)
    run_cli("undo", "900-999", status=1)
    assert desk.editor.history.decisions() == before
