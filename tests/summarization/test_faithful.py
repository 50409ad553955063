"""Small stories in which a wrong selection or order of true sentences would mislead."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from newsmerge.model import Article
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.pipeline import MergeOptions, merge_story
from tests.summarization.sentences import get_preceding_context, get_texts

CASE_DIRECTORY = Path(__file__).parents[1] / "cases"
KNOWN_LIMIT = pytest.mark.xfail(strict=True, reason="a known limit, listed in docs/fact-checks.md")
CASES = [
    pytest.param(case, id=case["kind"], marks=[KNOWN_LIMIT] if case.get("missed") else [])
    for name in ("stories.jsonl", "more_stories.jsonl", "story_kinds.jsonl")
    for case in map(json.loads, (CASE_DIRECTORY / name).read_text(encoding="utf-8").splitlines())
]


@pytest.mark.parametrize("case", CASES)
def test_merge_is_faithful(case):
    articles = [
        Article(**row | {"published": datetime.fromisoformat(row["published"])}, id=article_id)
        for article_id, row in enumerate(case["articles"])
    ]

    story = merge_story(articles, MergeOptions(case.get("words")))

    body = " ".join(get_texts(story))
    assert body
    for phrase in case.get("always", []):
        assert phrase in body
    for phrase in case.get("never", []):
        assert phrase not in body
    for phrase, required_phrase in case.get("together", []):
        assert phrase not in body or required_phrase in body
    for phrase, antecedent in case.get("follows", []):
        assert antecedent in get_preceding_context(story, phrase)
    for phrase in case.get("current", []):
        outdated = analyze_story(articles, MergeOptions()).outdated
        assert not any(phrase in sentence.text for sentence in outdated)
    conflicts = [" ".join(v.text for v in conflict.versions) for conflict in story.conflicts]
    for value_a, value_b in case.get("disputed", []):
        assert any(value_a in conflict and value_b in conflict for conflict in conflicts)
    assert not (case.get("undisputed") and conflicts)
