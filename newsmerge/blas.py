"""Limit BLAS to one thread, since its rounding depends on the thread count."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np  # noqa: F401  # The controller finds only libraries that are loaded.
from threadpoolctl import ThreadpoolController


@cache
def _get_controller() -> Any:
    return ThreadpoolController()


def limit_blas_threads() -> AbstractContextManager[object]:
    """Return a context in which matrix products give the same result in every process."""
    context: AbstractContextManager[object] = _get_controller().limit(limits=1, user_api="blas")
    return context
