"""Fold each number phrase into one token: सवा लाख becomes `125000`."""

import re
from collections.abc import Sequence
from functools import cache
from sys import intern

from newsmerge.lang.hi.tokenizer import build_word_set, normalize_text, tokenize_words
from newsmerge.lang.word_lists import load_entries, load_groups

ORDINAL = normalize_text("वां")
"""The token that follows an ordinal's number."""
O_CLOCK = normalize_text("बजे")
ONE = normalize_text("एक")

_MAX_NUMBER_LENGTH = 15
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CLOCK = re.compile(r"([0-9]{1,2})[.:]([0-5][0-9])(?::[0-9]{2})?")
_ORDINAL_SUFFIXES = tokenize_words("वां वीं वें वी वे वा")


_CURRENCIES = {
    "₹": normalize_text("रुपये"),
    "rs": normalize_text("रुपये"),
    "$": "डालर",
    "€": "यूरो",
    "£": "पाउंड",
}
_ORDINAL_MARKS = frozenset([*_ORDINAL_SUFFIXES[:4], "st", "nd", "rd", "th"])
_PAST_THE_HOUR, _MINUTES, _TO, _MINUS = tokenize_words("बजकर मिनट से माइनस")
_ZERO, _DEGREES, _CELSIUS = tokenize_words("शून्य डिग्री सेल्सियस")
_BELOW = tokenize_words("नीचे कम")
# With a leading zero, three digits can only continue a number that is grouped by spaces: "40 000".
_DIGIT_GROUPS = frozenset(f"{value:03}" for value in range(100))


class NumeralLexicon:
    """The number words of `numerals.txt`, each mapped to its value."""

    def __init__(self) -> None:
        self.cardinals = _load_values("cardinals")
        self.scales = _load_values("scales")
        self.fractions = _load_values("fractions")
        self.ordinals = _load_values("ordinals") | {
            word + suffix: value
            for word, value in self.cardinals.items()
            for suffix in _ORDINAL_SUFFIXES[:3]
            if value >= 5
        }
        self.ambiguous_ordinals = _load_values("ambiguous ordinals")
        self.ranked_nouns = build_word_set(load_entries("numerals", "ranked nouns"))
        self.halves = frozenset(word for word, value in self.fractions.items() if value == -0.5)
        self.halved_units = build_word_set(load_entries("numerals", "halved units")).union(
            self.scales
        )
        self.phrase_starts = frozenset(
            [*self.fractions, *self.ordinals, *self.ambiguous_ordinals, _MINUS]
        )
        self.triggers = self.phrase_starts.union(
            self.scales,
            _CURRENCIES,
            _ORDINAL_MARKS,
            _DIGIT_GROUPS,
            [O_CLOCK, _PAST_THE_HOUR, _ZERO],
        )
        """Without one of these tokens, `fold_numbers` changes nothing."""


@cache
def load_numerals() -> NumeralLexicon:
    return NumeralLexicon()


def _load_values(section: str) -> dict[str, float]:
    groups = load_groups("numerals", section)
    return {normalize_text(word): float(value) for value, *words in groups for word in words}


def parse_number_word(word: str) -> float | None:
    """Return the value of a number in digits or of one number word, or None."""
    if len(word) <= _MAX_NUMBER_LENGTH and _NUMBER.fullmatch(word):
        return float(word)
    return load_numerals().cardinals.get(word)


def format_number(value: float) -> str:
    return intern(f"{round(value, 6):.15g}")


def canonicalize_number(word: str) -> str:
    """Return `word` in digits if it is a number. एक is usually an article, and is unchanged."""
    value = parse_number_word(word)
    return word if value is None or word == ONE else format_number(value)


def fold_numbers(tokens: Sequence[str]) -> list[str]:
    """Replace each number phrase with one token, and move a currency after its amount."""
    if _ZERO in tokens:
        tokens = _fold_temperatures_below_zero(tokens)
    if not _DIGIT_GROUPS.isdisjoint(tokens):
        tokens = _join_digit_groups(tokens)
    padded = [*tokens, "", "", ""]
    folded: list[str] = []
    consumed_count = 0
    triggers = load_numerals().triggers
    for trigger in [index for index, word in enumerate(tokens) if word in triggers]:
        if trigger < consumed_count or tokens[trigger] in _DIGIT_GROUPS or tokens[trigger] == _ZERO:
            continue
        start = trigger - (trigger > consumed_count and _includes_previous_token(padded, trigger))
        folded += tokens[consumed_count:start]
        consumed_count = _fold_phrase(padded, start, folded)
    folded += tokens[consumed_count:]
    return folded


def _fold_temperatures_below_zero(tokens: Sequence[str]) -> list[str]:
    """Replace "शून्य से 4 डिग्री नीचे" and "शून्य से नीचे 4 डिग्री" with "माइनस 4 डिग्री"."""
    folded: list[str] = []
    index = 0
    while index < len(tokens):
        phrase = list(tokens[index + 2 : index + 7])
        if tuple(tokens[index : index + 2]) == (_ZERO, _TO) and _DEGREES in phrase[:4]:
            length = phrase.index(_DEGREES) + 1
            length += phrase[length : length + 1] == [_CELSIUS]
            length += phrase[0] not in _BELOW
            amount = [word for word in phrase[:length] if word not in _BELOW]
            if len(amount) == length - 1 and len(phrase) >= length:
                folded += amount if amount[0].startswith("-") else [_MINUS, *amount]
                index += 2 + length
                continue
        folded.append(tokens[index])
        index += 1
    return folded


