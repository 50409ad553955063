"""Extract the article of a web page."""

import re
import warnings
from dataclasses import dataclass

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.markup.html_text import parse_html
from newsmerge.ingestion.markup.visibility import remove_invisible_elements
from newsmerge.ingestion.markup.xml_parser import Element
from newsmerge.ingestion.pages.embedded_state import find_embedded_body
from newsmerge.ingestion.pages.links import find_next_page, find_refresh_target
from newsmerge.ingestion.pages.metadata import PageMetadata
from newsmerge.ingestion.pages.pruning import is_expandable, prune_page
from newsmerge.ingestion.records import Record
from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.nlp.publisher_notices import has_paywall_prompt, is_retraction_notice

_MIN_TEXT_LENGTH = 50
_MAX_REDIRECT_NOTICE_LENGTH = 300
_MAX_PAYWALLED_LENGTH = 1000
_MAX_LINES_BEFORE_HEADLINE = 12
_TABLE_RULE = re.compile(r"^\|(?:-+\|)+ *\n", re.MULTILINE)


class MetaRefreshError(InputError):
    """The page has no article, and redirects to `target`."""

    def __init__(self, target: str) -> None:
        super().__init__("the page only redirects to another page")
        self.target = target


class NoArticleError(InputError):
    """The page has too little text to be an article."""


@dataclass(frozen=True, slots=True)
class Page:
    record: Record
    next_page_url: str | None = None


def parse_page(text: str, url: str = "", min_length: int = _MIN_TEXT_LENGTH) -> Page:
    """Return the article in the HTML `text`, which was fetched from `url` if that is given.

    Raises:
        InputError: The page is an error page, a redirect or too large, or its article is shorter
            than `min_length`.
    """
    root = parse_html(text)
    if root.xpath("count(//*)") > limits.PAGE_ELEMENTS:
        raise InputError(f"the page has more than {limits.PAGE_ELEMENTS:,} elements")
    metadata = PageMetadata(root, url)
    refresh_target = find_refresh_target(root, url)
    own_urls = {url or metadata.url, metadata.url} - {""}
    next_page_url = find_next_page(root, metadata.base_url or metadata.url, own_urls)

    # Some sites hide the whole page until a script has run.
    remove_invisible_elements(
        root, lambda element: is_expandable(element) or _contains_whole_article(root, element)
    )
    title, heading = metadata.find_headline()
    if metadata.is_error_page(title):
        raise InputError(f"this is an error page ({(metadata.tab_title or title)[:80]!r})")
    alternatives = [metadata.get_declared_body(), find_embedded_body(root, title)]
    prune_page(root, heading, "LiveBlog" in str(metadata.article.get("@type")))
    body = _choose_body(_extract_body(root, title), max(alternatives, key=len))

    if refresh_target and len(body) < _MAX_REDIRECT_NOTICE_LENGTH:
        raise MetaRefreshError(refresh_target)
    if len(body) < min_length and not is_retraction_notice(body):
        raise NoArticleError("no article was found on the page")
    is_preview = metadata.is_paywalled() and (
        len(body) < _MAX_PAYWALLED_LENGTH or has_paywall_prompt(body[-300:])
    )
    record = metadata.build_record() | {"title": title, "text": body, "teaser": is_preview}
    return Page(record, next_page_url)


def _contains_whole_article(root: Element, element: Element) -> bool:
    count = element.xpath("count(.//h1)")
    return bool(count and element.find(".//p") is not None and count == root.xpath("count(//h1)"))


def _extract_body(root: Element, title: str) -> str:
    with warnings.catch_warnings():
        # trafilatura imports urllib3's SOCKS module, which warns about an unneeded package.
        warnings.filterwarnings("ignore", "SOCKS support in urllib3")
        from trafilatura import extract

    lines = _TABLE_RULE.sub("", extract(root, include_comments=False) or "").split("\n")
    # Breadcrumbs and the headline precede the article.
    title_key = normalize_text(title).replace(" ", "")
    for index, line in enumerate(lines[:_MAX_LINES_BEFORE_HEADLINE]):
        if normalize_text(line).replace(" ", "") == title_key:
            return "\n".join(lines[index + 1 :])
        if line.endswith("।"):
            break
    return "\n".join(lines)


def _choose_body(visible: str, embedded: str) -> str:
    """Prefer the text in the page's data only if the markup lacks much of it."""
    if is_retraction_notice(visible):
        return visible
    visible_words, embedded_words = visible.split(), embedded.split()
    is_continuation = embedded_words[: len(visible_words)] == visible_words and "\n" in embedded
    is_much_longer = len(embedded) > (1.3 if is_continuation else 2) * len(visible)
    return (
        embedded
        if is_much_longer or (is_continuation and visible_words == embedded_words)
        else visible
    )
