"""Evaluate a query on stored articles and stories."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from newsmerge.errors import UsageError
from newsmerge.lang.base import load_language
from newsmerge.model import Article, Wording
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.nlp.searchable_text import SearchableText
from newsmerge.parallel import iter_batches
from newsmerge.search.parser import parse_query
from newsmerge.search.query import Query
from newsmerge.services.aliases import Outlets
from newsmerge.services.settings import Settings
from newsmerge.services.story_contexts import load_sections
from newsmerge.storage.articles import load_articles
from newsmerge.storage.database import Storage
from newsmerge.storage.search_index import find_articles
from newsmerge.storage.stories import get_story_ids
from newsmerge.storage.story_membership import StoryMembership

_BATCH_SIZE = 50


def load_query(storage: Storage, settings: Settings, text: str) -> Query:
    """Parse `text` with the saved aliases and outlet names."""
    language = load_language(aliases=settings.get_value("aliases") or ())
    return parse_query(text, language, Outlets(storage).resolve_name)


def load_topic_query(storage: Storage, settings: Settings, topics: str | Iterable[str]) -> Query:
    """Return a query that matches any of `topics`, each of which must look for something."""
    queries = []
    for topic in [topics] if isinstance(topics, str) else topics:
        queries.append(load_query(storage, settings, topic))
        if queries[-1].is_empty:
            raise UsageError(f"The query {topic!r} has no word or filter to look for.")
    return Query.match_any(queries)


def _get_sections(connection: Connection, article_ids: Sequence[int]) -> dict[int, str]:
    story_ids = get_story_ids(connection, article_ids)
    sections = load_sections(connection, set(filter(None, story_ids.values())))
    return {article: sections[story] for article, story in story_ids.items() if story}


def iter_matching_texts(
    connection: Connection, article_ids: Sequence[int], query: Query, rules: BoilerplateRules
) -> Iterator[SearchableText]:
    """Yield the articles among `article_ids` that match, in that order."""
    for batch in iter_batches(article_ids, _BATCH_SIZE):
        articles = load_articles(connection, batch)
        sections = _get_sections(connection, batch) if query.needs_section else {}
        for article_id in filter(articles.__contains__, batch):
            text = SearchableText(articles[article_id], rules)
            if query.matches(text, sections.get(article_id)):
                yield text


def select_matching_stories(
    storage: Storage, settings: Settings, stories: Sequence[StoryMembership], query: Query
) -> list[StoryMembership]:
    """Return the stories in which at least one article matches `query`."""
    if not stories:
        return []
    rules = settings.get_boilerplate_rules()
    timestamps = range(
        min(story.timestamps[0] for story in stories),
        max(story.timestamps[-1] for story in stories) + 1,
    )
    with storage.read() as connection:
        candidate_ids = set(find_articles(connection, query.list_index_groups(), timestamps))

        def has_match(story: StoryMembership) -> bool:
            article_ids = list(filter(candidate_ids.__contains__, story.article_ids))
            return any(iter_matching_texts(connection, article_ids, query, rules))

        return list(filter(has_match, stories))


def find_matching_sentence(
    query: Query, articles: Iterable[Article], rules: BoilerplateRules
) -> Wording | None:
    """Return the first news sentence with the most of the query's words, if any has one."""
    sentences = (
        Wording(segment.text, article.id)
        for article in articles
        if query.is_mentioned_in(article.text)
        for segment in SearchableText(article, rules).segments
    )
    best = max(sentences, key=lambda sentence: query.count_terms(sentence.text), default=None)
    return best if best and query.is_mentioned_in(best.text) else None
