"""The screen that corrects a story one sentence at a time."""

from collections.abc import Callable, Sequence

from newsmerge.cli.interactive.background import run_with_progress
from newsmerge.cli.interactive.screens import Screens
from newsmerge.cli.interactive.terminal import ENTER, Terminal
from newsmerge.cli.interactive.undo_stack import UndoStack
from newsmerge.desk import Desk
from newsmerge.errors import NotFoundError, UsageError
from newsmerge.review.sentence_lookup import make_excerpt
from newsmerge.services.story_editor import StoryEditor
from newsmerge.storage.decisions import Decision

_EDIT_KEYS = (
    ("d", "drop"), ("p", "pin"), ("m", "move"), ("s", "swap"), ("n", "note"), ("f", "furniture"),
)  # fmt: skip
_NAVIGATION_KEYS = (("k", "next"), ("b", "back"), ("g", "go to"), ("l", "list"), ("u", "undo"))


class SentenceEditor:
    def __init__(
        self, desk: Desk, terminal: Terminal, story_editor: StoryEditor, quit_label: str = "quit"
    ) -> None:
        self._desk, self._terminal, self._story_editor = desk, terminal, story_editor
        self._screens = Screens(terminal, desk.zone)
        self._quit_label = quit_label
        self._story = run_with_progress("merging the story", lambda: story_editor.story)
        self._index = 0
        self.undo_stack = UndoStack[int](terminal, desk.editor.history)

    @property
    def _current_text(self) -> str:
        if not self._story.sentences:
            raise NotFoundError("There is no sentence here.")
        return self._story.sentences[self._index].text

    def run(self) -> None:
        """Take keys until the editor quits. The terminal must be reading single keys."""
        editor = self._story_editor
        actions: dict[str, Callable[[], None]] = {
            **dict.fromkeys(("k", " ", ENTER), lambda: self._go_to(self._index + 1)),
            "b": lambda: self._go_to(self._index - 1),
            "g": lambda: self._go_to(self._read_number("Go to sentence:", 1) - 1),
            "l": self._list_sentences,
            "d": lambda: self._finish_edit(editor.drop(self._current_text)),
            "p": lambda: self._finish_edit(editor.pin(self._current_text)),
            "f": lambda: self._finish_edit([editor.mark_furniture(self._current_text)]),
            "m": self._move_sentence,
            "s": self._swap_sentence,
            "n": self._add_note,
            "u": self._undo_step,
        }
        self._terminal.write(self._story.title, bold=True)
        self._draw_screen()
        while (key := self._terminal.read_key()) is not None and key != "q":
            if key not in actions:
                self._terminal.report_unknown_key(key)
                continue
            try:
                actions[key]()
            except (NotFoundError, UsageError) as error:
                self._terminal.write(str(error))

    def _draw_screen(self) -> None:
        terminal, index, sentences = self._terminal, self._index, self._story.sentences
        number = min(index + 1, len(sentences))
        terminal.write_heading(f"sentence {number} of {len(sentences)} · story {self._story.id}")
        if index:
            terminal.write(make_excerpt(sentences[index - 1].text), "↑  ", dim=True)
        for sentence in sentences[index : index + 1]:
            article_by_id = {article.id: article for article in self._story.articles}
            article = article_by_id[sentence.article]
            terminal.write()
            if sentence.context:
                terminal.write(f"({sentence.context})", "   ", dim=True)
            terminal.write(sentence.text, "▶  ")
            byline = self._screens.format_byline(article.source, article.published, article.id)
            terminal.write(byline, "   ", dim=True)
            if outlets := [article_by_id[key].source or f"article {key}" for key in sentence.also]:
                terminal.write(f"also in {', '.join(dict.fromkeys(outlets))}", "   ", dim=True)
            terminal.write()
        if index + 1 < len(sentences):
            terminal.write(make_excerpt(sentences[index + 1].text), "↓  ", dim=True)
        terminal.write()
        terminal.write_menu(_EDIT_KEYS)
        terminal.write_menu([*_NAVIGATION_KEYS, ("q", self._quit_label)])

    def _go_to(self, index: int) -> None:
        if not 0 <= index < len(self._story.sentences):
            raise NotFoundError(f"The sentences are numbered 1 to {len(self._story.sentences)}.")
        self._index = index
        self._draw_screen()

    def _read_number(self, prompt: str, minimum: int) -> int:
        return self._terminal.read_number(prompt, minimum, len(self._story.sentences))

    def _list_sentences(self) -> None:
        self._terminal.write_heading(f"story {self._story.id}")
        for index, sentence in enumerate(self._story.sentences):
            cursor = "▶" if index == self._index else " "
            self._terminal.write(sentence.text, f"{cursor}{index + 1:>3}  ")
        for note in self._story.notes:
            self._terminal.write(note, "Note  ")

    def _move_sentence(self) -> None:
        text = self._current_text
        number = self._read_number("Put it after sentence (0 for the top):", 0)
        previous_text = self._story.sentences[number - 1].text if number else None
        self._finish_edit([self._story_editor.move(text, previous_text)])

    def _swap_sentence(self) -> None:
        text = self._current_text
        if not (wordings := self._story_editor.list_wordings(text)):
            raise NotFoundError("No other article has a wording of this sentence.")
        self._terminal.write()
        for number, wording in enumerate(wordings, 1):
            self._screens.draw_quote(f"{number:<3}", wording, [text])
        wording = wordings[self._terminal.read_number("Use wording:", 1, len(wordings)) - 1]
        self._finish_edit([self._story_editor.swap(text, wording.text)], wording.text)

    def _add_note(self) -> None:
        text = self._terminal.read_line("Editor's note:")
        self._finish_edit([self._desk.editor.note(self._story.id, text)])

    def _finish_edit(self, decisions: Sequence[Decision], new_text: str | None = None) -> None:
        self.undo_stack.push(decisions, self._index)
        self._reload_story(new_text or (self._current_text if self._story.sentences else None))

    def _undo_step(self) -> None:
        self._index = self.undo_stack.undo()
        self._reload_story(None)

    def _reload_story(self, selected_text: str | None) -> None:
        self._story = run_with_progress("merging the story", lambda: self._story_editor.story)
        texts = [sentence.text for sentence in self._story.sentences]
        if selected_text in texts:
            self._index = texts.index(selected_text)
        self._index = max(min(self._index, len(texts) - 1), 0)
        self._draw_screen()
