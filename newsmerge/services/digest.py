"""Building a digest from an edition's plan."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from newsmerge.errors import UsageError
from newsmerge.model import PreviousStory, Rulings, Story, Wording
from newsmerge.nlp.layout.segmentation import segment_article
from newsmerge.period import get_local_day
from newsmerge.search.query import Query
from newsmerge.services.edition_order import order_stories
from newsmerge.services.edition_plan import defer_extras, get_brief_count, plan_edition
from newsmerge.services.editions import DeskDigest
from newsmerge.services.layout import find_withheld_stories, load_mutes
from newsmerge.services.masthead import get_feed_id, load_masthead
from newsmerge.services.overrides import RulingsLoader
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.planned_story import PlannedStory
from newsmerge.services.query import find_matching_sentence
from newsmerge.services.settings import Settings
from newsmerge.services.story_merging import (
    DEFAULT_WORD_LIMIT,
    MergeOutcome,
    MergeTask,
    run_merge_task,
    run_merge_tasks,
    select_checks,
)
from newsmerge.services.story_selection import (
    iter_story_batches,
    load_contexts,
    load_queries,
)
from newsmerge.services.storyline_edits import load_storyline_titles
from newsmerge.services.unpublished import get_series
from newsmerge.services.watchlists import Watchlists
from newsmerge.settings import (
    DigestArguments,
    FilterArguments,
    MergeArguments,
    StoryFilter,
    select_arguments,
    validate_arguments,
)
from newsmerge.storage.database import Storage
from newsmerge.storage.editions import get_revision_times
from newsmerge.storage.story_membership import StoryMembership, get_membership
from newsmerge.storage.storylines import get_storyline_members
from newsmerge.summarization.options import MergeOptions

_logger = logging.getLogger("newsmerge")


TaskRunner = Callable[[Iterable[list[MergeTask]]], list[MergeOutcome]]


@dataclass(frozen=True, slots=True)
class DigestRequest:
    """A digest's arguments, validated and combined with the saved settings."""

    story_filter: StoryFilter
    brief_count: int | None
    options: MergeOptions
    query: Query | None


def resolve_digest_request(
    storage: Storage, settings: Settings, arguments: DigestArguments
) -> DigestRequest:
    """Validate `arguments`, which `Desk.digest` documents, and cluster any pending articles."""
    validate_arguments(arguments, DigestArguments)
    story_filter = StoryFilter(**select_arguments(arguments, FilterArguments))
    jobs, brief_count = arguments.get("jobs"), arguments.get("briefs")
    if brief_count is None:
        brief_count = get_brief_count(story_filter, arguments.get("full", False))
    elif brief_count < 0:
        raise UsageError(f"`briefs` must be at least 0, not {brief_count}.")
    cluster_pending_articles(storage, settings, jobs)
    options = settings.build_merge_options(arguments, DEFAULT_WORD_LIMIT)
    queries = load_queries(storage, settings, story_filter)
    query = Query.match_any(queries) if queries else None
    options = replace(
        options,
        include_full=arguments.get("include_full", True),
        focus=query.is_mentioned_in if query else None,
    )
    return DigestRequest(story_filter, brief_count, options, query)


def make_digest(storage: Storage, settings: Settings, arguments: DigestArguments) -> DeskDigest:
    """Plan an edition and merge its stories. `Desk.digest` documents the arguments."""
    request = resolve_digest_request(storage, settings, arguments)
    story_filter, brief_count, options = request.story_filter, request.brief_count, request.options
    plan = plan_edition(storage, settings, story_filter, brief_count, defer_source_counts=True)
    if not arguments.get("include_extras", True):
        defer_extras(plan)
    merge_headlines = arguments.get("merge_headlines", True)
    total = sum(len(_get_membership_to_merge(story).article_ids) for story in plan.stories)

    def run_tasks(batches: Iterable[list[MergeTask]]) -> list[MergeOutcome]:
        if on_progress := arguments.get("on_progress"):
            batches = _report_progress(batches, total, on_progress)
        return run_merge_tasks(storage, batches, options, arguments.get("jobs"))

    outcomes = merge_planned(storage, plan.stories, options, merge_headlines, run_tasks)

    printed, redundant_ids = [], set[int]()
    for planned in plan.stories:
        if outcome := outcomes.get(planned.id):
            if is_redundant(planned, outcome, options):
                redundant_ids.update(planned.membership.article_ids)
            else:
                printed.append(planned)
    if brief_count is None:
        for planned in printed:
            planned.source_count = outcomes[planned.id].story.sources
        printed = order_stories(printed, plan.orders)

    zone = settings.zone
    stories = [annotate_story(outcomes[s.id], s, options, request.query, zone) for s in printed]
    _remove_references(storage, stories)
    _set_update_times(storage, stories, zone)
    days = [get_local_day(s.membership.timestamps[end], zone) for s in printed for end in (0, -1)]
    return DeskDigest(
        stories,
        first_day=min(days, default=None),
        last_day=max(days, default=None),
        zone=zone.key,
        masthead=load_masthead(settings),
        subject=_get_subject(storage, settings, story_filter),
        is_incremental=story_filter.new,
        feed_id=get_feed_id(settings, get_series(story_filter)),
        left_out=sum(story.exclusion == "omitted" for story in plan.excluded),
        failures={key: outcome.error for key, outcome in outcomes.items() if outcome.error},
        bookmark=plan.bookmark
        and plan.bookmark._replace(redundant_article_ids=frozenset(redundant_ids)),
    )


