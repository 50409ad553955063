"""The keyword arguments of listings, digests and merges, and their validation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from newsmerge.errors import UsageError
from newsmerge.model import SECTIONS
from newsmerge.period import Day
from newsmerge.type_checks import check_type


class FilterArguments(TypedDict, total=False):
    date: Day | None
    since: Day | None
    until: Day | None
    topic: str | Iterable[str] | None
    source: str | Iterable[str]
    min_sources: int | None
    top: int | None
    all: bool
    watchlist: str | None
    section: str | Iterable[str]
    story: int | Iterable[int]
    new: bool


class ScorerArguments(TypedDict, total=False):
    method: str | None
    vectors: str | Path | None
    threshold: float | None
    delta: float | None
    semantic_cutoff: float | None
    order_cutoff: float | None
    weight: str | None


class MergeArguments(ScorerArguments, total=False):
    words: int | None
    full: bool


class DigestArguments(FilterArguments, MergeArguments, total=False):
    briefs: int | None
    merge_headlines: bool
    include_full: bool
    on_progress: Callable[[int, int], None] | None
    include_extras: bool
    jobs: int | None


@dataclass(frozen=True, slots=True)
class StoryFilter:
    """`topic`, `source`, `section` and `story` become tuples, also if given as one value."""

    date: Day | None = None
    since: Day | None = None
    until: Day | None = None
    topic: Iterable[str] = ()
    source: Iterable[str] = ()
    min_sources: int | None = None
    top: int | None = None
    all: bool = False
    watchlist: str | None = None
    section: Iterable[str] = ()
    story: Iterable[int] = ()
    new: bool = False

    def __post_init__(self) -> None:
        require_positive(top=self.top, min_sources=self.min_sources)
        for name, item_type in (("topic", str), ("source", str), ("section", str), ("story", int)):
            value = getattr(self, name)
            if value is not None and (isinstance(value, str) or not isinstance(value, Iterable)):
                value = [value]
            items = tuple(value or ())
            if not all(isinstance(item, item_type) for item in items):
                raise UsageError(f"`{name}` takes {item_type.__name__} values, not {items!r}.")
            object.__setattr__(self, name, items)
        object.__setattr__(self, "section", validate_sections(self.section))


def validate_sections(names: Iterable[str]) -> tuple[str, ...]:
    """Return `names` in lower case. Raises `UsageError` if one is not in `SECTIONS`."""
    sections = tuple(name.strip().lower() for name in names)
    if unknown := [section for section in sections if section not in SECTIONS]:
        raise UsageError(f"Unknown section {unknown[0]!r}. Choose from: {', '.join(SECTIONS)}.")
    return sections


def require_positive(**numbers: int | None) -> None:
    for name, number in numbers.items():
        check_type(name, number, "int | None")
        if number is not None and number < 1:
            raise UsageError(f"`{name}` must be at least 1, not {number}.")


def select_arguments(options: Mapping[str, Any], argument_type: type) -> dict[str, Any]:
    """Return the options that the TypedDict `argument_type` declares."""
    return {name: value for name, value in options.items() if name in argument_type.__annotations__}


def validate_arguments(options: Mapping[str, Any], argument_type: type) -> None:
    """Raise UsageError for an option that the TypedDict lacks, or declares with another type."""
    annotations = argument_type.__annotations__
    if unknown := sorted(options.keys() - annotations.keys()):
        raise UsageError(f"Unknown option {unknown[0]!r}. Use: {', '.join(annotations)}.")
    for name, value in options.items():
        if value is not None:
            check_type(name, value, annotations[name])
