"""Fit the Hindi `align` model: `python -m training.align DATA_DIRECTORY`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.metrics import precision_recall_curve, roc_auc_score

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.consistency.checks import compare_facts
from newsmerge.lang.base import load_language
from newsmerge.lang.vectors import load_vectors
from newsmerge.mlp import Mlp
from newsmerge.nlp.document import annotate_sentence
from newsmerge.similarity.align import (
    FEATURE_NAMES,
    PairFeatures,
    compute_pair_features,
    extract_content_terms,
)
from newsmerge.similarity.scorer import RESTATEMENT_THRESHOLD
from newsmerge.similarity.word_alignment import Alignment, compute_match_strength
from newsmerge.similarity.word_features import WORD_FEATURE_COUNT, build_word_features
from training.labels import Row, load_pair_labels, read_rows
from training.mlp import fit_network, log_loss, save_model_file, split_folds

PRECISION = 0.90
_BATCH_PAIRS = 16
_IMPORTANCE_DECAY = 3.0
_VETOED_WEIGHT = 0.3  # a pair that the fact checks stop says less about where to draw the line


def iter_alignments(
    rows: Sequence[Row], importance: Floats, lang: str = "hi"
) -> Iterator[tuple[Alignment, Ints, Ints]]:
    language = load_language(lang)
    for index in range(0, len(rows), _BATCH_PAIRS):
        sentences = [
            extract_content_terms(language, language.tokenize(row[side]))
            for row in rows[index : index + _BATCH_PAIRS]
            for side in "ab"
        ]
        a = np.arange(0, len(sentences), 2)
        yield Alignment(sentences, load_vectors(lang), importance), a, a + 1


def compute_features(rows: Sequence[Row], importance: Floats, lang: str = "hi") -> PairFeatures:
    batches = [compute_pair_features(*batch) for batch in iter_alignments(rows, importance, lang)]
    return PairFeatures(
        *(np.vstack([getattr(batch, name) for batch in batches]) for name in PairFeatures.__slots__)
    )


def get_drop_targets(rows: Sequence[Row]) -> Bools:
    """Return two rows: whether b may be dropped for a, and whether a may be dropped for b."""
    directions = ("a_covers_b", "b_covers_a")
    return np.array(
        [[row["label"] in ("same", direction) for row in rows] for direction in directions]
    )


def fit_importance(rows: Sequence[Row]) -> Floats:
    """Fit the word weights under which unmatched words best predict a lack of coverage."""
    row_by_word: dict[str, int] = {}
    word_features: list[Floats] = []
    cells, offset = [], 0
    for alignment, a, b in iter_alignments(rows, np.zeros(WORD_FEATURE_COUNT)):
        batch_features = np.hstack(
            [build_word_features(alignment.idf, alignment.kinds), alignment.rows]
        )
        for word, row in zip(alignment.group.vocabulary, batch_features, strict=True):
            if row_by_word.setdefault(word, len(row_by_word)) == len(word_features):
                word_features.append(row)
        column = np.array([row_by_word[word] for word in alignment.group.vocabulary])
        for direction, (source, target_rows) in enumerate([(b, a), (a, b)]):
            tokens = alignment.build_token_batch(source)
            missing = 1 - compute_match_strength(
                alignment.similarity[target_rows[tokens.sentence_index], tokens.word]
            )
            cells.append(
                [
                    missing,
                    direction * len(rows) + offset + tokens.sentence_index,
                    column[tokens.word],
                ]
            )
        offset += len(a)
    missing, *coordinates = (np.concatenate(part) for part in zip(*cells, strict=True))
    unmatched, present = (
        csr_array((v, tuple(coordinates))) for v in (missing, np.ones(len(missing)))
    )
    x, target = np.array(word_features, float), get_drop_targets(rows).ravel().astype(float)
    decay = np.r_[
        np.full(WORD_FEATURE_COUNT, 0.3),
        np.full(x.shape[1] - WORD_FEATURE_COUNT, _IMPORTANCE_DECAY),
    ]

    def compute_loss(flat: Floats) -> tuple[float, Floats]:
        (bias, by_sum, by_share), theta = flat[:3], flat[3:]
        weight = np.exp(x @ theta)
        unmatched_mass, mass = unmatched @ weight, present @ weight
        logit = bias - by_sum * np.log1p(unmatched_mass) - by_share * unmatched_mass / mass
        loss, slope = log_loss(logit, target, np.ones(len(target)))
        per_weight = unmatched.T @ (-slope * (by_sum / (1 + unmatched_mass) + by_share / mass))
        per_weight += present.T @ (slope * by_share * unmatched_mass / mass**2)
        head = [slope.sum(), -slope @ np.log1p(unmatched_mass), -slope @ (unmatched_mass / mass)]
        gradient = np.r_[head, x.T @ (per_weight * weight) + 2 * decay * theta]
        return loss + float(decay @ theta**2), gradient

    start = np.r_[2, 2, 2, np.zeros(x.shape[1])]
    best = minimize(compute_loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x[3:]
    # An average word of running text weighs 1.
    best[0] -= np.log((present @ np.exp(x @ best)).sum() / present.sum())
    return np.array(best, np.float32)


def _check_pairs(rows: Sequence[Row]) -> tuple[Bools, Bools]:
    """Return, per direction, whether the checks allow the drop and whether it is a restatement."""
    language = load_language()
    results = [
        compare_facts(annotate_sentence(row["a"], language), annotate_sentence(row["b"], language))
        for row in rows
    ]
    allowed = np.array([(result.a_may_cover_b, result.b_may_cover_a) for result in results]).T
    return allowed, np.array([(result.a_restates_b, result.b_restates_a) for result in results]).T


def _stack_directions(features: PairFeatures) -> Floats:
    return np.array([features.a_over_b, features.b_over_a])


def fit_coverage_model(rows: list[Row], natural_count: int) -> Row:
    """Fit the directional model, and its threshold from scores cross-validated by day.

    Only the first `natural_count` rows set the threshold; the others were sampled as hard cases.
    """
    target, (allowed, restated) = get_drop_targets(rows), _check_pairs(rows)
    weight = np.where(allowed, 1, _VETOED_WEIGHT)
    split = split_folds([row["day"] for row in rows])
    # Features from word weights that never saw the pair, or the network would over-trust them.
    unseen = [
        _stack_directions(
            compute_features([rows[i] for i in test], fit_importance([rows[i] for i in train]))
        )
        for train, test in split
    ]
    x = np.hstack(unseen)[:, np.argsort(np.concatenate([test for _, test in split]))]

    def fit_subset(pairs: Ints) -> Mlp:
        labels = target[:, pairs].ravel().astype(float)
        return fit_network(np.vstack([*x[:, pairs]]), labels, weight[:, pairs].ravel(), decay=10)

    held_out = np.zeros(target.shape)
    for train, test in split:
        held_out[:, test] = fit_subset(train)(x[:, test])
    truth = target[:, :natural_count].ravel()
    decided = np.maximum(held_out * allowed, RESTATEMENT_THRESHOLD * restated)[
        :, :natural_count
    ].ravel()
    precision, recall, thresholds = precision_recall_curve(truth, decided)
    index = int(np.argmax(precision >= PRECISION))
    print(
        f"{natural_count} pairs, cross-validated by day: "
        f"AUC {roc_auc_score(truth, held_out[:, :natural_count].ravel()):.3f}, "
        f"precision {precision[index]:.3f} and recall {recall[index]:.3f} "
        f"at {thresholds[index]:.3f}"
    )
    return {
        "covers": fit_subset(np.arange(len(rows))).to_weights(),
        "threshold": round(thresholds[index], 3),
    }


def main(data_directory: Path) -> None:
    natural_count = read_rows(data_directory / "pairs/train.jsonl")
    news = natural_count + load_pair_labels(data_directory)
    importance = fit_importance(news)
    model = {
        "feature_names": FEATURE_NAMES,
        "importance": importance.astype(float).round(5).tolist(),
        **fit_coverage_model(news, len(natural_count)),
    }
    save_model_file("align_hi.json", model)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
