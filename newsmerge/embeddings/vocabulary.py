"""Select the vocabulary of a vector table, with each word's usual spelling and counts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from newsmerge.lang.ar import tokenizer
from newsmerge.lang.cache import WordCache
from newsmerge.lang.hi.tokenizer import build_word_set, tokenize_words
from newsmerge.lang.vectors.table import SENTENCE_WORDS, SENTENCES
from newsmerge.lang.vectors.vector_files import Vocabulary
from newsmerge.lang.word_lists import load_entries

_SPELLING = re.compile("[\u0900-\u0963\u0971-\u097f\u200c\u200d]+|[A-Za-z]+")
_ARABIC = re.compile("[\u0621-\u063a\u0641-\u064a]{1,15}")
_SENTENCE_END = re.compile(r"[।|?!\n]|\.\s")
_MAX_WORD_LENGTH = 24
_MIN_WEATHER_WORD_SHARE = 0.015  # share of an article's words
_WEATHER_SHARE = 0.04  # of a general paper's articles
_GENERAL_SHARE = 0.3  # how much of a count comes from the general frequency list
_MIN_DEFINITE_RATIO = (
    0.15  # a word that takes the article this often is a noun or adjective as it stands
)


def estimate_counts(frequency: float) -> tuple[float, float]:
    """Return the expected occurrence and sentence counts of a word with this `frequency`."""
    per_sentence = frequency * SENTENCE_WORDS
    return per_sentence * SENTENCES, -math.expm1(-per_sentence) * SENTENCES


def _normalize_single_word(spelling: str) -> str:
    keys = tokenize_words(spelling)
    return keys[0] if len(keys) == 1 and len(keys[0]) <= _MAX_WORD_LENGTH else ""


def _downsample_weather(texts: Sequence[str]) -> list[str]:
    """Return the texts, with weather reports sampled down to `_WEATHER_SHARE`."""
    weather_words = build_word_set(load_entries("weather_words"))
    weather: list[str] = []
    others: list[str] = []
    for text in texts:
        keys = tokenize_words(text)
        is_weather = sum(map(weather_words.__contains__, keys)) > _MIN_WEATHER_WORD_SHARE * len(
            keys
        )
        (weather if is_weather else others).append(text)
    step = math.ceil(len(weather) / max(1.0, _WEATHER_SHARE * len(others)))
    return others + weather[:: max(step, 1)]


def _count_words(texts: Sequence[str]) -> tuple[Counter[str], Counter[str], int]:
    """Return occurrence counts, sentence counts and the number of distinct sentences."""
    sentences = {
        tuple(tokenize_words(part)) for text in texts for part in _SENTENCE_END.split(text)
    }
    occurrences: Counter[str] = Counter()
    sentence_counts: Counter[str] = Counter()
    for sentence in sentences:
        occurrences.update(sentence)
        sentence_counts.update(set(sentence))
    return occurrences, sentence_counts, max(len(sentences), 1)


def build_hindi_vocabulary(
    texts: Sequence[str], general: Mapping[str, float], extra: Iterable[str], size: int
) -> Vocabulary:
    """Select the `size` best attested words of `texts`, `general` and `extra`."""
    key_by_spelling = WordCache(_normalize_single_word)
    spellings_by_key: dict[str, Counter[str]] = defaultdict(Counter)
    in_articles = Counter(word for text in texts for word in set(_SPELLING.findall(text)))
    for spelling, articles in in_articles.items():
        spellings_by_key[key_by_spelling[spelling]][spelling] += articles
    frequency: dict[str, float] = defaultdict(float)
    for spelling in filter(_SPELLING.fullmatch, general):
        frequency[key_by_spelling[spelling]] += general[spelling]
        spellings_by_key[key_by_spelling[spelling]][spelling] += 1
    # The teacher also lists Marathi and Nepali, so its words must occur in another source too.
    for spelling in filter(_SPELLING.fullmatch, extra):
        if not spelling.isascii() and key_by_spelling[spelling] in spellings_by_key:
            spellings_by_key[key_by_spelling[spelling]][spelling] += 1
    spellings_by_key.pop("", None)
    occurrences, sentence_counts, sentences = _count_words(_downsample_weather(texts))

    def compute_counts(key: str) -> tuple[float, float]:
        scale = (1 - _GENERAL_SHARE) * SENTENCES / sentences
        general_count, general_sentence_count = estimate_counts(
            _GENERAL_SHARE * frequency.get(key, 0.0)
        )
        sentence_count = min(scale * sentence_counts[key] + general_sentence_count, 0.9 * SENTENCES)
        return scale * occurrences[key] + general_count, sentence_count

    def score_word(key: str) -> float:
        # Latin script is often a stray English paragraph, so it needs more evidence.
        evidence = (
            spellings_by_key[key].total() + (key in frequency) + 0.5 * (key in sentence_counts)
        )
        return evidence / 2.5 if key.isascii() else evidence

    chosen = sorted(spellings_by_key, key=lambda key: (-score_word(key), len(key), key))[:size]
    chosen.sort(key=lambda key: (-compute_counts(key)[0], key))
    spellings = [
        max(sorted(spellings_by_key[key]), key=spellings_by_key[key].__getitem__) for key in chosen
    ]
    return Vocabulary(
        chosen, spellings, np.array([compute_counts(key) for key in chosen], np.float32)
    )


def _is_base(word: str, spelling: str, frequency: Mapping[str, float]) -> bool:
    """Return True if frequencies suggest that `word` is a base, with no clitic attached."""
    word_frequency = frequency[word]
    if (
        word in tokenizer.load_stop_words()
        or frequency.get(tokenizer.ARTICLE + word, 0.0) > _MIN_DEFINITE_RATIO * word_frequency
    ):
        return True
    for before, base, after in tokenizer.list_segmentations(word):
        short = len(base) == tokenizer.SHORTEST_BASE
        if after and spelling.endswith(("ة", "ى")):
            continue
        if (
            after == ("نا",) and frequency.get(word[:-1], 0.0) > word_frequency
        ):  # the accusative alef
            continue
        # How many times commoner than the whole word the base must be.
        if tokenizer.ARTICLE in before:
            min_ratio = 0.05 if short else 0.01
        elif short:
            min_ratio = (
                1.0 if base in tokenizer.load_stop_words() and not (before and after) else 30.0
            )
        elif after in (("ي",), ("ك",)) or before == ("ك",) or before == ("ف",):
            min_ratio = 10.0  # far more often a letter of the root
        else:
            min_ratio = 0.3 if after else 0.6
        if frequency.get(base, 0.0) > min_ratio * word_frequency:
            return False
    return True


def build_arabic_vocabulary(general: Mapping[str, float], size: int) -> Vocabulary:
    """Select the `size` most frequent bases of `general`, counting all their clitic forms."""
    frequency: dict[str, float] = defaultdict(float)
    spellings_by_key: dict[str, str] = {}
    for spelling in sorted(filter(_ARABIC.fullmatch, general), key=lambda word: -general[word]):
        frequency[tokenizer.normalize_word(spelling)] += general[spelling]
        spellings_by_key.setdefault(tokenizer.normalize_word(spelling), spelling)
    bases = [word for word in spellings_by_key if _is_base(word, spellings_by_key[word], frequency)]
    lexicon = {word: rank for rank, word in enumerate(bases[: 2 * size])}
    totals: dict[str, float] = defaultdict(float)
    clitic_forms: dict[str, list[str]] = defaultdict(list)
    for word, spelling in spellings_by_key.items():
        parts = tokenizer.split_clitics(word, lexicon)
        for part in parts:
            totals[part] += frequency[word]
        if len(parts) > 1:
            clitic_forms[max(parts, key=len)].append(spelling)
    chosen = sorted(lexicon, key=lambda word: -totals[word])[:size]
    counts = np.array([estimate_counts(totals[word]) for word in chosen], np.float32)
    # Bare قط is "ever", but القط is "the cat": clitic forms show which sense is in use.
    forms = [
        (rank, form)
        for rank, word in enumerate(chosen)
        for form in clitic_forms[word][: 3 if rank < size // 3 else 1]
    ]
    return Vocabulary(chosen, [spellings_by_key[word] for word in chosen], counts, forms)
