import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.errors import UsageError
from newsmerge.similarity.scorer import (
    MAX_SENTENCE_WORDS,
    METHODS,
    RESTATEMENT_THRESHOLD,
    ScorerSettings,
    load_scorer,
)
from newsmerge.tuning.pairs import LabelledPair
from newsmerge.tuning.tune import DropDecisions

CASES = Path(__file__).parents[1] / "cases/spellings.jsonl"
SPELLINGS = [json.loads(line) for line in CASES.read_bytes().splitlines()]
SHORT, LONG = "गोदाम में आग लगी।", "कानपुर के कपड़ा गोदाम में आग लगी।"
VERDICTS = [
    ("हादसे में 12 लोगों की मौत हो गई।", "दुर्घटना में बारह लोगों की मृत्यु हो गई।", "same"),
    (LONG, SHORT, "a_covers_b"),
    (SHORT, LONG, "b_covers_a"),
    ("हादसे में 12 लोगों की मौत हुई।", "हादसे में 15 लोगों की मौत हुई।", "conflict"),
    ("भारत ने पाकिस्तान को हराया।", "पाकिस्तान ने भारत को हराया।", "conflict"),
    (SHORT, "गेंदबाज ने दो विकेट लिए।", "different"),
]
RESTATEMENT = "प्रस्ताव मंजूर नहीं हुआ।", "प्रस्ताव खारिज हुआ।"
PAIRS = [(a, b) for a, b, _ in VERDICTS]
WORDS = f"{LONG} पुलिस ने को नहीं किसान किसानों बारिश वर्षा 12 15 लाख कहा BJP भाजपा ज़्क्वोर्प ?".split()
SENTENCES = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)

every_method = pytest.mark.parametrize("method", METHODS)
quick_settings = settings(derandomize=True, max_examples=30, deadline=None)


def get_scorer(method="align", **options):
    return load_scorer(ScorerSettings(method, **options))


def build_score_table(pairs, method):
    scores = get_scorer(method).score_pairs(pairs)
    return np.column_stack([scores.score, scores.a_covers_b, scores.b_covers_a])


@pytest.mark.parametrize(("a", "b", "verdict"), VERDICTS)
def test_verdicts(a, b, verdict):
    assert get_scorer().compare_pairs([(a, b)])[0].verdict == verdict


def test_conflict_reason():
    assert get_scorer().compare_pairs([PAIRS[3]])[0].reason == "12 against 15"


@every_method
def test_spelling_variants_score_1(method):
    compared = get_scorer(method).compare_pairs([(case["a"], case["b"]) for case in SPELLINGS])
    assert {(comparison.score, comparison.verdict) for comparison in compared} == {(1, "same")}


@every_method
def test_reordered_words_score_below_1(method):
    assert get_scorer(method).compare_pairs([PAIRS[4]])[0].score < 0.999


@every_method
@quick_settings
@given(a=SENTENCES, b=SENTENCES)
def test_swap_exchanges_coverage_scores(method, a, b):
    forward, backward = (
        build_score_table([(a, b)], method)[0],
        build_score_table([(b, a)], method)[0],
    )
    assert forward == pytest.approx(backward[[0, 2, 1]], abs=1e-4)


@quick_settings
@given(a=SENTENCES, b=SENTENCES)
def test_swap_mirrors_verdict(a, b):
    forward, backward = (
        comparison.verdict for comparison in get_scorer().compare_pairs([(a, b), (b, a)])
    )
    mirror = {"a_covers_b": "b_covers_a", "b_covers_a": "a_covers_b"}
    assert backward == mirror.get(forward, forward)


@every_method
@quick_settings
@given(a=SENTENCES | st.text(), b=SENTENCES | st.text())
def test_scores_in_unit_interval(method, a, b):
    (result,) = get_scorer(method).compare_pairs([(a, b)])
    assert all(0 <= score <= 1 for score in (result.score, result.a_covers_b, result.b_covers_a))


@every_method
@quick_settings
@given(pairs=st.lists(st.tuples(SENTENCES, SENTENCES), min_size=2, max_size=5))
def test_score_independent_of_batch(method, pairs):
    alone = np.vstack([build_score_table([pair], method) for pair in pairs])
    assert build_score_table(pairs, method) == pytest.approx(alone, abs=1e-4)


def test_order_kept_across_batches():
    assert build_score_table(PAIRS * 40, "align") == pytest.approx(
        np.tile(build_score_table(PAIRS, "align"), (40, 1)), abs=1e-4
    )


@every_method
def test_compare_pairs_empty_input(method):
    assert get_scorer(method).compare_pairs([]) == []


@every_method
@pytest.mark.parametrize("pair", [("", SHORT), (SHORT, "।"), ("👍", "👎"), ("", "")])
def test_wordless_text_is_different(method, pair):
    (result,) = get_scorer(method).compare_pairs([pair])
    assert (result.score, result.verdict) == (0, "different")


def test_overlong_sentence_raises():
    with pytest.raises(UsageError, match="200,000 words is over the limit of 1,000"):
        get_scorer().compare_pairs([("आग " * 200_000, SHORT)])


def test_very_long_word():
    assert get_scorer().compare_pairs([("क" * 100_000, SHORT)])[0].verdict == "different"


def test_memory_bounded_for_longest_sentences():
    align = get_scorer()
    vocabulary, size = list(align.vectors.index)[2000:], MAX_SENTENCE_WORDS - 50
    texts = [" ".join(vocabulary[index * size : (index + 1) * size]) for index in range(12)]
    tracemalloc.start()
    align.score_pairs(list(zip(texts[::2], texts[1::2], strict=True)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


def test_restatement_raises_coverage():
    assert get_scorer().score_pairs([RESTATEMENT]).a_covers_b[0] < get_scorer().threshold
    (result,) = get_scorer().compare_pairs([RESTATEMENT])
    assert result.verdict == "same"
    assert min(result.a_covers_b, result.b_covers_a) >= RESTATEMENT_THRESHOLD


@pytest.mark.parametrize("method", ["align", "li"])
@pytest.mark.parametrize("threshold", [0.05, 0.5, 0.9, 0.99])
def test_drop_decisions_match_verdicts(method, threshold):
    pairs = [*PAIRS, RESTATEMENT]
    compared = get_scorer(method, threshold=threshold).compare_pairs(pairs)
    made = [
        LabelledPair(*pair, comparison.verdict)
        for pair, comparison in zip(pairs, compared, strict=True)
    ]
    decisions = DropDecisions.from_pairs(made, ScorerSettings(method))
    assert ((decisions.scores >= threshold) == decisions.safe).all()


def test_user_alias_applies():
    pair = "ज़ोरबा संस्था ने स्कूल खोला।", "किरणमित्र संस्था ने स्कूल खोला।"
    assert get_scorer().compare_pairs([pair])[0].verdict != "same"
    assert get_scorer(aliases=(("ज़ोरबा", "किरणमित्र"),)).compare_pairs([pair])[0].verdict == "same"


def test_match_words_lists_unmatched():
    of_long, of_short = get_scorer().match_words("12 गोदाम जले", "गोदाम जले")
    assert [result.word for result in of_long if result.match is None] == ["12"]
    assert all(result.similarity == 1 for result in of_short)


@pytest.mark.parametrize(
    "options", [{"method": "bert"}, {"lang": "en"}, {"threshold": 1.5}, {"delta": float("nan")}]
)
def test_invalid_settings_raise(options):
    with pytest.raises(UsageError, match="must be"):
        ScorerSettings(**options)
