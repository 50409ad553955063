"""Corrections to the sentences of one story, which stays in memory between them."""

from collections.abc import Collection
from dataclasses import replace

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.model import Rulings, Story
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.review.decision_details import (
    BoilerplateDetail,
    BriefDetail,
    Detail,
    DropDetail,
    MoveDetail,
    PinDetail,
    SwapDetail,
)
from newsmerge.review.questions import Quote, build_quote
from newsmerge.review.sentence_lookup import (
    SentenceSelector,
    filter_by_words,
    find_sentence,
    make_excerpt,
    require_single_match,
)
from newsmerge.services.drafts import Draft, find_article_ids
from newsmerge.services.overrides import RulingsLoader, save_decision
from newsmerge.services.settings import Settings
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision
from newsmerge.summarization.overrides import list_retained_texts
from newsmerge.type_checks import check_argument_types


class StoryEditor:
    """One story's articles as they were when it was opened, under the current decisions.

    A sentence is given by its number in `story.sentences`, from 1, or by some of its words. The
    methods have the arguments and exceptions of those of `Editor`, without `story`.
    """

    def __init__(
        self, storage: Storage, settings: Settings, draft: Draft, keeps_brief: bool = False
    ) -> None:
        self._storage = storage
        self._settings = settings
        self._draft = draft
        self._keeps_brief = keeps_brief

    @property
    def story(self) -> Story:
        return self._load_draft().story

    def _load_draft(self) -> Draft:
        """Return the draft under the decisions that are stored now."""
        draft = self._draft
        rulings = RulingsLoader(self._storage).load({draft.id: draft.task.articles})
        marks = self._settings.get_boilerplate_rules().marked
        self._draft = draft.derive(
            replace(draft.task, rulings=rulings.get(draft.id, Rulings())),
            replace(draft.options, boilerplate=replace(draft.options.boilerplate, marked=marks)),
        )
        return self._draft

    @check_argument_types
    def get_text(self, sentence: int | str) -> str:
        """Return the whole text of `sentence`."""
        return _find_sentence(self._load_draft(), sentence).text

    @check_argument_types
    def list_wordings(self, sentence: int | str) -> list[Quote]:
        """Return the other wordings of `sentence`, the most complete first."""
        draft = self._load_draft()
        wordings = draft.find_other_wordings(_find_sentence(draft, sentence))
        return [build_quote(draft.analysis, wording) for wording in wordings]

    @check_argument_types
    def drop(self, *sentences: int | str) -> list[Decision]:
        """Leave `sentences` out, in every wording."""
        draft = self._load_draft()
        covered_by_sentence = {}
        for sentence in (_find_sentence(draft, selector) for selector in sentences):
            if sentence in draft.analysis.dropped:
                raise UsageError(f"This is dropped already: {make_excerpt(sentence.text)}")
            covered_by_sentence[sentence] = draft.find_covered_sentences(sentence)
        dropped = set(covered_by_sentence).union(*covered_by_sentence.values())
        retained = list_retained_texts(dropped, draft.printed, draft.analysis.scorer)
        brief = None
        if self._keeps_brief and draft.options.words and draft.printed:
            # Without its lead, a brief is selected again.
            texts = [] if draft.printed[0] in dropped else [s.text for s in draft.printed]
            brief = BriefDetail(texts, draft.story.title)
        decisions = []
        with self._storage.write():
            for sentence, covered in covered_by_sentence.items():
                wordings = sorted({wording.text for wording in covered})
                detail = DropDetail(sentence.text, wordings, retained, brief)
                decisions.append(self._save_detail(detail, [detail.text, *wordings]))
        return decisions

    @check_argument_types
    def pin(self, *sentences: int | str) -> list[Decision]:
        """Print `sentences` in the full merge and in every brief."""
        draft = self._load_draft()
        texts = dict.fromkeys(_find_sentence(draft, selector).text for selector in sentences)
        with self._storage.write():
            return [self._save_detail(PinDetail(text), [text]) for text in texts]

    @check_argument_types
    def move(self, sentence: int | str, after: int | str | None) -> Decision:
        """Put `sentence` after another, or first if `after` is None."""
        draft = self._load_draft()
        text = _find_printed_text(draft, sentence)
        previous_text = None if after is None else _find_printed_text(draft, after)
        if text == previous_text:
            raise UsageError("A sentence cannot follow itself.")
        return self._save_detail(MoveDetail(text, previous_text), [text])

    @check_argument_types
    def swap(self, sentence: int | str, wording: int | str) -> Decision:
        """Print `wording` instead of `sentence`."""
        draft = self._load_draft()
        old = _find_sentence(draft, sentence)
        new = _find_wording(draft, old, wording)
        return self._save_detail(SwapDetail(old.text, new.text), [old.text, new.text])

    @check_argument_types
    def mark_furniture(self, sentence: int | str) -> Decision:
        """Mark `sentence` as boilerplate in every story."""
        return save_decision(self._storage, BoilerplateDetail(self.get_text(sentence), True))

    def _save_detail(self, detail: Detail, texts: Collection[str]) -> Decision:
        article_ids = find_article_ids(self._draft.task.articles, texts)
        return save_decision(self._storage, detail, self._draft.id, article_ids)


def _find_sentence(draft: Draft, selector: SentenceSelector) -> AnnotatedSentence:
    return find_sentence(draft.id, draft.printed, draft.analysis.sentences, selector)


def _find_printed_text(draft: Draft, selector: SentenceSelector) -> str:
    text = _find_sentence(draft, selector).text
    if all(sentence.text != text for sentence in draft.printed):
        raise UsageError(f"This is not in the digest; pin it first: {make_excerpt(text)}")
    return text


def _find_wording(
    draft: Draft, sentence: AnnotatedSentence, selector: SentenceSelector
) -> AnnotatedSentence:
    wordings = draft.find_other_wordings(sentence)
    if isinstance(selector, int):
        if not 1 <= selector <= len(wordings):
            raise NotFoundError(
                f"There is no wording {selector}: this sentence has {len(wordings)}."
            )
        return wordings[selector - 1]
    outlet = selector.strip().casefold()
    for wording in wordings:
        if wording.text == selector or (wording.article.source or "").casefold() == outlet:
            return wording
    if any((article.source or "").casefold() == outlet for article in draft.task.articles):
        raise NotFoundError(f"{selector} has no other wording of this sentence.")
    others = [other for other in draft.analysis.sentences if other.text != sentence.text]
    if matches := filter_by_words(wordings, selector) or filter_by_words(others, selector):
        return require_single_match(matches, selector)
    raise NotFoundError(f"No other sentence of story {draft.id} has the words {selector!r}.")
