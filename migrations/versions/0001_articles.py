"""Outlets, articles and their revisions, stories, settings, furniture, editions and search."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_TRIGGERS = {
    "article_added": ("INSERT ON articles", "articles", "1"),
    "article_removed": ("DELETE ON articles", "articles", "-1"),
    "revision_added": ("INSERT ON revisions", "revisions", "1"),
    "revision_removed": ("DELETE ON revisions", "revisions", "-1"),
    "story_added": ("INSERT ON stories", "stories", "(new.merged_into IS NULL)"),
    "story_removed": ("DELETE ON stories", "stories", "-(old.merged_into IS NULL)"),
    "story_merged": (
        "UPDATE OF merged_into ON stories",
        "stories",
        "(new.merged_into IS NULL) - (old.merged_into IS NULL)",
    ),
}


def _owner(name: str, table: str, primary_key: bool = False, index: bool = True) -> sa.Column[int]:
    link = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, link, nullable=False, primary_key=primary_key, index=index)


def upgrade() -> None:
    op.create_table(
        "outlets",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("merged_into", sa.Integer, sa.ForeignKey("outlets.id")),
    )
    op.create_table(
        "stories",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("merged_into", sa.Integer, sa.ForeignKey("stories.id"), index=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "articles",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("story_id", sa.Integer, sa.ForeignKey("stories.id")),
        sa.Column("former_story_id", sa.Integer),
        sa.Column("outlet_id", sa.Integer, sa.ForeignKey("outlets.id"), index=True),
        sa.Column("moment", sa.BigInteger, nullable=False, index=True),
        sa.Column("day", sa.Date, nullable=False, index=True),
        sa.Column("change", sa.Integer, nullable=False, index=True),
        sa.Column("teaser", sa.Boolean, nullable=False),
        sa.Column("fingerprint", sa.LargeBinary, nullable=False, index=True),
        sa.Column("address", sa.Text, index=True, unique=True),
        sa.Column("published", sa.Text),
        sa.Column("url", sa.Text),
        sa.Column("title", sa.Text),
        sa.Column("line_prints", sa.LargeBinary, nullable=False),
        sa.Column("profile", sa.LargeBinary),
        sa.Column("text", sa.Text, nullable=False),
        sa.Index("ix_articles_story_id", "story_id", "moment"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "revisions",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("article_id", "articles"),
        sa.Column("teaser", sa.Boolean, nullable=False),
        sa.Column("fingerprint", sa.LargeBinary, nullable=False, index=True),
        sa.Column("published", sa.Text),
        sa.Column("title", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.JSON, nullable=False),
    )
    op.create_table(
        "furniture",
        sa.Column("line_print", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("last_seen", sa.Date, nullable=False, index=True),
    )
    op.create_table(
        "editions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("series", sa.Text, nullable=False, index=True),
        sa.Column("written", sa.Text, nullable=False),
        sa.Column("last_change", sa.Integer, nullable=False),
        sa.Column("stories", sa.Integer, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "told",
        _owner("article_id", "articles", primary_key=True, index=False),
        _owner("edition_id", "editions", primary_key=True),
        sa.Column("sentences", sa.JSON, nullable=False),
    )
    counts = op.create_table(
        "counts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Integer, nullable=False),
    )
    names = ("articles", "revisions", "stories", "changes")
    op.bulk_insert(counts, [{"name": name, "value": 0} for name in names])
    for trigger, (event, count, step) in _TRIGGERS.items():
        op.execute(
            f"CREATE TRIGGER {trigger} AFTER {event} BEGIN "
            f"UPDATE counts SET value = value + {step} WHERE name = '{count}'; END"
        )
    # The index is given matching keys. The ascii tokeniser leaves every other script whole.
    op.execute(
        "CREATE VIRTUAL TABLE search USING fts5(words, content='', detail=none, columnsize=0, "
        "tokenize=\"ascii tokenchars '.:-$'\")"
    )
