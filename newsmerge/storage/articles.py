"""Queries on stored articles and their revisions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select, update

from newsmerge.model import AlternateText, Article
from newsmerge.storage.schema import articles, outlets, revisions
from newsmerge.storage.sqlite import build_in_clause
from newsmerge.urls import strip_secrets

_outlet, _main_outlet = outlets.alias("outlet"), outlets.alias("main_outlet")

ARTICLES_WITH_OUTLET = articles.outerjoin(_outlet, _outlet.c.id == articles.c.outlet_id).outerjoin(
    _main_outlet, _main_outlet.c.id == _outlet.c.merged_into
)
SOURCE = func.coalesce(_main_outlet.c.name, _outlet.c.name).label("source")
"""The main name of an article's outlet, in a query from `ARTICLES_WITH_OUTLET`."""

ARTICLES = select(
    articles.c.text,
    articles.c.title,
    SOURCE,
    articles.c.url,
    articles.c.published,
    articles.c.teaser,
    articles.c.id,
    articles.c.category,
    articles.c.guid,
    articles.c.updated,
    articles.c.alternate_text,
    articles.c.alternate_reason,
).select_from(ARTICLES_WITH_OUTLET)
"""The query whose rows `build_article` takes. More columns may be appended."""


def _parse_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def build_article(row: Sequence[Any]) -> Article:
    text, title, source, url, published, teaser, article_id, category, guid, updated, *rest = row
    alternate_text, alternate_reason, *_ = rest
    return Article(
        text=text,
        title=title,
        source=source,
        # Earlier versions stored URLs with their secrets.
        url=url and strip_secrets(url),
        published=_parse_time(published),
        teaser=teaser,
        id=article_id,
        category=category,
        guid=guid,
        updated=_parse_time(updated),
        alternate=AlternateText(alternate_text, alternate_reason) if alternate_reason else None,
    )


def build_article_filter(
    timestamps: range | None = None, changes: range | None = None
) -> list[ColumnElement[bool]]:
    """Return the conditions for the given ranges. None leaves a column unrestricted."""
    return [
        column.between(bounds.start, bounds.stop - 1)
        for column, bounds in ((articles.c.moment, timestamps), (articles.c.change, changes))
        if bounds is not None
    ]


def stream_articles(
    connection: Connection, timestamps: range | None = None, outlet_ids: Sequence[int] = ()
) -> Iterator[Article]:
    """Yield the matching articles in insertion order."""
    query = ARTICLES.where(*build_article_filter(timestamps))
    if outlet_ids:
        query = query.where(articles.c.outlet_id.in_(outlet_ids))
    with connection.execute(query.order_by(articles.c.id)) as rows:
        yield from map(build_article, rows)


def load_articles(connection: Connection, ids: Iterable[int]) -> dict[int, Article]:
    """Return the articles with these ids, in id order. Unknown ids are ignored."""
    query = ARTICLES.where(build_in_clause(articles.c.id, ids)).order_by(articles.c.id)
    return {row.id: build_article(row) for row in connection.execute(query)}


def get_timestamps(connection: Connection, ids: Iterable[int]) -> dict[int, int]:
    """Return the Unix time under which each of these articles is stored."""
    query = select(articles.c.id, articles.c.moment).where(build_in_clause(articles.c.id, ids))
    return {row.id: row.moment for row in connection.execute(query)}


def load_revisions(connection: Connection, article: Article) -> list[Article]:
    """Return the article's other versions in the order of storage."""
    query = select(revisions).where(revisions.c.article_id == article.id).order_by(revisions.c.id)
    versions = (
        replace(
            article,
            text=row.text,
            title=row.title,
            published=_parse_time(row.published),
            teaser=row.teaser,
            alternate=None,
        )
        for row in connection.execute(query)
    )
    return [version for version in versions if version != replace(article, alternate=None)]


def load_ambiguous_articles(connection: Connection) -> list[Article]:
    query = ARTICLES.where(articles.c.alternate_reason.is_not(None)).order_by(articles.c.id)
    return list(map(build_article, connection.execute(query)))


def clear_alternates_quoting(connection: Connection, versions: Sequence[Article]) -> None:
    """Clear the alternate text of other articles if it quotes one of these versions."""
    if not any(version.alternate for version in versions):
        return
    text = " ".join(" ".join(f"{item.title} {item.text}".split()) for item in versions)
    is_quote = (articles.c.alternate_reason == "similar_article") & (
        func.instr(text, articles.c.alternate_text) > 0
    )
    cleared = update(articles).where(is_quote).values(alternate_text=None, alternate_reason=None)
    connection.execute(cleared)


def load_titles(connection: Connection, ids: Iterable[int]) -> dict[int, tuple[str, str | None]]:
    """Return each article's headline, or else the opening of its text, and its outlet."""
    title = func.coalesce(articles.c.title, func.substr(articles.c.text, 1, 120))
    query = select(articles.c.id, title, SOURCE).select_from(ARTICLES_WITH_OUTLET)
    rows = connection.execute(query.where(build_in_clause(articles.c.id, ids)))
    return {article_id: (text, source) for article_id, text, source in rows}
