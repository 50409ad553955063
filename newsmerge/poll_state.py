"""The state that persists between polls, and the retry schedule. Times are Unix seconds."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

DEFAULT_TIMEOUT = 20.0
DEFAULT_REQUESTS_PER_HOST = 4
HOUR = 3600
DAY = 24 * HOUR
MIN_BACKOFF = 15 * 60
MAX_BACKOFF = 6 * HOUR
MAX_PAGE_ATTEMPTS = 8
RECHECK_AGES = (HOUR, 4 * HOUR, 12 * HOUR, DAY, 2 * DAY)
"""The times after an entry's arrival at which its page is read again for corrections."""
QUIET_INTERVAL_COUNT = 5

Health = Literal["new", "ok", "failing", "waiting", "gone"]


@dataclass(frozen=True, slots=True)
class Subscription:
    """A row of the `feeds` table."""

    url: str
    """The feed's current URL."""
    typed: str
    """The URL that the user entered. Only its origin is trusted; a redirect changes `url` alone."""
    name: str | None = None
    """The outlet name that the user gave."""
    title: str | None = None
    """The outlet name in the feed."""
    id: int = 0
    health: Health = "new"
    etag: str | None = None
    last_modified: str | None = None
    checked: float | None = None
    succeeded: float | None = None
    failures: int = 0
    error: str | None = None
    retry_at: float = 0.0
    newest_item_at: float | None = None
    newest_item_title: str | None = None
    item_interval: float | None = None
    """The typical number of seconds between the feed's items."""

    @property
    def outlet(self) -> str | None:
        return self.name or self.title

    def is_due(self, now: float, force: bool) -> bool:
        """Return True if the feed may be polled. `force` never overrides Retry-After."""
        if force and self.health != "waiting":
            return True
        return self.health != "gone" and self.retry_at <= now

    def is_quiet(self) -> bool:
        """Return True if, at the last successful poll, the newest item was unusually old."""
        if self.newest_item_at is None or self.succeeded is None:
            return False
        interval = DAY if self.item_interval is None else self.item_interval
        return self.succeeded - self.newest_item_at > max(DAY, QUIET_INTERVAL_COUNT * interval)

    def record_success(self, now: float) -> Self:
        return replace(
            self, health="ok", checked=now, succeeded=now, failures=0, error=None, retry_at=0.0
        )

    def record_failure(
        self, now: float, error: str, status: int | None = None, retry_after: float | None = None
    ) -> Self:
        failure_count = self.failures + 1
        health: Health = "gone" if status == 410 else "failing"
        delay = compute_backoff(failure_count)
        if retry_after is not None or status == 429:
            health = "waiting"
            delay = max(delay, MIN_BACKOFF if retry_after is None else retry_after)
        return replace(
            self,
            health=health,
            checked=now,
            failures=failure_count,
            error=error,
            retry_at=now + delay,
        )


@dataclass(frozen=True, slots=True)
class SeenEntry:
    """The state of a feed entry that has been processed."""

    fingerprint: str
    pending: dict[str, Any] | None = None
    """The entry, until its page has been fetched."""
    attempts: int = 0
    retry_at: float = 0.0
    error: str | None = None
    recheck: dict[str, Any] | None = None
    """The entry, its arrival time and a summary of its page. Loaded only when it is due."""
    recheck_at: float | None = None


@dataclass(frozen=True, slots=True)
class SiteState:
    name: str
    """The origin: scheme, host and port."""
    robots: str = ""
    robots_read: float = 0.0
    paused_until: float = 0.0


def compute_backoff(failure_count: int) -> float:
    """Return the delay in seconds: none after one failure, and then doubling."""
    if failure_count < 2:
        return 0
    return min(MIN_BACKOFF << min(failure_count - 2, 10), MAX_BACKOFF)
