from dataclasses import replace

import pytest

from newsmerge.cli.interactive.screens import describe_pair


def get_brief_texts(desk, story_id):
    return [sentence.text for sentence in desk.show(story_id, words=100).sentences]


@pytest.fixture
def brief_question(populated_desk):
    """A question on a printed sentence and another wording, with the printed one as `a`."""
    questions = populated_desk.review.pairs(new=True)
    question = next(q for q in questions if q.is_in_brief and q.shown != "both")
    if question.shown == "a":
        return question
    return replace(question, a=question.b, b=question.a, shown="a")


def test_new_asks_only_about_printed_briefs(populated_desk):
    brief_ids = {story.id for story in populated_desk.stories(new=True) if story.status == "brief"}
    hidden_id = populated_desk.review.pairs(new=True)[0].story
    assert {q.story for q in populated_desk.review.pairs(new=True)} <= brief_ids
    assert {q.story for q in populated_desk.review.conflicts(new=True, updates=True)} <= brief_ids

    populated_desk.layout.hide(hidden_id)

    assert hidden_id not in {question.story for question in populated_desk.review.pairs(new=True)}


def test_keeping_other_wording_replaces_only_that_sentence(populated_desk, brief_question):
    question = brief_question
    before = get_brief_texts(populated_desk, question.story)

    populated_desk.review.answer(question, "b_covers_a")

    expected = [question.b.text if text == question.a.text else text for text in before]
    assert get_brief_texts(populated_desk, question.story) == expected != before
    populated_desk.review.answer(question, "different")
    assert question.a.text in get_brief_texts(populated_desk, question.story)


def test_same_keeps_printed_wording_and_credits_other(populated_desk, brief_question):
    before = get_brief_texts(populated_desk, brief_question.story)

    populated_desk.review.answer(brief_question, "same")

    assert get_brief_texts(populated_desk, brief_question.story) == before
    sentences = populated_desk.show(brief_question.story, words=100).sentences
    (sentence,) = [s for s in sentences if s.text == brief_question.a.text]
    assert brief_question.b.article in (sentence.article, *sentence.also)


def test_removed_sentence_is_never_called_different(populated_desk, run_cli):
    questions = populated_desk.review.pairs(all=True, limit=200)
    removals = [q for q in questions if "as a repeat" in describe_pair(q)[0]]

    assert removals
    assert "different" not in {question.verdict for question in removals}
    assert "different" not in run_cli("review", input="k" * 50).stdout


def test_dropped_sentence_is_in_no_question(populated_desk, brief_question):
    dropped = brief_question.a.text
    populated_desk.editor.drop(brief_question.story, dropped)

    questions = populated_desk.review.pairs(story=brief_question.story, limit=200)

    quotes = [quote for question in questions for quote in (question.a, question.b)]
    assert quotes
    assert all(dropped not in (quote.text, quote.before, quote.after) for quote in quotes)


def test_updates_are_asked_only_on_request(populated_desk):
    review = populated_desk.review
    for _ in range(2):
        assert {q.kind for q in review.conflicts(all=True)} == {"disagreement"}
        kinds = {q.kind for q in review.conflicts(all=True, updates=True)}
        assert kinds == {"disagreement", "update"}


def test_link_keeps_stories_apart_in_one_storyline(populated_desk):
    (question,) = populated_desk.review.stories(all=True, limit=1)
    before = populated_desk.stories(all=True)

    decisions = populated_desk.review.link(question)

    first, second = populated_desk.review.get_contexts(question).values()
    assert first.storyline_id == second.storyline_id is not None
    populated_desk.editor.history.undo(*(decision.id for decision in decisions))
    assert populated_desk.stories(all=True) == before


def test_review_stories_renames_unlinks_and_sets_section(populated_desk, run_cli):
    question = populated_desk.review.storylines(all=True)[0]
    options = ("review", "--stories", "--story", question.story)
    skips = "k" * len(populated_desk.review.stories(story=question.story))

    run_cli(*options, input=f"{skips} r सफाई हड़ताल\n s courts\n q")
    story = populated_desk.show(question.story)
    assert story.storyline_title == "सफाई हड़ताल"
    assert story.section == "courts"

    run_cli(*options, input=f"{skips} n u y q")
    assert populated_desk.show(question.story).storyline_id == question.storyline
    assert populated_desk.review.storylines(story=question.story) == []

    populated_desk.review.confirm_storyline(question, False)
    assert populated_desk.show(question.story).storyline_id is None
