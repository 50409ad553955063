"""Applying drops, swaps and moves to a full merge, without de-duplicating the story again."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain

from newsmerge.model import Rulings
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.full_merge import MergeResult, SentenceDecision, SentenceStatus
from newsmerge.summarization.overrides import apply_layout_overrides, resolve_overrides
from newsmerge.summarization.support import find_support


def update_analysis(analysis: StoryAnalysis, rulings: Rulings) -> StoryAnalysis | None:
    """Return `analysis` under `rulings`, without detecting conflicts again.

    A conflict with a dropped sentence is removed. Return None if the rulings bring back a sentence
    or rule on a pair.
    """
    previous = analysis.rulings
    texts = {sentence.text for sentence in analysis.candidates}
    if (
        analysis.published
        or (rulings.pairs, rulings.versions) != (previous.pairs, previous.versions)
        or not texts.issuperset({*rulings.pinned, *rulings.swaps.values()})
    ):
        return None
    overrides = resolve_overrides(rulings, analysis.candidates, analysis.scorer)
    if not analysis.dropped <= overrides.dropped:
        return None
    dropped_indexes = {sentence.index for sentence in overrides.dropped}
    conflicts = [c for c in analysis.conflicts if dropped_indexes.isdisjoint(chain(*c.versions))]
    conflict_index = {
        analysis.sentences[index]: position
        for position, conflict in reversed(list(enumerate(conflicts)))
        for index in chain(*conflict.versions)
    }
    withheld = overrides.dropped.union(overrides.removals)
    return replace(
        analysis,
        rulings=rulings,
        overrides=overrides,
        withheld=withheld,
        conflicts=conflicts,
        conflict_index=conflict_index,
    )


def update_merge(
    merge: MergeResult, analysis: StoryAnalysis, boilerplate: Collection[AnnotatedSentence]
) -> MergeResult | None:
    """Return `merge` under the rulings of `analysis`, without the sentences in `boilerplate`.

    A new merge could also restore a sentence that a removed one helped to cover, and could order
    paragraphs differently. Return None if the rulings bring back a sentence or rule on a pair.
    """
    previous = merge.analysis
    if (
        analysis.candidates != previous.candidates
        or not previous.dropped <= analysis.dropped
        or analysis.rulings.pairs != previous.rulings.pairs
        or analysis.rulings.versions != previous.rulings.versions
    ):
        return None
    removed = analysis.dropped.union(boilerplate)
    paragraphs = [[s for s in paragraph if s not in removed] for paragraph in merge.paragraphs]
    paragraphs, swaps = apply_layout_overrides(
        list(filter(None, paragraphs)), analysis.overrides, merge.substitutes, analysis.adds_nothing
    )
    printed = set(chain(*paragraphs))
    if not printed.issuperset(analysis.pinned):
        return None

    def update_decision(decision: SentenceDecision) -> SentenceDecision:
        sentence = decision.sentence
        if sentence in printed:
            return SentenceDecision(sentence, SentenceStatus.KEPT)
        if sentence in removed:
            return SentenceDecision(sentence, SentenceStatus.DROPPED)
        if sentence in swaps:
            return SentenceDecision(sentence, SentenceStatus.SWAPPED, (swaps[sentence],))
        return decision._replace(replaced_by=tuple(swaps.get(s, s) for s in decision.replaced_by))

    support = dict(merge.support)
    if new_sentences := printed.difference(support):
        support |= find_support(analysis, new_sentences)
    decisions = tuple(map(update_decision, merge.decisions))
    return replace(
        merge, analysis=analysis, decisions=decisions, paragraphs=paragraphs, support=support
    )
