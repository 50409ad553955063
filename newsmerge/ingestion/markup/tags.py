"""Patterns for HTML tags. This module does not import lxml, so that plain input stays cheap."""

import re

BLOCK_TAGS = frozenset((
    "p", "br", "div", "li", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6", "tr", "table", "hr",
    "blockquote", "section", "article", "figure", "pre", "dd", "dt", "header", "footer", "aside",
))  # fmt: skip
NON_TEXT_TAGS = ("script", "style", "figcaption", "iframe", "noscript", "template", "svg")
STRIKETHROUGH_TAGS = ("del", "s", "strike")
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|td|th|tbody|thead|small|sub|sup|center|wbr|o:p|ins"
_VOID_TAGS = "embed|param|input|meta|col|track|source(?= (?:src|media|type))"
_TAG_NAMES = "|".join(
    [*sorted(BLOCK_TAGS), *NON_TEXT_TAGS, *STRIKETHROUGH_TAGS, _INLINE_TAGS, _VOID_TAGS]
)
KNOWN_TAG = re.compile(rf"</?(?:{_TAG_NAMES})(?=[\s/>])[^<>]*>", re.IGNORECASE)
ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]{2,8});", re.IGNORECASE)
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def convert_to_superscript(text: str) -> str:
    """Return a raised number in superscript digits, so that 10⁵ does not become 105."""
    return text.translate(_SUPERSCRIPTS) if text.strip("- ").isdecimal() else text
