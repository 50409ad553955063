"""What clustering knows about stored stories: section, storyline and routine report key."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from sqlalchemy import Connection

from newsmerge.clustering import PROFILE_VERSION
from newsmerge.clustering.profiles import HEADER, choose_section, read_routine_report
from newsmerge.model import Article, PreviousStory, RoutineReport, Story
from newsmerge.nlp.layout.titles import clean_title
from newsmerge.nlp.topic_phrase import find_topic_phrase
from newsmerge.services.layout import load_layout_decisions
from newsmerge.services.overrides import load_dropped_texts
from newsmerge.services.storyline_edits import (
    MIN_STORY_COUNT,
    load_decision_stories,
    load_storyline_titles,
)
from newsmerge.services.withheld_titles import withhold_titles
from newsmerge.storage import stories, storylines
from newsmerge.storage.storylines import StorylineArticle
from newsmerge.summarization.headline import choose_title

_ROUTINE_PAYLOAD_SIZE = 200
_MAX_HEADLINES_PER_STORY = 8
_MAX_TITLE_STORIES = 40


@dataclass(frozen=True, slots=True)
class StoryContext:
    section: str = "other"
    storyline_id: int | None = None
    storyline_title: str | None = None
    previous: PreviousStory | None = None
    routine: RoutineReport | None = None

    def apply_to(self, story: Story) -> None:
        story.section, story.routine, story.previous = self.section, self.routine, self.previous
        story.storyline_id, story.storyline_title = self.storyline_id, self.storyline_title


@dataclass(slots=True)
class StorylineStory:
    """One story of a storyline, with its articles earliest first."""

    id: int
    articles: list[StorylineArticle]
    editor_title: str | None
    is_hidden: bool

    @property
    def quotable_articles(self) -> list[StorylineArticle]:
        """The articles whose headlines may be quoted: none of a hidden story."""
        return [] if self.is_hidden else self.articles[:_MAX_HEADLINES_PER_STORY]

    @property
    def day(self) -> date:
        return self.articles[0].day

    @property
    def coverage(self) -> tuple[int, int]:
        """The outlet count and the article count."""
        return count_outlets(self.articles), len(self.articles)

    def list_headlines(self) -> list[str]:
        return [title for a in self.quotable_articles if (title := clean_title(a.title, a.source))]

    def choose_headline(self) -> tuple[str, str | None]:
        """Return the editor's title, or else the plainest headline and its outlet."""
        if self.editor_title and not self.is_hidden:
            return self.editor_title, None
        return _choose_headline(self.quotable_articles)


def _choose_headline(articles: Sequence[StorylineArticle]) -> tuple[str, str | None]:
    """Return the plain headline that agrees most with the others, and its outlet."""
    if len(articles) == 1:
        return clean_title(articles[0].title, articles[0].source), articles[0].source
    title = choose_title([Article("", a.title, a.source, id=a.id) for a in articles])
    sources = (a.source for a in articles if title in " ".join((a.title or "").split()))
    return title, next(sources, None)


def count_outlets(articles: Sequence[StorylineArticle]) -> int:
    """Return the number of named outlets. All articles without one count as one more."""
    return len({article.source for article in articles})


def load_storyline_stories(
    connection: Connection, storyline_ids: Collection[int]
) -> dict[int, list[StorylineStory]]:
    """Return the stories, earliest first, of each storyline that has enough of them."""
    if not storyline_ids:
        return {}
    titles = {
        story: detail["text"]
        for detail, story_ids in load_decision_stories(connection, "title")
        for story in story_ids
    }
    dropped_texts = load_dropped_texts(connection)
    rows_by_storyline = storylines.get_storyline_articles(connection, storyline_ids)
    member_ids = {row.story for rows in rows_by_storyline.values() for row in rows}
    preferences = load_layout_decisions(connection, member_ids).preferences
    hidden_ids = {id_ for id_, preference in preferences.items() if preference.is_hidden}
    result = {}
    for storyline_id, rows in rows_by_storyline.items():
        grouped: defaultdict[int, list[StorylineArticle]] = defaultdict(list)
        for row in withhold_titles(rows, dropped_texts):
            grouped[row.story].append(row)
        if len(grouped) >= MIN_STORY_COUNT:
            result[storyline_id] = [
                StorylineStory(id_, articles, titles.get(id_), id_ in hidden_ids)
                for id_, articles in grouped.items()
            ]
    return result


