"""Find an article's text in the JSON state from which a script renders the page."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from newsmerge.ingestion.markup.html_text import convert_html_to_text
from newsmerge.ingestion.markup.xml_parser import Element
from newsmerge.ingestion.pages.metadata import compute_title_overlap
from newsmerge.ingestion.script_detection import is_hindi

_STATE_ASSIGNMENT = re.compile(
    r"""(?:__\w+__?(?:["']\])?|globalContent)\s*=\s*(?:JSON\.parse\()?(?=[{\["])"""
)
_TITLE_KEY = re.compile(r"(?:article|story|news|post)?_?(?:title|headlines?|heading)", re.I)
_BODY_KEY = re.compile(
    r"(?:article|story|news|post|full)?[-_]?(?:body|content|text|html|paragraphs|blocks|cards|story)"
    r"(?:[-_]?(?:html|text|elements|blocks))?|description|templateContent|story-elements",
    re.IGNORECASE,
)
_CHILD_KEYS = ("rendered", "value", "data", "children", "items", "basic")
_NON_TEXT_TYPE = re.compile(
    r"image|photo|video|embed|gallery|related|also|promo|comment|^ads?$|advert", re.IGNORECASE
)
_MAX_DEPTH = 30


def find_embedded_body(root: Element, headline: str) -> str:
    """Return the text of the object that has this headline, or "" if there is none."""
    bodies: list[str] = []
    untitled_bodies: set[str] = set()
    for node in _iter_objects(list(_iter_states(root)), 0):
        values = [value for key, value in node.items() if _BODY_KEY.fullmatch(key)]
        if not values:
            continue
        titles = [_join_text(value, 0) for key, value in node.items() if _TITLE_KEY.fullmatch(key)]
        # The state also holds related articles, each with its own title.
        if any(title and compute_title_overlap(title, headline) >= 0.8 for title in titles):
            bodies += (_join_text(value, 0) for value in values)
        elif not titles:
            untitled_bodies.update(value for value in values if _is_article_markup(value))
    if not bodies and len(untitled_bodies) == 1:
        bodies = list(untitled_bodies)
    return max(filter(is_hindi, map(convert_html_to_text, bodies)), key=len, default="")


def _is_article_markup(value: Any) -> bool:
    return isinstance(value, str) and value.count("</p>") > 1


def _iter_states(root: Element) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    for script in root.iter("script"):
        text = (script.text or "").strip()
        assignment = _STATE_ASSIGNMENT.search(text)
        is_json = script.get("type") == "application/json"
        if is_json or assignment:
            with suppress(ValueError, RecursionError):
                start = assignment.end() if assignment and not is_json else 0
                state, _ = decoder.raw_decode(text, start)
                yield decoder.decode(state) if isinstance(state, str) else state


def _iter_objects(value: Any, depth: int) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list) and depth < _MAX_DEPTH:
        for child in value:
            yield from _iter_objects(child, depth + 1)


def _join_text(value: Any, depth: int, separator: str = "\n\n") -> str:
    """Return the markup of a string, a list of paragraphs, or a tree of content blocks."""
    if isinstance(value, str):
        return value
    if depth > _MAX_DEPTH:
        return ""
    if isinstance(value, list):
        return separator.join(_join_text(child, depth + 1, separator) for child in value)
    if not isinstance(value, dict):
        return ""
    block_type = str([value.get(key, "") for key in ("type", "_type", "nodeType", "subtype")])
    is_struck = value.get("strikethrough") or re.search("strike", str(value.get("marks")))
    if is_struck or any(map(_NON_TEXT_TYPE.search, re.findall(r"[\w-]+", block_type))):
        return ""
    # The children of a paragraph are runs of one line.
    child_separator = "" if re.search(r"'(?:paragraph|block|p)'", block_type) else separator
    children = (
        _join_text(child, depth + 1, child_separator)
        for key, child in value.items()
        if key in _CHILD_KEYS or _BODY_KEY.fullmatch(key)
    )
    return max(children, key=len, default="")
