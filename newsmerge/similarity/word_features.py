"""Per-word vectors, weights and roots for alignment, cached across sentences."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count, filterfalse
from threading import Lock
from typing import NamedTuple

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.lang.hi.morphology import stem_word
from newsmerge.lang.hi.terms import load_reporting_words
from newsmerge.lang.vectors import WordVectors, load_vectors

WORD_FEATURE_COUNT = 6
NUMBER_KIND = 1

_REPORTING, _LATIN = 2, 3
_SPELLING_FOLDS = str.maketrans("ीूईऊषशबणैौ", "िुइउससवनेो", "्ं")
_MIN_FOLDED_LENGTH = 5
_MAX_CACHED_WORDS = 50_000


class WordFeatures(NamedTuple):
    """Arrays with one entry per word."""

    rows: Floats
    kinds: Ints
    idf: Floats
    weights: Floats
    roots: Ints
    """Equal for the inflections and spellings of one word."""


def _get_root(term: str) -> str:
    """Return the stem, with the spelling variants of a long name folded together."""
    root = stem_word(term)
    return root.translate(_SPELLING_FOLDS) if len(root) >= _MIN_FOLDED_LENGTH else root


def _classify_term(term: str) -> int:
    if term[-1:].isdigit():
        return NUMBER_KIND
    return _REPORTING if term in load_reporting_words() else _LATIN * term.isascii()


def build_word_features(idf: Floats, kinds: Ints) -> Floats:
    """Return the features, apart from the vector, that determine a word's importance."""
    scaled_idf = idf / 10
    indicators = (kinds == kind for kind in (NUMBER_KIND, _REPORTING, _LATIN))
    return np.array([np.ones_like(idf), scaled_idf, scaled_idf**2, *indicators], np.float32).T


class _WordFeatureCache:
    def __init__(self, vectors: WordVectors, importance: Floats) -> None:
        self._vectors, self._importance = vectors, importance
        self._lock = Lock()
        self._reset_table(_MAX_CACHED_WORDS)

    def _reset_table(self, size: int) -> None:
        """Allocate empty arrays, whose pages use memory only once they are written."""
        self._row_by_word: dict[str, int] = {}
        self._roots: dict[str, int] = {}
        rows = np.empty((size, self._vectors.dimensions), np.float32)
        idf, weights = np.empty((2, size), np.float32)
        self._table = WordFeatures(
            rows, np.empty(size, np.int8), idf, weights, np.empty(size, np.intp)
        )

    def get_word_features(self, words: Sequence[str]) -> WordFeatures:
        """Return the features of `words`, which must be distinct."""
        with self._lock:
            if len(self._row_by_word) + len(words) > len(self._table.idf):
                self._reset_table(max(_MAX_CACHED_WORDS, len(words)))
            if new_words := list(filterfalse(self._row_by_word.__contains__, words)):
                start = len(self._row_by_word)
                for column, values in zip(
                    self._table, self._compute_features(new_words), strict=True
                ):
                    column[start : start + len(new_words)] = values
                self._row_by_word.update(zip(new_words, count(start)))
            indexes = np.fromiter(map(self._row_by_word.__getitem__, words), np.intp, len(words))
            return WordFeatures._make(column.take(indexes, axis=0) for column in self._table)

    def _compute_features(self, words: list[str]) -> WordFeatures:
        # Importance was learned on the shipped vectors, whichever ones do the matching.
        shipped = load_vectors(self._vectors.lang)
        rows, idf = self._vectors.get_vectors(words), shipped.get_idf_values(words)
        kinds = np.fromiter(map(_classify_term, words), np.int8, len(words))
        features = build_word_features(idf, kinds)
        if len(self._importance) > WORD_FEATURE_COUNT:
            features = np.hstack(
                [features, rows if shipped is self._vectors else shipped.get_vectors(words)]
            )
        # Row-wise sums in double precision make a weight independent of its batch.
        weights = np.exp((features * self._importance.astype(float)).sum(axis=1))
        roots = [self._roots.setdefault(root, len(self._roots)) for root in map(_get_root, words)]
        return WordFeatures(rows, kinds, idf, weights, np.array(roots))


@lru_cache(maxsize=2)
def _get_cache(vectors: WordVectors, importance: bytes) -> _WordFeatureCache:
    return _WordFeatureCache(vectors, np.frombuffer(importance))


def get_word_features(
    words: Sequence[str], vectors: WordVectors, importance: Floats
) -> WordFeatures:
    return _get_cache(vectors, importance.astype(float).tobytes()).get_word_features(words)
