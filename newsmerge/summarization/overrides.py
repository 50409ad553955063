"""The editor's decisions, resolved from stored texts to a story's current sentences."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product

from newsmerge.consistency.conflicts import DetectedConflict
from newsmerge.model import Rulings, Verdict
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.similarity.scorer import Scorer
from newsmerge.summarization.rewordings import (
    annotate_texts,
    find_restatements,
    get_person_terms,
    match_texts,
    repeats_statement_about_person,
)

Paragraphs = list[list[AnnotatedSentence]]
SentencePair = tuple[AnnotatedSentence, AnnotatedSentence]

_MIN_DISCLOSED_WEIGHT = 2
_MIN_SHARED_TERM_RATIO = 0.4
_REVERSED_VERDICTS: dict[Verdict, Verdict] = {
    "a_covers_b": "b_covers_a",
    "b_covers_a": "a_covers_b",
}


@dataclass(frozen=True, slots=True)
class Overrides:
    pinned: list[AnnotatedSentence] = field(default_factory=list)
    dropped: frozenset[AnnotatedSentence] = frozenset()
    """The dropped sentences, with every revision and rewording of them."""
    withheld_terms: Mapping[str, int] = field(default_factory=dict)
    """The terms that only dropped sentences have, each with its weight for `discloses_dropped`."""
    dropped_names: frozenset[str] = frozenset()
    """The terms of the personal names in dropped sentences."""
    protected: frozenset[AnnotatedSentence] = frozenset()
    """Sentences that de-duplication must keep."""
    removals: Mapping[AnnotatedSentence, AnnotatedSentence] = field(default_factory=dict)
    """Sentences that the editor ruled redundant, each with the sentence that covers it."""
    verdicts: Mapping[SentencePair, Verdict] = field(default_factory=dict)
    """Each ruled pair, in both orders."""
    versions: Mapping[AnnotatedSentence, bool] = field(default_factory=dict)
    """For the versions of a conflict that the editor has seen, whether each was chosen."""
    swaps: Mapping[AnnotatedSentence, AnnotatedSentence] = field(default_factory=dict)
    moves: Sequence[tuple[AnnotatedSentence, AnnotatedSentence | None]] = ()

    @property
    def equal_pairs(self) -> list[SentencePair]:
        return [pair for pair, verdict in self.verdicts.items() if verdict == "same"]

    @property
    def edited(self) -> set[AnnotatedSentence]:
        """The sentences that any decision names."""
        moved = (sentence for sentence, _ in self.moves)
        swapped = chain(*self.swaps.items())
        return {
            *self.pinned,
            *self.dropped,
            *swapped,
            *chain(*self.verdicts),
            *self.versions,
            *moved,
        }

    def discloses_dropped(self, text: AnnotatedSentence) -> bool:
        """Return True if `text` has a name, or two terms, that only dropped sentences have."""
        if not self.withheld_terms:
            return False
        weight = sum(self.withheld_terms.get(term, 0) for term in text.content_terms)
        return weight >= _MIN_DISCLOSED_WEIGHT

    def forbids_cover(
        self, covers: Sequence[AnnotatedSentence], sentence: AnnotatedSentence
    ) -> bool:
        return bool(self.verdicts) and any(
            self.verdicts.get((cover, sentence), "same") not in ("same", "a_covers_b")
            for cover in covers
        )


_NO_OVERRIDES = Overrides()


def resolve_overrides(
    rulings: Rulings,
    candidates: Sequence[AnnotatedSentence],
    scorer: Scorer,
) -> Overrides:
    """Find the current sentence for each text that `rulings` name."""
    placed_texts = {*rulings.pinned, *chain(*rulings.swaps.items(), *rulings.moves)}
    ruled_texts = {*chain(*rulings.pairs), *rulings.versions}
    if not candidates or not (placed_texts or ruled_texts or rulings.has_drops):
        return _NO_OVERRIDES
    dropped = _find_dropped(rulings, candidates, scorer)
    allowed = [sentence for sentence in candidates if sentence not in dropped]
    placed = match_texts(filter(None, placed_texts), allowed, scorer, accept_rewording=True)
    # A verdict is about two wordings, and another wording may state another value.
    ruled = match_texts(ruled_texts, allowed, scorer, accept_rewording=False)

    verdicts: dict[SentencePair, Verdict] = {}
    for (text_a, text_b), verdict in rulings.pairs.items():
        a, b = ruled.get(text_a), ruled.get(text_b)
        if a and b and a is not b:
            verdicts[a, b], verdicts[b, a] = verdict, _REVERSED_VERDICTS.get(verdict, verdict)
    versions = {ruled[text]: chosen for text, chosen in rulings.versions.items() if text in ruled}
    pinned = {placed[text] for text in rulings.pinned if text in placed}
    references = [*dropped, *annotate_texts(rulings.dropped, scorer)]
    protected = pinned | _find_protected(verdicts, versions)
    return Overrides(
        pinned=sorted(pinned, key=lambda sentence: sentence.index),
        dropped=dropped,
        withheld_terms=_find_withheld_terms(references, allowed),
        dropped_names=frozenset(chain(*map(get_person_terms, references))),
        protected=frozenset(protected),
        removals=_find_removals(verdicts, pinned, rulings.preferred, allowed),
        verdicts=verdicts,
        versions=versions,
        swaps={
            placed[old]: placed[new]
            for old, new in rulings.swaps.items()
            if old in placed and new in placed and placed[old] is not placed[new]
        },
        moves=[
            (placed[text], None if previous is None else placed[previous])
            for text, previous in rulings.moves
            if text in placed and (previous is None or previous in placed)
        ],
    )


def _find_dropped(
    rulings: Rulings, candidates: Sequence[AnnotatedSentence], scorer: Scorer
) -> frozenset[AnnotatedSentence]:
    retained = {*rulings.retained, *rulings.pinned, *rulings.swaps.values()} - rulings.dropped
    dropped: set[AnnotatedSentence] = set()
    if rulings.dropped:
        dropped |= find_restatements(rulings.dropped, retained, candidates, scorer)
    # Another story may rightly repeat a dropped sentence, unless it concerns a named person.
    for reference in annotate_texts(rulings.storyline_dropped, scorer):
        others = (sentence for sentence in candidates if sentence.text not in retained)
        if about_person := [s for s in others if repeats_statement_about_person(reference, s)]:
            dropped |= find_restatements([reference.text], retained, about_person, scorer)
    return frozenset(dropped)


def list_retained_texts(
    dropped: Collection[AnnotatedSentence], printed: Iterable[AnnotatedSentence], scorer: Scorer
) -> list[str]:
    """Return the `printed` sentences that must stay although they resemble the `dropped` ones.

    The editor has seen these and left them, perhaps as the better of two wordings. A sentence that
    says the same of a named person is not retained.
    """
    others = [sentence for sentence in printed if sentence not in dropped]
    similar = find_restatements({sentence.text for sentence in dropped}, (), others, scorer)
    return sorted(
        sentence.text
        for sentence in similar
        if not any(repeats_statement_about_person(reference, sentence) for reference in dropped)
    )


def _find_withheld_terms(
    dropped: Collection[AnnotatedSentence], allowed: Iterable[AnnotatedSentence]
) -> dict[str, int]:
    """Return the weight of each term that only the `dropped` sentences have."""
    if not dropped:
        return {}
    allowed_terms = set(chain.from_iterable(sentence.content_terms for sentence in allowed))
    weights = dict.fromkeys(chain.from_iterable(s.content_terms for s in dropped), 1)
    weights |= dict.fromkeys(chain(*map(get_person_terms, dropped)), _MIN_DISCLOSED_WEIGHT)
    return {term: weight for term, weight in weights.items() if term not in allowed_terms}


def _find_protected(
    verdicts: Mapping[SentencePair, Verdict], versions: Mapping[AnnotatedSentence, bool]
) -> set[AnnotatedSentence]:
    """Return the chosen versions and covers, and the similar sentences ruled to differ."""
    protected = {sentence for sentence, is_chosen in versions.items() if is_chosen}
    for (a, b), verdict in verdicts.items():
        terms_a, terms_b = set(a.word_terms), set(b.word_terms)
        min_shared_count = _MIN_SHARED_TERM_RATIO * min(len(terms_a), len(terms_b))
        is_similar = len(terms_a & terms_b) >= min_shared_count
        if verdict == "a_covers_b" or (is_similar and verdict in ("different", "conflict")):
            protected.add(a)
    return protected


def _find_removals(
    verdicts: Mapping[SentencePair, Verdict],
    pinned: Collection[AnnotatedSentence],
    preferred_texts: Collection[str],
    sentences: Iterable[AnnotatedSentence],
) -> dict[AnnotatedSentence, AnnotatedSentence]:
    """Return the redundant sentence of each ruled pair, and its copies, each with its cover."""

    def get_priority(sentence: AnnotatedSentence) -> tuple[bool, bool, int, int]:
        is_preferred = sentence.text in preferred_texts
        return sentence in pinned, is_preferred, len(sentence.words), -sentence.index

    removals: dict[AnnotatedSentence, AnnotatedSentence] = {}
    # The latest verdict comes first, so that it wins if the verdicts form a cycle.
    for (a, b), verdict in reversed(list(verdicts.items())):
        is_preferred = verdict == "same" and get_priority(a) > get_priority(b)
        cover = removals.get(a, a)
        if (verdict == "a_covers_b" or is_preferred) and b not in (cover, *pinned, *removals):
            removals = {s: cover if other is b else other for s, other in removals.items()}
            removals[b] = cover
    by_words = {tuple(sentence.words): cover for sentence, cover in removals.items()}
    return {
        sentence: kept
        for sentence in (sentences if removals else ())
        if (kept := by_words.get(tuple(sentence.words)))
        and sentence.words != kept.words
        and sentence not in pinned
    }


def override_conflicts(
    conflicts: Sequence[DetectedConflict],
    sentences: Sequence[AnnotatedSentence],
    overrides: Overrides,
    withheld: Collection[AnnotatedSentence],
) -> list[DetectedConflict]:
    """Remove the denied and the fully withheld `conflicts`, and add those the editor marked."""

    def is_retained(conflict: DetectedConflict) -> bool:
        if all(sentences[index] in withheld for index in chain(*conflict.versions)):
            return False
        if not overrides.verdicts or len(conflict.versions) != 2:
            return True
        pairs = ((sentences[a], sentences[b]) for a, b in product(*conflict.versions))
        return all(overrides.verdicts.get(pair, "conflict") == "conflict" for pair in pairs)

    retained = list(filter(is_retained, conflicts))
    for (a, b), verdict in overrides.verdicts.items():
        is_listed = any({a.index, b.index} <= set(chain(*c.versions)) for c in retained)
        if verdict == "conflict" and a.index < b.index and not is_listed:
            versions = [[a.index], [b.index]]
            retained.append(DetectedConflict("outcome", "marked by the editor", versions, None))
    return [_apply_chosen_version(conflict, sentences, overrides) for conflict in retained]


def _apply_chosen_version(
    conflict: DetectedConflict, sentences: Sequence[AnnotatedSentence], overrides: Overrides
) -> DetectedConflict:
    """Prefer the editor's choice, unless the latest version is one the editor has not seen."""
    marks = [
        {overrides.versions.get(sentences[index]) for index in indexes} - {None}
        for indexes in conflict.versions
    ]
    chosen = [version for version, mark in enumerate(marks) if True in mark]
    if not chosen or (conflict.latest is not None and not marks[conflict.latest]):
        return conflict
    return replace(conflict, latest=chosen[0])


