"""A Word document.

Word formats Devanagari as a complex script, with a font, size, weight and language of its own
(`w:cs`, `w:szCs`, `w:bCs`, `w:bidi`). python-docx sets only the Latin ones, so the styles are XML.
"""

import io
from datetime import UTC, datetime
from html import escape
from typing import NamedTuple

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.rel import Relationships
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import parse_xml
from docx.shared import Mm

from newsmerge.render.blocks import Block, Run, iter_page_blocks
from newsmerge.render.page_view import Page
from newsmerge.render.terminal import DEVANAGARI

FONT = "Nirmala UI"
_NAMESPACES = nsdecls("w", "r")
_BOLD = "<w:b/><w:bCs/>"
_BORDER = '<w:pBdr><w:{} w:val="single" w:sz="{}" w:space="6" w:color="9C1C1C"/></w:pBdr>'
_KEEP_WITH_NEXT = "<w:keepNext/>"
_INDENT = '<w:ind w:left="284"/>'
_TOC_STYLES = {"section": "TOC1", "headline": "TOC2"}
# Heading levels 1 and 2 as links. Page numbers are omitted (\n): only Word can compute them.
_TOC_INSTRUCTION = r'TOC \o "1-2" \h \n'


class _ParagraphStyle(NamedTuple):
    name: str
    size_points: int
    run_properties: str = ""
    space_before_points: int = 0
    leading_properties: str = ""
    """Paragraph properties that the schema puts before `w:spacing`."""
    trailing_properties: str = ""
    """Paragraph properties that the schema puts after `w:spacing`."""


_RED, _GREY, _BLUE = (f'<w:color w:val="{rgb}"/>' for rgb in ("9C1C1C", "595959", "1F4E79"))
_LEFT_BORDER = _BORDER.format("left", 18)
_PARAGRAPH_STYLES = {
    "title": _ParagraphStyle("Title", 28, _BOLD, 0, _BORDER.format("bottom", 12)),
    "section": _ParagraphStyle(
        "heading 1", 14, _BOLD + _RED, 24, _KEEP_WITH_NEXT, '<w:outlineLvl w:val="0"/>'
    ),
    "kicker": _ParagraphStyle("Story Kicker", 9, _BOLD + _RED, 16, _KEEP_WITH_NEXT),
    "headline": _ParagraphStyle(
        "heading 2", 15, _BOLD, 6, _KEEP_WITH_NEXT, '<w:outlineLvl w:val="1"/>'
    ),
    "meta": _ParagraphStyle("Story Details", 9, _GREY, 4, _KEEP_WITH_NEXT),
    "body": _ParagraphStyle("Body Text", 11),
    "aside": _ParagraphStyle("Story Aside", 10, "", 6, _KEEP_WITH_NEXT + _LEFT_BORDER),
    "version": _ParagraphStyle("Story Version", 10, "", 0, _LEFT_BORDER),
    "source": _ParagraphStyle("Story Item", 8, "", 0, "", _INDENT),
    "bullet": _ParagraphStyle("Headline Item", 10, "", 0, "", _INDENT),
    "detail": _ParagraphStyle("Headline Detail", 9, _GREY, 0, "", '<w:ind w:left="567"/>'),
    "TOCHeading": _ParagraphStyle("TOC Heading", 11, _BOLD, 12, _KEEP_WITH_NEXT),
    "TOC1": _ParagraphStyle("toc 1", 9, _BOLD),
    "TOC2": _ParagraphStyle("toc 2", 9, "", 0, "", _INDENT),
}
_RUN_STYLES = {
    "strong": ("Strong", _BOLD),
    "label": ("Added Label", f'{_BLUE}<w:shd w:val="clear" w:color="auto" w:fill="E6EEF5"/>'),
    "mark": ("Source Mark", f'{_GREY}<w:vertAlign w:val="superscript"/>'),
    "muted": ("Source Details", _GREY),
    "link": ("Hyperlink", f'{_BLUE}<w:u w:val="single"/>'),
}


def render_page(page: Page) -> bytes:
    document = docx.Document()
    document.styles.element[:] = list(parse_xml(_build_styles_xml()))
    document.settings.element.find(qn("w:themeFontLang")).set(qn("w:bidi"), "hi-IN")
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(22)
    properties = document.core_properties
    # python-docx refuses a property of more than 255 characters.
    properties.title, properties.author = page.title[:255], page.organisation[:255] or "newsmerge"
    properties.comments, properties.language = "", "hi-IN"
    properties.created = properties.modified = datetime.now(UTC)
    if page.logo:
        document.add_picture(io.BytesIO(page.logo), height=Mm(14))

    blocks = list(iter_page_blocks(page))
    elements = [
        _build_paragraph_xml(block, index, document.part.rels) for index, block in enumerate(blocks)
    ]
    if len(page.stories) > 1:
        first_story_index = next(
            index for index, block in enumerate(blocks) if block.kind in ("kicker", *_TOC_STYLES)
        )
        elements.insert(first_story_index, _build_toc_xml(blocks, page.labels["contents"]))
    # `add_paragraph` and `relate_to` search the whole document on each call, which is quadratic.
    section_properties = document.element.body[-1]
    for element in elements:
        section_properties.addprevious(parse_xml(element))
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _wrap_paragraph(style: str, content: str) -> str:
    return f'<w:p {_NAMESPACES}><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{content}</w:p>'


