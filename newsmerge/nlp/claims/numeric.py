"""Extract the claims whose value is a number: casualties, counts, amounts, ages and dates."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from newsmerge.lang.hi.claim_lexicon import ClaimLexicon
from newsmerge.lang.hi.particles import FROM, GENITIVES, IN
from newsmerge.lang.hi.transliteration import get_phonetic_key
from newsmerge.nlp.aspect import is_completed
from newsmerge.nlp.claims.claim import LEAD_SENTENCE_COUNT, Claim, ClaimType, find_event
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.quantities import Bound, Measure, Quantity

_PEOPLE_KEY = "people"
UNSPECIFIED_PEOPLE_KEY = f"{_PEOPLE_KEY} "
# The pattern starts with the digit, which is several times faster to search for.
_CODE_NUMBER = re.compile(r"[0-9](?:(?<=[A-Z].)|(?<=[A-Za-z\u0900-\u0963]-.))[0-9]*")
_EVENT_MEASURES = (Measure.COUNT, Measure.AGE, Measure.MONEY)
"""In a sentence about the weather, any other measure is a claim only as an observation."""
_OUTCOME_WINDOW = 9
_AMOUNT_WINDOW = 7
_TOTAL_WINDOW = 7
_NAME_WINDOW = 4
_MIN_UNITLESS_SUM = 10_000
_MAX_AGE = 110


def extract_numeric_claims(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> Iterator[Claim]:
    vocabulary = sentence.vocabulary
    has_outcome = not lexicon.outcome_triggers.isdisjoint(vocabulary)
    # Forecasts differ from one bulletin to the next, which is not a disagreement.
    if lexicon.is_recurring(sentence.vocabulary) and not (
        has_outcome or _is_observation(sentence, lexicon) or _is_lead_event(sentence)
    ):
        return
    if not lexicon.casualties.isdisjoint(vocabulary):
        for index in sentence.find_markers("not")[:1]:
            key, zero = f"{_PEOPLE_KEY} {lexicon.death}", _build_count(0, index)
            yield Claim(
                sentence, lexicon, ClaimType.CASUALTY, key, zero, index, lexicon.death, "", True
            )
    quantities = sentence.quantities
    if has_outcome and lexicon.one in vocabulary:
        index = sentence.terms.index(lexicon.one)
        if sentence.get_term(index + 1) in lexicon.nouns_after_one:
            quantities = sorted([*quantities, _build_count(1, index)], key=lambda q: q.start)
    for position, quantity in enumerate(quantities):
        next_counts = (q.start for q in quantities[position + 1 :] if q.measure == Measure.COUNT)
        limit = next(next_counts, len(sentence.terms))
        if claim := _classify_quantity(sentence, quantity, limit, lexicon):
            yield claim
            if claim.counts_people and claim.is_in_lead and claim.topic not in ("", lexicon.death):
                # Another lead may count the same people with an unlisted verb: "27 को डंक मारे".
                yield replace(claim, key=UNSPECIFIED_PEOPLE_KEY)


def _build_count(value: int, index: int) -> Quantity:
    return Quantity(value, value, Measure.COUNT, "", Bound.EXACT, index, index + 1)


def _is_observation(sentence: AnnotatedSentence, lexicon: ClaimLexicon) -> bool:
    """Return True for a measurement at one named place on a stated day."""
    return (
        len(lexicon.observations & sentence.vocabulary) == 1
        and is_completed(sentence)
        and not sentence.is_forecast
        and sentence.day is not None
        and len(sentence.locations) == 1
    )


def _is_lead_event(sentence: AnnotatedSentence) -> bool:
    """Return True for a completed event in a lead, in which the weather may be only the cause."""
    return sentence.position < LEAD_SENTENCE_COUNT and (
        is_completed(sentence) or not sentence.is_weather
    )


def _classify_quantity(
    sentence: AnnotatedSentence, quantity: Quantity, limit: int, lexicon: ClaimLexicon
) -> Claim | None:
    """Return the claim that `quantity` states. The next count starts at index `limit`."""
    measure, index = quantity.measure, quantity.start
    is_recurring = lexicon.is_recurring(sentence.vocabulary)
    if measure in (Measure.YEAR, Measure.ORDINAL):
        return None
    if is_recurring and measure not in _EVENT_MEASURES:
        is_age = sentence.get_term(index - 1) in lexicon.before_age
        if not (is_age or _is_observation(sentence, lexicon)):
            return None
    if _is_identifier(sentence, index, lexicon):
        return None
    if measure in (Measure.DATE, Measure.CLOCK):
        if is_recurring:
            return None
        # In weather news, a time with no listed event is that of a forecast or of advice.
        event = find_event(sentence, index, lexicon)
        if not event and sentence.document.title.is_weather:
            return None
        return Claim(sentence, lexicon, ClaimType.DATE, measure, quantity, index, event)
    if measure == Measure.AGE or sentence.get_term(index - 1) in lexicon.before_age:
        if not (name := _find_aged_person(sentence, quantity, lexicon)):
            return None
        age = quantity._replace(measure=Measure.AGE, unit="")
        key = f"age {get_phonetic_key(name[0])}"
        return Claim(sentence, lexicon, ClaimType.AGE, key, age, index, noun=" ".join(name))
    if measure == Measure.COUNT:
        next_term = sentence.get_term(quantity.end)
        # "पांच करोड़ का माल" omits the currency.
        if quantity.low >= _MIN_UNITLESS_SUM and next_term in GENITIVES:
            quantity = quantity._replace(measure=Measure.MONEY, unit=lexicon.rupees)
        elif quantity.low % 1 == 0 and (
            claim := _build_count_claim(sentence, quantity, limit, lexicon)
        ):
            return claim
    return _build_amount_claim(sentence, quantity, lexicon)


def _is_identifier(sentence: AnnotatedSentence, index: int, lexicon: ClaimLexicon) -> bool:
    """Return True for the number in "सेक्टर 11", "कोविड-19" or "N1"."""
    if sentence.get_term(index - 1) in lexicon.number_labels:
        return True
    term = sentence.terms[index]
    return term in sentence.text and term in _CODE_NUMBER.findall(sentence.text)


def _build_count_claim(
    sentence: AnnotatedSentence, quantity: Quantity, limit: int, lexicon: ClaimLexicon
) -> Claim | None:
    terms, noun_index = sentence.terms, _find_noun_index(sentence, quantity.end, lexicon)
    noun = sentence.get_term(noun_index)
    if noun in lexicon.increments or noun in lexicon.scores:
        return None
    counts_people = noun in lexicon.subgroups or noun in lexicon.people or noun in lexicon.outcomes
    has_noun = counts_people or bool(noun and lexicon.classes.get_content_stem(noun))
    total_index = _find_total_noun_index(sentence, quantity.start, lexicon)
    if total_index is not None and not counts_people:
        # In "मृतकों की संख्या बढ़कर 12 हो गई" the noun and the outcome precede the number.
        noun, preceding = terms[total_index], terms[max(total_index - 2, 0) : total_index + 1]
        counts_people = (
            noun in lexicon.outcomes or noun in lexicon.people or noun in lexicon.subgroups
        )
        outcomes = [lexicon.outcomes[term] for term in preceding if term in lexicon.outcomes]
        outcome = outcomes[-1] if outcomes else ""
        if not lexicon.fatal.isdisjoint(terms[max(total_index - 4, 0) : total_index]):
            outcome = lexicon.death
    elif has_noun:
        stop = min(noun_index + _OUTCOME_WINDOW, limit, sentence.get_clause(noun_index).stop)
        outcome = _find_outcome(sentence, range(noun_index, stop), counts_people, lexicon)
        if not outcome and noun in lexicon.things and stop == limit < len(terms):
            # In "49 सड़कें और 23 योजनाएं बंद" the items of a list share its predicate.
            phrase = terms[noun_index + 1 : limit]
            if not any(map(lexicon.classes.get_content_stem, phrase)):
                rest = range(limit, sentence.get_clause(limit).stop)
                outcome = _find_outcome(sentence, rest, False, lexicon)
    else:
        return None
    is_event = (outcome or _is_lead_event(sentence)) and noun not in lexicon.areas
    if lexicon.is_recurring(sentence.vocabulary) and (not is_event or sentence.is_forecast):
        return None
    if counts_people:
        key = f"{_PEOPLE_KEY} {outcome}"
    else:
        key = lexicon.things.get(noun) or lexicon.classes.get_content_stem(noun)
    claim_type = ClaimType.CASUALTY if outcome else ClaimType.COUNT
    return Claim(
        sentence,
        lexicon,
        claim_type,
        key,
        quantity,
        quantity.start,
        outcome,
        noun,
        counts_people,
        noun in lexicon.subgroups,
    )


def _find_total_noun_index(
    sentence: AnnotatedSentence, number_index: int, lexicon: ClaimLexicon
) -> int | None:
    """Return the index of X if "X की संख्या" or "X का आंकड़ा" shortly precedes the number."""
    terms = sentence.terms
    for index in range(number_index - 1, max(number_index - _TOTAL_WINDOW, 1), -1):
        if terms[index][-1].isdigit() and terms[index + 1] != FROM:
            break
        if terms[index] in lexicon.totals and terms[index + 1] != IN:
            for noun_index in range(index - 1, max(index - 5, -1), -1):
                if sentence.stems[noun_index] or terms[noun_index] in lexicon.people - GENITIVES:
                    return noun_index
    return None


def _find_noun_index(sentence: AnnotatedSentence, index: int, lexicon: ClaimLexicon) -> int:
    """Return the index of the noun that is counted by the number which ends at `index`."""
    while sentence.get_term(index) in lexicon.fillers:
        index += 1
    head_index = index
    while sentence.get_term(head_index) in lexicon.noun_modifiers:
        head_index += 1
    if sentence.get_term(head_index) in lexicon.things:
        return head_index
    is_modifier = sentence.get_term(index) in lexicon.modifiers
    return index + (is_modifier and sentence.get_term(index + 1) != "")


def _find_outcome(
    sentence: AnnotatedSentence, window: range, counts_people: bool, lexicon: ClaimLexicon
) -> str:
    terms = sentence.terms[window.start : window.stop]
    if any(index in window for index in sentence.find_markers("not")):
        return ""
    is_rescue = not lexicon.rescues.isdisjoint(terms)
    if counts_people and not (is_rescue or lexicon.fatal.isdisjoint(terms)):
        return lexicon.death
    pairs = [
        pair
        for pair in pairwise([*terms, ""])
        if pair[0] in lexicon.outcomes and pair != lexicon.murder_case
    ]
    # In "छत गिरने से मौत" and "दबकर मौत" the first verb is the cause, not the outcome.
    pairs.sort(key=lambda pair: pair[1] == FROM or pair[0].endswith(lexicon.conjunctive_suffix))
    outcomes = lexicon.outcomes_of_people if counts_people else lexicon.outcomes
    return outcomes[pairs[0][0]] if pairs else ""


def _build_amount_claim(
    sentence: AnnotatedSentence, quantity: Quantity, lexicon: ClaimLexicon
) -> Claim | None:
    if sentence.get_term(quantity.start - 1) in lexicon.periods:
        return None
    if quantity.measure == Measure.COUNT and lexicon.amounts.keys().isdisjoint(sentence.vocabulary):
        return None
    # Neither part of "1 मीटर 73 सेंटीमीटर" is the value.
    if any(
        other.measure == quantity.measure != Measure.COUNT
        and (other.start == quantity.end or other.end == quantity.start)
        and other.unit != quantity.unit
        for other in sentence.quantities
    ):
        return None
    start = max(quantity.start - _AMOUNT_WINDOW, 0)
    topics = [
        (abs(index - quantity.end), lexicon.amounts[term])
        for index, term in enumerate(sentence.terms[start : quantity.end + _AMOUNT_WINDOW], start)
        if term in lexicon.amounts
    ]
    topic = min(topics)[1].rstrip("~") if topics else ""
    key = str(quantity.measure)
    if quantity.measure == Measure.COUNT:
        # An index or a magnitude has no unit.
        if not topic:
            return None
        key = f"amount {topic}"
    if lexicon.is_recurring(sentence.vocabulary) and quantity.measure != Measure.MONEY:
        if not (topic and quantity.bound is Bound.EXACT and _is_observation(sentence, lexicon)):
            return None
        (observation,) = lexicon.observations & sentence.vocabulary
        key = f"{key} {topic} {observation} {sentence.locations[0].name} {sentence.day}"
    return Claim(sentence, lexicon, ClaimType.AMOUNT, key, quantity, quantity.start, topic)


def _find_aged_person(
    sentence: AnnotatedSentence, quantity: Quantity, lexicon: ClaimLexicon
) -> list[str]:
    """Return the name in "32 वर्षीय मोहन लाल" or "मोहन लाल (32)", or an empty list."""
    if quantity.high >= _MAX_AGE or quantity.measure not in (Measure.AGE, Measure.COUNT, "time"):
        return []
    if quantity.measure == Measure.AGE:
        terms = sentence.terms[quantity.end : quantity.end + _NAME_WINDOW]
    else:
        terms = sentence.terms[max(quantity.start - 3, 0) : quantity.start - 1]
    # A relation or an occupation may precede the name: "किसान रामलाल (45)", "12 वर्षीय बेटा साहिल".
    for index, (term, next_term) in enumerate(pairwise([*terms, ""])):
        if term in lexicon.person_nouns:
            continue
        if not lexicon.classes.get_content_stem(term):
            break
        if next_term in lexicon.surnames:
            return terms[index : index + 2]
        # A surname alone would join different people.
        has_next_word = bool(next_term and lexicon.classes.get_content_stem(next_term))
        if lexicon.is_rare(term) and (has_next_word or term not in lexicon.surnames):
            return [term]
    return []
