"""ROC and precision-recall curves, and the threshold that each goal picks on them."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import auc, precision_recall_curve, roc_curve

from newsmerge.arrays import Bools, Floats, safe_divide
from newsmerge.errors import UsageError

GOALS = ("precision", "youden", "f1")
VETOED = -1.0
"""The score of a drop that a fact check forbids: under every threshold."""


@dataclass(frozen=True, slots=True)
class Goal:
    by: str = "precision"
    precision: float = 0.9
    """High, since a wrong drop loses a fact and a missed one only repeats it."""

    def __post_init__(self) -> None:
        if self.by not in GOALS:
            raise UsageError(f"The goal must be one of {', '.join(GOALS)}, not {self.by!r}.")
        if not 0 < self.precision <= 1:
            raise UsageError(f"The precision must be above 0 and at most 1, not {self.precision}.")

    def __str__(self) -> str:
        names = {"youden": "Youden's J", "f1": "F1"}
        return names.get(self.by, f"precision {self.precision:.2f}")


@dataclass(frozen=True, slots=True)
class ThresholdMetrics:
    precision: float | None
    """None where nothing was dropped."""
    recall: float
    false_positive_rate: float

    @classmethod
    def from_predictions(cls, dropped: Bools, safe: Bools) -> "ThresholdMetrics":
        return cls(
            float(safe[dropped].mean()) if dropped.any() else None,
            float(dropped[safe].mean()),
            float(dropped[~safe].mean()),
        )


@dataclass(frozen=True, slots=True)
class Curve:
    """One point per distinct score, in descending order of score."""

    scores: Floats
    precision: Floats
    recall: Floats
    false_positive_rate: Floats

    @classmethod
    def from_scores(cls, scores: Floats, safe: Bools) -> "Curve":
        labels, values = safe.ravel(), scores.ravel()
        false_positive_rate, recall, thresholds = roc_curve(labels, values, drop_intermediate=False)
        precision, _, _ = precision_recall_curve(labels, values)
        # Each function adds an end point that belongs to no score.
        return cls(thresholds[1:], precision[-2::-1], recall[1:], false_positive_rate[1:])

    @property
    def is_reachable(self) -> Bools:
        """True for the points that a threshold can reach."""
        return self.scores > VETOED

    @property
    def auc(self) -> float:
        return float(auc(np.r_[0, self.false_positive_rate], np.r_[0, self.recall]))

    def choose_threshold(self, goal: Goal) -> float | None:
        """Return the midpoint of the best point's score and the next, or None if none qualifies."""
        objective = {
            "precision": self.recall * (self.precision >= goal.precision),
            "youden": self.recall - self.false_positive_rate,
            "f1": safe_divide(2 * self.precision * self.recall, self.precision + self.recall),
        }[goal.by] * self.is_reachable
        best = int(objective.argmax())
        if objective[best] <= 0:
            return None
        return float(self.scores[self.is_reachable][best : best + 2].mean())
