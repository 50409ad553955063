"""Outlets, and the groups of names that stand for one outlet."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from sqlalchemy import Connection, func, or_, select, update

from newsmerge.errors import NotFoundError
from newsmerge.storage.outlet_identity import OutletIdentity, find_shared_name, get_outlet_site
from newsmerge.storage.schema import articles, outlets
from newsmerge.storage.sqlite import insert_row

MAX_COMPARED_OUTLETS = 50


@dataclass(frozen=True, slots=True)
class Outlet:
    name: str
    other_names: list[str]
    articles: int


def _fold_name(name: str) -> str:
    return " ".join(name.casefold().split())


class OutletNames:
    """The outlets as one transaction sees them. Case and spacing never create a second outlet."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        rows = connection.execute(select(outlets).order_by(outlets.c.id)).all()
        self._id_by_name: dict[str, int] = {_fold_name(row.name): row.id for row in rows}
        self._identities = {row.id: OutletIdentity(row.name, row.site) for row in rows}
        self._main_ids: dict[int, int] = {row.id: row.merged_into or row.id for row in rows}

    def _get_name(self, outlet_id: int) -> str:
        return self._identities[outlet_id].name

    def get_main_name(self, name: str) -> str:
        """Return the name that `name` was merged into, or else `name`."""
        outlet_id = self._id_by_name.get(_fold_name(name))
        return name if outlet_id is None else self._get_name(self._main_ids[outlet_id])

    def get_id(self, name: str) -> int:
        """Return the id of a stored name, or raise NotFoundError."""
        if (outlet_id := self._id_by_name.get(_fold_name(name))) is not None:
            return outlet_id
        matches = get_close_matches(_fold_name(name), self._id_by_name)
        similar = " or ".join(self._get_name(self._id_by_name[match]) for match in matches)
        hint = f"Did you mean {similar}?" if similar else "`newsmerge outlets` lists them."
        raise NotFoundError(f"No outlet is called {name}. {hint}")

    def get_group_ids(self, names: Iterable[str]) -> list[int]:
        """Return the ids of all names of these outlets."""
        main_ids = {self._main_ids[self.get_id(name)] for name in names}
        return [outlet_id for outlet_id, main_id in self._main_ids.items() if main_id in main_ids]

    def list_outlets(self) -> list[Outlet]:
        """Return the outlets by descending article count."""
        query = select(articles.c.outlet_id, func.count()).group_by(articles.c.outlet_id)
        article_counts = dict(self._connection.execute(query).all())
        groups: defaultdict[int, list[int]] = defaultdict(list)
        for outlet_id, main_id in self._main_ids.items():
            groups[main_id].append(outlet_id)
        result = [
            Outlet(
                self._get_name(main_id),
                [self._get_name(outlet_id) for outlet_id in ids if outlet_id != main_id],
                sum(article_counts.get(outlet_id, 0) for outlet_id in ids),
            )
            for main_id, ids in groups.items()
        ]
        return sorted(result, key=lambda outlet: (-outlet.articles, outlet.name))

    def register_name(self, name: str, url: str | None) -> int:
        """Return the id of an article's outlet. A new name joins the outlet that it stands for.

        Only a new name is matched, so `split_outlet` is permanent.
        """
        if (outlet_id := self._id_by_name.get(_fold_name(name))) is not None:
            return outlet_id
        identity = OutletIdentity(name, get_outlet_site(url))
        candidate_ids = [
            candidate_id
            for key in filter(None, (identity.site, identity.key))
            for candidate_id in self._ids_by_key[key][:MAX_COMPARED_OUTLETS]
        ]
        outlet_id = self._insert_outlet(identity)
        for candidate_id in candidate_ids:
            candidate = self._identities[candidate_id]
            if shared_name := find_shared_name(candidate, identity):
                main_id = self._main_ids[candidate_id]
                # An outlet that was merged already keeps its main name.
                if main_id != candidate_id or shared_name == candidate.name:
                    shared_name = self._get_name(main_id)
                self.merge(shared_name, [candidate.name, name], identity.site)
                break
        return outlet_id

    def merge(self, name: str, other_names: Iterable[str], site: str | None = None) -> None:
        """Make `name`, which may be new, the main name of all these outlets."""
        member_ids = self.get_group_ids(other_names)
        main_id = self._id_by_name.get(_fold_name(name)) or self._insert_outlet(
            OutletIdentity(name, site)
        )
        member_ids += self.get_group_ids([name])
        self._main_ids |= dict.fromkeys(member_ids, main_id)
        members = update(outlets).where(outlets.c.id.in_(member_ids))
        self._connection.execute(members.values(merged_into=main_id))
        main = update(outlets).where(outlets.c.id == main_id)
        self._connection.execute(main.values(merged_into=None, name=name))

    @cached_property
    def _ids_by_key(self) -> defaultdict[str, list[int]]:
        """Outlet ids by site and by consonant key."""
        index: defaultdict[str, list[int]] = defaultdict(list)
        for outlet_id, identity in self._identities.items():
            for key in filter(None, (identity.site, identity.key)):
                index[key].append(outlet_id)
        return index

    def _insert_outlet(self, identity: OutletIdentity) -> int:
        values = {"name": identity.name, "site": identity.site}
        outlet_id = insert_row(self._connection, outlets, values)
        for key in filter(None, (identity.site, identity.key)):
            self._ids_by_key[key].append(outlet_id)
        self._id_by_name[_fold_name(identity.name)] = self._main_ids[outlet_id] = outlet_id
        self._identities[outlet_id] = identity
        return outlet_id


def split_outlet(connection: Connection, name: str) -> None:
    """Detach one name from its group, or all names if `name` is the main name."""
    outlet_id = OutletNames(connection).get_id(name)
    is_detached = or_(outlets.c.id == outlet_id, outlets.c.merged_into == outlet_id)
    connection.execute(update(outlets).where(is_detached).values(merged_into=None))
