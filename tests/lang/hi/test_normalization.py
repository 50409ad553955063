import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.lang.hi.tokenizer import normalize_text, tokenize_words

CASES = Path(__file__).parents[2] / "cases" / "spellings.jsonl"
SYLLABLES = st.builds(
    "{}{}{}".format,
    st.sampled_from([*"कगजडतनमयरसहआए", "ज़", "ड़", "क्ष", "न्द", "म्प", "त्र"]),
    st.sampled_from(["", *"ािीुूेैोौॉ"]),
    st.sampled_from(["", "", "ं", "ँ"]),
).filter(lambda syllable: syllable[0] not in "आए" or len(syllable) == 1)
WORDS = st.lists(SYLLABLES, min_size=1, max_size=4).map("".join)
property_settings = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize("line", CASES.read_text(encoding="utf-8").splitlines(), ids=len)
def test_spelling_variants_normalize_equal(line):
    case = json.loads(line)
    assert normalize_text(case["a"]) == normalize_text(case["b"])


@pytest.mark.parametrize(
    ("a", "b"),
    [("काम", "कम"), ("दिन", "दीन"), ("कॉल", "काल"), ("है", "हैं"), ("4.5", "45"), ("-3", "3")],
)
def test_distinct_words_normalize_distinct(a, b):
    assert normalize_text(a) != normalize_text(b)


@property_settings
@given(WORDS)
def test_normalization_is_idempotent(word):
    assert normalize_text(normalize_text(word)) == normalize_text(word)


@property_settings
@given(WORDS, st.sampled_from(["NFC", "NFD"]))
def test_unicode_forms_normalize_equal(word, form):
    assert normalize_text(unicodedata.normalize(form, word)) == normalize_text(word)


@property_settings
@given(WORDS, st.integers(0, 12), st.sampled_from("\u200b\u200c\u200d\ufeff\xad"))
def test_invisible_characters_ignored(word, index, invisible):
    assert normalize_text(word[:index] + invisible + word[index:]) == normalize_text(word)


@property_settings
@given(WORDS)
def test_nasal_signs_normalize_equal(word):
    assert len(tokenize_words(word)) == 1
    assert normalize_text(word.replace("ँ", "ं")) == normalize_text(word)


@property_settings
@given(st.text(max_size=20), st.text(max_size=20))
def test_tokenization_is_context_free(a, b):
    assert tokenize_words(f"{a} {b}") == tokenize_words(a) + tokenize_words(b)
    assert all(word and word.split() == [word] for word in tokenize_words(a))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("डॉ० रमा", "डॉ. रमा"),
        ("12 कि0ग्रा0", "12 कि.ग्रा."),
        ("वार्ड नं07", "वार्ड नं. 7"),
        ("सुबह08:30", "सुबह 08:30"),
        ("करीब0.5", "करीब 0.5"),
    ],
)
def test_zero_as_abbreviation_sign(text, expected):
    assert tokenize_words(text) == tokenize_words(expected)


def test_combining_mark_run_truncated():
    marks = "\u0301\u0316"

    assert normalize_text("a" + marks * 100_000) == normalize_text("a" + marks * 15)
