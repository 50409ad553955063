"""Write articles: match a batch against the stored ones in memory, then apply the changes."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from newsmerge.model import AlternateText, Article
from newsmerge.nlp.boilerplate.repeated_lines import hash_article_lines
from newsmerge.storage import article_keys
from newsmerge.storage.article_identity import Relation, compute_lookup_keys, find_match
from newsmerge.storage.article_versions import ArticleVersion, RevisionSummary, StoredArticle
from newsmerge.storage.articles import ARTICLES, build_article
from newsmerge.storage.outlets import OutletNames
from newsmerge.storage.revisions import RevisionPlan, find_differing_sentence, plan_revision
from newsmerge.storage.schema import articles, counts, revisions
from newsmerge.storage.search_index import build_index_entry, extract_index_words
from newsmerge.storage.sqlite import (
    build_in_clause,
    get_last_used_id,
    index_words,
    unindex_words,
)

Outcome = Literal["new", "updated", "known"]


class TextFeatures(NamedTuple):
    """The values derived from a text. Workers compute them before the database is locked."""

    line_hashes: bytes
    index_words: bytes


def extract_text_features(article: Article) -> TextFeatures:
    return TextFeatures(hash_article_lines(article), extract_index_words(article))


def _strip_annotations(article: Article) -> Article:
    """Return `article` without the fields whose change is not a revision."""
    return replace(article, id=0, guid=None, updated=None, alternate=None)


def _format_time(timestamp: datetime | None) -> str | None:
    return timestamp.isoformat() if timestamp else None


def _build_version_values(version: ArticleVersion) -> dict[str, Any]:
    article = version.article
    return {
        "teaser": article.teaser,
        "fingerprint": version.fingerprint,
        "published": _format_time(article.published),
        "title": article.title,
        "text": article.text,
    }


def _build_annotation_values(article: Article) -> dict[str, Any]:
    return {
        "guid": article.guid,
        "updated": _format_time(article.updated),
        "alternate_text": article.alternate and article.alternate.text,
        "alternate_reason": article.alternate and article.alternate.reason,
    }


class ArticleWriter:
    """Stores one batch of articles inside a write transaction."""

    def __init__(self, connection: Connection, zone: tzinfo, default_time: datetime) -> None:
        """An article with no date is stored under `default_time`."""
        self._connection = connection
        self._zone = zone
        self._default_time = default_time
        self._outlets = OutletNames(connection)
        self._last_id = get_last_used_id(connection, articles)
        self._stored: dict[int, StoredArticle] = {}
        self._originals: dict[int, Article | None] = {}
        """For each changed article, its state before this batch; None if it is new."""
        self._features: dict[int, TextFeatures] = {}
        self._outlet_ids: dict[int, int] = {}
        self._revision_rows: list[dict[str, Any]] = []
        self._key_rows: list[tuple[int, int]] = []

    def write_batch(
        self, batch: Sequence[Article], features: Sequence[TextFeatures | None]
    ) -> Counter[Outcome]:
        """Store the articles in order. Features that are None are computed if they are needed."""
        article_keys.rebuild_outdated_keys(self._connection)
        outlet_ids = [self._register_outlet(article) for article in batch]
        versions = [ArticleVersion.from_article(self._resolve_outlet(item)) for item in batch]
        key_lists = list(map(compute_lookup_keys, versions))
        all_keys = {key for keys in key_lists for key in keys}
        ids_by_key = article_keys.find_article_ids(self._connection, all_keys)
        all_ids = {article_id for ids in ids_by_key.values() for article_id in ids}
        self._stored = article_keys.load_candidates(self._connection, all_ids)

        outcomes: Counter[Outcome] = Counter()
        for version, keys, outlet_id, text_features in zip(
            versions, key_lists, outlet_ids, features, strict=True
        ):
            candidate_ids = {
                article_id
                for key in keys
                for article_id in ids_by_key[key][-article_keys.MAX_CANDIDATES_PER_KEY :]
            }
            article_id, outcome = self._add_version(version, candidate_ids & self._stored.keys())
            outcomes[outcome] += 1
            if outcome == "new" and text_features:
                self._features[article_id] = text_features
            if outlet_id:
                self._outlet_ids.setdefault(article_id, outlet_id)
            for key in keys:
                if article_id not in ids_by_key[key][-article_keys.MAX_CANDIDATES_PER_KEY :]:
                    ids_by_key[key].append(article_id)
                    self._key_rows.append((key, article_id))
        self._write_changes()
        return outcomes

    def write_version(self, article: Article, older_versions: Sequence[Article] = ()) -> None:
        """Make `article` the current version of `article.id`, which is inserted if it is absent."""
        version = ArticleVersion.from_article(article)
        self._stored = article_keys.load_candidates(self._connection, [article.id])
        if stored := self._stored.get(article.id):
            is_changed = _strip_annotations(article) != _strip_annotations(stored.current.article)
            self._apply_plan(stored, RevisionPlan(article, stored.current if is_changed else None))
        else:
            stored = self._insert_version(article.id, version)
        for older in older_versions:
            self._archive_version(stored, ArticleVersion.from_article(older))
        if outlet_id := self._register_outlet(article):
            self._outlet_ids[article.id] = outlet_id
        self._write_changes()

    def _register_outlet(self, article: Article) -> int | None:
        return self._outlets.register_name(article.source, article.url) if article.source else None

    def _resolve_outlet(self, article: Article) -> Article:
        name = article.source and self._outlets.get_main_name(article.source)
        return article if name == article.source else replace(article, source=name)

    def _add_version(self, version: ArticleVersion, candidate_ids: set[int]) -> tuple[int, Outcome]:
        candidates = [self._stored[article_id] for article_id in sorted(candidate_ids)]
        match = find_match(version, candidates, self._zone) if candidates else None
        if match and match.relation is Relation.SAME:
            stored = match.stored
            if stored.is_removed:
                return stored.id, "known"
            return stored.id, self._apply_plan(stored, plan_revision(stored, version))
        self._last_id += 1
        stored = self._insert_version(self._last_id, version)
        if match:
            self._mark_ambiguous(stored, match.stored)
            if not match.stored.is_removed:
                self._mark_ambiguous(match.stored, stored)
        return stored.id, "new"

    def _insert_version(self, article_id: int, version: ArticleVersion) -> StoredArticle:
        self._originals[article_id] = None
        self._stored[article_id] = StoredArticle(article_id, version)
        return self._stored[article_id]

    def _mark_ambiguous(self, stored: StoredArticle, other: StoredArticle) -> None:
        article = stored.current.article
        # A removed article's text must not be shown again.
        source = stored if other.is_removed else other
        target = other if other.is_removed else stored
        excerpt = find_differing_sentence(source.current.article, target.current.article)
        alternate = AlternateText(excerpt, "similar_article")
        self._apply_plan(stored, RevisionPlan(replace(article, alternate=alternate)))

    def _archive_version(self, stored: StoredArticle, version: ArticleVersion) -> None:
        summary = RevisionSummary(version.article.title, version.article.published)
        summaries = stored.revisions.setdefault(version.fingerprint, set())
        if summary not in summaries:
            summaries.add(summary)
            self._revision_rows.append(_build_version_values(version) | {"article_id": stored.id})

    def _apply_plan(self, stored: StoredArticle, plan: RevisionPlan) -> Outcome:
        previous = stored.current.article
        if plan.archived:
            self._archive_version(stored, plan.archived)
        if plan.current == previous:
            return "known"
        self._originals.setdefault(stored.id, previous)
        stored.current = ArticleVersion.from_article(plan.current)
        if _strip_annotations(plan.current) == _strip_annotations(previous):
            return "known"
        self._features.pop(stored.id, None)
        return "updated"

    def _write_changes(self) -> None:
        execute = self._connection.execute
        is_change_count = counts.c.name == "changes"
        last_change = change = execute(select(counts.c.value).where(is_change_count)).scalar_one()
        url_keys = [self._stored[article_id].current.url_key for article_id in self._originals]
        is_used = build_in_clause(articles.c.address, filter(None, url_keys))
        used_url_keys = set(self._connection.scalars(select(articles.c.address).where(is_used)))
        new_rows, index_entries = [], []
        for article_id, original in self._originals.items():
            version = self._stored[article_id].current
            article = version.article
            values = _build_annotation_values(article)
            if original and _strip_annotations(original) == _strip_annotations(article):
                execute(update(articles).where(articles.c.id == article_id), values)
                continue
            change += 1
            features = self._features.get(article_id) or extract_text_features(article)
            values |= _build_version_values(version) | {
                "outlet_id": self._outlet_ids.get(article_id),
                "change": change,
                "url": article.url,
                "category": article.category,
                "line_prints": features.line_hashes,
            }
            # The column is unique, so of the articles at one URL only the first has its key.
            if version.url_key not in used_url_keys:
                values["address"] = version.url_key
                used_url_keys.add(version.url_key)
            if original:
                self._update_row(article_id, values, article)
            else:
                values |= self._build_time_values(article.published or self._default_time)
                new_rows.append({"id": article_id, "address": None} | values)
            index_entries.append(
                build_index_entry(
                    article_id, values["moment"], values["outlet_id"], features.index_words
                )
            )
        for table, rows in ((articles, new_rows), (revisions, self._revision_rows)):
            if rows:
                execute(insert(table), rows)
        index_words(self._connection, index_entries)
        article_keys.insert_keys(self._connection, self._key_rows)
        if change != last_change:
            execute(update(counts).where(is_change_count).values(value=change))

    def _build_time_values(self, timestamp: datetime) -> dict[str, Any]:
        return {
            "moment": int(timestamp.timestamp()),
            "day": timestamp.astimezone(self._zone).date(),
        }

    def _update_row(self, article_id: int, values: dict[str, Any], article: Article) -> None:
        """Complete `values` from the stored row, write them, and queue it for clustering."""
        is_article = articles.c.id == article_id
        query = ARTICLES.add_columns(articles.c.moment, articles.c.outlet_id).where(is_article)
        row = self._connection.execute(query).one()
        words = extract_index_words(build_article(row))
        unindex_words(
            self._connection, [build_index_entry(article_id, row.moment, row.outlet_id, words)]
        )
        stored_time = datetime.fromtimestamp(row.moment, self._zone)
        values |= self._build_time_values(article.published or stored_time)
        values["outlet_id"] = row.outlet_id or values["outlet_id"]
        self._connection.execute(
            update(articles)
            .where(is_article)
            .values(
                **values,
                revised=int(time.time()),
                former_story_id=func.coalesce(articles.c.story_id, articles.c.former_story_id),
                story_id=None,
                profile=None,
            )
        )
