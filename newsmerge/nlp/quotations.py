"""Quotation marks: the narration outside them, the end of a quotation, and its signature."""

import re
from collections.abc import Sequence

from newsmerge.lang.hi.grammar import has_verb, is_verb
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.agents import Agent, AgentParser, AgentType
from newsmerge.nlp.clauses import find_main_clause
from newsmerge.nlp.layout.line_roles import SIGNATURE, SIGNED_QUOTE
from newsmerge.nlp.layout.segments import Segment, SegmentKind
from newsmerge.nlp.lexicon import Lexicon

_QUOTATION_MARK = re.compile(r"[\"“”]|''|‘‘|’’|['‘](?<![^\s,:-].)|['’](?![^\s,।.])")
_QUOTATION_START = re.compile(r"[\"“]|''|‘‘|[,:–—-] ?['‘]")
_QUOTATION_END = re.compile(r"[,।?!.][\"”’']+,? |[\"”’]+, ")
_OPENING_MARKS = "\"“'‘"
_CLOSING_MARKS = "\"”'’"
_DASHES = ("-", "–", "—")
_MAX_QUOTATION_SENTENCES = 12
_MAX_SIGNATURE_CHARACTERS = 100
_SIGNATURE_NAME_LENGTH = 3


def _has_opening_mark(text: str) -> bool:
    # Four substring tests are several times faster than one regular expression.
    return '"' in text or "'" in text or "“" in text or "‘" in text


def _has_unbalanced_marks(text: str) -> bool:
    has_mark = _has_opening_mark(text) or "”" in text or "’" in text
    return has_mark and len(_QUOTATION_MARK.findall(text)) % 2 == 1


def ends_with_closing_mark(text: str) -> bool:
    return text.rstrip("।. ")[-1:] in _CLOSING_MARKS


def is_quotation(text: str) -> bool:
    """Return True if all of `text` is quoted, not only a title at its start."""
    return text[0] in _OPENING_MARKS and (
        _has_unbalanced_marks(text) or ends_with_closing_mark(text)
    )


def extract_narration(text: str) -> str:
    """Return the text before a quotation, or after one that starts the sentence, or else `text`."""
    if not _has_opening_mark(text):
        return text
    if text[0] in _OPENING_MARKS and (end := _QUOTATION_END.search(text)):
        return text[end.end() :]
    if start := _QUOTATION_START.search(text):
        narration = text[: start.start()]
        if not narration or "," in start[0] or has_verb(tokenize_words(narration)[-2:]):
            return narration
    return text


def find_quotation_end(segments: Sequence[Segment], start: int, lexicon: Lexicon) -> int:
    """Return the position, in the same paragraph, where a quotation open at `start` ends."""
    if not _has_unbalanced_marks(segments[start].text):
        return start
    end = start
    for segment in segments[start + 1 : start + _MAX_QUOTATION_SENTENCES]:
        end += segment.paragraph == segments[start].paragraph
        if _has_unbalanced_marks(segment.text):
            # A mark that opens another quotation shows that this one was never closed.
            is_report = lexicon.speech.verbs.find_first(find_main_clause(segment.words, lexicon))
            return start if is_report and not ends_with_closing_mark(segment.text) else end
    return start


def find_signers(segments: Sequence[Segment], parser: AgentParser) -> dict[int, Agent]:
    """Return the signer of each position in a statement that ends with "- name, title"."""
    signers: dict[int, Agent] = {}
    for position, segment in enumerate(segments):
        if not segment.words or is_verb(segment.words[-1]):
            continue
        if not (signer := _parse_signature(segment, parser)):
            continue
        end = position if segment.kind is SegmentKind.BODY else position - 1
        for signed_position in range(end, max(-1, end - _MAX_QUOTATION_SENTENCES), -1):
            statement = segments[signed_position]
            is_other_statement = signed_position in signers or statement.text.startswith(_DASHES)
            if is_other_statement or statement.paragraph != segments[end].paragraph:
                break
            signers[signed_position] = signer
            if statement.text[0] in _OPENING_MARKS:
                break
    return signers


def _parse_signature(segment: Segment, parser: AgentParser) -> Agent | None:
    if segment.kind is SegmentKind.BODY:
        match = SIGNED_QUOTE.search(segment.text[-_MAX_SIGNATURE_CHARACTERS:])
    else:
        match = (
            SIGNATURE.match(segment.prefix + segment.text)
            if segment.kind is not SegmentKind.ITEM
            else None
        )
    if not match or has_verb(words := tokenize_words(match[1])):
        return None
    if parser.classify_agent(words[:_SIGNATURE_NAME_LENGTH]) is not AgentType.PERSON:
        return None
    return Agent(AgentType.PERSON, match[1].strip(" ."), tuple(words))
