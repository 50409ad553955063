"""The features of article pairs, from which the story and storyline models score them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.clustering import profiles
from newsmerge.clustering import terms as term_bits
from newsmerge.clustering.models import PAIR_FEATURE_NAMES
from newsmerge.clustering.terms import PackedTerms, TermKind
from newsmerge.model import SECTIONS

_MAX_NAME_FREQUENCY = 0.002
"""A word this rare in ordinary news is usually the name of a person, organisation or place."""
_MAX_RARE_DOCUMENT_COUNT = 6
_MAX_DAY_GAP = 10
_UNDATED_DAY_GAP = 1.5
_TEMPLATE_BIGRAM_COSINE = 0.6
"""Texts that share this much phrasing and name different locations follow one template."""
_SECTION_GROUPS = {
    "incident": ("crime", "accidents"),
    "politics": ("politics", "courts", "world"),
    "civic": ("civic", "education", "religion", "health", "other"),
}


@dataclass(frozen=True, slots=True)
class TermTable:
    """The headers of some articles, and parallel arrays with an entry for each of their terms."""

    headers: np.ndarray
    rows: Ints
    terms: PackedTerms
    idf: Floats
    prior_frequencies: Floats
    document_counts: Ints


def compute_pair_features(table: TermTable, a: Ints, b: Ints) -> tuple[Floats, Bools]:
    """Return the `PAIR_FEATURE_NAMES` of each pair of rows, and whether to veto one story."""
    features = _compute_term_features(table, a, b) | _compute_header_features(table.headers, a, b)
    mentions = np.append(table.rows << 32 | table.terms >> term_bits.ID_SHIFT, -1)

    def is_mentioned(rows: Ints, term_ids: Ints) -> Bools:
        queries = rows << 32 | term_ids
        return np.asarray(mentions[np.searchsorted(mentions[:-1], queries)] == queries)

    is_template = features["bigram_cosine"] > _TEMPLATE_BIGRAM_COSINE
    min_evidence = np.where(is_template, profiles.STATED_IN_LEAD, profiles.STATED_IN_TITLE)
    is_vetoed = np.zeros(len(a), bool)
    for index, level in enumerate(profiles.LOCATION_LEVELS):
        ids, evidence = (table.headers[f][:, index] for f in ("locations", "location_evidence"))
        is_shared = is_mentioned(a, ids[b]) | is_mentioned(b, ids[a])
        differs = (ids[a] > 0) & (ids[b] > 0) & ~is_shared
        features[f"{level}_differs"] = differs * 1.0
        is_vetoed |= differs & (np.minimum(evidence[a], evidence[b]) >= min_evidence)
    return np.array([features[name] for name in PAIR_FEATURE_NAMES], np.float32).T, is_vetoed


def _compute_term_features(table: TermTable, a: Ints, b: Ints) -> dict[str, Floats]:
    terms, idf, row_count = table.terms, table.idf, len(table.headers)
    kinds = (terms >> term_bits.ID_SHIFT + term_bits.HASH_BITS).astype(np.uint8)
    zones = terms & term_bits.ZONE_MASK
    is_word, is_number = kinds <= TermKind.NUMBER, kinds == TermKind.NUMBER
    is_bigram, is_phonetic = kinds == TermKind.BIGRAM, kinds == TermKind.PHONETIC
    is_lead = is_word & (zones >= term_bits.LEAD_ZONE)
    is_unusual = table.prior_frequencies < _MAX_NAME_FREQUENCY
    is_name = is_word & ~is_number & is_unusual
    is_rare = is_unusual & (table.document_counts <= _MAX_RARE_DOCUMENT_COUNT)
    weights = term_bits.compute_term_weights(terms) * idf
    pairs, indexes_a, indexes_b = _find_shared_terms(table, a, b)
    products = weights[indexes_a] * weights[indexes_b]

    def sum_by_row(values: Floats, mask: Bools) -> Floats:
        return np.asarray(np.bincount(table.rows[mask], values[mask], row_count), np.float64)

    def compute_cosine(mask: Bools) -> Floats:
        norms = np.sqrt(sum_by_row(weights**2, mask)) + 1e-9
        is_used = mask[indexes_a] & mask[indexes_b]
        dots = np.bincount(pairs[is_used], products[is_used], len(a))
        return np.asarray(np.sqrt(dots / (norms[a] * norms[b])))

    def sum_shared_idf(mask: Bools, indexes: Ints) -> Floats:
        is_used = mask[indexes]
        return np.asarray(np.bincount(pairs[is_used], idf[indexes[is_used]], len(a)), np.float64)

    features = {
        "word_cosine": compute_cosine(is_word),
        "lead_cosine": compute_cosine(is_lead),
        "bigram_cosine": compute_cosine(is_bigram),
        "number_cosine": compute_cosine(is_number),
        "location_cosine": compute_cosine(kinds == TermKind.LOCATION),
        "phonetic_cosine": compute_cosine(is_phonetic),
        "shared_rare_words": np.log1p(sum_shared_idf(is_word & is_rare, indexes_a) / 5),
        "shared_topical_words": np.log1p(sum_shared_idf(is_name & ~is_rare, indexes_a) / 5),
    }
    # The smoothed fraction of one side's lead that the other side has in any zone.
    lead_totals = sum_by_row(idf, is_lead) + 3
    features["max_lead_coverage"] = np.maximum(
        (sum_shared_idf(is_lead, indexes_a) + 1) / lead_totals[a],
        (sum_shared_idf(is_lead, indexes_b) + 1) / lead_totals[b],
    )
    lengths = np.log1p(np.bincount(table.rows[is_word], minlength=row_count))
    features["min_length"] = np.minimum(lengths[a], lengths[b])
    features["max_length"] = np.maximum(lengths[a], lengths[b])
    return features


def _compute_header_features(headers: np.ndarray, a: Ints, b: Ints) -> dict[str, Floats]:
    vectors = headers["lead_vector"].astype(np.float32) / profiles.VECTOR_SCALE
    features = {"lead_vector_cosine": np.einsum("ij,ij->i", vectors[a], vectors[b])}
    sections = headers["sections"] / np.float32(255)
    features["section_overlap"] = np.sqrt(sections[a] * sections[b]).sum(axis=1)
    for name, group in _SECTION_GROUPS.items():
        probabilities = sections[:, [SECTIONS.index(section) for section in group]].sum(axis=1)
        features[f"{name}_probability"] = (probabilities[a] + probabilities[b]) / 2
    outlets = headers["outlet"]
    features["is_same_outlet"] = ((outlets[a] == outlets[b]) & (outlets[a] > 0)) * 1.0
    hours = headers["hours"]
    # An undated article may be of any day, so it needs more evidence than one of the same day.
    gap = np.nan_to_num(np.abs(hours[a] - hours[b]) / 24, nan=_UNDATED_DAY_GAP)
    features["day_gap"] = np.log1p(np.minimum(gap, _MAX_DAY_GAP))
    features["is_distant"] = np.clip(gap - 1, 0, 2)
    return features


def _find_shared_terms(table: TermTable, a: Ints, b: Ints) -> tuple[Ints, Ints, Ints]:
    """Return, for every term that a pair shares, the pair and the term's index on each side."""
    indexes = np.flatnonzero(table.document_counts > 1)
    starts = np.searchsorted(table.rows[indexes], np.arange(len(table.headers) + 1))
    columns = table.terms[indexes] >> term_bits.ID_SHIFT
    layout = columns.astype(np.int32), starts.astype(np.int32)
    shape = len(table.headers), term_bits.TERM_ID_COUNT
    positions = csr_array(((indexes + 1).astype(np.int32), *layout), shape)
    rows_a, rows_b = positions[a], positions[b]
    shared_a = rows_a.multiply(_build_mask(rows_b))
    shared_b = rows_b.multiply(_build_mask(shared_a))
    pairs = np.repeat(np.arange(len(a)), np.diff(shared_a.indptr))
    return pairs, shared_a.data.astype(np.intp) - 1, shared_b.data.astype(np.intp) - 1


def _build_mask(matrix: csr_array) -> csr_array:
    return csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
