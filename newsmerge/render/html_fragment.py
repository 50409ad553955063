"""Blocks as an HTML fragment."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import groupby

from newsmerge.render.blocks import Block, Run

_BLOCK_TAGS = {"title": "h1", "section": "h2", "headline": "h3"}
_LIST_KINDS = ("version", "source", "bullet")
_RUN_TAGS = {"strong": "strong", "label": "em", "mark": "sup", "muted": "span"}


def build_html_fragment(blocks: Iterable[Block], styles: Mapping[str, str] | None = None) -> str:
    """Return `blocks` as HTML.

    `styles` gives inline CSS by block kind, by run style, and for the key "link".
    """
    attributes = {name: f' style="{css}"' for name, css in (styles or {}).items()}
    elements = []
    for kind, group in groupby(blocks, lambda block: block.kind):
        contents = ["".join(_format_run(run, attributes) for run in block.runs) for block in group]
        style = attributes.get(kind, "")
        if kind in _LIST_KINDS:
            items = "\n".join(f"<li>{content}</li>" for content in contents)
            elements.append(f"<ul{style}>{items}</ul>")
        else:
            tag = "blockquote" if kind == "aside" else _BLOCK_TAGS.get(kind, "p")
            elements += [f"<{tag}{style}>{content}</{tag}>" for content in contents]
    return "\n".join(elements)


def _format_run(run: Run, attributes: Mapping[str, str]) -> str:
    text = escape(run.text)
    if run.link:
        return f'<a href="{escape(run.link)}"{attributes.get("link", "")}>{text}</a>'
    if run.style == "plain" or (run.style == "muted" and "muted" not in attributes):
        return text
    tag = _RUN_TAGS[run.style]
    return f"<{tag}{attributes.get(run.style, '')}>{text}</{tag}>"
