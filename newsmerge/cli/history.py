"""`history` and `undo`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from newsmerge.cli.options import open_desk, print_note, table_options, write_table
from newsmerge.cli.review import story_option
from newsmerge.cli.root import cli

if TYPE_CHECKING:
    from newsmerge.storage.decisions import Decision

_ID_RANGE = re.compile(r"(\d{1,15})(?:-(\d{1,15}))?")


def summarize_decision(decision: Decision) -> str:
    from newsmerge.review.descriptions import describe_decision
    from newsmerge.review.sentence_lookup import make_excerpt

    return describe_decision(decision.kind, decision.detail, make_excerpt)


def print_saved_decisions(*decisions: Decision) -> None:
    from newsmerge.review.descriptions import describe_word_overrun

    for decision in decisions:
        print_note(f"Decision {decision.id}: {summarize_decision(decision)}")
        if warning := describe_word_overrun(decision.kind, decision.detail):
            print_note(warning)


@cli.command()
@story_option
@click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", help="Only the latest N.")
@table_options
def history(story: int | None, limit: int | None, format: str, output: Path | None) -> None:
    """List the editor's decisions, oldest first.

    \b
    Example:
      newsmerge history --limit 20
      newsmerge history --story 12 --format json
    """
    from newsmerge.review.descriptions import describe_decision

    desk = open_desk()
    zone = desk.zone
    rows = [
        {
            "id": decision.id,
            "made": decision.made.astimezone(zone),
            "kind": decision.kind,
            "story": decision.story,
            "decision": summarize_decision(decision)
            if format == "table"
            else describe_decision(decision.kind, decision.detail),
            "detail": decision.detail,
        }
        for decision in desk.editor.history.decisions(story, limit)
    ]
    columns = ["id", "made", "kind", "story", "decision"]
    write_table(
        rows, [*columns, "detail"] if format.startswith("json") else columns, format, output
    )
    if not rows:
        print_note("No decisions have been made.")


@cli.command()
@click.argument("id_ranges", nargs=-1, metavar="[ID]...")
def undo(id_ranges: tuple[str, ...]) -> None:
    """Undo decisions of `history`; by default the latest.

    \b
    Example:
      newsmerge undo
      newsmerge undo 7
      newsmerge undo 12-40
    """
    from newsmerge.errors import NotFoundError

    history_service = open_desk().editor.history
    decision_ids = []
    for argument in id_ranges:
        if not (match := _ID_RANGE.fullmatch(argument)):
            raise click.UsageError(
                f"Write an id such as 7 or a range such as 12-40, not {argument!r}."
            )
        if match[2] is None:
            decision_ids.append(int(match[1]))
        elif ids_in_range := [
            decision.id
            for decision in history_service.decisions()
            if int(match[1]) <= decision.id <= int(match[2])
        ]:
            decision_ids += ids_in_range
        else:
            raise NotFoundError(f"There is no decision in {argument}; see `newsmerge history`.")
    for undone in history_service.undo(*decision_ids):
        print_note(f"Undid decision {undone.decision.id}: {summarize_decision(undone.decision)}")
        if later_ids := ", ".join(map(str, undone.held_by)):
            print_note(
                f"Some of its articles stay where later decisions have them. Undo too: {later_ids}"
            )
