"""Accusations against named people, and denials."""

from newsmerge.lang.hi.grammar import NON_TOPIC_WORDS
from newsmerge.lang.hi.particles import (
    ERGATIVE,
    FROM,
    OBJECT_MARKER,
    OF_DIRECT,
    OF_OBLIQUE,
    ON,
    THAT,
)
from newsmerge.nlp.clauses import count_connective_words, find_main_clause
from newsmerge.nlp.lexicon import Lexicon

_DESCRIPTION_LENGTH = 4
_ALLEGED_ACT_LENGTH = 4
_MAX_OFFENCE_CLAUSE_LENGTH = 14


def has_accusation(words: list[str], lexicon: Lexicon) -> bool:
    """Return True if the sentence brings a charge against a named person."""
    allegations = lexicon.allegations
    if not allegations.charges.find_first(words):
        return False
    return any(
        (word in allegations.suspects and allegations.identifications.match_prefix(words, end))
        or (word in lexicon.persons.names and _is_accused(words, end - 1, lexicon))
        for end, word in enumerate(words, 1)
    )


def _is_accused(words: list[str], name_index: int, lexicon: Lexicon) -> bool:
    allegations = lexicon.allegations
    description = words[max(0, name_index - _DESCRIPTION_LENGTH) : name_index]
    if not allegations.victims.isdisjoint(description):
        return False
    is_one_phrase = {ERGATIVE, OBJECT_MARKER, FROM}.isdisjoint(description[-2:])
    if is_one_phrase and not allegations.suspects.isdisjoint(description):
        return True
    if allegations.oppositions.match_prefix(words, name_index + 1):
        return True
    postposition, *predicate = words[name_index + 1 :] or [""]
    if postposition == ON:
        return not allegations.accusations.isdisjoint(predicate)
    if postposition == OBJECT_MARKER:
        return not allegations.arrests.isdisjoint(predicate)
    if postposition != ERGATIVE or lexicon.speech.verbs.find_first(predicate):
        return False
    has_title = not lexicon.persons.titles.isdisjoint(description)
    is_arresting = has_title and not allegations.arrests.isdisjoint(words)
    if is_arresting or not allegations.complaints.isdisjoint(predicate):
        return False
    # Either "आरोप है कि X ने ...", or the offence is in the same short clause.
    return not allegations.accusations.isdisjoint(words[:name_index]) or (
        allegations.charges.find_first(predicate) is not None
        and THAT not in predicate
        and len(predicate) < _MAX_OFFENCE_CLAUSE_LENGTH
    )


def find_asserted_offences(words: list[str], lexicon: Lexicon) -> set[str]:
    """Return the offence words that state an act, and do not only name a case."""
    allegations = lexicon.allegations
    return {
        offence
        for offence in allegations.offences.intersection(words)
        if not allegations.case_nouns.match_prefix(words, words.index(offence) + 1)
    }


def find_alleged_act(words: list[str], lexicon: Lexicon) -> set[str]:
    """Return the content words that "के आरोप में", "आरोप लगाया कि" or "कथित रूप से" governs."""
    allegations = lexicon.allegations
    act: list[str] = []
    for index, word in enumerate(words):
        if word in allegations.accusations and index:
            if words[index - 1] in (OF_OBLIQUE, OF_DIRECT):
                act += words[: index - 1][-_ALLEGED_ACT_LENGTH:]
            elif THAT in words[index : index + _ALLEGED_ACT_LENGTH]:
                act += words[-_ALLEGED_ACT_LENGTH:]
        elif length := allegations.adverbs.match_prefix(words, index):
            act += words[index + length :][:_ALLEGED_ACT_LENGTH]
    return set(act) - NON_TOPIC_WORDS


def starts_with_contrast(words: list[str], lexicon: Lexicon) -> bool:
    """Return True if the sentence starts with a word for "but" or "however"."""
    opening = words[: max(count_connective_words(words, lexicon), 1)]
    return opening[:1] == [ON] or not lexicon.exceptions.contrasts.isdisjoint(opening)


def has_denial(words: list[str], lexicon: Lexicon) -> bool:
    """Return True if the sentence rebuts a claim, which its own article need not contain."""
    allegations = lexicon.allegations
    if allegations.denials.isdisjoint(words):
        return False
    clause = find_main_clause(words, lexicon)
    if not allegations.accusing_verbs.isdisjoint(clause):
        return False
    if allegations.statement_markers.isdisjoint(clause) and not starts_with_contrast(
        words, lexicon
    ):
        return False
    # The offence alone may name the claim: "मारपीट से इनकार".
    return allegations.denied_objects.find_first(words) is not None or any(
        word in allegations.offences and allegations.offence_denials.match_prefix(words, end)
        for end, word in enumerate(words, 1)
    )
