"""Link stories into storylines: running affairs that span several stories.

A cluster is a storyline, or a story that is in none. A model scores each edge between two clusters
from their centroids, their article pairs, their sizes and the time between them.
"""

from collections.abc import Callable, Collection, Hashable, Sequence

import numpy as np
from scipy.sparse import csr_array

from newsmerge.arrays import Bools, Floats
from newsmerge.clustering.assignment import label_by_first_row
from newsmerge.clustering.candidate_index import CandidateIndex, Rows, decode_pairs, encode_pairs
from newsmerge.clustering.models import LINK_FEATURE_NAMES
from newsmerge.clustering.terms import select_top_per_group
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.model import SECTIONS

STORYLINE_WINDOW_DAYS = 60
"""A storyline that has had no article for longer than this is closed."""
LINK_THRESHOLD = 0.65
MERGE_THRESHOLD = 0.8
"""For two established clusters, where a wrong link mixes two whole affairs."""

_MIN_ESTABLISHED_SIZE = 5
_MIN_PAIR_PROBABILITY = 0.04
_MAX_ROUNDS = 8
_MAX_DAY_GAP = 20
_MAX_CLUSTER_SIZE = 60
"""Larger clusters are rare in the labels, so the size features stop here."""
_CENTROID_TERM_COUNT = 200

EdgeScorer = Callable[[Floats, Rows, Rows, Rows], Floats]
"""Maps edge features, row labels and the labels of both ends to a probability for each edge."""


def assign_storyline_labels(
    index: CandidateIndex,
    groups: Sequence[Hashable],
    new_rows: Sequence[int],
    locked_groups: Collection[Hashable] = (),
    isolated_groups: Collection[Hashable] = (),
    score_edges: EdgeScorer | None = None,
) -> list[int]:
    """Return a label for each row of `index`, equal within a storyline.

    `groups` holds each row's storyline, or its story if that is in no storyline. Only `new_rows`
    search for a link. No two `locked_groups` merge, and `isolated_groups` merge with nothing.
    Training passes `score_edges` in place of the model.
    """
    labels = np.array(label_by_first_row(groups), np.intp)
    is_locked = np.array([group in locked_groups for group in groups], bool)
    is_isolated = np.array([group in isolated_groups for group in groups], bool)
    a, b = index.find_neighbors(np.array(new_rows, np.intp), labels, STORYLINE_WINDOW_DAYS)
    probabilities = index.score_pairs(a, b).storyline
    is_open = ~is_isolated[a] & ~is_isolated[b] & (probabilities >= _MIN_PAIR_PROBABILITY)
    is_changed = np.ones(len(labels), bool)
    for _ in range(_MAX_ROUNDS):
        labels_a, labels_b = labels[a], labels[b]
        is_open &= (labels_a != labels_b) & ~(is_locked[labels_a] & is_locked[labels_b])
        pairs = np.flatnonzero(is_open & (is_changed[labels_a] | is_changed[labels_b]))
        if not len(pairs):
            break
        ends, features = compute_link_features(
            index, labels, a[pairs], b[pairs], probabilities[pairs]
        )
        if score_edges:
            scores = score_edges(features, labels, *ends)
        else:
            scores = index.model.storyline_link.predict(features)
        targets, is_changed = _merge_best_edges(labels, *ends, scores, is_locked)
        labels = targets[labels]
    return [int(label) for label in labels]


def _merge_best_edges(
    labels: Rows, ends_a: Rows, ends_b: Rows, scores: Floats, is_locked: Bools
) -> tuple[Rows, Bools]:
    """Merge smaller clusters into larger ones, best edge first, and update `is_locked`.

    Within one round a cluster either moves or receives, so no chain forms without being scored.
    Return each label's new label, and which clusters need their edges scored again.
    """
    sizes = np.bincount(labels, minlength=len(labels)).tolist()
    targets, is_changed = np.arange(len(labels)), np.zeros(len(labels), bool)
    moved, receivers = set(), set()
    is_established = np.take(sizes, [ends_a, ends_b]).min(axis=0) >= _MIN_ESTABLISHED_SIZE
    edges = np.flatnonzero(scores >= np.where(is_established, MERGE_THRESHOLD, LINK_THRESHOLD))
    edges = edges[np.argsort(-scores[edges], kind="stable")]
    for end_a, end_b in zip(ends_a[edges].tolist(), ends_b[edges].tolist(), strict=True):
        source, target = sorted((end_a, end_b), key=lambda end: (sizes[end], end in receivers))
        is_blocked = source in moved or source in receivers or target in moved
        if not is_blocked and not (is_locked[source] and is_locked[target]):
            moved.add(source)
            receivers.add(target)
            targets[source], is_changed[target] = target, True
            is_locked[target] |= is_locked[source]
    return targets, is_changed


