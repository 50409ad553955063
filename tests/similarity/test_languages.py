import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.consistency.checks.arabic import check_arabic
from newsmerge.lang.ar import tokenizer
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.similarity.baselines.pos_tagger import load_tagger
from newsmerge.similarity.scorer import METHODS, ScorerSettings, load_scorer

TRIPLES = {
    "hi": ("पुलिस ने आरोपी को गिरफ्तार किया।", "आरोपी को पुलिस ने पकड़ लिया।", "कल मैच खेला जाएगा।"),
    "ar": ("رجل يقود سيارة.", "شخص يقود السيارة.", "القطة تشرب الحليب."),
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("وبالسيارة", "و ب ال سياره"),
        ("للجامعة", "ل ال جامعه"),
        ("سيارتها", "سياره ها"),
        ("سيذهب", "س يذهب"),
        ("ولد بيت كتاب وجه لحم", "ولد بيت كتاب وجه لحم"),
        ("ذَهَبَ يُوسُفُ إِلَى الكُلِّيَّـــةِ!", "ذهب يوسف الي ال كليه"),
        ("٢٥ و 1,500 و ٣٫٥", "25 و 1500 و 3.5"),
        ("ﻛﺘﺎﺏ", "كتاب"),
    ],
)
def test_arabic_tokenizer_splits_clitics(text, expected):
    assert tokenizer.tokenize_words(text) == expected.split()


def test_arabic_content_words():
    words = tokenizer.tokenize_words("لم يذهب ٣ طلاب إلى الكلية.")
    assert tokenizer.select_content_words(words) == ["لم", "يذهب", "Num", "طلاب", "كليه"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text() | st.text("والبكسهمنيتةىأًـ ٣,."))
def test_arabic_tokens_have_no_whitespace(text):
    assert all(
        word.split() == [word]
        for word in tokenizer.select_content_words(tokenizer.tokenize_words(text))
    )


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("الرجل يعزف", "الرجل لا يعزف", (True, False, False)),
        ("قتل 12 شخصا", "قتل ١٥ شخصا", (True, False, False)),
        ("قتل 12 شخصا", "قتل ١٢ شخصا", (False, True, True)),
        ("قتل 12 شخصا", "أصيب 15 شخصا", (False, False, False)),
        ("وصل عام 2020", "وصل", (False, True, False)),
    ],
)
def test_check_arabic_negation_and_numbers(a, b, expected):
    result = check_arabic(tokenizer.tokenize_words(a), tokenizer.tokenize_words(b))
    assert (result.is_conflict, result.a_may_cover_b, result.b_may_cover_a) == expected


def test_tag_words():
    hindi = load_tagger("hi").tag_words(tokenize_words("मोहन ने बाजार में नई किताब खरीदी।"))
    assert hindi == ["PROPN", "ADP", "NOUN", "ADP", "ADJ", "NOUN", "VERB"]
    tags = load_tagger("ar").tag_words(tokenizer.tokenize_words("يعمل الرجل في مدينة كبيرة"))
    assert tags == ["VERB", "DET", "NOUN", "ADP", "NOUN", "ADJ"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("lang", TRIPLES)
def test_methods_support_both_languages(method, lang):
    sentence, paraphrase, other = TRIPLES[lang]
    pairs = [(sentence, paraphrase), (paraphrase, sentence), (sentence, other), (sentence, "...")]
    near, reverse, far, empty = load_scorer(ScorerSettings(method, lang)).compare_pairs(pairs)
    assert 1 > near.score > far.score >= empty.score == 0
    assert near.score == pytest.approx(reverse.score, abs=1e-5)
    assert far.verdict == "different"
