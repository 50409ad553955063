"""The `coverage` command."""

from __future__ import annotations

from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from newsmerge.cli import options as shared
from newsmerge.cli.plot_option import make_plot_option
from newsmerge.cli.root import cli

if TYPE_CHECKING:
    from newsmerge.coverage_report import StoryCoverage

_STORY_COLUMNS = ("story", "outlet_count", "published", "first", "title", "outlets")


@cli.command()
@shared.filter_options
@click.option("--storyline", type=int, metavar="ID", help="Only the stories of this storyline.")
@click.option(
    "--by",
    type=click.Choice(("outlet", "story", "copies", "day")),
    help="The table: outlets, who covered each story, who copies whom, or volume by day.",
)
@click.option("--missed", metavar="OUTLET", help="List the stories that this outlet missed.")
@make_plot_option("Draw the volume by day and by outlet")
@shared.table_options
def coverage(
    by: str | None,
    missed: str | None,
    plot: Path | None,
    format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Compare the outlets: who covered what, and who was first.

    The default period is the latest seven days, and the default table has a row for each outlet.

    \b
    Example:
      newsmerge coverage --since 30d --plot coverage.png
      newsmerge coverage --by story --storyline 3 -o stories.xlsx
      newsmerge coverage --missed "नगर संदेश"
    """
    from newsmerge.coverage_report import CopyCount, DayVolume, OutletCoverage

    if missed and by not in (None, "story"):
        raise click.UsageError(f"--missed lists stories, and does not go with --by {by}.")
    desk = shared.open_desk()
    report = desk.coverage(**options)
    if missed or by == "story":
        name = missed and desk.outlets.resolve_name(missed)
        stories = report.list_missed_stories(name) if name else report.stories
        shared.write_table(map(_build_story_row, stories), _STORY_COLUMNS, format, output)
    else:
        tables: dict[str, tuple[list[Any], Any]] = {
            "outlet": (report.outlets, OutletCoverage),
            "copies": (report.copies, CopyCount),
            "day": (report.days, DayVolume),
        }
        rows, row_type = tables[by or "outlet"]
        columns = [field.name for field in fields(row_type)]
        shared.write_table(map(asdict, rows), columns, format, output)
    if not report.stories:
        shared.print_note("No story matches these options.")
    elif plot:
        from newsmerge.render.coverage_chart import draw_coverage

        shared.write_output(draw_coverage(report, plot.suffix.lower()[1:]), plot)


def _build_story_row(story: StoryCoverage) -> dict[str, object]:
    values = story.id, len(story.outlets), story.published, story.first_outlet, story.title
    return dict(zip(_STORY_COLUMNS, (*values, story.outlets), strict=True))
