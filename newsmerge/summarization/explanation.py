"""An account of what became of every source sentence of a story."""

from dataclasses import dataclass

from newsmerge.model import Story
from newsmerge.summarization.full_merge import MergeResult, SentenceDecision, SentenceStatus

_FATES = {
    SentenceStatus.REDUNDANT: "covered",
    SentenceStatus.FILLER: "filler",
    SentenceStatus.CONFLICT_ONLY: "disputed",
    SentenceStatus.SWAPPED: "swapped",
    SentenceStatus.DROPPED: "dropped",
    SentenceStatus.PUBLISHED: "dropped",
}


@dataclass(frozen=True, slots=True)
class SentenceExplanation:
    article: int
    source: str | None
    text: str
    fate: str
    """`kept`, `covered`, `filler`, `swapped`, `disputed` (only among the conflicts), `dropped`
    (by the editor), `cut` (from the brief), or the kind of a segment that is not a sentence:
    `furniture`, `headline`, `heading`, `fragment` or `foreign`."""
    sentences: list[int]
    """The digest's sentences, counted from 1, that are this one or replace it."""
    by_editor: bool


def explain_merge(merge: MergeResult, story: Story) -> list[SentenceExplanation]:
    """Explain each source sentence, in the articles' order. `story` was built from `merge`."""
    analysis = merge.analysis
    numbers = {(s.article, s.text): number for number, s in enumerate(story.sentences, 1)}
    # An article may repeat a sentence of its own, and only one of the two is printed.
    number_by_sentence = {
        sentence: numbers.pop((sentence.article.id, sentence.text))
        for sentence in (*merge.kept, *analysis.candidates)
        if (sentence.article.id, sentence.text) in numbers
    }
    is_brief = analysis.options.words is not None
    substitutes = analysis.find_substitutes(number_by_sentence) if is_brief else {}
    edited = analysis.overrides.edited

    def get_fate(decision: SentenceDecision) -> tuple[str, list[int]]:
        sentence, status = decision.sentence, decision.status
        if sentence in number_by_sentence:
            return "kept", [number_by_sentence[sentence]]
        if status is SentenceStatus.NOT_CANDIDATE:
            return sentence.segment.kind if sentence.words else "furniture", []
        if status in (SentenceStatus.DROPPED, SentenceStatus.PUBLISHED):
            return _FATES[status], []
        covers = (substitutes.get(s, s) for s in (sentence, *decision.replaced_by))
        cover_numbers = list(dict.fromkeys(filter(None, map(number_by_sentence.get, covers))))
        if status not in (SentenceStatus.KEPT, SentenceStatus.REDUNDANT):
            return _FATES[status], cover_numbers
        if cover_numbers:
            return "covered", cover_numbers
        return "cut" if is_brief else "disputed", []

    return [
        SentenceExplanation(
            sentence.article.id,
            sentence.article.source,
            sentence.text,
            *get_fate(decision),
            by_editor=sentence in edited,
        )
        for sentence, decision in zip(analysis.sentences, merge.decisions, strict=True)
    ]
