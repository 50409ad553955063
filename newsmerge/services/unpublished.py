"""Detection of what the earlier editions of a series have not printed, or have printed wrongly.

A series is one run of editions: the general one, or that of a topic, outlet, section or watchlist.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.model import Article
from newsmerge.nlp.headline_changes import is_headline_corrected
from newsmerge.period import SECONDS_PER_DAY, Period, get_local_day, parse_period
from newsmerge.services.day_range import get_newest_timestamp
from newsmerge.services.settings import Settings
from newsmerge.services.watchlists import Watchlist
from newsmerge.settings import StoryFilter
from newsmerge.storage import editions
from newsmerge.storage.articles import load_articles, load_revisions
from newsmerge.storage.database import Storage
from newsmerge.storage.editions import PublishedArticle
from newsmerge.storage.story_membership import StoryMembership, get_memberships

BACKLOG_DAYS = 7
"""An article that an edition left out stays new until it is this much older than the newest."""
# A first edition made in the morning needs the evening before.
_FIRST_EDITION_DAYS = 2
_QUERY_OPERATOR = re.compile(r"(?:^|\s)-|[():|]")


class Bookmark(NamedTuple):
    """The state of the database from which an edition was made."""

    series: str
    last_change: int
    previous_edition_id: int | None
    series_start: int
    """The timestamp before which the series' first edition took articles as old."""
    redundant_article_ids: frozenset[int] = frozenset()
    """New articles that were not printed because they add nothing to earlier editions."""
    deferred_article_ids: frozenset[int] = frozenset()
    """New articles that an edition had no room for. They alone do not make another edition."""


@dataclass(slots=True)
class StoryHistory:
    """What the earlier editions of a series had of one story."""

    sentences: list[str] = field(default_factory=list)
    """The sentences that are no longer news. Empty if only a headline was printed."""
    printed: set[str] = field(default_factory=set)
    """The sentences and editor's summaries that were printed."""
    title: str | None = None
    """The headline last printed."""
    is_revised: bool = False
    corrected_article_ids: list[int] = field(default_factory=list)


class UnpublishedNews(NamedTuple):
    stories: list[StoryMembership]
    """Each story that has an unpublished article, with all its articles."""
    article_ids: set[int]
    bookmark: Bookmark


def get_series(story_filter: StoryFilter) -> str:
    """Return the series key, so that an edition on one subject leaves the general one whole."""
    parts = sorted({f"topic {_normalize_topic(topic)}" for topic in story_filter.topic})
    if story_filter.watchlist is not None:
        parts.append(f"watchlist {Watchlist(story_filter.watchlist, '').key}")
    parts += sorted({f"source {name.casefold()}" for name in story_filter.source})
    parts += sorted({f"section {name}" for name in story_filter.section})
    return "; ".join(parts)


def _normalize_topic(topic: str) -> str:
    """Fold spelling variants, but keep a query's operators: `a -b` and `a b` are two series."""
    return " ".join(topic.split()) if _QUERY_OPERATOR.search(topic) else normalize_text(topic)


