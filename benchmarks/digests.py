"""The full merge on labelled stories: `python -m benchmarks.digests DATA_DIRECTORY`.

The test stories are scored with the shipped model, and the training stories by cross-validation.
The baseline prints every sentence of every article.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.optimize import LinearConstraint, milp

from newsmerge.model import Article, Sentence, Story, Version
from newsmerge.nlp.sentence_splitter import split_sentences
from newsmerge.summarization import similarity_matrix
from newsmerge.summarization.pipeline import MergeOptions, merge_story
from training.labels import Row, build_articles, find_facts, load_digest_labels, read_rows
from training.merge import train_fold_networks

FOLD_COUNT = 5
RATIOS = {
    "Facts kept": ("kept_facts", "facts"),
    "Waste": ("redundant_sentences", "sentences"),
    "Credits right": ("correct_credits", "credits"),
    "Credits complete": ("found_credits", "credits"),
    "Credits found": ("found_credits", "expected_credits"),
    "Exclusive right": ("correct_exclusives", "exclusives"),
    "Exclusive found": ("correct_exclusives", "expected_exclusives"),
    "Labelled": ("labels", "sentences"),
}


def concatenate_articles(articles: Sequence[Article]) -> Story:
    sentences = [
        Sentence(article.text[start:end], article.id)
        for article in articles
        for start, end in split_sentences(article.text)
    ]
    return Story(1, "", list(articles), sentences)


def find_quoted_facts(labels: Row, quoted: Sentence | Version) -> set[int]:
    start = labels["articles"][quoted.article]["text"].index(quoted.text)
    return find_facts(labels, quoted.article, start, start + len(quoted.text))


def compute_min_cover_size(fact_sets: Sequence[set[int]]) -> int:
    """Return the fewest of `fact_sets` that together have all their facts."""
    membership = [[fact in facts for facts in fact_sets] for fact in set[int]().union(*fact_sets)]
    constraint = LinearConstraint(membership, lb=1)
    return round(float(milp(np.ones(len(fact_sets)), integrality=1, constraints=constraint).fun))


def count_outcomes(labels: Row, story: Story) -> Counter[str]:
    """Return the numerators and denominators of `RATIOS` for one story."""
    article_facts = {a.id: find_facts(labels, a.id, 0, len(a.text)) for a in story.articles}
    sentence_facts = [find_quoted_facts(labels, sentence) for sentence in story.sentences]
    version_facts = [find_quoted_facts(labels, v) for c in story.conflicts for v in c.versions]
    counts = Counter(
        facts=len(set[int]().union(*article_facts.values())),
        kept_facts=len(set[int]().union(*sentence_facts, *version_facts)),
        sentences=len(sentence_facts),
        redundant_sentences=len(sentence_facts) - compute_min_cover_size(sentence_facts),
        labels=sum(sentence.context is not None for sentence in story.sentences),
    )
    for sentence, facts in zip(story.sentences, sentence_facts, strict=True):
        if facts:
            expected = {key for key, stated in article_facts.items() if facts <= stated}
            expected.discard(sentence.article)
            counts.update(
                credits=len(sentence.also),
                correct_credits=sum(bool(facts & article_facts[key]) for key in sentence.also),
                expected_credits=len(expected),
                found_credits=len(expected.intersection(sentence.also)),
                exclusives=sentence.exclusive,
                expected_exclusives=not expected,
                correct_exclusives=sentence.exclusive and not expected,
            )
    return counts


def iter_held_out_merges(stories: Sequence[Row]) -> Iterator[Story]:
    """Merge each of `stories` with a model that was trained without it."""
    shipped = similarity_matrix.load_merge_model()
    networks = train_fold_networks(stories, FOLD_COUNT)
    for number, labels in enumerate(stories):
        model = replace(shipped, network=networks[number % FOLD_COUNT])
        with patch.object(similarity_matrix, "load_merge_model", return_value=model):
            story = merge_story(build_articles(labels), MergeOptions())
        yield story


def print_row(name: str, stories: Sequence[Row], merges: Iterable[Story]) -> None:
    counts = sum(map(count_outcomes, stories, merges), Counter[str]())
    cells = [f"{counts[a] / counts[b]:.3f}" if counts[b] else "" for a, b in RATIOS.values()]
    print(f"| {len(stories)} | {name} |", " | ".join(cells), "|")


def main(data_directory: Path) -> None:
    print("| Stories | Method |", " | ".join(RATIOS), "|")
    print("|---" * (len(RATIOS) + 2) + "|")
    test = read_rows(data_directory / "digests.jsonl")
    training = load_digest_labels(data_directory)
    for stories in test, training:
        print_row(
            "every sentence", stories, map(concatenate_articles, map(build_articles, stories))
        )
    print_row("newsmerge", test, (merge_story(build_articles(s), MergeOptions()) for s in test))
    print_row("newsmerge, cross-validated", training, iter_held_out_merges(training))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
