"""Quality on the labelled sample must not fall. Each floor is a little under the measured value.

`pytest tests/test_quality_floor.py -s` prints the values. Raise a floor when its value rises.
"""

import json
from pathlib import Path
from statistics import fmean

import pytest

from newsmerge import Desk, compare
from newsmerge.model import Story

SAMPLE = Path(__file__).parent.parent / "sample_data"
LABELS = json.loads((SAMPLE / "labels.json").read_text(encoding="utf-8"))
TRUE_STORY = {url: story for story in LABELS["stories"].values() for url in story["articles"]}

FLOORS = {
    "story precision": 0.97,
    "story recall": 0.95,
    "facts kept": 0.97,
    "words saved": 0.25,
    "boilerplate removed": 0.91,
    "pair verdicts": 0.83,
    "safe drops": 0.92,
}
DROPPED_BY = {"same": {"a", "b"}, "a_covers_b": {"b"}, "b_covers_a": {"a"}}


@pytest.fixture(scope="module")
def stories(tmp_path_factory) -> list[Story]:
    with Desk(tmp_path_factory.mktemp("sample") / "news.db") as desk:
        desk.ingest([SAMPLE / "articles.jsonl"])
        return desk.digest(all=True, full=True).stories


def list_printed_texts(story: Story) -> list[str]:
    versions = [version for conflict in story.conflicts for version in conflict.versions]
    return [sentence.text for sentence in (*story.sentences, *versions)]


def assert_metric_floor(name: str, value: float, misses: object = "") -> None:
    print(f"\n{name}: {value:.3f} {misses}")
    assert value >= FLOORS[name], f"{name} fell to {value:.3f}: {misses}"


def test_clustering_floor(stories):
    cluster_by_url = {
        a.url: {b.url for b in story.articles} for story in stories for a in story.articles
    }
    assert cluster_by_url.keys() == TRUE_STORY.keys()
    pairs = [(cluster_by_url[url], set(story["articles"])) for url, story in TRUE_STORY.items()]
    assert_metric_floor(
        "story precision", fmean(len(actual & true) / len(actual) for actual, true in pairs)
    )
    assert_metric_floor(
        "story recall", fmean(len(actual & true) / len(true) for actual, true in pairs)
    )


def test_fact_recall_floor(stories):
    text_by_url = {
        a.url: "\n".join(list_printed_texts(story)) for story in stories for a in story.articles
    }
    facts = [(fact, story) for story in LABELS["stories"].values() for fact in story["facts"]]
    lost = [
        fact
        for fact, story in facts
        if not any(phrase in text_by_url[url] for phrase in fact for url in story["articles"])
    ]
    assert_metric_floor("facts kept", 1 - len(lost) / len(facts), lost)


def test_compression_floor(stories):
    """Without this, printing every article whole would pass the test above."""
    lines = [line for story in stories for a in story.articles for line in a.text.splitlines()]
    news = sum(len(line.split()) for line in lines if line not in LABELS["furniture"])
    merged = sum(len(sentence.text.split()) for story in stories for sentence in story.sentences)
    assert_metric_floor("words saved", 1 - merged / news)


def test_boilerplate_removal_floor(stories):
    texts = [text for story in stories for text in list_printed_texts(story)]
    leaked = [line for line in LABELS["furniture"] if any(t in line or line in t for t in texts)]
    assert_metric_floor("boilerplate removed", 1 - len(leaked) / len(LABELS["furniture"]), leaked)


def test_pair_verdict_floor():
    judged = [(compare(pair["a"], pair["b"]).verdict, pair["label"]) for pair in LABELS["pairs"]]
    wrong = {number: actual for number, (actual, label) in enumerate(judged) if actual != label}
    assert_metric_floor("pair verdicts", 1 - len(wrong) / len(judged), wrong)
    drops = [
        side in DROPPED_BY.get(label, ())
        for actual, label in judged
        for side in DROPPED_BY.get(actual, ())
    ]
    assert_metric_floor("safe drops", fmean(drops))
