"""Converting selected sentences and conflicts to the output types of `newsmerge.model`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from newsmerge.model import Check, Conflict, Sentence, Version, Wording
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.context_labels import build_standalone_label, iter_context_labels
from newsmerge.summarization.rewordings import get_person_terms
from newsmerge.summarization.support import Support


def build_sentences(
    analysis: StoryAnalysis,
    paragraphs: Sequence[Sequence[AnnotatedSentence]],
    support: Mapping[AnnotatedSentence, Support],
    substitutes: Mapping[AnnotatedSentence, AnnotatedSentence],
) -> list[Sentence]:
    """Return the sentences of `paragraphs`, each with its context label and its credits."""
    labels = iter_context_labels(analysis, chain(*paragraphs), substitutes)
    conflict_index = dict(analysis.conflict_index)
    for source, position in analysis.conflict_index.items():
        conflict_index.setdefault(substitutes.get(source, source), position)
    sentences = []
    for paragraph_index, paragraph in enumerate(paragraphs):
        for source in paragraph:
            sentence = Sentence(
                source.text,
                source.article.id,
                context=next(labels),
                paragraph=paragraph_index,
                conflict=conflict_index.get(source),
                is_time_sensitive=bool(
                    source.is_forecast or source.relative_time or source in analysis.outdated
                ),
            )
            if source in support:
                _add_credits(analysis, sentence, support[source])
            sentences.append(sentence)
    return sentences


def _add_credits(analysis: StoryAnalysis, sentence: Sentence, support: Support) -> None:
    sentence.exclusive = support.is_exclusive
    if support.wordings:
        wordings = sorted(support.wordings.values(), key=lambda wording: wording.index)
        sentence.also = [wording.article.id for wording in wordings]
        sentence.wordings = [Wording(wording.text, wording.article.id) for wording in wordings]
        sentence.confirmed_by = analysis.sources.count([sentence.article, *sentence.also])


def build_conflicts(analysis: StoryAnalysis) -> list[Conflict]:
    conflicts = []
    for conflict in analysis.conflicts:
        versions = []
        for position, indexes in enumerate(conflict.versions):
            first, *others = (analysis.sentences[index] for index in indexes)
            article_ids = dict.fromkeys(sentence.article.id for sentence in others)
            versions.append(
                Version(
                    text=first.text,
                    article=first.article.id,
                    context=build_standalone_label(analysis, first),
                    preferred=position == conflict.latest,
                    value=conflict.values[position] if conflict.values else None,
                    also=[other_id for other_id in article_ids if other_id != first.article.id],
                )
            )
        conflicts.append(
            Conflict(conflict.about, conflict.reason, versions, conflict.kind, conflict.subject)
        )
    return conflicts


def build_checks(
    analysis: StoryAnalysis, sources: Iterable[AnnotatedSentence], sentences: Sequence[Sentence]
) -> list[Check]:
    """Return what an editor should verify in `sentences`, which were built from `sources`."""
    checks, dropped_names = [], analysis.overrides.dropped_names
    for conflict in analysis.conflicts:
        source = analysis.sentences[conflict.versions[conflict.latest or 0][0]]
        checks.append(Check("dispute", source.text, source.article.id, conflict.reason))
    for article in analysis.articles:
        if alternate := article.alternate:
            checks.append(Check("revision", alternate.text, article.id, alternate.reason))
    for source, sentence in zip(sources, sentences, strict=True):
        if source.is_forecast and source not in analysis.outdated:
            checks.append(Check("preview", sentence.text, sentence.article))
        if source.accuses and sentence.confirmed_by == 1:
            checks.append(Check("accusation", sentence.text, sentence.article))
        if dropped_names and not dropped_names.isdisjoint(get_person_terms(source)):
            detail = "names a person from a dropped sentence"
            checks.append(Check("accusation", sentence.text, sentence.article, detail))
        if source.needs_speaker and source.speaker is None:
            checks.append(Check("speaker", sentence.text, sentence.article))
    return checks
