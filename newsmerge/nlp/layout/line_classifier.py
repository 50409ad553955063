"""Classify the lines that are not sentences, by their neighbours: headings, items and links."""

import re
from collections.abc import Sequence
from itertools import groupby

from newsmerge.lang.hi import layout_patterns
from newsmerge.lang.hi.grammar import (
    AMBIGUOUS_VERB,
    AUXILIARIES,
    CONJUNCTIONS,
    ends_in_verb,
    has_terminal_punctuation,
    has_verb,
)
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.nlp.boilerplate import patterns
from newsmerge.nlp.boilerplate.classifier import load_model
from newsmerge.nlp.layout.line_roles import SIGNATURE, is_complete_clause
from newsmerge.nlp.layout.lines import Line, LineRole
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.nlp.layout.titles import is_category_label

_TYPICAL_HIGHLIGHT_COUNT, _MAX_HIGHLIGHT_COUNT = 3, 5
_MAX_HEADING_WORDS = 16
_MAX_HEADLINE_WORDS = 30
_MIN_LINK_SHARE = 0.4
_MIN_SENTENCE_WORDS = 5
_MAX_SENTENCE_LOG_ODDS = -1.0
"""An unpunctuated line with a higher boilerplate score is not promoted to a sentence."""
_NON_SENTENCE_PUNCTUATION = re.compile(r"[?!|;…\t]|:(?!\d)|\.\.|[-–—]$")
_LABELLED = re.compile(r"[^:]{2,50}(?::| [-–—]|[-–—] ) ?\S")


def classify_marked_blocks(lines: Sequence[Line]) -> None:
    """Classify the lines between a link or highlight marker and the next paragraph."""
    kind: SegmentKind | None = None
    line_count = 0
    for line in lines:
        if line.role in (LineRole.LINK_MARKER, LineRole.HIGHLIGHT_MARKER):
            kind, line_count = (
                SegmentKind.BOILERPLATE
                if line.role == LineRole.LINK_MARKER
                else SegmentKind.HEADING,
                0,
            )
        elif kind and line.role != LineRole.CLASSIFIED:
            if kind == SegmentKind.HEADING:
                is_in_block = line_count < _MAX_HIGHLIGHT_COUNT and _is_non_sentence(line)
                is_in_block = is_in_block or (
                    line_count < _TYPICAL_HIGHLIGHT_COUNT and _is_summary_point(line, lines)
                )
            else:
                opens_list = line_count > 0 and (line.is_introduction or _is_row(line))
                is_in_block = _is_non_sentence(line) and not opens_list
            if is_in_block:
                line.classify(kind)
                line_count += 1
            else:
                kind = None


def _is_summary_point(line: Line, lines: Sequence[Line]) -> bool:
    """Accept a complete sentence as a highlight if it is short and paragraphs follow."""
    segment = line.segments[0]
    is_short = len(line.segments) == 1 and len(segment.words) <= _MAX_HEADING_WORDS
    is_dated = bool(segment.prefix) and not line.is_bulleted
    return is_short and not is_dated and len(lines) - segment.paragraph > _TYPICAL_HIGHLIGHT_COUNT


def _is_non_sentence(line: Line) -> bool:
    if line.role == LineRole.UNDECIDED:
        return True
    tokens = line.words
    if len(tokens) > _MAX_HEADLINE_WORDS or not AUXILIARIES.isdisjoint(tokens[-1:]):
        return False
    is_sentence = ends_in_verb(tokens) or tokens[-1:] == [AMBIGUOUS_VERB]
    return len(line.segments) == 1 and not (has_terminal_punctuation(line.text) and is_sentence)


def classify_undecided_lines(lines: Sequence[Line], is_complete: bool) -> None:
    """Classify each run of undecided lines. `is_complete` means that `lines` ends the article."""
    paragraph_indexes = [
        index for index, line in enumerate(lines) if line.role == LineRole.PARAGRAPH
    ]
    if not paragraph_indexes:
        _classify_without_paragraphs([line for line in lines if line.role == LineRole.UNDECIDED])
        return
    last = paragraph_indexes[-1] if is_complete else len(lines)
    index = 0
    for is_undecided, group in groupby(lines, key=lambda line: line.role == LineRole.UNDECIDED):
        run = list(group)
        if is_undecided:
            previous_paragraph = (
                lines[index - 1] if index and lines[index - 1].role == LineRole.PARAGRAPH else None
            )
            if index < paragraph_indexes[0]:
                _classify_header_lines(run)
            elif index > last and (_are_links(run) or not (previous_paragraph or _is_table(run))):
                for line in run:
                    line.classify(SegmentKind.BOILERPLATE)
            elif (
                len(paragraph_indexes) > 3
                and index < paragraph_indexes[1]
                and _are_highlights(run, previous_paragraph)
            ):
                _classify_header_lines(run)
            else:
                _classify_run(run, previous_paragraph, is_last=index > last)
        index += len(run)


