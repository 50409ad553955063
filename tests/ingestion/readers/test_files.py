import gzip
import io
import json
import zipfile

import docx
import pytest

from newsmerge.ingestion import limits
from tests.ingestion.fixtures import (
    ENGLISH,
    OTHER_TEXT,
    OTHER_TITLE,
    TEASER,
    TEXT,
    TITLE,
    build_zip,
)

RECORDS = [{"title": TITLE, "text": TEXT}, {"title": OTHER_TITLE, "text": OTHER_TEXT}]
KRUTI_DEV = "uxj fuxe us iqjkus iqy dh ejEer ds fy, nks djksM+ #i;s eatwj fd, gSaA"


def dump_jsonl(*records, end="\n"):
    return "".join(json.dumps(record, ensure_ascii=False) + end for record in records)


def build_docx(*paragraphs, table=()):
    document, data = docx.Document(), io.BytesIO()
    for style, text in paragraphs:
        document.add_paragraph(text, style)
    if table:
        for row, values in zip(document.add_table(len(table), 2).rows, table, strict=True):
            row.cells[0].text, row.cells[1].text = values
    document.save(data)
    return data.getvalue()


def get_titles_and_texts(result):
    assert not result.refusals
    return [{"title": article.title, "text": article.text} for article in result.articles]


