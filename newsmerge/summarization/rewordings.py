"""Matching a stored sentence text to the current sentences, after revisions and rewordings."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.nlp.annotations import EntityType
from newsmerge.nlp.document import AnnotatedSentence, annotate_sentence
from newsmerge.similarity.scorer import Scorer
from newsmerge.summarization.similarity_index import iter_bounded_batches
from newsmerge.summarization.similarity_matrix import SentenceSimilarityMatrix

_MIN_REPLACEMENT_SCORE = 0.6
_MIN_REFERENCE_COVERAGE = 0.6
_MIN_SENTENCE_COVERAGE = 0.75
_MIN_COVERAGE_WITH_NAME = 0.4
_MIN_TERMS_BESIDE_NAME = 2


def annotate_texts(texts: Iterable[str], scorer: Scorer) -> list[AnnotatedSentence]:
    """Annotate each of `texts`, in sorted order, as a sentence with no article around it."""
    return [annotate_sentence(text, scorer.language) for text in sorted(texts)]


def match_texts(
    texts: Iterable[str],
    sentences: Sequence[AnnotatedSentence],
    scorer: Scorer,
    accept_rewording: bool,
) -> dict[str, AnnotatedSentence]:
    """Return the first sentence with each text, or else with its words, or else its rewording."""
    by_text = {sentence.text: sentence for sentence in reversed(sentences)}
    by_words = {tuple(sentence.words): sentence for sentence in reversed(sentences)}
    matches: dict[str, AnnotatedSentence] = {}
    unmatched = []
    for reference in annotate_texts(texts, scorer):
        if equal := by_text.get(reference.text) or by_words.get(tuple(reference.words)):
            matches[reference.text] = equal
        elif accept_rewording:
            unmatched.append(reference)
    of_reference, of_sentence = _compute_mutual_coverage(unmatched, sentences, scorer)
    for reference, scores in zip(unmatched, (2 * of_reference + of_sentence) / 3, strict=True):
        for column in np.argsort(-scores, kind="stable")[: sum(scores >= _MIN_REPLACEMENT_SCORE)]:
            sentence = sentences[int(column)]
            if not _have_other_locations(reference, sentence):
                matches[reference.text] = sentence
                break
    return matches


def find_restatements(
    texts: Collection[str],
    retained_texts: Collection[str],
    sentences: Sequence[AnnotatedSentence],
    scorer: Scorer,
) -> set[AnnotatedSentence]:
    """Return the `sentences` that state one of `texts`, or a part of one, in any wording.

    A sentence that is closer to one of `retained_texts` than to any of `texts` is not returned.
    """
    references = annotate_texts(texts, scorer)
    of_reference, of_sentence = _compute_mutual_coverage(references, sentences, scorer)
    retained = _compute_mutual_coverage(annotate_texts(retained_texts, scorer), sentences, scorer)
    is_closer = of_reference + of_sentence > np.add(*retained).max(axis=0, initial=0)
    is_near = np.maximum(of_reference, of_sentence) >= _MIN_COVERAGE_WITH_NAME
    is_similar = (of_reference >= _MIN_REFERENCE_COVERAGE) | (of_sentence >= _MIN_SENTENCE_COVERAGE)
    restatements = {sentence for sentence in sentences if sentence.text in texts}
    for row, column in np.argwhere(is_closer & is_near).tolist():
        reference, sentence = references[row], sentences[column]
        if repeats_statement_about_person(reference, sentence) or (
            is_similar[row, column] and not _have_other_subjects(reference, sentence)
        ):
            restatements.add(sentence)
    return restatements


def get_person_terms(sentence: AnnotatedSentence) -> set[str]:
    """Return the terms of the personal names in `sentence`, other than its speaker's."""
    names = (e.canonical_terms for e in sentence.entities if e.entity_type is EntityType.PERSON)
    return set(chain.from_iterable(names)).difference(sentence.stated_speaker_terms)


def repeats_statement_about_person(
    reference: AnnotatedSentence, sentence: AnnotatedSentence
) -> bool:
    """Return True if `sentence` has a name from `reference`, and some of what it says of them."""
    shared_terms = sentence.vocabulary.intersection(reference.content_terms)
    name_terms = shared_terms & (get_person_terms(reference) | get_person_terms(sentence))
    return bool(name_terms) and len(shared_terms - name_terms) >= _MIN_TERMS_BESIDE_NAME


def _have_other_locations(a: AnnotatedSentence, b: AnnotatedSentence) -> bool:
    return _are_disjoint(*({location.name for location in s.locations} for s in (a, b)))


def _have_other_subjects(a: AnnotatedSentence, b: AnnotatedSentence) -> bool:
    """Return True if similar sentences have no place, or no number, in common."""
    values = ({quantity.low for quantity in sentence.quantities} for sentence in (a, b))
    return _have_other_locations(a, b) or _are_disjoint(*values)


def _are_disjoint(a: Collection[object], b: Collection[object]) -> bool:
    """Return True if neither collection is empty, and they share no value."""
    return bool(a and b) and set(a).isdisjoint(b)


def _compute_mutual_coverage(
    references: Sequence[AnnotatedSentence], sentences: Sequence[AnnotatedSentence], scorer: Scorer
) -> tuple[Floats, Floats]:
    """Return two matrices of `references` by `sentences`.

    The first is the share of the reference that the sentence states, and the second the reverse.
    """
    of_reference, of_sentence = np.zeros((2, len(references), len(sentences)), np.float32)
    for rows in iter_bounded_batches(references):
        for columns in iter_bounded_batches(sentences):
            count = len(references[rows])
            matrix = SentenceSimilarityMatrix([*references[rows], *sentences[columns]], scorer)
            of_reference[rows, columns] = matrix.coverage_matrix[:count, count:]
            of_sentence[rows, columns] = matrix.coverage_matrix[count:, :count].T
    return of_reference, of_sentence
