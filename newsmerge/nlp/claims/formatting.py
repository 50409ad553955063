"""Format the value and the subject of a claim for a reader."""

import re

from newsmerge.lang.hi.morphology import load_verb_roots
from newsmerge.lang.hi.particles import PLURAL_ENDINGS
from newsmerge.lang.hi.quantity_format import (
    format_age_subject,
    format_amount,
    format_clock_time,
    format_count_subject,
)
from newsmerge.nlp.claims.claim import Claim, ClaimType
from newsmerge.nlp.quantities import Measure

_WORD = re.compile(r"[\u0900-\u0963\u200c\u200dA-Za-z]+")


def format_claim_value(claim: Claim) -> str | None:
    """Return the value for a reader, or None if only the whole sentence can show it."""
    value = claim.value
    if claim.claim_type in (ClaimType.OUTCOME, ClaimType.STATEMENT):
        return None
    if isinstance(value, str):
        return _restore_spelling(claim, value)
    if value.measure == Measure.CLOCK:
        return "-".join(map(format_clock_time, dict.fromkeys((value.low, value.high))))
    bound = "at least" if claim.is_lower_bound_of_total else str(value.bound)
    return format_amount(value.low, value.high, _restore_spelling(claim, value.unit), bound)


def format_claim_subject(claim: Claim) -> str | None:
    """Return what the value counts or describes, for a reader."""
    noun = _restore_spelling(claim, _get_noun_phrase(claim))
    if claim.claim_type is ClaimType.DATE:
        return _restore_spelling(claim, claim.topic) or None
    if claim.claim_type is ClaimType.AMOUNT:
        observations = claim.lexicon.observations.intersection(claim.key.split()) - {claim.topic}
        return " ".join([*observations, claim.topic]) or None
    if claim.claim_type is ClaimType.AGE:
        return format_age_subject(noun)
    if claim.is_toll:
        return claim.topic
    if claim.claim_type in (ClaimType.CASUALTY, ClaimType.COUNT):
        return format_count_subject(noun, claim.topic, claim.topic == claim.lexicon.death)
    return noun or None


def _get_noun_phrase(claim: Claim) -> str:
    """Return the counted noun, with the second part of a compound such as "मेट्रो स्टेशन"."""
    sentence = claim.sentence
    if claim.claim_type not in (ClaimType.CASUALTY, ClaimType.COUNT):
        return claim.noun
    index = claim.end_index + 1
    if sentence.get_term(index) == claim.noun:
        modifier = sentence.terms[index - 1]
        return (
            f"{modifier} {claim.noun}" if modifier in claim.lexicon.noun_modifiers else claim.noun
        )
    next_term = sentence.get_term(index)
    is_compound = (
        sentence.get_term(index - 1) == claim.noun
        and claim.noun not in claim.lexicon.things
        and index < sentence.predicate
        and bool(sentence.stems[index])
        and next_term not in claim.lexicon.outcomes
        and next_term not in load_verb_roots()
        and not claim.noun.endswith(PLURAL_ENDINGS)
    )
    return f"{claim.noun} {next_term}" if is_compound else claim.noun


def _restore_spelling(claim: Claim, phrase: str) -> str:
    """Replace each normalised term of `phrase` with its spelling in the sentence."""
    language = claim.sentence.language
    spellings = {
        term: word
        for word in (reversed(_WORD.findall(claim.sentence.text)) if phrase else ())
        for term in language.canonicalize(language.tokenize(word))
    }
    return " ".join(spellings.get(term, term) for term in phrase.split())
