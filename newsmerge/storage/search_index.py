"""The index from matching keys to articles.

A row's id is the article's hour and then its id, and its outlet is one more word. So a search
by date or outlet, newest first, reads only as much of the index as it returns.
"""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from newsmerge.lang.cache import memoize
from newsmerge.lang.hi.tokenizer import normalize_text
from newsmerge.model import Article
from newsmerge.storage.sqlite import match_words

_ID_BITS = 32
HOUR = 3600
# A private-use character, which no word holds.
_OUTLET_MARK = "\ue000"


@memoize
def _normalize_piece(piece: bytes) -> bytes:
    return normalize_text(piece.decode()).encode()


def get_indexed_text(article: Article) -> str:
    return f"{article.title or ''} {article.text}"


def extract_index_words(article: Article) -> bytes:
    """In no order, as the index keeps none. Bytes split and hash much faster than Hindi text."""
    return b" ".join(map(_normalize_piece, set(get_indexed_text(article).encode().split())))


def _make_row_id(timestamp: int, article_id: int) -> int:
    return timestamp // HOUR << _ID_BITS | article_id


def build_index_entry(
    article_id: int, timestamp: int, outlet_id: int | None, keys: bytes
) -> tuple[int, bytes]:
    return _make_row_id(timestamp, article_id), keys + f" {_OUTLET_MARK}{outlet_id or ''}".encode()


def find_articles(
    connection: Connection,
    groups: Sequence[Iterable[str]],
    timestamps: range,
    outlet_ids: Sequence[int] = (),
) -> Iterator[int]:
    """Articles with a word of every group, in the hours that `timestamps` touches, latest first."""
    if outlet_ids:
        groups = [*groups, [f"{_OUTLET_MARK}{outlet_id}" for outlet_id in outlet_ids]]
    # Every entry has an outlet token, and a contentless index cannot be scanned without a match.
    groups = groups or [[f"{_OUTLET_MARK}*"]]
    last_id = (1 << _ID_BITS) - 1
    rows = match_words(
        connection,
        groups,
        _make_row_id(timestamps.start, 0),
        _make_row_id(timestamps.stop - 1, last_id),
    )
    return (row_id & last_id for row_id in rows)
