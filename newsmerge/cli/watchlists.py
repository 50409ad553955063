"""The `watchlists` commands."""

from pathlib import Path

import click

from newsmerge.cli.options import open_desk, print_note, table_options, write_table
from newsmerge.cli.root import cli


@cli.group(invoke_without_command=True)
@click.pass_context
def watchlists(context: click.Context) -> None:
    """Keep a saved query for each client or beat.

    \b
    Example:
      newsmerge watchlists
      newsmerge digest --watchlist बाढ़ --new
    """
    if context.invoked_subcommand is None:
        context.invoke(list_watchlists, format="table", output=None)


@watchlists.command("list")
@table_options
def list_watchlists(format: str, output: Path | None) -> None:
    """List the watchlists and their queries.

    \b
    Example:
      newsmerge watchlists list
    """
    rows = [{"name": saved.name, "query": saved.query} for saved in open_desk().watchlists.list()]
    write_table(rows, ["name", "query"], format, output)


@watchlists.command("add")
@click.argument("name")
@click.argument("query", nargs=-1, required=True)
@click.option("--replace", is_flag=True, help="Change the query of an existing watchlist.")
def add_watchlist(name: str, query: tuple[str, ...], replace: bool) -> None:
    """Save QUERY, in the language of `search`, under NAME.

    \b
    Example:
      newsmerge watchlists add बाढ़ '(बाढ़ OR NDRF) state:बिहार -section:politics'
    """
    saved = open_desk(may_be_new=True).watchlists.add(name, " ".join(query), replace=replace)
    print_note(f"Saved the watchlist {saved.name}. `digest --watchlist` writes its digest.")


@watchlists.command("remove")
@click.argument("name")
def remove_watchlist(name: str) -> None:
    """Delete a watchlist. Its recorded editions stay.

    \b
    Example:
      newsmerge watchlists remove बाढ़
    """
    removed = open_desk().watchlists.remove(name)
    print_note(f"Removed the watchlist {removed.name}. Its query was: {removed.query}")
