import pytest

from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.word_lists import load_word_list
from newsmerge.nlp.gazetteer import Location, find_locations, get_district


def find_text_locations(text):
    return find_locations(tokenize_words(text))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("यूपी और मप्र में", "उत्तर प्रदेश, मध्य प्रदेश"),
        ("UP Weather: New Delhi", "उत्तर प्रदेश, दिल्ली"),
        ("ग्रेटर नोएडा से कानपुर देहात", "ग्रेटर नोएडा, कानपुर देहात"),
        ("वह पटना गया", "पटना"),
        ("पटना, गया और नालंदा में", "पटना, गया, नालंदा"),
        ("गया जिले में", "गया"),
        ("मध्य प्रदेश के सागर में", "मध्य प्रदेश, सागर"),
        ("हिमाचल के हमीरपुर और मंडी में", "हिमाचल प्रदेश, हमीरपुर, मंडी"),
        ("अरब सागर और बंगाल की खाड़ी में", ""),
        ("मंडी में प्याज दस गुना महंगा हो गया", ""),
        ("किसी भी सूरत में नहीं", ""),
        ("ओबीसी कोटा में कटौती", ""),
        ("पंजाब नेशनल बैंक", ""),
    ],
)
def test_find_locations_ignores_common_words(text, names):
    assert ", ".join(place.name for place in find_text_locations(text)) == names


@pytest.mark.parametrize(
    ("text", "region"),
    [
        ("बिलासपुर", "छत्तीसगढ़"),
        ("शिमला से बिलासपुर", "हिमाचल प्रदेश"),
        ("महाराष्ट्र के औरंगाबाद", "महाराष्ट्र"),
        ("गाज़ियाबाद", "दिल्ली-एनसीआर"),
        ("काठमांडू", "नेपाल"),
    ],
)
def test_location_region(text, region):
    assert find_text_locations(text)[-1].region == region


def test_every_town_has_listed_district():
    assert get_district(Location("आरा", "city", "बिहार")) == "भोजपुर"
    sections = load_word_list("places_india").values()
    for line in (", ".join(group) for groups in sections for group in groups):
        for district in (part.partition(")")[0] for part in line.split("(")[1:]):
            assert [place.name for place in find_text_locations(f"{district} जिला")] == [district]
