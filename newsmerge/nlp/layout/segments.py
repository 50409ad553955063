"""The segments into which an article is divided."""

from dataclasses import dataclass
from enum import StrEnum


class SegmentKind(StrEnum):
    BODY = "body"
    """A complete sentence."""
    ITEM = "item"
    """A list item or table row."""
    HEADING = "heading"
    """A subheading or summary point."""
    HEADLINE = "headline"
    """A repetition of the title."""
    FRAGMENT = "fragment"
    """An incomplete sentence."""
    FOREIGN = "foreign"
    """Text that is not Hindi."""
    BOILERPLATE = "furniture"
    """Text that is not this article's news: links, credits, comments or another article."""


@dataclass(slots=True)
class Segment:
    start: int
    """The character offset after any dateline, category label or bullet."""
    end: int
    kind: SegmentKind
    paragraph: int
    text: str
    words: list[str]
    prefix: str = ""
    """The text that was trimmed from the start."""
