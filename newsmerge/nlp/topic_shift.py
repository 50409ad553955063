"""Decide whether a passage continues an article or starts another one."""

import numpy as np

from newsmerge.lang.base import Language, load_language
from newsmerge.lang.vectors.table import Floats, normalize_rows

MAX_SHIFT_SIMILARITY = 0.3
"""Low enough for most subheadings to stay; unrelated articles rarely reach it."""


def compute_topic_similarity(text_a: str, text_b: str) -> float:
    """Return the cosine of the IDF-weighted sums of the two texts' content word vectors."""
    language = load_language()
    sums = normalize_rows(np.stack([_sum_vectors(text, language) for text in (text_a, text_b)]))
    return float(sums[0] @ sums[1])


def is_topic_shift(previous_text: str, text: str) -> bool:
    return compute_topic_similarity(previous_text, text) < MAX_SHIFT_SIMILARITY


def _sum_vectors(text: str, language: Language) -> Floats:
    terms = sorted(set(language.canonicalize(language.tokenize(text))) - language.function_words)
    return language.vectors.get_idf_values(terms) @ language.vectors.get_vectors(terms)
