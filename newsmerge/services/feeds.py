"""Manage and poll the list of feeds."""

from __future__ import annotations

import builtins
import math
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from newsmerge.errors import InputError, NotFoundError, UsageError
from newsmerge.model import Article, Refusal
from newsmerge.poll_state import (
    DEFAULT_REQUESTS_PER_HOST,
    DEFAULT_TIMEOUT,
    Health,
    SiteState,
    Subscription,
)
from newsmerge.services.settings import Settings
from newsmerge.storage import feeds as feed_storage
from newsmerge.storage.database import Storage
from newsmerge.type_checks import check_argument_types
from newsmerge.urls import make_feed_key, redact_secrets, strip_secrets

if TYPE_CHECKING:
    from newsmerge.ingestion.feeds.poller import Poller, PollResult
    from newsmerge.services.ingest import Tally

T = TypeVar("T")

NO_FEEDS_MESSAGE = "There are no feeds. Add one with `newsmerge feeds add ADDRESS`."


@dataclass(frozen=True, slots=True)
class FeedStatus:
    """A feed's state, with its secrets redacted."""

    id: int
    url: str
    outlet: str | None
    health: Health
    last_success: datetime | None
    next_try: datetime | None
    """The end of the current backoff, if there is one."""
    teasers: int
    """The number of articles whose page has not been fetched."""
    error: str | None
    newest_item: datetime | None = None
    newest_title: str | None = None
    quiet: bool = False
    """True if the feed responds but its newest item is unusually old."""


@dataclass(frozen=True, slots=True)
class FeedResult:
    feed: FeedStatus
    outcome: str
    """`read`, `unchanged`, `failed`, or `skipped` if the feed is gone or not yet due."""
    articles: int
    missed_pages: Sequence[str]
    """The error of each page that could not be read."""


@dataclass(frozen=True, slots=True)
class Fetched:
    tally: Tally
    results: Sequence[FeedResult]

    @property
    def failed(self) -> list[FeedResult]:
        return [result for result in self.results if result.outcome == "failed"]


