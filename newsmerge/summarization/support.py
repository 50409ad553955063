"""Finding the other articles that state a printed sentence."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from newsmerge.arrays import Bools, Ints
from newsmerge.consistency.checks import MismatchSeverity, iter_blocking_mismatches
from newsmerge.consistency.event_coreference import has_compatible_location
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.similarity_matrix import SentenceSimilarityMatrix, get_thresholds

_MIN_CREDIT_COVERAGE = 0.3
_MAX_EXCLUSIVE_COVERAGE = 0.55
_MAX_NEAR_DUPLICATE_DIFFERENCE = 5
"""Content stems that only one of two sentences has."""
_MIN_COVERAGE_BY_RANK = {6: 0.5, 30: 0.7, 60: 1.0}
"""An article that is not among this many most similar ones needs this coverage to be tested."""

Copies = Mapping[AnnotatedSentence, Sequence[AnnotatedSentence]]


@dataclass(frozen=True, slots=True)
class Support:
    wordings: dict[int, AnnotatedSentence]
    """By article id, the sentence with which each other article states the same."""
    is_exclusive: bool
    """The story has several sources, and no other article is likely to state the sentence."""


def find_support(
    analysis: StoryAnalysis, sentences: Collection[AnnotatedSentence]
) -> dict[AnnotatedSentence, Support]:
    """Return the support of each of `sentences`; nothing for a story of one article."""
    if len(analysis.articles) < 2:
        return {}
    index = analysis.index
    copies = list_copies(analysis)
    wordings = {
        original: {copy.article.id: copy for copy in reversed(copies[original])}
        for original in map(index.get_original, sentences)
    }
    for sentence, wording in analysis.overrides.equal_pairs:
        wordings.get(index.get_original(sentence), {}).setdefault(wording.article.id, wording)
    exclusive: set[AnnotatedSentence] = set()
    for matrix in index.iter_matrices(wordings):
        targets = np.flatnonzero([sentence in wordings for sentence in matrix.sentences])
        article_ids, membership = build_membership(matrix, copies)
        for original, number, cover in _iter_credits(analysis, matrix, targets, membership):
            wording = next(s for s in copies[cover] if s.article.id == article_ids[number])
            wordings[original].setdefault(wording.article.id, wording)
        targets = targets[[len(wordings[matrix.sentences[row]]) == 1 for row in targets.tolist()]]
        exclusive.update(_find_exclusive(matrix, targets, membership))

    support = {}
    for sentence in sentences:
        original = index.get_original(sentence)
        others = {key: s for key, s in wordings[original].items() if key != sentence.article.id}
        support[sentence] = Support(others, original in exclusive and analysis.source_count > 1)
    return support


def list_copies(analysis: StoryAnalysis) -> Copies:
    """Return, for each original, itself and its exact copies, without the dropped ones."""
    copies: defaultdict[AnnotatedSentence, list[AnnotatedSentence]] = defaultdict(list)
    original_by_copy, dropped = analysis.index.original_by_copy, analysis.dropped
    for sentence in analysis.candidates:
        if sentence not in dropped:
            copies[original_by_copy.get(sentence, sentence)].append(sentence)
    return copies


def build_membership(matrix: SentenceSimilarityMatrix, copies: Copies) -> tuple[list[int], Bools]:
    """Return the block's article ids, and which rows each of those articles has."""
    numbers: dict[int, int] = {}
    article_numbers, rows = [], []
    for row, sentence in enumerate(matrix.sentences):
        for copy in copies.get(sentence, ()):
            article_numbers.append(numbers.setdefault(copy.article.id, len(numbers)))
            rows.append(row)
    membership = np.zeros((len(numbers), len(matrix.sentences)), np.bool_)
    membership[article_numbers, rows] = True
    return list(numbers), membership


