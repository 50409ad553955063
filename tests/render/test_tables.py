import csv
import io
import json

import openpyxl
import pytest

from newsmerge.errors import OutputError
from newsmerge.render.tables import render_table

ROWS = [
    {"title": "=आग\x1b[2J", "id": 7, "score": -0.5, "note": "a\nb"},
    {"title": "बारिश", "id": 112, "score": None, "note": " @x"},
]
COLUMNS = ["title", "id", "score", "note"]


def test_table_puts_hindi_columns_last():
    assert render_table(ROWS, COLUMNS).decode().splitlines() == [
        " id   score  note  title",
        "  7  -0.500  a b   =आग\ufffd[2J",
        "112           @x   बारिश",
    ]


def test_csv_has_bom_and_escapes_formulas():
    data = render_table(ROWS, COLUMNS, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))[1:] == [
        ["'=आग\ufffd[2J", "7", "-0.5", "a\nb"],
        ["बारिश", "112", "", "' @x"],
    ]


def test_xlsx_preserves_cell_types():
    sheet = openpyxl.load_workbook(io.BytesIO(render_table(ROWS, COLUMNS, "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [
        ("=आग\ufffd[2J", "s"),
        (7, "n"),
    ]


def test_xlsx_rejects_oversized_cell():
    with pytest.raises(OutputError, match="CSV"):
        render_table([{"text": "क" * 40_000}], ["text"], "xlsx")


def test_json_rows_round_trip():
    assert json.loads(render_table(ROWS, COLUMNS, "json")) == ROWS
    assert list(map(json.loads, render_table(ROWS, COLUMNS, "jsonl").splitlines())) == ROWS
    assert json.loads(render_table([], COLUMNS, "json")) == []
