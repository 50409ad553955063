"""A database of each released schema must open without loss in every later version.

Each file in `archives/` holds the sample data, one edited article, a feed, an alias, an edition
and an editor's decisions. Never regenerate one: add a file for a new schema.
"""

import gzip
from pathlib import Path

import pytest

from newsmerge import Desk

ARCHIVES = sorted((Path(__file__).parent / "archives").glob("*.db.gz"))
DENGUE_STORY_ID = 1
ADDED_SENTENCE = "नगर आयुक्त ने सभी वार्डों में सफाई अभियान का आदेश दिया है।"


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def upgraded_desk(request, desk):
    desk.path.write_bytes(gzip.decompress(request.param.read_bytes()))
    return desk


def test_upgrade_preserves_articles_and_revisions(upgraded_desk):
    articles = list(upgraded_desk.export())
    assert len(articles) == 40
    assert len({article.source for article in articles}) == 5
    (edited,) = [article for article in articles if article.text.endswith(ADDED_SENTENCE)]
    assert edited.published.isoformat() == "2025-09-15T09:10:00+05:30"
    earlier_version = {"text": edited.text.removesuffix(f"\n{ADDED_SENTENCE}"), "url": edited.url}
    assert upgraded_desk.ingest([earlier_version | {"title": edited.title}]).known == 1
    assert len(upgraded_desk.search("डेंगू")) == 2


def test_upgrade_preserves_story_ids(upgraded_desk):
    assert {story.id for story in upgraded_desk.stories(all=True)} == set(range(1, 15)) - {7}
    assert upgraded_desk.show(7).id == 6


def test_upgrade_preserves_decisions(upgraded_desk, run_cli):
    story = upgraded_desk.show(DENGUE_STORY_ID)
    assert (story.title, story.notes) == ("प्रयागराज में डेंगू", ["सीएमओ से पुष्टि हुई"])
    assert not any("फॉगिंग" in sentence.text for sentence in story.sentences)
    assert [label for _, _, label in upgraded_desk.review.answers()] == ["different"]
    assert "छोटा बघारा" in run_cli("aliases", "list").stdout
    assert "sarayusandesh.example/rss" in run_cli("feeds", "list", "--format=json").stdout


def test_upgrade_preserves_stories_and_editions(upgraded_desk, run_cli):
    new_sentence = "स्वास्थ्य विभाग ने तेलियरगंज में जांच शिविर लगाया है।"
    new_article = {
        "title": "प्रयागराज में डेंगू के 23 नए मरीज मिले",
        "text": f"प्रयागराज में इस साल डेंगू के मरीजों की संख्या 211 हो गई है। {new_sentence}",
        "source": "संगम वाणी",
        "published": "2025-09-16T08:00:00+05:30",
    }
    upgraded_desk.ingest([new_article])
    (story,) = upgraded_desk.digest(new=True).stories
    assert (story.id, [sentence.text for sentence in story.full]) == (
        DENGUE_STORY_ID,
        [new_sentence],
    )
    assert "41" in run_cli("status").stdout


@pytest.mark.parametrize(("mode", "expected_mode"), [(0o644, 0o600), (0o664, 0o664)])
def test_upgrade_restricts_only_default_file_mode(upgraded_desk, mode, expected_mode):
    upgraded_desk.path.chmod(mode)
    upgraded_desk.storage.open()
    assert upgraded_desk.path.stat().st_mode & 0o777 == expected_mode


def test_backup_keeps_old_schema_and_can_be_refreshed(upgraded_desk, tmp_path):
    original = upgraded_desk.path.read_bytes()
    upgraded_desk.archive.backup(tmp_path / "copy.db")
    assert upgraded_desk.path.read_bytes() == original
    upgraded_desk.articles.remove(1)
    upgraded_desk.archive.backup(tmp_path / "copy.db")
    with Desk(tmp_path / "copy.db") as copy:
        assert len(list(copy.export())) == 39
