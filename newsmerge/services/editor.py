"""An editor's corrections to stories. Each is saved as a decision, which can be undone."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Unpack

from sqlalchemy import Connection

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.lang.hi.tokenizer import normalize_text, tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.layout.segmentation import segment_article
from newsmerge.review.decision_details import BoilerplateDetail, Detail, NoteDetail, TitleDetail
from newsmerge.review.questions import Quote
from newsmerge.services import story_edits
from newsmerge.services.drafts import (
    Draft,
    iter_drafts,
    load_membership,
    load_story_articles,
    search_by_sentence,
)
from newsmerge.services.edition_draft import EditionDraft
from newsmerge.services.history import History
from newsmerge.services.overrides import save_decision
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.settings import Settings
from newsmerge.services.story_editor import StoryEditor
from newsmerge.settings import DigestArguments, MergeArguments, validate_arguments
from newsmerge.storage.articles import load_articles
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision
from newsmerge.summarization.explanation import SentenceExplanation, explain_merge
from newsmerge.type_checks import check_argument_types

MAX_TEXT_LENGTH = 5000


class Editor:
    """A sentence is given by its number in the full merge, from 1, or by some of its words.

    A method raises `NotFoundError` if a story, an article or a sentence does not exist, and
    `UsageError` if the words match several sentences or an argument has the wrong type.
    """

    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings
        self.history = History(storage, settings)

    def open_edition(self, **options: Unpack[DigestArguments]) -> EditionDraft:
        """Open the digest that `Desk.digest(**options)` would make, for editing story by story.

        Raises:
            UsageError: An option is unknown or invalid.
            NotFoundError: An outlet or watchlist does not exist.
        """
        return EditionDraft(self._storage, self._settings, options)

    @check_argument_types
    def open_story(self, story: int, **options: Unpack[MergeArguments]) -> StoryEditor:
        """Open a story for several corrections, which then share one merge.

        Args:
            story: The story's id.
            options: Those of `Desk.show`. With `words`, sentences are numbered as in the brief.
        """
        return StoryEditor(self._storage, self._settings, self._open_draft(story, options))

    @check_argument_types
    def explain(self, story: int, **options: Unpack[MergeArguments]) -> list[SentenceExplanation]:
        """Return the outcome of every source sentence. `options` are those of `Desk.show`."""
        draft = self._open_draft(story, options)
        return explain_merge(draft.merge, draft.story)

    @check_argument_types
    def articles(self, story: int) -> list[Article]:
        """Return a story's articles, earliest first."""
        membership = load_membership(self._storage, self._settings, story)
        return load_story_articles(self._storage, membership.id)

    @check_argument_types
    def wordings(self, story: int, sentence: int | str) -> list[Quote]:
        """Return the other outlets' wordings of `sentence`, the most complete first."""
        return self.open_story(story).list_wordings(sentence)

    @check_argument_types
    def drop(self, story: int, *sentences: int | str) -> list[Decision]:
        """Leave `sentences` out of a story, in every wording. Return one decision for each.

        Args:
            story: The story's id.
            sentences: All numbers refer to the merge as it is before this call.

        Raises:
            UsageError: A sentence is dropped already.
        """
        return self.open_story(story).drop(*sentences)

    @check_argument_types
    def pin(self, story: int, *sentences: int | str) -> list[Decision]:
        """Print `sentences` in the full merge and in every brief, even if they were left out."""
        return self.open_story(story).pin(*sentences)

    @check_argument_types
    def move(self, story: int, sentence: int | str, after: int | str | None) -> Decision:
        """Move a sentence.

        Args:
            story: The story's id.
            sentence: The sentence to move.
            after: The sentence that it is to follow, or None to put it first.

        Raises:
            UsageError: One of the two is not printed, or they are the same.
        """
        return self.open_story(story).move(sentence, after)

    @check_argument_types
    def swap(self, story: int, sentence: int | str, wording: int | str) -> Decision:
        """Print another wording of a sentence.

        Args:
            story: The story's id.
            sentence: The sentence to replace.
            wording: A number in the result of `wordings`, from 1; an outlet; or some words of any
                of the story's sentences.
        """
        return self.open_story(story).swap(sentence, wording)

    @check_argument_types
    def note(self, story: int, text: str) -> Decision:
        """Add a note, which every format labels as the editor's.

        Raises:
            UsageError: `text` is empty, or longer than `MAX_TEXT_LENGTH`.
        """
        return self._save_for_story(story, NoteDetail(_validate_text(text, "note")))

    @check_argument_types
    def rename(self, story: int, title: str) -> Decision:
        """Give a story the editor's own title.

        Raises:
            UsageError: `title` is empty, or longer than `MAX_TEXT_LENGTH`.
        """
        return self._save_for_story(story, TitleDetail(_validate_text(title, "title")))

    @check_argument_types
    def set_section(self, story: int, section: str) -> Decision:
        """Put a story in `section`, instead of the classifier's choice.

        Raises:
            UsageError: `section` is not in `newsmerge.model.SECTIONS`.
        """
        with self._write_stories() as connection:
            return story_edits.set_section(connection, story, section)

    @check_argument_types
    def mark_furniture(
        self, line: int | str, furniture: bool = True, story: int | None = None
    ) -> Decision:
        """Mark a sentence or line as boilerplate, or as news, in every story.

        Args:
            line: The whole sentence or line. With `story`, its number or some of its words.
            furniture: False marks it as news.
            story: The story in which to find `line`.

        Raises:
            UsageError: `line` has no word, or is only part of a sentence.
        """
        if story is None and isinstance(line, int):
            raise UsageError(f"The sentence number {line} needs `story`.")
        text = str(line) if story is None else self.open_story(story).get_text(line)
        detail = BoilerplateDetail(_validate_text(text, "line"), bool(furniture))
        if not tokenize_words(text):
            raise UsageError(f"{text!r} has no word in it.")
        if story is None and (sentence := self._find_enclosing_sentence(text)):
            raise UsageError(
                f"That is only part of a sentence. Give all of it, such as: {sentence}"
            )
        return save_decision(self._storage, detail)

    @check_argument_types
    def merge_stories(self, first: int, second: int, *more: int) -> Decision:
        """Make stories one, under the oldest of their ids.

        Raises:
            UsageError: The ids name only one story.
        """
        with self._write_stories() as connection:
            return story_edits.merge_stories(connection, [first, second, *more])

    @check_argument_types
    def split_story(self, story: int, articles: Collection[int]) -> Decision:
        """Make `articles` a new story, whose id is the decision's `story`.

        Raises:
            UsageError: `articles` is empty, is the whole story, or has another story's article.
        """
        with self._write_stories() as connection:
            return story_edits.split_story(connection, story, articles)

    @check_argument_types
    def move_articles(self, articles: Collection[int], story: int) -> Decision:
        """Move `articles` into `story`.

        Raises:
            UsageError: `articles` is empty, or the story has them all.
        """
        with self._write_stories() as connection:
            return story_edits.move_articles(connection, articles, story)

    @contextmanager
    def _write_stories(self) -> Iterator[Connection]:
        if not self._storage.exists:
            raise NotFoundError("There are no stories yet.")
        cluster_pending_articles(self._storage, self._settings)
        with self._storage.write() as connection:
            yield connection

    def _open_draft(self, story_id: int, arguments: MergeArguments) -> Draft:
        validate_arguments(arguments, MergeArguments)
        membership = load_membership(self._storage, self._settings, story_id)
        options = self._settings.build_merge_options(arguments)
        return next(iter_drafts(self._storage, [membership], options))

    def _save_for_story(self, story_id: int, detail: Detail) -> Decision:
        membership = load_membership(self._storage, self._settings, story_id)
        return save_decision(self._storage, detail, membership.id, membership.article_ids)

    def _find_enclosing_sentence(self, text: str) -> str | None:
        """Return a stored sentence that contains `text`, unless `text` is a sentence or a line."""
        if not (article_ids := search_by_sentence(self._storage, self._settings, text)):
            return None
        with self._storage.read() as connection:
            articles = load_articles(connection, article_ids).values()
        query = normalize_text(text)
        sentences = {" ".join(s.words): s.text for a in articles for s in segment_article(a)}
        lines = (normalize_text(line) for article in articles for line in article.text.splitlines())
        if query in sentences or query in lines:
            return None
        return next((sentences[key] for key in sentences if f" {query} " in f" {key} "), None)


def _validate_text(text: str, name: str) -> str:
    """Return `text` on one line, without unpaired surrogates."""
    text = " ".join(text.encode(errors="replace").decode().split())
    if not text:
        raise UsageError(f"The {name} is empty.")
    if len(text) > MAX_TEXT_LENGTH:
        raise UsageError(
            f"The {name} has {len(text):,} characters, over the limit of {MAX_TEXT_LENGTH:,}."
        )
    return text
