"""Both papers' equations, against values worked by hand on five two-dimensional words."""

from math import exp, hypot, log, sqrt

import numpy as np
import pytest

from newsmerge.lang.vectors.table import SENTENCE_WORDS, SENTENCES, WordCounts, WordVectors
from newsmerge.similarity.baselines.li import Li, LiSettings, build_joint_vectors
from newsmerge.similarity.baselines.weighted_sum import SummedVectors
from newsmerge.similarity.word_matching import EncodedSentences, match_words

FIRST, SECOND = np.array([0]), np.array([1])
# Each word's vector, Li's information weight and IDF.
WORDS = {
    "राम": ((1, 0), 0.5, 3),
    "मोहन": ((0.8, 0.6), 0.8, 2),
    "खाया": ((0, 1), 0.4, 1),
    "ने": ((-1, 0), 0.1, 0.5),
    "Num": ((0.6, 0.8), 0.3, 4),
}
TAG_WEIGHTS = {"PROPN": 0.7, "VERB": 0.4, "ADP": 0.1}
RAM_ATE, MOHAN_ATE = ["राम", "ने", "खाया"], ["मोहन", "ने", "खाया"]


@pytest.fixture
def vectors():
    index = {word: row for row, word in enumerate(WORDS)}
    counts = [
        (exp((1 - information) * log(SENTENCES * SENTENCE_WORDS + 1)) - 1, SENTENCES / exp(idf))
        for _, information, idf in WORDS.values()
    ]
    matrix = np.array([vector for vector, _, _ in WORDS.values()], np.float32)
    return WordVectors("toy", "hi", index, matrix, WordCounts(index, np.float32(counts)))


def compute_cosine(u, v):
    return sum(x * y for x, y in zip(u, v, strict=True)) / hypot(*u) / hypot(*v)


def approx_equal(value):
    return pytest.approx(value, abs=1e-4)


def test_joint_vectors_match_sharma_figure_2():
    first = ["RAM", "keeps", "things", "being", "worked", "with"]
    second = ["The", "CPU", "uses", "RAM", "as", "a", "short-term", "memory", "store"]
    encoded = EncodedSentences([first, second])
    get_index = encoded.vocabulary.index
    similarity = np.eye(14, dtype=np.float32)
    for word, other, value in [
        ("RAM", "memory", 0.8147),
        ("RAM", "store", 0.8147),
        ("things", "CPU", 0.2802),
        ("things", "uses", 0.4433),
    ]:
        similarity[get_index(word), get_index(other)] = similarity[
            get_index(other), get_index(word)
        ] = value
    matches = match_words(encoded, similarity, 0.2)
    figure = [1, 1, 1, 1, 1, 1, 0, 0.2802, 0.4433, 0, 0, 0, 0.8147, 0.8147]

    semantic, order = build_joint_vectors(
        encoded, matches, np.ones(14), FIRST, SECOND, LiSettings()
    )
    assert semantic[0].tolist() == approx_equal(figure)
    # "CPU" is under the order cut-off; "uses" stands where "things" does, and "memory" at "RAM".
    assert order[0].tolist() == [1, 2, 3, 4, 5, 6, 0, 0, 3, 0, 0, 0, 1, 1]

    weights = np.linspace(0.2, 0.9, 14)
    partners = [*first, "The", "things", "things", "as", "a", "short-term", "RAM", "RAM"]
    weighted, _ = build_joint_vectors(encoded, matches, weights, FIRST, SECOND, LiSettings())
    assert weighted[0].tolist() == approx_equal(
        figure * weights * weights[[*map(get_index, partners)]]
    )


def test_li_information_weights(vectors):
    scores = Li(vectors, LiSettings()).score_pairs(
        [["राम", "खाया"], ["खाया", "मोहन"]], FIRST, SECOND
    )
    # The joint set is राम, खाया, मोहन, and राम and मोहन match each other at 0.8.
    semantic = compute_cosine((0.25, 0.16, 0.8 * 0.8 * 0.5), (0.8 * 0.5 * 0.8, 0.16, 0.64))
    order = 1 - sqrt(3) / sqrt(27)  # (1, 2, 1) against (2, 1, 2)
    assert scores.parts["semantic"][0] == approx_equal(semantic)
    assert scores.parts["order"][0] == approx_equal(order)
    assert scores.score[0] == approx_equal(0.85 * semantic + 0.15 * order)


def test_li_tfidf_weights(vectors):
    li = Li(vectors, LiSettings(delta=1, weight="tfidf"))
    # The pair's TF-IDFs are 3, 2 and 2, whose length is the root of 17.
    ram, ate, mohan = (1 - tfidf / sqrt(17) for tfidf in (3, 2, 2))
    matched = 0.8 * ram * mohan
    expected = compute_cosine((ram**2, ate**2, matched), (matched, ate**2, mohan**2))
    assert li.score_pairs([["राम", "खाया"], ["खाया", "मोहन"]], FIRST, SECOND).score[
        0
    ] == approx_equal(expected)


def test_li_ignores_matches_below_cutoffs(vectors):
    li = Li(vectors, LiSettings(semantic_cutoff=0.9, order_cutoff=0.9))
    parts = li.score_pairs([["राम", "खाया"], ["खाया", "मोहन"]], FIRST, SECOND).parts
    assert parts["semantic"][0] == approx_equal(compute_cosine((0.25, 0.16, 0), (0, 0.16, 0.64)))
    assert parts["order"][0] == approx_equal(1 - sqrt(6) / sqrt(14))  # (1, 2, 0) against (0, 1, 2)


@pytest.mark.parametrize(
    ("weighting", "first", "second"),
    [
        ("sum", (1, 1), (0.8, 1.6)),
        ("idf", (3, 1), (1.6, 2.2)),
        ("pos", (0.7, 0.4), (0.56, 0.82)),
        ("idf-pos", (2.1, 0.4), (1.12, 1.24)),
    ],
)
def test_summed_vectors(vectors, weighting, first, second):
    method = SummedVectors(vectors, "hi", weighting, TAG_WEIGHTS if "pos" in weighting else None)
    scores = method.score_pairs([RAM_ATE, MOHAN_ATE], FIRST, SECOND)
    assert scores.score[0] == approx_equal(compute_cosine(first, second))


def test_sum_counts_repeats_and_numbers(vectors):
    method = SummedVectors(vectors, "hi", "sum")
    scores = method.score_pairs([["राम", "राम", "12"], ["खाया", "4.5"]], FIRST, SECOND)
    assert scores.score[0] == approx_equal(compute_cosine((2.6, 0.8), (0.6, 1.8)))


@pytest.mark.parametrize(("first", "second", "expected"), [(["ने"], ["ने"], 1), (["ने"], ["राम"], 0)])
def test_sum_keeps_stop_words_without_content(vectors, first, second, expected):
    scores = SummedVectors(vectors, "hi", "idf").score_pairs([first, second], FIRST, SECOND)
    assert scores.score[0] == approx_equal(expected)
