"""An editor's decisions. Each holds the original text, and is anchored to articles.

An anchor follows its article through revisions and from story to story. It also stores the
article's URL key and fingerprint, to recognize an article that is pruned and ingested again.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    delete,
    exists,
    func,
    insert,
    select,
    union_all,
    update,
)

from newsmerge.storage.schema import anchors, articles, decisions, stories
from newsmerge.storage.sqlite import build_in_clause, insert_row

Kind = Literal[
    "pair",
    "version",
    "drop",
    "pin",
    "swap",
    "move",
    "note",
    "title",
    "furniture",
    "grouping",
    "hide",
    "lead",
    "order",
    "summary",
    "length",
    "mute",
    "storyline",
    "section",
    "brief",
    "headline",
]

_CURRENT_STORY_ID = func.coalesce(stories.c.merged_into, stories.c.id)
_IS_UNANCHORED = ~exists().where(anchors.c.decision_id == decisions.c.id)


@dataclass(frozen=True, slots=True)
class Decision:
    id: int
    made: datetime
    kind: Kind
    story: int | None
    detail: Mapping[str, Any]


class Anchor(NamedTuple):
    """An anchor whose article is in the archive, and that article's story now."""

    decision: int
    side: int
    article: int
    story: int | None
    moved_from: int | None
    id: int


def add_decision(
    connection: Connection,
    kind: Kind,
    detail: Mapping[str, Any],
    story: int | None = None,
    sides: Sequence[Iterable[int]] = (),
    moved_from: Mapping[int, int | None] | None = None,
) -> Decision:
    """Store a decision. `sides` are groups of article ids; only a grouping has several."""
    made = datetime.now(UTC).replace(microsecond=0)
    values = {"made": made.isoformat(), "kind": kind, "story_id": story, "detail": detail}
    decision_id = insert_row(connection, decisions, values)
    side_by_article = {article: side for side, members in enumerate(sides) for article in members}
    column = articles.c
    identities = select(
        column.id.label("article_id"),
        column.address,
        column.fingerprint,
        column.outlet_id,
        column.title,
    ).where(build_in_clause(column.id, side_by_article))
    rows = [
        dict(
            identity,
            decision_id=decision_id,
            side=side_by_article[identity["article_id"]],
            moved_from=(moved_from or {}).get(identity["article_id"]),
        )
        for identity in connection.execute(identities).mappings()
    ]
    if rows:
        connection.execute(insert(anchors), rows)
    return Decision(decision_id, made, kind, story, detail)


def remove_decision(connection: Connection, decision_id: int) -> None:
    connection.execute(delete(decisions).where(decisions.c.id == decision_id))


def _query_decisions(
    connection: Connection, *where: ColumnElement[bool], limit: int | None = None
) -> list[Decision]:
    column = decisions.c
    query = select(column.id, column.made, column.kind, _CURRENT_STORY_ID, column.detail)
    query = query.select_from(decisions.outerjoin(stories)).where(*where)
    rows = connection.execute(query.order_by(column.id.desc()).limit(limit)).all()
    return [Decision(row[0], datetime.fromisoformat(row[1]), *row[2:]) for row in reversed(rows)]


def get_latest_decisions(connection: Connection, limit: int | None) -> list[Decision]:
    """Return the latest decisions. Every list of decisions here is sorted oldest first."""
    return _query_decisions(connection, limit=limit)


def get_decisions_by_id(connection: Connection, decision_ids: Iterable[int]) -> list[Decision]:
    return _query_decisions(connection, build_in_clause(decisions.c.id, decision_ids))


def get_decisions_by_kind(connection: Connection, kind: Kind) -> list[Decision]:
    return _query_decisions(connection, decisions.c.kind == kind)


def get_unanchored_pair_decisions(connection: Connection) -> list[Decision]:
    """Return the labels of sentence pairs that were in no stored story."""
    return _query_decisions(
        connection, decisions.c.story_id.is_(None), _IS_UNANCHORED, _has_kind("pair")
    )


def get_decision_log_version(connection: Connection) -> tuple[int, int]:
    """Return a value that changes whenever a decision is added or undone."""
    max_id = connection.scalar(select(func.max(decisions.c.id)))
    return max_id or 0, connection.scalar(select(func.count()).select_from(decisions)) or 0


def _has_kind(kind: Kind) -> ColumnElement[bool]:
    return decisions.c.kind == kind


def _query_anchors(connection: Connection, where: ColumnElement[bool]) -> list[Anchor]:
    anchor_column, article_column = anchors.c, articles.c
    # `+ 0` keeps SQLite from scanning every pruned anchor for each article.
    is_pruned = (anchor_column.article_id + 0).is_(None)
    join_conditions = (
        anchor_column.article_id == article_column.id,
        # A URL may have been reused for other news since.
        is_pruned
        & (anchor_column.address == article_column.address)
        & (
            (anchor_column.fingerprint == article_column.fingerprint)
            | anchor_column.title.is_not_distinct_from(article_column.title)
        ),
        is_pruned
        & anchor_column.address.is_(None)
        & (anchor_column.fingerprint == article_column.fingerprint)
        & anchor_column.outlet_id.is_not_distinct_from(article_column.outlet_id + 0)
        & anchor_column.title.is_not_distinct_from(article_column.title),
    )
    columns = (
        anchor_column.decision_id,
        anchor_column.side,
        article_column.id,
        article_column.story_id,
        anchor_column.moved_from,
        anchor_column.id,
    )
    query = union_all(
        *(select(*columns).where(join_condition, where) for join_condition in join_conditions)
    )
    return sorted(map(Anchor._make, connection.execute(query)), key=lambda anchor: anchor[:3])


def get_grouping_anchors(connection: Connection) -> list[Anchor]:
    groupings = select(decisions.c.id).where(_has_kind("grouping"))
    return _query_anchors(connection, anchors.c.decision_id.in_(groupings))


def get_anchors(connection: Connection, decision_ids: Iterable[int]) -> list[Anchor]:
    return _query_anchors(connection, build_in_clause(anchors.c.decision_id, decision_ids))


def get_decisions_for_stories(connection: Connection, story_ids: Collection[int]) -> list[Decision]:
    """Return the decisions made in these stories, or about articles that are in them now."""
    anchored = _query_anchors(connection, build_in_clause(articles.c.story_id, story_ids))
    is_story = build_in_clause(stories.c.id, story_ids) | build_in_clause(
        stories.c.merged_into, story_ids
    )
    made_in_stories = select(decisions.c.id).where(
        decisions.c.story_id.in_(select(stories.c.id).where(is_story))
    )
    decision_ids = {*connection.scalars(made_in_stories), *(anchor.decision for anchor in anchored)}
    return get_decisions_by_id(connection, decision_ids) if decision_ids else []


def set_moved_from(connection: Connection, anchor: int, story: int) -> None:
    connection.execute(update(anchors).where(anchors.c.id == anchor).values(moved_from=story))


def reopen_story(connection: Connection, story: int) -> None:
    """Undo the redirect of a story id that was merged into another."""
    connection.execute(update(stories).where(stories.c.id == story).values(merged_into=None))


def load_boilerplate_marks(connection: Connection) -> dict[str, bool]:
    """Return whether each marked line is boilerplate, by original text, latest mark last."""
    marks: dict[str, bool] = {}
    for decision in get_decisions_by_kind(connection, "furniture"):
        marks.pop(decision.detail["text"], None)
        marks[decision.detail["text"]] = decision.detail["furniture"]
    return marks