def _build_paragraph_xml(block: Block, index: int, relationships: Relationships) -> str:
    content = ""
    for run in block.runs:
        run_xml = _build_run_xml(run)
        if run.link:
            link_id = f"link{len(relationships)}"
            relationships.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, run.link, link_id, True)
            run_xml = f'<w:hyperlink r:id="{link_id}">{run_xml}</w:hyperlink>'
        content += run_xml
    if block.kind in _TOC_STYLES:
        bookmark = f'<w:bookmarkStart w:id="{index}" w:name="_Toc{index}"/>'
        content = f'{bookmark}{content}<w:bookmarkEnd w:id="{index}"/>'
    return _wrap_paragraph(block.kind, content)


def _build_run_xml(run: Run) -> str:
    style = "link" if run.link else run.style
    properties = f'<w:rStyle w:val="{style}"/>' if style in _RUN_STYLES else ""
    if DEVANAGARI.search(run.text):
        properties += "<w:cs/>"
    text = f'<w:t xml:space="preserve">{escape(run.text)}</w:t>'
    return f"<w:r><w:rPr>{properties}</w:rPr>{text}</w:r>"


def _build_toc_xml(blocks: list[Block], heading: str) -> str:
    """Return a TOC field with its entries filled in, so that it shows without an update."""
    field_character = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    instruction = f'<w:r><w:instrText xml:space="preserve">{_TOC_INSTRUCTION}</w:instrText></w:r>'
    headings = [(index, block) for index, block in enumerate(blocks) if block.kind in _TOC_STYLES]
    entries = [
        f'<w:hyperlink w:anchor="_Toc{index}">{_build_run_xml(Run(block.text))}</w:hyperlink>'
        for index, block in headings
    ]
    entries[0] = field_character("begin") + instruction + field_character("separate") + entries[0]
    entries[-1] += field_character("end")
    paragraphs = "".join(
        _wrap_paragraph(_TOC_STYLES[block.kind], entry)
        for (_, block), entry in zip(headings, entries, strict=True)
    )
    return (
        f"<w:sdt {_NAMESPACES}><w:sdtPr><w:docPartObj>"
        '<w:docPartGallery w:val="Table of Contents"/><w:docPartUnique/></w:docPartObj></w:sdtPr>'
        f"<w:sdtContent>{_wrap_paragraph('TOCHeading', _build_run_xml(Run(heading)))}"
        f"{paragraphs}</w:sdtContent></w:sdt>"
    )


def _build_styles_xml() -> str:
    elements = [
        "<w:docDefaults><w:rPrDefault><w:rPr>"
        f'<w:rFonts w:ascii="{FONT}" w:hAnsi="{FONT}" w:cs="{FONT}"/>'
        '<w:sz w:val="22"/><w:szCs w:val="22"/><w:lang w:val="en-IN" w:bidi="hi-IN"/>'
        "</w:rPr></w:rPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal">'
        '<w:name w:val="Normal"/></w:style>'
    ]
    for style_id, style in _PARAGRAPH_STYLES.items():
        # Spacing is in twentieths of a point, and font sizes are in half points.
        before, after = style.space_before_points * 20, style.size_points * 8
        size = style.size_points * 2
        elements.append(
            f'<w:style w:type="paragraph" w:styleId="{style_id}"><w:name w:val="{style.name}"/>'
            f'<w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{style.leading_properties}'
            f'<w:spacing w:before="{before}" w:after="{after}"/>{style.trailing_properties}</w:pPr>'
            f'<w:rPr>{style.run_properties}<w:sz w:val="{size}"/><w:szCs w:val="{size}"/></w:rPr>'
            "</w:style>"
        )
    elements += [
        f'<w:style w:type="character" w:styleId="{style_id}"><w:name w:val="{name}"/>'
        f"<w:rPr>{properties}</w:rPr></w:style>"
        for style_id, (name, properties) in _RUN_STYLES.items()
    ]
    return f"<w:styles {_NAMESPACES}>{''.join(elements)}</w:styles>"
