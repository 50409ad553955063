"""Evidence that an article is a news agency's text: its dateline and its opening words."""

import re
from functools import cache

from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.word_lists import load_groups

_DATELINE_LENGTH = 400
_OPENING_LENGTH = 900


@cache
def _load_agencies() -> tuple[re.Pattern[str], dict[str, str]]:
    """Return the dateline pattern, and the agency of each lower-case name."""
    agencies = {name.lower(): group[0] for group in load_groups("news_agencies") for name in group}
    names = "|".join(map(re.escape, agencies))
    # Some agencies' names are common nouns, so only the form of a dateline counts.
    pattern = re.compile(rf"\( ?({names}) ?\)|(?:^|, )({names}) ?[।:]", re.MULTILINE)
    return pattern, agencies


def find_agency(text: str) -> str | None:
    """Return the agency that the dateline of `text` names, if any."""
    pattern, agencies = _load_agencies()
    dateline = pattern.search(text[:_DATELINE_LENGTH].lower())
    return agencies[dateline[1] or dateline[2]] if dateline else None


def list_opening_shingles(text: str) -> list[tuple[str, ...]]:
    """Return the distinct sequences of four words at the start of `text`, in order."""
    words = tokenize_words(text[:_OPENING_LENGTH])
    return list(dict.fromkeys(zip(words, words[1:], words[2:], words[3:], strict=False)))
