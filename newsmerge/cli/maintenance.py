"""`status`, `zone`, `backup`, `prune` and `completion`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from newsmerge.cli.options import format_count, open_desk, output_options, print_note, write_output
from newsmerge.cli.root import cli

if TYPE_CHECKING:
    from newsmerge.services.archive import Status


def _iter_status_lines(state: Status) -> Iterator[tuple[str, str]]:
    yield "Database", f"{state.database} ({state.bytes / 1e6:,.1f} MB)"
    yield "Articles", f"{state.articles:,} from {format_count(state.outlets, 'outlet')}"
    if state.unplaced:
        yield "", f"{state.unplaced:,} not yet in a story; the next ingest or digest groups them"
    if state.revisions:
        yield "", f"{format_count(state.revisions, 'earlier revision')} kept"
    yield "Stories", f"{state.stories:,}"
    days = f"{state.first_day} to {state.last_day}" if state.first_day else "none yet"
    yield "Days", f"{days} ({state.zone})"
    yield (
        "Edition",
        f"last {state.last_edition:%Y-%m-%d %H:%M}" if state.last_edition else "none yet",
    )
    yield "Feeds", f"{state.feeds:,}, {len(state.failing_feeds):,} failing"
    for feed in state.failing_feeds:
        yield "", feed
    origin = "tuned on this desk" if state.own_threshold else "as shipped"
    yield "Threshold", f"{state.threshold:.3f} for {state.method}, {origin}"
    if state.questions is not None:
        question_counts = [f"{kind}: {count:,}" for kind, count in state.questions.items() if count]
        yield "To review", ", ".join(question_counts) or "nothing"
    elif state.merged_stories:
        merged = format_count(state.merged_stories, "merged story")
        yield "To review", f"{merged} on the latest day, {state.unreviewed_stories:,} not begun"
        yield "", "`status --count` counts the open questions"
    else:
        yield "To review", "no story of the latest day has several articles"


@cli.command()
@click.option("--count", is_flag=True, help="Count the open questions, which takes longer.")
@output_options("text", "json")
def status(count: bool, format: str, output: Path | None) -> None:
    """Show counts, feed health, threshold and what awaits review.

    \b
    Example:
      newsmerge status
      newsmerge status --count
    """
    from newsmerge.render.as_json import dump_json
    from newsmerge.render.terminal import sanitize_line

    state = open_desk().archive.status(count=count)
    if format == "json":
        write_output(dump_json(state), output)
    else:
        lines = (f"{name:<11}{sanitize_line(value)}\n" for name, value in _iter_status_lines(state))
        write_output("".join(lines).encode(), output)


@cli.command()
@click.argument("name", required=False)
def zone(name: str | None) -> None:
    """Show or set the desk's time zone.

    Days begin and end in it, and a time that names no zone is read as in it.

    \b
    Example:
      newsmerge zone
      newsmerge zone Asia/Kathmandu
    """
    desk = open_desk(may_be_new=name is not None)
    if name is not None:
        desk.set_zone(name)
    write_output(f"{desk.zone.key}\n".encode())


@cli.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the whole database to FILE, even while it is in use.

    The copy is itself a database, decisions included: open it with --db FILE.
    FILE must be new, or an earlier backup of this database.

    \b
    Example:
      newsmerge backup news-monday.db
    """
    open_desk().archive.backup(file)
    print_note(f"Backed up to {file}.")


@cli.command()
@click.option("--before", required=True, metavar="DAY", help="The first day to keep.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
def prune(before: str, yes: bool) -> None:
    """Delete old articles, after showing their counts and asking.

    \b
    Example:
      newsmerge prune --before 2026-01-01
      newsmerge prune --before 90d --yes
    """
    from newsmerge.period import parse_day

    desk = open_desk()
    day = parse_day(before, desk.zone)
    counts = desk.archive.before(day)
    if not counts.articles:
        print_note(f"No article is from before {day}.")
        return
    print_note(
        f"Before {day}: {format_count(counts.articles, 'article')}, "
        f"{format_count(counts.revisions, 'earlier revision')} and "
        f"{format_count(counts.stories, 'story')}. "
        "`newsmerge backup FILE` would keep a copy."
    )
    if not yes:
        click.confirm("Delete them permanently?", abort=True, err=True)
    print_note(f"Removed {format_count(desk.archive.prune(day).articles, 'article')}.")


@cli.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a shell's script for completing commands.

    \b
    Example:
      newsmerge completion bash > ~/.local/share/bash-completion/completions/newsmerge
      eval "$(newsmerge completion zsh)"
    """
    from click.shell_completion import get_completion_class

    completion_class = get_completion_class(shell)
    assert completion_class is not None
    write_output(
        f"{completion_class(cli, {}, 'newsmerge', '_NEWSMERGE_COMPLETE').source()}\n".encode()
    )
