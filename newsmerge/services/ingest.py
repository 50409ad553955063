"""Store a stream of articles in batches, and cluster them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from newsmerge.model import Article, Refusal
from newsmerge.parallel import iter_batches, map_batches, reuse_workers
from newsmerge.services.pending_articles import cluster_pending_articles, preload_clustering
from newsmerge.services.settings import Settings
from newsmerge.storage.article_writer import ArticleWriter, TextFeatures, extract_text_features
from newsmerge.storage.database import Storage

MAX_KEPT_REFUSALS = 1_000

_BATCH_CHARACTERS = 1_500_000
# Added to each article's length, so that a batch of very short articles is bounded too.
_ROW_OVERHEAD_CHARACTERS = 1_000


@dataclass(slots=True)
class Tally:
    """The outcome of an ingest, in articles."""

    new: int = 0
    updated: int = 0
    known: int = 0
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)
    """The first `MAX_KEPT_REFUSALS`."""

    def __str__(self) -> str:
        return (
            f"{self.new:,} new, {self.updated:,} updated, "
            f"{self.known:,} already known, {self.refused:,} refused"
        )


def ingest_articles(
    storage: Storage,
    settings: Settings,
    items: Iterable[Article | Refusal],
    jobs: int | None = None,
    on_refusal: Callable[[Refusal], None] | None = None,
    on_progress: Callable[[str, Tally], None] | None = None,
) -> Tally:
    """Store the articles, and assign each new or revised one to a story."""
    with reuse_workers():
        tally = store_articles(storage, settings, items, jobs, on_refusal, on_progress)
        report_clustering = partial(on_progress, "placing", tally) if on_progress else None
        if report_clustering:
            report_clustering()
        cluster_pending_articles(storage, settings, jobs, report_clustering)
    return tally


def store_articles(
    storage: Storage,
    settings: Settings,
    items: Iterable[Article | Refusal],
    jobs: int | None = None,
    on_refusal: Callable[[Refusal], None] | None = None,
    on_progress: Callable[[str, Tally], None] | None = None,
) -> Tally:
    """Commit one batch at a time, which bounds memory and lets other writers take the lock."""
    storage.open()
    tally, zone = Tally(), settings.zone
    pending_batches: deque[list[Article]] = deque()
    is_mostly_known = False

    def iter_worker_batches() -> Iterator[list[Article]]:
        articles = _filter_refusals(items, tally, on_refusal)
        for batch in iter_batches(articles, _BATCH_CHARACTERS, _estimate_size):
            pending_batches.append(batch)
            # Known articles need no features, and the writer computes any that are missing.
            yield [] if is_mostly_known else batch

    for features in map_batches(_extract_batch_features, iter_worker_batches(), jobs):
        batch = pending_batches.popleft()
        with storage.write() as connection:
            writer = ArticleWriter(connection, zone, _get_default_time(batch))
            outcomes = writer.write_batch(batch, features or [None] * len(batch))
        if outcomes["new"]:
            preload_clustering()
        is_mostly_known = outcomes["known"] > outcomes["new"]
        tally.new += outcomes["new"]
        tally.updated += outcomes["updated"]
        tally.known += outcomes["known"]
        if on_progress:
            on_progress("reading", tally)
    return tally


def _filter_refusals(
    items: Iterable[Article | Refusal], tally: Tally, on_refusal: Callable[[Refusal], None] | None
) -> Iterator[Article]:
    """Yield the articles, and record each refusal in `tally`."""
    for item in items:
        if isinstance(item, Article):
            yield item
            continue
        tally.refused += 1
        if tally.refused <= MAX_KEPT_REFUSALS:
            tally.refusals.append(item)
        if on_refusal:
            on_refusal(item)


def _extract_batch_features(batch: list[Article]) -> list[TextFeatures]:
    return list(map(extract_text_features, batch))


def _estimate_size(article: Article) -> int:
    return len(article.text) + _ROW_OVERHEAD_CHARACTERS


def _get_default_time(batch: list[Article]) -> datetime:
    """Return the time for undated articles: the batch's latest date, or else the present."""
    now = datetime.now(UTC)
    return min(max((item.published for item in batch if item.published), default=now), now)
