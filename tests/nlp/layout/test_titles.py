import pytest

from newsmerge.nlp.layout.titles import clean_title

HEADLINE = "देवगढ़ में नया पुल खुला"


@pytest.mark.parametrize(
    "title",
    [
        f"{HEADLINE} - नगर संदेश",
        f"{HEADLINE} | Nagar Sandesh",
        f"UP News: {HEADLINE}",
        f"Devgarh Bridge : Big News: {HEADLINE} | new bridge opens - Sandesh.example",
        f"बड़ी खबर: {HEADLINE} – देवगढ़ न्यूज",
        f"  {HEADLINE}\n",
        f"devgarh news. {HEADLINE}",
        f"देश / Bridge News : {HEADLINE}",
        f"1.{HEADLINE}",
        f"{HEADLINE} - Nagar Sandesh - Hindi news, हिंदी न्यूज, आज की ताजा सुर्खियां",
    ],
)
def test_clean_title_removes_outlet_and_label(title):
    assert clean_title(title, "नगर संदेश") == HEADLINE


@pytest.mark.parametrize(
    "title",
    [
        "पुल जून तक बनेगा - महापौर",
        "देवगढ़: नया पुल खुला",
        "भारत की जीत, स्कोर रहा 3 - 1",
        "3.4 डिग्री गिरा देवगढ़ का पारा",
        "IMD: अगले दो दिन भारी बारिश होगी",
        "Bridge opens: traffic resumes",
        "10:30 बजे खुलेगा नया पुल",
    ],
)
def test_clean_title_keeps_speaker_location_and_number(title):
    assert clean_title(title, "नगर संदेश") == title


def test_clean_title_label_before_number():
    assert clean_title("UP News:27 जुलाई तक पुल बंद", None) == "27 जुलाई तक पुल बंद"


def test_clean_title_none():
    assert clean_title(None, None) == ""
