"""Assign new articles to stories. A new article may also show two stories to be one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from newsmerge.clustering.candidate_index import CandidateIndex, Rows, decode_pairs, encode_pairs
from newsmerge.clustering.linkage import Linkage, LinkageSettings
from newsmerge.clustering.routine_reports import ROUTINE_THRESHOLD
from newsmerge.clustering.terms import select_top_per_group

STORY_LINKAGE = LinkageSettings(
    threshold=0.35, min_links_per_article=3, size_boost_exponent=0.1, merge_penalty_exponent=0.0
)

_DRAFT_THRESHOLD_RATIO = 0.65
_MAX_ROUNDS = 4
_MAX_QUERY_ROWS_PER_STORY = 30
_TEMPORAL_NEIGHBOR_COUNT = 6
_STAY_THRESHOLD = 0.1
"""Lower than the threshold for joining, so that a small edit never moves an article."""


class AssignmentScore(NamedTuple):
    score: float
    margin: float
    """The distance between the score and the threshold at which the decision changes."""

    @classmethod
    def from_threshold(cls, score: float, threshold: float) -> "AssignmentScore":
        return cls(min(max(score, 0.0), 1.0), abs(score - threshold))


def label_by_first_row(keys: Sequence[Hashable]) -> list[int]:
    """Return the first row that has each row's key. A row whose key is None is on its own."""
    first_rows: dict[Hashable, int] = {}
    return [row if key is None else first_rows.setdefault(key, row) for row, key in enumerate(keys)]


def assign_story_labels(
    index: CandidateIndex,
    stories: Sequence[Hashable],
    new_rows: Sequence[int],
    locked_stories: Collection[Hashable] = (),
) -> list[int]:
    """Return a label for each row of `index`, equal within a story.

    Rows with equal `stories` stay together; None is a row on its own. Only `new_rows` search for
    a story. No two of the `locked_stories` merge.
    """
    groups = label_by_first_row(stories)
    locked = {groups[row] for row, story in enumerate(stories) if story in locked_stories}
    _group_routine_reports(index, groups, [row for row in new_rows if stories[row] is None], locked)
    labels, query_rows = np.array(groups, np.intp), np.array(new_rows, np.intp)
    pairs = np.empty(0, np.intp)
    for _ in range(_MAX_ROUNDS):
        pairs = np.union1d(pairs, encode_pairs(*index.find_neighbors(query_rows, labels)))
        # Nearest neighbours overestimate two clusters' similarity, so ordinary pairs are added.
        draft_threshold = STORY_LINKAGE.threshold * _DRAFT_THRESHOLD_RATIO
        draft = _build_linkage(index, pairs, labels, locked).merge_clusters(draft_threshold)
        pairs = np.union1d(pairs, find_temporal_neighbors(index, draft, labels, query_rows))
        linkage = _build_linkage(index, pairs, labels, locked)
        merged = linkage.merge_clusters(STORY_LINKAGE.threshold)
        # An article's nearest neighbours may all be copies of it, so grown clusters search again.
        query_rows, labels = _select_next_query_rows(merged, labels), merged
        if not len(query_rows):
            break
    return [int(label) for label in labels]


def _build_linkage(
    index: CandidateIndex, pairs: Rows, labels: Rows, locked: Collection[int]
) -> Linkage:
    a, b = decode_pairs(pairs)
    return Linkage(labels, a, b, index.score_pairs(a, b).story, STORY_LINKAGE, locked)


def find_temporal_neighbors(
    index: CandidateIndex, draft: Rows, labels: Rows, query_rows: Rows
) -> Rows:
    """Return encoded pairs of each query row and the nearest rows in time of its draft cluster."""
    order = np.lexsort((index.headers["hours"], draft))
    positions = np.flatnonzero(np.isin(order, query_rows))[:, None]
    offsets = np.arange(-_TEMPORAL_NEIGHBOR_COUNT, _TEMPORAL_NEIGHBOR_COUNT + 1)
    neighbors = np.clip(positions + offsets, 0, len(order) - 1)
    a, b = order[np.broadcast_to(positions, neighbors.shape)], order[neighbors]
    is_joining = (draft[a] == draft[b]) & (labels[a] != labels[b])
    return encode_pairs(a[is_joining], b[is_joining])


