"""Fetch article pages, obeying robots.txt, Crawl-delay and Retry-After."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import httpx
from protego import Protego

from newsmerge.errors import InputError, NewsmergeError
from newsmerge.ingestion.http.addresses import get_origin, parse_web_url
from newsmerge.ingestion.http.client import USER_AGENT, Client, FetchResponse
from newsmerge.ingestion.http.errors import FetchError, PostponedError, UnreachableError
from newsmerge.ingestion.pages.metadata import compute_title_overlap
from newsmerge.ingestion.pages.parser import MetaRefreshError, NoArticleError, parse_page
from newsmerge.ingestion.records import Record
from newsmerge.poll_state import DAY, MIN_BACKOFF, SiteState
from newsmerge.urls import make_url_key

T = TypeVar("T")

MAX_ARTICLE_PAGES = 20

_MAX_REFRESHES = 3
_MAX_CONSECUTIVE_TIMEOUTS = 3
_MAX_QUEUE_SECONDS = 120
_MAX_ROBOTS_LENGTH = 512 * 1024


@dataclass(frozen=True, slots=True)
class FetchedArticle:
    record: Record
    error: InputError | None = None
    """Why a later page is missing. The record is then marked as a teaser."""


class PageFetcher:
    def __init__(self, client: Client, sites: Mapping[str, SiteState], now: float) -> None:
        self.client = client
        self.updated_sites: dict[str, SiteState] = {}
        """The states to save for the next poll."""
        self._stored_sites = sites
        self._now = now
        self._robots_tasks: dict[tuple[str, str], Awaitable[Protego]] = {}
        self._article_tasks: dict[tuple[str, str], Awaitable[FetchedArticle]] = {}
        self._semaphores = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(client.requests_per_host)
        )
        self._next_request_times: dict[str, float] = {}
        self._timeout_counts = Counter[str]()
        self._parser_lock = asyncio.Lock()

    async def parse_response(self, parser: Callable[[str, str], T], response: FetchResponse) -> T:
        """Call `parser(text, url)` in a thread, so that other requests do not time out."""
        try:
            async with self._parser_lock:
                return await asyncio.to_thread(lambda: parser(response.decode_text(), response.url))
        except NewsmergeError:
            raise
        except Exception as error:
            # A parser's failure on one untrusted page must not end the poll.
            raise InputError(f"cannot be parsed ({type(error).__name__})") from error

    async def fetch_article(self, url: str, trusted_url: str) -> FetchedArticle:
        """Return the article at `url`. It is fetched once, however many feeds list it."""

        async def fetch() -> FetchedArticle:
            return await self.read_article(await self.get(url, trusted_url), trusted_url)

        key = (get_origin(parse_web_url(trusted_url)), url)
        if key not in self._article_tasks:
            self._article_tasks[key] = asyncio.ensure_future(fetch())
        return await self._article_tasks[key]

    async def read_article(self, response: FetchResponse, trusted_url: str) -> FetchedArticle:
        """Return the article that starts in `response`, following refreshes and later pages."""
        for _ in range(_MAX_REFRESHES):
            try:
                page = await self.parse_response(parse_page, response)
                break
            except MetaRefreshError as refresh:
                response = await self.get(refresh.target, trusted_url)
        else:
            raise FetchError(f"more than {_MAX_REFRESHES} meta refresh redirects")

        record, next_url = page.record, page.next_page_url
        first_key = make_url_key(response.url)
        lines, visited = record["text"].split("\n"), {first_key}
        error = None
        while next_url and make_url_key(next_url) not in visited:
            visited.add(make_url_key(next_url))
            try:
                if len(visited) > MAX_ARTICLE_PAGES:
                    raise InputError(f"the article has more than {MAX_ARTICLE_PAGES} pages")
                response = await self.get(next_url, trusted_url)
                page = await self.parse_response(partial(parse_page, min_length=1), response)
            except NoArticleError:
                break
            except InputError as page_error:
                error = page_error
                break
            # `/news/7` may link to `/news/8`, which is another article.
            is_numbered_id = not make_url_key(next_url).startswith(first_key)
            if (
                is_numbered_id
                and compute_title_overlap(record["title"], page.record["title"]) < 0.8
            ):
                break
            known_lines = set(lines)
            lines += (line for line in page.record["text"].split("\n") if line not in known_lines)
            next_url = page.next_page_url
        is_teaser = record["teaser"] or error is not None
        return FetchedArticle(record | {"text": "\n".join(lines), "teaser": is_teaser}, error)

    async def get(self, url: str, trusted_url: str) -> FetchResponse:
        """Fetch `url` if the crawl policy of each site on the way allows it."""
        origin = get_origin(parse_web_url(url))

        async def check_request(target: httpx.URL) -> None:
            nonlocal origin
            origin = get_origin(target)
            await self._enforce_crawl_policy(target, trusted_url)

        # Requests queue here and not in the client, so that a 429 stops those that still wait.
        async with self._semaphores[origin]:
            try:
                response = await self.client.get(url, trusted_url, before_request=check_request)
            except FetchError as error:
                self._timeout_counts[origin] += isinstance(error, UnreachableError)
                self._record_pause(origin, error)
                raise
        self._timeout_counts[origin] = 0
        return response

    async def get_robots(self, url: httpx.URL, trusted_url: str) -> Protego:
        origin = get_origin(url)
        key = (get_origin(parse_web_url(trusted_url)), origin)
        if key not in self._robots_tasks:
            self._robots_tasks[key] = asyncio.ensure_future(self._load_robots(origin, trusted_url))
        return await self._robots_tasks[key]

    def _get_site(self, origin: str) -> SiteState:
        return self.updated_sites.get(origin) or self._stored_sites.get(origin) or SiteState(origin)

    def _record_pause(self, origin: str, error: FetchError) -> None:
        if error.status == 429 or error.retry_after is not None:
            delay = MIN_BACKOFF if error.retry_after is None else error.retry_after
            site = replace(self._get_site(origin), paused_until=self._now + delay)
            self.updated_sites[origin] = site

    async def _enforce_crawl_policy(self, url: httpx.URL, trusted_url: str) -> None:
        origin = get_origin(url)
        if self._get_site(origin).paused_until > self._now:
            raise PostponedError(f"{url.host} asked for a pause between requests")
        if self._timeout_counts[origin] >= _MAX_CONSECUTIVE_TIMEOUTS:
            raise PostponedError(f"{url.host} is not responding")
        robots = await self.get_robots(url, trusted_url)
        if not robots.can_fetch(f"{origin}{url.raw_path.decode()}", USER_AGENT):
            raise FetchError("the site's robots.txt does not allow it")
        delay = min(max(0.0, robots.crawl_delay(USER_AGENT) or 0.0), DAY)
        now = time.monotonic()
        request_time = max(self._next_request_times.get(origin, 0.0), now)
        if request_time > max(now, self.client.start_time + _MAX_QUEUE_SECONDS):
            raise PostponedError(f"{url.host} asks for {delay:g} s between pages")
        self._next_request_times[origin] = request_time + delay
        await asyncio.sleep(request_time - now)

    async def _load_robots(self, origin: str, trusted_url: str) -> Protego:
        if (site := self._get_site(origin)).robots_read > self._now - DAY:
            return Protego.parse(site.robots)
        try:
            text = (await self.client.get(f"{origin}/robots.txt", trusted_url)).decode_text()
        except FetchError as error:
            # RFC 9309: a missing file allows everything, and a server error allows nothing.
            self._record_pause(origin, error)
            if error.status is None:
                raise
            if error.status == 429 or error.status >= 500:
                raise FetchError(f"robots.txt cannot be read: {error}") from None
            text = ""
        text = text[:_MAX_ROBOTS_LENGTH]
        site = replace(self._get_site(origin), robots=text, robots_read=self._now)
        self.updated_sites[origin] = site
        return Protego.parse(text)
