"""The section classifier: a softmax regression over words, a lead vector and categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.clustering import terms as term_bits
from newsmerge.clustering.terms import PackedTerms
from newsmerge.errors import NewsmergeError
from newsmerge.lang.hi.translation import translate_words
from newsmerge.model import SECTIONS
from newsmerge.nlp import section_cues
from newsmerge.nlp.lead import ArticleLead
from newsmerge.resources import MODEL_DIRECTORY

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SECTION_MODEL_FILE = "sections.npz"
CUE_NAMES = (
    *(f"{zone}_{section}_keywords" for zone in ("title", "lead") for section in SECTIONS),
    "foreign_share",
    "bias",
)

_CATEGORY_LOGIT = 2.5
"""Added for a section that the publisher names. Too few labelled articles have one to fit it."""
_ZONE_WEIGHTS = 0.0, 0.4, 1.0, 2.0


def extract_dense_features(leads: Sequence[ArticleLead], lead_vectors: Floats) -> Floats:
    """Return a row for each article: the features in `CUE_NAMES`, then its lead vector."""
    cues = np.zeros((len(leads), len(CUE_NAMES)), np.float32)
    for row, lead in enumerate(leads):
        for offset, words in (
            (0, lead.headline),
            (len(SECTIONS), lead.lead + translate_words(lead.english)),
        ):
            for section in section_cues.list_keyword_sections(words):
                cues[row, offset + SECTIONS.index(section)] += 1
        cues[row, -2:] = section_cues.compute_foreign_share(lead) ** 2 * 16, 16
    return np.hstack([0.25 * np.sqrt(cues), lead_vectors])


def extract_sparse_features(
    rows: Ints, terms: PackedTerms, idf: Floats, vocabulary: Ints, row_count: int
) -> "csr_array":
    """Return unit-length TF-IDF rows over the term ids in the sorted `vocabulary`."""
    from scipy.sparse import csr_array  # A digest reads profiles, and must not wait for scipy.

    ids = terms >> term_bits.ID_SHIFT
    columns = np.minimum(np.searchsorted(vocabulary, ids), len(vocabulary) - 1)
    is_known = vocabulary[columns] == ids
    weights = (idf * np.take(_ZONE_WEIGHTS, (terms & term_bits.ZONE_MASK) >> 3))[is_known]
    rows = rows[is_known]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return csr_array((weights, (rows, columns[is_known])), (row_count, len(vocabulary)))


@dataclass(frozen=True, slots=True)
class SectionModel:
    vocabulary: Ints
    term_weights: Floats
    dense_weights: Floats

    def predict(
        self, leads: Sequence[ArticleLead], sparse_features: "csr_array", lead_vectors: Floats
    ) -> Floats:
        """Return each article's probability of each of `SECTIONS`."""
        logits = sparse_features @ self.term_weights
        logits += extract_dense_features(leads, lead_vectors) @ self.dense_weights
        for row, lead in enumerate(leads):
            for section in section_cues.find_category_sections(lead):
                logits[row, SECTIONS.index(section)] += _CATEGORY_LOGIT
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def load_section_model() -> SectionModel:
    with np.load(MODEL_DIRECTORY / SECTION_MODEL_FILE) as arrays:
        stored_names, names = arrays["feature_names"].tolist(), list(CUE_NAMES)
        if stored_names != names:
            raise NewsmergeError(
                f"Model file {SECTION_MODEL_FILE} has the features {stored_names}, but the code "
                f"computes {names}. Retrain it with `python -m training`."
            )
        term_weights = arrays["term_weights"].astype(np.float32)
        return SectionModel(arrays["vocabulary"], term_weights, arrays["dense_weights"])
