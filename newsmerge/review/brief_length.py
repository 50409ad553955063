"""Shortening and lengthening a brief, without replacing the sentences that the editor has read."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from newsmerge.nlp.discourse import attributes_previous
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.brief.scoring import SentenceScores
from newsmerge.summarization.brief.selector import list_briefs

_ADDED_WORD_COUNTS = (40, 80, 160)


def count_words(sentences: Iterable[AnnotatedSentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in sentences)


def shorten_brief(
    brief: Sequence[AnnotatedSentence], pinned: Collection[AnnotatedSentence]
) -> list[AnnotatedSentence] | None:
    """Return `brief` without its last sentences, or None if it cannot be cut.

    A denial, a qualification or an attribution is removed only with the sentence that it is about.
    """
    for end in range(len(brief) - 1, 0, -1):
        removed = [sentence for sentence in brief[end:] if sentence not in pinned]
        kept = [sentence for sentence in brief if sentence not in removed]
        if removed and not any(_is_required(sentence, kept) for sentence in removed):
            return kept
    return None


def _is_required(sentence: AnnotatedSentence, kept: Sequence[AnnotatedSentence]) -> bool:
    indexes = {other.index for other in kept}
    return (
        sentence.qualified_index in indexes
        or (sentence.denies and any(other.accuses or other.is_alleged for other in kept))
        or (sentence.index - 1 in indexes and attributes_previous(sentence))
    )


def lengthen_brief(
    analysis: StoryAnalysis, brief: Sequence[AnnotatedSentence], scores: SentenceScores | None
) -> list[AnnotatedSentence] | None:
    """Return a longer brief that has all of `brief`, or None if there is nothing to add."""
    pinned = sorted(brief, key=lambda sentence: sentence.index)
    analysis = replace(analysis, overrides=replace(analysis.overrides, pinned=pinned))
    for added_count in _ADDED_WORD_COUNTS:
        (longer,) = list_briefs(analysis, count_words(brief) + added_count, 1, scores)
        if set(longer.sentences) > set(brief):
            return longer.sentences
    return None
