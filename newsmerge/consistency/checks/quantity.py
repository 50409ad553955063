"""Checks for a quantity that the other sentence lacks, contradicts or gives to something else."""

from collections.abc import Iterator
from math import isclose

from newsmerge.consistency.checks.mismatch import Mismatch, MismatchSeverity, Topic
from newsmerge.consistency.checks.pair import DirectedPair
from newsmerge.consistency.checks.value_swap import ValueContext, get_value_context, is_swapped
from newsmerge.lang.hi.contrasts import ContrastType
from newsmerge.lang.hi.particles import FROM, UNTIL
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.quantities import Bound, Measure, Quantity, extract_quantities

_TIME_MEASURES = (Measure.DATE, Measure.CLOCK, Measure.YEAR)
_OPPOSITE_BOUNDS = {Bound.OVER, Bound.UNDER}
_MAX_QUANTITY_COUNT = 40
"""A longer table is not compared number by number."""
_MIN_BETTER_RATIO, _MIN_WORSE_RATIO = 0.75, 0.4
"""How much of the two phrases around contradictory quantities must be shared."""


def check_quantities(pair: DirectedPair) -> Iterator[Mismatch]:
    sentence = pair.sentence
    if not (quantities := sentence.quantities):
        return
    other_quantities = pair.other.quantities
    if len(quantities) > _MAX_QUANTITY_COUNT and quantities != other_quantities:
        severity = MismatchSeverity.MISSING
        yield Mismatch("missing figure", severity, Topic.QUANTITY, "its long list of figures")
        return
    other_quantities = other_quantities[:_MAX_QUANTITY_COUNT]
    for quantity in quantities:
        topic = Topic.DATE if quantity.measure in _TIME_MEASURES else Topic.QUANTITY
        if matches := [other for other in other_quantities if _entails_quantity(other, quantity)]:
            is_suspect = (
                len(matches) == 1 < len(other_quantities)
                and (quantity.measure == Measure.COUNT or pair.is_contained)
                and (len(quantities) != len(other_quantities) or pair.is_reordered)
            )
            if is_suspect and (other := _find_swapped(pair, quantity, matches[0])):
                severity = MismatchSeverity.CONTRADICTORY
                yield Mismatch("swapped quantities", severity, topic, str(quantity), str(other))
        elif other := _find_contradicting(pair, quantity):
            is_series = topic is Topic.DATE and sentence.is_recurring
            severity = (
                MismatchSeverity.OTHER_SUBJECT
                if is_series or _is_identifier(pair, quantity)
                else MismatchSeverity.CONTRADICTORY
            )
            yield Mismatch("other quantity", severity, topic, str(quantity), str(other))
        elif not _is_implied(pair, quantity) and (
            quantity.measure != Measure.YEAR or pair.is_near_duplicate
        ):
            yield Mismatch(f"missing {topic}", MismatchSeverity.MISSING, topic, str(quantity))


def _is_comparable(a: Quantity, b: Quantity) -> bool:
    if a.measure == b.measure:
        return True
    measures = {a.measure, b.measure}
    return Measure.COUNT in measures or measures == {Measure.AGE, "time"}


def _entails_quantity(given: Quantity, required: Quantity) -> bool:
    """Return True if `given` equals `required`, or states it more exactly."""
    is_far = given.unit == required.unit and (
        given.low > 2 * required.high or required.low > 2 * given.high
    )
    if is_far and required.measure != Measure.CLOCK and given.low > 0:
        return False
    if not _is_comparable(given, required):
        return False
    if given.bound is not required.bound and {given.bound, required.bound} == _OPPOSITE_BOUNDS:
        return False
    if required.equals(given):
        return True
    if required.low != required.high:
        return False
    if given.low != given.high:
        return required.low in (given.low, given.high)
    # A round number without a bound may be rounded, but it may also be exact.
    tolerance = 0.01 if required.bound is Bound.EXACT else 0.35
    is_close = isclose(given.low * given.size, required.low * required.size, rel_tol=tolerance)
    return is_close and required.includes(given)


def _is_implied(pair: DirectedPair, quantity: Quantity) -> bool:
    """Return True if the other sentence has `quantity` as two numbers, or as a word like दोनों."""
    other = pair.other
    if quantity.low != quantity.high:
        values = {value for item in other.quantities for value in (item.low, item.high)}
        return {quantity.low, quantity.high} <= values
    return any(
        value == quantity.low and word in other.vocabulary
        for word, (value, _) in pair.resources.implicit_numbers.items()
    )


def _is_identifier(pair: DirectedPair, quantity: Quantity) -> bool:
    """Return True for the numbers in "वार्ड 12", "दूसरा चरण" and "दसवीं का परिणाम"."""
    if quantity.measure == Measure.ORDINAL:
        return pair.sentence.get_term(quantity.end) in pair.resources.ordinal_labels
    has_label = pair.sentence.get_term(quantity.start - 1) in pair.resources.number_labels
    return quantity.measure == Measure.COUNT and has_label


