"""Rendering of digests and storylines. A format's libraries are imported when it is used."""

from collections.abc import Iterable
from importlib import import_module
from typing import Literal, get_args

from newsmerge.errors import UsageError
from newsmerge.model import Digest, Masthead, Storyline
from newsmerge.type_checks import check_argument_types

Format = Literal["text", "markdown", "json", "atom", "docx", "html", "chat", "eml", "pdf"]
LabelLanguage = Literal["hi", "en"]

FORMATS: tuple[Format, ...] = get_args(Format)
LANGUAGES: tuple[LabelLanguage, ...] = get_args(LabelLanguage)


@check_argument_types
def render(digest: Digest, format: str = "text", labels: str = "hi") -> bytes:
    """Render a digest.

    Args:
        digest: The result of `Desk.digest`, `Desk.as_digest` or `Desk.editions.show`.
        format: One of `FORMATS`.
        labels: The language of headings and labels, one of `LANGUAGES`.

    Raises:
        UsageError: `format` or `labels` is unknown.
        OutputError: `format` is "pdf" and no Devanagari font is installed.
    """
    return b"".join(render_chunks(digest, format, labels))


@check_argument_types
def render_checks(digest: Digest, format: str = "text", labels: str = "hi") -> bytes:
    """Render the items that an editor should check. Arguments and errors are as in `render`."""
    return b"".join(render_chunks(digest, format, labels, checks_only=True))


def render_storyline(
    storyline: Storyline, format: str = "text", labels: str = "hi", masthead: Masthead | None = None
) -> bytes:
    """Render a storyline's status and timeline.

    Args:
        storyline: The result of `Desk.storylines.show`.
        format: One of `FORMATS`.
        labels: The language of headings and labels, one of `LANGUAGES`.
        masthead: The organisation and logo to print, such as `Desk.editions.get_masthead()`.

    Raises:
        UsageError: `format` or `labels` is unknown.
        OutputError: `format` is "pdf" and no Devanagari font is installed.
    """
    _validate_choices(format, labels)
    if format == "json":
        from newsmerge.render.as_json import serialize_storyline

        return serialize_storyline(storyline)
    from newsmerge.render.page_view import build_storyline_page

    return _render_page(build_storyline_page(storyline, labels, masthead or Masthead()), format)


def render_chunks(
    digest: Digest, format: str, labels: str, checks_only: bool = False
) -> Iterable[bytes]:
    """Render as `render` or `render_checks` does, in chunks that can be written as they come."""
    _validate_choices(format, labels)
    if format == "json":
        from newsmerge.render.as_json import iter_checks_json, iter_digest_json

        return iter_checks_json(digest) if checks_only else iter_digest_json(digest)
    from newsmerge.render.page_view import build_digest_page

    return [_render_page(build_digest_page(digest, labels, checks_only), format)]


def _validate_choices(format: str, labels: str) -> None:
    for name, value, choices in (("format", format, FORMATS), ("labels", labels, LANGUAGES)):
        if value not in choices:
            raise UsageError(f"Unknown {name} {value!r}. Choose from: {', '.join(choices)}.")


def _render_page(page: object, format: str) -> bytes:
    content: bytes = import_module(f"{__name__}.as_{format}").render_page(page)
    return content
