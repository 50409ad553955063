"""Variants of one stem: loose spellings, and negation by a prefix."""

import re

from newsmerge.lang.cache import memoize

_NEGATIVE_PREFIXES = ("अ", "अन", "गैर", "बे", "ना", "निर्", "निर", "निष्", "नि")
_MIN_BASE_LENGTH = 3
_VOWEL_BY_SIGN = {"ु": "उ", "ि": "इ", "ा": "आ"}
# Writers do not keep these distinctions consistently.
_LOOSE_LETTERS = str.maketrans("ीूैौईऊऐऔशषणबॉ", "िुेोइउएओससनवा", "ं्")
_DOUBLED_LETTER = re.compile(r"(.)\1")


@memoize
def get_loose_spelling(stem: str) -> str:
    """Return a key that the common misspellings of `stem` share."""
    return _DOUBLED_LETTER.sub(r"\1", stem.translate(_LOOSE_LETTERS))


@memoize
def list_negated_bases(stem: str) -> list[str]:
    """Return the stems that `stem` may negate with a prefix: उचित for अनुचित."""
    bases = [stem.removeprefix(prefix) for prefix in _NEGATIVE_PREFIXES if stem.startswith(prefix)]
    if stem.startswith("अन"):
        # अन- absorbs the first vowel of its base: अनुचित, अनधिकृत.
        bases.append("अ" + stem[2:])
        if vowel := _VOWEL_BY_SIGN.get(stem[2:3]):
            bases.append(vowel + stem[3:])
    return [base for base in bases if len(base) >= _MIN_BASE_LENGTH]
