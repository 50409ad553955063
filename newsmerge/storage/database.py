"""The database handle and its transactions."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from newsmerge.errors import StoreError

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine


class _WriteTransaction(threading.local):
    connection: Connection | None = None
    is_derived = False


class Storage:
    """One database file. Any thread may use it.

    The first transaction creates or upgrades the file. SQLAlchemy is imported only then, so
    commands that need no database start quickly.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).absolute()
        self._transaction = _WriteTransaction()
        self._engine: Engine | None = None
        self._is_temporary_copy = False
        self._open_lock = threading.Lock()

    @property
    def exists(self) -> bool:
        return self.path.exists()

    def open(self) -> Engine:
        """Create or upgrade the database, unless it is open already."""
        with self._open_lock:
            if self._engine is None:
                from newsmerge.storage.migrate import open_database
                from newsmerge.storage.sqlite import translate_errors

                with translate_errors(self.path):
                    self._engine, self._is_temporary_copy = open_database(self.path)
                weakref.finalize(self, self._engine.dispose)
            return self._engine

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        from newsmerge.storage.sqlite import translate_errors

        with translate_errors(self.path), self.open().connect() as connection:
            yield connection

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Yield a consistent snapshot, or the enclosing `write` transaction."""
        from newsmerge.storage.sqlite import begin_transaction

        if self._transaction.connection is not None:
            yield self._transaction.connection
            return
        with self._connect() as connection:
            begin_transaction(connection, write=False)
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yield a write transaction, after waiting for other writers. A nested call joins it."""
        from newsmerge.storage.sqlite import begin_transaction

        if self._transaction.connection is not None:
            yield self._transaction.connection
            return
        with self._connect() as connection:
            if self._is_temporary_copy and not self._transaction.is_derived:
                raise StoreError(
                    f"{self.path} cannot be written: it is read-only, or the disk is full."
                )
            begin_transaction(connection, write=True)
            self._transaction.connection = connection
            try:
                yield connection
                connection.commit()
            finally:
                self._transaction.connection = None

    @contextmanager
    def allow_derived_writes(self) -> Iterator[None]:
        """Mark the block's writes as recomputable, so they may go to a temporary copy.

        An old database that cannot be written is read from such a copy, which is upgraded.
        """
        self._transaction.is_derived = True
        try:
            yield
        finally:
            self._transaction.is_derived = False

    def vacuum(self) -> None:
        """Return free pages to the file system."""
        from newsmerge.storage.sqlite import vacuum_database

        with self._connect() as connection:
            vacuum_database(connection)

    def close(self) -> None:
        if self._engine is not None:
            self._engine.dispose()
