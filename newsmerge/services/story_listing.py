"""Listing of stories in edition order, without merging them."""

from dataclasses import dataclass
from datetime import datetime

from newsmerge.model import Placement
from newsmerge.services.edition_plan import get_brief_count, plan_edition
from newsmerge.services.overrides import RulingsLoader
from newsmerge.services.planned_story import Exclusion
from newsmerge.services.settings import Settings
from newsmerge.services.story_merging import choose_listed_title
from newsmerge.services.story_selection import iter_story_batches
from newsmerge.settings import StoryFilter
from newsmerge.storage.database import Storage
from newsmerge.summarization.syndication import count_sources


@dataclass(frozen=True, slots=True)
class Listing:
    id: int
    title: str
    section: str
    sources: int
    """Independent sources."""
    articles: int
    outlets: list[str]
    first: datetime
    latest: datetime
    status: Placement | Exclusion = "brief"
    """How a digest with the same filter prints the story, or why it does not."""
    is_update: bool = False
    is_pinned: bool = False
    storyline_id: int | None = None


def list_stories(storage: Storage, settings: Settings, story_filter: StoryFilter) -> list[Listing]:
    """Return the stories that a digest prints, followed by those that it leaves out.

    With `top` or `new`, only the printed ones are returned.
    """
    plan = plan_edition(storage, settings, story_filter, get_brief_count(story_filter))
    planned = plan.stories
    if not (story_filter.top or story_filter.new):
        planned = planned + sorted(plan.excluded, key=lambda story: story.exclusion != "omitted")
    planned_by_id = {story.id: story for story in planned}
    zone, rulings_loader = settings.zone, RulingsLoader(storage)
    listings = []
    for batch in iter_story_batches(storage, (story.membership for story in planned)):
        rulings = rulings_loader.load({membership.id: articles for membership, articles in batch})
        for membership, articles in batch:
            story = planned_by_id[membership.id]
            listings.append(
                Listing(
                    id=story.id,
                    title=choose_listed_title(storage, settings, story.id, articles, rulings),
                    section=story.context.section,
                    sources=count_sources(articles) if story.exclusion else story.source_count,
                    articles=len(articles),
                    outlets=list(filter(None, dict.fromkeys(membership.outlets))),
                    first=datetime.fromtimestamp(membership.timestamps[0], zone),
                    latest=datetime.fromtimestamp(membership.timestamps[-1], zone),
                    status=story.exclusion or story.placement,
                    is_update=story.is_update,
                    is_pinned=bool(story.preferences.pin_order),
                    storyline_id=story.context.storyline_id,
                )
            )
    return listings
