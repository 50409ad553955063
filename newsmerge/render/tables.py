"""Rendering of rows as a terminal table, CSV, xlsx or JSON."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import chain
from typing import Literal, get_args

from newsmerge.errors import OutputError, UsageError
from newsmerge.render.as_json import dump_json
from newsmerge.render.terminal import DEVANAGARI, sanitize_line

TableFormat = Literal["table", "csv", "json", "jsonl", "xlsx"]
TABLE_FORMATS: tuple[TableFormat, ...] = get_args(TableFormat)

Row = Mapping[str, object]

XLSX_CELL_LIMIT = 32_767
XLSX_ROW_LIMIT = 1_048_576
_COLUMN_WIDTHS = (10, 70)
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_LINE_CONTENT = re.compile(r"[^\t\r\n]+")


def render_table(rows: Iterable[Row], columns: Sequence[str], format: str = "table") -> bytes:
    """Render the named `columns` of `rows` in one of `TABLE_FORMATS`."""
    cells = _iter_cells(rows, columns)
    match format:
        case "table":
            return _render_aligned(cells, columns)
        case "csv":
            return b"".join(iter_csv_lines(rows, columns))
        case "xlsx":
            return _render_xlsx(cells, columns)
        case "json":
            return dump_json([dict(zip(columns, row, strict=True)) for row in cells])
        case "jsonl":
            return b"".join(dump_json(dict(zip(columns, row, strict=True))) for row in cells)
    raise UsageError(f"Unknown format {format!r}. Choose from: {', '.join(TABLE_FORMATS)}.")


def _iter_cells(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[list[object]]:
    return ([row.get(column) for column in columns] for row in rows)


def _format_value(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return ", ".join(map(_format_value, value))
    return str(value)


def _format_terminal_cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    return f"{value:.3f}" if isinstance(value, float) else sanitize_line(_format_value(value))


def _render_aligned(cells: Iterator[list[object]], columns: Sequence[str]) -> bytes:
    """Put Hindi columns last, without padding: terminals disagree on Devanagari's width."""
    rows = list(cells)
    lines = [list(columns), *([_format_terminal_cell(value) for value in row] for row in rows)]
    padded_columns: list[list[str]] = []
    hindi_columns: list[Sequence[str]] = []
    for column_index, column in enumerate(zip(*lines, strict=True)):
        if any(map(DEVANAGARI.search, column)):
            hindi_columns.append(column)
            continue
        is_numeric = all(isinstance(row[column_index], int | float | None) for row in rows)
        pad = str.rjust if is_numeric else str.ljust
        width = max(map(len, column))
        padded_columns.append([pad(cell, width) for cell in column])
    if hindi_columns:
        padded_columns.append([" │ ".join(parts) for parts in zip(*hindi_columns, strict=True)])
    return "".join(
        "  ".join(line).rstrip() + "\n" for line in zip(*padded_columns, strict=True)
    ).encode()


def _format_sheet_cell(value: object) -> str | int | float:
    """Return a number unchanged, and any other value as text with its line breaks."""
    if isinstance(value, int | float):
        return value
    return _LINE_CONTENT.sub(lambda match: sanitize_line(match[0]), _format_value(value))


def iter_csv_lines(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[bytes]:
    """Yield CSV records. Text that a spreadsheet would evaluate is prefixed with an apostrophe."""
    # Without the byte order mark Excel reads the file in the system's legacy encoding.
    yield codecs.BOM_UTF8
    header: list[object] = list(columns)
    for row in chain([header], _iter_cells(rows, columns)):
        record = io.StringIO()
        csv.writer(record).writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
            for cell in map(_format_sheet_cell, row)
        )
        yield record.getvalue().encode()


def _render_xlsx(cells: Iterator[list[object]], columns: Sequence[str]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    header: list[object] = list(columns)
    rows = [[_format_sheet_cell(value) for value in row] for row in (header, *cells)]
    lengths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    if len(rows) > XLSX_ROW_LIMIT or max(lengths) > XLSX_CELL_LIMIT:
        raise OutputError(
            f"An Excel sheet holds {XLSX_ROW_LIMIT:,} rows and {XLSX_CELL_LIMIT:,} characters "
            "a cell, and this table is larger. Write it as CSV or JSON Lines."
        )
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("newsmerge")
    sheet.freeze_panes = "A2"
    min_width, max_width = _COLUMN_WIDTHS
    for number, length in enumerate(lengths, 1):
        width = min(max(length + 2, min_width), max_width)
        sheet.column_dimensions[get_column_letter(number)].width = width
    alignment = Alignment(wrap_text=True, vertical="top")
    for row in rows:
        sheet_cells = [WriteOnlyCell(sheet, None if value == "" else value) for value in row]
        for cell in sheet_cells:
            cell.alignment = alignment
            if isinstance(cell.value, str):
                cell.data_type = "s"  # openpyxl takes text that starts with = for a formula
        sheet.append(sheet_cells)
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()
