"""A pair of sentences, with the differences that all checks share."""

from itertools import compress, count, pairwise
from operator import add

from newsmerge.lang.base import Language
from newsmerge.lang.hi.contrasts import ContrastSetEntry, TermClasses
from newsmerge.lang.hi.names import is_rare_term
from newsmerge.lang.hi.transliteration import get_phonetic_key, list_hindi_forms
from newsmerge.lang.hi.word_variants import get_loose_spelling, list_negated_bases
from newsmerge.lang.vectors import load_vectors
from newsmerge.nlp.cached_property import cached_property
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.semantic_roles import RoleLabeler

_MIN_SYNONYM_COSINE = 0.7
_MIN_PREDICATE_COSINE = 0.45
"""Outlets vary the verb far more than its arguments."""
_MAX_CHANGED_WORDS = 2
_MAX_UNIQUE_STEMS = _MAX_CHANGED_WORDS + 2
"""Two more stems may be only other spellings."""
_MAX_COMPARED_WORDS = 40


class CheckResources:
    """The lexical resources of the checks, looked up once for each language."""

    def __init__(self, language: Language) -> None:
        self.classes = language.get_resource(TermClasses)
        self.roles = language.get_resource(RoleLabeler)
        self.vectors = load_vectors(language.code)
        """The thresholds of the checks hold for the shipped vectors only."""
        self.is_rare = language.get_word_function(is_rare_term)
        self.alias_terms = language.alias_terms
        self.surnames = language.get_words("persons", "names")
        self.official_sources = language.get_terms("official_sources")
        self.ministers = language.get_terms("official_sources", "ministers")
        self.governments = language.get_terms("official_sources", "governments")
        self.number_labels = language.get_terms("number_contexts", "labels")
        self.ordinal_labels = language.get_terms("number_contexts", "rounds")
        self.implicit_numbers = {
            word: (int(value), measure)
            for measure in ("count", "ordinal")
            for value, word in language.get_groups("number_contexts", f"implicit_{measure}s")
        }


