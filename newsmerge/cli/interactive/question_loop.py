"""The loop that asks one question at a time, and saves each answer at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from newsmerge.cli.interactive.background import BackgroundList
from newsmerge.cli.interactive.terminal import Terminal
from newsmerge.cli.interactive.undo_stack import UndoStack
from newsmerge.errors import NotFoundError, UsageError
from newsmerge.services.history import History
from newsmerge.storage.decisions import Decision

Question = TypeVar("Question")

_NAVIGATION_KEYS = (("k", "skip"), ("m", "more"), ("u", "undo"), ("q", "quit"))


@dataclass(frozen=True, slots=True)
class Action:
    label: str
    save: Callable[[], Decision | Sequence[Decision]]
    is_answer: bool = True
    """If False, the same question is asked again afterwards."""
    reports_label: bool = False
    """Confirm with `label`, and not with the decision's description."""


@dataclass(frozen=True, slots=True)
class QuestionView(Generic[Question]):
    terminal: Terminal
    draw_question: Callable[[Question, bool], None]
    """The second argument requests more context."""
    get_actions: Callable[[Question], Mapping[str, Action]]
    get_heading: Callable[[Question], str]


class QuestionLoop(Generic[Question]):
    def __init__(
        self, view: QuestionView[Question], questions: BackgroundList[Question], history: History
    ) -> None:
        self._view, self._terminal, self._questions = view, view.terminal, questions
        self._undo_stack = UndoStack[tuple[int, bool]](view.terminal, history)
        """Each step has its question's index, and whether it answered the question."""
        self._index = 0

    @property
    def answer_count(self) -> int:
        return sum(is_answer for _, (_, is_answer) in self._undo_stack.steps)

    def run(self) -> None:
        with self._terminal.read_single_keys():
            while True:
                question = self._questions.get_item(self._index)
                if not (self._offer_undo() if question is None else self._ask_question(question)):
                    return

    def _draw_screen(self, question: Question, shows_more: bool) -> Mapping[str, Action]:
        total = f" of {len(self._questions.items)}" if self._questions.is_complete else ""
        heading = self._view.get_heading(question)
        self._terminal.write_heading(f"{self._index + 1}{total} · {heading}")
        self._view.draw_question(question, shows_more)
        actions = self._view.get_actions(question)
        self._terminal.write()
        for is_answer in (True, False):
            if entries := [(k, a.label) for k, a in actions.items() if a.is_answer == is_answer]:
                self._terminal.write_menu(entries)
        self._terminal.write_menu(_NAVIGATION_KEYS)
        return actions

    def _ask_question(self, question: Question) -> bool:
        """Return False once the editor quits."""
        actions = self._draw_screen(question, shows_more := False)
        while (key := self._terminal.read_key()) is not None and key != "q":
            if key in actions:
                self._run_action(actions[key])
                return True
            if key in ("k", " "):
                self._skip_question()
                return True
            if key == "u" and self._undo_step():
                return True
            if key == "m":
                self._draw_screen(question, shows_more := not shows_more)
            elif key != "u":
                self._terminal.report_unknown_key(key)
        return False

    def _skip_question(self) -> None:
        self._undo_stack.push([], (self._index, False))
        self._index += 1

    def _run_action(self, action: Action) -> None:
        try:
            result = action.save()
        except (NotFoundError, UsageError) as error:
            # An earlier answer or another command may have changed the story since the search.
            self._terminal.write(f"Not saved. {error}" if action.is_answer else str(error))
            if action.is_answer:
                self._skip_question()
            return
        self._undo_stack.push(
            [result] if isinstance(result, Decision) else result,
            (self._index, action.is_answer),
            action.label if action.reports_label else None,
        )
        self._index += action.is_answer

    def _undo_step(self) -> bool:
        try:
            self._index, _ = self._undo_stack.undo()
        except NotFoundError as error:
            self._terminal.write(str(error))
            return False
        return True

    def _offer_undo(self) -> bool:
        self._terminal.write_heading("That was the last one")
        self._terminal.write_menu([("u", "undo"), ("q", "quit")])
        return self._terminal.read_key() == "u" and self._undo_step()
