"""The `Desk` facade. Each method imports its service, so that a small command starts quickly."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack
from zoneinfo import ZoneInfo

from newsmerge.model import Article, Digest, Refusal, Story
from newsmerge.services.settings import Settings
from newsmerge.storage.database import Storage
from newsmerge.type_checks import check_argument_types

if TYPE_CHECKING:
    from newsmerge.coverage_report import CoverageReport
    from newsmerge.period import Day
    from newsmerge.services.aliases import Aliases, Outlets
    from newsmerge.services.archive import Archive
    from newsmerge.services.articles import Articles
    from newsmerge.services.clustering import Reclustered
    from newsmerge.services.delivery import Delivery
    from newsmerge.services.editions import DeskDigest, Editions
    from newsmerge.services.editor import Editor
    from newsmerge.services.feeds import Feeds
    from newsmerge.services.ingest import Tally
    from newsmerge.services.inputs import Inputs
    from newsmerge.services.layout import Layout
    from newsmerge.services.review import Review
    from newsmerge.services.search import Hit
    from newsmerge.services.story_listing import Listing
    from newsmerge.services.storylines import Storylines
    from newsmerge.services.tuning import Tuning
    from newsmerge.services.watchlists import Watchlists
    from newsmerge.settings import DigestArguments, FilterArguments, MergeArguments


def resolve_database_path(path: str | Path | None = None) -> Path:
    """Return `path`, or else `NEWSMERGE_DB`, or else a file in the user's data directory."""
    if given_path := path or os.environ.get("NEWSMERGE_DB"):
        return Path(given_path).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("newsmerge", appauthor=False) / "news.db"


