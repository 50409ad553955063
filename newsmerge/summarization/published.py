"""Finding the sentences that an earlier edition has already stated."""

from collections.abc import Collection, Sequence

import numpy as np

from newsmerge.consistency.redundancy_validator import RedundancyValidator
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.similarity.scorer import Scorer
from newsmerge.summarization.rewordings import annotate_texts
from newsmerge.summarization.similarity_index import partition_by_topic
from newsmerge.summarization.similarity_matrix import SentenceSimilarityMatrix, get_thresholds


def find_published_sentences(
    candidates: Sequence[AnnotatedSentence],
    published_texts: Collection[str],
    scorer: Scorer,
    validator: RedundancyValidator,
) -> frozenset[AnnotatedSentence]:
    """Return the `candidates` that are one of `published_texts`, or that these texts cover."""
    if not published_texts:
        return frozenset()
    texts = set(published_texts)
    published = {sentence for sentence in candidates if sentence.text in texts}
    # A published sentence may be in no current article, if its outlet has revised it.
    absent = annotate_texts(texts - {sentence.text for sentence in published}, scorer)
    references = {*published, *absent}
    for block in partition_by_topic([*candidates, *absent], scorer):
        is_reference = np.array([sentence in references for sentence in block])
        if is_reference.all() or not is_reference.any():
            continue
        matrix = SentenceSimilarityMatrix(block, scorer)
        targets = np.flatnonzero(~is_reference)
        prediction = matrix.predict(targets, np.tile(is_reference, (len(targets), 1)))
        covers = prediction.covers
        is_stated = prediction.drop_score >= get_thresholds(scorer).drop
        for row in np.flatnonzero(is_stated & (covers[:, 0] >= 0)):
            sentence = block[targets[row]]
            if validator.is_removal_allowed([block[c] for c in covers[row] if c >= 0], sentence):
                published.add(sentence)
    return frozenset(published)
