"""The articles of each story, queried without their text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from newsmerge.errors import NotFoundError
from newsmerge.storage.articles import ARTICLES_WITH_OUTLET, SOURCE, build_article_filter
from newsmerge.storage.schema import articles
from newsmerge.storage.sqlite import build_in_clause
from newsmerge.storage.stories import resolve_story_id


@dataclass(slots=True)
class StoryMembership:
    """Some or all of one story's articles, earliest first."""

    id: int
    article_ids: list[int] = field(default_factory=list)
    timestamps: list[int] = field(default_factory=list)
    outlets: list[str | None] = field(default_factory=list)
    outlet_ids: set[int | None] = field(default_factory=set)

    @property
    def max_source_count(self) -> int:
        """The number of independent sources, if no article is a copy of another."""
        return len(set(self.outlets) - {None}) + self.outlets.count(None)


def _query_memberships(
    connection: Connection, *where: ColumnElement[bool]
) -> list[StoryMembership]:
    """Return the articles that match `where`, grouped by story."""
    columns: list[ColumnElement[Any]] = [articles.c.moment, articles.c.id, articles.c.story_id]
    query = (
        select(*columns, articles.c.outlet_id, SOURCE)
        .select_from(ARTICLES_WITH_OUTLET)
        .where(*where)
    )
    # Sorted here, so that the database has only the bounded index to choose from.
    rows = sorted(tuple(row) for row in connection.execute(query) if row.story_id is not None)
    story_ids = sorted({row[2] for row in rows})
    memberships = {story_id: StoryMembership(story_id) for story_id in story_ids}
    for timestamp, article_id, story_id, outlet_id, source in rows:
        membership = memberships[story_id]
        membership.article_ids.append(article_id)
        membership.timestamps.append(timestamp)
        membership.outlets.append(source)
        membership.outlet_ids.add(outlet_id)
    return list(memberships.values())


def find_memberships(
    connection: Connection, timestamps: range | None = None, changes: range | None = None
) -> list[StoryMembership]:
    """Group by story the articles whose timestamp and change number are in these ranges."""
    return _query_memberships(connection, *build_article_filter(timestamps, changes))


def get_memberships(connection: Connection, story_ids: Iterable[int]) -> list[StoryMembership]:
    return _query_memberships(connection, build_in_clause(articles.c.story_id, story_ids))


def get_membership(connection: Connection, story_id: int) -> StoryMembership:
    """Return the membership of `story_id`, or of the story that it was merged into."""
    if memberships := get_memberships(connection, [resolve_story_id(connection, story_id)]):
        return memberships[0]
    raise NotFoundError(f"Story {story_id} has no articles left.")


def get_latest_timestamp(connection: Connection, until: int) -> int | None:
    """Return the latest timestamp up to `until`, so that a misdated article hides no news."""
    query = select(func.max(articles.c.moment))
    latest: int | None = connection.scalar(query.where(articles.c.moment <= until))
    return connection.scalar(query) if latest is None else latest


def get_unclustered_changes(connection: Connection) -> set[int]:
    """Return the change number of each new or revised article that has no story yet."""
    return set(connection.scalars(select(articles.c.change).where(articles.c.story_id.is_(None))))
