"""The clustering decisions that were nearest to their threshold, for an editor to review."""

from dataclasses import dataclass
from datetime import date

from newsmerge.clustering.assignment import find_merge_candidates, score_memberships
from newsmerge.clustering.candidate_index import CandidateIndex
from newsmerge.clustering.models import load_clustering_model
from newsmerge.services.overrides import get_locked_groups
from newsmerge.services.storyline_linking import load_window
from newsmerge.storage import stories as stored
from newsmerge.storage.database import Storage


@dataclass(frozen=True, slots=True)
class UncertainAssignment:
    """Either "are `story` and `other` one story?" or "does `article` belong in `story`?"."""

    story: int
    other: int | None
    article: int | None
    score: float
    """The probability of yes."""
    margin: float
    """The distance between the score and the threshold at which the decision changes."""


def find_uncertain_assignments(
    storage: Storage, since: date | None = None, until: date | None = None, limit: int = 50
) -> list[UncertainAssignment]:
    """Return the `limit` smallest margins among the articles of a period, smallest first.

    The default period is the last day that has articles. Editor decisions are excluded.
    """
    locked_articles = frozenset().union(*get_locked_groups(storage))
    with storage.read() as connection:
        if not since and not until:
            since = stored.get_last_day(connection)
        period = stored.get_articles_in_period(connection, since, until)
        window = load_window(connection, period)
        locked = set(filter(None, stored.get_story_ids(connection, locked_articles).values()))
    ids = {article.id for article in period}
    rows = [row for row, article in enumerate(window) if article.id in ids]
    index = CandidateIndex([article.profile for article in window], load_clustering_model())
    stories = [article.story for article in window]
    assignments = [
        UncertainAssignment(min(a, b), max(a, b), None, *score)
        for a, b, score in find_merge_candidates(index, stories, rows, locked)
    ] + [
        UncertainAssignment(stories[row], None, window[row].id, *score)
        for row, score in score_memberships(index, stories, rows)
        if window[row].id not in locked_articles
    ]
    return sorted(assignments, key=lambda assignment: assignment.margin)[: max(limit, 0)]
