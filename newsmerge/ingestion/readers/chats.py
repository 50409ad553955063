"""Read the reports in a WhatsApp export, or in messages copied from WhatsApp or Telegram."""

import re
from collections.abc import Iterator
from itertools import pairwise

from newsmerge.ingestion import limits
from newsmerge.ingestion.readers.headers import HeaderMatcher
from newsmerge.ingestion.readers.plain_text import (
    has_hindi_sentence,
    may_be_headline,
    normalize_newlines,
    parse_plain_text,
)
from newsmerge.ingestion.records import Row, logger
from newsmerge.ingestion.script_detection import is_hindi
from newsmerge.ingestion.streams import InputStream

MIN_REPORT_WORDS = 8

_DETECTION_LENGTH = 20_000
_DATE = r"\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}"
_TIME = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:[^\S\n]?(?:[ap]\.? ?m\.?|पूर्वाह्न|अपराह्न))?"
_SENDER = r"[^:\n]{1,60}"
_MESSAGE_HEADERS = tuple(
    re.compile(f"^\u200e?{pattern}".replace(" ", "[ \xa0\u202f]"), re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"(?P<date>{_DATE}),? (?P<time>{_TIME}) [-–] (?:(?P<sender>{_SENDER}): ?)?",
        rf"\[(?P<date>{_DATE}),? (?P<time>{_TIME})\] (?:(?P<sender>{_SENDER}): ?)?",
        rf"\[(?P<time>{_TIME}), (?P<date>{_DATE})\] (?:(?P<sender>{_SENDER}): ?)?",
        rf"(?P<sender>{_SENDER}), \[(?P<date>{_DATE}),? (?P<time>{_TIME})\]\n",
    )
)
_STRUCK_TEXT = re.compile(r"(?<!\S)~(?=\S)[^~\n]++~ ?")
_EMPHASIS = re.compile(r"(?<![^\s*_])([*_])(?=\S)((?:(?!\1).)++)\1")
_APP_NOTICE = re.compile(r"<[^<>\n]{1,120}>|^\S+ \(file attached\)$|\u200e.*", re.MULTILINE)


def _find_header_pattern(text: str) -> re.Pattern[str] | None:
    for pattern in _MESSAGE_HEADERS:
        matches = pattern.finditer(text, 0, _DETECTION_LENGTH)
        starts = [match.start() for match in matches if match["sender"]]
        if len(starts) > 1 or (starts and pattern.match(text)):
            return pattern
    return None


def is_chat(stream: InputStream) -> bool:
    return _find_header_pattern(normalize_newlines(stream.head_text)) is not None


def iter_chat_rows(stream: InputStream, matcher: HeaderMatcher) -> Iterator[Row]:
    """Yield each message that is long enough to be a report, dated by its time of sending.

    The sender is not used as the outlet, since it is often a private name or a phone number.
    """
    text = normalize_newlines(stream.read_text(limits.DOCUMENT_BYTES, "the chat"))
    pattern = _find_header_pattern(text)
    headers = list(pattern.finditer(text)) if pattern else []
    preamble = text[: headers[0].start()] if headers else text
    if _is_report(preamble):
        yield Row(f"{stream.name}:1", parse_plain_text(_strip_formatting(preamble), matcher))
    line_number, skipped_count, headline = 1 + preamble.count("\n"), 0, ""
    for header, next_header in pairwise([*headers, None]):
        assert header
        end = next_header.start() if next_header else len(text)
        location = f"{stream.name}:{line_number}"
        line_number += text.count("\n", header.start(), end)
        message = _strip_formatting(text[header.end() : end]) if header["sender"] else ""
        is_continued = next_header and all(
            next_header[name] == header[name] for name in ("sender", "date")
        )
        is_bold = text.startswith("*", header.end())
        if is_bold and is_continued and "\n" not in message and may_be_headline(message):
            # A headline is often sent as a message of its own.
            headline = f"{message}\n\n"
        elif _is_report(message):
            has_headline = "\n" in message and may_be_headline(message.partition("\n")[0])
            record = parse_plain_text(message if has_headline else headline + message, matcher)
            if is_bold and has_headline:
                record["title"] = message.partition("\n")[0]
            yield Row(location, {"published": f"{header['date']} {header['time']}"} | record)
            headline = ""
        else:
            skipped_count += bool(message)
            headline = headline if is_continued else ""
    if skipped_count:
        logger.warning(
            "%s: read as a chat export. Skipped %d messages that are not in Hindi or are too short "
            "to be reports.",
            stream.name,
            skipped_count,
        )


def _is_report(message: str) -> bool:
    min_word_count = MIN_REPORT_WORDS * (1 if has_hindi_sentence(message) else 2)
    return len(message.split()) >= min_word_count and is_hindi(message)


def _strip_formatting(message: str) -> str:
    message = _STRUCK_TEXT.sub("", _APP_NOTICE.sub("", message))
    # The second pass removes nested emphasis.
    return _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", message)).strip()
