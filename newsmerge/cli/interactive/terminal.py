"""Key input and wrapped output, on a terminal or through pipes."""

import os
import re
import shutil
import sys
import unicodedata
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import click

from newsmerge.errors import UsageError
from newsmerge.render.terminal import sanitize_line

ENTER = "\n"

_MAX_WIDTH = 120
_MIN_WIDTH = 30
_END_OF_INPUT = "\x04"
# Arrow keys end in A, B, C and D, which would otherwise be taken for answers.
# On Windows they are two characters, the first 0 or E0.
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.|.)?|^[\x00\xe0].$", re.DOTALL)
_ZERO_WIDTH_CATEGORIES = ("Mn", "Me", "Cf")


def _measure_width(word: str) -> int:
    """Return the upper bound of a word's columns. A terminal may draw conjuncts narrower."""
    return sum(unicodedata.category(character) not in _ZERO_WIDTH_CATEGORIES for character in word)


class Terminal:
    def __init__(self) -> None:
        self.is_interactive = sys.stdin is not None and sys.stdin.isatty()
        self._has_color = (
            sys.stdout.isatty()
            and not os.environ.get("NO_COLOR")
            and os.environ.get("TERM") != "dumb"
        )
        self._pending_keys: deque[str] = deque()
        self._line_mode: list[Any] | None = None

    @contextmanager
    def read_single_keys(self) -> Iterator[None]:
        """Turn off line buffering and echo, so that no key is lost between two screens."""
        try:
            with (
                nullcontext()
                if sys.platform == "win32" or not self.is_interactive
                else self._set_cbreak_mode()
            ):
                yield
        finally:
            sys.stdout.flush()

    @contextmanager
    def _set_cbreak_mode(self) -> Iterator[None]:
        import termios
        import tty

        self._line_mode = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, self._line_mode)

    def read_key(self) -> str | None:
        """Return the next key in lower case, or None at the end. Piped whitespace is skipped."""
        sys.stdout.flush()
        if not self.is_interactive:
            while (key := self._read_piped_character()).isspace():
                pass
            return key.lower() or None
        while not self._pending_keys:
            if not (characters := self._read_available_input()):
                return None
            self._pending_keys += _ESCAPE_SEQUENCE.sub("", characters).replace("\r", ENTER)
        key = self._pending_keys.popleft()
        return None if key == _END_OF_INPUT else key.lower()

    @staticmethod
    def _read_piped_character() -> str:
        return sys.stdin.buffer.read(1).decode(errors="replace") if sys.stdin else ""

    @staticmethod
    def _read_available_input() -> str:
        if sys.platform == "win32":
            try:
                return click.getchar()
            except EOFError:
                return ""
        return os.read(sys.stdin.fileno(), 4096).decode(errors="replace")

    def read_line(self, prompt: str) -> str:
        """Read a line of text, with the terminal's own editing keys."""
        if not self.is_interactive:
            text = sys.stdin.buffer.readline().decode(errors="replace").strip()
            self.write(f"{prompt} {text}")
            return text
        with self._set_line_mode():
            print(prompt, end=" ", flush=True)
            buffered, newline, rest = "".join(self._pending_keys).partition(ENTER)
            self._pending_keys = deque(rest)
            print(sanitize_line(buffered), end=newline, flush=True)
            text = "" if newline else sys.stdin.buffer.readline().decode(errors="replace")
        return _ESCAPE_SEQUENCE.sub("", buffered + text).strip()

    @contextmanager
    def _set_line_mode(self) -> Iterator[None]:
        if sys.platform == "win32" or self._line_mode is None:
            yield
            return
        import termios

        key_mode = termios.tcgetattr(sys.stdin)
        termios.tcsetattr(sys.stdin, termios.TCSANOW, self._line_mode)
        try:
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSANOW, key_mode)

    @property
    def width(self) -> int:
        return max(min(shutil.get_terminal_size().columns - 1, _MAX_WIDTH), _MIN_WIDTH)

    def _apply_style(self, text: str, **style: Any) -> str:
        return click.style(text, **style) if self._has_color and style else text

    def write_heading(self, heading: str) -> None:
        print(f"\n{self._apply_style(f'── {heading} '.ljust(self.width, '─'), bold=True)}")

    def write(
        self, text: str = "", label: str = "", highlighted: Collection[int] = (), **style: Any
    ) -> None:
        """Print a paragraph with `label` as its hanging indent. `highlighted` are word indexes."""
        rows: list[list[str]] = [[]]
        remaining = width = self.width - len(label)
        for index, word in enumerate(filter(None, sanitize_line(text).split(" "))):
            if index in highlighted and not self._has_color:
                word = "[" * (index - 1 not in highlighted) + word
                word += "]" * (index + 1 not in highlighted)
            if rows[-1] and _measure_width(word) > remaining:
                rows.append([])
                remaining = width
            remaining -= _measure_width(word) + 1
            emphasis: dict[str, Any] = {"fg": "magenta", "bold": True, "underline": True}
            rows[-1].append(
                self._apply_style(word, **(emphasis if index in highlighted else style))
            )
        body = f"\n{' ' * len(label)}".join(" ".join(row) for row in rows)
        print(f"{self._apply_style(label, bold=True) if label.strip() else label}{body}")

    def write_menu(self, entries: Collection[tuple[str, str]]) -> None:
        """Print each key with its label. No entry is broken across lines."""
        row, used_width = "", 0
        for key, label in entries:
            length = len(key) + len(label) + 3
            if row and used_width + length > self.width:
                print(row.rstrip())
                row, used_width = "", 0
            row += f"{self._apply_style(f'[{key}]', fg='cyan', bold=True)} {label}  "
            used_width += length + 2
        print(row.rstrip())

    def read_number(self, prompt: str, minimum: int, maximum: int) -> int:
        """Read a line with a number. Raise UsageError if it is not in the range."""
        text = self.read_line(prompt)
        if not (text.isdecimal() and len(text) < 9 and minimum <= int(text) <= maximum):
            raise UsageError(
                f"Nothing was done: {text!r} is not a number from {minimum} to {maximum}."
            )
        return int(text)

    def read_choice(self, count: int) -> int:
        """Read one key from 1 to `count`, and return its index. Raise UsageError for any other."""
        self.write_menu([("1" if count == 1 else f"1-{count}", "take it"), ("other key", "cancel")])
        keys = [str(number) for number in range(1, count + 1)]
        if (key := self.read_key()) not in keys:
            raise UsageError("Nothing was changed.")
        return int(key) - 1

    def report_unknown_key(self, key: str) -> None:
        if not key.isascii():
            self.write("Switch the keyboard to English: the keys are Latin letters.")
        elif not key.isspace():
            self.write(f"{key!r} is not one of the keys.")
