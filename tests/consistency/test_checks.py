import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge import compare
from newsmerge.consistency.checks import (
    build_pair,
    check_consistency,
    compare_facts,
    iter_blocking_mismatches,
)
from newsmerge.lang.base import load_language
from newsmerge.nlp.document import annotate_sentence
from newsmerge.similarity.scorer import ScorerSettings, load_scorer

CASES = [
    json.loads(line)
    for name in ("facts.jsonl", "fact_checks.jsonl", "pair_kinds.jsonl")
    for line in (Path(__file__).parents[1] / "cases" / name).read_text("utf-8").splitlines()
]
WORDS = sorted(
    {word for case in CASES for word in case["a"].split()} | {",", "?", "(", "IMD", "مصر"}
)
MERGE_VERDICTS = {"same", "a_covers_b", "b_covers_a"}
EXPECTED_VERDICTS = {
    "same": MERGE_VERDICTS,
    "conflict": {"conflict"},
    "different": {"different", "conflict"},
}


def annotate_text(text):
    return annotate_sentence(text, load_language())


def compare_texts(a, b):
    return compare_facts(annotate_text(a), annotate_text(b))


def is_removal_blocked(cover, sentence):
    return any(iter_blocking_mismatches(annotate_text(cover), annotate_text(sentence)))


@pytest.fixture(scope="module")
def judged_cases():
    pairs = [(case["a"], case["b"]) for case in CASES]
    comparisons = load_scorer(ScorerSettings()).compare_pairs(pairs)
    return [
        case | {"verdict": comparison.verdict}
        for case, comparison in zip(CASES, comparisons, strict=True)
    ]


def test_compare_never_merges_different_facts(judged_cases):
    merged_cases = [case for case in judged_cases if case["verdict"] in MERGE_VERDICTS]

    assert [case for case in merged_cases if case["relation"] != "same"] == []


@pytest.mark.parametrize("relation", EXPECTED_VERDICTS)
def test_compare_fails_only_on_cases_marked_missed(judged_cases, relation):
    cases = [case for case in judged_cases if case["relation"] == relation]

    failures = [case for case in cases if case["verdict"] not in EXPECTED_VERDICTS[relation]]

    assert failures == [case for case in cases if case.get("missed")]


@pytest.mark.parametrize(
    ("a", "b", "about", "reason"),
    [
        ("हादसे में 12 लोगों की मौत हुई।", "हादसे में 15 लोग मारे गए।", "figure", "12 against 15"),
        ("मतदान सोमवार को होगा।", "मतदान बुधवार को होगा।", "date", "सोमवार against बुधवार"),
        ("परीक्षण सफल रहा।", "परीक्षण असफल रहा।", "outcome", "सफल against असफल"),
        ("पटना में पुल ढहा।", "रांची में पुल ढहा।", "name", "पटना against रांची"),
        ("बस पलटी।", "रविवार को बस पलटी।", "date", "only B has रविवार"),
        ("ट्रक ने बस को रौंदा।", "बस ने ट्रक को रौंदा।", "outcome", "ट्रक and बस change roles"),
    ],
)
def test_compare_facts_reason(a, b, about, reason):
    result = compare_texts(a, b)

    assert result.about == about
    assert result.reason == reason


def test_exact_quantity_covers_approximate_quantity():
    result = compare_texts(a="शिविर में 98 लोग आए।", b="शिविर में करीब 100 लोग आए।")

    assert not result.is_conflict
    assert result.a_may_cover_b
    assert not result.b_may_cover_a


def test_allegation_covers_plain_statement_only_in_merge():
    alleged, plain = "लिपिक रिश्वत लेने के आरोप में गिरफ्तार हुआ।", "लिपिक रिश्वत लेने पर गिरफ्तार हुआ।"

    assert not compare_texts(alleged, plain).a_may_cover_b
    assert not is_removal_blocked(cover=alleged, sentence=plain)
    assert is_removal_blocked(cover=plain, sentence=alleged)


def test_marker_on_omitted_event_allows_longer_cover():
    short = "कलेक्टर ने स्कूल बंद करने का आदेश जारी किया।"
    long = "कलेक्टर ने स्कूल बंद करने का आदेश जारी करते हुए कहा कि तेज धूप से बच्चों की सेहत बिगड़ सकती है।"

    assert not is_removal_blocked(cover=long, sentence=short)
    assert is_removal_blocked(cover=short, sentence=long)


@pytest.mark.parametrize(("source", "is_other_speaker"), [("सरकार", False), ("पुलिस", True)])
def test_minister_speaks_for_government_only(source, is_other_speaker):
    template = "{} ने कहा कि राज्य में इस साल दो सौ नए पुल बनाए जाएंगे।"
    pair = build_pair(
        *(annotate_text(template.format(name)) for name in ("मंत्री सुनील वर्मा", source))
    )

    rules = [mismatch.rule for mismatch in check_consistency(pair)]

    assert ("speaker" in rules) == is_other_speaker


def test_overlong_sentence_covers_only_exact_copy():
    text = "बस नहीं आई, " * 500

    assert compare_texts(text, text).a_may_cover_b
    assert not compare_texts(text + "आज", text).a_may_cover_b


def test_possibility_does_not_cover_completed_verb_ending_in_liye():
    result = compare("बदमाश दुकान से जेवर लूट सकते हैं।", "बदमाशों ने दुकान से जेवर लूट लिए।")

    assert result.verdict in ("different", "conflict")


@st.composite
def draw_mutated_pair(draw):
    """Return a case with a few words inserted, deleted or replaced."""
    case = draw(st.sampled_from(CASES))
    words = case[draw(st.sampled_from("ab"))].split()
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(words)))
        end = start + draw(st.integers(0, 9))
        words[start:end] = draw(st.lists(st.sampled_from(WORDS), max_size=2))
    return case["a"], " ".join(words)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(draw_mutated_pair())
def test_compare_facts_is_symmetric(pair):
    a, b = pair
    forward, backward = compare_texts(a, b), compare_texts(b, a)

    assert forward.is_conflict == backward.is_conflict
    assert forward.a_may_cover_b == backward.b_may_cover_a
    assert forward.b_may_cover_a == backward.a_may_cover_b
    assert not (forward.a_may_cover_b and is_removal_blocked(cover=a, sentence=b))
    assert not (forward.is_conflict and not is_removal_blocked(cover=a, sentence=b))
    assert bool(forward.reason) != (forward.a_may_cover_b and forward.b_may_cover_a)
