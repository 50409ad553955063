"""Normalise a word so that its spelling variants are equal. The result is never displayed."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from indicnlp.normalize.indic_normalize import DevanagariNormalizer

from newsmerge.lang.combining_marks import limit_combining_marks
from newsmerge.lang.hi.visual_order import MISPLACED_VOWEL_SIGN, reorder_vowel_signs
from newsmerge.lang.word_lists import load_entries

_NUKTA = "\u093c"
_normalize_devanagari = DevanagariNormalizer(remove_nuktas=True).normalize

# Vowels typed as two signs that only look like one.
_SPLIT_VOWELS = {
    "अाे": "ओ", "अाै": "औ", "अाॅ": "ऑ", "अा": "आ", "अो": "ओ", "अौ": "औ", "अॉ": "ऑ", "आे": "ओ",
    "आै": "औ", "आॅ": "ऑ", "एे": "ऐ", "ाे": "ो", "ाै": "ौ", "ेा": "ो", "ैा": "ौ", "ाॅ": "ॉ", "्ा": "",
}  # fmt: skip
_SPLIT_VOWEL = re.compile("|".join(_SPLIT_VOWELS))
_LETTER_FOLDS = str.maketrans("ँॉऑॅऍॲॆॊऎऒ", "ंाआेएएेोएओ", "ःऽ")
_FOLDS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile("[ङञणन]्(?=[क-घच-झट-ढत-धशस])|म्(?=[प-भ])"), "ं"),
    (re.compile("ं([ा-ौ])"), lambda match: match[1] + "ं"),
    (re.compile("([ंा-्])\\1+"), lambda match: match[1]),
    (re.compile("(?<=[^्])ये"), "ए"),
    (re.compile("(?<=[^्])यी"), "ई"),
    (re.compile("्$"), ""),
]
# Most words hold nothing to fold, and searching is far cheaper than all the steps.
_RARE_LETTER = re.compile("[^ंअ-ऌएऐओ-नप-रलळव-हा-ृेैो-्]")
_FOLDABLE = re.compile("[ंा-्](?:(?<=[ङञणनम]्)|(?<=य[ेी])|(?<=्)$|(?<=[अआएंा-्][ा-्])|(?<=ंं))")


@cache
def _load_exceptions() -> frozenset[str]:
    entries = load_entries("normalization_exceptions")
    return frozenset(unicodedata.normalize("NFC", entry) for entry in entries)


def normalize_word(word: str) -> str:
    """Return the normalised form of `word`, which contains no space or punctuation."""
    if word.isascii():
        return word.lower()
    if MISPLACED_VOWEL_SIGN.search(word):
        word = reorder_vowel_signs(word)
    if not (_RARE_LETTER.search(word) or _FOLDABLE.search(word)):
        return word
    word = unicodedata.normalize("NFKC", limit_combining_marks(word)).casefold()
    word = _SPLIT_VOWEL.sub(lambda match: _SPLIT_VOWELS[match[0]], word)
    if word in _load_exceptions():
        return word.replace(_NUKTA, "") if "ॉ" in word else word
    token: str = _normalize_devanagari(word).translate(_LETTER_FOLDS)
    for pattern, replacement in _FOLDS:
        token = pattern.sub(replacement, token)
    return token
