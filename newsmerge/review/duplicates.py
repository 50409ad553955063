"""A story's duplicate articles, wire copies and repeated sentences, as groups with scores."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Literal, get_args

from newsmerge.model import Article
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.layout.segmentation import BoilerplateRules, segment_article
from newsmerge.nlp.layout.segments import SegmentKind
from newsmerge.similarity.scorer import MAX_SENTENCE_WORDS
from newsmerge.summarization.full_merge import MergeResult, SentenceStatus
from newsmerge.summarization.syndication import find_sources

DuplicateKind = Literal["article", "wire", "sentence"]
DUPLICATE_KINDS: tuple[DuplicateKind, ...] = get_args(DuplicateKind)

_MIN_SHARED_SHINGLE_RATIO = 0.9
_SHINGLE_LENGTH = 4
_MAX_COMPARED_GROUPS = 3
_FALLBACK_TITLE_WORDS = 12
_IGNORED_KINDS = (SegmentKind.BOILERPLATE, SegmentKind.HEADLINE)

Shingle = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class DuplicateMember:
    article: int
    source: str | None
    published: datetime | None
    text: str
    """The sentence, or an article's headline."""
    score: float | None
    """None for the first of a group. For an article, the share of its shingles (runs of four
    words) that the first has; for a sentence, the score of the first covering it."""


@dataclass(frozen=True, slots=True)
class Duplicates:
    kind: DuplicateKind
    story: int
    members: list[DuplicateMember]
    """The earliest article, or the sentence that the digest keeps, comes first."""


def find_duplicate_articles(
    story_id: int, articles: Sequence[Article], rules: BoilerplateRules, kinds: Collection[str]
) -> Iterator[Duplicates]:
    """Yield the groups of the kinds "article" and "wire". `articles` are earliest first."""
    article_by_id = {article.id: article for article in articles}

    @cache
    def get_shingles(article_id: int) -> set[Shingle]:
        return _build_shingles(article_by_id[article_id], rules)

    def build_group(kind: DuplicateKind, article_ids: list[int]) -> Duplicates:
        first_id, *copy_ids = article_ids
        members = [_build_article_member(article_by_id[first_id], None)]
        for copy_id in copy_ids:
            shingles = get_shingles(copy_id)
            score = len(shingles & get_shingles(first_id)) / (len(shingles) or 1)
            members.append(_build_article_member(article_by_id[copy_id], score))
        return Duplicates(kind, story_id, members)

    if "article" in kinds:
        groups = _group_equal_texts({key: get_shingles(key) for key in article_by_id})
        yield from (build_group("article", article_ids) for article_ids in groups)
    if "wire" in kinds:
        yield from (build_group("wire", ids) for ids in find_sources(articles).copies)


def _build_shingles(article: Article, rules: BoilerplateRules) -> set[Shingle]:
    segments = [s for s in segment_article(article, rules) if s.kind not in _IGNORED_KINDS]
    words = [word for segment in segments for word in segment.words]
    if len(words) < _SHINGLE_LENGTH:
        return {tuple(words)} if words else set()
    return set(zip(*(words[offset:] for offset in range(_SHINGLE_LENGTH)), strict=False))


def _group_equal_texts(shingles_by_id: Mapping[int, set[Shingle]]) -> list[list[int]]:
    """Return the groups of article ids that share nearly all their shingles."""
    groups: dict[int, list[int]] = {}
    first_group: dict[Shingle, int] = {}
    last_group: dict[Shingle, int] = {}
    for article_id, shingles in shingles_by_id.items():
        votes = Counter(
            group_by_shingle[shingle]
            for group_by_shingle in (first_group, last_group)
            for shingle in shingles
            if shingle in group_by_shingle
        )
        for group_id in sorted(votes, key=lambda key: (-votes[key], key))[:_MAX_COMPARED_GROUPS]:
            group_shingles = shingles_by_id[group_id]
            min_count = _MIN_SHARED_SHINGLE_RATIO * max(len(shingles), len(group_shingles))
            if len(shingles & group_shingles) >= min_count:
                groups[group_id].append(article_id)
                break
        else:
            groups[article_id] = [article_id]
            last_group.update(dict.fromkeys(shingles, article_id))
            first_group.update(dict.fromkeys(shingles.difference(first_group), article_id))
    return [group for group in groups.values() if len(group) > 1]


def _build_article_member(article: Article, score: float | None) -> DuplicateMember:
    words = article.text.split(maxsplit=_FALLBACK_TITLE_WORDS)[:_FALLBACK_TITLE_WORDS]
    title = article.title or " ".join(words)
    return DuplicateMember(article.id, article.source, article.published, title, score)


def find_duplicate_sentences(story_id: int, merge: MergeResult) -> Iterator[Duplicates]:
    """Yield each kept sentence that replaces others, with those."""
    groups: defaultdict[AnnotatedSentence, list[AnnotatedSentence]] = defaultdict(list)
    for decision in merge.decisions:
        if decision.status in (SentenceStatus.REDUNDANT, SentenceStatus.SWAPPED):
            groups[decision.replaced_by[0]].append(decision.sentence)
    for kept in sorted(groups, key=lambda sentence: sentence.index):
        pairs = [(_truncate_text(kept), _truncate_text(repeat)) for repeat in groups[kept]]
        scores = merge.analysis.scorer.score_pairs(pairs).a_covers_b.tolist()
        repeats = map(_build_sentence_member, groups[kept], scores)
        yield Duplicates("sentence", story_id, [_build_sentence_member(kept, None), *repeats])


def _build_sentence_member(sentence: AnnotatedSentence, score: float | None) -> DuplicateMember:
    article = sentence.article
    return DuplicateMember(article.id, article.source, article.published, sentence.text, score)


def _truncate_text(sentence: AnnotatedSentence) -> str:
    is_too_long = len(sentence.words) > MAX_SENTENCE_WORDS
    return " ".join(sentence.words[: MAX_SENTENCE_WORDS // 2]) if is_too_long else sentence.text
