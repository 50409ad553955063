"""Articles that an editor removed. They are kept so that they are recognized if they return."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select

from newsmerge.model import Article
from newsmerge.storage.schema import removed_articles
from newsmerge.storage.sqlite import build_in_clause

_TIME_FIELDS = ("published", "updated")


class RemovedArticle(NamedTuple):
    article: Article
    revisions: Sequence[Article]
    timestamp: int
    """The Unix time under which the article was stored."""


def _serialize_article(article: Article) -> dict[str, Any]:
    values = asdict(article)
    return values | {name: values[name] and values[name].isoformat() for name in _TIME_FIELDS}


def _deserialize_article(values: Mapping[str, Any]) -> Article:
    times = {name: values[name] and datetime.fromisoformat(values[name]) for name in _TIME_FIELDS}
    return Article(**{**values, **times})


def save_removed_article(connection: Connection, entry: RemovedArticle) -> None:
    versions = list(map(_serialize_article, (entry.article, *entry.revisions)))
    values = {"id": entry.article.id, "moment": entry.timestamp, "versions": versions}
    connection.execute(insert(removed_articles), values)


def load_removed_articles(
    connection: Connection, ids: Iterable[int] | None = None
) -> list[RemovedArticle]:
    """Return the removed articles with these ids, or all of them, in id order."""
    query = select(removed_articles).order_by(removed_articles.c.id)
    if ids is not None:
        query = query.where(build_in_clause(removed_articles.c.id, ids))
    entries = []
    for row in connection.execute(query):
        article, *revisions = map(_deserialize_article, row.versions)
        entries.append(RemovedArticle(article, revisions, row.moment))
    return entries


def delete_removed_article(connection: Connection, article_id: int) -> None:
    connection.execute(delete(removed_articles).where(removed_articles.c.id == article_id))
