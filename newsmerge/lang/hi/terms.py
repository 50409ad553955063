"""Map tokens to terms, in which aliases, synonyms, units and numbers have one canonical form."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.calendar import load_month_tokens
from newsmerge.lang.hi.grammar import is_future
from newsmerge.lang.hi.morphology import list_inflections, load_verb_forms
from newsmerge.lang.hi.numerals import ONE, canonicalize_number, fold_numbers, load_numerals
from newsmerge.lang.hi.tokenizer import build_word_set, tokenize_words
from newsmerge.lang.hi.transliteration import is_acronym, parse_letter_names, spell_out
from newsmerge.lang.hi.units import load_units
from newsmerge.lang.word_lists import load_entries, load_groups

Phrase = tuple[str, ...]

_WILL_BE = "होगा"


@cache
def load_function_words() -> frozenset[str]:
    """Return postpositions, auxiliaries, light verbs, pronouns and connectives; no negations."""
    return _load_words_and_verbs("function", "light verbs")


@cache
def load_reporting_words() -> frozenset[str]:
    """Return the words that only attribute a statement, such as अनुसार and बताया."""
    return _load_words_and_verbs("reporting", "reporting verbs")


def _load_words_and_verbs(word_section: str, verb_section: str) -> frozenset[str]:
    words = build_word_set(load_entries("function_words", word_section))
    roots = build_word_set(load_entries("function_words", verb_section))
    return words.union(*(load_verb_forms()[root] for root in roots))


class Aliases(NamedTuple):
    """The user's groups of names for one entity, which extend the built-in groups."""

    extra: tuple[tuple[str, ...], ...] = ()


def load_aliases(extra: Iterable[Sequence[str]] = ()) -> Aliases:
    return Aliases(tuple(tuple(group) for group in extra))


def canonicalize_tokens(tokens: Sequence[str], aliases: Aliases) -> list[str]:
    """Replace each phrase with the first entry of its group, and each number with one token."""
    table = _load_table(aliases)
    if not load_numerals().triggers.isdisjoint(tokens):
        tokens = fold_numbers(tokens)
    result = list(map(table.canonicalize_word, tokens))
    if table.first_bigrams.isdisjoint(pairwise(tokens)) and table.expanding_words.isdisjoint(
        tokens
    ):
        return result
    return table.replace_phrases(tokens, result)


def get_alias_terms(aliases: Aliases) -> frozenset[str]:
    """Return the terms that stand for a listed party, organisation, location or person."""
    return _load_table(aliases).alias_terms


class _TermTable:
    def __init__(self, aliases: Aliases) -> None:
        self.canonical_phrases: dict[Phrase, Phrase] = {
            (ONE, unit): ("1", unit) for unit in load_month_tokens()
        }
        for synonyms in load_groups("synonyms"):
            self._add_synonyms(synonyms)
        for phrase, canonical in list(self.canonical_phrases.items()):
            if canonical[0] in load_units():
                self.canonical_phrases[ONE, *phrase] = ("1", *canonical)
        groups = load_groups("aliases")
        alias_phrases = [self._add_aliases(group) for group in [*groups, *aliases.extra]]
        self.alias_terms = frozenset(
            canonical[0] for canonical in alias_phrases if len(canonical) == 1
        )
        self.canonicalize_word = memoize(self._canonicalize_word)
        self.expanding_words = frozenset(
            phrase[0]
            for phrase, canonical in self.canonical_phrases.items()
            if len(phrase) == 1 < len(canonical)
        )
        self.first_bigrams = frozenset(
            phrase[:2] for phrase in self.canonical_phrases if len(phrase) > 1
        )
        lengths: dict[str, set[int]] = {}
        for phrase in self.canonical_phrases:
            if len(phrase) > 1 or phrase[0] in self.expanding_words:
                lengths.setdefault(phrase[0], set()).add(len(phrase))
        self.lengths = {word: sorted(sizes, reverse=True) for word, sizes in lengths.items()}

    def _add_synonyms(self, group: Sequence[str]) -> None:
        canonical = tuple(tokenize_words(group[0]))
        for entry in group:
            for phrase in list_inflections(entry):
                # The canonical phrase has no verb, so a token records the future tense.
                tense = (_WILL_BE,) if entry.endswith("~") and is_future(phrase[-1]) else ()
                self.canonical_phrases.setdefault(phrase, canonical + tense)
            self.canonical_phrases[tuple(tokenize_words(entry))] = canonical

    def _add_aliases(self, group: Sequence[str]) -> Phrase:
        phrases = [
            phrase for name in group if (phrase := tuple(fold_numbers(tokenize_words(name))))
        ]
        # A user's group that shares a name with a listed one joins it.
        known = (
            self.canonical_phrases[phrase] for phrase in phrases if phrase in self.canonical_phrases
        )
        canonical = next(known, phrases[0] if phrases else ())
        self.canonical_phrases.update(dict.fromkeys(phrases, canonical))
        for word, *rest in phrases:
            variant = spell_out(word) if is_acronym(word) else parse_letter_names(word)
            if not rest and variant and (is_acronym(variant) or is_acronym(word)):
                self.canonical_phrases.setdefault((variant,), canonical)
        return canonical

    def _canonicalize_word(self, word: str) -> str:
        if (word,) not in self.canonical_phrases and is_acronym(word):
            word = spell_out(word)
        canonical = self.canonical_phrases.get((word,), ())
        return canonical[0] if len(canonical) == 1 else canonicalize_number(word)

    def replace_phrases(self, tokens: Sequence[str], single_terms: list[str]) -> list[str]:
        lengths, canonical_phrases = self.lengths, self.canonical_phrases
        result: list[str] = []
        consumed_count = 0
        for index in [index for index, word in enumerate(tokens) if word in lengths]:
            for length in lengths[tokens[index]] if index >= consumed_count else ():
                phrase = tuple(tokens[index : index + length])
                if phrase in canonical_phrases:
                    result += single_terms[consumed_count:index]
                    result += canonical_phrases[phrase]
                    consumed_count = index + len(phrase)
                    break
        return result + single_terms[consumed_count:]


@lru_cache(maxsize=8)
def _load_table(aliases: Aliases) -> _TermTable:
    return _TermTable(aliases)
