"""Link stored stories into storylines, with stable ids."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import timedelta

from sqlalchemy import Connection

from newsmerge.clustering import PROFILE_VERSION
from newsmerge.clustering.candidate_index import STORY_WINDOW_DAYS, CandidateIndex
from newsmerge.clustering.models import load_clustering_model
from newsmerge.clustering.storylines import STORYLINE_WINDOW_DAYS, assign_storyline_labels
from newsmerge.services.storyline_edits import enforce_constraints, merge_into_storyline
from newsmerge.storage import stories as stored_stories
from newsmerge.storage import storylines as stored
from newsmerge.storage.stories import ArticleReference, ClusteredArticle


def load_window(
    connection: Connection, references: Collection[ArticleReference]
) -> list[ClusteredArticle]:
    """Return the articles around `references`, and the latest ones of older open storylines."""
    if not references:
        return []
    window = stored_stories.get_clustered_neighbors(
        connection, references, STORY_WINDOW_DAYS, PROFILE_VERSION
    )
    first_day = min(reference.day for reference in references)
    since = first_day - timedelta(STORYLINE_WINDOW_DAYS)
    latest = stored.get_latest_storyline_articles(connection, since, first_day, PROFILE_VERSION)
    return sorted({row.id: row for row in latest + window}.values())


def link_stories(
    connection: Connection,
    index: CandidateIndex,
    stories: Sequence[int],
    new_rows: Sequence[int],
) -> None:
    """Link the stories of `new_rows`. `stories` holds the story of each row of `index`."""
    constraints = enforce_constraints(connection)
    storyline_ids = stored.get_storyline_ids(connection, {*stories, *constraints.protected})
    # A story outside every storyline is a group of its own, with the negated story id as its key.
    groups = [storyline_ids.get(story, -story) for story in stories]
    locked = {storyline_ids[story] for story in constraints.protected & storyline_ids.keys()}
    isolated = {-story for story in constraints.isolated}
    labels = assign_storyline_labels(index, groups, new_rows, locked, isolated)
    groups_by_label: defaultdict[int, set[int]] = defaultdict(set)
    for group, label in zip(groups, labels, strict=True):
        groups_by_label[label].add(group)
    for merged_groups in sorted(groups_by_label.values(), key=len, reverse=True):
        if len(merged_groups) == 1:
            break
        story_ids = [-group for group in merged_groups if group < 0]
        storylines = [group for group in merged_groups if group > 0]
        merge_into_storyline(connection, storylines, story_ids)


def link_stored_articles(
    connection: Connection,
    references: Collection[ArticleReference],
) -> None:
    """Link the stories of `references`, whose profiles and stories are already stored."""
    window = load_window(connection, references)
    ids = {reference.id for reference in references}
    index = CandidateIndex([row.profile for row in window], load_clustering_model())
    new_rows = [row for row, article in enumerate(window) if article.id in ids]
    link_stories(connection, index, [row.story for row in window], new_rows)


def clear_storylines(connection: Connection, article_ids: Collection[int]) -> dict[int, int]:
    """Unlink each story that has only `article_ids`. Return each article's former storyline."""
    ids = set(article_ids)
    story_ids = set(filter(None, stored_stories.get_story_ids(connection, ids).values()))
    storyline_ids = stored.get_storyline_ids(connection, story_ids)
    members = stored_stories.get_article_ids_by_story(connection, storyline_ids)
    cleared = [story for story, articles in members.items() if ids.issuperset(articles)]
    stored.set_storyline_ids(connection, dict.fromkeys(cleared))
    return {article: storyline_ids[story] for story in cleared for article in members[story]}


def relink_articles(
    connection: Connection,
    batches: Iterable[Collection[ArticleReference]],
    former_storylines: Mapping[int, int],
) -> None:
    """Link the stories that `clear_storylines` unlinked, given its result.

    The id of an emptied storyline passes to the storyline that received most of its articles.
    """
    for batch in batches:
        link_stored_articles(connection, batch)
    story_ids = stored_stories.get_story_ids(connection, former_storylines)
    storyline_ids = stored.get_storyline_ids(connection, set(filter(None, story_ids.values())))
    overlaps = Counter(
        (former_storylines[article], storyline_ids[story])
        for article, story in story_ids.items()
        if story in storyline_ids
    )
    former_ids = set(former_storylines.values())
    emptied_ids = former_ids - stored.get_storyline_members(connection, former_ids).keys()
    for (former_id, storyline_id), _ in overlaps.most_common():
        if former_id in emptied_ids:
            emptied_ids.remove(former_id)
            ids = stored.find_current_ids(connection, [former_id, storyline_id])
            merge_into_storyline(connection, set(ids.values()), ())
