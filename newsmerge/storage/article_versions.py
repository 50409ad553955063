"""One version of an article, with the values by which versions are compared. No I/O."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from newsmerge.lang.hi.grammar import NON_TOPIC_WORDS
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.publisher_notices import (
    addresses_reader,
    has_paywall_prompt,
    is_retraction_notice,
    iter_sentence_texts,
)
from newsmerge.urls import get_site_name, make_url_key

MAX_PAYWALL_LENGTH = 1500
MAX_PLACEHOLDER_SHARE = 0.6
"""A placeholder has at most this share of the length of the text that it stands for."""
MIN_RELATED_OVERLAP = 0.2
MIN_EDITED_OVERLAP = 0.6

_WHITESPACE_TO_SPACE = bytes.maketrans(b"\t\n\v\f\r", b"     ")
_SPACE_RUN = re.compile(b"   *")


def compute_fingerprint(text: str) -> bytes:
    """Return a hash that is equal for texts that differ only in white space."""
    data = text.encode().translate(_WHITESPACE_TO_SPACE).strip()
    return blake2b(_SPACE_RUN.sub(b" ", data), digest_size=12).digest()


def make_article_url_key(url: str | None) -> str | None:
    """Return the URL's key, or None for a home page or a note such as "print/city"."""
    if not url or not ("." in url or "://" in url):
        return None
    key = make_url_key(url)
    return key if "/" in key or "?" in key else None


def compute_overlap(words_a: frozenset[str], words_b: frozenset[str]) -> float:
    """Return the share of the smaller set that is in the other, or 0 if either is empty."""
    return len(words_a & words_b) / (min(len(words_a), len(words_b)) or 1)


def is_truncated(article: Article) -> bool:
    """Return True for a feed summary, and for a text that ends in an ellipsis."""
    return article.teaser or article.text.rstrip(" \n]").endswith(("…", "..."))


def extract_content_words(text: str) -> frozenset[str]:
    return frozenset(tokenize_words(text)) - NON_TOPIC_WORDS


@dataclass(frozen=True)
class ArticleVersion:
    article: Article
    fingerprint: bytes
    url_key: str | None

    @classmethod
    def from_article(cls, article: Article) -> "ArticleVersion":
        return cls(article, compute_fingerprint(article.text), make_article_url_key(article.url))

    @cached_property
    def item_id(self) -> str | None:
        """The feed's id for the item, or else the URL's fragment, qualified by the site."""
        url, guid = self.article.url or "", self.article.guid
        if guid and guid != url:
            return f"{get_site_name(url) or self.article.source} {guid}"
        if self.url_key and (fragment := url.partition("#")[2]):
            return f"{self.url_key}#{fragment}"
        return None

    @cached_property
    def may_be_excerpt(self) -> bool:
        text = self.article.text
        has_prompt = len(text) < MAX_PAYWALL_LENGTH and has_paywall_prompt(text)
        return has_prompt or is_truncated(self.article)

    @cached_property
    def title_words(self) -> frozenset[str]:
        return extract_content_words(self.article.title or "")

    @cached_property
    def text_words(self) -> frozenset[str]:
        return extract_content_words(self.article.text)


def is_much_shorter(version: ArticleVersion, full: ArticleVersion) -> bool:
    return len(version.article.text) <= MAX_PLACEHOLDER_SHARE * len(full.article.text)


def list_added_sentences(version: ArticleVersion, full: ArticleVersion) -> list[str]:
    """Return the sentences of `version` that are neither in `full` nor edits of its sentences."""
    return [
        sentence
        for sentence in iter_sentence_texts(version.article.text)
        if (words := extract_content_words(sentence))
        and compute_overlap(words, full.text_words) < MIN_EDITED_OVERLAP
    ]


def may_be_placeholder(version: ArticleVersion, full: ArticleVersion) -> bool:
    """Return True if `version` looks like a paywall or an error page served instead of `full`.

    It is much shorter, and either adds a sentence for the reader or is not about the same news.
    """
    if not is_much_shorter(version, full) or is_retraction_notice(version.article.text):
        return False
    overlap = compute_overlap(version.text_words, full.text_words | full.title_words)
    return overlap < MIN_RELATED_OVERLAP or any(
        map(addresses_reader, list_added_sentences(version, full))
    )


class RevisionSummary(NamedTuple):
    title: str | None
    published: datetime | None


@dataclass(slots=True)
class StoredArticle:
    id: int
    current: ArticleVersion
    revisions: dict[bytes, set[RevisionSummary]] = field(default_factory=dict)
    """The other versions, by text fingerprint."""
    is_removed: bool = False

    def has_text(self, fingerprint: bytes) -> bool:
        """Return True if any version has this text."""
        return fingerprint == self.current.fingerprint or fingerprint in self.revisions
