"""Briefs of small stories, at each length at which the selector has to choose."""

import random
from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from newsmerge.model import Article, Rulings
from newsmerge.summarization.analysis import analyze_story
from newsmerge.summarization.brief.selector import list_briefs, select_brief
from newsmerge.summarization.options import MergeOptions

START_TIME = datetime.fromisoformat("2025-03-03T08:00:00+05:30")
WORD_LIMITS = range(12, 75, 6)

SUPERSEDED_CASES = {
    "verdict": (
        "सुना सकती है",
        "उम्रकैद की सजा सुनाई",
        "रामपुर की जिला अदालत सोमवार को व्यापारी हत्याकांड में दोषी को सजा सुना सकती है। "
        "मुकदमा चार साल से चल रहा है।",
        "रामपुर की जिला अदालत ने सोमवार को व्यापारी हत्याकांड में दोषी को उम्रकैद की सजा सुनाई। "
        "दोषी पर एक लाख रुपये जुर्माना भी लगा है।",
    ),
    "results": (
        "जारी कर सकता है",
        "जारी कर दिया",
        "माध्यमिक शिक्षा बोर्ड सोमवार को दसवीं का परिणाम जारी कर सकता है। "
        "परीक्षा में आठ लाख विद्यार्थी बैठे थे।",
        "माध्यमिक शिक्षा बोर्ड ने सोमवार को दसवीं का परिणाम जारी कर दिया। "
        "कुल 82 प्रतिशत विद्यार्थी पास हुए हैं।",
    ),
    "toll": (
        "तीन मजदूरों",
        "सात मजदूरों",
        "सोनपुर में सोमवार को पटाखा कारखाने में धमाके से तीन मजदूरों की मौत हो गई। "
        "दमकल की चार गाड़ियों ने आग बुझाई।",
        "सोनपुर में सोमवार को पटाखा कारखाने में धमाके से तीन मजदूरों की मौत हुई है। "
        "दमकल की चार गाड़ियां मौके पर पहुंचीं।",
        "सोनपुर में सोमवार को पटाखा कारखाने में धमाके से सात मजदूरों की मौत हो गई। प्रशासन ने जांच के आदेश दिए हैं।",
    ),
    "allegation": (
        "ठगी करने पर",
        "के आरोप में",
        "पुलिस ने सोमवार को बैंक प्रबंधक सुरेश वर्मा को किसानों से ठगी करने पर गिरफ्तार किया। "
        "बैंक की शाखा से दस्तावेज जब्त किए गए हैं।",
        "पुलिस ने सोमवार को बैंक प्रबंधक सुरेश वर्मा को किसानों से ठगी करने के आरोप में गिरफ्तार किया। "
        "शिकायत बारह किसानों ने दर्ज कराई थी।",
    ),
}

