import json
import os
import pty

import feedparser
import pytest
from PIL import Image

from newsmerge import Desk
from newsmerge.errors import NotFoundError, UsageError
from newsmerge.render import render

FACT = "प्रयागराज में डेंगू की जांच के लिए सेना ने छावनी में नई प्रयोगशाला खोली है।"


def publish_edition(desk, **options):
    digest = desk.digest(new=True, **options)
    desk.editions.record(digest)
    return digest.stories


def get_texts(stories):
    return [sentence.text for story in stories for sentence in story.sentences]


def make_record(article, **changes):
    fields = ("text", "title", "source", "url", "published")
    return {field: getattr(article, field) for field in fields} | changes


@pytest.fixture
def dengue(populated_desk):
    return next(article for article in populated_desk.export() if "डेंगू" in article.title)


def test_only_recorded_edition_marks_news_published(populated_desk):
    first = populated_desk.digest(new=True).stories
    assert [story.id for story in first] == [story.id for story in populated_desk.stories(new=True)]
    assert publish_edition(populated_desk) == first
    assert publish_edition(populated_desk) == []
    assert len(populated_desk.editions.list()) == 1
    populated_desk.editions.undo()
    assert publish_edition(populated_desk) == first
    with pytest.raises(UsageError):
        populated_desk.editions.record(populated_desk.digest())


def test_later_article_adds_only_new_sentence(populated_desk, dengue):
    publish_edition(populated_desk, words=20)
    populated_desk.ingest(
        make_record(dengue, text=f"{dengue.text}\n{FACT}", url=None, source="नई आवाज")
    )
    assert get_texts(publish_edition(populated_desk, min_sources=2)) == [FACT]


def test_revision_adds_only_new_sentence(populated_desk, dengue):
    publish_edition(populated_desk)
    populated_desk.ingest(make_record(dengue, text=f"{dengue.text}\n{FACT}"))
    assert get_texts(publish_edition(populated_desk)) == [FACT]


def test_reprint_is_not_new(populated_desk, dengue):
    publish_edition(populated_desk)
    populated_desk.ingest(make_record(dengue, url=None, source="नई आवाज"))
    assert publish_edition(populated_desk) == []


def test_revision_before_record_stays_new(populated_desk, dengue):
    digest = populated_desk.digest(new=True)
    populated_desk.ingest(make_record(dengue, text=f"{dengue.text}\n{FACT}"))
    populated_desk.editions.record(digest)
    assert get_texts(publish_edition(populated_desk)) == [FACT]


def test_topic_has_separate_series(populated_desk):
    all_stories = populated_desk.digest(new=True).stories
    assert len(publish_edition(populated_desk, topic="डेंगू")) == 1
    assert publish_edition(populated_desk, topic="डेंगू") == []
    assert publish_edition(populated_desk) == all_stories


def test_editions_survive_recluster(populated_desk):
    publish_edition(populated_desk)
    populated_desk.recluster()
    assert publish_edition(populated_desk) == []


def test_cli_records_only_after_successful_write(populated_desk, run_cli, tmp_path):
    run_cli("digest")
    run_cli("digest", "--new", "--peek")
    run_cli("digest", "--new", "--check")
    run_cli("digest", "--new", "-o", tmp_path / "missing" / "today.md", status=1)
    assert populated_desk.editions.list() == []
    assert json.loads(run_cli("digest", "--new", "--format=json").stdout)["stories"]
    assert json.loads(run_cli("digest", "--new", "--format=json").stdout)["stories"] == []
    assert json.loads(run_cli("editions", "--format=json").stdout)[0]["id"] == 1


def test_terminal_and_closed_pipe_record_nothing(populated_desk, spawn_cli):
    controller, terminal = pty.openpty()
    preview = spawn_cli("digest", "--new", "--top=1", "--words=20", stdout=terminal)
    piped = spawn_cli("digest", "--new")
    piped.stdout.close()
    assert b"still new" in preview.communicate()[1]
    assert piped.stderr.read() == b""
    os.close(controller)
    os.close(terminal)
    assert populated_desk.editions.list() == []


def make_accident(count, extra=""):
    text = f"रीवा में बस पलटने से {count} यात्री घायल हो गए। घायलों को जिला अस्पताल ले जाया गया।"
    return {
        "title": "रीवा में बस पलटी",
        "text": f"{text} {extra}".strip(),
        "source": "नगर संदेश",
        "url": "https://sandesh.example/bus-1",
        "published": "2025-09-16T09:00:00+05:30",
    }


def test_corrected_value_is_in_next_edition(desk):
    desk.ingest(make_accident(12))
    publish_edition(desk)
    for hour, count in ((10, 21), (11, 12)):
        desk.ingest(make_accident(count) | {"published": f"2025-09-16T{hour}:00:00+05:30"})

        (story,) = publish_edition(desk)

        assert f"{count} यात्री" in story.sentences[0].text
        assert story.corrected_articles == [1]
    assert publish_edition(desk) == []


def test_withdrawn_sentence_is_corrected_without_reprinting(desk):
    accusation = "चालक रमेश पर नशे में होने का आरोप है।"
    desk.ingest(make_accident(12, accusation))
    assert accusation in get_texts(publish_edition(desk, full=True))
    desk.ingest(make_accident(12))

    text = render(desk.digest(new=True, briefs=0), "text", "en").decode()

    assert "नगर संदेश has changed a report" in text
    assert "12 यात्री" in text
    assert "रमेश" not in text