def _select_next_query_rows(merged: Rows, labels: Rows) -> Rows:
    """Return the latest rows of each cluster that grew."""
    rows = np.flatnonzero(np.isin(merged, merged[merged != labels]))
    recency = rows.astype(np.float64)
    return rows[select_top_per_group(merged[rows], recency, _MAX_QUERY_ROWS_PER_STORY)]


def _group_routine_reports(
    index: CandidateIndex, groups: list[int], unassigned_rows: list[int], locked: set[int]
) -> None:
    """Put each unassigned routine report in the group that has the most reports of its key."""
    keys = index.headers["routine_key"]
    pending = dict(zip(unassigned_rows, keys[unassigned_rows].tolist(), strict=True))
    pending = {row: key for row, key in pending.items() if key}
    group_counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for row in np.flatnonzero(np.isin(keys, keys[list(pending)])).tolist():
        if row not in pending:
            group_counts[int(keys[row])][groups[row]] += 1
    for row, key in pending.items():
        counts = group_counts[key] = group_counts[key] or Counter([row])
        # On a tie, an article that an editor moved out does not attract the others.
        groups[row] = max(counts, key=lambda group: (counts[group], group not in locked))


def find_outlier_rows(
    index: CandidateIndex, stories: Sequence[int], revised_count: int
) -> list[int]:
    """Return those of the first `revised_count` rows that match no recent row of their story."""
    members: defaultdict[int, list[int]] = defaultdict(list)
    for row, story in enumerate(stories):
        members[story].append(row)
    pairs = [
        (row, member)
        for row in range(revised_count)
        for member in members[stories[row]][-2 * _TEMPORAL_NEIGHBOR_COUNT :]
        if member != row
    ]
    a, b = np.array(pairs, np.intp).reshape(-1, 2).T
    keys = index.headers["routine_key"]
    is_similar = index.score_pairs(a, b).story >= _STAY_THRESHOLD
    is_match = np.where(keys[a] | keys[b], keys[a] == keys[b], is_similar)
    return sorted(set(range(revised_count)) - set(a[is_match].tolist()))


def find_merge_candidates(
    index: CandidateIndex, stories: Sequence[int], rows: Sequence[int], locked: Collection[int]
) -> Iterator[tuple[int, int, AssignmentScore]]:
    """Yield the story of each of `rows` with each other story that it might have merged with."""
    labels = np.array(stories, np.intp)
    pairs = encode_pairs(*index.find_neighbors(np.array(rows, np.intp), labels))
    for score, a, b in _build_linkage(index, pairs, labels, locked).iter_scores(_STAY_THRESHOLD):
        yield a, b, AssignmentScore.from_threshold(score, STORY_LINKAGE.threshold)


def score_memberships(
    index: CandidateIndex, stories: Sequence[int], rows: Sequence[int]
) -> Iterator[tuple[int, AssignmentScore]]:
    """Yield how well each of `rows` matches the rest of its story, if the story has other rows."""
    labels, sizes = np.array(stories, np.intp), Counter(stories)
    rows = [row for row in rows if sizes[stories[row]] > 1]
    a, b = index.find_neighbors(np.array(rows, np.intp), np.arange(len(stories)))
    is_internal = labels[a] == labels[b]
    a, b = a[is_internal], b[is_internal]
    endpoints = np.concatenate([a, b])
    sums = np.bincount(endpoints, np.tile(index.score_pairs(a, b).story, 2), len(stories))
    pair_counts = np.bincount(endpoints, minlength=len(stories))
    for row in rows:
        if index.headers["routine_key"][row]:
            score, threshold = float(index.headers["routine_probability"][row]), ROUTINE_THRESHOLD
        else:
            threshold, member_count = STORY_LINKAGE.threshold, sizes[stories[row]] - 1
            score = STORY_LINKAGE.compute_score(
                float(sums[row]), int(pair_counts[row]), 1, member_count
            )
        yield row, AssignmentScore.from_threshold(score, threshold)