DEPENDENT_CASES = {
    "exception": (
        "रोक लगा",
        "छूट",
        "नगर निगम ने पुराने शहर में भारी वाहनों के प्रवेश पर रोक लगा दी है। "
        "हालांकि दूध और दवा के वाहनों को इस रोक से छूट रहेगी। "
        "नया नियम एक अप्रैल से लागू होगा।",
        "पुराने शहर में भारी वाहनों के प्रवेश पर नगर निगम ने रोक लगा दी है। नियम एक अप्रैल से लागू किया जाएगा।",
        "नगर निगम ने भारी वाहनों के पुराने शहर में प्रवेश पर रोक लगाई है। यह नियम एक अप्रैल से लागू होगा।",
    ),
    "limit": (
        "मुफ्त बिजली",
        "नहीं मिलेगा",
        "राज्य सरकार किसानों को हर महीने दो सौ यूनिट मुफ्त बिजली देगी। "
        "लेकिन आयकर भरने वाले किसानों को इसका लाभ नहीं मिलेगा। "
        "योजना पर 900 करोड़ रुपये खर्च होंगे।",
        "किसानों को राज्य सरकार हर महीने 200 यूनिट मुफ्त बिजली देगी। "
        "योजना पर कुल 900 करोड़ रुपये का खर्च आएगा।",
    ),
    "denial": (
        "घोटाले का आरोप",
        "खारिज",
        "विधायक रमेश यादव ने मंत्री सीमा राठौर पर सड़क निर्माण में घोटाले का आरोप लगाया। "
        "मंत्री ने आरोपों को खारिज कर दिया। "
        "विधानसभा की कार्यवाही दो बार स्थगित हुई।",
        "मंत्री सीमा राठौर पर विधायक रमेश यादव ने सड़क निर्माण में घोटाले का आरोप लगाया है। "
        "हंगामे से विधानसभा की कार्यवाही दो बार स्थगित हुई।",
    ),
    "demonstrative": (
        "इन जिलों",
        "बाड़मेर",
        "राजस्थान में गर्मी का असर लगातार बढ़ रहा है। "
        "बाड़मेर, जैसलमेर और बीकानेर में पारा 46 डिग्री के पार पहुंच गया। "
        "इन जिलों में स्कूल शनिवार तक बंद रहेंगे।",
        "राजस्थान में गर्मी लगातार बढ़ रही है। प्रशासन ने कई जगह पानी के टैंकर भेजे हैं।",
    ),
    "location": (
        "यहां बाढ़",
        "सोनपुर",
        "देवगढ़ में सोमवार को बादल फटने से कई मकान बह गए। "
        "सोनपुर की घाटी में भी रात भर लगातार तेज बारिश होती रही। "
        "यहां बाढ़ में चार लोगों की जान चली गई।",
        "सोमवार को देवगढ़ में बादल फटा और कई मकान बह गए। प्रशासन ने राहत शिविर खोले हैं।",
    ),
    "consequence": (
        "इसके बाद",
        "पथराव",
        "देवगढ़ में सोमवार को अतिक्रमण हटाने का अभियान चला। "
        "कुछ दुकानदारों ने निगम की टीम पर पथराव किया। "
        "इसके बाद पुलिस ने लाठीचार्ज किया।",
        "देवगढ़ में सोमवार को नगर निगम ने अतिक्रमण हटाने का अभियान चलाया। चालीस दुकानें हटाई गईं।",
    ),
}

HOSPITAL = (
    "देवगढ़ में सोमवार को नए जिला अस्पताल का उद्घाटन हुआ। "
    "स्वास्थ्य मंत्री अनिल जोशी ने कहा कि अस्पताल में तीन सौ बिस्तर हैं। "
    "उन्होंने कहा कि सभी जांचें मुफ्त होंगी।",
    "देवगढ़ में नए जिला अस्पताल का सोमवार को उद्घाटन किया गया। "
    "विपक्ष की नेता कविता राव ने कहा कि अस्पताल में डॉक्टर नहीं हैं। "
    "उन्होंने कहा कि उद्घाटन चुनावी दिखावा है।",
)

FLOOD_LEAD = "बिहार में सोमवार को तेज बारिश से कई जिलों में सड़कें डूब गईं और यातायात ठप रहा।"
FIRE = [
    "सोनपुर की अनाज मंडी में सोमवार रात आग लगने से 14 दुकानें जल गईं।",
    "दमकल की आठ गाड़ियों ने चार घंटे में आग पर काबू पाया।",
    "व्यापार संघ ने करीब दो करोड़ रुपये के नुकसान का अनुमान लगाया है।",
    "पुलिस ने आग का कारण शॉर्ट सर्किट बताया है।",
    "मंडी में कुल 135 दुकानें हैं और यह चालीस साल पुरानी है।",
    "विधायक कविता राव ने मंगलवार सुबह मंडी का दौरा किया।",
    "उन्होंने कहा कि हर पीड़ित को पांच लाख रुपये दिलाए जाएंगे।",
]
FIRE_TEXT = " ".join(FIRE)
SECOND_FIRE_TEXT = (
    "सोनपुर में सोमवार रात अनाज मंडी की 14 दुकानें आग में जलकर राख हो गईं। "
    "आग बुझाने में दमकल की आठ गाड़ियों को चार घंटे लगे। "
    "जिलाधिकारी ने घटना की जांच के आदेश दिए हैं। "
    "मंडी में नीलामी बुधवार तक बंद रहेगी।"
)


