"""The earlier rule or claim to which a sentence is an exception or a rebuttal."""

from collections.abc import Sequence
from itertools import pairwise

from newsmerge.lang.base import Language
from newsmerge.lang.hi.grammar import NON_TOPIC_WORDS, is_verb
from newsmerge.lang.hi.particles import NOT, ON, PAST_AUXILIARIES, THAT
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.allegations import starts_with_contrast
from newsmerge.nlp.attribution import AttributionAnnotator
from newsmerge.nlp.lexicon import Lexicon
from newsmerge.nlp.sequential_annotator import SequentialAnnotator
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

_CLAIM_WINDOW = 6
_RULE_WINDOW = 3
_REPLY_WINDOW = 2


def has_both_sides_of_contrast(words: list[str], lexicon: Lexicon) -> bool:
    """Return True for a sentence of the form "हालांकि X, लेकिन Y"."""
    exceptions = lexicon.exceptions
    return words[0] in exceptions.concessives and any(
        is_verb(previous_word) and (word in exceptions.contrasts or word in exceptions.correlatives)
        for previous_word, word in pairwise(words)
    )


class QualificationAnnotator(SequentialAnnotator[int | None]):
    """Returns the position of the sentence that each sentence qualifies, or None."""

    def __init__(
        self,
        sentences: Sequence[TokenizedSentence],
        language: Language,
        speakers: AttributionAnnotator,
    ) -> None:
        super().__init__(sentences, language)
        self._speakers = speakers
        self._claim_words = self.lexicon.allegations.claims
        self._recent_positions: list[int] = []

    def compute_annotation(self, position: int) -> int | None:
        sentence = self.sentences[position]
        if not sentence.is_body:
            return None
        words = sentence.words
        has_trigger = words[0] == ON or not self.lexicon.qualification_triggers.isdisjoint(words)
        target = self._find_target(position) if has_trigger and self._recent_positions else None
        self._recent_positions.append(position)
        return target

    def _find_target(self, position: int) -> int | None:
        sentence, exceptions = self.sentences[position], self.lexicon.exceptions
        words, previous = sentence.words, self._recent_positions[-1]
        is_negative = NOT in words and exceptions.conditions.isdisjoint(words)
        if is_negative and (accusation := self._find_accusation_of_speaker(position)) is not None:
            return accusation
        is_contrast = starts_with_contrast(words, self.lexicon)
        if sentence.denies or self._is_unspecific_denial(position):
            claims = self._find_claims(_CLAIM_WINDOW)
            return claims[-1] if claims else previous if is_contrast else None
        if is_contrast:
            is_exception = exceptions.restrictions.find_first(words) or (
                words[-1] not in PAST_AUXILIARIES
                and not exceptions.rules.isdisjoint(self.sentences[previous].words)
            )
            if is_exception and not has_both_sides_of_contrast(words, self.lexicon):
                return self._find_rule(words, default=previous)
        elif exceptions.exemptions.find_first(words):
            has_reference = not exceptions.rule_references.isdisjoint(words)
            return self._find_rule(words, default=previous if has_reference else None)
        return None

    def _find_claims(self, window: int) -> list[int]:
        """Return the positions of the claims among the last `window` sentences."""
        return [
            position
            for position in self._recent_positions[-window:]
            if not self._claim_words.isdisjoint(self.sentences[position].words)
            and self.get_annotation(position) is None
        ]

    def _find_rule(self, words: list[str], default: int | None) -> int | None:
        """Return the recent rule that shares the most words with `words`; in a tie, the last."""
        content_words = set(words) - NON_TOPIC_WORDS
        overlaps = {
            position: len(content_words.intersection(self.sentences[position].words))
            for position in reversed(self._recent_positions[-_RULE_WINDOW:])
            if not self.lexicon.exceptions.rules.isdisjoint(self.sentences[position].words)
        }
        return max(overlaps, key=overlaps.__getitem__) if overlaps else default

    def _is_unspecific_denial(self, position: int) -> bool:
        """Return True if a named speaker answers a claim with "ऐसा कुछ नहीं हुआ" or the like."""
        denials = self.lexicon.allegations.unspecific_denials
        if not denials.find_first(self.sentences[position].words):
            return False
        speaker = self._speakers.get_annotation(position)
        is_named = speaker.speaker and not speaker.needs_speaker
        return bool(is_named and self._find_claims(_REPLY_WINDOW))

    def _find_accusation_of_speaker(self, position: int) -> int | None:
        """Return a recent claim that another party makes about the speaker at `position`."""
        claims = self._find_claims(_RULE_WINDOW)
        if not claims or not (speaker := self._speakers.get_annotation(position).speaker):
            return None
        name = set(tokenize_words(speaker)) - NON_TOPIC_WORDS
        for claim in reversed(claims):
            words = self.sentences[claim].words
            if THAT not in words or self._speakers.get_annotation(claim).needs_speaker:
                continue
            clause = words[: words.index(THAT)]
            is_other_party = not self._claim_words.isdisjoint(clause) and name.isdisjoint(clause)
            if is_other_party and not name.isdisjoint(words):
                return claim
        return None
