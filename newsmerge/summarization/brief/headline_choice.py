"""Rank the headlines of a finished brief as an editor would."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from newsmerge.arrays import Floats, safe_divide
from newsmerge.mlp import load_model_file
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.headline_style import (
    STYLE_FEATURE_NAMES,
    count_latin_words,
    extract_style_features,
    is_sensational,
)
from newsmerge.summarization.brief.headline_support import HeadlineSupport
from newsmerge.summarization.brief.overlap import TermOverlap
from newsmerge.summarization.headline import Headline

MODEL_FILE = "headline_choice.json"
_STYLE_FEATURE_NAMES = (
    "has_teasers",
    "has_demonstratives",
    "has_hype",
    "has_question_mark",
    "has_exclamation_mark",
    "is_truncated",
)
FEATURE_NAMES = (
    "covered_by_brief",
    "covered_by_opening",
    "lead_coverage",
    "has_missing_number",
    "score",
    "is_from_lead_article",
    "names_opening_region",
    "missing_word_count",
    "excess_word_count",
    "latin_word_count",
    *_STYLE_FEATURE_NAMES,
)
_STYLE_COLUMNS = list(map(STYLE_FEATURE_NAMES.index, _STYLE_FEATURE_NAMES))
_OPENING_SENTENCE_COUNT = 2
_MIN_WORD_COUNT = 11
_MAX_WORD_COUNT = 18
_MIN_NUMBER_STRENGTH = 0.5
# The ratings have too few examples of these faults to learn their costs.
_SENSATIONAL_COST = 1.5
_OTHER_LOCATION_COST = 3.0
_SUPPORT_WEIGHT = 0.4


@cache
def load_choice_weights() -> Floats:
    return np.array(load_model_file(MODEL_FILE, FEATURE_NAMES)["weights"], np.float32)


def compute_choice_features(
    headlines: Sequence[Headline], terms: TermOverlap, path: list[int]
) -> Floats:
    """Return `FEATURE_NAMES` for each of `headlines`, above the rows `path` of `terms`."""
    weights, strength = terms.headline_weights, terms.strength[path]
    shares = safe_divide(weights, weights.sum(axis=1, keepdims=True))
    opening = [terms.sentences[row] for row in path[:_OPENING_SENTENCE_COUNT]]
    regions = _list_regions(opening)
    is_missing_number = terms.is_number & (strength.max(axis=0) < _MIN_NUMBER_STRENGTH)
    coverage = [
        shares @ strength.max(axis=0),
        shares @ strength[:_OPENING_SENTENCE_COUNT].max(axis=0),
        np.minimum(weights @ strength[0] / terms.sentence_weights[path[0]].sum(), 1),
        weights @ is_missing_number > 0,
    ]
    own = [
        (
            headline.score + headline.penalty,
            headline.article_id == opening[0].article.id,
            not regions.isdisjoint(_list_regions([headline.sentence])),
            max(_MIN_WORD_COUNT - len(headline.sentence.words), 0),
            max(len(headline.sentence.words) - _MAX_WORD_COUNT, 0),
            count_latin_words(headline.sentence),
        )
        for headline in headlines
    ]
    style = np.array([extract_style_features(headline.sentence) for headline in headlines])
    return np.hstack([np.transpose(coverage), own, style[:, _STYLE_COLUMNS]], dtype=np.float32)


def sort_headlines(
    headlines: Sequence[Headline], terms: TermOverlap, support: HeadlineSupport, path: list[int]
) -> list[Headline]:
    """Return `headlines`, best first, for the brief with the rows `path` of `terms`."""
    if len(headlines) < 2:
        return list(headlines)
    sentences = [terms.sentences[row] for row in path]
    logits = compute_choice_features(headlines, terms, path) @ load_choice_weights()
    logits -= _SUPPORT_WEIGHT * support.costs @ (1 - support.strength[path]).prod(axis=0)
    logits -= [
        headline.penalty
        + _SENSATIONAL_COST * is_sensational(headline.sentence)
        + _OTHER_LOCATION_COST * _names_other_location(headline, sentences)
        for headline in headlines
    ]
    return [headlines[row] for row in np.argsort(-logits, kind="stable")]


def _names_other_location(headline: Headline, sentences: Sequence[AnnotatedSentence]) -> bool:
    """Return True if `headline` names only locations that `sentences` are not about."""
    named = {location.name for location in headline.sentence.locations}
    locations = [location for s in sentences for location in (*s.locations, s.location) if location]
    covered = {name for location in locations for name in (location.name, location.region)}
    return bool(named and covered) and named.isdisjoint(covered)


def _list_regions(sentences: Sequence[AnnotatedSentence]) -> set[str | None]:
    return {location.region for sentence in sentences for location in sentence.locations}
