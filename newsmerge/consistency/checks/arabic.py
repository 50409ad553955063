"""The checks for Arabic: negation and numbers."""

from collections.abc import Sequence

from newsmerge.consistency.checks.mismatch import Topic
from newsmerge.consistency.checks.runner import ConsistencyResult
from newsmerge.lang.base import load_language
from newsmerge.lang.word_lists import load_entries


def check_arabic(tokens_a: Sequence[str], tokens_b: Sequence[str]) -> ConsistencyResult:
    """Forbid a removal on any difference, and report a conflict if the other words are equal."""
    negations = frozenset(load_entries("negations", code="ar"))
    negations_a, negations_b = (
        [token for token in tokens if token in negations] for tokens in (tokens_a, tokens_b)
    )
    numbers_a, numbers_b = (
        {token for token in tokens if token[-1].isdigit()} for tokens in (tokens_a, tokens_b)
    )
    ignored = negations.union(numbers_a, numbers_b, load_language("ar").stop_words)
    has_same_words = set(tokens_a) - ignored == set(tokens_b) - ignored
    if len(negations_a) != len(negations_b):
        is_conflict = has_same_words and (len(negations_a) + len(negations_b)) % 2 == 1
        reason = f"only one has {max(negations_a, negations_b, key=len)[-1]}"
        return ConsistencyResult(is_conflict, False, False, Topic.OUTCOME, reason)
    only_a, only_b = (
        ", ".join(sorted(numbers_a - numbers_b)),
        ", ".join(sorted(numbers_b - numbers_a)),
    )
    if only_a and only_b:
        reason = f"{only_a} against {only_b}"
        return ConsistencyResult(has_same_words, False, False, Topic.QUANTITY, reason)
    if only_a or only_b:
        reason = f"only one has {only_a or only_b}"
        return ConsistencyResult(False, not only_b, not only_a, Topic.QUANTITY, reason)
    return ConsistencyResult()
