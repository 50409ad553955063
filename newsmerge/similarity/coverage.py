"""Features that tell how much of a sentence a set of other sentences states.

A query pairs a target sentence with the set of sentences that may cover it. Each of the target's
terms is matched in the set's best sentence, in its best few together, and anywhere in the set.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.lang.vectors.table import WordVectors, normalize_rows
from newsmerge.similarity.align import load_model
from newsmerge.similarity.method import Sentences
from newsmerge.similarity.word_alignment import SAME_STEM, compute_match_strength
from newsmerge.similarity.word_features import NUMBER_KIND, WordFeatures, get_word_features
from newsmerge.similarity.word_matching import EncodedSentences, concatenate_ranges

TERM_FEATURE_NAMES = (
    "match_in_best",
    "match_in_best_two",
    "match_in_nearest",
    "exact_in_best",
    "exact_in_nearest",
    "exact_in_set",
    "log_exact_count",
    "similar_in_set",
    "previous_match_in_best",
    "next_match_in_best",
    "previous_match_in_set",
    "next_match_in_set",
    "is_first",
    "is_last",
    "log_importance",
    "idf",
    "is_number",
    "log_sentence_frequency",
    "is_unique",
    "mean_match",
)
QUERY_FEATURE_NAMES = (
    "coverage_by_best",
    "coverage_by_best_two",
    "coverage_by_best_three",
    "coverage_by_second",
    "coverage_by_third",
    "coverage_of_best",
    "cosine_with_best",
    "max_cosine",
    "relative_coverage",
    "log_mass",
    "log_mass_of_best",
    "log_length",
    "log_set_size",
    "previous_coverage",
    "next_coverage",
    "max_coverage_by_any",
    "max_coverage_of_any",
    "log_similar_count",
    "profile_cosine",
)

_NEAREST_COUNT = 4
MAX_COVER_COUNT = 3
_MIN_GAIN = 0.02
_EXACT_STRENGTH = 0.999
_SIMILAR_STRENGTH = 0.46
_SIMILAR_COVERAGE = 0.5
_MIN_RARE_IDF = 7.5


@dataclass(frozen=True, slots=True)
class CoverageFeatures:
    """The features of a batch of queries."""

    terms: Floats
    """`TERM_FEATURE_NAMES` by the terms of all targets, end to end."""
    lengths: Ints
    """Each target's term count."""
    queries: Floats
    """`QUERY_FEATURE_NAMES` by queries."""
    has_new_phrase: Bools
    """The target has two consecutive rare terms that nothing in the set resembles."""
    covers: Ints
    """Queries by the sentences that cover the target best, in order of gain; -1 for none."""


