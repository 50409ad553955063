import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from newsmerge.errors import InputError
from newsmerge.tuning.curves import VETOED, Curve, Goal
from newsmerge.tuning.pairs import GradedPair, LabelledPair, read_labels
from newsmerge.tuning.shrinkage import recalibrate_threshold, shrink_threshold
from newsmerge.tuning.tune import DropDecisions, ThresholdSelector

SCORES = np.array([0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2])
SAFE = np.array([1, 1, 0, 1, 1, 0, 0, 0], bool)


@pytest.mark.parametrize(
    ("goal", "expected"),
    [(Goal(), 0.75), (Goal(precision=0.8), 0.45), (Goal("youden"), 0.45), (Goal("f1"), 0.45)],
)
def test_choose_threshold_per_goal(goal, expected):
    assert Curve.from_scores(SCORES, SAFE).choose_threshold(goal) == pytest.approx(expected)


def test_choose_threshold_ignores_vetoed():
    curve = Curve.from_scores(np.array([0.6, VETOED, VETOED]), np.array([True, True, False]))
    assert curve.choose_threshold(Goal("f1")) == 0.6
    assert Curve.from_scores(SCORES, ~SAFE).choose_threshold(Goal()) is None


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=30))
def test_auc_matches_scikit_learn(rows):
    scores, safe = map(np.array, zip(*rows, (2, True), (3, False), strict=True))
    assert Curve.from_scores(scores / 5, safe).auc == pytest.approx(roc_auc_score(safe, scores))


def test_selector_fits_delta():
    safe = np.array([[True] * 2, [False] * 2])
    decisions = DropDecisions(np.full((2, 2), 0.5), safe, np.array([[0.6, 0.9], [0.8, 0.4]]))
    threshold, delta = ThresholdSelector(Goal(), fit_delta=True)(decisions)
    assert (threshold, delta) == pytest.approx((0.685, 0.7))


@pytest.mark.parametrize("answers", [20, 100, 500])
@pytest.mark.parametrize("span", [(0, 1), (0.7, 0.85)], ids=["any pairs", "doubtful pairs"])
def test_recalibrate_unbiased_labels(answers, span):
    random = np.random.default_rng(0)
    for _ in range(20):
        probabilities = random.uniform(*span, answers)
        assert (
            recalibrate_threshold(probabilities, random.random(answers) < probabilities, 0.8) == 0.8
        )


def test_recalibrate_biased_labels():
    random = np.random.default_rng(0)
    probabilities, draws = random.random((2, 500))
    assert recalibrate_threshold(probabilities, draws < probabilities**3, 0.8) > 0.88
    assert recalibrate_threshold(probabilities, draws < probabilities**0.3, 0.8) < 0.7


def test_shrink_weights_label_count():
    assert 0.8 > shrink_threshold(0.5, 0.8, 20) > 0.78 > shrink_threshold(0.5, 0.8, 500) > 0.5


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "\ufeffSentence1;Sentence2;Class\nक & ख;ग;P\nघ;च;SP\nछ;ज;\n"),
        ("p.jsonl", '{"a":"क & ख","b":"ग","label":true}\n{"a":"घ","b":"च","label":"overlap"}\n'),
        ("p.tsv", "a\tb\tlabel\tscore\nक & ख\tग\t1\t0.93\nघ\tच\t0\t0.41\n"),
        (
            "p.xml",
            '<Data Language=Hindi><Paraphrase pID="1"><Sentence1> क & ख </Sentence1>\n'
            "<Sentence2>ग</Sentence2><Class> P </Class></Paraphrase><Paraphrase pID=2>"
            "<Sentence1>घ</Sentence1><Sentence2>&#2330;</Sentence2><Class>NP</Class></Paraphrase>",
        ),
    ],
)
def test_read_labels_formats(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    expected = [LabelledPair("क & ख", "ग", "same"), LabelledPair("घ", "च", "different")]
    assert read_labels(tmp_path / name) == (expected, [])


def test_read_labels_graded(write_jsonl):
    path = write_jsonl([{"a": "क", "b": "ख", "label": 0}, {"a": "ग", "b": "घ", "label": 4.5}])
    assert read_labels(path) == ([], [GradedPair("क", "ख", 0), GradedPair("ग", "घ", 4.5)])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"a": "क", "b": "ख", "label": "maybe"}, ":1: the label 'maybe'"),
        ({"a": "क", "b": "ख", "score": "NaN"}, ":1: the score 'nan'"),
        ({"a": "क", "b": 3, "label": "same"}, ":1: sentence b"),
        ({"a": "क", "b": "ख"}, "no 'label' or 'score'"),
    ],
)
def test_read_labels_invalid_row(write_jsonl, row, cause):
    with pytest.raises(InputError, match=cause):
        read_labels(write_jsonl([row]))
