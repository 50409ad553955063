"""The quantities of a sentence: value, unit, bound and counted noun."""

from collections.abc import Sequence
from enum import StrEnum
from math import inf, isclose
from typing import NamedTuple

from newsmerge.lang.base import Language
from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.calendar import load_month_tokens
from newsmerge.lang.hi.numerals import O_CLOCK, ORDINAL, format_number, parse_number_word
from newsmerge.lang.hi.particles import ALSO, FROM, OF_OBLIQUE
from newsmerge.lang.hi.units import load_bounds, load_units

PEOPLE = "people"
"""The `counted_noun` of any count of people."""

_APPROXIMATION_MARGIN = 0.1
_CONVERSION_MARGIN = 0.015
_MAX_ROUNDING_ERROR = 0.03
_MAX_RANGE_RATIO = 5
_YEARS = frozenset(range(1800, 2101))
_FIRST_BARE_YEAR = 1947
"""A smaller number is a year only after the word for "year"."""
_PADDING = [""] * 8


class Bound(StrEnum):
    EXACT = "exact"
    ABOUT = "about"
    OVER = "over"
    UNDER = "under"


class Measure(StrEnum):
    """The measures that the code distinguishes. The unit list defines the others."""

    COUNT = "count"
    ORDINAL = "ordinal"
    CLOCK = "clock"
    DATE = "date"
    YEAR = "year"
    AGE = "age"
    MONEY = "money"


_DISCRETE_MEASURES = frozenset([Measure.DATE, Measure.YEAR, Measure.ORDINAL])


class Quantity(NamedTuple):
    low: float
    high: float
    """Greater than `low` in a range such as "30 से 40"."""
    measure: str
    """A `Measure`, or the dimension of `unit`, such as "length"."""
    unit: str
    """The unit or month that follows the number, or ""."""
    bound: Bound
    start: int
    end: int
    """`start` and `end` are the term indexes of the number and its unit."""
    counted_noun: str = ""
    """For a count, `PEOPLE` or the stem of the noun that it counts. Otherwise ""."""

    def __str__(self) -> str:
        format_value = _format_clock_time if self.measure == Measure.CLOCK else format_number
        values = "-".join(map(format_value, dict.fromkeys((self.low, self.high))))
        prefix = "" if self.bound is Bound.EXACT else f"{self.bound} "
        return f"{prefix}{values} {self.unit}".strip()

    @property
    def size(self) -> float:
        """The size of `unit`, in the base unit of its measure."""
        return load_units()[self.unit][1] if self.unit in load_units() else 1

    def equals(self, other: "Quantity") -> bool:
        """Return True if both are the same amount, after unit conversion."""
        if self.measure == Measure.CLOCK == other.measure:
            return self.low % 12 == other.low % 12 and self.high % 12 == other.high % 12
        if self.unit == other.unit or self.measure != other.measure:
            return self.low == other.low and self.high == other.high
        ratio = other.size / self.size
        pairs = (self.low, other.low * ratio), (self.high, other.high * ratio)
        return all(isclose(*pair, rel_tol=_CONVERSION_MARGIN) for pair in pairs)

    def includes(self, other: "Quantity") -> bool:
        """Return True if `other` may be a more exact form of this: करीब 100 includes 98."""
        if self.equals(other):
            return True
        ratio = other.size / self.size if self.measure == other.measure else 1
        low, high = self._get_interval(other)
        return low <= other.low * ratio and other.high * ratio <= high

    def is_compatible(self, other: "Quantity") -> bool:
        """Return True if both can be true of one thing."""
        if self.includes(other) or other.includes(self):
            return True
        if any(item.bound is Bound.EXACT and item.low == item.high for item in (self, other)):
            return False
        ratio = other.size / self.size if self.measure == other.measure else 1
        (low, high), (other_low, other_high) = self._get_interval(other), other._get_interval(self)
        return low <= other_high * ratio and other_low * ratio <= high

    def _get_interval(self, other: "Quantity") -> tuple[float, float]:
        """Return the lowest and highest values that this allows, when compared with `other`."""
        if self.bound is Bound.OVER:
            return self.low, inf
        if self.bound is Bound.UNDER:
            return -inf, self.high
        if self.measure == Measure.CLOCK:
            margin = 0.5 if self.bound is Bound.ABOUT else 0.0
        elif self.measure in _DISCRETE_MEASURES:
            margin = 0
        elif self.bound is Bound.ABOUT:
            margin = max(_APPROXIMATION_MARGIN * abs(self.high), self._get_rounding_error(other))
        else:
            margin = self._get_rounding_error(other)
        return self.low - margin, self.high + margin

    def _get_rounding_error(self, other: "Quantity") -> float:
        """Return the possible rounding error of this value, or 0 unless `other` is more precise."""
        digits = format_number(abs(self.high))
        if "." in digits:
            step = 10.0 ** -len(digits.partition(".")[2])
        else:
            step = 10.0 ** (len(digits) - len(digits.rstrip("0"))) if self.high >= 1000 else 1
        step_count = other.high / step
        is_more_precise = other.unit != self.unit or abs(step_count - round(step_count)) > 1e-6
        return min(step * 0.999, _MAX_ROUNDING_ERROR * abs(self.high)) if is_more_precise else 0


