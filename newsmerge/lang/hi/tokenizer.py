"""Split Hindi text into tokens, the normalised forms of its words.

Each distinct whitespace-separated chunk is analysed once and its tokens are interned, so a word
costs one dictionary lookup.
"""

import re
from collections.abc import Iterable
from functools import reduce
from itertools import chain
from operator import iadd
from sys import intern

from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.normalization import normalize_word

_HINDI = "\u0900-\u0963\u0971-\u097f"
_MARKS = frozenset(",;:?()")
CLAUSE_MARK = re.compile(f"[{''.join(sorted(_MARKS))}]")
_TOKEN = re.compile(
    rf"(?P<word>(?:(?:दु|नि|पुन|अंत|प्रात):)?[{_HINDI}]+"
    r"|(?:[^\W\d_\u0900-\u097f]|[\u0300-\u036f\u064b-\u0652\u0980-\u0dff])+)"
    r"|(?P<number>(?:^[-−])?(?:\d{1,3}(?:,\d{2,3}){0,5},\d{3}(?!\d)|\d+)(?:[.:]\d+)*)"
    r"|(?P<sign>[%₹$€£°])"
    rf"|(?P<mark>{CLAUSE_MARK.pattern})"
)
_SINGLE_WORD_CHUNK = re.compile(rf"[-'\"‘“(]*([{_HINDI}]+)[-।.,;?!)'\"’”]*")
_DIGITS_AND_INVISIBLES = str.maketrans(
    "०१२३४५६७८९", "0123456789", "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad"
)
_DANDA_LETTER = "l"
# A zero typed for the abbreviation sign: डॉ०, नं0, कि0ग्रा0. In वार्ड05 it starts a number.
_ABBREVIATION_ZERO = re.compile(rf"(?<=[{_HINDI}])0(?![0-9]|[.:,][0-9])|(?<=^नं)0(?=[1-9])")


def _scan_chunk(chunk: str, include_punctuation: bool) -> tuple[str, ...]:
    if chunk == _DANDA_LETTER:
        return ()
    chunk = chunk.translate(_DIGITS_AND_INVISIBLES)
    if "0" in chunk:
        chunk = _ABBREVIATION_ZERO.sub(".", chunk)
    tokens = []
    for match in _TOKEN.finditer(chunk):
        token, kind = match[0], match.lastgroup
        if kind == "word":
            token = normalize_word(token.replace(":", ""))
        elif kind == "number":
            token = token.replace(",", "").replace("−", "-")
        elif token == "%":
            token = "प्रतिशत"
        if token and (include_punctuation or kind != "mark"):
            tokens.append(intern(token))
    return tuple(tokens)


@memoize
def _tokenize_chunk(chunk: str) -> tuple[str, ...]:
    match = _SINGLE_WORD_CHUNK.fullmatch(chunk)
    if not match:
        return _scan_chunk(chunk, include_punctuation=False)
    if len(match[1]) < len(chunk):
        return _tokenize_chunk(match[1])
    token = intern(normalize_word(chunk))
    return (token,) if token else ()


@memoize
def _tokenize_chunk_with_punctuation(chunk: str) -> tuple[str, ...]:
    if _MARKS.isdisjoint(chunk):
        return _tokenize_chunk(chunk)
    return _scan_chunk(chunk, include_punctuation=True)


def tokenize_words(text: str) -> list[str]:
    """Return the tokens of words, numbers (`125000`, `4.5`, `4:30`) and signs (`₹`, `°`)."""
    return reduce(iadd, map(_tokenize_chunk, text.split()), [])


def tokenize_with_punctuation(text: str) -> list[str]:
    """Return the tokens of `tokenize_words`, and the clause punctuation `, ; : ? ( )`."""
    return reduce(iadd, map(_tokenize_chunk_with_punctuation, text.split()), [])


def normalize_text(text: str) -> str:
    """Return the tokens of `text`, joined by spaces."""
    return " ".join(tokenize_words(text))


def build_word_set(lines: Iterable[str]) -> frozenset[str]:
    """Return the set of all tokens in `lines`."""
    return frozenset(chain.from_iterable(map(tokenize_words, lines)))
