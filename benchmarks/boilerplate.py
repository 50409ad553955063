"""Measure the facts that segmentation loses and the boilerplate that it keeps.

    python -m benchmarks.boilerplate DATA_DIRECTORY

No repeated lines are learned. The model is also cross-validated on its weak labels, by outlet.
"""

import json
import sys
from pathlib import Path
from statistics import fmean
from zlib import crc32

from newsmerge.model import Article
from newsmerge.nlp.layout.datelines import MAX_PREFIX_LENGTH, MAX_PREFIX_SHARE
from newsmerge.nlp.layout.segmentation import Segment, segment_article
from training.boilerplate import build_weak_examples, fit_model, load_corpus_articles
from training.labels import Row, load_digest_labels

_FOLDS = 3
_THRESHOLDS = (0.5, 2.5)


def _is_shown(unit: Row, segments: list[Segment]) -> bool:
    """Return True if sentences and items cover the labelled span, except for a prefix."""
    start, end = unit["start"], unit["end"]
    printed = [
        s for s in segments if s.kind in ("body", "item") and s.start < end and s.end > start
    ]
    missing = end - start - sum(min(s.end, end) - max(s.start, start) + 1 for s in printed)
    allowed = min(MAX_PREFIX_LENGTH, MAX_PREFIX_SHARE * (end - start))
    return bool(printed and printed[-1].end >= end - 2 and missing <= allowed)


def report_stories(name: str, stories: list[Row]) -> None:
    junk: list[bool] = []
    kept: list[bool] = []
    junk_count = 0
    for story in stories:
        segments = [
            segment_article(Article(a["text"], a["title"], a["source"])) for a in story["articles"]
        ]
        shown = [unit for unit in story["units"] if _is_shown(unit, segments[unit["article"]])]
        shown_facts = {fact for unit in shown for fact in unit["facts"]}
        kept += [
            fact in shown_facts for fact in {f for unit in story["units"] for f in unit["facts"]}
        ]
        junk += [unit["junk"] for unit in shown]
        junk_count += sum(unit["junk"] for unit in story["units"])
    print(
        f"{name}: {sum(kept)} of {len(kept)} facts kept; {sum(junk)} of {junk_count} junk spans"
        f" shown, {fmean(junk):.1%} of the spans shown"
    )


def report_model(data_directory: Path) -> None:
    examples = build_weak_examples(load_corpus_articles(data_directory))
    log_odds: dict[bool, list[float]] = {True: [], False: []}
    for fold in range(_FOLDS):
        is_held_out = [crc32(example.outlet.encode()) % _FOLDS == fold for example in examples]
        model = fit_model([e for e, held in zip(examples, is_held_out, strict=True) if not held])
        for example, held in zip(examples, is_held_out, strict=True):
            if held and example.is_boilerplate is not None:
                log_odds[example.is_boilerplate].append(
                    fmean(map(model.compute_log_odds, example.sentences))
                )
    for threshold in _THRESHOLDS:
        recall, false_positive_rate = (
            fmean(value > threshold for value in log_odds[label]) for label in (True, False)
        )
        print(
            f"model alone, unseen outlets, log-odds over {threshold}:"
            f" {recall:.0%} of {len(log_odds[True])}"
            " boilerplate lines,"
            f" {false_positive_rate:.2%} of {len(log_odds[False])} news lines"
        )


def main(data_directory: Path) -> None:
    lines = (data_directory / "digests.jsonl").read_bytes().splitlines()
    report_stories("digests.jsonl", [json.loads(line) for line in lines])
    report_stories("training/data/digests.jsonl", load_digest_labels(data_directory))
    report_model(data_directory)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
