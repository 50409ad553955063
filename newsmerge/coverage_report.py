"""Compare outlets' coverage of a set of stories."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import chain

from newsmerge.model import Article

MIN_OUTLETS_FOR_MISS = 2


@dataclass(frozen=True, slots=True)
class StoryCoverage:
    id: int
    title: str
    outlets: list[str]
    """In order of publication, over all of the story's days."""
    first_outlet: str | None
    """None if the story has one outlet, or if its publication times do not tell."""
    published: datetime | None
    article_days: list[tuple[str | None, date]]
    """The outlet and day of each article in the period."""
    copies: list[tuple[str, str]]
    """For each copied text, the outlet that repeated it and the outlet that had it earlier."""
    is_routine: bool = False


@dataclass(frozen=True, slots=True)
class OutletCoverage:
    outlet: str
    articles: int
    stories: int
    first: int
    """Stories of several outlets that this outlet published first."""
    exclusive: int
    missed: int
    copied: int
    """Texts that another outlet had published earlier."""


@dataclass(frozen=True, slots=True)
class CopyCount:
    outlet: str
    copied_from: str
    texts: int


@dataclass(frozen=True, slots=True)
class DayVolume:
    day: date
    articles: int
    stories: int
    outlets: int


def find_first_article(articles: Sequence[Article], zone: tzinfo) -> Article | None:
    """Return the earliest article, or None if another outlet's could be as early.

    Midnight stands for a date with no time, which may be any time of that day.
    """
    intervals = []
    for article in articles:
        if article.published is None:
            return None
        is_date_only = article.published.astimezone(zone).time() == time.min
        end = article.published + timedelta(days=is_date_only, seconds=-is_date_only)
        intervals.append((article.published, end, article))
    _, first_end, first = min(intervals, key=lambda interval: interval[1])
    is_certain = all(start > first_end for start, _, a in intervals if a.source != first.source)
    return first if is_certain else None


@dataclass(frozen=True, slots=True)
class CoverageReport:
    stories: list[StoryCoverage]
    """The most widely covered first."""

    @property
    def outlets(self) -> list[OutletCoverage]:
        """One entry per outlet with an article in the period, by descending story count."""
        stories = self.stories
        articles = Counter(outlet for story in stories for outlet, _ in story.article_days)
        entries = {
            (outlet, story.id): story for story in stories for outlet, _ in story.article_days
        }
        covered = Counter(outlet for outlet, _ in entries)
        first = Counter(name for (name, _), story in entries.items() if name == story.first_outlet)
        exclusive = Counter(story.outlets[0] for story in stories if len(story.outlets) == 1)
        copied = Counter(outlet for story in stories for outlet, _ in story.copies)
        shared = self._list_shared_stories()
        covered_shared = Counter(chain.from_iterable(story.outlets for story in shared))
        rows = [
            OutletCoverage(
                outlet=outlet,
                articles=article_count,
                stories=covered[outlet],
                first=first[outlet],
                exclusive=exclusive[outlet],
                missed=len(shared) - covered_shared[outlet],
                copied=copied[outlet],
            )
            for outlet, article_count in articles.items()
            if outlet
        ]
        return sorted(rows, key=lambda row: (-row.stories, -row.articles, row.outlet))

    @property
    def copies(self) -> list[CopyCount]:
        """Who repeated whose text, the most frequent pair first."""
        counts = Counter(chain.from_iterable(story.copies for story in self.stories))
        return [CopyCount(*outlets, count) for outlets, count in counts.most_common()]

    @property
    def days(self) -> list[DayVolume]:
        """The volume of each day that has articles, in order."""
        by_day: dict[date, list[tuple[int, str | None]]] = defaultdict(list)
        for story in self.stories:
            for outlet, day in story.article_days:
                by_day[day].append((story.id, outlet))
        return [
            DayVolume(
                day,
                len(entries),
                len({story_id for story_id, _ in entries}),
                len({outlet for _, outlet in entries if outlet}),
            )
            for day, entries in sorted(by_day.items())
        ]

    def list_missed_stories(self, outlet: str) -> list[StoryCoverage]:
        """Return the non-routine stories that several outlets covered and `outlet` did not."""
        return [story for story in self._list_shared_stories() if outlet not in story.outlets]

    def _list_shared_stories(self) -> list[StoryCoverage]:
        return [
            story
            for story in self.stories
            if len(story.outlets) >= MIN_OUTLETS_FOR_MISS and not story.is_routine
        ]
