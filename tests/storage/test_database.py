import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from newsmerge.errors import StoreError
from newsmerge.storage import migrate, sqlite
from newsmerge.storage.database import Storage
from newsmerge.storage.schema import metadata
from newsmerge.storage.settings import read_setting, write_setting


def execute_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    def add(body):
        last = migrate.list_revisions()[-1]
        directory = shutil.copytree(migrate.MIGRATIONS_DIRECTORY, tmp_path / "100% migrations")
        (directory / "versions" / "9000_trial.py").write_text(
            "import sqlalchemy as sa\nfrom alembic import op\n"
            f"revision, down_revision = '9000', '{last}'\ndef upgrade():\n{body}\n"
        )
        monkeypatch.setattr(migrate, "MIGRATIONS_DIRECTORY", directory)

    return add


def test_migrations_match_declared_tables(desk):
    options = {"include_name": lambda name, kind, _: kind != "table" or "search" not in name}
    with desk.storage.read() as connection:
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, metadata) == []


def test_pragmas_after_migration(desk):
    with desk.storage.read() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


def test_special_characters_in_path(tmp_path):
    path = tmp_path / "नया फ़ोल्डर" / "a #1 100%.db"
    Storage(path).open().dispose()
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_current_schema_does_not_import_alembic(populated_desk):
    program = "import sys, newsmerge as n; n.Desk().storage.open(); "
    program += "assert 'alembic' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("statement", ["CREATE TABLE notes (body)", "PRAGMA application_id = 7"])
def test_foreign_database_unchanged(database_path, statement):
    execute_sql(database_path, statement)
    expected_content = database_path.read_bytes()
    with pytest.raises(StoreError, match="another program"):
        Storage(database_path).open().dispose()
    assert database_path.read_bytes() == expected_content


@pytest.mark.parametrize("content", ["x", '{"text": "खबर"}\n' * 100])
def test_non_database_file_unchanged(database_path, content):
    database_path.write_text(content, encoding="utf-8")
    with pytest.raises(StoreError, match="not a newsmerge database"):
        Storage(database_path).open().dispose()
    assert database_path.read_text(encoding="utf-8") == content


def test_newer_schema_unchanged(populated_desk, database_path):
    execute_sql(database_path, "UPDATE alembic_version SET version_num = '9999'")
    expected_content = database_path.read_bytes()
    with pytest.raises(StoreError, match="newer newsmerge"):
        Storage(database_path).open().dispose()
    assert database_path.read_bytes() == expected_content


def test_table_rebuild_keeps_child_rows(populated_desk, database_path, add_migration):
    execute_sql(
        database_path,
        "INSERT INTO editions (id, series, written, last_change, stories) "
        "VALUES (1, '', '2025-09-16', 40, 1)",
    )
    execute_sql(
        database_path, "INSERT INTO told (article_id, edition_id, sentences) VALUES (1, 1, '[]')"
    )
    add_migration(
        "    with op.batch_alter_table('editions', recreate='always') as table:\n"
        "        table.add_column(sa.Column('extra', sa.Text))"
    )
    Storage(database_path).open().dispose()
    assert execute_sql(database_path, "SELECT count(*) FROM told") == [(1,)]
    assert execute_sql(database_path, "SELECT * FROM alembic_version") == [("9000",)]


@pytest.mark.parametrize("fault", ["DELETE FROM outlets", "SELECT * FROM nowhere"])
def test_failed_migration_rolls_back(populated_desk, database_path, add_migration, fault):
    add_migration(f"    op.execute('DROP TABLE furniture')\n    op.execute('{fault}')")
    with pytest.raises(StoreError):
        Storage(database_path).open().dispose()
    assert execute_sql(database_path, "SELECT count(*) FROM outlets") == [(5,)]
    assert execute_sql(
        database_path, "SELECT count(*) FROM sqlite_master WHERE name = 'furniture'"
    ) == [(1,)]


def test_nested_write_rolls_back_with_outer(desk):
    with pytest.raises(KeyError), desk.storage.write():
        desk.settings.set_value("a", 1)
        assert desk.settings.get_value("a") == 1
        raise KeyError
    assert desk.settings.get_value("a") is None


def test_reader_keeps_snapshot(desk, database_path):
    with desk.storage.read() as reader:
        with Storage(database_path).write() as writer:
            write_setting(writer, "a", 1)
        assert read_setting(reader, "a") is None


def test_lock_timeout_error(desk, database_path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_TIMEOUT_SECONDS", 0)
    with (
        Storage(database_path).write(),
        pytest.raises(StoreError, match="locked by another program"),
    ):
        desk.settings.set_value("a", 1)


def test_new_database_and_wal_files_are_private(desk, database_path):
    desk.settings.set_value("a", 1)
    paths = database_path.parent.glob(f"{database_path.name}*")
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o600] * 3


def test_no_statement_needs_sqlite_newer_than_3_34():
    source_paths = Path(migrate.__file__).parent.glob("*.py")
    assert [path.name for path in source_paths if ".returning(" in path.read_text("utf-8")] == []
