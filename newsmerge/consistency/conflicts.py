"""Find where a story's articles give different values for the same thing.

Claims are indexed by key, pairs from different articles are scored, and the accepted pairs are
joined into groups. Each group with more than one distinct value is a conflict.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, product

import numpy as np

from newsmerge.consistency.checks import compare_facts
from newsmerge.consistency.claim_groups import group_claims
from newsmerge.consistency.claim_pairs import (
    ArticleClaims,
    ClaimPair,
    PairModel,
    compute_context_features,
    compute_value_features,
    load_pair_model,
)
from newsmerge.consistency.conflict_policies import POLICIES, have_same_value
from newsmerge.consistency.event_coreference import (
    MIN_UPDATE_INTERVAL,
    get_publication_interval,
    is_same_event,
)
from newsmerge.lang.hi.quantity_format import format_located_subject
from newsmerge.model import ConflictKind
from newsmerge.nlp.claims import Claim, ClaimType, Scope, extract_claims
from newsmerge.nlp.claims.formatting import format_claim_subject, format_claim_value
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.quantities import Bound, Quantity

# These two limits keep the number of pairs linear in the number of articles.
_MAX_CLAIMS_PER_KEY = 10
"""For each article."""
_NEIGHBOR_COUNT = 3
"""An article is compared with this many of the first articles, and of those just before it."""
_MIN_AGREEMENT_PROBABILITY = 0.5
# These two thresholds were chosen by cross-validation.
_MIN_CONFLICT_PROBABILITY = 0.8
_MIN_LEAD_TOLL_PROBABILITY = 0.45
_MAX_SEASON_RATIO = 1.4
_LOCATED_TYPES = (ClaimType.CASUALTY, ClaimType.AMOUNT, ClaimType.ALERT)


@dataclass(frozen=True, slots=True)
class DetectedConflict:
    about: str
    """`figure`, `date`, `name` or `outcome`."""
    reason: str
    versions: list[list[int]]
    """For each distinct value, the indexes of its sentences. The first published come first."""
    latest: int | None
    """The position in `versions` of the value that replaces the others."""
    kind: ConflictKind = "disagreement"
    subject: str | None = None
    values: Sequence[str | None] = field(default=())
    """Each version's value, formatted for a reader. Empty if there are no short values."""


def find_conflicts(
    sentences: Sequence[AnnotatedSentence], model: PairModel | None = None
) -> list[DetectedConflict]:
    """Return the conflicts among `sentences`, which are in order of publication."""
    conflicts: list[DetectedConflict] = []
    reported: set[tuple[str, int]] = set()
    claim_types = list(ClaimType)
    index = list(index_claims(sentences))
    groups = group_claims(_score_pairs(index, model), index)
    groups.sort(key=lambda group: (claim_types.index(group[0].claim_type), group[0].term_index))
    for claims in groups:
        if not (conflict := _build_conflict(claims)):
            continue
        # One difference can be found twice, as an outcome and as a statement.
        key = claims[0].key if POLICIES[claims[0].claim_type].uses_classifier else ""
        keys = {(key, index) for index in chain(*conflict.versions)}
        if key or reported.isdisjoint(keys):
            conflicts.append(conflict)
            reported |= keys
    return sorted(conflicts, key=lambda conflict: conflict.versions)


def index_claims(sentences: Iterable[AnnotatedSentence]) -> Iterator[list[ArticleClaims]]:
    """Yield, for each key that several articles have claims for, the claims of each article."""
    claims_by_key: dict[str, list[Claim]] = {}
    for sentence in sentences:
        for claim in extract_claims(sentence):
            claims_by_key.setdefault(claim.key, []).append(claim)
    for claims in claims_by_key.values():
        if claims[0].sentence.document is not claims[-1].sentence.document:
            runs = groupby(claims, lambda claim: claim.sentence.document)
            yield [ArticleClaims(list(run)[:_MAX_CLAIMS_PER_KEY]) for _, run in runs]


