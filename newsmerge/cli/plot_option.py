"""The `--plot` option of `tune` and `coverage`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_SUFFIXES = (".png", ".svg", ".pdf")


def _validate_suffix(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in _SUFFIXES:
        raise click.BadParameter(f"{path} must end in one of {', '.join(_SUFFIXES)}.")
    return path


def make_plot_option(description: str) -> Callable[[Any], Any]:
    return click.option(
        "--plot",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_validate_suffix,
        help=f"{description} in this .png, .svg or .pdf file.",
    )
