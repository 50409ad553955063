"""Merge Hindi news from many outlets into one digest per story."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from newsmerge.desk import Desk
    from newsmerge.errors import NewsmergeError
    from newsmerge.model import Article
    from newsmerge.services.standalone import compare, merge

__all__ = ["Article", "Desk", "NewsmergeError", "compare", "merge"]

# Imported on first use, so that `newsmerge --help` pays for none of it.
_MODULE_BY_NAME = {
    "Article": "model",
    "Desk": "desk",
    "NewsmergeError": "errors",
    "compare": "services.standalone",
    "merge": "services.standalone",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_BY_NAME[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
