"""What `tune` learns from 20, 100 and 500 answers: `python -m benchmarks.learning DATA_DIRECTORY`.

The training pairs play the editor, and the check pairs are the test. A run is worse if it loses
recall without gaining precision that was lacking, or takes precision under the target.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from newsmerge.similarity.scorer import ScorerSettings, load_scorer
from newsmerge.tuning.curves import Goal, ThresholdMetrics
from newsmerge.tuning.pairs import read_labels
from newsmerge.tuning.tune import DropDecisions, ThresholdSelector

ANSWERS = (20, 100, 500)
RUNS = 200


def is_worse(new: ThresholdMetrics, old: ThresholdMetrics, target: float) -> bool:
    precision, before = new.precision or 1.0, old.precision or 1.0
    lost_recall = new.recall < old.recall and not before < min(precision, target)
    return lost_recall or precision < min(before, target)


def make_stricter(decisions: DropDecisions) -> DropDecisions:
    """Simulate an editor who rejects safe drops with probability 1 - score."""
    agrees = np.random.default_rng(1).random(decisions.safe.shape) < decisions.scores
    return replace(decisions, safe=decisions.safe & agrees)


def simulate_tuning(name: str, editor: DropDecisions, test: DropDecisions, shipped: float) -> None:
    goal, random = Goal(), np.random.default_rng(0)
    before = ThresholdMetrics.from_predictions(test.scores >= shipped, test.safe)
    print(f"| {name} | 0 | shipped | {before.precision:.3f} | {before.recall:.3f} | | |")
    selectors = {
        "cautious": ThresholdSelector(goal, shipped=shipped, calibrated=True),
        "plain": ThresholdSelector(goal),
    }
    for answers in ANSWERS:
        samples = [editor[random.permutation(len(editor.safe)) < answers] for _ in range(RUNS)]
        for mode, selector in selectors.items():
            thresholds = np.array([selector(sample)[0] or 1.0 for sample in samples])
            outcomes = [
                ThresholdMetrics.from_predictions(test.scores >= threshold, test.safe)
                for threshold in thresholds
            ]
            precision = np.mean([outcome.precision or 1.0 for outcome in outcomes])
            recall = np.mean([outcome.recall for outcome in outcomes])
            means = f"{precision:.3f} | {recall:.3f}"
            worse = sum(is_worse(outcome, before, goal.precision) for outcome in outcomes)
            moved = (thresholds != shipped).sum()
            print(f"| {name} | {answers} | {mode} | {means} | {moved} | {worse} |")


def main(data: Path) -> None:
    settings = ScorerSettings()
    editor, test = (
        DropDecisions.from_pairs(read_labels(data / f"pairs/{part}.jsonl")[0], settings)
        for part in ("train", "check")
    )
    shipped = load_scorer(settings).threshold
    print(f"| Editor | Answers | Choice | Precision | Recall | Moved, of {RUNS} | Worse |")
    print("|---" * 7 + "|")
    simulate_tuning("as labelled", editor, test, shipped)
    simulate_tuning("stricter", make_stricter(editor), make_stricter(test), shipped)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
