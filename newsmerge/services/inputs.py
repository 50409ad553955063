"""Convert the inputs of the public API into a stream of validated articles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from datetime import tzinfo
from itertools import groupby
from os import PathLike
from typing import Any

from newsmerge.ingestion.readers.files import read_articles
from newsmerge.ingestion.records import RecordParser
from newsmerge.model import Article, Refusal
from newsmerge.urls import is_web_url

Input = str | PathLike[str] | Article | Refusal | Mapping[str, Any]
"""A file, a directory, `-` or a URL; an article; or a record with an article's keys."""
Inputs = Input | Iterable[Input]
UrlReader = Callable[[list[str], str | None], Iterable[Article | Refusal]]


def read_inputs(
    inputs: Inputs,
    zone: tzinfo,
    columns: Mapping[str, str] | None = None,
    source: str | None = None,
    read_urls: UrlReader | None = None,
) -> Iterator[Article | Refusal]:
    """Yield the articles of all inputs, in order. Without `read_urls`, a URL is refused."""

    def get_input_type(numbered_item: tuple[int, Input]) -> str:
        _, item = numbered_item
        if read_urls and isinstance(item, str) and is_web_url(item):
            return "url"
        return "file" if isinstance(item, str | PathLike) else "value"

    is_single = isinstance(inputs, Mapping | str | PathLike | Article | Refusal)
    items: Any = [inputs] if is_single else inputs
    parser = RecordParser(zone, source)
    for input_type, group in groupby(enumerate(items, 1), get_input_type):
        if input_type == "file":
            yield from read_articles([item for _, item in group], zone, columns, source)
        elif input_type == "url" and read_urls:
            yield from read_urls([item for _, item in group], source)
        else:
            yield from (_parse_value(item, f"article {number}", parser) for number, item in group)


def _parse_value(item: object, location: str, parser: RecordParser) -> Article | Refusal:
    if isinstance(item, Refusal):
        return item
    if isinstance(item, Article):
        record = {field.name: getattr(item, field.name) for field in fields(item)}
        return parser.parse_record(location, record)
    if isinstance(item, Mapping):
        return parser.parse_record(location, item)
    return Refusal(location, f"a {type(item).__name__} is not a path, a URL or an article")
