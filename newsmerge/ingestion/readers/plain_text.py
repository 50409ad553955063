"""Read articles from plain text, with the metadata lines around their headlines."""

import re
from collections.abc import Iterator
from datetime import UTC
from itertools import pairwise

from newsmerge.errors import InputError
from newsmerge.ingestion.readers.headers import HeaderMatcher
from newsmerge.ingestion.records import Record, Row
from newsmerge.lang.hi.calendar import load_month_numbers, load_weekday_numbers
from newsmerge.lang.hi.datetime_parser import parse_date
from newsmerge.lang.hi.tokenizer import tokenize_words

_LABELLED_LINE = re.compile(r"([^:ः\n]{2,30}?)(?:[:ः]-?|[-–—](?=[ \t\d]))[ \t]*(.*)\n\s*")
_MAX_HEADLINE_LENGTH = 200
_MAX_DATE_LENGTH = 60
_MAX_TIME_WORDS = 3
_SENTENCE_END = re.compile(r"[।॥|.]\W{0,10}$")
_HINDI_SENTENCE_END = re.compile(r"[।॥]|[\u0900-\u097f] ?[.|]\s*$", re.MULTILINE)
_SEPARATOR_LINE = re.compile(r"^[ \t]*(?:[-=_*#~—–] ?){3,}+[ \t]*$|\f", re.MULTILINE)

# The exports of news archives: Nexis and Factiva.
_MAX_ARCHIVE_HEADER_LINES = 20
_ARCHIVE_END = re.compile(r"^[ \t]*(?:End of Document|Document [A-Za-z\d]{20,30})[ \t]*$", re.M)
_ARCHIVE_FOOTER = re.compile(r"(?:Load-Date:.*|Classification|Graphic)$", re.IGNORECASE)
_ARCHIVE_MARKER = re.compile(
    r"Body$|Copyright\b|©|\(c\) ?\d|(?:Length: *)?\d[\d,]* words$", re.IGNORECASE
)
_ARCHIVE_NON_SOURCE = re.compile(r"By |[\w -]{2,20}:|Hindi$|[A-Z\d]{4,8}$|[\d\W]*$")


def normalize_newlines(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).strip("\ufeff\x1a \t\n")


def iter_text_rows(name: str, text: str, matcher: HeaderMatcher) -> Iterator[Row]:
    """Yield one article, or several if separator lines or title labels divide the text."""
    parts = _split_articles(normalize_newlines(text), matcher)
    for number, part in enumerate(parts, 1):
        location = f"{name} article {number}" if len(parts) > 1 else name
        yield Row(location, parse_plain_text(part, matcher))


def _split_articles(text: str, matcher: HeaderMatcher) -> list[str]:
    if len(parts := list(filter(str.strip, _ARCHIVE_END.split(text)))) > 1:
        return parts
    parts = list(filter(str.strip, _SEPARATOR_LINE.split(text)))
    if len(parts) > 1 and all(_is_titled_article(part, matcher) for part in parts):
        return parts
    # A label that opened the text opens another article when it recurs.
    first_field = _match_field(text, 0, matcher)
    if first_field not in ("title", "source", "published"):
        return [text]
    line_starts = (match.end() for match in re.finditer("\n", text))
    starts = [start for start in line_starts if _match_field(text, start, matcher) == first_field]
    parts = [text[start:end] for start, end in pairwise([0, *starts, len(text)])]
    return parts if all(_is_titled_article(part, matcher) for part in parts) else [text]


def _match_field(text: str, start: int, matcher: HeaderMatcher) -> str | None:
    line = _LABELLED_LINE.match(text, start)
    return next(iter(matcher.find_columns([line[1]])), None) if line else None


def _is_titled_article(text: str, matcher: HeaderMatcher) -> bool:
    record = parse_plain_text(text, matcher)
    return bool(record["title"]) and has_hindi_sentence(record["text"])


def has_hindi_sentence(text: str) -> bool:
    return bool(_HINDI_SENTENCE_END.search(text))


