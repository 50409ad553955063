"""The screen that goes through the coming edition one story at a time."""

from collections.abc import Callable, Sequence

from newsmerge.cli.interactive.background import run_with_progress
from newsmerge.cli.interactive.sentence_editor import SentenceEditor
from newsmerge.cli.interactive.story_screen import describe_placement, draw_sentences, draw_story
from newsmerge.cli.interactive.terminal import ENTER, Terminal
from newsmerge.cli.interactive.undo_stack import UndoStack
from newsmerge.cli.options import format_count
from newsmerge.desk import Desk
from newsmerge.errors import NotFoundError, UsageError, format_option_names
from newsmerge.model import Story
from newsmerge.services.edition_draft import EditionDraft
from newsmerge.storage.decisions import Decision

_EDIT_KEYS = (
    ("k", "keep"), ("x", "hide"), ("s", "shorten"), ("+", "lengthen"), ("h", "other headline"),
    ("a", "other brief"), ("t", "own title"), ("w", "own summary"), ("p", "pin"), ("m", "move"),
    ("e", "sentences"),
)  # fmt: skip
_NAVIGATION_KEYS = (("b", "back"), ("g", "go to"), ("l", "list"), ("u", "undo"), ("q", "quit"))
_LISTED_STORY_COUNT = 25
_PREFETCHED_STORY_COUNT = 2


