"""`Desk.storylines`: list storylines, summarise one as a timeline, and correct them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from newsmerge.errors import NotFoundError
from newsmerge.model import DayCoverage, Storyline
from newsmerge.period import Day, parse_period
from newsmerge.services import story_contexts, storyline_edits
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.settings import Settings
from newsmerge.services.story_contexts import StorylineStory, count_outlets
from newsmerge.settings import require_positive
from newsmerge.storage import storylines as stored
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision
from newsmerge.storage.storylines import StorylineArticle
from newsmerge.type_checks import check_argument_types

DEFAULT_WORD_LIMIT = 400


@dataclass(frozen=True, slots=True)
class StorylineListing:
    id: int
    title: str
    first: date
    latest: date
    stories: int
    outlets: int
    articles: int
    story_ids: list[int]
    """Earliest first."""


class Storylines:
    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def list(
        self,
        *,
        date: Day | None = None,
        since: Day | None = None,
        until: Day | None = None,
        top: int | None = None,
    ) -> Sequence[StorylineListing]:
        """Return the storylines that have an article in the period, most covered first.

        Args:
            date: One day, in place of `since` and `until`.
            since: The first day. With no day given, the period is the whole archive.
            until: The last day.
            top: The maximum number of storylines.

        Raises:
            UsageError: A day cannot be parsed, or `top` is not positive.
        """
        require_positive(top=top)
        period = parse_period(self._settings.zone, date, since, until)
        if not self._storage.exists:
            return []
        cluster_pending_articles(self._storage, self._settings)
        with self._storage.read() as connection:
            ids = stored.find_active_storylines(connection, period.first, period.last)
            members = story_contexts.load_storyline_stories(connection, ids)
            articles = {id_: _list_articles(stories) for id_, stories in members.items()}
            ids = sorted(members, key=lambda id_: (-len(articles[id_]), id_))[:top]
            selected = {id_: members[id_] for id_ in ids}
            titles = story_contexts.choose_storyline_titles(connection, selected)
        return [
            StorylineListing(
                id=id_,
                title=titles[id_],
                first=articles[id_][0].day,
                latest=articles[id_][-1].day,
                stories=len(members[id_]),
                outlets=count_outlets(articles[id_]),
                articles=len(articles[id_]),
                story_ids=[story.id for story in members[id_]],
            )
            for id_ in ids
        ]

    @check_argument_types
    def show(
        self, storyline_id: int, *, words: int | None = None, since: Day | None = None
    ) -> Storyline:
        """Return where a storyline stands now, and a dated timeline that states no fact twice.

        Args:
            storyline_id: The id, which may be that of a storyline merged into another.
            words: The word limit of all sentences together, by default `DEFAULT_WORD_LIMIT`.
            since: The first day whose stories are included.

        Raises:
            NotFoundError: There is no such storyline, or it has no story since that day.
            UsageError: `since` cannot be parsed, or `words` is not positive.
        """
        require_positive(words=words)
        from newsmerge.services.timeline import build_developments

        first_day = parse_period(self._settings.zone, None, since, None).first
        self._prepare_storage(f"storyline {storyline_id}")
        with self._storage.read() as connection:
            storyline_id = stored.resolve_storyline_id(connection, storyline_id)
            members = story_contexts.load_storyline_stories(connection, [storyline_id])
            if not members:
                raise NotFoundError(f"Storyline {storyline_id} has fewer than two stories left.")
            title = story_contexts.choose_storyline_titles(connection, members)[storyline_id]
        stories = [
            s
            for s in members[storyline_id]
            if not s.is_hidden and s.articles[-1].day >= (first_day or date.min)
        ]
        if not stories:
            cause = f"no story since {first_day}" if first_day else "only hidden stories"
            raise NotFoundError(f"Storyline {storyline_id} has {cause}.")
        status, *timeline = build_developments(
            self._storage, self._settings, stories, words or DEFAULT_WORD_LIMIT
        )
        articles = _list_articles(stories)
        return Storyline(
            id=storyline_id,
            title=title,
            status=status,
            timeline=timeline,
            coverage=_count_coverage(articles),
            story_count=len(stories),
            outlet_count=count_outlets(articles),
            zone=self._settings.zone.key,
        )

    @check_argument_types
    def link(self, *story_ids: int) -> Decision:
        """Put stories in one storyline, together with the storylines that they are in.

        Raises:
            NotFoundError: A story does not exist.
            UsageError: `story_ids` are fewer than two different stories.
        """
        self._prepare_storage("story to link")
        with self._storage.write() as connection:
            return storyline_edits.link_stories(connection, story_ids)

    @check_argument_types
    def unlink(self, *story_ids: int) -> Decision:
        """Take stories out of their storylines. They stay out until an editor links them.

        Raises:
            NotFoundError: A story does not exist.
            UsageError: A story is in no storyline.
        """
        self._prepare_storage("story to unlink")
        with self._storage.write() as connection:
            return storyline_edits.unlink_stories(connection, story_ids)

    @check_argument_types
    def rename(self, storyline_id: int, title: str) -> Decision:
        """Give a storyline the editor's `title`.

        Raises:
            NotFoundError: There is no such storyline.
            UsageError: `title` is empty.
        """
        self._prepare_storage(f"storyline {storyline_id}")
        with self._storage.write() as connection:
            return storyline_edits.rename_storyline(connection, storyline_id, title)

    def _prepare_storage(self, description: str) -> None:
        if not self._storage.exists:
            raise NotFoundError(f"There is no {description}.")
        cluster_pending_articles(self._storage, self._settings)


def _list_articles(stories: Sequence[StorylineStory]) -> list[StorylineArticle]:
    return sorted(article for story in stories for article in story.articles)


def _count_coverage(articles: Sequence[StorylineArticle]) -> list[DayCoverage]:
    by_day: defaultdict[date, list[StorylineArticle]] = defaultdict(list)
    for article in articles:
        by_day[article.day].append(article)
    first_day, last_day = min(by_day), max(by_day)
    days = (first_day + timedelta(offset) for offset in range((last_day - first_day).days + 1))
    return [DayCoverage(day, len(by_day[day]), count_outlets(by_day[day])) for day in days]
