"""Work that runs in a thread, while the terminal shows a progress bar or takes keys."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from threading import Condition
from typing import Generic, Self, TypeVar

from newsmerge.cli.progress import show_progress

Item = TypeVar("Item")

_POLL_INTERVAL_SECONDS = 0.1


def run_with_progress(description: str, function: Callable[[], Item]) -> Item:
    """Return `function()`, and show a progress bar if it takes long."""
    with ThreadPoolExecutor(1) as executor, show_progress(description) as report_progress:
        future = executor.submit(function)
        while not wait([future], _POLL_INTERVAL_SECONDS).done:
            report_progress(0, 0)
        return future.result()


class BackgroundList(Generic[Item]):
    """A list that a thread fills, so that its first items can be used before the last are found.

    `produce_items` gets a progress callback, which also ends it once the list is closed.
    """

    def __init__(
        self,
        description: str,
        produce_items: Callable[[Callable[[int, int], None]], Iterable[Item]],
    ) -> None:
        self.items: list[Item] = []
        self.is_complete = False
        self._description = description
        self._progress = (0, 0)
        self._is_closed = False
        self._condition = Condition()
        self._executor = ThreadPoolExecutor(1)
        self._future = self._executor.submit(self._collect_items, produce_items)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self._executor.shutdown()

    def get_item(self, index: int) -> Item | None:
        """Wait for the item at `index`. Return None if the list ends before it."""
        with show_progress(self._description) as report_progress, self._condition:
            while index >= len(self.items) and not self.is_complete:
                if self._future.done():
                    self._future.result()
                report_progress(*self._progress)
                self._condition.wait(_POLL_INTERVAL_SECONDS)
            return self.items[index] if index < len(self.items) else None

    def _set_progress(self, done: int, total: int) -> None:
        if self._is_closed:
            raise CancelledError
        self._progress = done, total

    def _collect_items(
        self, produce_items: Callable[[Callable[[int, int], None]], Iterable[Item]]
    ) -> None:
        items = produce_items(self._set_progress)
        if not isinstance(items, Sequence):
            for item in items:
                self._add_items([item], is_last=False)
        self._add_items(items if isinstance(items, Sequence) else [], is_last=True)

    def _add_items(self, items: Sequence[Item], is_last: bool) -> None:
        with self._condition:
            self.items += items
            self.is_complete = is_last
            self._condition.notify()
