"""The word lists of sentence splitting, layout analysis and boilerplate detection."""

from functools import cached_property

from newsmerge.lang.hi.tokenizer import build_word_set
from newsmerge.lang.phrase_matcher import PhraseMatcher
from newsmerge.lang.word_lists import load_entries


def _declare_words(name: str, section: str) -> "cached_property[frozenset[str]]":
    return cached_property(lambda _: build_word_set(load_entries(name, section)))


def _declare_phrases(name: str, section: str) -> "cached_property[PhraseMatcher]":
    return cached_property(lambda _: PhraseMatcher(load_entries(name, section)))


class LayoutLexicon:
    """Each attribute is one section of a word list, loaded on first access.

    Segmentation does not depend on aliases or vectors, so one instance serves every `Language`.
    """

    page_controls = _declare_phrases("boilerplate_phrases", "page controls")
    highlight_markers = _declare_phrases("boilerplate_phrases", "highlight markers")
    link_markers = _declare_phrases("boilerplate_phrases", "link markers")
    link_block_markers = _declare_phrases("boilerplate_phrases", "link block markers")
    footer_markers = _declare_phrases("boilerplate_phrases", "footer markers")
    disclaimer_phrases = _declare_phrases("boilerplate_phrases", "disclaimer phrases")
    read_more_phrases = _declare_phrases("boilerplate_phrases", "read more phrases")
    lead_in_phrases = _declare_phrases("boilerplate_phrases", "lead in phrases")
    training_seeds = _declare_phrases("boilerplate_phrases", "training seeds")
    end_markers = _declare_phrases("boilerplate_phrases", "end markers")
    credit_words = _declare_words("boilerplate_phrases", "credit words")
    image_words = _declare_words("boilerplate_phrases", "image words")
    image_qualifiers = _declare_words("boilerplate_phrases", "image qualifiers")
    media_topics = _declare_words("boilerplate_phrases", "media topics")
    advice_words = _declare_words("boilerplate_phrases", "advice words")
    byline_labels = _declare_words("boilerplate_phrases", "byline labels")
    agency_abbreviations = _declare_phrases("boilerplate_phrases", "agency abbreviations")
    timestamp_labels = _declare_words("boilerplate_phrases", "timestamp labels")
    time_suffixes = _declare_words("boilerplate_phrases", "time suffixes")
    speech_cues = _declare_words("boilerplate_phrases", "speech cues")
    category_words = _declare_words("title_labels", "category words")
    outlet_suffixes = _declare_words("title_labels", "outlet suffixes")
    heading_endings = _declare_words("heading_cues", "heading endings")
    sentence_openings = _declare_phrases("heading_cues", "sentence openings")
    clause_introducers = _declare_words("heading_cues", "clause introducers")
    source_cues = _declare_words("heading_cues", "source cues")
    question_words = _declare_words("heading_cues", "question words")
    teaser_openers = _declare_words("heading_cues", "teaser openers")
    headline_cues = _declare_words("heading_cues", "headline cues")
    list_introducers = _declare_words("heading_cues", "list introducers")
    abbreviations = _declare_words("sentence_boundaries", "abbreviations")
    initials = _declare_words("sentence_boundaries", "initials")
    monosyllabic_endings = _declare_words("sentence_boundaries", "monosyllabic endings")
    sentence_starters = _declare_words("sentence_boundaries", "sentence starters")
    continuations = _declare_words("sentence_boundaries", "continuations")
    line_continuations = _declare_words("sentence_boundaries", "line continuations")
    domain_suffixes = _declare_words("sentence_boundaries", "domain suffixes")
    non_final_verbs = _declare_words("sentence_boundaries", "non final verbs")
    non_final_words = _declare_words("sentence_boundaries", "non final words")
    non_initial_words = _declare_words("sentence_boundaries", "non initial words")
    dangling_postpositions = _declare_words("sentence_boundaries", "dangling postpositions")
    drink_objects = _declare_words("sentence_boundaries", "drink objects")


LEXICON = LayoutLexicon()
