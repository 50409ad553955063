"""Parse and compare the names of outlets, in Devanagari or Latin script."""

import re
import unicodedata
from functools import cache

from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.word_lists import load_entries

_SEPARATOR = re.compile(r"\s[-–—]\s|\s?[|»›>]\s?|:+\s|,\s")
_CONSONANTS = str.maketrans(
    "कखगघङचछजझञटठडढणतथदधनपफबभमयरलवशषसंँृcqzfwx",
    "kkggnkkjjnttddnttddnppbbmyrlvsssnnrkkjpvk",
)


@cache
def _load_words(section: str) -> frozenset[str]:
    return frozenset(tokenize_words(" ".join(load_entries("outlet_words", section))))


def extract_brand_names(name: str) -> list[str]:
    """Return the parts of a feed title, such as "नगर संदेश - खेल", that may name the outlet."""
    brands = []
    for part in _SEPARATOR.split(name):
        if not _load_words("section").issuperset(tokenize_words(part)):
            brands.append(part.strip())
    return brands


def has_section_suffix(name: str, brand: str) -> bool:
    """Return True if `name` is `brand` followed only by section words."""
    words, brand_words = tokenize_words(name), tokenize_words(brand)
    prefix, suffix = words[: len(brand_words)], words[len(brand_words) :]
    return prefix == brand_words and _load_words("section").issuperset(suffix)


def make_consonant_key(name: str) -> str:
    """Return the consonants of `name`, which are equal for "अमर उजाला" and "amarujala"."""
    words = unicodedata.normalize("NFKD", name).casefold().split()
    if len(words) > 1 and _load_words("prefix").issuperset(tokenize_words(words[0])):
        del words[0]
    return re.sub(r"[^bdgjklmnprstvy0-9]", "", "".join(words).translate(_CONSONANTS))
