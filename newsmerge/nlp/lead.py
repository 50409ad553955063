"""The part of an article that identifies its story: headline, first sentences and URL path."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cache
from itertools import chain, islice, pairwise

from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.grammar import HINDI_LETTER
from newsmerge.lang.hi.morphology import stem_word
from newsmerge.lang.hi.tokenizer import build_word_set, normalize_text, tokenize_words
from newsmerge.lang.hi.translation import split_url_path, translate_words
from newsmerge.lang.hi.transliteration import get_phonetic_key
from newsmerge.lang.word_lists import load_entries
from newsmerge.model import Article
from newsmerge.nlp.gazetteer import Location, find_locations, list_districts
from newsmerge.nlp.layout.segmentation import BoilerplateRules, Segment, segment_article
from newsmerge.nlp.layout.titles import clean_title

LEAD_WORD_COUNT = 60

_MAX_CHARACTERS = 1500
_MAX_FORECAST_CHARACTERS = 700
_MAX_BODY_WORDS = 300
_MAX_TITLE_WORDS = 40
_UNTITLED_HEADLINE_WORDS = 15
_MAX_DATELINE_WORDS = 5
_MIN_SLUG_WORDS = 4
_MIN_PHONETIC_KEY_LENGTH = 3
_NEWS_KINDS = frozenset({"body", "item", "heading", "fragment"})


@cache
def get_word_class(section: str, list_name: str = "routine_reports") -> frozenset[str]:
    """Return the tokens of one section of a word list."""
    return build_word_set(load_entries(list_name, section))


def get_stop_words() -> frozenset[str]:
    return get_word_class("", "story_stop_words")


@dataclass(slots=True)
class ArticleLead:
    """Normalised words and locations from the beginning of an article."""

    title: list[str]
    headline: list[str]
    """The title with any label before it, such as "Gold Rate"; if untitled, the first words."""
    body: list[str]
    english: list[str]
    """The words of the URL slug, and of an English summary under a Hindi headline."""
    categories: list[str]
    """The words of the feed's category, the title's label and the URL's directories."""
    title_locations: list[Location]
    lead_locations: list[Location]
    later_locations: list[Location]
    has_only_dateline: bool
    """The lead names no location, so `lead_locations` come from the dateline or the URL."""
    is_hindi: bool
    timestamp: datetime | None
    """In the desk's zone."""
    source: str

    @property
    def lead(self) -> list[str]:
        return self.body[:LEAD_WORD_COUNT]

    def find_locality(self) -> list[str]:
        """Return candidate names of a village or small town, most reliable first.

        These are X of "X गांव" in the lead, and a title word that precedes "में" and recurs.
        """
        title, lead = self.title, self.lead
        locative = get_word_class("locative", "lead_cues")
        locality_nouns = get_word_class("locality", "lead_cues")
        located = {a for words in (title, lead) for a, b in pairwise(words) if b in locative}
        located.intersection_update(self.body)
        names = [a for a, b in pairwise(lead) if b in locality_nouns]
        stop_words = get_stop_words()
        return [w for w in [*names, *filter(located.__contains__, title)] if w not in stop_words]


def extract_lead(article: Article, rules: BoilerplateRules, zone: tzinfo) -> ArticleLead:
    raw_title = " ".join((article.title or "")[:_MAX_CHARACTERS].split())
    headline = clean_title(raw_title, article.source)
    label = tokenize_words(raw_title[: max(raw_title.find(headline), 0)])
    title = tokenize_words(headline)[:_MAX_TITLE_WORDS]
    segments = segment_article(article, rules, _get_character_limit(label + title))
    news = [segment for segment in segments if segment.kind in _NEWS_KINDS]
    foreign = [] if news else [segment for segment in segments if segment.kind == "foreign"]
    if not news and not _is_hindi(title):
        news, foreign = foreign, []
    if not news and not title:
        news = segments
    body, summary = _join_words(news), _join_words(foreign)[:LEAD_WORD_COUNT]
    if _is_hindi(title) and not _is_hindi(body):
        body, summary = [], summary or body[:LEAD_WORD_COUNT]
    path = split_url_path(article.url)
    slug = [word for words in path if len(words) >= _MIN_SLUG_WORDS for word in words]
    directories = [word for words in path if len(words) < _MIN_SLUG_WORDS for word in words]
    if not _load_round_up_bigrams().isdisjoint(pairwise(label + title)):
        # A bulletin would bring its other events into any story, so it gets nothing to match.
        label, title, body, slug, summary = [], [], [], [], []
    elif _is_title_unrelated(title, body):
        label, title, slug = [], [], []
    dateline = _find_dateline_locations(segments, news[0]) if news else []
    lead_locations = find_locations(body[:LEAD_WORD_COUNT])
    return ArticleLead(
        title=title,
        headline=label + title or body[:_UNTITLED_HEADLINE_WORDS],
        body=body,
        english=slug[:_MAX_TITLE_WORDS] + summary,
        categories=tokenize_words((article.category or "")[:200]) + label + directories,
        title_locations=find_locations(title) or _find_label_locations(label, dateline),
        lead_locations=lead_locations or dateline or _find_districts(directories + slug[:1]),
        later_locations=find_locations(body[LEAD_WORD_COUNT:]),
        has_only_dateline=not lead_locations,
        is_hindi=_is_hindi(body[:LEAD_WORD_COUNT] or title),
        timestamp=article.published and article.published.astimezone(zone),
        source=article.source or "",
    )


