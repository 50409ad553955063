"""Train the models of clustering: term statistics, weather, sections, stories and storylines.

Run `training.translation` first. No article of a check set is used, unless `--include-check-sets`
is given. The shipped models are trained without it.
"""

import argparse
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from newsmerge.arrays import Floats
from newsmerge.clustering import models
from newsmerge.clustering.candidate_index import CandidateIndex, Rows
from newsmerge.clustering.models import (
    ClusteringModel,
    LogisticModel,
    PairModel,
    TermStatistics,
    WeatherModel,
)
from newsmerge.clustering.profiles import build_profiles
from newsmerge.clustering.storylines import STORYLINE_WINDOW_DAYS
from newsmerge.clustering.terms import ID_SHIFT, TokenBatch
from newsmerge.nlp import routine_cues
from newsmerge.nlp.gazetteer import get_indian_regions
from newsmerge.nlp.lead import ArticleLead
from newsmerge.resources import MODEL_DIRECTORY
from training.labels import LABELS_DIRECTORY, Corpus, read_rows
from training.sections import fit_section_model, save_section_model
from training.story_labels import (
    CHECK_SET_NAMES,
    Example,
    cluster_by_day,
    load_check_set,
    load_corpus_rows,
    load_labelled_windows,
    parse_lead,
    shorten_examples,
)

_MIN_FEATURE_COUNT = 4
_WEATHER_SAMPLING_STEP = 20
_DISTRICT_SAMPLING_STEP = 4
_WINDOW_WEIGHTS = {"national": 1.0, "local": 0.1, "check": 1.0}
"""By name prefix. The local windows have one outlet, whose pairs are unlike several outlets'. The
check sets have the only local news from several outlets."""
_VALIDATION_WINDOWS = "national-spring", "national-monsoon"
"""Mostly heat and floods. Training the pair models on them lowers precision on other news."""
_SHORT_TERM_COUNT = 55
_SHORT_MATCH_WEIGHT, _LONG_MATCH_WEIGHT = 1.5, 0.6
_PAIR_INVERSE_REGULARIZATION = 0.05
_UNTRAINED = PairModel(0.0, [])


def fit_term_statistics(data_directory: Path) -> TermStatistics:
    """Count terms in ordinary news. Weather and district news, most of the corpus, are sampled."""
    rows = load_corpus_rows(data_directory, "general", "2026-spring", "2026-summer")
    rows += load_corpus_rows(data_directory, "districts")[::_DISTRICT_SAMPLING_STEP]
    batch = TokenBatch(
        [
            lead
            for index, lead in enumerate(map(parse_lead, rows))
            if index % _WEATHER_SAMPLING_STEP == 0 or not routine_cues.mentions_weather(lead)
        ]
    )
    term_ids, counts = np.unique(batch.count_terms()[1] >> ID_SHIFT, return_counts=True)
    is_common = counts >= _MIN_FEATURE_COUNT
    frequencies = (counts[is_common] / len(batch.leads)).astype(np.float32)
    return TermStatistics(term_ids[is_common], frequencies, batch.average_vectors().mean(axis=0))


def _fit_logistic_model(
    cases: Sequence[tuple[Mapping[str, float], bool]], inverse_regularization: float
) -> LogisticModel:
    counts = Counter(name for features, _ in cases for name in features)
    vectorizer = DictVectorizer(sparse=False)
    table = vectorizer.fit_transform(
        [
            {name: value for name, value in features.items() if counts[name] >= _MIN_FEATURE_COUNT}
            for features, _ in cases
        ]
    )
    classifier = LogisticRegression(C=inverse_regularization, max_iter=1000)
    classifier.fit(table, [label for _, label in cases])
    weights = zip(vectorizer.feature_names_, classifier.coef_[0].round(3).tolist(), strict=True)
    return LogisticModel(round(float(classifier.intercept_[0]), 3), dict(weights))


