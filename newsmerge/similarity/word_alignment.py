"""Align the words of sentences, and measure how much of each sentence stays unmatched."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from newsmerge.arrays import Floats, Ints
from newsmerge.lang.hi.terms import load_function_words
from newsmerge.lang.vectors import WordVectors, load_vectors
from newsmerge.similarity.method import Sentences
from newsmerge.similarity.word_features import NUMBER_KIND, get_word_features
from newsmerge.similarity.word_matching import (
    EncodedSentences,
    Matches,
    concatenate_ranges,
    match_words,
)

UNRELATED = 0.25
SYNONYM = 0.9
"""Between these two cosines a match counts in part."""
SAME_STEM = 0.95

Number = TypeVar("Number", bound=np.generic)


def select_content_terms(
    terms: Sequence[str], function_words: frozenset[str] | None = None
) -> list[str]:
    """Return the distinct content terms in order, or a fallback so that the list is never empty."""
    is_function_word = (function_words or load_function_words()).__contains__
    return list(dict.fromkeys(filterfalse(is_function_word, terms))) or [*terms] or [""]


def compute_match_strength(similarity: Floats) -> Floats:
    """Map cosines to match strengths in [0, 1]."""
    scaled: Floats = (similarity - UNRELATED) * (1 / (SYNONYM - UNRELATED))
    np.minimum(scaled, 1, out=scaled)
    np.maximum(scaled, 0, out=scaled)
    return scaled


def _shift_right(values: NDArray[Number]) -> NDArray[Number]:
    """Return `np.roll(values, 1, axis=-1)`, at a fraction of its overhead."""
    return np.concatenate([values[..., -1:], values[..., :-1]], axis=-1)


class Alignment:
    """A group of sentences, given as content words, with every word matched in every sentence."""

    def __init__(self, sentences: Sentences, vectors: WordVectors, importance: Floats) -> None:
        self.group = group = EncodedSentences(sentences)
        self._vectors = vectors
        self.rows, self.kinds, self.idf, self.weights, roots = get_word_features(
            group.vocabulary, vectors, importance
        )
        self.is_quantity = self.kinds == NUMBER_KIND
        self.matches = match_words(group, self._compute_similarity(roots), UNRELATED)
        self.similarity = Matches.get_similarity(self.matches.packed)
        """Sentences by words."""
        self.mass: Floats = np.add.reduceat(self.weights[group.tokens], group.starts)
        """The total word weight of each sentence."""

    @property
    def shipped_rows(self) -> Floats:
        shipped = load_vectors(self._vectors.lang)
        return self.rows if shipped is self._vectors else shipped.get_vectors(self.group.vocabulary)

    def _compute_similarity(self, roots: Ints) -> Floats:
        similarity = self.rows @ self.rows.T
        # A number matches only itself.
        number_rows = self.is_quantity.nonzero()[0]
        similarity[number_rows] = 0
        similarity[:, number_rows] = 0
        order = roots.argsort()
        ranked = roots[order]
        first, stop = ranked.searchsorted(roots), ranked.searchsorted(roots, "right")
        same_root, word = concatenate_ranges(first, stop - first)
        inflected = word, order[same_root]
        similarity[inflected] = np.maximum(similarity[inflected], SAME_STEM)
        similarity.flat[:: len(roots) + 1] = 1
        return similarity

    def build_token_batch(self, sentences: Ints) -> "TokenBatch":
        lengths = self.group.lengths[sentences]
        token, sentence_index = concatenate_ranges(self.group.starts[sentences], lengths)
        word = self.group.tokens[token]
        starts = np.cumsum(lengths) - lengths
        weight, is_quantity = self.weights[word], self.is_quantity[word]
        return TokenBatch(
            word, sentence_index, starts, lengths, weight, is_quantity, self.mass[sentences]
        )


@dataclass(frozen=True, slots=True)
class TokenBatch:
    """The concatenated tokens of several sentences."""

    word: Ints
    sentence_index: Ints
    starts: Ints
    lengths: Ints
    weight: Floats
    is_quantity: NDArray[np.bool_]
    mass: Floats

    def sum_by_sentence(self, values: Floats) -> Floats:
        """Return each sentence's sum along the last axis."""
        totals: Floats = np.add.reduceat(values, self.starts, axis=-1)
        return totals

    def _find_unmatched_runs(self, missing: Floats) -> Floats:
        """Return the weight of consecutive unmatched words, which indicate a new phrase."""
        run = missing * _shift_right(missing)
        run[..., self.starts] = 0
        return run

    def compute_unmatched_features(self, similarity: Floats) -> Floats:
        """Return the features of the unmatched words, with shape (features, sentences)."""
        missing = 1 - compute_match_strength(similarity)
        unmatched = missing * self.weight
        run = self._find_unmatched_runs(missing)
        inexact = (similarity < SAME_STEM - 0.01) * self.weight
        sums = self.sum_by_sentence(
            np.array([unmatched, inexact, run * self.weight, missing * self.is_quantity])
        )
        features = [
            sums[0] / self.mass,
            sums[1] / self.mass,
            np.log1p(sums[0]),
            np.log1p(sums[2]),
            np.sqrt(sums[3]),
            np.maximum.reduceat(unmatched, self.starts, axis=-1),
            missing[..., self.starts + self.lengths - 1],
        ]
        return np.concatenate(features)

    def compute_phrase_share(self, packed: Ints) -> Floats:
        """Return the share of each sentence's adjacent words whose matches are adjacent too."""
        strength = compute_match_strength(Matches.get_similarity(packed))
        position = Matches.get_position(packed)
        is_adjacent = (
            strength * _shift_right(strength) * (abs(position - _shift_right(position)) <= 2)
        )
        is_adjacent[self.starts] = 0
        share: Floats = self.sum_by_sentence(is_adjacent) / np.maximum(
            self.lengths - 1, 1, dtype=np.float32
        )
        return share