def _apply_swaps(
    paragraphs: Paragraphs, swaps: Mapping[AnnotatedSentence, AnnotatedSentence]
) -> Paragraphs:
    """Replace each key of `swaps` by its value, which is removed from any other position."""
    relocated = set(swaps.values()).difference(swaps)
    swapped = [
        [swaps.get(s, s) for s in paragraph if s not in relocated] for paragraph in paragraphs
    ]
    return [paragraph for paragraph in swapped if paragraph]


def _apply_moves(
    paragraphs: Paragraphs,
    moves: Iterable[tuple[AnnotatedSentence, AnnotatedSentence | None]],
) -> Paragraphs:
    """Put each move's first sentence after its second, or at the start if that is None."""
    paragraphs = [list(paragraph) for paragraph in paragraphs]
    for sentence, previous in moves:
        source = next((paragraph for paragraph in paragraphs if sentence in paragraph), None)
        target = next((paragraph for paragraph in paragraphs if previous in paragraph), None)
        if source is None or sentence is previous:
            continue
        if previous is None:
            source.remove(sentence)
            paragraphs[0].insert(0, sentence)
        elif target is not None:
            source.remove(sentence)
            target.insert(target.index(previous) + 1, sentence)
    return [paragraph for paragraph in paragraphs if paragraph]


