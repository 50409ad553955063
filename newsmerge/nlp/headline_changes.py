"""Tell a corrected headline from one that was only reworded."""

from newsmerge.lang.hi.grammar import NON_TOPIC_WORDS
from newsmerge.lang.hi.particles import NOT
from newsmerge.lang.hi.tokenizer import normalize_text, tokenize_words

MIN_RETAINED_SHARE = 0.6
"""A headline that keeps this share of its content words was edited, and not rewritten."""


def is_headline_corrected(old_headline: str, new_headline: str, text: str) -> bool:
    """Return True if `new_headline`, above `text`, withdraws something that `old_headline` said.

    That is a replaced number or, in a small edit, a changed negation or a removed word that the
    text does not support.
    """
    old_words, new_words = set(tokenize_words(old_headline)), set(tokenize_words(new_headline))
    removed, added = old_words - new_words, new_words - old_words
    unsupported = removed - NON_TOPIC_WORDS - set(tokenize_words(text))
    if any(map(str.isdigit, unsupported)):
        return True
    content_words = old_words - NON_TOPIC_WORDS
    if len(content_words & new_words) < MIN_RETAINED_SHARE * len(content_words):
        return False
    has_new_number = any(map(str.isdigit, removed)) and any(map(str.isdigit, added))
    return has_new_number or normalize_text(NOT) in removed | added or bool(unsupported)
