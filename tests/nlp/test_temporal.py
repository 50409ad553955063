from datetime import date, datetime

import pytest

from tests.nlp.documents import MAYOR, annotate_last


@pytest.mark.parametrize(
    ("text", "day", "relative_time", "is_forecast"),
    [
        ("पुल सोमवार को खुला।", 3, None, False),
        ("पुल शनिवार को खुला।", 1, None, False),
        ("पुल शनिवार को खुलेगा।", 8, None, True),
        ("पुल 5 मार्च को खुल सकता है।", 5, None, True),
        ("नया पुल आज खुला।", 3, "आज", False),
        ("नया पुल कल खुला था।", 2, "कल", False),
        ("नया पुल कल खुलेगा।", 4, "कल", True),
        ("पुल आज यानी सोमवार को खुला।", 3, None, False),
        ("विभाग ने बुधवार के लिए अलर्ट जारी किया है।", 5, None, False),
        ("अगले 24 घंटों में बारिश की संभावना है।", None, "अगले 24 घंटों", True),
        ("पुल 4 से 6 मार्च तक बंद रहा।", None, None, False),
        ("हाट हर सोमवार को लगती है।", None, None, False),
        ("पारा रविवार की तुलना में अधिक रहा।", None, None, False),
        ("पुल 31 फरवरी को खुला।", None, None, False),
        ("आज तक कोई जवाब नहीं मिला।", None, None, False),
        ("आग शॉर्ट सर्किट से लगने की आशंका है।", None, None, False),
        ("दोनों युवक सोनपुर के रहने वाले हैं।", None, None, False),
        ("छात्र पोर्टल पर आवेदन कर सकते हैं।", None, None, False),
    ],
)
def test_day_relative_time_and_forecast(text, day, relative_time, is_forecast):
    sentence = annotate_last(text)
    expected_day = day and date(2025, 3, day)
    assert (sentence.day, sentence.relative_time, sentence.is_forecast) == (
        expected_day,
        relative_time,
        is_forecast,
    )


def test_today_uses_document_zone():
    published = datetime.fromisoformat("2025-03-03T20:00:00+00:00")
    assert annotate_last("नया पुल आज खुला।", published=published).day == date(2025, 3, 4)
    assert annotate_last("नया पुल आज खुला।", published=None).day is None


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("बुधवार के लिए रेड अलर्ट है। पहाड़ों पर येलो अलर्ट है।", date(2025, 3, 5)),
        ("रविवार को तेज बारिश हुई। पारा 20 डिग्री रहा।", date(2025, 3, 2)),
        ("रविवार को तेज बारिश हुई। आगे मौसम साफ रहेगा।", None),
        ("9 मार्च तक बारिश होगी। पहाड़ों पर रेड अलर्ट है।", None),
        (f"{MAYOR} ने रविवार को कहा कि पानी भरा है। कई घर टूट गए।", None),
    ],
)
def test_implied_day_requires_same_tense(text, day):
    assert annotate_last(text).implied_day == day
