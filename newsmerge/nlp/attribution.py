"""Resolve each sentence's speaker. An ambiguous one stays unresolved, to avoid a wrong name."""

from collections.abc import Sequence
from typing import NamedTuple

from newsmerge.lang.base import Language
from newsmerge.lang.hi.grammar import AUXILIARIES, has_verb, is_future
from newsmerge.lang.hi.particles import AFTER, ALSO, ERGATIVE, NOT, SO_THAT, THAT
from newsmerge.nlp.agents import Agent, AgentMention, AgentParser, AgentType, get_head
from newsmerge.nlp.annotations import EntityType
from newsmerge.nlp.clauses import count_connective_words, find_main_clause
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.nlp.quotations import (
    ends_with_closing_mark,
    find_quotation_end,
    find_signers,
    is_quotation,
)
from newsmerge.nlp.sequential_annotator import SequentialAnnotator
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

_MAX_UNMARKED_SPEECH_SENTENCES = 5
_MAX_FOCUS_AGE = 4
"""A pronoun does not resolve to a focus of this age. See `AttributionAnnotator._focus_age`."""
_MAX_SHORT_LABEL_LENGTH = 3
_PRONOUN_WINDOW = 3
_HEADING_KINDS = (SegmentKind.HEADING, SegmentKind.FRAGMENT)
_QUOTATION_INTRODUCERS = ":-–—,"


class SpeakerResolution(NamedTuple):
    speaker: str | None = None
    needs_speaker: bool = False
    """True if the sentence itself does not name its speaker, even if `speaker` is resolved."""
    subject: str | None = None
    """The person whom a pronoun refers to, in a sentence that is not speech."""
    antecedent: int | None = None
    """The position of the sentence that introduces the speaker or subject."""
    requires_antecedent: bool = False


NO_SPEAKER = SpeakerResolution()


