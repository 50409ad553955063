"""Labels for the few sentences that would mislead at their position in a digest."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from pathlib import Path

from newsmerge.lang.hi.date_format import format_day
from newsmerge.nlp.annotations import is_same_name
from newsmerge.nlp.document import AnnotatedSentence, annotate_sentence
from newsmerge.nlp.gazetteer import Location
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.summarization.analysis import StoryAnalysis
from newsmerge.summarization.passages import get_antecedent, get_predecessor, inherits_location

_WINDOW_SIZE = 8
"""Sentences for which a reader remembers a place or a day."""
_MIN_ANTECEDENT_COVERAGE = 0.4
_NAME_TERM_COUNT = 2
_MAX_QUOTED_WORDS = 14
_QUOTED_PREFIX_WORDS = 5


@cache
def _load_templates() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))


def build_standalone_label(analysis: StoryAnalysis, sentence: AnnotatedSentence) -> str | None:
    """Return the label of a sentence that is printed by itself, as a conflict's versions are."""
    name = sentence.speaker if sentence.needs_speaker else sentence.subject
    location = sentence.location if sentence.needs_location else None
    return _join_parts([_filter_name(analysis, name), location and location.name])


def iter_context_labels(
    analysis: StoryAnalysis,
    sentences: Iterable[AnnotatedSentence],
    substitutes: Mapping[AnnotatedSentence, AnnotatedSentence],
) -> Iterator[str | None]:
    """Yield a label or None for each of `sentences`, which are in reading order."""
    printed: list[AnnotatedSentence] = []
    days = {a.published.astimezone(analysis.zone).date() for a in analysis.articles if a.published}
    for sentence in sentences:
        previous = printed[-1] if printed else None
        is_continuation = previous is not None and _is_continuation(analysis, sentence, previous)
        parts = [_label_reference(analysis, sentence, previous, is_continuation, substitutes)]
        if previous is None:
            location = sentence.location if sentence.needs_location else None
            parts.append(location and location.name)
        elif not is_continuation:
            parts += (
                _label_location(analysis, sentence, printed),
                _label_implied_day(sentence, printed),
            )
        # Within one day, every article means the same by "today".
        if len(days) > 1 and sentence.relative_time and sentence.day != _find_current_day(printed):
            parts.append(_label_relative_day(sentence, max(days)))
        if sentence in analysis.unproven:
            parts.append(_load_templates()["alleged"])
        yield _join_parts(parts)
        printed.append(sentence)


def _is_continuation(
    analysis: StoryAnalysis, sentence: AnnotatedSentence, previous: AnnotatedSentence
) -> bool:
    """Return True if `sentence` follows `previous` in its article, or an irrelevant heading."""
    predecessor = get_predecessor(analysis, sentence)
    if predecessor is None or predecessor is previous:
        return predecessor is previous
    is_listed = not sentence.is_body or bool(sentence.segment.prefix)
    return (
        predecessor.segment.kind is SegmentKind.HEADING
        and get_predecessor(analysis, predecessor) is previous
        and not (is_listed or predecessor.locations)
    )


def _find_current_day(printed: Sequence[AnnotatedSentence]) -> date | None:
    """Return the day that the last few of `printed` have led a reader to assume."""
    days = (s.day or s.implied_day for s in reversed(printed[-_WINDOW_SIZE:]))
    return next(filter(None, days), None)


def _join_parts(parts: list[str | None]) -> str | None:
    if not any(parts):
        return None
    return _load_templates()["separator"].join(dict.fromkeys(filter(None, parts)))


def _filter_name(analysis: StoryAnalysis, name: str | None) -> str | None:
    """Return `name`, unless it would disclose what the editor dropped."""
    if name is None or not analysis.overrides.withheld_terms:
        return name
    return (
        None
        if analysis.overrides.discloses_dropped(annotate_sentence(name, analysis.scorer.language))
        else name
    )


def _label_reference(
    analysis: StoryAnalysis,
    sentence: AnnotatedSentence,
    previous: AnnotatedSentence | None,
    is_continuation: bool,
    substitutes: Mapping[AnnotatedSentence, AnnotatedSentence],
) -> str | None:
    """Return the speaker, the subject or the antecedent that `previous` does not supply."""
    if is_continuation and not sentence.needs_speaker:
        return None
    if not (
        sentence.needs_speaker
        or sentence.requires_antecedent
        or sentence.qualified_index is not None
    ):
        return None
    antecedent = get_antecedent(analysis, sentence)
    if antecedent is previous and antecedent is not None:
        return None
    is_unavailable = antecedent is None or antecedent in analysis.dropped
    if sentence.needs_speaker:
        if previous is not None and _has_same_speaker(previous, sentence, is_continuation):
            return None
        if speaker := _filter_name(analysis, sentence.speaker):
            return speaker
        if is_unavailable:
            return _load_templates()["unknown_speaker"]
    if antecedent is None or is_unavailable or is_continuation:
        return None
    if not sentence.needs_speaker:
        if sentence.subject and not sentence.requires_previous:
            return _filter_name(analysis, sentence.subject)
        if previous is not None and _supplies_antecedent(
            analysis, previous, antecedent, substitutes
        ):
            return None
    if analysis.overrides.discloses_dropped(antecedent):
        return None
    return _load_templates()["antecedent"].format(text=_shorten_text(antecedent.text))


