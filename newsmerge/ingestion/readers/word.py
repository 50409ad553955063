"""Divide a Word document into articles: by the rows of a table, by headings or by bold lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from newsmerge.ingestion.readers.headers import HeaderMatcher
from newsmerge.ingestion.readers.plain_text import (
    has_hindi_sentence,
    is_date,
    iter_text_rows,
    may_be_headline,
    parse_article_body,
    parse_plain_text,
)
from newsmerge.ingestion.readers.tables import find_header, iter_grid_rows
from newsmerge.ingestion.readers.word_document import Block, Table, WordDocument
from newsmerge.ingestion.records import Record, Row, logger
from newsmerge.model import Refusal
from newsmerge.nlp.topic_shift import is_topic_shift

_MAX_GROUP_HEADING_WORDS = 3
_MIN_HEADLINE_WORDS = 4


@dataclass(slots=True)
class _Section:
    title: str | None = None
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def iter_word_rows(name: str, data: bytes, matcher: HeaderMatcher) -> Iterator[Row | Refusal]:
    document = WordDocument(data)
    if tables := [table for table in document.list_tables() if _lists_articles(table, matcher)]:
        for table in tables:
            yield from iter_grid_rows(name, enumerate(table.rows, 1), matcher, table.hyperlinks)
        return
    blocks = list(document.iter_blocks())
    preamble, *sections = _split_at_headings(blocks) or _split_at_bold_lines(name, blocks, matcher)
    if not sections:
        yield from iter_text_rows(name, preamble.text, matcher)
        return
    records = [
        parse_article_body(section.text, matcher) | {"title": section.title} for section in sections
    ]
    if len(sections) == 1 and preamble.lines:
        combined = parse_article_body(f"{preamble.text}\n{records[0]['text']}", matcher)
        records = [combined | records[0] | {"text": combined["text"]}]
    elif has_hindi_sentence(preamble.text):
        records.insert(0, parse_plain_text(preamble.text, matcher))
    else:
        defaults = _parse_cover(preamble.lines, matcher)
        records = [defaults | record for record in records]
    for number, record in enumerate(records, 1):
        yield Row(f"{name} article {number}" if len(records) > 1 else name, record)


def _lists_articles(table: Table, matcher: HeaderMatcher) -> bool:
    """Require a title column, since a table inside an article may have one named विवरण."""
    header = find_header(enumerate(table.rows), matcher)
    return header is not None and "title" in header.columns


def _parse_cover(lines: Sequence[str], matcher: HeaderMatcher) -> Record:
    """Return the outlet and date that the lines above a collection state for all its articles."""
    defaults: Record = {}
    for line in lines:
        record = {"published": line} if is_date(line) else parse_article_body(f"{line}\n.", matcher)
        defaults |= {name: record[name] for name in ("source", "published") if name in record}
    return defaults


def _split_at_headings(blocks: Sequence[Block]) -> list[_Section] | None:
    """Return the preamble and the articles, or None if no heading is an article's headline."""
    levels = [block.heading_level for block in blocks if block.heading_level is not None]
    for level, next_level in pairwise([*sorted(set(levels)), None]):
        if next_level is not None and _is_grouping_level(blocks, level, next_level):
            continue
        assert level is not None
        sections = [_Section()]
        for block in blocks:
            if block.heading_level == level:
                sections.append(_Section(block.text))
            elif block.heading_level is None or block.heading_level > level:
                sections[-1].lines.append(block.text)
        # Headings that follow an article's opening are subheadings, unless they repeat Heading 1.
        is_collection = level <= 1 and levels.count(level) > 1
        return sections if is_collection or not has_hindi_sentence(sections[0].text) else None
    return None


def _is_grouping_level(blocks: Sequence[Block], level: int | None, next_level: int) -> bool:
    """Return True if headings of `level` name a collection or a section, such as "खेल"."""
    indexes = [index for index, block in enumerate(blocks) if block.heading_level == level]
    for index in indexes:
        own_blocks = takewhile(lambda block: block.heading_level is None, blocks[index + 1 :])
        if any(has_hindi_sentence(block.text) for block in own_blocks):
            return False
    if len(indexes) == 1:
        return sum((block.heading_level or 0) >= next_level for block in blocks) > 1
    return all(len(blocks[index].text.split()) <= _MAX_GROUP_HEADING_WORDS for index in indexes)


def _split_at_bold_lines(
    name: str, blocks: Sequence[Block], matcher: HeaderMatcher
) -> list[_Section]:
    """Start an article at each bold line that is a headline and not a subheading."""
    indexes = [
        index
        for index, block in enumerate(blocks)
        if block.bold_size is not None
        and len(block.text.split()) >= _MIN_HEADLINE_WORDS
        and may_be_headline(block.text)
    ]
    unsplit = [_Section(lines=[block.text for block in blocks])]
    if len(indexes) < 2 or any(has_hindi_sentence(block.text) for block in blocks[: indexes[0]]):
        return unsplit
    sections = [_Section(lines=[block.text for block in blocks[: indexes[0]]])]
    for start, end in pairwise([*indexes, len(blocks)]):
        heading, previous = blocks[start], sections[-1]
        section = _Section(heading.text, [block.text for block in blocks[start + 1 : end]])
        has_metadata = len(parse_article_body(section.text, matcher)) > 1
        if previous.title is None or (
            has_hindi_sentence(previous.text)
            and has_hindi_sentence(section.text)
            and heading.bold_size == blocks[indexes[0]].bold_size
            and (
                has_metadata
                or heading.starts_page
                or is_topic_shift(
                    f"{previous.title}\n{previous.text}", f"{heading.text}\n{section.text}"
                )
            )
        ):
            sections.append(section)
        else:
            previous.lines += [heading.text, *section.lines]
    logger.warning(
        "%s: its %d bold lines were read as the headlines of %d articles. To decide this "
        "yourself, give each headline the style Heading 1.",
        name,
        len(indexes),
        len(sections) - 1,
    )
    return sections if len(sections) > 2 else unsplit
