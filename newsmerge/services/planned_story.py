"""A story in the plan of an edition, and its importance."""

from dataclasses import dataclass
from typing import Literal

from newsmerge.model import Placement
from newsmerge.nlp.gazetteer import INDIA, get_indian_regions
from newsmerge.services.layout import StoryPreferences
from newsmerge.services.story_contexts import StoryContext
from newsmerge.services.unpublished import (
    StoryHistory,
)
from newsmerge.storage.story_membership import StoryMembership

_COPY_WEIGHT = 0.5
"""An outlet that reprints another's text confirms nothing, but still judged it to be news."""
_NEWS_VALUE_WEIGHT = 1.5
"""One level of news value counts as this many independent sources."""

Exclusion = Literal["hidden", "muted", "expired", "omitted", "deferred"]


@dataclass(slots=True)
class PlannedStory:
    membership: StoryMembership
    """The articles to print. For an update, only the new ones."""
    whole_membership: StoryMembership
    context: StoryContext
    preferences: StoryPreferences
    source_count: int
    """The independent sources, or their upper bound if the story cannot make the edition."""
    history: StoryHistory | None = None
    is_update: bool = False
    storyline_bonus: float = 0
    """Added to `source_count` for the main story of a storyline."""
    news_value: float | None = None
    """Set only in the default layout. An explicit selection is ranked by coverage alone."""
    placement: Placement = "brief"
    exclusion: Exclusion | None = None

    @property
    def id(self) -> int:
        return self.membership.id

    @property
    def requires_brief(self) -> bool:
        preferences = self.preferences
        if self.history and self.history.corrected_article_ids:
            return True
        if preferences.length is not None:
            return preferences.length != "headline"
        return bool(preferences.pin_order or preferences.summary)

    @property
    def importance(self) -> float:
        coverage = self.source_count + self.storyline_bonus
        if self.news_value is None:
            return coverage
        copy_count = max(self.membership.max_source_count - self.source_count, 0)
        return coverage + _COPY_WEIGHT * copy_count + _NEWS_VALUE_WEIGHT * self.news_value

    @property
    def is_routine(self) -> bool:
        return self.context.routine is not None and not self.requires_brief

    @property
    def is_foreign_routine(self) -> bool:
        report = self.context.routine
        if report is None or not self.is_routine:
            return False
        return report.region not in ("", INDIA) and report.region not in get_indian_regions()