def _supplies_antecedent(
    analysis: StoryAnalysis,
    previous: AnnotatedSentence,
    antecedent: AnnotatedSentence,
    substitutes: Mapping[AnnotatedSentence, AnnotatedSentence],
) -> bool:
    """Return True if `previous` replaces `antecedent`, or continues from it as list items do."""
    printed = substitutes.get(antecedent, antecedent)
    # After a chain of removals, a substitute may state little of the sentence that it replaces.
    if (
        printed is not antecedent
        and analysis.index.get_coverage(antecedent, printed) < _MIN_ANTECEDENT_COVERAGE
    ):
        return False
    own_antecedent = get_antecedent(analysis, previous)
    return printed is previous or (
        own_antecedent is not None and substitutes.get(own_antecedent, own_antecedent) is printed
    )


def _has_same_speaker(
    previous: AnnotatedSentence, sentence: AnnotatedSentence, is_continuation: bool
) -> bool:
    first, second = previous.attribution, sentence.attribution
    if is_continuation and first is None and second is not None and second.speaker:
        # The previous sentence may name the speaker without quoting them.
        return set(second.speaker_terms[-_NAME_TERM_COUNT:]) <= set(previous.terms)
    if first is None or second is None:
        return False
    if first.speaker and second.speaker:
        return is_same_name(first.speaker_terms, second.speaker_terms)
    return is_continuation and first.speaker == second.speaker


def _label_location(
    analysis: StoryAnalysis, sentence: AnnotatedSentence, printed: Sequence[AnnotatedSentence]
) -> str | None:
    """Return the place of a sentence that a reader would otherwise take from `printed`."""
    location, current = sentence.location, printed[-1].location
    if location is None or (current is not None and location.name == current.name):
        return None
    if sentence.needs_location:
        # A reference to the state is clear under any of its districts.
        is_ambiguous = current is None or current.region != location.name
        is_ambiguous &= not _is_only_region(location, printed)
    elif _is_dateline_within(sentence, printed[-1]):
        is_ambiguous = False
    else:
        is_ambiguous = inherits_location(analysis, sentence) or (
            current is not None and sentence.is_weather and not sentence.locations
        )
    return location.name if is_ambiguous and not _is_last_named(location, printed) else None


def _is_dateline_within(sentence: AnnotatedSentence, previous: AnnotatedSentence) -> bool:
    """Return True if `sentence` has only its article's location, in the state of `previous`."""
    location, current = sentence.location, previous.location
    return (
        sentence.document is previous.document
        and location is not None
        and current is not None
        and location == sentence.document.main_location
        and location.region == current.name
    )


def _is_only_region(location: Location, printed: Sequence[AnnotatedSentence]) -> bool:
    """Return True if `location` is the one state that the last few of `printed` name."""
    mentions = (m for sentence in printed[-_WINDOW_SIZE:] for m in sentence.locations)
    return {m.name for m in mentions if m.name == m.region} == {location.name}


def _is_last_named(location: Location, printed: Sequence[AnnotatedSentence]) -> bool:
    """Return True if `printed` last named `location` alone, or with its state."""
    enclosing = {location.region} - {location.name}
    for sentence in reversed(printed[-_WINDOW_SIZE:]):
        if names := {mention.name for mention in sentence.locations} - enclosing:
            return names == {location.name}
    return False


def _label_implied_day(
    sentence: AnnotatedSentence, printed: Sequence[AnnotatedSentence]
) -> str | None:
    """Return the day of a measurement that a reader would otherwise take from `printed`."""
    day = sentence.implied_day
    if day is None or not (sentence.is_weather and sentence.has_quantity):
        return None
    return None if _find_current_day(printed) in (None, day) else format_day(day)


def _label_relative_day(sentence: AnnotatedSentence, last_day: date) -> str | None:
    """Return the date of a relative day, unless it is "today" on the story's `last_day`."""
    day = sentence.day
    if day is None or day == sentence.publication_day == last_day:
        return None
    template = _load_templates()["relative_day"]
    return template.format(expression=sentence.relative_time, day=format_day(day))


def _shorten_text(text: str) -> str:
    """Keep the start and the end, where a Hindi sentence has its verb and its negation."""
    words = text.split()
    if len(words) > _MAX_QUOTED_WORDS:
        words[_QUOTED_PREFIX_WORDS : _QUOTED_PREFIX_WORDS - _MAX_QUOTED_WORDS] = ["…"]
    return " ".join(words)
