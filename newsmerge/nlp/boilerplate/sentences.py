"""Detect boilerplate written as sentences: prompts, disclaimers, author notes and teasers."""

from collections.abc import Sequence, Set
from math import inf
from statistics import fmean

from newsmerge.lang.hi import layout_patterns
from newsmerge.lang.hi.grammar import (
    NON_TOPIC_WORDS,
    ends_in_ellipsis,
)
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.nlp.boilerplate.classifier import load_model
from newsmerge.nlp.boilerplate.repeated_lines import hash_frequent_line, hash_line, hash_outlet
from newsmerge.nlp.layout.lines import Line, LineRole
from newsmerge.nlp.layout.segments import Segment, SegmentKind

# The log-odds above which a sentence is boilerplate. False positives cost more than misses.
_INTERIOR_THRESHOLD = 2.5
_EDGE_THRESHOLD = 0.5
_OUTLET_NOTE_THRESHOLD = -2.0
_FOOTER_THRESHOLD = -3.5
_REPEATED_THRESHOLD = -4.0
_THRESHOLD_MARGIN = 3.0
"""Added to the threshold in reported speech, and twice in an article about the media."""
_AUTHOR_NOTE_THRESHOLD = 1.5
_NOTE_START_THRESHOLD = -3.0
_NEWS_THRESHOLD = -6.0

_MIN_NOTE_WORDS = 20
_MIN_TOPIC_WORDS = 3
"""A paragraph with this many of the title's words is news, even after a footer marker."""


class BoilerplateDetector:
    """Scores an article's lines in order, with a higher threshold where news is more probable."""

    def __init__(self, title: Sequence[str], source: str | None, learned: Set[int]) -> None:
        self._topic = set(title) - NON_TOPIC_WORDS
        self._source, self._learned = source, learned
        self._outlet = hash_outlet(source)
        self._paragraph_count = 0
        self._is_in_footer = self._is_below_links = False

    def mark_boilerplate(self, lines: Sequence[Line], is_complete: bool) -> None:
        paragraph_indexes = [
            index for index, line in enumerate(lines) if line.role == LineRole.PARAGRAPH
        ]
        lead = lines[paragraph_indexes[0]].segments[0].words if paragraph_indexes else []
        is_media_story = not LEXICON.media_topics.isdisjoint(self._topic) or (
            not LEXICON.media_topics.isdisjoint(lead) and load_model().compute_log_odds(lead) <= 0
        )
        margin = 2 * _THRESHOLD_MARGIN if is_media_story else 0.0
        end_index = (paragraph_indexes[-2:] or [0])[0] if is_complete else len(lines)
        for index, line in enumerate(lines):
            if line.role in (LineRole.PARAGRAPH, LineRole.UNDECIDED):
                self._classify_line(line, index >= end_index, margin)
            elif self._paragraph_count:
                self._is_in_footer |= line.role == LineRole.FOOTER_MARKER
                self._is_below_links |= line.role == LineRole.LINK_MARKER
        if self._learned and paragraph_indexes:
            self._classify_sign_off(lines[-1].segments[-1])

    def _classify_line(self, line: Line, is_last: bool, margin: float) -> None:
        tokens = line.words
        is_at_edge = is_last or not self._paragraph_count
        threshold = margin + (
            _EDGE_THRESHOLD
            if is_at_edge or line.role == LineRole.UNDECIDED
            else _INTERIOR_THRESHOLD
        )
        if is_last and self._paragraph_count and _is_outlet_note(line, self._source):
            threshold = _OUTLET_NOTE_THRESHOLD
        if (
            is_last
            and self._paragraph_count
            and len(line.segments) < 4
            and LEXICON.disclaimer_phrases.find_first(tokens)
        ):
            threshold = _FOOTER_THRESHOLD
        if self._is_in_footer and len(self._topic.intersection(tokens)) < _MIN_TOPIC_WORDS:
            threshold = _FOOTER_THRESHOLD
        # Inside an article, a repeated line that is not a sentence is a heading or table row.
        if self._learned and (is_at_edge or line.role == LineRole.PARAGRAPH):
            threshold = min(threshold, self._get_repeated_line_threshold(line.text))
        if threshold == -inf or (self._is_below_links and _is_other_story(line)):
            line.classify(SegmentKind.BOILERPLATE)
        elif threshold < 0 or len(load_model().trigger_words.intersection(tokens)) > (
            threshold >= _INTERIOR_THRESHOLD
        ):
            is_note = (
                _mark_segments(line, threshold) > _AUTHOR_NOTE_THRESHOLD
                and len(tokens) >= _MIN_NOTE_WORDS
            )
            self._is_in_footer |= is_note and self._paragraph_count > 0 and not margin
        if line.role == LineRole.PARAGRAPH:
            if SegmentKind.BODY in [segment.kind for segment in line.segments]:
                self._paragraph_count += 1
                self._is_in_footer = False
            else:
                line.role = LineRole.CLASSIFIED

    def _get_repeated_line_threshold(self, text: str) -> float:
        line_hash = hash_line(self._outlet, text)
        if line_hash not in self._learned:
            return inf
        return -inf if hash_frequent_line(line_hash) in self._learned else _REPEATED_THRESHOLD

    def _classify_sign_off(self, segment: Segment) -> None:
        threshold = self._get_repeated_line_threshold(segment.prefix + segment.text)
        if threshold < inf and load_model().compute_log_odds(segment.words) > threshold:
            segment.kind = SegmentKind.BOILERPLATE


def _is_outlet_note(line: Line, source: str | None) -> bool:
    """Return True if the line is in brackets or contains the outlet's name."""
    is_bracketed = line.text[0] in "([" and line.text.rstrip("।. ")[-1:] in ")]"
    return is_bracketed or (source is not None and len(source) > 4 and source in line.text)


def _mark_segments(line: Line, threshold: float) -> float:
    """Mark the line's boilerplate segments, and return the mean log-odds of the line."""
    model = load_model()
    log_odds = [model.compute_log_odds(segment.words) for segment in line.segments]
    # One sentence of an author note is weak evidence, so the paragraph is also scored.
    mean = fmean(log_odds, [len(segment.words) + 1 for segment in line.segments])
    is_note = mean > (threshold - 1.5 if len(log_odds) > 2 and threshold > 0 else threshold)
    has_begun = threshold < 0
    for segment, value in zip(line.segments, log_odds, strict=True):
        has_begun = has_begun or value > _NOTE_START_THRESHOLD
        if not LEXICON.speech_cues.isdisjoint(segment.words):
            value -= _THRESHOLD_MARGIN
        if segment.kind == SegmentKind.FOREIGN:
            continue
        segment_threshold = threshold if len(log_odds) == 1 else max(threshold, _EDGE_THRESHOLD)
        if value > segment_threshold or (
            is_note and has_begun and len(log_odds) > 1 and value > _NEWS_THRESHOLD
        ):
            segment.kind = SegmentKind.BOILERPLATE
    is_all = all(segment.kind == SegmentKind.BOILERPLATE for segment in line.segments)
    if is_all or (line.role == LineRole.UNDECIDED and is_note and len(log_odds) > 1):
        line.classify(SegmentKind.BOILERPLATE)
    return mean


def _is_other_story(line: Line) -> bool:
    """Return True if a paragraph below a link marker ends in "पूरी खबर पढ़ें"."""
    tokens = line.segments[-1].words
    return layout_patterns.FULL_STORY in tokens and (
        LEXICON.read_more_phrases.match_suffix(tokens) > 2
        or (ends_in_ellipsis(line.text) and layout_patterns.CLICK in tokens)
    )
