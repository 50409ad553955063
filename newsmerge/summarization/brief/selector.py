"""Select a story's brief and its headline."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from newsmerge.arrays import Bools, Floats, Ints, safe_divide
from newsmerge.mlp import Mlp
from newsmerge.nlp.discourse import attributes_previous
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.brief.coherence import Coherence
from newsmerge.summarization.brief.headline_choice import sort_headlines
from newsmerge.summarization.brief.headline_support import compute_headline_support
from newsmerge.summarization.brief.overlap import TermOverlap, load_overlap_model
from newsmerge.summarization.brief.rejection import RejectionFeatures, load_rejection_weights
from newsmerge.summarization.brief.scoring import SentenceScores
from newsmerge.summarization.brief.search import SearchProblem, Weights, search_briefs
from newsmerge.summarization.brief.shortlist import list_antecedent_chain, select_shortlist
from newsmerge.summarization.headline import Headline, choose_headline, rank_headlines

DEFAULT_WEIGHTS = Weights()
_MAX_HEADLINES = 8
_MAX_FOCUS_ATTEMPTS = 3
_MAX_QUALIFICATIONS = 20
_MAX_ALTERNATIVE_OVERLAP = 0.6
_MIN_PINNED_DEPENDENT_PROBABILITY = 0.6
_MIN_SKIPPED_EXCLUDED_PROBABILITY = 0.6
_REFERENCE_WORD_LIMIT = 100
_LATEST_VALUE_BONUS = 1.5
_OUTDATED_ARTICLE_COST = 0.7
_SHORT_STORY_WORD_VALUE = 0.05
_SHORT_STORY_RECENCY = 4.5
_SHORT_STORY_SWITCH_DISCOUNT = 0.5
_LEAD_CONNECTIVE_FACTOR = 3
_PUBLISHED_COST = 2.0
_MAX_PUBLISHED_OPENER = 0.3
_MISSING_LOCATION_COST = 1.5
_FORBIDDEN_PIN_COST = 10.0
_SECONDS_PER_DAY = 86_400
_MIN_PROBABILITY = 0.005


@dataclass(frozen=True, slots=True)
class Brief:
    sentences: list[AnnotatedSentence]
    """In reading order."""
    title: str
    score: float = 0.0

    @property
    def paragraphs(self) -> list[list[AnnotatedSentence]]:
        """The sentences, divided at each change of article."""
        return [list(run) for _, run in groupby(self.sentences, lambda s: s.article_start_index)]


def select_brief(
    analysis: StoryAnalysis, word_limit: int, scores: SentenceScores | None = None
) -> Brief:
    """Return the best brief of at most `word_limit` words, not counting pins that exceed it."""
    return list_briefs(analysis, word_limit, 1, scores)[0]


def list_briefs(
    analysis: StoryAnalysis, word_limit: int, count: int, scores: SentenceScores | None = None
) -> list[Brief]:
    """Return between 1 and `count` clearly different briefs, best first."""
    headlines = rank_headlines(analysis)
    if not analysis.candidates:
        return [Brief([], choose_headline(headlines, []))]
    scores = scores or SentenceScores(analysis.candidates, analysis.scorer.vectors)
    selector = BriefSelector(analysis, scores, headlines, load_overlap_model(), DEFAULT_WEIGHTS)
    return selector.select_briefs(word_limit, count)


class BriefSelector:
    """A row is a position in `scores.sentences`."""

    def __init__(
        self,
        analysis: StoryAnalysis,
        scores: SentenceScores,
        headlines: Sequence[Headline],
        overlap_model: Mlp,
        weights: Weights,
    ) -> None:
        self._analysis, self._scores, self._weights = analysis, scores, weights
        self._headlines, self._overlap_model = headlines[:_MAX_HEADLINES], overlap_model
        self._lengths = np.array([len(sentence.text.split()) for sentence in scores.sentences])
        self._is_published = self._build_mask(analysis.published)
        unproven = {sentence for sentence in analysis.unproven if not sentence.denies}
        barred = analysis.outdated | unproven | (analysis.withheld - analysis.published)
        self._is_usable = ~self._build_mask(barred)
        self._is_new = self._is_usable & ~self._is_published
        self._pinned_rows = [scores.row_by_sentence[sentence] for sentence in analysis.pinned]
        outdated_articles = scores.features.article[self._build_mask(analysis.outdated)]
        self._in_outdated_article = np.isin(scores.features.article, outdated_articles)
        self._values = self._is_new * (
            weights.key_fact * scores.key_fact_count
            + weights.top_fact * scores.top_fact
            + weights.main_fact * scores.salience
            + _LATEST_VALUE_BONUS
            * self._build_mask({*analysis.latest, *analysis.state_changes.values()})
        )

    def _build_mask(self, sentences: Collection[AnnotatedSentence]) -> Bools:
        mask, rows = np.zeros(len(self._lengths), np.bool_), self._scores.row_by_sentence
        mask[[rows[sentence] for sentence in sentences if sentence in rows]] = True
        return mask

    def select_briefs(self, word_limit: int, count: int = 1) -> list[Brief]:
        """Return between 1 and `count` briefs, with a sentence that matches `options.focus`."""
        briefs = self._search_with_pins(word_limit, self._pinned_rows, count)
        focus = self._analysis.options.focus
        if focus and not (briefs and any(focus(s.text) for s in briefs[0].sentences)):
            attempts = [
                self._search_with_pins(word_limit, [*self._pinned_rows, row], count)
                for row in self._list_focus_rows(word_limit)
            ]
            briefs = max(
                filter(None, attempts), key=lambda attempt: attempt[0].score, default=briefs
            )
        return briefs or [self._select_single_sentence(word_limit)]

    def _list_focus_rows(self, word_limit: int) -> list[int]:
        scores, focus = self._scores, self._analysis.options.focus
        word_limit -= self._lengths[self._pinned_rows].sum()
        priorities = (self._values + 0.5) * (1 - scores.excluded - 0.5 * scores.dependent)
        priorities *= self._is_new & (self._lengths <= word_limit)
        rows = np.argsort(-priorities, kind="stable")[: np.count_nonzero(priorities)].tolist()
        matches = [row for row in rows if focus and focus(scores.sentences[row].text)]
        return matches[:_MAX_FOCUS_ATTEMPTS]

    def _select_single_sentence(self, word_limit: int) -> Brief:
        """Ignore dependencies: one sentence with a context label is better than an empty brief."""
        scores = self._scores
        is_eligible = self._is_new & (self._lengths <= word_limit)
        priorities = np.where(is_eligible, scores.opener + 0.3 * scores.standalone, -1)
        sentences = [scores.sentences[int(priorities.argmax())]] if is_eligible.any() else []
        return Brief(sentences, choose_headline(self._headlines, sentences))

    def _search_with_pins(self, word_limit: int, pinned_rows: list[int], count: int) -> list[Brief]:
        pinned_rows = self._add_antecedents(pinned_rows, word_limit)
        rows = self.select_rows(word_limit, pinned_rows)
        if not self._is_new[rows].any() and not pinned_rows:
            return []
        problem, terms, _ = self.build_problem(rows, np.isin(rows, pinned_rows), word_limit)
        briefs: list[Brief] = []
        for candidate in search_briefs(problem, self._weights):
            sentences = [self._scores.sentences[row] for row in rows[candidate.rows]]
            if self._is_published[rows[candidate.rows[-1]]] or not _is_distinct(sentences, briefs):
                continue
            headlines = sort_headlines(
                self._headlines, terms, problem.headline_support, candidate.rows
            )
            title = choose_headline(headlines, sentences)
            briefs.append(Brief(sentences, title, candidate.score))
            if len(briefs) == count:
                break
        return briefs

    def _add_antecedents(self, pinned_rows: list[int], word_limit: int) -> list[int]:
        """Pin the antecedents of the pinned sentences too, where they fit in `word_limit`."""
        rows = set(pinned_rows)
        for row in pinned_rows:
            chain = list_antecedent_chain(self._scores, row, _MIN_PINNED_DEPENDENT_PROBABILITY)
            for antecedent in chain[1:]:
                word_count = self._lengths[[*{*rows, antecedent}]].sum()
                if word_count > word_limit or not self._is_usable[antecedent]:
                    break
                rows.add(antecedent)
        return sorted(rows)

    def select_rows(self, word_limit: int, pinned_rows: list[int]) -> Ints:
        """Return the shortlist."""
        scores = self._scores
        fits = self._is_usable & (self._lengths <= word_limit)
        priorities = (self._values + scores.opener * self._is_new) * (1 - scores.excluded) * fits
        priorities *= 1 - 0.3 * self._in_outdated_article
        required_rows = [*pinned_rows, *self._list_headline_leads(priorities)]
        is_selected = fits & select_shortlist(
            scores, priorities, self._lengths, required_rows, word_limit
        )
        indexes = {scores.sentences[row].index for row in np.flatnonzero(is_selected).tolist()}
        qualifications = [
            row
            for row, sentence in enumerate(scores.sentences)
            if sentence.qualified_index in indexes
            or sentence.denies
            or (sentence.index - 1 in indexes and attributes_previous(sentence))
        ]
        qualifications.sort(key=lambda row: -priorities[row])
        is_selected[qualifications[:_MAX_QUALIFICATIONS]] = True
        is_selected &= self._is_usable
        is_selected[pinned_rows] = True
        return np.flatnonzero(is_selected)

    def _list_headline_leads(self, priorities: Floats) -> list[int]:
        """Return the best row of each headline's article, without which it may lack support."""
        article_ids = {headline.article_id for headline in self._headlines}
        starts = self._scores.features.article_starts.tolist()
        return [
            start + int(priorities[start:end].argmax())
            for start, end in pairwise([*starts, len(priorities)])
            if self._scores.sentences[start].article.id in article_ids
        ]

    def build_problem(
        self, rows: Ints, is_pinned: Bools, word_limit: int
    ) -> tuple[SearchProblem, TermOverlap, RejectionFeatures]:
        """Return the search problem for the shortlist `rows`, and the features behind it."""
        scores, weights = self._scores, self._weights
        sentences = [scores.sentences[row] for row in rows]
        headline_sentences = [headline.sentence for headline in self._headlines]
        terms = TermOverlap(sentences, headline_sentences, self._analysis.scorer.vectors)
        fact_overlap = terms.predict_fact_overlap(self._overlap_model).T
        is_contiguous = self._find_contiguous_pairs(rows)
        coherence = Coherence(self._analysis, sentences, is_contiguous, terms.coverage)
        antecedents, may_follow = coherence.find_antecedents()
        article, lengths = scores.features.article[rows], self._lengths[rows]
        transition_costs = self._compute_transition_costs(rows, is_contiguous, word_limit)
        transition_costs += coherence.compute_context_costs()
        # The cost of ending at a sentence is charged with it, and refunded if its passage goes on.
        ending_costs = self._compute_ending_costs(rows)
        transition_costs -= ending_costs[:, None] * is_contiguous
        sentence_costs = coherence.compute_sentence_costs() + ending_costs
        connective_costs = _LEAD_CONNECTIVE_FACTOR * coherence.connective_costs
        forbidden_costs = np.where(is_pinned, _FORBIDDEN_PIN_COST, np.inf)
        headline_scores = np.array([headline.score for headline in self._headlines] or [0])
        term_values = (terms.compute_term_shares().T @ self._values[rows]).astype(np.float32)
        rejection = RejectionFeatures(scores, rows, terms, is_contiguous, transition_costs)
        # The ratings are of briefs of `_REFERENCE_WORD_LIMIT` words that omit most of their story.
        rejection_scale = (
            self._compute_excess(word_limit) * min(_REFERENCE_WORD_LIMIT / word_limit, 1) ** 2
        )
        problem = SearchProblem(
            # Pinned sentences are paid for in advance, so they always fit.
            word_limit=max(word_limit - lengths[is_pinned].sum(), 1),
            lengths=lengths * ~is_pinned,
            article=article,
            is_pinned=is_pinned,
            values=self._values[rows],
            bias=self._compute_bias(rows, word_limit) - sentence_costs,
            top_fact=scores.top_fact[rows] * self._compute_excess(word_limit),
            lead_scores=self._compute_lead_scores(rows, word_limit) - connective_costs,
            transition_scores=-np.where(may_follow, transition_costs, forbidden_costs),
            is_contiguous=is_contiguous,
            is_compatible=coherence.find_compatible_pairs(fact_overlap),
            fact_overlap=fact_overlap,
            restatement=coherence.compute_restatement(),
            risks=scores.dependent[rows] + scores.excluded[rows],
            dependencies=self._compute_dependencies(rows),
            antecedents=antecedents,
            requirements=coherence.find_requirements() & self._is_new[rows] & ~is_pinned[:, None],
            strength=terms.strength,
            term_shares=terms.compute_term_shares(),
            term_values=safe_divide(term_values, term_values.sum()),
            headline_scores=weights.headline * headline_scores,
            headline_support=compute_headline_support(
                self._headlines, sentences, scores.opener[rows], terms
            ),
            rejection_logits=rejection.compute_logits(load_rejection_weights()),
            rejection_cost=weights.rejection * rejection_scale,
        )
        return problem, terms, rejection

    def _find_contiguous_pairs(self, rows: Ints) -> Bools:
        """Return True where only excluded sentences lie between the row and the column."""
        is_text = self._scores.excluded < _MIN_SKIPPED_EXCLUDED_PROBABILITY
        text_count, article = is_text.cumsum(), self._scores.features.article[rows]
        is_next = (text_count - is_text)[rows] == text_count[rows, None]
        return np.asarray(is_next & (rows[:, None] < rows) & (article[:, None] == article))

    def _compute_transition_costs(
        self, rows: Ints, is_contiguous: Bools, word_limit: int
    ) -> Floats:
        scores, weights = self._scores, self._weights
        article, opener = scores.features.article[rows], scores.opener[rows]
        # A lead reads best with its own article's next sentence.
        switch_costs = weights.switch * (1 + opener[:, None])
        # Short reports have few sentences each, so their facts cannot all come from one.
        switch_costs *= 1 - _SHORT_STORY_SWITCH_DISCOUNT * (1 - self._compute_excess(word_limit))
        jump_costs = np.where(article[:, None] == article, weights.skip, switch_costs)
        jump_costs += weights.highlight * scores.highlight[rows]
        # An opener starts the story again, unless it completes the lead before it.
        completes_lead = is_contiguous * opener[:, None] * ~scores.features.follows_summary[rows]
        restart_costs = weights.second_opener * opener * (1 - completes_lead)
        return np.asarray(jump_costs * ~is_contiguous + restart_costs)

    def _compute_dependencies(self, rows: Ints) -> Floats:
        antecedent_rows, probabilities = self._scores.antecedent_distribution
        is_antecedent = rows[:, None, None] == antecedent_rows[rows]
        return np.asarray(
            (is_antecedent * probabilities[rows]).sum(axis=2) * self._scores.dependent[rows]
        )

    def _compute_ending_costs(self, rows: Ints) -> Floats:
        """Penalise a stop after a sentence that only announces the more informative next one."""
        following = np.minimum(rows + 1, len(self._lengths) - 1)
        gain = np.maximum(self._values[following] - self._values[rows], 0)
        is_same_article = self._scores.features.position[following] > 0
        return np.asarray(self._weights.early_ending * gain * is_same_article)

    def _compute_excess(self, word_limit: int) -> float:
        """Return 0 if all the new sentences fit in `word_limit`, rising to 1 at twice as many."""
        return float(np.clip(self._lengths[self._is_new].sum() / word_limit - 1, 0, 1))

    def _compute_bias(self, rows: Ints, word_limit: int) -> Floats:
        # A long brief, or that of a story that nearly fits, takes less important sentences.
        excess = self._compute_excess(word_limit)
        word_cost = self._weights.word * min(_REFERENCE_WORD_LIMIT / word_limit, 1) * excess
        word_value = _SHORT_STORY_WORD_VALUE * (1 - excess) - word_cost
        bias: Floats = (
            word_value * self._lengths[rows] * self._is_new[rows]
            - _OUTDATED_ARTICLE_COST * self._in_outdated_article[rows]
            - _PUBLISHED_COST * self._is_published[rows]
        )
        return bias

    def _compute_lead_scores(self, rows: Ints, word_limit: int) -> Floats:
        scores, weights = self._scores, self._weights
        opener = scores.opener[rows] + 0.02 * scores.standalone[rows]
        lead = scores.lead[rows]
        if self._analysis.published:
            # An update's news is rarely an article's lead, and its headline gives the subject.
            opener += 0.5 * scores.standalone[rows]
            # A published sentence is only context, however good a lead it was.
            opener = np.where(
                self._is_published[rows], np.minimum(opener, _MAX_PUBLISHED_OPENER), opener
            )
            lead = lead * self._is_new[rows]
        needs_location = np.array([scores.sentences[row].needs_location for row in rows])
        # Short reports, such as feed summaries, give little other evidence of which is current.
        recency = weights.recency + _SHORT_STORY_RECENCY * (1 - self._compute_excess(word_limit))
        lead_scores: Floats = (
            weights.opener * np.log(opener + _MIN_PROBABILITY)
            + recency * self._compute_recency(rows)
            + weights.lead * np.log(lead + 0.05)
            - _MISSING_LOCATION_COST * needs_location
        )
        return lead_scores

    def _compute_recency(self, rows: Ints) -> Floats:
        """Return 0 for the latest article, falling to -1 for one that is a day older."""
        published = [self._scores.sentences[row].article.published for row in rows]
        timestamps = np.array([time.timestamp() if time else np.inf for time in published])
        latest = timestamps.max(initial=0, where=timestamps < np.inf)
        return np.asarray(-np.sqrt(np.clip((latest - timestamps) / _SECONDS_PER_DAY, 0, 1)))


def _is_distinct(sentences: Sequence[AnnotatedSentence], briefs: Sequence[Brief]) -> bool:
    return all(
        len(set(sentences).intersection(brief.sentences))
        <= _MAX_ALTERNATIVE_OVERLAP * min(len(sentences), len(brief.sentences))
        for brief in briefs
    )
