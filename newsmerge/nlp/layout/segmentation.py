"""Divide an article into classified segments: sentences, headings, list items and boilerplate."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from newsmerge.lang.hi import layout_patterns
from newsmerge.lang.hi.grammar import (
    ends_in_verb,
    has_terminal_punctuation,
)
from newsmerge.lang.hi.tokenizer import normalize_text, tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.boilerplate.sentences import BoilerplateDetector
from newsmerge.nlp.layout.article_end import find_article_end
from newsmerge.nlp.layout.datelines import get_location_label
from newsmerge.nlp.layout.inline_headings import split_inline_headings
from newsmerge.nlp.layout.line_classifier import (
    classify_marked_blocks,
    classify_undecided_lines,
    classify_unpunctuated_sentences,
)
from newsmerge.nlp.layout.line_roles import is_complete_clause, parse_line, split_segments
from newsmerge.nlp.layout.lines import Line, LineRole
from newsmerge.nlp.layout.segments import Segment, SegmentKind
from newsmerge.nlp.layout.titles import clean_title
from newsmerge.nlp.sentence_splitter import MAX_SENTENCE_LENGTH, iter_lines

__all__ = ["BoilerplateRules", "Segment", "segment_article"]

_MAX_DATELINE_PARAGRAPHS = 6
_MAX_LIST_LINES = 30
_MIN_TITLE_OVERLAP = 0.8


@dataclass(frozen=True, slots=True)
class BoilerplateRules:
    learned: Set[int] = frozenset()
    """Line hashes from `learn_boilerplate`."""
    marked: Mapping[str, bool] = field(default_factory=dict)
    """An editor's decisions: True if the sentence or line is boilerplate."""


NO_RULES = BoilerplateRules()


def segment_article(
    article: Article, rules: BoilerplateRules = NO_RULES, limit: int | None = None
) -> list[Segment]:
    """Return the segments of `article` in order.

    Args:
        article: The article. Its text is only sliced, never modified.
        rules: Learned and editor-marked boilerplate.
        limit: Return only the segments that start before this character offset.
    """
    text = article.text if limit is None else article.text[: limit + MAX_SENTENCE_LENGTH]
    raw_lines = list(iter_lines(text))
    is_single_line = len(raw_lines) == 1
    end = find_article_end(article.text, raw_lines)
    trailing_lines = []
    if end < len(text):
        raw_lines = list(iter_lines(text[:end]))
        trailing_lines = [(end + offset, line) for offset, line in iter_lines(text[end:])]
    raw_lines = list(_split_at_link_markers(raw_lines))
    selected_lines = raw_lines if limit is None else [line for line in raw_lines if line[0] < limit]
    is_complete = len(selected_lines) == len(raw_lines)
    lines = _parse_lines(selected_lines)
    title = tokenize_words(clean_title(article.title, article.source))
    _mark_repeated_title(lines, title)
    classify_marked_blocks(lines)
    BoilerplateDetector(title, article.source, rules.learned).mark_boilerplate(lines, is_complete)
    classify_unpunctuated_sentences(lines, is_complete)
    classify_undecided_lines(lines, is_complete)
    split_inline_headings(lines, is_single_line)
    for paragraph, (offset, line_text) in enumerate(trailing_lines, len(raw_lines)):
        segments = split_segments(line_text, offset, paragraph, SegmentKind.BOILERPLATE)
        lines.append(Line(line_text, segments, LineRole.CLASSIFIED))
    if rules.marked:
        _apply_editor_marks(lines, rules.marked)
    return [
        segment
        for line in lines
        for segment in line.segments
        if limit is None or segment.start < limit
    ]


def _split_at_link_markers(raw_lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Start a new line at each link marker that follows an unpunctuated sentence."""
    for offset, text in raw_lines:
        start = 0
        if layout_patterns.ALSO_READ in text:
            for marker in layout_patterns.INLINE_LINK_MARKER.finditer(text):
                sentence = text[start : marker.start()].rstrip()
                if is_complete_clause(tokenize_words(sentence[-200:])):
                    yield offset + start, sentence
                    start = marker.start() + 1
        yield offset + start, text[start:]


def _parse_lines(raw_lines: Sequence[tuple[int, str]]) -> list[Line]:
    lines = []
    paragraph_count = 0
    for index, (offset, text) in enumerate(raw_lines):
        is_at_top = paragraph_count < _MAX_DATELINE_PARAGRAPHS and not _is_in_location_list(
            raw_lines, index, paragraph_count
        )
        line = parse_line(text, offset, index, is_at_top)
        paragraph_count += line.role == LineRole.PARAGRAPH
        lines.append(line)
    return lines


def _is_in_location_list(
    raw_lines: Sequence[tuple[int, str]], index: int, paragraph_count: int
) -> bool:
    location = get_location_label(raw_lines[index][1])
    if location is None:
        return False
    # A dateline is less probable further down, so the search window is wider there.
    window_size = 2 if paragraph_count < _MAX_DATELINE_PARAGRAPHS // 2 else _MAX_LIST_LINES
    neighbours = raw_lines[max(0, index - window_size) : index + window_size + 1]
    return any(get_location_label(text) not in (None, location) for _, text in neighbours)


def _mark_repeated_title(lines: Sequence[Line], title: Sequence[str]) -> None:
    if not title:
        return
    title_words = set(title)
    paragraph_count = sum(line.role == LineRole.PARAGRAPH for line in lines)
    for line in lines:
        first = line.segments[0]
        if line.role == LineRole.UNDECIDED:
            tokens = line.words
            shared_count = len(title_words.intersection(tokens))
            if shared_count >= _MIN_TITLE_OVERLAP * len(title_words) and len(tokens) <= 3 * len(
                title
            ):
                line.classify(SegmentKind.HEADLINE)
        elif line.role == LineRole.PARAGRAPH and first.words == title:
            if len(line.segments) == 1 and paragraph_count > 1:
                line.classify(SegmentKind.HEADLINE)
                paragraph_count -= 1
            elif len(line.segments) > 1 and not ends_in_verb(title):
                first.kind = SegmentKind.HEADLINE


def _apply_editor_marks(lines: Sequence[Line], marked: Mapping[str, bool]) -> None:
    marks = {normalize_text(text): is_boilerplate for text, is_boilerplate in marked.items()}
    for line in lines:
        line_mark = marks.get(normalize_text(line.text))
        for segment in line.segments:
            mark = marks.get(" ".join(segment.words), line_mark)
            if mark:
                segment.kind = SegmentKind.BOILERPLATE
            elif mark is not None and segment.kind != SegmentKind.ITEM:
                segment.kind = (
                    SegmentKind.BODY if has_terminal_punctuation(segment.text) else SegmentKind.ITEM
                )
