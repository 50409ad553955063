"""The editor's decisions on which stories an edition has, in what order and at what length."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import Connection

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.services.overrides import group_decisions_by_story
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.settings import Settings
from newsmerge.settings import validate_sections
from newsmerge.storage import decisions
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision, Kind
from newsmerge.storage.outlets import OutletNames
from newsmerge.storage.story_membership import get_membership
from newsmerge.type_checks import check_argument_types

MAX_SUMMARY_LENGTH = 5000

Length = int | Literal["brief", "headline"] | None


@dataclass(slots=True)
class StoryPreferences:
    is_hidden: bool = False
    pin_order: int = 0
    """0 unless pinned. The highest value comes first."""
    summary: str | None = None
    length: Length = None


@dataclass(frozen=True, slots=True)
class Mutes:
    outlets: frozenset[str] = frozenset()
    sections: frozenset[str] = frozenset()


@dataclass(slots=True)
class LayoutDecisions:
    preferences: dict[int, StoryPreferences] = field(default_factory=dict)
    """By story id, for stories that have any."""
    orders: list[list[int]] = field(default_factory=list)
    """Sequences of story ids, oldest decision first."""


def load_layout_decisions(connection: Connection, story_ids: Collection[int]) -> LayoutDecisions:
    """Replay the layout decisions on these stories. A later decision overrides an earlier one."""
    layout = LayoutDecisions()
    if not any(decisions.get_decision_log_version(connection)):
        return layout
    order_ids = set()
    for story_id, story_decisions in group_decisions_by_story(connection, story_ids).items():
        preferences = StoryPreferences()
        for decision in story_decisions:
            match decision.kind:
                case "hide":
                    preferences.is_hidden = decision.detail["is_hidden"]
                case "lead":
                    is_pinned = decision.detail["is_pinned"]
                    preferences.pin_order = decision.id if is_pinned else 0
                    preferences.is_hidden &= not is_pinned
                case "summary":
                    preferences.summary = decision.detail["text"]
                case "length":
                    preferences.length = decision.detail["length"]
                case "order":
                    order_ids.add(decision.id)
        if preferences != StoryPreferences():
            layout.preferences[story_id] = preferences
    layout.orders = _resolve_orders(connection, order_ids) if order_ids else []
    return layout


def find_withheld_stories(connection: Connection, story_ids: Collection[int]) -> set[int]:
    """Return those of `story_ids` that are hidden or have a dropped sentence."""
    preferences = load_layout_decisions(connection, story_ids).preferences
    hidden_ids = {story_id for story_id, value in preferences.items() if value.is_hidden}
    return hidden_ids.union(
        story_id
        for story_id, story_decisions in group_decisions_by_story(connection, story_ids).items()
        if any(decision.kind == "drop" for decision in story_decisions)
    )


def _resolve_orders(connection: Connection, decision_ids: Collection[int]) -> list[list[int]]:
    """Return each order's stories: those that now hold most of each ordered story's articles."""
    votes: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for anchor in decisions.get_anchors(connection, decision_ids):
        if anchor.story is not None:
            votes[anchor.decision, anchor.side][anchor.story] += 1
    orders: defaultdict[int, list[int]] = defaultdict(list)
    for (decision_id, _), counts in sorted(votes.items()):
        orders[decision_id].append(max(counts, key=counts.__getitem__))
    return [list(dict.fromkeys(story_ids)) for story_ids in orders.values()]


def load_mutes(connection: Connection) -> Mutes:
    mute_decisions = decisions.get_decisions_by_kind(connection, "mute")
    if not mute_decisions:
        return Mutes()
    outlet_names = OutletNames(connection)
    states: dict[str, dict[str, bool]] = {"outlet": {}, "section": {}}
    for decision in mute_decisions:
        target, name = decision.detail["target"], decision.detail["name"]
        name = outlet_names.get_main_name(name) if target == "outlet" else name
        states[target][name] = decision.detail["is_muted"]
    return Mutes(
        outlets=frozenset(filter(states["outlet"].__getitem__, states["outlet"])),
        sections=frozenset(filter(states["section"].__getitem__, states["section"])),
    )


class Layout:
    """Each method saves one decision, which `Desk.editor.history.undo` takes back.

    A method that takes a story id raises `NotFoundError` if the story does not exist.
    """

    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def hide(self, story: int) -> Decision:
        """Leave a story out of every digest, also when it gets more articles."""
        return self._save("hide", [story], "hid the story", is_hidden=True)

    @check_argument_types
    def unhide(self, story: int) -> Decision:
        """Cancel `hide`."""
        return self._save("hide", [story], "unhid the story", is_hidden=False)

    @check_argument_types
    def pin(self, story: int) -> Decision:
        """Put a story first, with a brief, ahead of any that were pinned earlier."""
        return self._save("lead", [story], "pinned the story to the top", is_pinned=True)

    @check_argument_types
    def unpin(self, story: int) -> Decision:
        """Cancel `pin`."""
        return self._save("lead", [story], "unpinned the story", is_pinned=False)

    @check_argument_types
    def order(self, *stories: int) -> Decision:
        """Put `stories` in this order, in the positions that they hold among them.

        Raises:
            UsageError: Fewer than two stories are given, or one is given twice.
        """
        if len(stories) < 2:
            raise UsageError(f"An order needs at least two stories, not {len(stories)}.")
        return self._save("order", stories, f"ordered stories {', '.join(map(str, stories))}")

    @check_argument_types
    def set_summary(self, story: int, text: str | None) -> Decision:
        """Print `text`, labelled as the editor's, instead of the brief. None removes it.

        Raises:
            UsageError: `text` is empty, or longer than `MAX_SUMMARY_LENGTH`.
        """
        if text is None:
            return self._save("summary", [story], "removed the summary", text=None)
        text = " ".join(text.encode(errors="replace").decode().split())
        if not 1 <= len(text) <= MAX_SUMMARY_LENGTH:
            raise UsageError(
                f"A summary must have 1 to {MAX_SUMMARY_LENGTH:,} characters, not {len(text):,}."
            )
        return self._save("summary", [story], "wrote a summary", text=text)

    @check_argument_types
    def set_length(self, story: int, length: Length) -> Decision:
        """Set how much of a story is printed.

        Args:
            story: The story's id.
            length: A word limit for its brief, "brief" for a brief of the usual length,
                "headline" for the headline alone, or None to let the story's rank decide.

        Raises:
            UsageError: `length` is none of these.
        """
        if length in ("brief", "headline", None):
            description = f"set the length to {length or 'auto'}"
        elif type(length) is int and 1 <= length <= 100_000:
            description = f"set the length to {length} words"
        else:
            raise UsageError(
                f"A length is 1 to 100,000 words, 'brief' or 'headline', not {length!r}."
            )
        return self._save("length", [story], description, length=length)

    @check_argument_types
    def mute(self, *, outlet: str | None = None, section: str | None = None) -> Decision:
        """Leave an outlet's articles, or a section's stories, out of every digest.

        Raises:
            UsageError: Not exactly one of `outlet` and `section` is given, or the section is
                unknown.
            NotFoundError: No outlet has this name.
        """
        return self._save_mute(outlet, section, is_muted=True)

    @check_argument_types
    def unmute(self, *, outlet: str | None = None, section: str | None = None) -> Decision:
        """Cancel `mute`. Raises as `mute` does, and `NotFoundError` if it is not muted."""
        return self._save_mute(outlet, section, is_muted=False)

    def get_mutes(self) -> Mutes:
        """Return the muted outlets and sections."""
        with self._storage.read() as connection:
            return load_mutes(connection)

    def _save_mute(self, outlet: str | None, section: str | None, is_muted: bool) -> Decision:
        if (outlet is None) == (section is None):
            raise UsageError("Give exactly one of `outlet` and `section`.")
        with self._storage.write() as connection:
            mutes = load_mutes(connection)
            if outlet is not None:
                outlet_names = OutletNames(connection)
                outlet_names.get_id(outlet)
                target, name, muted = "outlet", outlet_names.get_main_name(outlet), mutes.outlets
            else:
                (name,) = validate_sections([str(section)])
                target, muted = "section", mutes.sections
            if not is_muted and name not in muted:
                raise NotFoundError(f"The {target} {name} is not muted.")
            description = f"{'muted' if is_muted else 'unmuted'} the {target} {name}"
            detail = {"target": target, "name": name, "is_muted": is_muted}
            return decisions.add_decision(connection, "mute", detail | {"description": description})

    def _save(
        self, kind: Kind, story_ids: Sequence[int], description: str, **detail: Any
    ) -> Decision:
        cluster_pending_articles(self._storage, self._settings)
        with self._storage.write() as connection:
            stories = [get_membership(connection, story_id) for story_id in story_ids]
            if len({story.id for story in stories}) < len(stories):
                raise UsageError(f"The ids {list(story_ids)} name one story twice.")
            article_ids = [story.article_ids for story in stories]
            detail["description"] = description
            return decisions.add_decision(connection, kind, detail, stories[0].id, article_ids)
