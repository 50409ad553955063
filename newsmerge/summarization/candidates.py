"""Selecting the segments that a digest may print."""

from collections.abc import Collection, Sequence
from itertools import chain

from newsmerge.lang.hi.grammar import ends_in_verb
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.layout.heading_splitter import is_heading
from newsmerge.nlp.layout.segments import SegmentKind

_MAX_NEW_TERM_RATIO = 0.4
_SUFFIX_LENGTH = 30
_FALLBACK_KINDS = (SegmentKind.HEADING, SegmentKind.FOREIGN)


def find_candidates(
    sentences: Sequence[AnnotatedSentence], requested_texts: Collection[str]
) -> list[AnnotatedSentence]:
    """Return the sentences and list items, the headings with news, and `requested_texts`."""
    body = [s for s in sentences if s.is_statement and s.words]
    if not body:
        return [s for s in sentences if s.segment.kind in _FALLBACK_KINDS and s.words]
    if body[0].document is not body[-1].document:
        body = _remove_joined_headings(body, requested_texts)
    others = [s for s in sentences if not s.is_statement and s.words]
    additions = {s for s in others if s.text in requested_texts}
    additions.update(
        _find_news_headings([s for s in others if s.segment.kind is SegmentKind.HEADING], body)
    )
    return sorted([*body, *additions], key=lambda sentence: sentence.index) if additions else body


def _find_news_headings(
    headings: Sequence[AnnotatedSentence], body: Sequence[AnnotatedSentence]
) -> list[AnnotatedSentence]:
    """Return the on-topic `headings` with a new number, and any new ones that lack a body."""
    documents_with_body = {sentence.document for sentence in body}
    headings = [h for h in headings if h.document not in documents_with_body or h.has_quantity]
    words = set(chain.from_iterable(sentence.words for sentence in body)) if headings else set()
    # Most headings repeat the body's numbers as written, which spares computing its terms.
    headings = [
        heading
        for heading in headings
        if heading.document not in documents_with_body
        or any(term[:1].isdigit() and term not in words for term in heading.terms)
    ]
    vocabulary = (
        set(chain.from_iterable(sentence.terms for sentence in body)) if headings else set()
    )

    def has_news(heading: AnnotatedSentence) -> bool:
        new_terms = [term for term in heading.content_terms if term not in vocabulary]
        if heading.document not in documents_with_body:
            return bool(new_terms)
        is_on_topic = len(new_terms) <= _MAX_NEW_TERM_RATIO * len(heading.content_terms)
        return is_on_topic and any(term[:1].isdigit() for term in new_terms)

    return list(filter(has_news, headings))


def _remove_joined_headings(
    sentences: list[AnnotatedSentence], requested_texts: Collection[str]
) -> list[AnnotatedSentence]:
    """Remove each sentence that is another of `sentences` with a heading joined to its start."""
    by_length = sorted(sentences, key=lambda sentence: -len(sentence.words))
    shortest_by_suffix = {sentence.text[-_SUFFIX_LENGTH:]: sentence for sentence in by_length}
    if len(shortest_by_suffix) == len(sentences):
        return sentences

    def has_joined_heading(sentence: AnnotatedSentence) -> bool:
        bare = shortest_by_suffix[sentence.text[-_SUFFIX_LENGTH:]]
        prefix_length = len(sentence.words) - len(bare.words)
        return (
            prefix_length > 0
            and sentence.text.endswith(" " + bare.text)
            and not sentence.text.endswith(", " + bare.text)
            and sentence.text not in requested_texts
            and ends_in_verb(sentence.words)
            and is_heading(sentence.words[:prefix_length])
        )

    return [sentence for sentence in sentences if not has_joined_heading(sentence)]
