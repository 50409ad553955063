from functools import partial

import numpy as np
import pytest

from newsmerge.lang.base import load_language
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.vectors import load_vectors
from newsmerge.similarity.align import extract_content_terms, load_model
from newsmerge.similarity.word_alignment import (
    SAME_STEM,
    SYNONYM,
    UNRELATED,
    Alignment,
    compute_match_strength,
    select_content_terms,
)


def align_texts(*texts):
    extract_content = partial(extract_content_terms, load_language())
    sentences = [extract_content(tokenize_words(text)) for text in texts]
    return Alignment(sentences, load_vectors("hi"), load_model("hi").importance)


def compute_unmatched_share(own, other):
    alignment = align_texts(own, other)
    tokens = alignment.build_token_batch(np.array([0]))
    return tokens.compute_unmatched_features(alignment.similarity[1, tokens.word][None])[0, 0]


def test_select_content_terms_distinct():
    assert select_content_terms(tokenize_words("शहर में पानी और शहर की सड़क")) == tokenize_words(
        "शहर पानी सड़क"
    )


def test_select_content_terms_never_empty():
    assert select_content_terms(tokenize_words("में से")) == tokenize_words("में से")
    assert select_content_terms([]) == [""]


def test_match_strength_is_linear_ramp():
    similarity = np.array([0, UNRELATED, (UNRELATED + SYNONYM) / 2, SYNONYM, 1])
    assert compute_match_strength(similarity) == pytest.approx([0, 0, 0.5, 1, 1])


@pytest.mark.parametrize(("a", "b"), [("किसान", "किसानों"), ("ज़ेलेंस्की", "जेलेंसकी")])
def test_inflections_and_spellings_match(a, b):
    assert align_texts(a, b).similarity[1, 0] >= SAME_STEM - 1e-4


def test_number_matches_only_equal_value():
    assert align_texts("12", "15", "१२", "बारह").similarity[:, 0].tolist() == [1, 0, 1, 1]


def test_unmatched_share_is_directional():
    short, long = "गोदाम में आग लगी।", "कानपुर के कपड़ा गोदाम में आग लगी।"
    assert compute_unmatched_share(short, long) == 0
    assert 0.2 < compute_unmatched_share(long, short) < 1


def test_number_outweighs_reporting_verb():
    number_weight, verb = align_texts("47", "बताया").weights
    assert number_weight > 2 * verb


def test_phrasing_drops_with_reordering():
    def compute_phrasing(other):
        alignment = align_texts("किसान मंडी प्याज ट्रक पुलिस स्कूल", other)
        tokens = alignment.build_token_batch(np.array([0]))
        return tokens.compute_phrase_share(alignment.matches.packed[1, tokens.word])[0]

    assert compute_phrasing("किसान मंडी प्याज ट्रक पुलिस स्कूल") == 1
    assert compute_phrasing("किसान प्याज पुलिस मंडी ट्रक स्कूल") < 0.5
