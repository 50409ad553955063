"""The plain values that pass between the stages: articles in, digests out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

DEFAULT_ZONE = "Asia/Kolkata"

SECTIONS = (
    "politics", "crime", "courts", "accidents", "weather", "business", "sport", "education",
    "health", "world", "entertainment", "technology", "religion", "civic", "other",
)  # fmt: skip

Verdict = Literal["same", "a_covers_b", "b_covers_a", "conflict", "different"]
Placement = Literal["brief", "headline", "routine", "extra"]
ConflictKind = Literal["update", "disagreement"]
CheckKind = Literal["dispute", "preview", "accusation", "speaker", "revision"]


@dataclass(frozen=True, slots=True)
class AlternateText:
    """Evidence that an article's current text may not be the right one."""

    text: str
    """The first sentence that differs in the other text."""
    reason: Literal["similar_article", "reverted", "other_version"]
    """Another article at its URL may be its revision; an earlier wording arrived again with the
    same date; or a version arrived that may be a correction, a stale copy or an excerpt."""


@dataclass(frozen=True, slots=True)
class Article:
    text: str
    title: str | None = None
    source: str | None = None
    url: str | None = None
    published: datetime | None = None
    """Always with a zone."""
    teaser: bool = False
    """The text is only a feed's summary of the article."""
    id: int = 0
    category: str | None = None
    """The category that the feed or input file gives, such as "खेल"."""
    guid: str | None = None
    """The feed's id for the item."""
    updated: datetime | None = None
    """The time of the outlet's last edit, or of the poll that found the edit."""
    alternate: AlternateText | None = None
    """Set by the database until an editor confirms one version."""


@dataclass(frozen=True, slots=True)
class Refusal:
    """Input that was not taken."""

    where: str
    """Such as `day.jsonl:12`."""
    cause: str

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


@dataclass(slots=True)
class Wording:
    """A slice of one article's text."""

    text: str
    article: int


@dataclass(slots=True)
class Sentence:
    """One sentence of a digest, word for word from `article`."""

    text: str
    article: int
    also: list[int] = field(default_factory=list)
    """The other articles that say the same."""
    context: str | None = None
    """Our own label (speaker, place, date), never the outlet's words."""
    wordings: list[Wording] = field(default_factory=list)
    """How the articles in `also` put it."""
    confirmed_by: int = 1
    """Independent sources; copies of one wire text count once."""
    exclusive: bool = False
    """The story has several sources, and no other article has anything like this."""
    paragraph: int = 0
    conflict: int | None = None
    """The position in `Story.conflicts` of the disagreement that this sentence is part of."""
    is_time_sensitive: bool = False
    """The sentence may mislead without its article's publication time, as a forecast does."""


@dataclass(slots=True)
class Version:
    """One distinct value of a conflict, with a sentence that states it."""

    text: str
    article: int
    """The first article to report the value. Its publication time is the version's time."""
    context: str | None = None
    preferred: bool = False
    """The latest value of an update, or the editor's choice. True for at most one version."""
    value: str | None = None
    """The value alone, such as "12" or "करीब 5 लाख रुपये". None if only `text` can show it."""
    also: list[int] = field(default_factory=list)
    """The other articles that report the same value."""


@dataclass(slots=True)
class Conflict:
    """Different values that a story's articles report for one thing."""

    about: str
    """`figure`, `date`, `name` or `outcome`."""
    reason: str
    """Such as "12 against 15"."""
    versions: list[Version]
    """One for each distinct value, in order of first publication."""
    kind: ConflictKind = "disagreement"
    """`update` if the value changed over time. Exactly one version is then preferred."""
    subject: str | None = None
    """What the values count or measure, in the articles' language, such as "मौत"."""


@dataclass(slots=True)
class Check:
    """Something an editor should look at before publishing."""

    kind: CheckKind
    text: str
    article: int
    detail: str = ""


@dataclass(frozen=True, slots=True)
class RoutineReport:
    """The key under which templated articles, such as weather forecasts, are grouped."""

    topic: str
    """`weather`, `air`, `bullion`, `fuel`, `gas`, `produce`, `horoscope` or `almanac`."""
    region: str
    """A state, "दिल्ली", "भारत" or a country, in Hindi. Empty for a horoscope or almanac."""
    day: date
    """The day that the report is about, which may be the day after its publication."""


@dataclass(frozen=True, slots=True)
class PreviousStory:
    """The story that precedes another in its storyline."""

    id: int
    day: date
    title: str
    """One outlet's headline, or the editor's title."""
    source: str | None = None


