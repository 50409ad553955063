"""The identity of a sentence pair, independent of order and spelling."""

from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.model import Verdict

PairKey = frozenset[str]

_REVERSED_VERDICTS: dict[Verdict, Verdict] = {
    "a_covers_b": "b_covers_a",
    "b_covers_a": "a_covers_b",
}


def make_pair_key(a: str, b: str) -> PairKey:
    """Return the key of a pair. Keys are never stored, because normalisation may change."""
    return frozenset((normalize_text(a), normalize_text(b)))


def orient_verdict(a: str, labelled_a: str, verdict: Verdict) -> Verdict:
    """Return `verdict`, which was given with `labelled_a` first, for the order with `a` first."""
    if normalize_text(a) == normalize_text(labelled_a):
        return verdict
    return _REVERSED_VERDICTS.get(verdict, verdict)
