import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.layout.segmentation import BoilerplateRules, segment_article

TITLE = "नए पुल का उद्घाटन, बीस गांवों को फायदा"
LEAD = "मुख्यमंत्री ने सोमवार को नदी पर बने नए पुल का उद्घाटन किया और उसे जनता को सौंप दिया।"
LAST = "पुल पर अस्सी करोड़ रुपये खर्च हुए हैं।"


def get_segment_kinds(*lines, title=TITLE):
    return [
        (segment.kind, segment.text)
        for segment in segment_article(Article("\n".join(lines), title))
    ]


def get_news_texts(*lines, title=TITLE):
    return [
        text for kind, text in get_segment_kinds(*lines, title=title) if kind in ("body", "item")
    ]


BOILERPLATE_LINES = [
    "विज्ञापन",
    "यह भी पढ़ें: मंडी में आग, 14 दुकानें जलीं",
    "ये भी पढ़ें- सावधान! कल से बदल जाएगा बैंक का यह नियम।",
    "Also Read: मंडी में आग लगने से 14 दुकानें जल गई हैं",
    "नगर संवाददाता, देवगढ़",
    "देवगढ़ से मीरा सक्सेना की रिपोर्ट",
    "Updated: 3 March 2025 10:15 AM IST",
    "नए पुल से गुजरते वाहन। (फोटो: नगर संदेश)",
    "नए पुल से गुजरते वाहन और राहगीर।",
    "सांकेतिक तस्वीर",
    "— Nagar Police (@nagarpolice) March 3, 2025",
    "ताजा खबरों के लिए हमारा ऐप डाउनलोड करें और हमें फेसबुक पर फॉलो करें।",
    "आइए जानते हैं कि इस पुल में क्या खास है।",
    "सोना फिर महंगा हुआ आज | मंडी में लगी भीषण आग | कल से बदलेगा बैंक नियम",
    "स्रोत: https://sandesh.example/pul",
]


@pytest.mark.parametrize("line", BOILERPLATE_LINES)
@pytest.mark.parametrize("index", [0, 1, 2])
def test_boilerplate_removed_at_any_position(line, index):
    lines = [LEAD, LAST]
    lines.insert(index, line)
    assert get_news_texts(*lines) == [LEAD, LAST]


@pytest.mark.parametrize(
    "line",
    [
        "हादसे में दो लोगों के घायल होने की खबर है।",
        "पुलिस ने बताया कि आरोपी व्हाट्सएप पर लिंक भेजकर ऐप डाउनलोड कराते थे।",
        "घटना का वीडियो सोशल मीडिया पर वायरल हो गया है।",
        "लक्षण दिखने पर तुरंत डॉक्टर से संपर्क करें।",
        "नतीजे बोर्ड की वेबसाइट पर देखे जा सकते हैं।",
        "समाचार एजेंसी भाषा के अनुसार पुल दो साल में बना।",
        "विज्ञापन पर सरकार ने दस करोड़ रुपये खर्च किए।",
        "पुलिस ने आरोपी की तस्वीर जारी की।",
        "कोई हताहत नहीं हुआ।",
    ],
)
def test_news_with_boilerplate_vocabulary_kept(line):
    assert get_news_texts(LEAD, line) == [LEAD, line]


def test_author_note_removed_except_in_media_story():
    career = "उन्हें पत्रकारिता में बीस साल का अनुभव था।"
    note = "मीरा दस साल से पत्रकारिता में हैं और डिजिटल डेस्क पर खबरें लिखती हैं। वह पटना से हैं।"
    assert get_news_texts(LEAD, LAST, note) == [LEAD, LAST]
    assert get_news_texts(LEAD, LAST, "लेखक के बारे में", "मीरा को घूमना और किताबें पसंद हैं।") == [LEAD, LAST]
    assert career in get_news_texts(
        "मोहन दास का निधन हो गया।", career, title="वरिष्ठ पत्रकार का निधन"
    )


def test_long_lead_in_does_not_start_footer():
    invitation = "आइए जानते हैं कि " + "शहर से गांव तक इस खबर की राजनीति और " * 3 + "कहानी क्या है।"
    sentence = "बैठक के दौरान मंत्री के निर्देश पर सचिव ने उनकी पत्नी से बात की।"
    assert get_news_texts(LEAD, invitation, sentence, LAST) == [LEAD, sentence, LAST]


