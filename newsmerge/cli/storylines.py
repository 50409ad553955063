"""`storylines`, which lists them when it is given no subcommand."""

from pathlib import Path
from typing import Any

import click

from newsmerge.cli.history import print_saved_decisions
from newsmerge.cli.options import (
    open_desk,
    period_options,
    print_note,
    table_options,
    write_table,
)
from newsmerge.cli.page_output import storyline_options, write_storyline
from newsmerge.cli.root import cli

_TABLE_COLUMNS = ["id", "first", "latest", "stories", "outlets", "articles", "title"]

_storyline_argument = click.argument("storyline", type=int, metavar="ID")
_stories_argument = click.argument("stories", nargs=-1, required=True, type=int, metavar="STORY...")


@cli.group(invoke_without_command=True)
@period_options
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Only the N most covered.")
@table_options
@click.pass_context
def storylines(context: click.Context, /, format: str, output: Path | None, **filters: Any) -> None:
    """List storylines: running affairs that link several stories.

    With no days given, those of the whole archive.

    \b
    Example:
      newsmerge storylines --since 7d
      newsmerge storylines --top 10 --format json
    """
    if context.invoked_subcommand is not None:
        return
    from dataclasses import asdict

    listings = open_desk().storylines.list(**filters)
    columns = [*_TABLE_COLUMNS, "story_ids"] if format.startswith("json") else _TABLE_COLUMNS
    write_table(map(asdict, listings), columns, format, output)
    if not listings:
        print_note("There are no storylines. To make one: newsmerge storylines link STORY STORY")


@storylines.command("show")
@_storyline_argument
@click.option(
    "--words", type=click.IntRange(min=1), metavar="N", help="At most N words. By default 400."
)
@click.option("--since", metavar="DAY", help="Only developments from this day on, such as 7d.")
@storyline_options
def show_storyline(storyline: int, words: int | None, since: str | None, **page: Any) -> None:
    """Write where a storyline stands now, and its dated timeline.

    \b
    Example:
      newsmerge storylines show 1
      newsmerge storylines show 1 --words 200 --since 7d -o timeline.html
    """
    desk = open_desk()
    write_storyline(desk, desk.storylines.show(storyline, words=words, since=since), **page)


@storylines.command("link")
@_stories_argument
def link_stories(stories: tuple[int, ...]) -> None:
    """Join stories, and their storylines, into one storyline.

    \b
    Example:
      newsmerge storylines link 12 31
    """
    print_saved_decisions(open_desk().storylines.link(*stories))


@storylines.command("unlink")
@_stories_argument
def unlink_stories(stories: tuple[int, ...]) -> None:
    """Take stories out of their storyline. They stay out until they are linked.

    \b
    Example:
      newsmerge storylines unlink 31
    """
    print_saved_decisions(open_desk().storylines.unlink(*stories))


@storylines.command("rename")
@_storyline_argument
@click.argument("title", nargs=-1, required=True)
def rename_storyline(storyline: int, title: tuple[str, ...]) -> None:
    """Give a storyline a title of your own.

    \b
    Example:
      newsmerge storylines rename 1 "सफाई कर्मियों की हड़ताल"
    """
    print_saved_decisions(open_desk().storylines.rename(storyline, " ".join(title)))
