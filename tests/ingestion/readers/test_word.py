import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from tests.ingestion.fixtures import OTHER_TEXT, OTHER_TITLE, TEASER, TEXT, TITLE, build_zip

HOCKEY_TITLE = "महिला हॉकी टीम ने खिताब जीता"
HOCKEY_TEXT = "चंदनपुर की टीम ने प्रतियोगिता का फाइनल जीत लिया। निर्णायक गोल अंतिम मिनट में हुआ।"


def build_document(*paragraphs):
    """Each paragraph is a text, or a pair of style and text."""
    document = docx.Document()
    for paragraph in paragraphs:
        style, text = (None, paragraph) if isinstance(paragraph, str) else paragraph
        if style == "bold":
            document.add_paragraph().add_run(text).bold = True
        else:
            document.add_paragraph(text, style)
    return document


def save_document(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


@pytest.fixture
def read_document(read_file):
    def read(document):
        result = read_file("a.docx", save_document(document))
        assert not result.refusals
        return result.articles

    return read


@pytest.mark.parametrize("attribute", ["hidden", "strike", "double_strike"])
@pytest.mark.parametrize("owner", ["run", "character style", "paragraph style"])
def test_hidden_and_struck_runs_are_removed(read_document, attribute, owner):
    document = build_document(TEASER, "", OTHER_TEXT)
    paragraph = document.paragraphs[1]
    run = paragraph.add_run("यह जानकारी लिपिक ने दी है।")
    if owner == "run":
        setattr(run.font, attribute, True)
    else:
        style_type = (
            WD_STYLE_TYPE.CHARACTER if owner == "character style" else WD_STYLE_TYPE.PARAGRAPH
        )
        base, derived = (document.styles.add_style(name, style_type) for name in ("A", "B"))
        setattr(base.font, attribute, True)
        derived.base_style = base
        (run if owner == "character style" else paragraph).style = derived

    assert read_document(document)[0].text == f"{TEASER}\n{OTHER_TEXT}"


def test_disabled_strike_is_visible(read_document):
    document = build_document(TEASER)
    document.paragraphs[0].runs[0].font.strike = False
    assert read_document(document)[0].text == TEASER


@pytest.mark.parametrize(
    ("cover", "style"),
    [
        (["आज की कतरनें", "10 मार्च 2026"], "Heading 1"),
        ([("Title", "आज की कतरनें"), ("Subtitle", "नगर संस्करण"), "10 मार्च 2026"], "Heading 1"),
        (["दिनांक: 10/03/2026", ("Heading 1", "शहर")], "Heading 2"),
    ],
)
def test_clippings_below_cover_lines(read_document, cover, style):
    articles = read_document(
        build_document(*cover, (style, TITLE), TEXT, (style, OTHER_TITLE), OTHER_TEXT)
    )
    assert [(a.title, a.text) for a in articles] == [(TITLE, TEXT), (OTHER_TITLE, OTHER_TEXT)]
    assert {str(article.published.date()) for article in articles} == {"2026-03-10"}


def test_bold_headlines_of_unrelated_reports_start_articles(read_document):
    articles = read_document(
        build_document(("bold", TITLE), TEXT, ("bold", HOCKEY_TITLE), HOCKEY_TEXT)
    )
    assert [(a.title, a.text) for a in articles] == [(TITLE, TEXT), (HOCKEY_TITLE, HOCKEY_TEXT)]


def test_bold_subheading_stays_in_article(read_document):
    section = "मरम्मत के दौरान पुल पर भारी वाहन नहीं चलेंगे। निगम ने बाईपास का रास्ता तय किया है।"
    document = build_document(("bold", TITLE), TEXT, ("bold", "पुल पर यातायात बंद रहेगा"), section)
    (article,) = read_document(document)
    assert section in article.text


def test_main_part_with_other_name(read_file):
    with zipfile.ZipFile(io.BytesIO(save_document(build_document(TEASER)))) as archive:
        parts = {
            name.replace("document.xml", "document2.xml"): archive.read(name).replace(
                b"word/document.xml", b"word/document2.xml"
            )
            for name in archive.namelist()
        }
    assert read_file("a.docx", build_zip(parts)).articles[0].text == TEASER


def test_vertically_merged_cell_fills_rows(read_document):
    document = docx.Document()
    table = document.add_table(3, 3)
    rows = [("स्रोत", "शीर्षक", "खबर"), ("संदेश", TITLE, TEASER), ("", OTHER_TITLE, OTHER_TEXT)]
    for row, values in zip(table.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    table.cell(1, 0).merge(table.cell(2, 0))

    assert [article.source for article in read_document(document)] == ["संदेश", "संदेश"]


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        (
            [
                "Jan Vani",
                "March 4, 2025 Tuesday",
                "Copyright 2025 Vani Ltd",
                "Section: CITY",
                "Length: 86 words",
                "Body",
            ],
            ["Classification", "Language: HINDI", "Load-Date: March 9, 2025", "End of Document"],
        ),
        (
            [
                "By Ravi",
                "86 words",
                "4 March 2025",
                "Jan Vani",
                "JNVANI",
                "Hindi",
                "© 2025 Vani Ltd",
            ],
            ["Document JNVANI0020250304el3400001"],
        ),
    ],
    ids=["Nexis", "Factiva"],
)
@pytest.mark.parametrize("style", ["Heading 1", None])
def test_archive_export(read_document, header, footer, style):
    first, second = read_document(
        build_document(
            (style, TITLE),
            *header,
            TEXT,
            *footer,
            (style, OTHER_TITLE),
            *header,
            OTHER_TEXT,
            *footer,
        )
    )
    assert (first.title, second.title) == (TITLE, OTHER_TITLE)
    assert (second.source, str(second.published.date())) == ("Jan Vani", "2025-03-04")
    assert second.text.removeprefix(f"{OTHER_TITLE}\n") == OTHER_TEXT
