"""Counts of the words that suggest each section of the paper."""

from collections.abc import Iterable
from functools import cache

from newsmerge.lang.hi.morphology import list_inflections
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.word_lists import load_entries, load_word_list
from newsmerge.nlp.gazetteer import INDIA, get_indian_regions
from newsmerge.nlp.lead import ArticleLead


@cache
def _load_sections_by_word(list_name: str) -> dict[str, str]:
    listed = {
        word: section
        for section in load_word_list(list_name)
        for word in tokenize_words(" ".join(load_entries(list_name, section)))
    }
    inflected = {form[-1]: name for word, name in listed.items() for form in list_inflections(word)}
    return inflected | listed


def list_keyword_sections(words: Iterable[str]) -> list[str]:
    """Return the section of each distinct keyword among `words`."""
    return list(filter(None, map(_load_sections_by_word("section_keywords").get, set(words))))


def find_category_sections(lead: ArticleLead) -> set[str]:
    """Return the sections that the feed's category, the title's label or the URL path name."""
    sections_by_word = _load_sections_by_word("section_categories")
    return set(filter(None, map(sections_by_word.get, lead.categories)))


def compute_foreign_share(lead: ArticleLead) -> float:
    """Return the smoothed fraction of the title's and the lead's locations that are abroad."""
    regions = [location.region for location in lead.title_locations + lead.lead_locations]
    foreign_count = sum(r != INDIA and r not in get_indian_regions() for r in regions)
    return foreign_count / (len(regions) + 0.5)