class Desk:
    """A news desk's database, and every operation on it. Any thread may use it.

    Args:
        path: The database file, which is created on first use. By default, the CLI's database.
        zone: A time zone that overrides the saved one, such as "Asia/Kathmandu".
    """

    @check_argument_types
    def __init__(self, path: str | Path | None = None, zone: str | None = None) -> None:
        self.path = resolve_database_path(path)
        self.storage = Storage(self.path)
        self.settings = Settings(self.storage, zone)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.storage.close()

    @property
    def exists(self) -> bool:
        return self.storage.exists

    @property
    def zone(self) -> ZoneInfo:
        """The time zone of day boundaries, and of timestamps that have no offset."""
        return self.settings.zone

    @check_argument_types
    def set_zone(self, name: str) -> None:
        """Save the time zone. Raises UsageError if `name` is not one."""
        self.settings.set_zone(name)

    @check_argument_types
    def ingest(
        self,
        inputs: Inputs,
        *,
        columns: Mapping[str, str] | None = None,
        source: str | None = None,
        jobs: int | None = None,
        on_refusal: Callable[[Refusal], None] | None = None,
        on_progress: Callable[[str, Tally], None] | None = None,
    ) -> Tally:
        """Store articles, and cluster them into stories. Invalid records are counted and skipped.

        Args:
            inputs: A path, a URL, an `Article`, a dict with `text`, or an iterable of these.
            columns: For files, the header of each field, such as `{"text": "Story"}`.
            source: The outlet of records that name none.
            jobs: The number of processes.
            on_refusal: Called with each invalid record.
            on_progress: Called with the step ("reading" or "placing") and the tally so far.

        Raises:
            UsageError: An argument is invalid.
            StoreError: The database cannot be written.
        """
        from newsmerge.services.ingest import ingest_articles
        from newsmerge.services.inputs import read_inputs

        items = read_inputs(inputs, self.zone, columns, source, self.feeds.read_urls)
        return ingest_articles(self.storage, self.settings, items, jobs, on_refusal, on_progress)

    def cluster_pending_articles(self, jobs: int | None = None) -> None:
        """Assign a story to each new or revised article, such as after an interrupted ingest."""
        from newsmerge.services.pending_articles import cluster_pending_articles

        cluster_pending_articles(self.storage, self.settings, jobs)

    @check_argument_types
    def recluster(
        self,
        *,
        date: Day | None = None,
        since: Day | None = None,
        until: Day | None = None,
        jobs: int | None = None,
    ) -> Reclustered:
        """Cluster the articles of a period again; by default, of the whole archive."""
        from newsmerge.period import parse_period
        from newsmerge.services.clustering import recluster_period

        period = parse_period(self.zone, date, since, until)
        self.cluster_pending_articles(jobs)
        rules = self.settings.get_boilerplate_rules()
        return recluster_period(self.storage, self.zone, rules, jobs, period.first, period.last)

    @check_argument_types
    def export(
        self,
        *,
        date: Day | None = None,
        since: Day | None = None,
        until: Day | None = None,
        source: str | Iterable[str] = (),
    ) -> Iterator[Article]:
        """Yield the current version of each stored article of these days and outlets."""
        from newsmerge.services.search import export_articles
        from newsmerge.settings import StoryFilter

        return export_articles(
            self.storage,
            self.settings,
            StoryFilter(date=date, since=since, until=until, source=source),
        )

    @check_argument_types
    def search(
        self,
        words: str,
        *,
        date: Day | None = None,
        since: Day | None = None,
        until: Day | None = None,
        source: str | Iterable[str] = (),
        limit: int = 20,
    ) -> list[Hit]:
        """Return the latest articles that match the query `words`, newest first."""
        from newsmerge.services.search import search_articles
        from newsmerge.settings import StoryFilter

        story_filter = StoryFilter(date=date, since=since, until=until, source=source)
        return search_articles(self.storage, self.settings, words, story_filter, limit)

    def stories(self, **options: Unpack[FilterArguments]) -> list[Listing]:
        """List stories in edition order, unmerged. The filters are those of `digest`."""
        from newsmerge.services.story_listing import list_stories
        from newsmerge.settings import (
            FilterArguments,
            StoryFilter,
            select_arguments,
            validate_arguments,
        )

        validate_arguments(options, FilterArguments)
        return list_stories(
            self.storage, self.settings, StoryFilter(**select_arguments(options, FilterArguments))
        )

    def digest(self, **options: Unpack[DigestArguments]) -> DeskDigest:
        """Select and merge stories, by default the top 25 of the latest 24 hours.

        Args:
            date, since, until: The period. `since` also takes "24h".
            topic, watchlist, source, section, story, min_sources: The filters.
            top, all: The number of stories; every story of every day.
            new: Only what no recorded edition has had. See `editions.record`.
            briefs: The number of stories with a brief. The rest are placed as headlines.
            words, full: A brief's word limit, or the full merge instead.
            merge_headlines: If False, a story that is placed as a headline has no sentences.
            include_full: If False, `Story.full` is not computed.
            on_progress: Called with the number of articles passed to the merge, and their total.
            include_extras: If False, a long edition is cut to its top stories.
            jobs: The number of processes.

        Raises:
            UsageError: An argument is unknown or invalid.
            NotFoundError: An outlet, story or watchlist does not exist.
        """
        from newsmerge.services.digest import make_digest

        return make_digest(self.storage, self.settings, options)

    @check_argument_types
    def show(self, story_id: int, **options: Unpack[MergeArguments]) -> Story:
        """Merge all articles of one story: in full, or as a brief if `words` is given.

        Raises:
            NotFoundError: The story does not exist.
        """
        from newsmerge.services.digest import merge_stored_story

        return merge_stored_story(self.storage, self.settings, story_id, options)

    @check_argument_types
    def merge(
        self,
        inputs: Inputs,
        *,
        columns: Mapping[str, str] | None = None,
        source: str | None = None,
        on_refusal: Callable[[Refusal], None] | None = None,
        **options: Unpack[MergeArguments],
    ) -> Story:
        """Merge `inputs` into one story with this desk's settings. Nothing is stored.

        The arguments are those of `ingest` and `show`, except that URLs are refused.

        Raises:
            InputError: An input is invalid and `on_refusal` is None, or there is no article.
        """
        from newsmerge.services.inputs import read_inputs
        from newsmerge.services.standalone import merge_articles

        items = read_inputs(inputs, self.zone, columns, source)
        resolve_outlets = self.outlets.apply_main_names if self.exists else None
        return merge_articles(self.settings, items, on_refusal, options, resolve_outlets)

    @check_argument_types
    def as_digest(self, story: Story) -> Digest:
        """Wrap one story in a `Digest`, for `newsmerge.render.render`."""
        from newsmerge.services.masthead import get_feed_id, load_masthead

        zone = self.zone
        days = [a.published.astimezone(zone).date() for a in story.articles if a.published]
        return Digest(
            [story],
            min(days, default=None),
            max(days, default=None),
            zone.key,
            masthead=replace(load_masthead(self.settings), note=None),
            feed_id=get_feed_id(self.settings),
        )

    def coverage(
        self, *, storyline: int | None = None, **options: Unpack[FilterArguments]
    ) -> CoverageReport:
        """Report which outlets covered which stories. The default period is the latest week.

        Args:
            storyline: Report on this storyline, by default over all its days.
            options: The filter options of `stories`.

        Raises:
            UsageError: An option is invalid.
            NotFoundError: The storyline, watchlist or outlet does not exist.
        """
        from newsmerge.services.coverage import build_coverage_report
        from newsmerge.settings import (
            FilterArguments,
            StoryFilter,
            select_arguments,
            validate_arguments,
        )

        validate_arguments(options, FilterArguments)
        return build_coverage_report(
            self.storage,
            self.settings,
            StoryFilter(**select_arguments(options, FilterArguments)),
            storyline,
        )

    @cached_property
    def watchlists(self) -> Watchlists:
        from newsmerge.services.watchlists import Watchlists

        return Watchlists(self.storage, self.settings)

    @cached_property
    def archive(self) -> Archive:
        from newsmerge.services.archive import Archive

        return Archive(self.storage, self.settings)

    @cached_property
    def articles(self) -> Articles:
        from newsmerge.services.articles import Articles

        return Articles(self.storage, self.settings)

    @cached_property
    def storylines(self) -> Storylines:
        from newsmerge.services.storylines import Storylines

        return Storylines(self.storage, self.settings)

    @cached_property
    def editions(self) -> Editions:
        from newsmerge.services.editions import Editions

        return Editions(self.storage, self.settings)

    @cached_property
    def layout(self) -> Layout:
        from newsmerge.services.layout import Layout

        return Layout(self.storage, self.settings)

    @cached_property
    def delivery(self) -> Delivery:
        from newsmerge.services.delivery import Delivery

        return Delivery(self.storage, self.editions)

    @cached_property
    def outlets(self) -> Outlets:
        from newsmerge.services.aliases import Outlets

        return Outlets(self.storage)

    @cached_property
    def aliases(self) -> Aliases:
        from newsmerge.services.aliases import Aliases

        return Aliases(self.storage, self.settings)

    @cached_property
    def feeds(self) -> Feeds:
        from newsmerge.services.feeds import Feeds

        return Feeds(self.storage, self.settings)

    @cached_property
    def tuning(self) -> Tuning:
        from newsmerge.services.tuning import Tuning

        return Tuning(self.storage, self.settings)

    @cached_property
    def review(self) -> Review:
        from newsmerge.services.review import Review

        return Review(self.storage, self.settings)

    @cached_property
    def editor(self) -> Editor:
        from newsmerge.services.editor import Editor

        return Editor(self.storage, self.settings)
