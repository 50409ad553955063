"""Word vectors and frequency weights, with estimates for out-of-vocabulary words."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsmerge.lang.word_lists import load_entries, load_groups

Floats = NDArray[np.float32]

# Counts are scaled to a text of this size, so that weights do not depend on a corpus's own.
SENTENCES = 1_000_000
SENTENCE_WORDS = 18
NUMBER_TOKEN = "Num"
"""What the Arabic paper's preprocessing makes of any number."""

_MIN_COUNT = 5.0
_NUMBER_COUNT = 1000.0  # a number is about as informative as an ordinary noun
_MIN_STEM_LENGTH = 3
_MAX_NGRAM_WORD_LENGTH = 40
_MAX_CACHED_ESTIMATES = 20_000
_NEIGHBOUR_BLOCK = 16_384


def normalize_rows(rows: NDArray[Any]) -> Floats:
    """Return the rows scaled to unit length. A zero row stays zero."""
    scaled = rows.astype(np.float32)
    scaled /= np.maximum(np.sqrt(np.einsum("...i,...i->...", scaled, scaled)), 1e-12)[..., None]
    return scaled


def _get_rows(index: Mapping[str, int], keys: Sequence[str]) -> NDArray[np.intp]:
    return np.fromiter(map(index.get, keys, repeat(-1)), np.intp, len(keys))


def _is_number(key: str) -> bool:
    return key == NUMBER_TOKEN or not key[:1].isalpha()


def _get_default_count(key: str) -> float:
    return _NUMBER_COUNT if _is_number(key) else _MIN_COUNT


@dataclass(frozen=True, slots=True)
class WordCounts:
    index: Mapping[str, int]
    table: Floats
    """For each word, its occurrences and the sentences that hold it."""

    def get_counts(self, keys: Sequence[str]) -> Floats:
        rows = _get_rows(self.index, keys)
        counts = np.maximum(self.table[rows], np.float32(_MIN_COUNT))
        for offset in np.flatnonzero(rows < 0).tolist():
            counts[offset] = _get_default_count(keys[offset])
        return counts

    def get_sentence_count(self, key: str) -> float:
        row = self.index.get(key)
        return _get_default_count(key) if row is None else max(self.table.item(row, 1), _MIN_COUNT)


