"""All tables. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

outlets = Table(
    "outlets",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # Always an outlet that is not itself merged, so one step resolves a name.
    Column("merged_into", ForeignKey("outlets.id")),
    # The host of the outlet's first article. NULL for an aggregator's host.
    Column("site", Text),
)

storylines = Table(
    "storylines",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("merged_into", ForeignKey("storylines.id"), index=True),
    sqlite_autoincrement=True,
)

stories = Table(
    "stories",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("merged_into", ForeignKey("stories.id"), index=True),
    # No foreign key: SQLite can add one only by rebuilding the table. Storylines are never deleted.
    Column("storyline_id", Integer, index=True),
    sqlite_autoincrement=True,
)

# The current revision of each article. Long values come last, so short ones are read cheaply.
articles = Table(
    "articles",
    metadata,
    Column("id", Integer, primary_key=True),
    # NULL until the article is clustered.
    Column("story_id", ForeignKey("stories.id")),
    # The story that an edited article was in, to which it returns if it still belongs.
    Column("former_story_id", Integer),
    Column("outlet_id", ForeignKey("outlets.id"), index=True),
    # Unix time, and the desk's day, under which the article is stored, also if it is undated.
    Column("moment", BigInteger, nullable=False, index=True),
    Column("day", Date, nullable=False, index=True),
    # Increases with every new or revised article. An edition records the last one it covers.
    Column("change", Integer, nullable=False, index=True),
    Column("teaser", Boolean, nullable=False),
    Column("fingerprint", LargeBinary, nullable=False, index=True),
    Column("address", Text, index=True, unique=True),
    # ISO 8601, with the offset that was given.
    Column("published", Text),
    Column("url", Text),
    Column("title", Text),
    Column("line_prints", LargeBinary, nullable=False),
    # The clustering features. NULL for a new article and after a revision.
    Column("profile", LargeBinary),
    Column("text", Text, nullable=False),
    Column("category", Text),
    Column("guid", Text),
    # ISO 8601: the outlet's last edit, if it is known.
    Column("updated", Text),
    # The fields of `model.AlternateText`.
    Column("alternate_text", Text),
    Column("alternate_reason", Text),
    # The Unix time at which the current revision replaced another. NULL if none did.
    Column("revised", BigInteger),
    Index("ix_articles_story_id", "story_id", "moment"),
    sqlite_autoincrement=True,
)

# The versions that are not the current one.
revisions = Table(
    "revisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("teaser", Boolean, nullable=False),
    Column("fingerprint", LargeBinary, nullable=False, index=True),
    Column("published", Text),
    Column("title", Text),
    Column("text", Text, nullable=False),
)

# Hashes of the URLs, ids, headlines and texts of every version, of removed articles too.
article_keys = Table(
    "article_keys",
    metadata,
    Column("key", BigInteger, primary_key=True),
    Column("article_id", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

removed_articles = Table(
    "removed_articles",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("moment", BigInteger, nullable=False),
    Column("versions", JSON, nullable=False),
)

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

# Kept by triggers, so that nothing has to count a large table.
counts = Table(
    "counts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Integer, nullable=False),
)

furniture = Table(
    "furniture",
    metadata,
    Column("line_print", Integer, primary_key=True, autoincrement=False),
    Column("last_seen", Date, nullable=False, index=True),
)

editions = Table(
    "editions",
    metadata,
    Column("id", Integer, primary_key=True),
    # The topic and outlets chosen. Each choice has its own run of editions.
    Column("series", Text, nullable=False, index=True),
    Column("written", Text, nullable=False),
    Column("last_change", Integer, nullable=False),
    Column("stories", Integer, nullable=False),
    # Where the series' first edition began. This and `document` are NULL before schema 0004.
    Column("series_start", BigInteger),
    Column("labels", Text, nullable=False, server_default="hi"),
    # The whole digest, encoded by `digest_codec`.
    Column("document", LargeBinary),
    sqlite_autoincrement=True,
)

# Tied to articles, not stories, so that it holds when stories are merged, split or rebuilt.
told = Table(
    "told",
    metadata,
    Column("article_id", ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "edition_id", ForeignKey("editions.id", ondelete="CASCADE"), primary_key=True, index=True
    ),
    Column("sentences", JSON, nullable=False),
    Column("printed", JSON),
    Column("title", Text),
    Column("summary", Text),
)

deliveries = Table(
    "deliveries",
    metadata,
    # "edition N", or the hash of a digest that was not recorded.
    Column("digest_key", Text, primary_key=True),
    Column("recipient_key", Text, primary_key=True),
    Column("edition_id", ForeignKey("editions.id", ondelete="CASCADE"), index=True),
    Column("sent_count", Integer, nullable=False),
    Column("is_complete", Boolean, nullable=False),
    # Unix time until which one process may send, and no other.
    Column("locked_until", BigInteger, nullable=False),
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("made", Text, nullable=False),
    Column("kind", Text, nullable=False, index=True),
    # The story in which it was made. Used only after a split, or once no anchor is left.
    Column("story_id", ForeignKey("stories.id", ondelete="SET NULL"), index=True),
    Column("detail", JSON, nullable=False),
    sqlite_autoincrement=True,
)

anchors = Table(
    "anchors",
    metadata,
    Column("id", Integer, primary_key=True),
    Column(
        "decision_id", ForeignKey("decisions.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    # In a grouping, the articles of one side stay together, and the sides stay apart.
    Column("side", Integer, nullable=False),
    Column("moved_from", Integer),
    Column("article_id", ForeignKey("articles.id", ondelete="SET NULL"), index=True),
    Column("address", Text, index=True),
    Column("fingerprint", LargeBinary, nullable=False, index=True),
    Column("outlet_id", Integer),
    Column("title", Text),
)

feeds = Table(
    "feeds",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("typed", Text, nullable=False),
    Column("name", Text),
    Column("title", Text),
    Column("health", Text, nullable=False),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("checked", Float),
    Column("succeeded", Float),
    Column("failures", Integer, nullable=False),
    Column("error", Text),
    Column("retry_at", Float, nullable=False),
    Column("newest_item_at", Float),
    Column("newest_item_title", Text),
    Column("item_interval", Float),
    sqlite_autoincrement=True,
)

feed_entries = Table(
    "feed_entries",
    metadata,
    Column("feed_id", ForeignKey("feeds.id", ondelete="CASCADE"), primary_key=True),
    Column("identity", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("pending", JSON(none_as_null=True)),
    Column("attempts", Integer, nullable=False),
    Column("retry_at", Float, nullable=False),
    Column("error", Text),
    Column("handled", Float, nullable=False),
    Column("recheck_at", Float),
    Column("recheck", JSON(none_as_null=True)),
)

sites = Table(
    "sites",
    metadata,
    Column("name", Text, primary_key=True),
    Column("robots", Text, nullable=False),
    Column("robots_read", Float, nullable=False),
    Column("paused_until", Float, nullable=False),
)
