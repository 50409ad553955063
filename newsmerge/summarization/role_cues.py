"""What a sentence's wording alone suggests about its role, from the brief's n-gram model."""

from collections.abc import Sequence
from typing import NamedTuple

from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.brief.scoring import NGRAM_TARGET_NAMES, load_sentence_model


class RoleCues(NamedTuple):
    """Logits without an intercept: 0 is neutral. The full role model costs five times as much."""

    opener: float
    dependent: float
    key_fact: float


def compute_role_cues(sentences: Sequence[AnnotatedSentence]) -> dict[AnnotatedSentence, RoleCues]:
    logits = load_sentence_model().ngrams([sentence.words for sentence in sentences])
    columns = [NGRAM_TARGET_NAMES.index(name) for name in RoleCues._fields]
    return dict(zip(sentences, map(RoleCues._make, logits[:, columns].tolist()), strict=True))
