"""Read Excel and OpenDocument sheets as rows of text."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from io import BytesIO
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.readers.zip_files import PASSWORD_ERROR, open_archive
from newsmerge.urls import is_web_url

_CELL_TAG = re.compile(rb"""<(?:\w+:)?c [^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*+(?<!/)>""")
_HYPERLINK_FORMULA = re.compile(
    r'=\s*HYPERLINK\(\s*(?:"([^"]+)"|\$?([A-Z]{1,3})\$?(\d+)\s*[,)])', re.IGNORECASE
)

CellRange = tuple[tuple[int, int], tuple[int, int]]
"""The zero-based row and column of the first cell and of the last."""


@dataclass(slots=True)
class Sheet:
    name: str
    is_hidden: bool = False
    rows: list[list[str]] = field(default_factory=list)
    merged_ranges: list[CellRange] = field(default_factory=list)
    hyperlinks: dict[tuple[int, int], str] = field(default_factory=dict)
    """Link targets by one-based row number and zero-based column index."""

    def fill_merged_cells(self, header_index: int) -> None:
        """Copy the value of each cell that is merged over several rows into all of them."""
        for (top, column), (bottom, _) in self.merged_ranges:
            if header_index < top < len(self.rows) and column < len(self.rows[top]):
                for row in filter(any, self.rows[top + 1 : bottom + 1]):
                    row[column] = row[column] or self.rows[top][column]


def read_sheets(data: bytes) -> Iterator[Sheet]:
    """Yield each worksheet. A hidden one has no rows."""
    is_xlsx = has_formula_links = False
    supports_merged_cells = not data.startswith(b"PK")
    if data.startswith(b"PK"):
        with open_archive(data) as archive:
            supports_merged_cells = is_xlsx = "xl/workbook.xml" in archive.namelist()
            for xml in _iter_sheet_parts(archive):
                _check_cell_count(xml)
                has_formula_links = has_formula_links or b"HYPERLINK(" in xml
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
        for metadata in workbook.sheets_metadata:
            if metadata.typ != SheetTypeEnum.WorkSheet:
                continue
            if metadata.visible != SheetVisibleEnum.Visible:
                yield Sheet(metadata.name, is_hidden=True)
                continue
            cells = workbook.get_sheet_by_name(
                metadata.name, load_merged_cells=supports_merged_cells, load_hyperlinks=is_xlsx
            )
            rows = [list(map(_format_cell, row)) for row in cells.to_python(skip_empty_area=False)]
            sheet = Sheet(metadata.name, rows=rows)
            sheet.merged_ranges = cells.merged_cell_ranges if supports_merged_cells else []
            for link in cells.hyperlinks if is_xlsx else ():
                (top, column), (bottom, _) = link.range
                if link.target and is_web_url(link.target):
                    url = f"{link.target}#{link.location}" if link.location else link.target
                    numbers = range(top + 1, min(bottom + 1, len(rows)) + 1)
                    sheet.hyperlinks |= {(number, column): url for number in numbers}
            if has_formula_links:
                _add_formula_links(data, sheet)
            yield sheet
    except PasswordError:
        raise InputError(PASSWORD_ERROR) from None
    except CalamineError:
        raise InputError(
            "not a readable workbook; save a sheet as .xlsx, or a document as .docx"
        ) from None


def _add_formula_links(data: bytes, sheet: Sheet) -> None:
    """Add the targets of HYPERLINK formulas, which calamine does not expose."""
    from openpyxl import load_workbook
    from openpyxl.utils import column_index_from_string

    with closing(load_workbook(BytesIO(data), read_only=True)) as workbook:
        width = max(map(len, sheet.rows), default=0) + 1
        rows = workbook[sheet.name].iter_rows(1, len(sheet.rows), 1, width, values_only=True)
        for number, values in enumerate(rows, 1):
            for index, value in enumerate(values):
                if not (match := _HYPERLINK_FORMULA.match(str(value))):
                    continue
                url = match[1]
                if not url and 0 < int(match[3]) <= len(sheet.rows):
                    column = column_index_from_string(match[2])
                    url = "".join(sheet.rows[int(match[3]) - 1][column - 1 : column])
                if url and is_web_url(url):
                    sheet.hyperlinks[number, index] = url


def _iter_sheet_parts(archive: ZipFile) -> Iterator[bytes]:
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            yield archive.read(name)


def _check_cell_count(xml: bytes) -> None:
    """Refuse a sheet with a distant cell: calamine would allocate the whole rectangle."""
    width = height = 0
    for letters, row_number in _CELL_TAG.findall(xml):
        column = sum((code - 64) * 26**power for power, code in enumerate(reversed(letters)))
        width, height = max(width, column), max(height, int(row_number))
    if width * height > limits.SHEET_CELLS:
        raise InputError(
            f"a sheet spans more than {limits.SHEET_CELLS:,} cells; "
            "delete the stray cells far from the table"
        )


def _format_cell(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
