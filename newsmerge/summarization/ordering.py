"""Ordering the kept sentences as one article: the lead, then subtopics, with background last."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from math import log

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.overrides import Paragraphs
from newsmerge.summarization.passages import Passage, build_passages, get_antecedent
from newsmerge.summarization.role_cues import RoleCues, compute_role_cues
from newsmerge.summarization.similarity_matrix import SentenceSimilarityMatrix

_MIN_LEAD_WORDS = 8
_MAX_LEAD_POSITION = 5
_VOTE_WEIGHT = 0.3
_OPENER_CUE_WEIGHT = 0.2
_DEFECT_PENALTY = 0.5
_KEY_FACT_CUE_WEIGHT = 0.15
_MIN_HEADLINE_OVERLAP = 0.02
_TYPICAL_ARTICLE_LENGTH = 25
_REPETITION_WEIGHT = 0.12
_CENTRALITY_WEIGHT = 0.3
_BACKGROUND_PENALTY = 1.0
_ADJACENCY_BONUS = 0.35
_SAME_SPEAKER_BONUS = 0.15
_SAME_LOCATION_BONUS = 0.1
_MIN_SUBTOPIC_AFFINITY = 0.35
_PARAGRAPH_LENGTH = 4
_MAX_PARAGRAPH_LENGTH = 6

Substitutes = Mapping[AnnotatedSentence, AnnotatedSentence]


@dataclass(frozen=True, slots=True)
class _Subtopic:
    passages: list[Passage]
    sentence_count: int
    depth: float
    """How late it belongs: about 0 for the main news, and over 1 for background."""


def order_sentences(
    analysis: StoryAnalysis, kept: Sequence[AnnotatedSentence], substitutes: Substitutes
) -> Paragraphs:
    """Return `kept`, which is in source order, as paragraphs in reading order.

    `substitutes` gives the kept sentence that replaces each removed one.
    """
    if not kept or kept[0].document is kept[-1].document:
        by_paragraph = groupby(kept, key=lambda sentence: sentence.segment.paragraph)
        return _split_paragraphs([list(sentences) for _, sentences in by_paragraph])
    occurrences = _find_occurrences(analysis, substitutes)
    cues = compute_role_cues(kept)
    lead = _choose_lead(analysis, cues, occurrences)
    passages = build_passages(analysis, kept, substitutes, lead, cues)
    by_root = defaultdict(list)
    for passage in passages:
        by_root[analysis.index.get_original(passage[0])].append(passage)
    adjacent_pairs = [
        (substitutes.get(first, first), substitutes.get(second, second))
        for first, second in pairwise(analysis.candidates)
        if second.index == first.index + 1 and first.document is second.document
    ]
    subtopics = []
    for matrix in analysis.index.iter_matrices(by_root):
        block = [passage for root in matrix.sentences for passage in by_root.get(root, ())]
        vectors = _compute_passage_vectors(analysis, matrix, block)
        centralities = (vectors @ normalize_rows(vectors.sum(axis=0))).tolist()
        singletons = [
            _Subtopic(
                [passage],
                len(passage),
                _compute_depth(analysis, passage, occurrences, cues)
                - _CENTRALITY_WEIGHT * centrality,
            )
            for passage, centrality in zip(block, centralities, strict=True)
        ]
        affinities = _compute_affinities(analysis, block, vectors, adjacent_pairs)
        subtopics += _cluster_subtopics(singletons, affinities)

    subtopics.sort(key=lambda subtopic: subtopic.depth)
    groups = [_restore_source_order(subtopic.passages) for subtopic in subtopics]
    for group in groups:
        group.sort(key=lambda passage: passage[0] is not lead)
    groups.sort(key=lambda group: group[0][0] is not lead)
    return [paragraph for group in groups for paragraph in _split_paragraphs(group)]


def _find_occurrences(
    analysis: StoryAnalysis, substitutes: Substitutes
) -> dict[AnnotatedSentence, list[tuple[int, int]]]:
    """Return the (position, article length) of each sentence and of those that it replaces."""
    occurrences = defaultdict(list)
    for _, group in groupby(analysis.candidates, key=lambda sentence: sentence.document):
        sentences = list(group)
        for position, sentence in enumerate(sentences):
            occurrences[substitutes.get(sentence, sentence)].append((position, len(sentences)))
    return occurrences


def _choose_lead(
    analysis: StoryAnalysis,
    cues: Mapping[AnnotatedSentence, RoleCues],
    occurrences: Mapping[AnnotatedSentence, list[tuple[int, int]]],
) -> AnnotatedSentence:
    """Return the current, standalone sentence that best matches the leads and the headlines."""
    documents = {sentence.document for sentence in cues}
    title_counts = Counter(chain.from_iterable(d.title.content_terms for d in documents))
    title_total = title_counts.total()

    def score_lead(sentence: AnnotatedSentence) -> tuple[bool, bool, float]:
        is_current = sentence not in analysis.outdated and sentence not in analysis.unproven
        is_dependent = sentence.needs_speaker or sentence.requires_antecedent
        is_dependent |= sentence.is_background or get_antecedent(analysis, sentence) is not None
        defect_count = sentence.needs_location + (len(sentence.words) < _MIN_LEAD_WORDS)
        defect_count += (sentence.position > 2 * _MAX_LEAD_POSITION) + sentence.is_forecast
        defect_count += 2 * sentence.text.endswith(("?", "!", ":"))
        votes = sum((1 + position) ** -1.5 for position, _ in occurrences[sentence])
        is_standalone = sentence.is_body and not is_dependent
        headline_overlap = sum(title_counts[term] for term in sentence.content_terms) / title_total
        score = log(headline_overlap + _MIN_HEADLINE_OVERLAP) + _VOTE_WEIGHT * log(votes)
        score += _OPENER_CUE_WEIGHT * (cues[sentence].opener + cues[sentence].key_fact)
        score -= _DEFECT_PENALTY * defect_count
        return is_current, is_standalone, score

    early = [s for s in cues if min(occurrences[s])[0] <= _MAX_LEAD_POSITION]
    return max(early or cues, key=score_lead)


def _compute_depth(
    analysis: StoryAnalysis,
    passage: Passage,
    occurrences: Mapping[AnnotatedSentence, list[tuple[int, int]]],
    cues: Mapping[AnnotatedSentence, RoleCues],
) -> float:
    """Return how late the sources put `passage`, less a bonus for repetition and key facts."""
    positions = list(chain.from_iterable(occurrences[sentence] for sentence in passage))
    total = sum(2 * position / (length + _TYPICAL_ARTICLE_LENGTH) for position, length in positions)
    repetition = log(len(positions) / len(passage))
    penalty = _BACKGROUND_PENALTY * _is_background(analysis, passage)
    key_fact_cue = sum(cues[sentence].key_fact for sentence in passage) / len(passage)
    bonus = _REPETITION_WEIGHT * repetition + _KEY_FACT_CUE_WEIGHT * key_fact_cue
    return min(total / len(positions), 1) - bonus + penalty


def _is_background(analysis: StoryAnalysis, passage: Passage) -> bool:
    return passage[0].is_background or passage[0] in analysis.outdated


def _compute_passage_vectors(
    analysis: StoryAnalysis, matrix: SentenceSimilarityMatrix, passages: Sequence[Passage]
) -> Floats:
    rows, originals = matrix.row_by_sentence, analysis.index.original_by_copy
    membership = np.zeros((len(passages), len(rows)), np.float32)
    for number, passage in enumerate(passages):
        for sentence in passage:
            if (row := rows.get(originals.get(sentence, sentence))) is not None:
                membership[number, row] = 1
    return normalize_rows(membership @ matrix.coverage.topic_vectors)


def _compute_affinities(
    analysis: StoryAnalysis,
    passages: Sequence[Passage],
    vectors: Floats,
    adjacent_pairs: Iterable[tuple[AnnotatedSentence, AnnotatedSentence]],
) -> Floats:
    """Return how well each two passages belong together: by topic, source, speaker and place."""
    numbers = {sentence: number for number, passage in enumerate(passages) for sentence in passage}
    is_adjacent = np.zeros((len(passages), len(passages)), np.bool_)
    for first, second in adjacent_pairs:
        if first in numbers and second in numbers:
            is_adjacent[numbers[first], numbers[second]] = True
    roots = [passage[0] for passage in passages]
    speakers = _encode_values(root.speaker for root in roots)
    locations = _encode_values(root.location and root.location.name for root in roots)
    affinities: Floats = vectors @ vectors.T + _ADJACENCY_BONUS * (is_adjacent | is_adjacent.T)
    for ids, bonus in (speakers, _SAME_SPEAKER_BONUS), (locations, _SAME_LOCATION_BONUS):
        # A value that most passages share does not distinguish a subtopic.
        rarity = 1 - np.bincount(ids)[ids] / len(ids)
        affinities += bonus * rarity * ((ids == ids[:, None]) & (ids > 0))
    is_background = np.array([_is_background(analysis, passage) for passage in passages])
    affinities[is_background != is_background[:, None]] = -1
    return affinities


def _encode_values(values: Iterable[object]) -> Ints:
    """Return an id for each of `values`, which is 0 for None."""
    ids: dict[object, int] = {None: 0}
    return np.array([ids.setdefault(value, len(ids)) for value in values])


def _cluster_subtopics(singletons: Sequence[_Subtopic], affinities: Floats) -> list[_Subtopic]:
    """Merge by average linkage, overwriting `affinities`. The shallower side of a merge leads."""
    subtopics = dict(enumerate(singletons))
    np.fill_diagonal(affinities, -np.inf)
    while True:
        row, column = divmod(int(affinities.argmax()), len(affinities))
        if affinities[row, column] < _MIN_SUBTOPIC_AFFINITY:
            return list(subtopics.values())
        a, b = subtopics[row], subtopics.pop(column)
        count = a.sentence_count + b.sentence_count
        share = a.sentence_count / count
        passages = a.passages + b.passages if a.depth <= b.depth else b.passages + a.passages
        subtopics[row] = _Subtopic(passages, count, share * a.depth + (1 - share) * b.depth)
        merged = share * affinities[row] + (1 - share) * affinities[column]
        affinities[row] = affinities[:, row] = merged
        affinities[column] = affinities[:, column] = -np.inf


def _restore_source_order(passages: Sequence[Passage]) -> list[Passage]:
    """Reassign each article's positions among `passages` so that its passages keep their order."""
    by_article = defaultdict(list)
    for passage in sorted(passages, key=lambda passage: -passage[0].index):
        by_article[passage[0].document].append(passage)
    return [by_article[passage[0].document].pop() for passage in passages]


def _split_paragraphs(passages: Sequence[Passage]) -> Paragraphs:
    """Break between `passages` where possible. Each list item is a paragraph of its own."""
    paragraphs: Paragraphs = []
    current: list[AnnotatedSentence] = []
    for passage in passages:
        if len(current) > 1 and len(current) + len(passage) > _PARAGRAPH_LENGTH:
            current = []
        for sentence in passage:
            is_item = sentence.segment.kind is SegmentKind.ITEM
            is_full = len(current) >= _MAX_PARAGRAPH_LENGTH and not sentence.requires_antecedent
            if not current or is_item or is_full:
                paragraphs.append(current := [])
            current.append(sentence)
            if is_item:
                current = []
    return paragraphs
