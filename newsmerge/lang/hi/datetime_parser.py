"""Parse dates as Indian publishers write them.

General parsers misread this input: feedparser reads IST as UTC and dateparser as +02:00, and
`04-03-2025` becomes 2004 or April. Here IST is +05:30, the day precedes the month, and a date
without a zone is in the zone that the caller gives.
"""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo

from newsmerge.errors import InputError
from newsmerge.lang.hi.calendar import load_month_numbers
from newsmerge.lang.hi.normalization import normalize_word
from newsmerge.lang.hi.numerals import load_numerals
from newsmerge.lang.word_lists import load_groups

_MAX_LENGTH = 200
_YEARS = range(1900, 2100)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_CHARACTER_FOLDS = str.maketrans(
    "०१२३४५६७८९−–—‐", "0123456789----", "\u200b\u200c\u200d\u200e\u200f\ufeff"
)

_WORD = re.compile("[a-z]+|[\u0900-\u0963]+")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:[t ]?(\d\d)(\d\d)(\d\d)?)?(?!\d)")
_NUMERIC_DAY = re.compile(
    r"(?<![\d:])(\d{4}|\d\d?) ?([-/.\\_]) ?(\d\d?) ?\2 ?(\d{4}|\d\d?)(?![\d:])"
)
_CLOCK = re.compile(r"(?<!\d)(\d\d?) ?: ?(\d\d?)(?::(\d\d?)(?:\.(\d{1,9}))?)?(?!\d)")
_DOTTED_CLOCK = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d)(?:\.(\d\d)())?(?!\d|\.\d)")
_MILITARY_CLOCK = re.compile(r"(?<!\d)(\d\d)(\d\d)()() ?(?:hrs|hours)")
_SPOKEN_CLOCK = re.compile(
    r"(?:(सवा|साढ\S?े|पौने) )?(?<!\d)(\d\d?|[\u0900-\u0963]+) ?"
    r"(?:बज ?कर ?(\d\d?)(?: ?मिनट)?|बजे|(?=[ap]m\b))"
)
_OFFSET = re.compile(r"(?:^|(?<=[a-z ]))([+-]) ?(\d\d?)(?:[:.]?(\d\d))?(?![\d/-])")


def parse_date(text: str, zone: tzinfo, month_first: bool = False) -> datetime:
    """Return the timezone-aware timestamp in `text`.

    Args:
        text: A date, with or without a time, in Hindi or English.
        zone: The zone of a date that names none.
        month_first: Read an ambiguous date such as 03/04/2025 with the month first.

    Raises:
        InputError: The date is invalid, relative ("yesterday") or has no year.
    """
    timestamp = None
    if text[4:5] == "-" and text[10:11] in "T " and text[13:14] in ":":
        with suppress(ValueError):
            timestamp = datetime.fromisoformat(text)
    try:
        timestamp = timestamp or _parse_free_text(text, month_first)
        if timestamp.year not in _YEARS or timestamp == _UNIX_EPOCH:
            raise ValueError("it is a placeholder, or its year is not between 1900 and 2099")
    except (ValueError, OverflowError) as error:
        raise InputError(f"cannot read the date {text[:60]!r}: {error}") from None
    return timestamp if timestamp.tzinfo else timestamp.replace(tzinfo=zone)


def find_possible_orders(text: str) -> set[str]:
    """Return which of `day` and `month` may be first in a date such as 03/04/2025."""
    match = _NUMERIC_DAY.match(text.strip().translate(_CHARACTER_FOLDS))
    if not match or len(match[1]) == 4:
        return set()
    return {order for order, month in (("day", match[3]), ("month", match[1])) if int(month) <= 12}


@cache
def _load_values(section: str) -> dict[str, str]:
    if section == "months":
        months = load_month_numbers(include_abbreviations=True)
        return {token: str(number) for token, number in months.items()}
    if section == "hours":
        cardinals = load_numerals().cardinals
        return {token: str(value) for token, value in cardinals.items() if 1 <= value <= 12}
    groups = load_groups("timestamp_words", section)
    return {normalize_word(word): value for value, *words in groups for word in words}


def _find_values(section: str, text: str) -> list[str]:
    values = _load_values(section)
    return [values[token] for token in map(normalize_word, _WORD.findall(text)) if token in values]


def _parse_free_text(text: str, month_first: bool) -> datetime:
    if len(text) > _MAX_LENGTH:
        raise ValueError(f"it is longer than {_MAX_LENGTH} characters")
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_CHARACTER_FOLDS).lower().split())
    text = re.sub(r"(?<![a-z])([ap])\. ?m\b\.?", r"\1m", _remove_revision_date(text.strip("'\"")))
    text = _COMPACT.sub(_expand_compact_date, text, count=1)
    text = re.sub(r"(?<=\d)ः(?=\d)", ":", text)
    # XML Schema puts an offset after a bare day, and a web form turns "+" into a space.
    text = re.sub(r"^(\d{4}-\d\d-\d\d)(?=\+\d\d:\d\d$)", r"\1 0:00", text)
    text = re.sub(r"(t\d\d:\d\d:\d\d) (?=\d\d:\d\d$)", r"\1+", text)
    if _NUMBER.fullmatch(text):
        return _parse_serial_number(text)

    numeric = _NUMERIC_DAY.search(text)
    before, clock, after = _extract_time(_remove_match(numeric, text))
    zone, after = _extract_zone(after)
    rest = f"{before} {after}"
    if zone is None and (named := _find_values("zones", rest)):
        zone = timezone(timedelta(minutes=int(named[0])))
    numbers = re.findall(r"\d+", rest)
    if numeric and numbers:
        raise ValueError(f"{numbers[0]} is not part of a date or time")
    if numeric:
        day = _build_numeric_date(numeric[1], numeric[3], numeric[4], month_first)
    else:
        day = _build_named_month_date(_find_values("months", rest), numbers, month_first)
    if clock is None:
        return day.replace(tzinfo=zone)
    return day.replace(tzinfo=zone) + _convert_to_24_hours(clock, _find_values("periods", rest))


