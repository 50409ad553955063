"""The earlier sentence that each sentence depends on: its antecedent."""

from collections.abc import Sequence
from typing import NamedTuple

from newsmerge.lang.base import Language
from newsmerge.lang.hi.grammar import ends_in_verb, has_verb
from newsmerge.lang.hi.particles import AND, BEFORE, ERGATIVE, PAST_AUXILIARIES, THAT, UNTIL
from newsmerge.nlp.annotations import DependencyType
from newsmerge.nlp.attribution import AttributionAnnotator, SpeakerResolution
from newsmerge.nlp.clauses import count_connective_words, find_main_clause
from newsmerge.nlp.gazetteer import find_locations
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.nlp.location_resolver import LocationAnnotator
from newsmerge.nlp.qualifications import has_both_sides_of_contrast
from newsmerge.nlp.sequential_annotator import SequentialAnnotator
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

_INTRODUCING_CHARACTERS = ":：ः-–—"
_PRONOUN_WINDOW = 4
_OPENING_LENGTH = 8
_MIN_STANDALONE_QUOTATION_LENGTH = 8
_MAX_BACKGROUND_SENTENCES = 4


class AntecedentResolution(NamedTuple):
    antecedent: int | None = None
    """The position of the antecedent. None if there is none, or it cannot be shown."""
    dependency_type: DependencyType = DependencyType.REFERENCE
    requires_antecedent: bool = False
    requires_previous: bool = False
    is_background: bool = False


NO_ANTECEDENT = AntecedentResolution()


