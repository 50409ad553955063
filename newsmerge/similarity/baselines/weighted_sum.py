"""The cosine of summed word vectors: Nagoudi and Schwab 2017, and the hybrid that they propose."""

from collections.abc import Mapping

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.lang.ar import tokenizer
from newsmerge.lang.base import load_language
from newsmerge.lang.vectors import WordVectors
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.mlp import load_model_file
from newsmerge.similarity.method import Scores, Sentences
from newsmerge.similarity.word_matching import EncodedSentences

WEIGHTINGS = ("sum", "idf", "pos", "idf-pos")


class SummedVectors:
    """Takes whole sentences, since the tagger needs the stop words that the sum leaves out."""

    def __init__(
        self,
        vectors: WordVectors,
        lang: str,
        weighting: str,
        tag_weights: Mapping[str, float] | None = None,
    ) -> None:
        self._vectors = vectors
        self._lang = lang
        self._by_idf = weighting in ("idf", "idf-pos")
        if tag_weights is None and weighting in ("pos", "idf-pos"):
            tag_weights = load_model_file("tag_weights.json")[lang][weighting]
        self._tag_weights = tag_weights

    def score_pairs(self, sentences: Sentences, a: Ints, b: Ints) -> Scores:
        encoded = EncodedSentences(sentences)
        rows, weights = self.compute_terms(encoded)
        if self._tag_weights is not None:
            weights = weights * [self._tag_weights[tag] for tag in self.tag_sentences(sentences)]
        table = np.zeros(encoded.shape, np.float32)
        np.add.at(table, (encoded.sentence_index, encoded.tokens), weights)
        sums = normalize_rows(table @ rows)
        return Scores.symmetric(np.einsum("ij,ij->i", sums[a], sums[b]).clip(0, 1))

    def compute_terms(self, encoded: EncodedSentences) -> tuple[Floats, Floats]:
        """Return a vector per vocabulary word, and each token's weight before tag weighting."""
        stop_words = load_language(self._lang).stop_words
        keys = tokenizer.select_content_words(encoded.vocabulary, stop=())
        is_content = np.array([key not in stop_words for key in keys], bool)[encoded.tokens]
        # A sentence of nothing but stop words keeps them.
        is_content |= (
            np.bincount(encoded.sentence_index, is_content, len(encoded.lengths))[
                encoded.sentence_index
            ]
            == 0
        )
        weights = (
            self._vectors.get_idf_values(keys) if self._by_idf else np.ones(len(keys), np.float32)
        )
        return self._vectors.get_vectors(keys), weights[encoded.tokens] * is_content

    def tag_sentences(self, sentences: Sentences) -> list[str]:
        """Return the part-of-speech tag of every token."""
        from newsmerge.similarity.baselines.pos_tagger import load_tagger

        tagger = load_tagger(self._lang)
        return [tag for sentence in sentences for tag in tagger.tag_words(sentence)]
