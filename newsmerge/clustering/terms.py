"""The hashed terms and the vectors of a batch of articles.

A packed term is a 32-bit number. From the top, its bits hold the term's kind and hash (together
its id), whether it is a search key, the most prominent zone in which it occurs, and its count.
"""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from newsmerge.arrays import Floats, Ints
from newsmerge.lang.base import load_language
from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.morphology import stem_word
from newsmerge.lang.hi.translation import translate_words
from newsmerge.lang.hi.transliteration import get_phonetic_key
from newsmerge.lang.vectors.loading import load_vectors
from newsmerge.nlp.gazetteer import get_district
from newsmerge.nlp.lead import LEAD_WORD_COUNT, ArticleLead, get_stop_words

PackedTerms = NDArray[np.uint32]


class TermKind(IntEnum):
    WORD = 0
    NUMBER = 1
    PHONETIC = 2
    """The consonants of a word, equal for its spellings in Devanagari and Latin script."""
    ENGLISH = 3
    LOCATION = 4
    BIGRAM = 5


HASH_BITS = 20
TERM_ID_COUNT = len(TermKind) << HASH_BITS
ID_SHIFT = 6
KEY_FLAG, ZONE_MASK, COUNT_MASK = 32, 24, 7
BODY_ZONE, LEAD_ZONE, TITLE_ZONE = 8, 16, 24
MIN_FREQUENCY = 1e-4

_HASH_MASK = (1 << HASH_BITS) - 1
_BIGRAM_WORD_COUNT = 100
_TITLE_WEIGHT = 2
_MIN_PHONETIC_KEY_LENGTH = 3
_ENGLISH_STEM_LENGTH = 6
_PARTS_PER_ARTICLE = 3


