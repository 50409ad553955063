import pytest

from newsmerge.lang.base import load_language
from newsmerge.model import Article, Rulings
from newsmerge.nlp.document import annotate_sentence
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.headline import choose_title, contradicts, rank_headlines
from newsmerge.summarization.options import MergeOptions
from newsmerge.summarization.pipeline import merge_story

PLAIN_TITLE = "सोनपुर में इमारत गिरी, मलबे में दबे लोगों की तलाश जारी"
LEAD = "सोनपुर में सोमवार को चार मंजिला इमारत गिरने से सात लोगों की मौत हो गई।"


def build_articles(*titles):
    return [Article(LEAD, title, id=index) for index, title in enumerate(titles)]


@pytest.mark.parametrize(
    "title",
    [
        "सोनपुर में इमारत गिरी मलबे में दबे लोगों की तलाश दोपहर मे...",
        "सोनपुर में इमारत गिरी, मलबे में दबे लोगों की तलाश और",
        "सोनपुर में इमारत गिरी, मलबे में दबे लोगों की तलाश में मजदूरों",
        "2 में इमारत गिरी, सोनपुर में मलबे में दबे लोगों की तलाश",
        "सोनपुर में क्यों गिरी इमारत, मलबे में दबे लोगों की तलाश कब होगी?",
        "Sonpur building collapse, search for survivors",
    ],
    ids=["ellipsis", "conjunction", "oblique_plural", "cut_start", "question", "english"],
)
def test_choose_title_prefers_plain_complete_headline(title):
    assert choose_title(build_articles(title, PLAIN_TITLE)) == PLAIN_TITLE
    assert choose_title(build_articles(PLAIN_TITLE, title)) == PLAIN_TITLE


def test_choose_title_omits_teaser_clause():
    assert choose_title(build_articles(f"{PLAIN_TITLE}; जानिए पूरा मामला")) == PLAIN_TITLE


def test_choose_title_without_headlines():
    assert choose_title(build_articles(None, "")) == ""


def test_rank_headlines_omits_withheld_title():
    text = f"{LEAD} पुलिस ने ठेकेदार मोहन दास को रिश्वत मामले में हिरासत में लिया है।"
    articles = [
        Article(text, "ठेकेदार मोहन दास रिश्वत मामले में हिरासत में", id=0),
        Article(LEAD, PLAIN_TITLE, id=1),
    ]
    rulings = Rulings(dropped=frozenset([text.removeprefix(f"{LEAD} ")]))

    headlines = rank_headlines(analyze_story(articles, MergeOptions(), rulings))

    assert {headline.article_id for headline in headlines} == {1}


@pytest.mark.parametrize(
    ("headline", "texts", "expected"),
    [
        ("इमारत गिरने से पांच की मौत", [LEAD], True),
        ("इमारत गिरने से 7 की मौत", [LEAD], False),
        ("इमारत गिरी, 12 लोग घायल", [LEAD], False),
        ("इमारत गिरने से 5 से ज्यादा लोगों की मौत", [LEAD], False),
        ("आग में 14 दुकानें जलीं", ["आग में 20 दुकानें जल गईं।"], True),
        ("बारिश से 9 की मौत", ["देवगढ़ में पांच लोगों की मौत हुई।", "सोनपुर में चार लोगों की मौत हुई।"], False),
        ("बाढ़ से 43 की मौत", ["बाढ़ से 51 लोगों की मौत हुई।", "देवगढ़ में 43 लोगों की मौत हुई।"], True),
    ],
    ids=["lower", "equal", "injured", "bound", "other_noun", "sum_of_parts", "part_of_total"],
)
def test_contradicts_compares_counts(headline, texts, expected):
    headline, *sentences = (annotate_sentence(text, load_language()) for text in (headline, *texts))

    assert contradicts(headline, sentences) is expected


@pytest.mark.parametrize("word_limit", [None, 100])
def test_merge_story_lead_replaces_contradicted_headline(word_limit):
    story = merge_story(build_articles("सोनपुर में इमारत गिरने से पांच की मौत"), MergeOptions(word_limit))

    assert story.title == LEAD
