"""Whole editions, deliveries, and a random id for the database."""

import json
import uuid

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("editions", sa.Column("series_start", sa.BigInteger))
    op.add_column("editions", sa.Column("labels", sa.Text, nullable=False, server_default="hi"))
    op.add_column("editions", sa.Column("document", sa.LargeBinary))
    op.add_column("told", sa.Column("printed", sa.JSON))
    op.add_column("told", sa.Column("title", sa.Text))
    op.add_column("told", sa.Column("summary", sa.Text))
    op.create_table(
        "deliveries",
        sa.Column("digest_key", sa.Text, primary_key=True),
        sa.Column("recipient_key", sa.Text, primary_key=True),
        sa.Column(
            "edition_id", sa.Integer, sa.ForeignKey("editions.id", ondelete="CASCADE"), index=True
        ),
        sa.Column("sent_count", sa.Integer, nullable=False),
        sa.Column("is_complete", sa.Boolean, nullable=False),
        sa.Column("locked_until", sa.BigInteger, nullable=False),
    )
    statement = sa.text("INSERT INTO settings (name, value) VALUES ('database_id', :value)")
    op.execute(statement.bindparams(value=json.dumps(str(uuid.uuid4()))))
