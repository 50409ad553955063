"""The editor's labels of sentence pairs, from all stories."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from newsmerge.model import Verdict
from newsmerge.review.pair_keys import PairKey, make_pair_key, orient_verdict
from newsmerge.storage.database import Storage

if TYPE_CHECKING:
    from newsmerge.similarity.scorer import Comparison


@dataclass(frozen=True, slots=True)
class PairLabel:
    a: str
    b: str
    label: Verdict
    decision_id: int
    story_id: int | None


def load_pair_labels(storage: Storage) -> dict[PairKey, PairLabel]:
    """Return the latest label of each pair. This creates no database."""
    if not storage.exists:
        return {}
    from newsmerge.review.decision_details import PairDetail, convert_detail
    from newsmerge.storage.decisions import get_decisions_by_kind

    with storage.read() as connection:
        decisions = get_decisions_by_kind(connection, "pair")
    labels = {}
    for decision in decisions:
        pair = convert_detail(decision.detail, PairDetail)
        label = PairLabel(pair.a, pair.b, pair.label, decision.id, decision.story)
        labels[make_pair_key(pair.a, pair.b)] = label
    return labels


def apply_editor_verdicts(
    storage: Storage, pairs: Sequence[tuple[str, str]], comparisons: Sequence[Comparison]
) -> list[Comparison]:
    """Return `comparisons` with the editor's verdict wherever there is one, and the same scores."""
    labels, results = load_pair_labels(storage), list(comparisons)
    for index, (a, b) in enumerate(pairs if labels else ()):
        if label := labels.get(make_pair_key(a, b)):
            verdict = orient_verdict(a, label.a, label.label)
            reason = f"the editor's decision {label.decision_id}"
            results[index] = replace(results[index], verdict=verdict, reason=reason)
    return results


def list_labelled_pairs(storage: Storage) -> list[tuple[str, str, Verdict]]:
    """Return both sentences and the latest label of each answered pair."""
    return [(pair.a, pair.b, pair.label) for pair in load_pair_labels(storage).values()]