class CoverageScorer:
    """Matches every term of a group of sentences in every sentence of the group.

    Time and memory are quadratic in the size of the group, which the caller must bound.
    """

    def __init__(self, term_lists: Sentences, vectors: WordVectors) -> None:
        """Each of `term_lists` has distinct terms, and at least one."""
        self.encoded = encoded = EncodedSentences(term_lists)
        self.words = words = get_word_features(
            encoded.vocabulary, vectors, load_model("hi").importance
        )
        self.strength = compute_match_strength(_match_terms(encoded, words))
        """Sentences by terms: how fully the sentence states the term, from 0 to 1."""
        self._has_term = self.strength >= _EXACT_STRENGTH
        self._frequency: Floats = self._has_term.sum(axis=0, dtype=np.float32)
        # A term that occurs throughout the story says little about any one sentence.
        weights = (words.weights / np.sqrt(np.sqrt(self._frequency)))[encoded.tokens]
        totals = np.add.reduceat(weights, encoded.starts)
        self._token_weights: Floats = weights / totals[encoded.sentence_index]
        self._weight_matrix = encoded.build_matrix(self._token_weights)
        self.coverage_matrix: Floats = self._weight_matrix @ self.strength.T
        """The share of each row's sentence that each column's sentence states."""
        self.mass: Floats = np.add.reduceat(words.weights[encoded.tokens], encoded.starts)
        """Each sentence's total term importance."""

    @cached_property
    def topic_vectors(self) -> Floats:
        """Each sentence's weighted mean word vector, less half the group's mean, as a unit row."""
        vectors = self._weight_matrix @ self.words.rows
        return normalize_rows(vectors - 0.5 * vectors.mean(axis=0))

    @cached_property
    def cosine_matrix(self) -> Floats:
        return self.topic_vectors @ self.topic_vectors.T

    def compute_features(self, targets: Ints, allowed: Bools) -> CoverageFeatures:
        """Return the features of each of `targets` against its row of `allowed`, never empty."""
        lengths = self.encoded.lengths[targets]
        positions, query = concatenate_ranges(self.encoded.starts[targets], lengths)
        term_ids, starts = self.encoded.tokens[positions], np.cumsum(lengths) - lengths
        rows = np.arange(len(targets))

        coverage = np.where(allowed, self.coverage_matrix[targets], np.float32(-1))
        nearest = np.empty((_NEAREST_COUNT, len(targets)), np.intp)
        top = np.empty(nearest.shape, np.float32)
        for rank in range(_NEAREST_COUNT):
            nearest[rank] = columns = coverage.argmax(axis=1)
            top[rank] = coverage[rows, columns]
            coverage[rows, columns] = -1
        cells = (nearest * self.strength.shape[1]).repeat(lengths, axis=1) + term_ids
        matches = self.strength.take(cells) * (top >= 0).repeat(lengths, axis=1)

        weights = self._token_weights.take(positions)
        joint_matches, covers, joint_coverage = [matches[0]], [nearest[0]], [top[0]]
        for _ in range(MAX_COVER_COUNT - 1):
            extended = np.maximum(joint_matches[-1], matches)
            totals = np.add.reduceat(extended * weights, starts, axis=1)
            choice = totals.argmax(axis=0)
            total = totals[choice, rows]
            covers.append(
                np.where(total > joint_coverage[-1] + _MIN_GAIN, nearest[choice, rows], -1)
            )
            joint_matches.append(extended.take(choice[query] * len(query) + np.arange(len(query))))
            joint_coverage.append(total)

        set_bits = _pack_bits(allowed)
        allowed_bits = set_bits.repeat(lengths, axis=1)
        exact_bits, similar_bits = (bits.take(term_ids, axis=1) for bits in self._holder_bits)
        exact_count = np.bitwise_count(allowed_bits & exact_bits).sum(axis=0, dtype=np.float32)
        is_similar = (allowed_bits & similar_bits).any(axis=0)
        in_best, in_nearest = matches[0], matches.max(axis=0)
        in_set = np.maximum(in_nearest, exact_count > 0)
        is_first, is_last = np.zeros((2, len(query)), np.bool_)
        is_first[starts] = is_last[starts + lengths - 1] = True
        terms = np.array(
            [
                in_best,
                joint_matches[1],
                in_nearest,
                in_best >= _EXACT_STRENGTH,
                in_nearest >= _EXACT_STRENGTH,
                exact_count > 0,
                np.log1p(exact_count),
                is_similar,
                *_shift_values(in_best, is_first, is_last),
                *_shift_values(in_set, is_first, is_last),
                is_first,
                is_last,
                *self._term_features.take(term_ids, axis=1),
            ],
            np.float32,
        )
        best = nearest[0]
        max_by_any, max_of_any, similar_count, profiles = self._sentence_statistics
        queries = np.array(
            [
                *joint_coverage,
                *np.maximum(top[1:3], 0),
                self.coverage_matrix[best, targets],
                self.cosine_matrix[targets, best],
                (self.cosine_matrix[targets] * allowed).max(axis=1),
                top[0] / np.maximum(max_of_any[best], 0.1),
                np.log(self.mass[targets]),
                np.log(self.mass[best]),
                np.log(lengths),
                np.log1p(np.bitwise_count(set_bits).sum(axis=0)),
                self._get_neighbor_coverage(targets, best, -1),
                self._get_neighbor_coverage(targets, best, 1),
                max_by_any[targets],
                max_of_any[targets],
                similar_count[targets],
                np.einsum("ij,ij->i", profiles[targets], profiles[best]),
            ],
            np.float32,
        )
        is_new = ~is_similar & (self.words.idf[term_ids] > _MIN_RARE_IDF)
        has_new_phrase = np.logical_or.reduceat(is_new & np.roll(is_new, 1) & ~is_first, starts)
        return CoverageFeatures(terms, lengths, queries, has_new_phrase, np.array(covers).T)

    @cached_property
    def _holder_bits(self) -> tuple[Ints, Ints]:
        """For each term, the sentences that have it, and those that have a similar term."""
        return _pack_bits(self._has_term.T), _pack_bits((self.strength >= _SIMILAR_STRENGTH).T)

    @cached_property
    def _term_features(self) -> Floats:
        words, frequency = self.words, self._frequency
        features = [np.log(words.weights), words.idf / 10, words.kinds == NUMBER_KIND]
        features += [np.log(frequency), frequency == 1, self.strength.mean(axis=0)]
        return np.array(features, np.float32)

    @cached_property
    def _sentence_statistics(self) -> tuple[Floats, Floats, Floats, Floats]:
        """How each sentence relates to all others. Repeats have similar rows of mutual coverage."""
        others = self.coverage_matrix.copy()
        np.fill_diagonal(others, 0)
        profiles = normalize_rows(np.minimum(self.coverage_matrix, self.coverage_matrix.T) ** 2)
        similar_count = np.log1p((others > _SIMILAR_COVERAGE).sum(axis=1))
        return others.max(axis=1), others.max(axis=0), similar_count, profiles

    def _get_neighbor_coverage(self, targets: Ints, best: Ints, step: int) -> Floats:
        """Return how well `best`, or its neighbour, covers the target's neighbour."""
        size = len(self.coverage_matrix)
        neighbors, best_neighbors = (targets + step) % size, (best + step) % size
        coverage: Floats = np.maximum(
            self.coverage_matrix[neighbors, best_neighbors], self.coverage_matrix[neighbors, best]
        )
        coverage[neighbors == best] = 0
        return coverage