def select_credit_queries(
    matrix: SentenceSimilarityMatrix, targets: Ints, membership: Bools
) -> tuple[Ints, Ints]:
    """Return the (row, article number) pairs in which the article has a similar sentence."""
    article_numbers, rows = membership.nonzero()
    starts = np.searchsorted(article_numbers, np.arange(len(membership)))
    coverage = np.maximum.reduceat(matrix.coverage_matrix[targets][:, rows], starts, axis=1)
    coverage[membership.T[targets]] = 0
    for article_count, min_coverage in _MIN_COVERAGE_BY_RANK.items():
        if len(membership) > article_count:
            cutoff = np.partition(coverage, -article_count)[:, -article_count, None]
            coverage[coverage < np.minimum(cutoff, min_coverage)] = 0
    positions, numbers = np.nonzero(coverage >= _MIN_CREDIT_COVERAGE)
    return targets[positions], numbers


def select_other_articles(targets: Ints, membership: Bools) -> Bools:
    """Return, for each target that only one article has, the rows that any other article has."""
    own_rows = membership[membership.T[targets].argmax(axis=1)]
    allowed: Bools = membership.sum(axis=0) > own_rows
    return allowed


def _iter_credits(
    analysis: StoryAnalysis, matrix: SentenceSimilarityMatrix, targets: Ints, membership: Bools
) -> Iterator[tuple[AnnotatedSentence, int, AnnotatedSentence]]:
    """Yield a target, the number of an article that states it, and the article's main sentence."""
    rows, numbers = select_credit_queries(matrix, targets, membership)
    prediction = matrix.predict(rows, membership[numbers], is_one_article=True)
    is_credited = prediction.credit_score >= get_thresholds(matrix.scorer).credit
    is_credited &= prediction.covers[:, 0] >= 0
    arrays = rows, numbers, prediction.covers, prediction.has_new_phrase
    verdicts: dict[tuple[int, ...], bool] = {}
    for row, number, cover_rows, has_new_phrase in zip(
        *(array[is_credited].tolist() for array in arrays), strict=True
    ):
        sentence = matrix.sentences[row]
        covers = [matrix.sentences[cover] for cover in cover_rows if cover >= 0]
        # Articles with the same wire text pose the same question.
        if (key := (row, has_new_phrase, *cover_rows)) not in verdicts:
            verdicts[key] = _is_credit_allowed(analysis, covers, sentence, has_new_phrase)
        if verdicts[key]:
            yield sentence, number, covers[0]


def _is_credit_allowed(
    analysis: StoryAnalysis,
    covers: Sequence[AnnotatedSentence],
    sentence: AnnotatedSentence,
    has_new_phrase: bool,
) -> bool:
    """Return False if the editor or a fact check denies that `covers` confirm `sentence`.

    Between nearly equal sentences every difference counts. A free paraphrase differs in many
    words that mean nothing, so only a contradiction, another place or other numbers count.
    """
    main_cover = covers[0]
    if analysis.overrides.forbids_cover(covers, sentence):
        return False
    if len(sentence.content ^ main_cover.content) <= _MAX_NEAR_DUPLICATE_DIFFERENCE:
        return not has_new_phrase and analysis.validator.is_credit_allowed(covers, sentence)
    is_local = sentence.needs_location or sentence.is_weather
    if is_local and not has_compatible_location(main_cover, sentence):
        return False
    numbers = {term for term in sentence.content_terms if term[:1].isdigit()}
    if numbers and all(numbers.isdisjoint(cover.vocabulary) for cover in covers):
        return False
    # A contradiction needs a number, a negation or one of two opposites.
    if not (numbers or sentence.contrast_entries or sentence.markers != main_cover.markers):
        return True
    mismatches = iter_blocking_mismatches(main_cover, sentence, only_contradictions=True)
    return all(mismatch.severity is not MismatchSeverity.CONTRADICTORY for mismatch in mismatches)


def _find_exclusive(
    matrix: SentenceSimilarityMatrix, targets: Ints, membership: Bools
) -> list[AnnotatedSentence]:
    allowed = select_other_articles(targets, membership)
    is_distinct = (matrix.coverage_matrix[targets] * allowed).max(axis=1) < _MAX_EXCLUSIVE_COVERAGE
    targets = targets[is_distinct]
    prediction = matrix.predict(targets, allowed[is_distinct])
    is_exclusive = prediction.all_stated < get_thresholds(matrix.scorer).exclusive
    return [matrix.sentences[row] for row in targets[is_exclusive].tolist()]
