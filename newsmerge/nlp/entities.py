"""The persons, organisations and locations that a sentence names."""

from collections.abc import Sequence

from newsmerge.lang.base import Language
from newsmerge.nlp.annotations import Entity
from newsmerge.nlp.name_tagger import load_name_tagger


def find_entities(tokens: Sequence[str], language: Language) -> list[Entity]:
    """Return the names among `tokens`. With punctuation, the names of a list stay apart."""
    entities = []
    for entity_type, start, end in load_name_tagger().find_names(tokens):
        terms = language.canonicalize(tokens[start:end])
        if content_terms := tuple(term for term in terms if term not in language.function_words):
            entities.append(Entity(entity_type, start, end, content_terms))
    return entities
