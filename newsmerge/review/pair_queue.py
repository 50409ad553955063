"""Selecting and ordering the sentence pairs that an editor is asked about."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from zlib import crc32

import numpy as np

from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.review.decision_details import BriefDetail
from newsmerge.review.pair_keys import PairKey, make_pair_key
from newsmerge.review.questions import PairQuestion, Shown, build_quote
from newsmerge.similarity.scorer import MAX_SENTENCE_WORDS, Comparison
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.full_merge import MergeResult, SentenceStatus
from newsmerge.summarization.support import Support, find_support

SAMPLE_INTERVAL = 4
"""After the questions on briefs, one question in this many is a sample."""

_MIN_NEAR_COVERAGE = 0.5
"""One sentence may repeat another if it has this share of it."""
_MIN_BRIEF_COVERAGE = 0.35
_NEIGHBOR_COUNT = 4
_MIN_IMPACT = 0.15
_CREDIT_WEIGHT = 0.5
"""The impact of a changed source mark, where that of a changed sentence is 1."""
_MAX_MARGIN = 0.25
_MAX_PAIRS_PER_STORY = 80
_COVERAGE_BANDS = (0.1, 0.3, 0.45, 0.6, 0.75, 0.9)
_SCORE_BAND_COUNT = 5
_SHOWN: dict[tuple[bool, bool], Shown] = {
    (True, True): "both",
    (True, False): "a",
    (False, True): "b",
    (False, False): "neither",
}

Pair = tuple[AnnotatedSentence, AnnotatedSentence]


class PairQueue:
    """Pairs that can change a brief, then close calls of full merges mixed with samples."""

    def __init__(self, answered_keys: Container[PairKey]) -> None:
        self._answered_keys = answered_keys
        self._queued_keys: set[PairKey] = set()
        self._by_impact: list[tuple[float, PairQuestion]] = []
        self._by_margin: list[tuple[float, PairQuestion]] = []
        self._samples: list[PairQuestion] = []

    def __len__(self) -> int:
        """Return the number of questions, not counting samples."""
        return len(self._by_impact) + len(self._by_margin)

    def add_brief(
        self,
        story_id: int,
        analysis: StoryAnalysis,
        brief: Sequence[AnnotatedSentence],
        fixed_brief: BriefDetail | None = None,
    ) -> None:
        """Queue, for each sentence of `brief`, the pair that is most likely to change it."""
        support = find_support(analysis, brief)
        scored = [
            (_estimate_impact(pair, comparison, brief, support, analysis), pair, comparison)
            for pair, comparison in self._compare_new(analysis, _iter_brief_pairs(analysis, brief))
        ]
        asked: set[AnnotatedSentence] = set()
        for impact, pair, comparison in sorted(scored, key=lambda entry: -entry[0]):
            if impact >= _MIN_IMPACT and asked.isdisjoint(pair):
                asked.update(pair)
                question = self._build_question(story_id, analysis, pair, comparison, brief)
                is_credited = _is_credited(*pair, support) or _is_credited(*pair[::-1], support)
                question = replace(
                    question, is_in_brief=True, is_credited=is_credited, brief=fixed_brief
                )
                self._by_impact.append((impact, question))

    def add_full_merge(self, story_id: int, merge: MergeResult) -> None:
        """Queue the close calls of `merge`, and a sample of its other pairs."""
        analysis, kept = merge.analysis, set(merge.kept)
        for (a, b), comparison in self._compare_new(analysis, _iter_deciding_pairs(merge)):
            margin = _compute_margin(comparison, analysis.scorer.threshold, a in kept, b in kept)
            if margin <= _MAX_MARGIN:
                question = self._build_question(story_id, analysis, (a, b), comparison, kept)
                self._by_margin.append((margin, _align_verdict(question)))
        for (a, b), comparison in self._compare_new(analysis, _iter_sample_pairs(analysis)):
            question = self._build_question(story_id, analysis, (a, b), comparison, kept)
            if a in merge.get_decision(b).replaced_by or b in merge.get_decision(a).replaced_by:
                question = _align_verdict(question)
            self._samples.append(replace(question, is_sample=True))

    def list_questions(self) -> list[PairQuestion]:
        questions = [question for _, question in sorted(self._by_impact, key=lambda e: -e[0])]
        close_calls = [question for _, question in sorted(self._by_margin, key=lambda e: e[0])]
        samples, step = _interleave_by_score(self._samples), SAMPLE_INTERVAL - 1
        for start in range(0, len(close_calls), step):
            questions += close_calls[start : start + step]
            if sample := next(samples, None):
                questions.append(sample)
        return [*questions, *samples]

    def _compare_new(
        self, analysis: StoryAnalysis, pairs: Iterable[Pair]
    ) -> list[tuple[Pair, Comparison]]:
        """Compare the first of `pairs` that are neither answered nor queued, in source order."""
        pair_by_key: dict[PairKey, Pair] = {}
        for a, b in pairs:
            key = make_pair_key(a.text, b.text)
            is_new = len(key) == 2 and not (key in self._answered_keys or key in self._queued_keys)
            if is_new and max(len(a.words), len(b.words)) <= MAX_SENTENCE_WORDS:
                pair_by_key.setdefault(key, (a, b) if a.index < b.index else (b, a))
                if len(pair_by_key) == _MAX_PAIRS_PER_STORY:
                    break
        texts = [(a.text, b.text) for a, b in pair_by_key.values()]
        comparisons = analysis.scorer.compare_pairs(texts) if texts else []
        return list(zip(pair_by_key.values(), comparisons, strict=True))

    def _build_question(
        self,
        story_id: int,
        analysis: StoryAnalysis,
        pair: Pair,
        comparison: Comparison,
        printed: Container[AnnotatedSentence],
    ) -> PairQuestion:
        a, b = pair
        self._queued_keys.add(make_pair_key(a.text, b.text))
        scores = (
            f"A covers B {comparison.a_covers_b:.2f}, B covers A {comparison.b_covers_a:.2f}, "
            f"threshold {analysis.scorer.threshold:.2f}"
        )
        return PairQuestion(
            story_id,
            build_quote(analysis, a),
            build_quote(analysis, b),
            comparison.verdict,
            reason=f"{comparison.reason}; {scores}" if comparison.reason else scores,
            score=comparison.score,
            shown=_SHOWN[a in printed, b in printed],
        )


def _align_verdict(question: PairQuestion) -> PairQuestion:
    """Report what the merge did. It judges a sentence in context, and the pair scorer does not."""
    if question.verdict == "same" or question.shown not in ("a", "b"):
        return question
    return replace(question, verdict="a_covers_b" if question.shown == "a" else "b_covers_a")


def _iter_brief_pairs(
    analysis: StoryAnalysis, brief: Sequence[AnnotatedSentence]
) -> Iterator[Pair]:
    """Yield each sentence of `brief` with the most similar sentences that could be printed."""
    printed_by_original = {analysis.index.get_original(sentence): sentence for sentence in brief}
    unusable = analysis.withheld | analysis.outdated | analysis.unproven
    for matrix in analysis.index.iter_matrices(printed_by_original):
        coverage = matrix.coverage_matrix
        for row, original in enumerate(matrix.sentences):
            if sentence := printed_by_original.get(original):
                similarity = np.maximum(coverage[row], coverage[:, row])
                similarity[row] = 0
                for column in np.argsort(-similarity, kind="stable")[:_NEIGHBOR_COUNT].tolist():
                    neighbor = matrix.sentences[column]
                    if similarity[column] >= _MIN_BRIEF_COVERAGE and neighbor not in unusable:
                        yield sentence, printed_by_original.get(neighbor, neighbor)


def _is_credited(
    printed: AnnotatedSentence,
    wording: AnnotatedSentence,
    support: Mapping[AnnotatedSentence, Support],
) -> bool:
    return printed in support and wording in support[printed].wordings.values()


def _estimate_impact(
    pair: Pair,
    comparison: Comparison,
    brief: Container[AnnotatedSentence],
    support: Mapping[AnnotatedSentence, Support],
    analysis: StoryAnalysis,
) -> float:
    """Return the probability that an answer changes the brief, weighted by the kind of change."""
    (printed, unprinted), scores = pair, (comparison.a_covers_b, comparison.b_covers_a)
    if printed in brief and unprinted in brief:
        return max(scores)
    if printed not in brief:
        printed, unprinted, scores = unprinted, printed, scores[::-1]
    if printed in analysis.conflict_index and unprinted in analysis.conflict_index:
        # `review --conflicts` asks about these.
        return 0
    covers_unprinted, is_covered = scores
    fuller_probability = is_covered * (1 - covers_unprinted)
    credited_ids = {printed.article.id, *(support[printed].wordings if support else ())}
    if _is_credited(printed, unprinted, support):
        credit_probability = 1 - is_covered
    elif unprinted.article.id in credited_ids:
        credit_probability = 0
    else:
        credit_probability = min(scores)
    return fuller_probability + _CREDIT_WEIGHT * credit_probability


def _iter_deciding_pairs(merge: MergeResult) -> Iterator[Pair]:
    """Yield the pairs that can change `merge`: a removal, or two similar kept sentences."""
    kept, index = set(merge.kept), merge.analysis.index
    removals = [
        (covers[0], sentence)
        for sentence, status, covers in merge.decisions
        if status is SentenceStatus.REDUNDANT
        if covers[0] in kept and sentence.words != covers[0].words
    ]
    # A pair that is in no block needs its own matrix, which is too slow for a ranking.
    coverage_by_removal = dict.fromkeys(removals, 1.0)
    near_pairs: list[Pair] = []
    for matrix in index.iter_matrices():
        coverage, row_by_sentence = matrix.coverage_matrix, matrix.row_by_sentence
        for cover, sentence in removals:
            if cover in row_by_sentence and sentence in row_by_sentence:
                cell = row_by_sentence[sentence], row_by_sentence[cover]
                coverage_by_removal[cover, sentence] = float(coverage[cell])
        is_kept = np.array([sentence in kept for sentence in matrix.sentences])
        similarity = np.triu(np.maximum(coverage, coverage.T), 1) * np.outer(is_kept, is_kept)
        rows, columns = np.nonzero(similarity >= _MIN_NEAR_COVERAGE)
        order = np.argsort(-similarity[rows, columns], kind="stable")
        near_pairs += [(matrix.sentences[rows[i]], matrix.sentences[columns[i]]) for i in order]
    removals.sort(key=coverage_by_removal.__getitem__)
    return filter(None, chain.from_iterable(zip_longest(removals, near_pairs)))


def _compute_margin(
    comparison: Comparison, threshold: float, is_a_kept: bool, is_b_kept: bool
) -> float:
    """Return how far the pair's score is from reversing what the merge did."""
    if is_a_kept and is_b_kept:
        return abs(max(comparison.a_covers_b, comparison.b_covers_a) - threshold)
    margin = (comparison.a_covers_b if is_a_kept else comparison.b_covers_a) - threshold
    # A removal that the pair alone does not justify may lose a fact, so it is always asked about.
    return margin if margin >= 0 else -margin * _MAX_MARGIN


