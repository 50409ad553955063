"""What a check reports."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

PLAIN_STATEMENT = "a plain statement"


class Topic(StrEnum):
    """What two sentences differ in. The values are those of the JSON key `about`."""

    QUANTITY = "figure"
    DATE = "date"
    NAME = "name"
    OUTCOME = "outcome"


class MismatchSeverity(IntEnum):
    MISSING = 1
    """The other sentence lacks a fact, so it cannot replace this one."""
    DIFFERENT = 2
    """Neither sentence can replace the other."""
    OTHER_SUBJECT = 3
    """The sentences are about different things, so they cannot contradict each other."""
    CONTRADICTORY = 4
    """If the sentences are about one thing, they cannot both be true."""


class Mismatch(NamedTuple):
    rule: str
    """The name of the rule that fired, or of the modality marker that only one sentence has."""
    severity: MismatchSeverity
    topic: Topic
    value: str
    """What the checked sentence says."""
    other_value: str = ""
    """What the other sentence says in its position."""
