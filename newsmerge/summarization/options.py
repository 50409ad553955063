"""The options of a merge."""

from collections.abc import Callable
from dataclasses import dataclass, field

from newsmerge.errors import UsageError
from newsmerge.model import DEFAULT_ZONE
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.similarity.scorer import ScorerSettings


@dataclass(frozen=True, slots=True)
class MergeOptions:
    words: int | None = None
    """The brief's word limit, or None for the full merge."""
    zone: str = DEFAULT_ZONE
    scorer: ScorerSettings = field(default_factory=ScorerSettings)
    boilerplate: BoilerplateRules = field(default_factory=BoilerplateRules)
    include_full: bool = True
    """Whether a brief's `Story.full` is computed. It costs more than the brief."""
    focus: Callable[[str], bool] | None = None
    """A picklable predicate on a sentence's text. A brief includes a sentence that satisfies it."""

    def __post_init__(self) -> None:
        if self.words is not None and self.words < 1:
            raise UsageError(f"A brief needs at least one word, not {self.words}.")
        if self.scorer.lang != "hi":
            raise UsageError("Only Hindi can be merged. Arabic is for compare and tune.")

    @property
    def needs_full_merge(self) -> bool:
        return self.words is None or self.include_full
