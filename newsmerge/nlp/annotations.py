"""The value types that annotators assign to a sentence."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class EntityType(Enum):
    PERSON = auto()
    ORGANIZATION = auto()
    LOCATION = auto()


@dataclass(frozen=True, slots=True)
class Entity:
    """A name in a sentence."""

    entity_type: EntityType
    start: int
    end: int
    """`start` and `end` are indexes into the sentence's `tokens`."""
    canonical_terms: tuple[str, ...]
    """The content terms of the name, with the built-in and the user's aliases applied."""


@dataclass(frozen=True, slots=True)
class Attribution:
    """The source of the speech that a sentence reports."""

    speaker: str | None
    """A whole name or title, as the article writes it. None if it is uncertain."""
    speaker_terms: tuple[str, ...]
    """The content terms of `speaker`, with the built-in and the user's aliases applied."""
    is_explicit: bool
    """False if the sentence has only a pronoun for its speaker, or continues a quotation."""


class DependencyType(Enum):
    SPEAKER = auto()
    """The target names the speaker or the subject. A label with the name can replace it."""
    REFERENCE = auto()
    """A pronoun, demonstrative, connective or omitted subject refers to the target."""
    LIST_INTRODUCTION = auto()
    """The sentence is an item of the list that the target introduces."""
    QUALIFICATION = auto()
    """The sentence is an exception to the target's rule, or a rebuttal of its claim."""


@dataclass(frozen=True, slots=True)
class ContextDependency:
    """A link from a sentence to an earlier sentence of its article."""

    dependency_type: DependencyType
    target_index: int
    """The `index` of the earlier sentence, not its `position`."""
    is_required: bool
    """True if the sentence is false or meaningless after any other sentence."""


def is_same_name(terms_a: tuple[str, ...], terms_b: tuple[str, ...]) -> bool:
    """Return True if one name contains the other, or their last two terms are equal."""
    shorter, longer = sorted((terms_a, terms_b), key=len)
    return set(shorter) <= set(longer) or shorter[-2:] == longer[-2:]


class Modality(StrEnum):
    """How a marker changes what its clause asserts."""

    NOT = "not"
    WITHOUT = "without"
    DENIED = "denied"
    UNDONE = "undone"
    MAY = "may"
    FORECAST = "forecast"
    WILL = "will"
    WANTED = "wanted"
    PLANNED = "planned"
    TRIED = "tried"
    IF = "if"
    ASKED = "asked"
    ALLEGED = "alleged"
    CLAIMED = "claimed"
