import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import select

from newsmerge.desk import Desk
from newsmerge.services import clustering
from newsmerge.storage import stories as stored
from newsmerge.storage.schema import articles

SAMPLE_DIRECTORY = Path(__file__).parents[2] / "sample_data"


def get_assignments(desk):
    with desk.storage.read() as connection:
        return connection.execute(
            select(articles.c.url, articles.c.story_id, articles.c.profile)
        ).all()


def test_sample_matches_labelled_stories(desk):
    desk.ingest([SAMPLE_DIRECTORY / "articles.jsonl"])
    actual = defaultdict(set)
    for url, story, _ in get_assignments(desk):
        actual[story].add(url)
    labelled = json.loads((SAMPLE_DIRECTORY / "labels.json").read_text("utf-8"))["stories"].values()
    assert sorted(map(sorted, actual.values())) == sorted(sorted(s["articles"]) for s in labelled)


def test_assignment_independent_of_jobs_and_batch_size(desk, tmp_path, monkeypatch):
    desk.ingest([SAMPLE_DIRECTORY / "articles.jsonl"], jobs=1)
    monkeypatch.setattr(clustering, "_PROFILE_BATCH_SIZE", 7)
    with Desk(tmp_path / "other.db") as other:
        other.ingest([SAMPLE_DIRECTORY / "articles.jsonl"], jobs=2)
        assert get_assignments(other) == get_assignments(desk)


@pytest.mark.parametrize("hours", [5, -30, 48, None])
def test_late_early_or_undated_article_joins_story(desk, story_store, make_article, hours):
    desk.ingest([make_article("fire", "a"), make_article("chess", "c")])
    before = story_store.stories
    desk.ingest([make_article("blaze", "b", hours=hours)])
    assert story_store.stories == before | {"b": before["a"]}


def test_dated_article_joins_undated_story(desk, story_store, make_article):
    desk.ingest([make_article("fire", "a", hours=None)])
    desk.ingest([make_article("blaze", "b")])
    assert story_store.groups == ["ab"]


def test_similar_article_after_one_year_starts_story(desk, story_store, make_article):
    desk.ingest([make_article("fire", "a"), make_article("blaze", "b", hours=24 * 365)])
    assert story_store.groups == ["a", "b"]


def test_story_spans_more_than_window(desk, story_store, make_article):
    for n, name in enumerate("abcdefghij"):
        update = make_article("fire", name, hours=24 * 3 * n)
        desk.ingest([replace(update, text=f"{update.text} जांच दल ने {n + 2} लोगों के बयान लिए।")])
    assert story_store.groups == ["abcdefghij"]


@pytest.mark.parametrize(
    "towns",
    [("मेरठ", "बरेली"), ("गया", "आरा"), ("दिल्ली", "नोएडा"), ("बिहार", "गुजरात"), ("खरखौदा", "सरधना")],
)
def test_similar_events_in_two_locations_not_merged(desk, story_store, make_article, towns):
    town_a, town_b = towns
    desk.ingest([make_article("fire", "a", town_a), make_article("fire", "x", town_b)])
    desk.ingest([make_article("blaze", "b", town_a), make_article("blaze", "y", town_b)])
    assert story_store.groups == ["ab", "xy"]


def test_article_without_location_does_not_merge_two_towns(desk, story_store, make_article):
    desk.ingest(
        [
            make_article("fire", "a", "मेरठ"),
            make_article("fire", "b", "बरेली"),
            make_article("fire", "c", "शहर"),
        ]
    )
    assert story_store.stories["a"] != story_store.stories["b"]


def test_town_matches_its_district(desk, story_store, make_article):
    desk.ingest([make_article("fire", "a", "आरा"), make_article("blaze", "b", "भोजपुर")])
    assert story_store.groups == ["ab"]


def test_boilerplate_only_article_clustered_by_headline(desk, story_store, make_article):
    prompt = "ताजा खबरों के लिए हमारा ऐप डाउनलोड करें।\nहमें फेसबुक और ट्विटर पर फॉलो करें।"
    desk.ingest([make_article("fire", "a"), make_article("chess", "c")])
    desk.ingest([make_article("blaze", "b", text=prompt), make_article("medal", "d", text=prompt)])
    assert story_store.groups == ["ab", "cd"]


