"""Sentence topic vectors, learned from the adjacency of sentences in articles."""

from dataclasses import dataclass
from functools import cache
from itertools import repeat

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.lang.vectors import load_vectors
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.resources import MODEL_DIRECTORY
from newsmerge.similarity.word_alignment import Alignment

TOPICS_FILE = MODEL_DIRECTORY / "topics_hi.npy"
CONTEXTS_FILE = MODEL_DIRECTORY / "contexts_hi.npy"


@dataclass(frozen=True, slots=True)
class Topics:
    centre: Floats
    axes: Floats
    """Directions along which neighbouring sentences of an article agree."""
    contexts: Ints
    """For the first words of the shipped vectors, the usual topic of the sentences around them."""

    def compute_vectors(self, alignment: Alignment) -> tuple[Floats, Floats]:
        """Return each sentence's topic vector and the sum of its words' context vectors."""
        encoded, context_count = alignment.group, len(self.contexts)
        weights = encoded.build_matrix(np.sqrt(alignment.idf)[encoded.tokens])
        topics = (normalize_rows(weights @ alignment.shipped_rows) - self.centre) @ self.axes
        get_row = load_vectors("hi").index.get
        rows = np.fromiter(map(get_row, encoded.vocabulary, repeat(context_count)), np.intp)
        has_row = rows < context_count
        return topics, weights[:, has_row] @ self.contexts[rows[has_row]].astype(np.float32)


@cache
def load_topics() -> Topics:
    rows = np.load(TOPICS_FILE, allow_pickle=False).astype(np.float32)
    return Topics(rows[0], rows[1:].T, np.load(CONTEXTS_FILE, allow_pickle=False))
