"""Check the articles of one story against each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from newsmerge.consistency.conflicts import DetectedConflict, find_conflicts
from newsmerge.consistency.supersession import (
    find_state_changes,
    find_superseded_forecasts,
    find_unproven_claims,
    group_by_article,
)
from newsmerge.nlp.document import AnnotatedSentence


@dataclass(frozen=True, slots=True)
class StoryConsistency:
    conflicts: Sequence[DetectedConflict] = ()
    outdated: frozenset[AnnotatedSentence] = frozenset()
    """The forecasts and states that a later report has ended."""
    state_changes: Mapping[AnnotatedSentence, AnnotatedSentence] = field(default_factory=dict)
    """For a sentence whose state has ended, the sentence that reports the end."""
    unproven: frozenset[AnnotatedSentence] = frozenset()
    """Sentences that state as fact what another outlet only alleges."""


def check_story(sentences: Sequence[AnnotatedSentence]) -> StoryConsistency:
    """Compare the articles of `sentences`, which are in order of publication."""
    articles = group_by_article(sentences)
    if len(articles) < 2:
        return StoryConsistency()
    state_changes = find_state_changes(articles)
    return StoryConsistency(
        conflicts=find_conflicts(sentences),
        outdated=frozenset(find_superseded_forecasts(articles).union(state_changes)),
        state_changes=state_changes,
        unproven=frozenset(find_unproven_claims(sentences)),
    )
