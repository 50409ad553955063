from tests.summarization.sentences import ENGINES, FIRE, FIRE_REWORDED

CRASH = "मानिकगंज चौराहे पर तेज रफ्तार कार ने फल के ठेले को टक्कर मार दी।"
DRIVER = "पुलिस के अनुसार नाबालिग चालक रोहित सक्सेना नशे में था।"


def test_drop_keeps_other_printed_wording(desk, store_story, get_texts):
    story = store_story([FIRE, ENGINES], [FIRE_REWORDED])
    desk.review.rule(FIRE, FIRE_REWORDED, "different", story)

    desk.editor.drop(story, FIRE)

    assert sorted(get_texts(story)) == sorted([FIRE_REWORDED, ENGINES])


def test_drop_about_person_applies_across_storyline(desk, store_story, get_texts):
    protest = "ठेला व्यापारियों ने नगर निगम के बाहर धरना देकर मुआवजा मांगा।"
    first = store_story([CRASH, DRIVER])
    second = store_story([protest, CRASH, "नाबालिग चालक रोहित सक्सेना हादसे के समय नशे में था।"], day=5)
    desk.storylines.link(first, second)

    desk.editor.drop(first, CRASH, DRIVER)

    assert get_texts(second) == [protest, CRASH]
