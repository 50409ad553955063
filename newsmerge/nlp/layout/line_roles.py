"""Split one line into segments, and classify it without regard to its neighbours."""

import re
from functools import cache

from newsmerge.lang.hi.grammar import (
    AMBIGUOUS_VERB,
    AUXILIARIES,
    CONJUNCTIONS,
    HINDI_LETTER,
    POSTPOSITIONS,
    ends_in_ellipsis,
    ends_in_verb,
    has_terminal_punctuation,
    has_verb,
    is_future,
)
from newsmerge.lang.hi.layout_lexicon import LEXICON
from newsmerge.lang.hi.layout_patterns import LOST_GLYPH
from newsmerge.lang.hi.morphology import ends_in_finite_verb
from newsmerge.lang.hi.particles import ERGATIVE, THAT
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.boilerplate import patterns
from newsmerge.nlp.gazetteer import find_locations
from newsmerge.nlp.layout.datelines import (
    get_bullet_length,
    get_keyword_prefix_length,
    get_prefix_length,
)
from newsmerge.nlp.layout.heading_splitter import find_heading_boundary
from newsmerge.nlp.layout.lines import Line, LineRole
from newsmerge.nlp.layout.segments import Segment, SegmentKind
from newsmerge.nlp.sentence_splitter import split_line

_MAX_UNDECIDED_WORDS = 30
_MIN_UNPUNCTUATED_WORDS = 14
_MAX_DATELINE_WORDS = 9
_MIN_FOREIGN_WORDS = 7
_QUOTES = "\"'“‘”’"
_LATIN = re.compile("[A-Za-z]")
SIGNATURE = re.compile(r"[-–—] ?([^\d।]{5,90})[।.]?$")
SIGNED_QUOTE = re.compile(f"[{_QUOTES}] ?{SIGNATURE.pattern}")


@cache
def _load_marker_first_words() -> frozenset[str]:
    matchers = (
        LEXICON.link_markers,
        LEXICON.link_block_markers,
        LEXICON.footer_markers,
        LEXICON.highlight_markers,
        LEXICON.lead_in_phrases,
    )
    return frozenset().union(*(matcher.first_words for matcher in matchers))


def split_segments(text: str, offset: int, paragraph: int, kind: SegmentKind) -> list[Segment]:
    """Return one segment of `kind` for each sentence of the line `text`."""
    segments = []
    for start, end in split_line(text):
        sentence = text[start:end]
        tokens = tokenize_words(sentence)
        segments.append(Segment(offset + start, offset + end, kind, paragraph, sentence, tokens))
    return segments


def parse_line(text: str, offset: int, paragraph: int, is_at_top: bool) -> Line:
    """Segment the line `text`. If `is_at_top`, a leading location is trimmed as a dateline."""
    segments = split_segments(text, offset, paragraph, SegmentKind.BODY)
    line = Line(text, segments)
    first, last = segments[0], segments[-1]
    if bullet := get_bullet_length(first.text):
        line.is_bulleted = bool(first.text[:bullet].strip("\u200b\u200c\u200d\u200e\u200f\ufeff "))
        _trim_prefix(first, bullet)
    ends_in_sentence = (
        last.text[-1] in "।." and ends_in_verb(last.words) and not ends_in_ellipsis(text)
    )
    may_be_marker = bool(first.words) and first.words[0] in _load_marker_first_words()
    if (may_be_marker and _classify_marker(line)) or (
        not ends_in_sentence and _classify_non_paragraph(line)
    ):
        return line
    _classify_line_start(line, is_at_top and not line.is_bulleted)
    if not ends_in_sentence:
        _classify_line_end(line)
    _classify_inline_segments(line)
    if first.kind == SegmentKind.BODY and _lacks_beginning(first, line):
        first.kind = SegmentKind.FRAGMENT
    return line


def _lacks_beginning(first: Segment, line: Line) -> bool:
    """Return True if `first` is the remainder of a sentence interrupted by a link or image."""
    is_too_short = len(line.segments) == 1 and len(first.words) < 3 and not line.is_bulleted
    return is_too_short or first.words[0] in LEXICON.non_initial_words


def _trim_prefix(segment: Segment, length: int) -> None:
    segment.prefix += segment.text[:length]
    segment.start += length
    segment.text = segment.text[length:]
    segment.words = tokenize_words(segment.text)


