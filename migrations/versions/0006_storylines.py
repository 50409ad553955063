"""Storylines. The first command that reads stories afterwards links the existing ones."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "storylines",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("merged_into", sa.Integer, sa.ForeignKey("storylines.id"), index=True),
        sqlite_autoincrement=True,
    )
    op.add_column("stories", sa.Column("storyline_id", sa.Integer))
    op.create_index("ix_stories_storyline_id", "stories", ["storyline_id"])
