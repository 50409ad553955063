"""Fit the topics of the Hindi score: `python -m training.topics DATA_DIRECTORY`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from newsmerge.arrays import Floats, Ints
from newsmerge.clustering.profiles import classify_section
from newsmerge.lang.base import load_language
from newsmerge.lang.vectors import load_vectors
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.model import Article
from newsmerge.nlp.layout.segmentation import segment_article
from newsmerge.similarity.topics import CONTEXTS_FILE, TOPICS_FILE
from newsmerge.similarity.word_alignment import select_content_terms
from newsmerge.similarity.word_matching import EncodedSentences
from training.labels import LABELS_DIRECTORY, read_rows

_AXES = 96
_CONTEXT_AXES = 32
_CONTEXT_WORDS = 30_000
_PRIOR_COUNT = 10  # a word met only a few times has a faint context
_OPENING_CHARS = 4000
_WINDOW_SIZE = 3
_SHRINKAGE = 0.3
_WEATHER_KEPT = 0.1  # the corpus leans to weather, and the axes must not


def _iter_articles(data_directory: Path) -> Iterator[list[list[str]]]:
    """Yield each article's sentences, except for articles in the relatedness labels."""
    graded = {
        tuple(row[side][:2])
        for row in read_rows(LABELS_DIRECTORY / "relatedness.jsonl")
        for side in "ab"
    }
    language, random = load_language(), np.random.default_rng(0)
    for path in sorted((data_directory / "corpus").glob("*.jsonl.gz")):
        rows = read_rows(path)
        for line, row in enumerate(rows, 1):
            article = Article(row["text"], row.get("title"), row.get("source"))
            if classify_section([article]) == "weather" and random.random() > _WEATHER_KEPT:
                continue
            segments = [
                segment
                for segment in segment_article(article, limit=_OPENING_CHARS)
                if segment.kind == "body"
            ]
            if len(segments) > _WINDOW_SIZE and (path.name, line) not in graded:
                yield [
                    select_content_terms(language.canonicalize(segment.words))
                    for segment in segments
                ]


def _build_adjacency(article: Ints) -> csr_array:
    """Return a matrix with 1 for sentences within `_WINDOW_SIZE` of each other in one article."""
    steps = range(1, _WINDOW_SIZE + 1)
    firsts = [np.flatnonzero(article[step:] == article[:-step]) for step in steps]
    left = np.concatenate(firsts)
    right = np.concatenate([first + step for first, step in zip(firsts, steps, strict=True)])
    coordinates = np.r_[left, right], np.r_[right, left]
    return csr_array((np.ones(2 * len(left), np.float32), coordinates), shape=(len(article),) * 2)


def _fit_axes(centred: Floats, adjacency: csr_array) -> tuple[Floats, Floats]:
    """Return the neighbour correlation along each axis, and the axes, in ascending order."""
    covariance = centred.T @ centred / len(centred)
    covariance += np.eye(len(covariance)) * _SHRINKAGE * covariance.diagonal().mean()
    correlations, axes = eigh(centred.T @ (adjacency @ centred) / adjacency.nnz, covariance)
    return correlations[-_AXES:], axes[:, -_AXES:]


def _compute_contexts(
    encoded: EncodedSentences, incidence: csr_array, neighbor_topics: Floats
) -> Ints:
    means = (
        incidence.T
        @ (neighbor_topics - neighbor_topics.mean(axis=0))
        / (incidence.sum(axis=0) + _PRIOR_COUNT)[:, None]
    )
    index = load_vectors("hi").index
    rows = np.array([index.get(word, _CONTEXT_WORDS) for word in encoded.vocabulary])
    table = np.zeros((_CONTEXT_WORDS, _CONTEXT_AXES))
    table[rows[rows < _CONTEXT_WORDS]] = means[rows < _CONTEXT_WORDS]
    return np.array((table * (127 / abs(table).max())).round(), np.int8)


def main(data_directory: Path) -> None:
    articles, vectors = list(_iter_articles(data_directory)), load_vectors("hi")
    encoded = EncodedSentences([sentence for article in articles for sentence in article])
    adjacency = _build_adjacency(
        np.repeat(np.arange(len(articles)), [len(sentences) for sentences in articles])
    )
    incidence = csr_array(
        (np.ones(len(encoded.tokens), np.float32), (encoded.sentence_index, encoded.tokens))
    )
    weighted = (
        vectors.get_vectors(encoded.vocabulary)
        * np.sqrt(vectors.get_idf_values(encoded.vocabulary))[:, None]
    )
    rows = normalize_rows(incidence @ weighted)
    centre = rows.mean(axis=0)
    correlations, axes = _fit_axes(rows - centre, adjacency)
    np.save(TOPICS_FILE, np.vstack([centre, (axes * correlations).T]).astype(np.float16))
    topics = normalize_rows((rows - centre) @ (axes * np.sqrt(correlations))[:, -_CONTEXT_AXES:])
    np.save(
        CONTEXTS_FILE,
        _compute_contexts(encoded, incidence, adjacency @ topics / adjacency.sum(axis=1)[:, None]),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
