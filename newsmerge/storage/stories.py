"""Story ids, each article's story, and the profiles by which articles are clustered.

The id of a story that was merged into another redirects to that story.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import date, timedelta
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    LargeBinary,
    Table,
    bindparam,
    func,
    insert,
    select,
    update,
)

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.storage.schema import articles, stories
from newsmerge.storage.settings import read_setting, write_setting
from newsmerge.storage.sqlite import build_in_clause, get_last_used_id

MAX_ROW_ID = 2**63 - 1

_PROFILE_VERSION_SETTING = "profile_version"
_MAX_WINDOW_ARTICLES = 20_000
_MIN_WINDOW_DAYS = 2
_RECENT_ARTICLE_COUNT = 5000
_SELECT_CURRENT_ID = select(func.coalesce(stories.c.merged_into, stories.c.id))


class ArticleReference(NamedTuple):
    """An article to be clustered. References sort by day, with undated articles last."""

    undated: bool
    day: date
    id: int
    change: int
    story: int | None


class ClusteredArticle(NamedTuple):
    id: int
    story: int
    profile: bytes


def resolve_story_id(connection: Connection, story_id: int) -> int:
    """Return `story_id`, or the id that it redirects to."""
    if 0 < story_id <= MAX_ROW_ID and (
        current_id := connection.scalar(_SELECT_CURRENT_ID.where(stories.c.id == story_id))
    ):
        return int(current_id)
    raise NotFoundError(f"There is no story {story_id}.")


def get_story_ids(connection: Connection, article_ids: Iterable[int]) -> dict[int, int | None]:
    """Return the story of each stored article in `article_ids`, or None if it has none yet."""
    query = select(articles.c.id, articles.c.story_id)
    rows = connection.execute(query.where(build_in_clause(articles.c.id, article_ids)))
    return dict(rows.all())


def get_article_ids_by_story(
    connection: Connection, story_ids: Iterable[int]
) -> dict[int, list[int]]:
    """Return the article ids of each story in `story_ids` that has any."""
    query = select(articles.c.story_id, articles.c.id)
    members: dict[int, list[int]] = {}
    for story_id, article_id in connection.execute(
        query.where(build_in_clause(articles.c.story_id, story_ids))
    ):
        members.setdefault(story_id, []).append(article_id)
    return members


def allocate_ids(connection: Connection, table: Table, count: int) -> list[int]:
    """Insert `count` rows into `stories` or `storylines`, and return their ids in order."""
    if not count:
        return []
    first_id = get_last_used_id(connection, table) + 1
    ids = list(range(first_id, first_id + count))
    connection.execute(insert(table), [{"id": id_} for id_ in ids])
    return ids


def create_stories(connection: Connection, count: int) -> list[int]:
    return allocate_ids(connection, stories, count)


def redirect_stories(connection: Connection, targets: Mapping[int, int]) -> None:
    """Give each story's articles and id to its target, which must not itself be a redirect.

    A target that is in no storyline takes the source's.
    """
    if not targets:
        return
    rows = [{"source": source, "target": target} for source, target in targets.items()]
    source, target = bindparam("source", type_=Integer), bindparam("target", type_=Integer)
    merged = stories.alias()
    inherited = select(merged.c.storyline_id).where(merged.c.id == source).scalar_subquery()
    unlinked_target = update(stories).where(
        stories.c.id == target, stories.c.storyline_id.is_(None)
    )
    connection.execute(unlinked_target.values(storyline_id=inherited), rows)
    is_redirected = (stories.c.id == source) | (stories.c.merged_into == source)
    connection.execute(update(stories).where(is_redirected).values(merged_into=target), rows)
    is_member = articles.c.story_id == source
    connection.execute(update(articles).where(is_member).values(story_id=target), rows)


def move_articles(
    connection: Connection, article_ids: Collection[int], story_id: int | None = None
) -> int:
    """Move articles to `story_id`, or to a new story, and return that story's id.

    The id of a story that is left empty redirects to it.
    """
    if not article_ids:
        raise UsageError("Name at least one article to move.")
    former_stories = get_story_ids(connection, article_ids)
    if missing := set(article_ids) - set(former_stories):
        raise NotFoundError(f"There is no article {min(missing)}.")
    target = create_stories(connection, 1)[0] if story_id is None else story_id
    target = resolve_story_id(connection, target)
    update_articles(connection, {article: {"story_id": target} for article in former_stories})
    sources = {story for story in former_stories.values() if story}
    emptied = sources - set(get_article_ids_by_story(connection, sources))
    redirect_stories(connection, dict.fromkeys(emptied, target))
    return target


def update_articles(connection: Connection, values: Mapping[int, Mapping[str, object]]) -> None:
    """Set the same columns of each article."""
    if values:
        rows = [{"article": article, **columns} for article, columns in values.items()]
        connection.execute(update(articles).where(articles.c.id == bindparam("article")), rows)


def _query_references(
    connection: Connection, *where: ColumnElement[bool]
) -> list[ArticleReference]:
    columns = articles.c
    query = select(
        columns.published.is_(None), columns.day, columns.id, columns.change, columns.story_id
    )
    return sorted(map(ArticleReference._make, connection.execute(query.where(*where))))


def get_pending_articles(connection: Connection) -> list[ArticleReference]:
    """Return the new and revised articles."""
    return _query_references(connection, articles.c.story_id.is_(None))


def get_articles_in_period(
    connection: Connection, since: date | None, until: date | None
) -> list[ArticleReference]:
    is_in_period = articles.c.day.between(since or date.min, until or date.max)
    return _query_references(connection, is_in_period)


def filter_unchanged(
    connection: Connection, references: Collection[ArticleReference]
) -> list[ArticleReference]:
    """Return the `references` whose article was not revised, clustered or removed meanwhile."""
    ids = [reference.id for reference in references]
    current = set(_query_references(connection, build_in_clause(articles.c.id, ids)))
    return [reference for reference in references if reference in current]


def restore_former_story_ids(connection: Connection, article_ids: Iterable[int]) -> None:
    """Put each revised article in `article_ids` back in the story that it was in."""
    former_id = articles.c.former_story_id
    current_id = _SELECT_CURRENT_ID.where(stories.c.id == former_id).scalar_subquery()
    revised = update(articles).where(
        build_in_clause(articles.c.id, article_ids), former_id.is_not(None)
    )
    connection.execute(revised.values(story_id=current_id, former_story_id=None))


def get_last_day(connection: Connection) -> date | None:
    day: date | None = connection.scalar(select(func.max(articles.c.day)))
    return day


def has_outdated_profiles(connection: Connection, version: str) -> bool:
    """Return True if there are articles, and their profiles are not known to be of `version`."""
    if read_setting(connection, _PROFILE_VERSION_SETTING) == version:
        return False
    return connection.scalar(select(articles.c.id).limit(1)) is not None


def set_profile_version(connection: Connection, version: str) -> None:
    write_setting(connection, _PROFILE_VERSION_SETTING, version)


def has_profile_version(version: str) -> ColumnElement[bool]:
    return func.substr(articles.c.profile, 1, len(version), type_=LargeBinary) == version.encode()


def get_outdated_articles(connection: Connection, version: str) -> list[ArticleReference]:
    """Return the clustered articles that have no profile of `version`."""
    is_outdated = articles.c.profile.is_(None) | ~has_profile_version(version)
    return _query_references(connection, articles.c.story_id.is_not(None), is_outdated)


def get_profile_prefixes(
    connection: Connection, story_ids: Iterable[int], version: str, length: int
) -> dict[int, list[bytes]]:
    """Return the first `length` bytes of each profile of `version`, by story."""
    prefix = func.substr(articles.c.profile, 1, length, type_=LargeBinary)
    query = select(articles.c.story_id, prefix).where(
        build_in_clause(articles.c.story_id, story_ids), has_profile_version(version)
    )
    prefixes: dict[int, list[bytes]] = {}
    for story_id, profile in connection.execute(query):
        prefixes.setdefault(story_id, []).append(profile)
    return prefixes


def get_clustered_articles(
    connection: Connection, version: str, *where: ColumnElement[bool]
) -> list[ClusteredArticle]:
    # Adding 0 keeps SQLite from scanning the index of stories, which spans the whole archive.
    query = select(articles.c.id, articles.c.story_id, articles.c.profile).where(
        articles.c.story_id + 0 > 0, has_profile_version(version), *where
    )
    return list(map(ClusteredArticle._make, connection.execute(query)))


def get_story_profiles(
    connection: Connection, story_ids: Iterable[int], version: str
) -> list[ClusteredArticle]:
    is_member = build_in_clause(articles.c.story_id, story_ids)
    return get_clustered_articles(connection, version, is_member)


def get_clustered_neighbors(
    connection: Connection,
    references: Collection[ArticleReference],
    window_days: int,
    version: str,
) -> list[ClusteredArticle]:
    """Return the clustered articles within `window_days` of `references`, or fewer if too many.

    An undated article may be about any day, so it is compared with the articles stored last.
    """
    columns = articles.c
    days = _list_window_days(connection, {reference.day for reference in references}, window_days)
    is_in_window = build_in_clause(columns.day, days)
    last_id = connection.scalar(select(func.max(columns.id))) or 0
    is_recent = (columns.id > last_id - _RECENT_ARTICLE_COUNT) & ~is_in_window
    if not any(reference.undated for reference in references):
        is_recent &= columns.published.is_(None)
    return sorted(
        get_clustered_articles(connection, version, is_in_window)
        + get_clustered_articles(connection, version, is_recent)
    )


def _list_window_days(connection: Connection, days: set[date], window_days: int) -> list[str]:
    window = {day.isoformat() for day in days}
    article_count = 0
    for distance in range(1, window_days + 1):
        offsets = timedelta(distance), timedelta(-distance)
        next_days = {(day + offset).isoformat() for day in days for offset in offsets} - window
        query = select(func.count()).where(build_in_clause(articles.c.day, next_days))
        article_count += connection.scalar(query) or 0
        if article_count > _MAX_WINDOW_ARTICLES and distance > _MIN_WINDOW_DAYS:
            break
        window |= next_days
    return sorted(window)
