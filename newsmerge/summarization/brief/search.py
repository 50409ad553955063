"""Beam search for the best sequence of sentences, together with the best headline for it."""

from dataclasses import dataclass, fields, replace

import numpy as np

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.summarization.brief.headline_support import HeadlineSupport
from newsmerge.summarization.brief.rejection import RejectionLogits

MAX_SOURCE_SWITCHES = 2
_MAX_BEAM_WIDTH = 20
_MIN_BEAM_WIDTH = 4
_BEAM_WORD_BUDGET = 4000
"""The beam width times the word limit, which keeps a long brief's cost near linear."""
_MIN_PROBABILITY = 0.01
_INTERRUPTED_CONTEXT = 0.3
"""How well an antecedent serves when another article's sentence has come in between."""
_DISTANT_CONTEXT = 0.85
"""How well an antecedent serves when the article's sentences after it are skipped."""
_PARAPHRASED_CONTEXT = 0.5
_NEUTRAL_REJECTION = 0.3
"""The probability of rejection that costs nothing: a little above the average."""
_UNMET_REQUIREMENT_COST = 1.0
_DENSITY_EXPONENT = 0.8
"""At 1, a fact has the same value however many sentences state it."""
_EXPECTED_WORD_GAIN = 0.06
"""What an unused word is expected to add, so that partial briefs of any length compare."""


@dataclass(frozen=True, slots=True)
class Weights:
    """The terms of a brief's score, chosen by cross-validation and by reading briefs."""

    # Gains for what a sentence adds.
    key_fact: float = 3.5
    top_fact: float = 2.0
    main_fact: float = 0.5
    shared_fact: float = 0.8
    term_coverage: float = 4.0
    # Weights of log probabilities, and of the lead's recency and the headline's score.
    acceptability: float = 4.5
    opener: float = 2.5
    lead: float = 2.5
    recency: float = 2.0
    headline: float = 2.2
    # Costs.
    word: float = 0.018
    repetition: float = 3.0
    term_repetition: float = 1.0
    restatement: float = 3.0
    repeated_top_fact: float = 2.5
    second_opener: float = 2.2
    highlight: float = 1.5
    early_ending: float = 0.15
    skip: float = 0.6
    switch: float = 1.4
    rejection: float = 5.0


@dataclass(frozen=True, slots=True)
class SearchProblem:
    """The shortlisted sentences. In each square matrix, a row is a sentence already chosen."""

    word_limit: int
    lengths: Ints
    article: Ints
    is_pinned: Bools
    values: Floats
    """The score of each sentence's facts, if none is in the brief yet."""
    bias: Floats
    """The part of each sentence's score that does not depend on the other sentences."""
    top_fact: Floats
    """The probability that a sentence states the story's most important fact."""
    lead_scores: Floats
    transition_scores: Floats
    """The score of the column directly after the row; minus infinity if it is forbidden."""
    is_contiguous: Bools
    is_compatible: Bools
    """The column may come anywhere after the row."""
    fact_overlap: Floats
    """The share of the column's facts that the row states."""
    restatement: Floats
    """How clearly one of the two says the other again, with or without further facts."""
    risks: Floats
    """The probability that a sentence is excluded, or depends on another."""
    dependencies: Floats
    """The probability that the column depends on the row."""
    antecedents: Bools
    """One of the column's rows, if it has any, must be in the passage that it continues."""
    requirements: Bools
    """One of the row's columns, if it has any, must be in the brief too."""
    strength: Floats
    """Sentences by terms: how fully each sentence says each term."""
    term_shares: Floats
    term_values: Floats
    headline_scores: Floats
    headline_support: HeadlineSupport
    rejection_logits: RejectionLogits
    rejection_cost: float
    """The cost of a sentence that is certain to be rejected."""


@dataclass(frozen=True, slots=True)
class Candidate:
    rows: list[int]
    score: float


