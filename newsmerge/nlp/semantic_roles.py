"""Semantic roles. Hindi marks them with postpositions, and leaves the word order free."""

from collections.abc import Container
from enum import StrEnum

from newsmerge.lang.base import Language
from newsmerge.lang.hi.particles import IN
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

_MAX_PHRASE_LENGTH = 6


class Role(StrEnum):
    """Each value is a section of `semantic_roles.txt`."""

    AGENT = "agent"
    PATIENT = "patient"
    SOURCE = "source"
    CAUSE = "cause"
    PREDECESSOR = "predecessor"
    REPLACED = "replaced"
    POSSESSOR = "possessor"
    UNMARKED = "unmarked"


class RoleLabeler:
    """Get the instance with `language.get_resource(RoleLabeler)`."""

    def __init__(self, language: Language) -> None:
        self._role_by_marker = {
            tuple(language.tokenize(marker)): role
            for role in Role
            for markers in language.get_groups("semantic_roles", role)
            for marker in markers
        }
        self._marker_starts = frozenset(marker[0] for marker in self._role_by_marker)
        self._representatives = language.get_terms("semantic_roles", "representatives")
        self.conjunctions = language.get_words("semantic_roles", "conjunctions") | {","}
        self.linking_terms = self.conjunctions.union(
            self._marker_starts & language.function_words, [IN]
        )
        self.symmetric_terms = language.get_terms("semantic_roles", "symmetric")
        self.associates = language.get_terms("semantic_roles", "associates")
        self.modifiers = language.get_terms("semantic_roles", "modifiers")
        self.converses = [
            (language.build_term_set(active.split("/")), language.build_term_set(other.split("/")))
            for active, other in language.get_groups("semantic_roles", "converses")
        ]
        """Pairs of verb sets that report one event from its two sides: हराया and हारा."""
        self.converse_terms = frozenset[str]().union(*(terms for _, terms in self.converses))
        self.directions = [
            set(pair) for pair in language.get_groups("semantic_roles", "directions")
        ]

    def match_marker(self, sentence: TokenizedSentence, index: int) -> Role | None:
        """Return the role of the postposition that starts at term `index`, if there is one."""
        markers = (tuple(sentence.terms[index : index + length]) for length in (3, 2, 1))
        return next(filter(None, map(self._role_by_marker.get, markers)), None)

    def find_role(
        self, sentence: TokenizedSentence, index: int, participants: Container[str] = ()
    ) -> Role:
        """Return the role of the phrase of term `index`, which ends at the next participant."""
        terms = sentence.terms
        is_list = False
        for next_index in range(index + 1, min(index + _MAX_PHRASE_LENGTH, len(terms))):
            term, stem = terms[next_index], sentence.stems[next_index]
            if term in self._marker_starts:
                role = self.match_marker(sentence, next_index)
                if role is not Role.POSSESSOR:
                    return role or Role.UNMARKED
                head_index = self._find_representative(sentence, next_index + 1)
                if head_index is not None:
                    return self.find_role(sentence, head_index, participants)
                # In "राम के घर पर ... श्याम के घर" the possessor is what tells the phrases apart.
                if terms.count(sentence.get_term(next_index + 1)) > 1:
                    continue
                return role
            is_list = is_list or term in self.conjunctions
            if is_list and term[-1].isdigit():
                continue
            is_inside_phrase = stem or term in self.conjunctions or term in self._representatives
            if (stem in participants and not is_list) or not is_inside_phrase:
                break
        return Role.UNMARKED

    def _find_representative(self, sentence: TokenizedSentence, start: int) -> int | None:
        """Return the index of टीम in "X की महिला हॉकी टीम", where `start` follows the genitive."""
        for index in range(start, min(start + 4, len(sentence.terms))):
            term = sentence.terms[index]
            if term in self._representatives:
                return index
            if not (sentence.stems[index] or term[-1].isdigit()):
                break
        return None

    def find_subject(self, sentence: TokenizedSentence, roles: dict[str, Role]) -> str | None:
        """Return the participant that is the subject of a verb such as हारा or मिला."""
        stems = sentence.stems
        marked = (stem for stem in stems if roles.get(stem) in (Role.AGENT, Role.PATIENT))
        unmarked = (
            stem
            for index, stem in enumerate(stems)
            if roles.get(stem) is Role.UNMARKED and sentence.get_term(index + 1) != IN
        )
        # With any other head noun, as in "X का पहलवान हारा", the possessor stands for the subject.
        possessors = (stem for stem in stems if roles.get(stem) is Role.POSSESSOR)
        return next(marked, None) or next(unmarked, None) or next(possessors, None)
