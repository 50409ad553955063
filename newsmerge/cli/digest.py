"""`digest`, `show` and `merge`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from newsmerge.cli import options as shared
from newsmerge.cli.options import (
    describe_empty_database,
    format_count,
    open_desk,
    print_note,
    write_output,
)
from newsmerge.cli.page_output import (
    Target,
    override_marks,
    page_options,
    render_digest_targets,
    resolve_targets,
    write_page,
)
from newsmerge.cli.progress import show_progress
from newsmerge.cli.root import cli
from newsmerge.errors import NewsmergeError

if TYPE_CHECKING:
    from newsmerge.desk import Desk
    from newsmerge.services.delivery import DeliveryResult
    from newsmerge.services.editions import DeskDigest

destination_option = click.option(
    "--to",
    multiple=True,
    metavar="NAME",
    help="Send to this named destination instead of the default one. Repeatable.",
)

digest_options = shared.combine_options(
    shared.edition_filter_options,
    click.option(
        "--record/--peek",
        default=None,
        help="With --new: record this as an edition, or only preview it. "
        "By default it is recorded unless the output is a terminal.",
    ),
    click.option(
        "--briefs",
        type=click.IntRange(min=0),
        metavar="N",
        help="Give briefs to the first N stories, and list the rest as headlines.  [default: 5]",
    ),
    shared.length_options,
    page_options,
    click.option("--title", metavar="TEXT", help="The title, instead of the saved one."),
    click.option("--note", metavar="TEXT", help="The opening note, instead of the saved one."),
    click.option("--send", is_flag=True, help="Send the digest by e-mail or Telegram."),
    destination_option,
    shared.scorer_options,
    shared.jobs_option,
)


def write_digest(
    desk: Desk,
    *,
    format: str | None,
    output: Sequence[Path | None],
    labels: str,
    check: bool,
    record: bool | None,
    marks: bool | None,
    title: str | None,
    note: str | None,
    send: bool,
    to: Sequence[str],
    **arguments: Any,
) -> None:
    """Make, write, record and send the digest that `digest_options` describe."""
    from newsmerge.services.masthead import validate_masthead_text

    send, is_new = send or bool(to), arguments["new"]
    if record and (check or not is_new):
        raise click.UsageError("--record needs --new, and cannot go with --check.")
    if send and (check or record is False):
        raise click.UsageError("--send cannot go with --check or --peek.")
    targets = [] if send and not (format or output) else resolve_targets(format, output)
    if record is None:
        record = not check and (send or any(output) or not sys.stdout.isatty())
    texts = {"title": title, "note": note}
    overrides: dict[str, Any] = {
        name: validate_masthead_text(name, text) for name, text in texts.items() if text is not None
    }
    if send:
        desk.delivery.list_recipients(to)

    arguments |= _get_format_arguments(targets, send, check, arguments)
    with show_progress("merging stories") as on_progress:
        digest = desk.digest(on_progress=on_progress, **arguments)
    digest.masthead = replace(override_marks(digest.masthead, marks), **overrides)
    if is_new and not digest.stories and not check:
        # An empty edition must not replace the last one's file.
        targets = [target for target in targets if not (target.path and target.path.is_file())]
    write_targets = render_digest_targets(digest, targets, labels, check)
    if is_new and record and digest.stories:
        _record_edition(desk, digest, labels, targets, write_targets, to if send else None)
    else:
        write_targets()
        _report_written(digest, targets)
        if not digest.stories:
            print_note(describe_empty_selection(desk, is_new))
        elif is_new and not check:
            print_note(
                "This was a preview: it is all still new. An edition takes -o FILE, without --peek."
            )
    if digest.left_out and arguments["top"] is None:
        print_note(
            f"Left out {format_count(digest.left_out, 'story')} with less coverage. "
            + (
                "They stay new: see --new --all."
                if is_new
                else "For every one, add --min-sources 1."
            )
        )
    if send and is_new:
        run_delivery(lambda: desk.delivery.send_pending(to))
    elif send:
        run_delivery(lambda: desk.delivery.send_digest(digest, to, labels))
    if digest.failures:
        raise NewsmergeError(
            f"{format_count(len(digest.failures), 'story')} could not be merged "
            f"(id {', '.join(map(str, digest.failures))}). The digest has all the others."
        )


def _get_format_arguments(
    targets: Sequence[Target], send: bool, check: bool, arguments: dict[str, Any]
) -> dict[str, Any]:
    """Return the `Desk.digest` arguments that skip the work which no output needs."""
    formats = set() if check else {target.format for target in targets}
    format_arguments: dict[str, Any] = {
        "merge_headlines": "json" in formats,
        "include_full": not formats.isdisjoint(("json", "html")),
        # A page folds the extras away, and a program can skip them. Other readers cannot.
        "include_extras": not send and formats <= {"json", "html", "atom"},
    }
    if formats == {"chat"} and not (send or arguments["words"] or arguments["full"]):
        from newsmerge.render.as_chat import MAX_BRIEF_WORDS

        format_arguments["words"] = MAX_BRIEF_WORDS
    return format_arguments


def _record_edition(
    desk: Desk,
    digest: DeskDigest,
    labels: str,
    targets: Sequence[Target],
    write_targets: Callable[[], None],
    destinations: Sequence[str] | None,
) -> None:
    """Write the targets and record the edition, which is recorded only if all were written."""
    # Files are written under the database's write lock, so that of two simultaneous runs only the
    # recorded one writes. A pipe's reader could block, and hold that lock indefinitely.
    has_pipe = any(not t.path or (t.path.exists() and not t.path.is_file()) for t in targets)
    if has_pipe:
        write_targets()

    def publish_edition(edition_id: int) -> None:
        if destinations is not None:
            desk.delivery.enqueue(edition_id, destinations)
        if not has_pipe:
            write_targets()

    edition_id = desk.editions.record(digest, labels, publish_edition)
    if edition_id is None:
        print_note("Another run has just recorded this edition; see `newsmerge editions`.")
    else:
        print_note(f"Recorded as edition {edition_id}.")
        _report_written(digest, targets)


def _report_written(digest: DeskDigest, targets: Sequence[Target]) -> None:
    if paths := [str(target.path) for target in targets if target.path]:
        print_note(f"Wrote {format_count(len(digest.stories), 'story')} to {', '.join(paths)}.")


def run_delivery(send: Callable[[], list[DeliveryResult]]) -> None:
    """Call `send`, and report each recipient's result whether or not it raises."""
    from newsmerge.services.delivery import DeliveryError

    def report_results(results: list[DeliveryResult]) -> None:
        for result in results:
            name = f"Edition {result.edition_id}" if result.edition_id else "The digest"
            if result.status == "sent":
                print_note(f"{name} was sent to {result.recipient}.")
            elif result.status == "already_sent":
                print_note(f"{name} had already been sent to {result.recipient}.")

    try:
        report_results(send())
    except DeliveryError as error:
        report_results(error.results)
        print_note("Nothing is lost: the same command sends what is still missing.")
        raise


