import pytest

from newsmerge.model import Article
from newsmerge.nlp.layout.segmentation import segment_article

BODY = [
    "मुख्यमंत्री ने सोमवार को नदी पर बने नए पुल का उद्घाटन किया और उसे जनता को सौंप दिया।",
    "पुल पर अस्सी करोड़ रुपये खर्च हुए हैं।",
    "इससे बीस गांवों के लोगों को शहर पहुंचने में एक घंटा कम लगेगा।",
]
OTHER_NEWS = "जिला अस्पताल में मंगलवार से छह नई मशीनें काम करने लगीं।"
LINK = "यह भी पढ़ें: कल से बदलेगा मौसम, कई जिलों में आंधी और बारिश का अलर्ट"


def get_news_texts(parts, separator="\n"):
    text = separator.join(parts)
    segments = segment_article(Article(text, "नए पुल का उद्घाटन"))
    assert all(segment.text == text[segment.start : segment.end] for segment in segments)
    return [segment.text for segment in segments if segment.kind in ("body", "item")]


@pytest.mark.parametrize(
    "sentence",
    ["पुरानी सड़क दस दिन के लिए बंद रहेगी", "पहले दिन पुल पर भारी भीड़ उमड़ी", "विधायक ने नई बस की मांग की"],
)
@pytest.mark.parametrize("footer", [[], [LINK]])
@pytest.mark.parametrize("separator", ["\n", " "])
def test_unpunctuated_last_sentence_kept(sentence, footer, separator):
    assert get_news_texts([*BODY, sentence, *footer], separator) == [*BODY, sentence]


@pytest.mark.parametrize("ending", ["", "?", "।"])
def test_sentence_after_link_kept(ending):
    sentence = "वहीं, पुल पर भारी वाहनों को अभी अनुमति नहीं दी गई है।"

    assert get_news_texts([*BODY, f"{LINK}{ending} {sentence}"]) == [*BODY, sentence]


@pytest.mark.parametrize("marker", ["अगली खबर", "Next Story", "टिप्पणियाँ (2)", "3 Comments"])
def test_text_after_end_marker_removed(marker):
    assert get_news_texts([*BODY, marker, "रमेश कुमार", OTHER_NEWS]) == BODY


def test_end_marker_in_header_ignored():
    assert get_news_texts([BODY[0], "Comments", *BODY[1:]]) == BODY


@pytest.mark.parametrize("marker", ["ये खबर भी पढ़ें…", "------ सेहत से जुड़ी ये खबर भी पढ़िए..."])
@pytest.mark.parametrize("separator", ["\n", " "])
def test_trailing_teaser_removed(marker, separator):
    teaser = [marker, "अस्पताल में नई मशीनें", OTHER_NEWS, OTHER_NEWS, "पढ़ें पूरी खबर…"]

    assert get_news_texts([*BODY, *teaser], separator) == BODY


def test_subheading_in_single_line_article_removed():
    sentence = "उन्होंने बताया कि पुल के दोनों ओर सड़क भी चौड़ी की जाएगी।"
    parts = [*BODY * 4, "दो साल में पूरा हुआ काम", sentence]

    assert get_news_texts(parts, " ") == [*BODY * 4, sentence]
