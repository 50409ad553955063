import numpy as np
import pytest

from newsmerge.lang.base import load_language
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.vectors import load_vectors
from newsmerge.mlp import load_model_file
from newsmerge.similarity.align import Align, load_model
from newsmerge.similarity.relatedness import WEIGHTS_FILE, compute_ngram_overlaps
from newsmerge.similarity.topics import load_topics

FIRE = "कानपुर के कपड़ा गोदाम में आग लगने से लाखों का माल जल गया।"
DECREASINGLY_SIMILAR = [
    "कानपुर में कपड़े के गोदाम में आग लगी और लाखों का सामान जल गया।",
    "गोदाम की आग बुझाने में दमकल को चार घंटे लगे।",
    "धुआं उठता देख लोगों ने दमकल को बुलाया।",
    "गेंदबाज ने आखिरी ओवर में दो विकेट लिए।",
]


def score_texts(texts, a, b):
    method = Align(load_language(), load_model("hi"))
    return method.score_pairs([tokenize_words(text) for text in texts], np.array(a), np.array(b))


def test_score_decreases_with_similarity():
    scores = score_texts([FIRE, *DECREASINGLY_SIMILAR], [0] * 4, [1, 2, 3, 4]).score
    assert (np.diff(scores) < 0).all()
    assert scores[0] > 0.8
    assert scores[-1] < 0.15


def test_coverage_is_directional():
    scores = score_texts([FIRE, "कानपुर के गोदाम में आग लगी।"], [0], [1])
    assert scores.a_covers_b[0] > load_model("hi").threshold > 0.2 > scores.b_covers_a[0]


def test_score_pairs_shared_sentence():
    together = score_texts([FIRE, *DECREASINGLY_SIMILAR], [0] * 4, [1, 2, 3, 4]).score
    apart = [score_texts([FIRE, other], [0], [1]).score[0] for other in DECREASINGLY_SIMILAR]
    assert together == pytest.approx(apart, abs=1e-4)


def test_ngram_overlap_is_dice():
    # " ab " has 5 runs, " abc " has 7, and they share " a", "ab" and " ab".
    overlaps = compute_ngram_overlaps(
        [["ab"], ["abc"], []], np.array([0, 0, 2]), np.array([1, 0, 2])
    )
    assert overlaps == pytest.approx([0.5, 1, 0])


def test_blend_weights_are_nonnegative():
    weights = np.array(list(load_model_file(WEIGHTS_FILE)["weights"].values()))
    assert weights.min() >= 0
    assert weights[:, 0].sum() == pytest.approx(1, abs=1e-3)


def test_context_rows_match_vector_rows():
    rows = [load_vectors("hi").index[word] for word in tokenize_words("विकेट बल्लेबाज अदालत")]
    contexts = load_topics().contexts[rows].astype(float)
    wicket, batter, court = contexts / np.linalg.norm(contexts, axis=1, keepdims=True)
    assert wicket @ batter > 0.8 > 0.3 > wicket @ court
