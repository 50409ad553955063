"""Size-adjusted average linkage over a sparse graph of article pairs."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.clustering.candidate_index import Rows, decode_pairs, encode_pairs

_MAX_BOOSTED_SIZE = 8
_MAX_PENALIZED_SIZE = 4


@dataclass(frozen=True, slots=True)
class LinkageSettings:
    threshold: float
    """The lowest score at which two clusters merge."""
    min_links_per_article: int
    """An article need not resemble all of a large cluster: this many of its members suffice."""
    size_boost_exponent: float
    """A large cluster attracts follow-ups more readily."""
    merge_penalty_exponent: float
    """Two established clusters merge less readily."""

    def compute_score(
        self, probability_sum: float, pair_count: int, size_a: int, size_b: int
    ) -> float:
        """Return the linkage score of two clusters.

        If `pair_count` is below the minimum for these sizes, the missing pairs count as 0.
        """
        small, large = (size_a, size_b) if size_a < size_b else (size_b, size_a)
        min_pair_count = small * min(large, self.min_links_per_article)
        size_boost: float = min(large, _MAX_BOOSTED_SIZE) ** self.size_boost_exponent
        merge_penalty: float = min(small, _MAX_PENALIZED_SIZE) ** self.merge_penalty_exponent
        return probability_sum / max(pair_count, min_pair_count) * size_boost / merge_penalty


class Linkage:
    """Clusters of rows, with a probability for each pair of rows `a` and `b`.

    Two of the `locked` clusters never merge with each other.
    """

    def __init__(
        self,
        labels: Rows,
        a: Rows,
        b: Rows,
        probabilities: Floats,
        settings: LinkageSettings,
        locked: Collection[int] = (),
    ) -> None:
        self._labels = labels
        self._settings = settings
        self._locked = set(locked)
        self._sizes: list[int] = np.bincount(labels).tolist()
        edges, edge_indexes = np.unique(encode_pairs(labels[a], labels[b]), return_inverse=True)
        self._labels_a, self._labels_b = decode_pairs(edges)
        self._sums = np.bincount(edge_indexes, probabilities)
        self._pair_counts = np.bincount(edge_indexes)
        self._edges: defaultdict[int, dict[int, tuple[float, int]]] = defaultdict(dict)

    def iter_scores(self, min_score: float) -> Iterator[tuple[float, int, int]]:
        """Yield the score and the labels of every two clusters that reach `min_score`."""
        a, b = self._labels_a, self._labels_b
        # The mean of merged edges never exceeds the best of them, which excludes most clusters.
        max_boost = _MAX_BOOSTED_SIZE**self._settings.size_boost_exponent
        is_strong = (a != b) & (self._sums * max_boost >= min_score * self._pair_counts)
        candidates = np.union1d(a[is_strong], b[is_strong])
        is_kept = (a != b) & np.isin(a, candidates) & np.isin(b, candidates)
        columns = (column[is_kept].tolist() for column in (a, b, self._sums, self._pair_counts))
        for label_a, label_b, total, pair_count in zip(*columns, strict=True):
            self._edges[label_a][label_b] = self._edges[label_b][label_a] = total, pair_count
        for label_a, label_b in zip(a[is_strong].tolist(), b[is_strong].tolist(), strict=True):
            if (score := self._compute_score(label_a, label_b)) >= min_score:
                yield score, label_a, label_b

    def _compute_score(self, a: int, b: int) -> float:
        if a in self._locked and b in self._locked:
            return 0.0
        return self._settings.compute_score(*self._edges[a][b], self._sizes[a], self._sizes[b])

    def merge_clusters(self, min_score: float) -> Rows:
        """Merge clusters, best first, while they reach `min_score`. Return each row's label."""
        queue = [(-score, a, b) for score, a, b in self.iter_scores(min_score)]
        heapq.heapify(queue)
        merges = []
        while queue:
            negated_score, a, b = heapq.heappop(queue)
            if b not in self._edges.get(a, ()):
                continue
            changed_edges = [(a, b)]
            if self._compute_score(a, b) >= -negated_score:
                # The cluster with fewer edges moves, so that a large one is never copied.
                source, target = sorted(
                    (a, b), key=lambda label: (label in self._locked, len(self._edges[label]))
                )
                changed_edges = [(target, label) for label in self._move_edges(source, target)]
                merges.append((source, target))
            for a, b in changed_edges:
                if (score := self._compute_score(a, b)) >= min_score:
                    heapq.heappush(queue, (-score, a, b))
        final_labels = np.arange(len(self._sizes))
        for source, target in reversed(merges):
            final_labels[source] = final_labels[target]
        return final_labels[self._labels]

    def _move_edges(self, source: int, target: int) -> list[int]:
        """Merge `source` into `target`, and return the clusters whose edge to `target` changed."""
        self._sizes[target] += self._sizes[source]
        edges = self._edges.pop(source)
        del edges[target], self._edges[target][source]
        for neighbor, (total, pair_count) in edges.items():
            del self._edges[neighbor][source]
            old_total, old_pair_count = self._edges[target].get(neighbor, (0.0, 0))
            edge = old_total + total, old_pair_count + pair_count
            self._edges[target][neighbor] = self._edges[neighbor][target] = edge
        return list(edges)
