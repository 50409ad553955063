"""Month and weekday names."""

from functools import cache

from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.lang.word_lists import load_groups


def get_month_name(month: int) -> str:
    """Return the standard spelling of `month`, where January is 1."""
    return load_groups("calendar", "months")[month - 1][0]


def get_weekday_name(weekday: int) -> str:
    """Return the standard spelling of `weekday`, where Monday is 0."""
    return load_groups("calendar", "weekdays")[weekday][0]


@cache
def load_month_tokens() -> tuple[str, ...]:
    """Return the token of each month's standard spelling, January first."""
    return tuple(normalize_text(group[0]) for group in load_groups("calendar", "months"))


@cache
def load_month_numbers(include_abbreviations: bool = False) -> dict[str, int]:
    """Map month tokens to 1-12. Abbreviations such as नव are other words in running text."""
    abbreviations = _number_groups("month abbreviations", 1) if include_abbreviations else {}
    return _number_groups("months", 1) | abbreviations


@cache
def load_weekday_numbers() -> dict[str, int]:
    """Map weekday tokens to 0-6, where Monday is 0."""
    return _number_groups("weekdays", 0)


def _number_groups(section: str, start: int) -> dict[str, int]:
    groups = enumerate(load_groups("calendar", section), start)
    return {normalize_text(name): number for number, names in groups for name in names}
