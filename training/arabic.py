"""Fit the Arabic `align` model: `python -m training.arabic DATA_DIRECTORY`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import nnls
from scipy.stats import pearsonr

from newsmerge.arrays import Floats, Ints
from newsmerge.mlp import Mlp
from newsmerge.similarity.align import FEATURE_NAMES
from newsmerge.similarity.arabic_senses import compute_sense_features
from newsmerge.similarity.word_features import WORD_FEATURE_COUNT
from newsmerge.tuning.curves import Curve, Goal, ThresholdMetrics
from newsmerge.tuning.pairs import LabelledPair
from training.align import compute_features, get_drop_targets, iter_alignments
from training.labels import LABELS_DIRECTORY, Row, read_rows
from training.mlp import fit_network, save_model_file, split_folds

# SemEval's "roughly equivalent". Higher grades are too few for any method to reach precision 0.90.
_EQUIVALENT = 3


def binarize_grades(rows: Sequence[Row]) -> list[LabelledPair]:
    return [
        LabelledPair(row["a"], row["b"], "same" if row["score"] >= _EQUIVALENT else "different")
        for row in rows
    ]


def _build_importance() -> Floats:
    """Weight words by IDF alone, since there are too few labels to learn the weights."""
    importance = np.zeros(WORD_FEATURE_COUNT, np.float32)
    importance[:2] = -0.7, 1.0
    return importance


def _fit_weights(x: Floats, grades: Floats, source: Ints) -> Floats:
    """Fit non-negative least squares with an intercept per source. The weights sum to 1."""
    table = np.column_stack([x, grades])
    for source_index in np.unique(source):
        table[source == source_index] -= table[source == source_index].mean(axis=0)
    weights: Floats = nnls(table[:, :-1], table[:, -1])[0]
    return weights / float(weights.sum())


def fit_sense_weights(sources: dict[str, list[Row]]) -> dict[str, float]:
    rows = [row for source_rows in sources.values() for row in source_rows]
    source = np.repeat(
        np.arange(len(sources)), [len(source_rows) for source_rows in sources.values()]
    )
    batches = [
        compute_sense_features(*batch) for batch in iter_alignments(rows, _build_importance(), "ar")
    ]
    x = np.hstack([list(batch.values()) for batch in batches]).T
    grades, held_out = np.array([row["score"] for row in rows]), np.zeros(len(rows))
    for train, test in split_folds([index % 5 for index in range(len(rows))]):
        held_out[test] = x[test] @ _fit_weights(x[train], grades[train], source[train])
    for index, name in enumerate(sources):
        correlation = pearsonr(held_out[source == index], grades[source == index])[0]
        print(f"align on {name}: Pearson {correlation:.3f} cross-validated")
    return dict(zip(batches[0], _fit_weights(x, grades, source).round(4).tolist(), strict=True))


def fit_coverage_model(msrvid: list[Row], news: list[Row]) -> Row:
    """Fit the directional model. Arabic has no directional labels, so Hindi pairs supply them."""
    arabic = compute_features(msrvid, _build_importance(), "ar")
    hindi = compute_features(news, _build_importance())
    directions = np.array([arabic.a_over_b, arabic.b_over_a])
    same = np.array([[pair.label == "same" for pair in binarize_grades(msrvid)]] * 2)

    def fit_subset(pairs: Sequence[int]) -> Mlp:
        features = np.vstack([*directions[:, pairs], hindi.a_over_b, hindi.b_over_a])
        target = np.r_[same[:, pairs].ravel(), get_drop_targets(news).ravel()]
        return fit_network(features, target.astype(float), units=0)

    held_out = np.zeros(same.shape)
    for train, test in split_folds([index % 5 for index in range(len(msrvid))]):
        held_out[:, test] = fit_subset(train)(directions[:, test])
    threshold = round(Curve.from_scores(held_out, same).choose_threshold(Goal()) or 1.0, 4)
    print(
        f"align {threshold}, cross-validated:",
        ThresholdMetrics.from_predictions(held_out >= threshold, same),
    )
    return {"covers": fit_subset(range(len(msrvid))).to_weights(), "threshold": threshold}


def main(data_directory: Path) -> None:
    msrvid, msrpar = (
        read_rows(data_directory / f"public/sts2017-ar-msr{n}.jsonl") for n in ("vid", "par")
    )
    captions = read_rows(LABELS_DIRECTORY / "arabic.jsonl")
    model = {
        "feature_names": FEATURE_NAMES,
        "importance": _build_importance().astype(float).round(5).tolist(),
        "similar": fit_sense_weights({"MSRvid": msrvid, "MSRpar": msrpar, "captions": captions}),
        **fit_coverage_model(msrvid, read_rows(data_directory / "pairs/train.jsonl")),
    }
    save_model_file("align_ar.json", model)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
