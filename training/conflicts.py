"""Train the two classifiers of the conflict detector.

    python -m training.conflicts DATA_DIRECTORY

The context model learns from agreeing claims, which need no labels: two articles that give the
same value mostly describe the same thing, and their other claims with that key then do not. The
conflict model learns from `data/conflicts.jsonl`, `data/conflict_candidates.jsonl` and the small
stories in `tests/cases`.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import combinations, product
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from scipy.optimize import minimize

from newsmerge.arrays import Floats
from newsmerge.consistency.claim_pairs import (
    CONTEXT_FEATURES,
    MODEL_FILE,
    SUPPORTING_FEATURES,
    VALUE_FEATURES,
    ClaimPair,
    PairModel,
    compute_context_features,
    compute_value_features,
)
from newsmerge.consistency.conflict_policies import POLICIES
from newsmerge.consistency.conflicts import index_claims, iter_pairs
from newsmerge.lang.base import load_language
from newsmerge.mlp import Mlp
from newsmerge.model import DEFAULT_ZONE, Article
from newsmerge.nlp.claims import Claim, ClaimType
from newsmerge.nlp.document import AnnotatedSentence, annotate_articles
from newsmerge.nlp.layout.segmentation import NO_RULES
from newsmerge.nlp.quantities import Quantity
from newsmerge.summarization.candidates import find_candidates
from training.labels import Corpus, Row, read_rows
from training.mlp import fit_network, log_loss, save_model_file

LABELS_PATH = Path(__file__).parent / "data" / "conflicts.jsonl"
CANDIDATE_LABELS_PATH = LABELS_PATH.with_name("conflict_candidates.jsonl")

_CASES_DIRECTORY = Path(__file__).parents[1] / "tests" / "cases"
_CASE_WEIGHT = 5.0
_WEIGHT_DECAY = 0.4


@dataclass(frozen=True)
class LabelledStory:
    sentences: list[AnnotatedSentence]
    conflicts: list[Row]
    split: str
    """`train`, `test`, or `case` for a story written as a test case."""
    reviewed: list[list[Any]] | None = None
    """The mentions that were read, or None if the whole story was."""


def annotate_rows(rows: Sequence[Row]) -> list[AnnotatedSentence]:
    """Return the candidate sentences of the articles. An article's id is its index in `rows`."""
    zone = ZoneInfo(DEFAULT_ZONE)
    articles = []
    for index, row in enumerate(rows):
        published = datetime.fromisoformat(row["published"]) if row.get("published") else None
        if published and not published.tzinfo:
            published = published.replace(tzinfo=zone)
        articles.append(
            Article(row["text"], row.get("title"), row.get("source"), published=published, id=index)
        )
    articles.sort(
        key=lambda article: article.published.timestamp() if article.published else np.inf
    )
    return find_candidates(annotate_articles(articles, NO_RULES, load_language(), zone), set())


def load_stories(data_directory: Path, split: str) -> list[LabelledStory]:
    corpus = Corpus(data_directory)
    return [
        LabelledStory(
            annotate_rows([corpus.article(*pointer) for pointer in row["articles"]]),
            row["conflicts"],
            split,
            row.get("reviewed"),
        )
        for row in read_rows(LABELS_PATH) + read_rows(CANDIDATE_LABELS_PATH)
        if row.get("split", "train") == split
    ]


def load_case_stories() -> Iterator[LabelledStory]:
    """Yield the test cases that state whether their articles conflict."""
    start = datetime(2025, 3, 3, 8)
    for case in read_rows(_CASES_DIRECTORY / "disputes.jsonl"):
        rows = [
            {
                "text": case[side],
                "published": str(start + timedelta(minutes=case.get("minutes", 10) * index)),
            }
            for index, side in enumerate("ab")
        ]
        mentions = [[index, 0, len(row["text"]), None] for index, row in enumerate(rows)]
        conflicts = [{"mentions": mentions}] if case["about"] else []
        yield LabelledStory(annotate_rows(rows), conflicts, "case")
    for name in ("more_stories.jsonl", "story_kinds.jsonl"):
        for case in read_rows(_CASES_DIRECTORY / name):
            if "disputed" in case or "undisputed" in case:
                rows = case["articles"]
                conflicts = [
                    {"mentions": list(_find_mentions(rows, phrases))}
                    for phrases in case.get("disputed", [])
                ]
                yield LabelledStory(annotate_rows(rows), conflicts, "case")


def _find_mentions(rows: Sequence[Row], phrases: Sequence[str]) -> Iterator[list[int | None]]:
    for (index, row), phrase in product(enumerate(rows), phrases):
        if (start := row["text"].find(phrase)) >= 0:
            yield [index, start, start + len(phrase), None]


def is_mentioned(conflict: Row, sentence: AnnotatedSentence, value: float | None = None) -> bool:
    """Return True if `conflict` lists `sentence`, with `value` if both give one."""
    return any(
        article == sentence.article.id
        and start < sentence.segment.end
        and sentence.segment.start < end
        and (value is None or labelled_value in (None, value))
        for article, start, end, labelled_value in conflict["mentions"]
    )


