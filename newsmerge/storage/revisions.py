"""Decide what a new version changes in a stored article. No I/O."""

from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import NamedTuple

from newsmerge.model import AlternateText, Article
from newsmerge.nlp.publisher_notices import (
    ends_with_read_more,
    has_paywall_prompt,
    is_retraction_notice,
    iter_sentence_texts,
)
from newsmerge.storage.article_versions import (
    MAX_PAYWALL_LENGTH,
    ArticleVersion,
    RevisionSummary,
    StoredArticle,
    compute_overlap,
    extract_content_words,
    is_much_shorter,
    is_truncated,
    list_added_sentences,
    may_be_placeholder,
)

ONE_DAY = timedelta(days=1)
MAX_PAYWALL_COVERAGE = 0.8
"""A text with a new prompt is a paywall if it has at most this share of the full text's words."""
MAX_EXCERPT_LENGTH = 300


class RevisionPlan(NamedTuple):
    current: Article
    """The article's current version after the change."""
    archived: ArticleVersion | None = None
    """A version to add to the article's revisions."""


def find_differing_sentence(article: Article, other: Article) -> str:
    """Return the first sentence of `article` that `other` lacks, or else its headline."""
    other_text = " ".join(other.text.split())
    sentences = (text for text in iter_sentence_texts(article.text) if text not in other_text)
    return next(sentences, article.title or article.text)[:MAX_EXCERPT_LENGTH]


def plan_revision(stored: StoredArticle, incoming: ArticleVersion) -> RevisionPlan:
    """Return the state of `stored` after `incoming`, which is a version of it, has arrived."""
    new, old = incoming.article, stored.current.article
    if incoming.fingerprint == stored.current.fingerprint and (
        not old.title or new.title in (None, old.title)
    ):
        return _plan_metadata_update(stored, incoming)

    revisions = stored.revisions.get(incoming.fingerprint, set())
    is_known = RevisionSummary(new.title, new.published) in revisions or (
        not (new.title and new.published)
        and any(
            new.title in (None, revision.title) and new.published in (None, revision.published)
            for revision in revisions
        )
    )
    keep = RevisionPlan(old, None if is_known else incoming)
    supersede = RevisionPlan(_merge_metadata(new, old), stored.current)

    if _is_excerpt(incoming, stored.current):
        if _contradicts_full_text(incoming, stored.current) and not _is_older(stored, new):
            return keep if is_known else _mark_ambiguous(keep, new)
        return RevisionPlan(old)
    if _is_excerpt(stored.current, incoming) and not (is_known and is_truncated(new)):
        return supersede

    if not old.teaser and may_be_placeholder(incoming, stored.current):
        return keep if is_known else _mark_ambiguous(keep, new)
    if not is_known and may_be_placeholder(stored.current, incoming):
        return supersede

    if is_known and not _has_later_update(new, old):
        # With equal dates, a reverted correction looks the same as an old file read again.
        is_revertible = new.published == old.published and not is_truncated(new)
        return _mark_ambiguous(keep, new, is_revert=True) if is_revertible else keep
    if _is_older(stored, new):
        # A date that is days earlier may be a correction, and not a stale copy.
        is_redated = new.published and old.published and old.published - new.published > ONE_DAY
        return _mark_ambiguous(keep, new) if is_redated else keep
    if 2 * len(new.text) < len(old.text) and _is_prefix(new, old):
        # An outlet's cut looks the same as an unmarked summary, so only a later date decides.
        is_later = _is_later(new, old)
        if is_later or _has_later_update(new, old):
            return supersede if is_later else _mark_ambiguous(supersede, old)
        return _mark_ambiguous(keep, new)
    if is_much_shorter(incoming, stored.current) and not is_retraction_notice(new.text):
        return _plan_shortened_version(stored, incoming, keep, supersede)
    return supersede


def _plan_shortened_version(
    stored: StoredArticle, incoming: ArticleVersion, keep: RevisionPlan, supersede: RevisionPlan
) -> RevisionPlan:
    """Choose between an outlet's rewrite and an opening with an unknown notice, and flag it."""
    full = stored.current
    added_words = extract_content_words(" ".join(list_added_sentences(incoming, full)))
    if not added_words:
        return supersede
    if compute_overlap(added_words, full.text_words | full.title_words) or _is_later(
        incoming.article, full.article
    ):
        return _mark_ambiguous(supersede, full.article)
    return _mark_ambiguous(keep, incoming.article)


def _is_later(new: Article, old: Article) -> bool:
    return bool(new.published and old.published and new.published > old.published)


