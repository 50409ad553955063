"""Remove markup from a text field. A text without markup is returned unchanged."""

import html
import re

from newsmerge.ingestion.markup.tags import ENTITY, KNOWN_TAG

_MARKDOWN_RULES = (
    ("~~", re.compile(r"(?<!~)~~(?=[^\s~])[^~\n]++~~(?!~) ?"), ""),
    ("**", re.compile(r"(?<!\*)\*\*(?=[^\s*])([^*\n]++)\*\*(?!\*)"), r"\1"),
    ("![", re.compile(r"!\[[^\[\]\n]*+\]\([^()\n]*+\)"), ""),
    ("](", re.compile(r"\[([^\[\]\n]++)\]\((?:https?:|/)[^()\n]*+\)"), r"\1"),
    ("## ", re.compile(r"^#{2,6} +", re.MULTILINE), ""),
)
_WORDPRESS_SHORTCODE = re.compile(
    r"\[(caption|embed|video|audio)\b[^\[\]]*+\][^\[]*+\[/\1\]|\[gallery\b[^\[\]]*+\]"
)
_ESCAPED_TAG = re.compile(r"&lt;/?(?:p|br|div|strong|span)\b")


def strip_markup(text: str) -> str:
    """Return `text` without HTML, Markdown and WordPress shortcodes, and without struck text."""
    if "[" in text:
        text = _WORDPRESS_SHORTCODE.sub("", text)
    if ("<" in text and KNOWN_TAG.search(text)) or ("&" in text and _ESCAPED_TAG.search(text)):
        from newsmerge.ingestion.markup.html_text import convert_html_to_text

        # Text that does not start with a tag is plain text with stray markup.
        return convert_html_to_text(text, keep_line_breaks=not text.lstrip().startswith("<"))
    if "&" in text:
        # The second pass decodes `&amp;nbsp;`.
        for _ in range(2):
            text = ENTITY.sub(_decode_entity, text)
    for marker, pattern, replacement in _MARKDOWN_RULES:
        if marker in text:
            text = pattern.sub(replacement, text)
    return text


def _decode_entity(match: re.Match[str]) -> str:
    decoded = html.unescape(match[0])
    # `html.unescape` also decodes a known prefix of an unknown name, as in `&notes;`.
    return decoded.replace("\xa0", " ") if len(decoded) == 1 else match[0]
