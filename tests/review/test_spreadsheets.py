import csv

import openpyxl
import pytest

from newsmerge import Desk


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding, errors="replace") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_export_import_round_trip(populated_desk, run_cli, tmp_path, suffix):
    sheet = tmp_path / f"pairs.{suffix}"
    run_cli("review", input="sabcd")
    run_cli("review", "--export", sheet)
    assert "0 new answers and 0 changed; 5 known" in run_cli("review", "--import", sheet).stderr
    with Desk(tmp_path / "other.db") as other:
        assert other.review.import_sheet(sheet).without_story == 5
        assert other.review.answers() == populated_desk.review.answers()


def test_filled_workbook_imports_and_is_not_overwritten(
    populated_desk, run_cli, tmp_path, get_texts
):
    sheet = tmp_path / "pairs.xlsx"
    run_cli("review", "--export", sheet, "--limit", 50)
    index, question = next(
        (index, q) for index, q in enumerate(populated_desk.review.pairs()) if q.shown == "both"
    )
    workbook = openpyxl.load_workbook(sheet)
    workbook.active.cell(index + 2, 3, " Keep B")
    workbook.active.cell(index + 2, 1, question.a.text.replace(" ", "\xa0 ").rstrip("।"))
    workbook.save(sheet)
    assert "Import the file first" in run_cli("review", "--export", sheet, status=2).stderr
    assert "undo 1-1" in run_cli("review", "--import", sheet).stderr
    assert populated_desk.review.answers() == [(question.a.text, question.b.text, "b_covers_a")]
    assert question.a.text not in get_texts(question.story)
    run_cli("undo", "1-1")
    assert question.a.text in get_texts(question.story)


def test_import_without_story_column_searches_archive(populated_desk, run_cli, tmp_path):
    question = populated_desk.review.pairs()[0]
    rows = [["Label", "B", "A"], ["s", question.b.text, question.a.text]]
    run_cli("review", "--import", write_csv(tmp_path / "p.csv", rows, "utf-16", delimiter=";"))
    assert populated_desk.editor.history.decisions()[0].story == question.story


def test_unanchored_answer_applies_to_later_articles(desk, sample_days, find_story_id, get_texts):
    a, b = (
        "नगर निगम ने फॉगिंग के लिए 35 टीमें लगाई हैं।",
        "सबसे ज्यादा मरीज तेलियरगंज और छोटा बघाड़ा में मिले हैं।",
    )
    desk.ingest(sample_days[1][:2])
    desk.digest()
    desk.review.rule(a, b, "a_covers_b")
    desk.ingest(sample_days[0])
    assert {a, b}.intersection(get_texts(find_story_id("डेंगू"))) == {a}


def test_import_reports_invalid_rows(desk, run_cli, tmp_path):
    rows = [
        ["a", "b", "label"],
        ["बस आई।", "बस पहुंची।", "same"],
        ["बस गई।", "बस छूटी।", "maybe"],
        ["बस गई।", "", "same"],
        ["बस गई।", "बस गयी", "same"],
        ["बस पहुंची।", "बस आई।", "d"],
        ["रेल आई।", "रेल पहुंची।", ""],
    ]
    result = run_cli("review", "--import", write_csv(tmp_path / "p.csv", rows), status=1)
    assert [f"p.csv:{line}:" in result.stderr for line in range(3, 8)] == [True] * 4 + [False]
    assert desk.review.answers() == [("बस आई।", "बस पहुंची।", "same")]


def test_import_refuses_lossy_encoding(desk, run_cli, tmp_path):
    rows = [["a", "b", "label"], ["हादसे में 12 लोग मरे", "हादसे में 15 लोग मरे", "c"]]
    result = run_cli("review", "--import", write_csv(tmp_path / "p.csv", rows, "cp1252"), status=1)
    assert "UTF-8" in result.stderr
    assert not desk.exists


def test_invalid_options(populated_desk, run_cli, tmp_path):
    run_cli("review", "--export", tmp_path / "pairs.pdf", status=2)
    run_cli("review", "--export", tmp_path / "pairs.csv", "--stories", status=2)
    run_cli("review", "--import", tmp_path / "missing.csv", status=1)


def test_import_story_column_disambiguates(desk, store_story, run_cli, tmp_path):
    a, b = "पुलिस मामले की जांच कर रही है।", "अभी कोई गिरफ्तारी नहीं हुई है।"
    earlier = store_story(["जयपुर के एक मंदिर से चांदी का छत्र चोरी हो गया।", a, b])
    store_story(["पटना में एक बैंक से दस लाख रुपये लूट लिए गए।", a, b], day=20)
    rows = [["a", "b", "label", "story"], [a, b, "a", f"{earlier:.2E}"]]
    run_cli("review", "--import", write_csv(tmp_path / "p.csv", rows))
    assert desk.editor.history.decisions()[-1].story == earlier
