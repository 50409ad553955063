"""Checks for negations and opposites, each of which can cancel the other."""

from collections.abc import Iterator
from typing import NamedTuple

from newsmerge.consistency.checks.mismatch import (
    PLAIN_STATEMENT,
    Mismatch,
    MismatchSeverity,
    Topic,
)
from newsmerge.consistency.checks.pair import DirectedPair
from newsmerge.consistency.checks.roles import is_converse_paraphrase
from newsmerge.consistency.checks.value_swap import ValueContext, get_value_context, is_swapped
from newsmerge.lang.hi.contrasts import OPPOSED, ContrastType
from newsmerge.lang.hi.morphology import load_verb_roots
from newsmerge.nlp.document import AnnotatedSentence

_NEGATIONS = frozenset({"not", "denied"})
_MIN_SIMILAR_CLAUSE_RATIO = 0.7
_MIN_CONTRADICTED_CLAUSE_RATIO = 0.75


class _Opposition(NamedTuple):
    term_index: int
    term: str
    other_term: str
    is_exhaustive: bool
    """True if one of the two must hold, so that "not this" means "that"."""


def check_polarity(pair: DirectedPair) -> Iterator[Mismatch]:
    sentence, other = pair.sentence, pair.other
    opposed_indexes = []
    for index, term, other_term, is_exhaustive in _find_oppositions(pair):
        other_index = other.terms.index(other_term)
        if not _has_same_subject(pair, index, other_index):
            continue
        opposed_indexes.append(index)
        if is_converse_paraphrase(pair, term, other_term):
            continue
        is_negated = _is_negated(pair, sentence.get_clause(index))
        if is_negated == _is_negated(pair.reverse, other.get_clause(other_index)):
            is_contradiction = is_exhaustive or not is_negated
            severity = (
                MismatchSeverity.CONTRADICTORY if is_contradiction else MismatchSeverity.DIFFERENT
            )
            yield Mismatch("opposite", severity, Topic.OUTCOME, term, other_term)
        elif not is_exhaustive:
            yield Mismatch("opposite", MismatchSeverity.DIFFERENT, Topic.OUTCOME, term, other_term)
    if not _NEGATIONS.isdisjoint(sentence.markers):
        yield from _check_negations(pair, opposed_indexes)
    if not (pair.unique_stems or pair.reverse.unique_stems):
        yield from _check_direction(pair)
    if len(other.contrast_entries) > 1 and pair.is_contained and other.ambiguous_groups:
        yield from _check_swapped_contrasts(pair)


def find_negated_opposites(pair: DirectedPair) -> set[int]:
    """Return the indexes of the terms that the other sentence gives as "not" their opposite."""
    if _NEGATIONS.isdisjoint(pair.sentence.markers | pair.other.markers):
        return set()
    return {item.term_index for item in _find_oppositions(pair) if item.is_exhaustive}


def _find_oppositions(pair: DirectedPair) -> list[_Opposition]:
    terms, classes, reverse = pair.sentence.terms, pair.resources.classes, pair.reverse
    oppositions = []
    if not (
        classes.opposite_terms.isdisjoint(pair.unique_terms)
        or classes.opposite_terms.isdisjoint(reverse.unique_terms)
    ):
        for entry, term in pair.unique_contrasts.items():
            if entry.contrast_type not in OPPOSED or term not in pair.unique_terms:
                continue
            other_term = reverse.unique_contrasts.get(entry.opposite, "")
            if other_term in reverse.unique_terms:
                is_exhaustive = any(
                    item.contrast_type is ContrastType.EITHER
                    and item.opposite in classes.contrasts[other_term]
                    for item in classes.contrasts[term]
                )
                oppositions.append(_Opposition(terms.index(term), term, other_term, is_exhaustive))
    if pair.unique_stems and reverse.unique_stems:
        for index, other_term in pair.prefixed_opposites.items():
            oppositions.append(_Opposition(index, terms[index], other_term, True))
    return oppositions


def _has_same_subject(pair: DirectedPair, index: int, other_index: int) -> bool:
    """Return True if a term and its opposite are said of the same thing."""
    sentence, other = pair.sentence, pair.other
    stems = sentence.get_content(sentence.get_clause(index)) - {sentence.stems[index]}
    other_stems = other.get_content(other.get_clause(other_index)) - {other.stems[other_index]}
    if pair.is_near_duplicate:
        return not stems.isdisjoint(other_stems) or len(sentence.clauses) == 1 == len(other.clauses)
    has_same_neighbor = _get_neighbors(sentence, index) & _get_neighbors(other, other_index)
    shared_count = len(stems & other_stems)
    return bool(has_same_neighbor) and 2 * shared_count >= min(len(stems), len(other_stems))


def _get_neighbors(sentence: AnnotatedSentence, index: int) -> set[str]:
    """Return the last content stem before term `index`, and the stem that directly follows it."""
    previous_stems = [stem for stem in sentence.stems[max(index - 6, 0) : index] if stem]
    return {*previous_stems[-1:], *sentence.stems[index + 1 : index + 2]} - {""}


def _get_markers(pair: DirectedPair, clause: range) -> set[str]:
    terms = pair.sentence.terms[clause.start : clause.stop]
    return set(map(pair.resources.classes.get_marker, terms))


def _is_negated(pair: DirectedPair, clause: range) -> bool:
    """Return True for one negation. A particle and a verb of denial cancel: "इनकार नहीं किया"."""
    if _NEGATIONS.isdisjoint(pair.sentence.markers):
        return False
    return len(_NEGATIONS & _get_markers(pair, clause)) == 1


