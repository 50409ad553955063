"""A block of sentences compared all against all, and the model that predicts their coverage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from math import log

import numpy as np

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.lang.hi.date_format import format_day, format_weekday
from newsmerge.mlp import load_model_file, sigmoid
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.similarity import coverage
from newsmerge.similarity.align import load_model
from newsmerge.similarity.coverage import CoverageFeatures, CoverageScorer
from newsmerge.similarity.pooled_network import PooledNetwork
from newsmerge.similarity.scorer import Scorer

MODEL_FILE = "merge.json"
FEATURE_NAMES = (
    *coverage.TERM_FEATURE_NAMES,
    *coverage.QUERY_FEATURE_NAMES,
    "is_one_article",
    "is_same_article",
    "article_coverage",
    "mean_coverage_by_articles",
    "log_hours_apart",
    "log_position",
    "is_forecast",
    "has_speaker",
    "requires_antecedent",
    "is_not_body",
    "is_background",
    "log_position_of_best",
    "best_is_forecast",
    "forecast_differs",
    "same_location",
    "other_location",
    "same_day",
    "other_day",
)
MIN_COVERAGE = 0.1
"""The model sees only queries in which one sentence states this share of the target."""
MIN_REMOVAL_COVERAGE = 0.36
"""Below this share the model never reaches the drop threshold, so it is not run."""
MAX_TERM_COUNT = 300
"""Distinct terms. A longer sentence is compared by its first terms, and is never covered."""

_MAX_HOURS_APART = 72
_QUERY_BATCH_SIZE = 1024


@dataclass(frozen=True, slots=True)
class Thresholds:
    drop: float
    """A sentence is redundant from this `Prediction.drop_score`."""
    credit: float
    """An article is credited from this `Prediction.credit_score`."""
    exclusive: float
    """A sentence is exclusive below this probability that the other articles state it."""


@dataclass(frozen=True, slots=True)
class MergeModel:
    network: PooledNetwork
    thresholds: Thresholds


@dataclass(frozen=True, slots=True)
class Prediction:
    """One entry for each query."""

    all_stated: Floats
    """The probability that the allowed sentences state all of the target's facts."""
    any_stated: Floats
    """The probability that they state at least one."""
    has_new_phrase: Bools
    """The target has a phrase of rare terms that they lack."""
    covers: Ints
    """The allowed sentences that state most of it, the main one first; padded with -1."""

    @property
    def drop_score(self) -> Floats:
        """`all_stated`, or 0 for a new phrase: the labels often ignore a detail such as a cause."""
        return np.where(self.has_new_phrase, 0, self.all_stated)

    @property
    def credit_score(self) -> Floats:
        """The probability of all facts, given that the sentences state either all or none."""
        return self.all_stated / (self.all_stated + 1 - self.any_stated + 1e-6)


@cache
def load_merge_model() -> MergeModel:
    weights = load_model_file(MODEL_FILE, FEATURE_NAMES)
    return MergeModel(PooledNetwork.from_weights(weights), Thresholds(**weights["thresholds"]))


@lru_cache(maxsize=8)
def get_thresholds(scorer: Scorer) -> Thresholds:
    """Return the model's thresholds, moved by the same odds as `scorer`'s pair threshold."""
    shipped = load_merge_model().thresholds
    if scorer.settings.method != "align":
        return Thresholds(scorer.threshold, scorer.threshold, scorer.threshold / 2)
    probabilities = [scorer.threshold, load_model("hi").threshold, shipped.drop, shipped.credit]
    tuned, default, *logits = (log(p / (1 - p)) for p in np.clip(probabilities, 1e-6, 1 - 1e-6))
    drop, credit = sigmoid(np.array(logits) + tuned - default).tolist()
    return replace(shipped, drop=drop, credit=credit)


def get_matching_terms(sentence: AnnotatedSentence) -> list[str]:
    """Return the content terms, with the weekday for a relative day or beside a date."""
    terms = sentence.content_terms[:MAX_TERM_COUNT]
    if (day := sentence.day) is None:
        return terms
    if relative_time := sentence.relative_time:
        terms = [term for term in terms if term != relative_time]
    elif format_day(day) not in sentence.text:
        return terms
    weekday = format_weekday(day)
    return terms if weekday in terms else [*terms, weekday]


