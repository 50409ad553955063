"""Daily commands on a large archive, against the same commands on a small one.

    python -m benchmarks.archive DATA_DIRECTORY [COPIES]

The small archive is the summer corpus without its last day. The large one holds it 40 times:
each copy lies before the next in time, and has its own URL keys, fingerprints and stories, so
none is a duplicate. The copies are inserted directly, as their clustering is not
measured. Times are of whole processes. The large file needs about 2.5 GB.
"""

import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import delete, insert, select, update

from benchmarks.processes import measure_process
from newsmerge import Article, Desk
from newsmerge.render.as_json import dump_json
from newsmerge.services.inputs import read_inputs
from newsmerge.storage.articles import stream_articles
from newsmerge.storage.schema import articles, counts, furniture, outlets, settings, stories
from newsmerge.storage.search_index import build_index_entry, extract_index_words
from newsmerge.storage.sqlite import index_words

_RUN_COUNT = 3


def measure_min_time(*command: object) -> float:
    return min(measure_process(*command).wall for _ in range(_RUN_COUNT))


def print_comparison(label: str, seconds: float, base_seconds: float) -> None:
    print(f"{label:<34}{seconds:6.2f} against {base_seconds:.2f}: {seconds / base_seconds:.2f}x")


def replicate_archive(small: Desk, large: Desk, copy_count: int) -> int:
    """Fill `large` with copies of `small`, and return the id offset of the latest copy."""
    with small.storage.read() as connection:
        rows_by_table = {
            table: [dict(row) for row in connection.execute(select(table)).mappings()]
            for table in (outlets, furniture, settings, stories, articles)
        }
        words = {
            article.id: extract_index_words(article) for article in stream_articles(connection)
        }
    rows, id_step = rows_by_table[articles], max(row["change"] for row in rows_by_table[articles])
    span = max(row["day"] for row in rows) - min(row["day"] for row in rows) + timedelta(1)
    with large.storage.write() as connection:
        connection.execute(delete(settings))
        for table in (outlets, furniture, settings):
            connection.execute(insert(table), rows_by_table[table])
        last = copy_count * id_step
        connection.execute(update(counts).where(counts.c.name == "changes").values(value=last))
        is_progress = settings.c.name == "furniture_learned_to"
        connection.execute(update(settings).where(is_progress).values(value=last))
    for copy in range(copy_count):
        id_offset, time_offset = copy * id_step, (copy_count - 1 - copy) * span
        copied_rows: list[dict[str, Any]] = [
            row
            | {name: row[name] + id_offset for name in ("id", "story_id", "change")}
            | {
                "moment": row["moment"] - int(time_offset.total_seconds()),
                "day": row["day"] - time_offset,
                "address": f"{row['address']}/{copy}",
                "fingerprint": row["fingerprint"] + str(copy).encode(),
            }
            for row in rows
        ]
        with large.storage.write() as connection:
            connection.execute(
                insert(stories),
                [{"id": story["id"] + id_offset} for story in rows_by_table[stories]],
            )
            connection.execute(insert(articles), copied_rows)
            index_words(
                connection,
                (
                    build_index_entry(
                        row["id"], row["moment"], row["outlet_id"], words[row["id"] - id_offset]
                    )
                    for row in copied_rows
                ),
            )
    return int((copy_count - 1) * id_step)


def main(data_directory: Path, copy_count: int, work_directory: Path) -> None:
    small, large, day = (
        Desk(work_directory / "small.db"),
        Desk(work_directory / "large.db"),
        work_directory / "day.json",
    )
    items = read_inputs(data_directory / "corpus" / "2026-summer.jsonl.gz", small.zone)
    dated = [
        (article.published.date(), article)
        for article in items
        if isinstance(article, Article) and article.published
    ]
    last = max(date for date, _ in dated)
    day.write_bytes(dump_json([article for date, article in dated if date == last]))
    small.ingest(article for date, article in dated if date < last)
    id_offset, story = replicate_archive(small, large, copy_count), small.stories()[0].id
    small.close()
    large.close()

    for words, library in (
        (["--help"], "click"),
        (["compare", "पुल की मरम्मत को मंजूरी मिली।", "पुल की मरम्मत मंजूर हुई।"], "numpy"),
    ):
        command_time = measure_min_time(
            "-m", "newsmerge", "--db", work_directory / "none.db", *words
        )
        import_time = measure_min_time("-c", f"import {library}")
        print_comparison(f"{words[0]} / import {library}", command_time, import_time)
    for command in (
        "search बारिश",
        "search बारिश मौत --date 2026-07-15",
        "show {}",
        "status",
        "review",
        "stories",
        "digest",
        "digest --topic बाढ़",
    ):
        small_time, large_time = (
            measure_min_time(
                "-m", "newsmerge", "--db", desk.path, *command.format(story_id).split()
            )
            for desk, story_id in ((small, story), (large, story + id_offset))
        )
        print_comparison(command.format("ID"), large_time, small_time)
    empty_time, full_time = (
        measure_process("-m", "newsmerge", "--db", path, "ingest", day).wall
        for path in (work_directory / "empty.db", large.path)
    )
    print_comparison("ingest a day / when empty", full_time, empty_time)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 40, Path(directory))