def hash_text(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def get_term_id(kind: TermKind, text: str) -> int:
    return kind << HASH_BITS | (hash_text(text) & _HASH_MASK or 1)


def get_word_id(word: str) -> int:
    kind = TermKind.NUMBER if word[-1].isdigit() else TermKind.WORD
    return get_term_id(kind, stem_word(word))


@memoize
def _get_term_ids(word: str) -> tuple[int, int, int]:
    """Return the word, phonetic and English term ids of `word`, each 0 if it has none."""
    if word in get_stop_words():
        return 0, 0, 0
    key = get_phonetic_key(word)
    is_english = word.isascii() and word.isalpha()
    return (
        get_word_id(word),
        get_term_id(TermKind.PHONETIC, key) if len(key) >= _MIN_PHONETIC_KEY_LENGTH else 0,
        get_term_id(TermKind.ENGLISH, word[:_ENGLISH_STEM_LENGTH]) if is_english else 0,
    )


def _list_location_ids(lead: ArticleLead) -> list[int]:
    locations = Counter(lead.title_locations + lead.lead_locations + lead.later_locations)
    return [
        get_term_id(TermKind.LOCATION, name)
        for location, mention_count in locations.items()
        for name in [*{get_district(location), location.region}] * mention_count
    ]


class TokenBatch:
    """The words of several articles as parallel arrays, with one entry for each token."""

    def __init__(self, leads: Sequence[ArticleLead]) -> None:
        self.leads = leads
        canonicalize = load_language().canonicalize
        parts = [
            canonicalize(words)
            for lead in leads
            for words in (lead.title, lead.body, lead.english + translate_words(set(lead.english)))
        ]
        lengths = np.array([len(words) for words in parts], np.intp)
        tokens = list(chain.from_iterable(parts))
        self.vocabulary = list(dict.fromkeys(tokens))
        indexes = {word: index for index, word in enumerate(self.vocabulary)}
        self.word_indexes = np.fromiter(map(indexes.__getitem__, tokens), np.intp, len(tokens))
        self.term_ids = np.array([*map(_get_term_ids, self.vocabulary)], np.int64).reshape(-1, 3)
        self.parts = np.repeat(np.arange(len(parts)), lengths)
        self.rows, part_kinds = np.divmod(self.parts, _PARTS_PER_ARTICLE)
        self.is_english_part = part_kinds == 2
        self.offsets = np.arange(len(tokens)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        is_lead = self.is_english_part | (self.offsets < LEAD_WORD_COUNT)
        self.zones = np.where(part_kinds == 0, TITLE_ZONE, np.where(is_lead, LEAD_ZONE, BODY_ZONE))

    def count_terms(self) -> tuple[Ints, PackedTerms]:
        """Return the row and the packed term of each distinct term of each article, sorted."""
        word_ids, phonetic_ids, english_ids = self.term_ids[self.word_indexes].T
        # A slug's English words match other slugs; its translations match Hindi text.
        word_ids = np.where(self.is_english_part & (english_ids > 0), 0, word_ids)
        phonetic_ids = np.where(self.zones >= LEAD_ZONE, phonetic_ids, 0)
        is_paired = (word_ids > 0) & ~self.is_english_part & (self.offsets < _BIGRAM_WORD_COUNT)
        is_paired[:-1] &= (word_ids[1:] > 0) & (self.parts[:-1] == self.parts[1:])
        is_paired[-1:] = False
        bigram_hashes = (word_ids * 40503 + np.roll(word_ids, -1)) & _HASH_MASK
        bigram_ids = np.where(is_paired, TermKind.BIGRAM << HASH_BITS | bigram_hashes, 0)
        locations = [_list_location_ids(lead) for lead in self.leads]
        location_rows = np.repeat(np.arange(len(locations)), [len(ids) for ids in locations])
        location_ids = np.fromiter(chain.from_iterable(locations), np.int64)
        token_bits = self.rows << 32 | self.zones
        mentions = np.concatenate(
            [
                *(
                    (token_bits | ids << ID_SHIFT)[ids > 0]
                    for ids in (word_ids, phonetic_ids, english_ids, bigram_ids)
                ),
                location_rows << 32 | location_ids << ID_SHIFT,
            ]
        )
        mentions.sort()
        # The last mention of a term is the one in its most prominent zone.
        ends = np.flatnonzero(np.diff(mentions >> ID_SHIFT, append=-1))
        distinct = mentions[ends] | np.minimum(np.diff(ends, prepend=-1), COUNT_MASK)
        return distinct >> 32, distinct.astype(np.uint32)

    def average_vectors(self) -> Floats:
        """Return the IDF-weighted mean word vector of each article's title and lead."""
        from scipy.sparse import csr_array  # A digest reads profiles, and must not wait for scipy.

        table = load_vectors()
        is_used = (self.zones >= LEAD_ZONE) & (self.term_ids[self.word_indexes, 0] > 0)
        is_used &= table.has_words(self.vocabulary)[self.word_indexes]
        used, columns = np.unique(self.word_indexes[is_used], return_inverse=True)
        words = [self.vocabulary[index] for index in used.tolist()]
        vectors, weights = table.get_vectors(words), table.get_idf_values(words)[columns]
        rows, is_title = self.rows[is_used], self.zones[is_used] == TITLE_ZONE
        weights = weights * np.where(self.is_english_part[is_used], 0.5, 1 + is_title)
        totals = np.bincount(rows, weights, len(self.leads))
        values = (weights / totals[rows]).astype(np.float32)
        return np.asarray(csr_array((values, (rows, columns)), (len(totals), len(used))) @ vectors)


def compute_term_weights(terms: PackedTerms) -> Floats:
    """Return each term's sublinear frequency in its article, with a bonus for the title."""
    counts = (terms & COUNT_MASK) + _TITLE_WEIGHT * (terms & ZONE_MASK == TITLE_ZONE)
    return np.asarray(1 + np.log(counts, dtype=np.float32))


def select_top_per_group(groups: Ints, scores: Floats, limit: int) -> NDArray[np.intp]:
    """Return the indexes of the `limit` highest `scores`, all non-negative, in each group."""
    # Positive floats sort as their bits do, and one integer sort is far faster than `lexsort`.
    ranks = scores.astype(np.float32).view(np.int32)
    order = np.argsort((groups.astype(np.int64) << 32) - ranks, kind="stable")
    ordered = groups[order]
    return np.concatenate([order[:limit], order[limit:][ordered[limit:] != ordered[:-limit]]])