def analyze_texts(*texts, titles=(), rulings=None, published=(), focus=None):
    """Analyse `texts` as articles from different outlets, published an hour apart."""
    articles = [
        Article(
            text,
            titles[index] if titles else None,
            f"पत्र {index}",
            published=START_TIME + timedelta(hours=index),
            id=index,
        )
        for index, text in enumerate(texts)
    ]
    return analyze_story(articles, MergeOptions(focus=focus), rulings or Rulings(), published)


def select_texts(analysis, word_limit):
    return [sentence.text for sentence in select_brief(analysis, word_limit).sentences]


def select_texts_by_limit(*texts):
    analysis = analyze_texts(*texts)
    return {word_limit: select_texts(analysis, word_limit) for word_limit in WORD_LIMITS}


@pytest.mark.parametrize("case", SUPERSEDED_CASES)
def test_select_brief_omits_superseded_sentence(case):
    superseded, current, *texts = SUPERSEDED_CASES[case]

    for word_limit, sentences in select_texts_by_limit(*texts).items():
        assert superseded not in " ".join(sentences)
        assert current in " ".join(sentences) or word_limit < 21


@pytest.mark.parametrize("case", DEPENDENT_CASES)
def test_select_brief_keeps_required_sentence(case):
    phrase, required_phrase, *texts = DEPENDENT_CASES[case]

    for sentences in select_texts_by_limit(*texts).values():
        assert phrase not in " ".join(sentences) or required_phrase in " ".join(sentences)


@pytest.mark.parametrize("case", list(DEPENDENT_CASES)[:3])
def test_select_brief_includes_main_news_with_qualification(case):
    phrase, required_phrase, *texts = DEPENDENT_CASES[case]

    text = " ".join(select_texts(analyze_texts(*texts), 30))

    assert phrase in text
    assert required_phrase in text


def test_select_brief_quotation_follows_speaker():
    for sentences in select_texts_by_limit(*HOSPITAL).values():
        for previous, sentence in pairwise(["", *sentences]):
            assert "मुफ्त होंगी" not in sentence or "जोशी" in previous
            assert "चुनावी दिखावा" not in sentence or "राव" in previous


def test_select_brief_lead_states_news():
    for sentences in select_texts_by_limit(*HOSPITAL).values():
        assert "उद्घाटन" in sentences[0]


def test_select_brief_lead_has_no_connective():
    lead = "हरियाणा में मंगलवार को हुई भारी बारिश से कई शहरों की सड़कें पानी में डूब गईं।"
    analysis = analyze_texts(lead, "दूसरी ओर हरियाणा की निचली बस्तियों में भारी बारिश से पानी भर गया है।")

    assert select_texts(analysis, 40)[0] == lead


def test_select_brief_single_article_uses_opening():
    assert select_texts(analyze_texts(FIRE_TEXT), 26) == FIRE[:2]


def test_select_brief_feed_summaries_state_event_once():
    analysis = analyze_texts(FIRE[0], "सोनपुर की अनाज मंडी में सोमवार रात लगी आग से 14 दुकानें जल गईं।")

    assert len(select_texts(analysis, 100)) == 1


def test_select_brief_empty_when_nothing_fits():
    brief = select_brief(analyze_texts(FIRE_TEXT, titles=["सोनपुर मंडी में आग से 14 दुकानें जलीं"]), 2)

    assert brief.sentences == []
    assert brief.title == "सोनपुर मंडी में आग से 14 दुकानें जलीं"


def test_select_brief_no_candidates():
    brief = select_brief(analyze_texts("", titles=["सोनपुर मंडी में आग"]), 100)

    assert brief.sentences == []
    assert brief.title == "सोनपुर मंडी में आग"


def test_select_brief_large_limit_states_each_fact_once():
    text = " ".join(select_texts(analyze_texts(*HOSPITAL), 100_000))

    for fact in "सोमवार", "तीन सौ", "मुफ्त", "डॉक्टर", "दिखावा":
        assert text.count(fact) == 1, fact


