"""The classifier that decides whether two numbers or dates are values of the same thing."""

from collections.abc import Iterator, Sequence
from math import log, log1p
from typing import NamedTuple

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.consistency.event_coreference import (
    Match,
    compare_days,
    compare_places,
    get_publication_interval,
    have_same_source,
)
from newsmerge.lang.hi.contrasts import OPPOSED, ContrastType
from newsmerge.mlp import Mlp, load_model_file
from newsmerge.nlp.annotations import Modality
from newsmerge.nlp.aspect import is_past
from newsmerge.nlp.cached_property import cached_property
from newsmerge.nlp.claims import Claim, ClaimType, Scope, find_villages
from newsmerge.nlp.quantities import Quantity

MODEL_FILE = "conflicts.json"

CONTEXT_FEATURES = (
    *("is_casualty", "is_people_toll", "is_count", "is_date", "is_clock", "is_age", "is_duration"),
    *("clause_overlap_max", "clause_overlap_min", "sentence_overlap_max", "sentence_overlap_min"),
    *("clause_cosine", "same_previous_stem", "same_next_stem", "shared_before", "shared_after"),
    *("same_predicate", "same_noun", "same_topic", "other_topic", "one_subgroup", "same_unit"),
    *("same_place", "one_place_stated", "other_scope", "other_locality", "same_day", "log_hours"),
    *("log_position_min", "log_position_max", "any_part", "both_part", "one_comparison"),
    *("any_running_total", "both_running_total", "one_future", "one_past", "any_uncertain"),
    *("other_time_qualifiers", "same_time_qualifiers", "other_contrast", "other_period_end"),
    *("shared_other_numbers", "any_weather", "toll_overlap"),
)
"""The features that do not depend on the two values."""

SUPPORTING_FEATURES = (
    *("context_logit", "untyped_logit", "same_topic", "same_next_stem", "shared_other_numbers"),
    *("is_age", "is_close", "is_increase", "same_rank", "both_first", "both_largest", "toll_only"),
    *("both_unsurpassed", "toll_same_place", "same_inherited_place", "both_total_so_far"),
    *("both_wide", "both_fluctuating", "static_in_lead"),
)
OPPOSING_FEATURES = (
    *("is_date", "is_period_end", "log_ratio", "log_position_max", "any_value_known", "any_part"),
    *("other_scope", "other_lead_place", "other_lead_day", "other_lead_locality", "one_comparison"),
    *("one_subgroup", "one_future", "one_past", "any_uncertain", "any_weather", "other_contrast"),
    *("other_time_qualifiers", "other_topic", "one_topic", "one_total_so_far", "is_decrease"),
    *("unshared_names", "is_untyped", "static_on_other_day", "same_source"),
)
VALUE_FEATURES = SUPPORTING_FEATURES + OPPOSING_FEATURES
"""The features of the conflict model, divided by the sign that their weights must have."""

_MAX_IDF = 9.0
_LOCALITY_SENTENCE_COUNT = 3


class ArticleClaims:
    """The claims of one article that have the same key."""

    def __init__(self, claims: list[Claim]) -> None:
        self.claims = claims
        self.document = claims[0].sentence.document

    @cached_property
    def values(self) -> set[object]:
        """The distinct values, without their positions."""
        values = (claim.value for claim in self.claims)
        return {v if isinstance(v, str) else (v.low, v.high, v.unit, v.bound) for v in values}

    @cached_property
    def max_magnitude(self) -> float:
        return max(claim.magnitude for claim in self.claims)

    def get_rank(self, claim: Claim) -> int:
        """Return how many distinct values of the article are greater than that of `claim`."""
        return len({other.magnitude for other in self.claims if other.magnitude > claim.magnitude})

    def has_term(self, term: str) -> bool:
        return any(term in sentence.vocabulary for sentence in self.document.sentences)

    @cached_property
    def lead_localities(self) -> set[str]:
        sentences = self.document.sentences[:_LOCALITY_SENTENCE_COUNT]
        return find_villages(sentences, self.claims[0].lexicon)


class ClaimPair(NamedTuple):
    """Two claims with one key from two articles. `a` was published first."""

    a: Claim
    b: Claim
    article_a: ArticleClaims
    article_b: ArticleClaims
    is_a_known: bool
    """True if the article of `b` also has a claim with the value of `a`."""
    is_b_known: bool


class PairModel(NamedTuple):
    context: Mlp
    """From `CONTEXT_FEATURES`, the probability that two claims describe the same thing."""
    conflict: Mlp
    """From `VALUE_FEATURES`, the probability that two different values are in conflict."""


def load_pair_model() -> PairModel:
    weights = load_model_file(MODEL_FILE, CONTEXT_FEATURES + VALUE_FEATURES)
    context, conflict = (Mlp.from_weights(weights[name]) for name in ("context", "conflict"))
    return PairModel(context, conflict)


