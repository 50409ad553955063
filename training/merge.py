"""Train the model that predicts sentence coverage: `python -m training.merge DATA_DIRECTORY`.

It is trained on `data/digests.jsonl` alone, so the data directory's digests stay a test set.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from newsmerge.arrays import Bools, Ints
from newsmerge.model import Article
from newsmerge.similarity.pooled_network import PooledNetwork
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.deduplication import score_sentences
from newsmerge.summarization.options import MergeOptions
from newsmerge.summarization.similarity_matrix import (
    FEATURE_NAMES,
    MODEL_FILE,
    SentenceSimilarityMatrix,
    Thresholds,
)
from newsmerge.summarization.support import (
    build_membership,
    list_copies,
    select_credit_queries,
    select_other_articles,
)
from training.labels import Row, build_articles, find_facts, load_digest_labels
from training.mlp import save_model_file
from training.pooled_network import Examples, train_network

THRESHOLDS = Thresholds(drop=0.795, credit=0.74, exclusive=0.23)
"""Chosen by `python -m benchmarks.digests`, which cross-validates by story."""

_RANK_NOISE = (0.0, 0.5)
_SAMPLED_SHARE = 0.65
_SUMMARY_LENGTH = 400
"""Characters. Stories are also used with truncated articles, which resemble feed summaries."""


def build_examples(story: Row, random: np.random.Generator) -> Examples:
    """Return the queries that the merge makes on `story`, labelled from its facts."""
    articles = build_articles(story)
    summaries = [replace(article, text=_truncate_text(story, article)) for article in articles]
    return Examples.concatenate(
        [*_iter_examples(story, articles, random), *_iter_examples(story, summaries, random)]
    )


def _truncate_text(story: Row, article: Article) -> str:
    ends = [unit["end"] for unit in story["units"] if unit["article"] == article.id]
    return article.text[: min((end for end in ends if end >= _SUMMARY_LENGTH), default=None)]


def _iter_examples(
    story: Row, articles: Sequence[Article], random: np.random.Generator
) -> Iterator[Examples]:
    analysis = analyze_story(articles, MergeOptions())
    copies = list_copies(analysis)
    all_facts = sorted({fact for unit in story["units"] for fact in unit["facts"]})
    for matrix in analysis.index.iter_matrices():
        row_facts = [
            find_facts(story, s.article.id, s.segment.start, s.segment.end)
            for s in matrix.sentences
        ]
        has_fact = np.array([[fact in facts for fact in all_facts] for facts in row_facts])
        rows = np.arange(len(has_fact))
        _, membership = build_membership(matrix, copies)

        targets, numbers = select_credit_queries(matrix, rows, membership)
        yield from _label_queries(matrix, has_fact, targets, membership[numbers], True)
        targets = rows[membership.sum(axis=0) == 1]
        allowed = select_other_articles(targets, membership)
        yield from _label_queries(matrix, has_fact, targets, allowed)
        for noise in _RANK_NOISE:
            scores = score_sentences(matrix) + random.normal(0, noise, len(rows))
            yield from _label_queries(matrix, has_fact, rows, scores > scores[:, None])
        allowed = (random.random((len(rows), len(rows))) < _SAMPLED_SHARE) & (rows != rows[:, None])
        yield from _label_queries(matrix, has_fact, rows, allowed)


def _label_queries(
    matrix: SentenceSimilarityMatrix,
    has_fact: Bools,
    targets: Ints,
    allowed: Bools,
    is_one_article: bool = False,
) -> Iterator[Examples]:
    queries = matrix.select_queries(targets, allowed)
    if is_one_article:
        # Credit for a sentence that states no fact is neither right nor wrong.
        queries = queries[has_fact[targets[queries]].any(axis=1)]
    if len(queries):
        targets, allowed = targets[queries], allowed[queries]
        stated_count = (has_fact[targets] & (allowed @ has_fact)).sum(axis=1)
        labels = [stated_count == has_fact[targets].sum(axis=1), stated_count > 0]
        features = matrix.compute_features(targets, allowed, is_one_article)
        yield Examples(
            features.terms, features.lengths, features.queries, np.array(labels, np.float32)
        )


def train_fold_networks(stories: Sequence[Row], fold_count: int) -> list[PooledNetwork]:
    """Return a network for each fold. Story `n` is held out of network `n % fold_count`."""
    random = np.random.default_rng(0)
    examples = [build_examples(story, random) for story in stories]
    return [
        train_network(
            Examples.concatenate([e for n, e in enumerate(examples) if n % fold_count != fold])
        )
        for fold in range(fold_count)
    ]


def main(data_directory: Path) -> None:
    random = np.random.default_rng(0)
    stories = load_digest_labels(data_directory)
    examples = Examples.concatenate([build_examples(story, random) for story in stories])
    print(f"Training on {len(examples.lengths):,} queries from {len(stories)} stories.")
    model = {"feature_names": FEATURE_NAMES, "thresholds": asdict(THRESHOLDS)}
    save_model_file(MODEL_FILE, model | train_network(examples).to_weights())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
