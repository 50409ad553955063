"""Recover the sentences that follow a heading or a link with no line break between them."""

from collections.abc import Sequence
from itertools import accumulate

from newsmerge.lang.hi.grammar import ends_in_verb, has_terminal_punctuation
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.lang.hi.layout_patterns import ALSO_READ
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.layout.heading_model import HEADLINE_MODEL, SUBHEADING_MODEL, load_heading_model
from newsmerge.nlp.layout.lines import Line, LineRole
from newsmerge.nlp.layout.segments import Segment, SegmentKind

_MIN_FLATTENED_LENGTH = 600
_HEADING_THRESHOLD = 0.5
_LINK_THRESHOLD = 0.0
_MIN_LINK_AND_SENTENCE_WORDS = 14


def split_inline_headings(lines: Sequence[Line], is_single_line: bool) -> None:
    """Split links from their sentences, and subheadings too if the article is one long line."""
    is_flattened = is_single_line and sum(len(line.text) for line in lines) >= _MIN_FLATTENED_LENGTH
    for line in lines:
        if line.role is LineRole.PARAGRAPH and not is_flattened and ALSO_READ not in line.text:
            continue
        for index in reversed(range(len(line.segments))):
            segment = line.segments[index]
            if segment.kind is SegmentKind.BOILERPLATE:
                line.segments[index : index + 1] = _split_link(segment)
            elif is_flattened and segment.kind is SegmentKind.BODY and index:
                line.segments[index : index + 1] = _split_subheading(segment)


def _split_subheading(segment: Segment) -> list[Segment]:
    log_odds, length = load_heading_model(SUBHEADING_MODEL).find_boundary(segment.words)
    if log_odds <= _HEADING_THRESHOLD:
        return [segment]
    return _split_segment(segment, length, SegmentKind.HEADING)


def _split_link(segment: Segment) -> list[Segment]:
    tokens = segment.words
    marker_length = LEXICON.link_markers.match_prefix(tokens)
    if (
        marker_length < 3
        or len(tokens) - marker_length < _MIN_LINK_AND_SENTENCE_WORDS
        or not (ends_in_verb(tokens) and has_terminal_punctuation(segment.text))
    ):
        return [segment]
    log_odds, length = load_heading_model(HEADLINE_MODEL).find_boundary(tokens[marker_length:])
    if log_odds <= _LINK_THRESHOLD:
        return [segment]
    return _split_segment(segment, marker_length + length, SegmentKind.BOILERPLATE)


def _split_segment(segment: Segment, token_count: int, kind: SegmentKind) -> list[Segment]:
    """Split off the first `token_count` tokens as `kind`, if a space follows them."""
    chunks = segment.text.split()
    counts = list(accumulate(len(tokenize_words(chunk)) for chunk in chunks))
    if token_count not in counts:
        return [segment]
    sentence = segment.text.split(maxsplit=counts.index(token_count) + 1)[-1]
    heading = segment.text[: -len(sentence)].rstrip()
    if heading[-1] in ",;":
        return [segment]
    start, end, paragraph = segment.start, segment.end, segment.paragraph
    tokens = segment.words
    return [
        Segment(
            start,
            start + len(heading),
            kind,
            paragraph,
            heading,
            tokens[:token_count],
            segment.prefix,
        ),
        Segment(
            end - len(sentence), end, SegmentKind.BODY, paragraph, sentence, tokens[token_count:]
        ),
    ]
