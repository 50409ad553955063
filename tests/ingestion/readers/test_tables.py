import io
from datetime import datetime, time

import pytest
from openpyxl import Workbook

from newsmerge.errors import InputError, UsageError
from newsmerge.ingestion.readers.tables import read_table
from tests.ingestion.fixtures import OTHER_TEXT, TEASER, TEXT, TITLE

ROW = f'{TITLE},"{TEXT}",04/03/2025\n'
CLEAN = f"title,text,date\n{ROW}"


def build_xlsx(**sheets):
    book, data = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


VARIANTS = {
    "clean.csv": CLEAN,
    "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "pipes.csv": CLEAN.replace(",", "|"),
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "unicode.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "titled.csv": f"खबरें,,\nमार्च 2025\n,,\n\n{CLEAN},,\n\ntitle,text,date\n",
    "spaced.csv": CLEAN.replace(",", ", "),
    "hindi.csv": f"क्रम,शीर्षक / Headline,ख़बर (पूरी),तारीख़\n1,{ROW}",
    "shouting.csv": f" HEAD LINE ,Article_Text:,Published-At\n{ROW}",
    "summary.csv": f"Description,Title,Content,Date\n{TEASER},{ROW}",
    "dated.xlsx": build_xlsx(
        a=[["मार्च"], [], ["Title", "Text", "Date"], [TITLE, TEXT, datetime(2025, 3, 4)]]
    ),
    "serial.xlsx": build_xlsx(
        a=[["पढ़ें"]], b=[[None, "शीर्षक", "खबर", "तिथि"], [None, TITLE, TEXT, 45720]]
    ),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_table_variants_give_same_article(read_file, name):
    result = read_file(name, VARIANTS[name])
    assert not result.refusals
    items = [(a.title, a.text, a.published.isoformat()) for a in result.articles]
    assert items == [(TITLE, TEXT, "2025-03-04T00:00:00+05:30")]


def test_cell_longer_than_first_chunk(read_file):
    text = "\n".join([TEXT] * 600)
    assert [
        a.text for a in read_file("a.csv", f'text,title\n"{text}",क\n{OTHER_TEXT},ख').articles
    ] == [
        text,
        OTHER_TEXT,
    ]


def test_merged_cell_fills_rows(read_file):
    book, data = Workbook(), io.BytesIO()
    rows = [("खबर", "अखबार", "दिनांक"), (TEXT, "संदेश", "4/3/25"), (), (OTHER_TEXT,), (TEASER, "वाणी")]
    for row in rows:
        book.active.append(row)
    for cells in ("B2:B4", "C2:C5", "H7:H9"):
        book.active.merge_cells(cells)
    book.save(data)
    result = read_file("a.xlsx", data.getvalue())
    assert not result.refusals
    assert [(a.source, a.published.day) for a in result.articles] == [
        ("संदेश", 4),
        ("संदेश", 4),
        ("वाणी", 4),
    ]


def test_time_column_completes_date(read_file):
    sheet = build_xlsx(a=[["text", "date", "time"], [TEXT, datetime(2025, 3, 4), time(18, 20)]])
    for result in (
        read_file("a.xlsx", sheet),
        read_file("a.csv", f"खबर,दिनांक,समय\n{OTHER_TEXT},4/3/25,शाम 6:20"),
    ):
        assert result.articles[0].published.isoformat() == "2025-03-04T18:20:00+05:30"


@pytest.mark.parametrize(
    ("second_date", "month"), [("03/25/2025", 3), ("25/03/2025", 4), ("5/5/25", 4)]
)
def test_date_order_is_inferred_from_column(read_file, second_date, month):
    result = read_file("a.csv", f"text,date\n{TEASER},03/04/2025\n{OTHER_TEXT},{second_date}")
    assert result.articles[0].published.month == month


def test_unescaped_quotes_are_text(read_file):
    title = '"जल चौपाल" आज से'
    assert read_file("a.tsv", f"title\ttext\n{title}\t{OTHER_TEXT}\n").articles[0].title == title


def test_unclosed_quote_affects_one_row(read_file):
    result = read_file("a.csv", f'title,text\nक,"{TEASER}\nख,{OTHER_TEXT}\n')
    assert [article.text for article in result.articles] == [OTHER_TEXT]
    assert "a.csv:2: a quotation mark" in result.refusals[0]


def test_extra_cells_are_refused(read_file):
    assert "a.csv:5: 4 cells" in read_file("a.csv", f"{CLEAN}क,पहले, फिर,4/3/25").refusals[0]


@pytest.mark.parametrize("columns", [{"text": "Maal"}, {"MAAL": "text"}, {"body": "maal"}])
def test_column_mapping(read_file, columns):
    table = f"title,Maal,body\n{TITLE},{OTHER_TEXT},x"
    assert read_file("a.csv", table, columns=columns).articles[0].text == OTHER_TEXT


def test_unknown_headers_error_lists_them(read_file):
    (refusal,) = read_file("a.csv", f"title,Maal\n{TITLE},{OTHER_TEXT}").refusals
    assert "'Maal'" in refusal
    assert "--column" in refusal
    with pytest.raises(UsageError):
        read_file("a.csv", CLEAN, columns={"colour": "Maal"})


def test_ansi_headers_are_diagnosed(read_file):
    assert "ANSI" in read_file("a.csv", "??????,???\n??? ??,??? ???? ??").refusals[0]


def test_sheet_cell_limit(read_file):
    book, data = Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(data)
    assert "stray" in read_file("a.xlsx", data.getvalue()).refusals[0]


def test_csv_export_round_trip(run_cli, write_jsonl, read_file, tmp_path):
    record = {"title": f"={TITLE}", "text": f"- {TEXT}", "source": "@संदेश"}
    run_cli("ingest", write_jsonl([record]))
    run_cli("export", "-o", tmp_path / "out.csv")
    (article,) = read_file("out.csv", None).articles
    assert {name: getattr(article, name) for name in record} == record


def test_read_table_with_custom_fields(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("जोड़े\nFirst;B\nक;ख\nक;ख;ग\n", encoding="utf-8")
    rows = read_table(path, {"a": ["first"], "b": []}, ["a", "b"])
    assert next(rows) == (f"{path}:3", {"a": "क", "b": "ख"})
    with pytest.raises(InputError, match=r"pairs\.csv:4"):
        next(rows)


@pytest.mark.parametrize("link_type", ["link cell", "title cell", "formula"])
def test_hyperlink_target_is_url(read_file, link_type):
    url, book, data = "https://sandesh.example/news/1", Workbook(), io.BytesIO()
    book.active.append(["शीर्षक", "खबर", "लिंक"])
    book.active.append([TITLE, TEASER, "खबर देखें"])
    if link_type == "formula":
        book.active["C2"] = f'=HYPERLINK("{url}","खबर देखें")'
    else:
        book.active["C2" if link_type == "link cell" else "A2"].hyperlink = url
    book.save(data)

    assert read_file("a.xlsx", data.getvalue()).articles[0].url == url


def test_hidden_sheet_is_skipped_with_warning(read_file, caplog):
    book, data = Workbook(), io.BytesIO()
    for sheet, text in ((book.active, TEASER), (book.create_sheet("पुराना"), OTHER_TEXT)):
        sheet.append(["खबर"])
        sheet.append([text])
    book["पुराना"].sheet_state = "hidden"
    book.save(data)

    assert [article.text for article in read_file("a.xlsx", data.getvalue()).articles] == [TEASER]
    assert "'पुराना' is hidden" in caplog.text
