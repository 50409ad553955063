"""Read the rows of CSV, TSV, Excel and JSON files."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.readers.headers import HeaderMatcher
from newsmerge.ingestion.readers.json_rows import JsonRowReader, is_json, iter_json_values
from newsmerge.ingestion.records import Row, logger
from newsmerge.ingestion.script_detection import diagnose_encoding_damage
from newsmerge.ingestion.streams import InputStream, get_input_name, open_input
from newsmerge.model import Refusal
from newsmerge.urls import is_web_url, redact_secrets

ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")

_DELIMITERS = ",\t;|"
_MAX_ROWS_BEFORE_HEADER = 50
_CODE_FENCE = ["```"]
_UNCLOSED_QUOTE = ['"']
"""The cells of a line with an unclosed quotation mark. It is compared by identity."""
# The apostrophe that stops a spreadsheet from evaluating a cell as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r])")

GridRow = tuple[int, list[str]]
"""A row number and the row's cells."""
Hyperlinks = Mapping[tuple[int, int], str]
"""Link targets by row number and column index."""


class HeaderRow(NamedTuple):
    number: int
    cells: list[str]
    columns: dict[str, list[int]]


def read_table(
    path: str | Path, headers: Mapping[str, Collection[str]], required: Collection[str]
) -> Iterator[Row]:
    """Yield each row's location, and its values by field. Cells are strings; JSON keeps its types.

    Args:
        path: A CSV, TSV, Excel or JSON file, or `-` for standard input.
        headers: The alternative names of each field.
        required: The fields that the table must have.

    Raises:
        InputError: The file or a row is invalid.
    """
    try:
        with open_input(path) as stream:
            for row in _iter_table_rows(stream, HeaderMatcher(headers, required)):
                if isinstance(row, Refusal):
                    break
                yield row
            else:
                return
    except InputError as error:
        row = Refusal(get_input_name(path), str(error))
    raise InputError(str(row))


def _iter_table_rows(stream: InputStream, matcher: HeaderMatcher) -> Iterator[Row | Refusal]:
    if stream.head.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        data = stream.read_bytes(limits.DOCUMENT_BYTES, "the file")
        yield from iter_workbook_rows(stream.name, data, matcher)
    elif is_json(stream):
        reader = JsonRowReader(matcher)
        for value in iter_json_values(stream):
            yield from [value] if isinstance(value, Refusal) else reader.iter_rows(*value)
    else:
        yield from iter_delimited_rows(stream, matcher)


def iter_workbook_rows(name: str, data: bytes, matcher: HeaderMatcher) -> Iterator[Row | Refusal]:
    """Yield the rows of every visible sheet that has the required headers."""
    from newsmerge.ingestion.readers.workbooks import read_sheets

    sheets = []
    for sheet in read_sheets(data):
        if sheet.is_hidden:
            logger.warning(
                "%s: sheet %r is hidden; skipped. Unhide it to read it.", name, sheet.name
            )
        elif any(map(any, sheet.rows)):
            sheets.append(sheet)
    header_rows = [find_header(enumerate(sheet.rows), matcher) for sheet in sheets]
    if not any(header_rows):
        raise _build_header_error(sheets[0].rows if sheets else [], matcher)
    for sheet, header in zip(sheets, header_rows, strict=True):
        if header:
            sheet.fill_merged_cells(header.number)
            location = f"{name}[{sheet.name}]" if len(sheets) > 1 else name
            yield from iter_grid_rows(location, enumerate(sheet.rows, 1), matcher, sheet.hyperlinks)
        else:
            missing = matcher.format_missing_fields()
            logger.warning("%s: sheet %r has no %s column; skipped.", name, sheet.name, missing)


def _detect_delimiter(head_text: str, matcher: HeaderMatcher) -> tuple[str, HeaderRow] | None:
    """Return the delimiter under which an early row names the most fields, and that row."""
    headers = {
        delimiter: header
        for delimiter in _DELIMITERS
        if (header := find_header(_parse_csv(StringIO(head_text, newline=""), delimiter), matcher))
    }
    return max(
        headers.items(), key=lambda item: (len(item[1].columns), len(item[1].cells)), default=None
    )


def is_table(stream: InputStream, matcher: HeaderMatcher) -> bool:
    """Detect a table by its content. A line of prose may consist of a header such as "खबर"."""
    if detected := _detect_delimiter(stream.head_text, matcher):
        delimiter, header = detected
        if len(header.columns) > 1 or (delimiter == "\t" and len(header.cells) > 1):
            return True
    lines = [line.strip() for line in stream.head_text.split("\n", 20)[:20] if line.strip()]
    return len(lines) > 1 and sum("\t" in line for line in lines) > 0.8 * len(lines)


def iter_delimited_rows(stream: InputStream, matcher: HeaderMatcher) -> Iterator[Row | Refusal]:
    detected = _detect_delimiter(stream.head_text, matcher)
    delimiter = detected[0] if detected else max(_DELIMITERS, key=stream.head_text[:300].count)
    yield from iter_grid_rows(stream.name, _parse_csv(stream.iter_lines(), delimiter), matcher)


