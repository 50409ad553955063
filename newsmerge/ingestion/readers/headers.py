"""Match column names and JSON keys to fields, ignoring case, spelling and annotations."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from newsmerge.errors import UsageError
from newsmerge.lang.hi.tokenizer import tokenize_words
from newsmerge.lang.word_lists import load_entries, load_word_list

_BRACKETED_TEXT = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NAME_SEPARATOR = re.compile(r"[/|()\[\]]")
_MAX_HEADER_LENGTH = 80
_COLUMN_HINT = "add a header row, or name the column as in --column text=HEADER"


class _HeaderMatch(NamedTuple):
    """Matches sort best first."""

    variant_index: int
    rank: int
    field: str


@lru_cache(maxsize=4096)
def _normalize_name(name: str) -> str:
    return "".join(tokenize_words(unicodedata.normalize("NFKC", name))) or name.strip()


class HeaderMatcher:
    """Maps headers to fields. Of several headers for one field, the name listed first wins."""

    def __init__(
        self,
        names_by_field: Mapping[str, Collection[str]],
        required: Collection[str],
        hint: str = "add a header row that names it",
    ) -> None:
        self.hint = hint
        self.required = list(required)
        self._fields = list(names_by_field)
        self._rank_and_field: dict[str, tuple[int, str]] = {}
        for field, names in names_by_field.items():
            ordered = names if isinstance(names, Sequence) else sorted(names)
            for rank, name in enumerate([*ordered, field]):
                if _normalize_name(name) not in self._rank_and_field or rank == 0:
                    self._rank_and_field[_normalize_name(name)] = (rank, field)

    def find_columns(self, cells: Sequence[str]) -> dict[str, list[int]]:
        """Return the indexes of the cells that name each field, best first."""
        matches = [
            (match, index) for index, cell in enumerate(cells) if (match := self._match_cell(cell))
        ]
        columns: dict[str, list[int]] = {}
        for match, index in sorted(matches):
            columns.setdefault(match.field, []).append(index)
        return columns

    def _match_cell(self, cell: str) -> _HeaderMatch | None:
        if len(cell) > _MAX_HEADER_LENGTH:
            return None
        # "Date (IST)" and "शीर्षक / Title" match, but rank below a column with the plain name.
        variants = [cell, _BRACKETED_TEXT.sub("", cell), *_NAME_SEPARATOR.split(cell)]
        for index, name in enumerate(variants):
            if rank_and_field := self._rank_and_field.get(_normalize_name(name)):
                return _HeaderMatch(index, *rank_and_field)
        return None

    def has_required_fields(self, fields: Collection[str]) -> bool:
        return bool(fields) and all(field in fields for field in self.required)

    def format_missing_fields(self, fields: Collection[str] = ()) -> str:
        missing = [field for field in self.required if field not in fields] or self._fields
        return " and ".join(map(repr, missing))


def build_article_matcher(
    columns: Mapping[str, str], require_columns: bool = True
) -> HeaderMatcher:
    """Return the matcher of article fields.

    Args:
        columns: The user's header for each field, or the field for each header.
        require_columns: Require each of these headers. A JSON record may omit keys.

    Raises:
        UsageError: An item of `columns` names no field.
    """
    names_by_field = {
        field: load_entries("article_headers", field) for field in load_word_list("article_headers")
    }
    field_by_name = {name: field for field, names in names_by_field.items() for name in names}
    overrides: dict[str, list[str]] = {}
    for left, right in columns.items():
        pairs = [(left.strip().lower(), right), (right.strip().lower(), left)]
        pairs += [(field_by_name.get(name, ""), header) for name, header in pairs]
        field, header = next((pair for pair in pairs if pair[0] in names_by_field), ("", ""))
        if not field:
            raise UsageError(
                f"--column {left}={right} names no field; write FIELD=HEADER, "
                f"where FIELD is one of {', '.join(names_by_field)}"
            )
        overrides[field] = [header]
    defaults = {field: names for field, names in names_by_field.items() if field not in overrides}
    required = dict.fromkeys(["text", *overrides] if require_columns else ["text"])
    return HeaderMatcher(defaults | overrides, required, _COLUMN_HINT)
