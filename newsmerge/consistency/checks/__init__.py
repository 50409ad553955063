"""Pairwise checks on what similarity cannot see: quantities, negation, roles, names and days."""

from newsmerge.consistency.checks.mismatch import MismatchSeverity, Topic
from newsmerge.consistency.checks.pair import build_pair
from newsmerge.consistency.checks.runner import (
    ConsistencyResult,
    check_consistency,
    compare_facts,
    iter_blocking_mismatches,
)

__all__ = [
    "ConsistencyResult",
    "MismatchSeverity",
    "Topic",
    "build_pair",
    "check_consistency",
    "compare_facts",
    "iter_blocking_mismatches",
]