def find_unpublished_news(
    storage: Storage, settings: Settings, story_filter: StoryFilter
) -> UnpublishedNews:
    """Return the articles whose current revision no edition of the filter's series has had."""
    series, zone = get_series(story_filter), settings.zone
    period = parse_period(zone, story_filter.date, story_filter.since, story_filter.until)
    newest = get_newest_timestamp(storage, settings) or 0
    first_day = get_local_day(newest, zone) - timedelta(_FIRST_EDITION_DAYS - 1)
    first_edition_start = Period(first_day).get_timestamps(zone).start
    with storage.read() as connection:
        state = editions.get_series_state(connection, series)
        last_change = editions.get_clustered_change(connection)
        if not period.is_open or (state is None and story_filter.all) or story_filter.story:
            timestamps = period.get_timestamps(zone)
            candidates = editions.find_article_changes(connection, timestamps=timestamps)
        elif state is None:
            timestamps = Period(first_day).get_timestamps(zone)
            candidates = editions.find_article_changes(connection, timestamps=timestamps)
        else:
            changes = range(state.last_change + 1, last_change + 1)
            candidates = editions.find_article_changes(connection, changes=changes)
            backlog = Period(start_timestamp=newest - BACKLOG_DAYS * SECONDS_PER_DAY)
            candidates += [
                article
                for article in editions.find_article_changes(
                    connection, timestamps=backlog.get_timestamps(zone)
                )
                if article.change > state.first_change or article.timestamp >= state.start
            ]
        published_changes = editions.get_published_changes(
            connection, series, {article.id for article in candidates}
        )
        unpublished = [
            article
            for article in candidates
            if published_changes.get(article.id, 0) < article.change <= last_change
        ]
        deferred_ids = frozenset[int]()
        if state and not series:
            deferred_ids = editions.get_deferred_article_ids(connection)
            if period.is_open and not story_filter.story:
                deferred_ids &= {a.id for a in unpublished if a.change <= state.last_change}
        stories = get_memberships(connection, {article.story_id for article in unpublished})
    bookmark = Bookmark(
        series,
        last_change,
        previous_edition_id=state.last_edition_id if state else None,
        series_start=state.start if state else first_edition_start,
        deferred_article_ids=deferred_ids,
    )
    return UnpublishedNews(stories, {article.id for article in unpublished}, bookmark)


def load_histories(
    connection: Connection,
    series: str,
    stories: Iterable[StoryMembership],
    revised_article_ids: Collection[int],
) -> dict[int, StoryHistory]:
    """Return the history of each story that `series` has had.

    Only the articles in `revised_article_ids` are checked for corrections.
    """
    story_ids = {article_id: story.id for story in stories for article_id in story.article_ids}
    published = editions.get_published_articles(connection, series, story_ids)
    revised = load_articles(connection, published.keys() & revised_article_ids)
    histories: dict[int, StoryHistory] = {}
    for article_id, record in sorted(published.items(), key=lambda item: item[1].edition_id):
        history = histories.setdefault(story_ids[article_id], StoryHistory())
        sentences = record.sentences
        if (article := revised.get(article_id)) and (
            find_withdrawn(record.printed, article)
            or _is_title_withdrawn(connection, record.title, article)
        ):
            history.corrected_article_ids.append(article_id)
            withdrawn = find_withdrawn(sentences, article)
            sentences = [sentence for sentence in sentences if sentence not in withdrawn]
        history.is_revised |= article is not None
        history.sentences += sentences
        history.printed.update(record.printed, filter(None, [record.summary]))
        if record.title:
            history.title = record.title
    return histories


def _is_title_withdrawn(connection: Connection, title: str | None, article: Article) -> bool:
    """Return True if the printed `title` was this article's headline, and has been corrected."""
    if not (title and article.title and is_headline_corrected(title, article.title, article.text)):
        return False
    earlier_titles = (revision.title or "" for revision in load_revisions(connection, article))
    return any(normalize_text(title) in normalize_text(earlier) for earlier in earlier_titles)


def find_withdrawn(sentences: Collection[str], article: Article) -> set[str]:
    """Return those of `sentences` that `article` no longer has, ignoring punctuation."""
    changed = [sentence for sentence in sentences if sentence not in article.text]
    text = f" {normalize_text(article.text)} " if changed else ""
    return {sentence for sentence in changed if f" {normalize_text(sentence)} " not in text}


def carry_forward(
    previous: Mapping[int, PublishedArticle], article: Article
) -> tuple[list[str], list[str]]:
    """Return an article's earlier published sentences, and the printed ones that it still has."""
    record = previous.get(article.id)
    if record is None:
        return [], []
    withdrawn = find_withdrawn(record.printed, article)
    return record.sentences, [sentence for sentence in record.printed if sentence not in withdrawn]
