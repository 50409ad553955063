"""The trained models of clustering. `training/stories.py` writes their files."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.clustering.sections import SectionModel, load_section_model
from newsmerge.mlp import load_model_file, sigmoid
from newsmerge.resources import MODEL_DIRECTORY

PAIR_MODEL_FILE = "story_pairs.json"
LINK_MODEL_FILE = "storyline_links.json"
WEATHER_MODEL_FILE = "weather_reports.json"
TERM_STATISTICS_FILE = "story_terms.npz"

PAIR_FEATURE_NAMES = (
    "word_cosine",
    "lead_cosine",
    "bigram_cosine",
    "number_cosine",
    "location_cosine",
    "phonetic_cosine",
    "max_lead_coverage",
    "shared_rare_words",
    "shared_topical_words",
    "lead_vector_cosine",
    "section_overlap",
    "incident_probability",
    "politics_probability",
    "civic_probability",
    "min_length",
    "max_length",
    "is_same_outlet",
    "day_gap",
    "is_distant",
    "town_differs",
    "region_differs",
    "locality_differs",
)
LINK_FEATURE_NAMES = (
    "centroid_cosine",
    "shared_term_count",
    "vector_cosine",
    "max_pair_probability",
    "pair_support",
    "min_day_gap",
    "small_size",
    "large_size",
    "section_overlap",
    "weather_probability",
)


@dataclass(frozen=True, slots=True)
class LogisticModel:
    """A logistic regression over sparse named features. An unknown feature has weight 0."""

    bias: float
    weights: Mapping[str, float]

    def predict(self, features: Mapping[str, float]) -> float:
        logit = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return 0.5 + 0.5 * math.tanh((self.bias + logit) / 2)


@dataclass(frozen=True, slots=True)
class PairModel:
    """A logistic regression over the dense features of two articles or two clusters."""

    bias: float
    weights: list[float]

    def predict(self, features: Floats) -> Floats:
        return sigmoid(features @ np.array(self.weights, np.float32) + self.bias)


@dataclass(frozen=True, slots=True)
class WeatherModel:
    routine: LogisticModel
    """Is the article a routine report, and not news of one event?"""
    nationwide: LogisticModel
    """Is the report about all India, and not the region that it names most?"""
    tomorrow: LogisticModel
    """Is the report about the day after its publication?"""


@dataclass(frozen=True)
class TermStatistics:
    """Document frequencies and the mean word vector of ordinary news."""

    term_ids: Ints
    """Sorted."""
    frequencies: Floats
    mean_vector: Floats

    @cached_property
    def _frequency_table(self) -> Floats:
        table = np.zeros(self.term_ids[-1] + 2, np.float32)
        table[self.term_ids] = self.frequencies
        return table

    def get_frequencies(self, term_ids: Ints) -> Floats:
        """Return the fraction of ordinary articles that contain each term; 0 for a rare term."""
        return self._frequency_table.take(term_ids, mode="clip")


@dataclass(frozen=True, slots=True)
class ClusteringModel:
    terms: TermStatistics
    weather: WeatherModel
    sections: SectionModel
    same_story: PairModel
    same_storyline: PairModel
    """True also of two articles of one story."""
    storyline_link: PairModel
    """Scores two clusters, where `same_storyline` scores two articles."""


@cache
def load_clustering_model() -> ClusteringModel:
    pairs = load_model_file(PAIR_MODEL_FILE, PAIR_FEATURE_NAMES)
    weather = load_model_file(WEATHER_MODEL_FILE)
    with np.load(MODEL_DIRECTORY / TERM_STATISTICS_FILE) as arrays:
        terms = TermStatistics(**arrays)
    return ClusteringModel(
        terms,
        WeatherModel(**{name: LogisticModel(**weights) for name, weights in weather.items()}),
        load_section_model(),
        PairModel(**pairs["same_story"]),
        PairModel(**pairs["same_storyline"]),
        PairModel(**load_model_file(LINK_MODEL_FILE, LINK_FEATURE_NAMES)["storyline_link"]),
    )
