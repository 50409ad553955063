"""Merging of stored stories, through the result cache and in worker processes."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise

from newsmerge.errors import NewsmergeError
from newsmerge.model import Article, Check, Rulings, Story
from newsmerge.nlp.layout.segmentation import segment_article
from newsmerge.parallel import iter_batches, map_batches
from newsmerge.services.merge_cache import (
    RecordingSet,
    decode_story,
    encode_story,
    hash_options,
    hash_values,
)
from newsmerge.services.settings import Settings
from newsmerge.storage.database import Storage
from newsmerge.storage.result_cache import ResultCache
from newsmerge.summarization.headline import choose_title
from newsmerge.summarization.options import MergeOptions
from newsmerge.summarization.pipeline import merge_story
from newsmerge.summarization.syndication import find_sources

DEFAULT_WORD_LIMIT = 100

_LEAD_LENGTH = 1000
_MAX_TITLE_LENGTH = 120
_BATCH_ARTICLE_COUNT = 48
_PARALLEL_BATCH_COUNT = 8
"""With this many batches to merge, workers start at once."""
_CACHE_WRITE_BYTES = 4_000_000
"""Results are written in parts of this size, which bounds memory and overlaps with merging."""


@dataclass(frozen=True, slots=True)
class MergeTask:
    """Everything but the `MergeOptions` on which a story's merge depends."""

    story_id: int
    articles: list[Article]
    rulings: Rulings
    published_sentences: tuple[str, ...] = ()
    word_limit: int | None = None
    """Overrides `MergeOptions.words`."""
    is_headline_only: bool = False

    @property
    def needs_merge(self) -> bool:
        # Only a merge can tell whether a headline restates a sentence that the editor dropped,
        # or how two texts of one article differ.
        has_alternate = any(article.alternate for article in self.articles)
        has_title_ruling = bool(self.rulings.has_drops or self.rulings.headline)
        return not self.is_headline_only or has_title_ruling or has_alternate


@dataclass(frozen=True, slots=True)
class MergeOutcome:
    story: Story
    task: MergeTask
    is_merged: bool = False
    error: str | None = None
    """Set if the merge failed. `story` then has only a headline and its articles."""

    @property
    def has_drops(self) -> bool:
        """True if the editor dropped any of the story's sentences."""
        return self.task.rulings.has_drops


def run_merge_task(storage: Storage, task: MergeTask, options: MergeOptions) -> Story:
    """Merge one stored story in this process, unless it is cached."""
    (outcome,) = run_merge_tasks(storage, [[task]], options, jobs=1)
    if outcome.error:
        raise NewsmergeError(f"Story {task.story_id} could not be merged: {outcome.error}")
    return outcome.story


def run_merge_tasks(
    storage: Storage, batches: Iterable[list[MergeTask]], options: MergeOptions, jobs: int | None
) -> list[MergeOutcome]:
    """Return the outcome of each task, in no particular order. Only uncached tasks are merged."""
    cache, learned = ResultCache(storage.path), options.boilerplate.learned
    options_hash = hash_options(options)
    outcomes: list[MergeOutcome] = []
    pending: deque[tuple[bytes, MergeTask]] = deque()

    def add_outcome(task: MergeTask, value: bytes | None, error: str | None = None) -> bool:
        story = decode_story(value, task.articles, learned) if value else None
        if story:
            is_merged = not (task.is_headline_only or error)
            outcomes.append(MergeOutcome(story, task, is_merged, error))
        return story is not None

    def iter_uncached_tasks() -> Iterator[MergeTask]:
        for tasks in batches:
            keys = [hash_task(task, options_hash) for task in tasks]
            values = cache.read_values(keys)
            for key, task in zip(keys, tasks, strict=True):
                if not add_outcome(task, values.get(key)):
                    pending.append((key, task))
                    yield task

    uncached = iter_batches(iter_uncached_tasks(), _BATCH_ARTICLE_COUNT, lambda t: len(t.articles))
    first_batches = list(islice(uncached, _PARALLEL_BATCH_COUNT))
    is_long = len(first_batches) == _PARALLEL_BATCH_COUNT
    new_values = {}
    for results in map_batches(
        partial(_run_batch, options), chain(first_batches, uncached), jobs, is_long=is_long
    ):
        for value, error in results:
            key, task = pending.popleft()
            add_outcome(task, value, error)
            if not error:
                new_values[key] = value
        if sum(map(len, new_values.values())) > _CACHE_WRITE_BYTES:
            cache.write_values(new_values)
            new_values.clear()
    cache.write_values(new_values)
    return outcomes


