"""Choose a threshold on labelled pairs, and cross-validate the choice.

Each pair is two decisions: may B be dropped for A, and A for B? They are counted as a digest
would make them, so a drop that a fact check forbids is never made.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from newsmerge.arrays import Bools, Floats
from newsmerge.errors import InputError
from newsmerge.model import Verdict
from newsmerge.similarity.scorer import METHODS, ScorerSettings, load_scorer
from newsmerge.tuning.curves import VETOED, Curve, Goal, ThresholdMetrics
from newsmerge.tuning.pairs import GradedPair, LabelledPair
from newsmerge.tuning.shrinkage import recalibrate_threshold, shrink_threshold

FOLDS = 5
MIN_PAIR_COUNT = 20
MIN_CLASS_SIZE = 5
# Li holds that meaning must outweigh order. Of equally good values, the nearest to his wins.
_DELTAS = sorted((step / 20 for step in range(11, 21)), key=lambda delta: abs(delta - 0.85))


def _get_allowed_drops(verdicts: Sequence[Verdict]) -> Bools:
    allowed = [(v in ("same", "a_covers_b"), v in ("same", "b_covers_a")) for v in verdicts]
    return np.array(allowed, bool).reshape(-1, 2)


@dataclass(frozen=True, slots=True)
class DropDecisions:
    """Scores and labels of shape (pairs, 2), one column per direction."""

    scores: Floats
    safe: Bools
    parts: Floats
    """Each pair's semantic and word-order similarity."""

    @classmethod
    def from_pairs(cls, pairs: Sequence[LabelledPair], settings: ScorerSettings) -> "DropDecisions":
        # With no threshold to pass, a verdict shows what the fact checks allow.
        scorer = load_scorer(replace(settings, threshold=0.0))
        compared = scorer.compare_pairs([(a, b) for a, b, _ in pairs])
        scores = np.array([(c.a_covers_b, c.b_covers_a) for c in compared])
        return cls(
            np.where(_get_allowed_drops([c.verdict for c in compared]), scores, VETOED),
            _get_allowed_drops([label for _, _, label in pairs]),
            np.array([(c.parts.get("semantic", 0), c.parts.get("order", 0)) for c in compared]),
        )

    def __getitem__(self, rows: Bools) -> "DropDecisions":
        return DropDecisions(self.scores[rows], self.safe[rows], self.parts[rows])

    def get_scores(self, delta: float | None) -> Floats:
        """Return the scores, or those that method `li` gives with `delta`."""
        if delta is None:
            return self.scores
        mixed = self.parts @ np.array([[delta], [1 - delta]])
        return np.where(np.isin(self.scores, (VETOED, 1)), self.scores, mixed)


@dataclass(frozen=True, slots=True)
class ThresholdSelector:
    """Selects a threshold and, for method `li`, a δ."""

    goal: Goal
    fit_delta: bool = False
    shipped: float | None = None
    """The threshold to shrink towards."""
    calibrated: bool = False
    """The scores are probabilities, and `shipped` was set for this goal."""

    def __call__(self, decisions: DropDecisions) -> tuple[float | None, float | None]:
        safe, delta = decisions.safe, None
        if self.shipped is not None and self.calibrated:
            return recalibrate_threshold(decisions.scores, safe, self.shipped), None
        if self.fit_delta:
            delta = max(
                _DELTAS, key=lambda delta: Curve.from_scores(decisions.get_scores(delta), safe).auc
            )
        chosen = Curve.from_scores(decisions.get_scores(delta), safe).choose_threshold(self.goal)
        if self.shipped is not None:
            chosen = shrink_threshold(1.0 if chosen is None else chosen, self.shipped, len(safe))
        return chosen, delta


@dataclass(frozen=True, slots=True)
class TuningResult:
    settings: ScorerSettings
    """With the chosen threshold, and δ if that was fitted."""
    goal: Goal
    cautious: bool
    pairs: int
    curve: Curve
    chosen: ThresholdMetrics
    """Cross-validated: each fifth is judged by what the other four chose."""
    current_threshold: float | None
    current: ThresholdMetrics | None
    """None for vectors that have no threshold yet."""