def _iter_sample_pairs(analysis: StoryAnalysis) -> Iterator[Pair]:
    """Yield one pair from each band of coverage, without the withheld sentences."""
    if (matrix := next(analysis.index.iter_matrices(), None)) is None:
        return
    hashes = np.array([crc32(sentence.text.encode()) for sentence in matrix.sentences])
    is_usable = np.array([sentence not in analysis.withheld for sentence in matrix.sentences])
    rows, columns = np.nonzero(np.triu(np.outer(is_usable, is_usable), 1))
    similarity = np.maximum(matrix.coverage_matrix, matrix.coverage_matrix.T)[rows, columns]
    bands = np.digitize(similarity, _COVERAGE_BANDS)
    for band in range(1, len(_COVERAGE_BANDS) + 1):
        if len(members := np.flatnonzero(bands == band)):
            # Sampled by hash, so that the same pair is asked until it is answered.
            index = members[(hashes[rows[members]] ^ hashes[columns[members]]).argmin()]
            yield matrix.sentences[rows[index]], matrix.sentences[columns[index]]


def _interleave_by_score(samples: Sequence[PairQuestion]) -> Iterator[PairQuestion]:
    bands: list[list[PairQuestion]] = [[] for _ in range(_SCORE_BAND_COUNT)]
    for sample in samples:
        bands[min(int(sample.score * _SCORE_BAND_COUNT), _SCORE_BAND_COUNT - 1)].append(sample)
    return filter(None, chain.from_iterable(zip_longest(*bands)))
