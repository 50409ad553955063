"""Choose the few dozen sentences among which a brief is searched."""

from collections.abc import Collection

import numpy as np

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.summarization.brief.scoring import SentenceScores

_MAX_ARTICLES = 5
_SENTENCES_PER_ARTICLE_SCORE = 4
_MIN_SIZE = 40
_MAX_SIZE = 200
_MAX_WORD_COUNT = 3000
"""Matching the terms takes memory that is quadratic in their number."""
_MAX_LINK_WORD_COUNT = 60
_WORDS_PER_SHORTLISTED_SENTENCE = 4
_MAX_CHAIN_LENGTH = 3
_MIN_DEPENDENT_PROBABILITY = 0.3


def list_antecedent_chain(scores: SentenceScores, row: int, min_probability: float) -> list[int]:
    """Return `row`, its antecedent, and so on, while each is dependent by `min_probability`."""
    chain = [row]
    while len(chain) <= _MAX_CHAIN_LENGTH:
        sentence, antecedent = scores.sentences[chain[-1]], int(scores.antecedent[chain[-1]])
        if sentence.antecedent_index is not None and (
            sentence.requires_antecedent or sentence.needs_speaker
        ):
            antecedent = scores.row_by_index.get(sentence.antecedent_index, -1)
        elif scores.dependent[chain[-1]] < min_probability:
            break
        if antecedent < 0:
            break
        chain.append(antecedent)
    return chain


def select_shortlist(
    scores: SentenceScores,
    priorities: Floats,
    lengths: Ints,
    required_rows: Collection[int],
    word_limit: int,
) -> Bools:
    """Select `required_rows` and the best rows of the best articles, with their antecedents.

    A story that is no longer than the shortlist is selected whole.
    """
    size = np.clip(word_limit // _WORDS_PER_SHORTLISTED_SENTENCE, _MIN_SIZE, _MAX_SIZE)
    if len(priorities) <= size and lengths.sum() <= _MAX_WORD_COUNT:
        return np.ones(len(priorities), np.bool_)
    article = scores.features.article
    order = np.argsort(-priorities, kind="stable")
    order = order[priorities[order] > 0]
    if article[-1] >= _MAX_ARTICLES:
        article_scores = [
            np.sort(part)[-_SENTENCES_PER_ARTICLE_SCORE:].sum()
            for part in np.split(priorities, scores.features.article_starts[1:])
        ]
        best_articles = np.argsort(article_scores, kind="stable")[-_MAX_ARTICLES:]
        order = order[np.isin(article[order], best_articles)]

    is_selected = np.zeros(len(priorities), np.bool_)
    for row in (*required_rows, *order[:size].tolist()):
        if lengths @ is_selected > _MAX_WORD_COUNT:
            break
        is_selected[list_antecedent_chain(scores, row, _MIN_DEPENDENT_PROBABILITY)] = True
    # A sentence between two selected ones can join them into one passage.
    is_link = (priorities > 0) & (lengths <= _MAX_LINK_WORD_COUNT)
    is_selected[1:-1] |= is_selected[:-2] & is_selected[2:] & is_link[1:-1]
    return is_selected
