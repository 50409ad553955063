"""A progress bar on standard error, which appears only if the work takes long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_DELAY_SECONDS = 0.5
_REFRESH_INTERVAL_SECONDS = 0.1


@contextmanager
def show_progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback that takes the amount of work done and the total, which is 0 if unknown."""
    next_refresh_time = time.monotonic() + _DELAY_SECONDS
    with ExitStack() as stack:
        update_bar: Callable[[int, int], None] | None = None

        def report_progress(done: int, total: int) -> None:
            nonlocal next_refresh_time, update_bar
            if time.monotonic() >= next_refresh_time and sys.stderr.isatty():
                next_refresh_time = time.monotonic() + _REFRESH_INTERVAL_SECONDS
                update_bar = update_bar or stack.enter_context(_open_bar(description))
                update_bar(done, total)

        yield report_progress


@contextmanager
def _open_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    # No refreshing thread: workers are forked only from a process with one thread.
    with Progress(
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        "{task.description}",
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(
            task, completed=done, total=total or None, refresh=True
        )
