"""The plan of an edition: which stories it has, their order, and which of them get a brief.

Planning merges nothing.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, field
from datetime import date
from heapq import heappush, heappushpop

from newsmerge.nlp.layout.titles import clean_title
from newsmerge.nlp.news_value import predict_news_values
from newsmerge.period import get_local_day, parse_period
from newsmerge.services.day_range import get_newest_timestamp
from newsmerge.services.edition_order import (
    ROUTINE_SLOT_COUNT,
    assign_placements,
    exclude_beyond_limit,
    order_stories,
    rank_stories,
)
from newsmerge.services.layout import StoryPreferences, load_layout_decisions, load_mutes
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.planned_story import PlannedStory
from newsmerge.services.settings import Settings
from newsmerge.services.story_selection import (
    filter_stories,
    find_stories,
    iter_story_batches,
    load_contexts,
    select_articles,
)
from newsmerge.services.unpublished import (
    Bookmark,
    find_unpublished_news,
    get_series,
    load_histories,
)
from newsmerge.settings import StoryFilter
from newsmerge.storage.articles import load_titles
from newsmerge.storage.database import Storage
from newsmerge.storage.editions import get_published_storylines
from newsmerge.storage.outlets import OutletNames
from newsmerge.storage.stories import resolve_story_id
from newsmerge.storage.story_membership import get_memberships
from newsmerge.summarization.syndication import count_sources

DEFAULT_STORY_LIMIT = 25
DEFAULT_BRIEF_COUNT = 5
_STORYLINE_WEIGHT = 0.5
_NEWS_VALUE_SCALES = {"weather": 0.5, "entertainment": 0.25}
"""The model overrates weather warnings, which resemble disasters, and celebrity news."""
_MAX_SCORED_HEADLINES = 3
_MAX_TOLERATED_EXTRAS = 10
"""An edition is not shortened for the sake of this many headlines."""
SourceCounts = dict[tuple[int, ...], int]
"""The number of independent sources among each tuple of article ids."""


@dataclass(slots=True)
class EditionPlan:
    stories: list[PlannedStory]
    """In edition order."""
    excluded: list[PlannedStory]
    """Stories that passed the filter but are not printed, each with its `exclusion`."""
    bookmark: Bookmark | None = None
    """Set if only unpublished news was requested."""
    orders: list[list[int]] = field(default_factory=list)
    new_article_ids: Set[int] = frozenset()


def plan_edition(
    storage: Storage,
    settings: Settings,
    story_filter: StoryFilter,
    brief_count: int | None = DEFAULT_BRIEF_COUNT,
    *,
    defer_source_counts: bool = False,
    source_counts: SourceCounts | None = None,
) -> EditionPlan:
    """Select, order and place the stories of a digest.

    Args:
        storage: The database.
        settings: Its settings.
        story_filter: The period and the filters.
        brief_count: How many stories get a brief. None gives one to all, routine reports too.
        defer_source_counts: If every story gets a brief, skip counting independent sources. The
            caller then sets each `source_count` from the merge and calls `order_stories`.
        source_counts: A cache of the exact counts, for a caller that plans repeatedly.
    """
    cluster_pending_articles(storage, settings)
    plan = _collect_stories(storage, settings, story_filter)
    is_unlimited = story_filter.all or story_filter.min_sources or story_filter.story
    if not is_unlimited:
        _exclude_expired(plan.stories, _get_reference_day(storage, settings, story_filter))
    is_default_layout = get_brief_count(story_filter) is not None
    has_period = story_filter.date or story_filter.since or story_filter.until
    if plan.bookmark and is_default_layout and not has_period:
        _exclude_deferred(plan.stories, plan.new_article_ids - plan.bookmark.deferred_article_ids)
    plan.excluded = [story for story in plan.stories if story.exclusion]
    stories = [story for story in plan.stories if not story.exclusion]

    _assign_storyline_bonuses(stories)
    if is_default_layout:
        _assign_news_values(storage, [story for story in stories if not story.is_routine])
    limit = story_filter.top or (None if is_unlimited or story_filter.new else DEFAULT_STORY_LIMIT)
    if not (defer_source_counts and limit is None and brief_count is None):
        counts = {} if source_counts is None else source_counts
        _count_sources(storage, [s for s in stories if s.is_routine], limit, counts)
        _count_sources(storage, [s for s in stories if not s.is_routine], limit, counts)
    stories = rank_stories(stories, plan.orders)
    if limit is not None:
        exclude_beyond_limit(stories, limit, 0 if story_filter.top else ROUTINE_SLOT_COUNT)
        plan.excluded += [story for story in stories if story.exclusion]
        stories = [story for story in stories if not story.exclusion]
    assign_placements(stories, brief_count, DEFAULT_STORY_LIMIT)
    plan.stories = order_stories(stories, plan.orders)
    return plan


def defer_extras(plan: EditionPlan) -> None:
    """Leave the extras out of a long general edition. They stay new, but only on request.

    A topic's or a watchlist's edition keeps them, since its reader expects every mention.
    """
    extras = [story for story in plan.stories if story.placement == "extra"]
    if not plan.bookmark or plan.bookmark.series or len(extras) <= _MAX_TOLERATED_EXTRAS:
        return
    for story in extras:
        story.exclusion = "omitted"
    plan.stories = [story for story in plan.stories if not story.exclusion]
    plan.excluded += extras
    article_ids = {article_id for story in extras for article_id in story.membership.article_ids}
    deferred_ids = plan.bookmark.deferred_article_ids | article_ids
    plan.bookmark = plan.bookmark._replace(deferred_article_ids=deferred_ids)


def get_brief_count(story_filter: StoryFilter, is_full: bool = False) -> int | None:
    """Return the default `brief_count`: all stories if the caller chose which ones to print."""
    is_explicit = story_filter.all or story_filter.top or story_filter.min_sources
    return None if is_full or is_explicit or story_filter.story else DEFAULT_BRIEF_COUNT


def _collect_stories(
    storage: Storage, settings: Settings, story_filter: StoryFilter
) -> EditionPlan:
    """Return the stories that pass the filter, unordered, with hidden and muted ones marked."""
    bookmark, new_ids = None, set[int]()
    if story_filter.new:
        memberships, new_ids, bookmark = find_unpublished_news(storage, settings, story_filter)
        if story_filter.story:
            with storage.read() as connection:
                story_ids = {resolve_story_id(connection, key) for key in story_filter.story}
            memberships = [story for story in memberships if story.id in story_ids]
        # Filters see the whole story, so one outlet's update to a big story passes `min_sources`.
        memberships = filter_stories(storage, settings, memberships, story_filter)
    else:
        memberships = find_stories(storage, settings, story_filter)
    contexts = load_contexts(storage, memberships)
    series = get_series(story_filter)
    with storage.read() as connection:
        layout = load_layout_decisions(connection, contexts.keys())
        mutes = load_mutes(connection)
        requested_outlets = map(OutletNames(connection).get_main_name, story_filter.source)
        muted_outlets = mutes.outlets.difference(requested_outlets)
        whole = memberships if bookmark else get_memberships(connection, contexts)
        histories = load_histories(connection, series, whole, new_ids)
        storyline_ids = {context.storyline_id for context in contexts.values()} - {None}
        published_storylines = get_published_storylines(connection, series, storyline_ids)

    stories = []
    for membership in memberships:
        if (context := contexts.get(membership.id)) is None:
            continue
        preferences = layout.preferences.get(membership.id) or StoryPreferences()
        history = histories.get(membership.id)
        story = PlannedStory(membership, membership, context, preferences, 0)
        story.is_update = history is not None or context.storyline_id in published_storylines
        if bookmark and history:
            story.history, story.membership = history, select_articles(membership, new_ids)
            if preferences.summary in history.printed:
                preferences.summary = None
        is_section_muted = context.section in mutes.sections.difference(story_filter.section)
        if not _remove_outlets(story, muted_outlets):
            story.exclusion = "muted"
        elif preferences.is_hidden and not story_filter.story:
            story.exclusion = "hidden"
        elif is_section_muted and not (preferences.pin_order or story_filter.story):
            story.exclusion = "muted"
        story.source_count = story.membership.max_source_count
        stories.append(story)
    return EditionPlan(stories, [], bookmark, layout.orders, new_ids)


def _remove_outlets(story: PlannedStory, outlets: Collection[str]) -> bool:
    """Remove the articles of `outlets`. Return False, and change nothing, if none would remain."""
    if not outlets:
        return True
    whole = story.whole_membership
    pairs = zip(whole.article_ids, whole.outlets, strict=True)
    kept_ids = {article_id for article_id, outlet in pairs if outlet not in outlets}
    if kept_ids.isdisjoint(story.membership.article_ids):
        return False
    story.membership = select_articles(story.membership, kept_ids)
    story.whole_membership = select_articles(whole, kept_ids)
    return True


def _get_reference_day(storage: Storage, settings: Settings, story_filter: StoryFilter) -> date:
    """Return the day on which the edition is read: its period's last, or the newest article's."""
    zone = settings.zone
    period = parse_period(zone, story_filter.date, story_filter.since, story_filter.until)
    newest_day = get_local_day(get_newest_timestamp(storage, settings) or 0, zone)
    return min(newest_day, period.last or newest_day)


def _exclude_expired(stories: Sequence[PlannedStory], reference_day: date) -> None:
    for story in stories:
        report = story.context.routine
        if report and report.day < reference_day and story.is_routine:
            story.exclusion = story.exclusion or "expired"


def _exclude_deferred(stories: Sequence[PlannedStory], fresh_article_ids: Set[int]) -> None:
    """Exclude each story that an earlier edition had no room for, unless it has grown since."""
    for story in stories:
        if fresh_article_ids.isdisjoint(story.membership.article_ids) and not story.requires_brief:
            story.exclusion = story.exclusion or "deferred"


def _assign_news_values(storage: Storage, stories: Sequence[PlannedStory]) -> None:
    """Set each story's `news_value` to the mean over its latest headlines."""
    if len(stories) < 2:
        return
    id_lists = [story.membership.article_ids[-_MAX_SCORED_HEADLINES:] for story in stories]
    with storage.read() as connection:
        titles = load_titles(connection, (key for id_list in id_lists for key in id_list))
    headlines = [clean_title(title, source) for title, source in titles.values()]
    values = dict(zip(titles, predict_news_values(headlines), strict=True))
    for story, article_ids in zip(stories, id_lists, strict=True):
        mean_value = sum(values.get(key, 0) for key in article_ids) / len(article_ids)
        story.news_value = mean_value * _NEWS_VALUE_SCALES.get(story.context.section, 1)