VARIANTS = {
    "plain.jsonl": dump_jsonl(*RECORDS),
    "windows.jsonl": "\ufeff" + dump_jsonl(*RECORDS, end="\r\n\r\n"),
    "wide.jsonl": dump_jsonl(*RECORDS).encode("utf-16"),
    "packed.jsonl.gz": gzip.compress(dump_jsonl(*RECORDS).encode()),
    "no-suffix": gzip.compress(dump_jsonl(*RECORDS).encode()),
    "fenced.json": f"```json\n// today\n{json.dumps(RECORDS, indent=2)}\n```\n",
    "array.json": json.dumps(RECORDS),
    "pretty.json": json.dumps(RECORDS, indent=2),
    "old-mac.json": json.dumps(RECORDS, indent=2).replace("\n", "\r"),
    "run-together.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "one-line.jsonl": dump_jsonl(*RECORDS, end=" "),
    "wrapped.json": json.dumps({"description": "आज की खबरें", "articles": RECORDS}, indent=1),
    "keyed.json": json.dumps({"news": dict(enumerate(RECORDS))}),
    "hindi-keys.json": json.dumps([{"शीर्षक": r["title"], "ख़बर": r["text"]} for r in RECORDS]),
    "files.zip": build_zip(
        {"a/1.jsonl": dump_jsonl(RECORDS[0]), "a/2.json": dump_jsonl(RECORDS[1]), ".x": ""}
    ),
    "table.docx": build_docx(table=[("शीर्षक", "खबर"), (TITLE, TEXT), (OTHER_TITLE, OTHER_TEXT)]),
    "headings.docx": build_docx(
        ("Title", "आज की खबरें"),
        ("Heading 1", TITLE),
        (None, TEXT),
        ("Heading 1", OTHER_TITLE),
        (None, OTHER_TEXT),
    ),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_give_same_articles(read_file, name):
    assert get_titles_and_texts(read_file(name, VARIANTS[name])) == RECORDS


def test_text_without_markup_is_unchanged(read_file):
    text = f"  {TEASER}\u2028\x85\r\n\u200da<b & c*d \u0958  "
    assert read_file("a.jsonl", dump_jsonl({"text": text})).articles[0].text == text


@pytest.mark.parametrize(
    ("invalid_line", "expected_message"),
    [
        ('{"text": "अधूरी', "not valid JSON"),
        ('{"title": "केवल शीर्षक"}', "no 'text' key"),
        ('{"text": " "}', "no text"),
        ('{"text": 5}', "not a string"),
        ('{"text": "खबर",}', "remove the comma"),
        ("17", "not a JSON object"),
        ('{"text": ' + "[" * 100_000 + "]" * 100_000 + "}", "nested too deeply"),
        (json.dumps({"text": "क" * 400_000}), "limit of 1 MB"),
        (json.dumps({"text": "??? ???? ?? ?????? 2025"}), "CSV UTF-8"),
        (json.dumps({"text": KRUTI_DEV}), "Kruti Dev"),
        (json.dumps({"text": TEASER.encode().decode("cp1252", "replace")}), "garbled"),
    ],
    ids=range(11),
)
@pytest.mark.parametrize("position", [0, 1])
def test_invalid_record_is_refused_with_line_number(
    read_file, invalid_line, expected_message, position
):
    rows = [dump_jsonl(record) for record in RECORDS]
    rows.insert(position, f"{invalid_line}\n")
    result = read_file("day.jsonl", "".join(rows))
    (refusal,) = result.refusals
    assert f"day.jsonl:{position + 1}: " in refusal
    assert expected_message in refusal
    assert len(result.articles) == 2


@pytest.mark.parametrize("date", ["परसों", "31/02/2025", "2095-03-04"])
def test_invalid_date_warns_and_stores_article(run_cli, write_jsonl, date):
    result = run_cli("ingest", write_jsonl([{"text": TEXT, "published": date}]))
    assert "articles.jsonl:1" in result.stderr
    assert date in result.stderr
    assert json.loads(run_cli("export", "--format=jsonl").stdout)["published"] is None


@pytest.mark.parametrize(("third", "month"), [("3/5/2025", 3), ("5 मार्च 2025", 4)])
def test_month_first_requires_uniform_dates(read_file, third, month):
    records = ({"text": TEXT, "published": date} for date in ("03/04/2025", "03/25/2025", third))
    assert read_file("a.jsonl", dump_jsonl(*records)).articles[0].published.month == month


def test_unpaired_surrogate_is_replaced(read_file):
    assert (
        read_file("a.jsonl", json.dumps({"text": TEASER + "\ud83d"})).articles[0].text[-1]
        == "\ufffd"
    )


def test_file_requires_one_hindi_article(read_file):
    assert len(read_file("a.jsonl", dump_jsonl({"text": ENGLISH}, *RECORDS)).articles) == 3
    assert "no Hindi" in read_file("a.jsonl", dump_jsonl({"text": ENGLISH})).refusals[0]


def test_source_option_is_default(read_file):
    result = read_file(
        "a.jsonl", dump_jsonl({"text": TEXT, "source": {"name": "क"}}, *RECORDS), source="ख"
    )
    assert [article.source for article in result.articles] == ["क", "ख", "ख"]


def test_text_file_headline(read_file):
    text = f"{TITLE}\n\n{TEXT}"
    assert get_titles_and_texts(read_file("a.txt", text.replace("\n", "\r\n"))) == [
        {"title": TITLE, "text": text}
    ]


@pytest.mark.parametrize("opening", ["", "[नई दिल्ली] ", "खबर\n", "समय: सुबह दस बजे।\n"])
def test_prose_is_read_as_plain_text(read_file, opening):
    assert get_titles_and_texts(read_file("a.txt", opening + TEXT)) == [
        {"title": None, "text": opening + TEXT}
    ]


def test_text_file_with_labelled_lines(read_file):
    (article,) = read_file(
        "a.txt", f"शीर्षक: {TITLE}\nSource: संदेश\nदिनांक: 4/3/25\n\n{TEXT}"
    ).articles
    assert (article.title, article.source, article.text) == (TITLE, "संदेश", TEXT)
    assert article.published.isoformat() == "2025-03-04T00:00:00+05:30"


@pytest.mark.parametrize("sign", [": ", " :- ", "- ", " – "])
def test_labelled_lines_below_headline(read_file, sign):
    content = f"{TITLE}\nसमाचार-पत्र{sign}संदेश\nदिनांक{sign}4-3-25 18:20\n{TEXT}"
    (article,) = read_file("a.txt", content).articles
    assert (article.title, article.source, article.text) == (TITLE, "संदेश", f"{TITLE}\n{TEXT}")
    assert article.published.isoformat() == "2025-03-04T18:20:00+05:30"


def test_word_subheadings_and_tables_stay_in_article(read_file):
    paragraphs = [("Heading 1", TITLE), (None, TEASER), ("Heading 2", "खर्च")]
    content = build_docx(*paragraphs, table=[("विवरण", "राशि"), ("खंभे", "एक करोड़")])
    text = f"{TEASER}\nखर्च\nविवरण | राशि\nखंभे | एक करोड़"
    assert get_titles_and_texts(read_file("a.docx", content)) == [{"title": TITLE, "text": text}]


def test_word_tracked_changes_are_accepted(read_file):
    with zipfile.ZipFile(io.BytesIO(build_docx((None, "पुल पर X लोग थे।")))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change = (
        b"</w:t></w:r><w:del><w:r><w:delText>12</w:delText></w:r></w:del>"
        b"<w:ins><w:r><w:t>15</w:t></w:r></w:ins><w:r><w:t> "
    )
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"X ", change)
    assert read_file("a.docx", build_zip(parts)).articles[0].text == "पुल पर 15 लोग थे।"


def test_directory_order_and_ignored_files(read_file, tmp_path, caplog):
    (tmp_path / "day" / "late").mkdir(parents=True)
    files = {
        "a.txt": TEXT,
        "late/b.TXT": OTHER_TEXT,
        "~$a.docx": "x",
        ".a.txt": "x",
        "photo.jpg": "x",
    }
    for name, text in files.items():
        (tmp_path / "day" / name).write_text(text, encoding="utf-8")
    assert [record["text"] for record in get_titles_and_texts(read_file("day", None))] == [
        TEXT,
        OTHER_TEXT,
    ]
    assert "photo.jpg" in caplog.text


@pytest.mark.parametrize("name", ["plain.jsonl", "no-suffix", "pretty.json", "headings.docx"])
def test_standard_input(run_cli, name):
    assert "2 new" in run_cli("ingest", "-", input=VARIANTS[name]).output


BAD_FILES = {
    "missing.jsonl": (None, "No such file"),
    "empty.csv": ("", "empty"),
    "cut.jsonl.gz": (VARIANTS["no-suffix"][:-20], "truncated"),
    "cut.docx": (VARIANTS["table.docx"][:-200], "damaged"),
    "broken.docx": (build_zip({"word/document.xml": "<"}), "damaged"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), ".docx"),
    "scan.pdf": ("%PDF-1.7", "PDF"),
    "legacy.docx": (build_docx((None, KRUTI_DEV)), "Kruti Dev"),
    "noise.txt": (bytes(range(128, 256)) * 9, "UTF-8"),
    "long.txt": ("क" * 400_000, "limit of 1 MB"),
    "bomb.jsonl.gz": (gzip.compress(b"{" * (30 * limits.MB), 6), "200 times"),
    "deep.zip": (
        build_zip({"a.zip": build_zip({"a.zip": build_zip({"a.zip": build_zip({"a": ""})})})}),
        "nested",
    ),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_invalid_file_is_refused_with_cause(read_file, name):
    content, expected_message = BAD_FILES[name]
    result = read_file(name, content)
    (refusal,) = result.refusals
    assert name in refusal
    assert expected_message in refusal
    assert not result.articles


def test_archive_expanded_size_limit(read_file, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MB)
    assert (
        "expanded archive"
        in read_file("a.xlsx", build_zip({"xl/workbook.xml": bytes(2 * limits.MB)})).refusals[0]
    )


@pytest.mark.parametrize("text", ["बस खाई में गिरी।", "बस खाई में गिरी. " * 500])
def test_text_as_path_is_refused(text, run_cli):
    stderr = run_cli("ingest", text, status=1).stderr
    assert "this is text, not a file" in stderr
    assert len(stderr) < 250


def test_file_name_with_danda(tmp_path, run_cli):
    path = tmp_path / "बस खाई में गिरी।.txt"
    path.write_text("अल्मोड़ा में सोमवार को एक बस खाई में गिर गई।", encoding="utf-8")
    assert "1 new" in run_cli("ingest", path).output