def _report_progress(
    batches: Iterable[list[MergeTask]], total: int, on_progress: Callable[[int, int], None]
) -> Iterator[list[MergeTask]]:
    article_count = 0
    for tasks in batches:
        on_progress(article_count, total)
        yield tasks
        article_count += sum(len(task.articles) for task in tasks)


def _get_subject(storage: Storage, settings: Settings, story_filter: StoryFilter) -> str | None:
    if story_filter.watchlist is not None:
        return Watchlists(storage, settings).get(story_filter.watchlist).name
    return ", ".join(story_filter.topic) or None


def iter_merge_tasks(
    storage: Storage,
    stories: Iterable[PlannedStory],
    options: MergeOptions,
    merge_headlines: bool,
    is_reprint: bool = False,
) -> Iterator[list[MergeTask]]:
    """Yield the tasks of `stories` in batches. A reprint includes what earlier editions had."""
    planned_by_id = {story.id: story for story in stories}
    memberships = (_get_membership_to_merge(s, is_reprint) for s in planned_by_id.values())
    rulings_loader = RulingsLoader(storage)
    for batch in iter_story_batches(storage, memberships):
        rulings = rulings_loader.load({story.id: articles for story, articles in batch})
        tasks = []
        for membership, articles in batch:
            planned = planned_by_id[membership.id]
            history, length = planned.history, planned.preferences.length
            has_own_limit = isinstance(length, int) and options.words is not None
            task = MergeTask(
                planned.id,
                articles,
                rulings.get(planned.id, Rulings()),
                tuple(history.sentences) if history and not is_reprint else (),
                word_limit=int(length or 0) if has_own_limit else None,
                is_headline_only=not (merge_headlines or planned.placement == "brief"),
            )
            tasks.append(task)
        yield tasks


def _get_membership_to_merge(story: PlannedStory, is_reprint: bool = False) -> StoryMembership:
    # A story that was only listed as a headline has all its text still to print.
    is_unread = story.placement == "brief" and not (story.history and story.history.sentences)
    return story.whole_membership if is_unread or is_reprint else story.membership


def merge_planned(
    storage: Storage,
    stories: Sequence[PlannedStory],
    options: MergeOptions,
    merge_headlines: bool,
    run_tasks: TaskRunner,
) -> dict[int, MergeOutcome]:
    """Return the outcome of each of `stories` that still has an article, by story id."""
    # Largest first, so that no worker is left with a large story at the end.
    by_size = sorted(stories, key=lambda story: -len(_get_membership_to_merge(story).article_ids))
    batches = iter_merge_tasks(storage, by_size, options, merge_headlines)
    outcomes = {outcome.story.id: outcome for outcome in run_tasks(batches)}
    # A correction that only removes text has no new sentence, so the story is printed again.
    reprints = [
        story
        for story in stories
        if story.history and story.history.corrected_article_ids
        if story.id in outcomes and not outcomes[story.id].story.sentences
    ]
    if reprints:
        batches = iter_merge_tasks(storage, reprints, options, merge_headlines, is_reprint=True)
        outcomes |= {outcome.story.id: outcome for outcome in run_tasks(batches)}
    return outcomes


