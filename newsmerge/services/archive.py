"""Database maintenance: status, backups and pruning."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from newsmerge.errors import NotFoundError
from newsmerge.period import Day, Period, parse_day
from newsmerge.services.day_range import resolve_period
from newsmerge.services.feeds import Feeds
from newsmerge.services.settings import Settings
from newsmerge.settings import StoryFilter
from newsmerge.storage import maintenance
from newsmerge.storage.backup import write_backup
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import get_decisions_for_stories
from newsmerge.storage.editions import get_latest_editions
from newsmerge.storage.maintenance import ArchiveCounts
from newsmerge.storage.result_cache import ResultCache
from newsmerge.storage.story_membership import find_memberships, get_unclustered_changes
from newsmerge.type_checks import check_argument_types

_UNHEALTHY_STATES = ("failing", "waiting", "gone")


@dataclass(frozen=True, slots=True)
class Status:
    database: str
    bytes: int
    zone: str
    articles: int
    unplaced: int
    revisions: int
    stories: int
    outlets: int
    first_day: date | None
    last_day: date | None
    last_edition: datetime | None
    feeds: int
    failing_feeds: list[str]
    method: str
    threshold: float
    own_threshold: bool
    """The threshold was saved by `tune`, and is not the shipped one."""
    merged_stories: int
    """The latest day's stories of several articles, which are what `review` asks about."""
    unreviewed_stories: int
    """The number of `merged_stories` in which no pair or conflict has been answered."""
    questions: dict[str, int] | None
    """The open questions of each kind, if they were counted."""


class Archive:
    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    def days(self) -> tuple[date | None, date | None]:
        """Return the first and the last day that have articles."""
        with self._storage.read() as connection:
            return maintenance.get_day_range(connection)

    @check_argument_types
    def status(self, *, count: bool = False) -> Status:
        """Return the database's counts, feed health and review progress.

        Args:
            count: Also count the open questions, which merges stories and takes longer.
        """
        from newsmerge.similarity.scorer import load_scorer

        with self._storage.read() as connection:
            counts = maintenance.get_archive_counts(connection)
            unplaced, outlets = (
                len(get_unclustered_changes(connection)),
                maintenance.count_outlets(connection),
            )
            editions = get_latest_editions(connection, 1)
        feeds, scorer, (first_day, last_day) = (
            Feeds(self._storage, self._settings).list(),
            self._settings.get_scorer_settings(),
            self.days(),
        )
        merged_ids, answered_ids = self._get_review_progress()
        return Status(
            database=str(self._storage.path),
            bytes=self._storage.path.stat().st_size,
            zone=self._settings.zone.key,
            articles=counts.articles,
            unplaced=unplaced,
            revisions=counts.revisions,
            stories=counts.stories,
            outlets=outlets,
            first_day=first_day,
            last_day=last_day,
            last_edition=editions[0].written.astimezone(self._settings.zone) if editions else None,
            feeds=len(feeds),
            failing_feeds=[
                f"{feed.url}: {feed.error}" for feed in feeds if feed.health in _UNHEALTHY_STATES
            ],
            method=scorer.method,
            threshold=load_scorer(scorer).threshold,
            own_threshold=scorer.threshold is not None,
            merged_stories=len(merged_ids),
            unreviewed_stories=len(merged_ids - answered_ids),
            questions=self._count_questions() if count else None,
        )

    def _count_questions(self) -> dict[str, int]:
        from newsmerge.services.review import Review

        return Review(self._storage, self._settings).waiting()

    def _get_review_progress(self) -> tuple[set[int], set[int | None]]:
        """Return the latest day's multi-article stories, and the stories that have answers."""
        timestamps = resolve_period(self._storage, self._settings, StoryFilter()).get_timestamps(
            self._settings.zone
        )
        with self._storage.read() as connection:
            stories = find_memberships(connection, timestamps)
            merged_ids = {story.id for story in stories if len(story.article_ids) > 1}
            decisions = get_decisions_for_stories(connection, merged_ids)
        return merged_ids, {
            decision.story for decision in decisions if decision.kind in ("pair", "version")
        }

    @check_argument_types
    def backup(self, path: str | Path) -> None:
        """Write a consistent, private copy to `path`, even while other commands are writing.

        Raises:
            NotFoundError: The database does not exist.
            UsageError: `path` is this database, or one that is in use.
            OutputError: `path` cannot be written, or is neither new nor an earlier backup.
        """
        if not self._storage.exists:
            raise NotFoundError(f"There is no database at {self._storage.path}.")
        write_backup(self._storage.path, Path(path))

    @check_argument_types
    def before(self, day: Day) -> ArchiveCounts:
        """Return the counts of what `prune(day)` would delete."""
        start = self._get_day_start(day)
        with self._storage.read() as connection:
            return maintenance.get_counts_before(connection, start)

    @check_argument_types
    def prune(self, before: Day) -> ArchiveCounts:
        """Delete the articles of the days before `before`, and shrink the file."""
        start, counts = self._get_day_start(before), self.before(before)
        has_more = True
        while has_more:
            with self._storage.write() as connection:
                has_more = maintenance.delete_batch_before(connection, start)
        if counts.articles:
            ResultCache(self._storage.path).clear()
            self._storage.vacuum()
        return counts

    def _get_day_start(self, day: Day) -> int:
        zone = self._settings.zone
        return Period(parse_day(day, zone)).get_timestamps(zone).start
