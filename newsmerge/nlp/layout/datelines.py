"""Measure what precedes a sentence's first word: a bullet, category label, byline or dateline."""

import re

from newsmerge.lang.hi import layout_patterns
from newsmerge.lang.hi.grammar import (
    POSTPOSITIONS,
)
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.boilerplate.patterns import is_credit
from newsmerge.nlp.gazetteer import find_locations
from newsmerge.nlp.layout.titles import is_category_label

MAX_PREFIX_LENGTH = 45
MAX_PREFIX_SHARE = 0.4
"""The maximum length of a trimmed prefix, in characters and as a share of its sentence."""

# A dash adjacent to a digit is a minus sign, and "1.5" is not a list number.
_BULLET = re.compile(
    r"(?:[-–—](?![\d.])|[*•●▪■◆◾►▶➤➡→✓✔☑>·\u2600-\u27bf\U0001f300-\U0001faff]"
    r"|\(?\d{1,2}(?:\)|\.(?!\d))|[\s\ufe0f\u200b-\u200f\ufeff])+"
)
_SEPARATOR = re.compile(r"[:：ः](?!\d\d)[-–]?\s*|\)(?: ?[:：])?\s*(?:[-–] )?| ?[-–—|] |\| ?")
_UNPUNCTUATED_LABEL = re.compile(
    r"[A-Za-z][A-Za-z0-9 ,]+ (?:news|updates?|today|weather|forecast|monsoon)"
    r"(?:(?: [A-Za-z0-9]+){0,3} (?:[A-Za-z]+|20\d\d))?[ -]?(?=[अ-ह])",
    re.IGNORECASE,
)
_LEADING_DATE = re.compile(r"\d{1,2} \S+ 20\d\d, ?")
_KEYWORD_PREFIX = re.compile(r"\([A-Za-z]+(?: [A-Za-z0-9]+){2,}\) ?(?=[अ-ह])")
_POSSIBLE_SEPARATOR = re.compile(r"[:：ः)|–—-](?:(?<![-–—])| )")
_MAX_DATELINE_WORDS = 9


def get_bullet_length(text: str) -> int:
    match = _BULLET.match(text, 0, 12)
    return match.end() if match and match.end() < len(text) else 0


def get_keyword_prefix_length(text: str) -> int:
    """Return the length of leading English search keywords in brackets."""
    match = _KEYWORD_PREFIX.match(text, 0, _get_max_prefix_length(text) + 1)
    return match.end() if match else 0


def _get_max_prefix_length(text: str) -> int:
    return min(MAX_PREFIX_LENGTH, int(MAX_PREFIX_SHARE * len(text)))


def get_prefix_length(text: str, trim_locations: bool) -> int:
    """Return the number of characters to trim. A bare location counts only if `trim_locations`."""
    if not (text[0].isascii() or _POSSIBLE_SEPARATOR.search(text, 0, MAX_PREFIX_LENGTH)):
        return 0
    max_length = _get_max_prefix_length(text)
    trimmed = 0
    for separator in _SEPARATOR.finditer(text, 0, max_length + 3):
        if separator.end() > max_length:
            break
        head = text[trimmed : separator.start()]
        tokens = tokenize_words(head)
        if separator[0][0] == ")":
            # "नई दिल्ली, 3 मार्च (भाषा) ...", but not "भारतीय मौसम विभाग (IMD) ...".
            is_prefix = _is_dateline(tokens) and is_credit(tokenize_words(head.rpartition("(")[2]))
            is_prefix = is_prefix or (
                ":" in separator[0]
                and trim_locations
                and (
                    _is_location_with_note(head)
                    or is_category_label(head)
                    or _is_weather_label(head)
                )
            )
        elif separator[0].strip() in "-–—":
            is_prefix = (trim_locations and _is_location(tokens)) or (
                is_category_label(head) and len(tokens) > 1
            )
        else:
            is_prefix = (is_category_label(head) and (trim_locations or "news" in tokens)) or (
                _is_dateline(tokens)
                and (is_credit(tokens) or (trim_locations and _is_location(tokens)))
            )
            is_prefix = is_prefix or (
                trim_locations and (_is_compound_dateline(head) or _is_weather_label(head))
            )
        if is_prefix and _starts_sentence(text, separator.end()):
            trimmed = separator.end()
    label_match = _UNPUNCTUATED_LABEL.match(text, trimmed, max_length + 1)
    return (
        label_match.end() if label_match and _starts_sentence(text, label_match.end()) else trimmed
    )


def _is_weather_label(head: str) -> bool:
    return bool(layout_patterns.WEATHER_LABEL.search(head))


def _is_location_with_note(head: str) -> bool:
    """Return True for "पटना (बिहार", and for one unlisted word before a location in brackets."""
    name, _, note = map(tokenize_words, head.partition("("))
    return _is_location(name) or (len(name) == 1 and _is_location(note))


def _is_compound_dateline(head: str) -> bool:
    """Return True for a location after a full date or a Latin label, or before "/" and a name."""
    if not _is_dateline(tokenize_words(head)):
        return False
    if date := _LEADING_DATE.match(head):
        return _is_location(tokenize_words(head[date.end() :]))
    label, _, remainder = head.partition(",")
    if is_category_label(label):
        return _is_location(tokenize_words(remainder.rpartition(",")[2].partition("/")[0]))
    return "/" in head and _is_location(tokenize_words(head.partition("/")[0]))


def _starts_sentence(text: str, index: int) -> bool:
    following = tokenize_words(text[index : index + 20])[:1]
    return bool(following) and POSTPOSITIONS.isdisjoint(following)


def _is_dateline(tokens: list[str]) -> bool:
    return 0 < len(tokens) <= _MAX_DATELINE_WORDS and POSTPOSITIONS.isdisjoint(tokens)


def _is_location(tokens: list[str]) -> bool:
    """Return True for a location, alone or with a reporter or date; False for "दिल्ली पुलिस"."""
    if not _is_dateline(tokens):
        return False
    end = next((index for index, token in enumerate(tokens) if token[0].isdigit()), len(tokens))
    name_tokens = tokens[:end]
    return bool(name_tokens) and len(
        find_locations([*name_tokens, layout_patterns.DISTRICT])
    ) > len(find_locations(name_tokens[:-1]))


def get_location_label(line: str) -> str | None:
    """Return the last token of the location in a line of the form "location: ...", or None."""
    if not _POSSIBLE_SEPARATOR.search(line, 0, MAX_PREFIX_LENGTH):
        return None
    separator = _SEPARATOR.search(line, 0, MAX_PREFIX_LENGTH)
    head = line[: separator.start()] if separator else ""
    tokens = [] if head.isascii() else tokenize_words(head)
    return tokens[-1] if _is_location(tokens) else None
