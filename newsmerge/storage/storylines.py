"""Storyline ids and each story's storyline.

The id of a storyline that was merged into another redirects to that storyline. A storyline with
fewer than two stories keeps its id, but is not shown.
"""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, Integer, bindparam, exists, func, select, update

from newsmerge.errors import NotFoundError
from newsmerge.storage.articles import ARTICLES_WITH_OUTLET, SOURCE
from newsmerge.storage.schema import articles, stories, storylines
from newsmerge.storage.sqlite import build_in_clause
from newsmerge.storage.stories import (
    MAX_ROW_ID,
    ClusteredArticle,
    allocate_ids,
    get_clustered_articles,
)

_LATEST_ARTICLES_PER_STORYLINE = 3
_MAX_DORMANT_ARTICLES = 5000
_HAS_ARTICLES = exists().where(articles.c.story_id == stories.c.id)


class StorylineArticle(NamedTuple):
    timestamp: int
    id: int
    story: int
    day: date
    source: str | None
    title: str | None


def create_storylines(connection: Connection, count: int) -> list[int]:
    return allocate_ids(connection, storylines, count)


def find_current_ids(connection: Connection, storyline_ids: Iterable[int]) -> dict[int, int]:
    """Return the id that each existing storyline in `storyline_ids` has now."""
    query = select(storylines.c.id, func.coalesce(storylines.c.merged_into, storylines.c.id))
    rows = connection.execute(query.where(build_in_clause(storylines.c.id, storyline_ids)))
    return dict(rows.all())


def resolve_storyline_id(connection: Connection, storyline_id: int) -> int:
    """Return `storyline_id`, or the id that it redirects to."""
    if 0 < storyline_id <= MAX_ROW_ID and (ids := find_current_ids(connection, [storyline_id])):
        return ids[storyline_id]
    raise NotFoundError(f"There is no storyline {storyline_id}.")


def get_storyline_ids(connection: Connection, story_ids: Iterable[int]) -> dict[int, int]:
    """Return the storyline of each story in `story_ids` that is in one."""
    query = select(stories.c.id, stories.c.storyline_id).where(
        build_in_clause(stories.c.id, story_ids), stories.c.storyline_id + 0 > 0
    )
    return dict(connection.execute(query).all())


def get_storyline_members(
    connection: Connection, storyline_ids: Iterable[int]
) -> dict[int, list[int]]:
    """Return the story ids of each storyline in `storyline_ids` that has any."""
    query = select(stories.c.storyline_id, stories.c.id).where(
        build_in_clause(stories.c.storyline_id, storyline_ids), _HAS_ARTICLES
    )
    members: dict[int, list[int]] = {}
    for storyline_id, story_id in connection.execute(query.order_by(stories.c.id)):
        members.setdefault(storyline_id, []).append(story_id)
    return members


def set_storyline_ids(connection: Connection, storyline_ids: Mapping[int, int | None]) -> None:
    """Set the storyline of each story."""
    if storyline_ids:
        rows = [{"story": story, "storyline_id": id_} for story, id_ in storyline_ids.items()]
        connection.execute(update(stories).where(stories.c.id == bindparam("story")), rows)


def redirect_storylines(connection: Connection, targets: Mapping[int, int]) -> None:
    """Give each storyline's stories and id to its target, which must not itself be a redirect."""
    if not targets:
        return
    rows = [{"source": source, "target": target} for source, target in targets.items()]
    source, target = bindparam("source", type_=Integer), bindparam("target", type_=Integer)
    is_redirected = (storylines.c.id == source) | (storylines.c.merged_into == source)
    connection.execute(update(storylines).where(is_redirected).values(merged_into=target), rows)
    is_member = stories.c.storyline_id == source
    connection.execute(update(stories).where(is_member).values(storyline_id=target), rows)


def remove_redirects(connection: Connection, storyline_ids: Iterable[int]) -> None:
    is_named = build_in_clause(storylines.c.id, storyline_ids)
    connection.execute(update(storylines).where(is_named).values(merged_into=None))


def find_active_storylines(
    connection: Connection, since: date | None, until: date | None
) -> list[int]:
    """Return the storylines that have an article in the period."""
    query = select(stories.c.storyline_id).distinct().join_from(articles, stories)
    is_in_period = articles.c.day.between(since or date.min, until or date.max)
    return list(connection.scalars(query.where(is_in_period, stories.c.storyline_id + 0 > 0)))


def get_storyline_articles(
    connection: Connection, storyline_ids: Iterable[int]
) -> dict[int, list[StorylineArticle]]:
    """Return each storyline's articles, earliest first, without their text."""
    columns = articles.c
    query = (
        select(columns.moment, columns.id, columns.story_id, columns.day, SOURCE, columns.title)
        .add_columns(stories.c.storyline_id)
        .select_from(ARTICLES_WITH_OUTLET.join(stories, stories.c.id == columns.story_id))
        .where(build_in_clause(stories.c.storyline_id, storyline_ids))
    )
    grouped: dict[int, list[StorylineArticle]] = {}
    for *fields, storyline_id in connection.execute(query):
        grouped.setdefault(storyline_id, []).append(StorylineArticle(*fields))
    return {storyline_id: sorted(rows) for storyline_id, rows in grouped.items()}


def get_latest_storyline_articles(
    connection: Connection, since: date, until: date, version: str
) -> list[ClusteredArticle]:
    """Return the last few articles that each storyline has in the period."""
    query = (
        select(stories.c.storyline_id, articles.c.id)
        .join_from(stories, articles)
        .where(stories.c.storyline_id > 0, articles.c.day.between(since, until))
        .order_by(articles.c.moment.desc())
    )
    latest: dict[int, list[int]] = {}
    for storyline_id, article_id in connection.execute(query):
        latest.setdefault(storyline_id, []).append(article_id)
    ids = [id_ for group in latest.values() for id_ in group[:_LATEST_ARTICLES_PER_STORYLINE]]
    is_latest = build_in_clause(articles.c.id, ids[:_MAX_DORMANT_ARTICLES])
    return get_clustered_articles(connection, version, is_latest)
