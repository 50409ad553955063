"""The words and locations of an article that a query can match."""

import re
from collections import Counter
from functools import cached_property
from itertools import chain

from newsmerge.lang.base import Language
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.model import Article
from newsmerge.nlp.gazetteer import Location, find_locations, get_district
from newsmerge.nlp.layout.segmentation import BoilerplateRules, Segment, segment_article

_LEAD_SENTENCE_COUNT = 3
# A name before this word is read as a location, even if it is also a common word.
_DISTRICT_WORD = "जिला"


def join_tokens(text: str) -> str:
    """Return the tokens of `text`, with a space between them and at each end."""
    return f" {' '.join(tokenize_words(text))} "


def resolve_location(name: str, language: Language) -> Location | None:
    """Return the gazetteer entry of a typed name, which may use `_` or `-` for a space."""
    locations = find_locations(language.tokenize(f"{re.sub('[_-]', ' ', name)} {_DISTRICT_WORD}"))
    return locations[0] if len(locations) == 1 else None


class SearchableText:
    """An article's headline and news text. Link lines and other boilerplate are left out."""

    def __init__(self, article: Article, rules: BoilerplateRules) -> None:
        self.article = article
        self._rules = rules

    @cached_property
    def segments(self) -> list[Segment]:
        # A subheading's words recur in the body, unless it is a link to another article.
        segments = segment_article(self.article, self._rules)
        news = [segment for segment in segments if segment.kind not in ("furniture", "heading")]
        return news or [segment for segment in segments if segment.kind == "heading"]

    @cached_property
    def _token_lists(self) -> list[list[str]]:
        sentences = (tokenize_words(segment.prefix) + segment.words for segment in self.segments)
        return [tokenize_words(self.article.title or ""), *sentences]

    @cached_property
    def token_string(self) -> str:
        """All tokens, separated so that no phrase matches across two sentences."""
        return "\n".join(f" {' '.join(tokens)} " for tokens in self._token_lists)

    @cached_property
    def _locations(self) -> set[Location]:
        """The locations of the URL path, headline and lead, and the most frequent one."""
        by_sentence = [find_locations(tokens) for tokens in self._token_lists]
        counts = Counter(location for locations in by_sentence for location in locations)
        path = re.sub(r"\W", " ", (self.article.url or "").split("/", 3)[-1])
        return {
            *find_locations(tokenize_words(path)),
            *chain.from_iterable(by_sentence[: _LEAD_SENTENCE_COUNT + 1]),
            *(location for location, _ in counts.most_common(1)),
        }

    @cached_property
    def regions(self) -> set[str]:
        return {location.region for location in self._locations}

    @cached_property
    def districts(self) -> set[str]:
        return set(map(get_district, self._locations))
