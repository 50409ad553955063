"""Store feeds, their processed entries, and each site's crawl state."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import asdict, fields
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, func, select, update

from newsmerge.poll_state import DAY, SeenEntry, SiteState, Subscription
from newsmerge.storage.schema import feed_entries, feeds, sites
from newsmerge.storage.sqlite import build_in_clause, insert_row, upsert_rows

ENTRY_RETENTION = 7 * DAY

_ENTRY_FIELDS = [field.name for field in fields(SeenEntry)]


class PendingPages(NamedTuple):
    page_count: int = 0
    error: str | None = None
    """The error of one of them."""


def load_feeds(connection: Connection) -> list[Subscription]:
    rows = connection.execute(select(feeds).order_by(feeds.c.id))
    return [Subscription(**row._asdict()) for row in rows]


def add_feed(connection: Connection, feed: Subscription) -> int:
    return insert_row(connection, feeds, asdict(feed) | {"id": None})


def save_feeds(
    connection: Connection, subscriptions: Iterable[Subscription], exclude: Iterable[str] = ()
) -> None:
    """Update every column except those in `exclude`."""
    names = {field.name for field in fields(Subscription)}.difference(["id"], exclude)
    rows = [
        {name: getattr(feed, name) for name in names} | {"feed_id": feed.id}
        for feed in subscriptions
    ]
    if rows:
        connection.execute(update(feeds).where(feeds.c.id == bindparam("feed_id")), rows)


def remove_feeds(connection: Connection, ids: Iterable[int]) -> None:
    connection.execute(delete(feeds).where(build_in_clause(feeds.c.id, ids)))


def load_seen_entries(
    connection: Connection, recheck_before: float = 0.0
) -> dict[int, dict[str, SeenEntry]]:
    """Return each feed's entries by identity. `recheck` is loaded only if it is due by then."""
    column = feed_entries.c
    due_recheck = case((column.recheck_at <= recheck_before, column.recheck))
    columns = [due_recheck if name == "recheck" else column[name] for name in _ENTRY_FIELDS]
    entries: dict[int, dict[str, SeenEntry]] = defaultdict(dict)
    query = select(column.feed_id, column.identity, *columns)
    for feed_id, identity, *values in connection.execute(query):
        entries[feed_id][identity] = SeenEntry(*values)
    return entries


def save_seen_entries(
    connection: Connection, entries_by_feed: Mapping[int, Mapping[str, SeenEntry]], now: float
) -> None:
    rows = [
        {name: getattr(state, name) for name in _ENTRY_FIELDS}
        | {"feed_id": feed_id, "identity": identity, "handled": now}
        for feed_id, entries in entries_by_feed.items()
        for identity, state in entries.items()
    ]
    upsert_rows(connection, feed_entries, rows)


def delete_stale_entries(
    connection: Connection, identities_by_feed: Mapping[int, Set[str]], now: float
) -> None:
    """Delete the entries older than `ENTRY_RETENTION` that their feed no longer lists."""
    column = feed_entries.c
    query = select(column.feed_id, column.identity).where(column.handled < now - ENTRY_RETENTION)
    rows = [
        {"feed": feed_id, "entry": identity}
        for feed_id, identity in connection.execute(query)
        if feed_id in identities_by_feed and identity not in identities_by_feed[feed_id]
    ]
    if rows:
        conditions = (column.feed_id == bindparam("feed"), column.identity == bindparam("entry"))
        connection.execute(delete(feed_entries).where(*conditions), rows)


def count_pending_pages(connection: Connection) -> dict[int, PendingPages]:
    """Return the number of each feed's teasers whose page has not been fetched."""
    column = feed_entries.c
    is_teaser = column.pending["teaser"].as_boolean() | column.error.is_not(None)
    query = select(column.feed_id, func.count(), func.max(column.error))
    query = query.where(column.pending.is_not(None), is_teaser).group_by(column.feed_id)
    rows = connection.execute(query)
    return {feed_id: PendingPages(count, error) for feed_id, count, error in rows}


def load_sites(connection: Connection) -> dict[str, SiteState]:
    return {row.name: SiteState(*row) for row in connection.execute(select(sites))}


def save_sites(connection: Connection, states: Iterable[SiteState], now: float) -> None:
    """Store `states`, and delete the expired ones."""
    connection.execute(
        delete(sites).where(sites.c.robots_read < now - DAY, sites.c.paused_until < now)
    )
    upsert_rows(connection, sites, [asdict(state) for state in states])