class WordVectors:
    """Vectors indexed by normalised word. Returned arrays are copies."""

    def __init__(
        self,
        id: str,
        lang: str,
        index: Mapping[str, int],
        matrix: NDArray[Any],
        counts: WordCounts,
        spellings: Callable[[], Sequence[str]] | None = None,
    ) -> None:
        self.id = id
        self.lang = lang
        self.index = index
        """Each word's row, in the order of the rows."""
        self.counts = counts
        self._matrix = matrix
        self._spellings = spellings or (lambda: list(index))
        self._endings = load_groups("inflection_endings", code=lang)
        self._person_prefixes = load_entries("inflection_endings", "person prefixes", lang)
        self._estimates: dict[str, Floats] = {}
        self._get_trigram_noise = lru_cache(_MAX_CACHED_ESTIMATES)(self._hash_to_noise)

    @property
    def dimensions(self) -> int:
        return int(self._matrix.shape[1])

    def has_words(self, keys: Sequence[str]) -> NDArray[np.bool_]:
        return _get_rows(self.index, keys) >= 0

    def get_vectors(self, keys: Sequence[str]) -> Floats:
        """Return a unit vector for each word."""
        rows = _get_rows(self.index, keys)
        vectors = normalize_rows(self._matrix[rows])
        if offsets := (rows < 0).nonzero()[0].tolist():
            if len(self._estimates) > _MAX_CACHED_ESTIMATES:
                self._estimates = {}
            estimates, unknown_keys = self._estimates, [keys[offset] for offset in offsets]
            if new_keys := [key for key in dict.fromkeys(unknown_keys) if key not in estimates]:
                estimates.update(zip(new_keys, self._estimate_vectors(new_keys), strict=True))
            vectors[offsets] = [estimates[key] for key in unknown_keys]
        return vectors

    def get_idf_values(self, keys: Sequence[str]) -> Floats:
        """Return log(S / WS): all sentences, divided by those that contain the word."""
        weights: Floats = np.log(SENTENCES / self.counts.get_counts(keys)[:, 1])
        return weights

    def get_idf(self, key: str) -> float:
        """Return one word's IDF, without the overhead of arrays."""
        return math.log(SENTENCES / self.counts.get_sentence_count(key))

    def get_information(self, keys: Sequence[str]) -> Floats:
        """Return Li's 1 - log(n + 1) / log(N + 1), for a word that occurs n times in N words."""
        share = np.log1p(self.counts.get_counts(keys)[:, 0]) / math.log1p(
            SENTENCES * SENTENCE_WORDS
        )
        return np.asarray(1 - share, np.float32)

    def find_similar(self, key: str, count: int = 10) -> list[tuple[str, float]]:
        """Return the usual spellings of the `count` nearest words, each with its cosine."""
        vector = self.get_vectors([key])[0]
        starts = range(0, len(self._matrix), _NEIGHBOUR_BLOCK)
        cosines = np.concatenate(
            [
                normalize_rows(self._matrix[offset : offset + _NEIGHBOUR_BLOCK]) @ vector
                for offset in starts
            ]
        )
        nearest = np.argsort(-cosines, kind="stable")[: count + 1].tolist()
        spellings, query_row = self._spellings(), self.index.get(key)
        return [(spellings[row], float(cosines[row])) for row in nearest if row != query_row][
            :count
        ]

    def _estimate_vectors(self, keys: Sequence[str]) -> Floats:
        """Estimate each unknown word's vector from its base form, or else from its trigrams.

        The whole word has the weight of all its trigrams, so two similarly spelt names stay under
        a cosine of about 0.5, and two numbers are unrelated.
        """
        vectors = self._sum_noise([[self._hash_to_noise(key)] for key in keys])
        base_rows, trigram_noise = {}, {}
        for offset, key in enumerate(keys):
            if _is_number(key):
                continue
            bases = (base for base in self._list_base_forms(key) if len(base) >= _MIN_STEM_LENGTH)
            if base := next(filter(self.index.__contains__, bases), None):
                base_rows[offset] = self.index[base]
            else:
                padded = f"<{key[:_MAX_NGRAM_WORD_LENGTH]}>"
                trigrams = (padded[start : start + 3] for start in range(len(padded) - 2))
                trigram_noise[offset] = list(map(self._get_trigram_noise, trigrams))
        if offsets := list(base_rows):
            base_vectors = normalize_rows(self._matrix[list(base_rows.values())])
            vectors[offsets] = normalize_rows(base_vectors + 0.5 * vectors[offsets])
        if offsets := list(trigram_noise):
            trigram_vectors = self._sum_noise(list(trigram_noise.values()))
            vectors[offsets] = normalize_rows(vectors[offsets] + trigram_vectors)
        return vectors

    def _list_base_forms(self, key: str) -> list[str]:
        """Return the possible base forms of `key`, most likely first."""
        bases = [key] + [
            key.removesuffix(ending) + "".join(replacement)
            for ending, *replacement in self._endings
            if key.endswith(ending)
        ]
        if key[0] in self._person_prefixes:
            prefixes = [*self._person_prefixes[:2], ""]
            bases += [prefix + base[1:] for base in bases for prefix in prefixes]
        return bases

    def _hash_to_noise(self, text: str) -> bytes:
        """Return a fixed pseudo-random byte for each dimension."""
        return hashlib.shake_128(text.encode(errors="replace")).digest(self.dimensions)

    def _sum_noise(self, groups: Sequence[Sequence[bytes]]) -> Floats:
        """Return the normalised sum of each group of `_hash_to_noise` values."""
        sizes = np.array(list(map(len, groups)))
        noise = np.frombuffer(b"".join(chain.from_iterable(groups)), np.int8)
        rows = noise.reshape(-1, self.dimensions)
        sums = np.add.reduceat(rows, sizes.cumsum() - sizes, dtype=np.int16)
        return normalize_rows(sums + np.float32(0.5) * sizes[:, None].astype(np.float32))
