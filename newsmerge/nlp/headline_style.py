"""How a headline is written, and where it can be shortened."""

import re
from functools import cache
from itertools import groupby

from newsmerge.lang.base import load_language
from newsmerge.lang.hi.grammar import CONJUNCTIONS, DANDA, HINDI_LETTER, POSTPOSITIONS, ends_in_verb
from newsmerge.lang.hi.terms import load_reporting_words
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

_WORD_CLASSES = ("teasers", "questions", "demonstratives", "hype")
_MARKS = {
    "question_mark": re.compile(r"\?"),
    "exclamation_mark": re.compile("!"),
    "ellipsis": re.compile(r"\.\.|…"),
    "colon": re.compile(":"),
    "quotation_mark": re.compile("['\"‘“]"),
    "leading_quotation_mark": re.compile("^['\"‘“]"),
    "digit": re.compile(r"\d"),
}
STYLE_FEATURE_NAMES = (
    *(f"has_{name}" for name in (*_WORD_CLASSES, *_MARKS)),
    "word_count",
    "is_short",
    "is_truncated",
    "ends_in_verb",
    "has_location",
)

_CLAUSE_BOUNDARY = re.compile(r"(?:[;!?।]|,(?!\d)|\.{2,}|…)+\s*")
_QUOTATION_MARK = re.compile("['\"‘’“”]")
_CLAUSE_MARKS = frozenset(",;:?")
_EXCLAMATION = re.compile(r"([^,;:?'\"‘“]+?)(?:!|\.{2,}|…)+\s*(.+)")
_OBLIQUE_PLURAL = "ों"
_MIN_WORD_COUNT = 5
_MIN_REMAINDER_WORD_COUNT = 8
_MAX_WORD_COUNT = 40
_MAX_CHARS = 400
_MIN_CLAUSE_WORD_COUNT = 3


@cache
def _load_word_class(word_class: str) -> frozenset[str]:
    return load_language().get_words("headline_words", word_class)


def _has_word(words: list[str], word_class: str) -> bool:
    return not _load_word_class(word_class).isdisjoint(words)


def extract_style_features(headline: TokenizedSentence) -> list[int]:
    """Return the values of `STYLE_FEATURE_NAMES`."""
    return [
        *(_has_word(headline.words, word_class) for word_class in _WORD_CLASSES),
        *(bool(mark.search(headline.text)) for mark in _MARKS.values()),
        min(len(headline.words), _MAX_WORD_COUNT),
        len(headline.words) < _MIN_WORD_COUNT,
        is_truncated(headline),
        ends_in_verb(headline.words),
        bool(headline.locations),
    ]


def count_style_faults(headline: TokenizedSentence) -> int:
    """Count the kinds of teasing or shouting that `headline` has."""
    return sum(_has_word(headline.words, name) for name in _WORD_CLASSES) + ("!" in headline.text)


def is_sensational(headline: TokenizedSentence) -> bool:
    return _has_word(headline.words, "sensational")


def count_latin_words(headline: TokenizedSentence) -> int:
    return sum(word.isascii() and word.isalpha() for word in headline.words)


def is_hindi(headline: TokenizedSentence) -> bool:
    return bool(HINDI_LETTER.search(headline.text))


def is_truncated(headline: TokenizedSentence) -> bool:
    """Detect a cut at a fixed length, as feeds make, or at a hyphen, as scrapers make."""
    text, words, pieces = headline.text, headline.words, headline.text.split()
    if len(words) < 2 or text.endswith(("...", "…", ",")) or words[-1] in CONJUNCTIONS:
        return True
    has_one_word_clause = len(pieces) > 2 and (pieces[0][-1] == "," or pieces[-2][-1] in ",;")
    starts_mid_range = len(words[0]) < 4 and words[0].isdigit() and words[1] in POSTPOSITIONS
    # An oblique plural needs a postposition after it.
    return has_one_word_clause or starts_mid_range or words[-1].endswith(_OBLIQUE_PLURAL)


def split_clause_terms(headline: TokenizedSentence) -> list[set[str]]:
    """Return the terms of each part of `headline` between its commas, colons and semicolons."""
    runs = groupby(headline.terms, _CLAUSE_MARKS.__contains__)
    return [set(terms) for is_mark, terms in runs if not is_mark]


def list_shortened_headlines(text: str) -> list[tuple[str, bool]]:
    """Return the slices of `text` that can stand alone, each with whether it omits only teasers.

    A clause that may attribute, limit or deny the others is never omitted.
    """
    if len(text) > _MAX_CHARS:
        return []
    slices = _list_prefixes(text)
    if (match := _EXCLAMATION.fullmatch(text)) and not _has_word(
        tokenize_words(match[1]), "qualifiers"
    ):
        slices += [
            (remainder, False)
            for remainder, _ in [(match[2], False), *_list_prefixes(match[2])]
            if len(remainder.split()) >= _MIN_REMAINDER_WORD_COUNT
            and CONJUNCTIONS.isdisjoint(tokenize_words(remainder)[:1])
        ]
    return slices


def _list_prefixes(text: str) -> list[tuple[str, bool]]:
    prefixes = []
    omits_only_teaser, end = True, len(text)
    for boundary in reversed(list(_CLAUSE_BOUNDARY.finditer(text))):
        clause = tokenize_words(text[boundary.end() : end])
        prefix = text[: boundary.start()].strip()
        is_cut = end == len(text) and (len(clause) < 2 or text.endswith(("...", "…")))
        is_teaser = is_cut or _has_word(clause, "teasers") or _has_word(clause, "questions")
        end = boundary.start()
        if not clause and boundary[0].strip() != DANDA:
            continue
        if _has_word(clause, "qualifiers") and not _has_word(clause, "teasers") and len(clause) > 1:
            break
        # A toll or an amount is the news, however the headline begins.
        if not is_teaser and any(word[0].isdigit() for word in clause):
            break
        omits_only_teaser &= is_teaser
        if "?" not in boundary[0] and _can_stand_alone(prefix, omits_only_teaser):
            prefixes.append((prefix, omits_only_teaser))
    return prefixes


def _can_stand_alone(prefix: str, may_have_quotation: bool) -> bool:
    last_clause = tokenize_words(_CLAUSE_BOUNDARY.split(prefix)[-1].rpartition(":")[2])
    quotation_mark_count = len(_QUOTATION_MARK.findall(prefix))
    return (
        len(prefix.split()) >= _MIN_WORD_COUNT
        and len(last_clause) >= _MIN_CLAUSE_WORD_COUNT
        and not any(
            last_clause[-1] in words
            for words in (POSTPOSITIONS, CONJUNCTIONS, load_reporting_words())
        )
        and not _has_word(last_clause, "conditions")
        and quotation_mark_count % 2 == 0
        and (may_have_quotation or not quotation_mark_count)
    )
