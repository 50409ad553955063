"""Poll a feed: given the entries seen so far, return the new articles. No database access."""

import asyncio
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from itertools import pairwise
from typing import Literal, NamedTuple
from urllib.parse import urldefrag

from newsmerge.errors import InputError
from newsmerge.ingestion.feeds.loader import load_feed
from newsmerge.ingestion.feeds.page_checks import (
    check_page,
    differs_from_feed_text,
    has_shared_words,
    hash_fields,
)
from newsmerge.ingestion.feeds.parser import TRUNCATION_ERROR, Feed
from newsmerge.ingestion.feeds.timestamps import choose_published, infer_afternoon_times
from newsmerge.ingestion.http.errors import FetchError, PostponedError
from newsmerge.ingestion.http.page_fetcher import PageFetcher
from newsmerge.ingestion.records import Record, RecordParser, logger
from newsmerge.model import Article, Refusal
from newsmerge.nlp.publisher_notices import is_retraction_notice
from newsmerge.poll_state import (
    MAX_PAGE_ATTEMPTS,
    RECHECK_AGES,
    SeenEntry,
    Subscription,
    compute_backoff,
)
from newsmerge.urls import make_url_key, redact_secrets

MAX_PAGES_PER_POLL = 300

Outcome = Literal["read", "unchanged", "failed", "skipped"]


@dataclass(slots=True)
class PollResult:
    feed: Subscription
    """The feed's new state, to be saved only after the articles."""
    outcome: Outcome
    items: list[Article | Refusal] = field(default_factory=list)
    seen: dict[str, SeenEntry] = field(default_factory=dict)
    """The entries whose state changed."""
    listed: set[str] | None = None
    """The identities of all the feed's entries, if it was read completely."""

    @property
    def missed_pages(self) -> list[str]:
        """The error of each teaser whose page could not be read."""
        return [state.error for state in self.seen.values() if state.error]


class _EntryUpdate(NamedTuple):
    state: SeenEntry
    record: Record | None = None
    """The article to store."""


