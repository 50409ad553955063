"""Matching every word of a group of sentences to its nearest word in each sentence.

One word-by-word similarity matrix serves all pairs of the group.
"""

from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.similarity.method import Sentences

# A match packs its similarity above its position, so that one maximum finds both.
_POSITION_BITS = 14
_LAST_POSITION = (1 << _POSITION_BITS) - 1
_SIMILARITY_STEPS = 1 << 16


def concatenate_ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return each `range(start, start + length)` end to end, and each value's range index."""
    range_index = np.arange(len(starts)).repeat(lengths)
    offsets = (starts - lengths.cumsum() + lengths)[range_index]
    return np.arange(len(range_index)) + offsets, range_index


class EncodedSentences:
    """Sentences as one array of word ids, which are assigned in order of first appearance."""

    def __init__(self, sentences: Sentences) -> None:
        flat = list(chain.from_iterable(sentences))
        word_ids = dict(zip(dict.fromkeys(flat), count()))
        self.vocabulary = list(word_ids)
        self.tokens: Ints = np.fromiter(map(word_ids.__getitem__, flat), np.intp, len(flat))
        self.lengths: Ints = np.fromiter(map(len, sentences), np.intp, len(sentences))
        self.starts: Ints = np.cumsum(self.lengths) - self.lengths
        self.sentence_index: Ints = np.repeat(np.arange(len(sentences)), self.lengths)
        self.position: Ints = np.arange(len(flat)) - self.starts[self.sentence_index]
        self.shape = len(sentences), len(word_ids)

    def build_matrix(self, values: Floats | float) -> Floats:
        """Return a matrix of sentences by words that holds each token's entry of `values`."""
        matrix = np.zeros(self.shape, np.float32)
        matrix[self.sentence_index, self.tokens] = values
        return matrix


@dataclass(frozen=True, slots=True)
class Matches:
    packed: Ints
    """Sentences by words."""

    @staticmethod
    def get_similarity(packed: Ints) -> Floats:
        return (packed >> _POSITION_BITS).astype(np.float32) * np.float32(1 / _SIMILARITY_STEPS)

    @staticmethod
    def get_position(packed: Ints) -> Ints:
        """Return the matched word's index in its sentence, valid if the similarity is above 0."""
        return _LAST_POSITION - (packed & _LAST_POSITION)


def match_words(encoded: EncodedSentences, similarity: Floats, min_similarity: float) -> Matches:
    """Find each word's nearest word in each sentence, ignoring those under `min_similarity`.

    Of equal matches, the first in the sentence wins.
    """
    vocabulary_size = encoded.shape[1]
    flat = similarity.ravel()
    links = (flat >= min_similarity).nonzero()[0]
    word, neighbour = np.divmod(links, max(vocabulary_size, 1))
    quantized = (np.minimum(flat[links], 1) * _SIMILARITY_STEPS).round().astype(np.int32)
    # A word must beat a synonym that is as similar as the word itself.
    quantized = np.where(word == neighbour, quantized, np.minimum(quantized, _SIMILARITY_STEPS - 1))
    link_counts = np.bincount(word, minlength=vocabulary_size)
    link_index, token_index = concatenate_ranges(
        (np.cumsum(link_counts) - link_counts)[encoded.tokens], link_counts[encoded.tokens]
    )
    position_bits = (_LAST_POSITION - np.minimum(encoded.position, _LAST_POSITION)).astype(np.int32)
    packed = np.zeros(encoded.shape, np.int32)
    np.maximum.at(
        packed.ravel(),
        encoded.sentence_index[token_index] * vocabulary_size + neighbour[link_index],
        (quantized[link_index] << _POSITION_BITS) | position_bits[token_index],
    )
    return Matches(packed)


def compute_cosines(vectors: Floats) -> Floats:
    """Return the cosines between unit `vectors`. The diagonal is 1 even for a zero vector."""
    similarity = vectors @ vectors.T
    np.fill_diagonal(similarity, 1)
    return similarity