@pytest.mark.parametrize(
    "malformed",
    [
        "बारिश में डूबी सड़कों पर वाहन धीरे चलाएं और बच्चों को घर में बिठाएं।",
        "कई जिलों में यातायात ठप: बारिश से पुल पर दो फुट पानी भर गया है।",
        "Heavy rain in Bihar बारिश से पुल पर दो फुट पानी भर गया है।",
        "पुलिस ने डूबी सड़कों से बचने के लिए चार नए रास्ते तय किए हैं:",
        "अगर मंगलवार तक सड़कों से पानी नहीं निकला।",
    ],
    ids=["instruction", "run_on_heading", "latin_label", "list_introduction", "half_condition"],
)
def test_select_brief_omits_malformed_sentence(malformed):
    analysis = analyze_texts(f"{FLOOD_LEAD} {malformed}", f"{FLOOD_LEAD} स्कूल बंद रहे। {malformed}")

    sentences = select_texts(analysis, 80)

    assert FLOOD_LEAD in sentences
    assert malformed not in sentences


def test_select_brief_only_malformed_sentence():
    advice = "धूप में निकलते समय सिर ढकें और खूब पानी पिएं।"

    assert select_texts(analyze_texts(advice), 30) == [advice]


def test_select_brief_pronoun_follows_antecedent():
    antecedent = "सरकार ने मुआवजा आधा कर दिया है।"
    dependent = "किसान संघ ने इसे बाढ़ पीड़ितों से धोखा बताया।"
    texts = [
        f"{FLOOD_LEAD}\n{second}\n{antecedent} {dependent}"
        for second in ("बिहार में नदियां उफान पर हैं।", "बिहार के स्कूल बंद रहे।")
    ]

    for sentences in select_texts_by_limit(*texts).values():
        assert dependent not in sentences or (antecedent, dependent) in pairwise(sentences)


def test_select_brief_does_not_mix_regions():
    analysis = analyze_texts(
        "झारखंड में रविवार से पल्स पोलियो अभियान चलेगा। कुल 61 लाख बच्चों को खुराक दी जाएगी।",
        "हरियाणा में रविवार से पल्स पोलियो अभियान चलेगा। टीमें दो दिन घर-घर जाएंगी।",
    )

    assert len({sentence.article.id for sentence in select_brief(analysis, 100).sentences}) == 1


def test_select_brief_claim_keeps_following_attribution():
    claim = "पटना में प्रदर्शन से लौट रहे छात्रों को पुलिस बिना वजह उठा रही है।"
    attribution = "छात्र संघ ने यह आरोप लगाया है।"
    second_text = "पटना में छात्रों का प्रदर्शन सोमवार को तीसरे दिन जारी रहा।"

    briefs = select_texts_by_limit(f"{claim} {attribution} संघ कल बैठक करेगा।", second_text)

    for sentences in briefs.values():
        assert claim not in sentences or attribution in sentences


def test_select_brief_omits_quotation_without_speaker():
    lead = "सोनपुर में सोमवार को नए बस अड्डे का उद्घाटन हुआ।"
    quotation = "पिछली सरकारों ने सोनपुर के बस अड्डे का पैसा बरसों तक दबाकर रखा।"

    briefs = select_texts_by_limit(
        f"{lead}\n{quotation}", f"{lead} मंत्री अजय सिंह ने कहा कि {quotation}"
    )

    for sentences in briefs.values():
        assert quotation not in sentences


def test_select_brief_headline_agrees_with_disputed_count():
    analysis = analyze_texts(
        FIRE_TEXT,
        SECOND_FIRE_TEXT.replace("14", "20"),
        titles=["सोनपुर मंडी में आग, 14 दुकानें जलीं", "सोनपुर की अनाज मंडी में आग से 20 दुकानें जलीं"],
    )

    for word_limit in 20, 40, 100:
        brief = select_brief(analysis, word_limit)
        text = " ".join([brief.title, *(sentence.text for sentence in brief.sentences)])
        assert ("14 दुकानें" in text) != ("20 दुकानें" in text)


def test_select_brief_pinned_sentence_with_antecedent():
    analysis = analyze_texts(
        FIRE_TEXT, SECOND_FIRE_TEXT, rulings=Rulings(pinned=frozenset([FIRE[6]]))
    )

    sentences = select_texts(analysis, 40)

    assert "14 दुकानें" in sentences[0]
    assert sentences[1:] == FIRE[5:]