def fit_weather_model(data_directory: Path) -> WeatherModel:
    corpus = Corpus(data_directory)
    routine_cases, nationwide_cases, tomorrow_cases = [], [], []
    for row in read_rows(LABELS_DIRECTORY / "weather.jsonl"):
        for line in row["lines"]:
            lead = parse_lead(corpus.article(row["file"], line))
            region = routine_cues.find_main_region(lead)
            if not routine_cues.mentions_weather(lead) or not region:
                continue
            for variant in (lead, _shorten_lead(lead)):
                features = routine_cues.extract_routine_features(variant, region)
                routine_cases.append((features, row["is_routine"]))
            if "is_nationwide" in row and region in get_indian_regions():
                features = routine_cues.extract_nationwide_features(lead, region)
                nationwide_cases.append((features, row["is_nationwide"]))
            if "is_tomorrow" in row and lead.timestamp:
                features = routine_cues.extract_tomorrow_features(lead, lead.timestamp)
                tomorrow_cases.append((features, row["is_tomorrow"]))
    return WeatherModel(
        _fit_logistic_model(routine_cases, 0.5),
        _fit_logistic_model(nationwide_cases, 3),
        _fit_logistic_model(tomorrow_cases, 2),
    )


def _shorten_lead(lead: ArticleLead) -> ArticleLead:
    return replace(lead, body=lead.body[:40], later_locations=[])


def extract_training_pairs(
    examples: Sequence[Example], model: ClusteringModel, weight: float
) -> Floats:
    """Return a row for each pair that clustering would score.

    The columns are the pair's features, its story label, its storyline label and `weight`.
    Nearest neighbours are the hard negatives: look-alike events.
    """
    index = CandidateIndex(build_profiles([e.lead for e in examples], model, date.min), model)
    rows = np.arange(len(examples))
    a, b = index.find_neighbors(rows, rows, STORYLINE_WINDOW_DAYS)
    stories = np.array([example.story for example in examples])
    storylines = np.array([example.storyline for example in examples])
    labels = stories[a] == stories[b], storylines[a] == storylines[b]
    return np.column_stack([index.compute_pair_features(a, b)[0], *labels, np.full(len(a), weight)])


def list_window_variants(examples: Sequence[Example]) -> list[Sequence[Example]]:
    return [examples, shorten_examples(examples, seed=1)]


def get_window_weight(name: str) -> float:
    return _WINDOW_WEIGHTS[name.partition("-")[0]]


def _fit_pair_model(features: Floats, labels: Floats, weights: Floats) -> PairModel:
    mean, scale = features.mean(axis=0), features.std(axis=0)
    classifier = LogisticRegression(C=_PAIR_INVERSE_REGULARIZATION, solver="newton-cholesky")
    coefficients = classifier.fit((features - mean) / scale, labels, weights).coef_[0] / scale
    bias = classifier.intercept_[0] - mean @ coefficients
    return PairModel(round(float(bias), 4), coefficients.round(4).tolist())


def fit_pair_models(table: Floats, model: ClusteringModel) -> ClusteringModel:
    """Fit two logistic regressions. A hidden layer scores worse on held-out windows."""
    features, (is_story, is_storyline, weights) = table[:, :-3], table[:, -3:].T
    # Short texts give less evidence, and their F1 on held-out windows peaks at a lower threshold.
    is_short = features[:, models.PAIR_FEATURE_NAMES.index("min_length")] < np.log(
        _SHORT_TERM_COUNT
    )
    match_weights = np.where(is_short, _SHORT_MATCH_WEIGHT, _LONG_MATCH_WEIGHT)
    story_weights = weights * np.where(is_story, match_weights, 1)
    return replace(
        model,
        same_story=_fit_pair_model(features, is_story, story_weights),
        same_storyline=_fit_pair_model(features, is_storyline, weights),
    )


class LinkWindow(NamedTuple):
    examples: Sequence[Example]
    weight: float
    is_backfill: bool


