"""`ingest` and `digest` of one day's 5,000 articles, against ten times as many. Linux only.

    python -m benchmarks.growth DATA_DIRECTORY [COPIES [STEP]]

STEP makes both days smaller, by using only one article in that many.

The day is made of copies of the summer corpus. Each copy keeps the commonest words, so it is still
Hindi news to the splitter. It swaps every other word for one about as frequent, lengthens the
rarest into new words, and changes the digits. So the copies share no sentences and few stories,
and the vocabulary grows. Memory is the peak proportional set size of the process and its workers.
"""

import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from sqlalchemy import func, select

from benchmarks.processes import Cost, measure_process
from newsmerge import Article, Desk
from newsmerge.parallel import iter_batches
from newsmerge.render.as_json import dump_json
from newsmerge.services.inputs import read_inputs
from newsmerge.storage.schema import articles

_WORD = re.compile("([\u0900-\u0963]+)")
_KEPT_WORDS = 400
_BAND = 200
_RARE_FROM = 20_000
_LETTERS = "कखगघचछजझटठडढतथदधनपफबभमरलवशसह"
_DIGITS = "123456789"


def iter_scrambled_articles(
    originals: Sequence[Article], ranked: Sequence[str], copy: int
) -> Iterator[Article]:
    random = Random(copy)
    swaps = {word: word + random.choice(_LETTERS) for word in ranked[_RARE_FROM:]}
    for band in iter_batches(ranked[_KEPT_WORDS:_RARE_FROM], _BAND):
        swaps.update(zip(band, random.sample(band, len(band)), strict=True))
    digits = dict(zip(_DIGITS, random.sample(_DIGITS, len(_DIGITS)), strict=True))

    def scramble_text(text: str) -> str:
        parts = _WORD.split(text)
        return re.sub(
            "[1-9]", lambda digit: digits[digit[0]], "".join(map(swaps.get, parts, parts))
        )

    for number, article in enumerate(originals):
        yield replace(
            article,
            text=scramble_text(article.text),
            title=article.title and scramble_text(article.title),
            url=f"https://news.example/{copy}/{number}",
            published=article.published and article.published.replace(2026, 7, 15),
        )


def measure_day(database: Path, files: Sequence[Path]) -> dict[str, Cost]:
    command = ["-m", "newsmerge", "--db", database]
    costs = {
        "ingest": measure_process(*command, "ingest", *files),
        "digest": measure_process(*command, "digest"),
        "digest --all --full": measure_process(
            *command, "digest", "--all", "--full", "--format=json"
        ),
    }
    with Desk(database) as desk, desk.storage.read() as connection:
        stories = connection.scalar(select(func.count(articles.c.story_id.distinct())))
    print(f"{len(files)} copies make {stories:,} stories")
    return costs


def main(data: Path, temp_path: Path, copies: int = 10, step: int = 1) -> None:
    corpus = data / "corpus" / "2026-summer.jsonl.gz"
    read = read_inputs(corpus, Desk(temp_path / "none.db").zone)
    originals = [article for article in read if isinstance(article, Article)]
    word_counts = Counter(word for article in originals for word in _WORD.findall(article.text))
    ranked = [word for word, _ in word_counts.most_common()]
    files = [temp_path / f"{copy}.jsonl" for copy in range(copies)]
    for copy, file in enumerate(files):
        lines = map(dump_json, iter_scrambled_articles(originals[::step], ranked, copy))
        file.write_bytes(b"".join(lines))
    small = measure_day(temp_path / "small.db", files[:1])
    for name, large in measure_day(temp_path / "large.db", files).items():
        print(
            f"{name}: {large} against {small[name]}: "
            f"{large.wall / small[name].wall:.1f}x the time, "
            f"{large.cpu / small[name].cpu:.1f}x the CPU"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory:
        main(Path(sys.argv[1]), Path(temp_directory), *map(int, sys.argv[2:]))
