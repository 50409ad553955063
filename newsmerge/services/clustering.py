"""Assign stored articles to stories, and those stories to storylines."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from functools import partial
from itertools import groupby

from sqlalchemy import Connection

from newsmerge.clustering import PROFILE_VERSION
from newsmerge.clustering.assignment import assign_story_labels, find_outlier_rows
from newsmerge.clustering.candidate_index import CandidateIndex
from newsmerge.clustering.models import load_clustering_model
from newsmerge.clustering.profiles import build_article_profiles
from newsmerge.clustering.story_ids import StoryIdMap
from newsmerge.errors import UsageError
from newsmerge.model import Article
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.parallel import map_batches
from newsmerge.services import storyline_linking
from newsmerge.services.overrides import get_locked_groups
from newsmerge.services.storyline_linking import load_window
from newsmerge.storage import stories as stored
from newsmerge.storage.articles import load_articles
from newsmerge.storage.database import Storage
from newsmerge.storage.stories import ArticleReference, ClusteredArticle

_PROFILE_BATCH_SIZE = 200
_MAX_DAY_BATCH_SIZE = 10_000
"""Whole days are clustered together until they contain this many articles."""


@dataclass(frozen=True, slots=True)
class Reclustered:
    articles: int
    stories: int
    moved: int
    """Articles whose story id changed."""
    started: int
    merged: int
    """Ids that now redirect to another story."""


def assign_pending_articles(
    storage: Storage,
    zone: tzinfo,
    rules: BoilerplateRules,
    jobs: int | None,
    on_progress: Callable[[], None] | None = None,
) -> None:
    """Cluster every new or revised article. Each batch of days is one transaction."""
    while True:
        with storage.read() as connection:
            pending = stored.get_pending_articles(connection)
        if not pending:
            return
        for batch in _iter_day_batches(pending):
            profiles = _compute_profiles(storage, batch, zone, rules, jobs, on_progress)
            with storage.write() as connection:
                # An article that changed meanwhile is either clustered or pending again.
                if unchanged := stored.filter_unchanged(connection, batch):
                    _assign_batch(connection, unchanged, profiles, get_locked_groups(storage))


def rebuild_profiles(
    storage: Storage, zone: tzinfo, rules: BoilerplateRules, jobs: int | None
) -> None:
    """Replace the profiles of an earlier version, and link their stories into storylines.

    No article changes its story. An interrupted rebuild resumes after its last batch of days.
    """
    with storage.read() as connection:
        outdated = stored.get_outdated_articles(connection, PROFILE_VERSION)
    for batch in _iter_day_batches(outdated):
        profiles = _compute_profiles(storage, batch, zone, rules, jobs)
        with storage.write() as connection:
            batch = stored.filter_unchanged(connection, batch)
            stored.update_articles(connection, {a.id: {"profile": profiles[a.id]} for a in batch})
            storyline_linking.link_stored_articles(connection, batch)
    with storage.write() as connection:
        stored.set_profile_version(connection, PROFILE_VERSION)


def recluster_period(
    storage: Storage,
    zone: tzinfo,
    rules: BoilerplateRules,
    jobs: int | None,
    since: date | None = None,
    until: date | None = None,
) -> Reclustered:
    """Cluster the articles of a period again, in one transaction. Editor decisions are kept."""
    if since and until and since > until:
        raise UsageError(f"The period ends ({until}) before it begins ({since}).")
    assign_pending_articles(storage, zone, rules, jobs)
    with storage.read() as connection:
        period = stored.get_articles_in_period(connection, since, until)
    profiles = _compute_profiles(storage, period, zone, rules, jobs)
    with storage.write() as connection:
        period = stored.filter_unchanged(connection, period)
        period_ids = [article.id for article in period]
        former_storylines = storyline_linking.clear_storylines(connection, period_ids)
        locked = _apply_locked_groups(connection, get_locked_groups(storage))
        former = stored.get_story_ids(connection, [id_ for id_ in period_ids if id_ not in locked])
        stored.update_articles(connection, {id_: {"profile": profiles[id_]} for id_ in period_ids})
        id_map, remaining_ids = StoryIdMap(), set(former)
        for batch in _iter_day_batches(period):
            window = [row for row in load_window(connection, batch) if row.id not in remaining_ids]
            unassigned = {a.id: profiles[a.id] for a in batch if a.id in former}
            _cluster_window(id_map, window, unassigned, (), locked)
            remaining_ids -= unassigned.keys()
        new_story_count = _store_story_ids(connection, id_map, former)
        moved = {a: story for a, story in id_map.get_assignments().items() if story != former[a]}
        stored.update_articles(connection, {a: {"story_id": story} for a, story in moved.items()})
        storyline_linking.relink_articles(connection, _iter_day_batches(period), former_storylines)
        story_count = len(set(stored.get_story_ids(connection, period_ids).values()))
    merged_count = len(id_map.get_redirects())
    return Reclustered(len(period), story_count, len(moved), new_story_count, merged_count)


def _iter_day_batches(references: Iterable[ArticleReference]) -> Iterator[list[ArticleReference]]:
    batch: list[ArticleReference] = []
    for _, group in groupby(references, key=lambda article: (article.undated, article.day)):
        day_articles = list(group)
        if batch and len(batch) + len(day_articles) > _MAX_DAY_BATCH_SIZE:
            yield batch
            batch = []
        batch += day_articles
    if batch:
        yield batch


def _compute_profiles(
    storage: Storage,
    references: Sequence[ArticleReference],
    zone: tzinfo,
    rules: BoilerplateRules,
    jobs: int | None,
    on_progress: Callable[[], None] | None = None,
) -> dict[int, bytes]:
    def load_batch(start: int) -> list[Article]:
        with storage.read() as connection:
            ids = [article.id for article in references[start : start + _PROFILE_BATCH_SIZE]]
            return list(load_articles(connection, ids).values())

    build = partial(build_article_profiles, rules=rules, zone=zone, today=datetime.now(zone).date())
    batches = map(load_batch, range(0, len(references), _PROFILE_BATCH_SIZE))
    profiles: dict[int, bytes] = {}
    for result in map_batches(build, batches, jobs):
        profiles |= result
        if on_progress:
            on_progress()
    return profiles


def _assign_batch(
    connection: Connection,
    references: Sequence[ArticleReference],
    profiles: Mapping[int, bytes],
    locked_groups: Sequence[frozenset[int]],
) -> None:
    ids = [article.id for article in references]
    stored.restore_former_story_ids(connection, ids)
    locked = _apply_locked_groups(connection, locked_groups)
    former = stored.get_story_ids(connection, ids)
    window = [row for row in load_window(connection, references) if row.id not in former]
    revised = [
        ClusteredArticle(id_, story, profiles[id_]) for id_, story in former.items() if story
    ]
    outliers = _find_outliers([row for row in revised if row.id not in locked], window)
    retained = [row for row in revised if row.id not in outliers]
    unassigned = {id_: profiles[id_] for id_ in ids if id_ in outliers or not former[id_]}
    id_map = StoryIdMap()
    window += retained
    index = _cluster_window(id_map, window, unassigned, {row.id for row in retained}, locked)
    _store_story_ids(connection, id_map, {id_: former[id_] for id_ in unassigned})
    stored.update_articles(
        connection,
        {
            id_: {"story_id": id_map.get_story_id(id_, story or 0), "profile": profiles[id_]}
            for id_, story in former.items()
        },
    )
    stories = [id_map.get_story_id(row.id, row.story) for row in window]
    stories += [id_map.get_story_id(id_, 0) for id_ in unassigned]
    storyline_linking.link_stories(connection, index, stories, range(len(window), len(stories)))


def _find_outliers(
    revised: Sequence[ClusteredArticle], window: Sequence[ClusteredArticle]
) -> set[int]:
    """Return the ids of the `revised` articles that no longer match their story."""
    if not revised:
        return set()
    stories = {row.story for row in revised}
    rows = [*revised, *(row for row in window if row.story in stories)]
    index = CandidateIndex([row.profile for row in rows], load_clustering_model())
    outlier_rows = find_outlier_rows(index, [row.story for row in rows], len(revised))
    return {rows[row].id for row in outlier_rows}


def _cluster_window(
    id_map: StoryIdMap,
    window: Sequence[ClusteredArticle],
    unassigned: Mapping[int, bytes],
    revised_ids: Collection[int],
    locked: Mapping[int, int],
) -> CandidateIndex:
    """Record in `id_map` the story of each `unassigned` article, and the stories that merge.

    Return the index, whose rows are `window` followed by `unassigned`.
    """
    ids = [*(row.id for row in window), *unassigned]
    stories = [*(id_map.get_story_id(r.id, r.story) for r in window), *[None] * len(unassigned)]
    profiles = [*(row.profile for row in window), *unassigned.values()]
    index = CandidateIndex(profiles, load_clustering_model())
    new_rows = [row for row, id_ in enumerate(ids) if id_ in unassigned or id_ in revised_ids]
    locked_stories = set(map(id_map.resolve_id, locked.values()))
    labels = assign_story_labels(index, stories, new_rows, locked_stories)
    stories_by_label: defaultdict[int, set[int]] = defaultdict(set)
    articles_by_label: defaultdict[int, list[int]] = defaultdict(list)
    for article, story, label in zip(ids, stories, labels, strict=True):
        if story is None:
            articles_by_label[label].append(article)
        else:
            stories_by_label[label].add(story)
    for label in articles_by_label | stories_by_label:
        if label in articles_by_label or len(stories_by_label[label]) > 1:
            id_map.merge_stories(stories_by_label[label], articles_by_label[label])
    return index


def _store_story_ids(
    connection: Connection, id_map: StoryIdMap, former: Mapping[int, int | None]
) -> int:
    """Give every story in `id_map` a stored id, and return how many ids are new."""
    members = stored.get_article_ids_by_story(connection, set(filter(None, former.values())))
    emptied = {story: ids for story, ids in members.items() if all(id_ in former for id_ in ids)}
    id_map.reassign_empty_story_ids({id_: story for story, ids in emptied.items() for id_ in ids})
    provisional_ids = id_map.get_provisional_ids()
    new_ids = stored.create_stories(connection, len(provisional_ids))
    id_map.assign_ids(dict(zip(provisional_ids, new_ids, strict=True)))
    stored.redirect_stories(connection, id_map.get_redirects())
    return len(new_ids)


def _apply_locked_groups(
    connection: Connection, groups: Sequence[frozenset[int]]
) -> dict[int, int]:
    """Give each group that an editor fixed its own story. Return those articles' stories."""
    current = stored.get_story_ids(connection, frozenset().union(*groups))
    locked: dict[int, int] = {}
    used_stories: set[int | None] = {None}
    for articles in filter(None, (sorted(current.keys() & group) for group in groups)):
        stories = {current[article] for article in articles}
        story = min(filter(None, stories - used_stories), default=None)
        if story is None or len(stories) > 1:
            story = stored.move_articles(connection, articles, story)
        used_stories.add(story)
        locked.update(dict.fromkeys(articles, story))
    return locked
