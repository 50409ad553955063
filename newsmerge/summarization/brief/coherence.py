"""Which sentences may follow, or must accompany, which: constraints from the annotations.

In each matrix, a row is a sentence of the brief, and a column is one that may come after it.
"""

from collections.abc import Sequence

import numpy as np

from newsmerge.arrays import Bools, Floats
from newsmerge.nlp.annotations import Modality
from newsmerge.nlp.discourse import (
    addresses_reader,
    attributes_previous,
    has_typing_error,
    has_unbalanced_quotation,
    is_malformed,
    is_telegraphic,
    is_unattributed_instruction,
    starts_with_connective,
)
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.analysis import StoryAnalysis

_MIN_REPEAT_OVERLAP = 0.75
_MIN_REWORDING_COVERAGE = 0.6
_MIN_DENIED_TERM_COUNT = 2
_MAX_SAME_TIME_SECONDS = 3 * 3600
_MAX_SAME_DAY_SECONDS = 18 * 3600
_LOCATION_CHANGE_COST = 1.0
_OTHER_ARTICLE_LOCATION_COST = 2.5
_DAY_CHANGE_COST = 1.5
_EARLIER_FUTURE_COST = 1.5
_REGION_CHANGE_COST = 3.0
_CONNECTIVE_COST = 1.5
_MALFORMED_COST = 10.0
_INSTRUCTION_COST = 8.0
_READER_ADDRESS_COST = 4.0
_UNBALANCED_QUOTATION_COST = 3.5
_RESTATED_COVERAGE_RANGE = (0.42, 0.65)
_TYPING_ERROR_COST = 4.0
_TELEGRAPHIC_COST = 2.5
_BACKGROUND_COST = 0.5
_UNMARKED_QUOTATION_COST = 12.0
_UNMARKED_ALLEGATION_COST = 10.0
_MIN_QUOTATION_COVERAGE = 0.9


def _number_values(values: Sequence[object]) -> Floats:
    """Return an id for each distinct value, and NaN, which equals nothing, for None."""
    ids: dict[object, float] = {None: np.nan}
    return np.array([ids.setdefault(value, len(ids)) for value in values])


def _find_equal_pairs(values: Sequence[object]) -> Bools:
    ids = _number_values(values)
    return np.asarray(ids[:, None] == ids)


def _find_different_pairs(values: Sequence[object]) -> Bools:
    """Return True where both values are known and differ."""
    ids = _number_values(values)
    return np.asarray(abs(ids[:, None] - ids) > 0)