@dataclass(frozen=True, slots=True)
class Poller:
    page_fetcher: PageFetcher
    zone: tzinfo
    now: float
    fetch_pages: bool = True
    force: bool = False

    @property
    def record_parser(self) -> RecordParser:
        return RecordParser(self.zone)

    @property
    def _now_datetime(self) -> datetime:
        return datetime.fromtimestamp(self.now, UTC)

    async def poll_feed(self, feed: Subscription, seen: Mapping[str, SeenEntry]) -> PollResult:
        if not feed.is_due(self.now, self.force):
            return PollResult(feed, "skipped")
        headers = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
        validators = {name: value for name, value in headers.items() if value and not self.force}
        try:
            response = await self.page_fetcher.client.get(feed.url, feed.typed, validators)
            loaded = None
            if response.body is not None:
                last_success = None if self.force else feed.succeeded
                loaded = await load_feed(
                    self.page_fetcher, self.record_parser, response, feed.typed, last_success
                )
        except FetchError as error:
            feed = feed.record_failure(self.now, str(error), error.status, error.retry_after)
            return PollResult(feed, "failed")
        except InputError as error:
            return PollResult(feed.record_failure(self.now, redact_secrets(str(error))), "failed")

        updated = replace(feed.record_success(self.now), url=response.permanent_url or feed.url)
        if loaded is None:
            return await self.collect_articles(updated, None, seen)
        # An index may be unchanged while its sitemaps change, and a truncated feed is read again.
        is_cacheable = loaded.feed.is_complete and not loaded.feed.sitemaps
        updated = replace(
            updated,
            title=feed.title or loaded.feed.title,
            etag=response.etag if is_cacheable else None,
            last_modified=response.last_modified if is_cacheable else None,
        )
        result = await self.collect_articles(updated, loaded.feed, seen)
        if loaded.errors:
            _record_sitemap_errors(result, loaded.errors, feed.succeeded, self.now)
        return result

    async def collect_articles(
        self, feed: Subscription, content: Feed | None, seen: Mapping[str, SeenEntry]
    ) -> PollResult:
        """Return the articles of new and changed entries, pending pages and corrected pages."""
        result = PollResult(feed, "unchanged" if content is None else "read")
        changed: dict[str, SeenEntry] = {}
        if content is not None:
            infer_afternoon_times(content.entries, self.record_parser, self._now_datetime)
            entries = _index_entries(content.entries)
            changed = self._find_changed_entries(entries, seen)
            result.feed = self._record_activity(feed, entries, changed.keys() - seen.keys())
            result.listed = set(entries) if content.is_complete else None
            if not content.is_complete:
                result.items.append(Refusal(redact_secrets(feed.url), TRUNCATION_ERROR))

        updates = {identity: self._accept_entry(state) for identity, state in changed.items()}
        if self.fetch_pages:
            updates |= await self._fetch_pages(feed, updates, seen)
        parser = RecordParser(self.zone, feed.outlet)
        for identity, (state, record) in updates.items():
            result.seen[identity] = state
            if record:
                # A sitemap names its own outlet in every entry, which does not override the user.
                if feed.name and record.get("own_source"):
                    record = record | {"source": feed.name}
                location = redact_secrets(record["url"] or feed.url)
                result.items.append(parser.parse_record(location, record))
        return result

    def _find_changed_entries(
        self, entries: Mapping[str, Record], seen: Mapping[str, SeenEntry]
    ) -> dict[str, SeenEntry]:
        changed = {}
        for identity, entry in entries.items():
            fingerprint = hash_fields(entry, "title", "text", "updated", "published")
            if identity not in seen:
                changed[identity] = SeenEntry(fingerprint, entry)
            elif seen[identity].fingerprint != fingerprint:
                # The edit is the latest version, even if it restores an earlier wording.
                updated = entry["updated"] or self._now_datetime.isoformat()
                changed[identity] = SeenEntry(fingerprint, entry | {"updated": updated})
        return changed

    def _record_activity(
        self, feed: Subscription, entries: Mapping[str, Record], new_identities: set[str]
    ) -> Subscription:
        """Update the feed's newest item. An undated item counts from the poll that found it."""
        titles_by_time: dict[float, str] = {}
        for identity, entry in entries.items():
            written = entry.get("corrected_published") or entry["published"]
            timestamp = self.record_parser.parse_optional_time(written)
            if timestamp and timestamp.timestamp() <= self.now:
                titles_by_time.setdefault(timestamp.timestamp(), entry["title"])
            elif identity in new_identities:
                titles_by_time.setdefault(self.now, entry["title"])
        times = sorted(titles_by_time)
        if not times or times[-1] < (feed.newest_item_at or 0):
            return feed
        intervals = [later - earlier for earlier, later in pairwise(times)]
        return replace(
            feed,
            newest_item_at=times[-1],
            newest_item_title=titles_by_time[times[-1]] or None,
            item_interval=statistics.median_high(intervals) if intervals else feed.item_interval,
        )

    def _accept_entry(self, state: SeenEntry) -> _EntryUpdate:
        """Return the update for a new or changed entry, before any page is fetched."""
        entry = state.pending or {}
        record = self._merge_page(entry, {}) if entry["text"] or not entry["url"] else None
        if not _needs_page(entry):
            state = self._schedule_recheck(state.fingerprint, entry, None, self.now)
        return _EntryUpdate(state, record)

    async def _fetch_pages(
        self, feed: Subscription, updates: Mapping[str, _EntryUpdate], seen: Mapping[str, SeenEntry]
    ) -> dict[str, _EntryUpdate]:
        """Fetch the pages of new entries, then pending pages, and then those due for a recheck."""
        due = {identity: update for identity, update in updates.items() if update.state.pending}
        unchanged = {identity: seen[identity] for identity in seen if identity not in updates}
        for identity, state in unchanged.items():
            if state.pending and (self.force or state.retry_at <= self.now):
                due[identity] = _EntryUpdate(state)
        for identity, state in unchanged.items():
            if state.recheck and (self.force or (state.recheck_at or 0) <= self.now):
                due[identity] = _EntryUpdate(state)
        identities = list(due)[:MAX_PAGES_PER_POLL]
        tasks = (
            self._complete_entry(feed, due[identity])
            if due[identity].state.pending
            else self._recheck_page(feed, due[identity].state)
            for identity in identities
        )
        return dict(zip(identities, await asyncio.gather(*tasks), strict=True))

    async def _complete_entry(self, feed: Subscription, update: _EntryUpdate) -> _EntryUpdate:
        state, record = update
        entry = state.pending or {}
        try:
            fetched = await self.page_fetcher.fetch_article(entry["url"], feed.typed)
            check_page(entry, fetched.record)
            record = self._merge_page(entry, fetched.record)
            if fetched.error:
                raise fetched.error
        except InputError as error:
            # An entry that only may be a lead is stored as a full text, so nothing is missing.
            message = (
                redact_secrets(str(error))
                if record is not update.record or entry["teaser"]
                else None
            )
            if isinstance(error, PostponedError):
                return _EntryUpdate(replace(state, error=message), record)
            attempts = state.attempts + 1
            pending = entry if attempts < MAX_PAGE_ATTEMPTS else None
            retry_at = self.now + compute_backoff(attempts)
            state = SeenEntry(state.fingerprint, pending, attempts, retry_at, message)
            return _EntryUpdate(state, record)
        state = self._schedule_recheck(state.fingerprint, entry, fetched.record, self.now)
        return _EntryUpdate(state, record)

    def _merge_page(self, entry: Record, page: Record) -> Record:
        """Return the entry with the page's text. The page only fills the other fields' gaps."""
        published = choose_published(entry, page, self.record_parser, self._now_datetime)
        record = entry | {"published": published}
        if not page:
            return record
        record |= {name: entry.get(name) or page[name] for name in ("title", "category")}
        # A short entry may be the whole article already.
        min_length = (0.9 if entry["teaser"] else 1.1) * len(entry["text"])
        if len(page["text"]) >= min_length or is_retraction_notice(page["text"]):
            return record | {"text": page["text"], "teaser": page["teaser"]}
        return record | {"teaser": entry["teaser"] and page["teaser"]}

    def _schedule_recheck(
        self, fingerprint: str, entry: Record, page: Record | None, arrival_time: float
    ) -> SeenEntry:
        """Return the state of an entry that is complete, with its next recheck if it has one."""
        recheck_times = [
            arrival_time + age for age in RECHECK_AGES if arrival_time + age > self.now
        ]
        if not recheck_times or not entry["url"] or entry.get("is_shared_link"):
            return SeenEntry(fingerprint)
        published = self.record_parser.parse_optional_time(entry["published"])
        # An old article in a new feed is rechecked only by `force`, or at the end of the period.
        is_recent = not published or published.timestamp() > arrival_time - RECHECK_AGES[-1]
        recheck = {
            "entry": entry,
            "arrival_time": arrival_time,
            "page": page and _build_summary(page),
        }
        return SeenEntry(
            fingerprint, recheck=recheck, recheck_at=recheck_times[0 if is_recent else -1]
        )

    async def _recheck_page(self, feed: Subscription, state: SeenEntry) -> _EntryUpdate:
        """Read a page again, and return its article if the outlet has changed it."""
        recheck = state.recheck or {}
        entry, previous, arrival_time = recheck["entry"], recheck["page"], recheck["arrival_time"]
        if self.now > arrival_time + 2 * RECHECK_AGES[-1]:
            return _EntryUpdate(SeenEntry(state.fingerprint))
        try:
            fetched = await self.page_fetcher.fetch_article(entry["url"], feed.typed)
            check_page(entry, fetched.record)
            if fetched.error:
                raise fetched.error
        except PostponedError:
            return _EntryUpdate(state)
        except InputError as error:
            if previous and isinstance(error, FetchError) and error.status in (404, 410):
                logger.warning(
                    "%s: the page now gives %s. If the article was withdrawn, remove it with "
                    "`newsmerge articles remove`.",
                    redact_secrets(entry["url"]),
                    error,
                )
                return _EntryUpdate(SeenEntry(state.fingerprint))
            rescheduled = self._schedule_recheck(state.fingerprint, entry, None, arrival_time)
            return _EntryUpdate(replace(rescheduled, recheck=rescheduled.recheck and recheck))

        page = fetched.record
        is_changed = (
            _build_summary(page) != previous if previous else differs_from_feed_text(entry, page)
        )
        if previous:
            # The feed's headline and date stand until the page changes its own.
            names = (name for name in ("title", "published") if page[name] != previous[name])
            entry = entry | {name: page[name] for name in names if page[name] and previous[name]}
            if page["published"] != previous["published"]:
                entry.pop("corrected_published", None)
        state = self._schedule_recheck(state.fingerprint, entry, page, arrival_time)
        if not is_changed:
            return _EntryUpdate(state)
        changes = {name: page[name] for name in ("text", "teaser")}
        updated = self._now_datetime.isoformat()
        return _EntryUpdate(state, self._merge_page(entry, page) | changes | {"updated": updated})


