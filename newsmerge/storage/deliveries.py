"""The progress of sending each digest to each recipient. No credential is stored."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select, update
from sqlalchemy.dialects.sqlite import insert

from newsmerge.storage.schema import deliveries
from newsmerge.storage.sqlite import build_in_clause


class DeliveryState(NamedTuple):
    sent_count: int
    is_complete: bool
    locked_until: int


def _build_key_clause(digest_key: str, recipient_key: str) -> ColumnElement[bool]:
    return (deliveries.c.digest_key == digest_key) & (deliveries.c.recipient_key == recipient_key)


def add_delivery(
    connection: Connection, digest_key: str, recipient_key: str, edition_id: int | None
) -> DeliveryState:
    """Insert a pending delivery unless it exists, and return its state."""
    values = {"digest_key": digest_key, "recipient_key": recipient_key, "edition_id": edition_id}
    initial = DeliveryState(sent_count=0, is_complete=False, locked_until=0)
    connection.execute(insert(deliveries).on_conflict_do_nothing(), values | initial._asdict())
    query = select(*(deliveries.c[name] for name in DeliveryState._fields))
    row = connection.execute(query.where(_build_key_clause(digest_key, recipient_key))).one()
    return DeliveryState(*row)


def update_delivery(
    connection: Connection, digest_key: str, recipient_key: str, state: DeliveryState
) -> None:
    statement = update(deliveries).where(_build_key_clause(digest_key, recipient_key))
    connection.execute(statement.values(state._asdict()))


def find_pending_deliveries(
    connection: Connection, recipient_keys: Iterable[str]
) -> dict[int, set[str]]:
    """Return, by edition id in ascending order, the recipients that still lack part of it."""
    column = deliveries.c
    query = select(column.edition_id, column.recipient_key).where(
        ~column.is_complete,
        column.edition_id.is_not(None),
        build_in_clause(column.recipient_key, recipient_keys),
    )
    pending: dict[int, set[str]] = {}
    for edition_id, recipient_key in connection.execute(query.order_by(column.edition_id)):
        pending.setdefault(edition_id, set()).add(recipient_key)
    return pending