def test_punctuation_change_is_not_correction(desk):
    desk.ingest(make_accident(12, "सड़क दो घंटे बंद रही और जाम लग गया।"))
    publish_edition(desk, full=True)
    desk.ingest(make_accident(12, "सड़क दो घंटे बंद रही, और जाम लग गया।"))

    assert publish_edition(desk) == []


@pytest.mark.parametrize("options", [{"top": 2}, {"min_sources": 3}, {"date": "2025-09-16"}])
def test_unprinted_story_stays_new(populated_desk, options):
    expected_ids = {story.id for story in populated_desk.stories(new=True)}

    first_ids = {story.id for story in publish_edition(populated_desk, **options)}
    second_ids = {story.id for story in publish_edition(populated_desk)}

    assert first_ids < expected_ids == first_ids | second_ids
    assert publish_edition(populated_desk) == []


def test_articles_before_first_edition_stay_old(desk):
    desk.ingest([make_accident(12), {"text": FACT, "published": "2025-09-12"}])

    assert FACT not in get_texts(publish_edition(desk))
    assert publish_edition(desk) == []
    assert get_texts(publish_edition(desk, date="2025-09-12")) == [FACT]


def test_headline_story_gets_whole_text_when_updated(desk):
    desk.ingest(make_accident(12))
    assert get_texts(publish_edition(desk, briefs=0, merge_headlines=False)) == []
    desk.ingest(make_accident(12) | {"source": "देशबाती", "url": "https://desh.example/bus-2"})

    (story,) = publish_edition(desk)

    assert story.is_update
    assert len(story.articles) == 2
    assert "12 यात्री" in story.sentences[0].text


def test_concurrent_digests_record_one_edition(populated_desk):
    first, second = (populated_desk.digest(new=True, top=1) for _ in range(2))
    written_ids = []

    assert populated_desk.editions.record(first, before_commit=written_ids.append) == 1
    assert populated_desk.editions.record(second, before_commit=written_ids.append) is None
    assert written_ids == [1]


def test_empty_edition_keeps_existing_file(desk, run_cli, tmp_path):
    desk.ingest(make_accident(12))
    path = tmp_path / "morning.html"
    run_cli("digest", "--new", "-o", path)
    expected = path.read_bytes()

    run_cli("digest", "--new", "-o", path)

    assert path.read_bytes() == expected


def test_show_reprints_edition_after_changes(populated_desk, run_cli, tmp_path):
    Image.new("RGB", (900, 900), "red").save(tmp_path / "logo.jpg")
    run_cli("masthead", "--title=सुबह", "--organisation=डेस्क", "--logo", tmp_path / "logo.jpg")
    paths = [tmp_path / f"edition.{suffix}" for suffix in ("html", "json", "md", "chat", "atom")]
    run_cli("digest", "--new", "--labels=en", *(f"-o{path}" for path in paths))
    populated_desk.editions.set_masthead(title="शाम", logo="")
    populated_desk.archive.prune("2025-09-17")

    for path in paths:
        copy_path = path.with_stem("copy")
        run_cli("editions", "show", 1, "-o", copy_path)
        assert copy_path.read_bytes() == path.read_bytes()
    assert b"data:image/png" in paths[0].read_bytes()
    assert len(populated_desk.editions.list()) == 1
    with pytest.raises(NotFoundError):
        populated_desk.editions.show(2)


def test_unknown_suffix_writes_nothing(populated_desk, run_cli, tmp_path):
    run_cli("digest", "--new", "-o", tmp_path / "a.html", "-o", tmp_path / "a.htlm", status=2)

    assert not (tmp_path / "a.html").exists()
    assert populated_desk.editions.list() == []


def test_watchlist_has_own_series_title_and_match(populated_desk):
    populated_desk.watchlists.add("सेहत", "डेंगू")
    digest = populated_desk.digest(new=True, watchlist="सेहत")
    populated_desk.editions.record(digest)

    assert digest.subject == "सेहत"
    assert ["डेंगू" in story.match.text for story in digest.stories] == [True]
    assert publish_edition(populated_desk, watchlist="सेहत") == []
    assert digest.stories[0].id in {story.id for story in populated_desk.stories(new=True)}


def test_atom_ids_differ_by_database_and_updated_follows_revision(desk, tmp_path):
    def get_entry(desk):
        return feedparser.parse(render(desk.digest(), "atom")).entries[0]

    desk.ingest(make_accident(12))
    original = get_entry(desk)
    desk.ingest(make_accident(21))
    with Desk(tmp_path / "other.db") as other_desk:
        other_desk.ingest(make_accident(12))
        assert get_entry(other_desk).id != original.id

    assert get_entry(desk).id == original.id
    assert get_entry(desk).updated_parsed > original.updated_parsed


@pytest.mark.parametrize("command", [["digest"], ["search", "रीवा"], ["editions", "show", 1]])
def test_url_credentials_are_not_in_json(desk, run_cli, command):
    url = "https://desk:Example4417@sandesh.example/bus-1?token=Example90218"
    desk.ingest(make_accident(12) | {"url": url})
    publish_edition(desk)

    output = run_cli(*command, "--format=json").stdout

    assert "sandesh.example/bus-1" in output
    assert "Example" not in output


def test_simultaneous_processes_record_one_edition(desk, spawn_cli, tmp_path):
    desk.ingest(make_accident(12))
    paths = [tmp_path / "first.txt", tmp_path / "second.txt"]

    processes = [spawn_cli("digest", "--new", "-o", path) for path in paths]

    assert [process.wait() for process in processes] == [0, 0]
    assert len(desk.editions.list()) == 1
    assert sum(path.exists() and "रीवा" in path.read_text("utf-8") for path in paths) == 1
