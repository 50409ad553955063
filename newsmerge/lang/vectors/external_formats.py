"""Read vector files in the word2vec text, word2vec binary and fastText formats."""

import gzip
import hashlib
import logging
import re
import shutil
import struct
import tempfile
import zlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from newsmerge.errors import InputError, UsageError
from newsmerge.lang.tokenizers import get_tokenizer
from newsmerge.lang.vectors.table import WordCounts, WordVectors

MAX_WORDS = 500_000
"""These files list the commonest words first, and the rest are not worth their memory."""

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_HEADER = re.compile(rb"(\d+) (\d+)\s*\n")
_TEXT_ROW = re.compile(rb"\S+(?: [-+.\deE]+){2}")
_MAX_DIMENSIONS = 4096
# gensim asserts on the matrix sizes of a truncated fastText model.
_READ_ERRORS = (
    OSError,
    ValueError,
    EOFError,
    NotImplementedError,
    AssertionError,
    struct.error,
    zlib.error,
)


def require_gensim() -> None:
    if not find_spec("gensim"):
        raise UsageError("This needs gensim, which runs on Python 3.11 to 3.13: pip install gensim")
    logging.getLogger("gensim").setLevel(logging.ERROR)


def _load_keyed_vectors(path: Path) -> Any:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        head = file.read(1024)
    if head.startswith(_FASTTEXT_MAGIC):
        if path.suffix != ".gz":
            return load_facebook_vectors(str(path))
        # gensim reads the matrices from the file descriptor, which bypasses decompression.
        with tempfile.TemporaryDirectory() as temp_directory:
            model_path = Path(temp_directory, "model.bin")
            with gzip.open(path) as source, model_path.open("wb") as target:
                shutil.copyfileobj(source, target)
            return load_facebook_vectors(str(model_path))
    header = _HEADER.match(head)
    if not header or not 0 < int(header[2]) <= _MAX_DIMENSIONS:
        raise ValueError(
            "it does not start with the numbers of words and dimensions. A model that gensim "
            "pickled is never opened, as it could run code; export it with save_word2vec_format"
        )
    binary = not _TEXT_ROW.match(head, header.end())
    return KeyedVectors.load_word2vec_format(
        str(path), binary=binary, unicode_errors="replace", limit=MAX_WORDS
    )


def read_vector_file(path: Path, lang: str, counts: WordCounts) -> WordVectors:
    """Read `path`, keeping the first spelling of each word. `counts` supplies the word weights."""
    require_gensim()
    try:
        loaded = _load_keyed_vectors(path)
    except _READ_ERRORS as error:
        raise InputError(f"{path} cannot be read as word2vec or fastText: {error}") from error
    tokenize = get_tokenizer(lang)
    usable = np.isfinite(loaded.vectors).all(axis=1) & loaded.vectors.any(axis=1)
    rows: dict[str, int] = {}
    for row in np.flatnonzero(usable[:MAX_WORDS]).tolist():
        keys = tokenize(loaded.index_to_key[row])
        if len(keys) == 1:
            rows.setdefault(keys[0], row)
    if not any(key in counts.index and not key.isascii() for key in rows):
        raise InputError(f"{path} holds no word of this language (--lang {lang})")
    matrix = loaded.vectors[list(rows.values())]
    spellings = [loaded.index_to_key[row] for row in rows.values()]
    fingerprint = hashlib.sha256("\n".join(rows).encode())
    fingerprint.update(matrix.data)
    index = {key: row for row, key in enumerate(rows)}
    return WordVectors(fingerprint.hexdigest()[:16], lang, index, matrix, counts, lambda: spellings)
