"""The pipeline from one story's articles to its `Story`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

from newsmerge.blas import limit_blas_threads
from newsmerge.model import Article, Rulings, Story
from newsmerge.summarization.analysis import NO_RULINGS, StoryAnalysis, analyze_story
from newsmerge.summarization.assembly import build_checks, build_conflicts, build_sentences
from newsmerge.summarization.brief.scoring import SentenceScores
from newsmerge.summarization.brief.selector import select_brief
from newsmerge.summarization.choices import resolve_chosen_brief, resolve_chosen_headline
from newsmerge.summarization.full_merge import MergeResult, merge_sentences
from newsmerge.summarization.headline import choose_full_merge_title
from newsmerge.summarization.options import MergeOptions
from newsmerge.summarization.overrides import Paragraphs, apply_layout_overrides
from newsmerge.summarization.support import find_support

__all__ = ["MergeOptions", "build_story", "merge_story"]


def merge_story(
    articles: Sequence[Article],
    options: MergeOptions,
    rulings: Rulings = NO_RULINGS,
    published_sentences: Collection[str] = (),
    story_id: int = 1,
) -> Story:
    """Merge the `articles` of one story into a full text or a brief.

    Args:
        articles: The story's articles, with distinct ids, in any order.
        options: The word limit, time zone, scorer and boilerplate rules.
        rulings: The editor's decisions on this story.
        published_sentences: The texts of earlier editions. What they state is left out.
        story_id: The id of the result.
    """
    with limit_blas_threads():
        analysis = analyze_story(articles, options, rulings, published_sentences)
        merge = merge_sentences(analysis) if options.needs_full_merge else None
        return build_story(analysis, merge, story_id)


def build_story(
    analysis: StoryAnalysis,
    merge: MergeResult | None,
    story_id: int,
    scores: SentenceScores | None = None,
) -> Story:
    """Select the brief, if there is a word limit, and the headline, and assemble the `Story`."""
    word_limit = analysis.options.words
    paragraphs: Paragraphs = []
    full = None
    if merge is not None:
        paragraphs = merge.paragraphs
        full = build_sentences(analysis, paragraphs, merge.support, merge.substitutes)
    sentences = full or []
    if word_limit is None:
        title = choose_full_merge_title(analysis, paragraphs[0] if paragraphs else [])
    else:
        chosen_brief = resolve_chosen_brief(analysis, word_limit)
        brief = chosen_brief or select_brief(analysis, word_limit, scores)
        title, substitutes = brief.title, analysis.find_substitutes(brief.sentences)
        paragraphs, _ = apply_layout_overrides(
            brief.paragraphs, analysis.overrides, substitutes, analysis.adds_nothing
        )
        support = find_support(analysis, list(chain(*paragraphs)))
        sentences = build_sentences(analysis, paragraphs, support, substitutes)
    withheld_titles = analysis.withheld_titles
    return Story(
        id=story_id,
        title=analysis.rulings.title or resolve_chosen_headline(analysis) or title,
        articles=[
            replace(a, title=None) if a.id in withheld_titles else a for a in analysis.articles
        ],
        sentences=sentences,
        conflicts=build_conflicts(analysis),
        full=None if word_limit is None else full,
        sources=analysis.source_count,
        copies=analysis.sources.copies,
        checks=build_checks(analysis, chain(*paragraphs), sentences),
        notes=list(analysis.rulings.notes),
    )
