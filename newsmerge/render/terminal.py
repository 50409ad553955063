"""Removal of control characters from external text."""

import re

DEVANAGARI = re.compile("[\u0900-\u097f]")

# Control characters (which start every terminal escape), direction overrides, and characters that
# XML forbids. The joiners U+200C and U+200D stay: Devanagari shaping needs them.
_UNSAFE_CHARACTER = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
)


def _get_replacement(match: re.Match[str]) -> str:
    character = match[0]
    if character.isspace():
        return " "
    is_direction_control = "\u202a" <= character <= "\u2069"
    return "" if is_direction_control else "\ufffd"


def sanitize_line(text: str) -> str:
    """Return `text` on one line, with no character that a terminal or XML parser interprets."""
    return _UNSAFE_CHARACTER.sub(_get_replacement, text)
