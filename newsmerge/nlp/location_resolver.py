"""The main location of an article, and the location that each sentence is about."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from newsmerge.lang.base import Language
from newsmerge.lang.hi.grammar import NON_TOPIC_WORDS, is_verb
from newsmerge.lang.hi.particles import FROM, GENITIVES, IN, UNTIL
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.phrase_matcher import PhraseMatcher
from newsmerge.nlp.clauses import count_connective_words
from newsmerge.nlp.gazetteer import (
    CHANDIGARH,
    DELHI,
    INDIA,
    Location,
    LocationKind,
    find_locations,
)
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.nlp.sequential_annotator import SequentialAnnotator
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

_SEVERAL_LOCATIONS = Location("", LocationKind.STATE, "")
_TOWN_KINDS = (LocationKind.DISTRICT, LocationKind.CITY)
_OPENING_LENGTH = 6
_UNLISTED_TOWN_WINDOW = 3
_MIN_MAIN_REGION_SHARE = 0.7
_MIN_ROUNDUP_TOWNS = 5
_MIN_MAIN_TOWN_SHARE = 1 / 3
_MIN_DISTRICT_NAME_CHARACTERS = 3


class LocationResolution(NamedTuple):
    location: Location | None = None
    needs_location: bool = False
    """True if the sentence has "जिले में", "राज्य के", "यहां" or the like, and no name."""


NO_LOCATION = LocationResolution()


def find_common_location(locations: Sequence[Location]) -> Location | None:
    """Return the only town among `locations`, or their common state. None if regions differ."""
    if len(locations) <= 1:
        return locations[0] if locations else None
    if any(location.region != locations[0].region for location in locations):
        return None
    towns = {location for location in locations if location.kind in _TOWN_KINDS}
    return towns.pop() if len(towns) == 1 else _get_state(locations[0])


def _get_state(location: Location) -> Location:
    if location.kind in _TOWN_KINDS:
        return Location(location.region, LocationKind.STATE, location.region)
    return location


def _is_local(location: Location | None) -> bool:
    return location is not None and (
        location.kind in _TOWN_KINDS or location.name in (DELHI, CHANDIGARH)
    )


def _remove_india(locations: list[Location]) -> list[Location]:
    return locations and [location for location in locations if location.name != INDIA]


class LocationAnnotator(SequentialAnnotator[LocationResolution]):
    """Tracks the location of the article, of the section under a heading, and of the paragraph."""

    def __init__(
        self, sentences: Sequence[TokenizedSentence], language: Language, title: TokenizedSentence
    ) -> None:
        super().__init__(sentences, language)
        self._words = self.lexicon.locations
        self.main_location = self._find_main_location(_remove_india(title.locations))
        self._section_location = self.main_location
        self._paragraph_location: Location | None = None
        self._paragraph = -1

    def find_event_locations(self, sentence: TokenizedSentence) -> list[Location]:
        """Return the locations of `sentence`, except a sole one that someone comes from."""
        if not sentence.locations:
            return []
        locations, words = _remove_india(sentence.locations), sentence.words
        if len(locations) == 1 and FROM in words:
            index = words.index(FROM)
            is_motion = not self._words.motion_verbs.isdisjoint(words[index : index + 4])
            if is_motion and _remove_india(find_locations(words[max(0, index - 2) : index])):
                return []
        return locations

    def _find_main_location(self, title_locations: list[Location]) -> Location | None:
        """Return the location of the title, lead or dateline, or else the dominant region."""
        positions = [index for index, sentence in enumerate(self.sentences) if sentence.is_body]
        body = [self.sentences[position] for position in positions]
        main_location = find_common_location(
            title_locations
            or [location for lead in body[:2] for location in self.find_event_locations(lead)]
            or [location for lead in positions[:3] for location in self._parse_dateline(lead)]
        )
        if main_location and main_location.kind not in _TOWN_KINDS:
            return main_location
        mentions = [set(named) for named in map(self.find_event_locations, body) if named]
        if main_location is None:
            regions = Counter(
                region for named in mentions for region in sorted({item.region for item in named})
            )
            for region, count in regions.most_common(1):
                if count >= max(2, _MIN_MAIN_REGION_SHARE * regions.total()):
                    return Location(region, LocationKind.STATE, region)
            return None
        # The title of a report on a whole state may name only its hottest town.
        towns = Counter(
            item.name for named in mentions for item in named if item.kind in _TOWN_KINDS
        )
        is_roundup = (
            len(towns) >= _MIN_ROUNDUP_TOWNS
            and towns[main_location.name] < _MIN_MAIN_TOWN_SHARE * towns.total()
        )
        return _get_state(main_location) if is_roundup else main_location

    def _parse_dateline(self, position: int) -> list[Location]:
        segment, previous = self.sentences[position].segment, self.sentences[position - 1].segment
        if (
            position
            and previous.paragraph == segment.paragraph
            and previous.kind is SegmentKind.BOILERPLATE
        ):
            return _remove_india(self.sentences[position - 1].locations)
        if segment.prefix:
            return _remove_india(find_locations(tokenize_words(segment.prefix)))
        return []

    def compute_annotation(self, position: int) -> LocationResolution:
        sentence = self.sentences[position]
        if sentence.segment.kind is SegmentKind.HEADING:
            locations = self.find_event_locations(sentence)
            self._section_location = (
                find_common_location(locations) if locations else self.main_location
            )
            self._paragraph_location = None
        if not sentence.is_statement:
            return NO_LOCATION
        if sentence.segment.paragraph != self._paragraph:
            self._start_paragraph(position)
        if not (locations := self.find_event_locations(sentence)):
            return self._resolve_unnamed_location(position)
        location = find_common_location(locations)
        if location is None or self._sets_paragraph_location(sentence.words, location):
            self._paragraph_location = location or _SEVERAL_LOCATIONS
        return LocationResolution(location)

    def _start_paragraph(self, position: int) -> None:
        """Return to the section's location, unless the paragraph continues the previous one."""
        words, main_location = self.sentences[position].words, self.main_location
        self._paragraph = self.sentences[position].segment.paragraph
        previous_location, self._paragraph_location = self._paragraph_location, None
        datelines = self._parse_dateline(position)
        if datelines and (dateline := find_common_location(datelines)):
            is_town = main_location and main_location.kind in _TOWN_KINDS
            if main_location and is_town and dateline.region == main_location.region:
                self._section_location = dateline
        elif previous_location and previous_location.region:
            if (
                self.lexicon.references.openers.match_prefix(words)
                or words[0] in self._words.here
                or not self.lexicon.speech.agent_pronouns.isdisjoint(words[:2])
            ):
                self._paragraph_location = previous_location
            elif not self._section_location and previous_location.kind is not LocationKind.COUNTRY:
                self._paragraph_location = _get_state(previous_location)

    def _sets_paragraph_location(self, words: list[str], location: Location) -> bool:
        origins, section = self._words.origins, self._section_location
        if (section is None or section.region == location.region) and origins.isdisjoint(words):
            return True
        start = count_connective_words(words, self.lexicon)
        opening = words[: start + _OPENING_LENGTH]
        if not origins.isdisjoint(opening) and IN in opening:
            # In "मणिपुर में बाढ़ से", "से" does not mark the location.
            del opening[opening.index(IN) :]
        is_residence = IN not in opening and not self._words.residence.isdisjoint(
            words[start : start + 2 * _OPENING_LENGTH]
        )
        is_origin = is_residence or not origins.isdisjoint(opening)
        return not is_origin and bool(_remove_india(find_locations(opening)))

    def _resolve_unnamed_location(self, position: int) -> LocationResolution:
        sentence = self.sentences[position]
        words, cues, section = sentence.words, self._words, self._section_location
        is_ambiguous = self._paragraph_location is _SEVERAL_LOCATIONS
        if not is_ambiguous and self.lexicon.location_triggers.isdisjoint(words):
            return LocationResolution(self._paragraph_location or section)
        if name := self._find_unlisted_district(sentence):
            region = section.region if section else ""
            self._paragraph_location = Location(name, LocationKind.DISTRICT, region)
            return LocationResolution(self._paragraph_location)
        paragraph = None if is_ambiguous else self._paragraph_location
        if self._has_definite_reference(words, cues.districts):
            if _is_local(paragraph):
                return LocationResolution(paragraph, needs_location=True)
            is_same_region = not paragraph or (section and paragraph.region == section.region)
            district = section if is_same_region and _is_local(section) else None
            return LocationResolution(
                district or self._find_unlisted_town(position), needs_location=True
            )
        if self._has_definite_reference(words, cues.states):
            return LocationResolution(self._find_current_state(paragraph), needs_location=True)
        if not cues.here.isdisjoint(words):
            opening = words[count_connective_words(words, self.lexicon) :][:2]
            if UNTIL not in opening and not cues.here.isdisjoint(opening[:1]):
                location = paragraph or self._find_unlisted_town(position)
                return LocationResolution(location, needs_location=True)
        location = paragraph or section
        if location is None or (not is_ambiguous and not cues.nationwide.isdisjoint(words)):
            return NO_LOCATION
        if is_ambiguous or not cues.statewide.isdisjoint(words):
            return LocationResolution(_get_state(location) if location.region else None)
        return LocationResolution(location)

    def _find_current_state(self, paragraph_location: Location | None) -> Location | None:
        for location in (paragraph_location, self._section_location, self.main_location):
            # Chandigarh is the capital of two states, and is never itself "प्रदेश".
            if location and location.region not in ("", CHANDIGARH):
                return None if location.kind is LocationKind.COUNTRY else _get_state(location)
        return None

    def _has_definite_reference(self, words: list[str], phrases: PhraseMatcher) -> bool:
        """Return True if one of `phrases` occurs, with no quantifier such as "हर" before it."""
        if not (span := phrases.find_first(words)):
            return False
        start, _ = span
        modifier = words[start - 1] if start else ""
        return modifier not in self._words.quantifiers and not modifier.isdigit()

    def _find_unlisted_district(self, sentence: TokenizedSentence) -> str | None:
        """Return the name in "देवगढ़ जिले में", as the text writes it."""
        words, cues = sentence.words, self._words
        if cues.district_nouns.isdisjoint(words):
            return None
        for name, noun, postposition in zip(words, words[1:], words[2:], strict=False):
            if noun in cues.district_nouns and (postposition == IN or postposition in GENITIVES):
                non_names = NON_TOPIC_WORDS, cues.quantifiers, cues.non_names
                if (
                    len(name) < _MIN_DISTRICT_NAME_CHARACTERS
                    or name.isascii()
                    or is_verb(name)
                    or name in self.lexicon.phrase_boundaries
                    or any(name in word_set for word_set in non_names)
                ):
                    return None
                return _find_spelling(sentence.text, name)
        return None

    def _find_unlisted_town(self, position: int) -> Location | None:
        """Return the town in "रामपुरा में ..." at the start of a recent sentence."""
        section = self._section_location
        if _is_local(section):
            return None
        for sentence in self.sentences[max(0, position - _UNLISTED_TOWN_WINDOW) : position][::-1]:
            if sentence.locations:
                return None
            opening = sentence.words[count_connective_words(sentence.words, self.lexicon) :][:2]
            is_town = (
                sentence.is_body
                and opening[1:] == [IN]
                and self._words.town_suffixes.isdisjoint(opening)
                and opening[0].endswith(tuple(self._words.town_suffixes))
                and opening[0] not in self._words.non_names
            )
            if is_town and (name := _find_spelling(sentence.text, opening[0])):
                return Location(name, LocationKind.CITY, section.region if section else "")
        return None


def _find_spelling(text: str, word: str) -> str | None:
    """Return the normalised `word` as `text` writes it."""
    pieces = (piece for piece in text.split() if tokenize_words(piece) == [word])
    return next(pieces, "").strip(",;:()'\"‘’“”") or None
