"""Typed access to the annotators' word lists in `lang/hi/data`, which document each section."""

from typing import ClassVar, get_type_hints

from newsmerge.lang.base import Language
from newsmerge.lang.hi.calendar import load_month_numbers, load_weekday_numbers
from newsmerge.lang.hi.particles import NOT
from newsmerge.lang.phrase_matcher import PhraseMatcher

Words = frozenset[str]


class WordList:
    """One word list. Each annotated attribute of a subclass is the section of that name."""

    file_name: ClassVar[str]

    def __init__(self, language: Language) -> None:
        for section, section_type in get_type_hints(type(self)).items():
            if section_type is PhraseMatcher:
                setattr(self, section, language.get_phrases(self.file_name, section))
            elif section_type == Words:
                setattr(self, section, language.get_words(self.file_name, section))


class PersonWords(WordList):
    file_name = "persons"

    titles: Words
    common_nouns: Words
    groups: Words
    organizations: Words
    institutions: Words
    names: Words
    title_modifiers: Words
    phrase_boundaries: Words
    participles: Words
    coordinators: Words
    quantifiers: Words
    determiners: Words
    topic_markers: Words


class SpeechWords(WordList):
    file_name = "speech"

    verbs: PhraseMatcher
    nouns: PhraseMatcher
    present_verbs: PhraseMatcher
    subjectless_openers: PhraseMatcher
    passive_auxiliaries: Words
    citations: Words
    triggers: Words
    questions: PhraseMatcher
    informing: Words
    accusing: Words
    imperatives: PhraseMatcher
    warnings: Words
    appeals: PhraseMatcher
    threats: Words
    opinions: PhraseMatcher
    pronouns: Words
    agent_pronouns: Words
    possessive_pronouns: Words
    subject_pronouns: Words
    plain_pronouns: Words
    addressee_pronouns: Words
    object_pronouns: Words
    first_person: Words
    first_person_singular: Words


class ReferenceWords(WordList):
    file_name = "references"

    connectives: PhraseMatcher
    binding_connectives: PhraseMatcher
    reminders: Words
    openers: PhraseMatcher
    story_openers: PhraseMatcher
    present_periods: Words
    demonstratives: Words
    story_nouns: Words
    location_anaphors: PhraseMatcher
    statement_anaphors: PhraseMatcher
    locative_adverbs: Words
    personal_anaphors: Words
    clause_markers: Words
    background_openers: PhraseMatcher


class LocationWords(WordList):
    file_name = "location_cues"

    states: PhraseMatcher
    districts: PhraseMatcher
    here: Words
    quantifiers: Words
    district_nouns: Words
    town_suffixes: Words
    non_names: Words
    origins: Words
    residence: Words
    motion_verbs: Words
    nationwide: Words
    statewide: Words


class TimeWords(WordList):
    file_name = "time_expressions"

    relative: PhraseMatcher
    idioms: PhraseMatcher
    day_offsets: PhraseMatcher
    last_night: Words
    next: Words
    previous: Words
    every: Words
    durations: Words
    other_days: Words
    range_links: Words
    comparisons: Words
    ongoing: Words
    possibility: Words
    abilities: PhraseMatcher
    passive: Words
    imminence: Words
    expectations: Words
    excess: Words
    fears: Words
    forecast_topics: Words
    trends: Words
    past_outcomes: Words
    warnings: Words


class AllegationWords(WordList):
    file_name = "allegations"

    suspects: Words
    accusations: Words
    claims: Words
    adverbs: PhraseMatcher
    charges: PhraseMatcher
    arrests: Words
    victims: Words
    identifications: PhraseMatcher
    oppositions: PhraseMatcher
    complaints: Words
    offences: Words
    case_nouns: PhraseMatcher
    denials: Words
    unspecific_denials: PhraseMatcher
    denied_objects: PhraseMatcher
    offence_denials: PhraseMatcher
    statement_markers: Words
    accusing_verbs: Words


class ExceptionWords(WordList):
    file_name = "exceptions"

    contrasts: Words
    concessives: Words
    correlatives: Words
    conditions: Words
    restrictions: PhraseMatcher
    exemptions: PhraseMatcher
    rules: Words
    rule_references: Words


class ClauseWords(WordList):
    file_name = "clauses"

    coordinators: Words
    openers: Words
    agent_markers: Words
    imminence: Words
    report_nouns: Words
    hearsay: PhraseMatcher


class Lexicon:
    """All the annotators' word lists. Get it with `language.get_resource(Lexicon)`."""

    def __init__(self, language: Language) -> None:
        self.persons = persons = PersonWords(language)
        self.speech = SpeechWords(language)
        self.references = ReferenceWords(language)
        self.locations = LocationWords(language)
        self.time = TimeWords(language)
        self.allegations = AllegationWords(language)
        self.exceptions = ExceptionWords(language)
        self.clauses = ClauseWords(language)
        self.months = load_month_numbers()
        self.weekdays = load_weekday_numbers()
        self.weather_terms = language.build_term_set(language.get_words("weather_words"))
        self.individuals = persons.names | persons.titles | persons.common_nouns
        self.people = self.individuals | persons.groups
        self.phrase_boundaries = persons.phrase_boundaries.union(self.weekdays)
        self.phrase_dividers = self.clauses.coordinators.union(self.clauses.openers, ",;")

        # A sentence with none of an annotator's trigger words skips that annotator's rules.
        locations, references = self.locations, self.references
        self.location_triggers = locations.district_nouns.union(
            locations.districts.first_words,
            locations.states.first_words,
            locations.here,
            locations.nationwide,
            locations.statewide,
        )
        self.opening_triggers = references.connectives.first_words.union(
            references.binding_connectives.first_words,
            references.openers.first_words,
            references.story_openers.first_words,
        )
        self.anaphor_triggers = references.demonstratives.union(
            references.location_anaphors.first_words,
            references.statement_anaphors.first_words,
            references.locative_adverbs,
            references.personal_anaphors,
            self.speech.pronouns,
        )
        phrases = (
            *self.exceptions.exemptions.spelling,
            *self.allegations.unspecific_denials.spelling,
        )
        self.qualification_triggers = self.allegations.denials.union(
            self.exceptions.contrasts, [NOT], (phrase[0] for phrase in phrases if NOT not in phrase)
        )
