"""Load the shipped or custom word vectors, once per process."""

from functools import cache, lru_cache
from pathlib import Path

from newsmerge.errors import InputError, UsageError
from newsmerge.lang.vectors.table import WordVectors
from newsmerge.lang.vectors.vector_files import SHIPPED_VECTORS_DIRECTORY, read_vector_directory

LANGUAGES = ("hi", "ar")


def load_vectors(lang: str = "hi", path: Path | None = None) -> WordVectors:
    """Load the vectors at `path`: a newsmerge vector directory, or a word2vec or fastText file."""
    if lang not in LANGUAGES:
        raise UsageError(f"no such language: {lang!r} (choose from {', '.join(LANGUAGES)})")
    if path is None:
        return _load_shipped(lang)
    try:
        modified_time = Path(path).stat().st_mtime_ns
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    return _load_custom(lang, Path(path).absolute(), modified_time)


@cache
def _load_shipped(lang: str) -> WordVectors:
    return read_vector_directory(SHIPPED_VECTORS_DIRECTORY / lang)


@lru_cache(maxsize=2)
def _load_custom(lang: str, path: Path, modified_time: int) -> WordVectors:
    """Load `path`. `modified_time` is part of the cache key, so retrained vectors reload."""
    if not path.is_dir():
        from newsmerge.lang.vectors.external_formats import read_vector_file

        return read_vector_file(path, lang, _load_shipped(lang).counts)
    vectors = read_vector_directory(path)
    if vectors.lang != lang:
        raise UsageError(f"{path} holds vectors for --lang {vectors.lang}, not {lang}")
    return vectors
