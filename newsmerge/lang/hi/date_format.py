"""Format dates and times in Hindi."""

import re
from datetime import date, datetime

from newsmerge.lang.hi.calendar import get_month_name, get_weekday_name

_RELATIVE_DAY = re.compile(
    r"(?<![\u0900-\u0963])(?:आज|कल|परसों|बीती(?= (?:देर )?(?:रात|शाम)))(?![\u0900-\u0963])"
)


def format_day(day: date) -> str:
    return f"{day.day} {get_month_name(day.month)}"


def format_timestamp(timestamp: datetime) -> str:
    """Format the day and time. Midnight means that the time is unknown, and is omitted."""
    clock = f", {timestamp:%H:%M}" if timestamp.hour or timestamp.minute else ""
    return format_day(timestamp) + clock


def format_weekday(day: date) -> str:
    return get_weekday_name(day.weekday())


def replace_relative_day(text: str, label: str) -> str:
    """Replace आज or कल with the date `label`, if `text` has exactly one. For comparison only."""
    result, match_count = _RELATIVE_DAY.subn(f"{label} को", text)
    return result if match_count == 1 else text
