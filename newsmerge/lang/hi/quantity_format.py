"""Format numbers and amounts as Hindi news writes them."""

from newsmerge.lang.hi.numerals import format_number

_SCALES = ((10_000_000, " करोड़"), (100_000, " लाख"))
_OBLIQUE_PLURAL_ENDINGS = ("ों", "ओं")
_BOUND_TEMPLATES = {
    "exact": "{}",
    "about": "करीब {}",
    "over": "{} से अधिक",
    "under": "{} से कम",
    "at least": "कम से कम {}",
}


def format_amount(low: float, high: float, unit: str, bound: str) -> str:
    """Return a value or range such as "करीब 5 लाख रुपये". `bound` is a key of the templates."""
    divisor, scale_name = next(
        (scale for scale in _SCALES if low >= scale[0] and high % (scale[0] / 100) == 0), (1, "")
    )
    digits = "-".join(_group_digits(value / divisor) for value in dict.fromkeys((low, high)))
    return _BOUND_TEMPLATES[bound].format(f"{digits}{scale_name} {unit}".strip())


def format_clock_time(hours: float) -> str:
    hour, minute = divmod(round(hours * 60), 60)
    return f"{hour}:{minute:02} बजे" if minute else f"{hour} बजे"


def format_count_subject(noun: str, outcome: str, is_death: bool) -> str:
    """Return a label for a count of `noun`, which is in the case that its sentence gave it."""
    if noun.endswith(_OBLIQUE_PLURAL_ENDINGS):
        return f"{noun} की {outcome}" if is_death else f"{outcome} {noun} की संख्या".strip()
    return f"मृत {noun}" if is_death else f"{noun} {outcome}".strip()


def format_age_subject(name: str) -> str:
    return f"{name} की उम्र"


def format_located_subject(place: str, subject: str) -> str:
    return f"{place} में {subject}"


def _group_digits(value: float) -> str:
    """Insert commas in the Indian system: 1,07,006."""
    whole, point, fraction = format_number(value).partition(".")
    if len(whole.lstrip("-")) <= 4:
        return whole + point + fraction
    pairs = [whole[max(end - 2, 0) : end] for end in range(len(whole) - 3, 0, -2)]
    return ",".join([*reversed(pairs), whole[-3:]]) + point + fraction
