import json
import os
from datetime import date

import pytest
from sqlalchemy import event

from newsmerge import Desk
from newsmerge.errors import NotFoundError, OutputError, UsageError
from newsmerge.storage.maintenance import ArchiveCounts, get_archive_counts


def test_backup_consistent_during_write(populated_desk, database_path, tmp_path):
    populated_desk.aliases.add("एलडीए", "LDA")
    with Desk(database_path) as other, other.storage.write():
        other.settings.set_value("unfinished", True)
        populated_desk.archive.backup(tmp_path / "copy.db")
    with Desk(tmp_path / "copy.db") as copy:
        assert copy.digest() == populated_desk.digest()
        assert (copy.aliases.list(), copy.settings.get_value("unfinished")) == (
            [["एलडीए", "LDA"]],
            None,
        )
        with pytest.raises(UsageError, match="in use"):
            populated_desk.archive.backup(copy.path)
    with pytest.raises(UsageError):
        populated_desk.archive.backup(database_path)


def test_backup_missing_database_error(desk, tmp_path):
    with pytest.raises(NotFoundError):
        desk.archive.backup(tmp_path / "copy.db")


def test_prune_shows_counts_and_confirms(populated_desk, run_cli):
    counts = populated_desk.archive.before("2025-09-16")
    result = run_cli("prune", "--before=2025-09-16", input="n\n", status=1)
    assert f"{counts.articles} articles" in result.stderr
    run_cli("prune", "--before=2025-09-16", input="", status=1)
    assert len(list(populated_desk.export())) == 45
    stories = len(populated_desk.stories(all=True))
    populated_desk.editions.record(populated_desk.digest(new=True))

    run_cli("prune", "--before=2025-09-16", input="y\n")
    assert populated_desk.archive.days() == (date(2025, 9, 16), date(2025, 9, 16))
    with populated_desk.storage.read() as connection:
        assert get_archive_counts(connection) == ArchiveCounts(
            45 - counts.articles, stories - counts.stories, 0
        )
    assert len(populated_desk.stories(all=True)) == stories - counts.stories
    assert {hit.article.published.day for hit in populated_desk.search("में", limit=99)} == {16}


def test_ids_are_not_reused_after_pruning(populated_desk, sample_path):
    last = max(story.id for story in populated_desk.stories(all=True))
    populated_desk.archive.prune("today")
    assert populated_desk.search("में") == populated_desk.digest().stories == []
    populated_desk.ingest(sample_path)
    assert min(story.id for story in populated_desk.stories(all=True)) > last


def test_status(populated_desk, run_cli):
    status = json.loads(run_cli("status", "--format=json").stdout)
    assert (status["articles"], status["outlets"], status["last_day"]) == (45, 5, "2025-09-16")
    assert status["stories"] == len(populated_desk.stories(all=True))
    assert "for align, as shipped" in run_cli("status").stdout


def test_status_review_progress(populated_desk, run_cli):
    merged = sum(story.articles > 1 for story in populated_desk.stories())
    assert (
        f"{merged} merged stories on the latest day, {merged} not begun" in run_cli("status").stdout
    )
    populated_desk.review.answer(populated_desk.review.pairs()[0], "different")
    assert populated_desk.archive.status().unreviewed_stories == merged - 1
    assert (
        f"pairs: {populated_desk.review.waiting()['pairs']}," in run_cli("status", "--count").stdout
    )


def test_status_does_not_import_summarization(populated_desk, spawn_cli):
    process = spawn_cli("status", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = process.communicate()[1].decode()
    assert "newsmerge.services.archive" in imported
    assert "newsmerge.summarization" not in imported
    assert "scipy" not in imported


@pytest.mark.parametrize(
    "operation",
    [
        lambda desk: desk.search("बारिश", since="2025-09-16", source="देशबाती"),
        lambda desk: desk.show(1),
        lambda desk: desk.digest(topic="बारिश"),
        lambda desk: desk.digest(new=True),
        lambda desk: desk.ingest({"text": "मंडी में सरसों आई।", "url": "https://a.example/1"}),
        lambda desk: desk.archive.status(),
    ],
)
def test_daily_operations_scan_no_large_table(populated_desk, operation):
    statements = []

    def record_statement(_connection, _cursor, statement, values, _context, many):
        if statement.startswith("SELECT"):
            statements.append((statement, values))

    with populated_desk.storage.read() as connection:
        event.listen(connection.engine, "before_cursor_execute", record_statement)
    operation(populated_desk)
    with populated_desk.storage.read() as connection:
        for statement, values in statements:
            for *_, step in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values):
                large_tables = ("articles", "stories", "revisions", "told")
                assert not step.startswith(tuple(f"SCAN {table}" for table in large_tables)), (
                    statement
                )


def test_backup_replaces_only_earlier_backup(populated_desk, tmp_path):
    backup_path, notes_path, other_path = (tmp_path / name for name in ("a.db", "b.txt", "c.db"))
    populated_desk.archive.backup(backup_path)
    populated_desk.ingest({"text": "मंडी में सरसों आई।"})
    populated_desk.close()
    notes_path.write_text("notes")
    with Desk(other_path) as other:
        other.ingest({"text": "शहर में मेला लगा।"})

    for source_path, target_path in (
        (populated_desk.path, notes_path),
        (populated_desk.path, other_path),
        (backup_path, populated_desk.path),
    ):
        expected_content = target_path.read_bytes()
        with pytest.raises(OutputError, match="not replaced"):
            Desk(source_path).archive.backup(target_path)
        assert target_path.read_bytes() == expected_content

    populated_desk.archive.backup(backup_path)
    assert backup_path.stat().st_mode & 0o777 == 0o600
    with Desk(backup_path) as copy:
        assert len(list(copy.export())) == 46
