"""Hashes of the lines that outlets repeat across articles."""

from sqlalchemy import Connection, delete, select

from newsmerge.nlp.boilerplate.repeated_lines import learn_boilerplate
from newsmerge.storage.database import Storage
from newsmerge.storage.schema import articles, furniture
from newsmerge.storage.settings import read_setting, write_setting
from newsmerge.storage.sqlite import upsert_rows

_PROGRESS_SETTING = "furniture_learned_to"
_BATCH_SIZE = 10_000
_CONTEXT_ARTICLE_COUNT = 1_500
_MAX_STORED_LINES = 30_000


def load_boilerplate_hashes(connection: Connection) -> frozenset[int]:
    return frozenset(connection.scalars(select(furniture.c.line_print)))


def update_boilerplate(storage: Storage) -> None:
    """Learn from the unprocessed articles, together with those stored just before them."""
    query = select(articles.c.change, articles.c.day, articles.c.line_prints)
    while True:
        with storage.read() as connection:
            last_change = read_setting(connection, _PROGRESS_SETTING) or 0
            new_rows = connection.execute(
                query.where(articles.c.change > last_change)
                .order_by(articles.c.change)
                .limit(_BATCH_SIZE)
            ).all()
            if not new_rows:
                return
            previous_query = query.where(articles.c.change <= last_change).order_by(
                articles.c.change.desc()
            )
            previous_rows = connection.execute(previous_query.limit(_CONTEXT_ARTICLE_COUNT)).all()
        line_hashes = learn_boilerplate(
            row.line_prints for row in (*reversed(previous_rows), *new_rows)
        )
        day = max(row.day for row in (*previous_rows, *new_rows))
        with storage.write() as connection:
            upsert_rows(
                connection,
                furniture,
                [{"line_print": line_hash, "last_seen": day} for line_hash in line_hashes],
            )
            newest_first = select(furniture.c.line_print).order_by(furniture.c.last_seen.desc())
            is_stale = furniture.c.line_print.in_(newest_first.offset(_MAX_STORED_LINES))
            connection.execute(delete(furniture).where(is_stale))
            write_setting(connection, _PROGRESS_SETTING, new_rows[-1].change)
