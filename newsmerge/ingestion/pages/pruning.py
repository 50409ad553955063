"""Remove what is not the article from a page: comments, appended articles and layout."""

import re
from functools import cache

from newsmerge.ingestion.markup.html_text import get_element_text
from newsmerge.ingestion.markup.xml_parser import Element
from newsmerge.ingestion.pages.metadata import MIN_HEADLINE_WORDS
from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.lang.word_lists import load_entries
from newsmerge.nlp.layout.article_end import is_end_marker
from newsmerge.nlp.topic_shift import is_topic_shift

_MIN_BODY_LENGTH = 120
_MAX_DATA_CELL_LENGTH = 200
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SENTENCE_END = re.compile(r"।|[\u0900-\u097f] ?[.|](?:\s|$)")
_COMMENT_NAME = re.compile(
    r"(?<![a-z])(?<!has-)(?<!no-)(?<!with-)(?:[Cc]omments?(?![a-z]|-(?:open|closed|enabled))"
    r"|commentlist|disqus|(?:reader|user)s?[-_]?(?:[Cc]omment|[Vv]iew|[Oo]pinion|[Rr]e[savp]))"
    r"|schema\.org/(?:User)?Comment"
)
_NEXT_ARTICLE_NAME = re.compile(r"next[-_]?(?:article|story|post|news)", re.IGNORECASE)
_ARTICLE_NAME = re.compile(
    r"(?:^|[\s_-])(?:article|story|post|news|khabar)(?:\s|$|[-_](?:item|box))"
)
_LAYOUT_NAME = re.compile(r"row|col|container|section|block|slide|card|wrap")
_EXPANDABLE_NAME = re.compile(
    r"(?:read|show|view)[-_]?more|more[-_]?(?:text|content)|full[-_]?(?:story|text|article|content)"
    r"|remaining|collaps|accordion|tab[-_]?pane|paywall|metered|premium"
    r"|(?:article|story)[-_]?(?:body|desc)",
    re.IGNORECASE,
)


@cache
def _load_expand_labels() -> frozenset[str]:
    return frozenset(map(normalize_text, load_entries("page_phrases", "expand buttons")))


def _get_names(element: Element) -> str:
    return " ".join(element.get(name, "") for name in ("class", "id", "itemprop", "itemtype"))


def is_expandable(element: Element) -> bool:
    """Return True for a hidden part of the article that a button or a script reveals."""
    # React streams a page's parts as hidden elements with ids such as `S:0`.
    if _EXPANDABLE_NAME.search(_get_names(element)) or element.get("id", "").startswith("S:"):
        return True
    for sibling in (element.getprevious(), element.getnext()):
        if (
            sibling is not None
            and normalize_text(sibling.text_content()[:60]) in _load_expand_labels()
        ):
            return not sibling.xpath("descendant-or-self::a[contains(@href, '/')]")
    return False


def prune_page(root: Element, headline: Element | None, is_live_blog: bool) -> None:
    """Remove everything after the article's end, and turn layout tables into blocks."""
    for element in root.xpath(
        "//nav | //figcaption | //template | //dialog | //footer[not(.//h1)]"
    ):
        element.drop_tree()
    _unwrap_layout_tables(root)
    containers = set() if headline is None else set(headline.iterancestors())
    has_started, body_length = headline is None or root not in containers, 0
    body_containers: set[Element] = set()
    removed: set[Element] = set()
    for element in list(root.iterdescendants("*")):
        if element is headline:
            has_started = True
        elif not has_started or element in removed or element.tag in ("script", "style"):
            continue
        elif body_length >= _MIN_BODY_LENGTH and (
            _starts_comments(element)
            or (not is_live_blog and _starts_article(element, headline, body_containers))
        ):
            _remove_from(element)
            return
        elif body_length and _is_comment_container(element):
            removed.update(element.iter())
            element.clear(keep_tail=True)
        else:
            own_text = "".join(element.xpath("text()"))
            if element.tag not in _HEADING_TAGS and _SENTENCE_END.search(own_text):
                body_length += len(own_text)
                body_containers.update(element.iterancestors())


