"""Closed word classes of Hindi, and tests of whether tokens form a complete sentence."""

import re
from collections.abc import Sequence
from functools import cache

from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.tokenizer import build_word_set
from newsmerge.lang.word_lists import load_entries

AUXILIARIES = build_word_set(
    [
        "है हैं हैें हूं हो हों था थे थी थीं चाहिए",
    ]
)
POSTPOSITIONS = build_word_set(
    [
        "ने को से में पर का के की तक लिए द्वारा",
    ]
)
CONJUNCTIONS = build_word_set(
    [
        "और व एवं तथा या कि लेकिन मगर जबकि क्योंकि तो जो ताकि अगर यदि बल्कि जिसमें जिससे",
    ]
)
_FREQUENT_WORDS = build_word_set(
    [
        "भी ही नहीं न यह ये वह वे इस इन उस उन एक अब आज कल क्या कब कैसे कैसा क्यों कई साथ बाद बीच",
        "कर बड़ा बड़ी बड़े नया नई नए जारी खबर समाचार news",
    ]
)
NON_TOPIC_WORDS = AUXILIARIES | POSTPOSITIONS | CONJUNCTIONS | _FREQUENT_WORDS
"""Tokens too frequent to identify a topic or to be a name. Stored line hashes depend on them."""
DANDA = "।"
AMBIGUOUS_VERB = "की"
"""Both the genitive and the feminine past of करना, so `is_verb` does not accept it."""
HINDI_LETTER = re.compile("[\u0904-\u0939]")

_FUTURE = re.compile("(?:.[ेए]ं?|.[ूऊ]ं|हों?)ग[ाीे]$")
_TERMINAL_PUNCTUATION = re.compile(
    r"(?:[।॥?!.|]|[ािीेैोंँएईआ] ?[lI])[\s\"'”’»)\]*\u200b-\u200f\ufeff]*$"
)
_ELLIPSIS = re.compile(r"(?:\.\.|…)\.?[\"'”’)\]]*$")


@cache
def _load_verb_section(section: str) -> frozenset[str]:
    return build_word_set(load_entries("verbs", section))


@memoize
def is_future(token: str) -> bool:
    """Return True if `token` is a verb in the future tense."""
    return bool(_FUTURE.search(token)) and token not in _load_verb_section("not verbs")


@memoize
def is_verb(token: str) -> bool:
    """Return True if `token` is a verb form that can end a sentence."""
    if token in AUXILIARIES or token in _load_verb_section("finite forms") or is_future(token):
        return True
    is_causative = len(token) > 4 and token.endswith(("ाया", "ाए"))
    return is_causative and token not in _load_verb_section("not verbs")


def ends_in_verb(words: Sequence[str]) -> bool:
    return bool(words) and is_verb(words[-1])


def has_verb(words: Sequence[str]) -> bool:
    return any(map(is_verb, words))


def ends_in_ellipsis(text: str) -> bool:
    return text[-1] != "।" and bool(_ELLIPSIS.search(text[-8:]))


def has_terminal_punctuation(text: str) -> bool:
    """Return True if `text` ends in sentence-final punctuation other than an ellipsis."""
    return text[-1] == "।" or (
        bool(_TERMINAL_PUNCTUATION.search(text[-8:])) and not ends_in_ellipsis(text)
    )
