"""Learn English-to-Hindi word translations from URL slugs and their Hindi headlines.

A slug paraphrases its headline, so the two form a parallel text for IBM Model 1.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.hi.translation import TRANSLATIONS_FILE, split_url_path
from newsmerge.nlp.lead import get_stop_words
from training.story_labels import load_corpus_rows

_MIN_SLUG_WORDS = 4
_MIN_COUNT = 3
_ITERATION_COUNT = 5
_MIN_PROBABILITY = 0.2
_NULL_WORD = ""


def load_parallel_text(data_directory: Path) -> list[tuple[list[str], list[str]]]:
    stop_words = get_stop_words()
    pairs = []
    for row in load_corpus_rows(data_directory, "districts", "monsoon", "general", "2026-summer"):
        path = split_url_path(row.get("url"))
        english = {word for words in path if len(words) >= _MIN_SLUG_WORDS for word in words}
        words = tokenize_words(f"{row.get('title') or ''} {row['text'][:120]}")
        hindi = {word for word in words if word[0].isalpha() and not word.isascii()}
        if english - stop_words and hindi - stop_words:
            pairs.append(([_NULL_WORD, *sorted(english - stop_words)], sorted(hindi - stop_words)))
    return pairs


def fit_translations(pairs: list[tuple[list[str], list[str]]]) -> dict[str, list[str]]:
    words = sorted({word for pair in pairs for side in pair for word in side})
    indexes = {word: index for index, word in enumerate(words)}
    link_blocks, target_sizes = [], []
    for english, hindi in pairs:
        sources, targets = (np.array([indexes[w] for w in side]) for side in (english, hindi))
        link_blocks.append((sources << 32 | targets[:, None]).ravel())
        target_sizes += [len(english)] * len(hindi)
    links, link_indexes = np.unique(np.concatenate(link_blocks), return_inverse=True)
    tokens = np.repeat(np.arange(len(target_sizes)), target_sizes)
    sources, targets = links >> 32, links & 0xFFFFFFFF
    probabilities = np.ones(len(links))
    for _ in range(_ITERATION_COUNT):
        weights = probabilities[link_indexes]
        counts = np.bincount(link_indexes, weights / np.bincount(tokens, weights)[tokens])
        # The constant keeps a rare word from absorbing the words that happen to occur with it.
        probabilities = counts / (np.bincount(sources, counts)[sources] + 2)
    english_counts = Counter(word for english, _ in pairs for word in english)
    best = np.zeros(len(words))
    np.maximum.at(best, sources, probabilities)
    is_kept = (probabilities >= np.maximum(_MIN_PROBABILITY / 2, best[sources] * 0.6)) & (
        counts >= _MIN_COUNT / 2
    )
    translations: dict[str, list[str]] = {}
    for link in np.flatnonzero(is_kept)[np.argsort(-probabilities[is_kept], kind="stable")]:
        english_word = words[sources[link]]
        if english_word != _NULL_WORD and english_counts[english_word] >= _MIN_COUNT:
            translations.setdefault(english_word, []).append(words[targets[link]])
    return translations


def main(data_directory: Path) -> None:
    translations = fit_translations(load_parallel_text(data_directory))
    lines = (f"{word} {' '.join(hindi[:2])}\n" for word, hindi in sorted(translations.items()))
    TRANSLATIONS_FILE.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
