"""Recorded editions, and the text of each article that they published."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from newsmerge.errors import NotFoundError
from newsmerge.storage.articles import build_article_filter
from newsmerge.storage.schema import articles, counts, editions, stories, told
from newsmerge.storage.settings import read_setting, write_setting
from newsmerge.storage.sqlite import build_in_clause
from newsmerge.storage.story_membership import get_unclustered_changes

_MAX_ID = 2**63 - 1
_MAX_TIMESTAMP = 2**40


@dataclass(frozen=True, slots=True)
class Edition:
    id: int
    written: datetime
    stories: int
    series: str
    """The topic, outlets, sections or watchlist that were chosen; empty for the general news."""
    labels: str = "hi"


class SeriesState(NamedTuple):
    last_edition_id: int
    last_change: int
    first_change: int
    """An article up to this change is old news if its timestamp is before `start`."""
    start: int


class ArticleChange(NamedTuple):
    id: int
    story_id: int
    change: int
    timestamp: int


class PublishedArticle(NamedTuple):
    """What a series has published of one article, up to one edition."""

    sentences: list[str]
    """The sentences that are no longer news."""
    printed: list[str]
    """The sentences that were printed. If one is withdrawn, the next edition corrects it."""
    title: str | None = None
    """The story's headline in that edition."""
    summary: str | None = None
    edition_id: int = 0


def get_deferred_article_ids(connection: Connection) -> frozenset[int]:
    """Return the articles that the general series' editions had no room for."""
    return frozenset(read_setting(connection, "deferred_article_ids") or ())


def set_deferred_article_ids(connection: Connection, article_ids: Iterable[int]) -> None:
    write_setting(connection, "deferred_article_ids", sorted(article_ids) or None)


def get_clustered_change(connection: Connection) -> int:
    """Return the change number up to which every article has a story."""
    if unclustered := get_unclustered_changes(connection):
        return min(unclustered) - 1
    return int(connection.scalar(select(counts.c.value).where(counts.c.name == "changes")) or 0)


def get_series_state(connection: Connection, series: str) -> SeriesState | None:
    """Return None if `series` has no edition."""
    columns = editions.c.id, editions.c.last_change, editions.c.series_start
    query = select(*columns).where(editions.c.series == series).order_by(editions.c.id)
    rows = connection.execute(query).all()
    if not rows:
        return None
    # An edition of schema 0003 has no start, and used up every article that it left out.
    first = next((row for row in reversed(rows) if row.series_start is None), rows[0])
    start = _MAX_TIMESTAMP if first.series_start is None else first.series_start
    return SeriesState(rows[-1].id, rows[-1].last_change, first.last_change, start)


def find_article_changes(
    connection: Connection, timestamps: range | None = None, changes: range | None = None
) -> list[ArticleChange]:
    """Return the clustered articles whose timestamp and change number are in these ranges."""
    columns = articles.c.id, articles.c.story_id, articles.c.change, articles.c.moment
    rows = connection.execute(select(*columns).where(*build_article_filter(timestamps, changes)))
    return [ArticleChange(*row) for row in rows if row.story_id is not None]


def get_revision_times(connection: Connection, article_ids: Iterable[int]) -> dict[int, int]:
    """Return the Unix time of the last revision of each article that has had one."""
    query = select(articles.c.id, articles.c.revised).where(
        build_in_clause(articles.c.id, article_ids), articles.c.revised.is_not(None)
    )
    return {row.id: row.revised for row in connection.execute(query)}


def _build_series_clause(series: str) -> ColumnElement[bool]:
    # `|| ''` keeps SQLite from scanning every edition of the series through its index.
    return editions.c.series.concat("") == series


