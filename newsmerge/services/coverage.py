"""Build the coverage report of stored stories."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

from newsmerge.coverage_report import CoverageReport, StoryCoverage, find_first_article
from newsmerge.model import Article
from newsmerge.period import get_local_day
from newsmerge.services.day_range import resolve_period
from newsmerge.services.overrides import RulingsLoader
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.settings import Settings
from newsmerge.services.story_merging import choose_listed_title
from newsmerge.services.story_selection import filter_stories, iter_story_batches, load_contexts
from newsmerge.settings import StoryFilter
from newsmerge.storage.database import Storage
from newsmerge.storage.story_membership import find_memberships, get_memberships
from newsmerge.storage.storylines import get_storyline_members, resolve_storyline_id
from newsmerge.summarization.syndication import find_sources

_DEFAULT_DAY_COUNT = 7


def build_coverage_report(
    storage: Storage, settings: Settings, story_filter: StoryFilter, storyline_id: int | None
) -> CoverageReport:
    cluster_pending_articles(storage, settings)
    zone = settings.zone
    period_filter = story_filter if storyline_id is None else replace(story_filter, all=True)
    period = resolve_period(storage, settings, period_filter, _DEFAULT_DAY_COUNT)
    timestamps = period.get_timestamps(zone)
    with storage.read() as connection:
        if storyline_id is None:
            selected = find_memberships(connection, timestamps)
        else:
            storyline_id = resolve_storyline_id(connection, storyline_id)
            story_ids = get_storyline_members(connection, [storyline_id]).get(storyline_id, [])
            members = get_memberships(connection, story_ids)
            selected = [s for s in members if any(map(timestamps.__contains__, s.timestamps))]
    selected = filter_stories(storage, settings, selected, story_filter)
    # An outlet that had a story before the period neither missed it nor came late.
    with storage.read() as connection:
        stories = get_memberships(connection, [story.id for story in selected])
    contexts, rulings_loader = load_contexts(storage, stories), RulingsLoader(storage)
    rows = []
    for batch in iter_story_batches(storage, stories):
        rulings = rulings_loader.load({story.id: articles for story, articles in batch})
        for story, articles in batch:
            outlets = list(dict.fromkeys(filter(None, story.outlets)))
            first = find_first_article(articles, zone) if len(outlets) > 1 else None
            rows.append(
                StoryCoverage(
                    id=story.id,
                    title=choose_listed_title(storage, settings, story.id, articles, rulings),
                    outlets=outlets,
                    first_outlet=first.source if first else None,
                    published=articles[0].published and articles[0].published.astimezone(zone),
                    article_days=[
                        (outlet, get_local_day(timestamp, zone))
                        for outlet, timestamp in zip(story.outlets, story.timestamps, strict=True)
                        if timestamp in timestamps
                    ],
                    copies=_list_copies(articles, zone),
                    is_routine=contexts[story.id].routine is not None,
                )
            )
    rows.sort(key=lambda row: (-len(row.outlets), -len(row.article_days), row.id))
    return CoverageReport(rows[: story_filter.top])


def _list_copies(articles: Sequence[Article], zone: tzinfo) -> list[tuple[str, str]]:
    """Return (later outlet, earliest outlet) for each shared text whose order is known."""
    by_id = {article.id: article for article in articles}
    copies = []
    for group in find_sources(articles).copies:
        members = [by_id[article_id] for article_id in group]
        if (first := find_first_article(members, zone)) and first.source:
            outlets = dict.fromkeys(member.source for member in members)
            copies += [(name, first.source) for name in outlets if name and name != first.source]
    return copies
