"""The `tune` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from newsmerge.cli.options import (
    METHODS,
    open_desk,
    output_options,
    print_note,
    scorer_options,
    write_output,
    write_table,
)
from newsmerge.cli.plot_option import make_plot_option
from newsmerge.cli.root import cli
from newsmerge.cli.vectors import lang_option

if TYPE_CHECKING:
    from newsmerge.desk import Desk
    from newsmerge.tuning.tune import TuningResult


@cli.command()
@click.argument("file", required=False, type=click.Path(allow_dash=True, dir_okay=False))
@click.option(
    "--by",
    type=click.Choice(("precision", "youden", "f1")),
    default="precision",
    show_default=True,
    help="Pick the most recall at a target precision, the best Youden's J, or the best F1.",
)
@click.option(
    "--precision",
    type=click.FloatRange(0, 1, min_open=True),
    help="The target precision.  [default: 0.9]",
)
@click.option(
    "--cautious/--no-cautious",
    default=None,
    help="Leave the shipped threshold only as far as the labels justify. On without a FILE.",
)
@make_plot_option("Draw the ROC and precision-recall curves")
@click.option("--save", is_flag=True, help="Make the threshold this database's own.")
@click.option("--undo", is_flag=True, help="Take back the latest --save for this method.")
@lang_option
@scorer_options
@output_options("text", "json")
def tune(
    file: str | None,
    by: str,
    precision: float | None,
    cautious: bool | None,
    plot: Path | None,
    save: bool,
    undo: bool,
    format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Choose the threshold from which a sentence counts as a repeat.

    FILE is JSON Lines, CSV or Excel with a, b and label, or DPIL's XML. A label is same,
    a_covers_b, b_covers_a, conflict or different; P and NP, or 1 and 0, also do. With a graded
    score in place of the label, each method's correlation is printed. Without a FILE, the answers
    given in `review` are used.

    \b
    Example:
      newsmerge tune pairs.csv --plot roc.png
      newsmerge tune --save
      newsmerge tune --undo
    """
    from dataclasses import asdict

    from newsmerge.tuning.curves import Goal
    from newsmerge.tuning.pairs import read_labels
    from newsmerge.tuning.tune import compute_correlations

    if undo and (file or save or plot):
        raise click.UsageError("--undo goes without FILE, --save and --plot.")
    if precision is not None and by != "precision":
        raise click.UsageError(f"--precision does not go with --by {by}.")
    desk = open_desk(may_be_new=bool(file))
    if undo:
        _undo_threshold(desk, options)
        return
    labelled, graded = read_labels(file) if file else (None, [])
    if graded:
        if save or plot:
            raise click.UsageError(
                "--save and --plot need labels, and this file has graded scores."
            )
        methods = [options["method"]] if options["method"] else METHODS
        rows = map(
            asdict,
            compute_correlations(graded, desk.settings.get_scorer_settings(**options), methods),
        )
        columns = ("method", "pearson", "spearman")
        write_table(rows, columns, "table" if format == "text" else format, output)
        return
    goal = Goal(by) if precision is None else Goal(by, precision)
    result = desk.tuning.tune(labelled, goal, cautious, **options)
    write_output(_format_text(result) if format == "text" else _format_json(result), output)
    if plot:
        from newsmerge.tuning.plot import draw_curves

        write_output(draw_curves(result, plot.suffix.lower()[1:]), plot)
    if save:
        desk.tuning.save(result)
        print_note(
            "Saved. `newsmerge tune --undo`, with the same method and vectors, takes it back."
        )
    elif result.settings.threshold == result.current_threshold:
        print_note("These labels give no reason to move the threshold.")
    else:
        print_note("Nothing was changed. Add --save to use the chosen threshold.")


def _undo_threshold(desk: Desk, options: dict[str, Any]) -> None:
    settings = desk.tuning.undo(**options)
    if settings.threshold is not None:
        print_note(f"The threshold of {settings.method} is {settings.threshold:.3f} again.")
    elif settings.vectors is None:
        print_note(f"The threshold of {settings.method} is the shipped one again.")
    else:
        print_note(f"These vectors now have no threshold for {settings.method}.")


def _format_text(result: TuningResult) -> bytes:
    settings = result.settings
    lines = [
        f"{result.pairs:,} pairs, method {settings.method}, AUC {result.curve.auc:.3f}",
        f"Chosen for {result.goal}"
        + (", staying near the shipped threshold" if result.cautious else "")
        + ("" if settings.delta is None else f", with δ {settings.delta:.2f}"),
        "",
        "         threshold  precision  recall",
    ]
    for name, threshold, metrics, remark in (
        ("current", result.current_threshold, result.current, ""),
        ("chosen", settings.threshold, result.chosen, "  (cross-validated)"),
    ):
        if metrics is None:
            lines.append(f"{name:<9}     none")
        else:
            precision = "-" if metrics.precision is None else f"{metrics.precision:.3f}"
            lines.append(f"{name:<9}{threshold:9.3f}{precision:>11}{metrics.recall:8.3f}{remark}")
    return "".join(f"{line}\n" for line in lines).encode()


def _format_json(result: TuningResult) -> bytes:
    from dataclasses import asdict

    from newsmerge.render.as_json import dump_json

    settings = result.settings
    current = result.current and {"threshold": result.current_threshold, **asdict(result.current)}
    return dump_json(
        {
            "method": settings.method,
            "lang": settings.lang,
            "pairs": result.pairs,
            "auc": result.curve.auc,
            "goal": str(result.goal),
            "cautious": result.cautious,
            "delta": settings.delta,
            "current": current,
            "chosen": {"threshold": settings.threshold, **asdict(result.chosen)},
        }
    )
