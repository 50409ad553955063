"""Extract claims: the values that a sentence gives for something with one true value."""

from newsmerge.lang.hi.claim_lexicon import ClaimLexicon
from newsmerge.nlp.claims.categorical import extract_categorical_claims
from newsmerge.nlp.claims.claim import LEAD_SENTENCE_COUNT, Claim, ClaimType, Scope, find_villages
from newsmerge.nlp.claims.numeric import UNSPECIFIED_PEOPLE_KEY, extract_numeric_claims
from newsmerge.nlp.document import AnnotatedSentence

__all__ = [
    "LEAD_SENTENCE_COUNT",
    "UNSPECIFIED_PEOPLE_KEY",
    "Claim",
    "ClaimType",
    "Scope",
    "extract_claims",
    "find_villages",
]

_MAX_TERM_COUNT = 120
"""A longer sentence is a table or a list."""


def extract_claims(sentence: AnnotatedSentence) -> list[Claim]:
    if not 0 < len(sentence.terms) <= _MAX_TERM_COUNT:
        return []
    lexicon = sentence.language.get_resource(ClaimLexicon)
    if sentence.position >= LEAD_SENTENCE_COUNT and not _may_have_claim(sentence, lexicon):
        return []
    return [
        *extract_numeric_claims(sentence, lexicon),
        *extract_categorical_claims(sentence, lexicon),
    ]


def _may_have_claim(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> bool:
    """Reject, with set operations only, most sentences that follow the lead."""
    vocabulary = sentence.vocabulary
    if lexicon.is_recurring(vocabulary):
        return not lexicon.recurring_claim_triggers.isdisjoint(vocabulary)
    return not lexicon.claim_triggers.isdisjoint(vocabulary) or bool(sentence.quantities)
