"""Cues that identify routine reports (weather, prices, horoscopes), their region and their day."""

import math
from collections import Counter
from datetime import date, datetime, timedelta
from functools import cache
from itertools import pairwise

from newsmerge.lang.hi.calendar import load_month_numbers, load_weekday_numbers
from newsmerge.lang.hi.tokenizer import build_word_set
from newsmerge.lang.word_lists import load_groups
from newsmerge.nlp.gazetteer import INDIA, Location, get_indian_regions
from newsmerge.nlp.lead import ArticleLead, get_stop_words, get_word_class

Features = dict[str, float]

_FEATURE_WORD_CLASSES = "weather", "forecast", "measurements", "event"
# One forecast office serves both regions, and reports name them together.
_FORECAST_REGIONS = {"चंडीगढ़": "पंजाब"}
_ORDINAL_SUFFIXES = "st", "nd", "rd", "th"
_ONE_DAY = timedelta(days=1)


@cache
def _load_names_by_word(list_name: str) -> dict[str, str]:
    """Return the first word of each line of a word list, by each of the line's other words."""
    groups = load_groups("routine_reports", list_name)
    return {word: name for name, *entries in groups for word in build_word_set(entries)}


@cache
def _load_month_numbers() -> dict[str, int]:
    groups = enumerate(load_groups("routine_reports", "latin months"), 1)
    latin_numbers = {word: number for number, group in groups for word in build_word_set(group)}
    return load_month_numbers() | latin_numbers


def _has_word(class_name: str, words: list[str]) -> bool:
    return not get_word_class(class_name).isdisjoint(words)


def _find_name(list_name: str, words: list[str]) -> str:
    return next(filter(None, map(_load_names_by_word(list_name).get, words)), "")


def find_column_topic(lead: ArticleLead) -> str:
    """Return a topic such as `horoscope` or `horoscope week`, or "" for other news."""
    topic = _find_name("columns", lead.headline)
    return topic and f"{topic} {_find_name('periods', lead.headline)}".strip()


def find_table_topic(lead: ArticleLead) -> str:
    """Return the topic of a daily table, such as `bullion` or `air`, or "" for other news."""
    headline = lead.headline
    if _has_word("not a table", headline):
        return ""
    if _has_word("air", headline) and not _has_word("event", headline):
        return "" if _has_word("weather", headline) else "air"
    is_price_list = _has_word("price", headline) and _has_word("listing", headline)
    return _find_name("tables", headline) if is_price_list else ""


def find_report_day(lead: ArticleLead, today: date) -> date | None:
    """Return the day that the headline gives, or else the day of publication."""
    headline = lead.headline
    if lead.timestamp is None:
        dates = set(_find_dates(headline) or _find_dates(lead.lead))
        past_days = (today + offset * _ONE_DAY for offset in range(1, -365, -1) if len(dates) == 1)
        return next((day for day in past_days if (day.month, day.day) in dates), None)
    published = lead.timestamp.date()
    is_tomorrow = _has_word("tomorrow", headline) and not _has_word("today", headline)
    return find_headline_day(lead, published) or published + is_tomorrow * _ONE_DAY


def _find_dates(words: list[str]) -> list[tuple[int, int]]:
    """Return the month and day of each single date; "31 जुलाई तक" only ends a range."""
    months = _load_month_numbers()
    dates = []
    for index in [index for index, word in enumerate(words) if word in months]:
        before = words[max(index - 3, 0) : index]
        if before and before[-1] in _ORDINAL_SUFFIXES:
            before.pop()
        is_day = bool(before) and len(before[-1]) <= 2 and before[-1].isdecimal()
        if is_day and not _has_word("span", before[-2:] + words[index + 1 : index + 2]):
            dates.append((months[words[index]], int(before[-1])))
    return dates


def find_headline_day(lead: ArticleLead, published: date) -> date | None:
    """Return the one date that the headline names, if it is within a day of `published`."""
    dates = set(_find_dates(lead.headline))
    days = (published + offset * _ONE_DAY for offset in (0, 1, -1))
    return next((day for day in days if dates == {(day.month, day.day)}), None)


def mentions_weather(lead: ArticleLead) -> bool:
    return _has_word("weather", lead.headline) or (
        len(get_word_class("weather").intersection(lead.lead)) > 1
    )


def count_regions(locations: list[Location]) -> Counter[str]:
    return Counter(
        _FORECAST_REGIONS.get(location.region, location.region)
        for location in locations
        if location.name != INDIA
    )


def find_main_region(lead: ArticleLead) -> str:
    """Return the region named most, with more weight for the title and lead, or else ""."""
    votes: Counter[str] = Counter()
    weighted = (1, lead.later_locations), (3, lead.lead_locations), (9, lead.title_locations)
    for weight, locations in weighted:
        for region, mention_count in count_regions(locations).items():
            votes[region] += mention_count * weight
    if votes:
        return max(votes, key=votes.__getitem__)
    return INDIA if _has_word("nationwide", lead.title + lead.lead) else ""


def extract_routine_features(lead: ArticleLead, region: str) -> Features:
    headline = set(lead.headline)
    lead_words, body = set(lead.lead or lead.title), set(lead.body or lead.title)
    features = dict.fromkeys(sorted(headline - get_stop_words()), 0.5)
    for name in _FEATURE_WORD_CLASSES:
        words = get_word_class(name)
        features[f"title {name}"] = math.sqrt(len(words & headline))
        features[f"lead {name}"] = math.sqrt(len(words & lead_words))
        features[f"body {name}"] = 10 * len(words & body) / (len(body) + 20)
    features["is abroad"] = float(region != INDIA and region not in get_indian_regions())
    features["title state"] = float(any(loc.kind == "state" for loc in lead.title_locations))
    features["body locations"] = math.log1p(len({*lead.lead_locations, *lead.later_locations})) / 2
    return features


def extract_nationwide_features(lead: ArticleLead, region: str) -> Features:
    title_regions = count_regions(lead.title_locations)
    body_regions = count_regions(lead.lead_locations + lead.later_locations)
    return {
        "title names no region": float(not title_regions),
        "title names several": float(len(title_regions) > 1),
        "title says nationwide": float(_has_word("nationwide", lead.title)),
        "lead says nationwide": float(_has_word("nationwide", lead.lead)),
        "lead regions": math.log1p(len(count_regions(lead.lead_locations))),
        "regions": math.log1p(len(body_regions)),
        "share of main region": (body_regions[region] + 1) / (body_regions.total() + 1) * 2,
    }


def extract_tomorrow_features(lead: ArticleLead, timestamp: datetime) -> Features:
    hour = timestamp.hour + timestamp.minute / 60
    features = {
        f"after {start}": min(max((hour - start) / (end - start), 0.0), 1.0) * 2
        for start, end in pairwise((11, 16, 22))
    }
    for part, words in {"title": lead.headline, "lead": lead.lead, "body": lead.body}.items():
        dates = _find_dates(words)
        for offset, name in enumerate(("today", "tomorrow")):
            day = timestamp.date() + offset * _ONE_DAY
            has_weekday = day.weekday() in map(load_weekday_numbers().get, words)
            features[f"{part} says {name}"] = float(_has_word(name, words))
            features[f"{part} dates {name}"] = float(has_weekday or (day.month, day.day) in dates)
    return features
