"""The check for unclustered articles, which imports the clustering code only if there are any."""

from collections.abc import Callable

from newsmerge.clustering import PROFILE_VERSION
from newsmerge.services.settings import Settings
from newsmerge.storage.boilerplate import update_boilerplate
from newsmerge.storage.database import Storage
from newsmerge.storage.stories import has_outdated_profiles
from newsmerge.storage.story_membership import get_unclustered_changes


def preload_clustering() -> None:
    """Load the clustering code and models, so that workers that are forked later inherit them."""
    from newsmerge.clustering import candidate_index, models  # noqa: F401

    models.load_clustering_model()


def cluster_pending_articles(
    storage: Storage,
    settings: Settings,
    jobs: int | None = None,
    on_progress: Callable[[], None] | None = None,
) -> None:
    """Assign a story to each new or revised article, such as after an interrupted ingest."""
    with storage.read() as connection:
        is_outdated = has_outdated_profiles(connection, PROFILE_VERSION)
        if not is_outdated and not get_unclustered_changes(connection):
            return
    from newsmerge.services.clustering import assign_pending_articles, rebuild_profiles

    with storage.allow_derived_writes():
        update_boilerplate(storage)
        zone, rules = settings.zone, settings.get_boilerplate_rules()
        if is_outdated:
            rebuild_profiles(storage, zone, rules, jobs)
        assign_pending_articles(storage, zone, rules, jobs, on_progress)
