"""The shipped sentence model on an article that it was not trained on."""

import json

import numpy as np
import pytest

from newsmerge.model import Article
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.brief.boosted_trees import BoostedTrees
from newsmerge.summarization.brief.features import FEATURE_NAMES
from newsmerge.summarization.brief.scoring import SentenceScores
from newsmerge.summarization.options import MergeOptions
from training.boosted_trees import fit_trees

SENTENCES = [
    "देवगढ़ जिले में सोमवार सुबह एक निजी बस के खाई में गिरने से नौ यात्रियों की मौत हो गई।",
    "बस में कुल 34 लोग सवार थे।",
    "जिलाधिकारी सीमा राठौर ने बताया कि हादसे की मजिस्ट्रेट जांच के आदेश दिए गए हैं।",
    "उन्होंने कहा कि रिपोर्ट पंद्रह दिन में आएगी।",
    "राज्य सरकार ने मृतकों के परिजनों को चार-चार लाख रुपये देने की घोषणा की है।",
]


def score_sentences(*texts):
    articles = [
        Article(text, "देवगढ़ में बस खाई में गिरी, नौ की मौत", id=index)
        for index, text in enumerate(texts)
    ]
    analysis = analyze_story(articles, MergeOptions())
    return SentenceScores(analysis.candidates, analysis.scorer.vectors)


def test_sentence_scores_lead_is_opener():
    scores = score_sentences(" ".join(SENTENCES))

    assert scores.opener.argmax() == scores.lead.argmax() == scores.top_fact.argmax() == 0
    assert scores.roles.sum(axis=1) == pytest.approx(1)


def test_sentence_scores_pronoun_depends_on_speaker():
    scores = score_sentences(" ".join(SENTENCES))

    assert scores.dependent.argmax() == 3
    assert scores.antecedent[3] == 2


def test_sentence_scores_antecedent_stays_in_article():
    scores = score_sentences(" ".join(SENTENCES), SENTENCES[3])

    assert scores.antecedent[[0, len(SENTENCES)]].tolist() == [-1, -1]


@pytest.mark.parametrize("repeat_count", [1, 120])
def test_feature_matrix_has_finite_named_columns(repeat_count):
    scores = score_sentences(*[" ".join(SENTENCES)] * repeat_count)

    matrix = scores.features.compute_matrix()

    assert matrix.shape == (len(SENTENCES) * repeat_count, len(FEATURE_NAMES))
    assert np.isfinite(matrix).all()


def test_boosted_trees_learn_interaction_and_round_trip():
    features = np.random.default_rng(0).normal(size=(1500, 5)).astype(np.float32)
    targets = np.column_stack([(features[:, 0] > 0) & (features[:, 1] > 0), features[:, 2] > 1])

    trees = fit_trees(features[:1200], targets[:1200], tree_count=60)
    loaded = BoostedTrees.from_weights(json.loads(json.dumps(trees.to_weights())))

    assert np.abs(trees(features[1200:]) - targets[1200:]).mean() < 0.15
    assert loaded(features) == pytest.approx(trees(features), abs=0.01)
