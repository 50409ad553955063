"""The questions and the alternatives that an editor is shown."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from newsmerge.model import Article, ConflictKind, Placement, Sentence, Verdict
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.review.decision_details import BriefDetail
from newsmerge.summarization.analysis import StoryAnalysis

Shown = Literal["both", "a", "b", "neither"]


@dataclass(frozen=True, slots=True)
class Quote:
    """A source sentence, with its neighbours in its article."""

    text: str
    article: int
    source: str | None
    published: datetime | None
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True, slots=True)
class PairQuestion:
    """Does either sentence state all that the other does?"""

    story: int
    a: Quote
    b: Quote
    verdict: Verdict
    """The model's answer. If one sentence was removed for the other, it says that it covers it."""
    reason: str
    score: float
    shown: Shown
    """Which of the two the brief has if `is_in_brief`, or else the full merge."""
    is_sample: bool = False
    """The pair was sampled from the whole score range, for `tune`."""
    is_in_brief: bool = False
    """An answer can change the story's brief."""
    is_credited: bool = False
    """The brief names the other sentence's outlet as a source of the one that it has."""
    brief: BriefDetail | None = None
    """The coming edition's brief, of which an answer changes only these sentences."""


@dataclass(frozen=True, slots=True)
class ConflictQuestion:
    """Which version does the digest prefer?"""

    story: int
    about: str
    reason: str
    versions: list[list[Quote]]
    preferred: int | None
    """The index of the version that the digest prefers now."""
    kind: ConflictKind = "disagreement"
    subject: str | None = None
    values: list[str | None] = field(default_factory=list)
    """Each version's short value, such as "12". Empty if there are none."""


@dataclass(frozen=True, slots=True)
class StoryQuestion:
    """Are `story` and `other` one story? Or, with no `other`: does `second` belong in `story`?"""

    story: int
    other: int | None
    first: list[Article]
    second: list[Article]
    score: float
    """The model's probability of yes."""
    placement: Placement | None = None
    """The most prominent placement of these stories in the digest; None if it has neither."""


@dataclass(frozen=True, slots=True)
class StorylineQuestion:
    """Does `story` belong in `storyline`?"""

    story: int
    articles: list[Article]
    storyline: int
    title: str
    """The storyline's title."""
    other_titles: dict[int, str]
    """By story id, the titles of the storyline's most covered other stories."""
    placement: Placement | None = None


@dataclass(frozen=True, slots=True)
class HeadlineOption:
    """An outlet's headline, or its first clauses."""

    story: int
    text: str
    article: int
    source: str | None


@dataclass(frozen=True, slots=True)
class BriefOption:
    story: int
    title: str
    sentences: list[Sentence]


def build_quote(analysis: StoryAnalysis, sentence: AnnotatedSentence) -> Quote:
    """Return `sentence` with its nearest neighbours that are neither boilerplate nor dropped."""

    def find_first_text(neighbors: list[AnnotatedSentence]) -> str | None:
        for neighbor in neighbors:
            if neighbor.segment.kind != SegmentKind.BOILERPLATE:
                return None if neighbor in analysis.dropped else neighbor.text
        return None

    article, sentences, position = sentence.article, sentence.document.sentences, sentence.position
    return Quote(
        sentence.text,
        article.id,
        article.source,
        article.published,
        before=find_first_text(sentences[:position][::-1]),
        after=find_first_text(sentences[position + 1 :]),
    )