def _format_clock_time(hours: float) -> str:
    return "{}:{:02}".format(*divmod(round(hours * 60), 60))


@memoize
def _parse_value(term: str) -> float | None:
    """Return the value of a number or a clock time, or None for any other term."""
    if not term[-1:].isdigit():
        return None
    hour, colon, minute = term.partition(":")
    if colon and hour.isdecimal() and minute.isdecimal() and len(term) <= len("00:00"):
        return int(hour) + int(minute) / 60
    return parse_number_word(term)


class _QuantityParser:
    def __init__(self, language: Language) -> None:
        self._stem = language.stem
        self._function_words = language.function_words
        self._range_links = language.get_words("quantities", "range_links")
        self._at_least = language.get_words("quantities", "at_least")
        self._year = language.get_words("quantities", "year")
        self._bounds = {
            word: Bound(name) for name, words in load_bounds().items() for word in words
        }
        self._approximations = load_bounds()[Bound.ABOUT]
        self._fillers = language.get_words("quantities", "fillers").union(self._bounds)
        self._adjectives = language.get_terms("quantities", "adjectives")
        self._people = language.get_terms("quantities", "people")

    def parse_quantity(self, terms: list[str], start: int, low: float) -> Quantity:
        """Return the quantity whose first number, `low`, is at index `start` of padded `terms`."""
        end = start + 2 + (terms[start + 1] in self._range_links)
        high = _parse_value(terms[end - 1])
        if high is None or not _is_range(low, high, terms[end]):
            end, high = start + 1, low
        # The unit may follow a bound: "50 से अधिक किलो".
        is_unit_deferred = terms[end] == FROM and terms[end + 1] in self._bounds
        unit = terms[end + 2] if is_unit_deferred else terms[end]
        if unit in load_units():
            measure = load_units()[unit][0]
        elif unit in load_month_tokens() and high <= 31:
            measure = Measure.DATE
        elif unit == ORDINAL:
            measure = Measure.ORDINAL
        elif ":" in terms[start]:
            measure, unit = Measure.CLOCK, ""
        else:
            is_bare_year = low >= _FIRST_BARE_YEAR and low % 100 != 0
            is_year = low in _YEARS and (is_bare_year or terms[start - 1] in self._year)
            measure, unit = Measure.YEAR if is_year else Measure.COUNT, ""
        end += bool(unit) and not is_unit_deferred
        return Quantity(
            low,
            high,
            measure,
            "" if unit in (ORDINAL, O_CLOCK) else unit,
            self._parse_bound(terms, start, end, measure),
            start,
            end,
            self._find_counted_noun(terms, end) if measure == Measure.COUNT else "",
        )

    def _parse_bound(self, terms: list[str], start: int, end: int, measure: str) -> Bound:
        if terms[start - 1] in self._at_least:
            return Bound.OVER
        has_suffix = terms[end] in (FROM, OF_OBLIQUE) and measure not in _DISCRETE_MEASURES
        if has_suffix and (bound := self._bounds.get(terms[end + 1 + (terms[end + 1] == ALSO)])):
            return bound
        is_exact = self._approximations.isdisjoint(terms[max(start - 2, 0) : start])
        return Bound.EXACT if is_exact else Bound.ABOUT

    def _find_counted_noun(self, terms: list[str], index: int) -> str:
        while terms[index] in self._fillers:
            index += 1
        if terms[index] in self._adjectives and self._is_noun(terms[index + 1]):
            index += 1
        noun = terms[index]
        if noun in self._people:
            return PEOPLE
        return self._stem(noun) if self._is_noun(noun) else ""

    def _is_noun(self, term: str) -> bool:
        return term[:1].isalpha() and term not in self._function_words


def _is_range(low: float, high: float, unit: str) -> bool:
    return 0 <= low < high and (
        high <= _MAX_RANGE_RATIO * max(low, 2) or unit in load_month_tokens()
    )


def extract_quantities(terms: Sequence[str], language: Language) -> list[Quantity]:
    """Return the quantities among `terms`, in order."""
    values = list(map(_parse_value, terms))
    if values.count(None) == len(values):
        return []
    parser = language.get_resource(_QuantityParser)
    padded_terms = [*terms, *_PADDING]
    quantities: list[Quantity] = []
    for index, value in enumerate(values):
        if value is not None and (not quantities or index >= quantities[-1].end):
            quantities.append(parser.parse_quantity(padded_terms, index, value))
    return quantities
