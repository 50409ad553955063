"""The day that a sentence inherits from the previous sentence of its paragraph."""

from collections.abc import Sequence
from datetime import date

from newsmerge.lang.base import Language
from newsmerge.lang.hi.particles import ERGATIVE
from newsmerge.nlp.sequential_annotator import SequentialAnnotator
from newsmerge.nlp.temporal import TimeParser
from newsmerge.nlp.tokenized_sentence import TokenizedSentence


class ImpliedDayAnnotator(SequentialAnnotator[date | None]):
    def __init__(self, sentences: Sequence[TokenizedSentence], language: Language) -> None:
        super().__init__(sentences, language)
        self._parser = language.get_resource(TimeParser)

    def compute_annotation(self, position: int) -> date | None:
        sentence = self.sentences[position]
        previous_position = self.find_previous_body(position) if sentence.is_body else None
        if previous_position is None:
            return None
        previous = self.sentences[previous_position]
        if previous.segment.paragraph != sentence.segment.paragraph:
            return None
        day = previous.day or self.get_annotation(previous_position)
        if day is None or _is_day_of_speech(previous):
            return None
        can_inherit = self._parser.can_inherit_day(
            sentence.words, sentence.time, previous.words, previous.time
        )
        return day if can_inherit else None


def _is_day_of_speech(sentence: TokenizedSentence) -> bool:
    """Return True if the stated day is when someone spoke, not when the event happened."""
    if not sentence.day or sentence.is_forecast or ERGATIVE not in sentence.words:
        return False
    return sentence.agent_mention is not None and sentence.agent_mention.is_speaking
