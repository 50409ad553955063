"""What a brief must say for each headline to be supported by it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsmerge.arrays import Floats, safe_divide
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.headline_style import split_clause_terms
from newsmerge.summarization.brief.overlap import TermOverlap
from newsmerge.summarization.headline import Headline

_TERM_COST = 7.0
_CLAUSE_COST = 1.5
_ARTICLE_COST = 1.0
_NUMBER_WEIGHT = 3.0
_UNAVAILABLE_TERM_WEIGHT = 0.3
_CLAUSE_COVERAGE_RANGE = (0.4, 0.9)
"""Relative to the best sentence's: below it a clause is not stated, and above it fully."""
_MIN_BEST_COVERAGE = 0.5
_MIN_CLAUSE_TERM_COUNT = 2


@dataclass(frozen=True, slots=True)
class HeadlineSupport:
    """A headline expects its terms, each of its clauses, and the opening of its own article."""

    strength: Floats
    """Sentences by expectations: how fully the sentence meets each, from 0 to 1."""
    costs: Floats
    """Headlines by expectations: the cost of one that no sentence of the brief meets."""


def compute_headline_support(
    headlines: Sequence[Headline],
    sentences: Sequence[AnnotatedSentence],
    opener_probabilities: Floats,
    terms: TermOverlap,
) -> HeadlineSupport:
    """`terms` has `sentences` and `headlines`. With no headline, there is one row of no cost."""
    if not headlines:
        return HeadlineSupport(np.zeros((len(sentences), 1)), np.zeros((1, 1)))
    # A term that no sentence says is usually headline style, and not a missing fact.
    availability = np.maximum(terms.strength.max(axis=0), _UNAVAILABLE_TERM_WEIGHT)
    weights = terms.headline_weights * np.where(terms.is_number, _NUMBER_WEIGHT, availability)
    columns = np.flatnonzero(weights.any(axis=0))
    strength, weights = terms.strength[:, columns], weights[:, columns]
    term_costs = _TERM_COST * weights / terms.sentence_weights.sum(axis=1).mean()

    vocabulary = [terms.vocabulary[column] for column in columns]
    owners, clause_weights = [], []
    for row, headline in enumerate(headlines):
        for clause in split_clause_terms(headline.sentence):
            in_clause = weights[row] * [term in clause for term in vocabulary]
            if np.count_nonzero(in_clause) >= _MIN_CLAUSE_TERM_COUNT:
                owners.append(row)
                clause_weights.append(in_clause / in_clause.sum())
    coverage = strength @ np.reshape(clause_weights, (-1, len(columns))).T
    relative = safe_divide(coverage, np.maximum(coverage.max(axis=0), _MIN_BEST_COVERAGE))
    clause_costs = _CLAUSE_COST * (np.arange(len(headlines))[:, None] == owners)

    article_ids = np.array([sentence.article.id for sentence in sentences])
    is_own = article_ids[:, None] == [headline.article_id for headline in headlines]
    return HeadlineSupport(
        np.hstack(
            [
                strength,
                np.interp(relative, _CLAUSE_COVERAGE_RANGE, (0, 1)),
                is_own * opener_probabilities[:, None],
            ],
            dtype=np.float32,
        ),
        np.hstack(
            [term_costs, clause_costs, _ARTICLE_COST * np.eye(len(headlines))], dtype=np.float32
        ),
    )