def test_bracketed_disclaimer_removed():
    note = "(इस खबर को हमारी टीम ने संपादित नहीं किया है। यह सिंडिकेट फीड से सीधे प्रकाशित की गई है।)"
    assert get_news_texts(LEAD, LAST, note) == [LEAD, LAST]


@pytest.mark.parametrize("above", [["संबंधित खबरें"], ["Trending"], []])
def test_link_list_removed(above):
    links = [
        "- मंडी में लगी भीषण आग, जानें कैसे बची दुकानदारों की जान",
        "- Gold Price: सोना फिर हुआ महंगा, देखें अपने शहर का भाव",
    ]
    assert get_news_texts(LEAD, LAST, *above, *links) == [LEAD, LAST]


def test_list_items_and_table_rows_kept():
    intro = "पुल खुलने से इन गांवों को सीधा फायदा मिलेगा:"
    assert get_news_texts(LEAD, intro, "- रामपुर", "- सोनपुर", LAST) == [
        LEAD,
        intro,
        "रामपुर",
        "सोनपुर",
        LAST,
    ]
    rows = ["भोपाल 41.2", "इंदौर 39.8"]
    assert get_news_texts(LEAD, "शहरों का तापमान", *rows) == [LEAD, *rows]


def test_highlight_sentence_removed():
    story = ["जयपुर। " + LEAD, LAST, "काम दो साल में पूरा हुआ।"]
    actual = get_news_texts("HighLights", "मुख्यमंत्री ने पुल खोल दिया।", "बीस गांवों को फायदा।", *story)
    assert actual == [LEAD, *story[1:]]


def test_segment_kinds_of_header_lines():
    actual = get_segment_kinds(TITLE, "हाइलाइट्स", "बीस गांवों को फायदा।", LEAD, "कितना हुआ खर्च?", LAST)
    expected = ["headline", "furniture", "heading", "body", "heading", "body"]
    assert [kind for kind, _ in actual] == expected


@pytest.mark.parametrize(
    "prefix",
    [
        "UP News: ",
        "नई दिल्ली: ",
        "पटनाः ",
        "जयपुर। ",
        "नगर संवाददाता, देवगढ़। ",
        "लखनऊ, 3 मार्च (भाषा) ",
        "कुल्लू (भाषा) : ",
        "Bihar News: मीरा जैन, पटना: ",
        "CG Weather Update ",
        "(Devgarh New Bridge News) ",
        "6 मई 2026,पटना: ",
        "देवगढ़ (बिहार): ",
        "पटना/मीरा जैन : ",
        "Patna News, पटना: ",
        "Patna News-",
        "UP Weather 4 April 2026 ",
        "आज का मौसम (7 मई): ",
        "• ",
    ],
)
def test_prefix_trimmed(prefix):
    assert get_news_texts(prefix + LEAD) == [LEAD]


@pytest.mark.parametrize(
    "start",
    ["दिल्ली पुलिस: ", "महापौर सुनीता राव: ", "IMD: ", "लोक निर्माण विभाग (PWD) ", "5 मार्च: ", "-3 "],
)
def test_speaker_date_and_sign_not_trimmed(start):
    assert get_news_texts(start + LEAD) == [start + LEAD]


def test_location_in_list_not_trimmed():
    lines = [f"{town}: रात भर तेज बारिश हुई और कई मोहल्लों में पानी भर गया।" for town in ("पटना", "रांची")]
    assert get_news_texts(LEAD, *lines) == [LEAD, *lines]


def test_prefix_over_max_share_not_trimmed():
    text = "Devgarh Bridge News: पुल खुल गया है।"
    assert get_news_texts(text) == [text]


@pytest.mark.parametrize(
    "truncated",
    [
        "विभाग ने साफ किया है कि दोपहर में किसी भी छात्र को",
        "विभाग ने कहा है कि पुल पर भारी वाहनों की आवाजाही पर अगले मह ...और पढ़ें",
        "विभाग ने कहा है कि पुल पर भारी वाहनों की आवाजाही को लेकर जल्द...",
    ],
)
@pytest.mark.parametrize("separator", [" ", "\n"])
def test_truncated_sentence_removed(truncated, separator):
    assert get_news_texts(LEAD + separator + truncated) == [LEAD]


