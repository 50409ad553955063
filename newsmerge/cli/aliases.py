"""`outlets` and `aliases`: declare that two names are equivalent."""

from pathlib import Path

import click

from newsmerge.cli.options import open_desk, print_note, table_options, write_table
from newsmerge.cli.root import cli, list_by_default


@cli.group(invoke_without_command=True)
def outlets() -> None:
    """List outlets, and say which names are one outlet.

    \b
    Example:
      newsmerge outlets
    """
    list_by_default()


@outlets.command("list")
@table_options
def list_outlets(format: str, output: Path | None) -> None:
    """List the outlets, their other names and their article counts.

    \b
    Example:
      newsmerge outlets list --format csv
    """
    from dataclasses import asdict

    rows = map(asdict, open_desk().outlets.list())
    write_table(rows, ["articles", "name", "other_names"], format, output)


@outlets.command("merge")
@click.argument("name")
@click.argument("others", nargs=-1, required=True, metavar="OTHER...")
def merge_outlets(name: str, others: tuple[str, ...]) -> None:
    """Count the OTHER outlets as NAME, in old articles and new.

    \b
    Example:
      newsmerge outlets merge "नगर संदेश" "Nagar Sandesh" nagarsandesh.example
    """
    open_desk().outlets.merge(name, *others)
    print_note(f"{', '.join(others)} now counts as {name}.")


@outlets.command("split")
@click.argument("name")
def split_outlet(name: str) -> None:
    """Undo a merge, so that NAME is an outlet of its own again.

    \b
    Example:
      newsmerge outlets split "Nagar Sandesh"
    """
    open_desk().outlets.split(name)
    print_note(f"{name} is an outlet of its own.")


@cli.group(invoke_without_command=True)
def aliases() -> None:
    """Say which names in the text mean one person, body or place.

    These add to the shipped list, which has the likes of भाजपा, बीजेपी and BJP.

    \b
    Example:
      newsmerge aliases
    """
    list_by_default()


@aliases.command("list")
@table_options
def list_aliases(format: str, output: Path | None) -> None:
    """List this desk's own aliases.

    \b
    Example:
      newsmerge aliases list
    """
    write_table(
        ({"names": group} for group in open_desk().aliases.list()), ["names"], format, output
    )


@aliases.command("add")
@click.argument("names", nargs=-1, required=True, metavar="NAME NAME...")
def add_aliases(names: tuple[str, ...]) -> None:
    """Treat these names as one when sentences are compared.

    \b
    Example:
      newsmerge aliases add "लखनऊ विकास प्राधिकरण" एलडीए LDA
    """
    group = open_desk(may_be_new=True).aliases.add(*names)
    print_note(f"These are now one: {', '.join(group)}.")


@aliases.command("remove")
@click.argument("name")
def remove_alias(name: str) -> None:
    """Remove a name from this desk's aliases.

    \b
    Example:
      newsmerge aliases remove LDA
    """
    open_desk().aliases.remove(name)
    print_note(f"Removed {name}.")
