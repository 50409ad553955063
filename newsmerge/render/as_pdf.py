"""An A4 PDF with embedded fonts. HarfBuzz shapes the Devanagari.

Lines are broken here, by word: fpdf2's own line breaking shapes a line again for each character.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from fontTools.ttLib import TTFont, TTLibError
from fpdf import FPDF
from pypdf import PdfWriter

from newsmerge.errors import OutputError
from newsmerge.render.blocks import Block, Run, iter_page_blocks
from newsmerge.render.fonts import FONT_VARIABLE, find_font_families
from newsmerge.render.page_view import Page

Color = tuple[int, int, int]

_BLACK, _GREY, _RED, _BLUE = (27, 25, 22), (100, 94, 85), (156, 28, 28), (31, 78, 121)
_MARGIN = 20
"""All lengths are in millimetres, and font sizes in points."""
_LINE_HEIGHT_PER_POINT = 0.58
_MIN_SPACE_AFTER_HEADING = 24
_MAX_UNBROKEN_MARK_LENGTH = 24
_MARKED_CONTENT = re.compile(rb"/Span <</ActualText <\w+>>> BDC |EMC ")
_TEXT_OBJECT = re.compile(
    rb"\bBT [-\d.]+ [-\d.]+ Td (?:\((?:\\.|[^\\)])*\)|[^(])*? ET\b", re.DOTALL
)
_WORD = re.compile(r"\S{1,40} ?| ")


class _BlockStyle(NamedTuple):
    size: float
    space_before: float
    is_bold: bool = False
    color: Color = _BLACK
    indent: float = 0


_BLOCK_STYLES = {
    "title": _BlockStyle(26, 0, True),
    "section": _BlockStyle(13, 9, True),
    "kicker": _BlockStyle(9, 5, True, _RED),
    "headline": _BlockStyle(14, 5, True),
    "meta": _BlockStyle(8.5, 1.2, color=_GREY),
    "body": _BlockStyle(10.5, 1.6),
    "aside": _BlockStyle(9.5, 2, indent=4),
    "version": _BlockStyle(9.5, 0, indent=4),
    "source": _BlockStyle(7.5, 0, color=_GREY),
    "bullet": _BlockStyle(10, 0.6, indent=4),
    "detail": _BlockStyle(8.5, 0, color=_GREY, indent=4),
}
_RUN_COLORS = {"label": _BLUE, "mark": _GREY, "muted": _GREY}
_RUN_SCALES = {"label": 0.85, "mark": 0.65, "muted": 0.85}


class _TextStyle(NamedTuple):
    is_bold: bool
    size: float
    color: Color
    link: str | None
    is_superscript: bool


class _Word(NamedTuple):
    text: str
    style: _TextStyle
    width: float


class _Document(FPDF):
    def __init__(self, page: Page) -> None:
        super().__init__(format="A4")
        self.texts_by_page: defaultdict[int, list[str]] = defaultdict(list)
        """The text of each cell, in drawing order."""
        self._footer_text = page.dated_title
        self._word_widths: dict[tuple[str, bool], float] = {}
        self.set_title(page.dated_title)
        self.set_author(page.organisation or "newsmerge")
        self.set_lang("hi")
        self.set_margins(_MARGIN, _MARGIN)
        self.set_auto_page_break(False, _MARGIN)
        self.c_margin = 0
        families = find_font_families()
        _validate_font(str(families[0].regular))
        for index, family in enumerate(families):
            self.add_font(f"family{index}", "", family.regular)
            self.add_font(f"family{index}", "B", family.bold)
        self.set_fallback_fonts([f"family{index}" for index in range(1, len(families))])
        self.set_text_shaping(True)
        self.add_page()

    def footer(self) -> None:
        self.set_xy(_MARGIN, self.h - 14)
        self.set_font("family0", "", 7.5)
        self.set_text_color(*_GREY)
        if self.get_string_width(self._footer_text) < self.epw - 10:
            self._draw_text(self._footer_text, self.font_size)
        page_number = str(self.page_no())
        self.set_x(self.w - _MARGIN - self.get_string_width(page_number))
        self._draw_text(page_number, self.font_size)

    def draw_block(self, block: Block, previous_kind: str) -> None:
        style = _BLOCK_STYLES[block.kind]
        line_height = style.size * _LINE_HEIGHT_PER_POINT
        lines = list(self._break_lines(block, style))
        is_heading = block.kind in ("section", "kicker", "headline")
        follows_heading = previous_kind == "kicker" or (is_heading and previous_kind == "section")
        if not follows_heading:
            self.set_y(self.y + style.space_before)
            if is_heading:
                self._ensure_space(line_height * len(lines) + _MIN_SPACE_AFTER_HEADING)
                self._draw_rule(0.6 if block.kind == "section" else 0.1)
            elif block.kind == "meta":
                self._ensure_space(line_height + 8)
        if block.kind in ("section", "headline"):
            self.start_section(block.text, level=0)
        for index, line in enumerate(lines):
            self._ensure_space(line_height)
            top = self.y
            self.set_fill_color(*_RED)
            if block.kind in ("aside", "version"):
                self.rect(_MARGIN, top, 0.7, line_height, style="F")
            elif block.kind == "bullet" and index == 0:
                self.rect(_MARGIN + 0.5, top + line_height / 2 - 0.6, 1.2, 1.2, style="F")
            self._draw_line(line, _MARGIN + style.indent, top, line_height)
            self.set_y(top + line_height)

    def _ensure_space(self, height: float) -> None:
        if self.y + height > self.h - _MARGIN and self.y > _MARGIN:
            self.add_page()

    def _draw_rule(self, thickness: float) -> None:
        self.set_fill_color(*(_BLACK if thickness > 0.2 else (190, 184, 172)))
        self.rect(_MARGIN, self.y, self.epw, thickness, style="F")
        self.set_y(self.y + 2)

    def _draw_line(self, words: list[_Word], left: float, top: float, height: float) -> None:
        for style, group in groupby(words, lambda word: word.style):
            self.set_font("family0", "B" if style.is_bold else "", style.size)
            self.set_text_color(*style.color)
            self.set_xy(left, top - height * 0.18 * style.is_superscript)
            self._draw_text("".join(word.text for word in group), height, style.link or "")
            left = self.x

    def _draw_text(self, text: str, height: float, link: str = "") -> None:
        self.cell(h=height, text=text, link=link)
        self.texts_by_page[self.page_no()].append(text)

    def _break_lines(self, block: Block, style: _BlockStyle) -> Iterator[list[_Word]]:
        line: list[_Word] = []
        line_width = 0.0
        for run in block.runs:
            for word in self._split_words(run, style):
                # A source mark stays with its sentence, even if it enters the margin a little.
                tolerance = 8 if word.style.is_superscript else 0
                if line and line_width + word.width > self.epw - style.indent + tolerance:
                    yield line
                    line, line_width = [], 0.0
                if line or word.text != " ":
                    line.append(word)
                    line_width += word.width
        if line:
            yield line

    def _split_words(self, run: Run, block_style: _BlockStyle) -> Iterator[_Word]:
        scale = 1 if block_style.color == _GREY else _RUN_SCALES.get(run.style, 1)
        style = _TextStyle(
            is_bold=block_style.is_bold or run.style == "strong",
            size=block_style.size * scale,
            color=_BLUE if run.link else _RUN_COLORS.get(run.style, block_style.color),
            link=run.link,
            is_superscript=run.style == "mark",
        )
        run_text = re.sub(r"\s", " ", run.text)
        is_unbreakable = style.is_superscript and len(run_text) <= _MAX_UNBROKEN_MARK_LENGTH
        for text in [run_text] if is_unbreakable else _WORD.findall(run_text):
            key = text, style.is_bold
            if key not in self._word_widths:
                self.set_font("family0", "B" if style.is_bold else "", 10)
                self._word_widths[key] = self.get_string_width(text) / 10
            yield _Word(text, style, self._word_widths[key] * style.size)


def _validate_font(path: str) -> None:
    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            has_devanagari = ord("क") in (font.getBestCmap() or ())
    except (OSError, TTLibError) as error:
        raise OutputError(f"Cannot read the font {path}: {error}.") from error
    if not has_devanagari:
        raise OutputError(
            f"The font {path} has no Devanagari letters. "
            f"Set {FONT_VARIABLE} to a font such as Noto Sans Devanagari."
        )


def _add_actual_text(content: bytes, texts: list[str]) -> bytes:
    """Mark each text object of a page's content stream with its Unicode form (ActualText).

    fpdf2 marks only reordered clusters, and a PDF reader then takes the offset of each vowel
    sign for a space, which breaks searching and copying. Those marks stay if the text objects
    do not correspond to `texts`.
    """
    if len(_TEXT_OBJECT.findall(content)) != len(texts):
        return content
    hex_texts = (text.encode("utf-16-be").hex().encode() for text in texts)
    return _TEXT_OBJECT.sub(
        lambda match: (
            b"/Span <</ActualText <FEFF%b>>> BDC %b EMC"
            % (next(hex_texts), _MARKED_CONTENT.sub(b"", match[0]))
        ),
        content,
    )


def render_page(page: Page) -> bytes:
    document = _Document(page)
    if page.logo:
        document.image(io.BytesIO(page.logo), h=14)
    for previous, block in pairwise([Block("title", []), *iter_page_blocks(page)]):
        document.draw_block(block, previous.kind)
    writer, output = PdfWriter(clone_from=io.BytesIO(document.output())), io.BytesIO()
    writer.pdf_header = "%PDF-1.5"
    for page_number, pdf_page in enumerate(writer.pages, 1):
        if (stream := pdf_page.get_contents()) is not None:
            stream.set_data(
                _add_actual_text(stream.get_data(), document.texts_by_page[page_number])
            )
            pdf_page.replace_contents(stream)
            pdf_page.compress_content_streams()
    writer.write(output)
    return output.getvalue()
