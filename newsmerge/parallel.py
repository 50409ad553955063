"""Run batches of work on several cores, or on the joblib back end that the caller configured."""

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from newsmerge.errors import NewsmergeError, UsageError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Batch = TypeVar("Batch")
Result = TypeVar("Result")

# Seconds of serial work after which starting workers is likely to save time.
_FORK_BREAK_EVEN_SECONDS = 0.15
_SPAWN_BREAK_EVEN_SECONDS = 3.0


def iter_batches(
    items: Iterable[Item], limit: int, size: Callable[[Item], int] = lambda _: 1
) -> Iterator[list[Item]]:
    """Yield lists of consecutive items. A list ends once its total `size` reaches `limit`."""
    batch: list[Item] = []
    total_size = 0
    for item in items:
        batch.append(item)
        total_size += size(item)
        if total_size >= limit:
            yield batch
            batch, total_size = [], 0
    if batch:
        yield batch


def _is_joblib_configured() -> bool:
    """Return True inside a `joblib.parallel_config` that sets `backend` or `n_jobs`."""
    if "joblib" not in sys.modules:
        return False
    from joblib.parallel import get_active_backend

    # The `prefer` hint has no effect on an explicitly configured back end.
    thread_backend, _ = get_active_backend(prefer="threads")
    process_backend, job_count = get_active_backend(prefer="processes")
    return job_count is not None or type(thread_backend) is type(process_backend)


def _can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


def _initialize_worker() -> None:
    """Leave Ctrl-C to the parent process, and exit if the parent is killed."""
    from multiprocessing import parent_process

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGKILL)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


class _WorkerPool(ExitStack):
    """Workers that start on first use and stop at the end of the `with` block."""

    worker_count = 0
    _executor: "Executor | None" = None
    _joblib_parallel: Any = None

    def start_workers(self, jobs: int | None) -> None:
        from joblib import Parallel, cpu_count, effective_n_jobs

        is_configured = _is_joblib_configured()
        if is_configured or not _can_fork():
            parallel = Parallel(jobs if is_configured else jobs or -1, batch_size=1)
            self._joblib_parallel = self.enter_context(parallel)
            self.worker_count = effective_n_jobs(parallel.n_jobs)
            return

        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        # Forked workers inherit the imports, vectors and caches. Without the freeze, their
        # garbage collectors would write to every inherited object, and so copy its page.
        gc.freeze()
        self.callback(gc.unfreeze)
        self.worker_count = jobs or cpu_count()
        self._executor = ProcessPoolExecutor(
            self.worker_count, get_context("fork"), _initialize_worker
        )
        self.callback(self._executor.shutdown, cancel_futures=True)

    def map_batches(
        self, function: Callable[[Batch], Result], batches: Iterable[Batch], window_size: int
    ) -> Iterator[Result]:
        if self._executor is None:
            from joblib import delayed

            # Joblib would read a lazy iterable on its own threads, so it gets lists.
            for window in iter_batches(batches, window_size):
                yield from self._joblib_parallel([delayed(function)(batch) for batch in window])
            return

        from concurrent.futures import BrokenExecutor

        futures: deque[Future[Result]] = deque()
        try:
            for batch in batches:
                futures.append(self._executor.submit(function, batch))
                while futures and (len(futures) >= window_size or futures[0].done()):
                    yield futures.popleft().result()
            while futures:
                yield futures.popleft().result()
        except BrokenExecutor:
            raise NewsmergeError(
                "A worker process was killed, as when memory runs out. Try -j 1 (jobs=1)."
            ) from None


_shared_pool = ContextVar[_WorkerPool | None]("shared_pool", default=None)


@contextmanager
def reuse_workers() -> Iterator[None]:
    """Make every `map_batches` call in the block use the same workers, with their warm caches."""
    with _WorkerPool() as pool:
        pool.callback(_shared_pool.reset, _shared_pool.set(pool))
        yield


def map_batches(
    function: Callable[[Batch], Result],
    batches: Iterable[Batch],
    jobs: int | None,
    max_pending_batches: int = 16,
    is_long: bool = False,
) -> Iterator[Result]:
    """Yield `function(batch)` for each batch, in order.

    `batches` is read in the calling thread, at most `max_pending_batches` per worker ahead of the
    results. If `jobs` is None, work starts in this process and moves to all cores once it proves
    long, or at once if `is_long` is set.
    """
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs must be at least 1, not {jobs}.")
    remaining = iter(batches)
    with _WorkerPool() as private_pool:
        pool = _shared_pool.get() or private_pool
        if jobs is None and not (is_long or pool.worker_count or _is_joblib_configured()):
            elapsed = 0.0
            for batch in remaining:
                start_time = time.perf_counter()
                result = function(batch)
                elapsed += time.perf_counter() - start_time
                yield result
                if elapsed > (
                    _FORK_BREAK_EVEN_SECONDS if _can_fork() else _SPAWN_BREAK_EVEN_SECONDS
                ):
                    break
        lookahead = [] if jobs == 1 else list(islice(remaining, 2))
        remaining = chain(lookahead, remaining)
        if len(lookahead) < 2:
            yield from map(function, remaining)
            return
        if not pool.worker_count:
            pool.start_workers(jobs)
        yield from pool.map_batches(function, remaining, max_pending_batches * pool.worker_count)