def _parse_csv(lines: Iterable[str], delimiter: str) -> Iterator[GridRow]:
    """Yield each record with the number of its first line."""
    csv.field_size_limit(limits.PAGE_BYTES)
    unread, pushed_back, record_lines = iter(lines), deque[str](), list[str]()

    def iter_lines() -> Iterator[str]:
        while line := pushed_back.popleft() if pushed_back else next(unread, ""):
            record_lines.append(line)
            yield line

    line_number = 1
    while True:
        reader = csv.reader(iter_lines(), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                yield line_number, cells
                line_number += len(record_lines)
                record_lines.clear()
            return
        except csv.Error:
            # A lenient reader would drop the quotes of `"जल चौपाल" आज से`, or consume later rows.
            yield line_number, _parse_unescaped_line(record_lines[0], delimiter)
            pushed_back.extendleft(reversed(record_lines[1:]))
            line_number += 1
            record_lines.clear()


def _parse_unescaped_line(line: str, delimiter: str) -> list[str]:
    """Split a line in which quotation marks may be part of the text."""
    escaped = re.escape(delimiter)
    pattern = rf' *"((?:[^"]|"")*+)" *{escaped}|([^{escaped}]*){escaped}'
    cells = re.findall(pattern, line.rstrip("\r\n") + delimiter)
    if any(bare.lstrip().startswith('"') and bare.count('"') % 2 for _, bare in cells):
        return _UNCLOSED_QUOTE
    return [bare or quoted.replace('""', '"') for quoted, bare in cells]


def find_header(rows: Iterable[GridRow], matcher: HeaderMatcher) -> HeaderRow | None:
    """Return the early row that names the most fields. A title row may name one, as "News" does."""
    non_empty = islice((row for row in rows if any(row[1])), _MAX_ROWS_BEFORE_HEADER)
    candidates = (
        HeaderRow(number, cells, matcher.find_columns(cells)) for number, cells in non_empty
    )
    return max(
        (row for row in candidates if matcher.has_required_fields(row.columns)),
        key=lambda row: len(row.columns),
        default=None,
    )


def _build_header_error(rows: list[list[str]], matcher: HeaderMatcher) -> InputError:
    non_empty = list(islice(filter(any, rows), _MAX_ROWS_BEFORE_HEADER))
    if not non_empty:
        return InputError("the file is empty")
    if cause := diagnose_encoding_damage(" ".join(chain.from_iterable(non_empty))):
        return InputError(cause)
    header = max(non_empty, key=lambda row: (len(matcher.find_columns(row)), sum(map(bool, row))))
    names = ", ".join(repr(redact_secrets(cell[:500])[:30]) for cell in header[:12] if cell)
    missing = matcher.format_missing_fields(matcher.find_columns(header))
    return InputError(f"no {missing} column among {names}; {matcher.hint}")


def iter_grid_rows(
    name: str, rows: Iterable[GridRow], matcher: HeaderMatcher, hyperlinks: Hyperlinks | None = None
) -> Iterator[Row | Refusal]:
    """Yield the rows below the header, except empty rows and repetitions of the header."""
    non_empty = (row for row in rows if any(cell.strip("\x1a \t\r\n\xa0") for cell in row[1]))
    first_rows = list(islice(non_empty, _MAX_ROWS_BEFORE_HEADER))
    header = find_header(first_rows, matcher)
    if header is None:
        raise _build_header_error([cells for _, cells in first_rows], matcher)
    link_columns = header.columns.get("url", []) + header.columns.get("title", [])
    for number, cells in chain(first_rows, non_empty):
        if number <= header.number or [cell.lstrip("\ufeff") for cell in cells] in (
            header.cells,
            _CODE_FENCE,
        ):
            continue
        location = f"{name}:{number}"
        if cells is _UNCLOSED_QUOTE:
            yield Refusal(
                location, 'a quotation mark opens a cell and is not closed; write it as ""'
            )
        elif any(map(str.strip, cells[len(header.cells) :])):
            yield Refusal(
                location,
                f"{len(cells)} cells under {len(header.cells)} headers; "
                "put quotes around a cell that contains the delimiter",
            )
        else:
            record = {
                field: _get_value(cells, indexes) for field, indexes in header.columns.items()
            }
            if hyperlinks and not _is_complete_url(record.get("url", "")):
                targets = (hyperlinks.get((number, index)) for index in link_columns)
                record["url"] = next(filter(None, targets), record.get("url", ""))
            yield Row(location, record)


def _is_complete_url(text: str) -> bool:
    return is_web_url(text) and "..." not in text and "…" not in text


def _get_value(cells: list[str], indexes: list[int]) -> str:
    values = (cells[index] for index in indexes if index < len(cells) and cells[index].strip())
    return _FORMULA_GUARD.sub("", next(values, "").replace("\r\n", "\n").strip())
