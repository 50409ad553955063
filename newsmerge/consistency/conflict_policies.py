"""For each claim type: when values agree, which pairs are compared, and which value is current."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain

from newsmerge.consistency.checks import Topic, compare_facts
from newsmerge.consistency.claim_pairs import ClaimPair, has_other_contrast
from newsmerge.consistency.event_coreference import (
    MIN_UPDATE_INTERVAL,
    Match,
    compare_places,
    get_publication_interval,
    have_same_source,
)
from newsmerge.lang.hi.transliteration import get_phonetic_key
from newsmerge.nlp.annotations import Modality
from newsmerge.nlp.aspect import is_completed, is_expected, is_past
from newsmerge.nlp.claims import UNSPECIFIED_PEOPLE_KEY, Claim, ClaimType
from newsmerge.nlp.quantities import Bound, Measure, Quantity

Versions = Sequence[Sequence[Claim]]
"""The claims of each distinct value, in order of publication."""

_MIN_ROUNDING_STEP = 1000
_MAX_ROUNDING_ERROR = 0.12
_MIN_RECOUNT_INTERVAL = timedelta(hours=12)
"""After this long, another count of things such as closed roads is a new count."""
_LOWER_BOUND_TOLERANCE = 1.25
_MAX_TOLL_RATIO, _MAX_VALUE_RATIO = 12, 5


def _have_equal_values(a: Claim, b: Claim) -> bool:
    return a.value == b.value


def _have_equal_levels(a: Claim, b: Claim) -> bool:
    return a.level == b.level


def _have_compatible_quantities(a: Claim, b: Claim) -> bool:
    x, y = a.value, b.value
    if not (isinstance(x, Quantity) and isinstance(y, Quantity)):
        return x == y
    if x.measure == "date":
        return x.unit == y.unit and x.low <= y.high and y.low <= x.high
    if x.low == y.low and x.unit == y.unit:
        return True
    if x.unit == y.unit and _is_plain_count(x) and _is_plain_count(y):
        return False
    return x.is_compatible(y) or _is_rounding(a, b) or _is_rounding(b, a)


def _is_plain_count(quantity: Quantity) -> bool:
    """Return True for an exact, small whole number, which agrees only with itself."""
    is_exact = quantity.bound is Bound.EXACT and quantity.measure == Measure.COUNT
    return is_exact and quantity.low == quantity.high < _MIN_ROUNDING_STEP and not quantity.low % 1


def _is_rounding(rounded: Claim, exact: Claim) -> bool:
    """Return True for 6 लाख against 6,63,928, but not against 7 लाख."""
    value = round(rounded.magnitude)
    step = 10 ** (len(str(value)) - len(str(value).rstrip("0")))
    difference = abs(rounded.magnitude - exact.magnitude)
    return step >= _MIN_ROUNDING_STEP and difference < min(step, _MAX_ROUNDING_ERROR * value)


def _have_compatible_casualties(a: Claim, b: Claim) -> bool:
    """Compare two tolls. "At least 7" is a count of 7, and "over 90" does not mean 200."""
    if not _have_compatible_quantities(a, b):
        return False
    lower, higher = sorted((a, b), key=lambda claim: claim.magnitude)
    if not isinstance(lower.value, Quantity) or lower.value.bound is not Bound.OVER:
        return True
    if not (lower.is_toll or lower.is_lower_bound_of_total):
        return True
    tolerance = 1 if lower.is_lower_bound_of_total else _LOWER_BOUND_TOLERANCE
    return higher.magnitude <= tolerance * lower.magnitude


def _have_same_name(a: Claim, b: Claim) -> bool:
    """Compare the given names by sound, because two spellings are no disagreement."""
    return len({get_phonetic_key(str(claim.value).split()[0]) for claim in (a, b)}) == 1


def _may_be_same_quantity(pair: ClaimPair) -> bool:
    """Reject, before the classifier runs, the pairs that must never be reported."""
    a, b = pair.a, pair.b
    return _are_alike(a, b) and not (_are_separate_reports(a, b) or _describe_other_things(a, b))


def _are_separate_reports(a: Claim, b: Claim) -> bool:
    """Return True if the articles probably report two events of one kind."""
    # An outlet revises a toll, but does not contradict itself.
    is_revision = a.is_fluctuating or (a.is_cumulative and a.magnitude < b.magnitude)
    if have_same_source(a.sentence, b.sentence) and not is_revision:
        return True
    if a.claim_type is ClaimType.DATE and not a.topic:
        days = a.sentence.publication_day, b.sentence.publication_day
        return a.key == "weekday" and (None in days or days[0] != days[1])
    if a.claim_type is not ClaimType.COUNT:
        return False
    return all(
        (place := claim.sentence.document.main_location)
        and place.name not in other.sentence.article.text
        for claim, other in ((a, b), (b, a))
    )


def _are_alike(a: Claim, b: Claim) -> bool:
    """Return True if the values have a similar size and the clauses a similar subject."""
    is_lead = a.is_in_lead and b.is_in_lead
    if a.claim_type is ClaimType.DATE:
        if a.period_end != b.period_end or (a.topic and b.topic and a.topic != b.topic):
            return False
        is_same_type = a.topic == b.topic != "" or (is_lead and a.key == "date")
        return is_same_type or len(a.clause_stems & b.clause_stems) >= 2
    is_casualty = a.claim_type is ClaimType.CASUALTY is b.claim_type
    if is_casualty and (_have_other_outcomes(a, b) or a.key == UNSPECIFIED_PEOPLE_KEY):
        return False
    low, high = sorted((abs(a.magnitude), abs(b.magnitude)))
    max_ratio = _MAX_TOLL_RATIO if is_casualty and a.counts_people else _MAX_VALUE_RATIO
    if high > max_ratio * (low or 1) or a.severities != b.severities:
        return False
    # In "9 बच्चों समेत" the outcome belongs to the total, so the count would have no subject.
    if any(claim.is_part and not claim.topic for claim in (a, b) if claim.counts_people):
        return False
    is_specific = is_casualty or is_lead or a.claim_type is ClaimType.AGE
    return is_specific or len(a.clause_stems & b.clause_stems) >= 2


def _have_other_outcomes(a: Claim, b: Claim) -> bool:
    # Closed and affected are one state of a road or a water supply.
    return a.topic != b.topic and (a.counts_people or not (a.is_fluctuating and b.is_fluctuating))


def _are_same_period(a: Claim, b: Claim) -> bool:
    """Return False for a season's toll against one day's, or against one harmless incident."""
    if not (a.magnitude and b.magnitude):
        return a.is_in_lead and b.is_in_lead and not (a.is_running_total or b.is_running_total)
    return a.is_season_total == b.is_season_total or (a.is_total_so_far and b.is_total_so_far)


def _describe_other_things(a: Claim, b: Claim) -> bool:
    """Return True for an earlier case, a minimum against a maximum, or two people's promises."""
    sentence_a, sentence_b = a.sentence, b.sentence
    if a.is_comparison != b.is_comparison and is_past(
        a.sentence if a.is_comparison else b.sentence
    ):
        return True
    if a.subgroup and b.subgroup and a.subgroup != b.subgroup and not a.topic:
        return True
    if a.is_from_earlier_year != b.is_from_earlier_year:
        return True
    if a.claim_type is ClaimType.CASUALTY and not _are_same_period(a, b):
        return True
    if a.claim_type is not ClaimType.CASUALTY and has_other_contrast(a, b):
        return True
    if a.claim_type is ClaimType.DATE:
        # Two daily reports each give their own day.
        is_daily = sentence_a.publication_day != sentence_b.publication_day and all(
            s.day is not None and s.day == s.publication_day for s in (sentence_a, sentence_b)
        )
        if a.is_repeated_day or b.is_repeated_day or _is_after_report(b, a):
            return True
        return is_daily or (a.key == "weekday" and is_past(sentence_a) and not a.topic)
    if Modality.WILL in sentence_a.markers and Modality.WILL in sentence_b.markers:
        return _has_other_speaker(a, b)
    return is_expected(sentence_a) != is_expected(sentence_b) and not (
        a.is_in_lead and b.is_in_lead
    )


