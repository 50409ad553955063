"""The decisions of one interactive command, grouped by key press."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from newsmerge.cli.interactive.terminal import Terminal
from newsmerge.errors import NotFoundError
from newsmerge.review.descriptions import describe_decision, describe_word_overrun
from newsmerge.review.sentence_lookup import make_excerpt
from newsmerge.services.history import History
from newsmerge.storage.decisions import Decision

Position = TypeVar("Position")


class UndoStack(Generic[Position]):
    def __init__(self, terminal: Terminal, history: History) -> None:
        self._terminal = terminal
        self._history = history
        self.steps: list[tuple[Sequence[Decision], Position]] = []

    @property
    def decision_count(self) -> int:
        return sum(len(decisions) for decisions, _ in self.steps)

    def push(
        self, decisions: Sequence[Decision], position: Position, message: str | None = None
    ) -> None:
        """Record a step that was taken at `position`, and report `message` or its decisions."""
        self.steps.append((decisions, position))
        if decisions:
            descriptions = (describe_decision(d.kind, d.detail, make_excerpt) for d in decisions)
            self._terminal.write(f"Saved: {message or '; '.join(descriptions)}", fg="green")
        for decision in decisions:
            if warning := describe_word_overrun(decision.kind, decision.detail):
                self._terminal.write(warning)

    def undo(self) -> Position:
        """Undo the last step and return its position. Raise NotFoundError if there is none."""
        if not self.steps:
            raise NotFoundError("Nothing to undo. For earlier decisions, see `newsmerge history`.")
        decisions, position = self.steps.pop()
        if decisions:
            self._history.undo(*(decision.id for decision in decisions))
            self._terminal.write("Undone.", fg="green")
        return position