def _plan_metadata_update(stored: StoredArticle, incoming: ArticleVersion) -> RevisionPlan:
    """Handle a version with the current text and headline."""
    new, old = incoming.article, stored.current.article
    merged = replace(
        _merge_metadata(old, new),
        source=old.source or new.source,
        url=old.url or new.url,
        teaser=old.teaser and new.teaser,
        # The current wording arrived last again, as when a whole file is read twice.
        alternate=None if old.alternate and old.alternate.reason == "reverted" else old.alternate,
    )
    if not (new.published and old.published) or new.published == old.published:
        return RevisionPlan(merged)
    revisions = stored.revisions.get(incoming.fingerprint, set())
    is_known = any(revision.published == new.published for revision in revisions)
    is_less_precise = _is_date_only(new.published) and (
        timedelta() <= old.published - new.published < ONE_DAY
    )
    if is_less_precise or (is_known and not _has_later_update(new, old)):
        return RevisionPlan(merged)
    return RevisionPlan(replace(merged, published=new.published), stored.current)


def _merge_metadata(article: Article, other: Article) -> Article:
    """Return `article` with missing fields taken from `other`, whose outlet and URL stay."""
    return replace(
        article,
        title=article.title or other.title,
        source=other.source or article.source,
        url=other.url or article.url,
        published=article.published or other.published,
        category=article.category or other.category,
        guid=article.guid or other.guid,
        updated=max(filter(None, (article.updated, other.updated)), default=None),
        alternate=None,
    )


def _mark_ambiguous(plan: RevisionPlan, other: Article, is_revert: bool = False) -> RevisionPlan:
    if is_revert and plan.current.alternate:
        return plan
    excerpt = find_differing_sentence(other, plan.current)
    alternate = AlternateText(excerpt, "reverted" if is_revert else "other_version")
    return plan._replace(current=replace(plan.current, alternate=alternate))


def _is_date_only(timestamp: datetime) -> bool:
    return timestamp.time() == time.min


def _has_later_update(new: Article, old: Article) -> bool:
    """Return True if `new` was edited after every known time of `old`."""
    known_times = filter(None, (old.updated, old.published))
    return new.updated is not None and all(new.updated > timestamp for timestamp in known_times)


def _is_older(stored: StoredArticle, new: Article) -> bool:
    old = stored.current.article
    if _has_later_update(new, old):
        return False
    if not (new.published and old.published) or new.published == old.published:
        return bool(new.updated and old.updated and new.updated < old.updated)
    # The current text may have arrived with several times. The latest one within a day counts.
    revisions = stored.revisions.get(stored.current.fingerprint, set())
    times = [old.published, *filter(None, (revision.published for revision in revisions))]
    latest = max(timestamp for timestamp in times if timestamp - old.published < ONE_DAY)
    if _is_date_only(new.published):
        return new.published + ONE_DAY <= latest
    return new.published < latest


def _is_prefix(article: Article, other: Article) -> bool:
    opening = " ".join(article.text.split()).rstrip(".…[] ")
    return " ".join(other.text.split()).startswith(opening)


def _is_excerpt(version: ArticleVersion, full: ArticleVersion) -> bool:
    """Return True if `version` is a summary, a truncation or a paywall of the full text."""
    article, full_article = version.article, full.article
    if full_article.teaser and not article.teaser:
        # Even a summary is better than a paywall that has none of the article.
        overlap = compute_overlap(version.text_words, full.text_words | full.title_words)
        return overlap < 0.3 and has_paywall_prompt(article.text)
    if article.teaser:
        return not full_article.teaser
    if len(article.text) < len(full_article.text):
        if is_truncated(article) and not is_truncated(full_article):
            return True
        if ends_with_read_more(article.text) and not ends_with_read_more(full_article.text):
            return True
        next_character = full_article.text[len(article.text) :][:1]
        is_cut_in_sentence = article.text.rstrip()[-1:] not in "।.?!|\"'”’)"
        if is_cut_in_sentence and next_character != "\n" and _is_prefix(article, full_article):
            return True
    coverage = len(version.text_words & full.text_words) / (len(full.text_words) or 1)
    return (
        coverage <= MAX_PAYWALL_COVERAGE
        and _has_new_prompt(article, full_article)
        and len(article.text) < max(len(full_article.text), MAX_PAYWALL_LENGTH)
    )


def _has_new_prompt(article: Article, other: Article) -> bool:
    other_text = " ".join(other.text.split())
    sentences = (text for text in iter_sentence_texts(article.text) if text not in other_text)
    return any(map(has_paywall_prompt, sentences))


def _contradicts_full_text(excerpt: ArticleVersion, full: ArticleVersion) -> bool:
    """Return True if the excerpt's first sentence is an edited sentence of the full text."""
    sentence = next(iter_sentence_texts(excerpt.article.text), "")
    if is_truncated(excerpt.article) and sentence.endswith(("…", "...", "]")):
        sentence = sentence.rpartition(" ")[0]
    words = extract_content_words(sentence)
    new_words = words - full.text_words - full.title_words
    if excerpt.article.teaser:
        # A summary is free to paraphrase, but not to change a number.
        new_words = frozenset(filter(str.isdigit, new_words))
    return bool(new_words) and compute_overlap(words, full.text_words) >= 0.6
