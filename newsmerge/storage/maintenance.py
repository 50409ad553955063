"""Count the archive, recompute its days for another time zone, and delete articles."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, tzinfo

from sqlalchemy import Connection, bindparam, delete, exists, func, select, union, update

from newsmerge.storage.articles import ARTICLES, build_article
from newsmerge.storage.schema import (
    article_keys,
    articles,
    counts,
    outlets,
    removed_articles,
    revisions,
    stories,
)
from newsmerge.storage.search_index import build_index_entry, extract_index_words
from newsmerge.storage.sqlite import build_in_clause, unindex_words

DELETE_BATCH_SIZE = 500


@dataclass(frozen=True, slots=True)
class ArchiveCounts:
    articles: int
    stories: int
    revisions: int
    """The versions of articles that are not current."""


def get_archive_counts(connection: Connection) -> ArchiveCounts:
    values = dict(connection.execute(select(counts.c.name, counts.c.value)).all())
    return ArchiveCounts(values["articles"], values["stories"], values["revisions"])


def count_outlets(connection: Connection) -> int:
    is_main = outlets.c.merged_into.is_(None)
    return connection.execute(select(func.count()).select_from(outlets).where(is_main)).scalar_one()


def get_day_range(connection: Connection) -> tuple[date | None, date | None]:
    # As separate queries, each is one index lookup.
    day = articles.c.day
    return connection.scalar(select(func.min(day))), connection.scalar(select(func.max(day)))


def recompute_days(connection: Connection, zone: tzinfo) -> None:
    query = select(articles.c.id, articles.c.moment, articles.c.day)
    rows = [
        {"article_id": article_id, "day": new_day}
        for article_id, timestamp, day in connection.execute(query)
        if (new_day := datetime.fromtimestamp(timestamp, zone).date()) != day
    ]
    if rows:
        connection.execute(update(articles).where(articles.c.id == bindparam("article_id")), rows)


def get_counts_before(connection: Connection, timestamp: int) -> ArchiveCounts:
    """Count what pruning would delete. A story is deleted if all its articles are."""
    old_articles = select(articles.c.id).where(articles.c.moment < timestamp)
    old_stories = (
        select(articles.c.story_id)
        .where(articles.c.story_id.is_not(None))
        .group_by(articles.c.story_id)
        .having(func.max(articles.c.moment) < timestamp)
    )
    old_revisions = select(revisions.c.id).where(revisions.c.article_id.in_(old_articles))
    return ArchiveCounts(
        *(
            connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()
            for query in (old_articles, old_stories, old_revisions)
        )
    )


def delete_batch_before(connection: Connection, timestamp: int) -> bool:
    """Delete one batch of the articles before `timestamp`. Return False if none was left."""
    query = select(articles.c.id).where(articles.c.moment < timestamp).limit(DELETE_BATCH_SIZE)
    if article_ids := connection.scalars(query).all():
        delete_articles(connection, article_ids)
        return True
    connection.execute(delete(removed_articles).where(removed_articles.c.moment < timestamp))
    remaining_ids = union(select(articles.c.id), select(removed_articles.c.id))
    connection.execute(delete(article_keys).where(article_keys.c.article_id.not_in(remaining_ids)))
    return False


def delete_articles(connection: Connection, article_ids: Collection[int]) -> None:
    """Delete articles with their index entries, and the stories that become empty."""
    is_deleted = build_in_clause(articles.c.id, article_ids)
    story_id = func.coalesce(articles.c.story_id, articles.c.former_story_id).label("story_id")
    query = ARTICLES.add_columns(articles.c.moment, articles.c.outlet_id, story_id)
    rows = connection.execute(query.where(is_deleted)).all()
    entries = (
        build_index_entry(
            row.id, row.moment, row.outlet_id, extract_index_words(build_article(row))
        )
        for row in rows
    )
    unindex_words(connection, entries)
    connection.execute(delete(articles).where(is_deleted))
    is_affected = build_in_clause(stories.c.id, {row.story_id for row in rows} - {None})
    is_empty = stories.c.merged_into.is_(None) & ~exists().where(
        articles.c.story_id == stories.c.id
    )
    story_ids = list(connection.scalars(select(stories.c.id).where(is_affected, is_empty)))
    empty_ids: list[int] = []
    while story_ids:
        empty_ids += story_ids
        redirects = select(stories.c.id).where(build_in_clause(stories.c.merged_into, story_ids))
        story_ids = list(connection.scalars(redirects))
    connection.execute(delete(stories).where(build_in_clause(stories.c.id, empty_ids)))
