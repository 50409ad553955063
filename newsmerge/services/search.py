"""Find stored articles by query, period and outlet."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice

from sqlalchemy import Connection

from newsmerge.model import Article
from newsmerge.nlp.searchable_text import SearchableText
from newsmerge.parallel import iter_batches
from newsmerge.period import parse_period
from newsmerge.search.query import Query
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.query import iter_matching_texts, load_query
from newsmerge.services.settings import Settings
from newsmerge.settings import StoryFilter, require_positive
from newsmerge.storage.articles import get_timestamps, stream_articles
from newsmerge.storage.database import Storage
from newsmerge.storage.outlets import OutletNames
from newsmerge.storage.search_index import HOUR, find_articles
from newsmerge.storage.stories import get_story_ids

_BATCH_SIZE = 200
_EXCERPT_WORD_COUNT = 40


@dataclass(frozen=True, slots=True)
class Hit:
    article: Article
    story: int | None
    excerpt: str
    """The sentence with the most query words, cut to the words around them if it is long."""


def export_articles(
    storage: Storage, settings: Settings, story_filter: StoryFilter
) -> Iterator[Article]:
    """Yield the stored articles of the filter's period and outlets."""
    zone = settings.zone
    period = parse_period(zone, story_filter.date, story_filter.since, story_filter.until)
    with storage.read() as connection:
        outlet_ids = OutletNames(connection).get_group_ids(story_filter.source)
        timestamps = None if period.is_open else period.get_timestamps(zone)
        yield from stream_articles(connection, timestamps, outlet_ids)


def search_articles(
    storage: Storage, settings: Settings, text: str, story_filter: StoryFilter, limit: int
) -> list[Hit]:
    """Return the latest `limit` articles that match the query `text`, newest first."""
    require_positive(limit=limit)
    zone, query = settings.zone, load_query(storage, settings, text)
    period = parse_period(zone, story_filter.date, story_filter.since, story_filter.until)
    if query.is_empty:
        return []
    if query.needs_section:
        cluster_pending_articles(storage, settings)
    timestamps, rules = period.get_timestamps(zone), settings.get_boilerplate_rules()
    with storage.read() as connection:
        outlet_ids = OutletNames(connection).get_group_ids(story_filter.source)
        candidates = find_articles(connection, query.list_index_groups(), timestamps, outlet_ids)
        matches = chain.from_iterable(
            iter_matching_texts(connection, article_ids, query, rules)
            for article_ids in _iter_hours(connection, candidates, timestamps)
        )
        texts = list(islice(matches, limit))
        story_ids = get_story_ids(connection, [match.article.id for match in texts])
    return [
        Hit(match.article, story_ids[match.article.id], _make_excerpt(match, query))
        for match in texts
    ]


def _iter_hours(
    connection: Connection, article_ids: Iterator[int], timestamps: range
) -> Iterator[list[int]]:
    """Yield each hour's article ids, newest first. The index orders them by hour only."""

    def iter_rows() -> Iterator[tuple[int, int]]:
        for batch in iter_batches(article_ids, _BATCH_SIZE):
            timestamp_by_id = get_timestamps(connection, batch)
            yield from ((timestamp_by_id[article_id], article_id) for article_id in batch)

    for _, rows in groupby(iter_rows(), key=lambda row: row[0] // HOUR):
        ordered = sorted(rows, reverse=True)
        yield [article_id for timestamp, article_id in ordered if timestamp in timestamps]


def _make_excerpt(text: SearchableText, query: Query) -> str:
    sentences = [*(segment.text for segment in text.segments), text.article.title or ""]
    words = max(sentences, key=query.count_terms).split()
    start = 0
    if len(words) > _EXCERPT_WORD_COUNT:
        first_match = next((i for i, word in enumerate(words) if query.is_mentioned_in(word)), 0)
        last_start = len(words) - _EXCERPT_WORD_COUNT
        start = max(0, min(first_match - _EXCERPT_WORD_COUNT // 4, last_start))
    end = start + _EXCERPT_WORD_COUNT
    return " ".join(["…"] * (start > 0) + words[start:end] + ["…"] * (end < len(words)))
