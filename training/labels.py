"""The model-labelled pairs and stories of `training/data`, with their text read from the corpus.

The text belongs to its publishers, so the labels hold only pointers. `data/README.md` has the
format.
"""

import gzip
import json
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from newsmerge.errors import InputError
from newsmerge.model import Article

Row = dict[str, Any]

LABELS_DIRECTORY = Path(__file__).parent / "data"

_MIN_OVERLAP_LENGTH = 4
"""Characters that a range must share with a labelled unit to state its facts."""


def load_pair_labels(
    data_directory: str | Path, labels_directory: Path = LABELS_DIRECTORY
) -> list[Row]:
    """Return sentence pairs, each with `a`, `b`, `label` and the `day` of the later article."""
    return _load_pairs(data_directory, labels_directory / "pairs.jsonl")


def load_relatedness_labels(
    data_directory: str | Path, labels_directory: Path = LABELS_DIRECTORY
) -> list[Row]:
    """Return sentence pairs, each with `a`, `b` and a `grade` of relatedness from 0 to 9."""
    return _load_pairs(data_directory, labels_directory / "relatedness.jsonl")


def _load_pairs(data_directory: str | Path, path: Path) -> list[Row]:
    corpus = Corpus(data_directory)
    return [
        {**row, "a": corpus.span(*row["a"]), "b": corpus.span(*row["b"])} for row in read_rows(path)
    ]


def load_digest_labels(
    data_directory: str | Path, labels_directory: Path = LABELS_DIRECTORY
) -> list[Row]:
    """Return stories, each with its `articles` and `units`: spans and the facts that they state."""
    corpus = Corpus(data_directory)
    return [
        {
            "articles": [corpus.article(*pointer) for pointer in row["articles"]],
            "units": [_build_unit(*unit) for unit in row["units"]],
        }
        for row in read_rows(labels_directory / "digests.jsonl")
    ]


def _build_unit(article: int, start: int, end: int, facts: list[int] | None) -> Row:
    is_junk = facts is None
    return {"article": article, "start": start, "end": end, "junk": is_junk, "facts": facts or []}


def build_articles(story: Row) -> list[Article]:
    """Return the articles of a labelled `story`, each with its position as its id."""
    return [
        Article(
            row["text"],
            row["title"],
            row["source"],
            row["url"],
            datetime.fromisoformat(row["published"]) if row["published"] else None,
            id=position,
        )
        for position, row in enumerate(story["articles"])
    ]


def find_facts(story: Row, article: int, start: int, end: int) -> set[int]:
    """Return the facts that the characters from `start` to `end` of `article` state."""
    return {
        fact
        for unit in story["units"]
        if unit["article"] == article
        and min(unit["end"], end) - max(unit["start"], start) >= _MIN_OVERLAP_LENGTH
        for fact in unit["facts"]
    }


def load_brief_labels(data_directory: str | Path) -> list[Row]:
    """Return the stories of `briefs.jsonl` with their articles, and each unit as a dictionary."""
    corpus = Corpus(data_directory)
    unit_fields = ("article", "start", "end", "role", "requires", "facts")
    return [
        {
            **row,
            "articles": [corpus.article(*pointer) for pointer in row["articles"]],
            "units": [dict(zip(unit_fields, unit, strict=True)) for unit in row["units"]],
        }
        for row in read_rows(LABELS_DIRECTORY / "briefs.jsonl")
    ]


def read_rows(path: Path) -> list[Row]:
    """Return the rows of a JSON Lines file, which may be gzipped."""
    return list(map(json.loads, _read_lines(path)))


def _read_lines(path: Path) -> list[bytes]:
    try:
        data = path.read_bytes()
        return (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines()
    except (OSError, EOFError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error


class Corpus:
    """Resolves pointers into the corpus, reading each corpus file once."""

    def __init__(self, data_directory: str | Path) -> None:
        self._lines = cache(lambda name: _read_lines(Path(data_directory, "corpus", name)))

    def article(self, name: str, line: int) -> Row:
        lines = self._lines(name)
        if not 1 <= line <= len(lines):
            raise InputError(f"The labels point to line {line} of {name}, which has no such line.")
        article: Row = json.loads(lines[line - 1])
        return article

    def span(self, name: str, line: int, start: int, end: int, field: str = "text") -> str:
        text: str = self.article(name, line)[field]
        if end > len(text):
            raise InputError(f"The labels point past the end of line {line} of {name}.")
        return text[start:end]
