"""An editor's decisions on storylines: link, unlink and rename.

Each decision is anchored to articles, one side for each story, so it survives reclustering.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.storage import decisions, stories, storylines
from newsmerge.storage.decisions import Decision

MIN_STORY_COUNT = 2
"""A storyline with fewer stories is not shown."""


@dataclass(frozen=True, slots=True)
class StorylineConstraints:
    isolated: set[int]
    """Stories that an editor unlinked."""
    protected: set[int]
    """Stories whose storyline an editor linked or named. Two such storylines never merge."""


def merge_into_storyline(
    connection: Connection, storyline_ids: Collection[int], story_ids: Collection[int]
) -> int:
    """Make these storylines and stories one storyline, under the oldest id. Return that id."""
    target = min(storyline_ids or storylines.create_storylines(connection, 1))
    redirects = {source: target for source in storyline_ids if source != target}
    storylines.redirect_storylines(connection, redirects)
    storylines.set_storyline_ids(connection, dict.fromkeys(story_ids, target))
    return target


def link_stories(connection: Connection, story_ids: Collection[int]) -> Decision:
    """Put the stories, with the storylines that they are in, in one storyline."""
    ids = sorted({stories.resolve_story_id(connection, story) for story in story_ids})
    if len(ids) < MIN_STORY_COUNT:
        raise UsageError(f"Name at least two different stories to link, not {ids}.")
    current = storylines.get_storyline_ids(connection, ids)
    merged_ids = sorted(set(current.values()))[1:]
    members = storylines.get_storyline_members(connection, merged_ids)
    former: dict[int, int | None] = {story: None for story in ids if story not in current}
    former.update((story, id_) for id_, group in members.items() for story in group)
    target = merge_into_storyline(connection, set(current.values()), ids)
    description = f"linked stories {', '.join(map(str, ids))} in storyline {target}"
    return _record_decision(connection, "link", description, ids, former=list(former.items()))


def unlink_stories(connection: Connection, story_ids: Collection[int]) -> Decision:
    """Take the stories out of their storylines, and keep them out until they are linked."""
    ids = sorted({stories.resolve_story_id(connection, story) for story in story_ids})
    if not ids:
        raise UsageError("Name at least one story to unlink.")
    former = storylines.get_storyline_ids(connection, ids)
    if unlinked := [story for story in ids if story not in former]:
        raise UsageError(f"Story {unlinked[0]} is in no storyline.")
    storylines.set_storyline_ids(connection, dict.fromkeys(ids))
    parts = (f"story {story} from storyline {former[story]}" for story in ids)
    description = f"unlinked {', '.join(parts)}"
    return _record_decision(connection, "unlink", description, ids, former=list(former.items()))


def rename_storyline(connection: Connection, storyline_id: int, title: str) -> Decision:
    title = " ".join(title.split())
    if not title:
        raise UsageError("The title is empty.")
    storyline_id = storylines.resolve_storyline_id(connection, storyline_id)
    ids = storylines.get_storyline_members(connection, [storyline_id]).get(storyline_id, [])
    if len(ids) < MIN_STORY_COUNT:
        raise NotFoundError(f"Storyline {storyline_id} has fewer than two stories left.")
    description = f"renamed storyline {storyline_id} “{title}”"
    return _record_decision(connection, "rename", description, ids, title=title)


def _record_decision(
    connection: Connection, action: str, description: str, story_ids: list[int], **fields: Any
) -> Decision:
    sides = stories.get_article_ids_by_story(connection, story_ids).values()
    detail = {"action": action, "description": description, **fields}
    return decisions.add_decision(connection, "storyline", detail, story_ids[0], list(sides))


def undo_storyline_decision(connection: Connection, decision: Decision) -> None:
    """Restore the storylines that `decision` changed. It must already be removed from the log."""
    former = dict(decision.detail.get("former", ()))
    former_ids = set(filter(None, former.values()))
    if decision.detail["action"] == "link":
        storylines.remove_redirects(connection, former_ids)
    current_ids = storylines.find_current_ids(connection, former_ids)
    storylines.set_storyline_ids(connection, {s: current_ids.get(id_) for s, id_ in former.items()})
    enforce_constraints(connection)


def load_decision_stories(
    connection: Connection, kind: decisions.Kind
) -> list[tuple[Mapping[str, Any], list[int]]]:
    """Return each decision's detail, and the story that now has most articles of each side."""
    log = decisions.get_decisions_by_kind(connection, kind)
    counts: defaultdict[int, defaultdict[int, Counter[int]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for anchor in decisions.get_anchors(connection, [d.id for d in log]) if log else ():
        if anchor.story is not None:
            counts[anchor.decision][anchor.side][anchor.story] += 1
    return [
        (decision.detail, [side.most_common(1)[0][0] for side in counts[decision.id].values()])
        for decision in log
    ]


def enforce_constraints(connection: Connection) -> StorylineConstraints:
    """Make the stored storylines agree with the decisions. A later decision wins."""
    linked_groups: list[set[int]] = []
    isolated: set[int] = set()
    protected: set[int] = set()
    for detail, story_ids in load_decision_stories(connection, "storyline"):
        if detail["action"] == "unlink":
            isolated.update(story_ids)
            linked_groups = [group.difference(story_ids) for group in linked_groups]
            continue
        if detail["action"] == "link":
            isolated.difference_update(story_ids)
            linked_groups.append(set(story_ids))
        protected.update(story_ids[:1])
    linked_isolated = storylines.get_storyline_ids(connection, isolated) if isolated else ()
    storylines.set_storyline_ids(connection, dict.fromkeys(linked_isolated))
    for group in linked_groups:
        current = storylines.get_storyline_ids(connection, group)
        if len(group) > 1 and (len(current) < len(group) or len(set(current.values())) > 1):
            merge_into_storyline(connection, set(current.values()), group)
    return StorylineConstraints(isolated, protected - isolated)


def load_storyline_titles(connection: Connection) -> dict[int, str]:
    """Return the editor's titles. Each goes to the storyline that has most of its stories."""
    titles = {}
    for detail, story_ids in load_decision_stories(connection, "storyline"):
        if detail["action"] == "rename":
            counts = Counter(storylines.get_storyline_ids(connection, story_ids).values())
            titles.update({id_: detail["title"] for id_, _ in counts.most_common(1)})
    return titles
