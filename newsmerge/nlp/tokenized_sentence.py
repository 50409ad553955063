"""A sentence's token columns, and the annotations that depend on no other sentence."""

from bisect import bisect_right
from datetime import date
from itertools import compress, count, filterfalse, pairwise

from newsmerge.lang.base import Language
from newsmerge.lang.hi.contrasts import ContrastSetEntry, TermClasses
from newsmerge.lang.hi.tokenizer import CLAUSE_MARK, tokenize_with_punctuation, tokenize_words
from newsmerge.nlp.agents import AgentMention, AgentParser
from newsmerge.nlp.allegations import (
    find_alleged_act,
    find_asserted_offences,
    has_accusation,
    has_denial,
)
from newsmerge.nlp.annotations import Entity, Modality
from newsmerge.nlp.cached_property import cached_property
from newsmerge.nlp.clauses import find_phrase_starts, is_clause_start
from newsmerge.nlp.entities import find_entities
from newsmerge.nlp.gazetteer import Location, find_locations
from newsmerge.nlp.layout.segments import Segment, SegmentKind
from newsmerge.nlp.lexicon import Lexicon
from newsmerge.nlp.modality import ModalityAnnotator
from newsmerge.nlp.quantities import Quantity, extract_quantities
from newsmerge.nlp.quotations import extract_narration
from newsmerge.nlp.temporal import NO_TIME, TimeParser, TimeReference

_PUNCTUATION = frozenset(",;:?()")
_ALLEGATION_MARKERS = frozenset([Modality.ALLEGED, Modality.CLAIMED])


