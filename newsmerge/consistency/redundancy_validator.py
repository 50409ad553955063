"""Decide whether sentences may replace another, whatever their similarity score."""

from collections.abc import Sequence

from newsmerge.consistency.checks import MismatchSeverity, Topic, iter_blocking_mismatches
from newsmerge.consistency.event_coreference import has_compatible_context
from newsmerge.lang.hi.date_format import format_day, format_weekday, replace_relative_day
from newsmerge.nlp.document import AnnotatedSentence, annotate_sentence, join_sentences

_MAX_CACHE_SIZE = 5000


class RedundancyValidator:
    """Compares speaker, location and day, then runs the fact checks. One instance per story."""

    def __init__(self) -> None:
        self._dated_sentences: dict[tuple[AnnotatedSentence, str], AnnotatedSentence] = {}
        self._severities: dict[tuple[str, ...], MismatchSeverity | None] = {}

    def is_removal_allowed(
        self, covers: Sequence[AnnotatedSentence], sentence: AnnotatedSentence
    ) -> bool:
        """Return True if `covers` may replace `sentence`. The first cover states most of it."""
        main_cover = covers[0]
        if not has_compatible_context(main_cover, sentence):
            return False
        if main_cover.words == sentence.words:
            return True
        severity = self._find_severity([main_cover], sentence)
        if severity is not MismatchSeverity.MISSING:
            return severity is None
        # The other covers may have the day or the number that the first lacks.
        covers = [main_cover, *(c for c in covers[1:] if has_compatible_context(c, sentence))]
        return len(covers) > 1 and self._find_severity(covers, sentence) is None

    def is_credit_allowed(
        self, covers: Sequence[AnnotatedSentence], sentence: AnnotatedSentence
    ) -> bool:
        """Return True if `covers` confirm `sentence`. They may omit a detail, but no number."""
        main_cover = covers[0]
        if not has_compatible_context(main_cover, sentence):
            return False
        if main_cover.words == sentence.words:
            return True
        dated = self._resolve_relative_day(sentence, main_cover.text)
        for mismatch in iter_blocking_mismatches(self._resolve_relative_day(main_cover), dated):
            if mismatch.severity is not MismatchSeverity.MISSING:
                return False
            if mismatch.topic is Topic.QUANTITY:
                return len(covers) > 1 and self.is_removal_allowed(covers, sentence)
        return True

    def _find_severity(
        self, covers: list[AnnotatedSentence], sentence: AnnotatedSentence
    ) -> MismatchSeverity | None:
        sentence = self._resolve_relative_day(sentence, covers[0].text)
        covers = [self._resolve_relative_day(cover) for cover in covers]
        key = (sentence.text, *(cover.text for cover in covers))
        if key not in self._severities:
            if len(self._severities) > _MAX_CACHE_SIZE:
                self._severities.clear()
                self._dated_sentences.clear()
            cover = join_sentences(covers) if len(covers) > 1 else covers[0]
            mismatch = next(iter_blocking_mismatches(cover, sentence), None)
            self._severities[key] = mismatch.severity if mismatch else None
        return self._severities[key]

    def _resolve_relative_day(
        self, sentence: AnnotatedSentence, cover_text: str = ""
    ) -> AnnotatedSentence:
        """Replace आज or कल with its date if `cover_text` has it, or else with its weekday."""
        if not (sentence.relative_time and (day := sentence.day)):
            return sentence
        label = format_day(day) if format_day(day) in cover_text else format_weekday(day)
        if (sentence, label) not in self._dated_sentences:
            text = replace_relative_day(sentence.text, label)
            self._dated_sentences[sentence, label] = (
                sentence if text is sentence.text else annotate_sentence(text, sentence.language)
            )
        return self._dated_sentences[sentence, label]
