"""A story's distinct sentences, in blocks that are small enough to compare all against all."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.consistency.event_coreference import has_compatible_context
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.similarity.align import load_model
from newsmerge.similarity.scorer import Scorer
from newsmerge.similarity.word_features import get_word_features
from newsmerge.similarity.word_matching import EncodedSentences
from newsmerge.summarization.similarity_matrix import MAX_TERM_COUNT, SentenceSimilarityMatrix

MAX_BLOCK_SIZE = 1000
"""Sentences. A block's cost is quadratic, so a larger story is partitioned by topic."""
MAX_BLOCK_VOCABULARY = 3000

_MAX_PARTITIONED_BLOCK_SIZE = 500
"""Smaller, because the sentences of a partitioned story are compared up to three times."""
_MAX_CACHED_BLOCKS = 4
_MAX_CONTEXTS_PER_TEXT = 8
_TOPIC_DIMENSIONS = 64


class SimilarityIndex:
    """Builds each similarity matrix of a story on first use."""

    def __init__(self, sentences: list[AnnotatedSentence], scorer: Scorer) -> None:
        self._sentences, self._scorer = sentences, scorer
        self._matrices: dict[int, SentenceSimilarityMatrix] = {}

    @cached_property
    def original_by_copy(self) -> dict[AnnotatedSentence, AnnotatedSentence]:
        """For each exact copy, the first sentence with the same words and a compatible context."""
        originals_by_words: dict[tuple[str, ...], list[AnnotatedSentence]] = {}
        original_by_copy = {}
        for sentence in self._sentences:
            originals = originals_by_words.setdefault(tuple(sentence.words), [])
            for original in originals[:_MAX_CONTEXTS_PER_TEXT]:
                if has_compatible_context(original, sentence):
                    original_by_copy[sentence] = original
                    break
            else:
                originals.append(sentence)
        return original_by_copy

    def get_original(self, sentence: AnnotatedSentence) -> AnnotatedSentence:
        """Return the sentence that represents `sentence` in the matrices."""
        return self.original_by_copy.get(sentence, sentence)

    @cached_property
    def blocks(self) -> list[list[AnnotatedSentence]]:
        copies = self.original_by_copy
        distinct = [sentence for sentence in self._sentences if sentence not in copies]
        return partition_by_topic(distinct, self._scorer)

    def iter_matrices(
        self, sentences: Container[AnnotatedSentence] | None = None
    ) -> Iterator[SentenceSimilarityMatrix]:
        """Yield the matrix of each block, or of each that has one of the originals `sentences`."""
        for number, block in enumerate(self.blocks):
            if sentences is None or any(sentence in sentences for sentence in block):
                matrix = self._matrices.get(number) or SentenceSimilarityMatrix(block, self._scorer)
                if len(self._matrices) < _MAX_CACHED_BLOCKS:
                    self._matrices[number] = matrix
                yield matrix

    def get_coverage(self, sentence: AnnotatedSentence, cover: AnnotatedSentence) -> float:
        """Return the share of `sentence` that `cover` states."""
        sentence, cover = self.get_original(sentence), self.get_original(cover)
        for matrix in self._matrices.values():
            rows = matrix.row_by_sentence
            if sentence in rows and cover in rows:
                return float(matrix.coverage_matrix[rows[sentence], rows[cover]])
        pair = SentenceSimilarityMatrix([sentence, cover], self._scorer)
        return float(pair.coverage_matrix[0, 1])


def partition_by_topic(
    sentences: Sequence[AnnotatedSentence], scorer: Scorer, seed: int = 0
) -> list[list[AnnotatedSentence]]:
    """Return non-empty blocks of similar sentences, each in the order of `sentences`.

    A block that is too large is halved along its principal axis. Each `seed` gives other blocks.
    """
    if _fits_block(sentences):
        return [list(sentences)] if sentences else []
    columns = np.random.default_rng(seed).permutation(scorer.vectors.dimensions)[:_TOPIC_DIMENSIONS]
    topics = np.vstack(
        [
            _compute_topic_vectors(sentences[batch], scorer)[:, columns]
            for batch in iter_bounded_batches(sentences)
        ]
    )
    blocks, pending = [], [np.arange(len(sentences))]
    while pending:
        rows = pending.pop()
        block = [sentences[row] for row in np.sort(rows).tolist()]
        if len(block) <= _MAX_PARTITIONED_BLOCK_SIZE and _fits_block(block):
            blocks.append(block)
            continue
        centered = topics[rows] - topics[rows].mean(axis=0)
        principal_axis = np.linalg.eigh(centered.T @ centered)[1][:, -1]
        pending += np.array_split(rows[np.argsort(centered @ principal_axis, kind="stable")], 2)
    return blocks


def iter_bounded_batches(sentences: Sequence[AnnotatedSentence]) -> Iterator[slice]:
    """Yield consecutive slices of `sentences`, any two of which fit one block."""
    start = term_count = 0
    for end, sentence in enumerate(sentences):
        length = min(len(sentence.content_terms), MAX_TERM_COUNT)
        if 2 * (term_count + length) > MAX_BLOCK_VOCABULARY or 2 * (end - start) >= MAX_BLOCK_SIZE:
            yield slice(start, end)
            start, term_count = end, 0
        term_count += length
    if sentences:
        yield slice(start, len(sentences))


def _fits_block(sentences: Sequence[AnnotatedSentence]) -> bool:
    if len(sentences) > MAX_BLOCK_SIZE:
        return False
    terms = chain.from_iterable(s.content_terms[:MAX_TERM_COUNT] for s in sentences)
    return len(set(terms)) <= MAX_BLOCK_VOCABULARY


def _compute_topic_vectors(sentences: Sequence[AnnotatedSentence], scorer: Scorer) -> Floats:
    """Return each sentence's IDF-weighted sum of word vectors, as a unit row."""
    encoded = EncodedSentences([s.content_terms[:MAX_TERM_COUNT] for s in sentences])
    words = get_word_features(encoded.vocabulary, scorer.vectors, load_model("hi").importance)
    return normalize_rows(encoded.build_matrix(words.idf[encoded.tokens]) @ words.rows)
