"""Read a file, standard input or response body as a decompressed, bounded stream."""

import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from gzip import BadGzipFile, GzipFile
from io import BufferedReader, RawIOBase
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any

import webencodings

from newsmerge.errors import InputError
from newsmerge.ingestion import limits

_CHUNK_SIZE = 256 * 1024
_GZIP_SIGNATURE = b"\x1f\x8b"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def decode_text(data: bytes) -> str:
    """Decode UTF-8, or UTF-16 with a byte-order mark. Declared charsets are often wrong."""
    text: str = webencodings.decode(data, "utf-8")[0]
    return text


class InputStream:
    """An input that can be read once. `head` and `head_text` do not consume it."""

    def __init__(self, name: str, chunks: Iterable[bytes]) -> None:
        self.name = name
        self.suffix = get_suffix(name)
        remaining = iter(chunks)
        self.head = next(remaining, b"")
        for _ in range(limits.ARCHIVE_DEPTH):
            if self.head.startswith(_GZIP_SIGNATURE):
                remaining = _decompress_gzip(chain([self.head], remaining))
                self.head = next(remaining, b"")
        if self.head.startswith(_GZIP_SIGNATURE):
            raise InputError(f"gzip streams are nested more than {limits.ARCHIVE_DEPTH} deep")
        self._chunks = chain([self.head], remaining)

    @cached_property
    def head_text(self) -> str:
        return decode_text(self.head).lstrip("\ufeff \t\r\n")

    def read_bytes(self, max_bytes: int, subject: str) -> bytes:
        """Return the content, or raise InputError, naming `subject`, beyond `max_bytes`."""
        data = bytearray()
        for chunk in self._chunks:
            data += chunk
            if len(data) > max_bytes:
                raise InputError(limits.format_size_error(subject, max_bytes))
        return bytes(data)

    def read_text(self, max_bytes: int, subject: str) -> str:
        return decode_text(self.read_bytes(max_bytes, subject))

    def iter_lines(self) -> Iterator[str]:
        """Yield lines with their terminators. Only CR and LF end a line."""
        buffer: list[str] = []
        for text in webencodings.iter_decode(self._chunks, "utf-8")[0]:
            buffer.append(text)
            if "\n" in text or "\r" in text:
                *lines, last_line = _split_lines("".join(buffer))
                yield from lines
                buffer = [last_line]
            elif len(buffer) * _CHUNK_SIZE > limits.DOCUMENT_BYTES:
                raise InputError(limits.format_size_error("a line", limits.DOCUMENT_BYTES))
        yield from filter(None, _split_lines("".join(buffer)))


def _split_lines(text: str) -> list[str]:
    if "\r" in text:
        return _LINE.findall(text)
    *lines, last_line = text.split("\n")
    return [*(line + "\n" for line in lines), last_line]


def iter_chunks(stream: IO[bytes] | GzipFile) -> Iterator[bytes]:
    return iter(partial(stream.read, _CHUNK_SIZE), b"")


class _CountingReader(RawIOBase):
    """A file object over chunks, which counts the bytes read."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._unread = memoryview(b"")
        self.byte_count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._unread = self._unread or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        self.byte_count += size
        return size


def _decompress_gzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    reader, output_size = _CountingReader(chunks), 0
    try:
        for chunk in iter_chunks(GzipFile(fileobj=BufferedReader(reader))):
            output_size += len(chunk)
            if output_size > max(limits.PAGE_BYTES, limits.COMPRESSION_RATIO * reader.byte_count):
                raise InputError(f"expands to more than {limits.COMPRESSION_RATIO} times its size")
            yield chunk
    except (EOFError, BadGzipFile, zlib.error):
        raise InputError("the gzip file is damaged or truncated; download it again") from None


def get_suffix(name: str) -> str:
    """Return the lowercase suffix of `name`, ignoring `.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def get_input_name(path: str | Path) -> str:
    # Under an ASCII locale, a Hindi file name arrives as escaped bytes.
    name = str(path).encode(errors="surrogateescape").decode(errors="replace")
    return "standard input" if name == "-" else name


@contextmanager
def open_input(path: str | Path) -> Iterator[InputStream]:
    """Open `path`, or standard input for `-`. An OSError is raised as InputError."""
    try:
        if str(path) == "-":
            yield InputStream(get_input_name(path), iter_chunks(sys.stdin.buffer))
        else:
            with Path(path).open("rb") as stream:
                yield InputStream(get_input_name(path), iter_chunks(stream))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from None