class AttributionAnnotator(SequentialAnnotator[SpeakerResolution]):
    """Tracks the *focus*: the agent who last spoke or acted, whom a pronoun refers to."""

    def __init__(self, sentences: Sequence[TokenizedSentence], language: Language) -> None:
        super().__init__(sentences, language)
        self._parser = language.get_resource(AgentParser)
        self._speech = self.lexicon.speech
        self._persons = self.lexicon.persons
        self._segments = [sentence.segment for sentence in sentences]
        self._quotation_authors = find_signers(self._segments, self._parser)
        self._focus: Agent | None = None
        self._focus_position = -1
        """The last sentence in which the focus, known or not, spoke or acted."""
        self._is_focus_speaking = False
        self._focus_age = 0
        """Distance from `_focus_position`: 1 per sentence within a speech paragraph, else 2."""
        self._last_person: Agent | None = None
        self._previous: int | None = None
        self._quotation_end = -1
        self._unmarked_speech_position = -1
        self._has_speech = False
        self._is_first_person_article = False

    def compute_annotation(self, position: int) -> SpeakerResolution:
        sentence = self.sentences[position]
        if not sentence.is_body:
            if self._focus and sentence.segment.kind in _HEADING_KINDS:
                people = self.lexicon.people.intersection(sentence.words)
                self._focus = self._focus if people.issubset(self._focus.words) else None
            return NO_SPEAKER
        if position <= self._quotation_end:
            resolution = self._continue_speech(position)
        else:
            resolution = self._resolve_sentence(position)
        self._previous = position
        return resolution

    def _resolve_sentence(self, position: int) -> SpeakerResolution:
        sentence = self.sentences[position]
        mention = sentence.agent_mention
        if mention is None:
            resolution = self._resolve_without_agent(position)
        elif mention.agent.agent_type is AgentType.PRONOUN:
            resolution = self._resolve_pronoun(position, mention)
        else:
            resolution = self._resolve_named_agent(position, mention)
        if resolution.speaker or resolution.needs_speaker or (mention and mention.is_speaking):
            self._quotation_end = find_quotation_end(self._segments, position, self.lexicon)
        elif not resolution.requires_antecedent and not self._speech.pronouns.isdisjoint(
            sentence.words[:_PRONOUN_WINDOW]
        ):
            return SpeakerResolution(subject=self._find_subject(position))
        return resolution

    def _set_focus(self, position: int, focus: Agent | None, *, is_speaking: bool) -> None:
        self._focus, self._focus_position, self._focus_age = focus, position, 0
        self._is_focus_speaking = is_speaking
        self._has_speech |= is_speaking

    def _is_in_speech_paragraph(self, position: int) -> bool:
        return self._is_focus_speaking and (
            self._segments[self._focus_position].paragraph == self._segments[position].paragraph
        )

    def _continue_speech(self, position: int) -> SpeakerResolution:
        """Attribute the sentence at `position` to the focus."""
        focus = self._focus
        antecedent = self._focus_position if focus else self._previous
        self._set_focus(position, focus, is_speaking=True)
        return SpeakerResolution(
            focus.label if focus else None,
            needs_speaker=True,
            antecedent=antecedent,
            requires_antecedent=True,
        )

    def _resolve_named_agent(self, position: int, mention: AgentMention) -> SpeakerResolution:
        agent = self._expand_short_label(mention.agent)
        words = self.sentences[position].words
        is_in_speech = self._is_in_speech_paragraph(position)
        resolution = NO_SPEAKER
        if mention.is_speaking:
            resolution = SpeakerResolution(agent.label or None)
            # In a first-person account, an unnamed party's words are part of the account.
            is_embedded = (
                is_in_speech
                and agent.agent_type is not AgentType.PERSON
                and not self._speech.first_person_singular.isdisjoint(
                    self.sentences[self._focus_position].words
                )
            )
            is_known = agent.label and not is_embedded
            self._set_focus(position, agent if is_known else None, is_speaking=True)
            # After an organisation's statement, "उन्होंने" is more probably a person.
            if agent.agent_type is AgentType.ORGANIZATION and (
                self._last_person
                or words.count(ERGATIVE) > 1
                or not self._persons.names.isdisjoint(words)
            ):
                self._focus_age = _MAX_FOCUS_AGE
        elif agent.agent_type in (AgentType.PERSON, AgentType.GROUP):
            # Inside a speech, another's act may be part of the speech. And "कार्यकर्ताओं ने भी
            # पौधे लगाए" need not move the focus from the person before.
            is_minor = agent.agent_type is AgentType.GROUP and self._last_person and ALSO in words
            is_certain = agent == self._focus or not (is_minor or is_in_speech)
            self._set_focus(position, agent if is_certain else None, is_speaking=False)
        elif agent.agent_type is AgentType.ORGANIZATION and is_in_speech:
            resolution = self._resolve_without_agent(position)
        else:
            resolution = self._resolve_unmarked_speech(position, words)
            self._set_focus(position, None, is_speaking=False)
        if agent.agent_type is AgentType.PERSON:
            self._last_person = agent
        return resolution

    def _expand_short_label(self, agent: Agent) -> Agent:
        """Return the last person described, if `agent` is a part of that description."""
        person, length = self._last_person, len(agent.words)
        if not person or not 0 < length < len(person.words) or length > _MAX_SHORT_LABEL_LENGTH:
            return agent
        if agent.words[-1] in self._persons.organizations:
            # "पुलिस" is not "पुलिस महानिदेशक अजय सिंह".
            return agent
        head = get_head(person.words)
        # "मंत्री" does not refer to "पूर्व मंत्री अजय सिंह", but "सिंह" does.
        is_compatible = agent.words[-1] == head[-1] or self._persons.title_modifiers.isdisjoint(
            head
        )
        return person if is_compatible and set(agent.words) <= set(head) else agent

    def _resolve_pronoun(self, position: int, mention: AgentMention) -> SpeakerResolution:
        words = self.sentences[position].narration_words
        pronoun = "".join(mention.agent.words)
        preceding_words = words[: words.index(pronoun)] if pronoun in words else []
        if not self.lexicon.people.isdisjoint(preceding_words) and has_verb(preceding_words):
            # "मंत्री पटना पहुंचे, जहां उन्होंने कहा" names its speaker, unless that person asked.
            is_addressee = not self._speech.addressee_pronouns.isdisjoint(preceding_words)
            is_reply = is_addressee and mention.is_speaking
            self._set_focus(position, None, is_speaking=mention.is_speaking)
            return SpeakerResolution(needs_speaker=is_reply, requires_antecedent=is_reply)
        focus = self._focus
        if focus and not self._is_referent(focus, position, pronoun, preceding_words):
            focus = None
        speaker = subject = None
        if mention.is_speaking:
            source = focus or self._quotation_authors.get(position)
            speaker = source.label if source else None
        elif focus and focus.agent_type is not AgentType.ORGANIZATION:
            # After "X ने कहा कि Y...", the agent of "उन्होंने" may be Y.
            is_unambiguous = not self._is_focus_speaking or self._is_only_individual(focus)
            if is_unambiguous and self._focus_position == self._previous:
                subject = focus.label
        antecedent = self._focus_position if focus else self._previous
        is_speaking = mention.is_speaking or self._is_in_speech_paragraph(position)
        self._set_focus(position, focus, is_speaking=is_speaking)
        return SpeakerResolution(
            speaker, mention.is_speaking, subject, antecedent, requires_antecedent=True
        )

    def _is_referent(
        self, focus: Agent, position: int, pronoun: str, preceding_words: list[str]
    ) -> bool:
        """Return True if `pronoun` can refer to `focus`, and to nobody named since."""
        if self._focus_age >= _MAX_FOCUS_AGE:
            return False
        if not self._persons.names.intersection(preceding_words).issubset(focus.words):
            return False
        if any(
            entity.entity_type is EntityType.PERSON
            and set(sentence.tokens[entity.start : entity.end]).isdisjoint(focus.words)
            for sentence in self.sentences[self._focus_position + 1 : position]
            if sentence.is_body
            for entity in sentence.entities
        ):
            return False
        if pronoun in self._speech.plain_pronouns:
            # An official is "उन्होंने", so "उसने" is the suspect or victim whom one described.
            has_title = not self._persons.titles.isdisjoint(focus.words)
            is_person = focus.agent_type is AgentType.PERSON
            return is_person and not has_title and self._is_only_individual(focus)
        # After an allegation, "वह" may be the accused.
        return (
            pronoun not in self._speech.subject_pronouns
            or not self.sentences[self._focus_position].is_alleged
            or self._is_only_individual(focus)
        )

    def _is_only_individual(self, focus: Agent) -> bool:
        words = self.sentences[self._focus_position].words
        return self.lexicon.individuals.intersection(words).issubset(focus.words)

    def _resolve_without_agent(self, position: int) -> SpeakerResolution:
        sentence = self.sentences[position]
        if signer := self._quotation_authors.get(position):
            self._set_focus(position, signer, is_speaking=True)
            return SpeakerResolution(signer.label, needs_speaker=signer.label not in sentence.text)
        words = sentence.narration_words
        if (not words and is_quotation(sentence.text)) or self._is_first_person(sentence.words):
            return self._resolve_direct_speech(position)
        is_in_speech = self._is_in_speech_paragraph(position)
        if (
            is_in_speech
            and self._focus
            and (self._is_imperative(words) or self._speech.opinions.find_first(words))
        ):
            return self._continue_speech(position)
        resolution = self._resolve_unmarked_speech(position, words)
        self._focus_age += 1 if is_in_speech else 2
        individuals = self.lexicon.individuals.intersection(words)
        if individuals and not (self._focus and individuals.issubset(self._focus.words)):
            if not is_in_speech:
                person = self._parser.find_only_person(sentence.text, sentence.words)
                self._set_focus(position, person, is_speaking=False)
            elif not individuals.isdisjoint(self._persons.names):
                self._set_focus(position, None, is_speaking=False)
        return resolution

    def _is_first_person(self, words: list[str]) -> bool:
        """Return True for first-person speech. Before any speech, "हम" is the reporter."""
        speech = self._speech
        pronouns = speech.first_person if self._has_speech else speech.first_person_singular
        return not pronouns.isdisjoint(words)

    def _resolve_direct_speech(self, position: int) -> SpeakerResolution:
        """Resolve a quotation or a first-person sentence that has no reporting clause."""
        words = self.sentences[position].narration_words
        last_segment = self._segments[self._focus_position]
        is_introduced = self._is_in_speech_paragraph(position) or (
            self._is_focus_speaking
            and self._focus_position == self._previous
            and (
                last_segment.text[-1] in _QUOTATION_INTRODUCERS
                or self._speech.verbs.match_suffix(last_segment.words)
            )
        )
        # After one "मैं" that nobody introduces, every later one is the article's author.
        if not is_introduced and not self._speech.first_person_singular.isdisjoint(words):
            self._is_first_person_article = True
        # Some sentences after an organisation's statement, "हम" is the reporter again.
        is_reporter = self._is_first_person_article or (
            self._focus is not None
            and self._focus.agent_type is AgentType.ORGANIZATION
            and self._focus_position != self._previous
        )
        if not is_introduced or (words and is_reporter):
            self._focus = None
        resolution = self._continue_speech(position)
        follows_heading = position > 0 and self._segments[position - 1].kind in _HEADING_KINDS
        if follows_heading and not words and not is_introduced:
            # Only the heading can have named the speaker.
            return SpeakerResolution(needs_speaker=True, requires_antecedent=True)
        return resolution

    def _resolve_unmarked_speech(self, position: int, words: list[str]) -> SpeakerResolution:
        """Link a sentence that may continue a speech or a demand to the previous sentence.

        The end of such speech is uncertain, so only an imperative gets the speaker's name.
        """
        previous = self._previous
        if previous is None or not words:
            return NO_SPEAKER
        speech, previous_segment = self._speech, self._segments[previous]
        is_continuing = self._unmarked_speech_position == previous
        if self._is_imperative(words):
            if not is_continuing and not speech.appeals.find_first(previous_segment.words):
                return NO_SPEAKER
            if self._focus and self._focus_position == previous:
                self._unmarked_speech_position = position
                return self._continue_speech(position)
            is_speech = True
        elif previous_segment.paragraph != self._segments[position].paragraph:
            return NO_SPEAKER
        elif is_continuing:
            is_speech = position - self._focus_position <= _MAX_UNMARKED_SPEECH_SENTENCES and (
                _is_non_past(words) or self._is_open_first_person_speech()
            )
        elif self._is_focus_speaking and self._focus_position == previous:
            is_speech = self._continues_statement(previous, words)
        else:
            is_speech = (
                is_future(words[-1])
                and not speech.threats.isdisjoint(words)
                and speech.appeals.find_first(previous_segment.words) is not None
            )
        if not is_speech:
            return NO_SPEAKER
        self._unmarked_speech_position = position
        return SpeakerResolution(antecedent=previous, requires_antecedent=True)

    def _is_open_first_person_speech(self) -> bool:
        segment = self._segments[self._focus_position]
        return (
            self._is_focus_speaking
            and not self._speech.first_person.isdisjoint(segment.words)
            and not ends_with_closing_mark(segment.text)
        )

    def _continues_statement(self, statement_position: int, words: list[str]) -> bool:
        """Return True after an accusation, opinion or promise, but not after plain information."""
        statement = self.sentences[statement_position].words
        clause = find_main_clause(statement, self.lexicon)
        if not self._speech.accusing.isdisjoint(clause) or self._is_open_first_person_speech():
            return True
        if self._focus and self._focus.agent_type is AgentType.ORGANIZATION:
            return False
        if not self.lexicon.time.forecast_topics.isdisjoint(statement):
            return False
        if THAT not in statement and not self.get_annotation(statement_position).needs_speaker:
            return False
        is_opinion = self._speech.informing.isdisjoint(clause)
        return is_future(words[-1]) or (is_opinion and _is_non_past(words))

    def _is_imperative(self, words: list[str]) -> bool:
        speech = self._speech
        is_advice = speech.imperatives.match_suffix(words) or not speech.warnings.isdisjoint(words)
        return bool(is_advice) and THAT not in words and SO_THAT not in words

    def _find_subject(self, position: int) -> str | None:
        """Return whom an initial "उसे" or "उन्हें" refers to: the previous sentence's only person."""
        words = self.sentences[position].words
        opening = words[count_connective_words(words, self.lexicon) :][:2]
        is_personal = AFTER not in opening and not self._speech.pronouns.isdisjoint(opening[:1])
        if self._previous is None or not is_personal:
            return None
        previous, resolution = self.sentences[self._previous], self.get_annotation(self._previous)
        if resolution.speaker or resolution.needs_speaker or ERGATIVE in previous.words:
            return None
        person = self._parser.find_only_person(previous.text, previous.words)
        return person.label if person else None


def _is_non_past(words: list[str]) -> bool:
    """Return True unless the sentence is in the simple past, the usual tense of narration."""
    return words[-1] in AUXILIARIES or is_future(words[-1]) or words[-2:-1] == [NOT]
