"""Shrink a threshold towards the shipped one when there are few labels."""

import numpy as np

from newsmerge.arrays import Bools, Floats
from newsmerge.mlp import sigmoid

# The shipped threshold counts for this many answers.
_PRIOR_LABEL_COUNT = 300
# Scores lower than this are never near a threshold, and say nothing about where it belongs.
_MIN_INFORMATIVE_SCORE = 0.3
_STANDARD_ERRORS = 3.0
_SHIFTS = np.linspace(-4, 4, 161)


def shrink_threshold(chosen: float, shipped: float, label_count: int) -> float:
    return shipped + (chosen - shipped) * label_count / (label_count + _PRIOR_LABEL_COUNT)


def _compute_logit(probability: Floats) -> Floats:
    bounded = probability.clip(1e-3, 1 - 1e-3)
    return np.asarray(np.log(bounded / (1 - bounded)))


def recalibrate_threshold(probabilities: Floats, safe: Bools, shipped: float) -> float:
    """Shift the `shipped` threshold by the editor's statistically significant bias.

    `probabilities` are the model's estimates that each drop is safe. The bias is one offset of
    their log-odds, and the smallest offset consistent with the labels is used. Unlike precision
    on the labelled pairs, this does not depend on how the pairs were sampled.
    """
    is_informative = probabilities >= _MIN_INFORMATIVE_SCORE
    shifted = _compute_logit(probabilities[is_informative]) + _SHIFTS[:, None]
    # Half the deviance, since a pair's two directions are hardly two answers.
    deviance = np.logaddexp(0, np.where(safe[is_informative], -shifted, shifted)).sum(axis=1)
    plausible = _SHIFTS[deviance <= deviance.min() + _STANDARD_ERRORS**2]
    shift = plausible[np.abs(plausible).argmin()]
    if np.isclose(shift, 0):
        return shipped
    return float(sigmoid(_compute_logit(np.array(shipped)) - shift))
