"""Split Arabic text into normalised words, with clitics as separate tokens.

A word is split where the remainder is in the vocabulary of the shipped Arabic vectors, which has
no word with a clitic and is ordered by frequency.
"""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain

from newsmerge.lang.cache import memoize
from newsmerge.lang.combining_marks import limit_combining_marks
from newsmerge.lang.word_lists import load_entries
from newsmerge.resources import MODEL_DIRECTORY

NUMBER_TOKEN = "Num"
ARTICLE = "ال"
SHORTEST_BASE = 2

_MARKS = dict.fromkeys([*range(0x064B, 0x0660), 0x0640, 0x0670, *range(0x200B, 0x2010)])
_FOLDS = _MARKS | str.maketrans("أإآٱةىیک٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬", "ااااهييك01234567890123456789.,")
_TOKEN = re.compile(r"[\u0621-\u064a]+|[^\W\d_\u0621-\u064a]+|\d+(?:[.,:]\d+)*")
_INFLECTION = re.compile("(?<=...)(?:تان|تين|ات|ون|ين|ان|وا)$|(?<=..)[ها]$")
_PERSON = re.compile("^[يتن](?=...)")
_PRONOUNS = ("هما", "ها", "هم", "هن", "كم", "نا", "ني", "ه", "ك", "ي")
_PREFIXES = {
    conjunction + written: (*conjunction, *clitics)
    for conjunction in ("", "و", "ف")
    for written, clitics in {
        "": (), "ب": ("ب",), "ك": ("ك",), "ل": ("ل",), "س": ("س",), "ال": (ARTICLE,),
        "بال": ("ب", ARTICLE), "كال": ("ك", ARTICLE), "لل": ("ل", ARTICLE),
    }.items()
}  # fmt: skip
_CLITIC_COST_FACTOR = 4

Segmentation = tuple[tuple[str, ...], str, tuple[str, ...]]
"""The proclitics, the base and the enclitics."""


def normalize_word(word: str) -> str:
    """Remove diacritics, and fold alef forms, teh marbuta, alef maksura and digits."""
    return unicodedata.normalize("NFKC", limit_combining_marks(word)).translate(_FOLDS).casefold()


def list_segmentations(word: str) -> Iterator[Segmentation]:
    """Yield each split of a normalised word into a base and one or more clitics."""
    for written, proclitics in _PREFIXES.items():
        rest = word.removeprefix(written)
        if not word.startswith(written) or len(rest) < SHORTEST_BASE:
            continue
        if "س" in proclitics and rest[0] not in "يتنا":  # the future marks only present-tense verbs
            continue
        if proclitics:
            yield proclitics, rest, ()
        if written.endswith("لل"):  # the article's lam and the word's own are written once
            yield proclitics, "ل" + rest, ()
        if ARTICLE in proclitics:
            continue
        for pronoun in _PRONOUNS:
            base = rest.removesuffix(pronoun)
            if base != rest and len(base) >= SHORTEST_BASE:
                yield proclitics, base, (pronoun,)
                if base.endswith("ت"):  # teh marbuta opens before a pronoun
                    yield proclitics, base[:-1] + "ه", (pronoun,)


def split_clitics(word: str, lexicon: Mapping[str, int]) -> tuple[str, ...]:
    """Return the most probable segmentation of `word`. `lexicon` maps bases to frequency ranks."""
    if word in lexicon:
        return (word,)

    def compute_cost(segmentation: Segmentation) -> int:
        proclitics, base, enclitics = segmentation
        # The article is so common that it costs nothing.
        clitics = len(proclitics) + len(enclitics) - (ARTICLE in proclitics)
        return int((lexicon[base] + 100) * _CLITIC_COST_FACTOR**clitics)

    candidates = list(list_segmentations(word))
    # A two-letter base is found inside many unseen words, so it takes only one clitic.
    known_candidates = [
        (proclitics, base, enclitics)
        for proclitics, base, enclitics in candidates
        if base in lexicon and (len(base) > SHORTEST_BASE or not (proclitics and enclitics))
    ]
    if known_candidates:
        proclitics, base, enclitics = min(known_candidates, key=compute_cost)
    else:
        definite = (r for r in candidates if ARTICLE in r[0] and len(r[1]) > SHORTEST_BASE)
        proclitics, base, enclitics = next(definite, ((), word, ()))
    return (*proclitics, base, *enclitics)


def light_stem(base: str) -> str:
    """Remove the affixes of number, gender, case and person from `base`."""
    return _PERSON.sub("", _INFLECTION.sub("", base, count=1))


@cache
def _load_word_ranks() -> dict[str, int]:
    words = (MODEL_DIRECTORY / "vectors" / "ar" / "words.txt").read_text(encoding="utf-8").split()
    return {word: rank for rank, word in enumerate(words)}


@memoize
def _tokenize_chunk(chunk: str) -> tuple[str, ...]:
    lexicon = _load_word_ranks()
    tokens = (token.replace(",", "") for token in _TOKEN.findall(normalize_word(chunk)))
    return tuple(chain.from_iterable(split_clitics(token, lexicon) for token in tokens))


def tokenize_words(text: str) -> list[str]:
    """Return every word, clitic and number of `text`, without punctuation."""
    return list(chain.from_iterable(map(_tokenize_chunk, text.split())))


@cache
def load_stop_words() -> frozenset[str]:
    return frozenset(normalize_word(" ".join(load_entries("stop_words", code="ar"))).split())


def select_content_words(words: Iterable[str], stop: Container[str] | None = None) -> list[str]:
    """Apply Nagoudi and Schwab's preprocessing: drop stop words, and map numbers to `Num`.

    `stop` replaces the Arabic stop words, for use with another language.
    """
    stop = load_stop_words() if stop is None else stop
    return [NUMBER_TOKEN if word[-1].isdigit() else word for word in words if word not in stop]
