"""`stories`, which lists them when it is given no subcommand."""

from pathlib import Path
from typing import Any

import click

from newsmerge.cli.digest import describe_empty_selection
from newsmerge.cli.options import (
    edition_filter_options,
    format_count,
    jobs_option,
    open_desk,
    period_options,
    print_note,
    table_options,
    write_table,
)
from newsmerge.cli.root import cli

_SHOWN = ["id", "sources", "articles", "latest", "section", "status", "title"]


@cli.group(invoke_without_command=True)
@edition_filter_options
@table_options
@click.pass_context
def stories(context: click.Context, /, format: str, output: Path | None, **choice: Any) -> None:
    """List the latest stories, or those chosen, in edition order.

    \b
    Example:
      newsmerge stories
      newsmerge stories --new
      newsmerge stories --all --min-sources 3 --format csv
    """
    if context.invoked_subcommand is not None:
        return
    from dataclasses import asdict

    desk = open_desk()
    listed = desk.stories(**choice)
    columns = (
        _SHOWN
        if format == "table"
        else [*_SHOWN, "first", "outlets", "is_update", "is_pinned", "storyline_id"]
    )
    write_table(map(asdict, listed), columns, format, output)
    if not listed:
        print_note(describe_empty_selection(desk, choice["new"]))


@cli.command()
@period_options
@jobs_option
def recluster(jobs: int | None, **period: str | None) -> None:
    """Group the articles of a period into stories afresh.

    With no days given, the whole archive. Ids are kept where they can be, and an editor's
    corrections stand.

    \b
    Example:
      newsmerge recluster --since 7d
      newsmerge recluster
    """
    done = open_desk().recluster(jobs=jobs, **period)
    print_note(
        f"{format_count(done.articles, 'article')} in {format_count(done.stories, 'story')}: "
        f"{done.moved:,} moved, {done.started:,} stories started, {done.merged:,} merged away."
    )
