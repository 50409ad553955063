"""Predict whether an editor would reject a sentence after the ones that a brief already has.

The model is logistic, and each feature belongs to one pair of sentences. The search therefore
gets the logit of every extension from three matrices.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.mlp import load_model_file, sigmoid
from newsmerge.nlp.discourse import is_telegraphic, starts_with_connective
from newsmerge.nlp.filler import load_filler_model
from newsmerge.summarization.brief.overlap import TermOverlap
from newsmerge.summarization.brief.scoring import SentenceScores

MODEL_FILE = "sentence_rejection.json"
_PREVIOUS_FEATURE_NAMES = (
    "bias",
    "key_fact_count",
    "salience",
    "opener",
    "excluded",
    "filler_logit",
    "is_telegraphic",
    "has_location",
    "transition_cost",
    "log_skip_distance",
    "opener_after_jump",
    "connective_after_jump",
)
_LEAD_FEATURE_NAMES = ("article_dissimilarity", "article_age")
_EARLIER_FEATURE_NAMES = ("count", "shared_numbers", "neighborhood", "cross_article_coverage")
FEATURE_NAMES = (*_PREVIOUS_FEATURE_NAMES, *_LEAD_FEATURE_NAMES, *_EARLIER_FEATURE_NAMES)
_SECONDS_PER_DAY = 86_400


@cache
def load_rejection_weights() -> Floats:
    return np.array(load_model_file(MODEL_FILE, FEATURE_NAMES)["weights"], np.float32)


@dataclass(frozen=True, slots=True)
class RejectionLogits:
    """The terms of each column's logit, by the row's position in the brief."""

    previous: Floats
    lead: Floats
    earlier: Floats
    """Summed over all the sentences before the column."""

    def predict_rejection(self, paths: Ints, is_chosen: Bools) -> Floats:
        """Return the probability for each sentence after each of `paths`, which are not empty."""
        logits = self.previous[paths[:, -1]] + self.lead[paths[:, 0]] + is_chosen @ self.earlier
        return sigmoid(logits)


class RejectionFeatures:
    """The features of each pair of `rows` of `scores`, in the groups of `RejectionLogits`."""

    def __init__(
        self,
        scores: SentenceScores,
        rows: Ints,
        terms: TermOverlap,
        is_contiguous: Bools,
        transition_costs: Floats,
    ) -> None:
        sentences, filler_model = [scores.sentences[row] for row in rows], load_filler_model()
        article, is_jump = scores.features.article[rows], ~is_contiguous
        is_switch = article[:, None] != article
        self._previous = _stack_columns(
            len(rows),
            1,
            scores.key_fact_count[rows],
            scores.salience[rows],
            scores.opener[rows],
            scores.excluded[rows],
            list(map(filler_model.compute_logit, sentences)),
            list(map(is_telegraphic, sentences)),
            [bool(sentence.locations) for sentence in sentences],
            transition_costs,
            np.log(np.maximum(rows - rows[:, None], 1)) * (is_jump & ~is_switch),
            is_jump * scores.opener[rows],
            is_jump * list(map(starts_with_connective, sentences)),
        )
        # An article whose own lead is unlike the brief's is often about another event.
        article_leads = np.where(is_switch, -1, scores.lead[rows]).argmax(axis=1)
        published = [sentence.article.published for sentence in sentences]
        days = np.array([time.timestamp() if time else np.nan for time in published])
        age = np.nan_to_num(days[:, None] - days) / _SECONDS_PER_DAY
        self._lead = _stack_columns(
            len(rows),
            is_switch * (1 - terms.get_feature("cosine")[:, article_leads]),
            np.sqrt(np.clip(age, 0, 1)),
        )
        self._earlier = _stack_columns(
            len(rows),
            1,
            terms.get_feature("shared_numbers"),
            terms.get_feature("neighborhood_cosine") ** 2,
            is_switch * terms.coverage.T**2,
        )

    def extract_example(self, path: list[int]) -> Floats:
        """Return `FEATURE_NAMES` for the last of `path`, which has two sentences or more."""
        *earlier, last = path
        return np.concatenate(
            [
                self._previous[:, earlier[-1], last],
                self._lead[:, earlier[0], last],
                self._earlier[:, earlier, last].sum(axis=1),
            ]
        )

    def compute_logits(self, weights: Floats) -> RejectionLogits:
        groups = self._previous, self._lead, self._earlier
        parts = np.split(weights, np.cumsum([len(group) for group in groups[:-1]]))
        return RejectionLogits(
            *(np.einsum("f,fij->ij", *pair) for pair in zip(parts, groups, strict=True))
        )


def _stack_columns(size: int, *columns: ArrayLike) -> Floats:
    """Broadcast each of `columns` to a square matrix of `size` rows."""
    features = np.empty((len(columns), size, size), np.float32)
    for index, values in enumerate(columns):
        features[index] = values
    return features