def iter_pairs(articles: Sequence[ArticleClaims], agreeing: bool) -> Iterator[ClaimPair]:
    """Yield the comparable pairs whose values agree, or those whose values differ."""
    for position, article_b in enumerate(articles):
        first_count = min(position, _NEIGHBOR_COUNT)
        previous_start = max(position - _NEIGHBOR_COUNT, first_count)
        for article_a in (*articles[:first_count], *articles[previous_start:position]):
            if not agreeing and article_a.values == article_b.values:
                continue
            claim_pairs = list(product(article_a.claims, article_b.claims))
            matches = [(a, b) for a, b in claim_pairs if have_same_value(a, b)]
            known = set(chain(*matches))
            # If both articles have both values, the values are of two things.
            differing = [(a, b) for a, b in claim_pairs if not (a in known and b in known)]
            for a, b in matches if agreeing else differing:
                pair = ClaimPair(a, b, article_a, article_b, a in known, b in known)
                if _is_candidate(pair, agreeing):
                    yield pair


def _is_candidate(pair: ClaimPair, agreeing: bool) -> bool:
    policy = POLICIES[pair.a.claim_type]
    if agreeing and not policy.uses_classifier:
        return is_same_event(pair.a, pair.b)
    return (
        policy.is_comparable(pair)
        and is_same_event(pair.a, pair.b)
        and (agreeing or not (policy.uses_classifier and _is_breakdown(pair)))
    )


def _is_breakdown(pair: ClaimPair) -> bool:
    """Return True if the smaller value is a part of a total, or one item of a series."""
    (part, article), (whole, _) = sorted(
        [(pair.a, pair.article_a), (pair.b, pair.article_b)], key=lambda side: side[0].magnitude
    )
    a, b = pair.a, pair.b
    # "16 से बढ़कर 21" gives both values of an update. Otherwise two values are of two things.
    is_later = get_publication_interval(a.sentence, b.sentence) >= MIN_UPDATE_INTERVAL
    if not (b.is_running_total or (a.is_cumulative and (is_later or not _is_in_sentence(b, a)))):
        is_known = (pair.is_a_known or pair.is_b_known) and a.claim_type is not ClaimType.DATE
        if is_known or _is_in_sentence(a, b) or _is_in_sentence(b, a):
            return True
    if part.claim_type not in (ClaimType.CASUALTY, ClaimType.COUNT):
        return False
    # Two breakdowns may divide a total differently, unless both name the same place.
    if a.is_part and b.is_part and not (a.locations and a.locations == b.locations):
        return True
    # A season's total does not jump within a story, so the smaller one counts only some causes.
    is_jump = part.magnitude * _MAX_SEASON_RATIO < whole.magnitude
    if is_jump and a.is_long_period_total and b.is_long_period_total:
        return True
    # 5, 3 and 1 against 9.
    parts = [claim.magnitude for claim in article.claims if 0 < claim.magnitude < whole.magnitude]
    if len(parts) > 1 and whole.magnitude in (sum(parts), sum(set(parts))):
        return True
    # Three children may be among seven dead, unless the seven are reported hours later.
    if part.is_subgroup > whole.is_subgroup and not (whole is b and is_later):
        return True
    if part.locations and part.locations == whole.locations:
        return False
    # A town's count is a part of its state's, unless the state's report opens with that town.
    is_wider = whole.scope > Scope.LOCAL or (whole.scope is Scope.UNSTATED and not part.is_in_lead)
    if part.scope is Scope.LOCAL and is_wider:
        opening = whole.sentence.document.sentences[:2]
        if part.locations.isdisjoint(chain(*(sentence.locations for sentence in opening))):
            return True
    is_narrower = (
        part.scope is Scope.LOCAL is not whole.scope or part.is_subgroup > whole.is_subgroup
    )
    return part.is_part > whole.is_part or (is_narrower and article.max_magnitude > part.magnitude)


def _is_in_sentence(claim: Claim, other: Claim) -> bool:
    """Return True if the sentence of `other` also has the value of `claim`."""
    term = claim.sentence.terms[claim.term_index]
    return term != other.sentence.terms[other.term_index] and term in other.sentence.vocabulary


