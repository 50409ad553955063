"""The phrase that the headlines of several stories share, as the name of their topic."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from newsmerge.lang.base import load_language
from newsmerge.lang.hi.grammar import HINDI_LETTER
from newsmerge.lang.vectors import load_vectors
from newsmerge.nlp.lead import get_stop_words, get_word_class

_PUNCTUATION = re.compile(r"[,;:|!?।'\"‘’“”()…]|\.\.+| [-–—] |-(?= )")
_OBLIQUE_ENDINGS = "ों", "ओं"
"""A phrase that ends in an oblique plural lacks its postposition."""
_MAX_PHRASE_WORDS = 7
_MIN_STORY_FRACTION = 0.25
_MIN_WORDS_FOR_TWO_STORIES = 3
_MIN_PHRASE_IDF = 11.5
"""A phrase of common words, such as "सुप्रीम कोर्ट", names a subject and not one affair."""


def find_topic_phrase(headlines_by_story: Sequence[Sequence[str]]) -> str | None:
    """Return the best phrase that many of the stories use in a headline, as first written."""
    story_counts: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], str] = {}
    for headlines in headlines_by_story:
        phrases = {key: text for headline in headlines for key, text in _iter_phrases(headline)}
        story_counts.update(phrases.keys())
        for key, text in phrases.items():
            spellings.setdefault(key, text)
    min_story_count = max(2, _MIN_STORY_FRACTION * len(headlines_by_story))
    vectors = load_vectors()
    weather_words = get_word_class("weather") | get_word_class("forecast")
    scores = {}
    for key, story_count in story_counts.items():
        if story_count < min_story_count or not HINDI_LETTER.search(spellings[key]):
            continue
        tokens = [token for token in " ".join(key).split() if token not in get_stop_words()]
        has_evidence = len(tokens) >= (_MIN_WORDS_FOR_TWO_STORIES if story_count == 2 else 2)
        is_weather = weather_words.issuperset(tokens)
        if has_evidence and not is_weather and sum(map(vectors.get_idf, tokens)) >= _MIN_PHRASE_IDF:
            scores[spellings[key]] = story_count**2 * len(tokens) ** 1.5
    return max(scores, key=scores.__getitem__, default=None)


def _iter_phrases(headline: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield the tokens and the text of each phrase that starts and ends with a content word."""
    stop_words, language = get_stop_words(), load_language()
    for clause in _PUNCTUATION.split(headline[:300]):
        words = clause.split()
        tokens = [" ".join(language.canonicalize(language.tokenize(word))) for word in words]
        ends = [index for index, token in enumerate(tokens) if token and token not in stop_words]
        for start in ends:
            for end in ends:
                if 0 <= end - start < _MAX_PHRASE_WORDS and not words[end].endswith(
                    _OBLIQUE_ENDINGS
                ):
                    yield tuple(tokens[start : end + 1]), " ".join(words[start : end + 1])
