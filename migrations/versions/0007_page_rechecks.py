"""Each feed's newest item, and the schedule on which pages are checked for corrections."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("feeds", sa.Column("newest_item_at", sa.Float))
    op.add_column("feeds", sa.Column("newest_item_title", sa.Text))
    op.add_column("feeds", sa.Column("item_interval", sa.Float))
    op.add_column("feed_entries", sa.Column("recheck_at", sa.Float))
    op.add_column("feed_entries", sa.Column("recheck", sa.JSON))
    # Without validators, the next poll reads each feed and finds its newest item.
    op.execute("UPDATE feeds SET etag = NULL, last_modified = NULL")
