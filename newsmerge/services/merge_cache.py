"""Cache keys and the stored form of merged stories.

A key is the hash of everything on which a merge depends, except for the learned boilerplate. That
set changes with most ingests, so an entry records which of its members the merge looked up.
"""

import hashlib
import os
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, fields, replace
from functools import cache

import msgspec

from newsmerge.model import Article, Story
from newsmerge.resources import PACKAGE_DIRECTORY
from newsmerge.summarization.options import MergeOptions


class RecordingSet(Set[int]):
    """A view of a set that records the result of each membership test."""

    def __init__(self, members: Set[int]) -> None:
        self._members = members
        self.lookups: dict[int, bool] = {}

    def __contains__(self, value: object) -> bool:
        assert isinstance(value, int)
        self.lookups[value] = value in self._members
        return self.lookups[value]

    def __bool__(self) -> bool:
        # An empty set must be consulted too, since it may gain members.
        return True

    def __iter__(self) -> Iterator[int]:
        raise TypeError("Iterating would make a cached merge depend on every member.")

    def __len__(self) -> int:
        return len(self._members)


@dataclass(frozen=True, slots=True)
class _Entry:
    story: Story
    """Without its articles, which the task supplies."""
    article_titles: dict[int, str | None]
    """In the story's order. A merge withholds a title that states a dropped sentence."""
    boilerplate_lookups: dict[int, bool]


def encode_story(story: Story, boilerplate_lookups: dict[int, bool]) -> bytes:
    titles = {article.id: article.title for article in story.articles}
    return msgspec.msgpack.encode(_Entry(replace(story, articles=[]), titles, boilerplate_lookups))


def decode_story(value: bytes, articles: Sequence[Article], learned: Set[int]) -> Story | None:
    """Return the story, or None if `value` is damaged or `learned` would change the merge."""
    try:
        entry = msgspec.msgpack.decode(value, type=_Entry)
    except (msgspec.DecodeError, UnicodeError):
        return None
    if any((line in learned) != result for line, result in entry.boilerplate_lookups.items()):
        return None
    article_by_id = {article.id: article for article in articles}
    for article_id, title in entry.article_titles.items():
        article = article_by_id[article_id]
        entry.story.articles.append(
            article if article.title == title else replace(article, title=title)
        )
    return entry.story


@cache
def _hash_package() -> bytes:
    """Hash the size and modification time of every code, word list and model file."""
    entries = []
    for directory, subdirectories, names in os.walk(PACKAGE_DIRECTORY):
        subdirectories[:] = [name for name in subdirectories if name != "__pycache__"]
        for name in names:
            status = (PACKAGE_DIRECTORY / directory / name).stat()
            entries.append((name, status.st_size, status.st_mtime_ns))
    return hash_values(sorted(entries))


def hash_options(options: MergeOptions) -> bytes:
    """Hash the package and every option but the learned boilerplate."""
    values = {field.name: getattr(options, field.name) for field in fields(options)}
    values["boilerplate"] = sorted(options.boilerplate.marked.items())
    if options.scorer.vectors is not None:
        from newsmerge.lang.vectors import load_vectors

        values["vectors_id"] = load_vectors(options.scorer.lang, options.scorer.vectors).id
    return hash_values(_hash_package(), repr(values))


def hash_values(*values: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).digest()
