"""Options that several commands share, and helpers for their output."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from newsmerge.errors import NotFoundError, OutputError

if TYPE_CHECKING:
    from newsmerge.desk import Desk

Command = TypeVar("Command", bound=Callable[..., Any])

METHODS = ("align", "li", "sum", "idf", "pos", "idf-pos")
TABLE_FORMATS = ("table", "csv", "json", "jsonl", "xlsx")
_BINARY_FORMATS = ("xlsx",)
_FORMAT_BY_SUFFIX = {"md": "markdown", "txt": "text", "htm": "html", "xml": "atom"}
_FORMAT_SUFFIX = re.compile("atom|[ct]sv|docx?|eml|gz|html?|json|od[st]|pdf|rtf|xlsx?|xml|zip")
"""Suffixes that imply a format, so that a file with other content would not open."""
_FRACTION = click.FloatRange(0, 1)


def combine_options(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Return one decorator that applies all of `options`."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def output_options(*formats: str) -> Callable[[Command], Command]:
    """Add `format` and `output`. The default format is the suffix's, or else `formats[0]`."""

    def resolve_format(context: click.Context, _: click.Parameter, chosen: str | None) -> str:
        output = context.params.get("output")
        suffix = output.suffix.lower()[1:] if isinstance(output, Path) else ""
        implied = _FORMAT_BY_SUFFIX.get(suffix, suffix)
        if not chosen and implied not in formats and _FORMAT_SUFFIX.fullmatch(suffix):
            raise click.UsageError(
                f"This command does not write .{suffix} files. It writes {', '.join(formats)}."
            )
        chosen = chosen or (implied if implied in formats else formats[0])
        if chosen in _BINARY_FORMATS and not isinstance(output, Path) and sys.stdout.isatty():
            raise click.BadParameter(f"{chosen} cannot be shown in a terminal; add -o FILE.")
        return chosen

    return combine_options(
        click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            callback=resolve_format,
            help=f"By default what the suffix of -o says, or else {formats[0]}.",
        ),
        click.option(
            "-o",
            "--output",
            type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
            is_eager=True,
            callback=validate_output_path,
            help="Write to this file, which is replaced atomically.",
        ),
    )


def validate_output_path(
    context: click.Context, _: click.Parameter, path: Path | None
) -> Path | None:
    """Return `path`, or None for standard output. The database's own path is refused."""
    if path is None or str(path) == "-":
        return None
    from newsmerge.desk import resolve_database_path

    if path.resolve() == resolve_database_path(context.find_root().params.get("db")).resolve():
        raise click.BadParameter("that file is the database.")
    return path


table_options = output_options(*TABLE_FORMATS)

scorer_options = combine_options(
    click.option("--method", type=click.Choice(METHODS), help="The scorer.  [default: align]"),
    click.option(
        "--vectors",
        type=click.Path(exists=True, path_type=Path),
        help="Word vectors to use in place of the shipped ones.",
    ),
    click.option("--threshold", type=_FRACTION, help="The score from which a sentence repeats."),
    click.option("--delta", type=_FRACTION, help="li: the share of meaning against word order."),
    click.option("--semantic-cutoff", type=_FRACTION, help="li: the least likeness of two words."),
    click.option("--order-cutoff", type=_FRACTION, help="li: the same, for word order."),
    click.option("--weight", metavar="NAME", help="li: the word weight, information or tfidf."),
)
"""Each is None unless given, and is named as `Desk.scorer_settings` takes it."""

jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Processes to use. By default all cores, where that pays.",
)


