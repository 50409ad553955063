"""Counting independent sources. A wire text is one source, however many outlets carry it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from newsmerge.model import Article
from newsmerge.nlp.wire_text import find_agency, list_opening_shingles

_MIN_SHARED_SHINGLE_RATIO = 0.5
_MIN_SHARED_SHINGLE_COUNT = 12


@dataclass(frozen=True, slots=True)
class IndependentSources:
    copies: list[list[int]]
    """Groups of article ids, from more than one outlet, that carry one wire text."""
    source_by_article: dict[int, Hashable]
    """For each article id, a key of its wire text or else of its outlet."""
    outlet_by_article: dict[int, Hashable]

    def count(self, article_ids: Iterable[int]) -> int:
        """Return the number of independent sources among `article_ids`."""
        ids = list(article_ids)
        return min(
            len({self.source_by_article[article_id] for article_id in ids}),
            len({self.outlet_by_article[article_id] for article_id in ids}),
        )


def find_sources(articles: Sequence[Article]) -> IndependentSources:
    """Group the `articles` that share their opening words or name the same agency."""
    outlets: dict[int, Hashable] = {
        article.id: article.source or article.id for article in articles
    }
    if len(set(outlets.values())) < 2:
        return IndependentSources([], outlets, outlets)
    # A group is identified by the id of its first article.
    group_by_shingle: dict[tuple[str, ...], int] = {}
    group_by_agency: dict[str, int] = {}
    groups: dict[int, list[int]] = {}
    for article in articles:
        shingles = list_opening_shingles(article.text)
        shared_counts = Counter(map(group_by_shingle.get, shingles))
        del shared_counts[None]
        group = article.id
        min_count = max(_MIN_SHARED_SHINGLE_RATIO * len(shingles), _MIN_SHARED_SHINGLE_COUNT)
        for nearest, count in shared_counts.most_common(1):
            if nearest is not None and count >= min_count:
                group = nearest
        if agency := find_agency(article.text):
            group = group_by_agency.setdefault(agency, group)
        groups.setdefault(group, []).append(article.id)
        for shingle in shingles:
            group_by_shingle.setdefault(shingle, group)
    copies = [ids for ids in groups.values() if len({outlets[key] for key in ids}) > 1]
    wire_keys = {article_id: ("wire", ids[0]) for ids in copies for article_id in ids}
    return IndependentSources(copies, {**outlets, **wire_keys}, outlets)


def count_sources(articles: Sequence[Article]) -> int:
    """Return the number of independent sources: an outlet counts once, and so does a wire text."""
    return find_sources(articles).count(article.id for article in articles)
