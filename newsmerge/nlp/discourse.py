"""Word-level evidence for the models that predict a sentence's role and a headline's style."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

from newsmerge.lang.base import Language
from newsmerge.lang.hi.grammar import ends_in_verb, has_terminal_punctuation, has_verb
from newsmerge.lang.hi.morphology import ends_in_finite_verb
from newsmerge.lang.hi.particles import ERGATIVE
from newsmerge.nlp.document import AnnotatedSentence

SURFACE_FEATURE_NAMES = (
    "word_count",
    "comma_count",
    "is_body",
    "is_item",
    "has_prefix",
    "ends_in_verb",
    "has_terminal_punctuation",
    "has_question_mark",
    "has_colon",
    "has_latin_phrase",
    "starts_with_quotation_mark",
    "has_quotation_mark",
    "has_speaker",
    "needs_speaker",
    "has_antecedent",
    "requires_antecedent",
    "requires_previous",
    "is_background",
    "has_pronoun_subject",
    "needs_location",
    "has_day",
    "has_implied_day",
    "has_relative_time",
    "is_forecast",
    "is_alleged",
    "is_qualification",
    "is_denial",
)

_PREFIX_LENGTH = 5
_MAX_WORD_COUNT = 80
_MAX_COMMA_COUNT = 6
_MIN_RUN_ON_WORD_COUNT = 8
_QUOTATION_MARKS = "\"'“‘"
_QUOTATION_MARK = re.compile("[\"'“‘”’]+")
_COLON = re.compile(r":(?!\d\d)")
_LATIN_PHRASE = re.compile("[a-z] [A-Za-z]{2}")
_LATIN_LABEL = re.compile(
    r"(?:[A-Za-z][A-Za-z0-9-]* ){3,}(?![A-Za-z(0-9]|(?:ने|के|की|का|को|में|से|पर) )"
)
_RUN_ON_HEADING = re.compile(r"([^:\"'‘“]{1,120}):(?!\d\d|//)")
_PERFECTIVE_ENDINGS = ("ा", "ी", "े", "ीं", "ए", "ई", "ईं")
_INTRODUCTION_MARKS = ":-–—"


Ngram = str | tuple[str, ...]
"""One word, or several. A tuple is cheaper to build and to hash than a joined string."""


def list_ngrams(words: Sequence[str]) -> list[Ngram]:
    """Return the unigrams and bigrams of `words`, and marked copies of those at either end.

    Hindi puts connectives and pronouns at the start of a sentence, and tense and mood at its end.
    """
    return [
        *words,
        *pairwise(["^", *words, "$"]),
        *map("<".__add__, words[:_PREFIX_LENGTH]),
        ("^", *words[:2]),
        (*words[-2:], "$"),
    ]


def extract_surface_features(sentence: AnnotatedSentence) -> tuple[int, ...]:
    """Return the values of `SURFACE_FEATURE_NAMES` for `sentence`."""
    text, segment = sentence.text, sentence.segment
    return (
        min(len(sentence.words), _MAX_WORD_COUNT),
        min(text.count(","), _MAX_COMMA_COUNT),
        segment.kind == "body",
        segment.kind == "item",
        bool(segment.prefix),
        ends_in_verb(sentence.words),
        has_terminal_punctuation(text),
        "?" in text,
        bool(_COLON.search(text)),
        bool(_LATIN_PHRASE.search(text)),
        text[0] in _QUOTATION_MARKS,
        bool(_QUOTATION_MARK.search(text)),
        sentence.speaker is not None,
        sentence.needs_speaker,
        sentence.antecedent_index is not None,
        sentence.requires_antecedent,
        sentence.requires_previous,
        sentence.is_background,
        sentence.subject is not None,
        sentence.needs_location,
        sentence.day is not None,
        sentence.implied_day is not None,
        sentence.relative_time is not None,
        sentence.is_forecast,
        sentence.is_alleged,
        sentence.qualified_index is not None,
        sentence.denies,
    )


def is_malformed(sentence: AnnotatedSentence) -> bool:
    """Return True if `sentence` is not one complete statement, whatever precedes it."""
    text, words, get_words = sentence.text, sentence.words, sentence.language.get_words
    if text[-1] in _INTRODUCTION_MARKS or text[-1] == "?" or _LATIN_LABEL.match(text):
        return True
    if _starts_with_title(sentence):
        return True
    if heading := _RUN_ON_HEADING.match(text):
        label = heading[1].split()
        # A short label, such as a town's name, is part of what a list item says.
        if (
            len(label) > 1
            and sentence.segment.kind == "body"
            and not (sentence.speaker and sentence.speaker in heading[1])
        ):
            return True
    if words[0] in get_words("discourse_words", "ordinals") and text.split()[0][-1] in ",:-":
        return True
    has_condition = not get_words("discourse_words", "conditions").isdisjoint(words)
    return has_condition and get_words("discourse_words", "consequences").isdisjoint(words)


def is_telegraphic(sentence: AnnotatedSentence) -> bool:
    """Return True for headline style, as in a summary line: it lacks a final verb or stop."""
    words = sentence.words
    # A noun can end as a perfective does, so a chain of clauses needs further evidence of a verb.
    has_final_verb = has_verb(words[-3:]) or (
        words[-1].endswith(_PERFECTIVE_ENDINGS)
        and (sentence.text.count(",") < 2 or ERGATIVE in words or ends_in_finite_verb(words))
    )
    return not (has_final_verb and has_terminal_punctuation(sentence.text))


def has_typing_error(sentence: AnnotatedSentence) -> bool:
    """Return True for two case markers in a row, as in "उन्होंने ने" or "आंदोलन में को"."""
    markers = sentence.language.get_words("discourse_words", "exclusive case markers")
    pronouns = sentence.language.get_words("discourse_words", "ergative pronouns")
    return any(
        b in markers and (a in markers or a in pronouns) for a, b in pairwise(sentence.words)
    )


def _starts_with_title(sentence: AnnotatedSentence) -> bool:
    """Return True if the article's whole headline runs on into another sentence."""
    title = sentence.document.title.words
    return (
        _MIN_RUN_ON_WORD_COUNT <= len(title) <= len(sentence.words) - _MIN_RUN_ON_WORD_COUNT
        and sentence.words[: len(title)] == title
    )


