"""The stories that a review covers, and the questions on their sentences."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, TypedDict, cast

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.period import Day
from newsmerge.review.conflict_queue import find_open_conflicts
from newsmerge.review.decision_details import BriefDetail
from newsmerge.review.pair_queue import PairQueue
from newsmerge.review.questions import ConflictQuestion, PairQuestion
from newsmerge.services.digest import iter_merge_tasks, resolve_digest_request
from newsmerge.services.drafts import Draft
from newsmerge.services.edition_plan import plan_edition
from newsmerge.services.merge_cache import hash_options, hash_values
from newsmerge.services.pair_labels import load_pair_labels
from newsmerge.services.planned_story import PlannedStory
from newsmerge.services.settings import Settings
from newsmerge.services.story_merging import hash_task
from newsmerge.settings import DigestArguments, validate_arguments
from newsmerge.storage.database import Storage
from newsmerge.storage.result_cache import ResultCache
from newsmerge.summarization.options import MergeOptions

ProgressCallback = Callable[[int, int], None]
"""Called with the amount of work that is done, and the total."""

_MIN_SEARCHED_ARTICLES = 100
"""Close calls are collected from at least this many articles, before the closest are taken."""
_NO_OPEN_CONFLICT = b"\0"


class ReviewArguments(TypedDict, total=False):
    date: Day | None
    since: Day | None
    until: Day | None
    topic: str | Iterable[str] | None
    source: str | Iterable[str]
    section: str | Iterable[str]
    watchlist: str | None
    min_sources: int | None
    top: int | None
    all: bool
    new: bool
    briefs: int | None
    words: int | None


@dataclass(slots=True)
class ReviewSelection:
    storage: Storage
    options: MergeOptions
    printed: list[PlannedStory] = field(default_factory=list)
    """The digest's stories, in edition order."""
    omitted: list[PlannedStory] = field(default_factory=list)
    """The period's other stories, without the hidden and the muted ones."""
    is_edition: bool = False
    """Only what the coming edition prints is reviewed."""

    def list_briefs(self) -> list[PlannedStory]:
        """Return the stories whose sentences are printed."""
        return [s for s in self.printed if s.placement == "brief" and not s.preferences.summary]

    def list_others(self) -> list[PlannedStory]:
        """Return the other stories that have several articles, routine reports last."""
        brief_ids = {story.id for story in self.list_briefs()}
        stories = [] if self.is_edition else [*self.printed, *self.omitted]
        others = [s for s in stories if s.id not in brief_ids and len(s.membership.article_ids) > 1]
        return sorted(others, key=lambda story: story.is_routine)

    def iter_drafts(self, stories: Iterable[PlannedStory]) -> Iterator[Draft]:
        for task in chain.from_iterable(
            iter_merge_tasks(self.storage, stories, self.options, True)
        ):
            yield Draft(task, self.options)


def select_stories(
    storage: Storage, settings: Settings, story_id: int | None, arguments: Mapping[str, Any]
) -> ReviewSelection:
    """Plan the digest of `arguments`, which are `ReviewArguments`, or that of one story."""
    validate_arguments(arguments, ReviewArguments)
    is_edition = bool(arguments.get("new"))
    if story_id is not None:
        if any(arguments.get(name) for name in ("date", "since", "until")):
            raise UsageError("`story` takes all of one story's days, and cannot go with a period.")
        if not storage.exists:
            raise NotFoundError(f"There is no story {story_id}.")
        arguments = {**arguments, "story": story_id}
    if not storage.exists:
        return ReviewSelection(storage, MergeOptions())
    request = resolve_digest_request(storage, settings, cast(DigestArguments, arguments))
    plan = plan_edition(storage, settings, request.story_filter, request.brief_count)
    omitted = [s for s in plan.excluded if s.exclusion in ("omitted", "expired") or story_id]
    return ReviewSelection(storage, request.options, plan.stories, omitted, is_edition)


def find_pair_questions(
    selection: ReviewSelection, limit: int, on_progress: ProgressCallback | None = None
) -> list[PairQuestion]:
    """Return up to `limit` questions. Full merges are searched only until there are enough."""
    queue, briefs = PairQueue(load_pair_labels(selection.storage)), selection.list_briefs()
    report_progress = on_progress or (lambda *_: None)
    for draft in selection.iter_drafts(briefs):
        if len(queue) >= 2 * limit:
            break
        brief = BriefDetail([sentence.text for sentence in draft.printed], draft.story.title)
        fixed_brief = brief if selection.is_edition else None
        queue.add_brief(draft.id, draft.analysis, draft.printed, fixed_brief)
        report_progress(min(len(queue), limit), limit)
    brief_question_count, article_count = len(queue), 0
    for draft in selection.iter_drafts([*briefs, *selection.list_others()]):
        is_searched = article_count >= _MIN_SEARCHED_ARTICLES or brief_question_count >= limit
        if is_searched and len(queue) >= limit:
            break
        queue.add_full_merge(draft.id, draft.merge)
        article_count += len(draft.task.articles)
        report_progress(min(len(queue), limit), limit)
    return queue.list_questions()[:limit]


def iter_conflict_questions(
    selection: ReviewSelection, include_updates: bool, on_progress: ProgressCallback | None = None
) -> Iterator[ConflictQuestion]:
    """Yield the open conflicts, those of the briefs first. Stories without any are cached."""
    stories = [*selection.list_briefs(), *selection.list_others()]
    cache, options = ResultCache(selection.storage.path), selection.options
    learned = sorted(options.boilerplate.learned)
    options_hash = hash_values("conflicts", include_updates, hash_options(options), learned)
    new_values = {}
    try:
        for index, draft in enumerate(selection.iter_drafts(stories)):
            if on_progress:
                on_progress(index, len(stories))
            key = hash_task(draft.task, options_hash)
            if not cache.read_values([key]):
                questions = find_open_conflicts(draft.id, draft.analysis, include_updates)
                if not questions:
                    new_values[key] = _NO_OPEN_CONFLICT
                yield from questions
    finally:
        cache.write_values(new_values)


def count_sentence_questions(selection: ReviewSelection, max_article_count: int) -> dict[str, int]:
    """Count the pairs and the conflicts in the first `max_article_count` articles."""
    queue, conflict_count = PairQueue(load_pair_labels(selection.storage)), 0
    briefs = selection.list_briefs()
    for index, draft in enumerate(selection.iter_drafts([*briefs, *selection.list_others()])):
        if max_article_count < 2:
            break
        task = replace(draft.task, articles=draft.task.articles[-max_article_count:])
        draft, max_article_count = (
            Draft(task, draft.options),
            max_article_count - len(task.articles),
        )
        if index < len(briefs):
            queue.add_brief(draft.id, draft.analysis, draft.printed)
        queue.add_full_merge(draft.id, draft.merge)
        conflict_count += len(find_open_conflicts(draft.id, draft.analysis))
    return {"pairs": len(queue.list_questions()), "conflicts": conflict_count}