class Feeds:
    def __init__(
        self, storage: Storage, settings: Settings, clock: Callable[[], float] = time.time
    ) -> None:
        self._storage = storage
        self._settings = settings
        self.clock = clock

    def list(self) -> builtins.list[FeedStatus]:
        """Return the status of every feed, ordered by id."""
        if not self._storage.exists:
            return []
        with self._storage.read() as connection:
            feeds = feed_storage.load_feeds(connection)
            pending = feed_storage.count_pending_pages(connection)
        zone, now = self._settings.zone, self.clock()

        def convert_time(seconds: float | None) -> datetime | None:
            return datetime.fromtimestamp(int(seconds), zone) if seconds else None

        statuses = []
        for feed in feeds:
            page_count, page_error = pending.get(feed.id, feed_storage.PendingPages())
            error = feed.error or (page_error and f"a page: {page_error}")
            status = FeedStatus(
                id=feed.id,
                url=redact_secrets(feed.url),
                outlet=feed.outlet,
                health=feed.health,
                last_success=convert_time(feed.succeeded),
                next_try=convert_time(feed.retry_at) if feed.retry_at > now else None,
                teasers=page_count,
                error=error and redact_secrets(error),
                newest_item=convert_time(feed.newest_item_at),
                newest_title=feed.newest_item_title,
                quiet=feed.is_quiet(),
            )
            statuses.append(status)
        return statuses

    @check_argument_types
    def add(
        self,
        address: str,
        name: str | None = None,
        check: bool = True,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> FeedStatus:
        """Subscribe to a feed. Adding one again renames it and resets its health.

        Args:
            address: The URL of a feed, or of a site whose feed is to be found.
            name: The outlet name, which overrides the feed's title.
            check: Fetch the URL now, to find and validate the feed.
            timeout: The limit for each request, in seconds.

        Raises:
            InputError: The URL is invalid, or no Hindi feed was found there.
        """
        from newsmerge.ingestion.feeds.discovery import complete_url, find_feed

        url = complete_url(address)
        feed = Subscription(url, url)
        if check:
            try:
                (feed,), _ = self._run_tasks([partial(find_feed, url=url)], timeout)
            except InputError as error:
                raise InputError(f"{redact_secrets(url)}: {redact_secrets(str(error))}") from None
        feed = replace(feed, name=(name or "").strip() or None)
        (feed_id,) = self._add_subscription([feed], update_existing=True)
        return next(status for status in self.list() if status.id == feed_id)

    @check_argument_types
    def remove(self, *selectors: int | str) -> builtins.list[FeedStatus]:
        """Unsubscribe from the feeds with these ids, URLs or outlets. Their articles stay.

        Raises:
            NotFoundError: A selector matches no feed.
        """
        ids = {feed.id for feed in self._select_feeds(selectors)}
        removed = [status for status in self.list() if status.id in ids]
        with self._storage.write() as connection:
            feed_storage.remove_feeds(connection, ids)
        return removed

    @check_argument_types
    def import_opml(self, path: str | Path) -> Tally:
        """Subscribe to every feed of an OPML file, without fetching them.

        Raises:
            InputError: The file is not valid OPML.
        """
        from newsmerge.ingestion.feeds.discovery import complete_url
        from newsmerge.ingestion.feeds.opml import read_opml
        from newsmerge.services.ingest import Tally

        tally, feeds = Tally(), []
        for number, outline in enumerate(read_opml(path), 1):
            try:
                url = complete_url(outline.url)
                feeds.append(Subscription(url, url, outline.name))
            except InputError as error:
                tally.refusals.append(Refusal(f"{path} feed {number}", str(error)))
        tally.refused = len(tally.refusals)
        tally.new = len(self._add_subscription(feeds, update_existing=False))
        tally.known = len(feeds) - tally.new
        return tally

    def export_opml(self) -> bytes:
        """Return the feeds as OPML, without passwords and access tokens."""
        from newsmerge.ingestion.feeds.opml import render_opml

        return render_opml((strip_secrets(feed.url), feed.outlet) for feed in self._load_feeds())

    @check_argument_types
    def fetch(
        self,
        *selectors: int | str,
        pages: bool = True,
        force: bool = False,
        timeout: float = DEFAULT_TIMEOUT,
        per_host: int = DEFAULT_REQUESTS_PER_HOST,
        jobs: int | None = None,
    ) -> Fetched:
        """Poll feeds, and store new and corrected articles. A failing feed affects no other.

        Args:
            selectors: Ids, URLs or outlets of feeds. By default all feeds are polled.
            pages: Fetch the page of each teaser, and recheck recent pages for corrections.
            force: Ignore backoff and validators, and recheck all recent pages now.
            timeout: The limit for each request, in seconds.
            per_host: The number of concurrent requests to one host.
            jobs: The number of processes that cluster the articles.

        Raises:
            NotFoundError: There are no feeds, or a selector matches none.
            UsageError: An argument, or a proxy or certificate variable, is invalid.
        """
        from newsmerge.services.feed_outlets import apply_site_outlet, find_site_outlets
        from newsmerge.services.ingest import ingest_articles

        feeds = self._select_feeds(selectors)
        if not feeds:
            raise NotFoundError(NO_FEEDS_MESSAGE)
        with self._storage.read() as connection:
            seen = feed_storage.load_seen_entries(connection, math.inf if force else self.clock())

        async def poll_feed(poller: Poller, feed: Subscription) -> PollResult:
            poller = replace(poller, fetch_pages=pages, force=force)
            return await poller.poll_feed(feed, seen[feed.id])

        tasks = [partial(poll_feed, feed=feed) for feed in feeds]
        polls, sites = self._run_tasks(tasks, timeout, per_host)
        polled = {poll.feed.id: poll.feed for poll in polls}
        outlets = find_site_outlets(polled.get(feed.id, feed) for feed in self._load_feeds())
        items = (
            item for poll in polls for item in apply_site_outlet(poll.feed, poll.items, outlets)
        )
        tally = ingest_articles(self._storage, self._settings, items, jobs)
        # The state is saved last, so that after a crash the next poll reads the entries again.
        self._save_poll_state(polls, sites)
        statuses = {status.id: status for status in self.list()}
        results = [
            FeedResult(
                statuses[poll.feed.id],
                poll.outcome,
                sum(isinstance(item, Article) for item in poll.items),
                poll.missed_pages,
            )
            for poll in polls
            if poll.feed.id in statuses
        ]
        return Fetched(tally, results)

    def read_urls(
        self, urls: Iterable[str], source: str | None = None
    ) -> Iterator[Article | Refusal]:
        """Yield the articles of these pages and feeds, without subscribing to them."""
        from newsmerge.ingestion.feeds.discovery import read_url

        if tasks := [partial(read_url, url=url, source=source) for url in urls]:
            results, _ = self._run_tasks(tasks)
            for items in results:
                yield from items

    def _run_tasks(
        self,
        tasks: Sequence[Callable[[Poller], Awaitable[T]]],
        timeout: float = DEFAULT_TIMEOUT,
        per_host: int = DEFAULT_REQUESTS_PER_HOST,
    ) -> tuple[builtins.list[T], builtins.list[SiteState]]:
        """Run `tasks` concurrently. Return their results and the site states that changed."""
        import asyncio

        from newsmerge.ingestion.feeds.poller import Poller
        from newsmerge.ingestion.http.client import Client, run_coroutine
        from newsmerge.ingestion.http.page_fetcher import PageFetcher

        if not (timeout > 0 and per_host > 0):
            raise UsageError(f"`timeout` ({timeout}) and `per_host` ({per_host}) must be positive.")
        zone, now, sites = self._settings.zone, self.clock(), {}
        if self._storage.exists:
            with self._storage.read() as connection:
                sites = feed_storage.load_sites(connection)

        async def gather_results() -> tuple[list[T], list[SiteState]]:
            async with Client(timeout, per_host) as client:
                poller = Poller(PageFetcher(client, sites, now), zone, now)
                results = await asyncio.gather(*(task(poller) for task in tasks))
                return results, [*poller.page_fetcher.updated_sites.values()]

        return run_coroutine(gather_results())

    def _save_poll_state(self, polls: Iterable[PollResult], sites: Iterable[SiteState]) -> None:
        now = self.clock()
        with self._storage.write() as connection:
            feed_storage.save_sites(connection, sites, now)
            # A feed may have been removed or renamed during the poll.
            ids = {feed.id for feed in feed_storage.load_feeds(connection)}
            polls = [poll for poll in polls if poll.outcome != "skipped" and poll.feed.id in ids]
            feed_storage.save_feeds(connection, (poll.feed for poll in polls), exclude=["name"])
            feed_storage.save_seen_entries(connection, {p.feed.id: p.seen for p in polls}, now)
            listed = {poll.feed.id: poll.listed for poll in polls if poll.listed is not None}
            feed_storage.delete_stale_entries(connection, listed, now)

    def _add_subscription(
        self, feeds: Iterable[Subscription], update_existing: bool
    ) -> builtins.list[int]:
        """Return the ids of the feeds that were added or updated."""
        ids = []
        with self._storage.write() as connection:
            by_key = {make_feed_key(feed.url): feed for feed in feed_storage.load_feeds(connection)}
            for feed in feeds:
                key = make_feed_key(feed.url)
                if (existing := by_key.get(key)) is None:
                    ids.append(feed_storage.add_feed(connection, feed))
                    by_key[key] = feed
                elif update_existing:
                    name, title = feed.name or existing.name, existing.title or feed.title
                    updated = replace(feed, id=existing.id, name=name, title=title)
                    feed_storage.save_feeds(connection, [updated])
                    ids.append(existing.id)
        return ids

    def _load_feeds(self) -> builtins.list[Subscription]:
        if not self._storage.exists:
            return []
        with self._storage.read() as connection:
            return feed_storage.load_feeds(connection)

    def _select_feeds(self, selectors: Sequence[int | str]) -> builtins.list[Subscription]:
        """Return the feeds with these ids, URLs or outlets, or all feeds if none is given."""
        feeds = self._load_feeds()
        selected: dict[int, Subscription] = {}
        for selector in map(str, selectors):
            matches = [feed for feed in feeds if selector == str(feed.id)] or [
                feed
                for feed in feeds
                if selector.casefold() == (feed.outlet or "").casefold()
                or make_feed_key(selector)
                in map(make_feed_key, (feed.url, feed.typed, redact_secrets(feed.url)))
            ]
            if not matches:
                raise NotFoundError(
                    f"No feed matches {redact_secrets(selector)!r}. See `newsmerge feeds list`."
                )
            selected |= {feed.id: feed for feed in matches}
        return [*selected.values()] if selectors else feeds
