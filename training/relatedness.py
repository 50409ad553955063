"""Fit the blend behind the Hindi score: `python -m training.relatedness DATA_DIRECTORY`.

No weight may be negative. Free weights fit the habits of one data set, and do worse on the others.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.stats import spearmanr

from newsmerge.arrays import Floats, Ints
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.similarity.align import compute_pair_features, load_model
from newsmerge.similarity.relatedness import WEIGHTS_FILE, ScoreBlend, compute_relatedness_features
from newsmerge.tuning.curves import Curve, Goal
from training.align import iter_alignments
from training.labels import Row, load_relatedness_labels, read_rows
from training.mlp import log_loss, save_model_file, split_folds

_RELATED, _STSB, _DPIL = range(3)
_PAIR_WEIGHTS = np.array([4, 0.5, 1])
_RELATED_DECAY = 300  # near-equal weights carry over best to a set that was left out
_PARAPHRASE_DECAY = 1
# A steep detector alone decides what is a paraphrase, and leaves the order of the rest alone.
_STEEPNESS = 5


def _load_tasks(data_directory: Path) -> list[list[Row]]:
    """Return each task's pairs, with a `target` in [0, 1]."""
    stsb, dpil = (
        read_rows(data_directory / f"public/{name}.jsonl") for name in ("stsb-hi", "dpil-train")
    )
    return [
        [row | {"target": row["grade"] / 9} for row in load_relatedness_labels(data_directory)],
        [row | {"target": row["score"] / 5} for row in stsb],
        [row | {"target": float(row["label"] == "P")} for row in dpil],
    ]


def _compute_features(rows: list[Row]) -> tuple[list[str], Floats]:
    batches, offset = [], 0
    for alignment, a, b in iter_alignments(rows, load_model("hi").importance):
        sentences = [
            tokenize_words(row[side]) for row in rows[offset : offset + len(a)] for side in "ab"
        ]
        overlaps = compute_pair_features(alignment, a, b).overlaps
        batches.append(compute_relatedness_features(sentences, alignment, overlaps, a, b))
        offset += len(a)
    return list(batches[0]), np.hstack([list(batch.values()) for batch in batches]).T


def _fit_nonnegative(x: Floats, target: Floats, task: Ints, decay: float) -> tuple[Floats, Floats]:
    """Fit non-negative logistic weights and an intercept per task."""
    mean, deviation, width = x.mean(axis=0), x.std(axis=0), x.shape[1]
    scaled = (x - mean) / deviation

    def compute_loss(flat: Floats) -> tuple[float, Floats]:
        weights, intercepts = flat[:width], flat[width:]
        loss, slope = log_loss(scaled @ weights + intercepts[task], target, _PAIR_WEIGHTS[task])
        by_task = np.bincount(task, slope, len(intercepts))
        gradient = np.r_[scaled.T @ slope + 2 * decay * weights, by_task]
        return loss + decay * float(weights @ weights), gradient

    bounds = [(0, np.inf)] * width + [(-np.inf, np.inf)] * len(_PAIR_WEIGHTS)
    best = minimize(
        compute_loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds
    ).x
    weights = best[:width] / deviation
    return weights, best[width:] - mean @ weights


def fit_blend(x: Floats, target: Floats, task: Ints) -> ScoreBlend:
    graded, dpil = task != _DPIL, task == _DPIL
    related, _ = _fit_nonnegative(x[graded], target[graded], task[graded], _RELATED_DECAY)
    paraphrase, intercepts = _fit_nonnegative(x[dpil], target[dpil], task[dpil], _PARAPHRASE_DECAY)
    bias = float(intercepts[_DPIL])
    return ScoreBlend(related / related.sum(), _STEEPNESS * paraphrase, _STEEPNESS * bias)


def _print_cross_validation(x: Floats, target: Floats, task: Ints) -> None:
    held_out, thresholds = np.zeros((2, len(x)))
    for train, test in split_folds([index % 5 for index in range(len(x))]):
        score = fit_blend(x[train], target[train], task[train])(x)
        seen = train[task[train] == _DPIL]
        held_out[test] = score[test]
        thresholds[test] = Curve.from_scores(score[seen], target[seen] == 1).choose_threshold(
            Goal("youden")
        )
    related, stsb = (
        spearmanr(held_out[task == t], target[task == t])[0] for t in (_RELATED, _STSB)
    )
    accuracy = np.mean(((held_out >= thresholds) == target)[task == _DPIL])
    print(
        f"Cross-validated: Spearman {related:.3f} on relatedness and {stsb:.3f} on STS Benchmark, "
        f"accuracy {accuracy:.3f} on DPIL's training pairs"
    )


def main(data_directory: Path) -> None:
    tasks = _load_tasks(data_directory)
    rows = [row for task_rows in tasks for row in task_rows]
    task = np.repeat(np.arange(len(tasks)), [len(task_rows) for task_rows in tasks])
    (names, x), target = _compute_features(rows), np.array([row["target"] for row in rows])
    _print_cross_validation(x, target, task)
    blend = fit_blend(x, target, task)
    weights = np.column_stack([blend.related, blend.paraphrase]).round(4).tolist()
    named = dict(zip(names, weights, strict=True))
    save_model_file(WEIGHTS_FILE, {"weights": named, "bias": round(blend.bias, 4)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
