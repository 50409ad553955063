"""Checks for who did what to whom."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from newsmerge.consistency.checks.mismatch import Mismatch, MismatchSeverity, Topic
from newsmerge.consistency.checks.pair import DirectedPair
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.semantic_roles import Role

_MAX_PARTICIPANT_COUNT = 30
_MAX_SHORT_LENGTH = 16

_RoleByStem = dict[str, Role]


class _Swap(NamedTuple):
    severity: MismatchSeverity
    first_stem: str
    second_stem: str


def check_roles(pair: DirectedPair) -> Iterator[Mismatch]:
    """Find two participants that have exchanged roles. One direction of a pair is enough."""
    if _may_have_swap(pair) and (swap := _find_swapped_roles(pair) or _find_swapped_words(pair)):
        terms, stems = pair.sentence.terms, pair.sentence.stems
        first, second = terms[stems.index(swap.first_stem)], terms[stems.index(swap.second_stem)]
        yield Mismatch("roles", swap.severity, Topic.OUTCOME, f"{first} and {second} change roles")


def _may_have_swap(pair: DirectedPair) -> bool:
    """Return False for most pairs, at a fraction of the cost of labelling roles."""
    sentence, other, reverse = pair.sentence, pair.other, pair.reverse
    if (_has_converse_verb(pair) or _has_converse_verb(reverse)) and (
        pair.is_contained or reverse.is_contained
    ):
        return True
    if not (pair.is_near_duplicate or (sentence.agents and other.agents)):
        return False
    agents = sentence.agents
    has_new_agent = agents != other.agents or any(sentence.terms.count(a) > 1 for a in agents)
    if pair.is_near_duplicate:
        return has_new_agent or pair.is_reordered
    return has_new_agent and pair.is_reordered


def _has_converse_verb(pair: DirectedPair) -> bool:
    """Return True if only this sentence has a verb like हारा, and only the other one like हराया."""
    labeler = pair.resources.roles
    return not labeler.converse_terms.isdisjoint(pair.unique_terms) and any(
        converse & pair.unique_terms and active & pair.reverse.unique_terms
        for active, converse in labeler.converses
    )


def _is_symmetric(pair: DirectedPair) -> bool:
    terms = pair.resources.roles.symmetric_terms
    return not (
        terms.isdisjoint(pair.sentence.vocabulary) or terms.isdisjoint(pair.other.vocabulary)
    )


def _label_roles(pair: DirectedPair) -> tuple[_RoleByStem, _RoleByStem]:
    """Return the roles, in each sentence, of the stems that both have exactly once."""
    sentence, other, labeler = pair.sentence, pair.other, pair.resources.roles
    stems = pair.shared_stems if len(pair.shared_stems) <= _MAX_PARTICIPANT_COUNT else set()
    stems = {stem for stem in stems if sentence.stems.count(stem) == 1 == other.stems.count(stem)}
    return (
        {stem: labeler.find_role(sentence, sentence.stems.index(stem), stems) for stem in stems},
        {stem: labeler.find_role(other, other.stems.index(stem), stems) for stem in stems},
    )


def _find_swapped_roles(pair: DirectedPair) -> _Swap | None:
    roles, other_roles = _label_roles(pair)
    is_converse = _normalize_converse(pair, roles, other_roles) or _normalize_converse(
        pair.reverse, other_roles, roles
    )
    is_symmetric = not is_converse and _is_symmetric(pair)
    changed_stems = sorted(stem for stem in roles if roles[stem] != other_roles[stem])
    for x, y in permutations(changed_stems, 2):
        # X has `role` in this sentence and Y has it in the other.
        role, counterparts = roles[x], {other_roles[x], roles[y]}
        if role != other_roles[y] or role is Role.UNMARKED:
            continue
        involved = {role, *counterparts}
        if is_symmetric and involved <= {Role.AGENT, Role.SOURCE, Role.UNMARKED}:
            continue
        if role is Role.AGENT and counterparts <= {Role.PATIENT, Role.SOURCE}:
            return _Swap(MismatchSeverity.CONTRADICTORY, x, y)
        may_be_title = Role.UNMARKED in counterparts and role in (Role.AGENT, Role.POSSESSOR)
        if may_be_title and _are_adjacent(pair.sentence, x, y) and _are_adjacent(pair.other, x, y):
            continue
        # The remaining roles are less reliable, so little else may differ.
        change_count = len(pair.unshared_indexes) + len(pair.reverse.unshared_indexes)
        max_change_count = (role is Role.AGENT) + (Role.UNMARKED not in counterparts)
        is_reliable = role is Role.AGENT or len(counterparts) == 1
        if is_reliable and change_count <= max_change_count and pair.is_reordered:
            is_possession = Role.POSSESSOR in involved and Role.AGENT not in involved
            severity = (
                MismatchSeverity.DIFFERENT if is_possession else MismatchSeverity.CONTRADICTORY
            )
            return _Swap(severity, x, y)
    return None


def _find_swapped_words(pair: DirectedPair) -> _Swap | None:
    """Find two words that have exchanged positions in otherwise identical sentences."""
    if pair.unique_stems or pair.reverse.unique_stems or _is_symmetric(pair):
        return None
    links, conjunctions = pair.resources.roles.linking_terms, pair.resources.roles.conjunctions
    words, other_words = (
        [
            stem or term
            for stem, term in zip(sentence.stems, sentence.terms, strict=True)
            if stem or term in links
        ]
        for sentence in (pair.sentence, pair.other)
    )
    if len(words) != len(other_words):
        return None
    changed = [index for index, word in enumerate(words) if word != other_words[index]]
    if len(changed) != 2 or not links.isdisjoint(words[index] for index in changed):
        return None
    first, last = changed
    if (words[first], words[last]) != (other_words[last], other_words[first]):
        return None
    # The items of a list, and adjacent phrases with the same postposition, come in any order.
    between, following = words[first + 1 : last], words[last + 1 :]
    has_postposition = any(word in links and word not in conjunctions for word in between)
    if not (has_postposition or (between and conjunctions.isdisjoint(between))):
        return None
    is_parallel = between == following[:1] or (
        between[-1] in conjunctions and between[:-1] == following[: len(between) - 1]
    )
    return None if is_parallel else _Swap(MismatchSeverity.CONTRADICTORY, words[first], words[last])


def _are_adjacent(sentence: AnnotatedSentence, stem_a: str, stem_b: str) -> bool:
    """Return True if two stems are in one noun phrase, as a name and its title are."""
    first, last = sorted((sentence.stems.index(stem_a), sentence.stems.index(stem_b)))
    return all(sentence.stems[first:last])


def is_converse_paraphrase(pair: DirectedPair, term: str, other_term: str) -> bool:
    """Return True if two opposite verbs report one event from its two sides: हराया and हारा."""
    converses = pair.resources.roles.converses
    if not any({term, other_term} <= active | converse for active, converse in converses):
        return False
    roles, other_roles = _label_roles(pair)
    if not (
        _normalize_converse(pair, roles, other_roles)
        or _normalize_converse(pair.reverse, other_roles, roles)
    ):
        return False
    # Unless both name the same winner, the verbs are plain opposites.
    return any(role is Role.AGENT and other_roles[stem] is role for stem, role in roles.items())


def _normalize_converse(pair: DirectedPair, roles: _RoleByStem, other_roles: _RoleByStem) -> bool:
    """Give "Y lost to X" the `roles` of "X beat Y", if the other sentence has the active verb."""
    labeler = pair.resources.roles
    sources = [stem for stem, role in roles.items() if role is Role.SOURCE is not other_roles[stem]]
    if not (sources and _has_converse_verb(pair)):
        return False
    subject = labeler.find_subject(pair.sentence, roles)
    roles.update(dict.fromkeys(sources, Role.AGENT))
    if subject:
        roles[subject] = Role.PATIENT
    return True


def check_predicates(pair: DirectedPair) -> Iterator[Mismatch]:
    """Find two actions on one participant: "आरोपी को गिरफ्तार किया", "आरोपी से नकदी बरामद की".

    Vectors put such verbs close together, but they govern different postpositions.
    """
    sentence, other, reverse = pair.sentence, pair.other, pair.reverse
    if max(len(sentence.terms), len(other.terms)) > _MAX_SHORT_LENGTH or not pair.is_near_duplicate:
        return
    if not (
        sentence.predicate in pair.unshared_indexes and other.predicate in reverse.unshared_indexes
    ):
        return
    changed_verbs = {sentence.terms[sentence.predicate], other.terms[other.predicate]}
    if not changed_verbs.isdisjoint(pair.resources.roles.converse_terms):
        return
    roles, other_roles = _label_roles(pair)
    if any({roles[stem], other_roles[stem]} == {Role.PATIENT, Role.SOURCE} for stem in roles):
        verbs = sentence.terms[sentence.predicate], other.terms[other.predicate]
        yield Mismatch("other predicate", MismatchSeverity.DIFFERENT, Topic.OUTCOME, *verbs)


def check_identity(pair: DirectedPair) -> Iterator[Mismatch]:
    """Find "पूर्व मंत्री" or "मंत्री के बेटे" where the other sentence has the minister."""
    sentence, other, labeler = pair.sentence, pair.other, pair.resources.roles
    if labeler.modifiers.isdisjoint(pair.unique_terms) and labeler.associates.isdisjoint(
        pair.unique_terms
    ):
        return
    terms, stems, severity = sentence.terms, sentence.stems, MismatchSeverity.OTHER_SUBJECT
    for term in sorted(pair.unique_terms & labeler.modifiers):
        index = terms.index(term)
        noun = sentence.get_term(index + 1)
        # If the same name follows, both sentences are about one person.
        has_name = not pair.shared_stems.isdisjoint(stems[index + 2 : index + 3])
        is_shared_noun = noun in other.vocabulary and stems[index + 1]
        if is_shared_noun and not has_name and pair.reverse.is_contained:
            yield Mismatch("identity", severity, Topic.NAME, f"{term} {noun}", noun)
    for term in sorted(pair.unique_terms & labeler.associates):
        index = terms.index(term)
        if index < 2 or stems[index - 2] not in pair.shared_stems:
            continue
        if labeler.match_marker(sentence, index - 1) is Role.POSSESSOR:
            role = labeler.match_marker(other, other.stems.index(stems[index - 2]) + 1)
            if role is labeler.find_role(sentence, index) is not Role.UNMARKED:
                phrase = " ".join(terms[index - 2 : index + 1])
                yield Mismatch("identity", severity, Topic.NAME, phrase, terms[index - 2])
