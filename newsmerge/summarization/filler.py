"""Finding the kept sentences that state no fact."""

from collections.abc import Mapping, Sequence

from newsmerge.nlp.annotations import Modality
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.filler import load_filler_model
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.passages import get_antecedent

MIN_FILLER_LOGIT = 0.3
_MAX_FILLER_WORDS = 32


def find_filler(
    analysis: StoryAnalysis,
    kept: Sequence[AnnotatedSentence],
    covers: Mapping[AnnotatedSentence, Sequence[AnnotatedSentence]],
) -> set[AnnotatedSentence]:
    """Return the filler among `kept` on which no other sentence depends.

    `covers` has the sentences that replace each redundant one. A story is never left empty.
    """
    model = load_filler_model()
    filler = {
        sentence
        for sentence in kept
        if len(sentence.words) <= _MAX_FILLER_WORDS
        and model.compute_logit(sentence) >= MIN_FILLER_LOGIT
        and may_be_filler(sentence)
    }
    if not filler:
        return filler
    filler -= analysis.overrides.edited
    for sentence in reversed(kept):
        if sentence not in filler and (sentence.requires_antecedent or sentence.needs_speaker):
            filler.discard(get_antecedent(analysis, sentence))
    for sentence, replacements in covers.items():
        if sentence.words != replacements[0].words:
            filler.difference_update(replacements)
    return filler if len(filler) < len(kept) else set()


def may_be_filler(sentence: AnnotatedSentence) -> bool:
    """Return False for a list item or its introduction, speech, a claim, a negation or a number."""
    is_claim = sentence.is_alleged or sentence.denies or sentence.qualified_index is not None
    return (
        sentence.is_body
        and Modality.NOT not in sentence.markers
        and not sentence.text.endswith((":", "-"))
        and not (sentence.needs_speaker or is_claim or sentence.has_quantity)
    )