def hash_task(task: MergeTask, options_hash: bytes) -> bytes:
    # JSON has no tuple keys.
    rulings = replace(task.rulings, pairs={})
    return hash_values(options_hash, replace(task, rulings=rulings), [*task.rulings.pairs.items()])


def _run_batch(options: MergeOptions, tasks: list[MergeTask]) -> list[tuple[bytes, str | None]]:
    """Return each task's encoded story and error message."""
    results = []
    for task in tasks:
        learned = RecordingSet(options.boilerplate.learned)
        task_options = replace(
            options,
            words=task.word_limit or options.words,
            boilerplate=replace(options.boilerplate, learned=learned),
        )
        story, error = _run_isolated(task, task_options)
        results.append((encode_story(story, learned.lookups), error))
    return results


def _run_isolated(task: MergeTask, options: MergeOptions) -> tuple[Story, str | None]:
    if not task.needs_merge:
        return _build_unmerged_story(task), None
    try:
        story = merge_story(
            task.articles, options, task.rulings, task.published_sentences, task.story_id
        )
    except NewsmergeError:
        raise
    except Exception as error:
        if task.rulings.has_drops:
            task = replace(task, articles=[replace(a, title=None, text="") for a in task.articles])
        return _build_unmerged_story(task), f"{type(error).__name__}: {error}"
    if task.is_headline_only:
        story.sentences, story.full, story.conflicts = [], None, []
    return story, None


def _build_unmerged_story(task: MergeTask) -> Story:
    sources = find_sources(task.articles)
    return Story(
        id=task.story_id,
        title=_choose_unmerged_title(task.articles, task.rulings),
        articles=task.articles,
        sentences=[],
        sources=sources.count(article.id for article in task.articles),
        copies=sources.copies,
        notes=list(task.rulings.notes),
    )


def _choose_unmerged_title(articles: Sequence[Article], rulings: Rulings) -> str:
    """Return the editor's title, the best headline, or else the first sentence."""
    if title := rulings.title or choose_title(articles):
        return title
    segments = segment_article(articles[0], limit=_LEAD_LENGTH)
    lead = next((segment.text for segment in segments if segment.kind != "furniture"), "")
    return lead if len(lead) <= _MAX_TITLE_LENGTH else lead[:_MAX_TITLE_LENGTH].rstrip() + "…"


def choose_listed_title(
    storage: Storage,
    settings: Settings,
    story_id: int,
    articles: list[Article],
    rulings_by_story: Mapping[int, Rulings],
) -> str:
    """Return a story's title for a listing. It never discloses a dropped sentence."""
    rulings = rulings_by_story.get(story_id, Rulings())
    if rulings.title or not (rulings.has_drops or rulings.headline):
        return _choose_unmerged_title(articles, rulings)
    options = replace(settings.build_merge_options({}, DEFAULT_WORD_LIMIT), include_full=False)
    task = MergeTask(story_id, articles, rulings, is_headline_only=True)
    (outcome,) = run_merge_tasks(storage, [[task]], options, jobs=1)
    return outcome.story.title


def select_checks(story: Story) -> list[Check]:
    """Return the checks that need an editor's attention.

    A forecast in a weather story is expected, and so is a value that changed over time. One open
    outcome is enough to point at a story. Text that is not printed needs no check, but an
    article with two texts always does. A pronoun that continues its article's text is clear.
    """
    if story.placement != "brief":
        return [check for check in story.checks if check.kind == "revision"]
    update_texts = {
        version.text
        for conflict in story.conflicts
        if conflict.kind == "update"
        for version in conflict.versions
    }
    skips_previews = story.section == "weather" or story.routine is not None
    continuing_texts = {b.text for a, b in pairwise(story.sentences) if a.article == b.article}
    checks = []
    for check in story.checks:
        if check.kind == "speaker" and check.text in continuing_texts:
            continue
        if check.kind in ("dispute", "revision"):
            if check.kind == "revision" or check.text not in update_texts:
                checks.append(check)
        elif story.summary is None and not (check.kind == "preview" and skips_previews):
            checks.append(check)
            skips_previews |= check.kind == "preview"
    return checks
