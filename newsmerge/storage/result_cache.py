"""A disposable key-value file beside the database, for results that can be computed again.

It is a separate file so that it never waits for the database's write lock, and is not part of a
backup. Any failure, such as a read-only directory or a full disk, counts as a cache miss.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

MAX_CACHE_BYTES = 256_000_000

_BUSY_TIMEOUT_SECONDS = 1.0
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class ResultCache:
    def __init__(self, database_path: Path) -> None:
        self.path = Path(f"{database_path}-cache")

    def read_values(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Return the stored values of those `keys` that have one."""
        values: dict[bytes, bytes] = {}
        if keys and self.path.exists():
            with self._ignore_errors(), closing(self._open_connection()) as connection:
                query = "SELECT key, value FROM results WHERE key = ?"
                values = dict(row for key in keys for row in connection.execute(query, (key,)))
        return values

    def write_values(self, values: Mapping[bytes, bytes]) -> None:
        """Store `values`, and delete the older half of the entries if the file is too large."""
        if not values:
            return
        with self._ignore_errors():
            self.path.touch(0o600)
            with closing(self._open_connection()) as connection, connection:
                connection.execute("PRAGMA auto_vacuum = FULL")
                connection.execute(
                    "CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value BLOB)"
                )
                if self.path.stat().st_size > MAX_CACHE_BYTES:
                    connection.execute(
                        "DELETE FROM results WHERE rowid <= (SELECT avg(rowid) FROM results)"
                    )
                connection.executemany("REPLACE INTO results VALUES (?, ?)", values.items())

    def clear(self) -> None:
        """Delete the file, so that no removed article's text stays in it."""
        with suppress(OSError):
            self.path.unlink()

    def _open_connection(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, timeout=_BUSY_TIMEOUT_SECONDS)

    @contextmanager
    def _ignore_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) in _DAMAGE_CODES:
                self.clear()
