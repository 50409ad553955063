"""Saving an editor's decisions, and loading them in the forms that clustering and merging take."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import chain

from sqlalchemy import Connection

from newsmerge.model import Article, Rulings
from newsmerge.review.decision_details import (
    Detail,
    DropDetail,
    PairDetail,
    convert_detail,
    parse_detail,
)
from newsmerge.review.replay import replay_decisions
from newsmerge.storage import decisions as stored
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision
from newsmerge.storage.stories import resolve_story_id
from newsmerge.storage.storylines import get_storyline_ids, get_storyline_members

_SINGLE_STORY_KINDS = ("title", "note", "lead", "summary", "length")
"""After a split, a decision of these kinds applies to one part only."""


def save_decision(
    storage: Storage, detail: Detail, story_id: int | None = None, article_ids: Iterable[int] = ()
) -> Decision:
    """Store a decision that is anchored to `article_ids`."""
    with storage.write() as connection:
        current_id = None if story_id is None else resolve_story_id(connection, story_id)
        return stored.add_decision(
            connection, detail.kind, asdict(detail), current_id, [article_ids]
        )


class _UnanchoredPairIndex:
    """The pair decisions that belong to no story, indexed by one long word of sentence `a`."""

    def __init__(self, log_version: tuple[int, int], decisions: Iterable[Decision]) -> None:
        self.log_version = log_version
        self._entries_by_word: defaultdict[str, list[tuple[Decision, PairDetail]]]
        self._entries_by_word = defaultdict(list)
        for decision in decisions:
            pair = convert_detail(decision.detail, PairDetail)
            words = pair.a.split()
            self._entries_by_word[max(words[1:-1] or words, key=len)].append((decision, pair))

    def find_decisions(self, articles: Sequence[Article]) -> list[Decision]:
        """Return the decisions both of whose sentences are in `articles`."""
        if not self._entries_by_word:
            return []
        text = "\n".join(article.text for article in articles)
        return [
            decision
            for word in self._entries_by_word.keys() & text.split()
            for decision, pair in self._entries_by_word[word]
            if pair.a in text and pair.b in text
        ]


class RulingsLoader:
    """Loads editor decisions by story. Reuse one loader for all batches of an operation."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._unanchored: _UnanchoredPairIndex | None = None

    def load(self, articles_by_story: Mapping[int, Sequence[Article]]) -> dict[int, Rulings]:
        """Return the rulings of each story that has any, even if only some articles are given."""
        with self._storage.read() as connection:
            version = stored.get_decision_log_version(connection)
            if not any(version):
                return {}
            if self._unanchored is None or self._unanchored.log_version != version:
                pairs = stored.get_unanchored_pair_decisions(connection)
                self._unanchored = _UnanchoredPairIndex(version, pairs)
            decisions_by_story = group_decisions_by_story(connection, articles_by_story.keys())
            storyline_drops = _load_storyline_drops(connection, articles_by_story.keys())
        rulings = {}
        for story_id, decisions in decisions_by_story.items():
            decisions += self._unanchored.find_decisions(articles_by_story[story_id])
            dropped = storyline_drops.get(story_id, frozenset())
            if decisions or dropped:
                rulings[story_id] = replace(_replay_in_order(decisions), storyline_dropped=dropped)
        return rulings


def _replay_in_order(decisions: Iterable[Decision]) -> Rulings:
    ordered = sorted(decisions, key=lambda decision: decision.id)
    return replay_decisions(filter(None, (parse_detail(d.kind, d.detail) for d in ordered)))


def _load_storyline_drops(
    connection: Connection, story_ids: Collection[int]
) -> dict[int, frozenset[str]]:
    """Return, for each story in a storyline, the texts dropped from its other stories."""
    storyline_ids = get_storyline_ids(connection, story_ids)
    members = get_storyline_members(connection, set(storyline_ids.values()))
    decisions = group_decisions_by_story(connection, list(chain(*members.values())))
    dropped = {member: _replay_in_order(own).dropped for member, own in decisions.items() if own}
    return {
        story_id: frozenset[str]().union(
            *(dropped.get(other, ()) for other in members.get(key, ()) if other != story_id)
        )
        for story_id, key in storyline_ids.items()
    }


def group_decisions_by_story(
    connection: Connection, story_ids: Collection[int]
) -> dict[int, list[Decision]]:
    """Return the decisions that now apply to each of `story_ids`, oldest first."""
    decisions_by_story: dict[int, list[Decision]] = {story_id: [] for story_id in story_ids}
    decisions = stored.get_decisions_for_stories(connection, story_ids)
    story_ids_by_decision = get_story_ids_by_decision(connection, decisions)
    for decision in decisions:
        for story_id in decisions_by_story.keys() & story_ids_by_decision[decision.id]:
            decisions_by_story[story_id].append(decision)
    return decisions_by_story


def get_story_ids_by_decision(
    connection: Connection, decisions: Sequence[Decision]
) -> dict[int, list[int]]:
    """Return, by decision id, the stories that now hold the decision's articles."""
    anchor_counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for anchor in stored.get_anchors(connection, [d.id for d in decisions]) if decisions else ():
        if anchor.story is not None:
            anchor_counts[anchor.decision][anchor.story] += 1

    def select_story_ids(decision: Decision) -> list[int]:
        counts = anchor_counts[decision.id]
        if not counts:
            return [decision.story] if decision.story else []
        if decision.kind not in _SINGLE_STORY_KINDS:
            return sorted(counts)
        return [max(counts, key=lambda story: (story == decision.story, counts[story], -story))]

    return {decision.id: select_story_ids(decision) for decision in decisions}


def load_dropped_texts(connection: Connection) -> dict[int, set[str]]:
    """Return, by story id, the text of each sentence that has a drop decision."""
    drops = stored.get_decisions_by_kind(connection, "drop")
    story_ids = get_story_ids_by_decision(connection, drops)
    texts: dict[int, set[str]] = {}
    for decision in drops:
        for story_id in story_ids[decision.id]:
            texts.setdefault(story_id, set()).add(convert_detail(decision.detail, DropDetail).text)
    return texts


def get_locked_groups(storage: Storage) -> list[frozenset[int]]:
    """Return sets of article ids. Each set stays together, and no two share a story."""
    with storage.read() as connection:
        latest = {anchor.article: anchor for anchor in stored.get_grouping_anchors(connection)}
    groups: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for anchor in latest.values():
        groups[anchor.decision, anchor.side].add(anchor.article)
    return [frozenset(groups[key]) for key in sorted(groups)]
