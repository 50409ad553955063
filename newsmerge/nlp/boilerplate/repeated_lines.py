"""Learn boilerplate from the lines that an outlet repeats in unrelated articles.

An article's record is an array of 32-bit values: the hashes of its outlet and opening paragraph,
the number of topic words, their hashes, and the hashes of its lines.
"""

from codecs import utf_16_le_encode
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np

from newsmerge.lang.hi.grammar import (
    DANDA,
    HINDI_LETTER,
    NON_TOPIC_WORDS,
)
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.layout.titles import clean_title
from newsmerge.nlp.sentence_splitter import iter_lines, split_line

MIN_ARTICLE_COUNT = 3
"""The number of unrelated articles of one outlet that must contain a line."""
MIN_FREQUENT_COUNT = 4
MIN_FREQUENT_SHARE = 0.4
"""A line in this share of an outlet's articles is boilerplate, whatever its model score."""
MIN_WIRE_OUTLETS = 3
"""A line in this many outlets is wire copy or a stock phrase, and is never learned."""

_RECORD_DTYPE = np.dtype("<u4")
_FREQUENT_LINE_MASK = 0x5BD1E995
_MAX_TOPIC_WORDS = 16
_MIN_SHARED_TOPIC_WORDS = 2
_MIN_OPENING_LENGTH = 60
_MAX_LINE_LENGTH = 2000
_MAX_COMPARED_RECORDS = 200


class _Record(NamedTuple):
    opening: int
    topic: frozenset[int]
    lines: list[int]


def _hash_text(text: str) -> int:
    return crc32(utf_16_le_encode(text, "surrogatepass")[0])


def hash_outlet(source: str | None) -> int:
    return _hash_text(" ".join((source or "").casefold().split())) >> 1


def hash_line(outlet: int, line: str) -> int:
    """Return the value that `learn_boilerplate` uses for a line that `outlet` repeats."""
    return outlet << 32 | _hash_text(line)


def hash_frequent_line(line: int) -> int:
    """Return the additional value that marks the hash `line` as frequent in its outlet."""
    return line ^ _FREQUENT_LINE_MASK


def hash_article_lines(article: Article) -> bytes:
    """Return the packed record of `article`, the input of `learn_boilerplate`."""
    texts = [line for _, line in iter_lines(article.text)]
    opening = next(
        (line for line in texts if len(line) >= _MIN_OPENING_LENGTH and DANDA in line), ""
    )
    topic_text = clean_title(article.title, article.source) or (opening or article.text)[:200]
    topic = [
        word for word in dict.fromkeys(tokenize_words(topic_text)) if word not in NON_TOPIC_WORDS
    ]
    topic = topic[:_MAX_TOPIC_WORDS]
    if texts:
        # A sign-off is often the last sentence of the last paragraph.
        last = texts[-1][-_MAX_LINE_LENGTH:].lstrip()
        texts.append(last[split_line(last)[-1][0] :])
    subject = frozenset(filter(HINDI_LETTER.match, topic))
    line_hashes = {
        _hash_text(line)
        for line in texts
        if len(line) <= _MAX_LINE_LENGTH
        and len(subject.intersection(line.split())) < _MIN_SHARED_TOPIC_WORDS
    }
    is_topical = not subject.isdisjoint(opening.split())
    head = [hash_outlet(article.source), _hash_text(opening) if is_topical else 0, len(topic)]
    return np.array([*head, *map(_hash_text, topic), *sorted(line_hashes)], _RECORD_DTYPE).tobytes()


def learn_boilerplate(packed_records: Iterable[bytes]) -> set[int]:
    """Return the hashes of repeated lines, for `BoilerplateRules.learned`."""
    outlets: dict[int, list[_Record]] = defaultdict(list)
    for record in sorted(set(filter(None, packed_records))):
        outlet, opening, size, *rest = np.frombuffer(record, _RECORD_DTYPE).tolist()
        outlets[outlet].append(_Record(opening, frozenset(rest[:size]), rest[size:]))
    # Articles without a source may be from different outlets.
    outlets.pop(hash_outlet(None), None)
    counts = {
        outlet: Counter(chain.from_iterable(record.lines for record in records))
        for outlet, records in outlets.items()
    }
    outlet_counts = Counter(chain.from_iterable(counts.values()))
    learned = set()
    for outlet, records in outlets.items():
        records_by_line: dict[int, list[_Record]] = {
            line: []
            for line, count in counts[outlet].items()
            if count >= MIN_ARTICLE_COUNT and outlet_counts[line] < MIN_WIRE_OUTLETS
        }
        for line_record in records:
            for line in records_by_line.keys() & line_record.lines:
                records_by_line[line].append(line_record)
        for line, line_records in records_by_line.items():
            unrelated_count = _count_unrelated(line_records)
            if unrelated_count >= MIN_ARTICLE_COUNT:
                learned.add(outlet << 32 | line)
            if unrelated_count >= MIN_FREQUENT_COUNT and len(
                line_records
            ) >= MIN_FREQUENT_SHARE * len(records):
                learned.add(hash_frequent_line(outlet << 32 | line))
    return learned


def _count_unrelated(records: list[_Record]) -> int:
    """Count the mutually unrelated articles, up to `MIN_FREQUENT_COUNT`."""
    unrelated_records: list[_Record] = []
    for record in records[:_MAX_COMPARED_RECORDS]:
        if not any(_are_related(record, other) for other in unrelated_records):
            unrelated_records.append(record)
            if len(unrelated_records) == MIN_FREQUENT_COUNT:
                break
    return len(unrelated_records)


def _are_related(a: _Record, b: _Record) -> bool:
    shared_count = len(a.topic & b.topic)
    min_shared_count = min(_MIN_SHARED_TOPIC_WORDS, len(a.topic), len(b.topic))
    return shared_count >= min_shared_count or 0 != a.opening == b.opening
