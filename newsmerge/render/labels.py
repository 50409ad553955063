"""The words that newsmerge adds to a page, in Hindi or English, independent of the locale."""

import tomllib
from datetime import date, datetime, time
from pathlib import Path

ASSETS_DIRECTORY = Path(__file__).resolve().parent / "assets"


def has_time_of_day(timestamp: datetime) -> bool:
    """Return False for midnight, which is how a date without a time is stored."""
    return timestamp.time() != time.min


class Labels:
    def __init__(self, language: str) -> None:
        self.language = language
        label_file = ASSETS_DIRECTORY / "labels.toml"
        self._labels = tomllib.loads(label_file.read_text(encoding="utf-8"))[language]
        self._months = self["months"].split()

    def __getitem__(self, name: str) -> str:
        return str(self._labels[name])

    def format_count(self, name: str, count: int) -> str:
        return str(self._labels[name][count != 1]).format(f"{count:,}")

    def get_name(self, group: str, key: str) -> str:
        """Return the display name of `key` in a group such as "section", or `key` itself."""
        return str(self._labels[group].get(key, key))

    def format_day(self, day: date, with_year: bool = True) -> str:
        return f"{day.day} {self._months[day.month - 1]}" + (f" {day.year}" if with_year else "")

    def format_timestamp(self, timestamp: datetime, with_year: bool) -> str:
        time_of_day = f", {timestamp:%H:%M}" if has_time_of_day(timestamp) else ""
        return self.format_day(timestamp, with_year) + time_of_day

    def format_period(self, first_day: date, last_day: date) -> str:
        if first_day == last_day:
            return f"{self['weekdays'].split()[last_day.weekday()]}, {self.format_day(last_day)}"
        if first_day.replace(day=1) == last_day.replace(day=1):
            return f"{first_day.day}–{self.format_day(last_day)}"
        start = self.format_day(first_day, with_year=first_day.year != last_day.year)
        return f"{start} – {self.format_day(last_day)}"
