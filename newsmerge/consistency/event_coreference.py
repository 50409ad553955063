"""Decide whether two sentences, or two claims, can be about the same event."""

from datetime import date, timedelta
from enum import Enum, auto

from newsmerge.nlp.annotations import is_same_name
from newsmerge.nlp.claims import Claim, ClaimType, Scope
from newsmerge.nlp.document import AnnotatedSentence

MIN_UPDATE_INTERVAL = timedelta(hours=2)
"""Reports this far apart may describe two stages of one event."""

_MAX_EVENT_DURATION = timedelta(days=2)
_LEAD_SENTENCE_COUNT = 3


class Match(Enum):
    SAME = auto()
    UNKNOWN = auto()
    DIFFERENT = auto()


def get_publication_interval(a: AnnotatedSentence, b: AnnotatedSentence) -> timedelta:
    """Return how much later `b` was published than `a`, or zero if either has no date."""
    time_a, time_b = a.article.published, b.article.published
    return time_b - time_a if time_a and time_b else timedelta()


def have_same_source(a: AnnotatedSentence, b: AnnotatedSentence) -> bool:
    return a.article.source is not None and a.article.source == b.article.source


def has_compatible_context(a: AnnotatedSentence, b: AnnotatedSentence) -> bool:
    """Return False if the day, speaker or place that either takes from its article differs.

    What both sentences state themselves is left to the pairwise checks.
    """
    if a.day != b.day and a.day and b.day and (a.relative_time or b.relative_time):
        return False
    if (a.needs_speaker or b.needs_speaker) and a.attribution and b.attribution:
        terms_a, terms_b = a.attribution.speaker_terms, b.attribution.speaker_terms
        if terms_a and terms_b and not is_same_name(terms_a, terms_b):
            return False
    if a.subject and b.subject and not is_same_name(a.subject_terms, b.subject_terms):
        return False
    return has_compatible_location(a, b)


def has_compatible_location(a: AnnotatedSentence, b: AnnotatedSentence) -> bool:
    location_a, location_b = a.location, b.location
    if not (location_a and location_b) or location_a.name == location_b.name:
        return True
    if location_a.name in b.text or location_b.name in a.text:
        return True
    is_nested = location_a.region in (location_a.name, location_b.name)
    if a.needs_location or b.needs_location:
        return is_nested and location_a.region == location_b.region
    # Outlets date one event from different places, so only a number is tied to its place.
    return is_nested or not b.has_quantity


def is_same_event(a: Claim, b: Claim) -> bool:
    """Return False if two claims are for different places or days."""
    return compare_days(a, b) is not Match.DIFFERENT and compare_places(a, b) is not Match.DIFFERENT


def compare_days(a: Claim, b: Claim) -> Match:
    if a.claim_type in (ClaimType.DATE, ClaimType.AGE, ClaimType.NAME) and a.key != "clock":
        return Match.UNKNOWN
    if a.claim_type is ClaimType.ALERT:
        day = _get_day(a.sentence)
        return Match.SAME if day and day == _get_day(b.sentence) else Match.DIFFERENT
    if a.is_running_total or b.is_running_total or a.claim_type is ClaimType.STATEMENT:
        return Match.UNKNOWN
    if a.sentence.day and b.sentence.day:
        return Match.SAME if a.sentence.day == b.sentence.day else Match.DIFFERENT
    is_close = abs(get_publication_interval(a.sentence, b.sentence)) <= _MAX_EVENT_DURATION
    return Match.UNKNOWN if is_close else Match.DIFFERENT


def _get_day(sentence: AnnotatedSentence) -> date | None:
    published = sentence.article.published
    return sentence.day or (published and published.astimezone(sentence.document.zone).date())


def compare_places(a: Claim, b: Claim) -> Match:
    if a.claim_type is ClaimType.AGE:
        return Match.UNKNOWN
    if a.locations and b.locations:
        if a.locations == b.locations:
            return Match.SAME
        is_weather = a.sentence.is_recurring or b.sentence.is_recurring
        if a.locations < b.locations or b.locations < a.locations:
            # A list of places has their total, but a sentence may also name a second town.
            is_total = is_weather or len(a.locations | b.locations) > 2 or a.scope is not b.scope
            return Match.DIFFERENT if is_total else Match.UNKNOWN
        # "बिहार में" may be a town's event, but not in weather news, where it is the state's total.
        regions = {location.region for location in a.locations | b.locations}
        is_nested = len(regions) == 1 and {a.scope, b.scope} == {Scope.LOCAL, Scope.STATE}
        return Match.UNKNOWN if is_nested and not is_weather else Match.DIFFERENT
    if Scope.UNSTATED is not a.scope is not b.scope is not Scope.UNSTATED:
        return Match.DIFFERENT
    if _names_unknown_place(a, b) and _names_unknown_place(b, a):
        return Match.DIFFERENT
    if a.localities & b.localities:
        return Match.SAME
    names_a, names_b = _get_place_names(a), _get_place_names(b)
    if not (names_a and names_b) or Scope.COUNTRY in (a.scope, b.scope):
        return Match.UNKNOWN
    if names_a == names_b:
        return Match.SAME
    regions = {s.location.region for s in (a.sentence, b.sentence) if s.location}
    is_required = a.sentence.needs_location or b.sentence.needs_location
    is_different = len(regions) > 1 or (is_required and names_a.isdisjoint(names_b))
    return Match.DIFFERENT if is_different else Match.UNKNOWN


def _get_place_names(claim: Claim) -> set[str]:
    """Return the places that `claim` states, or else the one that its sentence inherits."""
    location = claim.sentence.location
    if claim.locations or location is None:
        return {location.name for location in claim.locations}
    return {location.region if claim.scope is Scope.STATE else location.name}


def _names_unknown_place(claim: Claim, other: Claim) -> bool:
    """Return True if `claim` is in a lead whose places the article of `other` never mentions."""
    if claim.sentence.position >= _LEAD_SENTENCE_COUNT:
        return False
    names = _get_place_names(claim) or claim.lead_localities
    other_lead = other.sentence.document.sentences[: 2 * _LEAD_SENTENCE_COUNT]
    return bool(names) and not any(
        name in other.sentence.article.text or any(name in s.vocabulary for s in other_lead)
        for name in names
    )
