"""Correct feed times that are written on a 12-hour clock without AM or PM."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from itertools import pairwise

from newsmerge.ingestion.records import Record, RecordParser

_HALF_DAY = timedelta(hours=12)
_TOLERANCE = timedelta(minutes=30)
_MIN_ENTRY_COUNT = 4
_MIN_WRAP = timedelta(hours=5)
"""A feed lists its newest item first, so a newer item that is this much earlier has wrapped."""
_HALF_DAY_MARKER = re.compile(r"(?<![a-z])[ap]\.?m\b", re.IGNORECASE)


def infer_afternoon_times(entries: Sequence[Record], parser: RecordParser, now: datetime) -> None:
    """Set `corrected_published` where the feed's order proves that its clock wraps at 12."""
    dated = [
        (entry, timestamp)
        for entry in reversed(entries)
        if (timestamp := parser.parse_optional_time(entry["published"]))
    ]
    timestamps = [timestamp for _, timestamp in dated]
    if (
        len(dated) < _MIN_ENTRY_COUNT
        or not all(1 <= timestamp.hour <= 12 for timestamp in timestamps)
        or any(_HALF_DAY_MARKER.search(entry["published"]) for entry, _ in dated)
    ):
        return
    drops = [older - newer for older, newer in pairwise(timestamps) if older - newer > _TOLERANCE]
    # A feed in ascending or editorial order has many drops, or small ones.
    if not drops or min(drops) < _MIN_WRAP or len(drops) > len(dated) / 3:
        return
    corrected = _order_timestamps(timestamps)
    if corrected and corrected[-1] <= now + _TOLERANCE:
        for (entry, written), timestamp in zip(dated, corrected, strict=True):
            if timestamp != written:
                entry["corrected_published"] = timestamp.isoformat()


def _order_timestamps(timestamps: Sequence[datetime]) -> list[datetime] | None:
    """Return the ascending reading that is closest to the written times, or None."""
    ordered: list[datetime] = []
    for index, written in enumerate(timestamps):
        candidates = [written, written + _HALF_DAY]
        if written.hour == 12:
            # 12:20 is after midnight if it opens a day whose next item is in the morning too.
            opens_day = bool(ordered) and ordered[-1].date() < written.date()
            is_followed = any(other.date() == written.date() for other in timestamps[index + 1 :])
            is_midnight = opens_day and is_followed and written - ordered[-1] < 1.5 * _HALF_DAY
            candidates = [written - _HALF_DAY if is_midnight else written]
        valid = (value for value in candidates if not ordered or value >= ordered[-1] - _TOLERANCE)
        if (timestamp := next(valid, None)) is None:
            return None
        ordered.append(timestamp)
    return ordered


def choose_published(entry: Record, page: Record, parser: RecordParser, now: datetime) -> str:
    """Return the feed's publication time, unless the article's page shows that it is wrong."""
    written: str = entry.get("corrected_published") or entry["published"]
    page_time = parser.parse_optional_time(page.get("published"))
    if not page_time:
        return written
    feed_time = parser.parse_optional_time(written)
    if not feed_time or page_time <= now + _TOLERANCE < feed_time:
        return page_time.isoformat()
    if feed_time.time() == time.min and timedelta() < page_time - feed_time < 2 * _HALF_DAY:
        return page_time.isoformat()
    # The feed may give the time of the last edit. A page with only a date proves nothing.
    for timestamp in filter(None, (page_time, parser.parse_optional_time(page.get("updated")))):
        offset = abs(timestamp - feed_time)
        if offset <= _TOLERANCE:
            break
        if abs(offset - _HALF_DAY) <= _TOLERANCE and timestamp.time() != time.min:
            return timestamp.isoformat() if timestamp <= now + _TOLERANCE else written
    return written