class Coherence:
    """The constraints on `sentences`. `coverage[i, j]` is the share of i's terms that j says."""

    def __init__(
        self,
        analysis: StoryAnalysis,
        sentences: Sequence[AnnotatedSentence],
        is_contiguous: Bools,
        coverage: Floats,
    ) -> None:
        self._analysis, self._sentences = analysis, sentences
        self._is_contiguous, self._coverage = is_contiguous, coverage
        self._row_by_index = {sentence.index: row for row, sentence in enumerate(sentences)}
        self._same_article = _find_equal_pairs([s.article_start_index for s in sentences])
        self._is_later = np.triu(np.ones(self._same_article.shape, np.bool_), 1)
        has_connective = list(map(starts_with_connective, sentences))
        self.connective_costs = _CONNECTIVE_COST * np.array(has_connective)
        """The cost of each sentence when it does not follow its own predecessor."""
        self.qualifications = self._find_qualifications()
        """The column is an exception to the row's rule, or denies or attributes its claim."""

    def _find_qualifications(self) -> Bools:
        sentences = self._sentences
        qualifications = np.zeros(self._same_article.shape, np.bool_)
        for column, sentence in enumerate(sentences):
            if sentence.qualified_index in self._row_by_index:
                row = self._row_by_index[sentence.qualified_index]
                is_rewording = self._coverage[row] >= _MIN_REWORDING_COVERAGE
                qualifications[:, column] = is_rewording & ~self._same_article[row]
                qualifications[row, column] = True
            elif attributes_previous(sentence) and sentence.index - 1 in self._row_by_index:
                row = self._row_by_index[sentence.index - 1]
                qualifications[row, column] = not (
                    sentences[row].speaker or sentences[row].is_alleged
                )
            elif sentence.denies and sentence.qualified_index is None:
                qualifications[:, column] = [
                    claim.is_alleged
                    and not claim.denies
                    and len(claim.content & sentence.content) >= _MIN_DENIED_TERM_COUNT
                    for claim in sentences
                ]
        return np.asarray(qualifications & (self._is_later | ~self._same_article))

    def find_requirements(self) -> Bools:
        """Require a qualification with what it qualifies, and a claim with its denial."""
        is_denial = np.array([sentence.denies for sentence in self._sentences])
        return np.asarray(self.qualifications | (self.qualifications & is_denial).T)

    def find_antecedents(self) -> tuple[Bools, Bools]:
        """Return each column's acceptable antecedents, and the rows that it may directly follow."""
        sentences = self._sentences
        is_dependent = np.array([s.requires_antecedent or s.needs_speaker for s in sentences])
        antecedents = _find_equal_pairs([sentence.speaker for sentence in sentences])
        antecedents &= [s.needs_speaker and not s.requires_previous for s in sentences]
        antecedents &= self._same_article & self._is_later
        for column in np.flatnonzero(is_dependent).tolist():
            sentence = sentences[column]
            if sentence.antecedent_index in self._row_by_index:
                antecedents[self._row_by_index[sentence.antecedent_index], column] = True
            elif sentence.antecedent_index is not None:
                # No sentence can follow itself, so this one needs another of its antecedents.
                antecedents[column, column] = True
            if not sentence.needs_speaker:
                antecedents[:, column] |= self.qualifications[:, column]
        return antecedents, antecedents | self._is_contiguous | ~is_dependent

    def find_compatible_pairs(self, fact_overlap: Floats) -> Bools:
        """Keep each article's order, and allow no repeat and no second value of a conflict."""
        conflict_index = self._analysis.conflict_index
        in_conflict = _find_equal_pairs([conflict_index.get(s) for s in self._sentences])
        is_repeat = fact_overlap >= _MIN_REPEAT_OVERLAP
        is_repeat &= self._coverage.T >= _MIN_REPEAT_OVERLAP
        is_copy = _find_equal_pairs([sentence.text for sentence in self._sentences])
        is_excluded = (
            is_repeat | is_copy | in_conflict & ~self._same_article
        ) & ~self.qualifications
        return np.asarray((self._is_later | ~self._same_article) & ~is_excluded)

    def compute_restatement(self) -> Floats:
        """Return, from 0 to 1, how clearly one sentence of a pair says the other again."""
        coverage = np.maximum(self._coverage, self._coverage.T)
        restatement = np.interp(coverage, _RESTATED_COVERAGE_RANGE, (0, 1))
        return np.asarray(restatement * ~self.qualifications, np.float32)

    def compute_sentence_costs(self) -> Floats:
        """Return the cost of the faults that a sentence has wherever it stands."""
        costs = [
            _MALFORMED_COST * is_malformed(sentence)
            + _INSTRUCTION_COST * is_unattributed_instruction(sentence)
            + _READER_ADDRESS_COST * addresses_reader(sentence)
            + _UNBALANCED_QUOTATION_COST * has_unbalanced_quotation(sentence)
            + _TYPING_ERROR_COST * has_typing_error(sentence)
            + _TELEGRAPHIC_COST * is_telegraphic(sentence)
            + _BACKGROUND_COST * sentence.is_background
            for sentence in self._sentences
        ]
        has_speaker = np.array([sentence.speaker is not None for sentence in self._sentences])
        is_alleged = np.array([sentence.is_alleged for sentence in self._sentences])
        return np.asarray(
            costs
            + _UNMARKED_QUOTATION_COST * self._find_unmarked(has_speaker, _MIN_QUOTATION_COVERAGE)
            + _UNMARKED_ALLEGATION_COST * self._find_unmarked(is_alleged, _MIN_REPEAT_OVERLAP)
        )

    def _find_unmarked(self, is_marked: Bools, min_coverage: float) -> Bools:
        """Find the unmarked sentences that other articles state too, but only in marked ones."""
        is_stated = (self._coverage >= min_coverage) & ~self._same_article
        return np.asarray(
            ~is_marked & is_stated.any(axis=1) & ~(is_stated & ~is_marked).any(axis=1)
        )

    def compute_context_costs(self) -> Floats:
        """Return the cost of a column that would be misread after the row."""
        costs = self._compute_location_costs() + self._compute_time_costs()
        costs += self.connective_costs * ~self.qualifications
        return np.asarray(costs * ~self._is_contiguous)

    def _compute_location_costs(self) -> Floats:
        """A sentence that names no location is read with the location of the one before it."""
        sentences = self._sentences
        weights = np.array(
            [(not s.locations) * (0.3 + s.is_recurring + s.needs_location) for s in sentences]
        )
        names = [sentence.location and sentence.location.name for sentence in sentences]
        main_locations = [sentence.document.main_location for sentence in sentences]
        regions = [location and location.region for location in main_locations]
        is_changed = _find_different_pairs(names)
        return np.asarray(
            _LOCATION_CHANGE_COST * is_changed * weights
            + _OTHER_ARTICLE_LOCATION_COST * (is_changed & ~self._same_article & (weights > 0))
            + _REGION_CHANGE_COST * _find_different_pairs(regions) * (0.2 + weights)
        )

    def _compute_time_costs(self) -> Floats:
        """Another day's "today", or an earlier report's future, is read as current."""
        sentences = self._sentences
        published = [sentence.article.published for sentence in sentences]
        timestamps = np.array([time.timestamp() if time else np.nan for time in published])
        age = timestamps[:, None] - timestamps
        is_dated = np.array(
            [bool(s.relative_time or s.is_forecast or s.is_recurring) for s in sentences]
        )
        is_future = np.array([s.is_forecast or Modality.WILL in s.markers for s in sentences])
        return np.asarray(
            _DAY_CHANGE_COST * (abs(age) > _MAX_SAME_DAY_SECONDS) * (0.3 + is_dated)
            + _EARLIER_FUTURE_COST * (age > _MAX_SAME_TIME_SECONDS) * is_future
        )