def _join_digit_groups(tokens: Sequence[str]) -> list[str]:
    """Join "40 000", "2 500 000" and "1 25 000" into one token each."""
    joined: list[str] = []
    for token in tokens:
        is_group = token in _DIGIT_GROUPS
        while is_group and joined and joined[-1].isdecimal():
            group = joined.pop()
            token = group + token
            # Only a full group can follow another: three digits, or two after a single digit.
            is_group = len(group) == 3 or (len(group) == 2 and len("".join(joined[-1:])) == 1)
        joined.append(token)
    return joined


def _includes_previous_token(tokens: Sequence[str], index: int) -> bool:
    word, before = tokens[index], tokens[index - 1]
    if word in load_numerals().phrase_starts or (
        word in _CURRENCIES and parse_number_word(tokens[index + 1]) is not None
    ):
        return False
    return parse_number_word(before) is not None or (word == O_CLOCK and ":" in before)


def _fold_phrase(tokens: Sequence[str], index: int, folded: list[str]) -> int:
    """Append the phrase that starts at `index` to `folded`, and return its end index."""
    numerals = load_numerals()
    word, after = tokens[index], tokens[index + 1]
    if word in numerals.ordinals:
        folded += [format_number(numerals.ordinals[word]), ORDINAL]
        return index + 1
    if word in numerals.ambiguous_ordinals:
        is_rank = after in numerals.ranked_nouns and not tokens[index - 1].endswith(_TO)
        folded += [format_number(numerals.ambiguous_ordinals[word]), ORDINAL] if is_rank else [word]
        return index + 1
    if after == O_CLOCK and (clock := _CLOCK.fullmatch(word)):
        folded += [_format_time(int(clock[1]) + int(clock[2]) / 60), O_CLOCK]
        return index + 2
    value, end, scale = _parse_amount(tokens, index + (word in _CURRENCIES or word == _MINUS))
    if value is None:
        folded.append(_CURRENCIES.get(word, word))
        return index + 1
    _apply_scale_to_range_start(folded, value, scale)
    minutes = parse_number_word(tokens[end + 1])
    if tokens[end] == _PAST_THE_HOUR and minutes is not None:
        folded += [_format_time(value + minutes / 60), O_CLOCK]
        return end + 2 + (tokens[end + 2] == _MINUTES)
    if tokens[end] == O_CLOCK:
        folded += [_format_time(value), O_CLOCK]
        return end + 1
    folded.append(format_number(-value if word == _MINUS else value))
    if tokens[end] in _ORDINAL_MARKS:
        folded.append(ORDINAL)
        return end + 1
    if word in _CURRENCIES and tokens[end] != _CURRENCIES[word]:
        folded.append(_CURRENCIES[word])
    return end


def _apply_scale_to_range_start(folded: list[str], value: float, scale: float) -> None:
    """Scale the lower bound of a range such as "दो से तीन लाख" or "2-3 लाख"."""
    distance = 2 if folded[-1:] == [_TO] else 1
    if scale > 1 and len(folded) >= distance:
        low = parse_number_word(folded[-distance])
        if low is not None and value / 5 <= low * scale < value:
            folded[-distance] = format_number(low * scale)


def _format_time(hours: float) -> str:
    hour, minute = divmod(round(hours * 60), 60)
    return intern(f"{hour}:{minute:02}" if minute else str(hour))


def _parse_unscaled_number(tokens: Sequence[str], index: int) -> tuple[float | None, int]:
    """Return the value and end index of a number such as 12, बारह or साढ़े बारह."""
    numerals = load_numerals()
    word, after = tokens[index], tokens[index + 1]
    if word in numerals.halves:
        return (0.5, index + 1) if after in numerals.halved_units else (None, index)
    if word in numerals.fractions:
        whole = parse_number_word(after)
        if whole is not None:
            return whole + numerals.fractions[word], index + 2
        return (
            (1 + numerals.fractions[word], index + 1)
            if numerals.fractions[word] != 0.5
            else (None, index)
        )
    value = parse_number_word(word)
    return value, index + (value is not None)


def _parse_amount(tokens: Sequence[str], index: int) -> tuple[float | None, int, float]:
    """Return the value, end index and last scale of a phrase such as "1 लाख 25 हजार"."""
    scales = load_numerals().scales
    total, end = _parse_unscaled_number(tokens, index)
    if total is None:
        # Alone, सौ, हजार and दर्जन are amounts; अरब and लाख are as often other words.
        if scales.get(tokens[index], 1e9) > 1000:
            return None, index, 1
        total = 1
    scale = 1.0
    for _ in range(6):
        if scales.get(tokens[end], 0) > scale:
            scale = scales[tokens[end]]
            total, end = total * scale, end + 1
            continue
        part, after = _parse_unscaled_number(tokens, end)
        if scale < 100 or part is None or part <= 0:
            break
        part_scale = scales.get(tokens[after], 1)
        if part < scale == 1000 and part_scale >= 10_000_000:
            # In "34 हजार 102 करोड़" the last scale multiplies both parts.
            return (total + part) * part_scale, after + 1, part_scale
        if part * part_scale >= scale or (
            part_scale == 1 and scale > (100 if tokens[end] == ONE else 1000)
        ):
            break
        total, end, scale = total + part * part_scale, after + (part_scale > 1), part_scale
        if part_scale == 1:
            break
    return total, end, scale
