"""Read and write OPML subscription lists."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from newsmerge.errors import InputError
from newsmerge.ingestion import limits
from newsmerge.ingestion.markup.html_text import convert_html_to_text
from newsmerge.ingestion.markup.xml_parser import Element, find_root_name, get_local_name, parse_xml
from newsmerge.ingestion.streams import get_input_name, open_input
from newsmerge.urls import is_web_url

_INVALID_CHARACTER = re.compile("[\x00-\x1f\ufffe\uffff]")


class Outline(NamedTuple):
    url: str
    name: str | None


def read_opml(path: str | Path) -> list[Outline]:
    """Return the feeds at any depth, except those that are commented out.

    Raises:
        InputError: The file is not OPML, or is truncated.
    """
    try:
        with open_input(path) as stream:
            text = stream.read_text(limits.PAGE_BYTES, "the list")
        if find_root_name(text) != "opml":
            raise InputError("this is not an OPML list of feeds")
        root, is_complete = parse_xml(text)
        if not is_complete:
            raise InputError("the list is truncated; export it again")
    except InputError as error:
        raise InputError(f"{get_input_name(path)}: {error}") from None
    return list(_iter_outlines(root))


def _iter_outlines(element: Element) -> Iterator[Outline]:
    attributes = {name.lower(): value.strip() for name, value in element.items()}
    # OPML 2.0: the children of a commented outline are comments too.
    if attributes.get("iscomment", "").lower() == "true":
        return
    if get_local_name(element) == "outline" and (url := attributes.get("xmlurl")):
        name = convert_html_to_text(attributes.get("text") or attributes.get("title", ""))
        yield Outline(url, name if name and name != url and not is_web_url(name) else None)
    for child in element.iterchildren("*"):
        yield from _iter_outlines(child)


def render_opml(feeds: Iterable[tuple[str, str | None]]) -> bytes:
    """Return an OPML document for pairs of URL and name."""

    def quote(text: str) -> str:
        return quoteattr(_INVALID_CHARACTER.sub(" ", text))

    outlines = "".join(
        f'    <outline type="rss" text={quote(name or url)} xmlUrl={quote(url)}/>\n'
        for url, name in feeds
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n'
        f"  <head><title>newsmerge feeds</title></head>\n  <body>\n{outlines}  </body>\n</opml>\n"
    ).encode()
