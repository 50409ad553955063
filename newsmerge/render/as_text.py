"""Plain text. Lines are not wrapped: only the reader's terminal knows Devanagari's width."""

from collections.abc import Callable, Iterable

from newsmerge.render.blocks import Block, iter_page_blocks
from newsmerge.render.page_view import Page
from newsmerge.render.sources import is_long_url

_HORIZONTAL_RULE = "─" * 40
# For each kind of block, the kinds that it follows without a blank line.
_ADJACENT_KINDS = {
    "headline": ("kicker",),
    "meta": ("title", "headline", "meta"),
    "version": ("aside", "version"),
    "source": ("section", "meta", "source"),
    "bullet": ("section", "meta", "bullet", "detail"),
    "detail": ("bullet", "detail"),
}


def render_page(page: Page) -> bytes:
    return format_text(iter_page_blocks(page)).encode()


def format_text(blocks: Iterable[Block]) -> str:
    return join_blocks(blocks, _format_block)


def join_blocks(blocks: Iterable[Block], format_block: Callable[[Block, str], str]) -> str:
    """Join blocks with blank lines. `format_block` also receives the previous block's kind."""
    parts = []
    previous_kind = ""
    for block in blocks:
        if previous_kind and previous_kind not in _ADJACENT_KINDS.get(block.kind, ()):
            parts.append("\n")
        parts += [format_block(block, previous_kind), "\n"]
        previous_kind = block.kind
    return "".join(parts)


def _format_block(block: Block, previous_kind: str) -> str:
    text = block.text
    match block.kind:
        case "section":
            return f"\n━━━ {text} ━━━"
        case "kicker" | "headline" if previous_kind not in ("kicker", "section"):
            return f"{_HORIZONTAL_RULE}\n{text}"
        case "aside":
            return f"▌ {text}"
        case "version":
            return f"▌ • {text}"
        case "detail":
            return f"    › {text}"
        case "source" | "bullet":
            links = [run.link for run in block.runs if run.link and not is_long_url(run.link)]
            return "\n    ".join([f"  • {text}", *links])
    return text