def compute_context_features(pairs: Sequence[ClaimPair]) -> Floats:
    """Return a row of `CONTEXT_FEATURES` for each pair."""
    claims = dict.fromkeys(claim for pair in pairs for claim in (pair.a, pair.b))
    embeddings = dict(zip(claims, _embed_clauses(list(claims)), strict=True))
    rows = [
        list(_iter_context_features(a, b, float(embeddings[a] @ embeddings[b])))
        for a, b, *_ in pairs
    ]
    return np.array(rows, np.float32)


def _embed_clauses(claims: list[Claim]) -> Floats:
    """Return the normalised IDF-weighted sum of the word vectors of each claim's clause."""
    terms: list[str] = []
    starts = []
    for claim in claims:
        starts.append(len(terms))
        sentence = claim.sentence
        terms += [sentence.terms[i] for i in claim.clause if sentence.stems[i]] or sentence.terms[
            :1
        ]
    vectors = claims[0].lexicon.vectors
    weights = np.minimum(vectors.get_idf_values(terms), _MAX_IDF)
    sums = np.add.reduceat(vectors.get_vectors(terms) * weights[:, None], starts)
    embeddings: Floats = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)
    return embeddings


def _compute_overlap(stems_a: set[str], stems_b: set[str]) -> tuple[float, float]:
    """Return the shared part of the smaller set and of the larger set."""
    smaller, larger = sorted((len(stems_a), len(stems_b)))
    shared_count = len(stems_a & stems_b)
    return shared_count / (smaller + 1), shared_count / (larger + 1)


def _iter_context_features(a: Claim, b: Claim, cosine: float) -> Iterator[float]:
    sentence_a, sentence_b = a.sentence, b.sentence
    is_casualty = a.claim_type is ClaimType.CASUALTY is b.claim_type
    is_people_toll = is_casualty and a.counts_people
    yield from (is_casualty, is_people_toll, ClaimType.COUNT in (a.claim_type, b.claim_type))
    yield from (a.claim_type is ClaimType.DATE, a.key == "clock", a.claim_type is ClaimType.AGE)
    yield a.key == "time"
    clause_overlap = _compute_overlap(a.clause_stems, b.clause_stems)
    yield from clause_overlap
    yield from _compute_overlap(sentence_a.content, sentence_b.content)
    yield cosine
    yield bool(a.stems_before) and a.stems_before[:1] == b.stems_before[:1]
    yield bool(a.stems_after) and a.stems_after[:1] == b.stems_after[:1]
    yield len(set(a.stems_before).intersection(b.stems_before))
    yield len(set(a.stems_after).intersection(b.stems_after))
    yield sentence_a.stems[sentence_a.predicate] == sentence_b.stems[sentence_b.predicate]
    yield bool(a.noun) and a.noun[:-1] in b.noun
    yield bool(a.topic) and a.topic == b.topic
    yield bool(a.topic and b.topic) and a.topic != b.topic
    yield a.is_subgroup != b.is_subgroup or (a.is_subgroup and a.subgroup != b.subgroup)
    yield isinstance(a.value, Quantity) and a.value.unit == getattr(b.value, "unit", None)
    yield compare_places(a, b) is Match.SAME
    yield (a.scope is Scope.LOCAL) != (b.scope is Scope.LOCAL)
    yield a.scope is not b.scope
    yield bool(a.localities - sentence_b.vocabulary) + bool(b.localities - sentence_a.vocabulary)
    yield compare_days(a, b) is Match.SAME
    yield log1p(abs(get_publication_interval(sentence_a, sentence_b).total_seconds()) / 3600)
    yield from sorted((log1p(sentence_a.position), log1p(sentence_b.position)))
    yield from (a.is_part or b.is_part, a.is_part and b.is_part, a.is_comparison != b.is_comparison)
    yield from (a.is_running_total or b.is_running_total, a.is_running_total and b.is_running_total)
    yield (Modality.WILL in sentence_a.markers) != (Modality.WILL in sentence_b.markers)
    yield is_past(sentence_a) != is_past(sentence_b)
    yield a.is_uncertain or b.is_uncertain
    yield bool(a.time_qualifiers - b.time_qualifiers) + bool(b.time_qualifiers - a.time_qualifiers)
    yield bool(a.time_qualifiers & b.time_qualifiers)
    yield has_other_contrast(a, b)
    yield a.claim_type is ClaimType.DATE and a.period_end != b.period_end
    yield bool(_get_other_numbers(a) & _get_other_numbers(b))
    yield sentence_a.is_recurring or sentence_b.is_recurring
    yield is_people_toll * clause_overlap[0]


def has_other_contrast(a: Claim, b: Claim) -> bool:
    """Return True if the clauses have different members of one contrast set: wheat and rice."""
    # Outcomes are opposites by definition, and in a toll "गिरने" is not the opposite of "बढ़कर".
    ignored = {
        ClaimType.OUTCOME: OPPOSED,
        ClaimType.CASUALTY: OPPOSED,
        ClaimType.DATE: (ContrastType.DAY,),
    }.get(a.claim_type, ())
    groups = {
        entry.group for entry in a.contrasts - b.contrasts if entry.contrast_type not in ignored
    }
    return any(entry.group in groups for entry in b.contrasts - a.contrasts)