def compute_link_features(
    index: CandidateIndex, labels: Rows, a: Rows, b: Rows, probabilities: Floats
) -> tuple[tuple[Rows, Rows], Floats]:
    """Return the edges that the row pairs `a`, `b` form, and their `LINK_FEATURE_NAMES`."""
    edges, pair_edges = np.unique(encode_pairs(labels[a], labels[b]), return_inverse=True)
    clusters, ends = np.unique(np.concatenate(decode_pairs(edges)), return_inverse=True)
    ends_a, ends_b = ends[: len(edges)], ends[len(edges) :]
    rows = np.flatnonzero(np.isin(labels, clusters))
    members = np.searchsorted(clusters, labels[rows])
    sizes = np.bincount(members)
    averaging = csr_array((1 / sizes[members], (members, np.arange(len(rows)))), dtype=np.float32)
    headers = index.headers[rows]
    sections = averaging @ (headers["sections"] / np.float32(255))
    vectors = normalize_rows(averaging @ headers["lead_vector"].astype(np.float32))
    centroids = _normalize_centroids(averaging @ index.get_term_matrix(rows))
    products = centroids[ends_a].multiply(centroids[ends_b])
    cosines = np.asarray(products.sum(axis=1))
    # One shared name is weak evidence: a politician appears in many affairs.
    shared_term_counts = cosines**2 / (products.power(2).sum(axis=1) + 1e-12)
    max_probabilities, min_gaps = np.zeros(len(edges)), np.full(len(edges), float(_MAX_DAY_GAP))
    np.maximum.at(max_probabilities, pair_edges, probabilities)
    hours = index.headers["hours"]
    np.minimum.at(min_gaps, pair_edges, np.nan_to_num(np.abs(hours[a] - hours[b]) / 24, nan=2))
    small, large = np.sort([sizes[ends_a], sizes[ends_b]], axis=0).clip(max=_MAX_CLUSTER_SIZE)
    mean_sections = (sections[ends_a] + sections[ends_b]) / 2
    features = {
        "centroid_cosine": np.sqrt(cosines),
        "shared_term_count": np.log1p(shared_term_counts),
        "vector_cosine": np.einsum("ij,ij->i", vectors[ends_a], vectors[ends_b]),
        "max_pair_probability": np.sqrt(max_probabilities),
        "pair_support": np.log1p(np.bincount(pair_edges, probabilities) / small),
        "min_day_gap": np.log1p(min_gaps),
        "small_size": np.log(small),
        "large_size": np.log(large),
        "section_overlap": np.sqrt(sections[ends_a] * sections[ends_b]).sum(axis=1),
        "weather_probability": mean_sections[:, SECTIONS.index("weather")],
    }
    table = np.array([features[name] for name in LINK_FEATURE_NAMES], np.float32).T
    return (clusters[ends_a], clusters[ends_b]), table


def _normalize_centroids(centroids: csr_array) -> csr_array:
    """Return unit-length rows of each centroid's heaviest terms."""
    entries = centroids.tocoo()
    top = select_top_per_group(entries.row, entries.data, _CENTROID_TERM_COUNT)
    rows, columns, weights = entries.row[top], entries.col[top], entries.data[top]
    norms = np.sqrt(np.bincount(rows, weights**2, centroids.shape[0]))
    return csr_array((weights / norms[rows], (rows, columns)), centroids.shape)


def compute_centrality(index: CandidateIndex, stories: Sequence[int]) -> dict[int, float]:
    """Return each story's cosine with the other stories. `index` holds one storyline."""
    story_ids, members = np.unique(stories, return_inverse=True)
    rows = np.arange(len(members))
    summing = csr_array((np.ones(len(rows)), (members, rows)))
    centroids = _normalize_centroids(summing @ index.get_term_matrix(rows))
    total = centroids.sum(axis=0)
    dots = centroids @ total - centroids.power(2).sum(axis=1)
    cosines = dots.clip(min=0) / (np.linalg.norm(total) + 1e-9)
    return dict(zip(story_ids.tolist(), cosines.tolist(), strict=True))