def test_select_brief_pinned_sentences_exceed_limit():
    pinned = [FIRE[0], FIRE[2], FIRE[4]]

    assert (
        select_texts(analyze_texts(FIRE_TEXT, rulings=Rulings(pinned=frozenset(pinned))), 5)
        == pinned
    )


def test_select_brief_omits_dependents_of_dropped_sentence():
    sentences = select_texts(
        analyze_texts(FIRE_TEXT, rulings=Rulings(dropped=frozenset([FIRE[5]]))), 250
    )

    assert sentences == FIRE[:5]


def test_select_brief_focus_includes_matching_sentence():
    assert FIRE[5] not in select_texts(analyze_texts(FIRE_TEXT, SECOND_FIRE_TEXT), 30)

    analysis = analyze_texts(FIRE_TEXT, SECOND_FIRE_TEXT, focus=lambda text: "कविता राव" in text)
    lead, *remaining = select_texts(analysis, 30)

    assert "14 दुकानें" in lead
    assert remaining == [FIRE[5]]


def test_select_brief_focus_without_match():
    expected = select_texts(analyze_texts(FIRE_TEXT), 30)

    assert select_texts(analyze_texts(FIRE_TEXT, focus=lambda text: False), 30) == expected


def test_select_brief_update_omits_published_sentences():
    development = "सोनपुर मंडी में आग लगाने के आरोप में पुलिस ने दो युवकों को गिरफ्तार किया।"
    analysis = analyze_texts(FIRE_TEXT, f"{development} {FIRE[0]}", published=FIRE)

    assert select_texts(analysis, 100) == [development]


def test_select_brief_update_repeats_required_antecedent():
    consequence = "इसके बाद मंडी समिति ने नीलामी दो दिन के लिए रोक दी।"
    analysis = analyze_texts(f"{FIRE[0]} {consequence}", published=[FIRE[0]])

    assert select_texts(analysis, 50) == [FIRE[0], consequence]


def test_select_brief_empty_when_all_published():
    assert select_texts(analyze_texts(FIRE_TEXT, published=FIRE), 100) == []


def test_list_briefs_alternatives_differ():
    analysis = analyze_texts(FIRE_TEXT, SECOND_FIRE_TEXT)

    best, *alternatives = list_briefs(analysis, 40, count=3)

    assert best == select_brief(analysis, 40)
    assert alternatives
    assert all(set(brief.sentences) != set(best.sentences) for brief in alternatives)


@pytest.mark.parametrize("seed", range(12))
def test_select_brief_invariants_on_shuffled_articles(seed):
    generator = random.Random(seed)
    pool = [
        *FIRE,
        *(f"{text}।" for text in " ".join([SECOND_FIRE_TEXT, *HOSPITAL, ""]).split("। ") if text),
    ]
    article_count, word_limit = generator.choice([1, 3, 30]), generator.choice([30, 60, 100, 250])
    texts = [
        " ".join(generator.sample(pool, generator.randint(1, 9))) for _ in range(article_count)
    ]

    sentences = select_brief(analyze_texts(*texts), word_limit).sentences

    assert 0 < sum(len(sentence.text.split()) for sentence in sentences) <= word_limit
    assert len({sentence.text for sentence in sentences}) == len(sentences)
    assert sum(a.article is not b.article for a, b in pairwise(sentences)) <= 2
    assert all(a.index < b.index for a, b in pairwise(sentences) if a.article is b.article)


def test_select_brief_bounds_shortlist_vocabulary():
    generator = random.Random(0)
    syllables = [consonant + vowel for consonant in "कखगचजटतदनपबमरलस" for vowel in "ािुे"]
    words = ["".join(generator.choices(syllables, k=3)) for _ in range(20_000)]
    text = " ".join(f"{' '.join(words[start : start + 200])} है।" for start in range(0, 20_000, 200))

    sentences = select_texts(analyze_texts(text), 100_000)

    assert 0 < len(" ".join(sentences).split()) < 5000
