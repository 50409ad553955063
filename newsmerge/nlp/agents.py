"""The parser of a sentence's speaker or agent, and of the phrase that labels it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate
from operator import indexOf
from typing import NamedTuple

from newsmerge.lang.base import Language
from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.grammar import is_verb
from newsmerge.lang.hi.particles import (
    ERGATIVE,
    FROM,
    GENITIVES,
    OBLIQUE_INFINITIVE_ENDING,
    OF_DIRECT,
    THAT,
)
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.annotations import EntityType
from newsmerge.nlp.clauses import count_connective_words, find_main_clause
from newsmerge.nlp.lexicon import Lexicon
from newsmerge.nlp.name_tagger import load_name_tagger

_MAX_LABEL_LENGTH = 9
_MAX_UNKNOWN_LABEL_LENGTH = 3
_MAX_INTERVIEW_LABEL_CHARACTERS = 80
_TRAILING_BRACKETS = re.compile(r" ?\([^()]{0,60}\)$")
_BREAK_CHARACTERS = ',;:।!?–—-"”'
_BEFORE_INNER_BREAK = re.compile(
    r"^.*(?:[:;।!?|\"“”]|\.\.|…|,(?=\D)|\S'(?=\S))[-–— ]*|^[-–—•*]+|^['‘](?!.*['’])"
)


class AgentType(Enum):
    PERSON = auto()
    GROUP = auto()
    ORGANIZATION = auto()
    PRONOUN = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Agent:
    """Someone who speaks or acts."""

    agent_type: AgentType
    label: str = ""
    """A whole name or title, as the article writes it. It is "" if there is none."""
    words: tuple[str, ...] = ()
    """The normalised words of `label`, or the pronoun."""


class AgentMention(NamedTuple):
    agent: Agent
    is_speaking: bool


UNKNOWN_AGENT = Agent(AgentType.UNKNOWN)
_OMITTED_AGENT = Agent(AgentType.PRONOUN)


def get_head(words: Sequence[str]) -> Sequence[str]:
    """Return the words after the last genitive: the head of "मंत्री के भाई" is "भाई"."""
    for index in range(len(words) - 1, -1, -1):
        if words[index] in GENITIVES:
            return words[index + 1 :]
    return words


@memoize
def _count_words(piece: str) -> int:
    return len(tokenize_words(piece))


class AgentParser:
    def __init__(self, language: Language) -> None:
        self._lexicon = lexicon = language.get_resource(Lexicon)
        self._speech = speech = lexicon.speech
        self._persons = persons = lexicon.persons
        self.triggers = speech.triggers | speech.agent_pronouns | speech.present_verbs.first_words
        self._markers = GENITIVES.union(
            speech.agent_pronouns,
            speech.possessive_pronouns,
            speech.present_verbs.first_words,
            [ERGATIVE],
        )
        self._function_words = language.function_words | persons.quantifiers
        self._links = GENITIVES | persons.coordinators
        self._non_initial = self._links | persons.participles
        self._owners = lexicon.people | persons.organizations | persons.institutions
        self._is_boundary = memoize(self._test_boundary)
        self._parse_phrase = memoize(self._build_agent)

    def find_mention(self, text: str, words: list[str]) -> AgentMention | None:
        """Return who speaks or acts in the main clause of `text`, whose words are `words`."""
        if self.triggers.isdisjoint(words):
            return None
        speech = self._speech
        clause = find_main_clause(words, self._lexicon)
        start = count_connective_words(clause, self._lexicon)
        length = speech.subjectless_openers.match_prefix(clause, start)
        if length and speech.passive_auxiliaries.isdisjoint(clause[start + length :][:1]):
            return AgentMention(_OMITTED_AGENT, is_speaking=True)
        for index in [index for index, word in enumerate(clause) if word in self._markers]:
            word = clause[index]
            if word == ERGATIVE or word in speech.agent_pronouns:
                return self._parse_ergative(text, clause, index)
            if word in GENITIVES or word in speech.possessive_pronouns:
                if agent := self._parse_genitive(text, clause, index):
                    return AgentMention(agent, is_speaking=True)
            elif index and speech.present_verbs.match_prefix(clause, index):
                agent = self._parse_nominative(text, clause, index)
                return AgentMention(agent, is_speaking=True) if agent else None
        return None

    def _parse_ergative(self, text: str, clause: list[str], index: int) -> AgentMention:
        """Parse "X ने कहा" or "उन्होंने किया", where `index` is that of "ने" or the pronoun."""
        speech = self._speech
        predicate = clause[index + 1 :]
        has_complement = predicate[-1:] == [THAT]
        is_speaking = has_complement or speech.verbs.find_first(predicate) is not None
        if ERGATIVE in predicate:
            # Of two agents, the speaker is the one nearer to the reporting verb.
            index = len(clause) - 1 - clause[::-1].index(ERGATIVE)
            if speech.verbs.find_first(clause[index:]):
                return AgentMention(self._parse_agent_before(text, index), is_speaking=True)
            return AgentMention(UNKNOWN_AGENT, is_speaking)
        if not has_complement and FROM in predicate and speech.questions.find_first(predicate):
            return AgentMention(UNKNOWN_AGENT, is_speaking=False)
        if clause[index] == ERGATIVE:
            return AgentMention(self._parse_agent_before(text, index), is_speaking)
        return AgentMention(Agent(AgentType.PRONOUN, words=(clause[index],)), is_speaking)

    def _parse_genitive(self, text: str, clause: list[str], index: int) -> Agent | None:
        """Parse "X का कहना है" or "उनके अनुसार", where `index` is that of the genitive."""
        speech = self._speech
        next_words = clause[index + 1 : index + 2]
        is_citation = not speech.citations.isdisjoint(next_words)
        if not is_citation and not speech.nouns.match_prefix(clause, index + 1):
            return None
        if clause[index] not in GENITIVES:
            return Agent(AgentType.PRONOUN, words=(clause[index],))
        agent = self._parse_agent_before(text, index)
        if agent.agent_type is not AgentType.UNKNOWN:
            return agent
        # "नियम के अनुसार" has no speaker, and "चोरी का आरोप है" does not name one.
        if is_citation:
            return None
        return agent if speech.accusing.isdisjoint(next_words) else UNKNOWN_AGENT

    def _parse_nominative(self, text: str, clause: list[str], index: int) -> Agent | None:
        """Parse "X कहते हैं", where `index` is that of the verb."""
        for word in clause[max(0, index - 3) : index]:
            if word in self._speech.subject_pronouns:
                return Agent(AgentType.PRONOUN, words=(word,))
        is_naming = not self._speech.object_pronouns.isdisjoint(clause[:index])
        if is_naming or clause[index - 1] in self._lexicon.phrase_boundaries:
            return None
        agent = self._parse_agent_before(text, index)
        if agent.agent_type is not AgentType.UNKNOWN:
            return agent
        # With no "कि" or quotation after it, "बताते हैं" may mean "calls it".
        verb_end = index + self._speech.present_verbs.match_prefix(clause, index)
        return agent if clause[verb_end:] in ([], [THAT]) else None

    def find_interview_speaker(self, text: str) -> AgentMention | None:
        """Return the speaker of an interview line: "डॉ. मीरा सक्सेना: ..."."""
        label, colon, _ = text[:_MAX_INTERVIEW_LABEL_CHARACTERS].partition(":")
        words = tokenize_words(label) if colon else []
        if not 1 < len(words) <= _MAX_LABEL_LENGTH or words[-1] not in self._persons.names:
            return None
        if not self._lexicon.phrase_boundaries.isdisjoint(words):
            return None
        return AgentMention(Agent(AgentType.PERSON, label.strip(), tuple(words)), is_speaking=True)

    def find_only_person(self, text: str, words: list[str]) -> Agent | None:
        """Return the named person whom a sentence is about, if it mentions nobody else."""
        people = self._lexicon.people
        indexes = [index for index, word in enumerate(words) if word in people]
        if not indexes or words[indexes[-1]] not in self._persons.names:
            return None
        end = indexes[-1] + 1
        next_word = words[end] if end < len(words) else ""
        if next_word not in self._persons.topic_markers and next_word not in self._lexicon.weekdays:
            return None
        agent = self._parse_agent_before(text, end)
        is_only_person = (
            agent.agent_type is AgentType.PERSON
            and sum(word in people for word in agent.words) == len(indexes)
            and self._persons.coordinators.isdisjoint(agent.words)
            and end - indexes[0] <= len(indexes) + 2
        )
        return agent if is_only_person else None

    def _parse_agent_before(self, text: str, end: int) -> Agent:
        """Parse the noun phrase of `text` that ends before the word at index `end`."""
        pieces = text.split()
        try:
            del pieces[indexOf(accumulate(map(_count_words, pieces)), end) + 1 :]
        except ValueError:
            return UNKNOWN_AGENT
        if pieces[-1].endswith(")"):
            pieces = _TRAILING_BRACKETS.sub("", " ".join(pieces)).split()
        if not pieces or self._is_boundary(pieces[-1].rstrip(_BREAK_CHARACTERS)):
            return UNKNOWN_AGENT
        start = len(pieces) - 1
        min_start = max(0, start - 3 * _MAX_LABEL_LENGTH)
        while start > min_start and not self._is_boundary(pieces[start - 1]):
            start -= 1
        return self._parse_phrase(" ".join(pieces[start:]).rstrip(_BREAK_CHARACTERS))

    def _test_boundary(self, piece: str) -> bool:
        """Return True if a noun phrase cannot extend left over the space-delimited `piece`."""
        words = tokenize_words(piece)
        return (
            not words
            or piece[-1] in _BREAK_CHARACTERS
            or words[-1] in self._lexicon.phrase_boundaries
            or is_verb(words[-1])
        )

    def _build_agent(self, phrase: str) -> Agent:
        pieces = self._trim_phrase(_BEFORE_INNER_BREAK.sub("", phrase).split())
        label = " ".join(pieces)
        words = tuple(tokenize_words(label))
        if self._function_words.issuperset(words) or words[0] in self._persons.determiners:
            return UNKNOWN_AGENT
        agent_type = self.classify_agent(words)
        is_doubtful = agent_type is AgentType.UNKNOWN and (
            len(words) > _MAX_UNKNOWN_LABEL_LENGTH or words[-1].endswith(OBLIQUE_INFINITIVE_ENDING)
        )
        if is_doubtful or label.count("(") != label.count(")"):
            return UNKNOWN_AGENT
        return Agent(agent_type, label, words)

    def _trim_phrase(self, pieces: list[str]) -> list[str]:
        """Remove the leading `pieces` that are not part of the name or title at their end."""
        for index in range(len(pieces) - 1, 0, -1):
            if pieces[index] in GENITIVES and not self._is_owner(pieces[:index], pieces[index:]):
                pieces = pieces[index + 1 :]
                break
        while pieces and (
            len(pieces) > _MAX_LABEL_LENGTH
            or not self._non_initial.isdisjoint(tokenize_words(pieces[0]))
        ):
            if len(pieces) <= _MAX_LABEL_LENGTH:
                pieces = pieces[1:]
            elif links := [index for index, piece in enumerate(pieces) if piece in self._links]:
                pieces = pieces[links[0] + 1 :]
            else:
                return self._find_final_name(pieces)
        return pieces

    def _is_owner(self, owner_pieces: list[str], owned_pieces: list[str]) -> bool:
        """Return True if the genitive that starts `owned_pieces` is inside the noun phrase.

        In "हादसे की मंत्री ने जांच कराई" it belongs to a later noun. An agent is in the oblique
        case, so its own genitive is never "का".
        """
        if owned_pieces[0] == OF_DIRECT:
            return False
        owner = get_head(tokenize_words(" ".join(owner_pieces)))
        if not owner or not self._owners.isdisjoint(owner) or owner[-1].isascii():
            return True
        owned = tokenize_words(" ".join(owned_pieces))
        if self._persons.titles.isdisjoint(owned) and self._persons.names.isdisjoint(owned):
            # A common noun identifies nobody without its owner: "बाढ़ के पीड़ितों".
            return True
        names = load_name_tagger().find_names([*owner, *owned])
        return any(start < len(owner) for _, start, _ in names)

    def _find_final_name(self, pieces: list[str]) -> list[str]:
        """Return the pieces of the person's name that ends an overlong phrase, or []."""
        words = tokenize_words(" ".join(pieces))
        for entity_type, start, end in load_name_tagger().find_names([*words, ERGATIVE]):
            name_pieces = pieces[start - end :]
            is_final = end == len(words) and sum(map(_count_words, name_pieces)) == end - start
            if entity_type is EntityType.PERSON and is_final:
                return name_pieces
        return []

    def classify_agent(self, words: Sequence[str]) -> AgentType:
        """Return the type of a noun phrase, from the word lists or else from the name tagger."""
        head = get_head(words)
        if not head:
            return AgentType.UNKNOWN
        if head[-1] in self._persons.organizations:
            return AgentType.ORGANIZATION
        if head[-1] in self._persons.groups:
            return AgentType.GROUP
        if not self._lexicon.individuals.isdisjoint(head):
            return AgentType.PERSON
        for entity_type, _, end in load_name_tagger().find_names([*words, ERGATIVE]):
            if end == len(words):
                is_person = entity_type is EntityType.PERSON
                return AgentType.PERSON if is_person else AgentType.ORGANIZATION
        return AgentType.UNKNOWN
