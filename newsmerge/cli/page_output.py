"""Options and helpers for the commands that write a page: a digest, a story or a storyline."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from newsmerge.cli.options import combine_options, validate_output_path, write_output

if TYPE_CHECKING:
    from newsmerge.desk import Desk
    from newsmerge.model import Digest, Masthead, Storyline

PAGE_FORMATS = ("text", "markdown", "json", "atom", "docx", "html", "chat", "eml", "pdf")
_BINARY_FORMATS = ("docx", "pdf")
_FORMAT_BY_SUFFIX = {f".{name}": name for name in PAGE_FORMATS} | {
    ".md": "markdown",
    ".txt": "text",
    ".htm": "html",
    ".xml": "atom",
}


class Target(NamedTuple):
    format: str
    path: Path | None
    """None for standard output."""


def _validate_paths(
    context: click.Context, parameter: click.Parameter, paths: Sequence[Path]
) -> tuple[Path | None, ...]:
    return tuple(validate_output_path(context, parameter, path) for path in paths)


output_target_options = combine_options(
    click.option(
        "--format",
        type=click.Choice(PAGE_FORMATS, case_sensitive=False),
        help="By default the format of the suffix of -o, or else text.",
    ),
    click.option(
        "-o",
        "--output",
        multiple=True,
        type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
        callback=_validate_paths,
        help="Write to this file, which is replaced atomically. Repeat it for several formats.",
    ),
    click.option(
        "--marks/--no-marks",
        default=None,
        help="Print source marks and story ids, or leave them out.  [default: as in `masthead`]",
    ),
)
labels_option = click.option(
    "--labels",
    type=click.Choice(["hi", "en"]),
    default="hi",
    show_default=True,
    help="The language of headings and labels.",
)
storyline_options = combine_options(output_target_options, labels_option)
"""The options of `write_storyline`."""
page_options = combine_options(
    storyline_options,
    click.option("--check", is_flag=True, help="List what to check before publishing instead."),
)


def resolve_targets(format: str | None, paths: Sequence[Path | None]) -> list[Target]:
    """Return each output with its format.

    `format` applies to a single output, and to any of several whose suffix names no format.
    """
    targets = []
    for path in dict.fromkeys(paths or [None]):
        suffix = path.suffix.lower() if path else ""
        implied = _FORMAT_BY_SUFFIX.get(suffix)
        if suffix and not (implied or format):
            raise click.UsageError(
                f"This command does not write {suffix} files. Use one of the suffixes "
                f"{', '.join(sorted(_FORMAT_BY_SUFFIX))}, or add --format."
            )
        chosen = (implied or format if len(paths) > 1 else format or implied) or "text"
        if chosen in _BINARY_FORMATS and path is None and sys.stdout.isatty():
            raise click.UsageError(f"{chosen} cannot be shown in a terminal; add -o FILE.")
        targets.append(Target(chosen, path))
    return targets


def override_marks(masthead: Masthead, marks: bool | None) -> Masthead:
    return masthead if marks is None else replace(masthead, marks=marks)


def render_targets(
    targets: Sequence[Target], render_format: Callable[[str], Iterable[bytes]]
) -> Callable[[], None]:
    """Render every target, and return a function that writes them.

    A format that cannot be rendered thus fails before any file is replaced.
    """
    contents = [(render_format(target.format), target.path) for target in targets]

    def write_targets() -> None:
        for content, path in contents:
            write_output(content, path)

    return write_targets


def render_digest_targets(
    digest: Digest, targets: Sequence[Target], labels: str, check: bool = False
) -> Callable[[], None]:
    from newsmerge.render import render_chunks

    return render_targets(targets, lambda format: render_chunks(digest, format, labels, check))


def write_page(
    digest: Digest, targets: Sequence[Target], labels: str, check: bool, marks: bool | None
) -> None:
    digest.masthead = override_marks(digest.masthead, marks)
    render_digest_targets(digest, targets, labels, check)()


def write_storyline(
    desk: Desk,
    storyline: Storyline,
    *,
    format: str | None,
    output: Sequence[Path | None],
    labels: str,
    marks: bool | None,
) -> None:
    from newsmerge.render import render_storyline

    masthead = override_marks(desk.editions.get_masthead(), marks)
    targets = resolve_targets(format, output)
    render_targets(targets, lambda name: [render_storyline(storyline, name, labels, masthead)])()
