"""Serialisation of a published digest as compressed JSON, without article bodies or secrets.

A field that a later version adds to the model takes its default when an older document is decoded.
"""

import zlib
from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass, replace
from datetime import date, datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import orjson

from newsmerge.model import Article, Digest
from newsmerge.urls import strip_secrets


def encode_digest(digest: Digest) -> bytes:
    def strip_article(article: Article) -> Article:
        url = article.url and strip_secrets(article.url)
        return replace(article, text="", url=url, guid=None, alternate=None)

    document = {field.name: getattr(digest, field.name) for field in fields(Digest)}
    document["stories"] = [
        replace(story, articles=list(map(strip_article, story.articles)))
        for story in digest.stories
    ]
    return zlib.compress(orjson.dumps(document, default=lambda data: b64encode(data).decode()))


def decode_digest(document: bytes) -> Digest:
    digest: Digest = _decode_value(orjson.loads(zlib.decompress(document)), Digest)
    return digest


_get_field_types = cache(get_type_hints)


def _decode_value(value: Any, value_type: Any) -> Any:
    if value is None:
        return None
    origin, arguments = get_origin(value_type), get_args(value_type)
    if origin in (UnionType, Union):
        return _decode_value(value, next(member for member in arguments if member is not NoneType))
    if origin is list:
        return [_decode_value(item, arguments[0]) for item in value]
    if value_type in (date, datetime):
        return value_type.fromisoformat(value)
    if value_type is bytes:
        return b64decode(value)
    if isinstance(value_type, type) and is_dataclass(value_type):
        field_types = _get_field_types(value_type)
        names = field_types.keys() & value.keys()
        return value_type(**{name: _decode_value(value[name], field_types[name]) for name in names})
    return value
