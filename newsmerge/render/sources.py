"""A story's articles as numbered sources, with the earliest and the wire copies marked."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from itertools import groupby
from urllib.parse import quote, urlsplit

from newsmerge.model import Article, Story
from newsmerge.nlp.layout.titles import clean_title
from newsmerge.render.labels import Labels, has_time_of_day
from newsmerge.render.terminal import sanitize_line
from newsmerge.urls import strip_secrets

_INVALID_URL_CHARACTER = re.compile(r'[\s"<>\\^`{|}]')
_LONG_URL = re.compile(r"\w{64}|^.{241}")
_MAX_UNSPACED_RANGES = 6


@dataclass(slots=True)
class Source:
    number: int
    outlet: str
    title: str
    link: str | None
    timestamp: datetime | None
    """In the digest's time zone."""
    time_label: str
    is_first: bool = False
    remarks: list[str] = field(default_factory=list)


def make_public_link(url: str | None) -> str | None:
    """Return `url` without credentials, or None unless it is a valid http or https URL."""
    try:
        parts = urlsplit(strip_secrets(sanitize_line(url or "").strip()))
        host, _ = parts.hostname, parts.port  # Each raises ValueError if it is malformed.
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not host:
        return None
    return _INVALID_URL_CHARACTER.sub(lambda match: quote(match[0]), parts.geturl())


def is_long_url(url: str) -> bool:
    """Return True if `url` has over 240 characters, or an aggregator's token of 64 or more."""
    return _LONG_URL.search(url) is not None


def format_number_ranges(numbers: Iterable[int]) -> str:
    """Return text such as `1,2,5–9`."""
    ranges = []
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        consecutive = [str(number) for _, number in pairs]
        ranges += [f"{consecutive[0]}–{consecutive[-1]}"] if len(consecutive) > 2 else consecutive
    # A long list needs spaces so that it can be wrapped.
    return ("," if len(ranges) <= _MAX_UNSPACED_RANGES else ", ").join(ranges)


def build_sources(
    story: Story, labels: Labels, zone: tzinfo, current_year: int | None, show_marks: bool
) -> dict[int, Source]:
    """Return the sources by article id. Times in `current_year` are written without the year."""
    sources = {
        article.id: _build_source(number, article, labels, zone, current_year)
        for number, article in enumerate(story.articles, 1)
    }
    if first_source := _find_first_source(sources.values()):
        first_source.is_first = True
        first_source.remarks.append(labels["first"])
    for group in story.copies:
        original_id, *copy_ids = sorted(group, key=lambda article_id: sources[article_id].number)
        original = sources[original_id]
        reference = f"[{original.number}]" if show_marks else original.outlet
        for copy_id in copy_ids:
            sources[copy_id].remarks.append(labels["same_copy"].format(reference))
    return sources


def add_exclusive_remarks(story: Story, sources: Mapping[int, Source], labels: Labels) -> None:
    """Note beside each source how many sentences only it has."""
    # A sentence that only a wire text has is credited to the earliest copy.
    original_ids = {
        article_id: min(group, key=lambda member_id: sources[member_id].number)
        for group in story.copies
        for article_id in group
    }
    exclusive_counts = Counter(
        original_ids.get(sentence.article, sentence.article)
        for sentence in story.full or story.sentences
        if sentence.exclusive
    )
    for article_id, count in exclusive_counts.items():
        label = "copy_exclusives" if article_id in original_ids else "exclusives"
        sources[article_id].remarks.append(labels.format_count(label, count))


def _build_source(
    number: int, article: Article, labels: Labels, zone: tzinfo, current_year: int | None
) -> Source:
    link = make_public_link(article.url)
    outlet = sanitize_line(article.source or "").strip() or urlsplit(link or "").hostname
    timestamp = article.published.astimezone(zone) if article.published else None
    return Source(
        number=number,
        outlet=outlet or labels["unknown_outlet"],
        title=clean_title(sanitize_line(article.title or ""), article.source),
        link=link,
        timestamp=timestamp,
        time_label=labels.format_timestamp(timestamp, timestamp.year != current_year)
        if timestamp
        else labels["undated"],
        remarks=[labels["teaser"]] if article.teaser else [],
    )


def sort_dated_sources(sources: Iterable[Source]) -> list[tuple[datetime, Source]]:
    """Return the sources that have a timestamp, each after its timestamp, earliest first."""
    dated = [(source.timestamp, source) for source in sources if source.timestamp]
    return sorted(dated, key=lambda pair: pair[0])


def _find_first_source(sources: Iterable[Source]) -> Source | None:
    """Return the earliest source if the timestamps show that it preceded every other outlet."""
    dated = sort_dated_sources(sources)
    if not dated:
        return None
    timestamp, earliest = dated[0]
    second = next((time for time, source in dated if source.outlet != earliest.outlet), None)
    if second is None:
        return None
    if has_time_of_day(timestamp):
        return earliest if timestamp < second else None
    return earliest if timestamp.date() < second.date() else None
