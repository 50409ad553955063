"""Find the feed or the article at a URL that the user entered."""

import re
from contextlib import suppress

from newsmerge.errors import InputError
from newsmerge.ingestion.feeds.loader import load_feed
from newsmerge.ingestion.feeds.parser import is_feed, is_news_sitemap_url
from newsmerge.ingestion.feeds.poller import Poller
from newsmerge.ingestion.http.addresses import parse_web_url
from newsmerge.ingestion.http.client import FetchResponse
from newsmerge.ingestion.http.errors import FetchError
from newsmerge.ingestion.pages.links import find_feed_links
from newsmerge.ingestion.records import RecordParser, logger, require_hindi
from newsmerge.model import Article, Refusal
from newsmerge.poll_state import Subscription
from newsmerge.urls import get_site_name, is_article_url, redact_secrets

_COMMON_FEED_PATHS = ("/feed/", "/rss.xml", "/feed.xml", "/rss", "/news-sitemap.xml")
_MAX_CANDIDATES = 4
_URL_WITHOUT_SCHEME = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?]\S*)?|localhost(?::\d+)?\S*")


def complete_url(text: str) -> str:
    """Return `site.example` or `feed://site.example/rss` as an https URL.

    Raises:
        InputError: `text` is not a web URL.
    """
    url = re.sub(r"^feed:(?://)?", "", text.strip(), flags=re.IGNORECASE)
    if _URL_WITHOUT_SCHEME.fullmatch(url):
        url = f"https://{url}"
    parse_web_url(url)
    return url


async def find_feed(poller: Poller, url: str) -> Subscription:
    """Return the feed at `url`, or the first working feed of the site at `url`."""
    fetcher = poller.page_fetcher

    async def build_subscription(feed_url: str, response: FetchResponse) -> Subscription:
        loaded = await load_feed(fetcher, poller.record_parser, response, url)
        return Subscription(response.permanent_url or feed_url, url, title=loaded.feed.title)

    async def try_candidates(candidates: list[str]) -> Subscription | None:
        for candidate in candidates:
            try:
                return await build_subscription(candidate, await fetcher.client.get(candidate, url))
            except InputError as error:
                if isinstance(error, FetchError) and error.status == 429:
                    raise
        return None

    response = await fetcher.client.get(url, url)
    if is_feed(response.decode_text()):
        return await build_subscription(url, response)
    site_url = parse_web_url(response.url)
    links = await fetcher.parse_response(find_feed_links, response)
    common_urls = [str(site_url.join(path)) for path in _COMMON_FEED_PATHS]
    subscription = await try_candidates(links[:_MAX_CANDIDATES] + common_urls)
    if subscription is None:
        with suppress(FetchError):
            robots = await fetcher.get_robots(site_url, url)
            sitemaps = sorted(robots.sitemaps, key=is_news_sitemap_url, reverse=True)
            subscription = await try_candidates(sitemaps[:_MAX_CANDIDATES])
    if subscription is None:
        raise InputError("this is a web page, and no Hindi feed was found on its site")
    return subscription


async def read_url(poller: Poller, url: str, source: str | None) -> list[Article | Refusal]:
    """Return the article on a page, or the articles of a feed without subscribing to it."""
    location, fetcher = redact_secrets(url), poller.page_fetcher
    try:
        response = await fetcher.get(url, url)
        if is_feed(response.decode_text()):
            loaded = await load_feed(fetcher, poller.record_parser, response, url)
            feed = Subscription(url, url, source, loaded.feed.title)
            result = await poller.collect_articles(feed, loaded.feed, {})
            if errors := result.missed_pages:
                logger.warning("%s: %d stored as teasers: %s", location, len(errors), errors[0])
            return result.items + [Refusal(location, str(error)) for error in loaded.errors]
        if not is_article_url(response.url):
            raise InputError("this is a site's home page; `feeds add` finds its feed")
        fetched = await fetcher.read_article(response, url)
        if fetched.error:
            logger.warning("%s: a later page was not read: %s", location, fetched.error)
        record = fetched.record | {"url": url, "source": source or fetched.record["source"]}
        parser = RecordParser(poller.zone, get_site_name(response.url))
        return list(require_hindi([parser.parse_record(location, record)]))
    except InputError as error:
        return [Refusal(location, redact_secrets(str(error)))]
