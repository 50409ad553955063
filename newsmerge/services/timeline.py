"""Choose the developments of a storyline's timeline, and a sentence or two for each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from statistics import median

from sqlalchemy import Connection

from newsmerge.clustering import PROFILE_VERSION
from newsmerge.clustering.candidate_index import CandidateIndex
from newsmerge.clustering.models import load_clustering_model
from newsmerge.clustering.storylines import compute_centrality
from newsmerge.model import Development, Rulings, Story
from newsmerge.services.overrides import RulingsLoader
from newsmerge.services.settings import Settings
from newsmerge.services.story_contexts import StorylineStory, load_story_contexts
from newsmerge.storage.articles import load_articles
from newsmerge.storage.database import Storage
from newsmerge.storage.stories import get_story_profiles
from newsmerge.summarization.pipeline import merge_story

_STATUS_WORD_LIMIT = 60
_ENTRY_WORD_LIMIT = 42
_MIN_ENTRY_WORDS = 25
_MAX_ENTRY_ARTICLES = 12
_MAX_SKIPPED_ENTRIES = 10
_SAME_DAY_DISCOUNT = 0.5
_STATUS_DAILY_DISCOUNT = 0.5
_RELEVANCE_RANGE = 0.1, 1.5
_MIN_ORIGIN_RELEVANCE = 0.7


def build_developments(
    storage: Storage, settings: Settings, stories: Sequence[StorylineStory], word_limit: int
) -> list[Development]:
    """Return the status, then the other developments in time order, within `word_limit`.

    Each story is summarised as an update to the sentences chosen before it, so no fact repeats.
    """
    options = replace(settings.build_merge_options({}), include_full=False)
    rulings_loader = RulingsLoader(storage)
    with storage.read() as connection:
        ranked = _rank_stories(stories, _compute_relevance(connection, stories))
    developments: list[tuple[int, Development]] = []
    printed_texts: list[str] = []
    remaining_words = word_limit
    for rank, story in enumerate(ranked):
        is_full = remaining_words < _MIN_ENTRY_WORDS
        if developments and (is_full or rank - len(developments) > _MAX_SKIPPED_ENTRIES):
            break
        with storage.read() as connection:
            article_ids = [article.id for article in story.articles[-_MAX_ENTRY_ARTICLES:]]
            articles = list(load_articles(connection, article_ids).values())
        rulings = rulings_loader.load({story.id: articles}).get(story.id, Rulings())
        entry_limit = _ENTRY_WORD_LIMIT if developments else _STATUS_WORD_LIMIT
        entry_options = replace(options, words=min(entry_limit, remaining_words))
        brief = merge_story(articles, entry_options, rulings, printed_texts, story.id)
        texts = [sentence.text for sentence in brief.sentences]
        word_count = sum(len(text.split()) for text in texts)
        is_new = set(texts).isdisjoint(printed_texts)
        if not developments or (is_new and 0 < word_count <= remaining_words):
            developments.append(_date_brief(story, brief))
            printed_texts += texts
            remaining_words -= word_count
    briefs = [development.story for _, development in developments]
    with storage.read() as connection:
        contexts = load_story_contexts(connection, [brief.id for brief in briefs])
    for brief in briefs:
        contexts[brief.id].apply_to(brief)
    status, *others = developments
    return [development for _, development in (status, *sorted(others, key=lambda pair: pair[0]))]


def _date_brief(story: StorylineStory, brief: Story) -> tuple[int, Development]:
    """Return the timestamp of the article that opens `brief`, and `brief` under that day."""
    article_id = brief.sentences[0].article if brief.sentences else None
    article = next((a for a in story.articles if a.id == article_id), story.articles[0])
    return article.timestamp, Development(article.day, brief)


def _compute_relevance(
    connection: Connection, stories: Sequence[StorylineStory]
) -> dict[int, float]:
    """Return each story's centrality in the storyline, where the median story has 1."""
    rows = get_story_profiles(connection, [story.id for story in stories], PROFILE_VERSION)
    index = CandidateIndex([row.profile for row in rows], load_clustering_model())
    centrality = compute_centrality(index, [row.story for row in rows]) if rows else {}
    values = [centrality.get(story.id, 0.0) + 1e-6 for story in stories]
    typical, (low, high) = median(values), _RELEVANCE_RANGE
    return {s.id: min(max(v / typical, low), high) for s, v in zip(stories, values, strict=True)}


def _rank_stories(
    stories: Sequence[StorylineStory], relevance: Mapping[int, float]
) -> list[StorylineStory]:
    """Return the status story, then the others by importance, with a discount for crowded days."""
    importance = {story.id: sum(story.coverage) * relevance[story.id] ** 2 for story in stories}
    last_day = max(story.day for story in stories)
    status = max(
        reversed(stories),
        key=lambda s: importance[s.id] * _STATUS_DAILY_DISCOUNT ** (last_day - s.day).days,
    )
    # What follows the status is less important than it, and would make it look outdated.
    others = [story for story in stories if story is not status and story.day <= status.day]
    # A timeline needs its beginning, however few outlets covered that.
    origin_day = next((s.day for s in others if relevance[s.id] >= _MIN_ORIGIN_RELEVANCE), None)
    day_counts: Counter[date] = Counter([status.day])
    scores = {}
    for story in sorted(others, key=lambda story: importance[story.id], reverse=True):
        is_origin = story.day == origin_day and not day_counts[story.day]
        score = importance[story.id] * _SAME_DAY_DISCOUNT ** day_counts[story.day]
        scores[story.id] = is_origin, score
        day_counts[story.day] += 1
    return [status, *sorted(others, key=lambda story: scores[story.id], reverse=True)]