@dataclass(slots=True)
class Story:
    id: int
    title: str
    articles: list[Article]
    """Earliest first, so the first dated one published first."""
    sentences: list[Sentence]
    """The brief, or the full merge when no word limit was set."""
    conflicts: list[Conflict] = field(default_factory=list)
    full: list[Sentence] | None = None
    """The full merge, when `sentences` is a brief."""
    section: str = "other"
    """politics, crime, courts, accidents, weather, business, sport, education, health, world,
    entertainment, technology, religion, civic or other."""
    sources: int = 1
    """Independent sources."""
    copies: list[list[int]] = field(default_factory=list)
    """Groups of articles that carry one wire text."""
    checks: list[Check] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """The editor's own words."""
    storyline_id: int | None = None
    storyline_title: str | None = None
    previous: PreviousStory | None = None
    """The main story of the storyline's previous day, if there is one."""
    routine: RoutineReport | None = None
    """Set for weather reports, price tables and horoscopes."""
    placement: Placement = "brief"
    """How it is printed: with its text, as a headline, in the routine block, or at the end."""
    summary: str | None = None
    """The editor's own summary, which is printed instead of `sentences`."""
    is_update: bool = False
    """The story or its storyline was in an earlier edition."""
    corrected_articles: list[int] = field(default_factory=list)
    """Ids of articles that no longer have a sentence that an edition printed."""
    match: Wording | None = None
    """The sentence that matches the topic or the watchlist's query."""
    updated: datetime | None = None
    """The time of the latest revision of any of the articles; None if none was revised."""


@dataclass(frozen=True, slots=True)
class DayCoverage:
    day: date
    article_count: int
    outlet_count: int


@dataclass(slots=True)
class Development:
    """One entry of a storyline's timeline."""

    day: date
    story: Story
    """Its `sentences` are the one or two that no other entry states."""


@dataclass(slots=True)
class Storyline:
    """The summary of one running affair across its stories."""

    id: int
    title: str
    status: Development
    """Where things stand now: the latest development. It is not repeated in `timeline`."""
    timeline: list[Development]
    """The other developments that fit the word limit, earliest first."""
    coverage: list[DayCoverage]
    """One entry for every day from the first article to the last, days without articles too."""
    story_count: int
    outlet_count: int
    zone: str = DEFAULT_ZONE


@dataclass(frozen=True, slots=True)
class Masthead:
    """The publisher's saved settings for the top of every edition."""

    title: str | None = None
    organisation: str | None = None
    note: str | None = None
    logo: bytes | None = None
    """A PNG image."""
    marks: bool = True
    """If False, source marks and story ids are left out."""


@dataclass(slots=True)
class Digest:
    stories: list[Story]
    """In edition order: the most important first."""
    first_day: date | None = None
    last_day: date | None = None
    zone: str = DEFAULT_ZONE
    masthead: Masthead = Masthead()
    subject: str | None = None
    """The watchlist's name or the topic, which is added to the title."""
    is_incremental: bool = False
    """True if it has only what earlier editions have not had. Updates are then marked."""
    feed_id: str = ""
    """Identifies the database and the subject. Atom ids are derived from it."""


@dataclass(frozen=True, slots=True)
class Rulings:
    """An editor's decisions about one story's sentences, each named by its original text."""

    pairs: Mapping[tuple[str, str], Verdict] = field(default_factory=dict)
    dropped: frozenset[str] = frozenset()
    pinned: frozenset[str] = frozenset()
    swaps: Mapping[str, str] = field(default_factory=dict)
    """A sentence, and the wording to show in its place."""
    moves: Sequence[tuple[str, str | None]] = ()
    """A sentence, and the one it follows (None: it opens the story), oldest decision first."""
    versions: Mapping[str, bool] = field(default_factory=dict)
    """Versions of a disagreement: True for the one chosen, False for those passed over."""
    notes: Sequence[str] = ()
    title: str | None = None
    retained: frozenset[str] = frozenset()
    """Sentences that resemble a dropped one, but that the editor saw and left in."""
    storyline_dropped: frozenset[str] = frozenset()
    """Sentences dropped from the storyline's other stories. What they say of a person stays out."""
    preferred: frozenset[str] = frozenset()
    """Of two sentences ruled the same, those that a brief had, and that therefore stay."""
    brief: Sequence[str] = ()
    """The sentences of the brief that the editor chose."""
    brief_title: str | None = None
    """The headline with which that brief was offered."""
    headline: str | None = None
    """The outlet's headline that the editor chose. Unlike `title`, it lapses with its article."""

    @property
    def has_drops(self) -> bool:
        return bool(self.dropped or self.storyline_dropped)
