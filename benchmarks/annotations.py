"""Measure the CPU time of each annotation, and how often speakers and locations are resolved.

    python -m benchmarks.annotations DATA_DIRECTORY [SAMPLE_COUNT]

With SAMPLE_COUNT, that many resolved speakers are printed under the sentences before them.
"""

import random
import sys
import time
from pathlib import Path
from zoneinfo import ZoneInfo

from newsmerge.ingestion.readers.files import read_articles
from newsmerge.lang.base import load_language
from newsmerge.model import DEFAULT_ZONE, Article
from newsmerge.nlp.document import AnnotatedSentence, Document

ANNOTATIONS = (
    "terms",
    "quantities",
    "markers",
    "entities",
    "day",
    "location",
    "attribution",
    "antecedent_index",
    "qualified_index",
)
CONTEXT_SENTENCE_COUNT = 3


def print_annotation_times(sentences: list[AnnotatedSentence]) -> None:
    """Print the time of each annotation, excluding those before it in `ANNOTATIONS`."""
    for annotation in ANNOTATIONS:
        start_time = time.process_time()
        for sentence in sentences:
            getattr(sentence, annotation)
        microseconds = (time.process_time() - start_time) * 1e6 / len(sentences)
        print(f"{annotation}: {microseconds:.1f} CPU microseconds per sentence")


def main(data_directory: Path, sample_count: int = 0) -> None:
    zone, language = ZoneInfo(DEFAULT_ZONE), load_language()
    sentences = [
        sentence
        for article in read_articles([data_directory / "corpus" / "2026-summer.jsonl.gz"], zone)
        if isinstance(article, Article)
        for sentence in Document(article, language, zone).sentences
        if sentence.is_body
    ]
    print_annotation_times(sentences)
    speech = [sentence for sentence in sentences if sentence.needs_speaker]
    attributed = [sentence for sentence in speech if sentence.speaker]
    locations = [sentence.location for sentence in sentences if sentence.needs_location]
    print(f"{len(sentences)} sentences; {len(speech)} need a speaker; {len(attributed)} have one")
    print(f"{len(locations)} need a location; {sum(map(bool, locations))} have one")
    for sentence in random.Random(0).sample(attributed, sample_count):
        earlier_sentences = sentence.document.sentences[: sentence.position]
        context = [item.text for item in earlier_sentences if item.is_body]
        labelled_text = f"[{sentence.speaker}] {sentence.text}"
        print("", *context[-CONTEXT_SENTENCE_COUNT:], labelled_text, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
