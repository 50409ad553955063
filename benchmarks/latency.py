"""Measure how long an editor waits on one busy day, relative to that day's ingest. Linux only.

The corpus's latest articles are dated to a single day, which makes its stories unusually large.
Commands run as whole processes. Keys are timed in this process, through the calls that they make.
All times are CPU seconds. The ingest uses one process, since workers would add to its time.
"""

import argparse
import gc
import json
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.loopback import LoopbackServer, build_rss
from benchmarks.processes import measure_process
from newsmerge import Desk
from training.labels import Row, read_rows

_LATE_ARTICLE_COUNT = 20
_DAY_START = datetime.fromisoformat("2026-08-04T00:00+05:30")
_DAY_LENGTH = timedelta(hours=23, minutes=59)


def build_day(corpus: Path, article_count: int) -> list[Row]:
    """Return the corpus's latest `article_count` articles, spread evenly over one day."""
    rows = sorted(filter(lambda row: row.get("published"), read_rows(corpus)), key=_get_published)
    rows = rows[-article_count:]
    return [
        row | {"published": (_DAY_START + _DAY_LENGTH * index / len(rows)).isoformat()}
        for index, row in enumerate(rows)
    ]


def _get_published(row: Row) -> str:
    return str(row["published"])


def _write_rows(path: Path, rows: Sequence[Row]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def measure_commands(database: Path, rows: Sequence[Row]) -> Iterator[tuple[str, float]]:
    """Yield each command's description and time, the ingest first."""

    def measure_command(*arguments: object) -> float:
        return measure_process("-m", "newsmerge", "--db", database, *arguments).cpu

    day_path = _write_rows(database.with_name("day.jsonl"), rows[:-_LATE_ARTICLE_COUNT])
    late_path = _write_rows(database.with_name("late.jsonl"), rows[-_LATE_ARTICLE_COUNT:])
    yield "ingest", measure_command("ingest", day_path, "--jobs", 1)
    yield "digest", measure_command("digest", "--jobs", 1)
    yield "digest again", measure_command("digest")
    # With no input, an interactive command quits at its first screen.
    for command in ("review --conflicts", "review --new", "edit --new"):
        yield f"{command}, to the first screen", measure_command(*command.split())
    yield "duplicates --kind wire", measure_command("duplicates", "--kind", "wire")
    with LoopbackServer() as server:
        server.routes["/rss"] = build_rss("नगर संदेश", [])
        with Desk(database) as desk:
            desk.feeds.add(f"{server.url}/rss", check=False)
        yield "run, with nothing new", measure_command("run")
    yield f"ingest of {_LATE_ARTICLE_COUNT} more articles", measure_command("ingest", late_path)
    yield "digest after them", measure_command("digest")


def _measure_call(function: Callable[[], object]) -> float:
    start_time = time.process_time()
    function()
    return time.process_time() - start_time


def measure_keys(desk: Desk) -> Iterator[tuple[str, float]]:
    """Yield the time of each key in the largest story, with that of computing the next screen."""
    largest = max(desk.stories(), key=lambda story: story.articles)
    story_id, undo = largest.id, desk.editor.history.undo
    print(f"\nThe largest story has {largest.articles} articles.")
    story_editor = desk.editor.open_story(story_id)
    yield "edit ID: opening", _measure_call(lambda: story_editor.story)
    keys: dict[str, Callable[[], object]] = {
        "move": lambda: story_editor.move(5, 1),
        "pin": lambda: story_editor.pin(7),
        "drop": lambda: story_editor.drop(3),
        "furniture": lambda: story_editor.mark_furniture(9),
        "undo": undo,
    }
    for name, edit in keys.items():
        yield f"edit ID: {name}", _measure_call(edit) + _measure_call(lambda: story_editor.story)

    desk.layout.pin(story_id)
    with desk.editor.open_edition(new=True) as edition:

        def compute_screen() -> None:
            edition.list_story_ids()
            edition.get_story(story_id)

        edition.list_story_ids()
        yield "edit --new: opening the story", _measure_call(lambda: edition.open_story(story_id))
        keys = {
            "keep": lambda: None,
            "other headline": lambda: edition.choose_headline(edition.list_headlines(story_id)[0]),
            "other brief": lambda: edition.choose_brief(edition.list_briefs(story_id)[0]),
            "shorten": lambda: edition.shorten(story_id),
            "lengthen": lambda: edition.lengthen(story_id),
            "drop": lambda: edition.open_story(story_id).drop(2),
            "undo": undo,
            "hide another story": lambda: desk.layout.hide(edition.list_story_ids()[1]),
        }
        for name, edit in keys.items():
            yield f"edit --new: {name}", _measure_call(edit) + _measure_call(compute_screen)

    (question,) = desk.review.pairs(new=True, limit=1)
    yield "review: answer", _measure_call(lambda: desk.review.answer(question, "same"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--articles", type=int, default=2500)
    args = parser.parse_args()
    rows = build_day(args.corpus, args.articles + _LATE_ARTICLE_COUNT)
    with tempfile.TemporaryDirectory() as temp_directory:
        database, ingest_seconds = Path(temp_directory, "news.db"), 0.0
        for name, seconds in measure_commands(database, rows):
            ingest_seconds = ingest_seconds or seconds
            print(f"{name:<42} {seconds:5.2f} s  {seconds / ingest_seconds:.2f} of the ingest")
        # The command line's setting.
        gc.set_threshold(200_000)
        with Desk(database) as desk:
            for name, seconds in measure_keys(desk):
                print(f"{name:<42} {seconds:5.2f} s")


if __name__ == "__main__":
    main()
