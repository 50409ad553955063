"""Copy a database without upgrading it, and check what a backup would overwrite."""

import sqlite3
from contextlib import closing
from pathlib import Path

from newsmerge.atomic_files import DATABASE, detect_file_kind, replace_atomically
from newsmerge.errors import OutputError, StoreError, UsageError
from newsmerge.storage import sqlite

_SAMPLE_SIZE = 20


def copy_database(source: sqlite3.Connection, target_path: Path) -> None:
    """Write a consistent snapshot to an empty file, and verify the copy."""
    with closing(sqlite3.connect(target_path)) as target:
        sqlite.execute_with_retry(source, "BEGIN")
        try:
            sqlite.execute_with_retry(source, "PRAGMA schema_version")
            source.backup(target)
        except sqlite3.Error as error:
            if sqlite.get_error_code(error) in sqlite.DISK_FULL_CODES:
                raise OSError("the disk is full or failing") from error
            raise
        finally:
            source.rollback()
        if target.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise StoreError("The database is damaged, so no backup was made of it.")


def write_backup(source_path: Path, target_path: Path) -> None:
    """Copy the database to `target_path`, which must be new or an earlier backup of it."""
    if target_path.resolve() == source_path.resolve():
        raise UsageError("A backup cannot replace the database itself.")
    if Path(f"{target_path.resolve()}-wal").exists():
        raise UsageError(f"{target_path} is a database in use. Choose another name for the backup.")
    with sqlite.translate_errors(source_path), closing(sqlite.connect(source_path)) as source:
        sqlite.read_schema_revision(source, source_path)
        with replace_atomically(target_path, is_backup=True) as temporary_path:
            is_database = detect_file_kind(target_path) == DATABASE
            if is_database and not _is_earlier_copy(target_path, source):
                raise OutputError(
                    f"{target_path} is a database, but not an earlier backup of {source_path}. "
                    "It was not replaced. Choose another name, or delete it first."
                )
            copy_database(source, temporary_path)


def _read_counters(connection: sqlite3.Connection) -> dict[str, int]:
    """Return the counters that only increase."""
    query = (
        "SELECT name, seq FROM sqlite_sequence UNION SELECT * FROM counts WHERE name = 'changes'"
    )
    return dict(connection.execute(query))


def _is_earlier_copy(path: Path, source: sqlite3.Connection) -> bool:
    id_query = "SELECT value FROM settings WHERE name = 'database_id'"
    sample_query = "SELECT id, fingerprint FROM articles ORDER BY id DESC LIMIT ?"
    try:
        with closing(sqlite.open_uri(path, "immutable=1")) as copy:
            if copy.execute("PRAGMA application_id").fetchone() != (sqlite.APPLICATION_ID,):
                return False
            counters, copy_id = _read_counters(copy), copy.execute(id_query).fetchone()
            sample = copy.execute(sample_query, (_SAMPLE_SIZE,)).fetchall()
    except sqlite3.Error:
        return False
    source_counters = _read_counters(source)
    if any(value > source_counters.get(name, 0) for name, value in counters.items()):
        return False
    if copy_id:
        return bool(copy_id == source.execute(id_query).fetchone())
    # A backup of schema 0003 has no id, so its articles identify it.
    query = "SELECT 1 FROM articles WHERE id = ? AND fingerprint = ?"
    return not sample or any(source.execute(query, row).fetchall() for row in sample)