def test_unpunctuated_sentence_kept():
    assert get_news_texts(f"{LEAD} पुल कल से खुल जाएगा") == [LEAD, "पुल कल से खुल जाएगा"]
    assert get_news_texts("पुल कल से खुल जाएगा") == ["पुल कल से खुल जाएगा"]


@pytest.mark.parametrize(
    ("heading", "separator"),
    [("कल से बदलेगा मौसम", " "), ("भारी बारिश की चेतावनी", ""), ("रात में भी उमस बढ़ी:", " ")],
)
def test_inline_heading_split(heading, separator):
    sentence = "मौसम विभाग के अनुसार अगले दो दिन कई जिलों में पानी गिरेगा।"
    assert get_segment_kinds(LEAD, heading + separator + sentence)[1:] == [
        ("heading", heading),
        ("body", sentence),
    ]


@pytest.mark.parametrize(
    ("heading", "sentence"),
    [
        ("ऐसे पकड़ में आया गिरोह", "पुलिस ने सीसीटीवी फुटेज से चोरों की पहचान की।"),
        ("क्या बोले एसपी", "एसपी ने बताया कि गिरोह से 14 बाइक मिली हैं।"),
    ],
)
def test_inline_teaser_split(heading, sentence):
    assert get_segment_kinds(LEAD, f"{heading} {sentence}")[1:] == [
        ("heading", heading),
        ("body", sentence),
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "ऐसे मामलों को देखते हुए कानपुर पुलिस ने रात की गश्त दोगुनी कर दी है।",
        "भारी बारिश का अलर्ट मौसम विभाग ने सोमवार के लिए जारी किया है।",
        "मेले के तीनों दिन घाटी का तापमान मौसम केंद्र के मुताबिक 12 से 15 डिग्री रहेगा।",
        'संगठन ने सोमवार को जवाब दिया: "यह रास्ता लंबा और कठिन होगा, पर हम चलेंगे।"',
    ],
)
def test_complete_sentence_not_split(sentence):
    assert get_news_texts(LEAD, sentence) == [LEAD, sentence]


def test_english_line_is_foreign():
    assert (
        get_segment_kinds(LEAD, "The bridge was opened to traffic on Monday morning.")[1][0]
        == "foreign"
    )


def test_editor_marks_override_model():
    prompt = "ताजा खबरों के लिए हमारा ऐप डाउनलोड करें।"
    rules = BoilerplateRules(marked={LAST: True, prompt: False})
    segments = segment_article(Article("\n".join([LEAD, LAST, prompt])), rules)
    assert [segment.kind for segment in segments] == ["body", "furniture", "body"]


def test_limit_returns_leading_segments():
    article = Article("\n".join([LEAD, LAST] * 200))
    assert segment_article(article, limit=300) == [
        segment for segment in segment_article(article) if segment.start < 300
    ]


TEXT_PARTS = [
    *"।.?!|\"'“”()[]:,-…\n\t*\u200d",
    *[
        " ",
        " ",
        "\n",
        "। ",
        "है",
        "ने",
        "कि",
        "कहा",
        "उन्होंने",
        "जिले में",
        "पटना",
        "31 फरवरी",
        "कल",
        "शर्मा",
    ],
    *["UP News: ", "और पढ़ें", "हाइलाइट्स", "(भाषा)", "- ", "आरोप", "हालांकि", "बोले", "के अनुसार", LEAD],
    *BOILERPLATE_LINES,
]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(TEXT_PARTS), max_size=25), st.sampled_from(["", " "]))
def test_segments_are_ordered_slices(parts, separator):
    article = Article(separator.join(parts), TITLE)
    segments = segment_article(article)
    index = 0
    for segment in segments:
        assert index <= segment.start < segment.end
        assert segment.text == article.text[segment.start : segment.end] == segment.text.strip()
        assert segment.words == tokenize_words(segment.text)
        index = segment.end
