"""Stored stories opened for editing. Each stage of the merge is computed on first use."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from newsmerge.errors import NotFoundError
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import Article, Rulings, Story
from newsmerge.nlp.cached_property import cached_property
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.period import Period
from newsmerge.review.merge_update import update_analysis, update_merge
from newsmerge.services.overrides import RulingsLoader
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.settings import Settings
from newsmerge.services.story_merging import MergeTask
from newsmerge.services.story_selection import iter_story_batches
from newsmerge.storage.articles import load_articles
from newsmerge.storage.database import Storage
from newsmerge.storage.search_index import find_articles
from newsmerge.storage.story_membership import StoryMembership, get_membership
from newsmerge.summarization.analysis import StoryAnalysis, analyze_story
from newsmerge.summarization.brief.scoring import SentenceScores
from newsmerge.summarization.full_merge import MergeResult, SentenceStatus, merge_sentences
from newsmerge.summarization.options import MergeOptions
from newsmerge.summarization.pipeline import build_story
from newsmerge.summarization.support import find_support

MAX_REMERGED_SENTENCES = 600
"""The full merge of a larger story is updated after a decision, not computed again."""

_MAX_DERIVED_DRAFTS = 5
_SEARCH_WORD_COUNT = 12
_MAX_SEARCH_HITS = 20


class Draft:
    """One story under fixed rulings: as a brief if there is a word limit, or else in full."""

    def __init__(self, task: MergeTask, options: MergeOptions, origin: Draft | None = None) -> None:
        self.id, self.task = task.story_id, task
        self.options = replace(options, words=task.word_limit or options.words)
        self._origin = origin
        self._derived: deque[Draft] = deque(maxlen=_MAX_DERIVED_DRAFTS)
        """The latest drafts that share this one's work, to which an undo returns."""

    def derive(self, task: MergeTask, options: MergeOptions) -> Draft:
        """Return the draft of `task`, sharing the work that depends on no ruling or word limit."""
        origin = self._origin or self
        draft = Draft(task, options, origin)
        for existing in (self, origin, *origin._derived):
            if (draft.task, draft.options) == (existing.task, existing.options):
                return existing
        is_reusable = (
            task.articles == origin.task.articles
            and task.published_sentences == origin.task.published_sentences
            and (
                options.boilerplate == origin.options.boilerplate
                or (draft._is_updated and draft._only_adds_boilerplate(origin))
            )
        )
        if not is_reusable:
            return Draft(task, options)
        origin._derived.append(draft)
        return draft

    @property
    def _is_updated(self) -> bool:
        origin = self._origin
        if origin is None or self.options.words or origin.options.words:
            return False
        return len(origin.analysis.candidates) > MAX_REMERGED_SENTENCES

    def _only_adds_boilerplate(self, origin: Draft) -> bool:
        old, new = origin.options.boilerplate.marked, self.options.boilerplate.marked
        return old.items() <= new.items() and all(new[text] for text in new.keys() - old.keys())

    @cached_property
    def analysis(self) -> StoryAnalysis:
        task, previous = self.task, self._origin.analysis if self._origin else None
        if previous and self._is_updated and (updated := update_analysis(previous, task.rulings)):
            return updated
        return analyze_story(
            task.articles, self.options, task.rulings, task.published_sentences, previous
        )

    @cached_property
    def scores(self) -> SentenceScores | None:
        """The brief selector's input. None if the story has no candidate sentence."""
        analysis, origin = self.analysis, self._origin
        if origin and origin.analysis.candidates == analysis.candidates:
            return origin.scores
        if not analysis.candidates:
            return None
        return SentenceScores(analysis.candidates, analysis.scorer.vectors)

    @cached_property
    def merge(self) -> MergeResult:
        if (origin := self._origin) and self._is_updated:
            marks = self.options.boilerplate.marked.keys() - origin.options.boilerplate.marked
            marked_words = [tokenize_words(text) for text in marks]
            boilerplate = [s for s in self.analysis.candidates if s.words in marked_words]
            if merge := update_merge(origin.merge, self.analysis, boilerplate):
                return merge
            if marks:
                return Draft(self.task, self.options).merge
        return merge_sentences(self.analysis)

    @cached_property
    def story(self) -> Story:
        """The merged story. A brief has no `full`."""
        if self.options.words is None:
            return build_story(self.merge.analysis, self.merge, self.id)
        return build_story(self.analysis, None, self.id, self.scores)

    @cached_property
    def printed(self) -> list[AnnotatedSentence]:
        """The source of each of `story.sentences`."""
        if self.options.words is None:
            return self.merge.kept
        sources = {(s.article.id, s.text): s for s in reversed(self.analysis.candidates)}
        return [sources[sentence.article, sentence.text] for sentence in self.story.sentences]

    def find_covered_sentences(self, sentence: AnnotatedSentence) -> list[AnnotatedSentence]:
        """Return the sentences for which `sentence` stands. For a brief, its credited wordings."""
        if self.options.words is not None:
            support = find_support(self.analysis, [sentence]).get(sentence)
            wordings = support.wordings.values() if support else ()
            return [wording for wording in wordings if wording not in self.printed]
        return [
            decision.sentence
            for decision in self.merge.decisions
            if decision.replaced_by[:1] == (sentence,)
            and decision.status is not SentenceStatus.CONFLICT_ONLY
        ]

    def find_other_wordings(self, sentence: AnnotatedSentence) -> list[AnnotatedSentence]:
        """Return the sentences that could replace `sentence`, the most complete first."""
        analysis, wordings = self.analysis, self.find_covered_sentences(sentence)
        if self.options.words is None:
            support = self.merge.support.get(sentence)
            wordings[:0] = support.wordings.values() if support else ()
            wordings += self.merge.get_decision(sentence).replaced_by[:1]
        else:
            wordings += analysis.find_substitutes([sentence])
        distinct = {s.text: s for s in reversed(wordings) if s not in analysis.dropped}
        distinct.pop(sentence.text, None)
        return sorted(
            distinct.values(), key=lambda s: (-analysis.index.get_coverage(sentence, s), s.index)
        )


