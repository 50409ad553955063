"""User-defined equivalent names: of outlets, and of people, parties and places in the text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.model import Article
from newsmerge.services.settings import Settings
from newsmerge.storage.database import Storage
from newsmerge.storage.outlets import Outlet, OutletNames, split_outlet
from newsmerge.type_checks import check_argument_types


class Outlets:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    @check_argument_types
    def merge(self, name: str, *others: str) -> None:
        """Count the outlets `others` as one, shown as `name`.

        Raises:
            UsageError: `name` is empty.
            NotFoundError: One of `others` is not an outlet.
        """
        if not name.strip():
            raise UsageError("An outlet's name cannot be empty.")
        with self._storage.write() as connection:
            OutletNames(connection).merge(name.strip(), others)

    @check_argument_types
    def split(self, name: str) -> None:
        """Detach `name` from its outlet, or all other names if it is the main name."""
        with self._storage.write() as connection:
            split_outlet(connection, name)

    def apply_main_names(self, articles: Iterable[Article]) -> list[Article]:
        """Return unstored articles with each outlet replaced by its main name."""
        with self._storage.read() as connection:
            names = OutletNames(connection)
        return [
            replace(article, source=article.source and names.get_main_name(article.source))
            for article in articles
        ]

    def resolve_name(self, name: str) -> str:
        """Return the main name of the outlet `name`, or raise `NotFoundError`."""
        with self._storage.read() as connection:
            names = OutletNames(connection)
        names.get_id(name)
        return names.get_main_name(name)

    def list(self) -> Sequence[Outlet]:
        """Return the outlets by descending article count."""
        with self._storage.read() as connection:
            return OutletNames(connection).list_outlets()


class Aliases:
    """Groups of equivalent names. They are stored as typed, as normalization may change."""

    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def add(self, *names: str) -> Sequence[str]:
        """Make `names` equivalent, join any groups that have them, and return the whole group.

        Raises:
            UsageError: There are fewer than two distinct names.
        """
        keys = set(map(normalize_text, names))
        if "" in keys or len(keys) < 2:
            raise UsageError("Give two or more names that differ by more than their spelling.")
        with self._storage.write():
            groups = self.list()
            joined_groups = [
                group for group in groups if not keys.isdisjoint(map(normalize_text, group))
            ]
            spellings: dict[str, str] = {}
            for name in (*(name for group in joined_groups for name in group), *names):
                spellings.setdefault(normalize_text(name), " ".join(name.split()))
            group = [*spellings.values()]
            self._settings.set_value(
                "aliases",
                [
                    *(other_group for other_group in groups if other_group not in joined_groups),
                    group,
                ],
            )
        return group

    @check_argument_types
    def remove(self, name: str) -> None:
        """Remove `name` from its group, and delete a group that is left with one name."""
        with self._storage.write():
            groups = self.list()
            new_groups = [
                [member for member in group if normalize_text(member) != normalize_text(name)]
                for group in groups
            ]
            if new_groups == groups:
                raise NotFoundError(f"{name} is not among this desk's own aliases.")
            self._settings.set_value(
                "aliases", [group for group in new_groups if len(group) > 1] or None
            )

    def list(self) -> Sequence[Sequence[str]]:
        return self._settings.get_value("aliases") or []
