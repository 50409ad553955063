"""Read JSON Lines, JSON arrays, and the wrapper objects that programs put around them."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.readers.headers import HeaderMatcher
from newsmerge.ingestion.records import Record, Row
from newsmerge.ingestion.streams import InputStream
from newsmerge.model import Refusal

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(r'\{\s*["}]|\[\s*[{\]]')
_MULTILINE_START = re.compile(r"\s*(?:\[(?!.*\]\s*$)|\{\s*$)")
_VALUE_SEPARATOR = re.compile(r"[\s,\ufeff]*")
# A Markdown code fence, or a comment.
_IGNORED_LINE = re.compile(r"^(?:```\w*|//.*)\s*?$", re.MULTILINE)
_PADDING = "\ufeff\x1a\x1e, \t\r\n"
_MAX_WRAPPER_DEPTH = 4
_LIST_KEYS = ("articles", "items", "data", "results", "entries", "records", "stories", "posts")
_DEPTH_ERROR = "the JSON is nested too deeply"
# Without `strict`, a string may contain a literal tab or line break.
_DECODER = json.JSONDecoder(strict=False)


class JsonValue(NamedTuple):
    location: str
    value: Any


def is_json(stream: InputStream) -> bool:
    return stream.suffix in _SUFFIXES or bool(_JSON_START.match(stream.head_text))


def is_json_feed(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(items := value.get("items"), list):
        return False
    return "jsonfeed" in str(value.get("version")) or any(
        isinstance(item, dict) and ("content_html" in item or "content_text" in item)
        for item in items
    )


def iter_json_values(stream: InputStream) -> Iterator[JsonValue | Refusal]:
    """Yield each top-level value."""
    lines = ("\n" if _IGNORED_LINE.match(line) else line for line in stream.iter_lines())
    if _is_multiline(_IGNORED_LINE.sub("", stream.head_text).lstrip()):
        yield from _decode_values(_join_lines(lines), stream.name, 1)
        return
    for line_number, line in enumerate(lines, 1):
        if text := line.strip(_PADDING):
            yield from _decode_values(text, stream.name, line_number)


def _is_multiline(head_text: str) -> bool:
    first_line, _, rest = re.sub(r"[\r\n]+", "\n", head_text, count=1).partition("\n")
    if _MULTILINE_START.match(first_line):
        return True
    is_unclosed = first_line.startswith("{") and not first_line.rstrip(_PADDING).endswith("}")
    is_continued = first_line.rstrip().endswith("[") or not rest.startswith("{")
    return is_unclosed and is_continued and bool(rest)


def _join_lines(lines: Iterator[str]) -> str:
    buffer, length = [], 0
    for line in lines:
        buffer.append(line)
        length += len(line)
        if length > limits.DOCUMENT_BYTES:
            raise InputError(limits.format_size_error("the JSON", limits.DOCUMENT_BYTES))
    return "".join(buffer)


def _decode_values(text: str, name: str, first_line_number: int) -> Iterator[JsonValue | Refusal]:
    """Yield consecutive values, as in files that were concatenated."""
    start, end, line_number = 0, 0, first_line_number
    while (separator := _VALUE_SEPARATOR.match(text, end)) and separator.end() < len(text):
        line_number += text.count("\n", start, separator.end())
        start = separator.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError):
                line_number = first_line_number + error.lineno - 1
            yield Refusal(f"{name}:{line_number}", _format_error(error))
            return
        yield JsonValue(f"{name}:{line_number}", value)


def _format_error(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        if error.doc[: error.pos].rstrip().endswith(",") and error.doc.startswith(
            ("]", "}"), error.pos
        ):
            return f"not valid JSON: remove the comma before column {error.colno}"
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    if isinstance(error, RecursionError):
        return _DEPTH_ERROR
    return "not valid JSON: a number is too long"


class JsonRowReader:
    """Finds the records in JSON values, and renames their keys to fields."""

    def __init__(self, matcher: HeaderMatcher) -> None:
        self._matcher = matcher
        self._cached_keys: tuple[str, ...] = ()
        self._keys_by_field: dict[str, list[str]] = {}

    def iter_rows(self, location: str, value: Any, depth: int = 0) -> Iterator[Row | Refusal]:
        if depth > _MAX_WRAPPER_DEPTH:
            yield Refusal(location, _DEPTH_ERROR)
        elif isinstance(value, list):
            for number, item in enumerate(value, 1):
                yield from self.iter_rows(f"{location} item {number}", item, depth + 1)
        elif not isinstance(value, dict):
            yield Refusal(location, "not a JSON object")
        elif self._is_record(value, record := self._rename_keys(value)):
            yield Row(location, record)
        elif children := self._unwrap_records(value):
            for child in children:
                yield from self.iter_rows(location, child, depth + 1)
        else:
            keys = ", ".join(repr(key[:30]) for key in list(value)[:10]) or "none"
            missing = self._matcher.format_missing_fields(record)
            yield Refusal(location, f"no {missing} key (its keys: {keys})")

    def _is_record(self, value: dict[str, Any], record: Record) -> bool:
        """Return False for a wrapper, whose keys may include `description` or `news`."""
        required = self._matcher.required
        if not self._matcher.has_required_fields(record):
            return False
        if all(isinstance(value.get(field), str) for field in required):
            return True
        children = [*map(value.get, _LIST_KEYS), *map(record.get, required)]
        return not any(self._contains_record(child, 0) for child in children)

    def _rename_keys(self, value: dict[str, Any]) -> Record:
        if (keys := tuple(value)) != self._cached_keys:
            self._cached_keys = keys
            self._keys_by_field = {
                field: [keys[index] for index in indexes]
                for field, indexes in self._matcher.find_columns(keys).items()
            }
        return {
            field: next((value[key] for key in field_keys if value[key]), value[field_keys[0]])
            for field, field_keys in self._keys_by_field.items()
        }

    def _unwrap_records(self, value: dict[str, Any], depth: int = 0) -> list[Any]:
        """Return the content of `{"status": "ok", "articles": [...]}` or `{"17": {...}}`."""
        return [child for child in value.values() if self._contains_record(child, depth)]

    def _contains_record(self, value: Any, depth: int) -> bool:
        return depth <= _MAX_WRAPPER_DEPTH and any(
            self._matcher.has_required_fields(self._rename_keys(item))
            or self._unwrap_records(item, depth + 1)
            for item in (value if isinstance(value, list) else [value])
            if isinstance(item, dict)
        )
