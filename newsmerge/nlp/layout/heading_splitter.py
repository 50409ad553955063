"""Separate a subheading from the sentence that follows it on the same line."""

import re

from newsmerge.lang.cache import memoize
from newsmerge.lang.hi import layout_patterns
from newsmerge.lang.hi.grammar import (
    AUXILIARIES,
    NON_TOPIC_WORDS,
    ends_in_verb,
    has_verb,
    is_future,
    is_verb,
)
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.lang.hi.particles import ERGATIVE, GENITIVES, THAT
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.gazetteer import find_locations

_COLON = re.compile(r"(?<!\d):\s*+(?![\d\"'“‘])")
_CHUNK = re.compile(r"\S+")
_MIN_HEADING_WORDS, _MAX_HEADING_WORDS = 3, 16
_MAX_TEASER_WORDS = 9
_MAX_PREDICATE_WORDS = 8
_MIN_SENTENCE_WORDS = 7
_MAX_HEADING_LENGTH = 110

Boundary = tuple[int, int]
"""The end offset of the heading, and the start offset of the sentence."""


@memoize
def _find_missing_space(token: str) -> int:
    """Return the offset in `token` at which a heading joins a sentence without a space, or 0."""
    for index in range(2, min(len(token) - 1, 12)):
        head = token[:index]
        if head in LEXICON.heading_endings or head == layout_patterns.COPULA or is_future(head):
            rest = token[index:]
            if rest in LEXICON.sentence_openings.first_words or (
                len(rest) > 3 and find_locations([rest])
            ):
                return index
    return 0


def find_heading_boundary(text: str, tokens: list[str]) -> Boundary | None:
    """Return the boundary if `text` is a heading followed by a sentence, or None."""
    opening = tokens[
        _MIN_HEADING_WORDS - 1 : min(_MAX_HEADING_WORDS, max(0, len(tokens) - _MIN_SENTENCE_WORDS))
    ]
    if not opening or not (
        ends_in_verb(tokens) or text.endswith(layout_patterns.AMBIGUOUS_VERB_ENDINGS)
    ):
        return None
    if ":" in text[:_MAX_HEADING_LENGTH]:
        return _split_at_colon(text, tokens)
    if any(map(_find_missing_space, opening)):
        return _split_inside_word(text)
    if not LEXICON.teaser_openers.isdisjoint(tokens[:2]) and (
        size := _count_teaser_words(tokens, len(opening))
    ):
        return _split_after_words(text, size)
    if not LEXICON.heading_endings.isdisjoint(opening):
        for size, token in enumerate(opening, _MIN_HEADING_WORDS):
            if (
                token in LEXICON.heading_endings
                and LEXICON.sentence_openings.match_prefix(tokens, size)
                and _is_independent_heading(tokens, size)
            ):
                return _split_after_words(text, size)
    return None


def is_heading(tokens: list[str]) -> bool:
    """Return True if `tokens`, which precede a complete sentence, are a heading with no number."""
    if not _MIN_HEADING_WORDS <= len(tokens) <= _MAX_HEADING_WORDS or any(
        token[0].isdigit() for token in tokens
    ):
        return False
    is_question = (
        not LEXICON.question_words.isdisjoint(tokens)
        and has_verb(tokens)
        and tokens[-1] not in NON_TOPIC_WORDS
    )
    return is_question or tokens[-1] in LEXICON.heading_endings


def _count_teaser_words(tokens: list[str], candidate_count: int) -> int:
    """Return the length of a heading with an early verb ("क्या बोले एसपी"), or 0."""
    for size in range(
        _MIN_HEADING_WORDS, min(_MIN_HEADING_WORDS + candidate_count, _MAX_TEASER_WORDS)
    ):
        head, last = tokens[:size], tokens[size - 1]
        if any(
            token[0].isdigit() or token.endswith(layout_patterns.LINKING_SUFFIXES) for token in head
        ):
            break
        is_inverted = last not in NON_TOPIC_WORDS and not is_verb(last) and has_verb(head[-4:-1])
        # The sentence often repeats the last words of the heading.
        is_repeated = any(head[-n:] == tokens[size : size + n] for n in (1, 2))
        if is_inverted and (
            LEXICON.sentence_openings.match_prefix(tokens, size)
            or (is_repeated and ERGATIVE in tokens[size : size + 5])
        ):
            return size
    return 0


def _split_at_colon(text: str, tokens: list[str]) -> Boundary | None:
    """Split after a clause, but not after a label such as "दिल्ली से आने वाले वाहन:"."""
    if not (colon := _COLON.search(text, 0, _MAX_HEADING_LENGTH)):
        return None
    head = tokenize_words(text[: colon.start()])
    is_clause = (
        has_verb(head)
        and AUXILIARIES.isdisjoint(head)
        and LEXICON.clause_introducers.isdisjoint(head)
    )
    has_valid_length = (
        _MIN_HEADING_WORDS < len(head) <= min(_MAX_HEADING_WORDS, len(tokens) - _MIN_SENTENCE_WORDS)
    )
    return (colon.start() + 1, colon.end()) if is_clause and has_valid_length else None


def _split_inside_word(text: str) -> Boundary | None:
    for chunk in _CHUNK.finditer(text, 0, _MAX_HEADING_LENGTH):
        tokens = tokenize_words(chunk[0])
        if tokens and (size := _find_missing_space(tokens[0])):
            for index in range(chunk.start() + 2, chunk.end()):
                if tokenize_words(text[index : chunk.end()]) == [tokens[0][size:], *tokens[1:]]:
                    return (index, index) if THAT not in text[:index].split() else None
    return None


def _is_independent_heading(tokens: list[str], size: int) -> bool:
    """Reject first words that are the object, as in "बारिश का अलर्ट मौसम विभाग ने जारी किया है"."""
    head, rest = tokens[:size], tokens[size:]
    if not LEXICON.clause_introducers.isdisjoint(head) or ends_in_verb(head[-1:]):
        return False
    is_inverted = ends_in_verb(head[:-1]) and (
        head[-3] in NON_TOPIC_WORDS or head[-3] in layout_patterns.MODALS
    )
    is_repeated = head[-1] in rest[2:]
    if not LEXICON.source_cues.isdisjoint(rest[:7]):
        # "घाटी का तापमान मौसम केंद्र के मुताबिक 12 डिग्री रहेगा" has no subject but its first words.
        predicate = rest[
            next(index for index, token in enumerate(rest) if token in LEXICON.source_cues) + 1 :
        ]
        has_subject = len(predicate) > _MAX_PREDICATE_WORDS or not any(
            token[0].isdigit() for token in predicate[:2]
        )
        return is_repeated or has_verb(head) or (has_subject and head[-2] in GENITIVES)
    return is_inverted or (is_repeated and size < 9)


def _split_after_words(text: str, size: int) -> Boundary | None:
    for chunk in _CHUNK.finditer(text, 0, _MAX_HEADING_LENGTH):
        if len(tokenize_words(text[: chunk.end()])) == size:
            is_punctuated = chunk[0][-1] in ",;-–—"
            rest = text[chunk.end() :].lstrip().lstrip("◙•●▪ ")
            return None if is_punctuated else (chunk.end(), len(text) - len(rest))
    return None
