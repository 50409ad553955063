"""Build the record of a feed item, whatever the feed's format."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from newsmerge.ingestion.records import Record
from newsmerge.ingestion.script_detection import diagnose_encoding_damage, is_hindi
from newsmerge.nlp.layout.article_end import find_teaser_start
from newsmerge.urls import get_site_name, is_article_url, resolve_link, unwrap_redirect

_MAX_SUMMARY_LENGTH = 1000
_MAX_LEAD_LENGTH = 600
_MAX_OUTLET_WORDS = 6
_MIN_OWN_SITE_SHARE = 0.7
_READ_MORE = re.compile(
    r"(?:read more|continue reading|(?:और|आगे|पूरी ख़?बर) पढ़\S{1,3})[\s.…»›>→]*$", re.IGNORECASE
)
_ELLIPSIS = re.compile(r"(?:\.\.\.|…)\]?$")
_WORDPRESS_FOOTER = re.compile(
    r"\nThe post .{1,500} (?:appeared first|first appeared) on .{1,200}$"
)
_LATIN_TAIL = re.compile(r"(?:(?<=[।.…])\s*+(?=\d)|(?<![ -~])[^A-Za-z\x80-\uffff]*+)([ -~]++)$")
_MIN_SLUG_WORDS = 3
_ALERT_TITLE = re.compile(r"(?:google|talkwalker|bing) (?:alert|अलर्ट|news)", re.IGNORECASE)
_SITE_LABEL = re.compile(r"([^.]+)\.(?:(?:co|com|org|net|gov|nic)\.[a-z]{2}|[a-z-]{2,})$")


def build_entry(
    *,
    title: str,
    link: str | None,
    published: str,
    updated: str,
    content: str = "",
    summary: str = "",
    source: str = "",
    guid: str = "",
    categories: Iterable[str] = (),
) -> Record:
    """Return an entry: the fields of an article, and `may_be_lead`.

    `source` is set only if the item names its own outlet, as an aggregator's item does.
    """
    title = " ".join(title.split())
    if link and (target := unwrap_redirect(link)) != link:
        source = source or _find_linked_outlet(title, link, target)
        link = resolve_link("", target)
    if source:
        title = re.sub(rf" [-–—|] {re.escape(source)}$", "", title)
        # An aggregator's summary is often the headline, followed by other outlets' headlines.
        if summary.partition("\n")[0].removesuffix(source).strip(" -") == title:
            summary = ""
    if _is_english_summary(summary, title):
        summary = ""
    text = _remove_appended_story(_WORDPRESS_FOOTER.sub("", max(content, summary, key=len)))
    text = _remove_slug(text, link or "")
    read_more = _READ_MORE.search(text, max(0, len(text) - 40))
    if read_more:
        text = text[: read_more.start()].rstrip()
    is_summary = len(content) <= len(summary) < _MAX_SUMMARY_LENGTH
    return {
        "title": title,
        "text": text or title,
        # A link to the home page would give all items one identity.
        "url": link if link and is_article_url(link) else None,
        "source": source,
        "published": published,
        "updated": updated,
        "guid": guid,
        "category": next((name for name in categories if name.lower() != "uncategorized"), ""),
        # Many feeds put only the lead in the content element, so the page is fetched too.
        "may_be_lead": len(text) < _MAX_LEAD_LENGTH and text.strip().count("\n") < 2,
        "teaser": bool(is_summary or read_more or _ELLIPSIS.search(text[-5:])),
    }


def _find_linked_outlet(title: str, link: str, target: str) -> str:
    """Return the outlet of an item whose link redirects through another site."""
    if _get_site_label(link) == _get_site_label(target):
        return ""
    # Google Alerts appends " - OUTLET" to each headline.
    headline, _, suffix = title.rpartition(" - ")
    is_outlet = headline and len(suffix.split()) <= _MAX_OUTLET_WORDS and "/url?" in link
    return suffix if is_outlet and not _ELLIPSIS.search(suffix) else get_site_name(target) or ""


def _is_english_summary(summary: str, title: str) -> bool:
    """Return True for the English summary that some outlets put under a Hindi headline."""
    return (
        0 < len(summary) < _MAX_SUMMARY_LENGTH
        and not re.search("[\u0900-\u097f]", summary)
        and is_hindi(title)
        and not diagnose_encoding_damage(summary)
    )


def _remove_appended_story(text: str) -> str:
    """Remove a final "ये खबर भी पढ़ें ... पूरी खबर पढ़ें", which summarises another article."""
    end = find_teaser_start(text)
    return text[:end].rstrip(" \n-–—_") if end < len(text) else text


def _remove_slug(text: str, url: str) -> str:
    """Remove trailing Latin words that repeat the path of `url`."""
    tail = _LATIN_TAIL.search(text, max(1, len(text) - 400)) if text[-1:].isascii() else None
    words = re.findall(r"[a-z\d]+", tail[1].lower()) if tail else []
    path = unquote(url).lower()
    if tail and len(words) >= _MIN_SLUG_WORDS and "-".join(words[:_MIN_SLUG_WORDS]) in path:
        return text[: tail.start(1)].rstrip()
    return text


def _get_site_label(url: str) -> str:
    """Return "ndtv" for both `khabar.ndtv.com` and `ndtv.in`."""
    site = get_site_name(url) or ""
    match = _SITE_LABEL.search(site)
    return match[1] if match else site


def assign_linked_outlets(entries: Sequence[Record], title: str, own_urls: Iterable[str]) -> None:
    """Name each entry's outlet by its host, if the feed collects articles from several sites."""
    labels = [_get_site_label(entry["url"] or "") for entry in entries]
    counts = Counter(filter(None, labels))
    own_labels = set(map(_get_site_label, own_urls))
    if not _ALERT_TITLE.search(title):
        # A feed service such as FeedBurner is on another site than the articles.
        min_count = _MIN_OWN_SITE_SHARE * counts.total()
        own_labels.update(label for label, count in counts.items() if count >= min_count)
    for entry, label in zip(entries, labels, strict=True):
        if label and label not in own_labels and not entry["source"]:
            entry["source"] = get_site_name(entry["url"])
