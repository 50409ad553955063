"""Join scored pairs of claims into groups, each of which describes one thing."""

from collections.abc import Iterable, Sequence
from itertools import product

from newsmerge.consistency.claim_pairs import ArticleClaims, ClaimPair
from newsmerge.consistency.conflict_policies import have_same_value
from newsmerge.consistency.event_coreference import is_same_event
from newsmerge.nlp.claims import Claim, ClaimType

_MAX_COMPARED_CLAIMS = 10
"""For each group. This keeps the time of a merge independent of the size of the groups."""
_MIN_DISTINCTIVE_COUNT = 6
"""Two counts of one outcome that are equal and at least this large are rarely a coincidence."""


def group_claims(
    scored_pairs: list[tuple[float, ClaimPair]], index: Sequence[Sequence[ArticleClaims]]
) -> list[list[Claim]]:
    """Return the groups that have different values, each in order of publication."""
    groups = [
        group
        for group in _link_pairs(scored_pairs)
        if not all(have_same_value(group[0], claim) for claim in group)
    ]
    if any(group[0].claim_type is ClaimType.CASUALTY for group in groups):
        groups = _join_by_count(groups)
        _attach_restatements(groups, index)
    return [sorted(group, key=lambda claim: claim.sentence.index) for group in groups]


def _link_pairs(scored_pairs: list[tuple[float, ClaimPair]]) -> Iterable[list[Claim]]:
    """Join the pairs into groups, the most probable first."""
    group_by_claim: dict[Claim, list[Claim]] = {}
    for _, pair in sorted(scored_pairs, key=lambda item: -item[0]):
        groups = (group_by_claim.setdefault(claim, [claim]) for claim in (pair.a, pair.b))
        smaller, larger = sorted(groups, key=len)
        if smaller is not larger and _can_merge(smaller, larger):
            larger += smaller
            group_by_claim.update(dict.fromkeys(smaller, larger))
    return {id(group): group for group in group_by_claim.values()}.values()


def _can_merge(smaller: list[Claim], larger: list[Claim]) -> bool:
    pairs = product(smaller[:_MAX_COMPARED_CLAIMS], larger[:_MAX_COMPARED_CLAIMS])
    return not _has_other_value(larger, smaller) and all(is_same_event(a, b) for a, b in pairs)


def _has_other_value(group: list[Claim], claims: list[Claim]) -> bool:
    """Return True if an article has one value in `group` and another in `claims`.

    Two values in one article are a total and its part, or a series.
    """
    return any(
        a.sentence.document is b.sentence.document and not have_same_value(a, b)
        for a, b in product(claims, group)
    )


def _is_same_count(a: Claim, b: Claim) -> bool:
    is_casualty = a.claim_type is ClaimType.CASUALTY is b.claim_type
    return is_casualty and a.key == b.key and a.magnitude == b.magnitude


def _join_by_count(groups: list[list[Claim]]) -> list[list[Claim]]:
    """Join groups that share a distinctive count: outlets name one event by different places."""
    joined: list[list[Claim]] = []
    for group in groups:
        distinctive = [claim for claim in group if claim.magnitude >= _MIN_DISTINCTIVE_COUNT]
        for other in joined:
            is_shared = any(_is_same_count(a, b) for a, b in product(distinctive, other))
            if is_shared and not _has_other_value(other, group):
                other += group
                break
        else:
            joined.append(group)
    return joined


def _attach_restatements(
    groups: list[list[Claim]], index: Sequence[Sequence[ArticleClaims]]
) -> None:
    """Add to `groups` the other claims of their counts, which would be printed without a flag."""
    grouped = {claim for group in groups for claim in group}
    keys = {claim.key for claim in grouped}
    for articles in index:
        if articles[0].claims[0].key in keys:
            for claim in (claim for article in articles for claim in article.claims):
                if claim not in grouped:
                    restated = (group for group in groups if _is_restatement(claim, group))
                    next(restated, []).append(claim)


def _is_restatement(claim: Claim, group: list[Claim]) -> bool:
    match = next((other for other in group if _is_same_count(claim, other)), None)
    if match is None or claim.is_part or claim.is_comparison or not is_same_event(claim, match):
        return False
    # A page that was updated may still have its first paragraphs, with the old total.
    if claim.is_running_total:
        return True
    return claim.magnitude >= _MIN_DISTINCTIVE_COUNT and not _has_other_value(group, [claim])
