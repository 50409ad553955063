"""The questions that await an editor, and the answers to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, get_args

from newsmerge.errors import UsageError
from newsmerge.model import Verdict
from newsmerge.period import Day
from newsmerge.review.decision_details import PairDetail, VersionDetail
from newsmerge.review.duplicates import (
    DUPLICATE_KINDS,
    DuplicateKind,
    Duplicates,
    find_duplicate_articles,
    find_duplicate_sentences,
)
from newsmerge.review.pair_keys import make_pair_key
from newsmerge.review.questions import (
    ConflictQuestion,
    PairQuestion,
    StorylineQuestion,
    StoryQuestion,
)
from newsmerge.services import story_edits, storyline_edits
from newsmerge.services.drafts import (
    find_article_ids,
    iter_drafts,
    load_membership,
    load_story_articles,
)
from newsmerge.services.overrides import save_decision
from newsmerge.services.pair_labels import apply_editor_verdicts, list_labelled_pairs
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.review_selection import (
    ReviewArguments,
    count_sentence_questions,
    find_pair_questions,
    iter_conflict_questions,
    select_stories,
)
from newsmerge.services.settings import Settings
from newsmerge.services.story_contexts import StoryContext, load_story_contexts
from newsmerge.services.story_selection import find_stories, get_coverage_key
from newsmerge.settings import ScorerArguments, StoryFilter, require_positive, validate_arguments
from newsmerge.similarity.scorer import Comparison, load_scorer
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision
from newsmerge.storage.stories import get_story_ids
from newsmerge.storage.story_membership import StoryMembership
from newsmerge.type_checks import check_argument_types

if TYPE_CHECKING:
    from newsmerge.services.spreadsheets import Imported

DEFAULT_QUESTION_LIMIT = 50
DEFAULT_EXPORT_LIMIT = 500

_MAX_COUNTED_ARTICLES = 100
_MAX_COUNTED_DAY_SIZE = 2000
"""On a day of more articles, `waiting` does not count the questions on stories."""


class Review:
    """Questions are about a digest: by default the one that `Desk.digest()` makes.

    The methods that list questions take `story`, for one story with all its days; `limit`; and
    the filters, `briefs` and `words` of `Desk.digest`. With `new=True` they ask only about what
    the coming edition prints. They raise `UsageError` for an invalid option or for `story` with a
    period, and `NotFoundError` for an unknown story, outlet or watchlist.
    """

    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def pairs(
        self,
        *,
        story: int | None = None,
        limit: int = DEFAULT_QUESTION_LIMIT,
        on_progress: Callable[[int, int], None] | None = None,
        **options: Unpack[ReviewArguments],
    ) -> list[PairQuestion]:
        """Return the pairs that can change a brief, and then the full merges' close calls.

        Args:
            on_progress: Called after each story, with the number of questions found and `limit`.
        """
        require_positive(limit=limit)
        selection = select_stories(self._storage, self._settings, story, options)
        return find_pair_questions(selection, limit, on_progress)

    @check_argument_types
    def conflicts(
        self,
        *,
        story: int | None = None,
        limit: int = DEFAULT_QUESTION_LIMIT,
        updates: bool = False,
        **options: Unpack[ReviewArguments],
    ) -> list[ConflictQuestion]:
        """Return the first `limit` questions of `iter_conflicts`."""
        require_positive(limit=limit)
        return list(islice(self.iter_conflicts(story=story, updates=updates, **options), limit))

    @check_argument_types
    def iter_conflicts(
        self,
        *,
        story: int | None = None,
        updates: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
        **options: Unpack[ReviewArguments],
    ) -> Iterator[ConflictQuestion]:
        """Yield each open disagreement as soon as it is found, those of the briefs first.

        Args:
            updates: Also yield the values that changed over time.
            on_progress: Called with the number of stories read, and their total.
        """
        selection = select_stories(self._storage, self._settings, story, options)
        return iter_conflict_questions(selection, bool(updates), on_progress)

    @check_argument_types
    def stories(
        self,
        *,
        story: int | None = None,
        limit: int = DEFAULT_QUESTION_LIMIT,
        **options: Unpack[ReviewArguments],
    ) -> list[StoryQuestion]:
        """Return the stories that nearly merged and the articles that barely belong."""
        from newsmerge.services import grouping_questions

        require_positive(limit=limit)
        selection = select_stories(self._storage, self._settings, story, options)
        entries = grouping_questions.find_close_assignments(selection, self._settings.zone)
        return grouping_questions.build_story_questions(selection, entries[:limit])

    @check_argument_types
    def storylines(
        self,
        *,
        story: int | None = None,
        limit: int = DEFAULT_QUESTION_LIMIT,
        **options: Unpack[ReviewArguments],
    ) -> list[StorylineQuestion]:
        """Return the digest's stories whose storyline no editor has confirmed."""
        from newsmerge.services.grouping_questions import find_storyline_questions

        require_positive(limit=limit)
        selection = select_stories(self._storage, self._settings, story, options)
        return find_storyline_questions(selection, limit)

    def waiting(self) -> dict[str, int]:
        """Count the "pairs", "conflicts" and "stories" questions of the default digest."""
        from newsmerge.services.grouping_questions import find_close_assignments

        selection = select_stories(self._storage, self._settings, None, {})
        counts = count_sentence_questions(selection, _MAX_COUNTED_ARTICLES)
        stories = [*selection.printed, *selection.omitted]
        if sum(len(story.membership.article_ids) for story in stories) <= _MAX_COUNTED_DAY_SIZE:
            counts["stories"] = len(find_close_assignments(selection, self._settings.zone))
        return counts

    def answer(self, question: PairQuestion, label: Verdict) -> Decision:
        """Save the answer to one of `pairs`. It applies in the stories of its two articles.

        Raises:
            UsageError: `question` is of another type, or `label` is not a verdict.
        """
        _require_question(question, PairQuestion)
        a, b = question.a, question.b
        printed = {"a": a.text, "b": b.text}.get(question.shown) if question.is_in_brief else None
        detail = _build_pair_detail(a.text, b.text, label)
        detail = replace(detail, printed=printed, brief=question.brief)
        return save_decision(self._storage, detail, question.story, [a.article, b.article])

    @check_argument_types
    def rule(
        self, a: str, b: str, label: Verdict, story: int | None = None, articles: Sequence[int] = ()
    ) -> Decision:
        """Save a verdict on any two sentences.

        Args:
            a, b: The sentences, word for word.
            label: "same", "a_covers_b", "b_covers_a", "conflict" or "different".
            story: The story in which it applies. By default, any that has both sentences.
            articles: The ids of the articles that it follows. By default, the story's that have
                either sentence.

        Raises:
            UsageError: `label` is unknown, or the sentences are equal or empty.
            NotFoundError: The story does not exist.
        """
        detail = _build_pair_detail(a, b, label)
        with self._storage.write():
            if story is not None and not articles:
                story_articles = load_story_articles(self._storage, story)
                articles = find_article_ids(story_articles, [detail.a, detail.b])
            return save_decision(self._storage, detail, story, articles or ())

    @check_argument_types
    def choose(self, question: ConflictQuestion, version: int | None) -> Decision:
        """Prefer the version at index `version`. None leaves the disagreement as it is printed.

        Raises:
            UsageError: `version` is out of range.
        """
        _require_question(question, ConflictQuestion)
        if version is not None and not 0 <= version < len(question.versions):
            raise UsageError(
                f"`version` must be from 0 to {len(question.versions) - 1}, not {version}."
            )
        return self._save_versions(question, version, is_disagreement=True)

    def dismiss(self, question: ConflictQuestion) -> Decision:
        """Save that all versions can be true, so that no disagreement is printed."""
        _require_question(question, ConflictQuestion)
        return self._save_versions(question, None, is_disagreement=False)

    def _save_versions(
        self, question: ConflictQuestion, chosen: int | None, is_disagreement: bool
    ) -> Decision:
        texts = [list(dict.fromkeys(q.text for q in version)) for version in question.versions]
        article_ids = [quote.article for version in question.versions for quote in version]
        detail = VersionDetail(texts, chosen, is_disagreement)
        return save_decision(self._storage, detail, question.story, article_ids)

    @check_argument_types
    def place(self, question: StoryQuestion, together: bool) -> Decision:
        """Save whether the two sides are one story, wherever their articles are now.

        Raises:
            NotFoundError: An article has been removed.
        """
        _require_question(question, StoryQuestion)
        first, second = ([a.id for a in side] for side in (question.first, question.second))
        cluster_pending_articles(self._storage, self._settings)
        with self._storage.write() as connection:
            if question.other is None:
                return story_edits.decide_membership(connection, first, second, together)
            return story_edits.decide_story_pair(connection, first, second, together)

    def link(self, question: StoryQuestion) -> list[Decision]:
        """Save that the two sides are two stories of one storyline. Raises as `place` does."""
        cluster_pending_articles(self._storage, self._settings)
        with self._storage.write() as connection:
            grouping = self.place(question, together=False)
            article_ids = [question.first[0].id, question.second[0].id]
            story_ids = list(filter(None, get_story_ids(connection, article_ids).values()))
            return [grouping, storyline_edits.link_stories(connection, story_ids)]

    @check_argument_types
    def confirm_storyline(self, question: StorylineQuestion, is_member: bool) -> Decision:
        """Keep the story in its storyline, or take it out.

        Raises:
            UsageError: The story has left the storyline, or has been merged with its main story.
        """
        _require_question(question, StorylineQuestion)
        with self._storage.write() as connection:
            if not is_member:
                return storyline_edits.unlink_stories(connection, [question.story])
            main_id = next(iter(question.other_titles))
            return storyline_edits.link_stories(connection, [question.story, main_id])

    def get_contexts(self, question: StoryQuestion | StorylineQuestion) -> dict[int, StoryContext]:
        """Return the current section and storyline of the question's stories, by story id."""
        if isinstance(question, StorylineQuestion):
            article_ids = [question.articles[0].id]
        else:
            article_ids = [question.first[0].id, question.second[0].id]
        with self._storage.read() as connection:
            story_ids = get_story_ids(connection, article_ids)
            current_ids = list(filter(None, dict.fromkeys(map(story_ids.get, article_ids))))
            contexts = load_story_contexts(connection, current_ids)
        return {story_id: contexts[story_id] for story_id in current_ids}

    def answers(self) -> list[tuple[str, str, Verdict]]:
        """Return the latest answer on each pair, in the form that `Tuning.tune` takes."""
        return list_labelled_pairs(self._storage)

    @check_argument_types
    def compare(self, a: str, b: str, **options: Unpack[ScorerArguments]) -> Comparison:
        """Compare as `newsmerge.compare` does, with the saved settings and the editor's answers."""
        validate_arguments(options, ScorerArguments)
        scorer = load_scorer(self._settings.get_scorer_settings(**options))
        return apply_editor_verdicts(self._storage, [(a, b)], scorer.compare_pairs([(a, b)]))[0]

    @check_argument_types
    def duplicates(
        self,
        *,
        kinds: Sequence[DuplicateKind] = (),
        story: int | None = None,
        date: Day | None = None,
        since: Day | None = None,
        until: Day | None = None,
        all: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Iterator[Duplicates]:
        """Yield groups of duplicates, story by story.

        Args:
            kinds: Of "article", "wire" and "sentence"; by default all. Only the last needs a merge.
            story, date, since, until, all: One story, or a period. By default the latest 24 hours.
            on_progress: Called with the number of articles read, and their total.

        Raises:
            UsageError: A kind is unknown, or `story` is given with a period.
            NotFoundError: The story does not exist.
        """
        kinds = tuple(kinds or DUPLICATE_KINDS)
        if unknown := [kind for kind in kinds if kind not in DUPLICATE_KINDS]:
            raise UsageError(f"Unknown kind {unknown[0]!r}. Use: {', '.join(DUPLICATE_KINDS)}.")
        stories = self._find_memberships(story, StoryFilter(date, since, until, all=all))

        def iter_groups() -> Iterator[Duplicates]:
            options = self._settings.build_merge_options({})
            done_count, total = 0, sum(len(story.article_ids) for story in stories)
            for draft in iter_drafts(self._storage, stories, options):
                articles = draft.task.articles
                yield from find_duplicate_articles(draft.id, articles, options.boilerplate, kinds)
                if "sentence" in kinds:
                    yield from find_duplicate_sentences(draft.id, draft.merge)
                done_count += len(articles)
                if on_progress:
                    on_progress(done_count, total)

        return iter_groups()

    def _find_memberships(self, story_id: int | None, period: StoryFilter) -> list[StoryMembership]:
        """Return one story, or else the period's stories of several articles, by coverage."""
        if story_id is not None:
            if period != StoryFilter():
                raise UsageError(
                    "`story` takes all of one story's days, and cannot go with a period."
                )
            return [load_membership(self._storage, self._settings, story_id)]
        if not self._storage.exists:
            return []
        cluster_pending_articles(self._storage, self._settings)
        stories = find_stories(self._storage, self._settings, period)
        stories = [story for story in stories if len(story.article_ids) > 1]
        return sorted(stories, key=lambda story: get_coverage_key(story, story.max_source_count))

    @check_argument_types
    def export_sheet(self, path: str | Path, questions: Sequence[PairQuestion]) -> int:
        """Write `questions` and every answer so far. Return the number of answers.

        Raises:
            UsageError: The suffix is not .csv, .xlsx or .jsonl, or the file has unsaved answers.
            OutputError: The file cannot be written.
        """
        from newsmerge.services.spreadsheets import export_sheet

        return export_sheet(self._storage, Path(path), questions)

    @check_argument_types
    def import_sheet(self, path: str | Path) -> Imported:
        """Save a spreadsheet's answers in one transaction. Invalid rows are in `refusals`.

        Raises:
            InputError: The file cannot be read, or lacks the column a, b or label.
        """
        from newsmerge.services.spreadsheets import import_sheet

        return import_sheet(self._storage, self._settings, path, self.rule)


def _require_question(question: object, question_type: type) -> None:
    if not isinstance(question, question_type):
        raise UsageError(
            f"`question` must be {question_type.__name__}, not {type(question).__name__}."
        )


def _build_pair_detail(a: str, b: str, label: Verdict) -> PairDetail:
    if label not in get_args(Verdict):
        raise UsageError(f"`label` must be one of {', '.join(get_args(Verdict))}, not {label!r}.")
    if len(make_pair_key(a, b) - {""}) < 2:
        raise UsageError("An answer needs two different sentences.")
    return PairDetail(a.strip(), b.strip(), label)
