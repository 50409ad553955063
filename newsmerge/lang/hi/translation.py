"""Word-by-word translation of English summaries and URL slugs into Hindi."""

from collections.abc import Iterable
from functools import cache

from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.resources import MODEL_DIRECTORY

TRANSLATIONS_FILE = MODEL_DIRECTORY / "translations_en_hi.txt"


@cache
def load_translations() -> dict[str, list[str]]:
    """Return the normalised Hindi translations of each English word, most probable first."""
    rows = map(str.split, TRANSLATIONS_FILE.read_text(encoding="utf-8").splitlines())
    return {english: hindi for english, *hindi in rows}


def translate_words(words: Iterable[str]) -> list[str]:
    """Return the Hindi translations of the English `words`. Unknown words are omitted."""
    translations = load_translations()
    return [hindi for word in words for hindi in translations.get(word, ())]


def split_url_path(url: str | None) -> list[list[str]]:
    """Return the lower-case Latin words of each segment of the path of `url`."""
    path = (url or "")[:500].partition("//")[2].partition("?")[0].partition("#")[0]
    segments = [
        [word for word in tokenize_words(segment.replace("-", " ")) if _is_latin_word(word)]
        for segment in path.removesuffix(".html").removesuffix(".cms").split("/")[1:]
        # Percent-encoded Hindi and opaque identifiers contain no English words.
        if "%" not in segment and segment.islower()
    ]
    return [words for words in segments if words]


def _is_latin_word(word: str) -> bool:
    return len(word) > 1 and word.isascii() and word.isalpha()