def has_unbalanced_quotation(sentence: AnnotatedSentence) -> bool:
    return len(_QUOTATION_MARK.findall(sentence.text)) % 2 == 1


def is_unattributed_instruction(sentence: AnnotatedSentence) -> bool:
    """Return True for advice with no speaker, which would read as the digest's own."""
    language, last_word = sentence.language, sentence.words[-1]
    return (
        last_word.endswith(language.get_groups("discourse_words", "imperative endings")[0])
        and last_word not in language.get_words("discourse_words", "not imperatives")
        and language.get_words("discourse_words", "complementizers").isdisjoint(sentence.words)
        and sentence.speaker is None
    )


def addresses_reader(sentence: AnnotatedSentence) -> bool:
    pronouns = sentence.language.get_words("discourse_words", "reader pronouns")
    return sentence.speaker is None and not pronouns.isdisjoint(sentence.words)


def attributes_previous(sentence: AnnotatedSentence) -> bool:
    """Return True if `sentence` says who made the claim before it, as "संघ ने यह आरोप लगाया"."""
    demonstratives = sentence.language.get_words("discourse_words", "demonstratives")
    nouns = sentence.language.get_words("discourse_words", "statement nouns")
    if demonstratives.isdisjoint(sentence.words) or "कि" in sentence.words:
        return False
    return any(a in demonstratives and b in nouns for a, b in pairwise(sentence.words))


def starts_with_connective(sentence: AnnotatedSentence) -> bool:
    connectives = sentence.language.get_resource(_load_connectives)
    return any(tuple(sentence.words[:length]) in connectives for length in (1, 2, 3))


def _load_connectives(language: Language) -> set[tuple[str, ...]]:
    entries = chain.from_iterable(language.get_groups("discourse_words", "connectives"))
    return {tuple(language.tokenize(entry)) for entry in entries}
