"""The full merge: one decision for each source sentence, and the order of those that are kept."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.deduplication import find_redundant_sentences
from newsmerge.summarization.filler import find_filler
from newsmerge.summarization.ordering import order_sentences
from newsmerge.summarization.overrides import Paragraphs, apply_layout_overrides
from newsmerge.summarization.support import Support, find_support

_MIN_CONFLICTING_COVERAGE = 0.8


class SentenceStatus(Enum):
    KEPT = auto()
    REDUNDANT = auto()
    """Kept sentences state all its facts."""
    FILLER = auto()
    """It states no fact."""
    CONFLICT_ONLY = auto()
    """It differs from a kept sentence only in a conflicting value, and is listed as a version."""
    SWAPPED = auto()
    """The editor chose another wording."""
    DROPPED = auto()
    """The editor dropped it, or another wording of it."""
    PUBLISHED = auto()
    """An earlier edition stated it."""
    NOT_CANDIDATE = auto()
    """Boilerplate, a heading or a fragment."""


class SentenceDecision(NamedTuple):
    sentence: AnnotatedSentence
    status: SentenceStatus
    replaced_by: tuple[AnnotatedSentence, ...] = ()
    """The sentences that are kept instead of it, the main one first."""


@dataclass(frozen=True, slots=True)
class MergeResult:
    analysis: StoryAnalysis
    decisions: tuple[SentenceDecision, ...]
    """One for each of `analysis.sentences`, in the same order."""
    paragraphs: Paragraphs
    """The kept sentences, in reading order."""
    support: Mapping[AnnotatedSentence, Support]

    @property
    def kept(self) -> list[AnnotatedSentence]:
        return list(chain(*self.paragraphs))

    @property
    def substitutes(self) -> dict[AnnotatedSentence, AnnotatedSentence]:
        """For each replaced sentence, the main sentence that replaces it."""
        return {d.sentence: d.replaced_by[0] for d in self.decisions if d.replaced_by}

    def get_decision(self, sentence: AnnotatedSentence) -> SentenceDecision:
        return self.decisions[sentence.index]


def merge_sentences(analysis: StoryAnalysis) -> MergeResult:
    """Decide on every sentence of `analysis`, then order and credit those that are kept."""
    covers = find_redundant_sentences(analysis)
    kept = [s for s in analysis.candidates if s not in covers and s not in analysis.withheld]
    conflict_only = _find_conflict_only(analysis, kept)
    kept = [sentence for sentence in kept if sentence not in conflict_only]
    filler = find_filler(analysis, kept, covers)
    kept = [sentence for sentence in kept if sentence not in filler]
    substitutes = conflict_only | {
        sentence: conflict_only.get(main, main) for sentence, (main, *_) in covers.items()
    }
    paragraphs, swaps = apply_layout_overrides(
        order_sentences(analysis, kept, substitutes),
        analysis.overrides,
        substitutes,
        analysis.adds_nothing,
    )
    printed = dict.fromkeys(chain(*paragraphs))

    def build_decision(sentence: AnnotatedSentence) -> SentenceDecision:
        if sentence in printed:
            return SentenceDecision(sentence, SentenceStatus.KEPT)
        if sentence in analysis.dropped:
            return SentenceDecision(sentence, SentenceStatus.DROPPED)
        if sentence in analysis.published:
            return SentenceDecision(sentence, SentenceStatus.PUBLISHED)
        if sentence in swaps:
            return SentenceDecision(sentence, SentenceStatus.SWAPPED, (swaps[sentence],))
        if sentence in filler or (sentence in covers and covers[sentence][0] in filler):
            return SentenceDecision(sentence, SentenceStatus.FILLER)
        if sentence in conflict_only:
            status, replaced_by = SentenceStatus.CONFLICT_ONLY, [conflict_only[sentence]]
        elif sentence in covers:
            status, replaced_by = SentenceStatus.REDUNDANT, list(covers[sentence])
        else:
            return SentenceDecision(sentence, SentenceStatus.NOT_CANDIDATE)
        return SentenceDecision(sentence, status, tuple(swaps.get(s, s) for s in replaced_by))

    decisions = tuple(map(build_decision, analysis.sentences))
    return MergeResult(analysis, decisions, paragraphs, find_support(analysis, printed))


def _find_conflict_only(
    analysis: StoryAnalysis, kept: list[AnnotatedSentence]
) -> dict[AnnotatedSentence, AnnotatedSentence]:
    """Map each sentence that only restates a conflict's printed version to that version."""
    by_conflict: defaultdict[int, list[AnnotatedSentence]] = defaultdict(list)
    for sentence in kept if analysis.conflicts else ():
        if sentence in analysis.conflict_index:
            by_conflict[analysis.conflict_index[sentence]].append(sentence)
    conflict_only = {}
    for versions in by_conflict.values():
        printed = max(versions, key=lambda s: (s not in analysis.superseded, len(s.words)))
        for sentence in versions:
            if sentence is printed or sentence in analysis.pinned:
                continue
            is_rejected = (
                sentence in analysis.superseded and sentence in analysis.overrides.versions
            )
            coverage = analysis.index.get_coverage(sentence, printed)
            if is_rejected or coverage >= _MIN_CONFLICTING_COVERAGE:
                conflict_only[sentence] = printed
    return conflict_only
