"""The index from lookup keys to articles, and the loading of match candidates."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, func, select

from newsmerge.storage.article_identity import LOOKUP_KEY_VERSION, compute_lookup_keys
from newsmerge.storage.article_versions import (
    ArticleVersion,
    RevisionSummary,
    StoredArticle,
    make_article_url_key,
)
from newsmerge.storage.articles import ARTICLES, build_article, stream_articles
from newsmerge.storage.removed_articles import load_removed_articles
from newsmerge.storage.schema import article_keys, articles, revisions
from newsmerge.storage.settings import read_setting, write_setting
from newsmerge.storage.sqlite import build_in_clause, insert_missing_rows

MAX_CANDIDATES_PER_KEY = 12

_VERSION_SETTING = "lookup_key_version"
_LATEST_IDS = (
    select(article_keys.c.article_id)
    .where(article_keys.c.key == bindparam("lookup_key"))
    .order_by(article_keys.c.article_id.desc())
    .limit(MAX_CANDIDATES_PER_KEY)
)


def insert_keys(connection: Connection, rows: Iterable[tuple[int, int]]) -> None:
    """Store pairs of lookup key and article id."""
    insert_missing_rows(connection, article_keys, sorted(rows))


def rebuild_outdated_keys(connection: Connection) -> None:
    """Index all stored versions again if the stored keys are of another version."""
    if read_setting(connection, _VERSION_SETTING) == LOOKUP_KEY_VERSION:
        return
    connection.execute(delete(article_keys))
    removed = (entry.article for entry in load_removed_articles(connection))
    rows = [
        (key, article.id)
        for source in (stream_articles(connection), removed)
        for article in source
        for key in compute_lookup_keys(ArticleVersion.from_article(article))
    ]
    query = ARTICLES.add_columns(revisions.c.fingerprint).join(
        revisions, revisions.c.article_id == articles.c.id
    )
    for row in connection.execute(query):
        version = ArticleVersion(build_article(row), row.fingerprint, make_article_url_key(row.url))
        rows += ((key, row.id) for key in compute_lookup_keys(version))
    insert_keys(connection, rows)
    write_setting(connection, _VERSION_SETTING, LOOKUP_KEY_VERSION)


def find_article_ids(connection: Connection, keys: Collection[int]) -> defaultdict[int, list[int]]:
    """Return the latest article ids of each key, in ascending order."""
    column = article_keys.c
    query = select(column.key, func.count(), func.max(column.article_id))
    ids_by_key: defaultdict[int, list[int]] = defaultdict(list)
    rows = connection.execute(query.where(build_in_clause(column.key, keys)).group_by(column.key))
    for key, article_count, latest_id in rows.all():
        if article_count == 1:
            ids_by_key[key] = [latest_id]
        else:
            ids_by_key[key] = sorted(connection.scalars(_LATEST_IDS, {"lookup_key": key}))
    return ids_by_key


def load_candidates(connection: Connection, ids: Collection[int]) -> dict[int, StoredArticle]:
    """Return these articles with summaries of their revisions, removed articles too."""
    query = ARTICLES.add_columns(articles.c.fingerprint).where(build_in_clause(articles.c.id, ids))
    candidates = {
        row.id: StoredArticle(
            row.id,
            ArticleVersion(build_article(row), row.fingerprint, make_article_url_key(row.url)),
        )
        for row in connection.execute(query)
    }
    column = revisions.c
    summaries = select(column.article_id, column.fingerprint, column.title, column.published)
    for row in connection.execute(summaries.where(build_in_clause(column.article_id, ids))):
        published = datetime.fromisoformat(row.published) if row.published else None
        known = candidates[row.article_id].revisions.setdefault(row.fingerprint, set())
        known.add(RevisionSummary(row.title, published))
    for entry in load_removed_articles(connection, set(ids) - candidates.keys()):
        former = {ArticleVersion.from_article(version).fingerprint for version in entry.revisions}
        candidates[entry.article.id] = StoredArticle(
            entry.article.id,
            ArticleVersion.from_article(entry.article),
            {fingerprint: set() for fingerprint in former},
            is_removed=True,
        )
    return candidates