def _check_direction(pair: DirectedPair) -> Iterator[Mismatch]:
    """Compare light verbs where they are all that differs: कर्ज दिया, कर्ज लिया."""
    sentence, other, verb_roots = pair.sentence, pair.other, load_verb_roots()
    end, other_end = sentence.predicate + 1, other.predicate + 1
    verb, other_verb = sentence.get_term(end), other.get_term(other_end)
    if (
        {verb_roots.get(verb), verb_roots.get(other_verb)} in pair.resources.roles.directions
        and sentence.terms[:end] == other.terms[:other_end]
        # After a verb root they are auxiliaries: "पकड़ लिया", "छोड़ दिया".
        and sentence.get_term(sentence.predicate) not in verb_roots
    ):
        yield Mismatch("opposite", MismatchSeverity.CONTRADICTORY, Topic.OUTCOME, verb, other_verb)


def _check_negations(pair: DirectedPair, opposed_indexes: list[int]) -> Iterator[Mismatch]:
    sentence, other = pair.sentence, pair.other
    for index in sentence.find_markers("not") + sentence.find_markers("denied"):
        clause, other_clause = sentence.get_clause(index), pair.find_matching_clause(index)
        if any(opposed_index in clause for opposed_index in opposed_indexes):
            continue
        nearby_terms = sentence.terms[max(index - 1, clause.start) : index + 2]
        phrase = " ".join(term for term in nearby_terms if term[0].isalnum())
        other_markers = _get_markers(pair.reverse, other_clause)
        is_negated = _is_negated(pair, clause)
        if is_negated and "undone" in other_markers - sentence.markers:
            continue
        if is_negated == _is_negated(pair.reverse, other_clause):
            if other_markers.isdisjoint(_NEGATIONS):
                severity = MismatchSeverity.DIFFERENT
                yield Mismatch("negation", severity, Topic.OUTCOME, phrase, PLAIN_STATEMENT)
        elif _is_negated_in_other_clause(pair, index):
            continue
        elif _is_affirmed(pair, index):
            ratios = (
                pair.compute_shared_ratio(clause),
                pair.reverse.compute_shared_ratio(other_clause),
            )
            is_similar = pair.is_near_duplicate or min(ratios) >= _MIN_SIMILAR_CLAUSE_RATIO
            is_contradiction = is_similar and max(ratios) >= _MIN_CONTRADICTED_CLAUSE_RATIO
            severity = (
                MismatchSeverity.CONTRADICTORY if is_contradiction else MismatchSeverity.DIFFERENT
            )
            yield Mismatch("negation", severity, Topic.OUTCOME, phrase, "the reverse")
        elif _NEGATIONS.isdisjoint(other.markers):
            yield Mismatch("missing negation", MismatchSeverity.MISSING, Topic.OUTCOME, phrase)


def _is_negated_in_other_clause(pair: DirectedPair, index: int) -> bool:
    """Return True if the other sentence has a negation outside the clause that was matched."""
    other, neighbors = pair.other, _get_neighbors(pair.sentence, index)
    return any(
        not pair.is_near_duplicate or neighbors & _get_neighbors(other, other_index)
        for marker in ("not", "denied", "without")
        for other_index in other.find_markers(marker)
    )


def _is_affirmed(pair: DirectedPair, index: int) -> bool:
    """Return True if the other sentence asserts what the negation at term `index` denies."""
    sentence = pair.sentence
    clause = sentence.get_clause(index)
    stems = sentence.get_content(clause)
    if not stems:
        return len(sentence.clauses) == 1
    if not pair.is_clause_shared(index):
        return False
    if pair.is_near_duplicate:
        return True
    if pair.modifies_unshared_word(index):
        return False
    outside_stems = {*sentence.stems[: clause.start], *sentence.stems[clause.stop :]}
    if stems & pair.shared_stems <= outside_stems:
        return False
    before = [i for i in range(clause.start, index) if sentence.stems[i]][-1:]
    after = [i for i in range(index + 1, min(index + 3, clause.stop)) if sentence.stems[i]][:1]
    return any(neighbor not in pair.unshared_indexes for neighbor in before + after)


def _check_swapped_contrasts(pair: DirectedPair) -> Iterator[Mismatch]:
    """Find "सोना महंगा, चांदी सस्ती" against the reverse. Days and levels can be swapped too."""
    sentence, other = pair.sentence, pair.other
    for x, x_term in sentence.values.items():
        is_ambiguous = x.group in other.ambiguous_groups and x in other.values
        if not is_ambiguous or x.contrast_type is ContrastType.THING:
            continue
        for y, y_term in other.values.items():
            if y.group != x.group or y == x or not (y in sentence.values or pair.is_near_duplicate):
                continue
            if is_swapped(
                _get_context(sentence, x_term),
                _get_context(sentence, sentence.values[y]) if y in sentence.values else None,
                _get_context(other, other.values[x]),
                _get_context(other, y_term),
            ):
                is_time = x.contrast_type in (ContrastType.DAY, ContrastType.TIME)
                topic = Topic.DATE if is_time else Topic.OUTCOME
                yield Mismatch(
                    "swapped words", MismatchSeverity.CONTRADICTORY, topic, x_term, y_term
                )


def _get_context(sentence: AnnotatedSentence, term: str) -> ValueContext:
    index = sentence.terms.index(term)
    return get_value_context(sentence, index, sentence.get_phrase(index))
