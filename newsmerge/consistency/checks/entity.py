"""Checks for another day, place, person or thing in sentences that are otherwise alike."""

from collections.abc import Iterator
from itertools import product

from newsmerge.consistency.checks.mismatch import Mismatch, MismatchSeverity, Topic
from newsmerge.consistency.checks.pair import DirectedPair
from newsmerge.lang.hi.contrasts import OPPOSED, ContrastType
from newsmerge.lang.hi.morphology import load_verb_roots
from newsmerge.lang.hi.particles import (
    AGENT_MARKERS,
    BECOME,
    DO,
    NOT,
    OF_DIRECT,
    OF_FEMININE,
)
from newsmerge.nlp.gazetteer import Location, LocationKind

_WIDE_KINDS = (LocationKind.STATE, LocationKind.COUNTRY)
_MAX_SHORT_LENGTH = 16
_MIN_UNKNOWN_WORD_IDF = 9.5
_TOPIC_BY_CONTRAST = {
    ContrastType.THING: Topic.NAME,
    ContrastType.LEVEL: Topic.OUTCOME,
    ContrastType.DAY: Topic.DATE,
    ContrastType.TIME: Topic.DATE,
}


def check_contrast_sets(pair: DirectedPair) -> Iterator[Mismatch]:
    """Compare listed things: days, times, alert levels, crops, offices and so on."""
    for entry, term in pair.unique_contrasts.items():
        contrast_type = entry.contrast_type
        if contrast_type in OPPOSED:
            continue
        topic = _TOPIC_BY_CONTRAST[contrast_type]
        other_terms = [
            t for e, t in pair.reverse.unique_contrasts.items() if e.group == entry.group
        ]
        if not other_terms:
            if contrast_type in (ContrastType.DAY, ContrastType.LEVEL):
                yield Mismatch(f"missing {contrast_type}", MismatchSeverity.MISSING, topic, term)
        elif (
            contrast_type is not ContrastType.TIME or pair.is_contained or pair.reverse.is_contained
        ):
            is_series = topic is Topic.DATE and pair.sentence.is_recurring
            severity = (
                MismatchSeverity.OTHER_SUBJECT
                if is_series or topic is Topic.NAME
                else MismatchSeverity.CONTRADICTORY
            )
            yield Mismatch(f"other {contrast_type}", severity, topic, term, other_terms[-1])


def check_locations(pair: DirectedPair) -> Iterator[Mismatch]:
    if not (pair.unique_stems or pair.is_near_duplicate):
        return
    if not (locations := _find_unique_locations(pair)):
        return
    other_locations = _find_unique_locations(pair.reverse)
    for location in locations:
        is_wide = location.kind in _WIDE_KINDS
        for other in other_locations:
            # A state does not contradict one of its own towns.
            if other.region != location.region or (other.kind in _WIDE_KINDS) == is_wide:
                severity = MismatchSeverity.OTHER_SUBJECT
                yield Mismatch("other location", severity, Topic.NAME, location.name, other.name)
                break
        else:
            if not is_wide or (pair.is_near_duplicate and not other_locations):
                severity = MismatchSeverity.MISSING
                yield Mismatch("missing location", severity, Topic.NAME, location.name)


def _find_unique_locations(pair: DirectedPair) -> list[Location]:
    locations = pair.sentence.locations
    if not locations or locations == pair.other.locations:
        return []
    other_names = {location.name for location in pair.other.locations}
    unique = [location for location in locations if location.name not in other_names]
    # A name in Latin script, or in a spelling that the gazetteer lacks, still matches as a word.
    if unique and pair.unshared_indexes:
        return unique
    # मुंबई is not नवी मुंबई.
    return [
        location
        for location in unique
        if pair.is_near_duplicate and any(n.endswith(f" {location.name}") for n in other_names)
    ]


def check_names(pair: DirectedPair) -> Iterator[Mismatch]:
    """Compare persons, and the parties and organisations of the alias list."""
    if not pair.unique_stems:
        return
    severity = MismatchSeverity.OTHER_SUBJECT
    if (name := _find_unique_alias(pair)) and (other_name := _find_unique_alias(pair.reverse)):
        yield Mismatch("other name", severity, Topic.NAME, name, other_name)
    if name := _find_unique_person(pair):
        if other_name := _find_unique_person(pair.reverse):
            yield Mismatch("other person", severity, Topic.NAME, name, other_name)
        elif pair.unique_terms.issuperset(name.split()):
            yield Mismatch("missing person", MismatchSeverity.MISSING, Topic.NAME, name)


def _find_unique_alias(pair: DirectedPair) -> str | None:
    if not (aliases := pair.unique_terms & pair.resources.alias_terms):
        return None
    terms = pair.sentence.terms
    return next((terms[index] for index in pair.unshared_indexes if terms[index] in aliases), None)


def _find_unique_person(pair: DirectedPair) -> str | None:
    """Return a given name and surname, of which the other sentence lacks the given name."""
    sentence, surnames = pair.sentence, pair.resources.surnames
    if surnames.isdisjoint(sentence.vocabulary):
        return None
    for index in pair.unshared_indexes:
        term = sentence.terms[index]
        is_given_name = sentence.get_term(index + 1) in surnames and term not in surnames
        if is_given_name and pair.resources.is_rare(term) and index in pair.unmatched_indexes:
            return " ".join(sentence.terms[index : index + 2])
    return None


