"""The tokenizer of each language, for code that runs before a language has vectors."""

from collections.abc import Callable

from newsmerge.lang.ar import tokenizer as arabic_tokenizer
from newsmerge.lang.hi import tokenizer as hindi_tokenizer

_TOKENIZERS = {"hi": hindi_tokenizer.tokenize_words, "ar": arabic_tokenizer.tokenize_words}


def get_tokenizer(code: str) -> Callable[[str], list[str]]:
    return _TOKENIZERS[code]
