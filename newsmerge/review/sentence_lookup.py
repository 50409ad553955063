"""Finding the source sentence that an editor refers to."""

from collections.abc import Sequence

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.nlp.document import AnnotatedSentence

SentenceSelector = int | str
"""A sentence's number among the printed ones, counted from 1, or some of its words."""

_EXAMPLE_COUNT = 3
_EXCERPT_WORD_COUNT = 10


def find_sentence(
    story_id: int,
    printed: Sequence[AnnotatedSentence],
    sentences: Sequence[AnnotatedSentence],
    selector: SentenceSelector,
) -> AnnotatedSentence:
    """Return the sentence of `selector`, searching `printed` before all `sentences`."""
    if isinstance(selector, int):
        if not 1 <= selector <= len(printed):
            raise NotFoundError(
                f"Story {story_id} has sentences 1 to {len(printed)}, not {selector}."
            )
        return printed[selector - 1]
    matches = (
        [sentence for sentence in (*printed, *sentences) if sentence.text == selector.strip()]
        or filter_by_words(printed, selector)
        or filter_by_words(sentences, selector)
    )
    if not matches:
        raise NotFoundError(f"No sentence of story {story_id} has the words {selector!r}.")
    return require_single_match(matches, selector)


def filter_by_words(sentences: Sequence[AnnotatedSentence], words: str) -> list[AnnotatedSentence]:
    """Return the sentences that equal `words`, or else those that contain them, in any spelling."""
    if not (query := normalize_text(words)):
        return []
    entries = [(sentence, " ".join(sentence.words)) for sentence in sentences]
    equal = [sentence for sentence, text in entries if text == query]
    return equal or [sentence for sentence, text in entries if f" {query} " in f" {text} "]


def require_single_match(matches: Sequence[AnnotatedSentence], words: str) -> AnnotatedSentence:
    """Return the first of `matches`. Raise UsageError unless all have the same words."""
    distinct = list({tuple(sentence.words): sentence for sentence in matches}.values())
    if len(distinct) > 1:
        examples = "; ".join(make_excerpt(sentence.text) for sentence in distinct[:_EXAMPLE_COUNT])
        raise UsageError(
            f"{len(distinct)} sentences match {words!r}. Give more words of one: {examples}"
        )
    return matches[0]


def make_excerpt(text: str, word_count: int = _EXCERPT_WORD_COUNT) -> str:
    words = text.split(maxsplit=word_count)
    return " ".join(words[:word_count]) + "…" * (len(words) > word_count)