def _classify_marker(line: Line) -> bool:
    """Classify a line that is a link or a marker, and return True if it is one."""
    first, tokens = line.segments[0], line.words
    if LEXICON.highlight_markers.is_all(tokens):
        line.classify(SegmentKind.BOILERPLATE, LineRole.HIGHLIGHT_MARKER)
    elif LEXICON.link_block_markers.is_all(tokens) or LEXICON.link_markers.is_all(tokens):
        line.classify(SegmentKind.BOILERPLATE, LineRole.LINK_MARKER)
    elif patterns.is_link(first.text, tokens):
        # A paragraph may follow the link on the same line.
        stop_indexes = [
            index for index, segment in enumerate(line.segments) if segment.text[-1] in "।.?!"
        ]
        if len(stop_indexes) < 2 or not ends_in_verb(line.segments[-1].words):
            line.classify(SegmentKind.BOILERPLATE)
    elif (size := LEXICON.footer_markers.match_prefix(tokens)) and (
        size > 1 or size == len(tokens) or patterns.starts_with_marker(first.text, size)
    ):
        line.classify(SegmentKind.BOILERPLATE, LineRole.FOOTER_MARKER)
    return line.role != LineRole.PARAGRAPH


def _classify_non_paragraph(line: Line) -> bool:
    """Classify a line that is boilerplate, foreign or undecided, and return True if it is."""
    text, tokens, segments = line.text, line.words, line.segments
    has_sentence = any(
        has_terminal_punctuation(segment.text) and ends_in_verb(segment.words)
        for segment in segments
    )
    if not has_sentence or text[0] == "{":
        if (
            patterns.is_page_element(text, tokens)
            or patterns.is_caption(text, tokens)
            or patterns.is_byline(segments[0].text, tokens)
        ):
            line.classify(SegmentKind.BOILERPLATE)
            return True
        if not HINDI_LETTER.search(text) and _LATIN.search(text) and "\t" not in text:
            line.classify(
                SegmentKind.FOREIGN
                if len(tokens) >= _MIN_FOREIGN_WORDS
                else SegmentKind.BOILERPLATE
            )
            return True
    elif len(segments) <= 2 and patterns.is_caption(text, tokens) and len(segments[0].words) < 14:
        line.classify(SegmentKind.BOILERPLATE)
        return True
    if not _is_undecided(line, tokens):
        return False
    line.classify(SegmentKind.HEADING, LineRole.UNDECIDED)
    return True


def _is_undecided(line: Line, tokens: list[str]) -> bool:
    punctuated = [segment for segment in line.segments if has_terminal_punctuation(segment.text)]
    if any(segment.text.rstrip(_QUOTES)[-1:] not in "?!" for segment in punctuated):
        is_verbless = (
            len(line.segments) == 1 and len(tokens) <= _MAX_UNDECIDED_WORDS and not has_verb(tokens)
        )
        return is_verbless and tokens[-1:] != [AMBIGUOUS_VERB] and ERGATIVE not in tokens
    if len(tokens) > _MAX_UNDECIDED_WORDS:
        return False
    if punctuated:
        return line.text[-1] not in _QUOTES or len(tokens) < _MIN_UNPUNCTUATED_WORDS
    if ends_in_ellipsis(line.text) or LEXICON.read_more_phrases.match_suffix(tokens):
        return len(tokens) < 10
    if line.is_introduction:
        return len(tokens) < 7 or not has_verb(tokens)
    return not (len(tokens) >= _MIN_UNPUNCTUATED_WORDS and tokens[-1] in AUXILIARIES)


def _classify_line_start(line: Line, is_at_top: bool) -> None:
    """Separate a dateline, a prefix and an inline heading from the first sentence."""
    segments = line.segments
    index = 0
    while index + 1 < len(segments) and index < 2 and _is_dateline(segments[index]):
        segments[index].kind = SegmentKind.BOILERPLATE
        index += 1
    segment = segments[index]
    if length := get_prefix_length(segment.text, is_at_top):
        _trim_prefix(segment, length)
    if boundary := find_heading_boundary(segment.text, segment.words):
        head = segment.text[: boundary[0]]
        heading = Segment(
            segment.start,
            segment.start + boundary[0],
            SegmentKind.HEADING,
            segment.paragraph,
            head,
            tokenize_words(head),
        )
        _trim_prefix(segment, boundary[1])
        heading.prefix, segment.prefix = segment.prefix[: -boundary[1]], ""
        segments.insert(index, heading)


