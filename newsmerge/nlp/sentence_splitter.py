"""Find sentence boundaries, as offsets into the unmodified text.

indic-nlp-library's `sentence_split` is not used: it deletes words near abbreviations, so its output
is not a slice of the input, and it fails on initials, quotations and a `|` typed for a danda.
"""

import re
from collections.abc import Iterator
from functools import cache

from newsmerge.lang.hi import layout_patterns
from newsmerge.lang.hi.grammar import (
    DANDA,
    has_terminal_punctuation,
)
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.lang.hi.normalization import normalize_word

MAX_SENTENCE_LENGTH = 2000
"""Longer text with no boundary is split at a space."""


_CONTEXT_WINDOW = 40
_QUOTE_WINDOW = 600
_MIN_WRAP_WIDTH, _MAX_WRAP_WIDTH = 20, 130
_LETTER = "A-Za-z\u0900-\u0963\u200c\u200d"
_ENDS_IN_WORD = re.compile(f"[{_LETTER}0-9]")
# A quotation mark that touches the next word may open it, so `_is_closing_quote` decides.
_STOP = re.compile(
    r"(?P<stop>[।॥?!.|lI](?:(?<=[।॥?!|])(?: ?[।॥?!|]|\.(?!\.))*|(?<=\.)[.।]*"
    r"|(?<=[ािीेैोंँएईआ][lI])(?!\S)|(?<=[ािीेैोंँएईआ] [lI])(?!\S)))"
    r"(?P<closers>(?:[”’»)\]]|['\"]+(?![^\s)\]])| [”’'\"]{1,2}(?!\S))*)[\u200b-\u200f\ufeff]*"
)
_WORD_BEFORE = re.compile(rf"([{_LETTER}]+|\d*) ?(\.?)")
_WORD_AFTER = re.compile(rf"\s{{0,{_CONTEXT_WINDOW}}}([{_LETTER}]{{0,{_CONTEXT_WINDOW}}})(\.?)")
_LIST_NUMBER = re.compile(r"(?:^\W*|[:;,–—-] )\d{1,2}$")
_OPENER_BY_CLOSER = {"”": "“", "’": "‘", "»": "«", ")": "(", "]": "["}


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Return each sentence's start and end offsets. Only whitespace lies between sentences."""
    return [
        (offset + start, offset + end)
        for offset, line in iter_lines(text)
        for start, end in split_line(line)
    ]


