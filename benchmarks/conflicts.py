"""Measure the conflict detector on the model-labelled stories of `training/data`.

    python -m benchmarks.conflicts DATA_DIRECTORY

A reported conflict is correct only if all its versions belong to one labelled conflict. A labelled
conflict is found if a reported conflict has two of its versions. Where only some claims of a story
were labelled, a reported conflict between other claims is counted as unlabelled.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

from newsmerge.consistency.claim_pairs import PairModel
from newsmerge.consistency.conflicts import DetectedConflict, find_conflicts
from training.conflicts import (
    LabelledStory,
    build_examples,
    is_mentioned,
    load_case_stories,
    load_stories,
    train_model,
)
from training.labels import Row

CATEGORIES = ("toll", "number", "date", "other")
_FOLD_COUNT = 5


def count_matching_versions(story: LabelledStory, actual: DetectedConflict, expected: Row) -> int:
    sentences = {sentence.index: sentence for sentence in story.sentences}
    return sum(
        any(is_mentioned(expected, sentences[index]) for index in version)
        for version in actual.versions
    )


def _is_reviewed(story: LabelledStory, actual: DetectedConflict) -> bool:
    if story.reviewed is None:
        return True
    return count_matching_versions(story, actual, {"mentions": story.reviewed}) > 1


def get_fold(story: LabelledStory) -> int:
    """Return a fold by the first publication day, because two stories may share an article."""
    published = story.sentences[0].article.published if story.sentences else None
    return crc32(str(published.date() if published else 0).encode()) % _FOLD_COUNT


def count_results(stories: Iterable[LabelledStory], model: PairModel | None) -> Counter[str]:
    counts: Counter[str] = Counter()
    for story in stories:
        conflicts = find_conflicts(story.sentences, model)
        counts.update(stories=1)
        for actual in conflicts:
            kinds = [
                expected["kind"]
                for expected in story.conflicts
                if count_matching_versions(story, actual, expected) == len(actual.versions)
            ]
            if not (kinds or _is_reviewed(story, actual)):
                counts.update(unlabelled=1)
                continue
            counts.update(reported=1, correct=bool(kinds), correct_kind=actual.kind in kinds)
        for expected in story.conflicts:
            is_found = any(count_matching_versions(story, c, expected) > 1 for c in conflicts)
            counts[expected["category"]] += 1
            counts[f"found {expected['category']}"] += is_found
    return counts


def format_counts(counts: Counter[str]) -> str:
    def format_ratio(name: str, numerator: int, denominator: int) -> str:
        return f"{name} {numerator / max(denominator, 1):.2f} ({numerator}/{denominator})"

    found_count = sum(counts[f"found {category}"] for category in CATEGORIES)
    ratios = [
        format_ratio("precision", counts["correct"], counts["reported"]),
        format_ratio("kind", counts["correct_kind"], counts["correct"]),
        format_ratio("recall", found_count, sum(counts[category] for category in CATEGORIES)),
        *(format_ratio(name, counts[f"found {name}"], counts[name]) for name in CATEGORIES),
    ]
    return f"{counts['stories']} stories: {', '.join(ratios)}, {counts['unlabelled']} unlabelled"


def main(data_directory: Path) -> None:
    print("held out,", format_counts(count_results(load_stories(data_directory, "test"), None)))
    stories = load_stories(data_directory, "train")
    examples = list(map(build_examples, stories))
    case_examples = list(map(build_examples, load_case_stories()))
    counts: Counter[str] = Counter()
    for fold in range(_FOLD_COUNT):
        pairs = zip(stories, examples, strict=True)
        model = train_model(
            [rows for story, rows in pairs if get_fold(story) != fold] + case_examples
        )
        counts += count_results((story for story in stories if get_fold(story) == fold), model)
    print("cross-validated,", format_counts(counts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