def get_published_changes(
    connection: Connection, series: str, article_ids: Iterable[int]
) -> dict[int, int]:
    """Return, for each article that `series` has had, the change up to which it is published."""
    query = (
        select(told.c.article_id, func.max(editions.c.last_change).label("change"))
        .join_from(told, editions)
        .where(build_in_clause(told.c.article_id, article_ids), _build_series_clause(series))
        .group_by(told.c.article_id)
    )
    return {row.article_id: row.change for row in connection.execute(query)}


def get_published_articles(
    connection: Connection, series: str, article_ids: Iterable[int]
) -> dict[int, PublishedArticle]:
    """Return the latest record of each article that `series` has had."""
    query = (
        select(told)
        .join_from(told, editions)
        .where(build_in_clause(told.c.article_id, article_ids), _build_series_clause(series))
    )
    records: dict[int, PublishedArticle] = {}
    for row in sorted(connection.execute(query), key=lambda row: row.edition_id):
        sentences, printed = row.sentences, row.printed
        if printed is None:
            # A row of schema 0003 has only its own edition's sentences, printed or not.
            earlier = records.get(row.article_id)
            sentences = printed = [*(earlier.sentences if earlier else ()), *sentences]
        records[row.article_id] = PublishedArticle(
            sentences, printed, row.title, row.summary, row.edition_id
        )
    return records


def get_published_storylines(
    connection: Connection, series: str, storyline_ids: Collection[int | None]
) -> set[int]:
    """Return those of `storyline_ids` that have an article in an edition of `series`."""
    query = (
        select(stories.c.storyline_id)
        .distinct()
        .select_from(stories.join(articles).join(told).join(editions))
        .where(build_in_clause(stories.c.storyline_id, filter(None, storyline_ids)))
    )
    return set(connection.scalars(query.where(_build_series_clause(series))))


def add_edition(
    connection: Connection,
    *,
    series: str,
    last_change: int,
    series_start: int,
    story_count: int,
    labels: str,
    document: bytes,
    records: Mapping[int, PublishedArticle],
) -> int:
    """Insert an edition and return its id. `records` are by article id."""
    values = {
        "series": series,
        "written": datetime.now(UTC).isoformat(timespec="seconds"),
        "last_change": last_change,
        "stories": story_count,
        "series_start": series_start,
        "labels": labels,
        "document": document,
    }
    edition_id = connection.execute(insert(editions), values).lastrowid
    unpruned = select(articles.c.id).where(build_in_clause(articles.c.id, records))
    rows = [
        records[article_id]._asdict() | {"article_id": article_id, "edition_id": edition_id}
        for article_id in connection.scalars(unpruned)
    ]
    if rows:
        connection.execute(insert(told), rows)
    return edition_id


def _query_editions(
    connection: Connection, limit: int, *conditions: ColumnElement[bool]
) -> list[Edition]:
    column = editions.c
    query = select(column.id, column.written, column.stories, column.series, column.labels)
    rows = connection.execute(query.where(*conditions).order_by(column.id.desc()).limit(limit))
    return [
        Edition(row.id, datetime.fromisoformat(row.written), row.stories, row.series, row.labels)
        for row in rows
    ]


def get_latest_editions(connection: Connection, limit: int) -> list[Edition]:
    return _query_editions(connection, limit)


def get_edition(connection: Connection, edition_id: int) -> Edition:
    if 0 < edition_id <= _MAX_ID:
        for edition in _query_editions(connection, 1, editions.c.id == edition_id):
            return edition
    raise NotFoundError(f"There is no edition {edition_id}; see `newsmerge editions`.")


def get_edition_document(connection: Connection, edition_id: int) -> bytes | None:
    """Return the encoded digest, or None for an edition of schema 0003."""
    get_edition(connection, edition_id)
    query = select(editions.c.document).where(editions.c.id == edition_id)
    document: bytes | None = connection.scalar(query)
    return document


def remove_last_edition(connection: Connection) -> Edition:
    for edition in get_latest_editions(connection, 1):
        connection.execute(delete(editions).where(editions.c.id == edition.id))
        return edition
    raise NotFoundError("No edition has been recorded.")
