import signal
import termios
import unicodedata

from newsmerge.cli.interactive.screens import find_differing_words
from newsmerge.review.pair_keys import make_pair_key
from tests.pseudo_terminal import TerminalProcess


def test_review_in_terminal_changes_digest(populated_desk, spawn_cli):
    def list_digest_texts():
        return [
            line.text
            for story in populated_desk.digest(full=True).stories
            for line in story.sentences
        ]

    queue = populated_desk.review.pairs()
    index, question = next((index, q) for index, q in enumerate(queue) if q.shown == "both")
    before = list_digest_texts()
    terminal = TerminalProcess(spawn_cli, "review")
    terminal.expect(" 1 of ")
    terminal.expect("quit")
    # Arrow keys end in the letters of answers.
    terminal.press("\x1b[A\x1b[B\x1b[C\x1b[D" + "k" * index, f"── {index + 1} of " if index else "")
    terminal.press("a", "Saved: keep A")
    terminal.press("c", "Saved: conflict")
    terminal.press("u", "Undone")
    terminal.press("q", "Saved 1 answer")
    assert terminal.process.wait() == 0
    assert populated_desk.review.answers() == [(question.a.text, question.b.text, "a_covers_b")]
    assert question.b.text in before
    assert question.b.text not in list_digest_texts()
    assert question.a.text in list_digest_texts()
    assert b"\x1b[35m" in terminal.output


def test_interrupt_keeps_answers_and_restores_terminal(populated_desk, spawn_cli):
    terminal = TerminalProcess(spawn_cli, "review", columns=60, NO_COLOR="1")
    terminal.expect("quit")
    terminal.press("d", " 2 of ")
    terminal.expect("quit\r\n")
    terminal.process.send_signal(signal.SIGINT)
    terminal.expect("Saved 1 answer")
    terminal.process.wait()
    assert len(populated_desk.review.answers()) == 1
    assert termios.tcgetattr(terminal.slave)[3] & termios.ECHO
    screens = terminal.output.decode().partition("── 1 of")[2]
    assert "\x1b" not in screens
    for line in screens.splitlines():
        assert sum(unicodedata.category(letter) != "Mn" for letter in line) < 60


def test_sentence_editor_in_terminal(populated_desk, spawn_cli, find_story_id, get_texts):
    story = find_story_id("डेंगू")
    before = get_texts(story)
    terminal = TerminalProcess(spawn_cli, "edit", story)
    terminal.expect("quit")
    terminal.press("\r", "2 of")
    terminal.press("d", "Saved: dropped")
    terminal.press("n", "Editor's note:")
    terminal.press("पुष्टि बाकी है\r", "Saved: noted")
    terminal.press("q", "Saved 2 decisions")
    assert set(get_texts(story)) == set(before) - {before[1]}
    assert populated_desk.show(story).notes == ["पुष्टि बाकी है"]


def test_review_piped_keys_with_repeated_undo(populated_desk, run_cli):
    question = populated_desk.review.pairs(limit=4)
    result = run_cli("review", "--limit", 4, input="s k d z u u u u\nB a c d u\n")
    assert [label for *_, label in populated_desk.review.answers()] == [
        "b_covers_a",
        "a_covers_b",
        "conflict",
    ]
    assert [a for a, *_ in populated_desk.review.answers()] == [q.a.text for q in question[:3]]
    for expected in ("'z' is not one of the keys", "Nothing to undo", "That was the last one"):
        assert expected in result.stdout


def test_pair_screen_has_bylines_and_optional_context(populated_desk, run_cli):
    question = populated_desk.review.pairs()[0]
    first, second = " ".join(run_cli("review", input="mq").stdout.split()).split("── 1 of ")[1:]
    for part in (question.a.source, question.b.source, f"{question.a.published:%H:%M}"):
        assert part in first
    neighbour = question.a.after or question.a.before
    assert question.reason in second
    assert neighbour in second
    assert neighbour not in first


def test_find_differing_words_ignores_spelling():
    assert find_differing_words("ज़िले में १२ लोग घायल हुए।", ["जिले में 15 लोग घायल हुए"]) == {2}


def test_pairs_never_repeat(populated_desk, run_cli, find_story_id):
    story, seen = find_story_id("डेंगू"), set()
    while queue := populated_desk.review.pairs(story=story):
        for question in queue:
            assert make_pair_key(question.a.text, question.b.text) not in seen
            seen.add(make_pair_key(question.a.text, question.b.text))
            populated_desk.review.answer(question, question.verdict)
    assert seen
    assert "Nothing to review" in run_cli("review", "--story", story).stderr


def test_pairs_order_briefs_then_close_calls_with_samples(populated_desk):
    queue = populated_desk.review.pairs(limit=40)
    brief_count = sum(q.is_in_brief for q in queue)
    assert brief_count > 0
    assert all(q.is_in_brief for q in queue[:brief_count])
    assert [q.is_sample for q in queue[brief_count : brief_count + 8]] == [
        False,
        False,
        False,
        True,
    ] * 2
    assert all(q.shown != "neither" for q in queue if not q.is_sample)
    scores = [q.score for q in queue if q.is_sample]
    assert min(scores) < 0.2 < 0.6 < max(scores)
    assert {f"{q.a.published:%F}" for q in populated_desk.review.pairs(date="2025-09-15")} == {
        "2025-09-15"
    }
    assert populated_desk.review.waiting()["pairs"] >= len(queue)


def test_answered_conflict_is_not_asked_again(populated_desk, run_cli, find_story_id):
    story = find_story_id("कफड़खान")
    question = populated_desk.review.conflicts(story=story, updates=True)
    run_cli("review", "--updates", "--story", story, input="1q")
    preferred = [
        v.text for c in populated_desk.show(story).conflicts for v in c.versions if v.preferred
    ]
    assert question[0].versions[0][0].text in preferred
    assert len(populated_desk.review.conflicts(story=story, updates=True)) == len(question) - 1


def test_story_question_regroups_and_undoes(populated_desk, run_cli):
    (question,) = populated_desk.review.stories(since="2025-09-15", limit=1)
    before = populated_desk.stories(all=True)
    key, change = ("y", -1) if question.other else ("n", 1)
    run_cli("review", "--stories", "--since", "2025-09-15", input=f"{key}uq")
    assert populated_desk.stories(all=True) == before
    run_cli("review", "--stories", "--since", "2025-09-15", input=key)
    assert len(populated_desk.stories(all=True)) == len(before) + change
    assert question not in populated_desk.review.stories(since="2025-09-15")


def test_escape_sequences_are_removed(store_story, run_cli):
    story = store_story(
        ["नगर निगम ने सोमवार को \x1b[2J पुल की मरम्मत को मंजूरी दे दी।"],
        ["सोमवार को नगर निगम ने पुराने पुल की मरम्मत का काम मंजूर किया।"],
    )
    for command in ("review --story", "edit", "edit list", "show --explain", "duplicates --story"):
        assert "\x1b" not in run_cli(*command.split(), story, input="lq").output
