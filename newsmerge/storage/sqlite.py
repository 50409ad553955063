"""SQLite-specific operations: connections, locks, error codes and the full-text index.

SQLite 3.34 is supported, so no statement may use RETURNING.
"""

import json
import os
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DBAPIError

from newsmerge.errors import StoreError, UsageError

APPLICATION_ID = int.from_bytes(b"NwMg")
MIN_SQLITE_VERSION = (3, 34)
LOCK_TIMEOUT_SECONDS = 1800.0
FILE_SUFFIXES = ("-wal", "-shm", "")

# SQLite cannot be interrupted while it waits, so it waits in short intervals and Ctrl-C works.
_BUSY_TIMEOUT_SECONDS = 0.5
_MIN_FREE_BYTES = 65536

_DAMAGED = "is damaged. Restore a backup, or move the file away and ingest again"
_READ_ONLY = "cannot be written: the file or its directory is read-only"
_CAUSE_BY_CODE = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Try again when that has finished",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space and run this again",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: it is not a file, or its directory is read-only",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: f"is not a newsmerge database, or {_DAMAGED}",
}
DISK_FULL_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
UNWRITABLE_CODES = (*DISK_FULL_CODES, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


def get_error_code(error: BaseException) -> int:
    """Return the primary SQLite result code of a driver or SQLAlchemy error."""
    return getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF


def _is_disk_full(path: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(path.parent).free < _MIN_FREE_BYTES
    return False


@contextmanager
def translate_errors(path: Path) -> Iterator[None]:
    """Convert driver errors into `StoreError`."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        code = get_error_code(error)
        if code in UNWRITABLE_CODES and _is_disk_full(path):
            code = sqlite3.SQLITE_FULL
        # The driver quotes the whole of a value that it cannot decode.
        detail = str(getattr(error, "orig", error)).partition(" with text ")[0]
        cause = _CAUSE_BY_CODE.get(code, f"may be damaged: {detail}")
        raise StoreError(f"{path} {cause}.") from error
    except UnicodeEncodeError as error:
        raise UsageError(f"{error.object[:80]!r} is not text in this locale.") from error


def execute_with_retry(connection: sqlite3.Connection, statement: str) -> None:
    """Execute `statement`, waiting up to `LOCK_TIMEOUT_SECONDS` for a lock."""
    deadline = time.monotonic() + LOCK_TIMEOUT_SECONDS
    while True:
        try:
            connection.execute(statement).fetchall()
            return
        except sqlite3.OperationalError as error:
            if get_error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _get_driver_connection(connection: Connection) -> sqlite3.Connection:
    driver_connection = connection.connection.driver_connection
    assert isinstance(driver_connection, sqlite3.Connection)
    return driver_connection


def open_uri(path: Path, parameters: str = "") -> sqlite3.Connection:
    """Return a connection in autocommit mode. Nothing is written to the database."""
    connection = sqlite3.connect(
        f"{path.absolute().as_uri()}?{parameters}",
        uri=True,
        timeout=_BUSY_TIMEOUT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        for pragma in ("foreign_keys = ON", "cache_size = -32000", "journal_size_limit = 67108864"):
            execute_with_retry(connection, f"PRAGMA {pragma}")
        execute_with_retry(connection, "PRAGMA schema_version")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def connect(path: Path) -> sqlite3.Connection:
    """Return a connection, which is read-only if the disk is full or the directory read-only."""
    if sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
        raise StoreError(
            f"newsmerge needs SQLite 3.34 or later, and this Python has {sqlite3.sqlite_version}."
        )
    # A reader of a WAL database creates files beside it, unless it is opened as immutable.
    wal_path = Path(f"{path}-wal")
    if path.exists() and not os.access(path.parent, os.W_OK) and not wal_path.exists():
        return open_uri(path, "immutable=1")
    try:
        return open_uri(path)
    except sqlite3.OperationalError as error:
        if get_error_code(error) not in UNWRITABLE_CODES or not path.is_file():
            raise
    # With no room for the shared-memory file, this mode keeps the WAL index on the heap.
    return open_uri(path, "mode=ro&readonly_shm=1" if wal_path.exists() else "immutable=1")


def begin_transaction(connection: Connection, write: bool) -> None:
    """Start a transaction and take its lock now, so that no later statement finds it busy."""
    driver_connection = _get_driver_connection(connection)
    connection.begin()
    execute_with_retry(driver_connection, "BEGIN IMMEDIATE" if write else "BEGIN")
    execute_with_retry(driver_connection, "PRAGMA schema_version")


def read_schema_revision(connection: sqlite3.Connection | Connection, path: Path) -> str | None:
    """Return the schema's revision, or None for an empty file. Refuse another program's file."""
    if isinstance(connection, Connection):
        connection = _get_driver_connection(connection)
    (application_id,) = connection.execute("PRAGMA application_id").fetchone()
    if application_id == APPLICATION_ID:
        return str(connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])
    # SQLite takes a file of one byte for an empty database, and would overwrite it.
    if path.stat().st_size == 1:
        raise StoreError(f"{path} is not a newsmerge database. It was not changed.")
    if application_id or connection.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall():
        raise StoreError(f"{path} is another program's database. It was not changed.")
    return None


def begin_migration(connection: Connection) -> None:
    """Start a write transaction with foreign keys off, so that a table rebuild keeps child rows."""
    for pragma in ("page_size = 8192", "journal_mode = WAL", "foreign_keys = OFF"):
        execute_with_retry(_get_driver_connection(connection), f"PRAGMA {pragma}")
    begin_transaction(connection, write=True)


def commit_migration(connection: Connection, path: Path) -> None:
    if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StoreError(f"{path} cannot be upgraded, as rows would be orphaned. It is unchanged.")
    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.commit()


def insert_row(connection: Connection, table: Table, values: Mapping[str, Any]) -> int:
    """Insert one row, and return its id."""
    return connection.execute(table.insert(), values).lastrowid


def insert_missing_rows(
    connection: Connection, table: Table, rows: Iterable[tuple[int, ...]]
) -> None:
    """Insert rows of integers in column order, except those whose primary key exists."""
    placeholders = ", ".join("?" * len(table.columns))
    statement = f"INSERT OR IGNORE INTO {table.name} VALUES ({placeholders})"
    _get_driver_connection(connection).executemany(statement, rows)


def get_last_used_id(connection: Connection, table: Table) -> int:
    """Return the highest id that an AUTOINCREMENT table has ever had, or 0."""
    query = "SELECT seq FROM sqlite_sequence WHERE name = ?"
    return connection.exec_driver_sql(query, (table.name,)).scalar() or 0


def upsert_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, or overwrite those with the same primary key."""
    if rows:
        statement = insert(table)
        keys = [column.name for column in table.primary_key]
        updates = {name: statement.excluded[name] for name in rows[0] if name not in keys}
        connection.execute(statement.on_conflict_do_update(keys, set_=updates), rows)


def build_in_clause(column: ColumnElement[Any], values: Iterable[int | str]) -> ColumnElement[bool]:
    """Return `column IN values` for any number of values. Bound parameters stop at 32,766."""
    table = func.json_each(json.dumps(list(values), ensure_ascii=False)).table_valued("value")
    return column.in_(select(table.c.value))


def remove_database(path: Path) -> None:
    try:
        for suffix in FILE_SUFFIXES:
            Path(f"{path}{suffix}").unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"{path} cannot be removed: {error.strerror}.") from error


def vacuum_database(connection: Connection) -> None:
    """Return free pages to the file system. This cannot run inside a transaction."""
    execute_with_retry(_get_driver_connection(connection), "VACUUM")


def index_words(connection: Connection, entries: Iterable[tuple[int, bytes]]) -> None:
    # FTS5 starts a new segment whenever the row id decreases.
    _get_driver_connection(connection).executemany(
        "INSERT INTO search (rowid, words) VALUES (?, CAST(? AS TEXT))", sorted(entries)
    )


def unindex_words(connection: Connection, entries: Iterable[tuple[int, bytes]]) -> None:
    """Delete entries. The index stores no text, so it needs the words that were indexed."""
    _get_driver_connection(connection).executemany(
        "INSERT INTO search (search, rowid, words) VALUES ('delete', ?, CAST(? AS TEXT))",
        sorted(entries),
    )


def _quote_word(word: str) -> str:
    stem = word.removesuffix("*")
    return '"' + stem.replace('"', '""') + '"' + word[len(stem) :]


def match_words(
    connection: Connection, groups: Iterable[Iterable[str]], min_row_id: int, max_row_id: int
) -> Iterator[int]:
    """Yield the descending row ids that have a word of every group. A final * marks a prefix."""
    query = " AND ".join(f"({' OR '.join(map(_quote_word, group))})" for group in groups)
    with connection.exec_driver_sql(
        "SELECT rowid FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ? "
        "ORDER BY rowid DESC",
        (query, min_row_id, max_row_id),
    ) as result:
        yield from result.scalars()
