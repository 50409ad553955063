"""Clause boundaries, and the part of a sentence that is outside reported speech."""

from collections.abc import Sequence

from newsmerge.lang.hi.morphology import load_verb_roots
from newsmerge.lang.hi.particles import (
    FINITE_AUXILIARIES,
    NON_FINITE_ENDINGS,
    THAT,
)
from newsmerge.nlp.lexicon import Lexicon


def count_connective_words(words: Sequence[str], lexicon: Lexicon) -> int:
    """Return the total length of the first two connectives at the start of `words`."""
    connectives = lexicon.references.connectives
    if not words or words[0] not in connectives.first_words:
        return 0
    length = connectives.match_prefix(words)
    return length and length + connectives.match_prefix(words, length)


def find_main_clause(words: list[str], lexicon: Lexicon) -> list[str]:
    """Return `words` up to the "कि" that starts reported speech, inclusive."""
    if THAT not in words:
        return words
    start = count_connective_words(words, lexicon)
    return words[: words.index(THAT, start) + 1] if THAT in words[start:] else words


def find_phrase_starts(terms: Sequence[str], lexicon: Lexicon) -> list[int]:
    """Return 0 and the index of each later comma, semicolon and conjunction."""
    dividers = lexicon.phrase_dividers
    return [0] + [index for index, term in enumerate(terms) if term in dividers and index]


def is_clause_start(terms: Sequence[str], index: int, lexicon: Lexicon) -> bool:
    """Return True if the phrase at `index` has a clause opener, or follows a finite verb."""
    if index == 0 or terms[index] in lexicon.clauses.openers or terms[index] == ";":
        return True
    previous_term = terms[index - 1]
    return previous_term in FINITE_AUXILIARIES or (
        previous_term in load_verb_roots() and not previous_term.endswith(NON_FINITE_ENDINGS)
    )
