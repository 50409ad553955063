"""An editor's decisions, and the articles that they were made about."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("made", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False, index=True),
        sa.Column(
            "story_id", sa.Integer, sa.ForeignKey("stories.id", ondelete="SET NULL"), index=True
        ),
        sa.Column("detail", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "anchors",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "decision_id",
            sa.Integer,
            sa.ForeignKey("decisions.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("side", sa.Integer, nullable=False),
        sa.Column("moved_from", sa.Integer),
        sa.Column(
            "article_id", sa.Integer, sa.ForeignKey("articles.id", ondelete="SET NULL"), index=True
        ),
        sa.Column("address", sa.Text, index=True),
        sa.Column("fingerprint", sa.LargeBinary, nullable=False, index=True),
        sa.Column("outlet_id", sa.Integer),
        sa.Column("title", sa.Text),
    )
