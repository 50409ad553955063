"""Prepare and score a blind comparison of briefs with a lead baseline.

    python -m benchmarks.blind_reading prepare STORIES_JSON DIRECTORY
    python -m benchmarks.blind_reading score DIRECTORY

STORIES_JSON is a list of stories, each a list of article records. `prepare` writes one text file
per story, with both briefs in random order and then the sources. The reader writes
`judgements*.jsonl`: per story, `story`, `preferred` ("A" or "B"), and under `A` and `B` the
values of `FIELDS`.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

from newsmerge import Article, merge
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import Story
from newsmerge.nlp.layout.segmentation import segment_article
from newsmerge.nlp.layout.titles import clean_title

WORD_LIMIT = 100
FIELDS = (
    "send", "dangling", "misleading", "repeats", "trivia", "disorder", "headline_missing",
    "key_facts",
)  # fmt: skip

Brief = tuple[str, list[str]]


def extract_opening(article: Article) -> list[str]:
    """Return the whole sentences of the article's first `WORD_LIMIT` words."""
    sentences: list[str] = []
    for segment in segment_article(article):
        if segment.kind == "body":
            if sentences and len(" ".join([*sentences, segment.text]).split()) > WORD_LIMIT:
                break
            sentences.append(segment.text)
    return sentences


def build_baseline(story: Story) -> Brief:
    """Return the opening that shares the most words with the others, under its own headline."""
    openings = {article: extract_opening(article) for article in story.articles}
    words = {article: set(tokenize_words(" ".join(text))) for article, text in openings.items()}
    best = max(words, key=lambda a: sum(len(words[a] & words[b]) for b in words if b is not a))
    return clean_title(best.title, best.source), openings[best]


def build_brief(story: Story) -> Brief:
    return story.title, [
        f"[{s.context}] {s.text}" if s.context else s.text for s in story.sentences
    ]


def prepare_reading(story_path: Path, directory: Path) -> None:
    directory.mkdir(parents=True)
    generator, answer_key = Random(0), []
    for index, records in enumerate(json.loads(story_path.read_bytes())):
        story = merge(records, words=WORD_LIMIT)
        briefs = [("newsmerge", build_brief(story)), ("baseline", build_baseline(story))]
        generator.shuffle(briefs)
        lines, entry = [f"#### STORY {index}"], {}
        for letter, (method, (title, sentences)) in zip("AB", briefs, strict=True):
            lines += [f"## BRIEF {letter}: {title}", *sentences]
            entry[letter] = method, len(sentences)
        for article in story.articles:
            lines += [f"## SOURCE {article.source} {article.published}: {article.title}"]
            lines += [article.text]
        (directory / f"{index:02}.txt").write_text("\n".join([*lines, "\n"]), encoding="utf-8")
        answer_key.append(entry)
    directory.with_suffix(".key.json").write_text(json.dumps(answer_key), encoding="utf-8")


def score_reading(directory: Path) -> None:
    answer_key = json.loads(directory.with_suffix(".key.json").read_bytes())
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for path in directory.glob("judgements*.jsonl"):
        for row in map(json.loads, path.read_bytes().splitlines()):
            for letter, (method, sentence_count) in answer_key[row["story"]].items():
                totals[method].update({field: int(row[letter][field]) for field in FIELDS})
                is_preferred = int(row["preferred"] == letter)
                totals[method].update(stories=1, sentences=sentence_count, preferred=is_preferred)
    for method, counts in totals.items():
        print(method, dict(counts))


if __name__ == "__main__":
    if sys.argv[1] == "prepare":
        prepare_reading(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        score_reading(Path(sys.argv[2]))
