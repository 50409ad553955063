"""Score sentence pairs beside peer methods: `python -m benchmarks.pairs DATA_DIRECTORY`.

The encoders need the `bench` extra. Speeds are in processor time, all from this one run.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import pearsonr, spearmanr

from newsmerge.arrays import Floats
from newsmerge.embeddings.teachers import LABSE, MINILM, Teacher
from newsmerge.lang.tokenizers import get_tokenizer
from newsmerge.similarity.scorer import METHODS, ScorerSettings, load_scorer
from newsmerge.tuning.curves import Curve, Goal, ThresholdMetrics
from newsmerge.tuning.pairs import LabelledPair
from newsmerge.tuning.tune import DropDecisions
from training.align import get_drop_targets
from training.labels import Row, read_rows

Score = Callable[[Sequence[Row], str], Floats]
"""From pairs and their language to a score for each."""

COLUMNS = ("recall at 0.90", "DPIL accuracy", "SemRel ρ", "MSRvid r", "STS 2017 r")


def score_word_overlap(rows: Sequence[Row], lang: str) -> Floats:
    sets = ([set(get_tokenizer(lang)(row[side])) for side in "ab"] for row in rows)
    return np.array([len(a & b) / max(len(a | b), 1) for a, b in sets])


def score_with_encoder(teacher: Teacher, rows: Sequence[Row], lang: str) -> Floats:
    vectors = teacher.encode([row[side] for row in rows for side in "ab"])
    return np.asarray((vectors[::2] * vectors[1::2]).sum(axis=1))


def score_with_method(method: str, rows: Sequence[Row], lang: str) -> Floats:
    return (
        load_scorer(ScorerSettings(method, lang))
        .score_pairs([(r["a"], r["b"]) for r in rows])
        .score
    )


def compute_best_recall(curve: Curve) -> float:
    """Return the recall at the best threshold for these pairs, as for every method."""
    return float((curve.recall * curve.is_reachable * (curve.precision >= Goal().precision)).max())


def score_public_sets(score: Score, public: Path) -> list[float]:
    train, test = (read_rows(public / f"dpil-{part}.jsonl") for part in ("train", "test"))
    is_train, is_test = (np.array([row["label"] == "P" for row in rows]) for rows in (train, test))
    threshold = (
        Curve.from_scores(score(train, "hi"), is_train).choose_threshold(Goal("youden")) or 1.0
    )
    metrics = [float(np.mean((score(test, "hi") >= threshold) == is_test))]
    for name, lang, measure in (
        ("semrel-hi", "hi", spearmanr),
        ("sts2017-ar-msrvid", "ar", pearsonr),
        ("sts2017-ar-test", "ar", pearsonr),
    ):
        rows = read_rows(public / f"{name}.jsonl")
        metrics.append(measure(score(rows, lang), [row["score"] for row in rows])[0])
    return metrics


def print_quality(data: Path, peers: dict[str, Score]) -> None:
    check = read_rows(data / "pairs/check.jsonl")
    print("| Method |", " | ".join(COLUMNS), "| at the shipped threshold: precision, recall |")
    print("|---" * (len(COLUMNS) + 2) + "|")

    def print_row(name: str, score: Score, curve: Curve, shipped: str) -> None:
        metrics = [compute_best_recall(curve), *score_public_sets(score, data / "public")]
        print(f"| {name} |", " | ".join(f"{f:.3f}" for f in metrics), f"| {shipped} |", flush=True)

    for method in METHODS:
        settings = ScorerSettings(method)
        decisions = DropDecisions.from_pairs(
            [LabelledPair(r["a"], r["b"], r["label"]) for r in check], settings
        )
        shipped_metrics = ThresholdMetrics.from_predictions(
            decisions.scores >= load_scorer(settings).threshold, decisions.safe
        )
        curve = Curve.from_scores(decisions.scores, decisions.safe)
        print_row(
            method,
            partial(score_with_method, method),
            curve,
            f"{shipped_metrics.precision or 0:.3f}, {shipped_metrics.recall:.3f}",
        )
    for name, score in peers.items():
        print_row(
            name,
            score,
            Curve.from_scores(np.tile(score(check, "hi"), (2, 1)), get_drop_targets(check)),
            "",
        )


def print_speed(data: Path) -> None:
    """Print pairs per CPU second, after a warm-up. Ours includes the checks and the verdict."""
    from sentence_transformers import SentenceTransformer

    warm, pairs = (
        [(row["a"], row["b"]) for row in read_rows(data / f"public/dpil-{part}.jsonl")[:size]]
        for part, size in (("train", 50), ("test", 900))
    )
    minilm = SentenceTransformer(MINILM, device="cpu")

    def measure_rate(process_pairs: Callable[[list[tuple[str, str]]], object]) -> float:
        process_pairs(warm)
        start = time.process_time()
        process_pairs(pairs)
        return len(pairs) / (time.process_time() - start)

    peer = measure_rate(lambda batch: minilm.encode([text for pair in batch for text in pair]))
    for method in ("align", "li"):
        own_rate = measure_rate(load_scorer(ScorerSettings(method)).compare_pairs)
        print(f"Pairs a second: {method} {own_rate:,.0f}, {own_rate / peer:.1f} times MiniLM")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--cache", type=Path, help="a directory in which to keep the encoders' output"
    )
    parser.add_argument("--no-encoders", action="store_true", help="leave out LaBSE and MiniLM")
    args = parser.parse_args()
    peers: dict[str, Score] = {"word overlap": score_word_overlap}
    if not args.no_encoders:
        print_speed(args.data)
        for name, model in (("LaBSE", LABSE), ("MiniLM", MINILM)):
            peers[name] = partial(score_with_encoder, Teacher(model, args.cache))
    print_quality(args.data, peers)


if __name__ == "__main__":
    main()
