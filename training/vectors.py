"""Distil the shipped vectors: `python -m training.vectors DATA_DIRECTORY [CACHE_DIRECTORY]`.

Everything else that is fitted rests on them, so run this first.
"""

import sys
from pathlib import Path

from newsmerge.embeddings.distillation import RECIPES, distil_vectors
from newsmerge.lang.vectors.vector_files import SHIPPED_VECTORS_DIRECTORY
from training.labels import read_rows

# The check pairs come from this day on. Their words and counts must stay unseen.
_FIRST_CHECK_DAY = "2026-07-28"


def main(data_directory: Path, cache: Path | None = None) -> None:
    texts = [
        f"{article['title'] or ''}\n{article['text']}"
        for path in sorted((data_directory / "corpus").glob("*.jsonl.gz"))
        for article in read_rows(path)
        if (article["published"] or "") < _FIRST_CHECK_DAY
    ]
    for lang, recipe in RECIPES.items():
        vocabulary = distil_vectors(
            lang, texts, SHIPPED_VECTORS_DIRECTORY / lang, recipe, cache and cache / lang, True
        )
        print(f"{lang}: {len(vocabulary.keys)} words")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
