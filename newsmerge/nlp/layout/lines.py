"""One line of an article, with its segments and its role in the layout."""

from dataclasses import dataclass
from enum import StrEnum, auto

from newsmerge.nlp.layout.segments import Segment, SegmentKind

_INTRODUCING_PUNCTUATION = ":：ः–—-"


class LineRole(StrEnum):
    PARAGRAPH = auto()
    UNDECIDED = auto()
    """Not a sentence. The neighbouring lines decide between heading, list item and link."""
    LINK_MARKER = auto()
    HIGHLIGHT_MARKER = auto()
    FOOTER_MARKER = auto()
    """Each marker announces the kind of the lines below it."""
    CLASSIFIED = auto()
    """Later passes leave the line unchanged."""


@dataclass(slots=True)
class Line:
    text: str
    segments: list[Segment]
    role: LineRole = LineRole.PARAGRAPH
    is_bulleted: bool = False

    @property
    def words(self) -> list[str]:
        if len(self.segments) == 1:
            return self.segments[0].words
        tokens: list[str] = []
        for segment in self.segments:
            tokens += segment.words
        return tokens

    @property
    def is_introduction(self) -> bool:
        return self.text[-1] in _INTRODUCING_PUNCTUATION

    def classify(self, kind: SegmentKind, role: LineRole = LineRole.CLASSIFIED) -> None:
        """Set the line's role, and the kind of all its segments."""
        self.role = role
        for segment in self.segments:
            segment.kind = kind
