"""The symmetric Arabic score, from what each word adds to the meaning of a sentence.

The shipped vectors encode each word alone. A word's sense is what a sentence encoder makes of
it, and of the words near it, within sentences: "child" and "boy" agree, and "wears" says little.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from newsmerge.arrays import Floats, Ints, safe_divide
from newsmerge.lang.vectors import load_vectors
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.resources import MODEL_DIRECTORY
from newsmerge.similarity.relatedness import compute_pair_cosines
from newsmerge.similarity.word_alignment import Alignment
from newsmerge.similarity.word_matching import Matches, compute_cosines, match_words

ANCHORS_FILE = MODEL_DIRECTORY / "senses_ar.txt"
SENSES_FILE = MODEL_DIRECTORY / "senses_ar.npy"

# A word's own vector, beside a sense of length about 1, keeps apart words far from any anchor.
_OWN_WEIGHT = 0.8
_UNRELATED, _SYNONYM = 0.1, 0.8


def compute_anchor_similarity(rows: Floats, anchors: Floats) -> Floats:
    """Return the squared, non-negative cosine of each word with each anchor."""
    similarity: Floats = np.maximum(rows @ anchors.T, 0) ** 2
    return similarity


@dataclass(frozen=True, slots=True)
class Senses:
    anchors: Floats
    """The shipped vectors of the words that were seen in sentences."""
    contributions: Floats
    """Each anchor's contribution to the vectors of similar words."""

    def compute_vectors(self, shipped_rows: Floats) -> Floats:
        return compute_anchor_similarity(shipped_rows, self.anchors) @ self.contributions


@cache
def load_senses() -> Senses:
    anchors = load_vectors("ar").get_vectors(ANCHORS_FILE.read_text("utf-8").split())
    return Senses(anchors, np.load(SENSES_FILE, allow_pickle=False).astype(np.float32))


def compute_sense_features(alignment: Alignment, a: Ints, b: Ints) -> dict[str, Floats]:
    """Return the features of the Arabic score, each symmetric and in [0, 1]."""
    encoded, idf_weights = alignment.group, np.sqrt(alignment.idf)
    rows = np.hstack(
        [load_senses().compute_vectors(alignment.shipped_rows), _OWN_WEIGHT * alignment.rows]
    )
    weights = encoded.build_matrix(idf_weights[encoded.tokens])
    similarity = Matches.get_similarity(
        match_words(encoded, compute_cosines(normalize_rows(rows)), _UNRELATED).packed
    )
    match_strength = ((similarity - _UNRELATED) / (_SYNONYM - _UNRELATED)).clip(0, 1)
    word_mass = weights * np.linalg.norm(rows, axis=1)
    shares = [
        safe_divide(
            (word_mass[source] * match_strength[target]).sum(axis=1), word_mass[source].sum(axis=1)
        )
        for source, target in ((a, b), (b, a))
    ]
    features = {
        "lesser_share": np.minimum(*shares),
        "greater_share": np.maximum(*shares),
        "sense_sum": compute_pair_cosines(weights @ rows, a, b),
    }
    return {name: values.clip(0, 1) for name, values in features.items()}
