"""Run the checks on a pair of similar sentences, and combine their mismatches."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from newsmerge.consistency.checks.entity import (
    check_contrast_sets,
    check_locations,
    check_names,
    check_substitutions,
)
from newsmerge.consistency.checks.mismatch import Mismatch, MismatchSeverity, Topic
from newsmerge.consistency.checks.modality import (
    ALLEGATION,
    ATTRIBUTION,
    check_markers,
    check_speakers,
)
from newsmerge.consistency.checks.pair import DirectedPair, build_pair
from newsmerge.consistency.checks.polarity import check_polarity, find_negated_opposites
from newsmerge.consistency.checks.quantity import check_quantities
from newsmerge.consistency.checks.roles import check_identity, check_predicates, check_roles
from newsmerge.nlp.document import AnnotatedSentence

MAX_TERM_COUNT = 400
"""Some checks take quadratic time, so a longer sentence can replace only its exact copies."""

_HEDGING_RULES = (ALLEGATION, ATTRIBUTION)
_UNCERTAINTY_RULES = (ALLEGATION, "may", "wanted", "if", "asked", "tried", "will", "planned")
_OBSERVATION_RULES = ("opposite", "negation", "other level")
_MIN_BETTER_RATIO, _MIN_WORSE_RATIO = 0.8, 0.5
"""How much of two contradictory sentences must be shared."""


class _Check(NamedTuple):
    run: Callable[[DirectedPair], Iterator[Mismatch]]
    is_symmetric: bool
    """True if either direction finds every mismatch that is more severe than MISSING."""
    can_contradict: bool = False
    """True if the check can find a CONTRADICTORY mismatch."""


# The checks that fire most often come first, because most callers stop at the first mismatch.
_CHECKS = (
    _Check(check_contrast_sets, True, can_contradict=True),
    _Check(check_quantities, False, can_contradict=True),
    _Check(check_locations, True),
    _Check(check_names, True),
    _Check(check_markers, False, can_contradict=True),
    _Check(check_polarity, False, can_contradict=True),
    _Check(check_speakers, False),
    _Check(check_identity, False),
    _Check(check_substitutions, True),
    _Check(check_predicates, True),
    _Check(check_roles, True, can_contradict=True),
)


class ConsistencyResult(NamedTuple):
    is_conflict: bool = False
    """True if the sentences cannot both be true."""
    a_may_cover_b: bool = True
    """True if no check forbids replacing b with a."""
    b_may_cover_a: bool = True
    about: Topic | None = None
    reason: str | None = None
    a_restates_b: bool = False
    """True if a may cover b, and has every content word of b or a listed equivalent."""
    b_restates_a: bool = False
    has_other_subject: bool = False
    """True if the sentences are about different people, places or things."""


def check_consistency(
    pair: DirectedPair, symmetric: bool = True, only_contradictions: bool = False
) -> Iterator[Mismatch]:
    """Yield the reasons why `pair.other` cannot replace `pair.sentence`, computing them lazily.

    Set `symmetric` to False to skip the checks that have already run on `pair.reverse`, and
    `only_contradictions` to True to skip those that cannot find a contradiction.
    """
    if max(len(pair.sentence.terms), len(pair.other.terms)) > MAX_TERM_COUNT:
        reason = f"over {MAX_TERM_COUNT} words, too long to check"
        yield Mismatch("length", MismatchSeverity.DIFFERENT, Topic.OUTCOME, reason)
        return
    for run_check, is_symmetric, can_contradict in _CHECKS:
        if (symmetric or not is_symmetric) and (can_contradict or not only_contradictions):
            yield from run_check(pair)


def iter_blocking_mismatches(
    cover: AnnotatedSentence, sentence: AnnotatedSentence, only_contradictions: bool = False
) -> Iterator[Mismatch]:
    """Yield the reasons why `cover` cannot replace `sentence` in a merge.

    An alleged or attributed wording may replace a plain one, but never the reverse.
    """
    if cover.terms == sentence.terms:
        return
    pair = build_pair(sentence, cover)
    try:
        yield from check_consistency(pair, True, only_contradictions)
        for mismatch in check_consistency(pair.reverse, False, only_contradictions):
            if _forbids_both(mismatch) and mismatch.rule not in _HEDGING_RULES:
                yield mismatch
    finally:
        # Break the reference cycle, which would otherwise wait for the garbage collector.
        del pair.reverse


def compare_facts(a: AnnotatedSentence, b: AnnotatedSentence) -> ConsistencyResult:
    """Run every check in both directions."""
    if a.terms == b.terms:
        return ConsistencyResult(a_restates_b=True, b_restates_a=True)
    pair = build_pair(a, b)
    mismatches_a, mismatches_b = (
        list(check_consistency(pair)),
        list(check_consistency(pair.reverse)),
    )
    mismatches = mismatches_a + mismatches_b
    forbids_both = any(map(_forbids_both, mismatches))
    a_may_cover_b = not (forbids_both or mismatches_b)
    b_may_cover_a = not (forbids_both or mismatches_a)
    result = ConsistencyResult(
        a_may_cover_b=a_may_cover_b,
        b_may_cover_a=b_may_cover_a,
        a_restates_b=a_may_cover_b and _is_restated(pair.reverse),
        b_restates_a=b_may_cover_a and _is_restated(pair),
    )
    if not mismatches:
        return result
    other_subjects = [m for m in mismatches if m.severity is MismatchSeverity.OTHER_SUBJECT]
    main_mismatch = max(other_subjects or mismatches, key=lambda mismatch: mismatch.severity)
    return result._replace(
        is_conflict=not other_subjects and _is_conflict(pair, mismatches),
        about=main_mismatch.topic,
        reason=_format_reason(main_mismatch, is_from_a=main_mismatch in mismatches_a),
        has_other_subject=bool(other_subjects),
    )


def _forbids_both(mismatch: Mismatch) -> bool:
    return mismatch.severity > MismatchSeverity.MISSING


def _is_restated(pair: DirectedPair) -> bool:
    if len(pair.sentence.content) < 2 or not pair.is_contained:
        return False
    # A generic word may be omitted, but one that is replaced can be the point of the sentence.
    generic_terms = pair.resources.classes.generic_terms
    if pair.reverse.unique_stems and not generic_terms.isdisjoint(pair.unique_terms):
        return False
    return find_negated_opposites(pair).issuperset(pair.unshared_indexes)


def _is_conflict(pair: DirectedPair, mismatches: list[Mismatch]) -> bool:
    topics = {m.topic for m in mismatches if m.severity is MismatchSeverity.CONTRADICTORY}
    if not topics or any(mismatch.rule in _UNCERTAINTY_RULES for mismatch in mismatches):
        return False
    # Another value at another time is the next observation of a series.
    if Topic.DATE in topics and any(
        m.topic is Topic.QUANTITY or m.rule in _OBSERVATION_RULES for m in mismatches
    ):
        return False
    if pair.is_near_duplicate:
        return True
    ratios = [
        1 - len(side.unmatched_indexes) / max(sum(map(bool, side.sentence.stems)), 1)
        for side in (pair, pair.reverse)
    ]
    return max(ratios) >= _MIN_BETTER_RATIO and min(ratios) >= _MIN_WORSE_RATIO


def _format_reason(mismatch: Mismatch, is_from_a: bool) -> str:
    if mismatch.severity is MismatchSeverity.MISSING:
        return f"only {'A' if is_from_a else 'B'} has {mismatch.value}"
    values = list(filter(None, (mismatch.value, mismatch.other_value)))
    return " against ".join(values if is_from_a else reversed(values))