def extract_training_edges(window: LinkWindow, model: ClusteringModel) -> Floats:
    """Cluster `window`, and return a row for each storyline edge that is scored.

    The columns are the edge's features, its label and its weight. An untrained link model is
    replaced by the labels. A trained one makes its own mistakes, so that they are learned from.
    """
    examples, weight, is_backfill = window
    storylines = np.unique([example.storyline for example in examples], return_inverse=True)[1]
    tables = []

    def score_edges(features: Floats, labels: Rows, ends_a: Rows, ends_b: Rows) -> Floats:
        counts = csr_array((np.ones(len(labels)), (labels, storylines[: len(labels)])))
        a, b = counts[ends_a], counts[ends_b]
        is_same = a.multiply(b).sum(axis=1) >= 0.5 * a.sum(axis=1) * b.sum(axis=1)
        tables.append(np.column_stack([features, is_same, np.full(len(features), weight)]))
        is_trained = model.storyline_link is not _UNTRAINED
        return model.storyline_link.predict(features) if is_trained else is_same * 1.0

    profiles = build_profiles([example.lead for example in examples], model, date.min)
    cluster_by_day(examples, profiles, model, score_edges, is_backfill)
    return np.concatenate(tables)


def fit_link_model(windows: Sequence[LinkWindow], model: ClusteringModel) -> ClusteringModel:
    """Fit on the edges of correct clusters, then also on those of the model's own clusters."""
    tables = []
    for _ in range(2):
        tables += [extract_training_edges(window, model) for window in windows]
        table = np.concatenate(tables)
        link_model = _fit_pair_model(table[:, :-2], table[:, -2], table[:, -1])
        model = replace(model, storyline_link=link_model)
    return model


def fit_model(data_directory: Path, include_check_sets: bool = False) -> ClusteringModel:
    """Fit every model. `include_check_sets` adds to the section, story and storyline labels."""
    statistics = fit_term_statistics(data_directory)
    labelled = load_labelled_windows(data_directory)
    if include_check_sets:
        for name in CHECK_SET_NAMES:
            labelled[f"check-{name}"] = list(compress(*load_check_set(data_directory, name)))
    windows = {name: list_window_variants(examples) for name, examples in labelled.items()}
    examples = [e for variants in windows.values() for variant in variants for e in variant]
    sections = fit_section_model(examples, statistics)
    weather = fit_weather_model(data_directory)
    model = ClusteringModel(statistics, weather, sections, _UNTRAINED, _UNTRAINED, _UNTRAINED)
    weighted = [
        (variant, get_window_weight(name))
        for name, variants in windows.items()
        for variant in variants
        if name is not None and name not in _VALIDATION_WINDOWS
    ]
    tables = [extract_training_pairs(variant, model, weight) for variant, weight in weighted]
    model = fit_pair_models(np.concatenate(tables), model)
    link_windows = [LinkWindow(variant, weight, is_backfill=False) for variant, weight in weighted]
    # Six weeks in one batch show the model unrelated stories about one person, weeks apart.
    national = [*windows["national-june"][0], *windows["national-july"][0]]
    return fit_link_model([*link_windows, LinkWindow(national, 2.0, is_backfill=True)], model)


def save_model(model: ClusteringModel) -> None:
    np.savez_compressed(MODEL_DIRECTORY / models.TERM_STATISTICS_FILE, **asdict(model.terms))
    save_section_model(model.sections)
    pair_models = {
        "feature_names": models.PAIR_FEATURE_NAMES,
        "same_story": asdict(model.same_story),
        "same_storyline": asdict(model.same_storyline),
    }
    link_model = {
        "feature_names": models.LINK_FEATURE_NAMES,
        "storyline_link": asdict(model.storyline_link),
    }
    files = {
        models.PAIR_MODEL_FILE: pair_models,
        models.LINK_MODEL_FILE: link_model,
        models.WEATHER_MODEL_FILE: asdict(model.weather),
    }
    for name, weights in files.items():
        text = json.dumps(weights, ensure_ascii=False)
        (MODEL_DIRECTORY / name).write_text(text + "\n", encoding="utf-8")


def main(data_directory: Path, include_check_sets: bool = False) -> None:
    save_model(fit_model(data_directory, include_check_sets))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.stories", description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument(
        "--include-check-sets",
        action="store_true",
        help="also train on data_directory/storylines, whose scores are then not held out",
    )
    main(**vars(parser.parse_args()))
