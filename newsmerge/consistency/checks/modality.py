"""Checks for a claim against a fact, and an expected event against a completed one."""

from collections.abc import Iterator

from newsmerge.consistency.checks.mismatch import (
    PLAIN_STATEMENT,
    Mismatch,
    MismatchSeverity,
    Topic,
)
from newsmerge.consistency.checks.pair import DirectedPair
from newsmerge.lang.hi.particles import (
    OBLIQUE_INFINITIVE_ENDING,
    OF_DIRECT,
    OF_FEMININE,
    ON,
    THAT,
    WANT,
)
from newsmerge.nlp.aspect import is_completed

ALLEGATION, ATTRIBUTION = "allegation", "attribution"

# For each marker, the markers with which the other sentence may express the same.
_EQUIVALENT_MARKERS = {
    "may": {"may", "forecast", "alleged", "claimed", "if"},
    "forecast": {"forecast", "may", "will", "wanted", "planned", "if"},
    "will": {"will", "denied", "may", "forecast", "wanted", "planned", "if"},
    "wanted": {"wanted", "planned", "forecast"},
    "planned": {"planned", "wanted", "will", "may"},
    "tried": {"tried", "wanted"},
    "if": {"if", "may", "will"},
    "asked": {"asked"},
    "undone": {"undone", "not", "denied"},
    "alleged": {"alleged", "claimed"},
    "claimed": {"claimed", "alleged", "may"},
    "without": {"without", "not", "denied"},
}


def check_markers(pair: DirectedPair) -> Iterator[Mismatch]:
    sentence, other_markers = pair.sentence, pair.other.markers
    if sentence.markers <= other_markers:
        return
    for marker in sorted(sentence.markers - other_markers):
        equivalents = _EQUIVALENT_MARKERS.get(marker)
        if not equivalents or equivalents & other_markers or not _is_significant(pair, marker):
            continue
        rule = ALLEGATION if marker in ("alleged", "claimed") else str(marker)
        for index in sentence.find_markers(marker):
            if not _acts_as_marker(pair, index, marker):
                continue
            term = sentence.terms[index]
            if pair.is_clause_shared(index) and (
                rule == ALLEGATION or not pair.modifies_unshared_word(index)
            ):
                is_negation = marker == "without"
                severity = (
                    MismatchSeverity.CONTRADICTORY if is_negation else MismatchSeverity.DIFFERENT
                )
                yield Mismatch(rule, severity, Topic.OUTCOME, term, PLAIN_STATEMENT)
            elif marker in ("may", "alleged") or pair.is_clause_shared(index):
                yield Mismatch(f"missing {rule}", MismatchSeverity.MISSING, Topic.OUTCOME, term)


def _is_significant(pair: DirectedPair, marker: str) -> bool:
    """Return True if it changes the meaning that only `pair.sentence` has `marker`."""
    if marker == "alleged":
        return True
    is_other_completed = is_completed(pair.other)
    if marker == "may":
        # Outlets word one forecast both as "will" and as "may".
        return is_other_completed or (not pair.sentence.is_recurring and pair.is_near_duplicate)
    if marker in ("will", "planned", "forecast", "if") and not is_other_completed:
        return False
    if marker == "will" and is_completed(pair.sentence):
        return False
    if marker == "without":
        return pair.is_near_duplicate and not pair.reverse.unshared_indexes
    return pair.is_near_duplicate or (is_other_completed and not pair.reverse.unshared_indexes)


def _acts_as_marker(pair: DirectedPair, index: int, marker: str) -> bool:
    """Return False if term `index` is an ordinary noun here, as मांग and योजना often are."""
    sentence = pair.sentence
    has_object = sentence.get_term(index - 1) in (OF_DIRECT, OF_FEMININE, ON)
    if marker in ("planned", "forecast"):
        return has_object and sentence.get_term(index - 2).endswith(OBLIQUE_INFINITIVE_ENDING)
    if marker in ("tried", "wanted"):
        # "कहा कि ... रखें" is as much a request as "अपील की कि ... रखें".
        has_clause = THAT in sentence.terms[index : index + 4] and THAT not in pair.other.vocabulary
        return has_object or has_clause or sentence.terms[index].startswith(WANT)
    return marker != "without" or not sentence.stems[index] or index in pair.unshared_indexes


def check_speakers(pair: DirectedPair) -> Iterator[Mismatch]:
    """Compare two named speakers, or a named speaker with a statement in the outlet's voice."""
    sentence, other = pair.sentence, pair.other
    if not (pair.unique_stems and (speaker := sentence.stated_speaker_terms)):
        return
    if _is_name_shared(pair, speaker):
        return
    official_sources = pair.resources.official_sources
    is_official = not official_sources.isdisjoint(speaker)
    name = " ".join(speaker)
    if other_speaker := other.stated_speaker_terms:
        are_officials = is_official and not official_sources.isdisjoint(other_speaker)
        is_one_source = are_officials or any(
            pair.resources.ministers.intersection(a) and pair.resources.governments.intersection(b)
            for a, b in ((speaker, other_speaker), (other_speaker, speaker))
        )
        if not (is_one_source or _is_name_shared(pair.reverse, other_speaker)):
            severity = MismatchSeverity.OTHER_SUBJECT
            yield Mismatch("speaker", severity, Topic.NAME, name, " ".join(other_speaker))
    elif not (is_official or other.needs_speaker or pair.reverse.unshared_indexes):
        name_end = max(i for i, term in enumerate(sentence.terms) if term in speaker or not i)
        if all(index <= name_end for index in pair.unshared_indexes):
            severity = MismatchSeverity.DIFFERENT
            yield Mismatch(
                ATTRIBUTION, severity, Topic.NAME, f"the word of {name}", PLAIN_STATEMENT
            )


def _is_name_shared(pair: DirectedPair, name: tuple[str, ...]) -> bool:
    """Return True if the other sentence has a content word of `name`, in any spelling."""
    get_stem = pair.resources.classes.get_content_stem
    terms = set(filter(get_stem, name))
    if not terms or not terms <= pair.unique_terms:
        return True
    return not terms <= {pair.sentence.terms[index] for index in pair.unshared_indexes}