@dataclass(frozen=True, slots=True)
class _Beam:
    """One row for each partial brief."""

    paths: Ints
    scores: Floats
    word_counts: Ints
    switch_counts: Ints
    is_chosen: Bools
    in_passage: Bools
    """The chosen sentences since the last change of article."""
    is_allowed: Bools
    novelty: Floats
    missing_terms: Floats
    unmet_expectations: Floats

    def select_rows(self, rows: Ints) -> "_Beam":
        return _Beam(*(getattr(self, field.name)[rows] for field in fields(self)))


def search_briefs(problem: SearchProblem, weights: Weights) -> list[Candidate]:
    """Return the complete briefs that the search reached, best first."""
    search, beam = _Search(problem, weights), _create_empty_beam(problem)
    candidates: list[Candidate] = []
    width = int(np.clip(_BEAM_WORD_BUDGET // problem.word_limit, _MIN_BEAM_WIDTH, _MAX_BEAM_WIDTH))
    while len(beam.scores):
        beam = search.extend_beam(beam, width)
        totals = beam.scores + (
            problem.headline_scores - beam.unmet_expectations @ problem.headline_support.costs.T
        ).max(axis=1)
        is_complete = ~search.find_unmet_requirements(beam).any(axis=1)
        is_complete &= beam.is_chosen[:, problem.is_pinned].all(axis=1)
        candidates += map(Candidate, beam.paths[is_complete].tolist(), totals[is_complete].tolist())
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _create_empty_beam(problem: SearchProblem) -> _Beam:
    shape = 1, len(problem.lengths)
    return _Beam(
        paths=np.zeros((1, 0), np.intp),
        scores=np.zeros(1, np.float32),
        word_counts=np.zeros(1, np.intp),
        switch_counts=np.zeros(1, np.intp),
        is_chosen=np.zeros(shape, np.bool_),
        in_passage=np.zeros(shape, np.bool_),
        is_allowed=np.ones(shape, np.bool_),
        novelty=np.ones(shape, np.float32),
        missing_terms=np.ones((1, len(problem.term_values)), np.float32),
        unmet_expectations=np.ones((1, problem.headline_support.costs.shape[1]), np.float32),
    )


class _Search:
    def __init__(self, problem: SearchProblem, weights: Weights) -> None:
        self._problem, self._weights = problem, weights
        self._term_gains = (problem.strength * problem.term_values * weights.term_coverage).T
        # A sentence also earns a share of the value of every sentence whose facts it states.
        shares = problem.values / problem.fact_overlap.sum(axis=0) ** _DENSITY_EXPONENT
        self._shared_gains = weights.shared_fact * (problem.fact_overlap * shares).T
        self._unmet_by_sentence = 1 - problem.headline_support.strength
        self._antecedents = problem.antecedents.astype(np.float32)
        self._needs_no_antecedent = ~problem.antecedents.any(axis=0)
        self._requirements = problem.requirements.T.astype(np.float32)
        self._has_requirement = problem.requirements.any(axis=1)
        self._blocked_pins = (~problem.is_compatible & problem.is_pinned).T.astype(np.float32)
        np.fill_diagonal(self._blocked_pins, 0)

    def find_unmet_requirements(self, beam: _Beam) -> Bools:
        is_unmet = beam.is_chosen @ self._requirements == 0
        return np.asarray(beam.is_chosen & self._has_requirement & is_unmet)

    def extend_beam(self, beam: _Beam, width: int) -> _Beam:
        """Return the `width` most promising ways to add one sentence to a row of `beam`."""
        problem = self._problem
        scores = beam.scores[:, None] + self._compute_gains(beam)
        word_counts = beam.word_counts[:, None] + problem.lengths
        is_feasible = beam.is_allowed & (word_counts <= problem.word_limit)
        is_feasible &= self._needs_no_antecedent | (beam.in_passage @ self._antecedents > 0)
        is_feasible &= ~beam.is_chosen @ self._blocked_pins == 0
        is_switch = np.zeros(scores.shape, np.bool_)
        if beam.paths.size:
            is_switch = problem.article[beam.paths[:, -1], None] != problem.article
            is_feasible &= ~is_switch | (beam.switch_counts < MAX_SOURCE_SWITCHES)[:, None]
        is_feasible &= scores > -np.inf
        is_feasible |= problem.is_pinned & ~beam.is_chosen

        costs = beam.unmet_expectations[:, None] * problem.headline_support.costs
        headline_scores = problem.headline_scores[:, None] - costs @ self._unmet_by_sentence.T
        unmet_count = self._has_requirement & (beam.is_chosen @ self._requirements == 0)
        unmet = self.find_unmet_requirements(beam)
        unmet_count = unmet_count + unmet.sum(axis=1)[:, None] - unmet @ self._requirements.T
        priorities = scores + headline_scores.max(axis=1) - _UNMET_REQUIREMENT_COST * unmet_count
        priorities -= _EXPECTED_WORD_GAIN * word_counts
        parents, rows = np.nonzero(is_feasible)
        best = np.argsort(-priorities[parents, rows], kind="stable")[:width]
        parents, rows = parents[best], rows[best]

        beam, is_switch = beam.select_rows(parents), is_switch[parents, rows]
        is_added = rows[:, None] == np.arange(len(problem.lengths))
        return replace(
            beam,
            paths=np.column_stack([beam.paths, rows]),
            scores=scores[parents, rows],
            word_counts=word_counts[parents, rows],
            switch_counts=beam.switch_counts + is_switch,
            is_chosen=beam.is_chosen | is_added,
            in_passage=(beam.in_passage & ~is_switch[:, None]) | is_added,
            is_allowed=beam.is_allowed & problem.is_compatible[rows],
            novelty=beam.novelty * (1 - problem.fact_overlap[rows]),
            missing_terms=beam.missing_terms * (1 - problem.strength[rows]),
            unmet_expectations=beam.unmet_expectations * self._unmet_by_sentence[rows],
        )

    def _compute_gains(self, beam: _Beam) -> Floats:
        """Return the change in score from adding each sentence to each row of `beam`."""
        problem, weights = self._problem, self._weights
        gains = problem.values * beam.novelty + beam.missing_terms @ self._term_gains + problem.bias
        gains += beam.novelty @ self._shared_gains
        if not beam.paths.size:
            return gains + problem.lead_scores
        last = beam.paths[:, -1]
        repeated_share = 1 - beam.missing_terms @ problem.term_shares.T
        gains -= weights.repetition * (1 - beam.novelty) ** 2
        gains -= weights.term_repetition * repeated_share**2
        gains -= weights.restatement * (beam.is_chosen @ problem.restatement)
        # Two leads state one event, often in too different words for `fact_overlap` to see.
        top_fact_stated = 1 - (1 - beam.is_chosen * problem.top_fact).prod(axis=1, keepdims=True)
        gains -= weights.repeated_top_fact * top_fact_stated * problem.top_fact
        context = np.maximum(beam.in_passage, _INTERRUPTED_CONTEXT * beam.is_chosen)
        context = np.maximum(context, _PARAPHRASED_CONTEXT * (1 - beam.novelty))
        from_last = problem.dependencies[last]
        from_earlier = context.astype(np.float32) @ problem.dependencies - from_last
        from_earlier *= np.where(problem.is_contiguous[last], 1, _DISTANT_CONTEXT)
        acceptability = np.maximum(1 - problem.risks + from_last + from_earlier, _MIN_PROBABILITY)
        gains += weights.acceptability * np.log(acceptability) + problem.transition_scores[last]
        rejection = problem.rejection_logits.predict_rejection(beam.paths, beam.is_chosen)
        gains -= problem.rejection_cost * (rejection - _NEUTRAL_REJECTION)
        return gains
