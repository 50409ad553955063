import pytest

from newsmerge.lang.base import load_language
from newsmerge.nlp.annotations import is_same_name
from tests.nlp.documents import MAYOR, PRONOUN_STATEMENT, STATEMENT, annotate_last, annotate_text


@pytest.mark.parametrize(
    "text",
    [
        f"{STATEMENT} {PRONOUN_STATEMENT}",
        f"{STATEMENT}\nउनका कहना है कि पैसे की कमी नहीं है।",
        f"{STATEMENT} कहा कि पैसे की कमी नहीं है।",
        f"{STATEMENT} काम रात में भी होगा। {PRONOUN_STATEMENT}",
        f"{STATEMENT} लापरवाही बर्दाश्त नहीं की जाएगी।",
        f"बैठक की जानकारी देते हुए {MAYOR} ने बताया कि काम शुरू है। {PRONOUN_STATEMENT}",
        f"सोमवार को {MAYOR} ने वार्ड का दौरा किया। {PRONOUN_STATEMENT}",
        f"{MAYOR} सोमवार को वार्ड में पहुंचीं। {PRONOUN_STATEMENT}",
        f"{MAYOR} के अनुसार काम शुरू है। {PRONOUN_STATEMENT}",
        f"{STATEMENT}\nराव ने बताया कि पैसा आ गया है। {PRONOUN_STATEMENT}",
        f"विधायक अरुण पाल ने विरोध किया।\n{STATEMENT} {PRONOUN_STATEMENT}",
        f'{MAYOR} ने कहा, "काम होगा। विधायक अरुण पाल ने झूठ कहा है।"',
        f"पाइपलाइन जून तक बिछ जाएगी।\n- {MAYOR}",
    ],
)
def test_speaker_resolved_from_earlier_sentence(text):
    sentence = annotate_last(text)
    assert (sentence.needs_speaker, sentence.speaker) == (True, MAYOR)


@pytest.mark.parametrize(
    "text",
    [
        PRONOUN_STATEMENT,
        f"{STATEMENT}\nराहुल गांधी भी पटना पहुंचे। {PRONOUN_STATEMENT}",
        f"{STATEMENT} विधायक अरुण पाल ने काम रुकवाया था। {PRONOUN_STATEMENT}",
        f"{STATEMENT}\nपुलिस ने बताया कि जांच जारी है। {PRONOUN_STATEMENT}",
        f"पार्षद मोहन दास ने मंत्री से संपर्क किया। {PRONOUN_STATEMENT}",
        f"{MAYOR} ने पौधा लगाया। कार्यकर्ताओं ने भी पौधे लगाए। {PRONOUN_STATEMENT}",
        "पिता ने कहा कि मैंने शिकायत की। स्टाफ ने कहा कि कुछ नहीं होगा। मैंने मालिक को बुलाया।",
        "शिक्षिका ने आरोप लगाया कि प्राचार्य मनोज गुप्ता डांटते हैं। वे कहते हैं कि छुट्टी मत लो।",
        "विभाग के मुताबिक लू चलेगी। पारा चढ़ गया। अब हम ठंडी जगहों के बारे में बता रहे हैं।",
        f"{STATEMENT} उन्होंने मंत्री से बात की। {PRONOUN_STATEMENT}",
        f"पार्षद मोहन दास ने मंत्री से सवाल किया। {PRONOUN_STATEMENT}",
        "थाना प्रभारी अजय सिंह ने युवक को पकड़ा। उसने बताया कि माल खेत में है।",
        "युवती ने बताया कि उसकी दोस्ती एक लड़के से हुई। उसने अपना नाम सोनू बताया था।",
        f'{STATEMENT}\nलोग लौट गए।\n"हमें पानी नहीं मिल रहा है।"',
    ],
)
def test_ambiguous_speaker_is_none(text):
    sentence = annotate_last(text)
    assert (sentence.needs_speaker, sentence.speaker) == (True, None)


def test_needs_speaker_false_for_named_speaker_and_narration():
    assert (annotate_last(STATEMENT).speaker, annotate_last(STATEMENT).needs_speaker) == (
        MAYOR,
        False,
    )
    assert not annotate_last(f'{MAYOR} ने कहा, "काम होगा।" बैठक शाम तक चली।').needs_speaker
    assert not annotate_last(f'{MAYOR} ने कहा, "काम होगा। बैठक शाम तक चली।').needs_speaker
    assert not annotate_last("गर्मी बढ़ गई है। अगर हम कल से तुलना करें तो पारा चढ़ा है।").needs_speaker


def test_signature_applies_to_own_statement():
    text = f"काम जून तक होगा।\n- {MAYOR}\nखरीद में गड़बड़ी हुई है।\n- विधायक अरुण पाल"
    assert [sentence.speaker for sentence in annotate_text(text)] == [MAYOR, "विधायक अरुण पाल"]


def test_subject_resolved_only_if_unambiguous():
    arrest = "लिपिक मोहन दास को सोमवार को गिरफ्तार किया गया।"
    assert annotate_last(f"{arrest} उसे अदालत में पेश किया जाएगा।").subject == "लिपिक मोहन दास"
    statement = f"{MAYOR} ने कहा कि विधायक अरुण पाल गायब रहे। उन्होंने एक भी दौरा नहीं किया।"
    assert annotate_last(statement).subject is None


def test_imperative_inherits_speaker():
    assert annotate_last(f"{STATEMENT} सभी लोग पानी भरकर रखें।").speaker == MAYOR
    demand = "ग्रामीणों ने अपनी मांगें रखीं। परिवार को नौकरी दी जाए।"
    assert annotate_last(demand).speaker == "ग्रामीणों"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("जनहानि का सीएम योगी ने संज्ञान लेते हुए कहा कि राहत दी जाए।", "सीएम योगी"),
        ("हादसे की एसपी अजय सिंह ने जानकारी दी।", "एसपी अजय सिंह"),
        ("असम के मुख्यमंत्री ने कहा कि राहत दी जाएगी।", "असम के मुख्यमंत्री"),
        ("मृतक के भाई ने बताया कि वह घर लौट रहा था।", "मृतक के भाई"),
        ("चूंकि प्रधानमंत्री ने कहा है कि राहत दी जाएगी।", "प्रधानमंत्री"),
        ("आंदोलन से जुड़े किसान मोहन दास ने कहा कि धरना जारी रहेगा।", "किसान मोहन दास"),
        ("सभी का कहना है कि सड़क बननी चाहिए।", None),
        ("पुलिस महानिदेशक अजय सिंह ने दौरा किया। पुलिस ने बताया कि जांच जारी है।", "पुलिस"),
        ("साक्ष्य नष्ट करने का आरोप है।", None),
    ],
)
def test_speaker_label_is_whole_name_or_title(text, expected):
    assert annotate_last(text).speaker == expected


def test_unlisted_name_between_speaker_and_pronoun_blocks_resolution():
    text = f"{STATEMENT} मंच पर डेविड मिलर भी मौजूद थे। {PRONOUN_STATEMENT}"

    assert annotate_last(text).speaker is None


def test_speaker_terms_apply_user_aliases():
    names = ("लखनऊ विकास प्राधिकरण", "एलडीए")
    texts = [f"{name} ने कहा कि पार्क बनेगा। {PRONOUN_STATEMENT}" for name in names]

    def is_same_speaker(language):
        sentences = [annotate_last(text, language=language) for text in texts]
        return is_same_name(*(sentence.attribution.speaker_terms for sentence in sentences))

    assert is_same_speaker(load_language(aliases=[names]))
    assert not is_same_speaker(load_language())
