"""Train the section classifier. `training.stories` calls this module."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from newsmerge.arrays import Floats, Ints
from newsmerge.clustering import sections
from newsmerge.clustering.models import TermStatistics
from newsmerge.clustering.profiles import center_vectors, compute_prior_idf
from newsmerge.clustering.sections import SectionModel
from newsmerge.clustering.terms import HASH_BITS, ID_SHIFT, TermKind, TokenBatch
from newsmerge.model import SECTIONS
from newsmerge.nlp.lead import ArticleLead
from newsmerge.resources import MODEL_DIRECTORY
from training.story_labels import Example

_MIN_DOCUMENT_COUNT = 8
_INVERSE_REGULARIZATION = 2.0
_CLASS_BALANCE_EXPONENT = 0.3


def extract_features(
    leads: Sequence[ArticleLead], statistics: TermStatistics, vocabulary: Ints | None = None
) -> tuple[Ints, csr_array, Floats]:
    """Return the vocabulary, the sparse features and the lead vectors of `leads`."""
    batch = TokenBatch(leads)
    rows, terms = batch.count_terms()
    if vocabulary is None:
        ids, counts = np.unique(terms >> ID_SHIFT, return_counts=True)
        is_word = np.isin(ids >> HASH_BITS, (TermKind.WORD, TermKind.ENGLISH))
        vocabulary = ids[is_word & (counts >= _MIN_DOCUMENT_COUNT)]
    idf = compute_prior_idf(terms, statistics)
    features = sections.extract_sparse_features(rows, terms, idf, vocabulary, len(leads))
    return vocabulary, features, center_vectors(batch.average_vectors(), statistics)


def fit_section_model(examples: Sequence[Example], statistics: TermStatistics) -> SectionModel:
    examples = [example for example in examples if example.section]
    leads = [example.lead for example in examples]
    vocabulary, sparse_features, vectors = extract_features(leads, statistics)
    dense_features = csr_array(sections.extract_dense_features(leads, vectors))
    features = hstack([sparse_features, dense_features], format="csr", dtype=np.float32)
    features = csr_array(
        (features.data, features.indices.astype(np.int32), features.indptr.astype(np.int32))
    )
    labels = np.array([SECTIONS.index(example.section or "other") for example in examples])
    # The corpus is mostly local administration and weather; other feeds have other proportions.
    weights = np.bincount(labels)[labels] ** -_CLASS_BALANCE_EXPONENT
    classifier = LogisticRegression(C=_INVERSE_REGULARIZATION, fit_intercept=False, tol=3e-4)
    coefficients = classifier.fit(features, labels, weights / weights.mean()).coef_.T
    return SectionModel(vocabulary, *np.split(coefficients.astype(np.float32), [len(vocabulary)]))


def save_section_model(model: SectionModel) -> None:
    np.savez_compressed(
        MODEL_DIRECTORY / sections.SECTION_MODEL_FILE,
        feature_names=np.array(sections.CUE_NAMES),
        vocabulary=model.vocabulary,
        term_weights=model.term_weights.astype(np.float16),
        dense_weights=model.dense_weights,
    )
