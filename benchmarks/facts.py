"""Count how often each pairwise rule blocks a safe or an unsafe removal, on labelled real pairs.

python -m benchmarks.facts DATA_DIRECTORY
"""

import sys
from collections import Counter
from pathlib import Path

from newsmerge.consistency.checks import (
    MismatchSeverity,
    build_pair,
    check_consistency,
    compare_facts,
)
from newsmerge.nlp.document import annotate_sentence
from newsmerge.similarity.scorer import ScorerSettings, load_scorer
from training.labels import load_pair_labels, read_rows

_ALL_REMOVALS, _ANY_RULE = "proposed", "any rule"


def main(data_directory: Path) -> None:
    rows = [*read_rows(data_directory / "pairs" / "train.jsonl"), *load_pair_labels(data_directory)]
    scorer = load_scorer(ScorerSettings())
    scores = scorer.score_pairs([(row["a"], row["b"]) for row in rows])
    counts: Counter[tuple[str, bool]] = Counter()
    false_conflicts = []
    for row, a_covers_b, b_covers_a in zip(rows, scores.a_covers_b, scores.b_covers_a, strict=True):
        a, b = (annotate_sentence(row[side], scorer.language) for side in "ab")
        if row["label"] != "conflict":
            false_conflicts.append(compare_facts(a, b).is_conflict)
        for score, pair, label in (
            (a_covers_b, build_pair(b, a), "a_covers_b"),
            (b_covers_a, build_pair(a, b), "b_covers_a"),
        ):
            if score >= scorer.threshold:
                rules = {mismatch.rule for mismatch in check_consistency(pair)}
                rules.update(
                    mismatch.rule
                    for mismatch in check_consistency(pair.reverse)
                    if mismatch.severity > MismatchSeverity.MISSING
                )
                rules |= {_ALL_REMOVALS, _ANY_RULE} if rules else {_ALL_REMOVALS}
                counts.update((rule, row["label"] in ("same", label)) for rule in rules)
    print(f"{len(rows)} pairs; false conflicts {sum(false_conflicts) / len(false_conflicts):.3f}")
    print(f"{'removals':20} {'safe':>6} {'unsafe':>6}")
    for rule in sorted({rule for rule, _ in counts}, key=lambda rule: (-counts[rule, True], rule)):
        print(f"{rule:20} {counts[rule, True]:6} {counts[rule, False]:6}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
