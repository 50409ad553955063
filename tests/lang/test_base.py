import pickle

import pytest

from newsmerge.errors import NewsmergeError, UsageError
from newsmerge.lang.base import load_language

ALIASES = [["देवगढ़ विकास मंच", "डीवीएम"]]


def get_term(language, word):
    return language.canonicalize(language.tokenize(word))


def test_unpickled_language_is_same_instance():
    language = load_language(aliases=ALIASES)

    assert pickle.loads(pickle.dumps(language)) is language


def test_word_function_cache_is_per_language():
    assert load_language().get_word_function(get_term)("डीवीएम") == ["डीवीएम"]
    assert len(load_language(aliases=ALIASES).get_word_function(get_term)("डीवीएम")) == 3


def test_get_resource_builds_once():
    def build_resource(language):
        return [language.code]

    language = load_language("ar")

    assert language.get_resource(build_resource) is language.get_resource(build_resource)


def test_unknown_code_raises():
    with pytest.raises(UsageError, match="'mr'"):
        load_language("mr")


def test_unknown_section_raises():
    with pytest.raises(NewsmergeError, match="no section 'seasons'"):
        load_language().get_words("calendar", "seasons")
