from tests.summarization.sentences import (
    ENGINES,
    FIRE,
    FIRE_REWORDED,
    TRADERS,
    find_sentence,
    get_preceding_context,
    get_texts,
)


def test_sentences_grouped_by_subtopic(merge_texts):
    water = "दमकल कर्मियों को लपटें बुझाने के लिए पानी दूर से लाना पड़ा।"
    survey = "प्रशासन व्यापारियों को मुआवजा देने के लिए नुकसान का सर्वे कराएगा।"

    texts = get_texts(
        merge_texts(f"{FIRE}\n{ENGINES}\n{TRADERS}", f"{FIRE_REWORDED}\n{water}\n{survey}")
    )

    assert abs(texts.index(ENGINES) - texts.index(water)) == 1
    assert abs(texts.index(TRADERS) - texts.index(survey)) == 1


def test_lead_matches_headlines(merge_texts):
    scene = "देवगढ़ के लोगों ने इस साल की सबसे लंबी और बेचैन रात जागकर गुजारी।"
    titles = ["अनाज मंडी में भीषण आग", "देवगढ़ की मंडी में आग लगी"]

    story = merge_texts(f"{scene}\n{FIRE}", f"{ENGINES}\n{TRADERS}", titles=titles)

    assert story.sentences[0].text == FIRE


def test_background_last(merge_texts):
    lead = "सोनपुर में खुले नाले में गिरकर एक मजदूर की मौत हो गई।"

    story = merge_texts(
        f"{lead} इससे पहले जनवरी में एक छात्र डूबा था।", f"{lead} घटना के बाद निगम ने ढक्कन लगवाए।"
    )

    assert "छात्र डूबा" in story.sentences[-1].text


def test_single_article_keeps_order(merge_texts):
    assert get_texts(merge_texts(f"{TRADERS}\n{FIRE}\n{ENGINES}")) == [TRADERS, FIRE, ENGINES]


def test_same_quotation_follows_each_speaker(merge_texts):
    quotation = "उन्होंने कहा कि दोषियों को बख्शा नहीं जाएगा।"
    mayor = "महापौर सुनीता राव ने मंडी का दौरा किया।"
    legislator = "विधायक अरुण पाल ने व्यापारियों से मुलाकात की।"

    story = merge_texts(f"{FIRE} {mayor} {quotation}", f"{FIRE} {legislator} {quotation}")

    texts = get_texts(story)
    assert texts[texts.index(mayor) + 1] == texts[texts.index(legislator) + 1] == quotation
    assert not any(sentence.context for sentence in story.sentences)


def test_dependent_sentence_follows_substitute_of_antecedent(merge_texts):
    consequence = "इसके बाद मंडी समिति ने नीलामी दो दिन के लिए रोक दी।"

    story = merge_texts(f"{FIRE}\n{TRADERS}", f"{FIRE_REWORDED} {consequence}")

    assert story.sentences[1].text == consequence
    assert story.sentences[1].context is None


def test_measurement_keeps_location_and_day_of_removed_sentence(merge_texts):
    story = merge_texts(
        "रविवार को राजस्थान में तेज गर्मी रही और चूरू सबसे गर्म रहा। जयपुर में सोमवार को बादल छाए।",
        "राजस्थान में पारा चढ़ रहा है।\nरविवार को चूरू सबसे गर्म रहा। रात का तापमान 31 डिग्री रहा।",
    )

    context = get_preceding_context(story, "31 डिग्री")
    assert "चूरू" in context
    assert "रविवार" in context or "2 मार्च" in context


def test_state_forecast_not_attributed_to_previous_town(merge_texts):
    story = merge_texts(
        "राजस्थान में तेज गर्मी जारी है। चूरू में रविवार को पारा 44 डिग्री रहा।",
        "राजस्थान में तेज गर्मी जारी है।\nशाम के समय आंधी और बूंदाबांदी होगी।",
    )

    assert "राजस्थान" in get_preceding_context(story, "बूंदाबांदी")


def test_title_location_not_used_as_label(merge_texts):
    story = merge_texts(
        "हरियाणा के शिक्षा मंत्री ने सड़क मंत्री से भेंट की। हरियाणा को दो नए पुल मिलेंगे।",
        "स्कूलों तक सड़क बनाने पर भी चर्चा हुई। बैठक एक घंटे चली।",
        titles=["हरियाणा को दो पुल", "दिल्ली में मंत्रियों की भेंट"],
    )

    assert find_sentence(story, "स्कूलों तक").context is None


def test_forecast_marked_time_sensitive_without_label(merge_texts):
    story = merge_texts("सोनपुर में रविवार को तेज गर्मी रही। अगले कुछ घंटों में आंधी आने की संभावना है।")

    assert [sentence.is_time_sensitive for sentence in story.sentences] == [False, True]
    assert [sentence.context for sentence in story.sentences] == [None, None]


def test_quotation_without_speaker_labelled(merge_texts):
    story = merge_texts(
        "शिक्षकों की हड़ताल दस दिन से जारी है।\nसंचालक ने पत्र लिखकर कहा...\n"
        "“हड़ताल से पढ़ाई ठप है। यह छात्रों के हित में नहीं है।”"
    )

    assert find_sentence(story, "पढ़ाई ठप").context == "वक्ता स्पष्ट नहीं"
