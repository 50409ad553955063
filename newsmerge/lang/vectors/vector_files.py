"""Read and write vector directories, whose arrays are memory-mapped.

about.json     the language, and a fingerprint of the rest
words.txt      one normalised word per line, most frequent first
spellings.txt  each word's usual spelling, or an empty line where that is the key
vectors.npy    int8, a row a word
counts.npy     float32, a row a word: occurrences, and sentences that hold it
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from newsmerge.errors import InputError, OutputError
from newsmerge.lang.vectors.table import Floats, WordCounts, WordVectors
from newsmerge.resources import MODEL_DIRECTORY

SHIPPED_VECTORS_DIRECTORY = MODEL_DIRECTORY / "vectors"
_FILES = frozenset({"about.json", "words.txt", "spellings.txt", "vectors.npy", "counts.npy"})


@dataclass(frozen=True, slots=True)
class Vocabulary:
    keys: list[str]
    """Commonest first."""
    spellings: list[str]
    counts: Floats
    forms: Sequence[tuple[int, str]] = ()
    """Other written forms that show a word's meaning, each with the word's position."""


def _read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def read_vector_directory(directory: Path) -> WordVectors:
    try:
        metadata = json.loads((directory / "about.json").read_text(encoding="utf-8"))
        keys = _read_lines(directory / "words.txt")
        matrix = np.asarray(np.load(directory / "vectors.npy", mmap_mode="r"))
        table = np.asarray(np.load(directory / "counts.npy", mmap_mode="r"))
        if matrix.ndim != 2 or not len(keys) == len(matrix) == len(table):
            raise ValueError("its files differ in length")
        index = dict(zip(keys, range(len(keys)), strict=True))

        def read_spellings() -> list[str]:
            entries = _read_lines(directory / "spellings.txt")
            return [spelling or key for spelling, key in zip(entries, keys, strict=True)]

        counts = WordCounts(index, table)
        return WordVectors(metadata["id"], metadata["lang"], index, matrix, counts, read_spellings)
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise InputError(f"{directory} is not a directory of newsmerge vectors: {error}") from error


def check_writable(directory: Path) -> None:
    """Raise `OutputError` if `directory` exists and holds anything other than vectors."""
    if directory.exists() and not (
        directory.is_dir() and {file.name for file in directory.iterdir()} <= _FILES
    ):
        raise OutputError(f"{directory} exists and holds something other than vectors")


def write_vector_directory(
    directory: Path, lang: str, vocabulary: Vocabulary, rows: Floats
) -> None:
    """Write the vectors, each scaled to the full int8 range since only direction matters."""
    check_writable(directory)
    largest = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12)
    matrix = np.rint(127 * rows / largest).astype(np.int8)
    keys = "".join(f"{key}\n" for key in vocabulary.keys).encode()
    entries = zip(vocabulary.spellings, vocabulary.keys, strict=True)
    spellings = "".join("\n" if spelling == key else f"{spelling}\n" for spelling, key in entries)
    fingerprint = hashlib.sha256(keys + matrix.tobytes() + vocabulary.counts.tobytes())
    metadata = {"id": fingerprint.hexdigest()[:16], "lang": lang}
    try:
        directory.mkdir(parents=True, exist_ok=True)
        # Written last, so that a half-written directory is refused. The others are unlinked, not
        # overwritten, since a running program may have them mapped.
        for name in _FILES:
            (directory / name).unlink(missing_ok=True)
        (directory / "words.txt").write_bytes(keys)
        (directory / "spellings.txt").write_bytes(spellings.encode())
        np.save(directory / "vectors.npy", matrix)
        np.save(directory / "counts.npy", vocabulary.counts)
        (directory / "about.json").write_bytes(f"{json.dumps(metadata)}\n".encode())
    except OSError as error:
        raise OutputError(f"cannot write {directory}: {error.strerror}") from error
