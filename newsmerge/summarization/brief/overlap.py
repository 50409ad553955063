"""Predict how many of one sentence's facts another sentence states."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from newsmerge.arrays import Floats, safe_divide
from newsmerge.lang.vectors import WordVectors
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.mlp import Mlp, load_model_file
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.similarity.coverage import CoverageScorer
from newsmerge.similarity.word_features import NUMBER_KIND

MODEL_FILE = "fact_overlap.json"
FEATURE_NAMES = (
    "coverage",
    "reverse_coverage",
    "log_shared_weight",
    "log_missing_weight",
    "log_extra_weight",
    "shared_numbers",
    "missing_numbers",
    "cosine",
    "neighborhood_cosine",
    "same_article",
    "are_adjacent",
    "log_position",
    "other_log_position",
)


@cache
def load_overlap_model() -> Mlp:
    return Mlp.from_weights(load_model_file(MODEL_FILE, FEATURE_NAMES))


class TermOverlap:
    """The terms of `sentences` and `headlines`, each matched in every sentence."""

    def __init__(
        self,
        sentences: Sequence[AnnotatedSentence],
        headlines: Sequence[AnnotatedSentence],
        vectors: WordVectors,
    ) -> None:
        self.sentences, count = sentences, len(sentences)
        term_lists = [row.content_terms for row in (*sentences, *headlines)]
        coverage = CoverageScorer(term_lists, vectors)
        self._words, group = coverage.words, coverage.encoded
        self.coverage = coverage.coverage_matrix[:count, :count]
        """The share of each row's terms that each column says."""
        self.strength = coverage.strength[:count]
        """Sentences by terms: how fully the sentence says the term, from 0 to 1."""
        weights = group.build_matrix(self._words.weights[group.tokens])
        self.sentence_weights, self.headline_weights = weights[:count], weights[count:]
        """Rows by terms: the importance of each term that the row has."""
        self.vocabulary = group.vocabulary
        self.is_number = self._words.kinds == NUMBER_KIND

    def get_feature(self, name: str) -> Floats:
        return self.features[..., FEATURE_NAMES.index(name)]

    @cached_property
    def features(self) -> Floats:
        """`FEATURE_NAMES` for each pair of sentences."""
        weights, coverage, count = self.sentence_weights, self.coverage, len(self.sentences)
        shared = weights @ self.strength.T
        missing = np.log1p(np.maximum(weights.sum(axis=1, keepdims=True) - shared, 0))
        numbers = (weights[:, self.is_number] > 0).astype(np.float32)
        shared_numbers = numbers @ numbers.T
        embeddings = normalize_rows(weights @ self._words.rows)
        embeddings = normalize_rows(embeddings - embeddings.mean(axis=0) * count / (count + 2))
        neighbors = normalize_rows((coverage + coverage.T) ** 3 * (1 - 0.875 * np.eye(count)))
        start, index = np.array([(s.article_start_index, s.index) for s in self.sentences]).T
        log_position = np.log1p(np.arange(count) - start.searchsorted(start))
        columns = [
            coverage,
            coverage.T,
            np.log1p(shared),
            missing,
            missing.T,
            np.log1p(shared_numbers),
            np.log1p(numbers.sum(axis=1, keepdims=True) - shared_numbers),
            embeddings @ embeddings.T,
            neighbors @ neighbors.T,
            start[:, None] == start,
            abs(index[:, None] - index) == 1,
            log_position[:, None],
            log_position,
        ]
        features = np.empty((count, count, len(columns)), np.float32)
        for column, values in enumerate(columns):
            features[..., column] = values
        return features

    def predict_fact_overlap(self, model: Mlp) -> Floats:
        """Return the expected share of each row's facts that each column states."""
        return model(self.features)

    def compute_term_shares(self) -> Floats:
        """Return `sentence_weights` with each row scaled to sum to 1."""
        return safe_divide(self.sentence_weights, self.sentence_weights.sum(axis=1, keepdims=True))
