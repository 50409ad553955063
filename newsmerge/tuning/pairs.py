"""Sentence pairs from JSON Lines, CSV, Excel or DPIL's XML, with or without labels."""

import html
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.readers.tables import read_table
from newsmerge.ingestion.streams import decode_text, get_input_name, open_input
from newsmerge.model import Verdict

HEADERS = {
    "a": ["a", "sentence1", "sentence a", "text1", "text a", "s1", "first", "वाक्य 1"],
    "b": ["b", "sentence2", "sentence b", "text2", "text b", "s2", "second", "वाक्य 2"],
    "label": ["label", "class", "relation", "answer", "is_duplicate", "लेबल"],
    "score": ["score", "similarity", "gold"],
}
LABEL_NAMES: dict[Verdict, str] = {
    "same": "same s p paraphrase duplicate 1 1.0 true yes y हां हाँ समान",
    "a_covers_b": "a_covers_b keep_a a",
    "b_covers_a": "b_covers_a keep_b b",
    "conflict": "conflict c contradiction",
    # DPIL's semi-paraphrases each hold something of their own, so neither may be dropped.
    "different": "different d overlap np sp 0 0.0 false no n नहीं अलग",
}
VERDICTS = {name: verdict for verdict, names in LABEL_NAMES.items() for name in names.split()}
UNANSWERED = ("", "none", "skip")
# DPIL's files are not well-formed XML: they have bare ampersands and unquoted attributes.
_DPIL_FIELD = re.compile(r"<(sentence1|sentence2|class)>([^<]*)</", re.IGNORECASE)
_DPIL_PAIR = re.compile(r"<paraphrase\b", re.IGNORECASE)
_DPIL_NAMES = {"sentence1": "a", "sentence2": "b", "class": "label"}

Row = tuple[str, dict[str, Any]]


class LabelledPair(NamedTuple):
    a: str
    b: str
    label: Verdict


class GradedPair(NamedTuple):
    a: str
    b: str
    score: float


def _iter_dpil_rows(path: str | Path) -> Iterator[Row]:
    try:
        with open_input(path) as document:
            text = decode_text(document.read_bytes(limits.DOCUMENT_BYTES, "the file"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    blocks = _DPIL_PAIR.split(text)[1:]
    if not blocks:
        raise InputError(f"{path}: no <Paraphrase> element, so this is not DPIL's XML")
    for number, block in enumerate(blocks, 1):
        fields = _DPIL_FIELD.findall(block)
        row = {_DPIL_NAMES[tag.lower()]: html.unescape(value).strip() for tag, value in fields}
        yield f"{path}: pair {number}", row


def _iter_rows(path: str | Path) -> Iterator[Row]:
    is_xml = str(path).lower().endswith((".xml", ".xml.gz"))
    for location, row in _iter_dpil_rows(path) if is_xml else read_table(path, HEADERS, ("a", "b")):
        for side in "ab":
            if not isinstance(row.get(side), str) or not row[side].strip():
                raise InputError(f"{location}: sentence {side} is missing, or is not text")
        yield location, row


def read_pairs(path: str | Path) -> list[tuple[str, str]]:
    return [(row["a"], row["b"]) for _, row in _iter_rows(path)]


def _parse_number(value: object) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def read_labels(path: str | Path) -> tuple[list[LabelledPair], list[GradedPair]]:
    """Return the labelled pairs or the graded pairs of a file, skipping unanswered rows."""
    rows = list(_iter_rows(path))
    field = "label" if any("label" in row for _, row in rows) else "score"
    if rows and not any(field in row for _, row in rows):
        raise InputError(f"{get_input_name(path)}: no 'label' or 'score' beside the sentences")
    answered = [
        (location, row["a"], row["b"], name)
        for location, row in rows
        if (name := "_".join(str(row.get(field)).lower().split())) not in UNANSWERED
    ]
    numbers = [_parse_number(name) for *_, name in answered]
    is_graded = field == "score" or None not in numbers
    if is_graded and not set(numbers) <= {0, 1}:
        graded = []
        for (location, a, b, name), number in zip(answered, numbers, strict=True):
            if number is None:
                raise InputError(f"{location}: the score {name[:30]!r} is not a number")
            graded.append(GradedPair(a, b, number))
        return [], graded
    for location, _, _, name in answered:
        if name not in VERDICTS:
            known = f"{', '.join(LABEL_NAMES)}, P, NP, 1 or 0"
            raise InputError(f"{location}: the label {name[:30]!r} is none of {known}")
    return [LabelledPair(a, b, VERDICTS[name]) for _, a, b, name in answered], []