def _get_number(claim: Claim) -> float | None:
    return claim.value.low if isinstance(claim.value, Quantity) else None


def _has_pair(conflict: Row, pair: ClaimPair) -> bool:
    return all(is_mentioned(conflict, c.sentence, _get_number(c)) for c in (pair.a, pair.b))


def _iter_labelled_pairs(story: LabelledStory) -> Iterator[tuple[ClaimPair, bool]]:
    for articles in index_claims(story.sentences):
        for pair in iter_pairs(articles, agreeing=False):
            is_labelled = story.reviewed is None or _has_pair({"mentions": story.reviewed}, pair)
            if is_labelled and POLICIES[pair.a.claim_type].uses_classifier:
                yield pair, any(_has_pair(conflict, pair) for conflict in story.conflicts)


def _iter_agreement_pairs(story: LabelledStory) -> Iterator[tuple[ClaimPair, bool]]:
    """Yield agreeing claims as positives, and their pairs with other claims as negatives."""
    for articles in index_claims(story.sentences):
        if not POLICIES[articles[0].claims[0].claim_type].uses_classifier:
            continue
        for article_a, article_b in combinations(articles, 2):
            pairs = list(product(article_a.claims, article_b.claims))
            matches = [(a, b) for a, b in pairs if _is_equal(a, b)]
            matched = {claim for match in matches for claim in match}
            for a, b in pairs:
                is_match = (a, b) in matches
                # Many events of a story share one day.
                is_ambiguous = a.claim_type is ClaimType.DATE and any(
                    (x is a) != (y is b) for x, y in matches
                )
                is_negative = not POLICIES[a.claim_type].agree(a, b) and {a, b} & matched
                if (is_match and not is_ambiguous) or is_negative:
                    yield ClaimPair(a, b, article_a, article_b, False, False), is_match


def _is_equal(a: Claim, b: Claim) -> bool:
    return a.magnitude == b.magnitude and POLICIES[a.claim_type].agree(a, b)


@dataclass(frozen=True)
class Examples:
    """The training examples of one story."""

    agreement_features: Floats
    agreement_labels: list[bool]
    pairs: list[ClaimPair]
    pair_features: Floats
    pair_labels: list[bool]
    pair_weight: float


def build_examples(story: LabelledStory) -> Examples:
    def compute_features(examples: list[tuple[ClaimPair, bool]]) -> Floats:
        if not examples:
            return np.zeros((0, len(CONTEXT_FEATURES)), np.float32)
        return compute_context_features([pair for pair, _ in examples])

    agreements, pairs = list(_iter_agreement_pairs(story)), list(_iter_labelled_pairs(story))
    return Examples(
        compute_features(agreements),
        [label for _, label in agreements],
        [pair for pair, _ in pairs],
        compute_features(pairs),
        [label for _, label in pairs],
        # A story with many articles has many pairs for each conflict.
        _CASE_WEIGHT if story.split == "case" else min(1.0, (10 / max(len(pairs), 1)) ** 0.5),
    )


def train_model(examples: Sequence[Examples]) -> PairModel:
    context = fit_network(
        np.vstack([story.agreement_features for story in examples]),
        np.concatenate([story.agreement_labels for story in examples]),
        units=6,
        decay=5.0,
    )
    pairs = [pair for story in examples for pair in story.pairs]
    features = np.vstack([story.pair_features for story in examples])
    conflict = _fit_monotonic_model(
        compute_value_features(pairs, features, context(features)),
        np.concatenate([story.pair_labels for story in examples]),
        np.array([story.pair_weight for story in examples for _ in story.pairs]),
    )
    return PairModel(context, conflict)


def _fit_monotonic_model(features: Floats, labels: Floats, weights: Floats) -> Mlp:
    """Fit a logistic regression with fixed signs, because the labels are too few to find them."""
    rows = np.column_stack([features, np.ones(len(features))])
    penalties = np.append(np.full(features.shape[1], _WEIGHT_DECAY), 0)

    def compute_loss(coefficients: Floats) -> tuple[float, Floats]:
        loss, slope = log_loss(rows @ coefficients, labels, weights)
        gradient = rows.T @ slope + 2 * penalties * coefficients
        return loss + float(penalties @ coefficients**2), gradient

    bounds = [
        *((0, None) if name in SUPPORTING_FEATURES else (None, 0) for name in VALUE_FEATURES),
        (None, None),
    ]
    start = np.zeros(rows.shape[1])
    result = minimize(compute_loss, start, jac=True, method="L-BFGS-B", bounds=bounds)
    no_units = np.zeros((rows.shape[1], 0), np.float32)
    return Mlp(result.x.astype(np.float32), no_units, np.zeros(0, np.float32))


def main(data_directory: Path) -> None:
    stories = load_stories(data_directory, "train")
    model = train_model([build_examples(story) for story in (*stories, *load_case_stories())])
    weights = {
        "feature_names": CONTEXT_FEATURES + VALUE_FEATURES,
        "context": model.context.to_weights(),
        "conflict": model.conflict.to_weights(),
    }
    save_model_file(MODEL_FILE, weights)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
