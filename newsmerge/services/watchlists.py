"""Watchlists: saved queries, one for each client or beat."""

from collections.abc import Sequence
from dataclasses import dataclass

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.services.settings import Settings
from newsmerge.storage.database import Storage
from newsmerge.type_checks import check_argument_types

_SETTING_NAME = "watchlists"


@dataclass(frozen=True, slots=True)
class Watchlist:
    name: str
    query: str

    @property
    def key(self) -> str:
        """The name without regard to case and spacing. It identifies the run of editions."""
        return _make_key(self.name)


def _make_key(name: str) -> str:
    return " ".join(name.casefold().split())


class Watchlists:
    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings

    @check_argument_types
    def add(self, name: str, query: str, *, replace: bool = False) -> Watchlist:
        """Save `query` under `name`.

        Args:
            name: The watchlist's name, which is also its digest's title.
            query: A query in the language of `search`.
            replace: Change the query of an existing watchlist, keeping its run of editions.

        Raises:
            UsageError: `name` is empty or taken, or `query` is invalid or looks for nothing.
            NotFoundError: `query` names an unknown outlet.
        """
        from newsmerge.services.query import load_topic_query

        if not (isinstance(name, str) and name.strip() and isinstance(query, str)):
            raise UsageError(f"A watchlist needs a name and a query, not {name!r} and {query!r}.")
        load_topic_query(self._storage, self._settings, query)
        watchlist = Watchlist(" ".join(name.split()), query.strip())
        with self._storage.write():
            by_key = {saved.key: saved for saved in self.list()}
            if not replace and by_key.get(watchlist.key, watchlist).query != watchlist.query:
                raise UsageError(
                    f"The watchlist {watchlist.name} exists, with the query "
                    f"{by_key[watchlist.key].query!r}. Give `replace` to change it."
                )
            self._save_watchlists([*(by_key | {watchlist.key: watchlist}).values()])
        return watchlist

    @check_argument_types
    def get(self, name: str) -> Watchlist:
        """Return the watchlist `name`, or raise `NotFoundError`."""
        watchlists = self.list()
        for watchlist in watchlists:
            if watchlist.key == _make_key(str(name)):
                return watchlist
        names = ", ".join(watchlist.name for watchlist in watchlists) or "none"
        raise NotFoundError(f"No watchlist is called {name}. Saved watchlists: {names}.")

    @check_argument_types
    def remove(self, name: str) -> Watchlist:
        """Delete and return the watchlist `name`, or raise `NotFoundError`. Its editions stay."""
        with self._storage.write():
            removed = self.get(name)
            self._save_watchlists([watchlist for watchlist in self.list() if watchlist != removed])
        return removed

    def list(self) -> Sequence[Watchlist]:
        """Return the watchlists in the order in which they were added."""
        return [Watchlist(*entry) for entry in self._settings.get_value(_SETTING_NAME) or ()]

    def _save_watchlists(self, watchlists: Sequence[Watchlist]) -> None:
        entries = [[watchlist.name, watchlist.query] for watchlist in watchlists]
        self._settings.set_value(_SETTING_NAME, entries or None)
