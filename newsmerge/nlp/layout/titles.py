"""Remove the outlet name and category labels from a title."""

import re
from functools import lru_cache

from newsmerge.lang.hi.grammar import (
    HINDI_LETTER,
)
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.lang.hi.tokenizer import tokenize_words

_MAX_TITLE_LENGTH = 1000
_SEPARATOR = re.compile(r" [-–—|:•»]+ | ?\| ?")
_LABEL = re.compile(r"([^:：|]{2,70}?) ?[:：|](?!(?<=\d:)\d\d)-? ?")
_SECTION_PREFIX = re.compile(
    r"[^ \d/]+(?: [^ \d/]+)? / |\d\. ?(?=[अ-ह])|[A-Za-z ]+ news\. ?", re.IGNORECASE
)
"""A section's name before a slash, a list number, or a Latin label with a full stop."""
_KEYWORD_SUFFIX = re.compile(r"[A-Za-z][A-Za-z ]* news,", re.IGNORECASE)
_MIN_TITLE_WORDS = 3


def is_category_label(text: str) -> bool:
    """Return True if `text`, which precedes a colon, is a label such as "UP News" or "बड़ी खबर"."""
    tokens = tokenize_words(text)
    if not tokens or len(tokens) > 10:
        return False
    if not HINDI_LETTER.search(text):
        is_speaker = (
            len(tokens) == 1 and text.isupper() and tokens[0] not in LEXICON.category_words
        )  # "IMD"
        return not is_speaker and not all(word[0].isdigit() for word in tokens)
    return len(tokens) <= 3 and tokens[-1] in LEXICON.category_words


@lru_cache(maxsize=2048)
def clean_title(title: str | None, source: str | None) -> str:
    """Return the slice of `title` that is the headline, with whitespace collapsed."""
    title = " ".join((title or "").split())
    if len(title) > _MAX_TITLE_LENGTH:
        return title
    for separator in reversed(list(_SEPARATOR.finditer(title))):
        head, tail = title[: separator.start()], title[separator.end() :]
        if head and _is_outlet_suffix(head, tail, source):
            title = head
    while length := _get_label_length(title):
        rest = title[length:]
        if not HINDI_LETTER.search(rest) or len(rest.split()) < _MIN_TITLE_WORDS:
            break
        title = rest
    return title


def _get_label_length(title: str) -> int:
    if section := _SECTION_PREFIX.match(title):
        return section.end()
    label = _LABEL.match(title)
    return label.end() if label and is_category_label(label[1]) else 0


def _is_outlet_suffix(head: str, tail: str, source: str | None) -> bool:
    tokens = tokenize_words(tail)
    if not tokens or tokens == tokenize_words(source or ""):
        return True
    if not HINDI_LETTER.search(head) or len(head.split()) < _MIN_TITLE_WORDS:
        return False
    if not HINDI_LETTER.search(tail):
        return not tokens[0][0].isdigit() or len(tokens) > 1
    if _KEYWORD_SUFFIX.match(tail):
        return True
    return len(tokens) <= 4 and (
        tokens[-1] in LEXICON.category_words or tokens[-1] in LEXICON.outlet_suffixes
    )