def choose_storyline_titles(
    connection: Connection, members: Mapping[int, Sequence[StorylineStory]]
) -> dict[int, str]:
    """Return the editor's title, or a phrase that the headlines share, or the main headline."""
    editor_titles = load_storyline_titles(connection) if members else {}
    titles = {}
    for storyline_id, member_stories in members.items():
        ranked = sorted(member_stories, key=lambda story: story.coverage, reverse=True)
        ranked = ranked[:_MAX_TITLE_STORIES]
        titles[storyline_id] = (
            editor_titles.get(storyline_id)
            or find_topic_phrase([story.list_headlines() for story in ranked])
            or next(filter(None, (story.choose_headline()[0] for story in ranked)), None)
            or f"#{storyline_id}"
        )
    return titles


def _find_previous_stories(
    member_stories: Sequence[StorylineStory], story_ids: Collection[int]
) -> dict[int, PreviousStory]:
    """Return, for each of `story_ids`, the most covered story of the last day before its own."""
    by_day: defaultdict[date, list[StorylineStory]] = defaultdict(list)
    for story in member_stories:
        if story.id in story_ids or not story.is_hidden:
            by_day[story.day].append(story)
    days = sorted(by_day)
    previous: dict[int, PreviousStory] = {}
    for earlier_day, day in pairwise(days):
        if requested := [story.id for story in by_day[day] if story.id in story_ids]:
            main = max(reversed(by_day[earlier_day]), key=lambda story: story.coverage)
            title, source = main.choose_headline()
            if title:
                previous |= dict.fromkeys(
                    requested, PreviousStory(main.id, main.day, title, source)
                )
    return previous


def _load_profiles(connection: Connection, story_ids: Collection[int]) -> dict[int, list[bytes]]:
    length = HEADER.itemsize + _ROUTINE_PAYLOAD_SIZE
    profiles = stories.get_profile_prefixes(connection, story_ids, PROFILE_VERSION, length)
    return {story: profiles.get(story, []) for story in story_ids}


def _choose_sections(connection: Connection, profiles: Mapping[int, list[bytes]]) -> dict[int, str]:
    editor_sections = {
        story: detail["section"]
        for detail, story_ids in load_decision_stories(connection, "section")
        for story in story_ids
    }
    return {id_: editor_sections.get(id_) or choose_section(profiles[id_]) for id_ in profiles}


def load_sections(connection: Connection, story_ids: Collection[int]) -> dict[int, str]:
    """Return the section of each of `story_ids`: the editor's choice, or else the classifier's."""
    return _choose_sections(connection, _load_profiles(connection, story_ids))


def load_story_contexts(
    connection: Connection, story_ids: Collection[int]
) -> dict[int, StoryContext]:
    """Return the context of each of `story_ids`. No article text is read."""
    ids = set(story_ids)
    profiles = _load_profiles(connection, ids)
    sections = _choose_sections(connection, profiles)
    storyline_ids = storylines.get_storyline_ids(connection, ids)
    members = load_storyline_stories(connection, set(storyline_ids.values()))
    titles = choose_storyline_titles(connection, members)
    previous: dict[int, PreviousStory] = {}
    for member_stories in members.values():
        previous |= _find_previous_stories(member_stories, ids)
    contexts = {}
    for story in ids:
        storyline_id = storyline_ids.get(story, 0)
        contexts[story] = StoryContext(
            sections[story],
            storyline_id if storyline_id in members else None,
            titles.get(storyline_id),
            previous.get(story),
            read_routine_report(profiles[story]),
        )
    return contexts
