"""Fit the papers' methods: `python -m training.papers DATA_DIRECTORY`.

Writes li's constants, the tag weights, and then each method's threshold, for both languages.
"""

import sys
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.stats import pearsonr

from newsmerge.arrays import Floats, Ints
from newsmerge.lang.tokenizers import get_tokenizer
from newsmerge.lang.vectors import load_vectors
from newsmerge.similarity.baselines.li import WEIGHTS, Li, LiSettings
from newsmerge.similarity.baselines.weighted_sum import WEIGHTINGS, SummedVectors
from newsmerge.similarity.method import Scores
from newsmerge.similarity.scorer import ScorerSettings
from newsmerge.similarity.word_matching import EncodedSentences
from newsmerge.tuning.curves import Curve, Goal, ThresholdMetrics
from newsmerge.tuning.pairs import LabelledPair
from newsmerge.tuning.tune import DropDecisions
from training.arabic import binarize_grades
from training.labels import Row, load_pair_labels, read_rows
from training.mlp import save_model_file, split_folds

TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN SCONJ SYM VERB X".split()  # noqa: SIM905
# The paper's example weights, to which the fit is drawn. Other tags start as prepositions do.
_PAPER_WEIGHTS = {"VERB": 0.4, "NOUN": 0.5, "PROPN": 0.7, "ADJ": 0.3, "NUM": 0.3, "ADV": 0.3}
_PRIOR_STRENGTH = 0.002
_CUTOFFS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_DELTAS = (0.6, 0.7, 0.8, 0.85, 0.9, 0.95)  # Li holds that meaning must outweigh order
_BATCH_PAIRS = 16

LiChoice = tuple[float, float, float, str]


def _tokenize_pairs(rows: Sequence[Row], lang: str) -> list[list[str]]:
    return [get_tokenizer(lang)(row[side]) for row in rows for side in "ab"]


def _score_with_li(sentences: list[list[str]], lang: str, settings: LiSettings) -> Scores:
    li, batches = Li(load_vectors(lang), settings), []
    for index in range(0, len(sentences), 2 * _BATCH_PAIRS):
        batch = sentences[index : index + 2 * _BATCH_PAIRS]
        a = np.arange(0, len(batch), 2)
        batches.append(li.score_pairs(batch, a, a + 1))
    return Scores.concatenate(batches)


def _build_li_objective(rows: Sequence[Row], lang: str) -> Callable[[LiChoice], float]:
    """Return an objective: Pearson's r on graded scores, or AUC on binary labels."""
    sentences, expected = _tokenize_pairs(rows, lang), np.array([row["score"] for row in rows])
    parts = {
        (weight, cut): _score_with_li(sentences, lang, LiSettings(1, cut, cut, weight)).parts
        for weight, cut in product(WEIGHTS, _CUTOFFS)
    }

    def evaluate_choice(choice: LiChoice) -> float:
        delta, semantic, order, weight = choice
        score = delta * parts[weight, semantic]["semantic"]
        score = score + (1 - delta) * parts[weight, order]["order"]
        return (
            Curve.from_scores(score, expected).auc
            if expected.dtype == bool
            else pearsonr(score, expected)[0]
        )

    return evaluate_choice


def fit_li(sets: Sequence[Sequence[Row]], lang: str) -> Row:
    """Return the constants with the best mean objective over `sets`."""
    objectives = [_build_li_objective(rows, lang) for rows in sets]

    def evaluate_choice(choice: LiChoice) -> float:
        return sum(objective(choice) for objective in objectives) / len(objectives)

    bests = [max(product(_DELTAS, _CUTOFFS, _CUTOFFS, [w]), key=evaluate_choice) for w in WEIGHTS]
    for choice in [(0.85, 0.2, 0.4, WEIGHTS[0]), *bests]:
        print(f"{lang} li {choice}: {evaluate_choice(choice):.3f}")
    names = ("delta", "semantic_cutoff", "order_cutoff", "weight")
    return dict(zip(names, max(bests, key=evaluate_choice), strict=True))


