"""Contrast sets, modality markers and content stems: the classes of a single term."""

from enum import StrEnum
from typing import NamedTuple

from newsmerge.lang.base import Language
from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.grammar import is_future
from newsmerge.lang.hi.terms import load_reporting_words
from newsmerge.lang.hi.units import load_units
from newsmerge.lang.word_lists import load_word_list

_GRAMMATICAL_MARKERS = ("not", "denied", "may", "if", "alleged", "claimed", "without", "asked")


class ContrastType(StrEnum):
    """The sections of `contrasts.txt`."""

    EITHER = "either"
    SCALE = "scale"
    DAY = "day"
    TIME = "time"
    LEVEL = "level"
    THING = "thing"


OPPOSED = (ContrastType.EITHER, ContrastType.SCALE)


class ContrastSetEntry(NamedTuple):
    """One member of a contrast set."""

    contrast_type: ContrastType
    group: int
    """The number of the set."""
    value: int
    """The position of the member in the set."""

    @property
    def opposite(self) -> "ContrastSetEntry":
        """The other member of a pair of opposites."""
        return ContrastSetEntry(self.contrast_type, self.group, 1 - self.value)


class TermClasses:
    """The classes of terms. Get the instance with `language.get_resource(TermClasses)`."""

    def __init__(self, language: Language) -> None:
        self.contrasts = _load_contrast_entries(language)
        self.contrast_terms = frozenset(self.contrasts)
        self.opposite_terms = frozenset(
            term
            for term, entries in self.contrasts.items()
            if any(entry.contrast_type in OPPOSED for entry in entries)
        )
        self.recurring_terms = language.get_terms("recurring_topics")
        self.generic_terms = language.get_terms("generic_words")
        self._markers = {
            term: marker
            for marker in load_word_list("modality_markers")
            if marker != "not"
            for term in language.get_terms("modality_markers", marker)
        }
        self._markers |= dict.fromkeys(language.get_words("modality_markers", "not"), "not")
        self._markers["?"] = "asked"
        self._non_content = language.function_words.union(
            load_reporting_words(),
            load_units(),
            self.generic_terms,
            ",;:()",
            (term for term, marker in self._markers.items() if marker in _GRAMMATICAL_MARKERS),
        )
        self._stem = language.stem
        self.get_marker = memoize(self._find_marker)
        """Return the modality marker of a term, such as "not" or "may", or else ""."""
        self.get_content_stem = memoize(self._find_content_stem)
        """Return the stem of a content word, or else ""."""

    def _find_marker(self, term: str) -> str:
        return self._markers.get(term) or ("will" if is_future(term) else "")

    def _find_content_stem(self, term: str) -> str:
        return "" if term in self._non_content or term[-1].isdigit() else self._stem(term)


def _load_contrast_entries(language: Language) -> dict[str, list[ContrastSetEntry]]:
    entries: dict[str, list[ContrastSetEntry]] = {}
    contrast_sets = [
        (contrast_type, members)
        for contrast_type in ContrastType
        for members in language.get_groups("contrasts", contrast_type)
    ]
    for group, (contrast_type, members) in enumerate(contrast_sets):
        # छात्रों is a form of both छात्र and छात्रा, and belongs to the first that is listed.
        assigned: set[str] = set()
        for value, member in enumerate(members):
            for term in language.build_term_set(member.split("/")) - assigned:
                entries.setdefault(term, []).append(ContrastSetEntry(contrast_type, group, value))
                assigned.add(term)
    return entries
