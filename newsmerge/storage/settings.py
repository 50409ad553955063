"""Named JSON values that belong to one database."""

from typing import Any

from sqlalchemy import Connection, delete, select

from newsmerge.storage.schema import settings
from newsmerge.storage.sqlite import upsert_rows


def read_setting(connection: Connection, name: str) -> Any:
    return connection.scalar(select(settings.c.value).where(settings.c.name == name))


def write_setting(connection: Connection, name: str, value: Any) -> None:
    """Store a JSON value. None deletes the setting."""
    if value is None:
        connection.execute(delete(settings).where(settings.c.name == name))
    else:
        upsert_rows(connection, settings, [{"name": name, "value": value}])
