"""Find sentences that another article supersedes: forecasts, ended states and plain accusations."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from newsmerge.consistency.event_coreference import (
    MIN_UPDATE_INTERVAL,
    get_publication_interval,
    has_compatible_context,
    has_compatible_location,
)
from newsmerge.lang.vectors import load_vectors
from newsmerge.nlp.annotations import Modality
from newsmerge.nlp.aspect import is_completed, is_expected, is_ongoing, is_past, is_settled
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.states import ORDER, StateAnnotator

ArticleSentences = list[AnnotatedSentence]

# An outcome is news, so it is looked for only at the start of an article.
_MAX_OUTCOME_POSITION = 4
_MAX_ENDING_POSITION = 2
_MAX_COMPARED_SENTENCES = 100
"""This bounds the time for each sentence of a long story."""
_MIN_SHARED_STEMS = 2
_MIN_SYNONYM_COSINE = 0.45
# Thresholds of `compute_coverage`.
_MIN_SAME_MATTER = 0.25
_MIN_SAME_TOPIC = 0.35
_MIN_SAME_ORDER = 0.4
_MIN_SAME_EVENT = 0.5
_MIN_CERTAIN_EVENT = 0.65


def group_by_article(sentences: Iterable[AnnotatedSentence]) -> list[ArticleSentences]:
    return [list(run) for _, run in groupby(sentences, lambda sentence: sentence.document)]


def compute_coverage(sentence: AnnotatedSentence, other: AnnotatedSentence) -> float:
    """Return the IDF-weighted share of the content words of `sentence` that `other` has."""
    terms, other_terms = (
        [term for term, stem in zip(item.terms, item.stems, strict=True) if stem]
        for item in (sentence, other)
    )
    if not (terms and other_terms):
        return 0.0
    vectors = load_vectors()
    rows = vectors.get_vectors(terms + other_terms)
    cosines = (rows[: len(terms)] @ rows[len(terms) :].T).max(axis=1)
    is_shared = [stem in other.content for stem in sentence.stems if stem]
    matches = np.where(is_shared, 1, cosines * (cosines >= _MIN_SYNONYM_COSINE))
    weights = vectors.get_idf_values(terms)
    return float(matches @ weights / weights.sum())


def _find_similar(
    sentence: AnnotatedSentence, others: Iterable[AnnotatedSentence]
) -> Iterator[AnnotatedSentence]:
    """Yield those of `others`, from other articles, that share enough stems with `sentence`."""
    stems = sentence.content
    min_shared_count = max(_MIN_SHARED_STEMS, len(stems) // 4)
    for other in others:
        if (
            len(stems & other.content) >= min_shared_count
            and other.document is not sentence.document
        ):
            yield other


def find_superseded_forecasts(articles: Sequence[ArticleSentences]) -> set[AnnotatedSentence]:
    """Return the sentences about an expected event whose outcome another article reports.

    Weather forecasts are never superseded, because weather continues after it has begun.
    """
    reports = [
        sentence
        for article in articles
        for sentence in article[:_MAX_OUTCOME_POSITION]
        if not sentence.is_recurring and is_completed(sentence) and not _is_forecast(sentence)
    ][-_MAX_COMPARED_SENTENCES:]
    leads = {article[0] for article in articles}
    return {
        forecast
        for article in (articles if reports else ())
        for forecast in article
        if not forecast.is_recurring
        for report in _find_similar(forecast, reports)
        if _is_forecast(forecast)
        and _is_outcome(report, forecast, are_leads=forecast in leads and report in leads)
        and has_compatible_context(report, forecast)
    }


def _is_forecast(sentence: AnnotatedSentence) -> bool:
    return is_expected(sentence) or sentence.is_forecast


def _is_outcome(report: AnnotatedSentence, forecast: AnnotatedSentence, are_leads: bool) -> bool:
    day, report_day = forecast.day, report.day or report.publication_day
    if day and report_day and (day > report_day or (report.day and day != report.day)):
        return False
    if report.is_background or not is_settled(report, forecast):
        return False
    is_later = get_publication_interval(forecast, report) >= MIN_UPDATE_INTERVAL
    if is_later and are_leads and forecast.is_forecast:
        return compute_coverage(forecast, report) >= _MIN_SAME_TOPIC
    # Further down, a future tense is mostly a consequence of the news, which still holds.
    if forecast.position >= _MAX_OUTCOME_POSITION and not day:
        return False
    is_announced = is_later and forecast.is_forecast
    min_coverage = _MIN_SAME_EVENT if is_announced else _MIN_CERTAIN_EVENT
    return (is_later or forecast.is_forecast) and compute_coverage(forecast, report) >= min_coverage


def find_state_changes(
    articles: Sequence[ArticleSentences],
) -> dict[AnnotatedSentence, AnnotatedSentence]:
    """Map each sentence whose state has ended to the first later sentence that reports the end.

    The two may share no word ("सुराग नहीं लगा है", "शव बरामद"), so a list of states pairs them.
    """
    annotator = articles[0][0].language.get_resource(StateAnnotator)
    changes: dict[AnnotatedSentence, AnnotatedSentence] = {}
    for position, article in enumerate(articles):
        for ending in article[:_MAX_ENDING_POSITION]:
            for state in annotator.find_ended_states(ending):
                # One thief may be caught while another is still at large.
                if state != ORDER and any(
                    annotator.reports_continuation(s, state) for s in article
                ):
                    continue
                for earlier in articles[max(position - _MAX_COMPARED_SENTENCES, 0) : position]:
                    if _is_sequel(ending, earlier, state):
                        for sentence in _list_outdated(earlier, state, annotator):
                            if has_compatible_location(sentence, ending):
                                changes.setdefault(sentence, ending)
                if state == ORDER:
                    # Such a penalty would be read as the new ruling.
                    penalties = filter(annotator.is_unattributed_penalty, article)
                    changes.update(dict.fromkeys(penalties, ending))
    return changes


def _is_sequel(ending: AnnotatedSentence, article: ArticleSentences, state: str) -> bool:
    """Return True if `ending` came hours after `article`, and is about the same matter."""
    if get_publication_interval(article[0], ending) < MIN_UPDATE_INTERVAL or ending.is_background:
        return False
    min_coverage = _MIN_SAME_ORDER if state == ORDER else _MIN_SAME_MATTER
    return any(
        max(compute_coverage(ending, lead), compute_coverage(lead, ending)) >= min_coverage
        for lead in article[:_MAX_ENDING_POSITION]
    )


def _list_outdated(
    article: ArticleSentences, state: str, annotator: StateAnnotator
) -> ArticleSentences:
    """Return the sentences on `state`, and on what else was in progress while it lasted."""
    stated = {sentence for sentence in article if annotator.reports_continuation(sentence, state)}
    if not stated or any(annotator.mentions_end(sentence, state) for sentence in article):
        return []
    return [s for s in article if s in stated or (is_ongoing(s) and not is_past(s))]


def find_unproven_claims(sentences: Sequence[AnnotatedSentence]) -> set[AnnotatedSentence]:
    """Return the sentences that state as fact an offence that another outlet only alleges."""
    allegations = [s for s in sentences if not s.is_recurring and Modality.ALLEGED in s.markers]
    allegations = allegations[:_MAX_COMPARED_SENTENCES]
    if not allegations:
        return set()
    return {
        sentence
        for sentence in sentences
        if not sentence.is_recurring
        for allegation in _find_similar(sentence, allegations)
        if not sentence.is_alleged
        and _asserts_allegation(sentence, allegation)
        and not sentence.attribution
        and has_compatible_context(sentence, allegation)
    }


def _asserts_allegation(sentence: AnnotatedSentence, allegation: AnnotatedSentence) -> bool:
    # Without an agent the sentence blames nobody.
    if not (sentence.agents and is_completed(sentence)):
        return False
    offences = sentence.asserted_offences
    # Compare terms too, because one outlet's पीटा is another's पिटाई.
    offence_terms = sentence.language.build_term_set(offences)
    if not (offences.isdisjoint(allegation.words) and offence_terms.isdisjoint(allegation.terms)):
        return compute_coverage(allegation, sentence) >= _MIN_SAME_ORDER
    if sentence.names_case:
        return False
    act = allegation.alleged_act
    if len(act.intersection(sentence.words)) >= max(2, len(act) - 1):
        return compute_coverage(allegation, sentence) >= _MIN_SAME_EVENT
    are_accusations = sentence.accuses and allegation.accuses
    return are_accusations and compute_coverage(allegation, sentence) >= _MIN_CERTAIN_EVENT
