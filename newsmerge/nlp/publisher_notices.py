"""Detect text that a publisher serves instead of an article: paywalls and retraction notices."""

import re
from collections.abc import Iterator
from functools import cache

from newsmerge.lang.hi.particles import ERGATIVE, THAT
from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.lang.word_lists import load_entries
from newsmerge.nlp.sentence_splitter import split_sentences

MAX_RETRACTION_LENGTH = 600

_QUOTATION = re.compile(rf"[\"'“‘]|\s(?:{THAT}|{ERGATIVE})\s")


@cache
def _load_phrases(section: str) -> tuple[str, ...]:
    entries = load_entries("publisher_notices", section)
    return tuple(f" {normalize_text(entry)} " for entry in entries)


def _has_phrase(text: str, section: str) -> bool:
    padded_text = f" {normalize_text(text)} "
    return any(phrase in padded_text for phrase in _load_phrases(section))


def iter_sentence_texts(text: str) -> Iterator[str]:
    """Yield each sentence of `text`, with white space collapsed."""
    return (" ".join(text[start:end].split()) for start, end in split_sentences(text))


def has_paywall_prompt(text: str) -> bool:
    """Return True if `text` asks the reader to subscribe, log in or install an app."""
    return _has_phrase(text, "paywall")


def ends_with_read_more(text: str) -> bool:
    """Return True if the last words of `text` are the label of a link to the rest."""
    return f" {normalize_text(text[-60:])} ".endswith(_load_phrases("read_more"))


def addresses_reader(sentence: str) -> bool:
    """Return True if `sentence` speaks to the reader, and is neither a quote nor a correction."""
    if _QUOTATION.search(sentence) or _has_phrase(sentence, "correction"):
        return False
    return _has_phrase(sentence, "reader") or _has_phrase(sentence, "imperative")


def is_retraction_notice(text: str) -> bool:
    """Return True if `text` is a short statement that the article was withdrawn."""
    return len(text) <= MAX_RETRACTION_LENGTH and any(
        _has_phrase(sentence, "retraction_subject") and _has_phrase(sentence, "retraction_action")
        for sentence in iter_sentence_texts(text)
    )


def is_daily_page_title(title: str) -> bool:
    """Return True for the headline of a page that is rewritten daily, such as today's prices."""
    return _has_phrase(title, "daily_page")
