import pytest

from newsmerge.nlp.headline_style import list_shortened_headlines

NEWS = "सोनपुर में नए पुल का उद्घाटन टला"


@pytest.mark.parametrize(
    ("ending", "omits_only_teaser"),
    [(", जानें नई तारीख", True), ("; देखें VIDEO", True), ("।", True), (", ठेकेदार ने काम समेटा", False)],
    ids=["teaser", "video", "danda", "second_fact"],
)
def test_list_shortened_headlines_omits_last_clause(ending, omits_only_teaser):
    assert list_shortened_headlines(NEWS + ending) == [(NEWS, omits_only_teaser)]


def test_list_shortened_headlines_omits_exclamation():
    news = f"{NEWS} और यातायात पुराने रास्ते से चलेगा"

    assert list_shortened_headlines(f"लो हो गया काम! {news}") == [(news, False)]


@pytest.mark.parametrize(
    "headline",
    [
        "मंत्री ने पुल का पैसा खाया, विपक्ष का आरोप",
        "सोनपुर में नया पुल गिरने की खबर, प्रशासन ने बताया अफवाह",
        "सोनपुर में यात्रियों से भरी बस पलटी, 12 की मौत",
        "'पुल का पैसा पिछली सरकार ने खाया', मंत्री सदन में गरजे",
        "क्या सोनपुर का नया पुल गिर गया? जानें सच",
        "अगर आप सोनपुर के पुल से जाते हैं, तो जान लें नया रास्ता",
        "पुल गिरा, जानें वजह",
    ],
    ids=["allegation", "denial", "number", "quotation", "question", "condition", "too_short"],
)
def test_list_shortened_headlines_keeps_required_clause(headline):
    assert list_shortened_headlines(headline) == []
