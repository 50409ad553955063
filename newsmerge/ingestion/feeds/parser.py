"""Parse RSS, Atom, JSON Feed and news sitemaps.

feedparser is not used: it reads IST as UTC, and one truncated character garbles a whole feed.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from newsmerge.errors import InputError
from newsmerge.ingestion.feeds.entries import assign_linked_outlets, build_entry
from newsmerge.ingestion.feeds.timestamps import choose_published, infer_afternoon_times
from newsmerge.ingestion.markup.html_text import convert_html_to_text
from newsmerge.ingestion.markup.xml_parser import (
    Element,
    find_root_name,
    get_inner_markup,
    get_local_name,
    parse_xml,
)
from newsmerge.ingestion.readers.json_rows import is_json_feed
from newsmerge.ingestion.records import Record, RecordParser, Row
from newsmerge.model import Refusal
from newsmerge.urls import get_site_name, is_web_url, resolve_link

TRUNCATION_ERROR = "the feed is truncated; its complete items were read"

_ITEM_TAG_BY_ROOT = {"rss": "item", "rdf": "item", "feed": "entry", "urlset": "url"}
# `title`, `content` and `loc` of a media attachment, and Dublin Core's bibliographic `source`.
_IGNORED_TAG = re.compile(
    r"search\.yahoo\.com/mrss|itunes|sitemap-(?:image|video)|^(?:media|image):"
    r"|(?:purl\.org/dc/[^}]*\}|^dc(?:terms)?:)source$"
)
_TITLE_SEPARATOR = re.compile(r" [|:–—»-] |: |, ")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_LEADING_CHARACTERS = "\ufeff \t\r\n"


class NotNewsSitemapError(InputError):
    """The sitemap has no `news` elements."""


class SitemapLink(NamedTuple):
    url: str
    last_modified: str


@dataclass(slots=True)
class Feed:
    title: str | None
    entries: list[Record] = field(default_factory=list)
    sitemaps: list[SitemapLink] = field(default_factory=list)
    """The children of a sitemap index: news sitemaps first, and then the newest first."""
    is_complete: bool = True
    """False if the document is truncated."""

    def iter_rows(self, name: str, parser: RecordParser) -> Iterator[Row | Refusal]:
        """Yield the entries of a feed that was saved as the file `name`."""
        if self.sitemaps:
            raise InputError("this is an index of sitemaps, with no articles; use `feeds add`")
        now = datetime.now(UTC)
        infer_afternoon_times(self.entries, parser, now)
        for number, entry in enumerate(self.entries, 1):
            source = entry["source"] or self.title
            published = choose_published(entry, {}, parser, now)
            yield Row(f"{name} item {number}", entry | {"source": source, "published": published})
        if not self.is_complete:
            yield Refusal(name, TRUNCATION_ERROR)


def is_feed(text: str) -> bool:
    is_json = text.lstrip(_LEADING_CHARACTERS).startswith("{")
    return is_json or find_root_name(text) not in ("html", "body", None)


def parse_feed(text: str, url: str = "") -> Feed:
    """Parse a feed, resolving relative links against `url`. Dates stay strings.

    Raises:
        InputError: `text` is not a feed.
    """
    if (stripped := text.lstrip(_LEADING_CHARACTERS)).startswith("{"):
        try:
            value = json.loads(stripped, strict=False)
        except (ValueError, RecursionError):
            raise InputError("not a feed: the JSON is damaged or nested too deeply") from None
        if not is_json_feed(value):
            raise InputError("this is JSON, but not a JSON Feed")
        return parse_json_feed(value, url)
    root_name = find_root_name(text)
    if root_name == "opml":
        raise InputError("this is a list of feeds; add them with `feeds import`")
    if root_name == "sitemapindex":
        return _parse_sitemap_index(text, url)
    if root_name is None:
        raise InputError("this is not a feed")
    if root_name not in _ITEM_TAG_BY_ROOT:
        title = re.search(r"<title[^<>]*>([^<]{1,200})", text, re.IGNORECASE)
        detail = f" ({convert_html_to_text(title[1])!r})" if title else ""
        raise InputError(f"this is a web page{detail}, not a feed")
    return _parse_xml_feed(text, _ITEM_TAG_BY_ROOT[root_name], url)


def _parse_xml_feed(text: str, item_tag: str, url: str) -> Feed:
    root, is_complete = parse_xml(text)
    items = [element for element in root.iter() if get_local_name(element) == item_tag]
    if not is_complete:
        items = items[: len(re.findall(rf"</(?:\w+:)?{item_tag}\s*>", text))]
    if item_tag == "url":
        return Feed(None, _parse_sitemap_entries(items, url), is_complete=is_complete)
    channel = _Children(next((child for child in root if get_local_name(child) == "channel"), root))
    site_url, title = channel.get_link(url) or "", channel.get_plain_text("title")
    entries = [_parse_item(item, url or site_url) for item in items]
    assign_linked_outlets(entries, title, (url, site_url))
    return Feed(_parse_outlet_name(title, site_url or url), entries, is_complete=is_complete)


class _Children:
    """The child elements of `parents` by local name."""

    def __init__(self, *parents: Element) -> None:
        self._children: dict[str, list[Element]] = {}
        for parent in parents:
            for child in parent:
                if isinstance(child.tag, str) and not _IGNORED_TAG.search(child.tag):
                    self._children.setdefault(get_local_name(child), []).append(child)

    def get_elements(self, *names: str) -> list[Element]:
        return [child for name in names for child in self._children.get(name, ())]

    def get_text(self, *names: str) -> str:
        """Return the first non-empty value, without interpreting markup in it."""
        texts = ("".join(child.itertext()).strip() for child in self.get_elements(*names))
        return next(filter(None, texts), "")

    def iter_plain_texts(self, *names: str) -> Iterator[str]:
        markups = map(get_inner_markup, self.get_elements(*names))
        return filter(None, map(convert_html_to_text, markups))

    def get_plain_text(self, *names: str) -> str:
        return next(self.iter_plain_texts(*names), "")

    def get_link(self, base_url: str) -> str | None:
        links = [(element, element.text) for element in self.get_elements("origlink", "link")]
        links += [
            (element, element.get("href"))
            for element in self.get_elements("link")
            if element.get("rel", "alternate") == "alternate"
            and "html" in element.get("type", "html")
        ]
        for element, link in links:
            if link and link.strip():
                for node in reversed([element, *element.iterancestors()]):
                    base_url = resolve_link(base_url, node.get(_XML_BASE, "")) or base_url
                return resolve_link(base_url, link)
        return None


def _parse_item(item: Element, base_url: str) -> Record:
    children = _Children(item)
    permalinks = (
        resolve_link("", element.text or "")
        for element in children.get_elements("guid", "id")
        if element.get("isPermaLink") != "false"
    )
    sources = children.get_elements("source")
    is_atom_source = any(map(len, sources))
    source = (_Children(*sources) if is_atom_source else children).get_plain_text(
        "title" if is_atom_source else "source"
    )
    contents = children.iter_plain_texts(
        "encoded", "content", "fulltext", "full-text", "story", "body"
    )
    categories = (
        convert_html_to_text(element.get("label") or element.get("term") or element.text or "")
        for element in children.get_elements("category", "subject")
    )
    return build_entry(
        title=children.get_plain_text("title"),
        content=max(contents, key=len, default=""),
        summary=children.get_plain_text("description", "summary"),
        link=children.get_link(base_url) or next(filter(None, permalinks), None),
        source="" if is_web_url(source) else source,
        published=children.get_text(
            "pubdate", "published", "issued", "date", "updated", "modified"
        ),
        updated=children.get_text("updated", "modified", "updatedat", "lastmod"),
        guid=children.get_text("guid", "id"),
        categories=(name for name in categories if name and not is_web_url(name)),
    )


def _parse_sitemap_entries(items: list[Element], base_url: str) -> list[Record]:
    entries = []
    for children in map(_Children, items):
        if news_elements := children.get_elements("news"):
            news = _Children(*news_elements)
            publication = _Children(*news.get_elements("publication"))
            entry = build_entry(
                title=news.get_plain_text("title"),
                link=resolve_link(base_url, children.get_text("loc")),
                source=publication.get_plain_text("name"),
                published=news.get_text("publication_date") or children.get_text("lastmod"),
                updated=children.get_text("lastmod"),
            )
            entries.append(
                entry | {"own_source": True, "language": publication.get_text("language")}
            )
    if items and not entries:
        raise NotNewsSitemapError(
            "this sitemap lists a site's pages, not its news; look for a news sitemap"
        )
    return entries


def is_news_sitemap_url(url: str) -> bool:
    return "news" in url.split("/", 3)[-1].lower()


def _parse_sitemap_index(text: str, base_url: str) -> Feed:
    root, is_complete = parse_xml(text)
    sitemaps = [
        SitemapLink(url, children.get_text("lastmod"))
        for children in map(_Children, root)
        if (url := resolve_link(base_url, children.get_text("loc")))
    ]
    sitemaps.sort(
        key=lambda link: (is_news_sitemap_url(link.url), link.last_modified), reverse=True
    )
    return Feed(None, sitemaps=sitemaps, is_complete=is_complete)


def _get_json_string(item: Any, *keys: str) -> str:
    values = (item.get(key) for key in keys) if isinstance(item, dict) else ()
    values = (value[0] if isinstance(value, list) and value else value for value in values)
    text = next((str(value) for value in values if value and isinstance(value, str | int)), "")
    return text.encode(errors="replace").decode().strip()


def parse_json_feed(value: dict[str, Any], url: str = "") -> Feed:
    site_url = _get_json_string(value, "home_page_url")
    title = convert_html_to_text(_get_json_string(value, "title"))
    entries = [_parse_json_item(item, url or site_url) for item in value["items"]]
    assign_linked_outlets(entries, title, (url, site_url))
    return Feed(_parse_outlet_name(title, site_url or url), entries)


def _parse_json_item(item: Any, base_url: str) -> Record:
    # `content_text` may be `content_html` flattened, with its struck text.
    html_content = convert_html_to_text(_get_json_string(item, "content_html"))
    text_content = _get_json_string(item, "content_text")
    return build_entry(
        title=convert_html_to_text(_get_json_string(item, "title")),
        content=html_content if len(html_content) > 0.7 * len(text_content) else text_content,
        summary=convert_html_to_text(_get_json_string(item, "summary")),
        link=resolve_link(base_url, _get_json_string(item, "url", "external_url"))
        or resolve_link("", _get_json_string(item, "id")),
        published=_get_json_string(item, "date_published", "date_modified"),
        updated=_get_json_string(item, "date_modified"),
        guid=_get_json_string(item, "id"),
        categories=[_get_json_string(item, "tags")],
    )


def _parse_outlet_name(title: str, site_url: str) -> str | None:
    """Return the part of "Latest Hindi News | Nagar Sandesh" that the site's host spells."""
    host = get_site_name(site_url) or ""
    labels = host.split(".")[:-1]
    parts = (part for part in _TITLE_SEPARATOR.split(title) if part.isascii())
    names = (part for part in parts if re.sub(r"\W", "", part.lower()) in labels)
    # A feed without a title of its own may repeat its URL, with the secrets in it.
    return (None if is_web_url(title) else next(names, title)) or host or None
