import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.lang.ar import tokenizer
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.vectors import load_vectors
from newsmerge.lang.vectors.vector_files import SHIPPED_VECTORS_DIRECTORY, read_vector_directory
from newsmerge.similarity.baselines.pos_tagger import get_model_path


def compute_cosine(text):
    first, second = load_vectors().get_vectors(tokenize_words(text))
    return first @ second


@pytest.mark.parametrize(("lang", "limit"), [("hi", 20e6), ("ar", 15e6)])
def test_model_size_limits(lang, limit):
    files = [*(SHIPPED_VECTORS_DIRECTORY / lang).iterdir(), get_model_path(lang)]
    assert sum(file.stat().st_size for file in files) <= limit


@pytest.mark.parametrize(
    ("lang", "tokenize"), [("hi", tokenize_words), ("ar", tokenizer.tokenize_words)]
)
def test_vocabulary_matches_normalization(lang, tokenize):
    keys = list(load_vectors(lang).index)
    spellings = (
        (SHIPPED_VECTORS_DIRECTORY / lang / "spellings.txt").read_text(encoding="utf-8").split("\n")
    )
    common = list(zip(keys, spellings, strict=False))[:20_000]
    assert [key for key, spelling in common if tokenize(spelling or key) != [key]] == []


def test_synonym_similarity():
    assert (
        min(compute_cosine("मौत मृत्यु"), compute_cosine("भाजपा BJP"), compute_cosine("बारिश वर्षा"))
        > 0.7
    )
    assert max(compute_cosine("मौत क्रिकेट"), compute_cosine("बारिश अदालत")) < 0.25


def test_unknown_words_are_dissimilar():
    assert not load_vectors().has_words(tokenize_words("रामेश्वरलालजी रामेश्वरनाथजी")).any()
    assert compute_cosine("रामेश्वरलालजी रामेश्वरनाथजी") < 0.5
    assert abs(compute_cosine("125000 125001")) < 0.25


def test_unknown_inflection_near_base():
    assert load_vectors().has_words(tokenize_words("ज्वालामुखियां ज्वालामुखी")).tolist() == [False, True]
    assert compute_cosine("ज्वालामुखियां ज्वालामुखी") > 0.8


def test_estimated_vector_independent_of_batch():
    words = ["कचिटेपो", "बारिशों", "4817", "मौत", "qzx"]
    batch_vectors, single_vectors = (
        read_vector_directory(SHIPPED_VECTORS_DIRECTORY / "hi") for _ in range(2)
    )

    expected = [single_vectors.get_vectors([word])[0] for word in words]

    assert np.array_equal(batch_vectors.get_vectors(words), expected)


def test_idf_order():
    grammar, police, weather, advert, unseen = load_vectors().get_idf_values(
        tokenize_words("के पुलिस तापमान विज्ञापन झुनझुनवालिया")
    )
    assert grammar < police < weather < advert < unseen


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text(max_size=60) | st.sampled_from(["मौत", "12", "\ud800"]), max_size=4))
def test_any_word_has_vector_and_weights(keys):
    vectors = load_vectors()
    rows = vectors.get_vectors(keys)
    assert rows.shape == (len(keys), vectors.dimensions)
    assert np.allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)
    assert (vectors.get_idf_values(keys) > 0).all()
    assert ((vectors.get_information(keys) > 0) & (vectors.get_information(keys) < 1)).all()


def test_similar_command_shows_spellings(run_cli):
    rows = json.loads(run_cli("vectors", "similar", "बढ़ा", "-n", 3, "--format=json").stdout)
    assert [len(rows), rows[0]["word"]] == [3, "बढ़ाया"]
    assert "not among" in run_cli("vectors", "similar", "झुनझुनवालिया", status=1).stderr
    run_cli("vectors", "similar", "दो शब्द", status=2)
