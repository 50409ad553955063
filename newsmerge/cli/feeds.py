"""`feeds`, `fetch` and `run`."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any

import click

from newsmerge.cli import options as shared
from newsmerge.cli.digest import digest_options, write_digest
from newsmerge.cli.options import format_count, open_desk, print_note, write_output, write_table
from newsmerge.cli.root import cli, list_by_default
from newsmerge.errors import InputError, NewsmergeError, NotFoundError, UsageError

if TYPE_CHECKING:
    from newsmerge.desk import Desk
    from newsmerge.services.feeds import FeedResult, FeedStatus

_CYCLE_VARIABLE = "NEWSMERGE_SINGLE_CYCLE"

_COLUMNS = [
    "id",
    "health",
    "last_success",
    "next_try",
    "teasers",
    "url",
    "error",
    "outlet",
    "newest_item",
    "quiet",
    "newest_title",
]
_TABLE_COLUMNS = [
    "id",
    "health",
    "last_success",
    "next_try",
    "teasers",
    "url",
    "error",
    "newest_item",
    "outlet",
]
_SECONDS_BY_UNIT = {"s": 1, "m": 60, "h": 3600, "d": 86_400}

timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    metavar="SECONDS",
    help="The limit for a whole request, redirects included.  [default: 20]",
)
polling_options = shared.combine_options(
    timeout_option,
    click.option(
        "--per-host",
        type=click.IntRange(1, 100),
        metavar="N",
        help="Requests to one host at a time.  [default: 4]",
    ),
    click.option(
        "--pages/--no-pages",
        default=True,
        help="Fetch the page of each teaser, and recheck recent pages for corrections.",
    ),
    click.option(
        "--force",
        is_flag=True,
        help="Also poll feeds that are gone or backing off, and recheck recent pages now.",
    ),
)


def _omit_unset(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _describe_feed(feed: FeedStatus) -> str:
    return f"feed {feed.id}, {feed.url}" + (f" ({feed.outlet})" if feed.outlet else "")


@cli.group(invoke_without_command=True)
def feeds() -> None:
    """Keep the list of feeds that `fetch` and `run` poll.

    \b
    Example:
      newsmerge feeds add https://sandesh.example
      newsmerge feeds list
    """
    list_by_default()


@feeds.command()
@click.argument("urls", metavar="ADDRESS...", nargs=-1, required=True)
@click.option("--name", help="The outlet name, in place of the feed's title.")
@click.option(
    "--check/--no-check", default=True, help="Fetch it now, to find and validate the feed."
)
@timeout_option
def add(urls: tuple[str, ...], name: str | None, check: bool, timeout: float | None) -> None:
    """Follow a feed, or find and follow a site's feed.

    \b
    Example:
      newsmerge feeds add https://sandesh.example/rss.xml --name "नगर संदेश"
    """
    desk, has_failed = open_desk(may_be_new=True), False
    for url in urls:
        try:
            feed = desk.feeds.add(url, name, check, **_omit_unset(timeout=timeout))
            print_note(f"Following {_describe_feed(feed)}.")
        except InputError as error:
            has_failed = True
            print_note(f"Not added: {error}")
    click.get_current_context().exit(int(has_failed))


@feeds.command(name="list")
@shared.table_options
def list_feeds(format: str, output: Path | None) -> None:
    """Show each feed's health, newest item and last error.

    A feed is marked quiet if it responds but its newest item is unusually old.

    \b
    Example:
      newsmerge feeds list
    """
    from dataclasses import asdict

    from newsmerge.services.feeds import NO_FEEDS_MESSAGE

    statuses = open_desk().feeds.list()
    rows = list(map(asdict, statuses))
    if format == "table":
        for row in rows:
            row["health"] += ", quiet" if row["quiet"] else ""
            # Devanagari has no fixed width, so all of it goes in the last column.
            row["outlet"] = ": ".join(filter(None, (row["outlet"], row["newest_title"])))
    write_table(rows, _TABLE_COLUMNS if format == "table" else _COLUMNS, format, output)
    if not statuses:
        print_note(NO_FEEDS_MESSAGE)


@feeds.command()
@click.argument("selectors", metavar="FEED...", nargs=-1, required=True)
def remove(selectors: tuple[str, ...]) -> None:
    """Stop following feeds, named by id, URL or outlet. Their articles stay.

    \b
    Example:
      newsmerge feeds remove 3
    """
    for feed in open_desk().feeds.remove(*selectors):
        print_note(f"Removed {_describe_feed(feed)}.")


@feeds.command(name="import")
@click.argument("file")
def import_feeds(file: str) -> None:
    """Follow every feed of an OPML list. Nothing is fetched yet.

    \b
    Example:
      newsmerge feeds import outlets.opml
    """
    tally = open_desk(may_be_new=True).feeds.import_opml(file)
    for refusal in tally.refusals:
        print_note(str(refusal))
    print_note(
        f"{format_count(tally.new, 'feed')} added, {tally.known} known, {tally.refused} refused."
    )
    click.get_current_context().exit(int(bool(tally.refused)))


@feeds.command(name="export")
@shared.output_options("opml")
def export_feeds(format: str, output: Path | None) -> None:
    """Write the feeds as OPML, without passwords.

    \b
    Example:
      newsmerge feeds export -o outlets.opml
    """
    write_output(open_desk().feeds.export_opml(), output)


def _fetch_and_report(desk: Desk, *selectors: str, **options: Any) -> bool:
    """Poll the feeds and print a summary. Return True if nothing failed or was refused."""
    fetched = desk.feeds.fetch(*selectors, **_omit_unset(**options))
    for result in fetched.results:
        if problem := _describe_problem(result):
            print_note(f"{_describe_feed(result.feed)}: {problem}")
    for refusal in fetched.tally.refusals:
        print_note(str(refusal))
    outcomes = Counter(result.outcome for result in fetched.results)
    summary = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
    print_note(f"Feeds: {summary}. Articles: {fetched.tally}.")
    return not fetched.failed and not fetched.tally.refused


def _describe_problem(result: FeedResult) -> str | None:
    feed = result.feed
    if feed.health == "gone":
        return f"{feed.error}. It is no longer polled; `feeds remove {feed.id}` drops it."
    if result.outcome in ("failed", "skipped"):
        until = f" Not polled until {feed.next_try:%Y-%m-%d %H:%M}." if feed.next_try else ""
        return f"{feed.error}.{until}"
    if errors := result.missed_pages:
        error, _ = Counter(errors).most_common(1)[0]
        return f"{format_count(len(errors), 'page')} not read, so the teaser is kept: {error}."
    return None


@cli.command()
@click.argument("selectors", metavar="[FEED]...", nargs=-1)
@polling_options
@shared.jobs_option
def fetch(selectors: tuple[str, ...], **options: Any) -> None:
    """Poll the feeds, and store new and corrected articles.

    A FEED is an id, URL or outlet; by default all are polled.

    \b
    Example:
      newsmerge fetch
    """
    click.get_current_context().exit(int(not _fetch_and_report(open_desk(), *selectors, **options)))


def _parse_interval(_: click.Context, __: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    compact = text.lower().replace(" ", "")
    pattern = r"(\d{1,6}(?:\.\d+)?)([smhd])(?:ec|in|r)?"
    seconds = sum(
        float(count) * _SECONDS_BY_UNIT[unit] for count, unit in re.findall(pattern, compact)
    )
    if (
        not re.fullmatch(f"(?:{pattern})+", compact)
        or not 1 <= seconds <= 366 * _SECONDS_BY_UNIT["d"]
    ):
        raise click.BadParameter("give a time with its unit, such as 30m, 2h or 1h30m.")
    return seconds


@cli.command()
@click.option(
    "--every",
    metavar="TIME",
    callback=_parse_interval,
    help="Repeat at this interval, such as 30m or 2h, until Ctrl-C.",
)
@polling_options
@digest_options
def run(every: float | None, **options: Any) -> None:
    """Fetch, then write the digest. A failing feed does not stop the digest.

    \b
    Example:
      newsmerge run --new -o morning.html
      newsmerge run --every 30m -o today.html
    """
    desk = open_desk()
    fetch_options = {name: options.pop(name) for name in ("timeout", "per_host", "pages", "force")}

    def run_once() -> bool:
        is_success = _fetch_and_report(desk, jobs=options["jobs"], **fetch_options)
        write_digest(desk, **options)
        return is_success

    if every is None:
        click.get_current_context().exit(int(not run_once()))
    elif _CYCLE_VARIABLE not in os.environ:
        _repeat_command(every)
    else:
        try:
            run_once()
        except (UsageError, NotFoundError):
            raise
        except NewsmergeError as error:
            # A full disk, or a digest that is open in Word, may be fixed by the next cycle.
            print_note(f"Error: {error}")
        except KeyboardInterrupt:
            pass


def _repeat_command(interval: float) -> None:
    """Run this command line in a new process every `interval` seconds, so memory cannot grow."""
    command = [sys.executable, "-m", "newsmerge", *sys.argv[1:]]
    environment = os.environ | {_CYCLE_VARIABLE: "1"}
    try:
        while True:
            start_time = monotonic()
            status = subprocess.run(command, env=environment, check=False).returncode
            if status > 0:
                click.get_current_context().exit(status)
            if status < 0:
                print_note(f"Error: the cycle was killed by signal {-status}.")
            sleep(max(start_time + interval - monotonic(), 0))
    except KeyboardInterrupt:
        print_note("Stopped.")