def _get_other_numbers(claim: Claim) -> set[float]:
    return {item.low for item in claim.sentence.quantities if item.start != claim.term_index}


def compute_value_features(
    pairs: Sequence[ClaimPair], context_features: Floats, context_probabilities: Floats
) -> Floats:
    """Return a row of `VALUE_FEATURES` for each pair."""
    probabilities = context_probabilities.clip(1e-4, 1 - 1e-4)
    columns = dict(zip(CONTEXT_FEATURES, context_features.T, strict=True))
    columns["context_logit"] = np.log(probabilities / (1 - probabilities))
    rows = [_compute_value_row(pair) | _compute_event_row(pair) for pair in pairs]
    columns |= {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    # Without a shared outcome or topic, only the wording shows that two values are of one thing.
    is_untyped = 1 - columns["same_topic"]
    columns["is_untyped"] = is_untyped
    columns["untyped_logit"] = is_untyped * columns["context_logit"]
    return np.column_stack([columns[name] for name in VALUE_FEATURES])


def _compute_value_row(pair: ClaimPair) -> dict[str, float]:
    """Return the features of the two values, and of their rank among their articles' values."""
    a, b, article_a, article_b = pair.a, pair.b, pair.article_a, pair.article_b
    sides = (a, article_a), (b, article_b)
    is_date = a.claim_type is ClaimType.DATE
    is_count = a.claim_type in (ClaimType.CASUALTY, ClaimType.COUNT)
    low, high = sorted((abs(a.magnitude), abs(b.magnitude)))
    # A count may be zero, and a duration in days far below one.
    offset = 1e-6 if a.claim_type is ClaimType.AMOUNT else 1
    log_ratio = 0 if is_date else log((high + offset) / (low + offset))
    rank_a, rank_b = (article.get_rank(claim) for claim, article in sides)
    return {
        "any_value_known": pair.is_a_known or pair.is_b_known,
        "log_ratio": min(log_ratio, 3),
        "is_close": not is_date and log_ratio < 0.35,
        "is_increase": a.is_cumulative and b.magnitude > a.magnitude,
        "is_decrease": a.is_cumulative and b.magnitude < a.magnitude,
        "same_rank": rank_a == rank_b,
        "both_unsurpassed": is_count and rank_a == 0 == rank_b,
        "both_largest": a.is_cumulative and rank_a == 0 == rank_b,
        "both_first": all(claim.value == article.claims[0].value for claim, article in sides),
        "toll_only": a.is_toll and len(article_a.values) == 1 == len(article_b.values),
        "one_topic": not is_count and bool(a.topic) != bool(b.topic),
        "both_fluctuating": a.is_fluctuating and b.is_fluctuating,
        "both_total_so_far": is_count and a.is_total_so_far and b.is_total_so_far,
        "one_total_so_far": is_count and a.is_total_so_far != b.is_total_so_far,
        "is_period_end": is_date and bool(a.period_end),
    }


def _compute_event_row(pair: ClaimPair) -> dict[str, float]:
    """Return the features that show whether the claims are for one place and one event."""
    a, b, article_a, article_b = pair.a, pair.b, pair.article_a, pair.article_b
    documents = article_a.document, article_b.document
    main_a, main_b = (document.main_location for document in documents)
    day_a, day_b = (document.sentences[0].day for document in documents)
    # A static value, such as a cost or a date, does not change while an event goes on.
    is_static = not (a.is_cumulative or a.is_fluctuating or a.claim_type is ClaimType.AGE)
    return {
        "toll_same_place": a.is_toll and bool(a.locations) and a.locations == b.locations,
        "same_inherited_place": bool(place := a.sentence.location) and place == b.sentence.location,
        "both_wide": a.scope is b.scope and a.scope > Scope.LOCAL,
        "other_lead_place": bool(main_a and main_b) and main_a != main_b,
        "other_lead_day": bool(day_a and day_b) and day_a != day_b and a.key != "weekday",
        "other_lead_locality": not (
            all(map(article_a.has_term, article_b.lead_localities))
            or all(map(article_b.has_term, article_a.lead_localities))
        ),
        "unshared_names": _has_unshared_name(a, b) + _has_unshared_name(b, a),
        "static_in_lead": is_static and a.is_in_lead and b.is_in_lead,
        "static_on_other_day": is_static
        and a.sentence.publication_day != b.sentence.publication_day,
        "same_source": have_same_source(a.sentence, b.sentence),
    }


def _has_unshared_name(claim: Claim, other: Claim) -> bool:
    """Return True if a rare term precedes the value and the sentence of `other` lacks it."""
    terms = claim.sentence.terms[claim.clause.start : claim.term_index]
    unshared_terms = set(terms) - other.sentence.vocabulary
    return any(claim.lexicon.is_rare(term) for term in unshared_terms if not term[0].isdigit())
