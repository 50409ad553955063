"""A claim, and its annotations. Most claims are never compared, so these are lazy."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from itertools import pairwise

from newsmerge.lang.hi.claim_lexicon import ClaimLexicon
from newsmerge.lang.hi.contrasts import ContrastSetEntry
from newsmerge.lang.hi.particles import ALSO, FROM, IN, UNTIL
from newsmerge.nlp.aspect import is_past
from newsmerge.nlp.cached_property import cached_property
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.gazetteer import Location, LocationKind, find_locations
from newsmerge.nlp.quantities import Measure, Quantity

LEAD_SENTENCE_COUNT = 4

_UNCERTAIN_MARKERS = frozenset({"may", "if", "wanted", "asked"})
_WIDE_KINDS = (LocationKind.STATE, LocationKind.COUNTRY)


class ClaimType(Enum):
    CASUALTY = auto()
    """The number of people or things with one outcome: dead, injured, arrested, destroyed."""
    COUNT = auto()
    AMOUNT = auto()
    """A sum of money, a length, a duration or another measurement."""
    AGE = auto()
    DATE = auto()
    """A calendar date, a weekday or a time of day."""
    ALERT = auto()
    NAME = auto()
    """The name of the one person in a role."""
    OUTCOME = auto()
    """A predicate that has an opposite: granted or refused, caught or escaped."""
    STATEMENT = auto()
    """A whole sentence, to be compared with near-identical ones."""


class Scope(IntEnum):
    """The size of the area that a claim is stated for."""

    UNSTATED = 0
    LOCAL = 1
    STATE = 2
    COUNTRY = 3
    WORLD = 4


def find_event(sentence: AnnotatedSentence, index: int, lexicon: ClaimLexicon) -> str:
    """Return the listed event that the date at term `index` belongs to, or ""."""
    if lexicon.events.isdisjoint(sentence.vocabulary):
        return ""
    # The head of "परीक्षा का परिणाम" is its last word, and a sentence ends in its own event.
    clause = sentence.get_clause(index)
    terms = reversed(sentence.terms[clause.start : clause.stop])
    return next(filter(lexicon.events.__contains__, terms), "")


def find_villages(sentences: Iterable[AnnotatedSentence], lexicon: ClaimLexicon) -> set[str]:
    """Return the rare terms before a word such as गांव or थाना, which the gazetteer mostly lacks."""
    return {
        term
        for sentence in sentences
        for term, next_term in pairwise(sentence.terms)
        if next_term in lexicon.village_markers
        and lexicon.classes.get_content_stem(term)
        and lexicon.is_rare(term)
    }


@dataclass(eq=False)
class Claim:
    sentence: AnnotatedSentence
    lexicon: ClaimLexicon
    claim_type: ClaimType
    key: str
    """Only claims with equal keys are comparable."""
    value: Quantity | str
    term_index: int
    """The position of the value in the sentence's terms."""
    topic: str = ""
    """The outcome of a casualty count, the kind of an amount, or the event of a date."""
    noun: str = ""
    """The term that the value describes: the counted noun, a person's name or a role."""
    counts_people: bool = False
    is_subgroup: bool = False
    """True for a count of children, women or soldiers, who may be part of a larger total."""
    level: int = 0
    """The rank of an alert."""

    @cached_property
    def magnitude(self) -> float:
        """The value as a number that orders the claims of one key."""
        if isinstance(self.value, Quantity):
            return self.value.high * self.value.size
        return self.level

    @property
    def is_toll(self) -> bool:
        return self.counts_people and self.claim_type is ClaimType.CASUALTY

    @property
    def is_in_lead(self) -> bool:
        return self.sentence.position < LEAD_SENTENCE_COUNT

    @property
    def end_index(self) -> int:
        return self.value.end if isinstance(self.value, Quantity) else self.term_index + 1

    @cached_property
    def clause(self) -> range:
        return self.sentence.get_clause(self.term_index)

    @cached_property
    def clause_terms(self) -> list[str]:
        return self.sentence.terms[self.clause.start : self.clause.stop]

    @cached_property
    def clause_stems(self) -> set[str]:
        return self.sentence.get_content(self.clause)

    @cached_property
    def stems_before(self) -> list[str]:
        """The three content stems before the value, nearest first."""
        stems = self.sentence.stems[self.clause.start : self.term_index]
        return [stem for stem in reversed(stems) if stem][:3]

    @cached_property
    def stems_after(self) -> list[str]:
        return [stem for stem in self.sentence.stems[self.end_index : self.clause.stop] if stem][:3]

    @cached_property
    def locations(self) -> frozenset[Location]:
        """The narrowest places named in the phrase of the value, its clause or its sentence."""
        sentence = self.sentence
        if sentence.locations and self._lists_example_places:
            return frozenset()
        if len(sentence.locations) <= 1:
            return frozenset(sentence.locations)
        # In "असम में 8, अरुणाचल में 9" each place belongs to the number that follows it.
        previous_ends = (
            quantity.end
            for quantity in sentence.quantities
            if quantity.end < self.term_index and quantity.measure == Measure.COUNT
        )
        start = max(self.clause.start, max(previous_ends, default=0))
        next_starts = (item.start for item in sentence.quantities if item.start > self.term_index)
        stop, phrase = next(next_starts, len(sentence.terms)), sentence.get_phrase(self.term_index)
        # Otherwise a conjunction joins places, as in "यूपी और बिहार में 18".
        is_list = start > self.clause.start or stop < self.clause.stop
        phrase_terms = sentence.terms[max(start, phrase.start) : min(stop, phrase.stop)]
        locations = (
            (find_locations(phrase_terms) if is_list else [])
            or find_locations(sentence.terms[start : self.term_index])
            or find_locations(self.clause_terms)
            or sentence.locations
        )
        narrow_locations = [location for location in locations if location.kind not in _WIDE_KINDS]
        return frozenset(narrow_locations or locations)

    @property
    def _lists_example_places(self) -> bool:
        """True for "पटना समेत 12 जिलों में", which is the scope of the whole state."""
        terms, lexicon = self.sentence.terms[self.clause.start : self.term_index], self.lexicon
        return any(
            term in lexicon.including and not lexicon.state_scope.isdisjoint(terms[i : i + 4])
            for i, term in enumerate(terms)
        )

    @property
    def place(self) -> Location | None:
        """The one place that the claim states, or the state that "प्रदेश में" refers to."""
        if self.locations:
            return min(self.locations) if len(self.locations) == 1 else None
        inherited = self.sentence.location
        is_state = inherited is not None and inherited.kind is LocationKind.STATE
        return inherited if is_state and self.scope is Scope.STATE else None

    @cached_property
    def is_total_so_far(self) -> bool:
        """True for a running total, or for the present perfect: "12 की मौत हो चुकी है"."""
        is_perfect = not self.lexicon.perfect.isdisjoint(self.sentence.words[-3:])
        return self.is_running_total or (is_perfect and not is_past(self.sentence))

    @cached_property
    def localities(self) -> set[str]:
        """Rare terms before a locative, which are probably places that the gazetteer lacks."""
        return {
            term
            for term, next_term in pairwise(self.sentence.terms[: self.clause.stop])
            if next_term in self.lexicon.place_markers
            and term not in self.lexicon.classes.contrasts
            and self.lexicon.classes.get_content_stem(term)
            and self.lexicon.is_rare(term)
        }

    @property
    def lead_localities(self) -> set[str]:
        """The locality with which the article opens, as in "सोनपुर में ...", if there is one."""
        sentence = self.sentence.document.sentences[0]
        is_locality = sentence.get_term(1) == IN and self.lexicon.is_rare(sentence.terms[0])
        return set(sentence.terms[:is_locality])

    @property
    def subgroup(self) -> str:
        return self.lexicon.subgroups.get(self.noun, "")

    @cached_property
    def scope(self) -> Scope:
        if any(location.kind not in _WIDE_KINDS for location in self.locations):
            return Scope.LOCAL
        terms = self.sentence.terms[: self.clause.stop]
        if not (self.locations or self.lexicon.world_scope.isdisjoint(terms)):
            return Scope.WORLD
        if len(self.locations) != 1 and not self.lexicon.country_scope.isdisjoint(terms):
            return Scope.COUNTRY
        if self.locations:
            is_one_state = (
                len(self.locations) == 1 and min(self.locations).kind is LocationKind.STATE
            )
            return Scope.STATE if is_one_state else Scope.COUNTRY
        return Scope.UNSTATED if self.lexicon.state_scope.isdisjoint(terms) else Scope.STATE

    @cached_property
    def is_running_total(self) -> bool:
        lexicon = self.lexicon
        return not lexicon.running_totals.isdisjoint(self.clause_terms) or any(
            first in lexicon.so_far_starts and second == UNTIL
            for first, second in pairwise(self.sentence.terms[: self.clause.stop])
        )

    @cached_property
    def is_part(self) -> bool:
        """True if the wording marks the value as a part of a total: "इनमें से दो", "दो बच्चों समेत"."""
        lexicon, terms = self.lexicon, self.sentence.terms
        preceding = terms[: self.term_index]
        follows_count = any(
            quantity.measure == Measure.COUNT and quantity.start < self.term_index
            for quantity in self.sentence.quantities
        )
        return (
            not lexicon.part_of.isdisjoint(preceding)
            or (lexicon.in_which in preceding and (follows_count or terms[0] == lexicon.in_which))
            or (IN, FROM) in pairwise(preceding)
            or (self._is_on_site and self._has_later_count)
            or not lexicon.including.isdisjoint(terms[self.end_index : self.end_index + 2])
        )

    @property
    def _is_on_site(self) -> bool:
        return not self.lexicon.scene.isdisjoint(self.clause_terms)

    @property
    def _has_later_count(self) -> bool:
        """True if a later clause reports another death."""
        later_terms = self.sentence.terms[self.clause.stop :]
        return self.topic in map(self.lexicon.outcomes.get, later_terms)

    @cached_property
    def is_season_total(self) -> bool:
        """True for a total since a date, or for a season: "12 जून से अब तक"."""
        sentence = self.sentence
        return not self.lexicon.seasons.isdisjoint(self.clause_terms) or any(
            quantity.measure == Measure.DATE and sentence.get_term(quantity.end) == FROM
            for quantity in sentence.quantities
        )

    @property
    def is_long_period_total(self) -> bool:
        lexicon, terms = self.lexicon, self.sentence.vocabulary
        return self.is_total_so_far and not lexicon.long_periods.isdisjoint(terms)

    @property
    def is_repeated_day(self) -> bool:
        """True for "सोमवार को भी", which names one more day of something that continues."""
        return ALSO in self.sentence.terms[self.end_index : self.end_index + 7]

    @property
    def is_from_earlier_year(self) -> bool:
        day = self.sentence.publication_day
        return day is not None and any(
            quantity.measure == Measure.YEAR and quantity.high < day.year
            for quantity in self.sentence.quantities
        )

    @cached_property
    def is_comparison(self) -> bool:
        """True if the sentence refers to an earlier event or an average. "पिछले 24 घंटे" does not."""
        terms = self.sentence.terms
        return any(
            term in self.lexicon.comparisons and not next_term[:1].isdigit()
            for term, next_term in pairwise([*terms, ""])
        )

    @property
    def is_uncertain(self) -> bool:
        return not _UNCERTAIN_MARKERS.isdisjoint(self.sentence.markers)

    @property
    def is_lower_bound_of_total(self) -> bool:
        """True for "कम से कम 7", which reports a count of 7 so far."""
        return self.sentence.get_term(self.term_index - 1) == self.lexicon.at_least

    @cached_property
    def severities(self) -> frozenset[str]:
        return self.lexicon.severities.intersection(self.clause_terms)

    @cached_property
    def hazards(self) -> frozenset[str]:
        return self.lexicon.hazards & self.sentence.vocabulary

    @cached_property
    def period_end(self) -> str:
        """The postposition that makes a date the start or the end of a period, or ""."""
        if not self.lexicon.deadlines.isdisjoint(self.clause_terms):
            return UNTIL
        following = self.sentence.terms[self.end_index : self.end_index + 2]
        return next((term for term in following if term in self.lexicon.period_ends), "")

    @cached_property
    def time_qualifiers(self) -> set[str]:
        """The clock times, periods, years and ordinals that say which observation this is."""
        return {
            str(quantity)
            for quantity in self.sentence.quantities
            if quantity.measure in ("clock", "year", "time", "ordinal")
            and quantity.start != self.term_index
            and quantity.start in self.clause
        }

    @cached_property
    def contrasts(self) -> set[ContrastSetEntry]:
        return {
            entry
            for term in self.clause_terms
            for entry in self.lexicon.classes.contrasts.get(term, ())
        }

    @property
    def is_cumulative(self) -> bool:
        return self.topic in self.lexicon.cumulative_outcomes

    @property
    def is_fluctuating(self) -> bool:
        return self.topic in self.lexicon.fluctuating_outcomes

    @property
    def reports_lowering(self) -> bool:
        return not self.lexicon.alert_lowered.isdisjoint(self.sentence.vocabulary)

    @property
    def reports_change(self) -> bool:
        return not self.lexicon.alert_changes.isdisjoint(self.sentence.vocabulary)
