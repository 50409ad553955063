"""`articles`: list an article's versions, confirm one, and remove or restore an article."""

from pathlib import Path

import click

from newsmerge.cli.options import open_desk, print_note, table_options, write_table
from newsmerge.cli.root import cli, list_by_default

_ARTICLE_ID = click.IntRange(1, 2**62)


@cli.group(invoke_without_command=True)
def articles() -> None:
    """Remove an article, or choose between its versions.

    `search` and a digest's JSON show article ids.

    \b
    Example:
      newsmerge articles
    """
    list_by_default()


@articles.command("list")
@click.option("--removed", is_flag=True, help="List the removed articles instead.")
@table_options
def list_articles(removed: bool, format: str, output: Path | None) -> None:
    """List the articles that have two possible texts.

    \b
    Example:
      newsmerge articles list
      newsmerge articles list --removed
    """
    service = open_desk().articles
    rows = [
        {
            "id": article.id,
            "source": article.source,
            "title": article.title,
            "reason": article.alternate and article.alternate.reason,
            "other_text": article.alternate and article.alternate.text,
        }
        for article in (service.list_removed() if removed else service.list_ambiguous())
    ]
    columns = ["id", "source", "title"] if removed else ["id", "reason", "title", "other_text"]
    write_table(rows, columns, format, output)
    if not rows:
        print_note("No article was removed." if removed else "No article awaits a decision.")


@articles.command("versions")
@click.argument("article_id", type=_ARTICLE_ID, metavar="ID")
@table_options
def list_versions(article_id: int, format: str, output: Path | None) -> None:
    """List the versions of an article. The last is the current one.

    \b
    Example:
      newsmerge articles versions 12
    """
    rows = [
        {"version": number, "published": item.published, "title": item.title, "text": item.text}
        for number, item in enumerate(open_desk().articles.list_versions(article_id), 1)
    ]
    write_table(rows, ["version", "published", "title", "text"], format, output)


@articles.command("confirm")
@click.argument("article_id", type=_ARTICLE_ID, metavar="ID")
@click.option(
    "--version", type=int, metavar="N", help="A number from `versions`. By default, the current."
)
def confirm_version(article_id: int, version: int | None) -> None:
    """Confirm an article's text, so that --check stops asking.

    \b
    Example:
      newsmerge articles confirm 12
      newsmerge articles confirm 12 --version 1
    """
    open_desk().articles.confirm(article_id, version)
    print_note(f"Confirmed the text of article {article_id}.")


@articles.command("remove")
@click.argument("article_ids", type=_ARTICLE_ID, nargs=-1, required=True, metavar="ID...")
def remove_articles(article_ids: tuple[int, ...]) -> None:
    """Remove articles. A later ingest or fetch does not bring them back.

    \b
    Example:
      newsmerge articles remove 12
    """
    for article in open_desk().articles.remove(*article_ids):
        print_note(f"Removed article {article.id}: {article.title or article.text[:60]}")


@articles.command("restore")
@click.argument("article_id", type=_ARTICLE_ID, metavar="ID")
def restore_article(article_id: int) -> None:
    """Undo the removal of an article.

    \b
    Example:
      newsmerge articles restore 12
    """
    open_desk().articles.restore(article_id)
    print_note(f"Restored article {article_id}.")
