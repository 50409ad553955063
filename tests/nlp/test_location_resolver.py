import pytest

from tests.nlp.documents import annotate_last


@pytest.mark.parametrize(
    ("text", "title", "location_name"),
    [
        ("असम में बाढ़ आई।\nबिहार सरकार ने राहत दी। राज्य के स्कूल बंद हैं।", None, "बिहार"),
        ("पटना में बारिश हुई। प्रदेश के 4 जिले में अलर्ट है।", None, "बिहार"),
        ("पटना में बारिश हुई। राज्य के स्कूल बंद हैं।", None, "बिहार"),
        ("पटना में बारिश हुई।\nरांची में ओले गिरे। जिले में स्कूल बंद हैं।", None, "रांची"),
        ("रामगंज जिले में बाढ़ आई।\nसोनगढ़ जिले में ओले गिरे। जिले में स्कूल बंद हैं।", None, "सोनगढ़"),
        ("सीकर। रात भर बारिश हुई।\nजिले में स्कूल बंद हैं।", None, "सीकर"),
        ("राजस्थान से गर्म हवा आ रही है। प्रदेश में लू चलेगी।", "हरियाणा में गर्मी", "हरियाणा"),
        ("चंडीगढ़ में बुलेटिन जारी हुआ। प्रदेश में लू चलेगी।", "हरियाणा में गर्मी", "हरियाणा"),
        ("असम और बिहार में बाढ़ आई। राज्य के स्कूल बंद हैं।", None, None),
        ("बस जयपुर से आ रही थी। जिले में शोक है।", None, None),
    ],
)
def test_unnamed_location_resolved(text, title, location_name):
    sentence = annotate_last(text, title=title)
    assert (sentence.needs_location, sentence.location and sentence.location.name) == (
        True,
        location_name,
    )


def test_quantified_district_needs_no_location():
    assert not annotate_last("पटना में फैसला हुआ। हर जिले में स्टेडियम बनेगा।").needs_location


@pytest.mark.parametrize(
    ("text", "location_name"),
    [
        ("असम में पानी भरा।\nवहीं, मणिपुर में बाढ़ से लोग बेघर हैं। 300 घर टूटे हैं।", "मणिपुर"),
        ("रामपुरा में डेंगू फैला है। शहर में 81 मरीज मिले हैं।", "रामपुरा"),
        ("पटना में छात्र भर्ती हुआ।\nछात्र केरल का रहने वाला है। हालत गंभीर है।", "पटना"),
    ],
)
def test_event_location_excludes_origin(text, location_name):
    assert annotate_last(text, title=text.partition("।")[0]).location.name == location_name
