"""Convert HTML to the text that a reader sees."""

import html
import re

from lxml import etree
from lxml.html import HTMLParser, document_fromstring

from newsmerge.errors import InputError
from newsmerge.ingestion.markup.tags import BLOCK_TAGS, ENTITY, KNOWN_TAG, NON_TEXT_TAGS
from newsmerge.ingestion.markup.visibility import remove_invisible_elements
from newsmerge.ingestion.markup.xml_parser import CONTROL_CHARACTER, Element, check_parser_limits

_MAX_ESCAPE_DEPTH = 3
# A tag, a tag that the end of a summary cuts off, or a `<` that starts neither.
_ANGLE_TOKEN = re.compile(
    r"""(?P<tag></?(?P<name>[a-zA-Z][\w:-]*+)(?:[^<>=]++|=\s*"[^"]*"|=\s*'[^']*'|=){0,200}+>)"""
    r"|(?P<removed><!--.*?(?:-->|\Z)|<[a-z]+ [a-z]+=[^<>]*\Z|<!\[CDATA\[|\]\]>|<[!?][^<>]*>)|<",
    re.DOTALL,
)
# Sites mix real line breaks with tags, so one after a full stop, or an empty line, is kept.
_SOFT_LINE_BREAK = re.compile(r"(?<![।.?!\s])[ \t\r]*+\n(?![ \t\r]*\n)")


def parse_html(text: str, huge_tree: bool = False) -> Element:
    """Return the root element of an HTML document.

    Raises:
        InputError: The document is empty or nested too deeply.
    """
    parser = HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=huge_tree)
    try:
        # lxml refuses a string that declares an encoding.
        root = document_fromstring(
            CONTROL_CHARACTER.sub(" ", text).encode(errors="replace"), parser
        )
    except (etree.LxmlError, ValueError):
        raise InputError("the page is empty") from None
    check_parser_limits(parser)
    return root


def convert_html_to_text(markup: str, keep_line_breaks: bool = False) -> str:
    """Return the visible text, one paragraph per line. Feeds often escape their HTML twice."""
    for _ in range(_MAX_ESCAPE_DEPTH):
        markup = _extract_text(markup, keep_line_breaks) if "<" in markup else html.unescape(markup)
        if not (KNOWN_TAG.search(markup) or ENTITY.search(markup)):
            break
    return "\n".join(filter(None, (" ".join(line.split()) for line in markup.split("\n"))))


def _normalize_token(match: re.Match[str]) -> str:
    if not match["tag"]:
        return "" if match["removed"] else "&lt;"
    name = match["name"].lower()
    # HTML has no self-closing `<iframe/>`: the element would contain the rest of the text.
    is_empty = name in NON_TEXT_TAGS and match[0].endswith("/>")
    return "" if is_empty or name in ("html", "body") else match[0]


def _extract_text(markup: str, keep_line_breaks: bool) -> str:
    root = parse_html(f"<body><span>{_ANGLE_TOKEN.sub(_normalize_token, markup)}", huge_tree=True)
    remove_invisible_elements(root)
    etree.strip_elements(root, *NON_TEXT_TAGS, "title", with_tail=False)
    is_reflowed = not keep_line_breaks and next(root.iter(*BLOCK_TAGS), None) is not None
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in BLOCK_TAGS:
            pieces.append("\0")
        elif element.tag in ("td", "th"):
            pieces.append(" ")
        pieces.append((element.text if event == "start" else element.tail) or "")
    text = "".join(pieces)
    return (_SOFT_LINE_BREAK.sub(" ", text) if is_reflowed else text).replace("\0", "\n")


def get_element_text(element: Element) -> str:
    """Return the text of `element` on one line."""
    return " ".join(element.text_content().split())
