"""`editions` and `masthead`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from newsmerge.cli.digest import destination_option, run_delivery
from newsmerge.cli.options import format_count, open_desk, print_note, table_options, write_table
from newsmerge.cli.page_output import output_target_options, resolve_targets, write_page
from newsmerge.cli.root import cli

_edition_argument = click.argument("edition_id", metavar="N", type=int)


@cli.group(invoke_without_command=True)
@table_options
@click.pass_context
def editions(context: click.Context, format: str, output: Path | None) -> None:
    """List the latest editions made with `digest --new`.

    \b
    Example:
      newsmerge editions
    """
    if context.invoked_subcommand is None:
        desk = open_desk()
        rows = [
            asdict(edition) | {"written": edition.written.astimezone(desk.zone)}
            for edition in desk.editions.list()
        ]
        write_table(rows, ["id", "written", "stories", "series"], format, output)


@editions.command("show")
@_edition_argument
@output_target_options
@click.option(
    "--labels",
    type=click.Choice(["hi", "en"]),
    help="The language of headings and labels.  [default: as published]",
)
def show_edition(
    edition_id: int,
    format: str | None,
    output: Sequence[Path | None],
    marks: bool | None,
    labels: str | None,
) -> None:
    """Print a recorded edition as it was published, in any format.

    \b
    Example:
      newsmerge editions show 12 -o morning.pdf
    """
    targets = resolve_targets(format, output)
    desk = open_desk()
    labels = labels or desk.editions.get(edition_id).labels
    write_page(desk.editions.show(edition_id), targets, labels, check=False, marks=marks)


@editions.command("send")
@_edition_argument
@destination_option
def send_edition(edition_id: int, to: Sequence[str]) -> None:
    """Send a recorded edition to each recipient that lacks it.

    \b
    Example:
      newsmerge editions send 12
      newsmerge editions send 12 --to client
    """
    desk = open_desk()
    run_delivery(lambda: desk.delivery.send_edition(edition_id, to))


@editions.command("undo")
def undo_edition() -> None:
    """Delete the last edition, so that its news is new again.

    \b
    Example:
      newsmerge editions undo
    """
    edition = open_desk().editions.undo()
    print_note(f"Deleted edition {edition.id}, of {format_count(edition.stories, 'story')}.")


@cli.command("masthead")
@click.option("--title", metavar="TEXT", help="The title of every digest.")
@click.option("--organisation", "--organization", metavar="TEXT", help="The publisher's name.")
@click.option("--note", metavar="TEXT", help="An opening note. Each line is a paragraph.")
@click.option("--logo", metavar="FILE", help="A PNG, JPEG, GIF or WebP image.")
@click.option("--marks/--no-marks", default=None, help="Print source marks and story ids, or not.")
def configure_masthead(**changes: Any) -> None:
    """Show or set the title, organisation, logo and opening note.

    An empty value removes a setting.

    \b
    Example:
      newsmerge masthead --title "सुबह की खबरें" --organisation "नगर डेस्क" --logo logo.png
      newsmerge masthead --no-marks --note ""
    """
    has_changes = any(value is not None for value in changes.values())
    desk = open_desk()
    saved = desk.editions.set_masthead(**changes) if has_changes else desk.editions.get_masthead()
    values = asdict(saved) | {
        "logo": saved.logo and f"{len(saved.logo):,} bytes",
        "marks": "yes" if saved.marks else "no",
    }
    rows = [{"setting": name, "value": value} for name, value in values.items()]
    write_table(rows, ["setting", "value"], "table", None)
