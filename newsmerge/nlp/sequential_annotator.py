"""The base class of annotators whose result for a sentence depends on the earlier sentences."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from newsmerge.lang.base import Language
from newsmerge.nlp.lexicon import Lexicon
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

T = TypeVar("T")


class SequentialAnnotator(ABC, Generic[T]):
    """Annotates an article's sentences in order, only as far as the last position requested."""

    def __init__(self, sentences: Sequence[TokenizedSentence], language: Language) -> None:
        self.sentences = sentences
        self.lexicon = language.get_resource(Lexicon)
        self._annotations: list[T] = []

    def get_annotation(self, position: int) -> T:
        annotations = self._annotations
        while len(annotations) <= position:
            annotations.append(self.compute_annotation(len(annotations)))
        return annotations[position]

    @abstractmethod
    def compute_annotation(self, position: int) -> T:
        """Return the annotation at `position`. Called once for each position, in order."""

    def find_previous_body(self, position: int) -> int | None:
        """Return the position of the last body sentence before `position`."""
        for previous in range(position - 1, -1, -1):
            if self.sentences[previous].is_body:
                return previous
        return None
