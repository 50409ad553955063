"""Validate a record of any input format, and convert it to an `Article`."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.script_detection import (
    detect_related_language,
    diagnose_encoding_damage,
    find_legacy_font_passage,
    is_hindi,
)
from newsmerge.ingestion.text_cleaning import strip_markup
from newsmerge.lang.hi.datetime_parser import parse_date
from newsmerge.lang.hi.layout_patterns import LOST_GLYPH
from newsmerge.lang.hi.visual_order import repair_visual_order
from newsmerge.model import Article, Refusal
from newsmerge.urls import strip_secrets

logger = logging.getLogger("newsmerge.sources")
"""Receives a warning when an article is stored although part of its input was not readable."""

Record = dict[str, Any]
"""Unvalidated values by `Article` field name."""

MONTH_FIRST = "month_first"
"""The key of a record whose file is known to write the month before the day."""
MAX_FUTURE_OFFSET = timedelta(days=1)

_NULL_VALUES = frozenset({"", "-", "--", "—", "na", "n/a", "#n/a", "nan", "nat", "null", "none"})
_MAX_LEADING_FOREIGN_RECORDS = 1000
_TRUNCATION_MARKER = re.compile(r"\s*\[\+?\d[\d,]* (?:chars|characters|symbols|words)\]\s*$")
_HYPERLINK_FORMULA = re.compile(r'=?\s*HYPERLINK\(\s*"([^"]+)"', re.IGNORECASE)
# The dates that programs write for "no date": the zero values of Unix, Excel and others.
_ZERO_DATES = [datetime(year, 1, 1, tzinfo=UTC) for year in (1900, 1904, 1970, 1980)]
_MIN_YEAR = 1800


class Row(NamedTuple):
    location: str
    """The position in the input, for messages: `news.csv:12`."""
    record: Record


@dataclass(frozen=True, slots=True)
class RecordParser:
    zone: tzinfo
    """The time zone of dates that name none."""
    source: str | None = None
    """The outlet of records that name none."""

    def parse_record(self, location: str, record: Mapping[str, object]) -> Article | Refusal:
        try:
            text = _parse_text(location, record.get("text"))
            marker = _TRUNCATION_MARKER.search(text, max(1, len(text) - 40))
            return Article(
                text=text[: marker.start()] if marker else text,
                title=_parse_title(location, record.get("title")),
                source=_parse_outlet(record.get("source")) or self.source,
                url=_parse_url(record.get("url")),
                published=self._parse_published(location, record),
                teaser=bool(marker) or record.get("teaser") in (True, "true", "True", "TRUE"),
                category=_parse_label(record.get("category")),
                guid=_parse_guid(record.get("guid")),
                updated=self.parse_optional_time(record.get("updated"), record),
            )
        except InputError as error:
            return Refusal(location, str(error))

    def parse_optional_time(
        self, value: object, record: Mapping[str, object] | None = None
    ) -> datetime | None:
        """Return the timestamp in `value`, or None if it is missing, invalid or implausible."""
        if not value:
            return None
        try:
            if isinstance(value, datetime) and value.tzinfo:
                return _check_plausible(value)
            month_first = bool(record and record.get(MONTH_FIRST))
            return _check_plausible(parse_date(str(value), self.zone, month_first))
        except InputError:
            return None

    def _parse_published(self, location: str, record: Mapping[str, object]) -> datetime | None:
        value = record.get("published")
        text = "" if value is None else str(value).strip()
        if text.lower() in _NULL_VALUES:
            return None
        day, time = text.removesuffix(" 00:00:00"), str(record.get("time") or "")
        if time.lower() not in _NULL_VALUES and ":" not in day:
            text = f"{day} {time}"
        try:
            return _check_plausible(parse_date(text, self.zone, bool(record.get(MONTH_FIRST))))
        except InputError as error:
            logger.warning("%s: %s. The article is stored without a date.", location, error)
            return None


def _check_plausible(timestamp: datetime) -> datetime:
    """Return `timestamp`, or raise InputError if it is a placeholder or in the future."""
    if timestamp.year < _MIN_YEAR or any(abs((timestamp - zero).days) < 4 for zero in _ZERO_DATES):
        raise InputError(f"the date {timestamp.date()} is a placeholder")
    if timestamp > datetime.now(UTC) + MAX_FUTURE_OFFSET:
        raise InputError(f"the date {timestamp.date()} is in the future")
    return timestamp


def _replace_surrogates(text: str) -> str:
    """Replace unpaired surrogates, which JSON can hold and UTF-8 cannot."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def _unwrap_value(value: object) -> object:
    """Return the string in an object such as `{"name": ...}` or WordPress's `{"rendered": ...}`."""
    if isinstance(value, dict):
        return value.get("rendered") or value.get("name") or value.get("title")
    return value