def _get_span(sentence: AnnotatedSentence, quantity: Quantity) -> range:
    """Return the phrase of `quantity`, divided between the quantities of one measure in it."""
    phrase = sentence.get_phrase(quantity.start)
    if quantity not in sentence.quantities:
        return phrase
    starts = [
        item.start
        for item in sentence.quantities
        if item.start in phrase and item.measure == quantity.measure
    ]
    stop = next((start for start in starts if start > quantity.start), phrase.stop)
    return range(phrase.start if quantity.start == starts[0] else quantity.start, stop)


def _find_contradicting(pair: DirectedPair, quantity: Quantity) -> Quantity | None:
    """Return the other sentence's quantity for the same thing, if both cannot be true."""
    sentence, reverse = pair.sentence, pair.reverse
    for other in _list_candidates(pair, quantity):
        if any(
            _entails_quantity(item, other) for item in sentence.quantities[:_MAX_QUANTITY_COUNT]
        ):
            continue
        is_compatible = _is_comparable(quantity, other) and quantity.is_compatible(other)
        if is_compatible and {quantity.bound, other.bound} != _OPPOSITE_BOUNDS:
            continue
        span, other_span = _get_span(sentence, quantity), _get_span(pair.other, other)
        ratios = pair.compute_shared_ratio(span), reverse.compute_shared_ratio(other_span)
        if (
            max(ratios) >= _MIN_BETTER_RATIO
            and min(ratios) >= _MIN_WORSE_RATIO
            and _has_unique_qualifier(pair, span) == _has_unique_qualifier(reverse, other_span)
        ):
            return other
    return None


def _list_candidates(pair: DirectedPair, quantity: Quantity) -> list[Quantity]:
    other = pair.other
    other_quantities = other.quantities[:_MAX_QUANTITY_COUNT]
    if not other_quantities and other.vocabulary.isdisjoint(pair.resources.implicit_numbers):
        return []
    candidates = [item for item in other_quantities if item.measure == quantity.measure]
    if not candidates and quantity.unit and pair.is_near_duplicate:
        return [item for item in other_quantities if item.unit and item.low == quantity.low]
    if quantity.measure in _TIME_MEASURES:
        # "22 जून से" and "27 जून तक" are the two ends of one period.
        is_end = pair.sentence.get_term(quantity.end) == UNTIL
        return [item for item in candidates if (other.get_term(item.end) == UNTIL) == is_end]
    for word, (value, measure) in pair.resources.implicit_numbers.items():
        if measure == quantity.measure and word in other.vocabulary:
            index = other.terms.index(word)
            # Parse the word as a number, to find the noun that it counts.
            phrase = [str(value), *other.terms[index + 1 : index + 5]]
            noun = extract_quantities(phrase, other.language)[0].counted_noun
            candidates.append(
                Quantity(value, value, measure, "", Bound.EXACT, index, index + 1, noun)
            )
    if quantity.measure != Measure.COUNT or _is_identifier(pair, quantity):
        return candidates
    return [item for item in candidates if item.counted_noun == quantity.counted_noun]


def _has_unique_qualifier(pair: DirectedPair, span: range) -> bool:
    """Return True if a word such as बढ़ा or न्यूनतम makes the quantity in `span` another one."""
    terms, contrasts = pair.sentence.terms, pair.resources.classes.contrasts
    return any(
        entry in pair.unique_contrasts
        and entry.contrast_type in (ContrastType.SCALE, ContrastType.THING)
        for index in pair.unshared_indexes
        if index in span
        for entry in contrasts.get(terms[index], ())
    )


def _find_swapped(pair: DirectedPair, x: Quantity, other_x: Quantity) -> Quantity | None:
    """Return the quantity of which the other sentence says what this one says of `x`."""
    sentence, other = pair.sentence, pair.other
    candidates = [
        item
        for item in other.quantities[:_MAX_QUANTITY_COUNT]
        if item.low != other_x.low and _is_comparable(item, other_x)
    ]
    if not candidates:
        return None
    x_in_a, x_in_b = _get_context(sentence, x), _get_context(other, other_x)
    is_reversed = _is_range_start(sentence, x) and not _is_range_start(other, other_x)
    for other_y in candidates:
        y_in_b = _get_context(other, other_y)
        if not is_reversed and x_in_a.stems.isdisjoint(y_in_b.stems - x_in_b.stems):
            continue
        y = next((item for item in sentence.quantities if _entails_quantity(item, other_y)), None)
        if is_reversed and y and _is_range_start(other, other_y) > _is_range_start(sentence, y):
            return other_y
        if is_swapped(x_in_a, _get_context(sentence, y) if y else None, x_in_b, y_in_b):
            return other_y
    return None


def _get_context(sentence: AnnotatedSentence, quantity: Quantity) -> ValueContext:
    return get_value_context(sentence, quantity.start, _get_span(sentence, quantity))


def _is_range_start(sentence: AnnotatedSentence, quantity: Quantity) -> bool:
    """Return True for the 20 in "20 रुपये से 30 रुपये"."""
    return sentence.get_term(quantity.end) == FROM and quantity.bound is Bound.EXACT
