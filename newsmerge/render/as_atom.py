"""An Atom feed (RFC 4287) with an entry for each story."""

from collections.abc import Iterator
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from newsmerge.render.blocks import (
    Block,
    Run,
    iter_check_blocks,
    iter_key_blocks,
    iter_story_blocks,
)
from newsmerge.render.html_fragment import build_html_fragment
from newsmerge.render.page_view import Page
from newsmerge.render.story_view import StoryView


def render_page(page: Page) -> bytes:
    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": "hi"})
    update_times = [_get_update_time(story) for story in page.stories]
    feed_updated = max(filter(None, update_times), default=datetime.now(UTC))
    feed_name = f"{page.feed_id or _identify_by_content(page)}/{page.kind}"
    _add_metadata(feed, feed_name, page.title, feed_updated)
    SubElement(SubElement(feed, "author"), "name").text = page.organisation or "newsmerge"
    for story, updated in zip(page.stories, update_times, strict=True):
        entry = SubElement(feed, "entry")
        # A story's title, articles and sentences all change as it grows, but its id does not.
        _add_metadata(entry, f"{feed_name}/{story.id}", story.title, updated or feed_updated)
        if timestamps := [source.timestamp for source in story.sources if source.timestamp]:
            SubElement(entry, "published").text = min(timestamps).isoformat(timespec="seconds")
        SubElement(entry, "category", term=story.section)
        if link := next((source.link for source in story.sources if source.link), None):
            SubElement(entry, "link", rel="alternate", href=link)
        content = build_html_fragment(_iter_entry_blocks(story, page))
        SubElement(entry, "content", type="html").text = content
    indent(feed)
    document: bytes = tostring(feed, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _identify_by_content(page: Page) -> str:
    """Return a feed name for a page that has no database id, from its earliest source."""
    if not page.stories:
        return ""
    story = page.main_groups[1].stories[0] if page.coverage and page.main_groups[1:] else None
    source = (story or page.stories[0]).sources[0]
    return f"{source.outlet} {source.link} {source.timestamp} {source.title}"


def _iter_entry_blocks(story: StoryView, page: Page) -> Iterator[Block]:
    if page.kind == "checks":
        yield from iter_check_blocks(story, page)
        return
    yield from iter_story_blocks(story, page)
    if page.show_marks and story.paragraphs:
        yield Block("meta", [Run(page.labels["key"], "strong")])
        yield from iter_key_blocks(page)


def _get_update_time(story: StoryView) -> datetime | None:
    timestamps = [story.updated, *(source.timestamp for source in story.sources)]
    return max(filter(None, timestamps), default=None)


def _add_metadata(element: Element, name: str, title: str, updated: datetime) -> None:
    SubElement(element, "id").text = uuid5(NAMESPACE_URL, f"newsmerge:{name}").urn
    SubElement(element, "title").text = title
    SubElement(element, "updated").text = updated.isoformat(timespec="seconds")