def _remove_match(match: re.Match[str] | None, text: str) -> str:
    return f"{text[: match.start()]} {text[match.end() :]}" if match else text


def _remove_revision_date(text: str) -> str:
    """Reduce "Published: A | Updated: B" to its first date."""
    for word in _WORD.finditer(text):
        if _find_values("updates", word[0]) and re.search(r"\d{4}", text[: word.start()]):
            return text[: word.start()]
    return text


def _expand_compact_date(match: re.Match[str]) -> str:
    year, month, day, hour, minute, second = match.groups()
    if int(year) not in _YEARS or int(month) > 12:
        return match[0]
    return f"{year}-{month}-{day}" + (f" {hour}:{minute}:{second or 0}" if hour else "")


def _parse_serial_number(text: str) -> datetime:
    """Parse a spreadsheet serial date, Unix seconds or milliseconds, or DDMMYYYY."""
    digits = len(text.partition(".")[0])
    if digits == 5 and 30_000 < float(text) < 70_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86_400))
    if digits in (10, 13):
        return _UNIX_EPOCH + timedelta(seconds=float(text) / 10 ** (digits - 10))
    if digits == len(text) == 8:
        return datetime(int(text[4:]), int(text[2:4]), int(text[:2]))
    raise ValueError("a number alone is not a date")


def _extract_time(text: str) -> tuple[str, timedelta | None, str]:
    """Return the text before the time, the time as written, and the text after it."""
    for pattern in (_CLOCK, _DOTTED_CLOCK, _MILITARY_CLOCK):
        if match := pattern.search(text):
            hour, minute, second = (int(part or 0) for part in match.groups()[:3])
            if minute > 59 or second > 60:
                raise ValueError("the hour or minute is out of range")
            seconds = second + float(f"0.{match[4] or 0}")
            clock = timedelta(hours=hour, minutes=minute, seconds=seconds)
            return text[: match.start()], clock, text[match.end() :]
    if match := _SPOKEN_CLOCK.search(text):
        hours = [match[2]] if match[2].isdigit() else _find_values("hours", match[2])
        if not hours or int(match[3] or 0) > 59:
            raise ValueError("the hour or minute is out of range")
        minutes = int(match[3] or 0) + sum(map(int, _find_values("quarters", match[1] or "")))
        clock = timedelta(hours=float(hours[0]), minutes=minutes)
        return text[: match.start()], clock, text[match.end() :]
    return text, None, ""


def _extract_zone(after_clock: str) -> tuple[tzinfo | None, str]:
    """Return the zone that follows a time, and the remaining text."""
    match = _OFFSET.search(after_clock)
    # In "10:30 - 4 March" the dash is a separator, not a sign.
    if match and (match[1] == "+" or match[3] or not re.search(r"\w", after_clock[match.end() :])):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        if offset > timedelta(hours=14) or int(match[3] or 0) > 59:
            raise ValueError("the UTC offset is not between -14:00 and +14:00")
        return timezone(offset if match[1] == "+" else -offset), _remove_match(match, after_clock)
    if named := re.search(r"[a-z]+/[a-z_]+", after_clock):
        try:
            return ZoneInfo(named[0].title()), _remove_match(named, after_clock)
        except (KeyError, OSError):
            raise ValueError(f"the zone {named[0].title()} is not known") from None
    if following := re.match(r"(?: ?[ap]m\b)?[ (]*([a-z]{2,4})\b", after_clock):
        known = ("zones", "periods", "months", "fillers")
        if not any(_find_values(section, following[1]) for section in known):
            raise ValueError(f"the zone {following[1].upper()} is not known; give its offset")
    return None, after_clock


def _expand_year(year: str) -> int:
    if len(year) not in (2, 4):
        raise ValueError(f"{year} is not a year")
    return int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 70 else 1900)


def _build_numeric_date(first: str, second: str, third: str, month_first: bool) -> datetime:
    if len(first) == 4:
        return datetime(int(first), int(second), int(third))
    day, month = int(first), int(second)
    if month > 12 or (month_first and day <= 12):
        day, month = month, day
    return datetime(_expand_year(third), month, day)


def _build_named_month_date(months: list[str], numbers: list[str], month_first: bool) -> datetime:
    if not months and len(numbers) == 3 and 4 in map(len, numbers):
        return _build_numeric_date(numbers[0], numbers[1], numbers[2], month_first)
    if not months or len(numbers) != 2:
        raise ValueError("it needs one day, one month and one year")
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    # Use the last match: a preceding outlet name may contain a month (जन सत्ता, नव भारत).
    return datetime(_expand_year(year), int(months[-1]), int(day))


def _convert_to_24_hours(clock: timedelta, periods: list[str]) -> timedelta:
    hour = clock // timedelta(hours=1)
    if clock > timedelta(hours=24):
        raise ValueError("the hour or minute is out of range")
    if not periods or hour > 12:
        return clock
    period = min(periods, key=("am", "pm", "night", "day").index)
    is_after_noon = {"am": False, "pm": True, "day": hour % 12 < 7, "night": hour % 12 >= 6}[period]
    return clock % timedelta(hours=12) + timedelta(hours=12 * is_after_noon)
