"""Decide which stored article, if any, an incoming article is a version of. No I/O.

A URL or a feed's item id only nominates candidates, since publishers share and reuse both. The
content decides, and the evidence required depends on how specific the URL is.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta, tzinfo
from enum import IntEnum
from hashlib import blake2b
from typing import NamedTuple

from newsmerge.nlp.publisher_notices import (
    is_daily_page_title,
    is_retraction_notice,
)
from newsmerge.storage.article_versions import (
    ArticleVersion,
    StoredArticle,
    compute_overlap,
    may_be_placeholder,
)

LOOKUP_KEY_VERSION = 2
"""Increase it when `compute_lookup_keys` or `make_url_key` changes, to rebuild the stored keys."""

MIN_NEW_DAY_INTERVAL = timedelta(hours=6)
MIN_TEXT_OVERLAP_BY_SIGN_COUNT = (0.8, 0.7, 0.5, 0.3)

_SHARED_PAGE_URL = re.compile(
    r"e-?paper|/page[-_/=]?\d{1,2}(?!\d)|\.pdf\b|/live(?:-?blog|-updates)?(?:/|$)|/(?:tag|category)/"
)
_DAILY_PAGE_URL = re.compile(r"\b(?:today|aaj|rashifal|panchang)\b")
# An article id that is not a date, or a slug of five or more words.
_SPECIFIC_URL = re.compile(r"(?<!\d)(?!20\d{6}(?!\d))\d{5,}|(?:[^-/]+-){4}[^-/]")
_DAY_NUMBER = re.compile(r"(?<!\d)\d{1,2}(?!\d)")


class Relation(IntEnum):
    DISTINCT = 0
    AMBIGUOUS = 1
    SAME = 2


class Match(NamedTuple):
    relation: Relation
    stored: StoredArticle


def compute_lookup_keys(version: ArticleVersion) -> list[int]:
    """Return hashes under which the article is indexed, and its candidates are looked up.

    A lookup reads only the latest few articles of each key. The combined keys therefore find the
    right article even if thousands share its URL or its text.
    """
    article, text_hash, url_key = version.article, version.fingerprint.hex(), version.url_key
    keys = [text_hash, f"{text_hash}\n{article.title}\n{article.source}\n{article.published}"]
    if url_key:
        keys += (url_key, f"{url_key}\n{text_hash}", f"{url_key}\ntitle {article.title}")
    if version.item_id:
        keys.append(f"id {version.item_id}")
    return [
        int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), signed=True) for key in keys
    ]


def find_match(
    incoming: ArticleVersion, candidates: Sequence[StoredArticle], zone: tzinfo
) -> Match | None:
    """Return the candidate that `incoming` is, or may be, a version of."""
    located = [stored for stored in candidates if _has_same_locator(incoming, stored.current)]
    copies = [stored for stored in located if stored.has_text(incoming.fingerprint)] or [
        stored for stored in candidates if _is_copy_without_url(incoming, stored, zone)
    ]
    if copies:
        return Match(Relation.SAME, max(copies, key=lambda stored: _rank_copy(incoming, stored)))
    matches = [
        Match(_classify_relation(incoming, stored.current, len(located) > 1, zone), stored)
        for stored in located
    ]
    return max(
        (match for match in matches if match.relation),
        key=lambda match: (
            match.relation,
            incoming.item_id == match.stored.current.item_id,
            incoming.title_words == match.stored.current.title_words,
            compute_overlap(incoming.text_words, match.stored.current.text_words),
            match.stored.id,
        ),
        default=None,
    )


def _has_same_locator(a: ArticleVersion, b: ArticleVersion) -> bool:
    return bool((a.url_key and a.url_key == b.url_key) or (a.item_id and a.item_id == b.item_id))


def _rank_copy(incoming: ArticleVersion, stored: StoredArticle) -> tuple[int, ...]:
    article, current = incoming.article, stored.current.article
    return (
        article.title == current.title,
        article.source == current.source,
        article.published == current.published,
        -stored.id,
    )


def _is_copy_without_url(incoming: ArticleVersion, stored: StoredArticle, zone: tzinfo) -> bool:
    """Return True if the text is known, and no outlet, URL, headline or day contradicts it."""
    if not stored.has_text(incoming.fingerprint) or (incoming.url_key and stored.current.url_key):
        return False
    a, b = incoming.article, stored.current.article
    if a.source and b.source:
        if a.source != b.source:
            return False
    elif a.url and b.url and a.url != b.url:
        return False
    if incoming.fingerprint != stored.current.fingerprint:
        return True
    days = {article.published.astimezone(zone).date() for article in (a, b) if article.published}
    return len(days) < 2 and len({a.title, b.title} - {None}) < 2


def _is_different_day(a: ArticleVersion, b: ArticleVersion, zone: tzinfo) -> bool:
    time_a, time_b = a.article.published, b.article.published
    if not (time_a and time_b) or abs(time_a - time_b) < MIN_NEW_DAY_INTERVAL:
        return False
    return time_a.astimezone(zone).date() != time_b.astimezone(zone).date()


def _is_daily_page(a: ArticleVersion, b: ArticleVersion, zone: tzinfo) -> bool:
    """Return True if the URL or both headlines say that the page is rewritten every day."""
    if _DAILY_PAGE_URL.search(a.url_key or "") and not re.search(r"\d{5}", a.url_key or ""):
        return True
    return all(
        is_daily_page_title(title) for title in (a.article.title or "", b.article.title or "")
    ) or all(
        article.published
        and article.published.astimezone(zone).day
        in map(int, _DAY_NUMBER.findall(article.title or ""))
        for article in (a.article, b.article)
    )


@dataclass(frozen=True)
class _Evidence:
    """The comparison of two different texts that have the same URL or item id."""

    text_overlap: float
    title_overlap: float
    has_titles: bool
    has_same_title: bool
    is_different_day: bool
    has_specific_url: bool
    excerpt_count: int
    """How many of the two are a summary, a truncated text or a paywall."""


def _collect_evidence(a: ArticleVersion, b: ArticleVersion, zone: tzinfo) -> _Evidence:
    has_titles = bool(a.title_words and b.title_words)
    return _Evidence(
        text_overlap=compute_overlap(a.text_words, b.text_words),
        title_overlap=compute_overlap(a.title_words, b.title_words),
        has_titles=has_titles,
        has_same_title=has_titles and a.title_words == b.title_words,
        is_different_day=_is_different_day(a, b, zone),
        has_specific_url=bool(_SPECIFIC_URL.search(a.url_key or "")),
        excerpt_count=a.may_be_excerpt + b.may_be_excerpt,
    )


def _classify_relation(
    incoming: ArticleVersion, current: ArticleVersion, has_other_articles: bool, zone: tzinfo
) -> Relation:
    evidence = _collect_evidence(incoming, current, zone)
    if evidence.is_different_day and _is_daily_page(incoming, current, zone):
        return Relation.DISTINCT
    has_ids = bool(incoming.item_id and current.item_id)
    if has_ids and (incoming.item_id, incoming.url_key) != (current.item_id, current.url_key):
        return _classify_with_conflicting_locators(evidence, incoming.url_key == current.url_key)
    is_shared_page = not has_ids and bool(
        has_other_articles or _SHARED_PAGE_URL.search((incoming.url_key or "").lower())
    )
    if is_retraction_notice(incoming.article.text) and (
        evidence.has_same_title or not is_shared_page
    ):
        return Relation.SAME
    # An excerpt need not share words with the full text, so its headline decides.
    if evidence.excerpt_count and evidence.has_same_title and not evidence.is_different_day:
        return Relation.SAME
    if (
        evidence.has_same_title
        and not is_shared_page
        and (may_be_placeholder(incoming, current) or may_be_placeholder(current, incoming))
        and (has_ids or evidence.has_specific_url or not evidence.is_different_day)
    ):
        return Relation.SAME
    if is_shared_page:
        return _classify_on_shared_page(evidence)
    return _classify_on_own_page(evidence, is_specific=has_ids or evidence.has_specific_url)


def _classify_with_conflicting_locators(evidence: _Evidence, has_same_url: bool) -> Relation:
    """Classify items whose URLs are equal and ids differ, or the reverse.

    Some feeds change the id or the URL at every edit, and others give all items the same one.
    """
    has_same_text = evidence.text_overlap >= 0.8
    if not has_same_url:
        is_same = has_same_text and evidence.title_overlap >= 0.5
    elif evidence.title_overlap >= 0.9 and not evidence.is_different_day:
        is_same = has_same_text or evidence.excerpt_count == 1
    else:
        is_same = has_same_text and evidence.has_specific_url
    return Relation.SAME if is_same else Relation.DISTINCT


def _classify_on_shared_page(evidence: _Evidence) -> Relation:
    """Classify texts of a page that has many articles, such as an e-paper's."""
    overlap = evidence.text_overlap
    if overlap >= 0.95 or (evidence.has_same_title and overlap >= 0.6):
        return Relation.SAME
    is_similar = overlap >= 0.6 or (evidence.has_same_title and not evidence.is_different_day)
    return Relation.AMBIGUOUS if is_similar else Relation.DISTINCT


def _classify_on_own_page(evidence: _Evidence, is_specific: bool) -> Relation:
    """Classify texts of a page that has one article at a time."""
    has_similar_title = evidence.title_overlap >= 0.6 or not evidence.has_titles
    is_same_day = not evidence.is_different_day
    if evidence.excerpt_count and is_same_day and (is_specific or has_similar_title):
        return Relation.SAME
    # Each independent sign of one article lowers the text overlap that is required.
    sign_count = is_specific + (has_similar_title and evidence.has_titles) + is_same_day
    if evidence.text_overlap >= MIN_TEXT_OVERLAP_BY_SIGN_COUNT[sign_count]:
        return Relation.SAME
    is_similar = evidence.text_overlap >= 0.4 or evidence.title_overlap >= 0.5
    return Relation.AMBIGUOUS if is_similar or (is_specific and is_same_day) else Relation.DISTINCT