def _match_terms(encoded: EncodedSentences, words: WordFeatures) -> Floats:
    """Return, for each sentence and term, the similarity of the sentence's nearest term."""
    vectors = words.rows.copy()
    vectors[words.kinds == NUMBER_KIND] = 0  # A number matches only itself.
    similarity = vectors @ vectors.T
    order = words.roots.argsort()
    sorted_roots = words.roots[order]
    first = sorted_roots.searchsorted(words.roots)
    variants, terms = concatenate_ranges(
        first, sorted_roots.searchsorted(words.roots, "right") - first
    )
    similarity[terms, order[variants]] = SAME_STEM

    # With the longest sentences first, those that have a term at an offset are a prefix.
    by_length = np.argsort(-encoded.lengths, kind="stable")
    starts, lengths = encoded.starts[by_length], encoded.lengths[by_length]
    nearest = similarity[encoded.tokens[starts]]
    offsets = np.arange(1, lengths[0])
    for offset, count in zip(offsets, np.searchsorted(-lengths, -offsets), strict=True):
        rows = similarity.take(encoded.tokens[starts[:count] + offset], axis=0)
        np.maximum(nearest[:count], rows, out=nearest[:count])
    result: Floats = nearest[by_length.argsort()]
    return result


def _pack_bits(sets: Bools) -> Ints:
    """Return each row of `sets` as a column of 64-bit words."""
    padded = np.zeros((len(sets), -(-sets.shape[1] // 64) * 64), np.bool_)
    padded[:, : sets.shape[1]] = sets
    return np.packbits(padded, axis=1).view(np.uint64).T


def _shift_values(values: Floats, is_first: Bools, is_last: Bools) -> tuple[Floats, Floats]:
    """Return each term's previous and next value, which is 1 beyond its sentence's ends."""
    padded = np.concatenate([values[:1], values, values[:1]])
    return np.maximum(padded[:-2], is_first), np.maximum(padded[2:], is_last)