def is_redundant(planned: PlannedStory, outcome: MergeOutcome, options: MergeOptions) -> bool:
    """Return True if the story's new articles add nothing to what earlier editions had."""
    story, history = outcome.story, planned.history
    if history is None or history.corrected_article_ids or planned.preferences.summary:
        return False
    if outcome.is_merged:
        return not (story.sentences or story.full or story.conflicts)
    if not history.sentences:
        return story.title == history.title
    published = set(history.sentences)
    return all(
        segment.text in published
        for article in story.articles
        for segment in segment_article(article, options.boilerplate)
        if segment.kind != "furniture"
    )


def annotate_story(
    outcome: MergeOutcome,
    planned: PlannedStory,
    options: MergeOptions,
    query: Query | None,
    zone: tzinfo,
) -> Story:
    story, history = outcome.story, planned.history
    planned.context.apply_to(story)
    story.placement, story.is_update = planned.placement, planned.is_update
    if options.words is not None:
        story.summary = planned.preferences.summary
    if outcome.error:
        _logger.warning(
            "Story %d could not be merged, and has only its headline: %s", story.id, outcome.error
        )
        if story.placement == "brief" and story.summary is None:
            story.placement = "headline"
    if query:
        story.match = _find_match(outcome, query, options)
    if history:
        article_ids = {article.id for article in story.articles}
        story.corrected_articles = [a for a in history.corrected_article_ids if a in article_ids]
        # A headline is not repeated if its outlet or the editor may have withdrawn it since.
        if history.title and not (history.is_revised or outcome.has_drops):
            day = get_local_day(planned.whole_membership.timestamps[0], zone)
            story.previous = PreviousStory(story.id, day, history.title)
    story.checks = select_checks(story)
    return story


def _find_match(outcome: MergeOutcome, query: Query, options: MergeOptions) -> Wording | None:
    """Return a printed sentence that matches `query`, or else one from the articles."""
    story = outcome.story
    for sentence in story.sentences:
        if query.is_mentioned_in(sentence.text):
            return Wording(sentence.text, sentence.article)
    # Any other sentence might restate one that the editor dropped.
    if outcome.has_drops:
        return None
    return find_matching_sentence(query, story.articles, options.boilerplate)


def _remove_references(storage: Storage, stories: Sequence[Story]) -> None:
    """Remove the headlines of other stories that must not be printed with these.

    A line on what came before goes if it names a story in the digest or a muted outlet. It also
    goes, as does a storyline title, if it may come from a hidden story or a dropped sentence.
    """
    with storage.read() as connection:
        members = get_storyline_members(connection, {s.storyline_id or 0 for s in stories})
        member_ids = {story_id for story_ids in members.values() for story_id in story_ids}
        withheld_ids = find_withheld_stories(connection, member_ids)
        muted_outlets = load_mutes(connection).outlets
        editor_titles = load_storyline_titles(connection) if withheld_ids else {}
    removed_ids = withheld_ids.union(story.id for story in stories)
    for story in stories:
        previous, storyline_id = story.previous, story.storyline_id or 0
        is_other_story = previous is not None and previous.id != story.id
        if previous and is_other_story:
            is_removed = previous.id in removed_ids or previous.source in muted_outlets
            story.previous = None if is_removed else previous
        if not withheld_ids.isdisjoint(members.get(storyline_id, ())):
            story.storyline_title = editor_titles.get(storyline_id)


def _set_update_times(storage: Storage, stories: Sequence[Story], zone: tzinfo) -> None:
    with storage.read() as connection:
        article_ids = (article.id for story in stories for article in story.articles)
        revision_times = get_revision_times(connection, article_ids)
    for story in stories:
        if times := [revision_times[a.id] for a in story.articles if a.id in revision_times]:
            story.updated = datetime.fromtimestamp(max(times), zone)


def merge_stored_story(
    storage: Storage, settings: Settings, story_id: int, arguments: MergeArguments
) -> Story:
    """Merge all the articles of one story, whatever the editor's layout decisions."""
    validate_arguments(arguments, MergeArguments)
    cluster_pending_articles(storage, settings)
    with storage.read() as connection:
        membership = get_membership(connection, story_id)
    ((_, articles),) = next(iter_story_batches(storage, [membership]))
    rulings = RulingsLoader(storage).load({membership.id: articles}).get(membership.id, Rulings())
    task = MergeTask(membership.id, articles, rulings)
    story = run_merge_task(storage, task, settings.build_merge_options(arguments))
    load_contexts(storage, [membership])[story.id].apply_to(story)
    _set_update_times(storage, [story], settings.zone)
    story.checks = select_checks(story)
    return story
