import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.similarity.word_matching import (
    EncodedSentences,
    Matches,
    compute_cosines,
    concatenate_ranges,
    match_words,
)


def test_concatenate_ranges_skips_empty_range():
    values, range_indexes = concatenate_ranges(np.array([5, 0, 2]), np.array([2, 0, 3]))
    assert (values.tolist(), range_indexes.tolist()) == ([5, 6, 2, 3, 4], [0, 0, 2, 2, 2])


def test_word_ids_follow_first_appearance():
    encoded = EncodedSentences([["b", "a"], [], ["a", "c"]])
    assert encoded.vocabulary == ["b", "a", "c"]
    assert encoded.position.tolist() == [0, 1, 0, 1]
    assert encoded.build_matrix(1).tolist() == [[1, 1, 0], [0, 0, 0], [0, 1, 1]]


def test_zero_vector_matches_only_itself():
    assert compute_cosines(np.zeros((2, 3))).tolist() == [[1, 0], [0, 1]]


def test_exact_word_preferred_to_earlier_synonym():
    packed = match_words(EncodedSentences([["a", "b"]]), np.ones((2, 2), np.float32), 0.2).packed
    assert Matches.get_position(packed).tolist() == [[0, 1]]
    assert Matches.get_similarity(packed).tolist() == [[1, 1]]


def test_first_of_equal_matches_chosen():
    encoded = EncodedSentences([["x"], ["far", "a", "b"]])
    similarity = np.eye(4, dtype=np.float32)
    similarity[0, 2:] = similarity[2:, 0] = 0.5
    assert Matches.get_position(match_words(encoded, similarity, 0.2).packed)[1, 0] == 1


def test_large_position_does_not_overflow_into_similarity():
    packed = match_words(
        EncodedSentences([["a"] * 20_000 + ["b"]]), np.eye(2, dtype=np.float32), 0.2
    ).packed
    assert Matches.get_similarity(packed).tolist() == [[1, 1]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=6), max_size=5), st.integers(0, 99))
def test_match_is_nearest_word_above_min_similarity(sentences, seed):
    encoded = EncodedSentences(sentences)
    rows = np.random.default_rng(seed).normal(size=(len(encoded.vocabulary), 3))
    similarity = compute_cosines(rows / np.linalg.norm(rows, axis=1, keepdims=True))
    packed = match_words(encoded, similarity, 0.3).packed
    for sentence, row in zip(sentences, packed, strict=True):
        word_ids = [encoded.vocabulary.index(word) for word in sentence]
        for word, packed_match in enumerate(row):
            best = similarity[word, word_ids].max(initial=0)
            assert Matches.get_similarity(packed_match) == pytest.approx(
                best * (best >= 0.3), abs=1e-4
            )
            if best >= 0.3:
                matched_word = word_ids[Matches.get_position(packed_match)]
                assert similarity[word, matched_word] == pytest.approx(best, abs=1e-4)
