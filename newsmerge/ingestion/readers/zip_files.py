"""Open zip archives, including Word and Excel files, within the size limit."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from newsmerge.errors import InputError
from newsmerge.ingestion import limits

PASSWORD_ERROR = "the file is protected by a password; save it without one"


@contextmanager
def open_archive(data: bytes) -> Iterator[ZipFile]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            check_expanded_size(get_expanded_size(archive))
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError(PASSWORD_ERROR)
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise InputError("the file is damaged or truncated; save it again") from None


def get_expanded_size(archive: ZipFile) -> int:
    # `zipfile` reads no further than a member's declared size.
    return sum(member.file_size for member in archive.infolist())


def check_expanded_size(size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        raise InputError(limits.format_size_error("the expanded archive", limits.DOCUMENT_BYTES))


def is_workbook(archive: ZipFile) -> bool:
    names = archive.namelist()
    if "mimetype" in names:
        return b"spreadsheet" in archive.read("mimetype")
    return "xl/workbook.xml" in names or "xl/workbook.bin" in names


def is_word_document(archive: ZipFile) -> bool:
    """Check the content types, since Word for the web names its main part `document2.xml`."""
    names = archive.namelist()
    return "word/document.xml" in names or (
        "[Content_Types].xml" in names
        and b"wordprocessingml.document.main" in archive.read("[Content_Types].xml")
    )
