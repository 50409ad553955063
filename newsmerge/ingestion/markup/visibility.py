"""Remove the HTML elements that a browser hides or strikes through."""

import re
from collections.abc import Callable

from newsmerge.ingestion.markup.tags import STRIKETHROUGH_TAGS, convert_to_superscript
from newsmerge.ingestion.markup.xml_parser import Element

_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all"
    r"|(?:left|text-indent)\s*:\s*-\d{4,}px)",
    re.IGNORECASE,
)
# On a container, these start an animation or remove the gaps between its children.
_TRANSPARENT_STYLE = re.compile(r"(?<![\w-])(?:opacity|font-size)\s*:\s*0(?![.\d])", re.IGNORECASE)
_STRIKING_STYLE = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,40}line-through", re.IGNORECASE)
_HIDING_CLASSES = (
    "hidden", "hide", "d-none", "is-hidden", "invisible", "sr-only", "visually-hidden",
    "screen-reader-text",
)  # fmt: skip
_STRIKING_CLASSES = ("line-through", "strike", "strikethrough", "text-decoration-line-through")
# Tailwind's `hidden md:block` and Bootstrap's `d-none d-md-block` are visible on a wide screen.
_RESPONSIVE_CLASS = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"(?:[a-z][a-z\d]*)?[.#][\w-]+")


def remove_invisible_elements(
    root: Element, is_expandable: Callable[[Element], bool] | None = None
) -> None:
    """Remove struck and hidden elements under `root`, and rewrite superscript numbers.

    A hidden element stays if `is_expandable` returns True for it.
    """
    hiding = {f".{name}" for name in _HIDING_CLASSES}
    striking = {f".{name}" for name in _STRIKING_CLASSES}
    for selector, declarations in _parse_style_rules(root):
        if _HIDING_STYLE.search(declarations):
            hiding.add(selector)
        elif "display" in declarations:
            hiding.discard(selector)
        if _STRIKING_STYLE.search(declarations):
            striking.add(selector)

    for element in list(root.iterdescendants("*")):
        if element.tag in STRIKETHROUGH_TAGS:
            element.drop_tree()
        elif element.tag == "sup" and element.text:
            element.text = convert_to_superscript(element.text)
        if not element.attrib or element.tag == "body" or element.getparent() is None:
            continue
        style, selectors = element.get("style", ""), _list_selectors(element)
        is_struck = _STRIKING_STYLE.search(style) or not striking.isdisjoint(selectors)
        is_transparent = element.find("*") is None and _TRANSPARENT_STYLE.search(style)
        is_hidden = (
            is_transparent
            or _HIDING_STYLE.search(style)
            or (
                (element.get("hidden", "until-found") != "until-found" or hiding & selectors)
                and "display" not in style
                and not _RESPONSIVE_CLASS.search(element.get("class", ""))
            )
        )
        if is_struck or (is_hidden and not (is_expandable and is_expandable(element))):
            element.drop_tree()


def _list_selectors(element: Element) -> set[str]:
    names = [*(f".{name}" for name in element.get("class", "").split()), f"#{element.get('id')}"]
    return {*names, *(element.tag + name for name in names)}


def _parse_style_rules(root: Element) -> list[tuple[str, str]]:
    """Return each unconditional class or id selector of the page with its declarations."""
    rules, blocks = [], []
    for style in root.iter("style"):
        if style.get("media", "all") not in ("all", "screen") or style.xpath("ancestor::noscript"):
            continue
        pieces = re.split(r"([{}])", _CSS_COMMENT.sub("", style.text or ""))
        for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
            if brace == "{":
                blocks.append(text.rpartition(";")[2])
            elif blocks:
                selectors = map(str.strip, blocks.pop().split(","))
                # A rule inside `@media` can only show an element, on some screens.
                if not (blocks and (_HIDING_STYLE.search(text) or _STRIKING_STYLE.search(text))):
                    rules += [
                        (name, text) for name in filter(_SIMPLE_SELECTOR.fullmatch, selectors)
                    ]
    return rules
