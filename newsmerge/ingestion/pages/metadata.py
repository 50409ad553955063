"""Read a page's headline, outlet, URL and dates from its markup and its JSON-LD."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from newsmerge.ingestion.markup.html_text import convert_html_to_text
from newsmerge.ingestion.markup.xml_parser import Element
from newsmerge.ingestion.records import Record
from newsmerge.ingestion.script_detection import is_hindi
from newsmerge.lang.hi.tokenizer import build_word_set, tokenize_words
from newsmerge.lang.word_lists import load_entries
from newsmerge.urls import get_site_name, is_article_url, resolve_link

MIN_HEADLINE_WORDS = 4

_TITLE_SEPARATOR = re.compile(r" [|–—-] |\s?[|!:]\s")
_SITE_SUFFIX = re.compile(r" [|–—-] [^|–—-]{1,40}$")
_STATUS_CODE = re.compile(r"[45]\d\d")
_IN_MASTHEAD = (
    ".//a[@href = '/'] or ancestor::a[@href = '/'] or not(ancestor::article | ancestor::main)"
    " and ancestor-or-self::*[self::header or self::nav or self::footer or self::aside"
    " or @role = 'banner' or not(self::body or self::html) and (contains(@class, 'masthead')"
    " or contains(@class, 'site-title') or contains(@class, 'logo') or @id = 'header')]"
)


class Headline(NamedTuple):
    text: str
    element: Element | None
    """The heading that shows it, if any."""


def compute_title_overlap(title_a: str, title_b: str) -> float:
    """Return the share of the shorter title's words that the other title has."""
    words_a, words_b = set(tokenize_words(title_a)), set(tokenize_words(title_b))
    return len(words_a & words_b) / max(min(len(words_a), len(words_b)), 1)


