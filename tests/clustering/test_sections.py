import pytest

from newsmerge.clustering.profiles import classify_section
from newsmerge.errors import UsageError
from newsmerge.model import Article


@pytest.mark.parametrize(
    ("title", "section"),
    [
        ("उपचुनाव में कांग्रेस प्रत्याशी जीता", "politics"),
        ("व्यापारी की हत्या, दो आरोपी गिरफ्तार", "crime"),
        ("हत्या के मामले में अदालत ने सुनाई उम्रकैद", "courts"),
        ("बारिश में बस खाई में गिरी, 20 घायल", "accidents"),
        ("दिल्ली में आज बारिश, तापमान गिरा", "weather"),
        ("सेंसेक्स 500 अंक चढ़ा", "business"),
        ("इंग्लैंड ने ऑस्ट्रेलिया से मैच जीता", "sport"),
        ("फ्रांस में चुनाव का एलान", "world"),
        ("अस्पतालों में डेंगू के मरीज बढ़े", "health"),
        ("विधानसभा का मानसून सत्र सोमवार से, विपक्ष ने बनाई रणनीति", "politics"),
        ("मोहल्ले की नाली महीनों से जाम, नगर निगम से शिकायत", "civic"),
    ],
)
def test_classify_section(title, section):
    assert classify_section([Article("", title)]) == section


@pytest.mark.parametrize(
    "fields", [{"category": "खेल"}, {"url": "https://news.example/sports/cricket/123.html"}]
)
def test_category_or_url_path_decides_ambiguous_section(fields):
    title = "रवि और सुनील के नाम पर चर्चा, फैसला कल"

    assert classify_section([Article("", title)]) != "sport"
    assert classify_section([Article("", title, **fields)]) == "sport"


def test_editor_section_survives_recluster_until_undo(desk, make_article):
    desk.ingest([make_article("chess", "a")])

    desk.editor.set_section(1, "education")
    desk.recluster()
    assert [listing.section for listing in desk.stories()] == ["education"]
    desk.editor.history.undo()
    assert desk.show(1).section == "sport"


def test_set_unknown_section_lists_choices(desk, make_article):
    desk.ingest([make_article("chess", "a")])

    with pytest.raises(UsageError, match="choose from politics, crime"):
        desk.editor.set_section(1, "gossip")
