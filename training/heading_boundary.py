"""Train the heading boundary models: `python -m training.heading_boundary DATA_DIRECTORY`.

The labels come from line breaks. Each subheading is joined to the sentence below it, and the join
is the positive example. A second model learns from titles joined to unrelated sentences.
The script also prints results on the summer corpus, which is held out.
"""

import gzip
import json
import random
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from newsmerge.lang.hi.grammar import ends_in_verb
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.nlp.layout.heading_model import (
    FEATURE_NAMES,
    HEADLINE_MODEL,
    MAX_WORDS_BY_MODEL,
    MIN_HEADING_WORDS,
    SUBHEADING_MODEL,
    HeadingModel,
    iter_boundary_features,
)
from newsmerge.nlp.layout.titles import clean_title
from newsmerge.resources import MODEL_DIRECTORY

Example = tuple[tuple[str, ...], int]
"""Tokens, and the length of the heading at their start (0 if none)."""

_MIN_FEATURE_COUNT = 6
_MIN_WEIGHT = 0.08
_SENTENCES_PER_ARTICLE = 3


def load_examples(path: Path, source_filter: str = "") -> list[Example]:
    """Return the joined subheadings of a corpus file, and a sample of its plain sentences."""
    generator = random.Random(0)
    examples: list[Example] = []
    for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        if source_filter not in (row.get("source") or ""):
            continue
        lines = [line.strip() for line in row["text"].split("\n") if line.strip()]
        for (above, line), (_, below) in pairwise(pairwise(lines)):
            if above[-1] == "।" and "।" in below and line[-1] not in ":?!.…" and "।" not in line:
                heading = tokenize_words(line)
                sentence = tokenize_words(below.partition("।")[0])
                if MIN_HEADING_WORDS <= len(heading) <= MAX_WORDS_BY_MODEL[SUBHEADING_MODEL]:
                    examples.append(((*heading, *sentence), len(heading)))
        # A sentence after the first of its line cannot have a heading attached.
        sentences = [text for line in lines for text in line.split("।")[1:-1]]
        count = len(sentences) if source_filter else min(len(sentences), _SENTENCES_PER_ARTICLE)
        examples += [
            (tuple(tokenize_words(text)), 0) for text in generator.sample(sentences, count)
        ]
    return [example for example in dict.fromkeys(examples) if ends_in_verb(example[0])]


def load_headline_examples(path: Path) -> list[Example]:
    """Join each title to a sentence of another article, as a link in running text is."""
    generator = random.Random(0)
    rows = list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines()))
    generator.shuffle(rows)
    examples: list[Example] = []
    for row, other_row in pairwise(rows):
        title = tokenize_words(clean_title(row.get("title"), row.get("source")))
        sentences = [text for text in other_row["text"].split("।")[1:-1] if "\n" not in text]
        if len(sentences) > 1 and len(title) >= MIN_HEADING_WORDS:
            joined, plain = map(tokenize_words, generator.sample(sentences, 2))
            examples += [((*title, *joined), len(title)), (tuple(plain), 0)]
    return [example for example in examples if ends_in_verb(example[0])]


def fit_model(examples: list[Example], max_words: int) -> HeadingModel:
    columns: list[dict[str, int]] = [{} for _ in FEATURE_NAMES]
    rows, labels = [], []
    for tokens, heading_length in examples:
        for length, values in iter_boundary_features(tokens, max_words):
            rows.append(values)
            labels.append(length == heading_length)
    indexes = np.zeros((len(rows), len(FEATURE_NAMES)), np.int32)
    column_count = 1  # column 0 stands for every rare value
    for feature_index, feature_values in enumerate(zip(*rows, strict=True)):
        counts = Counter(feature_values)
        frequent = [value for value, count in counts.items() if count >= _MIN_FEATURE_COUNT]
        column = {value: index for index, value in enumerate(frequent, column_count)}
        columns[feature_index] = column
        column_count += len(column)
        indexes[:, feature_index] = [column.get(value, 0) for value in feature_values]
    flat = indexes.ravel()
    row_starts = np.arange(0, flat.size + 1, len(FEATURE_NAMES))
    matrix = csr_matrix(((flat > 0).astype(float), flat, row_starts))
    fitted = LogisticRegression(solver="liblinear", C=0.5, tol=1e-3).fit(matrix, labels)
    coefficients = fitted.coef_[0].round(2).tolist()
    weights = [
        {
            value: coefficients[index]
            for value, index in column.items()
            if abs(coefficients[index]) >= _MIN_WEIGHT
        }
        for column in columns
    ]
    return HeadingModel(max_words, round(float(fitted.intercept_[0]), 2), weights)


def print_report(model: HeadingModel, examples: list[Example]) -> None:
    results = [(*model.find_boundary(tokens), expected) for tokens, expected in examples]
    heading_count = sum(expected > 0 for _, _, expected in results)
    for threshold in (-1.0, 0.0, 0.5, 1.0, 1.5, 2.0):
        splits = [(length, expected) for score, length, expected in results if score > threshold]
        exact_count = sum(length == expected for length, expected in splits)
        false_count = sum(expected == 0 for _, expected in splits)
        print(
            f"log-odds over {threshold}: {exact_count} of {heading_count} headings split exactly,"
            f" {len(splits) - exact_count - false_count} at another word,"
            f" {false_count} of {len(results) - heading_count} plain sentences split"
        )


def train_model(name: str, examples: list[Example], held_out: list[Example]) -> None:
    model = fit_model(examples, MAX_WORDS_BY_MODEL[name])
    stored = {"feature_names": FEATURE_NAMES, "bias": model.bias, "weights": model.weights}
    text = json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n"
    (MODEL_DIRECTORY / name).write_text(text, encoding="utf-8")
    print(name)
    print_report(model, held_out)


def main(data_directory: Path) -> None:
    spring = data_directory / "corpus" / "2026-spring.jsonl.gz"
    summer = data_directory / "corpus" / "2026-summer.jsonl.gz"
    train_model(SUBHEADING_MODEL, load_examples(spring), load_examples(summer, "Bhaskar"))
    train_model(
        HEADLINE_MODEL, load_headline_examples(spring), load_headline_examples(summer)[:1000]
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