def classify_unpunctuated_sentences(lines: Sequence[Line], is_complete: bool) -> None:
    """Classify as body the sentences that end a passage without final punctuation.

    A subheading has a paragraph below it. A complete clause that follows the last paragraph, or
    lies between a paragraph and a link, is therefore a sentence.
    """
    paragraph_indexes = [
        index for index, line in enumerate(lines) if line.role == LineRole.PARAGRAPH
    ]
    for paragraph_index in paragraph_indexes:
        start = end = paragraph_index + 1
        while end < len(lines) and _is_unpunctuated_sentence(lines[end]):
            end += 1
        if start == end:
            continue
        following = lines[end] if end < len(lines) else None
        is_last = is_complete and paragraph_index == paragraph_indexes[-1]
        is_before_link = following and patterns.is_link(following.text, following.words)
        is_before_list = following and following.role == LineRole.UNDECIDED
        if is_before_link or (is_last and not is_before_list):
            for line in lines[start:end]:
                line.classify(SegmentKind.BODY, LineRole.PARAGRAPH)


def _is_unpunctuated_sentence(line: Line) -> bool:
    return (
        line.role == LineRole.UNDECIDED
        and not line.is_bulleted
        and not _NON_SENTENCE_PUNCTUATION.search(line.text)
        and len(line.words) >= _MIN_SENTENCE_WORDS
        and is_complete_clause(line.words)
        and LEXICON.headline_cues.isdisjoint(line.words[:1] + line.words[-3:])
        and not LEXICON.lead_in_phrases.match_prefix(line.words)
        and load_model().compute_log_odds(line.words) < _MAX_SENTENCE_LOG_ODDS
    )


def _classify_without_paragraphs(lines: Sequence[Line]) -> None:
    """Classify an article written with one unpunctuated sentence a line."""
    for line in lines:
        tokens = line.words
        if len(tokens) >= 4 and ends_in_verb(tokens) and line.text[-1] != "?":
            line.classify(SegmentKind.BODY)
        elif line.is_bulleted or _is_row(line):
            line.classify(SegmentKind.ITEM)
        else:
            line.classify(SegmentKind.FRAGMENT if _ends_abruptly(tokens) else SegmentKind.HEADING)


def _classify_header_lines(run: Sequence[Line]) -> None:
    for line in run:
        tokens = line.words
        is_tag = len(tokens) <= 3 and not line.is_introduction
        if _is_table(run) and _is_row(line):
            line.classify(SegmentKind.ITEM)
        else:
            line.classify(
                SegmentKind.BOILERPLATE
                if is_tag or patterns.is_uncredited_caption(line.text, tokens)
                else SegmentKind.HEADING
            )


def _are_highlights(run: Sequence[Line], previous_paragraph: Line | None) -> bool:
    """Return True for summary points without an introduction, after the first paragraph."""
    if (previous_paragraph and previous_paragraph.is_introduction) or any(
        line.is_introduction or _is_row(line) for line in run
    ):
        return False
    is_uniform = len({(line.is_bulleted, has_terminal_punctuation(line.text)) for line in run}) == 1
    return (
        is_uniform
        and len(run) <= _MAX_HIGHLIGHT_COUNT
        and LEXICON.list_introducers.isdisjoint(run[0].words)
    )


