from newsmerge.model import Rulings
from tests.summarization.sentences import ENGINES, FIRE, FIRE_REWORDED, get_texts

TEASER = "अगर आप भी मंडी जाने की सोच रहे हैं तो यह खबर आपके लिए जरूरी है।"


def test_teaser_removed(merge_texts):
    assert TEASER not in get_texts(merge_texts(f"{TEASER}\n{FIRE}\n{ENGINES}", FIRE_REWORDED))


def test_pinned_teaser_kept(merge_texts):
    rulings = Rulings(pinned=frozenset([TEASER]))

    assert get_texts(merge_texts(f"{TEASER}\n{FIRE}", rulings=rulings)) == [TEASER, FIRE]


def test_story_of_only_filler_not_emptied(merge_texts):
    assert get_texts(merge_texts(TEASER)) == [TEASER]


def test_negative_statement_kept(merge_texts):
    no_damage = "नुकसान की खबर नहीं है।"

    assert no_damage in get_texts(merge_texts(f"{FIRE} {no_damage}", FIRE_REWORDED))