def _validate_label_counts(pairs: Sequence[LabelledPair]) -> None:
    repeats = int(_get_allowed_drops([label for _, _, label in pairs]).any(axis=1).sum())
    kinds = {
        "that repeat (same, a_covers_b or b_covers_a)": MIN_CLASS_SIZE - repeats,
        "that do not (different or conflict)": MIN_CLASS_SIZE - (len(pairs) - repeats),
    }
    shortfalls = {kind: count for kind, count in kinds.items() if count > 0}
    needed = max(MIN_PAIR_COUNT - len(pairs), sum(shortfalls.values()))
    if needed > 0:
        detail = " and ".join(f"{count} {kind}" for kind, count in shortfalls.items())
        raise InputError(
            f"Too few labelled pairs: {len(pairs)}. Label at least {needed} more"
            + (f", with {detail}." if detail else ".")
            + " `newsmerge review` asks about pairs."
        )


def _cross_validate(decisions: DropDecisions, selector: ThresholdSelector) -> ThresholdMetrics:
    # Stratify the folds by label.
    by_label = np.argsort(decisions.safe @ np.array([1, 2]), kind="stable")
    fold = np.argsort(by_label) % FOLDS
    dropped = np.zeros_like(decisions.safe)
    for held_out in (fold == number for number in range(FOLDS)):
        threshold, delta = selector(decisions[~held_out])
        dropped[held_out] = decisions[held_out].get_scores(delta) >= (
            1 if threshold is None else threshold
        )
    return ThresholdMetrics.from_predictions(dropped, decisions.safe)


def tune_threshold(
    pairs: Sequence[LabelledPair],
    settings: ScorerSettings,
    goal: Goal,
    cautious: bool = False,
    current: ScorerSettings | None = None,
) -> TuningResult:
    """Choose a threshold for `goal`, and compare it with that of `current` (default `settings`).

    A δ in `settings` is held fixed. If `cautious`, the result is shrunk towards the shipped
    threshold, provided that the shipped vectors are in use.
    """
    _validate_label_counts(pairs)
    current = current or settings
    cautious = cautious and settings.vectors is None
    selector = ThresholdSelector(
        goal,
        fit_delta=settings.method == "li" and settings.delta is None and not cautious,
        shipped=load_scorer(replace(settings, threshold=None)).threshold if cautious else None,
        calibrated=(settings.method, settings.lang, goal) == ("align", "hi", Goal()),
    )
    decisions = DropDecisions.from_pairs(pairs, settings)
    threshold, delta = selector(decisions)
    curve = Curve.from_scores(decisions.get_scores(delta), decisions.safe)
    if threshold is None:
        best = (curve.precision * curve.is_reachable).max()
        raise InputError(
            f"No threshold of {settings.method} meets the goal ({goal}) on these pairs; the best "
            f"precision is {best:.2f}. Lower --precision, or choose another --method."
        )
    current_threshold = current_metrics = None
    if current.vectors is None or current.threshold is not None:
        current_threshold = load_scorer(current).threshold
        current_scores = decisions.get_scores(
            None if current.delta == settings.delta else current.delta
        )
        current_metrics = ThresholdMetrics.from_predictions(
            current_scores >= current_threshold, decisions.safe
        )
    chosen = replace(settings, threshold=threshold, delta=delta or settings.delta)
    validated = _cross_validate(decisions, selector)
    return TuningResult(
        chosen, goal, cautious, len(pairs), curve, validated, current_threshold, current_metrics
    )


@dataclass(frozen=True, slots=True)
class Correlation:
    method: str
    pearson: float
    spearman: float


def compute_correlations(
    pairs: Sequence[GradedPair], settings: ScorerSettings, methods: Sequence[str] = METHODS
) -> list[Correlation]:
    """Return the correlation of each method's score with the graded scores."""
    from scipy.stats import pearsonr, spearmanr

    if (needed := MIN_CLASS_SIZE - len(pairs)) > 0:
        raise InputError(f"Too few scores: {len(pairs)} pairs. Score at least {needed} more.")
    graded = [score for _, _, score in pairs]
    if len(set(graded)) == 1:
        raise InputError("Every pair has the same score. At least 1 more, with another, is needed.")
    texts = [(a, b) for a, b, _ in pairs]
    correlations = []
    for method in methods:
        scores = load_scorer(replace(settings, method=method)).score_pairs(texts).score
        measures = (
            float(measure(scores, graded)[0]) if np.ptp(scores) else 0.0
            for measure in (pearsonr, spearmanr)
        )
        correlations.append(Correlation(method, *measures))
    return correlations
