"""Output files that are replaced atomically, and never at the cost of an unrelated file."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from newsmerge.errors import OutputError

DATABASE = "a database"
TEXT = "a text file"
PRIVATE_MODE = 0o600

_PDF, _ZIP, _IMAGE = "a PDF file", "a zip or Office file", "an image"
_KIND_BY_SIGNATURE = {
    b"SQLite format 3\0": DATABASE,
    b"%PDF-": _PDF,
    b"PK\x03\x04": _ZIP,
    b"\x89PNG": _IMAGE,
    b"\xff\xd8\xff": _IMAGE,
    # UTF-16 text has zero bytes.
    b"\xff\xfe": TEXT,
    b"\xfe\xff": TEXT,
}
_KIND_BY_SUFFIX = {".pdf": _PDF, ".xlsx": _ZIP, ".docx": _ZIP, ".png": _IMAGE}


def detect_file_kind(path: Path) -> str | None:
    """Return a description of the file's content, or None if it is missing or empty."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        header = file.read(1024)
    for signature, kind in _KIND_BY_SIGNATURE.items():
        if header.startswith(signature):
            return kind
    return ("a binary file" if b"\0" in header else TEXT) if header else None


def write_atomically(path: str | Path, data: bytes | Iterable[bytes]) -> None:
    """Write `data` to `path`. On any failure, an existing file keeps its content.

    Raises:
        OutputError: The file cannot be written, or is a database or another kind of file.
    """
    with replace_atomically(path) as temporary_path, temporary_path.open("wb") as file:
        file.writelines([data] if isinstance(data, bytes) else data)


@contextmanager
def replace_atomically(path: str | Path, is_backup: bool = False) -> Iterator[Path]:
    """Yield an empty file, which replaces `path` if the block raises no exception.

    With `is_backup`, the file is private to its owner, and may replace a database.
    """
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            # A pipe or a device, such as /dev/stdout, can be written to but not replaced.
            yield target
        else:
            yield from _replace_file(Path(os.path.realpath(target)), is_backup)
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _replace_file(target: Path, is_backup: bool) -> Iterator[Path]:
    old_kind = detect_file_kind(target)
    if _is_database_journal(target):
        raise _build_overwrite_error(target, "part of a database")
    if old_kind and (old_kind == DATABASE) != is_backup:
        raise _build_overwrite_error(target, old_kind)
    # Not tempfile: its files are private, and a published page must follow the user's umask.
    temporary_path = target.with_name(f".newsmerge-{secrets.token_hex(6)}.tmp")
    try:
        temporary_path.touch(PRIVATE_MODE if is_backup else 0o666, exist_ok=False)
        if target.exists() and not is_backup:
            shutil.copymode(target, temporary_path)
        yield temporary_path
        new_kind = detect_file_kind(temporary_path) or TEXT
        if old_kind and new_kind not in (old_kind, _KIND_BY_SUFFIX.get(target.suffix.lower())):
            raise _build_overwrite_error(target, old_kind)
        with temporary_path.open("r+b") as file:
            os.fsync(file.fileno())
        temporary_path.replace(target)
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def _is_database_journal(path: Path) -> bool:
    database_name, _, suffix = path.name.rpartition("-")
    is_journal_name = bool(database_name) and suffix in ("wal", "shm", "journal")
    return is_journal_name and path.with_name(database_name).is_file()


def _build_overwrite_error(path: Path, kind: str) -> OutputError:
    return OutputError(f"{path} is {kind}, and was not replaced. Choose another name.")
