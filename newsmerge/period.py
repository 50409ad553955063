"""Parsing of days and periods, and their conversion to Unix timestamps."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from newsmerge.errors import InputError, UsageError

Day = date | str

SECONDS_PER_DAY = 86_400

_DAY_OFFSETS = {"today": 0, "आज": 0, "yesterday": 1, "कल": 1}
_DAY_COUNT = re.compile(r"([1-9]\d{0,3}) ?([dw])")
_HOUR_COUNT = re.compile(r"([1-9]\d{0,4}) ?h(?:rs?|ours?)?")
_MAX_TIMESTAMP = 2**40


def parse_day(day: Day, zone: tzinfo) -> date:
    """Return the date that `day` names in `zone`. For "3d", this is the first of the three days.

    Raises:
        UsageError: `day` is not a date or a recognised string.
    """
    if isinstance(day, datetime):
        return day.astimezone(zone).date() if day.tzinfo else day.date()
    if isinstance(day, date):
        return day
    message = f"{day!r} is not a day. Write 2026-07-28, 28-07-2026, today, yesterday or 3d."
    if not isinstance(day, str):
        raise UsageError(message)
    text, today = day.strip().lower(), datetime.now(zone).date()
    if text in _DAY_OFFSETS:
        return today - timedelta(_DAY_OFFSETS[text])
    if match := _DAY_COUNT.fullmatch(text):
        return today - timedelta(int(match[1]) * (7 if match[2] == "w" else 1) - 1)
    from newsmerge.lang.hi.datetime_parser import parse_date

    try:
        return parse_date(day, zone).astimezone(zone).date()
    except InputError as error:
        raise UsageError(message) from error


def get_local_day(timestamp: int, zone: tzinfo) -> date:
    return datetime.fromtimestamp(timestamp, zone).date()


@dataclass(frozen=True, slots=True)
class Period:
    """A range of days, both included. None leaves that end open."""

    first: date | None = None
    last: date | None = None
    start_timestamp: int | None = None
    """Set if the period starts during the day `first` and not at its midnight."""

    @property
    def is_open(self) -> bool:
        return self.first is None and self.last is None

    def get_timestamps(self, zone: tzinfo) -> range:
        start, end = -_MAX_TIMESTAMP, _MAX_TIMESTAMP
        if self.start_timestamp is not None:
            start = self.start_timestamp
        elif self.first:
            start = int(datetime.combine(self.first, time.min, zone).timestamp())
        if self.last:
            end = int(datetime.combine(self.last, time(23, 59, 59), zone).timestamp())
        return range(start, end + 1)


def parse_period(
    zone: tzinfo, date: Day | None = None, since: Day | None = None, until: Day | None = None
) -> Period:
    """Return the period of one `date`, or from `since` to `until`. `since` may also be "24h".

    Raises:
        UsageError: A day cannot be parsed, or the arguments contradict each other.
    """
    start_timestamp = None
    if date is not None:
        if since is not None or until is not None:
            raise UsageError("`date` is one day, and cannot go with `since` or `until`.")
        since = until = date
    elif isinstance(since, str) and (match := _HOUR_COUNT.fullmatch(since.strip().lower())):
        start_timestamp = int(datetime.now(zone).timestamp()) - int(match[1]) * 3600
        since = get_local_day(start_timestamp, zone)
    first, last = (None if day is None else parse_day(day, zone) for day in (since, until))
    if first and last and first > last:
        raise UsageError(f"`since` {first} is after `until` {last}.")
    return Period(first, last, start_timestamp)