def _is_dateline(segment: Segment) -> bool:
    if (
        len(segment.words) > 2 * _MAX_DATELINE_WORDS
        or segment.text[-1] in "?!"
        or has_verb(segment.words)
    ):
        return False
    tokens = tokenize_words(segment.text.rpartition(":")[2])
    if len(tokens) > _MAX_DATELINE_WORDS:
        return False
    if patterns.is_credit(tokens):
        return True
    if not POSTPOSITIONS.isdisjoint(tokens) or (
        tokens and tokens[-1][0].isdigit() and len(tokens) < 4
    ):
        return False
    return len(tokens) <= 2 or bool(find_locations(tokens)) or "," in segment.text


def _classify_line_end(line: Line) -> None:
    """Classify the last segment of a paragraph that does not end in a verb and a full stop."""
    segments = line.segments
    last = segments[-1]
    tokens = last.words
    if size := LEXICON.read_more_phrases.match_suffix(tokens):
        last.kind = SegmentKind.BOILERPLATE if size + 3 >= len(tokens) else SegmentKind.FRAGMENT
        if size == len(tokens) and len(segments) > 1 and not ends_in_verb(segments[-2].words):
            segments[-2].kind = SegmentKind.FRAGMENT
    elif len(segments) > 1 and (
        patterns.is_byline(last.text, tokens)
        or patterns.is_page_element(last.text, tokens)
        or patterns.is_caption(last.text, tokens)
        or (SIGNATURE.match(last.text) and not has_verb(tokens))
    ):
        last.kind = SegmentKind.BOILERPLATE
    elif _is_truncated(tokens) or (
        not has_terminal_punctuation(last.text) and not _is_complete(last, line)
    ):
        last.kind = SegmentKind.FRAGMENT


def _is_truncated(tokens: list[str]) -> bool:
    """Detect a sentence that a feed truncated and closed with a danda: "मांग थी कि इसे।"."""
    if not tokens or tokens[-1] not in LEXICON.non_final_words:
        return False
    clause_start = max((index for index, token in enumerate(tokens) if token == THAT), default=None)
    return tokens[-1] in CONJUNCTIONS or (
        clause_start is not None and not has_verb(tokens[clause_start:])
    )


def is_complete_clause(tokens: list[str]) -> bool:
    """Return True if `tokens` are a sentence even without final punctuation."""
    is_final = len(tokens) >= 4 and tokens[-1] not in LEXICON.non_final_verbs
    return is_final and ends_in_finite_verb(tokens)


def _is_complete(segment: Segment, line: Line) -> bool:
    tokens = segment.words
    if line.is_introduction:
        return has_verb(tokens)
    if ends_in_ellipsis(segment.text):
        return bool(tokens) and (tokens[-1] in AUXILIARIES or is_future(tokens[-1]))
    if segment.text[-1] in _QUOTES + ")" or SIGNED_QUOTE.search(segment.text[-100:]):
        return has_verb(tokens)
    if segment.text.count(",") >= 4 and segment.text[-1] != "," and len(line.segments) == 1:
        return ":" in segment.text  # a label and its list
    return is_complete_clause(tokens)


def _classify_inline_segments(line: Line) -> None:
    """Classify the links, lead-ins and foreign sentences inside a paragraph."""
    in_link = False
    marker_words = _load_marker_first_words()
    for segment in line.segments:
        tokens = segment.words
        if segment.text[0] == "(" and (length := get_keyword_prefix_length(segment.text)):
            _trim_prefix(segment, length)
        if not tokens or LOST_GLYPH.search(segment.text):
            segment.kind = SegmentKind.BOILERPLATE
        elif tokens[0] in marker_words and (
            patterns.is_link(segment.text, tokens) or _is_lead_in(segment)
        ):
            segment.kind = SegmentKind.BOILERPLATE
            in_link = segment.text[-1] in "?!"
        elif in_link and not ends_in_verb(tokens):
            segment.kind = SegmentKind.BOILERPLATE
        elif tokens[-1].isascii() and _is_foreign(segment.text):
            segment.kind = (
                SegmentKind.BOILERPLATE
                if patterns.is_page_element(segment.text, tokens)
                else SegmentKind.FOREIGN
            )
        elif not HINDI_LETTER.search(segment.text):
            segment.kind = SegmentKind.FOREIGN


def _is_lead_in(segment: Segment) -> bool:
    """Detect "आइए जानते हैं...". One with a number is kept, as it may be the only mention."""
    tokens = segment.words
    if not LEXICON.lead_in_phrases.match_prefix(tokens) or (
        ends_in_verb(tokens) and THAT not in tokens and len(tokens) > 20
    ):
        return False
    return tokens[-1] not in AUXILIARIES or not any(map(str.isdigit, tokens))


def _is_foreign(text: str) -> bool:
    return len(HINDI_LETTER.findall(text)) * 4 < len(_LATIN.findall(text))
