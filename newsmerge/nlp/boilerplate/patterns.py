"""Patterns that are boilerplate at any position: credits, timestamps, captions and links."""

import re
from collections.abc import Sequence

from newsmerge.lang.hi import layout_patterns
from newsmerge.lang.hi.grammar import (
    AMBIGUOUS_VERB,
    AUXILIARIES,
    HINDI_LETTER,
    POSTPOSITIONS,
    ends_in_verb,
    has_verb,
)
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.lang.hi.tokenizer import tokenize_words

_MAX_CREDIT_WORDS = 12
_MAX_CAPTION_WORDS = 35

_TWEET = re.compile(r"\(@\w+\) \w+ \d|pic\.twitter\.com|//t\.co/")
_TICKER = re.compile(r" [|•●◆] ")
_MARKER_SEPARATOR = re.compile(r"[\s\"'‘“(]*[:：ः|>»=…–—.-]")


def is_credit(tokens: Sequence[str]) -> bool:
    """Return True if `tokens` name an agency, a bureau or a reporter's post."""
    return not LEXICON.credit_words.isdisjoint(tokens) or LEXICON.agency_abbreviations.is_all(
        tokens[-2:]
    )


def is_byline(text: str, tokens: Sequence[str]) -> bool:
    if not tokens or len(tokens) > _MAX_CREDIT_WORDS or has_verb(tokens):
        return False
    if tokens[0] in LEXICON.byline_labels:
        return bool(starts_with_marker(text, 1)) and POSTPOSITIONS.isdisjoint(tokens)
    if tokens[-1] == layout_patterns.REPORT:
        return layout_patterns.FROM in tokens and AMBIGUOUS_VERB in tokens[-3:]
    if layout_patterns.AGENCY_INPUT in tokens:
        return True
    ends_in_number = tokens[-1][0].isdigit() and "," not in text
    return is_credit(tokens) and not ends_in_number and POSTPOSITIONS.isdisjoint(tokens[:-2])


def is_caption(text: str, tokens: Sequence[str]) -> bool:
    """Return True if the line ends in an image credit or names a stock image."""
    if len(tokens) > _MAX_CAPTION_WORDS:
        return False
    if (
        text[-1] == ")"
        and layout_patterns.IMAGE_CREDIT.search(text)
        and not AUXILIARIES.intersection(tokens)
    ):
        return True
    if LEXICON.image_words.isdisjoint(tokens):
        return False
    is_stock = not LEXICON.image_qualifiers.isdisjoint(tokens[-5:]) and not ends_in_verb(tokens)
    return is_stock or (
        bool(layout_patterns.IMAGE_CREDIT.search(text)) and not ends_in_verb(tokens)
    )


def is_uncredited_caption(text: str, tokens: Sequence[str]) -> bool:
    """Detect a participle without a finite verb, as in "सड़क पार करते लोग"."""
    return (
        len(tokens) <= 20
        and not ends_in_verb(tokens)
        and bool(layout_patterns.CAPTION_PARTICIPLE.search(text))
    )


def is_page_element(text: str, tokens: Sequence[str]) -> bool:
    """Return True for a button, timestamp, markup, ticker or embedded post."""
    if (
        not tokens
        or LEXICON.page_controls.is_all(tokens)
        or layout_patterns.PAGE_MARKUP.match(text)
        or layout_patterns.SOURCE_URL.match(text)
    ):
        return True
    if ("@" in text or "/" in text) and _TWEET.search(text):
        return True
    if not LEXICON.timestamp_labels.isdisjoint(tokens) or (tokens[0] == "by" and len(tokens) <= 20):
        return not ends_in_verb(tokens)
    if tokens[-1] in LEXICON.time_suffixes and len(tokens) <= _MAX_CREDIT_WORDS:
        return tokens[-1] == "ist" or not HINDI_LETTER.search(text)
    if text[0] != "|" and len(parts := _TICKER.split(text)) > 2:
        return all(len(part.split()) >= 4 for part in parts) and not ends_in_verb(tokens)
    return False


def starts_with_marker(text: str, size: int) -> bool:
    """Return True if punctuation follows the first `size` words, as in "पढ़ें: ..."."""
    for match in _MARKER_SEPARATOR.finditer(text, 0, 60):
        if len(tokenize_words(text[: match.start()])) == size:
            return True
    return False


def is_link(text: str, tokens: Sequence[str]) -> bool:
    """Return True for a link marker such as "यह भी पढ़ें", with or without a headline."""
    size = LEXICON.link_markers.match_prefix(tokens)
    if not size:
        return False
    return size == len(tokens) or size >= 3 or starts_with_marker(text, size)