def test_english_article_not_in_hindi_story(desk, story_store, make_article):
    identifiers = "ISRO PSLV C61 EOS 09 1696 524"
    hindi = f"इसरो ने आज {identifiers} मिशन के तहत एक नया उपग्रह श्रीहरिकोटा से अंतरिक्ष में भेजा है।"
    english = f"The {identifiers} mission was launched today, and the satellite is in its orbit."
    desk.ingest(
        [
            make_article("chess", "a", title="ISRO PSLV C61 का प्रक्षेपण", text=hindi),
            make_article("chess", "b", title="ISRO PSLV C61 lifts off", text=english),
            make_article(
                "chess", "c", title="Bank cuts rates", text="The bank said it was time for a cut."
            ),
        ]
    )
    assert story_store.groups == ["a", "b", "c"]


@pytest.mark.parametrize("others", [[], ["b"]])
def test_small_revision_keeps_story_id(desk, story_store, make_article, others):
    first = make_article("fire", "a")
    desk.ingest(
        [make_article("chess", "c"), first, *(make_article("blaze", name) for name in others)]
    )
    before = story_store.stories
    tally = desk.ingest([replace(first, text=first.text + " एक मजदूर की हालत गंभीर है।")])
    assert (tally.updated, story_store.stories) == (1, before)


# A full text replaces a summary of the same item, whatever it says.
def test_rewritten_article_changes_story(desk, story_store, make_article):
    desk.ingest(
        [
            make_article("fire", "a"),
            make_article("blaze", "b", teaser=True),
            make_article("chess", "c"),
        ]
    )
    before = story_store.stories
    desk.ingest([make_article("medal", "b", hours=1)])
    assert story_store.stories == before | {"b": before["c"]}


def test_merged_story_id_resolves(desk, story_store, make_article):
    desk.ingest([make_article("chess", "a"), make_article("fire", "b", teaser=True)])
    before = story_store.stories
    desk.ingest([make_article("medal", "b", hours=1)])
    with desk.storage.read() as connection:
        assert (
            stored.resolve_story_id(connection, before["b"])
            == before["a"]
            == story_store.stories["b"]
        )


def test_interrupted_clustering_resumes(desk, story_store, make_article, monkeypatch):
    def raise_interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stored, "update_articles", raise_interrupt)
        desk.ingest([make_article("fire", "a"), make_article("blaze", "b")])
    assert story_store.stories == {"a": None, "b": None}
    desk.cluster_pending_articles()
    assert story_store.stories == {"a": 1, "b": 1}


def test_many_near_duplicates_form_one_story(desk, story_store, make_article):
    copies = [make_article(kind, f"{kind}{n}") for kind in ("fire", "blaze") for n in range(40)]
    desk.ingest(
        [replace(copy, text=f"{copy.text} रपट संख्या {n} दर्ज हुई।") for n, copy in enumerate(copies)]
    )
    assert len(story_store.groups) == 1


@pytest.mark.parametrize(
    "text", ["।", "क " * 100_000, "12 34 56"], ids=["mark", "long", "identifiers"]
)
def test_degenerate_text_gets_story(desk, story_store, make_article, text):
    desk.ingest([make_article("fire", "a", text=text), make_article("chess", "b")])
    assert None not in story_store.stories.values()


def test_round_up_not_merged(desk, story_store, make_article):
    bulletin = make_article("blaze", "b", title="मेरठ में प्लास्टिक फैक्टरी में आग, पढ़ें आज की बड़ी खबरें")
    desk.ingest([make_article("fire", "a"), bulletin])
    assert story_store.groups == ["a", "b"]


@pytest.mark.parametrize("headline", ["chess", "forecast"])
def test_mismatched_title_clustered_by_text(desk, story_store, make_article, headline):
    text = f"{make_article('fire', 'a').text} {make_article('blaze', 'a').text}"
    desk.ingest([make_article("fire", "a"), make_article(headline, "x", "बिहार")])
    desk.ingest([make_article(headline, "b", "बिहार", text=text)])
    assert story_store.groups == ["ab", "x"]


def test_latin_title_label_gives_location(desk, story_store, make_article):
    unlocated = make_article("fire", "a", "शहर")
    desk.ingest(
        make_article(
            "fire", name, title=f"{latin} News: {unlocated.title}", text=f"{town}। {unlocated.text}"
        )
        for name, latin, town in [("a", "Jind", "जींद"), ("b", "Hardoi", "हरदोई")]
    )
    assert story_store.groups == ["a", "b"]
