"""Finding the sentences that can be left out because others state all their facts."""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.similarity_index import partition_by_topic
from newsmerge.summarization.similarity_matrix import (
    MIN_REMOVAL_COVERAGE,
    SentenceSimilarityMatrix,
    get_thresholds,
)

_MAX_PARTITION_COUNT = 3
_ELIMINATION_ROUNDS = 3
_RANKED_MARGIN = 0.3
"""The first pass uses the threshold `t + _RANKED_MARGIN * (1 - t)` instead of `t`."""
_DATED_COVER_BONUS = 0.25
_RETRY_MARGIN = 0.05
_RANK_WEIGHT = 0.05
_PROTECTED_BONUS = 100.0
_MAX_SHORT_ARTICLE_SENTENCES = 60
_MIN_REPEATED_WORD_RATIO = 0.85
_MIN_REPEATED_WORD_COUNT = 3

Covers = dict[AnnotatedSentence, tuple[AnnotatedSentence, ...]]
"""For each redundant sentence, the sentences that state it, the main one first."""


def find_redundant_sentences(analysis: StoryAnalysis) -> Covers:
    """Return the redundant candidates. No covering sentence is itself redundant."""
    overrides, withheld = analysis.overrides, analysis.withheld
    covers: Covers = {sentence: (cover,) for sentence, cover in overrides.removals.items()}
    for copy, original in analysis.index.original_by_copy.items():
        if copy not in overrides.protected and withheld.isdisjoint((copy, original)):
            covers[copy] = (original,)
    remaining = dict.fromkeys(
        s for s in analysis.candidates if s not in covers and s not in withheld
    )
    if len(analysis.articles) == 1 and len(remaining) <= _MAX_SHORT_ARTICLE_SENTENCES:
        covers |= _find_repeats_in_article(analysis, remaining)
    else:
        for matrix in _iter_matrices(analysis, remaining):
            for sentence, direct_covers in _eliminate_sentences(analysis, matrix, remaining):
                covers[sentence] = direct_covers
                del remaining[sentence]
    return {sentence: _resolve_covers(covers, sentence) for sentence in covers}


def _resolve_covers(covers: Covers, sentence: AnnotatedSentence) -> tuple[AnnotatedSentence, ...]:
    """Replace each cover of `sentence` that was removed later by its own main cover."""
    resolved = []
    for cover in covers[sentence]:
        while cover in covers:
            cover = covers[cover][0]
        resolved.append(cover)
    return tuple(dict.fromkeys(resolved))


def _find_repeats_in_article(
    analysis: StoryAnalysis, sentences: Iterable[AnnotatedSentence]
) -> Covers:
    """Return the sentences whose content words nearly all occur in one other sentence."""
    function_words = analysis.scorer.language.function_words
    entries = [(set(sentence.words) - function_words, sentence) for sentence in sentences]
    entries.sort(key=lambda entry: len(entry[0]))
    covers: Covers = {}
    for (words, sentence), (cover_words, cover) in combinations(entries, 2):
        if (
            len(words & cover_words) >= _MIN_REPEATED_WORD_RATIO * len(words)
            and len(words) >= _MIN_REPEATED_WORD_COUNT
            and sentence not in covers
            and sentence not in analysis.overrides.protected
            and analysis.may_cover([cover], sentence)
        ):
            covers[sentence] = (cover,)
    return covers


def _iter_matrices(
    analysis: StoryAnalysis, remaining: Collection[AnnotatedSentence]
) -> Iterator[SentenceSimilarityMatrix]:
    """Yield the blocks to de-duplicate. The caller shrinks `remaining` between blocks."""
    yield from analysis.index.iter_matrices(remaining)
    block_count = len(analysis.index.blocks)
    # Repeats that a partition separated may meet in the next one.
    for seed in range(1, _MAX_PARTITION_COUNT):
        if block_count > 1:
            blocks = partition_by_topic(list(remaining), analysis.scorer, seed)
            block_count = len(blocks)
            yield from (SentenceSimilarityMatrix(block, analysis.scorer) for block in blocks)


def score_wording(sentence: AnnotatedSentence) -> float:
    """Return a bonus for the wording that is safest outside its article."""
    return (
        0.5 * sentence.is_alleged
        - 0.3 * (sentence.relative_time is not None)
        - 0.15 * (sentence.requires_antecedent or sentence.needs_location)
        - 0.3 * (sentence.needs_speaker and sentence.speaker is None)
        - 2 * (not sentence.is_statement)
    )


