import pytest

from tests.ingestion.fixtures import OTHER_TEXT, OTHER_TITLE, TEASER, TEXT, TITLE


@pytest.mark.parametrize(
    "header",
    [
        "{day}/03/25, 6:20\u202fpm - रवि: ",
        "03/{day}/25, 6:20 PM - +91 90000 00000: ",
        "{day}/03/2025, 18:20 - रवि: ",
        "{day}/03/2025,\xa018:20\xa0-\xa0रवि:\xa0",
        "\u200e[{day}/03/25, 6:20:00 PM] रवि: ",
        "[6:20 pm, {day}/03/2025] रवि: ",
        "रवि, [{day}.03.2025 18:20]\n",
    ],
)
def test_chat_messages_are_articles(read_file, caplog, header):
    messages = [
        ("04", f"*{TITLE}*\n{TEXT}"),
        ("04", "<Media omitted>"),
        ("04", "ठीक है"),
        ("25", f"*{OTHER_TITLE}*"),
        ("25", f"~तीन मरीज भर्ती हैं।~ {OTHER_TEXT} <This message was edited>"),
    ]
    chat = "".join(f"{header.format(day=day)}{text}\n" for day, text in messages)

    first, second = read_file("a.txt", chat).articles

    assert (first.title, first.text, first.source) == (TITLE, f"{TITLE}\n{TEXT}", None)
    assert first.published.isoformat() == "2025-03-04T18:20:00+05:30"
    assert (second.title, second.text) == (OTHER_TITLE, f"{OTHER_TITLE}\n\n{OTHER_TEXT}")
    assert "Skipped 1 " in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        f"{TITLE}\n\n{TEXT}\n\n-----\n\n{OTHER_TITLE}\n\n{OTHER_TEXT}",
        f"शीर्षक: {TITLE}\n{TEXT}\n\nशीर्षक: {OTHER_TITLE}\n{OTHER_TEXT}",
    ],
    ids=["separator", "labels"],
)
def test_text_file_with_two_articles(read_file, text):
    assert [article.title for article in read_file("a.txt", text).articles] == [TITLE, OTHER_TITLE]


def test_separator_inside_article_does_not_split(read_file):
    assert len(read_file("a.txt", f"{TITLE}\n\n{TEASER}\n* * *\n{OTHER_TEXT}").articles) == 1


def test_subheading_with_date_stays_in_text(read_file):
    (article,) = read_file("a.txt", f"{TITLE}\n10 मार्च 2026 से काम शुरू\n{TEXT}").articles
    assert article.published is None
    assert "से काम शुरू" in article.text
