"""The word lists of the claim annotator, as terms in every inflection."""

from newsmerge.lang.base import Language
from newsmerge.lang.hi.calendar import get_weekday_name
from newsmerge.lang.hi.contrasts import TermClasses
from newsmerge.lang.hi.names import is_rare_term
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.hi.units import load_bounds
from newsmerge.lang.vectors import load_vectors


class ClaimLexicon:
    """The sections of `claims.txt`. A dictionary maps each term to the label of its group.

    Get the instance with `language.get_resource(ClaimLexicon)`.
    """

    def __init__(self, language: Language) -> None:
        def load_terms(section: str) -> frozenset[str]:
            return language.get_terms("claims", section)

        def load_words(section: str) -> frozenset[str]:
            return language.get_words("claims", section)

        def load_groups(section: str) -> dict[str, str]:
            lines = language.get_groups("claims", section)
            groups = [entry.split("/") for line in lines for entry in line]
            return {term: group[0] for group in groups for term in language.build_term_set(group)}

        self.classes = language.get_resource(TermClasses)
        self.is_rare = language.get_word_function(is_rare_term)
        self.vectors = load_vectors(language.code)
        outcome_groups = language.get_groups("claims", "outcomes")
        self.outcomes = {
            term: group[0] for group in outcome_groups for term in language.build_term_set(group)
        }
        self.outcomes_of_people = self.outcomes | {
            term: group[0]
            for group in language.get_groups("claims", "outcomes of people")
            for term in language.build_term_set(group)
        }
        self.death = outcome_groups[0][0]
        (self.cumulative_outcomes,) = language.get_groups("claims", "cumulative outcomes")
        (self.fluctuating_outcomes,) = language.get_groups("claims", "fluctuating outcomes")
        self.fatal = load_terms("fatal")
        self.outcome_triggers = self.fatal.union(self.outcomes)
        self.casualties = load_terms("casualties")
        self.people = load_terms("people")
        self.subgroups = load_groups("subgroups")
        self.things = load_groups("things")
        self.areas = load_terms("areas")
        self.modifiers = load_terms("modifiers")
        self.noun_modifiers = load_terms("noun modifiers")
        self.perfect = load_words("perfect")
        self.fillers = load_words("fillers").union(*load_bounds().values())
        self.increments = load_terms("increments")
        self.part_of = load_terms("part of")
        self.including = load_terms("including")
        self.comparisons = load_terms("comparisons")
        self.running_totals = load_terms("running totals")
        self.scores = load_terms("scores")
        self.periods = load_terms("periods")
        self.recurring = self.classes.recurring_terms | load_terms("measurements")
        self.observations = load_words("observations")
        self.scene, self.seasons = load_terms("scene"), load_terms("seasons")
        self.long_periods = load_terms("long periods")
        self.totals = load_words("totals")
        self.rescues = load_terms("rescues")
        self.before_age = load_words("before age") | {"("}
        self.number_labels = language.get_terms("number_contexts", "labels")
        self.person_nouns = language.get_terms("semantic_roles", "associates").union(
            self.people, self.subgroups, load_terms("before name")
        )
        self.severities = load_terms("severities")
        self.period_ends = load_words("period ends")
        self.deadlines = load_terms("deadlines")
        self.country_scope = load_words("country scope")
        self.world_scope = load_words("world scope")
        self.state_scope = load_words("state scope")
        self.place_markers = load_words("place markers")
        self.village_markers = self.place_markers | load_words("village markers")
        self.amounts = load_groups("amounts")
        self.events = load_terms("events")
        self.weekdays = language.build_term_set(map(get_weekday_name, range(7)))
        self.naming = load_terms("naming")
        self.roles = load_words("roles")
        self.before_name = load_terms("before name")
        self.appointments = load_words("appointments")
        self.surnames = language.get_words("persons", "names")
        self.grants, self.granting = load_terms("grants"), load_terms("granting")
        (self.granted,) = load_words("granted")
        self.some_of = load_words("some of")
        converses = language.get_groups("semantic_roles", "converses")
        converse_terms = language.build_term_set(
            verb for pair in converses for verbs in pair for verb in verbs.split("/")
        )
        self.opposed_outcomes = (
            self.classes.opposite_terms - self.classes.generic_terms - converse_terms
        )
        (self.alert,) = load_words("alert")
        self.alert_colors = load_groups("alert levels")
        self.alert_levels = list(dict.fromkeys(self.alert_colors.values()))
        self.staged_alerts = load_terms("staged alerts")
        self.stages = load_groups("stages")
        self.hazards = load_terms("hazards")
        self.alert_changes = load_terms("alert changes")
        self.alert_lowered = load_terms("alert lowered")
        self.unnamed_areas = load_terms("unnamed areas")

        self.one, self.at_least = tokenize_words("एक कमसेकम")
        self.nouns_after_one = frozenset(tokenize_words("व्यक्ति शख्स की"))
        self.in_which, self.rupees = tokenize_words("जिसमें रुपए")
        self.so_far_starts = frozenset(tokenize_words("अब अभी"))
        self.murder_case = tuple(tokenize_words("हत्या के"))
        self.conjunctive_suffix = "कर"

        # Further down an article, a sentence needs one of these terms, or a number, for a claim.
        triggers = self.outcome_triggers | self.staged_alerts | self.alert_colors.keys()
        self.recurring_claim_triggers = frozenset(triggers | self.observations)
        self.claim_triggers = frozenset(triggers).union(
            self.casualties, self.weekdays, self.naming, self.appointments
        )

    def is_recurring(self, terms: set[str]) -> bool:
        """Return True if `terms` are about something that is measured again and again."""
        return not self.recurring.isdisjoint(terms)
