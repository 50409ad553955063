"""`compare` and `tune`, as a user runs them."""

import json
import shutil
from itertools import product

import pytest

from newsmerge.lang.vectors.vector_files import SHIPPED_VECTORS_DIRECTORY

ARREST = "पुलिस ने आरोपी को गिरफ्तार किया।", "आरोपी को पुलिस ने गिरफ्तार कर लिया।"
PLACES = ("पटना", "जयपुर", "भोपाल", "रांची")
WORKS = ("सड़क", "पुल", "अस्पताल")


def iter_labelled_pairs():
    for city, work in product(PLACES, WORKS):
        sentence = f"{city} में नए {work} का निर्माण शुरू हुआ।"
        yield {"a": sentence, "b": f"नए {work} का निर्माण {city} में आरंभ हो गया।", "label": "same"}
        yield {"a": sentence, "b": f"{city} के किसानों ने धरना दिया।", "label": "different"}


@pytest.fixture
def pairs(write_jsonl):
    return write_jsonl(iter_labelled_pairs(), "pairs.jsonl")


@pytest.fixture
def threshold(run_cli):
    def get_threshold(*options):
        return json.loads(run_cli("compare", *ARREST, "--format=json", *options).stdout)[
            "threshold"
        ]

    return get_threshold


def test_compare_text_output(run_cli, database_path):
    shown = run_cli("compare", "हादसे में 12 लोगों की मौत हुई।", "हादसे में 15 लोगों की मौत हुई।").stdout
    for part in ("conflict", "12 against 15", "semantic", "word order", "हादसे = हादसे"):
        assert part in shown
    assert not database_path.exists()


def test_compare_shows_spellings_without_escapes(run_cli):
    shown = run_cli("compare", "बाढ़\x1b[2J में लोग मारे गए।", "बाढ़ में लोगों की मौत हुई।").stdout
    assert "मारे गए = मौत" in shown
    assert "\x1b" not in shown


def test_compare_pairs_file(run_cli, write_jsonl):
    path = write_jsonl([dict(zip("ab", ARREST, strict=True)), {"a": ARREST[0], "b": "कल मैच होगा।"}])
    lines = run_cli("compare", "--pairs", path, "--format=jsonl").stdout.splitlines()
    assert [json.loads(line)["verdict"] for line in lines] == ["same", "different"]
    assert "different" in run_cli("compare", "--pairs", path).stdout


@pytest.mark.parametrize("words", [(), ("एक",), ("एक", " "), ("एक", "दो", "--pairs=x")])
def test_compare_invalid_arguments(run_cli, words):
    run_cli("compare", *words, status=2)


@pytest.mark.parametrize("row", ["क ख", "क ख,", "क ख, "])
def test_compare_pairs_row_without_b(run_cli, tmp_path, row):
    path = tmp_path / "pairs.csv"
    path.write_text(f"a,b\nक,ख\n{row}\n", encoding="utf-8")
    assert ":3: sentence b is missing" in run_cli("compare", "--pairs", path, status=1).stderr


def test_tune_report_and_plot(run_cli, pairs, database_path, tmp_path):
    report = json.loads(
        run_cli("tune", pairs, "--format=json", "--plot", tmp_path / "r.png").stdout
    )
    assert (report["pairs"], report["auc"], report["chosen"]["recall"]) == (24, 1, 1)
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")
    assert not database_path.exists()


def test_tune_undo_order(run_cli, pairs, threshold):
    shipped = threshold()
    run_cli("tune", pairs, "--by=f1", "--save")
    first = threshold()
    run_cli("tune", pairs, "--by=f1", "--cautious", "--save")
    assert len({shipped, first, threshold()}) == 3
    assert threshold("--threshold=0.3") == 0.3
    run_cli("tune", "--undo")
    assert threshold() == first
    run_cli("tune", "--undo")
    assert threshold() == shipped
    assert "No threshold is saved" in run_cli("tune", "--undo", status=1).stderr


def test_saved_threshold_is_per_scorer(run_cli, pairs, desk):
    report = json.loads(run_cli("tune", pairs, "--method=li", "--save", "--format=json").stdout)
    saved = desk.settings.get_scorer_settings(method="li")
    assert (saved.threshold, saved.delta) == (report["chosen"]["threshold"], report["delta"])
    for other in ({"method": "sum"}, {"lang": "ar"}, {"delta": 0.1}, {"weight": "tfidf"}):
        assert desk.settings.get_scorer_settings(**{"method": "li"} | other).threshold is None


def test_custom_vectors_need_tuning(run_cli, pairs, threshold, tmp_path):
    own = shutil.copytree(SHIPPED_VECTORS_DIRECTORY / "hi", tmp_path / "own")
    (own / "about.json").write_text('{"id": "another", "lang": "hi"}')
    shipped = threshold()
    answer = run_cli("compare", ARREST[0], "कल मैच होगा।", "--vectors", own, "--format=json")
    assert json.loads(answer.stdout)["verdict"] is None
    assert "no threshold" in answer.stderr
    assert "none" in run_cli("tune", pairs, "--vectors", own, "--save").stdout
    assert threshold("--vectors", own.rename(tmp_path / "moved")) not in (None, shipped)
    assert threshold() == shipped


def test_cautious_tune_keeps_threshold(desk):
    answers = [(row["a"], row["b"], row["label"]) for row in iter_labelled_pairs()]
    tuned = desk.tuning.tune(answers, cautious=True)
    assert tuned.settings.threshold == tuned.current_threshold
    assert tuned.chosen == tuned.current


def test_tune_too_few_labels(run_cli, write_jsonl, database_path):
    assert (
        "at least 8 more."
        in run_cli("tune", write_jsonl([*iter_labelled_pairs()][:12]), status=1).stderr
    )
    one_kind = write_jsonl(row | {"label": "P"} for row in iter_labelled_pairs())
    assert "5 that do not" in run_cli("tune", one_kind, "--save", status=1).stderr
    assert not database_path.exists()
    run_cli("zone", "UTC")
    assert "at least 20 more" in run_cli("tune", status=1).stderr


def test_tune_unreachable_precision(run_cli, write_jsonl):
    swapped = {"same": "different", "different": "same"}
    path = write_jsonl(row | {"label": swapped[row["label"]]} for row in iter_labelled_pairs())
    assert "best precision" in run_cli("tune", path, status=1).stderr


def test_tune_graded_scores(run_cli, write_jsonl):
    path = write_jsonl(
        {"a": row["a"], "b": row["b"], "score": 5 if row["label"] == "same" else 1}
        for row in iter_labelled_pairs()
    )
    rows = json.loads(run_cli("tune", path, "--format=json").stdout)
    assert [row["method"] for row in rows] == ["align", "li", "sum", "idf", "pos", "idf-pos"]
    assert all(row["pearson"] > 0.9 and row["spearman"] > 0.8 for row in rows)
    run_cli("tune", path, "--save", status=2)


def test_compare_invalid_utf8(run_cli):
    assert "UTF-8" in run_cli("compare", "\udcff क", "ख", "--format=json", status=1).stderr
