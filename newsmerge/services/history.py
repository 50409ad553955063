"""List and undo the editor's decisions."""

from __future__ import annotations

from dataclasses import dataclass, replace

from newsmerge.errors import NotFoundError
from newsmerge.services import story_edits, storyline_edits
from newsmerge.services.overrides import get_story_ids_by_decision, group_decisions_by_story
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.settings import Settings
from newsmerge.settings import require_positive
from newsmerge.storage import decisions as stored
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision
from newsmerge.storage.stories import resolve_story_id
from newsmerge.type_checks import check_argument_types


@dataclass(frozen=True, slots=True)
class Undone:
    decision: Decision
    held_by: list[int]
    """The ids of later groupings, which keep some of the articles in their current stories."""


class History:
    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def decisions(self, story: int | None = None, limit: int | None = None) -> list[Decision]:
        """Return the latest `limit` decisions, oldest first, each with its current story."""
        require_positive(limit=limit)
        if not self._storage.exists:
            return []
        with self._storage.read() as connection:
            if story is not None:
                story = resolve_story_id(connection, story)
                decisions = group_decisions_by_story(connection, [story])[story][-(limit or 0) :]
                return [replace(decision, story=story) for decision in decisions]
            decisions = stored.get_latest_decisions(connection, limit)
            story_ids = get_story_ids_by_decision(connection, decisions)
        return [
            decision
            if decision.story in story_ids[decision.id]
            else replace(decision, story=min(story_ids[decision.id], default=None))
            for decision in decisions
        ]

    @check_argument_types
    def undo(self, *decision_ids: int) -> list[Undone]:
        """Undo the decisions with these ids, all or none. With no id, undo the latest.

        Raises:
            NotFoundError: A decision does not exist.
        """
        if not self._storage.exists:
            raise NotFoundError("There is no decision to undo.")
        cluster_pending_articles(self._storage, self._settings)
        with self._storage.write() as connection:
            if decision_ids:
                decisions = stored.get_decisions_by_id(connection, decision_ids)
            else:
                decisions = stored.get_latest_decisions(connection, 1)
            if missing := set(decision_ids).difference(decision.id for decision in decisions):
                raise NotFoundError(
                    f"There is no decision {min(missing)}; see `newsmerge history`."
                )
            if not decisions:
                raise NotFoundError("There is no decision to undo.")
            undone = []
            for decision in reversed(decisions):
                is_grouping = decision.kind == "grouping"
                held_by = story_edits.undo_grouping(connection, decision.id) if is_grouping else []
                stored.remove_decision(connection, decision.id)
                if decision.kind == "storyline":
                    storyline_edits.undo_storyline_decision(connection, decision)
                undone.append(Undone(decision, held_by))
        return undone