def _compute_tag_products(rows: Sequence[Row], lang: str, weighting: str) -> Floats:
    """Return each pair's dot products of per-tag sums: a with b, a with a, and b with b."""
    sentences = _tokenize_pairs(rows, lang)
    method, encoded = (
        SummedVectors(load_vectors(lang), lang, weighting, {}),
        EncodedSentences(sentences),
    )
    vectors, weights = method.compute_terms(encoded)
    tags = np.array([TAGS.index(tag) for tag in method.tag_sentences(sentences)])
    sums = np.zeros((len(sentences), len(TAGS), vectors.shape[1]), np.float32)
    np.add.at(sums, (encoded.sentence_index, tags), vectors[encoded.tokens] * weights[:, None])
    a, b = sums[::2], sums[1::2]
    return np.array([x @ y.transpose(0, 2, 1) for x, y in ((a, b), (a, a), (b, b))], float)


def fit_tag_weights(rows: Sequence[Row], lang: str, weighting: str) -> dict[str, float]:
    """Fit the tag weights that maximise Pearson's r, as in the paper."""
    products, expected = (
        _compute_tag_products(rows, lang, weighting),
        np.array([r["score"] for r in rows]),
    )
    start = np.log([_PAPER_WEIGHTS.get(tag, 0.1) for tag in TAGS])

    def compute_cosines(logs: Floats, subset: Floats) -> Floats:
        across, of_a, of_b = subset @ np.exp(logs) @ np.exp(logs)
        return np.asarray(across / np.sqrt(of_a * of_b + 1e-12)).clip(0, 1)

    def fit_subset(pairs: Ints) -> Floats:
        subset = products[:, pairs]

        def compute_loss(logs: Floats) -> float:
            penalty = _PRIOR_STRENGTH * ((logs - start) ** 2).sum()
            return float(
                penalty - np.corrcoef(compute_cosines(logs, subset), expected[pairs])[0, 1]
            )

        return np.asarray(minimize(compute_loss, start, method="L-BFGS-B", tol=1e-6).x)

    held_out = np.zeros(len(rows))
    for train, test in split_folds([index % 5 for index in range(len(rows))]):
        held_out[test] = compute_cosines(fit_subset(train), products[:, test])
    best = fit_subset(np.arange(len(rows)))
    fitted_correlation = pearsonr(compute_cosines(best, products), expected)[0]
    print(
        f"{lang} {weighting}: Pearson {fitted_correlation:.4f} as "
        f"fitted, {pearsonr(held_out, expected)[0]:.4f} cross-validated"
    )
    weights = np.exp(best - best.max())
    return dict(zip(TAGS, weights.round(3).tolist(), strict=True))


def fit_threshold(pairs: Sequence[LabelledPair], lang: str, method: str) -> float:
    """Return the method's threshold, or 1 if none meets the default goal."""
    decisions = DropDecisions.from_pairs(pairs, ScorerSettings(method, lang))
    threshold = round(
        Curve.from_scores(decisions.scores, decisions.safe).choose_threshold(Goal()) or 1.0, 4
    )
    metrics = ThresholdMetrics.from_predictions(decisions.scores >= threshold, decisions.safe)
    print(f"{lang} {method} {threshold}: {metrics}")
    return threshold


def main(data_directory: Path) -> None:
    dpil = [
        r | {"score": r["label"] == "P"}
        for r in read_rows(data_directory / "public/dpil-train.jsonl")
    ]
    msrvid = read_rows(data_directory / "public/sts2017-ar-msrvid.jsonl")
    news = read_rows(data_directory / "pairs/train.jsonl") + load_pair_labels(data_directory)
    repeats = [row | {"score": row["label"] == "same"} for row in news]
    save_model_file("li.json", {"hi": fit_li([dpil, repeats], "hi"), "ar": fit_li([msrvid], "ar")})
    graded = {"hi": read_rows(data_directory / "public/stsb-hi.jsonl"), "ar": msrvid}
    tag_weights = {
        lang: {name: fit_tag_weights(rows, lang, name) for name in ("pos", "idf-pos")}
        for lang, rows in graded.items()
    }
    save_model_file("tag_weights.json", tag_weights)
    labelled = {
        "hi": [LabelledPair(row["a"], row["b"], row["label"]) for row in news],
        "ar": binarize_grades(msrvid),
    }
    thresholds = {
        lang: {method: fit_threshold(pairs, lang, method) for method in ("li", *WEIGHTINGS)}
        for lang, pairs in labelled.items()
    }
    save_model_file("thresholds.json", thresholds)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
