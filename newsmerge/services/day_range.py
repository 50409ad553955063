"""The period that a command covers."""

import time
from datetime import timedelta

from newsmerge.period import SECONDS_PER_DAY, Period, get_local_day, parse_period
from newsmerge.services.settings import Settings
from newsmerge.settings import StoryFilter
from newsmerge.storage.database import Storage
from newsmerge.storage.story_membership import get_latest_timestamp


def get_newest_timestamp(storage: Storage, settings: Settings) -> int | None:
    """Return the newest article's timestamp. Articles dated after today count only if all are."""
    zone = settings.zone
    end_of_today = Period(last=get_local_day(int(time.time()), zone)).get_timestamps(zone)[-1]
    with storage.read() as connection:
        return get_latest_timestamp(connection, end_of_today)


def resolve_period(
    storage: Storage, settings: Settings, story_filter: StoryFilter, day_count: int | None = None
) -> Period:
    """Return the filter's period.

    By default it is the 24 hours up to the newest article, or `day_count` whole days up to it.
    """
    zone = settings.zone
    period = parse_period(zone, story_filter.date, story_filter.since, story_filter.until)
    if story_filter.all or story_filter.story or not period.is_open:
        return period
    newest = get_newest_timestamp(storage, settings)
    if newest is None:
        return period
    last_day = get_local_day(newest, zone)
    if day_count is not None:
        return Period(last_day - timedelta(day_count - 1), last_day)
    start = newest - SECONDS_PER_DAY + 1
    return Period(get_local_day(start, zone), last_day, start)