def score_sentences(
    matrix: SentenceSimilarityMatrix, protected: Container[AnnotatedSentence] = ()
) -> Floats:
    """Return how strongly each row is preferred: for how much it states, and for its wording."""
    bonuses = [score_wording(s) + _PROTECTED_BONUS * (s in protected) for s in matrix.sentences]
    scores: Floats = np.log(matrix.coverage.mass) + bonuses
    return scores


def _eliminate_sentences(
    analysis: StoryAnalysis,
    matrix: SentenceSimilarityMatrix,
    remaining: Container[AnnotatedSentence],
) -> list[tuple[AnnotatedSentence, tuple[AnnotatedSentence, ...]]]:
    """Return the redundant sentences of one block in order of removal, each with its covers.

    The first pass judges each sentence against the preferred ones, which settles any number of
    clear paraphrases at once. Each later round judges against all that remain, so that a long
    sentence can be covered by several short ones.
    """
    sentences, protected = matrix.sentences, analysis.overrides.protected
    threshold = get_thresholds(analysis.scorer).drop
    scores = score_sentences(matrix, protected)
    ranks = np.argsort(np.argsort(-scores, kind="stable"))
    is_kept = np.array([sentence in remaining for sentence in sentences])
    is_removable = is_kept & [sentence not in protected for sentence in sentences]
    # A named day replaces "today" more readily, and "today" never replaces a named day.
    is_dated_cover = _find_dated_covers(sentences)
    may_cover = ~is_dated_cover.T
    np.fill_diagonal(may_cover, False)
    removals = []

    def remove_row(row: int, cover_rows: Sequence[int]) -> bool:
        covers = tuple(sentences[cover] for cover in cover_rows)
        if not analysis.may_cover(covers, sentences[row]):
            may_cover[row, cover_rows[0]] = False
            return False
        removals.append((sentences[row], covers))
        is_kept[row] = is_removable[row] = False
        return True

    targets = is_removable.nonzero()[0]
    prediction = matrix.predict(
        targets,
        is_kept & may_cover[targets] & (ranks < ranks[targets, None]),
        min_coverage=MIN_REMOVAL_COVERAGE,
    )
    is_clear = prediction.drop_score >= threshold + _RANKED_MARGIN * (1 - threshold)
    for row, cover_rows in _list_removal_candidates(
        targets, prediction.covers, is_clear, ranks[targets]
    ):
        if all(is_kept[cover] for cover in cover_rows):
            remove_row(row, cover_rows)

    for _ in range(_ELIMINATION_ROUNDS):
        targets = targets[is_removable[targets]]
        prediction = matrix.predict(
            targets, is_kept & may_cover[targets], min_coverage=MIN_REMOVAL_COVERAGE
        )
        bonuses = _DATED_COVER_BONUS * is_dated_cover[targets, prediction.covers[:, 0]]
        probabilities = prediction.drop_score + bonuses
        order = _RANK_WEIGHT * scores[targets] - probabilities
        queries = _list_removal_candidates(
            targets, prediction.covers, probabilities >= threshold, order
        )
        required: set[int] = set()
        is_deferred = False
        for row, cover_rows in queries:
            is_independent = row not in required and all(is_kept[cover] for cover in cover_rows)
            if is_independent and remove_row(row, cover_rows):
                required.update(cover_rows)
            else:
                is_deferred = True
        if not is_deferred:
            break
        targets = targets[probabilities >= threshold - _RETRY_MARGIN]
    return removals


def _find_dated_covers(sentences: Sequence[AnnotatedSentence]) -> Bools:
    """Return where the row has a relative day, such as "today", and the column names a day."""
    has_day = np.array([sentence.day is not None for sentence in sentences])
    is_relative = has_day & [sentence.relative_time is not None for sentence in sentences]
    return np.outer(is_relative, has_day & ~is_relative)


def _list_removal_candidates(
    targets: Ints, covers: Ints, is_selected: Bools, order: Floats | Ints
) -> list[tuple[int, list[int]]]:
    """Return each selected target that has a cover with its cover rows, by ascending `order`."""
    selected = np.flatnonzero(is_selected & (covers[:, 0] >= 0))
    selected = selected[np.argsort(order[selected], kind="stable")]
    return [
        (row, [cover for cover in cover_rows if cover >= 0])
        for row, cover_rows in zip(
            targets[selected].tolist(), covers[selected].tolist(), strict=True
        )
    ]
