"""A linear model over the word n-grams of a sentence or headline."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from sys import intern
from typing import Any

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.nlp.discourse import Ngram, list_ngrams

_WEIGHT_SCALE = 100


def format_ngram(ngram: Ngram) -> str:
    """Return the name of `ngram` in a model file."""
    return ngram if isinstance(ngram, str) else " ".join(ngram)


def _parse_ngram(name: str) -> Ngram:
    return tuple(map(intern, name.split(" "))) if " " in name else intern(name)


@dataclass(frozen=True, slots=True)
class NgramModel:
    row_by_ngram: dict[Ngram, int]
    weights: Floats
    """N-grams by outputs. The last row, for unknown n-grams, is zero."""

    @classmethod
    def from_weights(cls, weights: dict[str, Any]) -> "NgramModel":
        table = np.array(weights["weights"], np.float32).T / _WEIGHT_SCALE
        rows = {_parse_ngram(name): row for row, name in enumerate(weights["ngrams"])}
        return cls(rows, np.pad(table, ((0, 1), (0, 0))))

    def to_weights(self) -> dict[str, Any]:
        table = (self.weights[:-1].T * _WEIGHT_SCALE).round().astype(int)
        return {"ngrams": list(map(format_ngram, self.row_by_ngram)), "weights": table.tolist()}

    def __call__(self, word_lists: Sequence[Sequence[str]]) -> Floats:
        """Return a row of logits, without an intercept, for each list of words."""
        ngram_lists = list(map(list_ngrams, word_lists))
        lengths = np.fromiter(map(len, ngram_lists), np.intp, len(ngram_lists))
        rows = map(self.row_by_ngram.get, chain.from_iterable(ngram_lists), repeat(-1))
        weights = self.weights.take(np.fromiter(rows, np.intp, lengths.sum()), axis=0)
        logits: Floats = np.add.reduceat(weights, lengths.cumsum() - lengths)
        return logits
