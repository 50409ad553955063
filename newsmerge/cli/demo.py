"""`demo`."""

from collections.abc import Sequence
from pathlib import Path

from newsmerge.cli.options import print_note
from newsmerge.cli.page_output import page_options, resolve_targets, write_page
from newsmerge.cli.root import cli


@cli.command()
@page_options
def demo(
    format: str | None, output: Sequence[Path | None], labels: str, check: bool, marks: bool | None
) -> None:
    """Merge two days of fictional sample news.

    It uses a database of its own. Yours is not touched, whatever --db says.

    \b
    Example:
      newsmerge demo
      newsmerge demo -o demo.html
    """
    from platformdirs import user_cache_path

    from newsmerge.desk import Desk
    from newsmerge.resources import get_bundled_directory
    from newsmerge.storage.sqlite import remove_database

    targets = resolve_targets(format, output)
    path = user_cache_path("newsmerge", appauthor=False) / "demo.db"
    remove_database(path)
    with Desk(path) as desk:
        tally = desk.ingest(get_bundled_directory("sample_data") / "articles.jsonl")
        digest = desk.digest(all=True, briefs=8)
    write_page(digest, targets, labels, check, marks)
    print_note(
        f"Merged {tally.new} fictional articles into {len(digest.stories)} stories. Try next:"
    )
    command_prefix = f'newsmerge --db "{path}"'
    for command in (
        f"{command_prefix} stories --all",
        f"{command_prefix} show {digest.stories[0].id}",
        f"{command_prefix} digest -o digest.html",
        f"{command_prefix} review",
        "newsmerge ingest YOUR_FILES",
    ):
        print_note(f"  {command}")
