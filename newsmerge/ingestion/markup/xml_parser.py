"""Parse the malformed XML that publishers serve. No external entity is ever loaded."""

import html
import re
from html.entities import html5
from typing import Any, NamedTuple

from lxml import etree

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.markup.tags import KNOWN_TAG

Element = Any

CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ROOT_TAG = re.compile(r"<(?:\w+:)?(rss|feed|RDF|urlset|sitemapindex|opml|html|body)[\s>/]", re.I)
_MAX_PROLOG_LENGTH = 100_000
_ENTITY_DECLARATION = re.compile(r"""<!ENTITY\s+(\w+)\s+(?:"([^"]*)"|'([^']*)')""")
_ENTITY_REFERENCE = re.compile(r"&(\w+);")
_MALFORMED_TOKEN = re.compile(
    r"(?P<verbatim><!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z))"
    rf"|(?i:{KNOWN_TAG.pattern})"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:(?P<entity>\w{1,40}|#\d{1,8}|#[xX][\da-fA-F]{1,6});)?"
    r"|<(?!/?[A-Za-z_][\w:.-]*(?:\s+[\w:.-]+\s*=[^<>]*|\s*/?)>|\?)|\]\]>",
    re.DOTALL,
)


class XmlDocument(NamedTuple):
    root: Element
    is_complete: bool
    """False if the text is truncated."""


def find_root_name(text: str) -> str | None:
    """Return the root tag, such as `rss` or `html`. Servers often print warnings before it."""
    match = _ROOT_TAG.search(text, 0, _MAX_PROLOG_LENGTH)
    return match[1].lower() if match else None


def parse_xml(text: str) -> XmlDocument:
    """Parse a feed, sitemap or OPML file. Unescaped HTML tags in it become text."""
    match = _ROOT_TAG.search(text, 0, _MAX_PROLOG_LENGTH)
    if match is None:
        raise InputError("the XML has no known root element")
    escaper = _TokenEscaper(text[: match.start()])
    body = _MALFORMED_TOKEN.sub(escaper, CONTROL_CHARACTER.sub("", text[match.start() :]))
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
    try:
        root = etree.fromstring(body.encode(), parser)
    except etree.XMLSyntaxError:
        root = None
    check_parser_limits(parser)
    if root is None:
        raise InputError("the XML is damaged")
    end_tag = re.search(rf"</(?:\w+:)?{match[1]}\s*>", body[-_MAX_PROLOG_LENGTH:])
    return XmlDocument(root, bool(end_tag) or not len(root))


def check_parser_limits(parser: Any) -> None:
    """Raise InputError if a recovering parser stopped at a limit, which it does silently."""
    messages = (error.message for error in parser.error_log)
    if any(re.search("Excessive depth|too big|too long|huge", message) for message in messages):
        raise InputError(
            f"elements are nested more than {limits.ELEMENT_DEPTH} deep, or one is too large"
        )


class _TokenEscaper:
    """Escapes bare `&` and `<` and HTML tags, and expands HTML and declared entities."""

    def __init__(self, prolog: str) -> None:
        self._entities: dict[str, str] = {}
        self._expanded_length = 0
        for name, double_quoted, single_quoted in _ENTITY_DECLARATION.findall(prolog):
            value = _ENTITY_REFERENCE.sub(
                lambda match: self._expand_entity(match[1]) or match[0],
                double_quoted or single_quoted,
            )
            self._entities[name] = html.unescape(value)

    def _expand_entity(self, name: str) -> str | None:
        self._expanded_length += len(self._entities.get(name, ""))
        if self._expanded_length > limits.ENTITY_CHARACTERS:
            raise InputError(
                f"its XML entities expand to more than {limits.ENTITY_CHARACTERS:,} characters"
            )
        return self._entities.get(name)

    def __call__(self, match: re.Match[str]) -> str:
        if match["verbatim"]:
            return match[0]
        text, name = match[0], match["entity"]
        if name and name.startswith("#"):
            text = html.unescape(text)
        elif name:
            text = self._expand_entity(name) or html5.get(f"{name};", text)
        return html.escape(CONTROL_CHARACTER.sub("", text))


def get_local_name(element: Element) -> str:
    """Return the lowercase tag without its namespace or prefix."""
    tag = element.tag
    return tag.rpartition("}")[2].rpartition(":")[2].lower() if isinstance(tag, str) else ""


def get_inner_markup(element: Element) -> str:
    """Return the content of `element` as HTML, with child elements under their local names."""
    pieces = [element.text or ""]
    for child in element:
        if name := get_local_name(child):
            attributes = "".join(
                f' {key}="{html.escape(value)}"'
                for key, value in child.items()
                if key in ("class", "hidden", "style")
            )
            pieces.append(f"<{name}{attributes}>{get_inner_markup(child)}</{name}>")
        pieces.append(child.tail or "")
    return "".join(pieces)
