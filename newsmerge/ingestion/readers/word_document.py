"""Extract the visible paragraphs and tables of a Word document."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import nsmap, qn
from lxml.etree import LxmlError, XPath

from newsmerge.errors import InputError
from newsmerge.ingestion.markup.tags import convert_to_superscript
from newsmerge.urls import is_web_url

Element = Any

_PARAGRAPH, _RUN, _TEXT, _VALUE = qn("w:p"), qn("w:r"), qn("w:t"), qn("w:val")
_TABLE, _ROW, _CELL = qn("w:tbl"), qn("w:tr"), qn("w:tc")
_CHARACTER_BY_TAG = {
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:tab"): " ",
    qn("w:noBreakHyphen"): "-",
    _PARAGRAPH: "\n",
}
# Tracked deletions, tab stops, and the second copy that Word stores of a text box.
_IGNORED_ELEMENTS = (
    ".//w:tr[w:trPr/w:del] | .//w:del | .//w:moveFrom | .//w:tabs | .//*[local-name() = 'Fallback']"
)
_HEADING_LEVELS = {"title": 0, "heading 1": 1, "heading 2": 2, "heading 3": 3}
_FALSE_VALUES = ("0", "false", "off")


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, or a table row."""

    text: str
    heading_level: int | None = None
    """0 for the style Title, 1 for Heading 1, and so on."""
    bold_size: str | None = None
    """The font size of a paragraph that is entirely bold; "" if it is the default size."""
    starts_page: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[list[str]]
    hyperlinks: dict[tuple[int, int], str]
    """Link targets by one-based row number and zero-based column index."""


class WordDocument:
    """A document with tracked changes accepted, and without hidden or struck text."""

    def __init__(self, data: bytes) -> None:
        try:
            document = docx.Document(BytesIO(data))
            self._styles = {style.style_id: style.element for style in document.styles}
            self._relationships = document.part.rels
            self._body = document.element.body
            for element in self._body.xpath(_IGNORED_ELEMENTS):
                element.getparent().remove(element)
        except (OpcError, LxmlError, KeyError, ValueError, AttributeError):
            raise InputError("the Word file is damaged; save it again") from None
        self._find_page_breaks = XPath(
            ".//w:br[@w:type = 'page'] | w:pPr/w:pageBreakBefore", namespaces=nsmap
        )
        for run in list(self._body.iter(_RUN)):
            properties = self._get_run_properties(run)
            if any(_is_enabled(properties, name) for name in ("w:vanish", "w:strike", "w:dstrike")):
                run.getparent().remove(run)
            elif properties.get(qn("w:vertAlign")) == "superscript":
                for text in run.iter(_TEXT):
                    text.text = convert_to_superscript(text.text or "")

    def _iter_styles(self, style_id: str | None) -> Iterator[Element]:
        """Yield a style, and then the styles that it is based on."""
        visited = set()
        while style_id in self._styles and style_id not in visited:
            visited.add(style_id)
            yield self._styles[style_id]
            style_id = _get_value(self._styles[style_id], "w:basedOn")

    def _get_run_properties(self, run: Element) -> dict[str, str]:
        """Return the run's own properties, over those of its character and paragraph styles."""
        paragraph = next(run.iterancestors(_PARAGRAPH), run)
        properties: dict[str, str] = {}
        for owner in (
            run,
            *self._iter_styles(_get_value(run, "w:rPr/w:rStyle")),
            *self._iter_styles(_get_value(paragraph, "w:pPr/w:pStyle")),
        ):
            for element in owner.iterfind("w:rPr/*", nsmap):
                properties.setdefault(element.tag, element.get(_VALUE, "true"))
        return properties

    def list_tables(self) -> list[Table]:
        return [self._read_table(table) for table in self._body.iter(_TABLE)]

    def _read_table(self, table: Element) -> Table:
        rows: list[list[str]] = []
        hyperlinks = {}
        for number, row in enumerate(_iter_children(table, _ROW), 1):
            cells = [""] * _get_count(row, "w:trPr/w:gridBefore", 0)
            for cell in _iter_children(row, _CELL):
                index, text = len(cells), _get_text(cell)
                merge = cell.find("w:tcPr/w:vMerge", nsmap)
                if merge is not None and merge.get(_VALUE) != "restart" and rows:
                    text = "".join(rows[-1][index : index + 1])
                if url := self._find_hyperlink(cell):
                    hyperlinks[number, index] = url
                cells += [text, *[""] * (_get_count(cell, "w:tcPr/w:gridSpan", 1) - 1)]
            rows.append(cells)
        return Table(rows, hyperlinks)

    def _find_hyperlink(self, cell: Element) -> str | None:
        for link in cell.iter(qn("w:hyperlink")):
            relationship = self._relationships.get(link.get(qn("r:id")))
            if relationship and is_web_url(relationship.target_ref):
                return str(relationship.target_ref)
        return None

    def iter_blocks(self) -> Iterator[Block]:
        """Yield the blocks that have text, except a table of contents."""
        starts_page = False
        for element in _iter_children(self._body, _PARAGRAPH, _TABLE):
            if element.tag == _TABLE:
                for row in filter(any, self._read_table(element).rows):
                    yield Block(" | ".join(filter(None, row)))
                continue
            styles = self._iter_styles(_get_value(element, "w:pPr/w:pStyle"))
            style_names = [(_get_value(style, "w:name") or "").lower() for style in styles]
            has_page_break = bool(self._find_page_breaks(element))
            text = _get_text(element)
            if text and not any(name.startswith("toc ") for name in style_names):
                levels = (_HEADING_LEVELS[name] for name in style_names if name in _HEADING_LEVELS)
                bold_size = self._get_bold_size(element)
                yield Block(text, next(levels, None), bold_size, starts_page or has_page_break)
                starts_page = False
            starts_page = starts_page or has_page_break

    def _get_bold_size(self, paragraph: Element) -> str | None:
        size = None
        for run in filter(_get_text, paragraph.iter(_RUN)):
            properties = self._get_run_properties(run)
            # Devanagari is a complex script, for which Word has separate properties.
            if not (_is_enabled(properties, "w:b") or _is_enabled(properties, "w:bCs")):
                return None
            size = properties.get(qn("w:szCs")) or properties.get(qn("w:sz"), "")
        return size


def _is_enabled(properties: dict[str, str], name: str) -> bool:
    return properties.get(qn(name), "false") not in _FALSE_VALUES


def _get_value(element: Element, path: str) -> str | None:
    child = element.find(path, nsmap)
    return None if child is None else child.get(_VALUE)


def _get_count(element: Element, path: str, default: int) -> int:
    value = _get_value(element, path) or ""
    return int(value) if value.isdecimal() and len(value) < 3 else default


def _iter_children(parent: Element, *tags: str) -> Iterator[Element]:
    """Yield the children with these tags, also from inside wrappers such as content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        else:
            yield from _iter_children(child, *tags)


def _get_text(element: Element) -> str:
    """Return the text with tracked insertions and text boxes, which python-docx omits."""
    text = "".join(
        _CHARACTER_BY_TAG.get(child.tag) or child.text or ""
        for child in element.iter(_TEXT, *_CHARACTER_BY_TAG)
    )
    # Removing a run leaves the spaces on both sides of it.
    return text.replace("  ", " ").strip()
