import pytest

from tests.nlp.documents import MAYOR, PRONOUN_STATEMENT, STATEMENT, annotate_last, annotate_text


@pytest.mark.parametrize(
    ("text", "antecedent_index", "is_required"),
    [
        ("इसके बाद लोग घर लौट गए।", 0, True),
        ("वहीं, इस दौरान बाजार बंद रहा।", 0, True),
        ("विभाग ने इन जिलों में अलर्ट जारी किया है।", 0, True),
        ("अगले तीन दिन मौसम ऐसा ही रहेगा।", 0, True),
        ("अदालत ने सुनवाई के दौरान यह टिप्पणी की।", 0, True),
        ("इस हादसे में दो लोग घायल हुए।", 0, False),
        ("वहीं बाजार दिन भर बंद रहा।", 0, False),
        ("इसके अलावा बाजार भी बंद रहा।", 0, False),
        ("बता दें कि बाजार बंद रहा।", None, False),
        ("बाजार दिन भर बंद रहा।", None, False),
    ],
)
def test_antecedent_of_reference(text, antecedent_index, is_required):
    sentence = annotate_last(f"सोमवार को तेज बारिश हुई। {text}")
    assert (sentence.antecedent_index, sentence.requires_antecedent) == (
        antecedent_index,
        is_required,
    )


def test_list_items_require_introduction():
    sentences = annotate_text("मेले के दौरान शहर के ये रास्ते बंद रहेंगे:\n- स्टेशन रोड\n- मंडी रोड")
    assert [(item.antecedent_index, item.requires_antecedent) for item in sentences[1:]] == [
        (0, True),
        (0, True),
    ]


def test_qualified_index_of_exception_and_rebuttal():
    rule = "शहर में भारी वाहनों पर रोक रहेगी।"
    assert annotate_last(f"{rule} हालांकि एंबुलेंस को छूट रहेगी।").qualified_index == 0
    assert annotate_last(f"{rule} यह रोक दूध के टैंकरों पर लागू नहीं होगी।").qualified_index == 0
    assert annotate_last(f"{rule} हालांकि बाजार खुले रहेंगे।").antecedent_index == 0
    claim = "विपक्ष ने घोटाले का आरोप लगाया। सदन में हंगामा हुआ।"
    assert annotate_last(f"{claim} महापौर ने आरोपों को बेबुनियाद बताया।").qualified_index == 0


@pytest.mark.parametrize(
    "text",
    [
        "ऐसे वाहनों को बाईपास की ओर मोड़ा जाएगा।",
        "जबकि पड़ोसी राज्यों का औसत अस्सी है।",
        "अगले सोमवार से यह व्यवस्था लागू रहेगी।",
        "दूसरा ट्रक शाम को मंडी पहुंचा।",
        "रात को घर लौटते समय वे नाले में फंस गए।",
        "जिस वजह से बाजार बंद रहा।",
    ],
)
def test_anaphor_requires_antecedent(text):
    sentence = annotate_last(f"सोमवार को तेज बारिश हुई। {text}")
    assert (sentence.antecedent_index, sentence.requires_antecedent) == (0, True)


def test_demonstrative_resolved_by_title():
    text = "सरकार ने नया पुल मंजूर किया। सरकार इस परियोजना पर दस करोड़ खर्च करेगी।"
    assert annotate_last(text).requires_antecedent
    assert not annotate_last(text, title="पुल परियोजना मंजूर").requires_antecedent


@pytest.mark.parametrize(
    "text",
    [
        f"{STATEMENT} पिछली परिषद ने शहर को लूटा है।",
        f"{MAYOR} ने बताया कि काम शुरू है। तीन महीने में बदलाव दिखने लगेगा।",
        "विपक्ष ने खरीद में गड़बड़ी का आरोप लगाया। टैंकर दोगुने दाम पर खरीदे गए।",
        "यूनियन ने सरकार को ज्ञापन सौंपा। वेतन नहीं मिला तो चक्का जाम किया जाएगा।",
    ],
)
def test_unmarked_speech_requires_antecedent(text):
    sentence = annotate_last(text)
    assert (sentence.antecedent_index, sentence.requires_antecedent) == (0, True)


def test_official_information_ends_at_sentence():
    assert not annotate_last("पुलिस ने बताया कि जांच जारी है। बाजार अब भी बंद है।").requires_antecedent


def test_requires_previous_for_short_or_anaphoric_speech():
    assert annotate_last(f'{MAYOR} ने कहा, "काम रुका है। क्या यह ठीक है?"').requires_previous
    assert annotate_last(f"{STATEMENT} उन्होंने कहा कि इससे बीस वार्डों को पानी मिलेगा।").requires_previous
    assert not annotate_last(f"{STATEMENT} {PRONOUN_STATEMENT}").requires_previous


def test_background_extends_to_next_sentence():
    text = "नाले में गिरकर मजदूर मरा। इससे पहले जनवरी में एक छात्र गिरा था। परिवार रात भर ढूंढता रहा था।"
    sentences = annotate_text(text)
    assert [sentence.is_background for sentence in sentences] == [False, True, True]
    assert (sentences[2].antecedent_index, sentences[2].requires_previous) == (1, True)


def test_unmarked_speech_with_third_party_agent():
    assert annotate_last(
        f"{STATEMENT} पिछली परिषद के ठेके पर पड़ोसी देश ने कब्जा कर रखा है।"
    ).requires_antecedent


def test_location_anaphor_requires_antecedent():
    assert annotate_last(
        "पटना में रेड अलर्ट है। विभाग ने अन्य जिलों में येलो अलर्ट दिया है।"
    ).requires_antecedent
