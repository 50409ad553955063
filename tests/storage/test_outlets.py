"""Outlet identity, and manual merges."""

import pytest

from newsmerge import Article

SITE, AGGREGATOR = "https://nagarsandesh.example", "https://news.google.com"


def ingest_outlets(desk, *outlets):
    desk.ingest(
        Article(f"वार्ड {index} में सफाई हुई।", source=name, url=f"{site}/news/{index}")
        for index, (name, site) in enumerate(outlets)
    )
    return [article.source for article in desk.export()]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("नगर संदेश - शहर", SITE), ("नगर संदेश - लखनऊ", SITE)),
        (("खेल | नगर संदेश", SITE), ("राज्य | नगर संदेश", SITE)),
        (("नगर संदेश", SITE), ("नगर संदेश खेल समाचार", SITE)),
        (("Latest News", SITE), ("नगर संदेश", SITE)),
        (("nagarsandesh.example", SITE), ("नगर संदेश", SITE)),
        (("नगर संदेश", SITE), ("Nagar Sandesh", AGGREGATOR)),
        (("nagarsandesh.example", AGGREGATOR), ("नगर संदेश", SITE)),
    ],
)
def test_names_of_one_outlet_are_merged(desk, first, second):
    assert ingest_outlets(desk, first, second) == ["नगर संदेश"] * 2


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("नगर संदेश", SITE), ("जन वाणी", SITE)),
        (("नगर संदेश - शहर", SITE), ("जन वाणी - शहर", SITE)),
        (("Sandesh", AGGREGATOR), ("Sandesh News", AGGREGATOR)),
        (("नगर संदेश", SITE), ("Nagar Sandesh", "https://other.example")),
        (("नया भारत", AGGREGATOR), ("न्यू भारती", AGGREGATOR)),
    ],
)
def test_different_outlets_stay_separate(desk, first, second):
    assert ingest_outlets(desk, first, second) == [first[0], second[0]]


def test_split_is_permanent_and_merge_renames(desk):
    outlets = ("नगर संदेश", SITE), ("Nagar Sandesh", AGGREGATOR)
    ingest_outlets(desk, *outlets)
    assert len(desk.search("सफाई", source="Nagar Sandesh")) == 2
    desk.outlets.split("nagar sandesh")
    assert ingest_outlets(desk, *outlets) == ["नगर संदेश", "Nagar Sandesh"]
    desk.outlets.merge("संदेश", "Nagar Sandesh", "नगर संदेश")
    assert [(outlet.name, outlet.articles) for outlet in desk.outlets.list()] == [("संदेश", 2)]