class AntecedentAnnotator(SequentialAnnotator[AntecedentResolution]):
    def __init__(
        self,
        sentences: Sequence[TokenizedSentence],
        language: Language,
        title: TokenizedSentence,
        speakers: AttributionAnnotator,
        locations: LocationAnnotator,
    ) -> None:
        super().__init__(sentences, language)
        self._title_words = title.words
        self._speakers, self._locations = speakers, locations
        self._references = self.lexicon.references
        self._pronouns = self.lexicon.speech.pronouns
        self._previous: int | None = None
        self._introduction: int | None = None
        self._background_end = -1

    def compute_annotation(self, position: int) -> AntecedentResolution:
        sentence = self.sentences[position]
        if not sentence.is_body:
            if sentence.segment.kind is SegmentKind.HEADING:
                self._introduction = position
            return self._resolve_list_item(sentence) if sentence.is_statement else NO_ANTECEDENT
        resolution = self._resolve_body(position)
        if self._previous is not None:
            resolution = self._mark_background(position, self._previous, resolution)
        self._previous = position
        if not sentence.segment.prefix or sentence.text[-1] in _INTRODUCING_CHARACTERS:
            self._introduction = position
        return resolution

    def _resolve_list_item(self, sentence: TokenizedSentence) -> AntecedentResolution:
        if self._introduction is None:
            return NO_ANTECEDENT
        return AntecedentResolution(
            self._introduction, DependencyType.LIST_INTRODUCTION, not ends_in_verb(sentence.words)
        )

    def _is_bulleted(self, sentence: TokenizedSentence) -> bool:
        """Return True for a sentence with a bullet, under a line like "ये रास्ते बंद रहेंगे:"."""
        if not sentence.segment.prefix or self._introduction is None:
            return False
        introduction = self.sentences[self._introduction]
        return introduction.is_body and introduction.text[-1] in _INTRODUCING_CHARACTERS

    def _resolve_body(self, position: int) -> AntecedentResolution:
        sentence, previous = self.sentences[position], self._previous
        speaker = self._speakers.get_annotation(position)
        if speaker.needs_speaker or speaker.requires_antecedent:
            return self._resolve_speech(sentence.words, speaker)
        if self._is_bulleted(sentence):
            return self._resolve_list_item(sentence)
        if previous is None:
            return NO_ANTECEDENT
        words, references = sentence.words, self._references
        location = self._locations.get_annotation(position)
        if (
            not location.needs_location
            and words[0] not in self.lexicon.opening_triggers
            and self.lexicon.anaphor_triggers.isdisjoint(words)
        ):
            return NO_ANTECEDENT
        start = count_connective_words(words, self.lexicon)
        is_required = (
            self._starts_with_reference(words, start)
            or self._has_anaphor(words)
            or (
                references.binding_connectives.match_prefix(words) > 0
                and not has_both_sides_of_contrast(words, self.lexicon)
            )
        )
        if not location.needs_location:
            is_required = is_required or self._has_unbound_anaphor(words)
        elif location.location is None:
            # No label can name the location, so the sentence that names it is required.
            is_required |= self.sentences[previous].segment.paragraph == sentence.segment.paragraph
        if is_required:
            return AntecedentResolution(previous, requires_antecedent=True)
        has_connective = start and words[0] not in references.reminders
        if has_connective or (
            references.story_openers.match_prefix(words, start)
            and references.present_periods.isdisjoint(words[start : start + 2])
        ):
            return AntecedentResolution(previous, requires_antecedent=self._is_elsewhere(position))
        return NO_ANTECEDENT

    def _is_elsewhere(self, position: int) -> bool:
        """Return True if the sentence inherits a location outside the article's main region."""
        locations = self._locations
        location = locations.get_annotation(position).location
        if location is None or locations.main_location is None:
            return False
        is_main_region = location.region in ("", locations.main_location.region)
        return not is_main_region and not locations.find_event_locations(self.sentences[position])

    def _resolve_speech(self, words: list[str], speaker: SpeakerResolution) -> AntecedentResolution:
        if self._previous is None:
            requires_previous = False
        elif speaker.needs_speaker and speaker.speaker:
            requires_previous = self._has_reference_in_speech(words)
        else:
            requires_previous = bool(speaker.subject) and self._has_demonstrative_anaphor(words)
        antecedent = speaker.antecedent
        if antecedent is None and not speaker.needs_speaker:
            antecedent = self._previous
        is_named = speaker.needs_speaker or speaker.subject
        return AntecedentResolution(
            antecedent,
            DependencyType.SPEAKER if is_named else DependencyType.REFERENCE,
            speaker.requires_antecedent,
            requires_previous,
        )

    def _mark_background(
        self, position: int, previous: int, resolution: AntecedentResolution
    ) -> AntecedentResolution:
        """Mark a sentence that introduces or continues another event than the story's."""
        sentence = self.sentences[position]
        words = sentence.words
        is_past = words[-1] in PAST_AUXILIARIES
        span = self._references.background_openers.find_first(words[:_OPENING_LENGTH])
        if span and (is_past or BEFORE not in words[slice(*span)]):
            self._background_end = position + _MAX_BACKGROUND_SENTENCES
            return resolution._replace(is_background=True)
        if position >= self._background_end or not self.get_annotation(previous).is_background:
            return resolution
        speaker = self._speakers.get_annotation(position)
        is_same_paragraph = sentence.segment.paragraph == self.sentences[previous].segment.paragraph
        has_new_speaker = speaker.speaker and not speaker.needs_speaker
        if has_new_speaker or sentence.day or not (is_same_paragraph or is_past):
            return resolution
        return AntecedentResolution(
            previous, requires_antecedent=True, requires_previous=True, is_background=True
        )

    def _has_reference_in_speech(self, words: list[str]) -> bool:
        """Return True if speech needs the previous sentence even with its speaker's name."""
        clause = find_main_clause(words, self.lexicon)
        if len(clause) < len(words) and not self._pronouns.isdisjoint(clause[:_PRONOUN_WINDOW]):
            words = words[len(clause) :]
        elif words[0] in self.lexicon.speech.agent_pronouns:
            return self._has_anaphor(words)
        elif len(words) < _MIN_STANDALONE_QUOTATION_LENGTH:
            return True
        start = count_connective_words(words, self.lexicon)
        return self._starts_with_reference(words, start) or self._has_anaphor(words)

    def _starts_with_reference(self, words: list[str], start: int) -> bool:
        references = self._references
        if references.openers.match_prefix(words, start) and not (
            references.story_openers.match_prefix(words, start)
        ):
            return True
        for index, word in enumerate(words[start : start + _PRONOUN_WINDOW], start):
            if word in self._pronouns:
                # The pronoun refers back in "पुलिस ने उसे पकड़ा", not in "मंत्री ने कहा वह आएंगे".
                preceding_words = words[start:index]
                return not has_verb(preceding_words) and (
                    ERGATIVE in preceding_words or self.lexicon.people.isdisjoint(preceding_words)
                )
        return False

    def _has_anaphor(self, words: list[str]) -> bool:
        """Return True for "इन जिलों में" with no list, "यह टिप्पणी की" with no remark and the like."""
        if self._references.location_anaphors.find_first(words):
            return not find_locations(words)
        if self._references.statement_anaphors.find_first(words) and THAT not in words:
            return True
        return self._has_demonstrative_anaphor(words)

    def _has_demonstrative_anaphor(self, words: list[str]) -> bool:
        """Return True for "पटना में यह व्यवस्था लागू रहेगी", unless the title has that noun."""
        references = self._references
        if references.demonstratives.isdisjoint(words[:_OPENING_LENGTH]):
            return False
        start = count_connective_words(words, self.lexicon)
        for index in range(start, min(len(words) - 1, _OPENING_LENGTH)):
            if words[index] in references.demonstratives:
                noun, preceding_words = words[index + 1], words[:index]
                return not (
                    noun in self._title_words
                    or noun in preceding_words
                    or noun in references.story_nouns
                    or AND in preceding_words
                    or has_verb(preceding_words)
                )
        return False

    def _has_unbound_anaphor(self, words: list[str]) -> bool:
        """Return True for an early "यहां" or "वे" with no possible antecedent in its sentence."""
        references = self._references
        for index, word in enumerate(words[: _OPENING_LENGTH + 1]):
            is_locative = word in references.locative_adverbs
            if is_locative or word in references.personal_anaphors:
                preceding_words = words[:index]
                is_idiom = words[index + 1 : index + 2] == [UNTIL]
                if is_idiom or not references.clause_markers.isdisjoint(preceding_words):
                    return False
                if is_locative:
                    return not find_locations(preceding_words)
                return self.lexicon.people.isdisjoint(preceding_words)
        return False
