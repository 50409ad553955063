import pytest

from newsmerge.errors import UsageError
from newsmerge.similarity.scorer import ScorerSettings
from newsmerge.summarization.pipeline import MergeOptions
from tests.summarization.sentences import FIRE, FIRE_REWORDED, TRADERS, get_texts


@pytest.mark.parametrize("options", [{"words": 0}, {"scorer": ScorerSettings(lang="ar")}])
def test_invalid_options_rejected(options):
    with pytest.raises(UsageError):
        MergeOptions(**options)


@pytest.mark.parametrize("word_limit", [None, 50])
@pytest.mark.parametrize("article_count", [1, 2])
def test_articles_without_sentences_give_empty_story(merge_texts, article_count, word_limit):
    texts, titles = ["यह भी पढ़ें: मंडी में आग"] * article_count, ["मंडी में आग लगी"] * article_count

    story = merge_texts(*texts, titles=titles, words=word_limit)

    assert story.title == "मंडी में आग लगी"
    assert story.sentences == []


def test_full_merge_has_plain_headline(merge_texts):
    titles = ["बड़ी खबर! मंडी में आग का तांडव, जानें क्या हुआ?", "अनाज मंडी में आग लगी - पत्र 2"]

    assert merge_texts(FIRE, FIRE_REWORDED, titles=titles).title == "अनाज मंडी में आग लगी"


@pytest.mark.parametrize("text", [FIRE, FIRE_REWORDED])
def test_published_sentence_omitted_in_any_wording(merge_texts, text):
    assert get_texts(merge_texts(f"{text} {TRADERS}", published=[FIRE])) == [TRADERS]


def test_corrected_number_not_treated_as_published(merge_texts):
    old, new = (f"मंडी की आग में {count} दुकानें जल गईं।" for count in (14, 22))

    assert get_texts(merge_texts(f"{FIRE} {new}", published=[FIRE, old])) == [new]


def test_published_antecedent_quoted_in_label(merge_texts):
    consequence = "इसके बाद मंडी समिति ने नीलामी दो दिन के लिए रोक दी।"

    (sentence,) = merge_texts(f"{FIRE} {consequence}", published=[FIRE]).sentences

    assert sentence.text == consequence
    assert "आग लग गई" in sentence.context


def test_brief_omits_superseded_toll_in_relative_clause(merge_texts):
    later = "सोनपुर की फैक्टरी में सोमवार को हुए धमाके में 14 लोगों की मौत हो गई।"
    earlier = "सोनपुर की फैक्टरी में सोमवार को धमाका हुआ, जिसमें छह लोगों की मौत हो गई।"

    assert get_texts(merge_texts(earlier, later, words=40)) == [later]
