"""The gazetteer: the states, districts, towns and countries that a text names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from newsmerge.lang.hi.particles import IN
from newsmerge.lang.hi.tokenizer import build_word_set, tokenize_words
from newsmerge.lang.word_lists import load_entries, load_groups, load_word_list

INDIA, DELHI, CHANDIGARH = "भारत", "दिल्ली", "चंडीगढ़"

_NON_LOCATION_SECTION = "none"
_AMBIGUITY_MARK = "?"


class LocationKind(StrEnum):
    STATE = "state"
    DISTRICT = "district"
    CITY = "city"
    COUNTRY = "country"


_KIND_BY_LABEL = {"state": LocationKind.STATE, "towns": LocationKind.CITY}


class Location(NamedTuple):
    name: str
    kind: LocationKind
    region: str
    """The state, with Delhi and its suburbs as one. Outside India, the country."""


@dataclass(slots=True)
class _Spelling:
    words: list[str]
    locations: list[Location]
    """The most probable first. Empty for a phrase that only resembles a location."""
    is_ambiguous: bool
    """True if it is also a common word or a person's name."""


class _Mention(NamedTuple):
    start: int
    end: int
    spelling: _Spelling


def _iter_entries() -> Iterator[tuple[str, LocationKind, str]]:
    """Yield each entry of the location lists, with its kind and region."""
    for region, groups in load_word_list("places_india").items():
        for first_entry, *entries in groups:
            label, _, first_entry = first_entry.rpartition(": ")
            for entry in (first_entry, *entries):
                yield entry, _KIND_BY_LABEL.get(label, LocationKind.DISTRICT), region
    for country, *cities in load_groups("places_world"):
        region = country.partition("/")[0]
        yield country, LocationKind.COUNTRY, region
        yield from ((city, LocationKind.CITY, region) for city in cities)


@cache
def _load_cues(section: str) -> frozenset[str]:
    return build_word_set(load_entries("location_cues", section))


class _Gazetteer:
    def __init__(self) -> None:
        spellings: dict[tuple[str, ...], _Spelling] = {}
        self.district_by_town: dict[str, str] = {}
        for entry, kind, region in _iter_entries():
            names, _, district = entry.partition(" (")
            location = Location(names.partition("/")[0].rstrip(_AMBIGUITY_MARK), kind, region)
            if district:
                self.district_by_town[location.name] = district.removesuffix(")")
            for name in names.split("/"):
                words = tokenize_words(name)
                spelling = _Spelling(words, [], name.endswith(_AMBIGUITY_MARK))
                spelling = spellings.setdefault(tuple(words), spelling)
                if region != _NON_LOCATION_SECTION:
                    spelling.locations.append(location)
        self.spellings_by_first_word: dict[str, list[_Spelling]] = {}
        for spelling in sorted(spellings.values(), key=lambda spelling: -len(spelling.words)):
            self.spellings_by_first_word.setdefault(spelling.words[0], []).append(spelling)
        self.first_words = frozenset(self.spellings_by_first_word)

    def find_mentions(self, words: list[str]) -> list[_Mention]:
        """Return the longest non-overlapping matches in `words`."""
        mentions = []
        end, first_words = 0, self.first_words
        for start in [index for index, word in enumerate(words) if word in first_words]:
            for spelling in self.spellings_by_first_word[words[start]] if start >= end else ():
                if words[start : start + len(spelling.words)] == spelling.words:
                    end = start + len(spelling.words)
                    if spelling.locations:
                        mentions.append(_Mention(start, end, spelling))
                    break
        return mentions


_load_gazetteer = cache(_Gazetteer)


@cache
def get_indian_regions() -> frozenset[str]:
    """Return the values of `Location.region` that are states or union territories."""
    return frozenset(load_word_list("places_india")) - {_NON_LOCATION_SECTION}


def list_districts() -> list[Location]:
    """Return every listed Indian district."""
    groups = _load_gazetteer().spellings_by_first_word.values()
    locations = {location for group in groups for s in group for location in s.locations}
    return sorted(location for location in locations if location.kind == LocationKind.DISTRICT)


def get_district(location: Location) -> str:
    """Return the name of a town's district, or the name of any other `location`."""
    return _load_gazetteer().district_by_town.get(location.name, location.name)


def _is_confirmed(words: list[str], mentions: list[_Mention], index: int) -> bool:
    """Return True if the context of the ambiguous mention at `index` requires a location."""
    mention = mentions[index]
    previous_word = words[mention.start - 1] if mention.start else ""
    next_word = words[mention.end] if mention.end < len(words) else ""
    if next_word in _load_cues("units_after") or previous_word in _load_cues("units_before"):
        return True
    if next_word == IN:
        word = words[mention.start]
        is_unmodified = not previous_word or previous_word in _load_cues("phrase_ends")
        if word in _load_cues("unmodified_names") and is_unmodified:
            return True
        if word in _load_cues("locative_names"):
            return True
    region = mention.spelling.locations[0].region
    if index + 1 < len(mentions):
        following = mentions[index + 1]
        if _is_list_neighbor(following, words[mention.end : following.start], region):
            return True
    if index == 0:
        return False
    separators = words[mentions[index - 1].end : mention.start]
    # "वह पटना गया" ends in a verb, so an adjacent location is not enough.
    is_list = bool(separators) or next_word in _load_cues("list_ends")
    return is_list and _is_list_neighbor(mentions[index - 1], separators, region)


def _is_list_neighbor(neighbor: _Mention, separators: list[str], region: str) -> bool:
    is_adjacent = len(separators) <= 1 and _load_cues("list_joiners").issuperset(separators)
    return is_adjacent and any(item.region == region for item in neighbor.spelling.locations)


def find_locations(words: Sequence[str]) -> list[Location]:
    """Return the location of each mention among normalised `words`, in order."""
    gazetteer = _load_gazetteer()
    if gazetteer.first_words.isdisjoint(words):
        return []
    words = list(words)
    mentions = gazetteer.find_mentions(words)
    candidate_lists = [
        mention.spelling.locations
        for index, mention in enumerate(mentions)
        if not mention.spelling.is_ambiguous or _is_confirmed(words, mentions, index)
    ]
    certain = [candidates[0] for candidates in candidate_lists if len(candidates) == 1]
    if len(certain) == len(candidate_lists):
        return certain
    region_counts = Counter(location.region for location in certain)
    return [
        max(candidates, key=lambda location: region_counts[location.region])
        for candidates in candidate_lists
    ]
