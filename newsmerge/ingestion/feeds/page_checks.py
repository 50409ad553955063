"""Decide whether a fetched page is an entry's article, and whether it corrects it."""

import hashlib

from newsmerge.errors import InputError
from newsmerge.ingestion.records import Record
from newsmerge.ingestion.script_detection import diagnose_encoding_damage, is_hindi
from newsmerge.lang.hi.tokenizer import normalize_text, tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.layout.segmentation import segment_article
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.nlp.publisher_notices import has_paywall_prompt, is_retraction_notice

_MIN_SHARED_WORD_RATIO = 0.4
_MAX_NOTICE_LENGTH = 300


def hash_fields(record: Record, *names: str) -> str:
    data = "\0".join(record[name] for name in names).encode(errors="replace")
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def has_shared_words(expected: str, actual: str) -> bool:
    # Words of one or two letters are mostly postpositions, which any two texts share.
    words = {word for word in tokenize_words(expected) if len(word) > 2}
    return len(words.intersection(tokenize_words(actual))) >= _MIN_SHARED_WORD_RATIO * len(words)


def check_page(entry: Record, page: Record) -> None:
    """Raise InputError if `page` is a paywall, a consent form or another article."""
    text = page["text"]
    if cause := diagnose_encoding_damage(text):
        raise InputError(cause)
    # Some Hindi outlets write English headlines for search engines, which cannot be compared.
    if is_retraction_notice(text) or not is_hindi(entry["text"]):
        return
    if not is_hindi(text):
        raise InputError("the page contains no Hindi article")
    if not has_shared_words(entry["text"], text) and not (
        len(text) >= _MAX_NOTICE_LENGTH
        and has_shared_words(entry["title"], page["title"])
        and not has_paywall_prompt(text)
    ):
        raise InputError("the page does not contain this article")


def differs_from_feed_text(entry: Record, page: Record) -> bool:
    """Return True if `page` changes or extends the body of a full-text entry.

    Captions, links and line breaks differ between a feed and a page, so they are ignored.
    """
    page_text = f" {normalize_text(page['text'])} "
    segments = segment_article(Article(entry["text"], entry["title"]))
    sentences = [segment.text for segment in segments if segment.kind == SegmentKind.BODY]
    is_changed = any(f" {normalize_text(sentence)} " not in page_text for sentence in sentences)
    return is_changed or len(page["text"]) > 1.5 * len(entry["text"])
