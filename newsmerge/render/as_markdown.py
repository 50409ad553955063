"""CommonMark that also renders correctly with GitHub's extensions."""

import re

from newsmerge.render.as_text import join_blocks
from newsmerge.render.blocks import Block, Run, iter_page_blocks
from newsmerge.render.page_view import Page
from newsmerge.render.sources import is_long_url

_PREFIXES = {
    "title": "# ",
    "section": "## ",
    "headline": "### ",
    "aside": "> ",
    "version": "> - ",
    "source": "- ",
    "bullet": "- ",
    "detail": "  - ",
}
# Inline syntax, and the characters at which a bare URL would become a link.
_INLINE_SYNTAX = re.compile(r"[\\`*_\[\]<>&#|~$@]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_MARKER = re.compile(r"^([0-9]+(?=[.)])|(?=[-+=]))")
_ENTITY_START = re.compile(r"&(?=#?\w+;)")


def render_page(page: Page) -> bytes:
    """Render `page`, with long URLs at the end as reference links."""
    references: dict[str, str] = {}

    def format_block(block: Block, previous_kind: str) -> str:
        text = "".join(_format_run(run, references) for run in block.runs)
        # Consecutive lines would be joined into one paragraph.
        separator = "\n" if block.kind == previous_kind == "meta" else ""
        return separator + _PREFIXES.get(block.kind, "") + _LIST_MARKER.sub(r"\1\\", text)

    body = join_blocks(iter_page_blocks(page), format_block)
    definitions = "".join(f"[{name}]: <{url}>\n" for url, name in references.items())
    return (f"{body}\n{definitions}" if definitions else body).encode()


def _format_run(run: Run, references: dict[str, str]) -> str:
    text = _INLINE_SYNTAX.sub(r"\\\g<0>", run.text)
    if run.link:
        url = _ENTITY_START.sub("&amp;", run.link)
        if is_long_url(run.link):
            name = references.setdefault(url, f"link-{len(references) + 1}")
            return f"[{text}][{name}]"
        return f"[{text}](<{url}>)"
    if run.style == "strong":
        return f"**{text}**"
    return f"*{text}*" if run.style == "label" else text