def _parse_columns(_: click.Context, __: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        field, _equals, header = pair.partition("=")
        if not header.strip():
            raise click.BadParameter(f"write {pair!r} as FIELD=HEADER, such as text=Story.")
        columns[field.strip().lower()] = header.strip()
    return columns


input_options = combine_options(
    click.argument("inputs", nargs=-1, required=True, type=click.Path(), metavar="FILE..."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        callback=_parse_columns,
        metavar="FIELD=HEADER",
        help="The header that holds text, title, source, url or published. Repeatable.",
    ),
    click.option("--source", metavar="OUTLET", help="The outlet of articles that name none."),
)

length_options = combine_options(
    click.option("--words", type=click.IntRange(min=1), metavar="N", help="A brief of N words."),
    click.option("--full", is_flag=True, help="Every fact."),
)

period_options = combine_options(
    click.option(
        "--date", metavar="DAY", help="One day: 2026-07-28, 28-07-2026, today, yesterday."
    ),
    click.option("--since", metavar="DAY", help="From this day on, or the last 3d, 2w or 24h."),
    click.option("--until", metavar="DAY", help="Up to and including this day."),
)

source_option = click.option(
    "--source", multiple=True, metavar="OUTLET", help="Only what this outlet covered. Repeatable."
)

filter_options = combine_options(
    period_options,
    click.option(
        "--topic",
        multiple=True,
        metavar="QUERY",
        help="Only stories that match this query, as in `search`. Repeat it to match any.",
    ),
    click.option("--watchlist", metavar="NAME", help="Only stories that match this saved query."),
    click.option("--section", multiple=True, metavar="NAME", help="Only this section. Repeatable."),
    source_option,
    click.option(
        "--min-sources",
        type=click.IntRange(min=1),
        metavar="N",
        help="Only stories with at least N independent sources.",
    ),
    click.option("--top", type=click.IntRange(min=1), metavar="N", help="The N most important."),
    click.option("--all", is_flag=True, help="Every story, and every day unless days are chosen."),
)
"""Named as the fields of `StoryFilter`."""

edition_filter_options = combine_options(
    filter_options,
    click.option(
        "--story", multiple=True, type=int, metavar="ID", help="Only this story. Repeatable."
    ),
    click.option("--new", is_flag=True, help="Only what is new since the last edition."),
)


@contextmanager
def _print_warnings() -> Iterator[None]:
    """Print the package's warnings through `print_note`, because they quote external input."""
    import logging

    class NoteHandler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            print_note(record.getMessage())

    logger = logging.getLogger("newsmerge")
    previous_handlers, logger.handlers = logger.handlers, [NoteHandler()]
    try:
        yield
    finally:
        logger.handlers = previous_handlers


def open_desk(may_be_new: bool = False) -> Desk:
    """Open the database of `--db`. Unless `may_be_new`, a named database must exist."""
    from newsmerge.desk import Desk

    context = click.get_current_context()
    database_path = context.find_root().params.get("db")
    desk = Desk(database_path)
    # The default path cannot be mistyped, so there a missing file only means nothing yet.
    if database_path and not (may_be_new or desk.exists):
        raise NotFoundError(
            f"There is no database at {desk.path}. Check --db and NEWSMERGE_DB, "
            "or start one there with `ingest` or `feeds add`."
        )
    context.with_resource(_print_warnings())
    return context.with_resource(desk)


def print_note(message: str) -> None:
    """Print `message` on standard error, without control characters."""
    from newsmerge.render.terminal import sanitize_line

    print(sanitize_line(message), file=sys.stderr, flush=True)


def format_count(count: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def describe_empty_database(desk: Desk) -> str:
    return (
        f"There are no articles in {desk.path} yet. "
        "`newsmerge fetch` or `newsmerge ingest FILE` stores some."
    )


class RefusalReporter:
    """Prints each refusal, and ends the command with exit status 1 if there was any."""

    def __init__(self) -> None:
        self._has_refusals = False

    def __enter__(self) -> Callable[[object], None]:
        return self._report_refusal

    def _report_refusal(self, refusal: object) -> None:
        self._has_refusals = True
        print_note(f"Refused {refusal}")

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._has_refusals and error is None:
            raise click.exceptions.Exit(1)


def write_output(data: bytes | Iterable[bytes], output: Path | None = None) -> None:
    """Write a result to a file or to standard output. If this returns, all of it was written."""
    if output is not None:
        from newsmerge.atomic_files import write_atomically

        write_atomically(output, data)
        return
    try:
        for chunk in [data] if isinstance(data, bytes) else data:
            # A pipe that closes midway takes part of a write without an error.
            remaining = memoryview(chunk)
            while remaining:
                remaining = remaining[sys.stdout.buffer.write(remaining) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # click ends the program quietly.
        raise
    except OSError as error:
        raise OutputError(f"The output cannot be written: {error.strerror}.") from error


def write_table(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str], format: Any, output: Path | None
) -> None:
    from newsmerge.render.tables import render_table

    write_output(render_table(rows, columns, format), output)