def _has_other_speaker(a: Claim, b: Claim) -> bool:
    """Return True if both sentences report speech, and not that of one known speaker."""
    speaker_a, speaker_b = a.sentence.attribution, b.sentence.attribution
    if not (speaker_a and speaker_b):
        return False
    return set(speaker_a.speaker_terms).isdisjoint(speaker_b.speaker_terms)


def _is_after_report(claim: Claim, earlier: Claim) -> bool:
    """Return True if `earlier` reported a completed event before the day that `claim` gives."""
    day, report_day = claim.sentence.day, earlier.sentence.publication_day
    if not (day and report_day and earlier.sentence.day):
        return False
    return earlier.sentence.day <= report_day < day and is_completed(earlier.sentence)


def _is_same_alert(pair: ClaimPair) -> bool:
    a, b = pair.a, pair.b
    if a.hazards and b.hazards and a.hazards.isdisjoint(b.hazards):
        return False
    is_specific = all(
        len(claim.sentence.locations) <= 1
        and (claim.locations or claim.localities)
        and (
            claim.sentence.day or (claim.sentence.position < 2 and not claim.sentence.relative_time)
        )
        for claim in (a, b)
    )
    return is_specific and compare_places(a, b) is Match.SAME


def _is_same_role(pair: ClaimPair) -> bool:
    """Return True if neither article mentions the person whom the other names."""
    return not any(
        str(claim.value).split()[0] in sentence.vocabulary
        for claim, article in ((pair.a, pair.article_b), (pair.b, pair.article_a))
        for sentence in article.document.sentences
    )


