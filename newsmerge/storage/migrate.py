"""Create a database, or upgrade it to the current schema. Alembic is imported only if needed."""

import os
import shutil
import sqlite3
import stat
import tempfile
import weakref
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Connection, Engine, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from newsmerge.atomic_files import PRIVATE_MODE
from newsmerge.errors import StoreError
from newsmerge.resources import get_bundled_directory
from newsmerge.storage import sqlite
from newsmerge.storage.backup import copy_database

MIGRATIONS_DIRECTORY = get_bundled_directory("migrations")

_FIRST_PRIVATE_REVISION = "0005"


def list_revisions() -> list[str]:
    """Return the schema revisions, oldest first. A migration's file name starts with its own."""
    return sorted(file.name[:4] for file in (MIGRATIONS_DIRECTORY / "versions").glob("[0-9]*.py"))


def open_database(path: Path) -> tuple[Engine, bool]:
    """Create or upgrade the database. Return an engine, and whether it is on a temporary copy."""
    _create_private_file(path)
    engine = _create_engine(lambda: sqlite.connect(path))
    try:
        _apply_migrations(engine, path)
    except BaseException as error:
        engine.dispose()
        is_driver_error = isinstance(error, DBAPIError | sqlite3.Error)
        if is_driver_error and sqlite.get_error_code(error) in sqlite.UNWRITABLE_CODES:
            with suppress(OSError, DBAPIError, sqlite3.Error):
                if upgraded_copy := _open_upgraded_copy(path):
                    return upgraded_copy, True
        raise
    return engine, False


def _create_engine(connect: Callable[[], sqlite3.Connection]) -> Engine:
    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)


def _create_private_file(path: Path) -> None:
    """Create an empty file unless it exists. SQLite gives its WAL files the same mode."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"The directory of {path} cannot be created: {error.strerror}.") from error
    # SQLite reports the cause if this fails.
    with suppress(OSError):
        Path(os.path.realpath(path)).touch(PRIVATE_MODE, exist_ok=False)


def _restrict_default_mode(path: Path) -> None:
    """Make the database private, unless it was shared on purpose by making it writable."""
    for suffix in sqlite.FILE_SUFFIXES:
        file_path = Path(f"{path}{suffix}")
        with suppress(OSError):
            mode = stat.S_IMODE(file_path.stat().st_mode)
            if not mode & (stat.S_IWGRP | stat.S_IWOTH):
                file_path.chmod(mode & stat.S_IRWXU)


def _open_upgraded_copy(path: Path) -> Engine | None:
    """Return an engine on a temporary copy of an old database that cannot be written."""
    with closing(sqlite.connect(path)) as source:
        if sqlite.read_schema_revision(source, path) is None:
            return None
        directory = tempfile.mkdtemp(prefix="newsmerge-")
        copy_path = Path(directory, path.name)
        engine = _create_engine(lambda: sqlite.connect(copy_path))
        weakref.finalize(engine, shutil.rmtree, directory, ignore_errors=True)
        copy_database(source, copy_path)
    _apply_migrations(engine, copy_path)
    return engine


def _find_missing_revisions(connection: Connection, path: Path) -> list[str]:
    revisions, stored_revision = list_revisions(), sqlite.read_schema_revision(connection, path)
    if stored_revision is None:
        return revisions
    if stored_revision not in revisions:
        raise StoreError(
            f"{path} was written by a newer newsmerge (schema {stored_revision}). "
            "It was not changed; upgrade newsmerge to open it."
        )
    return revisions[revisions.index(stored_revision) + 1 :]


def _apply_migrations(engine: Engine, path: Path) -> None:
    """Run all missing migrations in one transaction, so that a failure changes nothing."""
    with engine.connect() as connection:
        sqlite.begin_transaction(connection, write=False)
        if not _find_missing_revisions(connection, path):
            return

    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS_DIRECTORY).replace("%", "%%"))
    try:
        with engine.connect() as connection:
            sqlite.begin_migration(connection)
            # Another process may have upgraded it while this one waited for the lock.
            if missing_revisions := _find_missing_revisions(connection, path):
                config.attributes["connection"] = connection
                command.upgrade(config, missing_revisions[-1])
                sqlite.commit_migration(connection, path)
                if _FIRST_PRIVATE_REVISION in missing_revisions:
                    _restrict_default_mode(path)
    finally:
        # These connections have foreign keys off, and must not be used again.
        engine.dispose()
