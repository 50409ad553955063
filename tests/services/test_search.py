from datetime import UTC, datetime, timedelta

import pytest

from newsmerge import Article

START = datetime(2025, 3, 4, tzinfo=UTC)
TEXTS = [
    "किसानों ने लाल किले के पास सभा की। काम ठप रहा।",
    "कौमी एकता मंच ने क़ानून पर BJP से १२ सवाल पूछे।",
    "किसान का ट्रैक्टर लाल था और किले की दर 4.5% रही।",
]


@pytest.fixture
def search_ids(desk):
    desk.ingest(
        Article(text, source=f"पत्र {n}", published=START + timedelta(days=n))
        for n, text in enumerate(TEXTS)
    )
    return lambda *words, **options: [hit.article.id for hit in desk.search(*words, **options)]


def test_search_spellings_and_inflections(search_ids):
    assert search_ids("काम") == [1]
    assert search_ids("कानून bjp 12") == [2]
    assert search_ids("किसान") == search_ids("किसानों") == search_ids("किला लाल") == [3, 1]
    assert search_ids("4.5 प्रतिशत") == [3]
    assert search_ids("ट्रैक*") == [3]
    assert search_ids('"लाल किले"') == [1]


def test_search_period_and_source(search_ids):
    assert search_ids("किसान", until="2025-03-05") == search_ids("किसान", source="पत्र 0") == [1]
    assert search_ids("किसान", since="2025-03-05") == search_ids("किसान", limit=1) == [3]


def test_search_tolerates_any_syntax(search_ids):
    odd = [
        "",
        '"',
        '""',
        "*",
        "AND",
        "a OR",
        "NEAR(",
        "words:x",
        "-5",
        "^$",
        "'; --",
        "\0",
        "\ue000",
    ]
    for query in [*odd, "\udcff", " ".join(map(str, range(3000))), "क" * 50_000]:
        assert search_ids(query) == []
    assert search_ids('"काम') == search_ids("(काम)") == [1]


def test_search_excerpt(search_ids, desk):
    assert desk.search("काम")[0].excerpt == "काम ठप रहा।"


def test_search_order_by_timestamp(desk):
    desk.ingest(
        Article(f"वार्ड {n} में सड़क बनी।", published=START - timedelta(seconds=n))
        for n in range(1, 130)
    )
    assert [hit.article.id for hit in desk.search("सड़क", limit=3)] == [1, 2, 3]


def test_search_operators_and_filters(search_ids):
    assert search_ids("किसान -ट्रैक्टर OR भाजपा") == [2, 1]
    assert search_ids('outlet:"पत्र 1"') == [2]