def _is_comment_container(element: Element) -> bool:
    if _COMMENT_NAME.search(_get_names(element)):
        # A wrapper such as `story-and-comments` also contains the article's paragraphs.
        is_named_article = re.search("article|story|post|entry", element.get("class", ""))
        return not (is_named_article and element.find("p") is not None)
    # A titled box with a form to write in. The article's own container has paragraphs.
    return (
        element.tag in ("section", "aside", "div")
        and len(element) > 0
        and element[0].tag in _HEADING_TAGS
        and element.find("p") is None
        and bool(element.xpath("textarea | form//textarea | div/textarea"))
    )


def _starts_comments(element: Element) -> bool:
    """Return True for a heading that introduces comments or the next article."""
    return element.tag in _HEADING_TAGS and is_end_marker(get_element_text(element))


def _starts_article(
    element: Element, headline: Element | None, body_containers: set[Element]
) -> bool:
    """Return True if `element` begins another article, and is not a subheading of this one."""
    is_in_article = any(
        ancestor.tag == "article" and ancestor in body_containers
        for ancestor in (element.iterancestors() if element.tag in ("h1", "article") else ())
    )
    if element.tag == "article":
        has_headline = element.xpath(".//h1" if is_in_article else ".//h1 | .//h2 | .//h3")
        return bool(has_headline) and any(other.tag == "article" for other in body_containers)
    if element.tag == "h1" and len(get_element_text(element).split()) >= MIN_HEADLINE_WORDS:
        previous = element.getprevious()
        if previous is not None and previous.tag == "hr":
            return True
        is_in_body = element.getparent() in body_containers
        is_beside_headline = headline is not None and element.getparent() is headline.getparent()
        if not is_in_article and (not is_in_body or is_beside_headline):
            return True
    if headline is None or not (class_name := element.get("class")):
        return False
    # Infinite scrolling repeats the element that holds both the headline and the body.
    is_repeated = any(
        ancestor.get("class") == class_name and ancestor in body_containers
        for ancestor in headline.iterancestors(element.tag)
    )
    if is_repeated and element.find(f".//{headline.tag}") is not None:
        return True
    if is_repeated and not _LAYOUT_NAME.search(class_name) and element.xpath("h2 and p"):
        container = next(headline.iterancestors(element.tag))
        if is_topic_shift(get_element_text(container), get_element_text(element)):
            return True
    is_named = (is_repeated and _ARTICLE_NAME.search(class_name)) or _NEXT_ARTICLE_NAME.search(
        class_name
    )
    return bool(is_named and element.xpath("(.//h1 | .//h2 | .//h3) and .//p"))


def _remove_from(element: Element) -> None:
    """Remove `element` and everything that follows it in document order."""
    for node in (element, *element.iterancestors()):
        node.tail = None
        for sibling in list(node.itersiblings()):
            node.getparent().remove(sibling)
    element.drop_tree()


def _unwrap_layout_tables(root: Element) -> None:
    for table in root.xpath("//table"):
        cells = table.xpath("tr/td | */tr/td")
        if not (
            table.get("role") == "presentation"
            or table.xpath(".//h1 | .//h2 | .//table")
            or (not table.xpath(".//th") and any(map(_has_paragraphs, cells)))
        ):
            continue
        for cell in cells:
            link_length = sum(len(get_element_text(link)) for link in cell.iter("a"))
            if link_length > 0.7 * len(get_element_text(cell)) and cell.find(".//h1") is None:
                cell.clear()
        for element in table.xpath(". | tbody | thead | tfoot | tr | */tr | tr/* | */tr/*"):
            element.tag = "div"


def _has_paragraphs(cell: Element) -> bool:
    text = get_element_text(cell)
    return len(text) > _MAX_DATA_CELL_LENGTH or len(_SENTENCE_END.findall(text)) > 1
