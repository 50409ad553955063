"""Joining each dependent sentence to its antecedent, so that ordering moves them together."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.role_cues import RoleCues

Passage = list[AnnotatedSentence]
"""A sentence, followed by those that depend on it directly or indirectly."""

_MAX_PREDECESSOR_DISTANCE = 4


def get_antecedent(
    analysis: StoryAnalysis, sentence: AnnotatedSentence
) -> AnnotatedSentence | None:
    """Return the rule that `sentence` qualifies, or else the sentence that it refers to."""
    index = sentence.qualified_index
    if index is None:
        index = sentence.antecedent_index
    return None if index is None else analysis.sentences[index]


def get_predecessor(
    analysis: StoryAnalysis, sentence: AnnotatedSentence
) -> AnnotatedSentence | None:
    """Return the previous segment of the article that is not boilerplate, if it is near."""
    start = max(sentence.article_start_index, sentence.index - _MAX_PREDECESSOR_DISTANCE)
    for index in range(sentence.index - 1, start - 1, -1):
        if analysis.sentences[index].segment.kind is not SegmentKind.BOILERPLATE:
            return analysis.sentences[index]
    return None


def inherits_location(analysis: StoryAnalysis, sentence: AnnotatedSentence) -> bool:
    """Return True if `sentence` is about a place that only an earlier sentence names."""
    if sentence.needs_location:
        return True
    if not sentence.has_quantity or sentence.locations:
        return False
    predecessor = get_predecessor(analysis, sentence)
    return sentence.is_weather or bool(predecessor and predecessor.locations)


def build_passages(
    analysis: StoryAnalysis,
    kept: Sequence[AnnotatedSentence],
    substitutes: Mapping[AnnotatedSentence, AnnotatedSentence],
    lead: AnnotatedSentence,
    cues: Mapping[AnnotatedSentence, RoleCues],
) -> list[Passage]:
    """Partition `kept` into passages. A removed antecedent is represented by its substitute."""
    passage_root = {sentence: sentence for sentence in kept}
    children: defaultdict[AnnotatedSentence, list[AnnotatedSentence]] = defaultdict(list)
    roots = []

    def find_root(sentence: AnnotatedSentence) -> AnnotatedSentence:
        while (parent := passage_root[sentence]) is not sentence:
            passage_root[sentence] = passage_root[parent]
            sentence = parent
        return sentence

    for sentence in kept:
        options = (
            ()
            if sentence is lead
            else _list_parents(analysis, sentence, substitutes, cues[sentence])
        )
        parent = next((s for s in options if s in passage_root), None)
        if parent is None or find_root(parent) is sentence:
            roots.append(sentence)
        else:
            passage_root[sentence] = parent
            children[parent].append(sentence)

    passages = []
    for root in roots:
        passage, pending = [], [root]
        while pending:
            passage.append(parent := pending.pop())
            if parent in children:
                pending += _sort_children(parent, children[parent])[::-1]
        passages.append(passage)
    return passages


def _list_parents(
    analysis: StoryAnalysis,
    sentence: AnnotatedSentence,
    substitutes: Mapping[AnnotatedSentence, AnnotatedSentence],
    cues: RoleCues,
) -> list[AnnotatedSentence | None]:
    """Return the sentences that `sentence` should follow, the best first."""
    antecedent = get_antecedent(analysis, sentence)
    predecessor = get_predecessor(analysis, sentence)
    if antecedent is None:
        if predecessor is None or not _may_depend_on(analysis, sentence, predecessor, cues):
            return []
        parent = substitutes.get(predecessor, predecessor)
        is_same_setting = parent.is_background == sentence.is_background
        if parent is not predecessor:
            is_same_setting &= parent.location == sentence.location
        return [parent] if is_same_setting else []
    if sentence.is_background and not (sentence.requires_antecedent or antecedent.is_background):
        return []
    # The items of a list share an antecedent, which is often a heading and is not printed.
    is_sibling = predecessor is not None and get_antecedent(analysis, predecessor) is antecedent
    return [predecessor if is_sibling else None, antecedent, substitutes.get(antecedent)]


def _may_depend_on(
    analysis: StoryAnalysis,
    sentence: AnnotatedSentence,
    predecessor: AnnotatedSentence,
    cues: RoleCues,
) -> bool:
    """Return True if `sentence` probably needs `predecessor`, though no annotation says so."""
    # The gazetteer lacks most villages, so a number may belong to a place that it cannot find.
    is_same_paragraph = sentence.segment.paragraph == predecessor.segment.paragraph
    if is_same_paragraph and sentence.has_quantity and not sentence.locations:
        return True
    return cues.dependent > 0 or inherits_location(analysis, sentence)


def _sort_children(
    parent: AnnotatedSentence, children: list[AnnotatedSentence]
) -> list[AnnotatedSentence]:
    """Put first the sentences that need `parent` most, and of those its own article's."""

    def get_priority(child: AnnotatedSentence) -> tuple[bool, bool, bool, int]:
        is_required = child.requires_antecedent or child.qualified_index is not None
        is_foreign = child.document is not parent.document
        return is_foreign, not is_required, not child.needs_speaker, child.index

    return sorted(children, key=get_priority) if len(children) > 1 else children
