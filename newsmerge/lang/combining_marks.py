"""A bound on runs of combining marks, which Unicode normalisation sorts in quadratic time."""

import unicodedata

MAX_COMBINING_MARKS = 30
"""The limit of Unicode's Stream-Safe Text Format. No real word comes near it."""


def limit_combining_marks(text: str) -> str:
    """Return `text` with each run of combining marks truncated to `MAX_COMBINING_MARKS`."""
    if len(text) <= MAX_COMBINING_MARKS:
        return text
    characters = []
    run_length = 0
    for character in text:
        run_length = run_length + 1 if unicodedata.category(character)[0] == "M" else 0
        if run_length <= MAX_COMBINING_MARKS:
            characters.append(character)
    return "".join(characters)