def _assign_storyline_bonuses(stories: Sequence[PlannedStory]) -> None:
    """Credit each storyline's main story for the outlets that cover only its other stories."""
    members: defaultdict[int, list[PlannedStory]] = defaultdict(list)
    for story in stories:
        if story.context.storyline_id is not None:
            members[story.context.storyline_id].append(story)
    for group in members.values():
        main = max(group, key=lambda story: (story.source_count, story.membership.timestamps[-1]))
        outlets = {outlet for story in group for outlet in story.membership.outlets}
        main.storyline_bonus = _STORYLINE_WEIGHT * len(outlets - set(main.membership.outlets))


def _count_sources(
    storage: Storage, stories: Sequence[PlannedStory], limit: int | None, counts: SourceCounts
) -> None:
    """Replace the upper bound by the exact `source_count` wherever that can affect the result."""
    stories_by_id = {story.id: story for story in stories if story.source_count > 1}
    by_bound = sorted(stories_by_id.values(), key=lambda s: (not s.requires_brief, -s.importance))
    uncounted, best_scores = [], list[float]()

    def record_importance(story: PlannedStory) -> None:
        push = heappushpop if len(best_scores) == limit else heappush
        push(best_scores, story.importance)

    for story in by_bound:
        if (count := counts.get(tuple(story.membership.article_ids))) is None:
            uncounted.append(story.membership)
        else:
            story.source_count = count
            record_importance(story)
    for batch in iter_story_batches(storage, uncounted):
        for membership, articles in batch:
            story = stories_by_id[membership.id]
            is_beaten = len(best_scores) == limit and story.importance < best_scores[0]
            if is_beaten and not story.requires_brief:
                return
            story.source_count = counts[tuple(membership.article_ids)] = count_sources(articles)
            record_importance(story)