def iter_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and stripped text of each non-blank line, joining hard-wrapped lines."""
    raw_lines = text.splitlines(keepends=True)
    width = _detect_wrap_width(raw_lines)
    index = 0
    start: int | None = None
    for raw_line, following in zip(raw_lines, [*raw_lines[1:], ""], strict=False):
        if line := raw_line.strip():
            line_start = index + raw_line.index(line[0])
            if line[-1] != DANDA and _continues_on_next_line(line, following, width):
                start = line_start if start is None else start
            elif start is None:
                yield line_start, line
            else:
                yield start, text[start : line_start + len(line)]
                start = None
        index += len(raw_line)


def _detect_wrap_width(raw_lines: list[str]) -> int | None:
    """Return the column at which the text is hard-wrapped, or None."""
    width = max(map(len, raw_lines), default=0)
    if width > _MAX_WRAP_WIDTH:
        return None
    wrapped_count = sum(
        "। " in line and not has_terminal_punctuation(line.rstrip()) for line in raw_lines
    )
    return width if wrapped_count >= 2 else None


@cache
def _load_line_continuations() -> frozenset[str]:
    suffixes = ("", DANDA, ".", ",")
    return frozenset(word + suffix for word in LEXICON.line_continuations for suffix in suffixes)


def _continues_on_next_line(line: str, following: str, width: int | None) -> bool:
    if len(line) < _MIN_WRAP_WIDTH or not (next_words := following.split(maxsplit=1)):
        return False
    if width and len(line) + len(next_words[0]) >= 0.8 * width:
        return not has_terminal_punctuation(line)
    return next_words[0] in _load_line_continuations() and bool(_ENDS_IN_WORD.match(line[-1]))


def split_line(line: str) -> list[tuple[int, int]]:
    """Return the sentence offsets within one line from `iter_lines`."""
    bounds = []
    start, size = 0, len(line)
    for match in _STOP.finditer(line):
        end = match.end()
        if end == size or end <= start:
            continue
        if line[end] != " " or not _is_unambiguous_boundary(match[0], line, end):
            if not _is_boundary(line, start, match):
                continue
            end += _is_closing_quote(line, end)
        bounds.append((start, end))
        start = end
        while start < size and line[start].isspace():
            start += 1
    if start < size:
        bounds.append((start, size))
    if size > MAX_SENTENCE_LENGTH:
        return [part for start, end in bounds for part in _split_long_sentence(line, start, end)]
    return bounds


def _is_unambiguous_boundary(stop: str, line: str, end: int) -> bool:
    """Return True for the common boundaries that need no word lookup."""
    if stop == DANDA:
        return not line.endswith(layout_patterns.TITLES_WITH_DANDA, 0, end)
    return stop == "." and line.endswith(layout_patterns.VERBS_WITH_FULL_STOP, 0, end)


def _split_long_sentence(line: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_SENTENCE_LENGTH:
        limit = start + MAX_SENTENCE_LENGTH
        space = line.rfind(" ", start + MAX_SENTENCE_LENGTH // 2, limit)
        part = line[start : space if space > 0 else limit]
        yield start, start + len(part.rstrip())
        start += len(part)
        while line[start].isspace():
            start += 1
    yield start, end


def _is_closing_quote(line: str, index: int) -> bool:
    """Return True if `index` holds a straight quotation mark that closes an earlier one."""
    mark = line[index]
    return mark in "'\"" and line.count(mark, max(0, index - _QUOTE_WINDOW), index) % 2 == 1


def _is_boundary(line: str, start: int, match: re.Match[str]) -> bool:
    index, end, stop = match.start(), match.end(), match["stop"]
    if index == start:
        return False
    after = _WORD_AFTER.match(line, end)
    reversed_context = line[max(start, index - _CONTEXT_WINDOW) : index].rstrip()[::-1]
    before = _WORD_BEFORE.match(reversed_context)
    assert before and after  # both patterns match the empty string
    word, following = normalize_word(before[1][::-1]), normalize_word(after[1])
    if line[end] in ",;:" or (line[index - 1].isdigit() and line[end].isdigit()):
        return False
    if match["closers"]:
        return following not in LEXICON.continuations and not _is_embedded(line, start, match)
    if stop[0] in "।॥":
        return word not in layout_patterns.TITLE_TOKENS
    if stop[0] in "|lI":
        is_table = line[0] == "|"
        return (
            not is_table
            and bool(layout_patterns.VERB_SUFFIX.search(word))
            and (stop[0] == "|" or bool(following))
        )
    is_adjacent = not line[end].isspace()
    if is_adjacent and line[index - 1].isascii() and line[end].isascii():
        return False
    if stop[0] != ".":
        return following not in LEXICON.continuations
    if stop.startswith(".."):
        return stop[-1] == DANDA or (
            word in LEXICON.monosyllabic_endings
            and following in LEXICON.sentence_starters
            and following != layout_patterns.BUT
        )
    if stop[-1] == DANDA:
        return True
    if word.isdigit():
        is_decimal = line[end : end + 2].strip().isdigit()  # typed as "35. 2"
        return not (
            is_decimal
            or following in LEXICON.continuations
            or _LIST_NUMBER.search(reversed_context[::-1])
        )
    if is_adjacent and (
        following in LEXICON.domain_suffixes or not layout_patterns.VERB_SUFFIX.search(word)
    ):
        return False
    is_initial_sequence = bool(before[2] and _is_abbreviation(word)) or bool(
        after[2] and following in LEXICON.initials
    )
    if word == layout_patterns.INITIAL_I or word in LEXICON.monosyllabic_endings:
        return word not in LEXICON.initials or not is_initial_sequence
    if word == layout_patterns.INITIAL_P and not is_initial_sequence:
        return following in LEXICON.sentence_starters or not LEXICON.drink_objects.isdisjoint(
            reversed_context[::-1].split()[-2:]
        )
    if _is_abbreviation(word):
        return (
            following in LEXICON.sentence_starters
            and word not in LEXICON.initials
            and not is_adjacent
        )
    return following not in LEXICON.continuations or bool(after[2])


def _is_abbreviation(word: str) -> bool:
    return (
        word in LEXICON.abbreviations
        or word in LEXICON.initials
        or bool(layout_patterns.SYLLABLE.fullmatch(word))
    )


def _is_embedded(line: str, start: int, match: re.Match[str]) -> bool:
    """Return True if a closed quotation or bracket is a phrase within a longer sentence."""
    closer = match["closers"].strip()[0]
    if match["stop"][0] not in "?!" and closer not in ")]":
        return False
    window_start = max(start, match.start() - _QUOTE_WINDOW)
    opening_index = line.rfind(_OPENER_BY_CLOSER.get(closer, closer), window_start, match.start())
    return opening_index > start and not layout_patterns.SPEECH_INTRODUCTION.search(
        line[max(start, opening_index - _CONTEXT_WINDOW) : opening_index]
    )
