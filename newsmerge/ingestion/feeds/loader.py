"""Load a fetched feed, with all the sitemaps of an index."""

import asyncio
from dataclasses import dataclass, field

from newsmerge.errors import InputError
from newsmerge.ingestion.feeds.parser import (
    TRUNCATION_ERROR,
    Feed,
    NotNewsSitemapError,
    SitemapLink,
    parse_feed,
)
from newsmerge.ingestion.http.client import FetchResponse
from newsmerge.ingestion.http.errors import FetchError
from newsmerge.ingestion.http.page_fetcher import PageFetcher
from newsmerge.ingestion.records import RecordParser
from newsmerge.ingestion.script_detection import (
    detect_related_language,
    diagnose_encoding_damage,
    is_hindi,
)
from newsmerge.poll_state import DAY
from newsmerge.urls import redact_secrets

MAX_SITEMAPS = 500

_MAX_INDEX_DEPTH = 3
_MIN_ENTRIES_FOR_LANGUAGE_CHECK = 5
_LAST_MODIFIED_MARGIN = 2 * DAY


@dataclass(slots=True)
class LoadedFeed:
    feed: Feed
    errors: list[FetchError] = field(default_factory=list)
    """One for each sitemap that could not be read."""


async def load_feed(
    fetcher: PageFetcher,
    parser: RecordParser,
    response: FetchResponse,
    trusted_url: str,
    last_success: float | None = None,
) -> LoadedFeed:
    """Parse `response`. Sitemaps last modified well before `last_success` are not fetched again.

    Raises:
        InputError: The response is no feed, it has no Hindi, or none of its sitemaps is readable.
    """
    loaded = LoadedFeed(await fetcher.parse_response(parse_feed, response))
    if loaded.feed.sitemaps:
        await _load_sitemaps(fetcher, parser, loaded, trusted_url, last_success)
    entries = loaded.feed.entries
    texts = [f"{entry['title']} {entry['text']}" for entry in entries if entry["text"]]
    # A Hindi sitemap may have only the English titles that are written for search engines.
    is_declared_hindi = any(entry.get("language") == "hi" for entry in entries)
    if len(texts) >= _MIN_ENTRIES_FOR_LANGUAGE_CHECK and not is_declared_hindi:
        sample = " ".join(texts[:100])
        if (language := detect_related_language(sample)) and not any(map(is_hindi, texts[::2])):
            raise InputError(f"the feed is in {language}, and contains no Hindi")
        if not any(map(is_hindi, texts)):
            raise InputError(diagnose_encoding_damage(sample) or "the feed contains no Hindi")
    return loaded


async def _load_sitemaps(
    fetcher: PageFetcher,
    parser: RecordParser,
    loaded: LoadedFeed,
    trusted_url: str,
    last_success: float | None,
) -> None:
    # Bounds the response bodies that wait in memory for the parser.
    semaphore = asyncio.Semaphore(fetcher.client.requests_per_host)

    async def load_sitemap(url: str) -> Feed | InputError:
        try:
            async with semaphore:
                response = await fetcher.client.get(url, trusted_url)
                return await fetcher.parse_response(parse_feed, response)
        except InputError as error:
            return error

    def may_have_changed(link: SitemapLink) -> bool:
        modified = parser.parse_optional_time(link.last_modified)
        if not (modified and last_success):
            return True
        return modified.timestamp() > last_success - _LAST_MODIFIED_MARGIN

    links, visited = loaded.feed.sitemaps, set[str]()
    not_news_error = None
    has_news_sitemap = False
    for _ in range(_MAX_INDEX_DEPTH):
        # The first link is always read, since some indexes never update `lastmod`.
        changed = [link.url for link in (*links[:1], *filter(may_have_changed, links[1:]))]
        urls = [url for url in dict.fromkeys(changed) if url not in visited]
        if len(visited) + len(urls) > MAX_SITEMAPS:
            urls = urls[: MAX_SITEMAPS - len(visited)]
            message = f"the index lists more than {MAX_SITEMAPS} sitemaps; follow its news sitemap"
            loaded.errors.append(FetchError(message))
        visited.update(urls)
        links = []
        for url, result in zip(urls, await asyncio.gather(*map(load_sitemap, urls)), strict=True):
            if isinstance(result, NotNewsSitemapError):
                not_news_error = result
            elif isinstance(result, InputError):
                loaded.errors.append(_build_sitemap_error(url, result))
            else:
                has_news_sitemap = has_news_sitemap or not result.sitemaps
                loaded.feed.entries += result.entries
                links += result.sitemaps
                if not result.is_complete:
                    loaded.errors.append(_build_sitemap_error(url, InputError(TRUNCATION_ERROR)))
    if not has_news_sitemap and (error := next(iter(loaded.errors), not_news_error)):
        raise error


def _build_sitemap_error(url: str, error: InputError) -> FetchError:
    message = f"sitemap {redact_secrets(url)} failed: {error}"
    if isinstance(error, FetchError) and (error.status == 429 or error.retry_after is not None):
        return FetchError(message, 429, error.retry_after)
    return FetchError(message)
