"""Find a page's feeds, its redirect, and the next page of its article."""

import re

from newsmerge.ingestion.markup.html_text import parse_html
from newsmerge.ingestion.markup.xml_parser import Element
from newsmerge.urls import make_url_key, resolve_link

_FEED_TYPE = re.compile(r"(?:rss|atom)\+xml|feed\+json")
_FEED_PATH = re.compile(r"(?:\.rss|(?:rss|feed|atom)[^/]{0,40}\.xml|/feed/?|/rss/?)$")
_REFRESH = re.compile(r"""\s*(\d{1,4})[\d.]*\s*[;, ]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
_MAX_REDIRECT_DELAY = 10
_PAGE_NUMBER = re.compile(
    r"[?&](?:page|pg|paged|page_?no|page_?num(?:ber)?|p)=(\d{1,2})(?![^&])"
    r"|[/_-](?:page[/_-]?|p)?(\d{1,2})(?=(?:\.\w{3,5})?(?:\?|$))",
    re.IGNORECASE,
)


def find_feed_links(text: str, url: str) -> list[str]:
    """Return the feeds in a page's head, and then the links that look like feeds."""
    root = parse_html(text)
    links = [
        link.get("href")
        for link in root.xpath("//link[@href]")
        if _FEED_TYPE.search(link.get("type", "").lower())
    ]
    links += (link for link in root.xpath("//a/@href") if _FEED_PATH.search(link[-80:]))
    urls = (resolve_link(url, link) for link in links if not re.search(r"comments?\b", link))
    return list(dict.fromkeys(filter(None, urls)))


def find_refresh_target(root: Element, url: str) -> str | None:
    """Return the target of a `meta` refresh that redirects, and does not just reload."""
    for meta in root.xpath("//meta[@http-equiv][not(ancestor::noscript)]"):
        match = _REFRESH.match(meta.get("content", ""))
        if meta.get("http-equiv").lower() == "refresh" and match:
            target = resolve_link(url, match[2])
            if int(match[1]) <= _MAX_REDIRECT_DELAY and target != url:
                return target
    return None


def _split_page_number(url: str) -> tuple[str, int]:
    """Return the key of `url` without its page number, and that number."""
    key = make_url_key(url)
    matches = list(_PAGE_NUMBER.finditer(key))
    if not matches:
        return key, 1
    match = matches[-1]
    rest = key[match.end() :]
    if match[0].startswith("?") and rest:
        rest = f"?{rest[1:]}"
    return key[: match.start()] + rest, int(match[1] or match[2])


def find_next_page(root: Element, base_url: str, urls: set[str]) -> str | None:
    """Return the link that is one of the page's `urls` with the next page number.

    `rel="next"` alone is no evidence, since blogs use it for the next post.
    """
    # A number at the end of the page's own URL may be an article id, so only a marked link counts.
    first_pages = {(make_url_key(url), 2) for url in urls}
    later_pages = {(key, number + 1) for key, number in map(_split_page_number, urls)}
    for element in root.xpath("//link[@rel = 'next'][@href] | //a[@href]"):
        href = element.get("href")
        if not re.search(r"\d", href[-40:]) or not (target := resolve_link(base_url, href)):
            continue
        page = _split_page_number(target)
        is_marked = element.get("rel") == "next" or element.text_content().strip() == str(page[1])
        if page in first_pages or (page in later_pages and (is_marked or "page" in href)):
            return target
    return None
