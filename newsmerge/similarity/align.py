"""The default scoring method: word alignment, with a coverage model for each direction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from newsmerge.arrays import Floats, Ints, safe_divide
from newsmerge.lang.base import Language
from newsmerge.mlp import Mlp, load_model_file
from newsmerge.similarity.arabic_senses import compute_sense_features
from newsmerge.similarity.baselines.li import LiSettings, compute_li_similarities
from newsmerge.similarity.method import Scores, Sentences
from newsmerge.similarity.relatedness import (
    blend_features,
    compute_pair_cosines,
    compute_relatedness_features,
)
from newsmerge.similarity.word_alignment import Alignment, select_content_terms

_LI_SETTINGS = LiSettings(semantic_cutoff=0.3, order_cutoff=0.4)
_SENTENCE_FEATURE_NAMES = (
    "unmatched_share",
    "inexact_share",
    "log_unmatched_mass",
    "log_unmatched_run_mass",
    "unmatched_quantities",
    "max_unmatched_weight",
    "is_last_word_unmatched",
    "phrase_share",
    "log_mass",
    "log_length",
    "matched_idf_share",
)
FEATURE_NAMES = (
    *(f"{side}_{name}" for side in ("covered", "covering") for name in _SENTENCE_FEATURE_NAMES),
    "semantic",
    "order",
    "idf_sum_cosine",
    "weighted_sum_cosine",
)


@dataclass(frozen=True, slots=True)
class AlignModel:
    importance: Floats
    """Weights of a word's features, then of its vector, giving its log importance."""
    coverage_mlp: Mlp
    """From `PairFeatures.a_over_b`, the probability that b may be dropped for a."""
    sense_weights: dict[str, float] | None
    """The weight of each of the sense features. None for Hindi, which has a `ScoreBlend`."""
    threshold: float


@cache
def load_model(lang: str) -> AlignModel:
    weights = load_model_file(f"align_{lang}.json", FEATURE_NAMES)
    return AlignModel(
        np.array(weights["importance"], np.float32),
        Mlp.from_weights(weights["covers"]),
        weights.get("similar"),
        weights["threshold"],
    )


@dataclass(frozen=True, slots=True)
class PairFeatures:
    """Features of sentence pairs, one row per pair."""

    a_unmatched: Floats
    b_unmatched: Floats
    shared: Floats
    """Li's semantic and word-order similarities first."""

    @property
    def a_over_b(self) -> Floats:
        return np.hstack([self.b_unmatched, self.a_unmatched, self.shared])

    @property
    def b_over_a(self) -> Floats:
        return np.hstack([self.a_unmatched, self.b_unmatched, self.shared])

    @property
    def overlaps(self) -> dict[str, Floats]:
        """Return the features that the Hindi relatedness score also uses."""
        matched = self.a_unmatched[:, -1], self.b_unmatched[:, -1]
        return {
            "lesser_share": np.minimum(*matched),
            "greater_share": np.maximum(*matched),
            "semantic": self.shared[:, 0],
            "order": self.shared[:, 1],
            "idf_sum": self.shared[:, 2],
            "weighted_sum": self.shared[:, 3],
        }


def compute_pair_features(alignment: Alignment, a: Ints, b: Ints) -> PairFeatures:
    encoded, idf = alignment.group, alignment.idf
    tokens = alignment.build_token_batch(np.concatenate([a, b]))
    cells = np.concatenate([b, a])[tokens.sentence_index], tokens.word
    similarity = alignment.similarity[cells]
    token_idf = idf[tokens.word]
    unmatched = np.vstack(
        [
            tokens.compute_unmatched_features(similarity[None]),
            tokens.compute_phrase_share(alignment.matches.packed[cells]),
            np.log(tokens.mass),
            np.log(tokens.lengths),
            safe_divide(
                tokens.sum_by_sentence(similarity * token_idf), tokens.sum_by_sentence(token_idf)
            ),
        ]
    ).T
    shared = [*compute_li_similarities(encoded, alignment.matches, idf, a, b, _LI_SETTINGS)]
    for weights in (idf, alignment.weights):
        summed = encoded.build_matrix(weights[encoded.tokens]) @ alignment.rows
        shared.append(compute_pair_cosines(summed, a, b))
    return PairFeatures(unmatched[: len(a)], unmatched[len(a) :], np.array(shared).T)


def extract_content_terms(language: Language, tokens: Sequence[str]) -> list[str]:
    """Return the terms of a sentence that `Alignment` matches."""
    return select_content_terms(language.canonicalize(tokens), language.function_words)


@dataclass(frozen=True, slots=True)
class Align:
    language: Language
    model: AlignModel

    def score_pairs(self, sentences: Sentences, a: Ints, b: Ints) -> Scores:
        content_terms = [extract_content_terms(self.language, tokens) for tokens in sentences]
        alignment = Alignment(content_terms, self.language.vectors, self.model.importance)
        features = compute_pair_features(alignment, a, b)
        if self.model.sense_weights is None:
            score = blend_features(
                compute_relatedness_features(sentences, alignment, features.overlaps, a, b)
            )
        else:
            sense_features = compute_sense_features(alignment, a, b)
            score = np.sum(
                [w * sense_features[name] for name, w in self.model.sense_weights.items()], axis=0
            )
        return Scores(
            score,
            self.model.coverage_mlp(features.a_over_b),
            self.model.coverage_mlp(features.b_over_a),
            {"semantic": features.shared[:, 0], "order": features.shared[:, 1]},
        )