class PageMetadata:
    def __init__(self, root: Element, url: str) -> None:
        self._root = root
        self._nodes = list(_iter_linked_data(root))
        self.article = next((node for node in self._nodes if _is_article_node(node)), {})
        """The JSON-LD node of the article, or an empty dictionary."""
        self.tab_title = self._find_text("//head/title | /html/body/title")
        self.base_url = resolve_link(url, self._find_text("//base/@href")) or url
        shared_url = resolve_link(self.base_url, self._find_meta("og:url")) or ""
        canonical_link = self._find_text("//link[@rel = 'canonical']/@href")
        self.url = (
            resolve_link(self.base_url or shared_url, canonical_link)
            or shared_url
            or resolve_link(self.base_url, self._get_string(self.article.get("url")))
            or ""
        )

    def _find_text(self, path: str) -> str:
        nodes = self._root.xpath(path)
        texts = (node if isinstance(node, str) else node.text_content() for node in nodes)
        return next(filter(None, (" ".join(text.split()) for text in texts)), "")

    def _find_meta(self, *names: str) -> str:
        paths = (
            f"//meta[@property = '{name}' or @name = '{name}' or @itemprop = '{name}']/@content"
            for name in names
        )
        return next(filter(None, map(self._find_text, paths)), "")

    def _get_string(self, value: Any) -> str:
        """Return a JSON-LD string, or the name of a node, which may be a reference by `@id`."""
        value = value[0] if isinstance(value, list) and value else value
        node_id = value.get("@id") if isinstance(value, dict) else value
        targets = (node for node in self._nodes if node_id and node.get("@id") == node_id)
        if isinstance(value, dict) or self._is_reference(value):
            nodes = [value, *targets] if isinstance(value, dict) else targets
            value = next(filter(None, (node.get("name") for node in nodes)), None)
        return value if isinstance(value, str) else ""

    @staticmethod
    def _is_reference(value: Any) -> bool:
        return isinstance(value, str) and bool(re.fullmatch(r"(?:https?://\S*)?#\S+", value))

    def build_record(self) -> Record:
        """Return every field except the title and the text."""
        return {
            "source": self._find_meta("og:site_name")
            or self._get_string(self.article.get("publisher"))
            or get_site_name(self.url),
            "url": self.url if self.url and is_article_url(self.url) else None,
            "published": self._find_meta("article:published_time", "datePublished", "pubdate")
            or self._get_string(self.article.get("datePublished"))
            or self._find_text("(//article//time/@datetime)[1]"),
            "updated": self._find_meta("article:modified_time", "dateModified")
            or self._get_string(self.article.get("dateModified")),
            "category": self._find_meta("article:section")
            or self._get_string(self.article.get("articleSection")),
        }

    def find_headline(self) -> Headline:
        """Return the first heading that is the article's. Other titles are written for search."""
        declared = self._find_meta("og:title") or self._get_string(self.article.get("headline"))
        fallback = _SITE_SUFFIX.sub("", convert_html_to_text(declared or self.tab_title))
        headings = [
            Headline(" ".join(" ".join(element.itertext()).split()), element)
            for element in self._root.iter("h1", "h2")
        ]
        best, best_rank = Headline(fallback, None), (False, False, False, False)
        for heading in headings:
            element: Element = heading.element
            is_long = len(heading.text.split()) >= MIN_HEADLINE_WORDS
            is_declared = heading.text == fallback or (
                is_long and compute_title_overlap(heading.text, fallback) >= 0.6
            )
            is_masthead = element.xpath(f"boolean({_IN_MASTHEAD})")
            is_body_h1 = element.tag == "h1" and not is_masthead and (is_long or not fallback)
            is_only_hindi_title = element.tag == "h1" and is_long and not is_hindi(fallback)
            # The first `h1` of the body outranks a match: scrolling may change the tab title.
            rank = (
                is_body_h1,
                is_body_h1 and is_declared and bool(element.xpath("ancestor::article")),
                is_declared and bool(declared or not is_body_h1),
                is_only_hindi_title,
            )
            if heading.text and rank > best_rank:
                best, best_rank = heading, rank
        return best

    def is_error_page(self, headline: str) -> bool:
        """Return True if the title is an HTTP error, and not a headline that resembles one."""
        titles = [self.tab_title, headline]
        parts = [part for title in titles for part in _TITLE_SEPARATOR.split(title)]
        if not any(map(_is_error_title, parts)):
            return False
        return not any(
            len(part.split()) >= MIN_HEADLINE_WORDS
            and is_hindi(part)
            and not _is_error_title(part)
            and part in self.tab_title
            for part in _TITLE_SEPARATOR.split(headline)
        )

    def get_declared_body(self) -> str:
        return convert_html_to_text(self._get_string(self.article.get("articleBody")))

    def is_paywalled(self) -> bool:
        return str(self.article.get("isAccessibleForFree")).lower() == "false"


@cache
def _load_error_titles() -> tuple[frozenset[tuple[str, ...]], frozenset[str]]:
    """Return the error titles without their filler words, and those words."""
    fillers = build_word_set(load_entries("page_phrases", "error fillers"))
    titles = map(tokenize_words, load_entries("page_phrases", "error titles"))
    return frozenset(tuple(w for w in title if w not in fillers) for title in titles), fillers


def _is_error_title(text: str) -> bool:
    titles, fillers = _load_error_titles()
    tokens = tokenize_words(text)
    words = (token for token in tokens if not (token in fillers or _STATUS_CODE.fullmatch(token)))
    return bool(tokens) and tuple(words) in titles


def _is_article_node(node: dict[str, Any]) -> bool:
    return bool(re.search("Article|Posting", str(node.get("@type"))))


def _iter_linked_data(root: Element) -> Iterator[dict[str, Any]]:
    for script in root.xpath("//script[@type = 'application/ld+json']/text()"):
        with suppress(ValueError, RecursionError):
            value = json.loads(script, strict=False)
            for item in value if isinstance(value, list) else [value]:
                nodes = item.get("@graph", item) if isinstance(item, dict) else ()
                for node in nodes if isinstance(nodes, list) else [nodes]:
                    if isinstance(node, dict):
                        yield node
