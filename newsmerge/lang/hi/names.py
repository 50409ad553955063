"""A frequency test for words that may be names."""

from newsmerge.lang.base import Language
from newsmerge.lang.vectors import load_vectors

_MIN_NAME_IDF = 6.5


def is_rare_term(language: Language, term: str) -> bool:
    """Return True if `term` is rare enough to be a name, as मंत्री or नेता is not."""
    # The threshold holds for the shipped word counts only.
    return load_vectors(language.code).get_idf(term) > _MIN_NAME_IDF
