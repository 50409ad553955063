import pytest

from newsmerge.model import Rulings
from tests.summarization.sentences import ENGINES, FIRE, FIRE_REWORDED, TRADERS, get_texts

CRASH = "मानिकगंज चौराहे पर तेज रफ्तार कार ने फल के ठेले को टक्कर मार दी।"
NAME = "रोहित सक्सेना"
DRIVER = f"पुलिस के अनुसार नाबालिग चालक {NAME} नशे में था।"
DROP_DRIVER = Rulings(dropped=frozenset([DRIVER]))
DRIVER_REWORDINGS = {
    "comma": f"पुलिस के अनुसार, नाबालिग चालक {NAME} नशे में था।",
    "synonym": f"पुलिस के मुताबिक नाबालिग चालक {NAME} नशे में था।",
    "paraphrase": f"कार चला रहे नाबालिग {NAME} ने शराब पी रखी थी, ऐसा पुलिस का कहना है।",
    "extended": f"थाना प्रभारी ने बताया कि 16 साल का चालक {NAME} नशे में था और उसके पास लाइसेंस नहीं था।",
    "split": f"नाबालिग चालक का नाम {NAME} है। {NAME} नशे में था।",
}


def list_printed_texts(story):
    """Return every text of `story` that an edition may print."""
    sentences = [*story.sentences, *(story.full or [])]
    versions = [version for conflict in story.conflicts for version in conflict.versions]
    wordings = [wording for sentence in sentences for wording in sentence.wordings]
    return [
        story.title,
        *(article.title or "" for article in story.articles),
        *(quoted.text for quoted in (*sentences, *versions, *wordings, *story.checks)),
        *(quoted.context or "" for quoted in (*sentences, *versions)),
    ]


@pytest.mark.parametrize("word_limit", [None, 60])
@pytest.mark.parametrize("has_original", [True, False])
@pytest.mark.parametrize("rewording", DRIVER_REWORDINGS.values(), ids=DRIVER_REWORDINGS)
def test_drop_applies_to_rewording(merge_texts, rewording, has_original, word_limit):
    texts = [f"{CRASH} {DRIVER}"] * has_original + [f"{CRASH} {rewording}"]

    story = merge_texts(*texts, rulings=DROP_DRIVER, words=word_limit)

    assert get_texts(story) == [CRASH]
    assert not any(NAME in text for text in list_printed_texts(story))


@pytest.mark.parametrize("word_limit", [None, 60])
def test_drop_withholds_headline_with_name(merge_texts, word_limit):
    titles = [f"मानिकगंज में {NAME} की कार ने ठेले को टक्कर मारी", "चौराहे पर हादसा"]

    story = merge_texts(
        f"{CRASH} {DRIVER}", CRASH, titles=titles, rulings=DROP_DRIVER, words=word_limit
    )

    assert [article.title for article in story.articles] == [None, titles[1]]
    assert NAME not in story.title


@pytest.mark.parametrize(
    "dependent", ["इसके बाद भीड़ ने सड़क जाम कर दी।", "उसने कहा कि गाड़ी के ब्रेक फेल हो गए थे।"]
)
def test_drop_not_disclosed_by_context_label(merge_texts, dependent):
    story = merge_texts(f"{CRASH} {DRIVER} {dependent}", rulings=DROP_DRIVER)

    assert get_texts(story) == [CRASH, dependent]
    assert not any(NAME in text for text in list_printed_texts(story))


def test_new_statement_about_dropped_name_kept_and_checked(merge_texts):
    custody = f"किशोर न्याय बोर्ड ने {NAME} को सुधार गृह भेज दिया।"

    story = merge_texts(f"{CRASH} {DRIVER}", f"{CRASH} {custody}", rulings=DROP_DRIVER)

    assert get_texts(story) == [CRASH, custody]
    assert any(check.text == custody and "dropped" in check.detail for check in story.checks)


def test_drop_removes_conflict_version(merge_texts):
    low, high = (f"मंडी की आग में {count} दुकानें जल गईं।" for count in (14, 22))

    story = merge_texts(
        f"{FIRE} {low}", f"{FIRE} {high}", rulings=Rulings(dropped=frozenset([low]))
    )

    assert get_texts(story) == [FIRE, high]
    assert story.conflicts == []


def test_drop_keeps_similar_sentence_about_other_location(merge_texts):
    bhopal, indore = (f"{city} में सोमवार को भारी बारिश से सड़कें डूब गईं।" for city in ("भोपाल", "इंदौर"))

    assert get_texts(merge_texts(bhopal, indore, rulings=Rulings(dropped=frozenset([bhopal])))) == [
        indore
    ]


def test_drop_applies_to_paraphrase_without_name(merge_texts):
    story = merge_texts(
        f"{FIRE} {ENGINES}", FIRE_REWORDED, rulings=Rulings(dropped=frozenset([FIRE]))
    )

    assert get_texts(story) == [ENGINES]


def test_drop_keeps_retained_wording(merge_texts):
    rulings = Rulings(dropped=frozenset([FIRE]), retained=frozenset([FIRE_REWORDED]))

    assert get_texts(merge_texts(FIRE, FIRE_REWORDED, rulings=rulings)) == [FIRE_REWORDED]


@pytest.mark.parametrize(
    "revision",
    ["व्यापारियों ने प्रशासन से, मुआवजे की मांग की है।", "व्यापारियों ने जिला प्रशासन से मुआवजा मांगा है।"],
)
def test_pin_applies_to_revised_sentence(merge_texts, revision):
    rulings = Rulings(pinned=frozenset([TRADERS]))

    assert get_texts(merge_texts(f"{FIRE} {ENGINES} {revision}", rulings=rulings, words=10)) == [
        revision
    ]


def test_pin_of_withdrawn_sentence_ignored(merge_texts):
    rulings = Rulings(pinned=frozenset([TRADERS]))

    assert get_texts(merge_texts(f"{FIRE} {ENGINES}", rulings=rulings, words=12)) == [FIRE]


def test_pair_ruled_different_kept_twice(merge_texts):
    rulings = Rulings(pairs={(FIRE, FIRE_REWORDED): "different"})

    story = merge_texts(FIRE, FIRE_REWORDED, rulings=rulings)

    assert set(get_texts(story)) == {FIRE, FIRE_REWORDED}
    assert not any(sentence.also for sentence in story.sentences)


def test_cyclic_verdicts_keep_one_sentence(merge_texts):
    pairs = dict.fromkeys([(FIRE, ENGINES), (ENGINES, TRADERS), (TRADERS, FIRE)], "a_covers_b")

    assert len(merge_texts(FIRE, ENGINES, TRADERS, rulings=Rulings(pairs=pairs)).sentences) == 1


def test_swap_for_printed_wording_prints_it_once(merge_texts):
    rulings = Rulings(pairs={(FIRE, FIRE_REWORDED): "different"}, swaps={FIRE: FIRE_REWORDED})

    story = merge_texts(f"{FIRE} {ENGINES}", FIRE_REWORDED, rulings=rulings)

    assert get_texts(story) == [FIRE_REWORDED, ENGINES]
