"""Detect values that two sentences assign to different things: 3 dead and 11 hurt, reversed."""

from typing import NamedTuple

from newsmerge.nlp.document import AnnotatedSentence


class ValueContext(NamedTuple):
    """The content stems around a number or a contrast word."""

    stems: set[str]
    previous_stem: str
    next_stem: str


def get_value_context(sentence: AnnotatedSentence, index: int, span: range) -> ValueContext:
    """Return the context, inside `span`, of the value at term `index`."""
    before = list(filter(None, sentence.stems[span.start : index]))
    after = list(filter(None, sentence.stems[index + 1 : span.stop]))
    return ValueContext({*before, *after}, "".join(before[-1:]), "".join(after[:1]))


def is_swapped(
    x_in_a: ValueContext, y_in_a: ValueContext | None, x_in_b: ValueContext, y_in_b: ValueContext
) -> bool:
    """Return True if sentence B says of value y what sentence A says of value x.

    `y_in_a` is None if A does not have value y.
    """
    only_x_in_b, only_y_in_b = x_in_b.stems - y_in_b.stems, y_in_b.stems - x_in_b.stems
    if y_in_a is None:
        is_distinct = bool(only_x_in_b and only_y_in_b)
        return is_distinct and only_y_in_b <= x_in_a.stems and x_in_a.stems.isdisjoint(only_x_in_b)
    # Reordering two halves of a sentence moves its first and last words to the other value.
    if "" != x_in_a.next_stem == x_in_b.next_stem != y_in_b.next_stem == y_in_a.next_stem != "":
        return False
    x_previous, y_previous = x_in_a.previous_stem, y_in_a.previous_stem
    if "" != x_previous == x_in_b.previous_stem != y_in_b.previous_stem == y_previous != "":
        return False
    only_x_in_a, only_y_in_a = x_in_a.stems - y_in_a.stems, y_in_a.stems - x_in_a.stems
    return bool(only_x_in_a & only_y_in_b and only_y_in_a & only_x_in_b)
