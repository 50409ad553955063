"""Match words in Latin script with the same words in Devanagari."""

import re
from functools import cache

from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.lang.word_lists import load_entries

_LETTER_NAMES = "ए बी सी डी ई एफ जी एच आई जे के एल एम एन ओ पी क्यू आर एस टी यू वी डब्ल्यू एक्स वाई जेड"
_LETTERS = dict(zip("abcdefghijklmnopqrstuvwxyz", _LETTER_NAMES.split(), strict=True))
_LETTER_BY_NAME = {normalize_text(name): letter for letter, name in _LETTERS.items()}
_LETTER_NAME = re.compile(
    "|".join(f"{name}(?![ा-्])" for name in sorted(_LETTER_BY_NAME, key=len, reverse=True))
)
_ONSET = "(?:[^aeiou]|[bcdgjkprstw]h|[bcfgps]l|[bcdfgkpt]r|s[cmnptwk]|[dt]w|s[thc]r|chh)"
_CODA = "(?:[^aeiouq]|[cgst]h|n[dgkt]|ngh|ck|ll|ss|ff|[rlsc]t|[rl][dmkn]|[wtdrnlkm]s|mp|wn)"
_PRONOUNCEABLE = re.compile(f"{_ONSET}?[aeiouy]{{1,2}}(?:{_CODA}?{_ONSET}[aeiouy]{{1,2}})*{_CODA}?")

_CONSONANTS = str.maketrans(
    "कखगघङचछजझञटठडढणतथदधनपफबभमरलळवशषसंृऋ", "kkggnccjjnttddnttddnppbbmrllvsssnrr"
)
_LATIN_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("tion", "san"), ("c(?=[eiy])", "s"), ("c(?!h)|q", "k"), ("x", "ks"), ("f", "p"),
        ("z", "j"), ("ow(?![aeiou])|ew(?![aeiou])", "o"), ("w", "v"), ("ge$", "j"), ("ngh$", "n"),
    ]
]  # fmt: skip
_SILENT = re.compile("[^bcdgjklmnprstv]|(?<=(.))\\1")


@cache
def _load_short_words() -> frozenset[str]:
    return frozenset(load_entries("short_latin_words"))


def spell_out(word: str) -> str:
    """Return the token of a Latin word read letter by letter: imd gives आईएमडी."""
    return normalize_text("".join(_LETTERS.get(letter, letter) for letter in word))


def parse_letter_names(word: str) -> str | None:
    """Invert `spell_out`, or return None if `word` is not a sequence of letter names."""
    names = _LETTER_NAME.findall(word)
    return "".join(map(_LETTER_BY_NAME.__getitem__, names)) if "".join(names) == word else None


def is_acronym(word: str) -> bool:
    """Return True if the lower-case token `word` is read letter by letter."""
    if not (word.isascii() and word.isalpha()) or len(word) > 6 or word in _load_short_words():
        return False
    return len(word) <= 3 or not _PRONOUNCEABLE.fullmatch(word)


@memoize
def get_phonetic_key(word: str) -> str:
    """Return a token's consonants, equal in both scripts: gandhi and गांधी give `gnd`."""
    if word.isascii():
        for pattern, replacement in _LATIN_SOUNDS:
            word = pattern.sub(replacement, word)
    consonants = re.sub("m(?=[pb])", "n", word.translate(_CONSONANTS))
    return _SILENT.sub("", _SILENT.sub("", consonants))


@memoize
def list_hindi_forms(word: str) -> frozenset[str]:
    # An r may stand for ड़, as in Chopra.
    """Return the spelled-out token and the phonetic keys that a Latin word may match."""
    sounds = (
        {get_phonetic_key(word), get_phonetic_key(re.sub("r(?=[aei]+$|h)", "d", word))}
        if len(word) > 2
        else set()
    )
    return frozenset({spell_out(word), *sounds} - {""})
