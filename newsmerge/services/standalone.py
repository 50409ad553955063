"""Merge articles and compare sentences without storing anything."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from newsmerge.errors import InputError
from newsmerge.model import Article, Refusal, Story
from newsmerge.services.settings import Settings
from newsmerge.settings import MergeArguments, ScorerArguments, validate_arguments
from newsmerge.type_checks import check_argument_types

if TYPE_CHECKING:
    from newsmerge.services.inputs import Inputs
    from newsmerge.similarity.scorer import Comparison


def merge_articles(
    settings: Settings,
    items: Iterable[Article | Refusal],
    on_refusal: Callable[[Refusal], None] | None,
    options: MergeArguments,
    resolve_outlets: Callable[[list[Article]], list[Article]] | None = None,
) -> Story:
    """Merge `items` into one story. Without `on_refusal`, a refusal raises InputError."""
    from newsmerge.clustering.profiles import classify_section
    from newsmerge.summarization.pipeline import merge_story

    validate_arguments(options, MergeArguments)
    merge_options = settings.build_merge_options(options)
    articles: list[Article] = []
    for item in items:
        if isinstance(item, Article):
            articles.append(replace(item, id=len(articles) + 1))
        elif on_refusal:
            on_refusal(item)
        else:
            raise InputError(str(item))
    if not articles:
        raise InputError("There is no article to merge.")
    if resolve_outlets:
        articles = resolve_outlets(articles)
    story = merge_story(articles, merge_options)
    story.section = classify_section(articles)
    return story


@check_argument_types
def merge(articles: Inputs, *, zone: str | None = None, **options: Unpack[MergeArguments]) -> Story:
    """Merge articles, records or files into one story, with the default settings.

    Args:
        articles: A path, an `Article`, a dict with `text`, or an iterable of these.
        zone: The time zone of timestamps that have no offset.
        options: `words` for a brief instead of the full merge, and the scorer options.

    Raises:
        InputError: An input cannot be read, or there is no article.
        UsageError: An argument is unknown or invalid.
    """
    from newsmerge.services.inputs import read_inputs

    settings = Settings(zone=zone)
    return merge_articles(settings, read_inputs(articles, settings.zone), None, options)


@check_argument_types
def compare(a: str, b: str, *, lang: str = "hi", **options: Unpack[ScorerArguments]) -> Comparison:
    """Return the similarity of sentences `a` and `b`, and whether either covers the other.

    Args:
        lang: "hi" or "ar".
        options: The scorer options, such as `method` and `threshold`.

    Raises:
        UsageError: An argument is unknown or invalid.
    """
    from newsmerge.similarity.scorer import load_scorer

    validate_arguments(options, ScorerArguments)
    settings = Settings().get_scorer_settings(lang=lang, **options)
    return load_scorer(settings).compare_pairs([(a, b)])[0]
