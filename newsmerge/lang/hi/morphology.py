"""Inflect and stem Hindi nouns, adjectives and verbs."""

import re
from collections.abc import Sequence
from functools import cache

from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.grammar import AMBIGUOUS_VERB, is_verb
from newsmerge.lang.hi.particles import ERGATIVE
from newsmerge.lang.hi.tokenizer import build_word_set, tokenize_words
from newsmerge.lang.word_lists import load_entries, load_groups

_ENDINGS = ["", "ना", "ने", "नी", "ता", "ते", "ती", "तीं", "कर"]
_AFTER_CONSONANT = ["ा", "े", "ी", "ीं", "ें", "ेगा", "ेगी", "ेंगे", "ेंगी", "ूंगा", "ूंगी", "िए"]
_AFTER_VOWEL = ["या", "ए", "ई", "ईं", "एं", "एगा", "एगी", "एंगे", "एंगी", "ऊंगा", "ऊंगी", "इए"]
# Each paradigm lists a noun's endings by number and case, the direct singular first.
_NOUN_PARADIGMS = (
    ("ा", "े", "ों", "ाएं", "ाओं"),
    ("ि", "ियों", "ियां"),
    ("ी", "ियों", "ियां"),
    ("ई", "इयों", "इयां"),
    ("ु", "ुओं", "ुएं"),
    ("ू", "ुओं", "ुएं"),
    ("", "ों", "ें"),
)
_PAST_ENDINGS = ("ा", "े", "ी", "ीं", "या", "ए", "ई", "ईं")
_VOWEL_ENDS = tuple("ािीुूेोआ")
_SUFFIX = re.compile(
    "(?<=..)(?:ा[एओ]ं|ाइय(?:ों|ां)|िय(?:ों|ां)|इय(?:ों|ां)|ु[एओ]ं|[ाेोी]ं|ा(?:या|ए|ई|ईं)|[ािीेुू])$"
)


@cache
def load_verb_forms() -> dict[str, frozenset[str]]:
    """Map each listed verb root to the tokens of all its forms."""
    nouns = build_word_set(load_entries("verbs", "ambiguous forms"))
    verbs = {}
    for root in tokenize_words(" ".join(load_entries("verbs", "roots"))):
        endings = _ENDINGS + (_AFTER_VOWEL if root.endswith(_VOWEL_ENDS) else _AFTER_CONSONANT)
        verbs[root] = frozenset(root + ending for ending in endings) - nouns
    for group in load_groups("verbs", "irregular"):
        root, *irregular = tokenize_words(" ".join(group))
        verbs[root] = verbs[root].union(irregular)
    return verbs


@cache
def load_verb_roots() -> dict[str, str]:
    """Map each verb form to its root. बढ़ा is a form of बढ़, not the root of बढ़ाना."""
    longest_first = sorted(load_verb_forms().items(), key=lambda verb: -len(verb[0]))
    return {form: root for root, forms in longest_first for form in forms}


def list_inflections(entry: str) -> list[tuple[str, ...]]:
    """Return the tokens of `entry` for each inflection of its last word. A final ~ marks a verb."""
    *leading_tokens, last_token = tokenize_words(entry)
    inflected = (
        sorted(load_verb_forms()[last_token]) if entry.endswith("~") else _inflect_noun(last_token)
    )
    return [(*leading_tokens, form) for form in inflected]


def _inflect_noun(token: str) -> list[str]:
    """Return a direct singular noun or adjective, followed by its plural and oblique forms."""
    endings = next(paradigm for paradigm in _NOUN_PARADIGMS if token.endswith(paradigm[0]))
    if not endings[0] and not "क" <= token[-1] <= "ह":
        return [token]
    return [token.removesuffix(endings[0]) + ending for ending in endings]


def list_noun_forms(token: str) -> frozenset[str]:
    """Return every form of a noun, given any of them. Unlike stemming, it keeps रूस from रूसी."""
    forms = {token}
    for endings in _NOUN_PARADIGMS:
        for root in (token.removesuffix(ending) for ending in endings if token.endswith(ending)):
            if len(root) > 1:
                forms.update(root + ending for ending in endings)
    return frozenset(forms)


@memoize
def stem_word(token: str) -> str:
    """Return the stem of `token`. A causative in -ा shares the stem of its base verb."""
    return _SUFFIX.sub("", load_verb_roots().get(token, token))


def ends_in_finite_verb(tokens: Sequence[str]) -> bool:
    """Extend `ends_in_verb` to the past tense of every listed root, and to "ने ... की"."""
    if not tokens or is_verb(tokens[-1]):
        return bool(tokens)
    if tokens[-1] == AMBIGUOUS_VERB:
        return ERGATIVE in tokens
    root = load_verb_roots().get(tokens[-1])
    return root is not None and tokens[-1].removeprefix(root) in _PAST_ENDINGS