def check_substitutions(pair: DirectedPair) -> Iterator[Mismatch]:
    """Find a word in the position of another that is not known to mean the same."""
    sentence, other, reverse = pair.sentence, pair.other, pair.reverse
    if not (pair.unique_stems and reverse.unique_stems):
        return
    is_short = max(len(sentence.terms), len(other.terms)) <= _MAX_SHORT_LENGTH
    # In a long sentence such a word is mostly an unlisted synonym, unless it is rare like a name.
    is_substitution = _is_same_slot if is_short else _is_other_name
    is_rare = pair.resources.is_rare
    if not (
        is_short
        or (any(map(is_rare, pair.unique_terms)) and any(map(is_rare, reverse.unique_terms)))
    ):
        return
    if not (pair.is_contained or reverse.is_contained) or (sentence.text + other.text).isascii():
        return
    spans, other_spans = _list_spans(pair.unshared_indexes), _list_spans(reverse.unshared_indexes)
    if not is_short:
        spans = [span for span in spans if is_rare(sentence.terms[span.start])]
        other_spans = [span for span in other_spans if is_rare(other.terms[span.start])]
    for span, other_span in product(spans, other_spans):
        if not is_substitution(pair, span, other_span):
            continue
        words = " ".join(sentence.terms[i] for i in span if i in pair.unmatched_indexes)
        other_words = " ".join(other.terms[i] for i in other_span if i in reverse.unmatched_indexes)
        if words and other_words:
            severity = MismatchSeverity.OTHER_SUBJECT
            yield Mismatch("substitution", severity, Topic.NAME, words, other_words)
        elif is_short and _is_single_noun(pair, span) and _is_single_noun(reverse, other_span):
            # Vectors put two things of one kind as close as two words for one thing.
            terms = sentence.terms[span.start], other.terms[other_span.start]
            yield Mismatch("substitution", MismatchSeverity.DIFFERENT, Topic.NAME, *terms)


def _list_spans(indexes: list[int]) -> list[range]:
    """Return the runs of consecutive numbers in `indexes`."""
    spans: list[range] = []
    for index in indexes:
        start = spans.pop().start if spans and spans[-1].stop == index else index
        spans.append(range(start, index + 1))
    return spans


def _is_single_noun(pair: DirectedPair, span: range) -> bool:
    """Return True if `span` is the only changed word, and no list or prefix accounts for it."""
    sentence, verb_roots = pair.sentence, load_verb_roots()
    term = sentence.terms[span.start]
    if len(pair.unshared_indexes) != 1 or pair.prefixed_opposites or term in verb_roots:
        return False
    other_groups = {entry.group for entry in pair.other.values}
    if any(entry.group in other_groups for entry in pair.resources.classes.contrasts.get(term, ())):
        return False
    # In "जब्त किया" and "घायल नहीं हुआ" the word is part of the verb, but not in "X का एक्सरे हुआ".
    light_verb = verb_roots.get(
        sentence.get_term(span.stop + (sentence.get_term(span.stop) == NOT))
    )
    is_possessed = sentence.get_term(span.start - 1) in (OF_DIRECT, OF_FEMININE)
    return light_verb != DO and (
        light_verb != BECOME or (is_possessed and pair.resources.is_rare(term))
    )


def _is_only_change(pair: DirectedPair, span: range, other_span: range) -> bool:
    is_whole = len(span) == len(pair.unshared_indexes)
    return is_whole and len(other_span) == len(pair.reverse.unshared_indexes)


def _is_other_name(pair: DirectedPair, span: range, other_span: range) -> bool:
    sentence, other = pair.sentence, pair.other
    if sentence.get_term(span.stop) != other.get_term(other_span.stop):
        return False
    is_only_change = _is_only_change(pair, span, other_span)
    has_same_prefix = sentence.get_term(span.start - 1) == other.get_term(other_span.start - 1)
    terms = sentence.terms[span.start], other.terms[other_span.start]
    if not (is_only_change or has_same_prefix) or all(map(str.isascii, terms)):
        return False
    if is_only_change and pair.is_near_duplicate:
        return True
    return min(map(pair.resources.vectors.get_idf, terms)) > _MIN_UNKNOWN_WORD_IDF


def _is_same_slot(pair: DirectedPair, span: range, other_span: range) -> bool:
    sentence, other = pair.sentence, pair.other
    if sentence.predicate in span and other.predicate in other_span:
        return _differs_only_in_suffix(pair) and _differs_only_in_suffix(pair.reverse)
    has_same_prefix = sentence.get_term(span.start - 1) == other.get_term(other_span.start - 1)
    next_terms = {sentence.get_term(span.stop), other.get_term(other_span.stop)}
    if _is_only_change(pair, span, other_span):
        return (
            has_same_prefix or len(next_terms) == 1 or next_terms <= {*AGENT_MARKERS, OF_FEMININE}
        )
    return pair.is_near_duplicate and has_same_prefix and len(next_terms) == 1


def _differs_only_in_suffix(pair: DirectedPair) -> bool:
    return pair.shared_stems.isdisjoint(pair.sentence.stems[pair.unshared_indexes[0] :])