def _is_same_matter(pair: ClaimPair) -> bool:
    a, b = pair.a, pair.b
    is_earlier_event = (
        a.is_comparison or b.is_comparison or is_past(a.sentence) != is_past(b.sentence)
    )
    if pair.is_a_known or pair.is_b_known or is_earlier_event:
        return False
    # After some hours the opposite outcome is a development, which supersession handles.
    if abs(get_publication_interval(a.sentence, b.sentence)) >= MIN_UPDATE_INTERVAL:
        return False
    # An article that has both words reports two things, or a change.
    if str(a.value) in b.sentence.article.text or str(b.value) in a.sentence.article.text:
        return False
    shared_count = len(a.clause_stems & b.clause_stems)
    return (
        3 * shared_count >= min(len(a.clause_stems), len(b.clause_stems)) > 0
        and not has_other_contrast(a, b)
        and not compare_facts(a.sentence, b.sentence).has_other_subject
    )


def _is_contradiction(pair: ClaimPair) -> bool:
    a, b = pair.a, pair.b
    if any(claim.is_uncertain or claim.is_comparison for claim in (a, b)):
        return False
    if a.sentence.markers == b.sentence.markers and a.sentence.values == b.sentence.values:
        return False
    if a.sentence.day != b.sentence.day:
        return False
    result = compare_facts(a.sentence, b.sentence)
    return result.is_conflict and result.about is Topic.OUTCOME


def _find_no_update(_: Versions) -> None:
    return None


def _find_latest_count(versions: Versions) -> int | None:
    """Return the position of the current count if it rose, or is one that moves both ways."""
    first, last = versions[0][0], versions[-1][0]
    claims = list(chain(*versions))
    interval = get_publication_interval(first.sentence, last.sentence)
    magnitudes = [version[0].magnitude for version in versions]
    is_rising = magnitudes == sorted(magnitudes)
    if last.is_cumulative and is_rising and interval > timedelta():
        return len(versions) - 1
    if interval < MIN_UPDATE_INTERVAL:
        return None
    if any(claim.is_fluctuating for claim in claims):
        return len(versions) - 1
    if last.is_cumulative:
        # Early counts of a toll come in any order, but the newest article confirms the highest.
        highest = magnitudes.index(max(magnitudes))
        newest = max(claims, key=lambda claim: claim.sentence.index)
        return highest if highest and newest in versions[highest] else None
    has_outcome = any(claim.topic for claim in claims)
    is_recount = has_outcome and (is_rising or interval >= _MIN_RECOUNT_INTERVAL)
    return len(versions) - 1 if is_recount or last.is_running_total else None


def _find_latest_alert(versions: Versions) -> int | None:
    """Return the highest level, unless the last report says that the alert was lowered."""
    first_reports = [version[0] for version in versions]
    if first_reports[-1].reports_lowering:
        return len(first_reports) - 1
    highest = max(first_reports, key=lambda claim: claim.level)
    is_later = get_publication_interval(first_reports[0].sentence, highest.sentence) > timedelta()
    return first_reports.index(highest) if is_later or highest.reports_change else None


@dataclass(frozen=True, slots=True)
class ConflictPolicy:
    topic: Topic
    agree: Callable[[Claim, Claim], bool]
    """Return True if both values can be true of one thing."""
    is_comparable: Callable[[ClaimPair], bool]
    """Return True if two claims about one event may give values for the same thing."""
    uses_classifier: bool = False
    """If False, `is_comparable` alone decides."""
    find_latest: Callable[[Versions], int | None] = _find_no_update
    """Return the position of the version that is current, or None for a disagreement."""


POLICIES: Mapping[ClaimType, ConflictPolicy] = {
    ClaimType.CASUALTY: ConflictPolicy(
        Topic.QUANTITY, _have_compatible_casualties, _may_be_same_quantity, True, _find_latest_count
    ),
    ClaimType.COUNT: ConflictPolicy(
        Topic.QUANTITY, _have_compatible_quantities, _may_be_same_quantity, True, _find_latest_count
    ),
    ClaimType.AMOUNT: ConflictPolicy(
        Topic.QUANTITY, _have_compatible_quantities, _may_be_same_quantity, True
    ),
    ClaimType.AGE: ConflictPolicy(
        Topic.QUANTITY, _have_compatible_quantities, _may_be_same_quantity, True
    ),
    ClaimType.DATE: ConflictPolicy(
        Topic.DATE, _have_compatible_quantities, _may_be_same_quantity, True
    ),
    ClaimType.ALERT: ConflictPolicy(
        Topic.OUTCOME, _have_equal_levels, _is_same_alert, False, _find_latest_alert
    ),
    ClaimType.NAME: ConflictPolicy(Topic.NAME, _have_same_name, _is_same_role),
    ClaimType.OUTCOME: ConflictPolicy(Topic.OUTCOME, _have_equal_levels, _is_same_matter),
    ClaimType.STATEMENT: ConflictPolicy(Topic.OUTCOME, _have_equal_values, _is_contradiction),
}


def have_same_value(a: Claim, b: Claim) -> bool:
    """Return True if the values of two claims with one key can both be true of one thing."""
    return POLICIES[a.claim_type].agree(a, b)