def _score_pairs(
    index: list[list[ArticleClaims]], model: PairModel | None
) -> list[tuple[float, ClaimPair]]:
    """Return the accepted conflicting pairs, and the agreeing pairs that may join their groups."""
    candidates = [list(iter_pairs(articles, agreeing=False)) for articles in index]
    if not any(candidates):
        return []
    model = model or load_pair_model()
    pairs = list(chain(*candidates))
    scored = _predict_probabilities(pairs, model, agreeing=False)
    accepted = [(p, pair) for p, pair in scored if p >= _get_threshold(pair)]
    keys = {pair.a.key for _, pair in accepted}
    pairs = [
        pair
        for articles in index
        if articles[0].claims[0].key in keys
        for pair in iter_pairs(articles, agreeing=True)
    ]
    scored = _predict_probabilities(pairs, model, agreeing=True)
    return accepted + [(p, pair) for p, pair in scored if p >= _MIN_AGREEMENT_PROBABILITY]


def _get_threshold(pair: ClaimPair) -> float:
    # A brief is drawn from the leads, where two unmarked tolls mislead more than a false alarm.
    is_lead_toll = all(claim.is_toll and claim.is_in_lead for claim in (pair.a, pair.b))
    return _MIN_LEAD_TOLL_PROBABILITY if is_lead_toll else _MIN_CONFLICT_PROBABILITY


def _predict_probabilities(
    pairs: list[ClaimPair], model: PairModel, agreeing: bool
) -> list[tuple[float, ClaimPair]]:
    """Return each pair with the probability that it describes one thing, or 1 if a rule decides."""
    probabilities = np.ones(len(pairs), np.float32)
    rows = [row for row, pair in enumerate(pairs) if POLICIES[pair.a.claim_type].uses_classifier]
    if rows:
        classified = [pairs[row] for row in rows]
        features = compute_context_features(classified)
        context = model.context(features)
        probabilities[rows] = (
            context
            if agreeing
            else model.conflict(compute_value_features(classified, features, context))
        )
    return list(zip(probabilities.tolist(), pairs, strict=True))


def _build_conflict(claims: list[Claim]) -> DetectedConflict | None:
    versions: list[list[Claim]] = []
    for claim in claims:
        # A value is as old as its first report, so a late copy does not make it current again.
        matches = (version for version in reversed(versions) if have_same_value(version[0], claim))
        if version := next(matches, None):
            version.append(claim)
        elif not _is_stale_lower_bound(claim, versions):
            versions.append([claim])
    if len(versions) < 2:
        return None
    first_reports = [version[0] for version in versions]
    first = first_reports[0]
    policy = POLICIES[first.claim_type]
    latest = policy.find_latest(versions)
    if first.claim_type is ClaimType.STATEMENT:
        reason = compare_facts(first.sentence, first_reports[1].sentence).reason or ""
    else:
        reason = " against ".join(str(claim.value) for claim in first_reports)
    return DetectedConflict(
        about=policy.topic.value,
        reason=reason,
        versions=[sorted({claim.sentence.index for claim in version}) for version in versions],
        latest=latest,
        kind="disagreement" if latest is None else "update",
        subject=_format_subject(claims),
        values=[format_claim_value(claim) for claim in first_reports],
    )


def _format_subject(claims: list[Claim]) -> str | None:
    """Return the subject, with its place unless that is the place of the whole story."""
    first = max(claims, key=lambda claim: bool(claim.topic))
    subject = format_claim_subject(first)
    if not subject or first.claim_type not in _LOCATED_TYPES:
        return subject
    places = Counter(filter(None, (claim.place for claim in claims)))
    for place, claim_count in places.most_common(1):
        # A town that only one claim names may be only a part of the scene.
        is_certain = claim_count > 1 or first.scope is Scope.STATE
        elsewhere_count = sum(claim.sentence.document.main_location != place for claim in claims)
        if is_certain and 2 * claim_count > places.total() and 2 * elsewhere_count > len(claims):
            return format_located_subject(place.name, subject)
    return subject


def _is_stale_lower_bound(claim: Claim, versions: list[list[Claim]]) -> bool:
    """Return True for "over 90" after 111 has been reported, which contradicts nothing."""
    is_lower_bound = isinstance(claim.value, Quantity) and claim.value.bound is Bound.OVER
    return (
        is_lower_bound
        and not claim.is_lower_bound_of_total
        and any(version[0].magnitude > claim.magnitude for version in versions)
    )
