import numpy as np
import pytest
from scipy.stats import pearsonr

from newsmerge.lang.vectors import load_vectors
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.similarity.arabic_senses import ANCHORS_FILE, SENSES_FILE, Senses, load_senses
from newsmerge.similarity.scorer import ScorerSettings, load_scorer
from training.labels import LABELS_DIRECTORY, read_rows
from training.senses import fit_senses, generate_sentences

CAPTIONS = read_rows(LABELS_DIRECTORY / "arabic.jsonl")
PAIRS = [(row["a"], row["b"]) for row in CAPTIONS]


def score_pairs(pairs):
    return load_scorer(ScorerSettings(lang="ar")).score_pairs(pairs).score


def test_score_correlates_with_grades():
    assert pearsonr(score_pairs(PAIRS), [row["score"] for row in CAPTIONS])[0] > 0.85


def test_score_independent_of_order_and_batch():
    alone = [score_pairs([(b, a)])[0] for a, b in PAIRS[:20]]
    assert score_pairs(PAIRS)[:20] == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize("text", ["في", "12", "xyzzy", "ققققق", "..."])
def test_score_low_without_known_content(text):
    assert 0 <= score_pairs([(text, "رجل يقود سيارة")])[0] < 0.3


def test_sense_files_match_vectors():
    anchors = ANCHORS_FILE.read_text("utf-8").split()
    assert load_vectors("ar").has_words(anchors).all()
    assert len(load_senses().contributions) == len(anchors)
    assert SENSES_FILE.stat().st_size + ANCHORS_FILE.stat().st_size < 300_000


def test_fit_senses_groups_equal_targets():
    words, meanings = ["كلب", "سياره", "بحر", "كتاب"], np.eye(2, dtype=np.float32)[[0, 0, 1, 1]]
    anchors, contributions = fit_senses(words * 20, np.tile(meanings, (20, 1)))
    rows = load_vectors("ar").get_vectors(anchors)
    dog, car, sea, _ = normalize_rows(Senses(rows, contributions).compute_vectors(rows))
    assert dog @ car > 0.9 > 0 > dog @ sea


def test_generate_sentences_deterministic():
    sentences = list(generate_sentences(200))
    assert sentences == list(generate_sentences(200))
    assert len(set(sentences)) > 190
