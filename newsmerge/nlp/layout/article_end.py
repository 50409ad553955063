"""Find where an article ends and its page continues: comments, the next article or a teaser."""

from collections.abc import Sequence

from newsmerge.lang.hi import layout_patterns
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.sentence_splitter import split_sentences

_MAX_MARKER_LENGTH = 32
_MIN_SENTENCE_COUNT = 3
"""A marker after fewer sentences may be a button in the page header."""
_MAX_TEASER_LENGTH = 1500
_BODY_WINDOW = 2000
_MAX_MARKER_COUNT = 10


def find_article_end(text: str, lines: Sequence[tuple[int, str]]) -> int:
    """Return the offset at which `text` stops being the article, or its length.

    `lines` holds offsets and lines from `iter_lines`.
    """
    offsets = [offset for offset, line in lines if is_end_marker(line)][:_MAX_MARKER_COUNT]
    end = next((offset for offset in offsets if _has_body(text[:offset])), len(text))
    return find_teaser_start(text[:end])


def is_end_marker(line: str) -> bool:
    """Return True for a line that introduces comments or the next article."""
    if len(line) > _MAX_MARKER_LENGTH:
        return False
    return LEXICON.end_markers.is_all([word for word in tokenize_words(line) if not word.isdigit()])


def _has_body(text: str) -> bool:
    window = text[-_BODY_WINDOW:]
    stop_count = sum(window[end - 1] in "।.|" for _, end in split_sentences(window))
    return stop_count >= _MIN_SENTENCE_COUNT


def find_teaser_start(text: str) -> int:
    """Return the offset of a final "ये खबर भी पढ़ें... पूरी खबर पढ़ें" block, or the length."""
    last_words = tokenize_words(text[-60:])[-5:]
    if layout_patterns.FULL_STORY not in last_words:
        return len(text)
    window_start = max(0, len(text) - _MAX_TEASER_LENGTH)
    markers = list(layout_patterns.TEASER_MARKER.finditer(text, window_start))
    if not markers:
        return len(text)
    # The marker's sentence may name the topic first: "मौसम से जुड़ी ये खबर भी पढ़ें".
    marker = markers[-1]
    start = max(text.rfind(stop, 0, marker.start()) for stop in "।\n") + 1
    topic = tokenize_words(text[start : marker.start()])
    is_topic = not topic or (len(topic) <= 12 and topic[-1] in layout_patterns.RELATED_TO)
    start = start if is_topic else marker.start()
    return start if text[:start].strip() else len(text)
