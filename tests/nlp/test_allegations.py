import pytest

from tests.nlp.documents import annotate_last


@pytest.mark.parametrize(
    ("text", "is_alleged", "accuses"),
    [
        ("लिपिक मोहन दास को रिश्वत लेने के आरोप में गिरफ्तार किया गया।", True, True),
        ("लिपिक मोहन दास को रिश्वत लेने पर गिरफ्तार किया गया।", False, True),
        ("विपक्ष ने मंत्री अजय सिंह पर घोटाले का आरोप लगाया।", True, True),
        ("आरोपी की पहचान सोनू के रूप में हुई है।", True, True),
        ("विधायक अरुण पाल ने घोटाले का आरोप लगाया।", True, False),
        ("एसपी अजय सिंह ने बताया कि दो लोग गिरफ्तार हुए हैं।", False, False),
    ],
)
def test_is_alleged_and_accuses(text, is_alleged, accuses):
    assert (annotate_last(text).is_alleged, annotate_last(text).accuses) == (is_alleged, accuses)