class SentenceSimilarityMatrix:
    """Sentences are identified by their row. Those of one article must be consecutive."""

    def __init__(self, sentences: Sequence[AnnotatedSentence], scorer: Scorer) -> None:
        self.sentences, self.scorer = sentences, scorer
        self.row_by_sentence = {sentence: row for row, sentence in enumerate(sentences)}
        self.coverage = CoverageScorer(list(map(get_matching_terms, sentences)), scorer.vectors)
        self.coverage_matrix = self.coverage.coverage_matrix
        """The share of each row's sentence that each column's sentence states."""

    def predict(
        self,
        targets: Ints,
        allowed: Bools,
        is_one_article: bool = False,
        min_coverage: float = MIN_COVERAGE,
    ) -> Prediction:
        """Predict how much of each of `targets` the sentences in its row of `allowed` state."""
        all_stated, any_stated = np.zeros((2, len(targets)), np.float32)
        covers = np.full((len(targets), coverage.MAX_COVER_COUNT), -1)
        has_new_phrase = np.zeros(len(targets), np.bool_)
        queries = self.select_queries(targets, allowed, min_coverage)
        for start in range(0, len(queries), _QUERY_BATCH_SIZE):
            batch = queries[start : start + _QUERY_BATCH_SIZE]
            features = self.compute_features(targets[batch], allowed[batch], is_one_article)
            all_stated[batch], any_stated[batch] = self._score_queries(targets[batch], features)
            has_new_phrase[batch], covers[batch] = features.has_new_phrase, features.covers
        return Prediction(all_stated, any_stated, has_new_phrase, covers)

    def select_queries(
        self, targets: Ints, allowed: Bools, min_coverage: float = MIN_COVERAGE
    ) -> Ints:
        """Return the positions of the queries that need the model. The others score 0."""
        is_similar = ((self.coverage_matrix >= min_coverage)[targets] & allowed).any(axis=1)
        return np.flatnonzero(
            is_similar & (self.coverage.encoded.lengths[targets] < MAX_TERM_COUNT)
        )

    def compute_features(
        self, targets: Ints, allowed: Bools, is_one_article: bool
    ) -> CoverageFeatures:
        """Return the features of `FEATURE_NAMES`: those of the words, then of the annotations."""
        features = self.coverage.compute_features(targets, allowed)
        best = features.covers[:, 0]
        own, other = self._annotations[:, targets], self._annotations[:, best]
        (hours, best_hours), (location, day) = (own[0], other[0]), own[1:3]
        article_coverage, mean_coverage = self._article_statistics
        article, best_article = self._article_numbers[targets], self._article_numbers[best]
        annotation_features = [
            np.full(len(targets), is_one_article),
            article == best_article,
            article_coverage[article, best_article],
            mean_coverage[targets],
            np.log1p(np.minimum(abs(hours - best_hours), _MAX_HOURS_APART)),
            *own[3:],
            *other[3:5],
            own[4] != other[4],
            *_compare_ids(location, other[1]),
            *_compare_ids(day, other[2]),
        ]
        queries = np.concatenate([features.queries, np.array(annotation_features, np.float32)])
        return replace(features, queries=queries)

    def _score_queries(self, targets: Ints, features: CoverageFeatures) -> tuple[Floats, Floats]:
        if self.scorer.settings.method != "align":
            words = [sentence.words[:MAX_TERM_COUNT] for sentence in self.sentences]
            features.covers[:, 1:] = -1
            scores = self.scorer.method.score_pairs(words, features.covers[:, 0], targets)
            return scores.a_covers_b, scores.a_covers_b
        network = load_merge_model().network
        all_stated, any_stated = network.predict(features.terms, features.lengths, features.queries)
        return all_stated, np.maximum(any_stated, all_stated)

    @cached_property
    def _article_numbers(self) -> Ints:
        """For each row, its article's number within the block."""
        documents = [sentence.document for sentence in self.sentences]
        numbers = {document: number for number, document in enumerate(dict.fromkeys(documents))}
        return np.array([numbers[document] for document in documents])

    @cached_property
    def _article_statistics(self) -> tuple[Floats, Floats]:
        """How much of each article each other article states, and of each sentence on average."""
        numbers = self._article_numbers
        sizes = np.bincount(numbers)
        starts = np.cumsum(sizes) - sizes
        by_article = np.maximum.reduceat(self.coverage_matrix, starts, axis=1)
        by_article[np.arange(len(numbers)), numbers] = 0
        article_coverage = np.add.reduceat(by_article, starts) / sizes[:, None]
        return article_coverage, by_article.sum(axis=1) / max(len(sizes) - 1, 1)

    @cached_property
    def _annotations(self) -> Floats:
        """Rows: publication hour, location id, day number, then the target's own features."""
        location_ids = {"": 0}
        columns = [
            (
                published.timestamp() / 3600 if (published := s.article.published) else 0,
                location_ids.setdefault(s.location.name if s.location else "", len(location_ids)),
                day.toordinal() if (day := s.day or s.implied_day) else 0,
                log(1 + s.position),
                s.is_forecast,
                s.speaker is not None,
                s.requires_antecedent,
                not s.is_body,
                s.is_background,
            )
            for s in self.sentences
        ]
        return np.array(columns, np.float32).T


def _compare_ids(ids: Floats, other_ids: Floats) -> tuple[Bools, Bools]:
    """Return where the ids are equal, and where they differ. An id of 0 is unknown."""
    is_known = (ids > 0) & (other_ids > 0)
    return is_known & (ids == other_ids), is_known & (ids != other_ids)