def _join_words(segments: list[Segment]) -> list[str]:
    words = chain.from_iterable(segment.words for segment in segments)
    return list(islice(words, _MAX_BODY_WORDS))


@cache
def _load_round_up_bigrams() -> frozenset[tuple[str, ...]]:
    return frozenset(
        tuple(tokenize_words(entry)) for entry in load_entries("lead_cues", "round-up")
    )


def _is_title_unrelated(title: list[str], body: list[str]) -> bool:
    """Return True if a page came with another article's text, which a digest would print."""
    if len(body) < LEAD_WORD_COUNT or not _is_hindi(title):
        return False
    weather_words, stop_words = get_word_class("weather"), get_stop_words()
    if not weather_words.isdisjoint(title) and len(weather_words.intersection(body)) > 1:
        return False
    stems = {stem_word(word) for word in title if word not in stop_words and not word.isascii()}
    # The lead nearly always decides, and is cheaper to test than the body.
    return len(stems) > 4 and all(
        4 * len(stems.intersection(map(stem_word, words))) < len(stems)
        for words in (body[:LEAD_WORD_COUNT], body)
    )


def _find_dateline_locations(segments: list[Segment], first: Segment) -> list[Location]:
    """Return the locations in the prefix of `first`, or in short segments of its paragraph."""
    words = [
        word
        for segment in segments
        if segment.paragraph == first.paragraph
        and segment.start < first.start
        and len(segment.words) <= _MAX_DATELINE_WORDS
        for word in segment.words
    ]
    return find_locations(words + tokenize_words(first.prefix))


@cache
def _load_districts_by_phonetic_key() -> dict[str, list[Location]]:
    districts: dict[str, list[Location]] = {}
    for district in list_districts():
        key = get_phonetic_key(normalize_text(district.name).replace(" ", ""))
        if len(key) >= _MIN_PHONETIC_KEY_LENGTH:
            districts.setdefault(key, []).append(district)
    return districts


def _find_label_locations(label: list[str], dateline: list[Location]) -> list[Location]:
    """Return the locations in a title's `label`. The dateline confirms a short Latin name."""
    keys = set(map(get_phonetic_key, label))
    confirmed = [loc for loc in dateline if get_phonetic_key(normalize_text(loc.name)) in keys]
    return find_locations(label) or confirmed or _find_districts(label)


def _find_districts(latin_words: list[str]) -> list[Location]:
    """Return the first district that is named in Latin script, as in "Jind News"."""
    for word in filter(str.isascii, latin_words):
        if translations := translate_words([word]):
            locations = find_locations(translations[:1])
        else:
            locations = _load_districts_by_phonetic_key().get(get_phonetic_key(word), [])
        if len(locations) == 1 and locations[0].kind == "district":
            return locations
    return []


def _get_character_limit(headline: list[str]) -> int:
    """Return how much text to read. A weather report states its region and day at once."""
    is_weather, is_forecast, is_event = (
        not get_word_class(name).isdisjoint(headline) for name in ("weather", "forecast", "event")
    )
    is_routine = is_weather and is_forecast and not is_event
    return _MAX_FORECAST_CHARACTERS if is_routine else _MAX_CHARACTERS


def _is_hindi(words: list[str]) -> bool:
    return 3 * sum(map(_is_hindi_word, words)) > len(words)


@memoize
def _is_hindi_word(word: str) -> bool:
    return bool(HINDI_LETTER.match(word))