def _build_summary(page: Record) -> Record:
    return {
        "title": page["title"],
        "published": page["published"],
        "hash": hash_fields(page, "text"),
    }


def _needs_page(entry: Record) -> bool:
    if not entry["url"] or entry.get("is_shared_link"):
        return False
    return bool(entry["teaser"] or entry["may_be_lead"])


def _record_sitemap_errors(
    result: PollResult, errors: Sequence[FetchError], last_success: float | None, now: float
) -> None:
    """Mark the feed as failing. There is no backoff, since its other sitemaps are readable."""
    error = max(errors, key=lambda error: error.status == 429)
    message = str(error) + (f" (and {len(errors) - 1} more)" if len(errors) > 1 else "")
    feed = result.feed.record_failure(now, message, error.status, error.retry_after)
    result.feed, result.outcome, result.listed = (
        replace(feed, succeeded=last_success),
        "failed",
        None,
    )


def _index_entries(entries: Sequence[Record]) -> dict[str, Record]:
    """Return the entries by identity. Storage decides which of them are one article."""
    groups: defaultdict[str, list[Record]] = defaultdict(list)
    for entry in entries:
        # The GUID is not used, since it changes when a site moves to other software.
        url = entry["url"]
        groups[make_url_key(url) if url else hash_fields(entry, "title", "text")].append(entry)
    entry_by_identity = {}
    for identity, group in groups.items():
        if len({entry["title"] for entry in group}) == 1 and not _has_distinct_posts(group):
            # Feeds list the newest first, so of two entries for one article the first counts.
            entry_by_identity[identity] = group[0]
            continue
        url_counts = Counter(urldefrag(entry["url"] or "").url for entry in group)
        for entry in reversed(group):
            suffix = hash_fields(
                entry, *(("guid", "title") if entry["guid"] else ("title", "text"))
            )
            # A page that has all of these entries is the full text of none.
            is_shared = url_counts[urldefrag(entry["url"] or "").url] > 1
            entry_by_identity[f"{identity} {suffix}"] = entry | {"is_shared_link": is_shared}
    return entry_by_identity


def _has_distinct_posts(entries: Sequence[Record]) -> bool:
    """Return True if entries with one headline may be several posts, as in a live blog."""
    first, *rest = entries
    return any(not has_shared_words(entry["text"], first["text"]) for entry in rest)