def parse_plain_text(text: str, matcher: HeaderMatcher) -> Record:
    """Return the record of one article. The headline also stays in its text.

    Lines such as `स्रोत: नगर संदेश`, above or directly below the headline, fill the fields.
    """
    text = normalize_newlines(text)
    record = _parse_labelled_lines(text, matcher)
    first_line, _, rest = record["text"].partition("\n")
    if len(record) == 1 and may_be_headline(first_line):
        body = parse_article_body(rest, matcher)
        if len(body) > 1 and "title" not in body:
            return body | {
                "title": first_line.lstrip("# "),
                "text": f"{first_line}\n{body['text']}",
            }
    record.setdefault("title", _find_headline(record["text"]))
    return record


def parse_article_body(text: str, matcher: HeaderMatcher) -> Record:
    """Return the record of the text below a headline, which may start with metadata lines."""
    text = normalize_newlines(text)
    if record := _parse_archive_export(text, matcher):
        return record
    first_line, _, rest = text.partition("\n")
    if rest and is_date(first_line):
        return {"published": first_line} | _parse_labelled_lines(rest.lstrip(), matcher)
    return _parse_labelled_lines(text, matcher)


def _parse_labelled_lines(text: str, matcher: HeaderMatcher) -> Record:
    record: Record = {}
    start = 0
    while (line := _LABELLED_LINE.match(text, start)) and (
        field := _match_field(text, start, matcher)
    ):
        # "समय: सुबह 10 बजे" with no date above it is part of the article.
        if field in record or (field == "time" and "published" not in record):
            break
        if field == "text":
            start = line.start(2)
            break
        record[field], start = line[2], line.end()
    return record | {"text": text[start:]}


def _parse_archive_export(text: str, matcher: HeaderMatcher) -> Record | None:
    """Parse the unlabelled outlet and date lines that a news archive puts below a headline."""
    lines = list(filter(None, map(str.strip, _ARCHIVE_END.sub("", text).split("\n"))))
    header_length = 0
    for index, line in enumerate(lines[:_MAX_ARCHIVE_HEADER_LINES]):
        if _ARCHIVE_MARKER.match(line):
            header_length = index + 1
        elif has_hindi_sentence(line) and not _LABELLED_LINE.match(f"{line}\n"):
            break
    if not header_length and _ARCHIVE_END.search(text):
        header_length = 2 if len(lines) > 2 and any(map(is_date, lines[:2])) else 0
    header, body = lines[:header_length], lines[header_length:]
    published = next(filter(is_date, header), None)
    if not published:
        return None
    record: Record = {}
    names = []
    for line in header:
        if (field := _match_field(f"{line}\n", 0, matcher)) in ("source", "url", "category"):
            record[field] = line.partition(":")[2].strip()
        elif not (_ARCHIVE_MARKER.match(line) or _ARCHIVE_NON_SOURCE.match(line) or is_date(line)):
            names.append(line)
    # The outlet is the line before the date in Nexis, and the line after it in Factiva.
    date_index = header.index(published)
    is_factiva = any(map(_ARCHIVE_MARKER.match, header[:date_index]))
    candidates = header[date_index:] if is_factiva else header[date_index::-1]
    record.setdefault("source", next((line for line in candidates if line in names), None))
    end = next((index for index, line in enumerate(body) if _ARCHIVE_FOOTER.match(line)), None)
    return record | {"published": published, "text": "\n".join(body[:end])}


def is_date(line: str) -> bool:
    """Return True if `line` consists of a date."""
    if len(line) > _MAX_DATE_LENGTH or line.strip().isdecimal() or has_hindi_sentence(line):
        return False
    # `parse_date` skips unknown words, which would make "10 मार्च 2026 को बैठक" a date.
    words = [token for token in tokenize_words(line) if not token[0].isdigit()]
    unknown = set(words).difference(load_month_numbers(), load_weekday_numbers())
    if len(unknown) > _MAX_TIME_WORDS or not all(map(str.isascii, unknown)):
        return False
    try:
        parse_date(line, UTC)
    except InputError:
        return False
    return True


def may_be_headline(line: str) -> bool:
    return (
        len(line) <= _MAX_HEADLINE_LENGTH
        and len(line.split()) > 1
        and not _SENTENCE_END.search(line)
    )


def _find_headline(text: str) -> str | None:
    first_line, _, rest = text.partition("\n")
    second_line = rest.partition("\n")[0].strip()
    if not (rest and may_be_headline(first_line)):
        return None
    # In text wrapped at a fixed width, the first line is as long as the second.
    is_separate = not second_line or len(first_line) < 0.7 * len(second_line)
    return first_line.lstrip("# ") if is_separate else None
