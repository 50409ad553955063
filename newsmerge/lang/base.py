"""The `Language` object, which owns the lexicon, aliases, vectors and caches of one language."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from newsmerge.errors import UsageError
from newsmerge.lang.ar.tokenizer import light_stem, select_content_words
from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.morphology import list_inflections, stem_word
from newsmerge.lang.hi.terms import (
    Aliases,
    canonicalize_tokens,
    get_alias_terms,
    load_aliases,
    load_function_words,
)
from newsmerge.lang.phrase_matcher import PhraseMatcher
from newsmerge.lang.tokenizers import get_tokenizer
from newsmerge.lang.vectors import WordVectors, load_vectors
from newsmerge.lang.word_lists import Group, load_entries, load_groups

T = TypeVar("T")


class Language:
    """The resources of one language, each loaded on first use. Create it with `load_language`.

    A *token* is the normalised form of a word. A *term* is a token after aliases, synonyms and
    number words are replaced by their canonical form.

    Only the arguments of `load_language` are pickled, so a worker process reuses its own instance.
    """

    code: str

    def __init__(self, aliases: Aliases, vectors_path: Path | None) -> None:
        self.aliases = aliases
        self.vectors_path = vectors_path
        self.tokenize = get_tokenizer(self.code)
        self._resources: dict[object, Any] = {}

    def __reduce__(self) -> tuple[Callable[..., "Language"], tuple[object, ...]]:
        return load_language, (self.code, self.aliases.extra, self.vectors_path)

    @property
    def vectors(self) -> WordVectors:
        """The word vectors at `vectors_path`, or the shipped ones."""
        return load_vectors(self.code, self.vectors_path)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """The tokens that the summed-vector methods ignore."""
        return self.get_words("stop_words")

    @property
    def function_words(self) -> frozenset[str]:
        """The terms that carry no content. Negations are not among them."""
        return self.stop_words

    @property
    def alias_terms(self) -> frozenset[str]:
        """The terms that stand for a listed party, organisation, location or person."""
        return frozenset()

    def canonicalize(self, tokens: Sequence[str]) -> list[str]:
        """Return the terms of `tokens`. A phrase may become one term, so the lengths can differ."""
        return list(tokens)

    def stem(self, token: str) -> str:
        """Return the form that all inflections of `token` share."""
        raise NotImplementedError

    def get_resource(self, factory: Callable[["Language"], T]) -> T:
        """Return `factory(self)`, computed once. `factory` is a module-level class or function."""
        try:
            resource: T = self._resources[factory]
        except KeyError:
            resource = self._resources[factory] = factory(self)
        return resource

    def get_word_function(self, function: Callable[["Language", str], T]) -> Callable[[str], T]:
        """Return `function` bound to this language, with a bounded cache of its results."""
        return self._get_or_build(function, lambda: memoize(partial(function, self)))

    def get_groups(self, name: str, section: str = "") -> tuple[Group, ...]:
        """Return the entries of each line of a word list's section, as written."""
        return load_groups(name, section, self.code)

    def get_words(self, name: str, section: str = "") -> frozenset[str]:
        """Return every token of a word list's section."""
        return self._get_or_build(
            ("words", name, section),
            lambda: frozenset(self.tokenize(" ".join(load_entries(name, section, self.code)))),
        )

    def get_phrases(self, name: str, section: str = "") -> PhraseMatcher:
        """Return a matcher for the entries of a word list's section."""
        return self._get_or_build(
            ("phrases", name, section),
            lambda: PhraseMatcher(load_entries(name, section, self.code)),
        )

    def get_terms(self, name: str, section: str = "") -> frozenset[str]:
        """Return the terms of a section's one-word entries, in every inflection."""
        return self._get_or_build(
            ("terms", name, section),
            lambda: self.build_term_set(load_entries(name, section, self.code)),
        )

    def build_term_set(self, entries: Iterable[str]) -> frozenset[str]:
        """Return the terms of the one-word `entries`, in every inflection."""
        return frozenset(self.tokenize(" ".join(entries)))

    def _get_or_build(self, key: object, build: Callable[[], T]) -> T:
        try:
            resource: T = self._resources[key]
        except KeyError:
            resource = self._resources[key] = build()
        return resource


class Hindi(Language):
    code = "hi"

    @property
    def function_words(self) -> frozenset[str]:
        return load_function_words()

    @property
    def alias_terms(self) -> frozenset[str]:
        return get_alias_terms(self.aliases)

    def canonicalize(self, tokens: Sequence[str]) -> list[str]:
        return canonicalize_tokens(tokens, self.aliases)

    def stem(self, token: str) -> str:
        return stem_word(token)

    def build_term_set(self, entries: Iterable[str]) -> frozenset[str]:
        return frozenset(
            self.canonicalize(form)[0] for entry in entries for form in list_inflections(entry)
        )


class Arabic(Language):
    code = "ar"

    def canonicalize(self, tokens: Sequence[str]) -> list[str]:
        return select_content_words(tokens, stop=())

    def stem(self, token: str) -> str:
        return light_stem(token)


_LANGUAGE_CLASSES = {language.code: language for language in (Hindi, Arabic)}


def load_language(
    code: str = "hi", aliases: Iterable[Sequence[str]] = (), vectors_path: Path | None = None
) -> Language:
    """Return the language for these arguments. Equal arguments give the same instance.

    Args:
        code: `hi` or `ar`.
        aliases: The user's groups of names for one entity, in addition to the built-in groups.
        vectors_path: Custom word vectors, or None for the shipped ones.

    Raises:
        UsageError: `code` is not a supported language.
    """
    if code not in _LANGUAGE_CLASSES:
        raise UsageError(f"no such language: {code!r} (choose from {', '.join(_LANGUAGE_CLASSES)})")
    return _create_language(code, load_aliases(aliases), vectors_path)


@lru_cache(maxsize=8)
def _create_language(code: str, aliases: Aliases, vectors_path: Path | None) -> Language:
    return _LANGUAGE_CLASSES[code](aliases, vectors_path)