class TokenizedSentence:
    """Every property is computed on first use. Term indexes refer to `terms`."""

    # Slots are read faster than `__dict__`, which holds only the cached properties.
    __slots__ = (
        "__dict__",
        "is_body",
        "is_statement",
        "language",
        "publication_day",
        "segment",
        "text",
        "words",
    )

    def __init__(self, segment: Segment, language: Language, publication_day: date | None) -> None:
        self.segment = segment
        self.publication_day = publication_day
        self.language = language
        self.text = segment.text
        self.words = segment.words
        """The normalised words, without punctuation."""
        self.is_body = segment.kind is SegmentKind.BODY and bool(segment.words)
        """True for a complete sentence of the article."""
        self.is_statement = self.is_body or (segment.kind is SegmentKind.ITEM and bool(self.words))
        """True for a complete sentence or a list item."""

    @property
    def _lexicon(self) -> Lexicon:
        return self.language.get_resource(Lexicon)

    @property
    def _term_classes(self) -> TermClasses:
        return self.language.get_resource(TermClasses)

    # Token columns.

    @cached_property
    def tokens(self) -> list[str]:
        """`words`, and the punctuation that divides clauses: `, ; : ? ( )`."""
        return tokenize_with_punctuation(self.text) if CLAUSE_MARK.search(self.text) else self.words

    @cached_property
    def terms(self) -> list[str]:
        """`tokens` with each alias, synonym, unit and number in its canonical form."""
        return self.language.canonicalize(self.tokens)

    @cached_property
    def word_terms(self) -> list[str]:
        """`terms` without punctuation."""
        terms = self.terms
        if self.tokens is self.words:
            return terms
        return list(filterfalse(_PUNCTUATION.__contains__, terms))

    @cached_property
    def content_terms(self) -> list[str]:
        """The distinct `word_terms` that are not function words. The list is never empty."""
        is_function_word = self.language.function_words.__contains__
        content_terms = list(dict.fromkeys(filterfalse(is_function_word, self.word_terms)))
        return content_terms or self.word_terms or [""]

    @cached_property
    def vocabulary(self) -> set[str]:
        """The distinct `terms`."""
        return set(self.terms)

    @cached_property
    def stems(self) -> list[str]:
        """For each term, its stem if it is a content word, or else ""."""
        return list(map(self._term_classes.get_content_stem, self.terms))

    @cached_property
    def content(self) -> set[str]:
        """The distinct non-empty `stems`."""
        return set(filter(None, self.stems))

    @cached_property
    def latin_terms(self) -> set[str]:
        """The terms in Latin script."""
        return set(filter(str.isalpha, filter(str.isascii, self.terms)))

    @cached_property
    def outline(self) -> list[str]:
        """The content stems and numbers, in order."""
        outline = self.stems.copy()
        for quantity in self.quantities:
            outline[quantity.start] = self.terms[quantity.start]
        return list(filter(None, outline))

    def get_term(self, index: int) -> str:
        """Return the term at `index`, or "" if `index` is out of range."""
        return self.terms[index] if 0 <= index < len(self.terms) else ""

    def get_content(self, span: range) -> set[str]:
        """Return the distinct non-empty stems in `span`."""
        return set(filter(None, self.stems[span.start : span.stop]))

    # Clauses.

    @cached_property
    def _phrase_starts(self) -> list[int]:
        return find_phrase_starts(self.terms, self._lexicon)

    @cached_property
    def _clause_starts(self) -> list[int]:
        terms, lexicon = self.terms, self._lexicon
        return [start for start in self._phrase_starts if is_clause_start(terms, start, lexicon)]

    @cached_property
    def clauses(self) -> list[range]:
        """The term indexes of each clause."""
        return [range(*span) for span in pairwise([*self._clause_starts, len(self.terms)])]

    def get_clause(self, index: int) -> range:
        """Return the term indexes of the clause that contains `index`."""
        return self._get_span(self._clause_starts, index)

    def get_phrase(self, index: int) -> range:
        """Return the term indexes between the commas or conjunctions on either side of `index`."""
        return self._get_span(self._phrase_starts, index)

    def _get_span(self, starts: list[int], index: int) -> range:
        next_span = bisect_right(starts, index)
        end = starts[next_span] if next_span < len(starts) else len(self.terms)
        return range(starts[next_span - 1], end)

    @cached_property
    def predicate(self) -> int:
        """The index of the last content term, which in Hindi is the predicate, or -1."""
        return max(compress(count(), self.stems), default=-1)

    @cached_property
    def agents(self) -> list[str]:
        """The last term of each phrase that "ने" or "द्वारा" marks as an agent."""
        is_marker = self._lexicon.clauses.agent_markers.__contains__
        return list(compress(self.terms, map(is_marker, self.terms[1:])))

    # Names, quantities and topics.

    @cached_property
    def entities(self) -> list[Entity]:
        return find_entities(self.tokens, self.language)

    @cached_property
    def locations(self) -> list[Location]:
        """The gazetteer's location for each mention, in order."""
        return find_locations(self.words)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return extract_quantities(self.terms, self.language)

    @cached_property
    def has_quantity(self) -> bool:
        return bool(self.quantities)

    @cached_property
    def is_weather(self) -> bool:
        return not self._lexicon.weather_terms.isdisjoint(self.terms)

    @cached_property
    def is_recurring(self) -> bool:
        """True if the topic is measured repeatedly: the weather, a price or an index."""
        return not self._term_classes.recurring_terms.isdisjoint(self.terms)

    @cached_property
    def contrast_entries(self) -> frozenset[str]:
        """The terms that belong to a contrast set: opposites, days, alert levels and so on."""
        return self._term_classes.contrast_terms & self.vocabulary

    @cached_property
    def values(self) -> dict[ContrastSetEntry, str]:
        """The term of each contrast set entry that the sentence has."""
        contrasts = self._term_classes.contrasts
        return {entry: term for term in sorted(self.contrast_entries) for entry in contrasts[term]}

    @cached_property
    def ambiguous_groups(self) -> set[int]:
        """The contrast sets of which the sentence has more than one member."""
        if len(self.contrast_entries) < 2:
            return set()
        groups = [entry.group for entry in self.values]
        return {group for group in groups if groups.count(group) > 1}

    # Modality and allegations.

    @cached_property
    def _marker_indexes(self) -> dict[str, list[int]]:
        return self.language.get_resource(ModalityAnnotator).find_markers(self.terms)

    @cached_property
    def markers(self) -> set[str]:
        """The `Modality` values that the sentence has."""
        return set(self._marker_indexes)

    def find_markers(self, modality: str) -> list[int]:
        """Return the term indexes of the markers of `modality`."""
        return self._marker_indexes.get(modality, [])

    @cached_property
    def is_alleged(self) -> bool:
        """True if the sentence is worded as an allegation or a claim, or mentions a suspect."""
        return not (
            _ALLEGATION_MARKERS.isdisjoint(self._marker_indexes)
            and self._lexicon.allegations.suspects.isdisjoint(self.words)
        )

    @cached_property
    def accuses(self) -> bool:
        """True if the sentence brings a charge against a named person."""
        return has_accusation(self.words, self._lexicon)

    @cached_property
    def denies(self) -> bool:
        """True if the sentence rebuts a claim, which its own article need not contain."""
        return has_denial(self.words, self._lexicon)

    @cached_property
    def asserted_offences(self) -> set[str]:
        """The offence words that state an act, and do not only name a case."""
        return find_asserted_offences(self.words, self._lexicon)

    @property
    def names_case(self) -> bool:
        """True if the sentence refers to a case, an inquiry or a complaint."""
        return self._lexicon.allegations.case_nouns.find_first(self.words) is not None

    @cached_property
    def alleged_act(self) -> set[str]:
        """The content words that "के आरोप में" or "कथित रूप से" governs."""
        return find_alleged_act(self.words, self._lexicon)

    # Time.

    @cached_property
    def time(self) -> TimeReference:
        if not self.is_statement:
            return NO_TIME
        return self.language.get_resource(TimeParser).parse_time(self.words, self.publication_day)

    @property
    def day(self) -> date | None:
        """The day that the sentence is about, if it states exactly one."""
        return self.time.day

    @property
    def relative_time(self) -> str | None:
        """An expression such as "आज" or "अगले 24 घंटों", with no date or weekday beside it."""
        return self.time.relative_time

    @property
    def is_forecast(self) -> bool:
        """True if the sentence is about something expected that has not yet happened."""
        return self.time.is_forecast

    # Speech.

    @property
    def narration_words(self) -> list[str]:
        """The words outside direct speech."""
        narration = extract_narration(self.text)
        return self.words if narration is self.text else tokenize_words(narration)

    @cached_property
    def agent_mention(self) -> AgentMention | None:
        """The speaker or agent of the main clause. A pronoun is not resolved."""
        parser = self.language.get_resource(AgentParser)
        mention = None
        if not parser.triggers.isdisjoint(self.words):
            narration = extract_narration(self.text)
            words = self.words if narration is self.text else tokenize_words(narration)
            mention = parser.find_mention(narration, words)
        if mention is None and ":" in self.text:
            return parser.find_interview_speaker(self.text)
        return mention
