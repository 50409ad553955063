"""The markers that change what a clause asserts: negation, hedges, allegations and tense."""

from collections.abc import Sequence

from newsmerge.lang.base import Language
from newsmerge.lang.hi.contrasts import TermClasses
from newsmerge.lang.hi.particles import FINITE_AUXILIARIES, OBLIQUE_INFINITIVE_ENDING
from newsmerge.nlp.annotations import Modality
from newsmerge.nlp.lexicon import Lexicon


class ModalityAnnotator:
    def __init__(self, language: Language) -> None:
        self._get_marker = language.get_resource(TermClasses).get_marker
        self._words = words = language.get_resource(Lexicon).clauses
        self._phrase_heads = words.imminence | words.report_nouns | words.hearsay.lasts

    def find_markers(self, terms: Sequence[str]) -> dict[str, list[int]]:
        """Return the term indexes of each `Modality` that `terms` have."""
        indexes: dict[str, list[int]] = {}
        markers = list(map(self._get_marker, terms))
        if not self._phrase_heads.isdisjoint(terms):
            padded_terms = [*terms, "", ""]
            for index, term in enumerate(terms):
                if term in self._phrase_heads and (
                    marker := self._match_phrase(padded_terms, index)
                ):
                    indexes.setdefault(marker, []).append(index)
        if any(markers):
            for index, word_marker in enumerate(markers):
                if word_marker:
                    indexes.setdefault(word_marker, []).append(index)
        return indexes

    def _match_phrase(self, terms: list[str], index: int) -> Modality | None:
        """Return the modality of the marker phrase whose head is at `index` of padded `terms`."""
        if terms[index] in self._words.hearsay.lasts:
            is_hearsay = self._words.hearsay.match_suffix(terms[: index + 1])
            return Modality.CLAIMED if is_hearsay else None
        if terms[index + 1] not in FINITE_AUXILIARIES:
            return None
        if terms[index] in self._words.imminence:
            return Modality.WILL if terms[index - 1].endswith(OBLIQUE_INFINITIVE_ENDING) else None
        return Modality.CLAIMED if terms[index - 2].endswith(OBLIQUE_INFINITIVE_ENDING) else None
