"""The models that are trained on ratings of printed briefs."""

import numpy as np
import pytest

from newsmerge.model import Article
from newsmerge.nlp.discourse import addresses_reader, has_typing_error, is_malformed
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.brief.overlap import load_overlap_model
from newsmerge.summarization.brief.rejection import load_rejection_weights
from newsmerge.summarization.brief.scoring import SentenceScores
from newsmerge.summarization.brief.selector import DEFAULT_WEIGHTS, BriefSelector, select_brief
from newsmerge.summarization.options import MergeOptions

LEAD = "गोंडा में गर्मी के कारण जिलाधिकारी ने सभी स्कूलों का समय बदल दिया है।"
DETAIL = "कक्षाएं अब सुबह सात बजे से दोपहर बारह बजे तक चलेंगी।"
TITLE = "गोंडा में गर्मी के कारण स्कूलों का समय बदला, सुबह सात बजे से कक्षाएं"


def analyze_texts(*titles_and_texts):
    articles = [Article(text, title, id=i) for i, (title, text) in enumerate(titles_and_texts)]
    return analyze_story(articles, MergeOptions())


def test_predict_rejection_equals_training_logit():
    analysis = analyze_texts(
        (TITLE, f"{LEAD} {DETAIL}"), (None, "गोंडा में पारा 44 डिग्री रहा। बाजार सूने रहे।")
    )
    scores = SentenceScores(analysis.candidates, analysis.scorer.vectors)
    selector = BriefSelector(analysis, scores, [], load_overlap_model(), DEFAULT_WEIGHTS)
    problem, _, features = selector.build_problem(np.arange(4), np.zeros(4, bool), 100)

    actual = problem.rejection_logits.predict_rejection(
        np.array([[0, 1]]), np.array([[1, 1, 0, 0]], bool)
    )

    logit = features.extract_example([0, 1, 2]) @ load_rejection_weights()
    assert actual[0, 2] == pytest.approx(1 / (1 + np.exp(-logit)), abs=1e-4)


def test_select_brief_headline_names_location_of_brief():
    other = (text.replace("गोंडा", "सीतापुर") for text in (TITLE, LEAD))

    brief = select_brief(analyze_texts((TITLE, f"{LEAD} {DETAIL}"), other), 26)

    assert brief.title.split()[0] == brief.sentences[0].text.split()[0]


def test_select_brief_avoids_sensational_headline():
    sensational = TITLE.replace("गर्मी के कारण", "गर्मी से हाहाकार,")

    brief = select_brief(analyze_texts((sensational, f"{LEAD} {DETAIL}"), (TITLE, LEAD)), 30)

    assert "हाहाकार" not in brief.title


@pytest.mark.parametrize(
    ("predicate", "text", "expected"),
    [
        (has_typing_error, "बैठक में को देखते हुए रास्ता बंद रहेगा।", True),
        (has_typing_error, "दस में से सात बच्चों को छुट्टी मिली।", False),
        (addresses_reader, "योजना की रकम सीधे आपके खाते में आएगी।", True),
        (addresses_reader, "मंत्री ने कहा कि रकम आपके खाते में आएगी।", False),
        (is_malformed, f"{TITLE} {LEAD}", True),
        (is_malformed, LEAD, False),
    ],
)
def test_sentence_fault_predicates(predicate, text, expected):
    assert predicate(analyze_texts((TITLE, text)).sentences[-1]) is expected