def _parse_text(location: str, value: object) -> str:
    if isinstance(value, dict) and "rendered" in value:
        value = value["rendered"]
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "\n".join(value)
    if value is not None and not isinstance(value, str):
        raise InputError("the article's text is not a string")
    text = _replace_surrogates(value or "")
    if len(text) > limits.ARTICLE_BYTES / 4 and len(text.encode()) > limits.ARTICLE_BYTES:
        raise InputError(limits.format_size_error("the article's text", limits.ARTICLE_BYTES))
    text = repair_visual_order(strip_markup(text))
    if not text or text.isspace():
        raise InputError("the article has no text")
    if cause := diagnose_encoding_damage(text):
        raise InputError(cause)
    if language := detect_related_language(text):
        raise InputError(f"the article is in {language}, not Hindi")
    _warn_about_unreadable_passages(location, text)
    return text


def _warn_about_unreadable_passages(location: str, text: str) -> None:
    if passage := find_legacy_font_passage(text):
        logger.warning(
            "%s: the passage %r is in a legacy font such as Kruti Dev, and is left out of "
            "digests. Convert it to Unicode and ingest the article again.",
            location,
            passage[:40],
        )
    if glyphs := LOST_GLYPH.findall(text):
        logger.warning(
            "%s: PDF extraction replaced %d letters by codes such as %a. Their sentences are left "
            "out of digests. Correct the text and ingest the article again.",
            location,
            len(glyphs),
            glyphs[0],
        )


def _parse_title(location: str, value: object) -> str | None:
    title = _parse_field(value, "title")
    if not title:
        return None
    if cause := diagnose_encoding_damage(title):
        raise InputError(f"in the title, {cause}")
    if LOST_GLYPH.search(title):
        logger.warning("%s: the title %r has lost letters, and is left out.", location, title)
        return None
    return repair_visual_order(strip_markup(title)).replace("\xa0", " ").strip() or None


def _parse_outlet(value: object) -> str | None:
    """Collapse white space, so that a non-breaking space does not create a second outlet."""
    name = _parse_field(value, "outlet")
    return name and (strip_secrets(name) if "://" in name else " ".join(name.split()))


def _parse_url(value: object) -> str | None:
    url = _parse_field(value, "URL")
    formula = _HYPERLINK_FORMULA.match(url or "")
    return url and strip_secrets(formula[1] if formula else url)


def _parse_guid(value: object) -> str | None:
    guid = _parse_label(value)
    return guid and (strip_secrets(guid) if "://" in guid else guid)


def _parse_label(value: object) -> str | None:
    """Return an optional short field, such as a category. A value of another type is ignored."""
    value = _unwrap_value(value[0] if isinstance(value, list) and value else value)
    text = str(value).strip()[: limits.FIELD_CHARACTERS] if isinstance(value, str | int) else ""
    return None if text.lower() in _NULL_VALUES else _replace_surrogates(text)


def _parse_field(value: object, field_name: str) -> str | None:
    value = _unwrap_value(value)
    if isinstance(value, list | dict):
        raise InputError(f"the {field_name} is not a string")
    text = "" if value is None else str(value).strip().strip("\0")
    if len(text) > limits.FIELD_CHARACTERS:
        raise InputError(f"the {field_name} is longer than {limits.FIELD_CHARACTERS:,} characters")
    return None if text.lower() in _NULL_VALUES else _replace_surrogates(text)


def require_hindi(items: Iterable[Article | Refusal]) -> Iterator[Article | Refusal]:
    """Yield `items`, or raise InputError if none of the leading articles is in Hindi."""
    remaining = iter(items)
    buffered: list[Article | Refusal] = []
    for item in remaining:
        if isinstance(item, Refusal) and not buffered:
            yield item
            continue
        buffered.append(item)
        if isinstance(item, Article) and (is_hindi(item.text) or is_hindi(item.title or "")):
            yield from buffered
            yield from remaining
            return
        if len(buffered) == _MAX_LEADING_FOREIGN_RECORDS:
            break
    if buffered:
        yield from (item for item in buffered if isinstance(item, Refusal))
        raise InputError(
            "contains no Hindi (Devanagari) text; if it is typed in a legacy font such as "
            "Kruti Dev, convert it to Unicode"
        )
