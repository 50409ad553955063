"""The typed form of `Decision.detail`, which is stored as JSON. Field names are the stored keys.

A sentence is identified by its original text.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeVar, get_args

import msgspec

from newsmerge.model import Verdict


@dataclass(frozen=True, slots=True)
class BriefDetail:
    kind: ClassVar[Literal["brief"]] = "brief"
    sentences: list[str]
    title: str


@dataclass(frozen=True, slots=True)
class PairDetail:
    kind: ClassVar[Literal["pair"]] = "pair"
    a: str
    b: str
    label: Verdict
    printed: str | None = None
    """The one of the two that a brief had, if it had only one."""
    brief: BriefDetail | None = None
    """The edition's brief that the question was about, whose other sentences stay."""


@dataclass(frozen=True, slots=True)
class VersionDetail:
    kind: ClassVar[Literal["version"]] = "version"
    versions: list[list[str]]
    chosen: int | None
    """An index in `versions`."""
    disagree: bool
    """False if all versions can be true."""


@dataclass(frozen=True, slots=True)
class DropDetail:
    kind: ClassVar[Literal["drop"]] = "drop"
    text: str
    wordings: list[str]
    """The sentences that `text` stood for, which are dropped with it."""
    retained: list[str] = field(default_factory=list)
    """Similar sentences that the editor saw and left in."""
    brief: BriefDetail | None = None
    """The edition's brief from which it was dropped, whose other sentences stay."""


@dataclass(frozen=True, slots=True)
class PinDetail:
    kind: ClassVar[Literal["pin"]] = "pin"
    text: str


@dataclass(frozen=True, slots=True)
class SwapDetail:
    kind: ClassVar[Literal["swap"]] = "swap"
    text: str
    wording: str


@dataclass(frozen=True, slots=True)
class MoveDetail:
    kind: ClassVar[Literal["move"]] = "move"
    text: str
    after: str | None


@dataclass(frozen=True, slots=True)
class NoteDetail:
    kind: ClassVar[Literal["note"]] = "note"
    text: str


@dataclass(frozen=True, slots=True)
class TitleDetail:
    kind: ClassVar[Literal["title"]] = "title"
    text: str


@dataclass(frozen=True, slots=True)
class HeadlineDetail:
    kind: ClassVar[Literal["headline"]] = "headline"
    text: str


@dataclass(frozen=True, slots=True)
class BoilerplateDetail:
    kind: ClassVar[Literal["furniture"]] = "furniture"
    text: str
    furniture: bool


Detail = (
    PairDetail
    | VersionDetail
    | DropDetail
    | PinDetail
    | SwapDetail
    | MoveDetail
    | NoteDetail
    | TitleDetail
    | HeadlineDetail
    | BriefDetail
    | BoilerplateDetail
)
DetailType = TypeVar("DetailType", bound=Detail)

_TYPE_BY_KIND: dict[str, type[Detail]] = {cls.kind: cls for cls in get_args(Detail)}


def convert_detail(values: Mapping[str, Any], detail_type: type[DetailType]) -> DetailType:
    """Return the stored `values` of a decision whose kind is known."""
    return msgspec.convert(values, detail_type)


def parse_detail(kind: str, values: Mapping[str, Any]) -> Detail | None:
    """Return the typed detail, or None for a decision on grouping or on an edition's layout."""
    return convert_detail(values, _TYPE_BY_KIND[kind]) if kind in _TYPE_BY_KIND else None