def apply_layout_overrides(
    paragraphs: Paragraphs,
    overrides: Overrides,
    substitutes: Mapping[AnnotatedSentence, AnnotatedSentence],
    is_equivalent: Callable[[AnnotatedSentence, AnnotatedSentence], bool],
) -> tuple[Paragraphs, dict[AnnotatedSentence, AnnotatedSentence]]:
    """Apply the swaps and moves, and return the paragraphs with the swaps that took effect.

    A decision on a sentence that is no longer printed passes to its entry in `substitutes`. A
    swap does so only if `is_equivalent`, so that a later, fuller wording is not given up.
    """
    if not (overrides.swaps or overrides.moves):
        return paragraphs, {}
    printed = set(chain(*paragraphs))
    swaps: dict[AnnotatedSentence, AnnotatedSentence] = {}
    for old, new in overrides.swaps.items():
        current = substitutes.get(old, old)
        is_available = current in printed and current is not new and new not in swaps.values()
        if is_available and (current is old or is_equivalent(current, old)):
            swaps[current] = new

    def get_printed(sentence: AnnotatedSentence) -> AnnotatedSentence:
        current = sentence if sentence in swaps.values() else substitutes.get(sentence, sentence)
        return swaps.get(current, current)

    moves = [
        (get_printed(s), previous and get_printed(previous)) for s, previous in overrides.moves
    ]
    return _apply_moves(_apply_swaps(paragraphs, swaps), moves), swaps
