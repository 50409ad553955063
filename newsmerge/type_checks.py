"""Run-time checks of the public API's arguments against their type annotations."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import wraps
from inspect import Parameter, signature
from numbers import Integral, Real
from reprlib import repr as format_value
from typing import Any, ParamSpec, TypeVar

from newsmerge.errors import UsageError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Annotations are matched as text, because many of their names are imported only for mypy.
_TYPES_BY_NAME: dict[str, Any] = {
    "None": type(None),
    "str": str,
    "int": Integral,
    "float": Real,
    "bool": (int, type(None)),
    "date": date,
    "Day": (date, str),
    "Path": os.PathLike,
    "Callable": Callable,
    "Mapping": Mapping,
    "Iterable": Iterable,
    "Collection": Iterable,
    "Sequence": Iterable,
    "Inputs": (Iterable, os.PathLike),
}
_MODULE_PREFIX = re.compile(r"\b(?:[a-z_]+\.)+|<class '|'>|ForwardRef\('|', module=.*|'\)")
_ITEM_TYPE = re.compile(r"(?:Iterable|Collection|Sequence)\[(str|int)\]")
_SUBSCRIPT = re.compile(r"\[[^][]*\]")


def _matches_annotation(value: object, annotation: str) -> bool:
    # For a collection of names, None means no name.
    item_type = _ITEM_TYPE.search(annotation)
    if item_type and value is None:
        return True
    if item_type and isinstance(value, list | tuple | set | frozenset | bytes):
        return all(_matches_annotation(item, item_type[1]) for item in value)
    while "[" in annotation:
        annotation = _SUBSCRIPT.sub("", annotation)
    class_names = {cls.__name__ for cls in type(value).__mro__}
    for name in annotation.split(" | "):
        if name in class_names or (name == "Inputs" and class_names & {"Article", "Refusal"}):
            return True
        if name in _TYPES_BY_NAME:
            is_misread = isinstance(value, bytes) or (isinstance(value, str) and bool(item_type))
            if isinstance(value, _TYPES_BY_NAME[name]) and not is_misread:
                return True
        elif name not in ("Story", "Digest", "DeskDigest", "Article", "TuningResult"):
            return True
    return False


def check_type(name: str, value: object, annotation: object) -> None:
    """Raise UsageError if `value` is not of the annotated type. Unknown types accept any value."""
    text = _MODULE_PREFIX.sub("", str(annotation))
    if not _matches_annotation(value, text):
        expected = text.replace("Day", "date | str").replace("Inputs", "a path or articles")
        raise UsageError(
            f"`{name}` must be {expected.replace(' | ', ' or ')}, "
            f"not {type(value).__name__} {format_value(value)}."
        )


def check_argument_types(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make `function` raise UsageError for an argument of the wrong type."""
    function_signature = signature(function)

    def iter_arguments(values: Mapping[str, Any]) -> Iterator[tuple[Parameter, object]]:
        for name, value in values.items():
            parameter = function_signature.parameters[name]
            if parameter.kind is Parameter.VAR_POSITIONAL:
                yield from ((parameter, item) for item in value)
            elif parameter.kind is not Parameter.VAR_KEYWORD:
                yield parameter, value

    @wraps(function)
    def call_checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for parameter, value in iter_arguments(function_signature.bind(*args, **kwargs).arguments):
            check_type(parameter.name, value, parameter.annotation)
        return function(*args, **kwargs)

    return call_checked
