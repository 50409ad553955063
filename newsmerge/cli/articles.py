"""`ingest`, `export`, `split` and `search`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from newsmerge.cli import options as shared
from newsmerge.cli.options import (
    describe_empty_database,
    open_desk,
    print_note,
    write_output,
    write_table,
)
from newsmerge.cli.root import cli

if TYPE_CHECKING:
    from newsmerge.model import Article
    from newsmerge.services.ingest import Tally

_FIELDS = ["title", "source", "url", "published", "text"]
_STEP_LABELS = {"reading": "reading", "placing": "grouping into stories"}
_OPTIONAL_FIELDS = ["teaser", "category", "guid", "updated"]


@contextmanager
def _show_progress_bar() -> Iterator[Callable[[str, Tally], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    # No refreshing thread: workers are forked only from a process with one thread.
    with Progress(
        BarColumn(bar_width=20),
        TimeElapsedColumn(),
        "{task.description}",
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
    ) as progress:
        task = progress.add_task("reading", total=None)
        progress.refresh()
        yield lambda step, tally: progress.update(
            task, description=f"{tally}; {_STEP_LABELS[step]}", refresh=True
        )


@cli.command()
@shared.input_options
@shared.jobs_option
def ingest(**options: Any) -> None:
    """Store articles and group them into stories.

    FILE is JSON Lines, JSON, CSV, TSV, xlsx, Word, text, a saved feed or page, a directory of
    these, a URL, or - for standard input. Running it again changes nothing.

    \b
    Example:
      newsmerge ingest monday.jsonl clippings/
      newsmerge ingest desk.csv --column text=Story --source "नगर संदेश"
    """
    with shared.RefusalReporter() as report_refusal:
        with _show_progress_bar() as on_progress:
            tally = open_desk(may_be_new=True).ingest(
                on_refusal=report_refusal, on_progress=on_progress, **options
            )
        print_note(f"{tally}.")


def _build_record(article: Article) -> dict[str, Any]:
    record = {field: getattr(article, field) for field in _FIELDS}
    return record | {name: value for name in _OPTIONAL_FIELDS if (value := getattr(article, name))}


@cli.command()
@shared.period_options
@shared.source_option
@shared.output_options("jsonl", "csv", "json", "xlsx")
def export(format: str, output: Path | None, **filters: Any) -> None:
    """Write the stored articles, in a form that `ingest` reads.

    \b
    Example:
      newsmerge export > archive.jsonl
      newsmerge export --since 7d -o week.csv
    """
    from newsmerge.render.as_json import dump_json
    from newsmerge.render.tables import iter_csv_lines

    records = map(_build_record, open_desk().export(**filters))
    if format == "jsonl":
        write_output(map(dump_json, records), output)
    elif format == "csv":
        write_output(iter_csv_lines(records, _FIELDS), output)
    else:
        write_table(records, _FIELDS, format, output)


@cli.command()
@shared.input_options
@shared.output_options("text", "jsonl")
def split(
    inputs: Iterable[str],
    columns: dict[str, str],
    source: str | None,
    format: str,
    output: Path | None,
) -> None:
    """Show how articles split into sentences, storing nothing.

    \b
    Example:
      newsmerge split article.txt
      newsmerge split monday.jsonl --format jsonl
    """
    from newsmerge.model import Refusal
    from newsmerge.nlp import sentence_splitter
    from newsmerge.render.as_json import dump_json
    from newsmerge.render.terminal import sanitize_line
    from newsmerge.services.inputs import read_inputs

    def iter_output(report_refusal: Callable[[object], None]) -> Iterator[bytes]:
        for item in read_inputs(inputs, open_desk(may_be_new=True).zone, columns, source):
            if isinstance(item, Refusal):
                report_refusal(item)
                continue
            sentences = [
                item.text[start:end] for start, end in sentence_splitter.split_sentences(item.text)
            ]
            if format == "jsonl":
                yield dump_json({"sentences": sentences})
            else:
                yield ("\n".join(map(sanitize_line, sentences)) + "\n\n").encode()

    with shared.RefusalReporter() as report_refusal:
        write_output(iter_output(report_refusal), output)


@cli.command()
@click.argument("words", nargs=-1, required=True)
@shared.period_options
@shared.source_option
@click.option(
    "--limit", type=click.IntRange(min=1), default=20, show_default=True, help="Articles to show."
)
@shared.table_options
def search(words: tuple[str, ...], format: str, output: Path | None, **filters: Any) -> None:
    """Find the latest articles that match a query.

    All words must occur, in any spelling, number, case or alias. A query may also have OR,
    NOT or -word, "a phrase", a prefix*, parentheses, and the filters state:, district:, outlet:
    and section:. Put it in single quotes if it has anything but words.

    \b
    Example:
      newsmerge search बाढ़ राहत
      newsmerge search '(बाढ़ OR NDRF) state:बिहार -section:politics'
      newsmerge search '"लाल किला"' --since 7d --source "नगर संदेश"
    """
    from newsmerge.urls import strip_secrets

    desk = open_desk()
    hits, zone = desk.search(" ".join(words), **filters), desk.zone
    rows: list[dict[str, Any]] = [
        _build_record(hit.article)
        | {"story": hit.story, "id": hit.article.id, "excerpt": hit.excerpt}
        | {"url": hit.article.url and strip_secrets(hit.article.url)}
        for hit in hits
    ]
    columns = ["story", "id", "published", "source", "title", "url", "excerpt"]
    if format == "table":
        columns = ["story", "id", "published", "source", "excerpt"]
        for row in rows:
            row["published"] = row["published"] and row["published"].astimezone(zone)
    write_table(rows, columns, format, output)
    if not hits:
        is_filtered = any(filters[name] for name in ("date", "since", "until", "source"))
        filter_note = " of the chosen days and outlets" if is_filtered else ""
        message = f"No article{filter_note} matches that query."
        print_note(message if any(desk.archive.days()) else describe_empty_database(desk))
    elif len(hits) == filters["limit"]:
        print_note(f"These are the latest {len(hits)}. --limit shows more.")
