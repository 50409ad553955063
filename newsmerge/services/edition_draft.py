"""The coming edition, opened for an editor. A story is merged only when it is requested."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Self

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.model import Placement, Story
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.review.brief_length import count_words, lengthen_brief, shorten_brief
from newsmerge.review.decision_details import BriefDetail, HeadlineDetail
from newsmerge.review.questions import BriefOption, HeadlineOption
from newsmerge.services.digest import (
    annotate_story,
    is_redundant,
    iter_merge_tasks,
    merge_planned,
    resolve_digest_request,
)
from newsmerge.services.drafts import Draft
from newsmerge.services.edition_plan import SourceCounts, plan_edition
from newsmerge.services.layout import Layout
from newsmerge.services.overrides import save_decision
from newsmerge.services.planned_story import PlannedStory
from newsmerge.services.settings import Settings
from newsmerge.services.story_editor import StoryEditor
from newsmerge.services.story_merging import MergeOutcome, MergeTask, run_merge_tasks
from newsmerge.settings import DigestArguments, require_positive
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision, get_decision_log_version
from newsmerge.summarization.assembly import build_sentences
from newsmerge.summarization.brief.selector import list_briefs
from newsmerge.summarization.headline import rank_headlines
from newsmerge.type_checks import check_argument_types

_MAX_OPEN_DRAFTS = 8
_MIN_PREFETCHED_ARTICLES = 10


class EditionDraft:
    """The stories of a digest as it would be printed now. It records no edition.

    Every method sees the decisions made so far, also those of `Desk.layout` and `undo`. A method
    that takes a story id raises `NotFoundError` if the edition does not have the story. Use it
    from one thread, as a context manager.
    """

    def __init__(self, storage: Storage, settings: Settings, arguments: DigestArguments) -> None:
        self._storage = storage
        self._settings = settings
        self._layout = Layout(storage, settings)
        self._request = resolve_digest_request(storage, settings, arguments)
        self._options = replace(self._request.options, include_full=False)
        self._log_version: tuple[int, int] | None = None
        self._planned_by_id: dict[int, PlannedStory] = {}
        self._source_counts: SourceCounts = {}
        self._is_redundant: dict[tuple[object, ...], bool] = {}
        self._drafts: dict[int, Draft | Future[Draft] | None] = {}
        """The stories that are merged in memory, least recently used first."""
        self._executor = ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown(cancel_futures=True)

    def list_story_ids(self) -> list[int]:
        """Return the ids in edition order, without the stories that have nothing new."""
        planned = self._get_plan().values()
        unknown = [s for s in planned if s.history and _make_key(s) not in self._is_redundant]
        self._merge_stories(unknown)
        return [story.id for story in planned if not self._is_redundant.get(_make_key(story))]

    @check_argument_types
    def get_story(self, story: int) -> Story:
        """Return a story as the edition prints it. Unless it has a brief, it has no sentences."""
        planned = self._get_planned(story)
        outcome = self._merge_story(planned)
        outcome = replace(outcome, story=replace(outcome.story))
        return annotate_story(
            outcome, planned, self._options, self._request.query, self._settings.zone
        )

    @check_argument_types
    def get_placement(self, story: int) -> Placement:
        """Return a story's placement, without merging it."""
        return self._get_planned(story).placement

    @check_argument_types
    def is_pinned(self, story: int) -> bool:
        """Return True if `Desk.layout.pin` has put the story first."""
        return bool(self._get_planned(story).preferences.pin_order)

    @check_argument_types
    def prefetch(self, story: int) -> None:
        """Start to annotate a large story in a background thread, so that edits to it are quick."""
        planned = self._get_planned(story)
        is_large = len(planned.membership.article_ids) >= _MIN_PREFETCHED_ARTICLES
        if is_large and story not in self._drafts:
            for task in chain(*iter_merge_tasks(self._storage, [planned], self._options, False)):
                draft = Draft(task, self._options)
                self._store_draft(story, self._executor.submit(_compute_story, draft))

    @check_argument_types
    def open_story(self, story: int) -> StoryEditor:
        """Return an editor for the sentences of a story's brief.

        Raises:
            UsageError: The edition prints no sentence of the story.
        """
        planned = self._get_planned(story)
        if planned.placement != "brief" or planned.preferences.summary:
            printed = "your summary" if planned.placement == "brief" else "only its headline"
            raise UsageError(f"Story {story} has no sentences in this edition, but {printed}.")
        return StoryEditor(self._storage, self._settings, self._open_draft(story), keeps_brief=True)

    @check_argument_types
    def list_headlines(self, story: int, limit: int = 6) -> list[HeadlineOption]:
        """Return up to `limit` headlines other than the current one, best first."""
        require_positive(limit=limit)
        draft = self._open_draft(story)
        sources = {article.id: article.source for article in draft.task.articles}
        options: dict[str, HeadlineOption] = {}
        for headline in rank_headlines(draft.analysis):
            text, article_id = headline.sentence.text, headline.article_id
            options.setdefault(text, HeadlineOption(story, text, article_id, sources[article_id]))
        options.pop(self.get_story(story).title, None)
        return list(options.values())[:limit]

    def choose_headline(self, option: HeadlineOption) -> Decision:
        """Print one of `list_headlines`, for as long as the story is printed with its article."""
        detail = HeadlineDetail(option.text)
        return save_decision(self._storage, detail, option.story, [option.article])

    @check_argument_types
    def list_briefs(self, story: int, limit: int = 3) -> list[BriefOption]:
        """Return up to `limit` briefs other than the current one, best first.

        Raises:
            UsageError: The edition has full merges.
        """
        require_positive(limit=limit)
        planned = self._get_planned(story)
        draft = self._open_draft(story, as_brief=True)
        is_printed = planned.placement == "brief" and not planned.preferences.summary
        current_texts = [sentence.text for sentence in draft.printed] if is_printed else []
        briefs = list_briefs(draft.analysis, _get_word_limit(draft), limit + 1, draft.scores)
        return [
            BriefOption(story, b.title, build_sentences(draft.analysis, b.paragraphs, {}, {}))
            for b in briefs
            if b.sentences and [sentence.text for sentence in b.sentences] != current_texts
        ][:limit]

    def choose_brief(self, option: BriefOption) -> list[Decision]:
        """Print one of `list_briefs`, also instead of a summary or of the headline alone."""
        planned = self._get_planned(option.story)
        detail = BriefDetail([sentence.text for sentence in option.sentences], option.title)
        article_ids = {sentence.article for sentence in option.sentences}
        with self._storage.write():
            decisions = [save_decision(self._storage, detail, planned.id, article_ids)]
            if planned.preferences.summary:
                decisions.append(self._layout.set_summary(planned.id, None))
            if planned.placement != "brief":
                decisions.append(self._layout.set_length(planned.id, "brief"))
        return decisions

    @check_argument_types
    def set_summary(self, story: int, text: str) -> list[Decision]:
        """Call `Desk.layout.set_summary`, and cancel a length that would hide the summary."""
        planned = self._get_planned(story)
        with self._storage.write():
            decisions = [self._layout.set_summary(story, text)]
            if planned.preferences.length == "headline":
                decisions.append(self._layout.set_length(story, "brief"))
        return decisions

    @check_argument_types
    def shorten(self, story: int) -> list[Decision]:
        """Remove the last sentence of a brief. A brief that cannot be cut becomes a headline.

        Raises:
            UsageError: Only the headline is printed.
        """
        planned = self._get_planned(story)
        if planned.placement != "brief":
            raise UsageError(f"Story {story} has only its headline already.")
        if self._options.words and not planned.preferences.summary:
            draft = self._open_draft(story)
            if sentences := shorten_brief(draft.printed, draft.analysis.pinned):
                return self._save_brief(draft, sentences)
        return [self._layout.set_length(story, "headline")]

    @check_argument_types
    def lengthen(self, story: int) -> list[Decision]:
        """Give a brief to a story that has only its headline, or else add to its brief.

        Raises:
            UsageError: No longer brief exists, or the story has the editor's summary.
        """
        planned = self._get_planned(story)
        if planned.placement != "brief":
            return [self._layout.set_length(story, "brief")]
        if planned.preferences.summary:
            raise UsageError(f"Story {story} has your summary, which has no word limit.")
        draft = self._open_draft(story)
        if self._options.words and (
            sentences := lengthen_brief(draft.analysis, draft.printed, draft.scores)
        ):
            return self._save_brief(draft, sentences)
        raise UsageError(f"Story {story} has no longer brief.")

    @check_argument_types
    def move(self, story: int, position: int) -> list[Decision]:
        """Move a story to `position`, from 1. Among the briefs, it gets a brief.

        Raises:
            UsageError: `position` is out of range, or passes no story of the same placement.
        """
        planned, story_ids = self._get_planned(story), self.list_story_ids()
        if not 1 <= position <= len(story_ids):
            raise UsageError(f"`position` must be from 1 to {len(story_ids)}, not {position}.")
        if story not in story_ids:
            raise NotFoundError(f"Story {story} has nothing new for this edition.")
        start, end = story_ids.index(story), position - 1
        passed_ids = story_ids[end:start] if end < start else story_ids[start + 1 : end + 1]
        # An extra is a headline that ranks too low for the front.
        placements = {
            key: self._planned_by_id[key].placement.replace("extra", "headline")
            for key in (story, *passed_ids)
        }
        is_promoted = end < start and planned.placement != "brief"
        is_promoted &= "brief" in placements.values()
        placement = "brief" if is_promoted else placements[story]
        peer_ids = [key for key in passed_ids if placements[key] == placement]
        if not peer_ids:
            raise UsageError(
                f"Story {story} stays where it is: briefs come first, then headlines, and then "
                "routine reports."
            )
        order = [story, *peer_ids] if end < start else [*peer_ids, story]
        with self._storage.write():
            decisions = [self._layout.set_length(story, "brief")] if is_promoted else []
            return [*decisions, self._layout.order(*order)]

    def _save_brief(self, draft: Draft, sentences: list[AnnotatedSentence]) -> list[Decision]:
        """Save `sentences` as the chosen brief, and their length for when that choice lapses."""
        detail = BriefDetail([sentence.text for sentence in sentences], draft.story.title)
        article_ids = {sentence.article.id for sentence in sentences}
        with self._storage.write():
            return [
                self._layout.set_length(draft.id, count_words(sentences)),
                save_decision(self._storage, detail, draft.id, article_ids),
            ]

    def _get_plan(self) -> dict[int, PlannedStory]:
        with self._storage.read() as connection:
            log_version = get_decision_log_version(connection)
        if log_version != self._log_version:
            request = self._request
            plan = plan_edition(
                self._storage,
                self._settings,
                request.story_filter,
                request.brief_count,
                source_counts=self._source_counts,
            )
            self._planned_by_id = {story.id: story for story in plan.stories}
            rules = self._settings.get_boilerplate_rules()
            self._options = replace(self._options, boilerplate=rules)
            self._log_version = log_version
            # A decision on an open story's sentences can change whether it has anything new.
            self._is_redundant = {
                key: value
                for key, value in self._is_redundant.items()
                if key[0] not in self._drafts
            }
        return self._planned_by_id

    def _get_planned(self, story_id: int) -> PlannedStory:
        if planned := self._get_plan().get(story_id):
            return planned
        raise NotFoundError(f"This edition has no story {story_id}.")

    def _merge_story(self, planned: PlannedStory) -> MergeOutcome:
        if outcome := self._merge_stories([planned]).get(planned.id):
            return outcome
        raise NotFoundError(f"Story {planned.id} has no articles left.")

    def _merge_stories(self, stories: list[PlannedStory]) -> dict[int, MergeOutcome]:
        if not stories:
            return {}
        outcomes = merge_planned(self._storage, stories, self._options, False, self._run_tasks)
        for story in stories:
            outcome = outcomes.get(story.id)
            self._is_redundant[_make_key(story)] = not outcome or is_redundant(
                story, outcome, self._options
            )
        return outcomes

    def _run_tasks(self, batches: Iterable[list[MergeTask]]) -> list[MergeOutcome]:
        """Merge from the open drafts where there are any, and otherwise through the cache."""
        outcomes, other_tasks = [], []
        for task in chain(*batches):
            if task.needs_merge and task.story_id in self._drafts:
                # If this merge fails, `run_merge_tasks` reports the error in the outcome.
                with suppress(Exception):
                    story = self._derive_draft(task).story
                    if task.is_headline_only:
                        story = replace(story, sentences=[], conflicts=[])
                    outcomes.append(MergeOutcome(story, task, not task.is_headline_only))
                    continue
            other_tasks.append(task)
        if other_tasks:
            outcomes += run_merge_tasks(self._storage, [other_tasks], self._options, jobs=1)
        return outcomes

    def _open_draft(self, story_id: int, as_brief: bool = False) -> Draft:
        planned = self._get_planned(story_id)
        if as_brief:
            planned = replace(planned, placement="brief")
        self._drafts.setdefault(story_id, None)
        return self._derive_draft(self._merge_story(planned).task)

    def _derive_draft(self, task: MergeTask) -> Draft:
        task = replace(task, is_headline_only=False)
        previous = self._drafts.get(task.story_id)
        previous = previous.result() if isinstance(previous, Future) else previous
        draft = previous.derive(task, self._options) if previous else Draft(task, self._options)
        self._store_draft(task.story_id, draft)
        return draft

    def _store_draft(self, story_id: int, draft: Draft | Future[Draft]) -> None:
        self._drafts.pop(story_id, None)
        self._drafts[story_id] = draft
        if len(self._drafts) > _MAX_OPEN_DRAFTS:
            del self._drafts[next(iter(self._drafts))]


def _compute_story(draft: Draft) -> Draft:
    _ = draft.story
    return draft


def _make_key(story: PlannedStory) -> tuple[object, ...]:
    """Return the values on which it depends whether a story adds to the earlier editions."""
    preferences, article_ids = story.preferences, story.membership.article_ids
    return story.id, story.placement, preferences.summary, preferences.length, *article_ids


def _get_word_limit(draft: Draft) -> int:
    if draft.options.words is None:
        raise UsageError("This edition has full merges, and no briefs.")
    return draft.options.words