def _classify_run(run: Sequence[Line], previous_paragraph: Line | None, is_last: bool) -> None:
    is_introduced = previous_paragraph is not None and (
        previous_paragraph.is_introduction
        or layout_patterns.AS_FOLLOWS in previous_paragraph.segments[-1].words[-3:]
    )
    is_plain_list = len(run) >= 3 and not is_last and not any(map(_is_headline, run[1:-1]))
    are_links = not is_introduced and len(run) >= 3 and _are_links(run)
    is_signed = previous_paragraph is not None and not is_introduced and _is_signature(run)
    for index, line in enumerate(run):
        tokens = line.words
        is_edge = index == len(run) - 1 and not is_last
        is_marked = line.is_bulleted and (len(run) > 1 or is_introduced or len(tokens) > 8)
        kind: SegmentKind = (
            SegmentKind.BOILERPLATE if is_last and index == len(run) - 1 else SegmentKind.HEADING
        )
        if line.is_introduction or line.text[-1] == "?":
            pass
        elif (is_signed and not index) or (are_links and _is_headline(line)):
            kind = SegmentKind.BOILERPLATE
        elif (_is_row(line) and (len(run) > 1 or "\t" in line.text or not _is_headline(line))) or (
            is_marked and (is_introduced or not _is_headline(line) or ends_in_verb(tokens))
        ):
            kind = SegmentKind.ITEM
        elif _ends_abruptly(tokens) and len(tokens) > 6:
            kind = SegmentKind.FRAGMENT
        elif has_terminal_punctuation(line.text) and not patterns.is_uncredited_caption(
            line.text, tokens
        ):
            has_data = ":" in line.text or "," in line.text or any(map(str.isdigit, line.text))
            is_listed = is_introduced or len(run) > 1 or has_data or len(tokens) > 8
            kind = SegmentKind.ITEM if is_listed and line.text[-1] != "!" else kind
        elif (is_introduced or (is_plain_list and index)) and _continues_list(run, index, is_edge):
            kind = SegmentKind.ITEM
        elif len(tokens) > _MAX_HEADING_WORDS or patterns.is_uncredited_caption(line.text, tokens):
            kind = (
                SegmentKind.BOILERPLATE
                if not ends_in_verb(tokens) or _is_headline(line)
                else SegmentKind.BODY
            )
        line.classify(kind)
        introduces_list = len(run) - index > 2 and not LEXICON.list_introducers.isdisjoint(tokens)
        is_introduced = (
            is_introduced
            or line.is_introduction
            or (kind == SegmentKind.HEADING and introduces_list)
        )


def _ends_abruptly(tokens: list[str]) -> bool:
    return tokens[-1] in CONJUNCTIONS or tokens[-1] in LEXICON.dangling_postpositions


def _is_signature(run: Sequence[Line]) -> bool:
    """Return True if `run` starts with "-name, post" under a quotation."""
    is_alone = len(run) == 1 or not run[1].is_bulleted
    return is_alone and bool(SIGNATURE.match(run[0].text)) and not has_verb(run[0].words)


def _continues_list(run: Sequence[Line], index: int, is_edge: bool) -> bool:
    """Return False for the line before a paragraph (its heading), unless it is the only item."""
    if index and (run[index - 1].is_bulleted or _is_row(run[index - 1])):
        return False
    return not is_edge or not index or len(run[index].words) <= 2


def _is_row(line: Line) -> bool:
    """Return True for a table row, or a label with its value."""
    text = line.segments[0].text
    if "\t" in text or text.startswith("|"):
        return True
    if text.isascii() or not any(map(str.isalpha, text)):
        return False
    if layout_patterns.TRAILING_MEASUREMENT.search(text[-24:]):
        return len(line.words) <= _MAX_HEADING_WORDS and not has_verb(line.words)
    if not _LABELLED.match(text) or is_category_label(text.partition(":")[0]):
        return False
    return text.count(",") >= 3 or (any(map(str.isdigit, text)) and not _is_headline(line))


def _is_table(run: Sequence[Line]) -> bool:
    return sum(map(_is_row, run)) >= max(2, len(run) / 2)


def _is_headline(line: Line) -> bool:
    """Detect a teaser word, an exclamation or a non-final verb, which list items lack."""
    text, tokens = line.segments[0].text, line.words
    if len(tokens) < 5:
        return False
    label, colon, _ = text.partition(":")
    if (
        "!" in line.text
        or "?" in line.text
        or (colon and len(tokens) > 8 and is_category_label(label))
    ):
        return True
    if ends_in_verb(tokens):
        return tokens[-1] not in AUXILIARIES and not LEXICON.headline_cues.isdisjoint(tokens[:-1])
    return (
        has_verb(tokens[-4:])
        or not LEXICON.headline_cues.isdisjoint(tokens)
        or ("," in text and has_verb(tokens))
    )


def _are_links(run: Sequence[Line]) -> bool:
    headlines = sum(len(line.words) > 7 and _is_headline(line) for line in run)
    return headlines >= _MIN_LINK_SHARE * len(run) and not run[0].is_introduction
