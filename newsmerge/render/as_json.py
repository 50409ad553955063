"""JSON for programs: every field of the model except article bodies and the logo."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace

import orjson

from newsmerge.model import Article, Development, Digest, Story, Storyline
from newsmerge.urls import redact_url_secrets, strip_secrets

# UTF-8 for the C1 controls and the direction overrides, which JSON passes through to a terminal.
# Two patterns, because a pattern that starts with a fixed byte is searched much faster.
_UNSAFE_SEQUENCES = (
    re.compile(rb"\xc2[\x80-\x9f]"),
    re.compile(rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])"),
)
_URL = re.compile(rb'://[^\s"\\]+')
_STORY_KEYS = tuple(field.name for field in fields(Story))
_CHECK_KEYS = ("id", "title", "section", "articles", "checks")


def dump_json(value: object) -> bytes:
    """Return one line of JSON. Dataclasses, dates and numpy values are supported."""
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    content = orjson.dumps(value, default=str, option=options)
    for pattern in _UNSAFE_SEQUENCES:
        content = pattern.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), content)
    return content


def _redact_urls(content: bytes) -> bytes:
    """Hide the secrets of URLs that stand in a sentence."""
    return _URL.sub(lambda match: redact_url_secrets(match[0].decode()).encode(), content)


def iter_digest_json(digest: Digest) -> Iterator[bytes]:
    return _iter_document(digest, map(convert_story, digest.stories))


def iter_checks_json(digest: Digest) -> Iterator[bytes]:
    stories = (
        convert_story(story, _CHECK_KEYS) | {"checks": story.checks}
        for story in digest.stories
        if story.checks
    )
    return _iter_document(digest, stories)


def serialize_storyline(storyline: Storyline) -> bytes:
    def convert_development(development: Development) -> dict[str, object]:
        return {"day": development.day, "story": convert_story(development.story)}

    document = {field.name: getattr(storyline, field.name) for field in fields(storyline)}
    document["status"] = convert_development(storyline.status)
    document["timeline"] = list(map(convert_development, storyline.timeline))
    return _redact_urls(dump_json(document))


def _iter_document(digest: Digest, stories: Iterable[dict[str, object]]) -> Iterator[bytes]:
    """Yield one story at a time: a large digest in one buffer would double the memory in use."""
    header: dict[str, object] = {
        "first_day": digest.first_day,
        "last_day": digest.last_day,
        "zone": digest.zone,
        "title": digest.masthead.title,
        "subject": digest.subject,
        "organisation": digest.masthead.organisation,
        "note": digest.masthead.note,
        "stories": [],
    }
    prefix, _, suffix = dump_json(header).rpartition(b"]")
    yield prefix
    for index, story in enumerate(stories):
        yield (b"," if index else b"") + _redact_urls(dump_json(story).rstrip())
    yield b"]" + suffix


def convert_story(story: Story, keys: Iterable[str] = _STORY_KEYS) -> dict[str, object]:
    document = {key: getattr(story, key) for key in keys}
    document["articles"] = [_convert_article(article) for article in story.articles]
    # A revision check quotes the other text, which the outlet may have withdrawn.
    document["checks"] = [
        replace(check, text="") if check.kind == "revision" else check for check in story.checks
    ]
    return document


def _convert_article(article: Article) -> dict[str, object]:
    return {
        "id": article.id,
        "url": article.url and strip_secrets(article.url),
        "source": article.source,
        "title": article.title,
        "published": article.published,
        "teaser": article.teaser,
    }
