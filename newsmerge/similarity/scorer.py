"""Combine a scoring method, its threshold and the consistency checks into a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from newsmerge.consistency.checks import ConsistencyResult, compare_facts
from newsmerge.errors import UsageError
from newsmerge.lang.base import load_language
from newsmerge.mlp import load_model_file
from newsmerge.model import Verdict
from newsmerge.nlp.document import annotate_sentence
from newsmerge.similarity.align import Align, extract_content_terms, load_model
from newsmerge.similarity.baselines.li import WEIGHTS, Li, LiSettings
from newsmerge.similarity.method import Method, Scores
from newsmerge.similarity.word_alignment import Alignment
from newsmerge.similarity.word_matching import Matches

METHODS = ("align", "li", "sum", "idf", "pos", "idf-pos")
LANGUAGES = ("hi", "ar")
MAX_SENTENCE_WORDS = 1000

# Unrelated pairs share few words, so the word-by-word matrix pays only in small batches.
_BATCH_WORDS = 700
_MAX_UNEQUAL_SCORE = 0.9989
RESTATEMENT_THRESHOLD = 0.95
"""The coverage score of a pair in which the checks find every word restated."""

Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class ScorerSettings:
    """Scorer options. None selects the shipped default."""

    method: str = "align"
    lang: str = "hi"
    vectors: Path | None = None
    threshold: float | None = None
    delta: float | None = None
    semantic_cutoff: float | None = None
    order_cutoff: float | None = None
    weight: str | None = None
    aliases: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("lang", LANGUAGES), ("weight", WEIGHTS)):
            if (value := getattr(self, name)) not in choices and (name, value) != ("weight", None):
                raise UsageError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")
        for name in ("threshold", "delta", "semantic_cutoff", "order_cutoff"):
            if (value := getattr(self, name)) is not None and not 0 <= value <= 1:
                raise UsageError(f"The {name.replace('_', ' ')} must be from 0 to 1, not {value}.")


@dataclass(frozen=True, slots=True)
class Comparison:
    score: float
    """Symmetric. Exactly 1 for two spellings of one sentence, and 0 if either has no words."""
    verdict: Verdict
    a_covers_b: float
    b_covers_a: float
    """The two scores to which the threshold applies."""
    reason: str | None
    """The mismatch that a consistency check found."""
    parts: dict[str, float]


@dataclass(frozen=True, slots=True)
class WordMatch:
    """A normalised content word, and its nearest word in the other sentence, if any."""

    word: str
    match: str | None
    similarity: float


class Scorer:
    def __init__(self, settings: ScorerSettings) -> None:
        self.settings = settings
        self.language = load_language(settings.lang, settings.aliases, settings.vectors)
        self.vectors, self.aliases = self.language.vectors, self.language.aliases
        self.method = self._build_method()
        self.tokenize = self.language.tokenize

    def _build_method(self) -> Method:
        name, lang = self.settings.method, self.settings.lang
        if name == "align":
            return Align(self.language, load_model(lang))
        if name == "li":
            options = {
                field.name: getattr(self.settings, field.name) for field in fields(LiSettings)
            }
            overrides = {option: value for option, value in options.items() if value is not None}
            return Li(self.vectors, LiSettings(**load_model_file("li.json")[lang] | overrides))
        from newsmerge.similarity.baselines.weighted_sum import SummedVectors

        return SummedVectors(self.vectors, lang, name)

    @property
    def threshold(self) -> float:
        settings = self.settings
        if settings.threshold is not None:
            return settings.threshold
        if settings.vectors is not None:
            raise UsageError(
                f"No threshold is known for {settings.method} with {settings.vectors}. "
                "Run `newsmerge tune --save` with these vectors, or give --threshold."
            )
        if isinstance(self.method, Align):
            return self.method.model.threshold
        return float(load_model_file("thresholds.json")[settings.lang][settings.method])

    def score_pairs(self, pairs: Sequence[Pair]) -> Scores:
        """Return the method's scores, without the consistency checks."""
        return Scores.concatenate(list(self._score_batches(pairs)))

    def _iter_batches(self, pairs: Sequence[Pair]) -> Iterator[list[list[str]]]:
        """Yield the tokenised sentences of `pairs`, about `_BATCH_WORDS` words at a time."""
        sentences: list[list[str]] = []
        size = 0
        for a, b in pairs:
            sentences += self._tokenize_bounded(a), self._tokenize_bounded(b)
            size += len(sentences[-2]) + len(sentences[-1]) + 2
            if size >= _BATCH_WORDS:
                yield sentences
                sentences, size = [], 0
        if sentences:
            yield sentences

    def _score_batches(self, pairs: Sequence[Pair]) -> Iterator[Scores]:
        for sentences in self._iter_batches(pairs):
            a = np.arange(0, len(sentences), 2)
            scores = self.method.score_pairs(sentences, a, a + 1)
            is_equal = np.array([sentences[i] == sentences[i + 1] for i in a])
            has_words = np.array([bool(sentences[i] and sentences[i + 1]) for i in a])
            bounded = {
                name: has_words
                * np.where(is_equal, 1, getattr(scores, name).clip(0, _MAX_UNEQUAL_SCORE))
                for name in ("score", "a_covers_b", "b_covers_a")
            }
            yield replace(scores, **bounded)

    def _tokenize_bounded(self, text: str) -> list[str]:
        sentences = self.tokenize(text)
        if len(sentences) > MAX_SENTENCE_WORDS:
            raise UsageError(
                f"A sentence of {len(sentences):,} words is over the limit of "
                f"{MAX_SENTENCE_WORDS:,}. To compare whole articles, use `newsmerge merge`."
            )
        return sentences

    def compare_pairs(self, pairs: Sequence[Pair]) -> list[Comparison]:
        threshold, scores = self.threshold, self.score_pairs(pairs)
        columns = [scores.score, scores.a_covers_b, scores.b_covers_a, *scores.parts.values()]
        comparisons = []
        for pair, row in zip(pairs, np.column_stack(columns).tolist(), strict=True):
            score, forward, backward, *parts = row
            consistency = ConsistencyResult() if score == 1 else self._check_consistency(*pair)
            # The checks would take two texts without words for restatements.
            if self.settings.method == "align" and score > 0:
                forward = max(forward, RESTATEMENT_THRESHOLD * consistency.a_restates_b)
                backward = max(backward, RESTATEMENT_THRESHOLD * consistency.b_restates_a)
            verdict = self._decide_verdict(consistency, forward >= threshold, backward >= threshold)
            reason = None if verdict == "same" else consistency.reason
            named_parts = dict(zip(scores.parts, parts, strict=True))
            comparisons.append(Comparison(score, verdict, forward, backward, reason, named_parts))
        return comparisons

    def _decide_verdict(
        self, consistency: ConsistencyResult, forward: bool, backward: bool
    ) -> Verdict:
        if consistency.is_conflict:
            return "conflict"
        allowed = forward and consistency.a_may_cover_b, backward and consistency.b_may_cover_a
        if self.settings.method != "align":
            allowed = all(allowed), all(allowed)
        return get_verdict(*allowed)

    def _check_consistency(self, a: str, b: str) -> ConsistencyResult:
        if self.settings.lang == "ar":
            from newsmerge.consistency.checks.arabic import check_arabic

            return check_arabic(self.tokenize(a), self.tokenize(b))
        return compare_facts(
            annotate_sentence(a, self.language), annotate_sentence(b, self.language)
        )

    def match_words(self, a: str, b: str) -> tuple[list[WordMatch], list[WordMatch]]:
        """Return the content words of each sentence with their `align` matches in the other."""
        extract_content = partial(extract_content_terms, self.language)
        sentences = [
            extract_content(self._tokenize_bounded(a)),
            extract_content(self._tokenize_bounded(b)),
        ]
        alignment = Alignment(sentences, self.vectors, load_model(self.settings.lang).importance)

        def list_matches(source: int, target: int) -> list[WordMatch]:
            packed = alignment.matches.packed[
                target, alignment.build_token_batch(np.array([source])).word
            ]
            columns = Matches.get_similarity(packed).tolist(), Matches.get_position(packed).tolist()
            return [
                WordMatch(word, sentences[target][position] if similarity else None, similarity)
                for word, similarity, position in zip(sentences[source], *columns, strict=True)
            ]

        return list_matches(0, 1), list_matches(1, 0)


def get_verdict(a_covers_b: bool, b_covers_a: bool) -> Verdict:
    if a_covers_b:
        return "same" if b_covers_a else "a_covers_b"
    return "b_covers_a" if b_covers_a else "different"


@lru_cache(maxsize=8)
def load_scorer(settings: ScorerSettings) -> Scorer:
    return Scorer(settings)
