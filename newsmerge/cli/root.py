"""The `newsmerge` group, on which every module of this package registers its commands."""

from pathlib import Path
from typing import Any

import click

from newsmerge.errors import NewsmergeError, UsageError, format_option_names


class _RootGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            if error.option_name != "--db":
                raise
            raise click.UsageError(
                f"--db goes before the command: newsmerge --db PATH {ctx.invoked_subcommand} ..."
            ) from error
        except NewsmergeError as error:
            from newsmerge.render.terminal import sanitize_line

            error_type = click.UsageError if isinstance(error, UsageError) else click.ClickException
            raise error_type(sanitize_line(format_option_names(str(error)))) from error


@click.group(
    cls=_RootGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="NEWSMERGE_DB",
    show_envvar=True,
    help="The database. By default, news.db in your data directory.",
)
@click.version_option(package_name="newsmerge")
def cli(db: Path | None) -> None:
    """Merge Hindi news from many outlets into one digest per story.

    \b
    Example:
      newsmerge demo
      newsmerge ingest articles.jsonl
      newsmerge digest -o today.html
    """


def list_by_default() -> None:
    """Run the current group's `list` command if no subcommand was given."""
    context = click.get_current_context()
    if context.invoked_subcommand is None and isinstance(context.command, click.Group):
        command = context.command.commands["list"]
        with command.make_context("list", [], parent=context) as list_context:
            command.invoke(list_context)