class EditionEditor:
    def __init__(self, desk: Desk, edition: EditionDraft) -> None:
        self._desk, self._edition = desk, edition
        self._terminal = Terminal()
        self.undo_stack = UndoStack[int](self._terminal, desk.editor.history)
        """Each step has its story's id."""
        self.story_ids = run_with_progress("planning the edition", edition.list_story_ids)
        self._index = 0
        """Equal to the number of stories on the last screen."""
        self._story: Story | None = None
        self._seen: set[tuple[int, bool]] = set()
        """The id of each story that was shown, and whether it had a brief."""
        self._is_relocated = False
        """The current story was moved, so the next one is the first that was not shown."""

    @property
    def _current_story(self) -> Story:
        if self._story is None:
            raise NotFoundError("There is no story here.")
        return self._story

    def run(self) -> None:
        edition, layout = self._edition, self._desk.layout
        edits: dict[str, Callable[[Story], Sequence[Decision]]] = {
            "x": lambda story: [layout.hide(story.id)],
            "s": lambda story: edition.shorten(story.id),
            "+": lambda story: edition.lengthen(story.id),
            "h": self._choose_headline,
            "a": self._choose_brief,
            "t": self._write_title,
            "w": self._write_summary,
            "p": self._toggle_pin,
            "m": self._move_story,
        }
        actions: dict[str, Callable[[], None]] = {
            **dict.fromkeys(("k", " ", ENTER), self._go_to_next),
            "b": lambda: self._go_to(max(self._index - 1, 0)),
            "g": lambda: self._go_to(self._read_position("Go to number:") - 1),
            "l": self._list_stories,
            "e": self._edit_sentences,
            "u": lambda: self._reload_edition(self.undo_stack.undo()),
        }
        with self._terminal.read_single_keys():
            self._go_to(0)
            while (key := self._terminal.read_key()) is not None and key != "q":
                try:
                    if key in edits:
                        story = self._current_story
                        self.undo_stack.push(edits[key](story), story.id)
                        self._reload_edition(story.id)
                    elif key in actions:
                        actions[key]()
                    else:
                        self._terminal.report_unknown_key(key)
                except (NotFoundError, UsageError) as error:
                    self._terminal.write(format_option_names(str(error)))

    def _go_to(self, index: int) -> None:
        terminal, story_ids = self._terminal, self.story_ids
        self._index, self._story, self._is_relocated = min(index, len(story_ids)), None, False
        if index >= len(story_ids):
            count = format_count(len(story_ids), "story")
            terminal.write_heading(f"End of the edition, which has {count}")
            terminal.write_menu(_NAVIGATION_KEYS)
            return
        story = self._story = run_with_progress(
            "merging the story", lambda: self._edition.get_story(story_ids[index])
        )
        self._seen.add((story.id, story.placement == "brief"))
        is_pinned = self._edition.is_pinned(story.id)
        parts = [f"{index + 1} of {len(story_ids)}", f"story {story.id}", story.section]
        parts += [describe_placement(story), *["pinned"] * is_pinned]
        parts += ["correction"] if story.corrected_articles else ["update"] * story.is_update
        terminal.write_heading(" · ".join(parts))
        draw_story(terminal, story)
        terminal.write()
        terminal.write_menu(
            [(key, "unpin" if is_pinned and key == "p" else label) for key, label in _EDIT_KEYS]
        )
        terminal.write_menu(_NAVIGATION_KEYS)
        for story_id in story_ids[index : index + _PREFETCHED_STORY_COUNT]:
            self._edition.prefetch(story_id)

    def _go_to_next(self) -> None:
        """Go to the next story, or to an earlier one that an edit has brought forward unseen."""
        for index, story_id in enumerate(self.story_ids):
            has_brief = self._edition.get_placement(story_id) == "brief"
            is_seen = (story_id, True) in self._seen or (story_id, has_brief) in self._seen
            if not is_seen and (self._is_relocated or (has_brief and index < self._index)):
                self._go_to(index)
                return
        self._go_to(len(self.story_ids) if self._is_relocated else self._index + 1)

    def _reload_edition(self, story_id: int) -> None:
        """Plan the edition again, and show `story_id` or else the story that took its position."""
        previous_id = self._story and self._story.id
        was_relocated = self._is_relocated
        self.story_ids = self._edition.list_story_ids()
        index = self.story_ids.index(story_id) if story_id in self.story_ids else self._index
        is_relocated = previous_id == story_id and (was_relocated or index != self._index)
        self._go_to(index)
        self._is_relocated = is_relocated

    def _read_position(self, prompt: str) -> int:
        return self._terminal.read_number(prompt, 1, len(self.story_ids))

    def _list_stories(self) -> None:
        start = self._index - _LISTED_STORY_COUNT // 2
        start = max(min(start, len(self.story_ids) - _LISTED_STORY_COUNT), 0)
        story_ids = self.story_ids[start : start + _LISTED_STORY_COUNT]
        stories = run_with_progress(
            "merging the stories", lambda: list(map(self._edition.get_story, story_ids))
        )
        self._terminal.write_heading(f"The edition, {format_count(len(self.story_ids), 'story')}")
        for index, story in enumerate(stories, start):
            cursor = "▶" if index == self._index else " "
            label = f"{cursor}{index + 1:>3}  {describe_placement(story):<15}"
            self._terminal.write(story.title, label)

    def _choose_headline(self, story: Story) -> list[Decision]:
        if not (options := self._edition.list_headlines(story.id)):
            raise NotFoundError("No outlet has another headline. `t` writes your own.")
        self._terminal.write()
        for number, option in enumerate(options, 1):
            self._terminal.write(f"{option.text} — {option.source or 'no outlet'}", f"{number:<3}")
        return [self._edition.choose_headline(options[self._terminal.read_choice(len(options))])]

    def _choose_brief(self, story: Story) -> list[Decision]:
        if not (options := self._edition.list_briefs(story.id)):
            raise NotFoundError("There is no other brief of this length. `w` writes your own.")
        sources = {a.id: a.source or "no outlet" for a in self._desk.editor.articles(story.id)}
        for number, option in enumerate(options, 1):
            self._terminal.write()
            self._terminal.write(option.title, f"{number:<3}", bold=True)
            draw_sentences(self._terminal, option.sentences, sources)
        return self._edition.choose_brief(options[self._terminal.read_choice(len(options))])

    def _read_text(self, prompt: str) -> str:
        if not (text := self._terminal.read_line(prompt)):
            raise UsageError("Nothing was changed.")
        return text

    def _write_title(self, story: Story) -> list[Decision]:
        return [self._desk.editor.rename(story.id, self._read_text("Your title:"))]

    def _write_summary(self, story: Story) -> list[Decision]:
        return self._edition.set_summary(story.id, self._read_text("Your summary:"))

    def _toggle_pin(self, story: Story) -> list[Decision]:
        layout = self._desk.layout
        return [(layout.unpin if self._edition.is_pinned(story.id) else layout.pin)(story.id)]

    def _move_story(self, story: Story) -> list[Decision]:
        return self._edition.move(story.id, self._read_position("Move it to number:"))

    def _edit_sentences(self) -> None:
        story_id = self._current_story.id
        story_editor = self._edition.open_story(story_id)
        screen = SentenceEditor(self._desk, self._terminal, story_editor, "back to the edition")
        try:
            screen.run()
        finally:
            self.undo_stack.steps += [(step, story_id) for step, _ in screen.undo_stack.steps]
        self._reload_edition(story_id)
