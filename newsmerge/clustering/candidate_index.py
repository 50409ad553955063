"""The profiles of several days, with a search for candidate pairs and a score for each pair."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsmerge.arrays import Floats
from newsmerge.clustering import terms as term_bits
from newsmerge.clustering.models import ClusteringModel
from newsmerge.clustering.pair_features import TermTable, compute_pair_features
from newsmerge.clustering.profiles import HEADER, compute_prior_idf, read_headers
from newsmerge.clustering.terms import ID_SHIFT, PackedTerms, TermKind, select_top_per_group

Rows = NDArray[np.intp]

STORY_WINDOW_DAYS = 14
"""A story that has had no article for longer than this is closed."""

_NEIGHBOR_COUNT = 10
_MAX_POSTING_LENGTH = 60
_MIN_KEY_COSINE = 0.06
_SEARCH_BATCH_SIZE = 2000
_PAIR_BATCH_SIZE = 10_000
_PRIOR_ARTICLE_COUNT = 200
"""How many articles of the window have the same weight as the shipped term frequencies."""
_MAX_FREQUENCY_SURPLUS = 0.1
_MAX_FREQUENCY = 0.9
_VETO_SCORE = -2.0
"""Negative, so that a vague report that resembles two separate events cannot join them."""


class PairScores(NamedTuple):
    story: Floats
    """The probability of one story, or `_VETO_SCORE` for events in different locations."""
    storyline: Floats


class CandidateIndex:
    def __init__(self, profiles: Sequence[bytes], model: ClusteringModel) -> None:
        self.model = model
        self.headers = read_headers(profiles)
        payloads = [
            b"" if routine_key else profile[HEADER.itemsize :]
            for profile, routine_key in zip(
                profiles, self.headers["routine_key"].tolist(), strict=True
            )
        ]
        self._terms = np.frombuffer(b"".join(payloads), "<u4")
        self._starts = np.cumsum([0, *(len(payload) // 4 for payload in payloads)])
        self._scored_pairs = np.empty(0, np.intp)
        self._scores = np.empty((2, 0), np.float32)

    @cached_property
    def _document_counts(self) -> NDArray[np.intp]:
        return np.bincount(self._terms >> ID_SHIFT, minlength=term_bits.TERM_ID_COUNT)

    def _compute_idf(self, terms: PackedTerms) -> Floats:
        """Return IDF values that blend the window's frequencies with those of ordinary news."""
        ids = terms >> ID_SHIFT
        prior = self.model.terms.get_frequencies(ids)
        article_count = int(np.count_nonzero(np.diff(self._starts)))
        counts = self._document_counts[ids].astype(np.float32) + _PRIOR_ARTICLE_COUNT * prior
        # A story that fills the window must not reduce the weight of its own words to 0.
        frequencies = np.minimum(
            counts / (article_count + _PRIOR_ARTICLE_COUNT), prior + _MAX_FREQUENCY_SURPLUS
        )
        frequencies = np.minimum(frequencies + term_bits.MIN_FREQUENCY, _MAX_FREQUENCY)
        return np.asarray(-np.log(frequencies))

    @cached_property
    def _search_matrices(self) -> tuple[csr_array, csr_array]:
        """Return articles by key term, and its transpose with truncated posting lists."""
        indexes = np.flatnonzero(self._terms & term_bits.KEY_FLAG)
        key_counts = np.diff(np.searchsorted(indexes, self._starts))
        rows = np.repeat(np.arange(len(self.headers)), key_counts)
        terms = self._terms[indexes]
        weights = term_bits.compute_term_weights(terms) * self._compute_idf(terms)
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        ids, columns = np.unique(terms >> ID_SHIFT, return_inverse=True)
        kept = select_top_per_group(columns, weights, _MAX_POSTING_LENGTH)
        shape = len(self.headers), len(ids)
        return (
            csr_array((weights, (rows, columns)), shape),
            csr_array((weights[kept], (columns[kept], rows[kept])), shape[::-1]),
        )

    def find_neighbors(
        self,
        rows: Rows,
        groups: Rows,
        max_days: int = STORY_WINDOW_DAYS,
        count: int = _NEIGHBOR_COUNT,
    ) -> tuple[Rows, Rows]:
        """Return the distinct pairs of each of `rows` and its nearest rows in other `groups`."""
        by_article, by_term = self._search_matrices
        hours, is_hindi = self.headers["hours"].copy(), self.headers["is_hindi"].copy()
        pairs = [np.empty(0, np.intp)]
        for start in range(0, len(rows), _SEARCH_BATCH_SIZE):
            batch = rows[start : start + _SEARCH_BATCH_SIZE]
            cosines = (by_article[batch] @ by_term).tocoo()
            is_similar = cosines.data > _MIN_KEY_COSINE
            a, b = batch[cosines.row[is_similar]], cosines.col[is_similar].astype(np.intp)
            is_distant = np.abs(hours[a] - hours[b]) > 24 * max_days
            is_open = (groups[a] != groups[b]) & (is_hindi[a] == is_hindi[b]) & ~is_distant
            a, b = a[is_open], b[is_open]
            top = select_top_per_group(a, cosines.data[is_similar][is_open], count)
            pairs.append(encode_pairs(a[top], b[top]))
        return decode_pairs(np.unique(np.concatenate(pairs)))

    def score_pairs(self, a: Rows, b: Rows) -> PairScores:
        """Return the scores of the pairs of rows `a` and `b`. Each pair is computed once."""
        pairs = encode_pairs(a, b)
        new_pairs = np.setdiff1d(pairs, self._scored_pairs)
        scores = [self._scores]
        for start in range(0, len(new_pairs), _PAIR_BATCH_SIZE):
            batch = decode_pairs(new_pairs[start : start + _PAIR_BATCH_SIZE])
            features, is_vetoed = self.compute_pair_features(*batch)
            story_scores = np.where(is_vetoed, _VETO_SCORE, self.model.same_story.predict(features))
            scores.append(np.stack([story_scores, self.model.same_storyline.predict(features)]))
        all_pairs = np.concatenate([self._scored_pairs, new_pairs])
        order = np.argsort(all_pairs, kind="stable")
        self._scored_pairs, self._scores = all_pairs[order], np.hstack(scores)[:, order]
        return PairScores(*self._scores[:, np.searchsorted(self._scored_pairs, pairs)])

    def _get_terms(self, rows: Rows) -> tuple[Rows, PackedTerms]:
        """Return the terms of `rows`, each with the index in `rows` of its article."""
        lengths = self._starts[rows + 1] - self._starts[rows]
        owners = np.repeat(np.arange(len(rows)), lengths)
        shifts = self._starts[rows] - (np.cumsum(lengths) - lengths)
        return owners, self._terms[np.arange(len(owners)) + shifts[owners]]

    def get_term_matrix(self, rows: Rows) -> csr_array:
        """Return a unit-length vector of the words and bigrams of each of `rows`.

        The weights use the squared IDF of ordinary news, so that a topic that fills the window
        keeps its names. A term that no other article has is left out.
        """
        owners, terms = self._get_terms(rows)
        ids = terms >> ID_SHIFT
        kinds = ids >> term_bits.HASH_BITS
        is_used = (kinds == TermKind.WORD) | (kinds == TermKind.BIGRAM)
        is_used &= self._document_counts[ids] > 1
        owners, terms = owners[is_used], terms[is_used]
        idf = compute_prior_idf(terms, self.model.terms)
        weights = term_bits.compute_term_weights(terms) * idf**2
        weights /= np.sqrt(np.bincount(owners, weights**2) + 1e-9)[owners]
        distinct_ids, columns = np.unique(ids[is_used], return_inverse=True)
        return csr_array((weights, (owners, columns)), (len(rows), len(distinct_ids)))

    def compute_pair_features(self, a: Rows, b: Rows) -> tuple[Floats, NDArray[np.bool_]]:
        """Return each pair's features, and whether its events are in different locations."""
        rows, indexes = np.unique(np.concatenate([a, b]), return_inverse=True)
        owners, terms = self._get_terms(rows)
        table = TermTable(
            headers=self.headers[rows],
            rows=owners,
            terms=terms,
            idf=self._compute_idf(terms),
            prior_frequencies=self.model.terms.get_frequencies(terms >> ID_SHIFT),
            document_counts=self._document_counts[terms >> ID_SHIFT],
        )
        return compute_pair_features(table, indexes[: len(a)], indexes[len(a) :])


def encode_pairs(a: Rows, b: Rows) -> Rows:
    """Return one integer for each unordered pair."""
    return np.asarray(np.minimum(a, b) << 32 | np.maximum(a, b))


def decode_pairs(pairs: Rows) -> tuple[Rows, Rows]:
    return pairs >> 32, pairs & 0xFFFFFFFF
