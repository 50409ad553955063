"""Match lists of phrases against tokens."""

from collections.abc import Iterable, Sequence
from itertools import compress, count

from newsmerge.lang.hi.tokenizer import tokenize_words


class PhraseMatcher:
    def __init__(self, phrases: Iterable[str]) -> None:
        spellings = {tuple(tokenize_words(phrase)): phrase for phrase in phrases}
        self.spelling = spellings
        """Maps the tokens of each phrase to its spelling in the word list."""
        self.first_words = frozenset(phrase[0] for phrase in spellings)
        self.lasts = frozenset(phrase[-1] for phrase in spellings)
        self._sizes: dict[str, list[int]] = {}
        for first, size in sorted({(phrase[0], len(phrase)) for phrase in spellings}, reverse=True):
            self._sizes.setdefault(first, []).append(size)
        self._max_length = max(map(len, spellings))

    def is_all(self, tokens: Sequence[str]) -> bool:
        """Return True if `tokens` is exactly one phrase."""
        return len(tokens) <= self._max_length and tuple(tokens) in self.spelling

    def match_prefix(self, tokens: Sequence[str], start: int = 0) -> int:
        """Return the length of the longest phrase that starts at index `start`, or 0."""
        if start < len(tokens):
            for size in self._sizes.get(tokens[start], ()):
                if (
                    start + size <= len(tokens)
                    and tuple(tokens[start : start + size]) in self.spelling
                ):
                    return size
        return 0

    def match_suffix(self, tokens: Sequence[str]) -> int:
        """Return the length of the longest phrase that ends `tokens`, or 0."""
        if tokens and tokens[-1] in self.lasts:
            for size in range(min(self._max_length, len(tokens)), 0, -1):
                if tuple(tokens[-size:]) in self.spelling:
                    return size
        return 0

    def find_first(self, tokens: Sequence[str]) -> tuple[int, int] | None:
        """Return the start and end indexes of the first phrase in `tokens`, or None."""
        if not self.first_words.isdisjoint(tokens):
            for start in compress(count(), map(self.first_words.__contains__, tokens)):
                if size := self.match_prefix(tokens, start):
                    return start, start + size
        return None
