"""An editor's operations on single articles: list versions, choose one, remove and restore."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.model import Article
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.settings import Settings
from newsmerge.storage import articles as article_queries
from newsmerge.storage import removed_articles
from newsmerge.storage.article_writer import ArticleWriter
from newsmerge.storage.database import Storage
from newsmerge.storage.maintenance import delete_articles
from newsmerge.storage.removed_articles import RemovedArticle
from newsmerge.storage.result_cache import ResultCache
from newsmerge.type_checks import check_argument_types


def _load_versions(connection: Connection, article_id: int) -> list[Article]:
    if not (articles := article_queries.load_articles(connection, [article_id])):
        raise NotFoundError(f"There is no article {article_id}.")
    return [*article_queries.load_revisions(connection, articles[article_id]), articles[article_id]]


class Articles:
    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def list_versions(self, article_id: int) -> list[Article]:
        """Return an article's versions in the order of storage, with the current one last.

        Raises:
            NotFoundError: There is no such article.
        """
        with self._storage.read() as connection:
            return _load_versions(connection, article_id)

    def list_ambiguous(self) -> list[Article]:
        """Return the articles that have an `alternate` text for an editor to decide on."""
        with self._storage.read() as connection:
            return article_queries.load_ambiguous_articles(connection)

    def list_removed(self) -> list[Article]:
        """Return the articles that were removed and can be restored."""
        with self._storage.read() as connection:
            return [entry.article for entry in removed_articles.load_removed_articles(connection)]

    @check_argument_types
    def confirm(self, article_id: int, version: int | None = None) -> Article:
        """Make one version current, and clear the article's `alternate`.

        Args:
            article_id: The article.
            version: A position in `list_versions`, from 1. By default, the current version.

        Raises:
            NotFoundError: There is no such article.
            UsageError: There is no such version.
        """
        with self._storage.write() as connection:
            versions = _load_versions(connection, article_id)
            if version is not None and not 1 <= version <= len(versions):
                raise UsageError(f"`version` must be from 1 to {len(versions)}, not {version}.")
            article = replace(versions[-1 if version is None else version - 1], alternate=None)
            writer = ArticleWriter(connection, self._settings.zone, datetime.now(UTC))
            writer.write_version(article)
        cluster_pending_articles(self._storage, self._settings)
        return article

    @check_argument_types
    def remove(self, *article_ids: int) -> list[Article]:
        """Remove these articles, all or none. `ingest` and `fetch` ignore them from now on.

        Raises:
            NotFoundError: One of the articles does not exist.
        """
        removed = []
        with self._storage.write() as connection:
            timestamps = article_queries.get_timestamps(connection, article_ids)
            for article_id in dict.fromkeys(article_ids):
                *revisions, article = _load_versions(connection, article_id)
                entry = RemovedArticle(
                    replace(article, alternate=None), revisions, timestamps[article_id]
                )
                removed_articles.save_removed_article(connection, entry)
                article_queries.clear_alternates_quoting(connection, [article, *revisions])
                removed.append(article)
            delete_articles(connection, article_ids)
        ResultCache(self._storage.path).clear()
        return removed

    @check_argument_types
    def restore(self, article_id: int) -> Article:
        """Undo the removal of an article.

        Raises:
            NotFoundError: No removed article has this id.
        """
        with self._storage.write() as connection:
            if not (entries := removed_articles.load_removed_articles(connection, [article_id])):
                raise NotFoundError(f"There is no removed article {article_id}.")
            article, revisions, timestamp = entries[0]
            removed_articles.delete_removed_article(connection, article_id)
            stored_time = datetime.fromtimestamp(timestamp, UTC)
            writer = ArticleWriter(connection, self._settings.zone, stored_time)
            writer.write_version(article, revisions)
        cluster_pending_articles(self._storage, self._settings)
        return article