def find_article_ids(articles: Iterable[Article], texts: Collection[str]) -> list[int]:
    """Return the ids of the `articles` that contain any of `texts`."""
    return [article.id for article in articles if any(text in article.text for text in texts)]


def load_membership(storage: Storage, settings: Settings, story_id: int) -> StoryMembership:
    """Return all articles of a story, after clustering any pending ones."""
    if not storage.exists:
        raise NotFoundError(f"There is no story {story_id}.")
    cluster_pending_articles(storage, settings)
    with storage.read() as connection:
        return get_membership(connection, story_id)


def load_story_articles(storage: Storage, story_id: int) -> list[Article]:
    """Return a story's articles, earliest first."""
    with storage.read() as connection:
        article_ids = get_membership(connection, story_id).article_ids
        article_by_id = load_articles(connection, article_ids)
    return [article_by_id[article_id] for article_id in article_ids]


def search_by_sentence(storage: Storage, settings: Settings, sentence: str) -> list[int]:
    """Return the ids of the latest articles that have the longest words of `sentence`."""
    words = sorted(set(tokenize_words(sentence)), key=lambda word: (-len(word), word))
    if not (words and storage.exists):
        return []
    timestamps = Period().get_timestamps(settings.zone)
    with storage.read() as connection:
        groups = [[word] for word in words[:_SEARCH_WORD_COUNT]]
        return list(islice(find_articles(connection, groups, timestamps), _MAX_SEARCH_HITS))


def iter_drafts(
    storage: Storage, stories: Iterable[StoryMembership], options: MergeOptions
) -> Iterator[Draft]:
    rulings_loader = RulingsLoader(storage)
    for batch in iter_story_batches(storage, stories):
        rulings = rulings_loader.load({story.id: articles for story, articles in batch})
        for story, articles in batch:
            yield Draft(MergeTask(story.id, articles, rulings.get(story.id, Rulings())), options)