def describe_empty_selection(desk: Desk, new: bool = False) -> str:
    first_day, last_day = desk.archive.days()
    if first_day is None:
        return describe_empty_database(desk)
    if not new:
        return (
            f"No story fits. The articles run from {first_day} to {last_day}; "
            "--all takes in every day."
        )
    if desk.editions.list(1):
        return "Nothing is new. `newsmerge editions` lists the earlier editions."
    return "Nothing is new."


@cli.command()
@digest_options
def digest(**options: Any) -> None:
    """Write each story once, the most important first.

    By default: the 25 top stories of the 24 hours up to the newest article. The first 5 have a
    100-word brief, and the rest are headlines.

    \b
    Example:
      newsmerge digest
      newsmerge digest --since 3d --topic बाढ़ --full -o flood.docx
      newsmerge digest --new -o morning.html -o morning.pdf --send
    """
    write_digest(open_desk(), **options)


@cli.command()
@click.argument("story_id", metavar="ID", type=int)
@shared.length_options
@page_options
@click.option(
    "--explain", is_flag=True, help="Account for every source sentence instead, as text or JSON."
)
@shared.scorer_options
def show(
    story_id: int,
    format: str | None,
    output: Sequence[Path | None],
    labels: str,
    check: bool,
    marks: bool | None,
    explain: bool,
    **arguments: Any,
) -> None:
    """Print one story in full, from all its days.

    \b
    Example:
      newsmerge show 12
      newsmerge show 12 --words 60 --format markdown
      newsmerge show 12 --explain
    """
    targets = resolve_targets(format, output)
    desk = open_desk()
    if explain:
        from newsmerge.render.as_json import dump_json
        from newsmerge.render.explanation_text import format_explanations

        if check or any(target.format not in ("text", "json") for target in targets):
            raise click.UsageError("--explain writes text or JSON, and cannot go with --check.")
        explanations = desk.editor.explain(story_id, **arguments)
        for target in targets:
            is_text = target.format == "text"
            content = format_explanations(explanations) if is_text else dump_json(explanations)
            write_output(content, target.path)
        return
    story = desk.show(story_id, **arguments)
    if story.id != story_id:
        print_note(f"Story {story_id} is now part of story {story.id}.")
    write_page(desk.as_digest(story), targets, labels, check, marks)


@cli.command()
@shared.input_options
@shared.length_options
@page_options
@shared.scorer_options
def merge(
    format: str | None,
    output: Sequence[Path | None],
    labels: str,
    check: bool,
    marks: bool | None,
    **arguments: Any,
) -> None:
    """Merge some articles as one story, storing nothing.

    The merge is full unless --words is given.

    \b
    Example:
      newsmerge merge first.txt second.txt
      newsmerge merge flood.jsonl --words 100 --format json
    """
    targets = resolve_targets(format, output)
    desk = open_desk(may_be_new=True)
    with shared.RefusalReporter() as report_refusal:
        story = desk.merge(on_refusal=report_refusal, **arguments)
        # The story's id is always 1, so its Atom id must come from its content.
        write_page(replace(desk.as_digest(story), feed_id=""), targets, labels, check, marks)
