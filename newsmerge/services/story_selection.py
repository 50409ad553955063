"""Filtering of stories. Article text is loaded only where a filter depends on it."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from newsmerge.model import Article
from newsmerge.parallel import iter_batches
from newsmerge.search.query import Query
from newsmerge.services.day_range import resolve_period
from newsmerge.services.query import load_topic_query, select_matching_stories
from newsmerge.services.settings import Settings
from newsmerge.services.story_contexts import StoryContext, load_story_contexts
from newsmerge.services.watchlists import Watchlists
from newsmerge.settings import StoryFilter
from newsmerge.storage.articles import load_articles
from newsmerge.storage.database import Storage
from newsmerge.storage.outlets import OutletNames
from newsmerge.storage.story_membership import StoryMembership, find_memberships, get_membership
from newsmerge.summarization.syndication import count_sources

_BATCH_ARTICLE_COUNT = 48

StoryBatch = list[tuple[StoryMembership, list[Article]]]


def load_contexts(storage: Storage, stories: Sequence[StoryMembership]) -> dict[int, StoryContext]:
    """Return each story's section, storyline and routine report key."""
    with storage.read() as connection:
        return load_story_contexts(connection, [story.id for story in stories])


def iter_story_batches(
    storage: Storage, stories: Iterable[StoryMembership]
) -> Iterator[StoryBatch]:
    """Yield the stories with their articles, in batches. Articles pruned meanwhile are skipped."""
    for batch in iter_batches(stories, _BATCH_ARTICLE_COUNT, lambda story: len(story.article_ids)):
        with storage.read() as connection:
            article_ids = (article_id for story in batch for article_id in story.article_ids)
            articles_by_id = load_articles(connection, article_ids)
        loaded = (
            (story, list(filter(None, map(articles_by_id.get, story.article_ids))))
            for story in batch
        )
        yield [(story, articles) for story, articles in loaded if articles]


def select_articles(story: StoryMembership, article_ids: Collection[int]) -> StoryMembership:
    """Return `story` with only those of its articles that are in `article_ids`."""
    indexes = [i for i, article_id in enumerate(story.article_ids) if article_id in article_ids]
    return StoryMembership(
        story.id,
        [story.article_ids[index] for index in indexes],
        [story.timestamps[index] for index in indexes],
        [story.outlets[index] for index in indexes],
        story.outlet_ids,
    )


def find_stories_in_period(
    storage: Storage, settings: Settings, story_filter: StoryFilter
) -> list[StoryMembership]:
    """Return the stories of the filter's period, each with only that period's articles.

    Raises:
        NotFoundError: An id in `story_filter.story` is unknown.
    """
    timestamps = resolve_period(storage, settings, story_filter).get_timestamps(settings.zone)
    with storage.read() as connection:
        if not story_filter.story:
            return find_memberships(connection, timestamps)
        named = [get_membership(connection, story_id) for story_id in story_filter.story]
    stories = []
    for story in {story.id: story for story in named}.values():
        pairs = zip(story.article_ids, story.timestamps, strict=True)
        if article_ids := {article_id for article_id, time in pairs if time in timestamps}:
            stories.append(select_articles(story, article_ids))
    return stories


def find_stories(
    storage: Storage, settings: Settings, story_filter: StoryFilter
) -> list[StoryMembership]:
    """Return the period's stories that pass `filter_stories`."""
    stories = find_stories_in_period(storage, settings, story_filter)
    return filter_stories(storage, settings, stories, story_filter)


def filter_stories(
    storage: Storage, settings: Settings, stories: list[StoryMembership], story_filter: StoryFilter
) -> list[StoryMembership]:
    """Apply the filter's `source`, `topic`, `watchlist`, `section` and `min_sources`."""
    min_sources = story_filter.min_sources or 1
    stories = [story for story in stories if story.max_source_count >= min_sources]
    if story_filter.source:
        with storage.read() as connection:
            outlet_ids = set(OutletNames(connection).get_group_ids(story_filter.source))
        stories = [story for story in stories if not outlet_ids.isdisjoint(story.outlet_ids)]
    for query in load_queries(storage, settings, story_filter):
        stories = select_matching_stories(storage, settings, stories, query)
    if story_filter.section:
        contexts = load_contexts(storage, stories)
        stories = [
            story
            for story in stories
            if story.id in contexts and contexts[story.id].section in story_filter.section
        ]
    if min_sources > 1:
        stories = [
            story
            for batch in iter_story_batches(storage, stories)
            for story, articles in batch
            if count_sources(articles) >= min_sources
        ]
    return stories


def load_queries(storage: Storage, settings: Settings, story_filter: StoryFilter) -> list[Query]:
    """Return the queries that a story must all match: its topics', and its watchlist's."""
    texts: list[str | Iterable[str]] = [story_filter.topic] if story_filter.topic else []
    if story_filter.watchlist is not None:
        texts.append(Watchlists(storage, settings).get(story_filter.watchlist).query)
    return [load_topic_query(storage, settings, text) for text in texts]


def get_coverage_key(story: StoryMembership, source_count: int) -> tuple[int, ...]:
    """Return a sort key for the widest coverage first, and then the latest."""
    return -source_count, -len(story.article_ids), -story.timestamps[-1], story.id
