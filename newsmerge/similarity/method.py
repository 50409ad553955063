"""The interface that every scoring method implements."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from newsmerge.arrays import Floats, Ints

Sentences = Sequence[Sequence[str]]


@dataclass(frozen=True, slots=True)
class Scores:
    """Scores in [0, 1], one per pair. The threshold applies to the two coverage scores."""

    score: Floats
    a_covers_b: Floats
    b_covers_a: Floats
    parts: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def symmetric(cls, score: Floats, **parts: Floats) -> "Scores":
        return cls(score, score, score, parts)

    @classmethod
    def concatenate(cls, batches: Sequence["Scores"]) -> "Scores":
        if not batches:
            return cls.symmetric(np.zeros(0))
        return cls(
            np.concatenate([batch.score for batch in batches]),
            np.concatenate([batch.a_covers_b for batch in batches]),
            np.concatenate([batch.b_covers_a for batch in batches]),
            {name: np.concatenate([b.parts[name] for b in batches]) for name in batches[0].parts},
        )


class Method(Protocol):
    def score_pairs(self, sentences: Sentences, a: Ints, b: Ints) -> Scores:
        """Score the pairs `sentences[a[i]]`, `sentences[b[i]]`, each a list of word keys."""
