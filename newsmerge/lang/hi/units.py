"""Units of measurement, and the words that bound a quantity."""

from functools import cache

from newsmerge.lang.hi.tokenizer import build_word_set, normalize_text
from newsmerge.lang.word_lists import load_entries, load_groups, load_word_list


@cache
def load_units() -> dict[str, tuple[str, float]]:
    """Map each unit's token to its dimension, and its size in that dimension's base unit."""
    return {
        normalize_text(unit): (dimension, float(size))
        for unit, dimension, size in load_groups("units")
    }


@cache
def load_bounds() -> dict[str, frozenset[str]]:
    """Map `about`, `over` and `under` to the tokens that express that bound."""
    name = "quantity_bounds"
    return {bound: build_word_set(load_entries(name, bound)) for bound in load_word_list(name)}
