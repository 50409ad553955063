"""The rank, placement and order of planned stories. Reads no database."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from newsmerge.model import Placement
from newsmerge.services.planned_story import PlannedStory

ROUTINE_SLOT_COUNT = 5
"""The part of the default story limit that is reserved for routine reports."""
_MAX_BRIEFS_PER_STORYLINE = 2
# Among equally covered stories, public affairs come first and features last.
_SECTION_PRIORITIES = {
    "politics": 2, "courts": 2, "accidents": 2, "world": 1, "crime": 1, "business": 1,
    "education": 1, "health": 1, "weather": -1, "entertainment": -1, "religion": -1,
}  # fmt: skip


def rank_stories(
    stories: Sequence[PlannedStory], orders: Sequence[Sequence[int]]
) -> list[PlannedStory]:
    """Sort by importance, and then apply the editor's orders."""

    def get_sort_key(story: PlannedStory) -> tuple[float, ...]:
        return (
            -story.preferences.pin_order,
            story.is_routine,
            story.is_foreign_routine,
            -story.importance,
            -len(story.membership.article_ids),
            -_SECTION_PRIORITIES.get(story.context.section, 0),
            -story.membership.timestamps[-1],
            story.id,
        )

    ranked = sorted(stories, key=get_sort_key)
    for order in orders:
        _apply_order(ranked, order)
    return ranked


def _apply_order(stories: list[PlannedStory], order: Sequence[int]) -> None:
    """Rearrange the stories named in `order` within the positions that they hold."""
    indexes_by_id = {story.id: index for index, story in enumerate(stories) if story.id in order}
    named = [stories[indexes_by_id[key]] for key in order if key in indexes_by_id]
    for index, story in zip(indexes_by_id.values(), named, strict=True):
        stories[index] = story


def exclude_beyond_limit(ranked: Sequence[PlannedStory], limit: int, routine_slots: int) -> None:
    routine = [story for story in ranked if story.is_routine]
    reserved_ids = {story.id for story in routine[:routine_slots]}
    by_priority = sorted(ranked, key=lambda s: not (s.requires_brief or s.id in reserved_ids))
    for story in by_priority[limit:]:
        story.exclusion = "omitted"


def assign_placements(
    ranked: Sequence[PlannedStory], brief_count: int | None, story_limit: int
) -> None:
    # Routine reports get the briefs if there is nothing else, as with `section="weather"`.
    folds_routine = brief_count is not None and not all(story.is_routine for story in ranked)
    remaining = len(ranked) if brief_count is None else brief_count
    storyline_briefs: Counter[int | None] = Counter()
    front_count = story_limit - min(sum(s.is_routine for s in ranked), ROUTINE_SLOT_COUNT)
    front_storylines = {story.context.storyline_id for story in ranked[:front_count]} - {None}
    for index, story in enumerate(ranked):
        storyline_id = story.context.storyline_id
        is_storyline_full = (
            brief_count is not None
            and storyline_id is not None
            and storyline_briefs[storyline_id] >= _MAX_BRIEFS_PER_STORYLINE
        )
        is_eligible = not (
            is_storyline_full
            or story.preferences.length == "headline"
            or (story.is_routine and folds_routine)
        )
        if story.requires_brief or (is_eligible and remaining > 0):
            story.placement = "brief"
            storyline_briefs[storyline_id] += 1
            remaining -= 1
            front_storylines.update(filter(None, [storyline_id]))
        elif story.is_routine:
            story.placement = "extra" if story.is_foreign_routine else "routine"
        else:
            is_front = index < front_count or storyline_id in front_storylines
            story.placement = "headline" if is_front else "extra"
    # Briefs that no other story needs go to the rest of a storyline, as in a watchlist's digest.
    listed = [s for s in ranked if s.placement == "headline" and s.preferences.length is None]
    for story in listed[: max(remaining, 0)]:
        story.placement = "brief"


def order_stories(
    stories: Sequence[PlannedStory], orders: Sequence[Sequence[int]]
) -> list[PlannedStory]:
    """Return the edition order: briefs by rank, headlines by section, routine reports, extras.

    The stories of a storyline follow its best one, unless the editor has pinned or ordered them.
    """
    ordered_ids = {story_id for order in orders for story_id in order}
    groups: list[list[PlannedStory]] = []
    storyline_groups: dict[int | None, list[PlannedStory]] = {}
    # A stable sort: each group starts with a brief if it has one.
    for story in sorted(rank_stories(stories, orders), key=lambda s: s.placement != "brief"):
        storyline_id = None if story.placement == "routine" else story.context.storyline_id
        is_positioned = story.preferences.pin_order or story.id in ordered_ids
        if storyline_id is not None and storyline_id in storyline_groups and not is_positioned:
            storyline_groups[storyline_id].append(story)
        else:
            groups.append([story])
            storyline_groups.setdefault(storyline_id, groups[-1])
    section_orders = {placement: {"other": len(groups)} for placement in ("headline", "extra")}

    def get_group_key(group: list[PlannedStory]) -> tuple[int, int]:
        leader = group[0]
        order = section_orders.get(leader.placement)
        section_index = order.setdefault(leader.context.section, len(order) - 1) if order else 0
        return get_args(Placement).index(leader.placement), section_index

    result = [story for group in sorted(groups, key=get_group_key) for story in group]
    # Grouping headlines by section must not undo an order that the editor gave them.
    headline_ids = {story.id for story in result if story.placement == "headline"}
    for order in orders:
        _apply_order(result, [story_id for story_id in order if story_id in headline_ids])
    return result
