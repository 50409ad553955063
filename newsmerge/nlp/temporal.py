"""The day that a sentence is about, and whether it is a forecast."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from enum import Enum, auto
from typing import NamedTuple

from newsmerge.lang.base import Language
from newsmerge.lang.hi.grammar import is_future
from newsmerge.lang.hi.particles import (
    FOR,
    NOW,
    OBLIQUE_INFINITIVE_ENDING,
    PAST_AUXILIARIES,
    PRESENT_AUXILIARIES,
    THAT,
    UNTIL,
)
from newsmerge.nlp.lexicon import Lexicon

_MAX_FORECAST_DAYS = 7
"""An event at a later date is an announcement, which no report supersedes."""
_MAX_ORDER_DAYS = 4
"""A weekday in an order or a warning is in the future if it is at most this many days ahead."""
_DATE_WINDOW = 4
"""A weekday or a relative time within this many words of a date denotes that date."""
_PREDICATE_LENGTH = 5


class Tense(Enum):
    PAST = auto()
    ORDER = auto()
    """An order or a warning, issued in the past for a day to come."""
    FUTURE = auto()


class TimeReference(NamedTuple):
    day: date | None = None
    relative_time: str | None = None
    is_forecast: bool = False


NO_TIME = TimeReference()
_UNDATED_FORECAST = TimeReference(is_forecast=True)


class TimeParser:
    def __init__(self, language: Language) -> None:
        self._lexicon = lexicon = language.get_resource(Lexicon)
        self._words = words = lexicon.time
        self._months, self._weekdays = lexicon.months, lexicon.weekdays
        self._calendar_words = frozenset([*self._months, *self._weekdays])
        self._day_offsets = {
            word: offset for offset, (word,) in enumerate(words.day_offsets.spelling)
        }
        self._today = next(iter(self._day_offsets))
        self._sequence_words = words.next | words.previous
        self._relative_words = self._sequence_words | words.relative.first_words
        self._triggers = self._calendar_words.union(
            self._relative_words, words.expectations, words.possibility, words.imminence
        )
        self._future_topics = words.forecast_topics | words.trends

    def parse_time(self, words: list[str], today: date | None) -> TimeReference:
        """Return the time of a sentence that was published on `today`."""
        if self._triggers.isdisjoint(words):
            return NO_TIME
        is_expected = self._is_expected(words)
        has_calendar_word = not self._calendar_words.isdisjoint(words)
        relative_time = None
        if not self._relative_words.isdisjoint(words):
            relative_time = self._find_relative_time(words)
        if not has_calendar_word and not relative_time:
            return _UNDATED_FORECAST if is_expected else NO_TIME
        tense = Tense.FUTURE if is_expected else self._get_tense(words)
        days = set(self._iter_stated_days(words, today, tense)) if has_calendar_word else set()
        if relative_time and (not days or relative_time in self._day_offsets):
            days.add(today and self._resolve_relative_time(words, relative_time, today, tense))
        else:
            relative_time = None
        day = next(iter(days)) if len(days) == 1 else None
        is_distant = today and day and (day - today).days > _MAX_FORECAST_DAYS
        is_forecast = is_expected or (tense is Tense.FUTURE and bool(days) and not is_distant)
        return TimeReference(day, relative_time, is_forecast)

    def can_inherit_day(
        self,
        words: list[str],
        time: TimeReference,
        previous_words: list[str],
        previous_time: TimeReference,
    ) -> bool:
        """Return True if a sentence has no time of its own, and the previous sentence's tense."""
        if time.day or time.relative_time or UNTIL in previous_words:
            return False
        if not (
            self._calendar_words.isdisjoint(words) and self._words.other_days.isdisjoint(words)
        ):
            return False
        return self._is_ahead(words, time) == self._is_ahead(previous_words, previous_time)

    def _is_ahead(self, words: list[str], time: TimeReference) -> bool:
        return (
            time.is_forecast or is_future(words[-1]) or not self._words.warnings.isdisjoint(words)
        )

    def _get_tense(self, words: list[str]) -> Tense:
        if is_future(words[-1]):
            return Tense.FUTURE
        is_order = words[-1] in PRESENT_AUXILIARIES and (
            FOR in words or UNTIL in words or not self._words.warnings.isdisjoint(words)
        )
        return Tense.ORDER if is_order else Tense.PAST

    def _is_expected(self, words: list[str]) -> bool:
        """Return True for "मिल सकती है", "होने की संभावना है", "होने वाली है" and the like."""
        if len(words) < 3 or words[-1] in PAST_AUXILIARIES:
            return False
        time = self._words
        if words[-1] in PRESENT_AUXILIARIES:
            verb, modal = words[-3], words[-2]
            if modal in time.possibility:
                if verb in time.passive:
                    # "किया जा सकता है" states what is allowed, unless it is about one day.
                    has_day = self._today in words or not self._weekdays.keys().isdisjoint(words)
                    return has_day and UNTIL not in words
                return not time.abilities.match_prefix(words, len(words) - 3)
            if verb in time.passive and len(words) > 3:
                verb, modal = words[-4], verb
            if modal in time.imminence and verb.endswith(OBLIQUE_INFINITIVE_ENDING):
                return verb not in self._lexicon.locations.residence
        predicate = words[-_PREDICATE_LENGTH:]
        if time.expectations.isdisjoint(predicate):
            return False
        if time.fears.isdisjoint(predicate):
            return time.excess.isdisjoint(predicate[1:])
        has_deadline = (
            UNTIL in words and NOW not in words and not self._calendar_words.isdisjoint(words)
        )
        is_ahead = has_deadline or not self._future_topics.isdisjoint(words)
        return is_ahead and time.past_outcomes.isdisjoint(words[-8:])

    def _iter_stated_days(
        self, words: list[str], today: date | None, tense: Tense
    ) -> Iterator[date | None]:
        """Yield each date, and each weekday with no date beside it. None is an unknown day."""
        indexes = [index for index, word in enumerate(words) if word in self._calendar_words]
        month_indexes = [
            index
            for index in indexes
            if words[index] in self._months and index and words[index - 1].isdecimal()
        ]
        for index in month_indexes:
            yield self._parse_date(words, index, today)
            range_start = index - 2 - (words[index - 2] in self._words.range_links)
            if range_start >= 0 and words[range_start].isdecimal():
                yield None
        for index in indexes:
            is_comparison = not self._words.comparisons.isdisjoint(words[index + 2 : index + 3])
            if words[index] not in self._weekdays or is_comparison:
                continue
            if today is None or (index and words[index - 1] in self._words.every):
                yield None
            elif all(abs(index - month_index) > _DATE_WINDOW for month_index in month_indexes):
                yield self._resolve_weekday(words, index, today, tense)

    def _parse_date(self, words: list[str], month_index: int, today: date | None) -> date | None:
        """Return the date at `month_index`. With no year, it is the one nearest to `today`."""
        next_word = words[month_index + 1] if month_index + 1 < len(words) else ""
        if len(next_word) == len("2000") and next_word.isdecimal():
            years = [int(next_word)]
        else:
            years = [today.year - 1, today.year, today.year + 1] if today else []
        month, day_number = self._months[words[month_index]], int(words[month_index - 1][:3])
        days = []
        for year in years:
            with suppress(ValueError):
                days.append(date(year, month, day_number))
        return min(days, key=lambda day: abs(day - (today or day)), default=None)

    def _resolve_weekday(
        self, words: list[str], index: int, today: date, tense: Tense
    ) -> date | None:
        days_ahead = (self._weekdays[words[index]] - today.weekday()) % 7
        modifier = words[index - 1] if index else ""
        if modifier in self._words.next:
            return today + timedelta(days_ahead or 7)
        if modifier in self._words.previous:
            return today + timedelta(days_ahead - 7)
        if tense is Tense.FUTURE and days_ahead == 6:
            # It is yesterday in "रविवार को कहा कि बारिश होगी". Otherwise the article may be late.
            return today - timedelta(1) if THAT in words else None
        max_days_ahead = {Tense.PAST: 0, Tense.ORDER: _MAX_ORDER_DAYS, Tense.FUTURE: 6}[tense]
        return today + timedelta(days_ahead if days_ahead <= max_days_ahead else days_ahead - 7)

    def _find_relative_time(self, words: list[str]) -> str | None:
        """Return an expression such as "आज" or "अगले 24 घंटों" that has no date beside it."""
        time = self._words
        if (span := time.relative.find_first(words)) and not time.idioms.match_prefix(
            words, span[0]
        ):
            start, end = span
            if self._calendar_words.isdisjoint(words[max(0, start - 2) : end + _DATE_WINDOW]):
                return time.relative.spelling[tuple(words[start:end])]
            return None
        if self._sequence_words.isdisjoint(words):
            return None
        for start, word in enumerate(words):
            if word in self._sequence_words:
                for end in range(start + 2, min(start + 5, len(words))):
                    if words[end] in time.durations:
                        return " ".join(words[start : end + 1])
        return None

    def _resolve_relative_time(
        self, words: list[str], expression: str, today: date, tense: Tense
    ) -> date | None:
        first_word = expression.partition(" ")[0]
        if first_word in self._words.last_night:
            return today - timedelta(1)
        offset = self._day_offsets.get(first_word)
        if offset is None or len(self._day_offsets.keys() & words) > 1:
            return None
        if tense is not Tense.PAST or offset == 0:
            return today + timedelta(offset)
        is_ongoing = words[-1] in PRESENT_AUXILIARIES and words[-2] in self._words.ongoing
        return None if is_ongoing else today - timedelta(offset)
