"""Bounded caches for functions of one word."""

from collections.abc import Callable
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

MAX_CACHE_SIZE = 200_000


class WordCache(dict[K, V], Generic[K, V]):
    """A dictionary that computes missing values, and is cleared at `MAX_CACHE_SIZE` entries."""

    def __init__(self, compute: Callable[[K], V]) -> None:
        self.compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) >= MAX_CACHE_SIZE:
            self.clear()
        value = self[key] = self.compute(key)
        return value


def memoize(function: Callable[[K], V]) -> Callable[[K], V]:
    """Cache a function of one argument. A hit is one dictionary lookup, with no LRU bookkeeping.

    Use it as a decorator only if the result does not depend on aliases or vectors. Otherwise use
    `Language.get_word_function`.
    """
    return WordCache(function).__getitem__
