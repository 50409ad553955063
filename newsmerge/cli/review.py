"""`review` and `duplicates`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from newsmerge.cli import options as shared
from newsmerge.cli.options import (
    describe_empty_database,
    format_count,
    open_desk,
    print_note,
    write_table,
)
from newsmerge.cli.progress import show_progress
from newsmerge.cli.root import cli

if TYPE_CHECKING:
    from newsmerge.cli.interactive.question_loop import QuestionView
    from newsmerge.desk import Desk

story_option = click.option("--story", type=int, metavar="ID", help="Only this story.")

brief_options = shared.combine_options(
    click.option(
        "--briefs",
        type=click.IntRange(min=0),
        metavar="N",
        help="The number of briefs, as in digest.",
    ),
    click.option(
        "--words", type=click.IntRange(min=1), metavar="N", help="A brief's length, as in digest."
    ),
)

_DUPLICATE_COLUMNS = ("group", "kind", "story", "article", "score", "published", "source", "text")


@cli.command()
@click.option("--stories", is_flag=True, help="Ask about stories and storylines.")
@click.option("--conflicts", is_flag=True, help="Ask which version of a disagreement to prefer.")
@click.option("--updates", is_flag=True, help="As --conflicts, and also on values that changed.")
@click.option("--new", is_flag=True, help="Only what the coming edition prints.")
@story_option
@shared.filter_options
@brief_options
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="At most N questions.  [default: 50, or 500 with --export]",
)
@click.option(
    "--export",
    "export_to",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the pairs, and the answers so far, to a .csv, .xlsx or .jsonl file.",
)
@click.option(
    "--import",
    "import_from",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Save the answers in such a file: its columns a, b and label.",
)
def review(
    stories: bool,
    conflicts: bool,
    updates: bool,
    export_to: Path | None,
    import_from: str | None,
    **options: Any,
) -> None:
    """Answer questions on a digest, one key for each.

    The questions that can change a brief come first.
    For a pair of sentences the keys are s (same), a (keep A), b (keep B), c (conflict), d (keep
    both), k (skip), m (more context), u (undo) and q (quit). They may come from a pipe. Each
    answer is saved at once, and outranks the model from then on. The options are those of
    `digest`; with --new, the questions are only about what the coming edition prints.

    \b
    Example:
      newsmerge review --new
      newsmerge review --stories --date yesterday
      newsmerge review --export pairs.xlsx
      newsmerge review --import pairs.xlsx
    """
    arguments = {
        name: value
        for name, value in options.items()
        if value is not False and value not in (None, ())
    }
    conflicts |= updates
    if sum(map(bool, (stories, conflicts, export_to, import_from is not None))) > 1:
        raise click.UsageError("Give only one of --stories, --conflicts, --export and --import.")
    if import_from is not None and arguments:
        name = min(arguments).replace("_", "-")
        raise click.UsageError(f"--import takes every row, and cannot go with --{name}.")
    desk = open_desk(may_be_new=import_from is not None)
    if import_from is not None:
        _import_answers(desk, import_from)
        return
    if export_to:
        _export_questions(desk, export_to, arguments)
        return
    from newsmerge.cli.interactive import question_views
    from newsmerge.services.review import DEFAULT_QUESTION_LIMIT

    limit = arguments.pop("limit", DEFAULT_QUESTION_LIMIT)

    def find_questions(on_progress: Callable[[int, int], None]) -> Iterable[Any]:
        if stories:
            return _find_grouping_questions(desk, limit, arguments)
        if not conflicts:
            return desk.review.pairs(limit=limit, on_progress=on_progress, **arguments)
        questions = desk.review.iter_conflicts(
            updates=updates, on_progress=on_progress, **arguments
        )
        return islice(questions, min(limit, sys.maxsize))

    view: QuestionView[Any]
    if stories:
        view = question_views.build_grouping_view(desk)
    elif conflicts:
        view = question_views.build_conflict_view(desk)
    else:
        view = question_views.build_pair_view(desk)
    _ask_questions(desk, view, find_questions, has_filter=bool(arguments))


def _find_grouping_questions(desk: Desk, limit: int, arguments: dict[str, Any]) -> list[Any]:
    from newsmerge.services.grouping_questions import rank_placement

    questions: list[Any] = [
        *desk.review.stories(limit=limit, **arguments),
        *desk.review.storylines(limit=limit, **arguments),
    ]
    return sorted(questions, key=lambda question: rank_placement(question.placement))[:limit]


def _ask_questions(
    desk: Desk,
    view: QuestionView[Any],
    find_questions: Callable[[Callable[[int, int], None]], Iterable[Any]],
    has_filter: bool,
) -> None:
    from newsmerge.cli.interactive.background import BackgroundList
    from newsmerge.cli.interactive.question_loop import QuestionLoop

    if not desk.exists or not any(desk.archive.days()):
        print_note(f"Nothing to review. {describe_empty_database(desk)}")
        return
    # Clustering may fork workers, which is safe only before a thread starts.
    desk.cluster_pending_articles()
    with BackgroundList("looking for questions", find_questions) as questions:
        if questions.get_item(0) is None:
            hint = " in the latest 24 hours. For other days, give --date or --since"
            print_note(f"Nothing to review{'' if has_filter else hint}.")
            return
        loop = QuestionLoop(view, questions, desk.editor.history)
        try:
            loop.run()
        finally:
            remaining_count = len(questions.items) - loop.answer_count
            remainder = f"; {remaining_count:,} left in this queue" if questions.is_complete else ""
            print_note(f"Saved {format_count(loop.answer_count, 'answer')}{remainder}.")


def _export_questions(desk: Desk, path: Path, arguments: dict[str, Any]) -> None:
    from newsmerge.services.review import DEFAULT_EXPORT_LIMIT

    arguments.setdefault("limit", DEFAULT_EXPORT_LIMIT)
    with show_progress("looking for questions") as on_progress:
        questions = desk.review.pairs(on_progress=on_progress, **arguments)
    answer_count = desk.review.export_sheet(path, questions)
    print_note(
        f"Wrote {format_count(len(questions), 'open pair')} and "
        f"{format_count(answer_count, 'answer')} to {path}."
    )
    print_note(
        "In the label column write s (same), a (keep A), b (keep B), c (conflict), d (keep both)."
    )


def _import_answers(desk: Desk, path: str) -> None:
    result = desk.review.import_sheet(path)
    with shared.RefusalReporter() as report_refusal:
        for refusal in result.refusals:
            report_refusal(refusal)
        print_note(
            f"Saved {format_count(result.new, 'new answer')} and {result.changed:,} changed; "
            f"{result.known:,} known already, {format_count(result.blank, 'row')} without a label."
        )
        if result.without_story:
            print_note(
                "No stored story has the sentences of "
                f"{format_count(result.without_story, 'answer')}. "
                "They count for `tune` and `compare`, and in any story that comes to have both."
            )
        if decision_ids := result.decisions:
            print_note(f"To undo them: newsmerge undo {decision_ids[0]}-{decision_ids[-1]}")


@cli.command("duplicates")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(["article", "wire", "sentence"]),
    help="Only this kind. Repeatable.",
)
@story_option
@shared.period_options
@click.option("--all", is_flag=True, help="Every day, and not only the latest.")
@shared.table_options
def list_duplicates(format: str, output: Path | None, **arguments: Any) -> None:
    """List duplicate articles, wire copies and repeated sentences.

    A row is one member of a group. The first is the earliest article or the sentence that is
    kept, and the others are scored against it.

    \b
    Example:
      newsmerge duplicates --kind wire
      newsmerge duplicates --story 12 -o duplicates.csv
    """
    desk = open_desk()
    zone = desk.zone
    with show_progress("comparing articles") as on_progress:
        groups = list(desk.review.duplicates(on_progress=on_progress, **arguments))
    rows = [
        {
            "group": number,
            "kind": group.kind,
            "story": group.story,
            "article": member.article,
            "score": None if member.score is None else round(member.score, 3),
            "published": member.published and member.published.astimezone(zone),
            "source": member.source,
            "text": member.text,
        }
        for number, group in enumerate(groups, 1)
        for member in group.members
    ]
    columns = [name for name in _DUPLICATE_COLUMNS if (name, format) != ("published", "table")]
    write_table(rows, columns, format, output)
    if not rows:
        print_note("No duplicates were found.")