class DirectedPair:
    """`sentence` compared with `other`. `reverse` is the same pair seen from `other`."""

    __slots__ = (
        "__dict__",
        "other",
        "resources",
        "reverse",
        "sentence",
        "shared_stems",
        "unique_stems",
        "unique_terms",
    )

    reverse: "DirectedPair"

    def __init__(
        self,
        sentence: AnnotatedSentence,
        other: AnnotatedSentence,
        shared_stems: set[str],
        resources: CheckResources,
    ) -> None:
        self.sentence, self.other, self.resources = sentence, other, resources
        self.shared_stems = shared_stems
        self.unique_stems = sentence.content - shared_stems
        self.unique_terms = sentence.vocabulary - other.vocabulary

    @cached_property
    def is_contained(self) -> bool:
        """True if `other` has all but one or two content words of `sentence`."""
        if len(self.unique_stems) > _MAX_UNIQUE_STEMS:
            return False
        changed_count = len(self.unshared_indexes)
        kept_count = len(self.sentence.content) - changed_count
        return changed_count <= min(_MAX_CHANGED_WORDS, kept_count + 1)

    @cached_property
    def is_near_duplicate(self) -> bool:
        """True if one word can be what tells the sentences apart.

        In a looser paraphrase such a word is mostly wording, which the scorer judges.
        """
        return (
            len(self.reverse.unique_stems) <= _MAX_UNIQUE_STEMS
            and self.is_contained
            and self.reverse.is_contained
        )

    @cached_property
    def unshared_indexes(self) -> list[int]:
        """The indexes of the content words that `other` lacks in any spelling or script."""
        stems, other_stems = self.unique_stems, self.reverse.unique_stems
        if not stems:
            return []
        sentence = self.sentence
        indexes = list(compress(count(), map(stems.__contains__, sentence.stems)))
        if not other_stems:
            return indexes
        spellings = set(map(get_loose_spelling, other_stems))
        if not spellings.isdisjoint(map(get_loose_spelling, stems)):
            indexes = [i for i in indexes if get_loose_spelling(sentence.stems[i]) not in spellings]
        variants = self._compounds
        if self.reverse._compounds:
            variants = variants | self._find_compound_parts()
        if sentence.latin_terms != self.other.latin_terms:
            variants = variants | self._find_transliterations()
        return [i for i in indexes if sentence.terms[i] not in variants] if variants else indexes

    @cached_property
    def _compounds(self) -> set[str]:
        """The terms that `other` writes as two words."""
        terms = self.other.terms
        return self.unique_terms.intersection(map(add, terms, terms[1:]))

    def _find_compound_parts(self) -> set[str]:
        terms, compounds = self.sentence.terms, self.reverse._compounds
        bigrams = pairwise(terms)
        return {term for bigram in bigrams if "".join(bigram) in compounds for term in bigram}

    def _find_transliterations(self) -> set[str]:
        """Return the unique terms that `other` has in the other script."""
        latin, other_latin = self.sentence.latin_terms, self.other.latin_terms
        matches = set()
        if unique_latin := self.unique_terms & latin:
            other_hindi = self.reverse.unique_terms - other_latin
            sounds = other_hindi.union(map(get_phonetic_key, other_hindi))
            matches = {term for term in unique_latin if list_hindi_forms(term) & sounds}
        if other_unique_latin := self.reverse.unique_terms & other_latin:
            forms = set[str]().union(*map(list_hindi_forms, other_unique_latin))
            hindi = self.unique_terms - latin
            matches.update(t for t in hindi if t in forms or get_phonetic_key(t) in forms)
        return matches

    @cached_property
    def unique_contrasts(self) -> dict[ContrastSetEntry, str]:
        """The members of contrast sets that `other` lacks, each with its term."""
        if self.resources.classes.contrast_terms.isdisjoint(self.unique_terms):
            return {}
        other_values = self.other.values
        return {
            entry: term for entry, term in self.sentence.values.items() if entry not in other_values
        }

    @cached_property
    def unmatched_indexes(self) -> list[int]:
        """Those of `unshared_indexes` that have no synonym or listed counterpart in `other`."""
        terms, contrasts = self.sentence.terms, self.resources.classes.contrasts
        other_groups = {entry.group for entry in self.other.values}
        indexes = [
            index
            for index in self.unshared_indexes
            if index not in self.prefixed_opposites
            and not any(entry.group in other_groups for entry in contrasts.get(terms[index], ()))
        ]
        other_indexes = self.reverse.unshared_indexes[:_MAX_COMPARED_WORDS]
        if not (indexes and other_indexes):
            return indexes
        rows = self.resources.vectors.get_vectors(
            [terms[index] for index in indexes] + [self.other.terms[i] for i in other_indexes]
        )
        cosines = (rows[: len(indexes)] @ rows[len(indexes) :].T).max(axis=1).tolist()
        predicate = self.sentence.predicate
        return [
            index
            for index, cosine in zip(indexes, cosines, strict=True)
            if cosine < (_MIN_PREDICATE_COSINE if index == predicate else _MIN_SYNONYM_COSINE)
        ]

    @cached_property
    def prefixed_opposites(self) -> dict[int, str]:
        """By index, the term of `other` that differs only by a prefix such as अ- or गैर-."""
        if not (self._negated_stems or self.reverse._negated_stems):
            return {}
        pairs = [*self._negated_stems, *((b, a) for a, b in self.reverse._negated_stems)]
        return {
            self.sentence.stems.index(stem): self.other.terms[self.other.stems.index(other_stem)]
            for stem, other_stem in sorted(pairs)
        }

    @cached_property
    def _negated_stems(self) -> list[tuple[str, str]]:
        other_stems = self.reverse.unique_stems
        return [
            (stem, base)
            for stem in filter(list_negated_bases, self.unique_stems)
            for base in list_negated_bases(stem)
            if base in other_stems
        ]

    @cached_property
    def is_reordered(self) -> bool:
        """True if the content words and numbers that both sentences have are in another order."""
        outline, other_outline = self.sentence.outline, self.other.outline
        is_shared = set(outline).intersection(other_outline).__contains__
        return list(filter(is_shared, outline)) != list(filter(is_shared, other_outline))

    def compute_shared_ratio(self, span: range) -> float:
        """Return the share of the content words in `span` that `other` has too."""
        word_count = len(span) - self.sentence.stems[span.start : span.stop].count("")
        unshared_count = sum(map(span.__contains__, self.unshared_indexes))
        return 1 - unshared_count / word_count if word_count else 1.0

    def is_clause_shared(self, index: int) -> bool:
        """Return True if the clause of term `index` reports what `other` reports."""
        stems = self.sentence.get_content(self.sentence.get_clause(index))
        return 2 * len(stems & self.shared_stems) >= min(len(stems), len(self.other.content)) > 0

    def modifies_unshared_word(self, index: int) -> bool:
        """Return True if the marker at term `index` belongs to an event that `other` omits.

        The word before the marker is then unshared, while the predicate of `other` is elsewhere.
        """
        stems, other = self.sentence.stems, self.other
        previous_index = max(compress(range(index), stems), default=-1)
        return (
            previous_index in self.unshared_indexes
            and other.predicate >= 0
            and other.stems[other.predicate] not in stems[index:]
            and other.stems[other.predicate] in self.shared_stems
            and not self.is_near_duplicate
        )

    def find_matching_clause(self, index: int) -> range:
        """Return the clause of `other` that is most like the clause of term `index`."""
        stems, other = self.sentence.get_content(self.sentence.get_clause(index)), self.other
        return max(other.clauses, key=lambda clause: len(stems & other.get_content(clause)))


def build_pair(sentence: AnnotatedSentence, other: AnnotatedSentence) -> DirectedPair:
    resources = sentence.language.get_resource(CheckResources)
    shared_stems = sentence.content & other.content
    pair = DirectedPair(sentence, other, shared_stems, resources)
    pair.reverse = DirectedPair(other, sentence, shared_stems, resources)
    pair.reverse.reverse = pair
    return pair
