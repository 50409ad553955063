"""Lookup keys, removed articles, outlets' sites, and articles' ids, times and categories."""

import sqlalchemy as sa
from alembic import op

from newsmerge.storage.outlet_identity import get_outlet_site

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for name in ("category", "guid", "updated", "alternate_text", "alternate_reason"):
        op.add_column("articles", sa.Column(name, sa.Text))
    op.add_column("articles", sa.Column("revised", sa.BigInteger))
    op.add_column("outlets", sa.Column("site", sa.Text))
    # The first ingest fills it.
    op.create_table(
        "article_keys",
        sa.Column("key", sa.BigInteger, primary_key=True),
        sa.Column("article_id", sa.Integer, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "removed_articles",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("moment", sa.BigInteger, nullable=False),
        sa.Column("versions", sa.JSON, nullable=False),
    )
    connection = op.get_bind()
    first_urls = connection.exec_driver_sql(
        "SELECT id, (SELECT url FROM articles WHERE outlet_id = outlets.id LIMIT 1) FROM outlets"
    )
    for outlet_id, url in first_urls.all():
        site = get_outlet_site(url)
        connection.exec_driver_sql("UPDATE outlets SET site = ? WHERE id = ?", (site, outlet_id))
