"""Repair text from a PDF that stores vowel sign I as it is drawn: before its consonant."""

import re

_VOWEL_SIGN_I = "\u093f"
_CONSONANT = "[\u0915-\u0939\u0958-\u095f]"
MISPLACED_VOWEL_SIGN = re.compile(
    f"\u093f(?<![\u0915-\u0939\u0958-\u095f\u093c\u093f\u200c\u200d].)(?={_CONSONANT})"
)
"""Vowel sign I where logical order cannot have it: before a consonant, and not after one."""
_SIGN_AND_CLUSTER = re.compile(
    f"(\u093f\u0902?)((?:{_CONSONANT}\u093c?\u094d)*{_CONSONANT}\u093c?)"
)
_FINAL_VOWEL_SIGN = re.compile(f"\u093f(?!\u0902?{_CONSONANT})")


def reorder_vowel_signs(text: str) -> str:
    """Move every vowel sign I after the consonant cluster that follows it."""
    return _SIGN_AND_CLUSTER.sub(r"\2\1", text)


def repair_visual_order(text: str) -> str:
    """Return `text` with its visually ordered lines in logical order.

    A sign between two consonants is valid in both orders, so the other signs decide for it.
    """
    if not MISPLACED_VOWEL_SIGN.search(text):
        return text
    is_visual_text = _is_visual(text)
    return "\n".join(
        reorder_vowel_signs(line)
        if _is_visual(line) or (is_visual_text and _may_be_visual(line))
        else line
        for line in text.split("\n")
    )


def _is_visual(text: str) -> bool:
    misplaced_count = len(MISPLACED_VOWEL_SIGN.findall(text))
    return misplaced_count >= max(2, text.count(_VOWEL_SIGN_I) / 2)


def _may_be_visual(line: str) -> bool:
    if _FINAL_VOWEL_SIGN.search(line):
        return False
    return bool(MISPLACED_VOWEL_SIGN.search(line)) or line.count(_VOWEL_SIGN_I) == 1
