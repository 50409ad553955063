"""Semantic plus word-order similarity: Sharma 2015, after Li et al. 2006."""

from dataclasses import dataclass

import numpy as np

from newsmerge.arrays import Floats, Ints, safe_divide
from newsmerge.lang.vectors import WordVectors
from newsmerge.similarity.method import Scores, Sentences
from newsmerge.similarity.word_matching import (
    EncodedSentences,
    Matches,
    compute_cosines,
    match_words,
)

WEIGHTS = ("information", "tfidf")


@dataclass(frozen=True, slots=True)
class LiSettings:
    delta: float = 0.85
    semantic_cutoff: float = 0.2
    order_cutoff: float = 0.4
    weight: str = "information"
    """Li's `1 - log(n+1)/log(N+1)`, or `tfidf` for Sharma's `1 - TFIDF(w)`."""


def build_joint_vectors(
    encoded: EncodedSentences,
    matches: Matches,
    weights: Floats,
    source: Ints,
    target: Ints,
    settings: LiSettings,
) -> tuple[Floats, Floats]:
    """Return the semantic and word-order vectors of `source` over each pair's joint word set.

    Both have shape (pairs, vocabulary) and are 0 outside the joint set. `weights` must broadcast
    to that shape.
    """
    packed = matches.packed[source]
    similarity = Matches.get_similarity(packed)
    similarity *= (similarity == 1) | (Matches.get_similarity(matches.packed[target]) == 1)
    pair, word = np.nonzero(similarity)
    match_similarity, position = similarity[pair, word], Matches.get_position(packed[pair, word])
    partner = encoded.tokens[encoded.starts[source[pair]] + position]
    weights = np.broadcast_to(weights, packed.shape)
    semantic, order = np.zeros((2, *packed.shape))
    is_above_cutoff = match_similarity >= settings.semantic_cutoff
    semantic[pair, word] = (
        is_above_cutoff * match_similarity * weights[pair, word] * weights[pair, partner]
    )
    order[pair, word] = (match_similarity >= settings.order_cutoff) * (position + 1)
    return semantic, order


def compute_li_similarities(
    encoded: EncodedSentences,
    matches: Matches,
    weights: Floats,
    a: Ints,
    b: Ints,
    settings: LiSettings,
) -> tuple[Floats, Floats]:
    """Return each pair's semantic (equation 6) and word-order (equation 9) similarity."""
    s1, r1 = build_joint_vectors(encoded, matches, weights, a, b, settings)
    s2, r2 = build_joint_vectors(encoded, matches, weights, b, a, settings)
    semantic = safe_divide((s1 * s2).sum(axis=1), _compute_norms(s1) * _compute_norms(s2))
    sum_norm = _compute_norms(r1 + r2)
    return semantic.clip(0, 1), safe_divide(sum_norm - _compute_norms(r1 - r2), sum_norm)


def _compute_norms(rows: Floats) -> Floats:
    norms: Floats = np.linalg.norm(rows, axis=1)
    return norms


@dataclass(frozen=True, slots=True)
class Li:
    vectors: WordVectors
    settings: LiSettings

    def score_pairs(self, sentences: Sentences, a: Ints, b: Ints) -> Scores:
        encoded, settings = EncodedSentences(sentences), self.settings
        floor = max(min(settings.semantic_cutoff, settings.order_cutoff), 1e-3)
        matches = match_words(
            encoded, compute_cosines(self.vectors.get_vectors(encoded.vocabulary)), floor
        )
        semantic, order = compute_li_similarities(
            encoded, matches, self._compute_weights(encoded, a, b), a, b, settings
        )
        score = settings.delta * semantic + (1 - settings.delta) * order
        return Scores.symmetric(score, semantic=semantic, order=order)

    def _compute_weights(self, encoded: EncodedSentences, a: Ints, b: Ints) -> Floats:
        if self.settings.weight == "information":
            return self.vectors.get_information(encoded.vocabulary)
        # The pair is the document. TF-IDF is scaled to 0-1 by the pair's Euclidean norm.
        counts = np.zeros(encoded.shape)
        np.add.at(counts, (encoded.sentence_index, encoded.tokens), 1)
        tfidf = (counts[a] + counts[b]) * self.vectors.get_idf_values(encoded.vocabulary)
        return 1 - safe_divide(tfidf, _compute_norms(tfidf)[:, None])
