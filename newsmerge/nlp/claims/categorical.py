"""Extract the claims whose value is a word: alerts, weekdays, names, outcomes and statements."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from newsmerge.lang.hi.claim_lexicon import ClaimLexicon
from newsmerge.lang.hi.contrasts import OPPOSED
from newsmerge.lang.hi.layout_patterns import DISTRICT_OBLIQUE
from newsmerge.nlp.claims.claim import LEAD_SENTENCE_COUNT, Claim, ClaimType, find_event
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.gazetteer import find_locations
from newsmerge.nlp.quantities import Measure

_MIN_STATEMENT_STEMS = 3
_OUTCOME_MARKERS = frozenset({"undone", "planned", "wanted"})
"""Markers that are also the nouns and verbs of outcomes: मांग, प्रस्ताव, खारिज."""


def extract_categorical_claims(
    sentence: AnnotatedSentence, lexicon: ClaimLexicon
) -> Iterator[Claim]:
    vocabulary = sentence.vocabulary
    if lexicon.alert in vocabulary:
        yield from _extract_alert_color(sentence, lexicon)
    if not lexicon.staged_alerts.isdisjoint(vocabulary):
        yield from _extract_alert_stage(sentence, lexicon)
    if lexicon.is_recurring(sentence.vocabulary):
        return
    if len(weekdays := lexicon.weekdays & vocabulary) == 1:
        (weekday,) = weekdays
        index = sentence.terms.index(weekday)
        event = find_event(sentence, index, lexicon)
        if event or not sentence.document.title.is_weather:
            yield Claim(sentence, lexicon, ClaimType.DATE, "weekday", weekday, index, event)
    if not lexicon.naming.isdisjoint(vocabulary):
        yield from _extract_identity(sentence, lexicon)
    if sentence.position < LEAD_SENTENCE_COUNT:
        yield from _extract_outcome(sentence, lexicon)
        yield from _extract_statement(sentence, lexicon)
    if not lexicon.appointments.isdisjoint(vocabulary):
        yield from _extract_appointee(sentence, lexicon)


def _extract_statement(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> Iterator[Claim]:
    # The key leaves out what a contradiction would change: negations and contrast words.
    stems = sentence.content - set(map(lexicon.classes.get_content_stem, sentence.contrast_entries))
    if len(sentence.content) >= _MIN_STATEMENT_STEMS and len(stems) > 1:
        yield Claim(
            sentence, lexicon, ClaimType.STATEMENT, " ".join(sorted(stems)), sentence.text, 0
        )


def _has_unnamed_area(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> bool:
    """Return True for "कई जिलों में", but not for one named district, as in "देवगढ़ जिले में"."""
    area_count = sum(term in lexicon.unnamed_areas for term in sentence.terms)
    return area_count > 0 and area_count > sum(
        word == DISTRICT_OBLIQUE and lexicon.is_rare(name)
        for name, word in pairwise(sentence.words)
    )


def _extract_alert_color(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> Iterator[Claim]:
    terms, vocabulary = sentence.terms, sentence.vocabulary
    if vocabulary.isdisjoint(lexicon.alert_colors) or _has_unnamed_area(sentence, lexicon):
        return
    index_by_level = {
        lexicon.alert_levels.index(lexicon.alert_colors[term]): index
        for index, term in enumerate(terms)
        if term in lexicon.alert_colors
    }
    is_lowered = not lexicon.alert_lowered.isdisjoint(vocabulary)
    is_changed = is_lowered or not lexicon.alert_changes.isdisjoint(vocabulary)
    if len(index_by_level) == 1 or is_changed:
        level = min(index_by_level) if is_lowered else max(index_by_level)
        color, index = lexicon.alert_levels[level], index_by_level[level]
        yield Claim(
            sentence,
            lexicon,
            ClaimType.ALERT,
            "color",
            color,
            index,
            noun=lexicon.alert,
            level=level,
        )


def _extract_alert_stage(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> Iterator[Claim]:
    stages = [
        (lexicon.stages[term], index)
        for index, term in enumerate(sentence.terms)
        if term in lexicon.stages
    ]
    if stages and not sentence.is_forecast:
        is_lowered = not lexicon.alert_lowered.isdisjoint(sentence.vocabulary)
        stage, index = min(stages) if is_lowered else max(stages)
        noun = min(lexicon.staged_alerts & sentence.vocabulary)
        yield Claim(
            sentence, lexicon, ClaimType.ALERT, "stage", stage, index, noun=noun, level=int(stage)
        )


def _extract_identity(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> Iterator[Claim]:
    """Extract X from "मृतक की पहचान X के रूप में हुई" and "मृतक का नाम X बताया"."""
    terms = sentence.word_terms
    for index in range(2, len(terms) - 1):
        role = terms[index - 2]
        # A plural role has the same term, but introduces several names.
        if terms[index] in lexicon.naming and role in lexicon.roles and role in sentence.words:
            starts = (i + 1 for i in range(index, len(terms)) if terms[i] in lexicon.before_name)
            start = max(starts, default=index + 1)
            name = list(takewhile(lexicon.classes.get_content_stem, terms[start : start + 3]))
            if _is_person_name(name, lexicon):
                name_index = sentence.terms.index(name[0])
                yield Claim(
                    sentence, lexicon, ClaimType.NAME, role, " ".join(name), name_index, noun=role
                )


def _extract_appointee(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> Iterator[Claim]:
    """Extract X from "X को संघ का नया अध्यक्ष चुना गया", keyed by the rest of the sentence."""
    terms = sentence.terms
    for index in range(len(terms) - 1):
        if terms[index + 1] in lexicon.surnames and _is_person_name([terms[index]], lexicon):
            name = terms[index : index + 2]
            key = " ".join(
                sorted(sentence.content - set(map(lexicon.classes.get_content_stem, name)))
            )
            yield Claim(sentence, lexicon, ClaimType.NAME, key, " ".join(name), index)
            return


def _is_person_name(terms: list[str], lexicon: ClaimLexicon) -> bool:
    is_rare = bool(terms) and lexicon.is_rare(terms[0])
    return is_rare and not find_locations(terms)


def _extract_outcome(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> Iterator[Claim]:
    index = sentence.predicate
    outcome = sentence.get_term(index)
    # "जमानत मिल गई" is the opposite of खारिज, as मंजूर is.
    for noun, verb in pairwise(sentence.terms[max(index - 1, 0) : index + 2]):
        if noun in lexicon.grants and verb in lexicon.granting:
            outcome = lexicon.granted
    if outcome not in lexicon.opposed_outcomes or not sentence.markers <= _OUTCOME_MARKERS:
        return
    has_count = any(quantity.measure == Measure.COUNT for quantity in sentence.quantities)
    if has_count or not lexicon.some_of.isdisjoint(sentence.vocabulary):
        return
    for entry in lexicon.classes.contrasts[outcome]:
        if entry.contrast_type in OPPOSED:
            key = str(entry.group)
            yield Claim(
                sentence, lexicon, ClaimType.OUTCOME, key, outcome, index, level=entry.value
            )
