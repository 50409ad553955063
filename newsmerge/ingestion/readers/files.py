"""Read articles from files, directories and standard input. The content decides the format."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import tzinfo
from itertools import chain, islice
from pathlib import Path
from zipfile import ZipFile

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.readers import tables, zip_files
from newsmerge.ingestion.readers.chats import is_chat, iter_chat_rows
from newsmerge.ingestion.readers.headers import build_article_matcher
from newsmerge.ingestion.readers.json_rows import (
    JsonRowReader,
    is_json,
    is_json_feed,
    iter_json_values,
)
from newsmerge.ingestion.readers.plain_text import iter_text_rows
from newsmerge.ingestion.records import MONTH_FIRST, RecordParser, Row, logger, require_hindi
from newsmerge.ingestion.streams import (
    InputStream,
    get_input_name,
    get_suffix,
    iter_chunks,
    open_input,
)
from newsmerge.lang.hi.datetime_parser import find_possible_orders
from newsmerge.model import Article, Refusal
from newsmerge.urls import is_web_url, redact_secrets

Rows = Iterator[Row | Refusal]

_FEED_SUFFIXES = (".xml", ".rss", ".atom", ".rdf")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_DATA_SUFFIXES = (
    ".jsonl", ".ndjson", ".json", ".xlsx", ".xlsm", ".xls", ".ods", ".docx", ".zip",
    *tables.TABLE_SUFFIXES,
)  # fmt: skip
_KNOWN_SUFFIXES = frozenset((".txt", *_FEED_SUFFIXES, *_PAGE_SUFFIXES, *_DATA_SUFFIXES))
_MARKUP_START = re.compile(r"<[?!a-zA-Z]")
_SENTENCE_END = re.compile(r"[।\n]|[\u0900-\u097f][.?!](?: |$)")
_TEXT_AS_PATH_ERROR = 'this is text, not a file; save it in one, or from Python give {"text": ...}'
_ERROR_BY_SIGNATURE = {
    b"%PDF": "a PDF cannot be read; copy its text into a .txt or .docx file",
    b"{\\rtf": "RTF cannot be read; save it as .docx",
    b"SQLite format": "this is a database; name it with --db",
    b"\xff\xd8\xff": "an image cannot be read",
    b"\x89PNG": "an image cannot be read",
}
_DATE_SAMPLE_SIZE = 2000


def read_articles(
    paths: Iterable[str | Path],
    zone: tzinfo,
    columns: Mapping[str, str] | None = None,
    source: str | None = None,
) -> Iterator[Article | Refusal]:
    """Yield every record as an article or a refusal, without any network request.

    Warnings, such as for an invalid date, go to the `newsmerge.sources` logger.

    Args:
        paths: Files, directories, or `-` for standard input.
        zone: The time zone of dates that name none.
        columns: The user's own header for each field.
        source: The outlet of records that name none.

    Raises:
        UsageError: An item of `columns` names no field.
    """
    reader = _FileReader(RecordParser(zone, source), columns or {})
    for path in paths:
        if is_web_url(str(path)):
            yield Refusal(redact_secrets(str(path)), "this is a URL, which only `ingest` fetches")
        elif _SENTENCE_END.search(str(path)) and not os.path.lexists(path):
            yield Refusal(f"{str(path)[:40]}…", _TEXT_AS_PATH_ERROR)
        elif str(path) != "-" and os.path.isdir(path):  # noqa: PTH112 (never raises)
            yield from reader.read_directory(Path(path))
        else:
            yield from reader.read_file(path)


def _is_ignored(name: str) -> bool:
    """Return True for hidden files, Office's lock files and a saved page's resources."""
    return name.startswith((".", "~$", "__MACOSX")) or name.endswith("_files")


def _select_readable(container_name: str, names: list[str]) -> list[str]:
    readable = [name for name in names if get_suffix(name) in _KNOWN_SUFFIXES]
    if skipped := sorted(set(names).difference(readable)):
        examples = ", ".join(repr(Path(name).name) for name in skipped[:3])
        logger.warning("%s: skipped %d of unknown type: %s", container_name, len(skipped), examples)
    return readable


class _FileReader:
    def __init__(self, parser: RecordParser, columns: Mapping[str, str]) -> None:
        self._parser = parser
        self._matcher = build_article_matcher(columns)
        self._json_reader = JsonRowReader(build_article_matcher(columns, require_columns=False))
        self._expanded_size = 0
        """The total for all archives in the current file."""

    def read_directory(self, directory: Path) -> Iterator[Article | Refusal]:
        errors: list[OSError] = []
        paths = []
        for parent, subdirectories, names in os.walk(directory, onerror=errors.append):
            subdirectories[:] = sorted(name for name in subdirectories if not _is_ignored(name))
            paths += [str(Path(parent, name)) for name in sorted(names) if not _is_ignored(name)]
        for error in errors:
            yield Refusal(str(error.filename), f"cannot be read: {error.strerror}")
        if not (readable := _select_readable(str(directory), paths)) and not errors:
            yield Refusal(str(directory), "the directory contains no readable file")
        for path in readable:
            yield from self.read_file(path)

    def read_file(self, path: str | Path) -> Iterator[Article | Refusal]:
        self._expanded_size = 0
        try:
            with open_input(path) as stream:
                rows = self._iter_rows(stream, depth=0)
                if first_row := next(rows, None):
                    yield from require_hindi(
                        row if isinstance(row, Refusal) else self._parser.parse_record(*row)
                        for row in chain([first_row], rows)
                    )
                else:
                    logger.warning("%s: contains no articles.", stream.name)
        except InputError as error:
            yield Refusal(redact_secrets(get_input_name(path)), str(error))

    def _iter_rows(self, stream: InputStream, depth: int) -> Rows:
        for signature, message in _ERROR_BY_SIGNATURE.items():
            if stream.head.startswith(signature):
                raise InputError(message)
        if stream.head.startswith((tables.ZIP_SIGNATURE, tables.OLE_SIGNATURE)):
            return self._iter_container_rows(stream, depth)
        if not stream.head_text:
            raise InputError("the file is empty")
        if stream.suffix in _FEED_SUFFIXES + _PAGE_SUFFIXES or _MARKUP_START.match(
            stream.head_text
        ):
            return self._iter_markup_rows(stream)
        if is_json(stream):
            rows = self._iter_json_rows(stream)
        elif stream.suffix not in tables.TABLE_SUFFIXES and is_chat(stream):
            rows = iter_chat_rows(stream, self._matcher)
        elif stream.suffix in tables.TABLE_SUFFIXES or tables.is_table(stream, self._matcher):
            rows = tables.iter_delimited_rows(stream, self._matcher)
        else:
            text = stream.read_text(limits.ARTICLE_BYTES, "the article's text")
            rows = iter_text_rows(stream.name, text, self._matcher)
        return _resolve_date_order(stream.name, rows)

    def _iter_json_rows(self, stream: InputStream) -> Rows:
        for item in iter_json_values(stream):
            if isinstance(item, Refusal):
                yield item
            elif is_json_feed(item.value):
                from newsmerge.ingestion.feeds.parser import parse_json_feed

                yield from parse_json_feed(item.value).iter_rows(stream.name, self._parser)
            else:
                yield from self._json_reader.iter_rows(*item)

    def _iter_markup_rows(self, stream: InputStream) -> Rows:
        from newsmerge.ingestion.feeds.parser import is_feed, parse_feed
        from newsmerge.ingestion.pages.parser import parse_page

        text = stream.read_text(limits.PAGE_BYTES, "a feed or page")
        if is_feed(text) or stream.suffix in _FEED_SUFFIXES:
            yield from parse_feed(text).iter_rows(stream.name, self._parser)
        elif stream.suffix in _DATA_SUFFIXES:
            raise InputError(
                f"this is a web page named {stream.suffix}; download the file again, "
                "or if Excel opens it, save it as .xlsx"
            )
        else:
            page = parse_page(text)
            if page.next_page_url:
                logger.warning(
                    "%s: the article continues on another page. Ingest its URL to get all pages.",
                    stream.name,
                )
            yield Row(stream.name, page.record)

    def _iter_container_rows(self, stream: InputStream, depth: int) -> Rows:
        name, data = stream.name, stream.read_bytes(limits.DOCUMENT_BYTES, "the file")
        workbook_rows = _resolve_date_order(
            name, tables.iter_workbook_rows(name, data, self._matcher)
        )
        if data.startswith(tables.OLE_SIGNATURE):
            yield from workbook_rows
            return
        with zip_files.open_archive(data) as archive:
            self._expanded_size += zip_files.get_expanded_size(archive)
            zip_files.check_expanded_size(self._expanded_size)
            if zip_files.is_workbook(archive):
                yield from workbook_rows
            elif zip_files.is_word_document(archive):
                from newsmerge.ingestion.readers.word import iter_word_rows

                yield from _resolve_date_order(name, iter_word_rows(name, data, self._matcher))
            elif {"mimetype", "[Content_Types].xml"}.intersection(archive.namelist()):
                raise InputError("this kind of document cannot be read; save it as .docx")
            elif depth >= limits.ARCHIVE_DEPTH:
                raise InputError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
            else:
                yield from self._iter_member_rows(name, archive, depth + 1)

    def _iter_member_rows(self, archive_name: str, archive: ZipFile, depth: int) -> Rows:
        names = [
            name
            for name in sorted(archive.namelist())
            if not name.endswith("/") and not any(map(_is_ignored, name.split("/")))
        ]
        for name in _select_readable(archive_name, names):
            location = f"{archive_name}/{name}"
            try:
                with archive.open(name) as member:
                    yield from self._iter_rows(InputStream(location, iter_chunks(member)), depth)
            except InputError as error:
                yield Refusal(location, str(error))


def _resolve_date_order(name: str, rows: Rows) -> Rows:
    """Read 03/04/2025 with the month first if the file also has a date such as 03/25/2025."""
    sample, orders = [], {"day", "month"}
    try:
        for row in islice(rows, _DATE_SAMPLE_SIZE):
            sample.append(row)
            if isinstance(row, Row) and (published := row.record.get("published")):
                orders &= find_possible_orders(str(published))
            if "month" not in orders:
                break
    except InputError:
        yield from sample
        raise
    if is_month_first := orders == {"month"}:
        logger.warning("%s: its dates have the month first, and were read that way.", name)
    for row in chain(sample, rows):
        if is_month_first and isinstance(row, Row):
            row.record[MONTH_FIRST] = True
        yield row
