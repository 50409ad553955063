"""An e-mail message (RFC 5322) with plain text and HTML alternatives."""

from collections.abc import Iterator
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from html import escape
from textwrap import wrap

from newsmerge.render.as_text import format_text
from newsmerge.render.blocks import Block, Run, iter_page_blocks
from newsmerge.render.html_fragment import build_html_fragment
from newsmerge.render.page_view import Page
from newsmerge.render.sources import is_long_url

MAX_MESSAGE_BYTES = 100_000
"""Gmail clips a message at 102 KB."""
LOGO_NAME = "logo.png"
ATTACHMENT_NAME = "edition.html"
_HEADER_BYTES = 4_000
_BASE64_EXPANSION = 1.37
_MAX_LINE_LENGTH = 240
"""In characters of up to 4 bytes: a line of a message may have 998 bytes."""

_FONTS = "'Noto Sans Devanagari','Nirmala UI','Kohinoor Devanagari',Mangal,Arial,sans-serif"
# Mail clients drop style sheets, so every style is inline.
_STYLES = {
    "title": "margin:0;font-size:30px;line-height:1.4",
    "section": "margin:28px 0 0;padding-top:6px;border-top:3px solid #1b1916;font-size:17px",
    "kicker": "margin:22px 0 -16px;font-size:13px;font-weight:bold;color:#9c1c1c",
    "headline": "margin:16px 0 0;font-size:20px;line-height:1.5",
    "meta": "margin:8px 0 2px;font-size:13px;color:#645e55",
    "body": "margin:8px 0",
    "aside": "margin:8px 0 0;padding:4px 10px;border-left:3px solid #9c1c1c;font-size:14px",
    "version": "margin:0;padding-left:30px;border-left:3px solid #9c1c1c;font-size:14px",
    "source": "margin:0;padding-left:18px;font-size:12px;color:#645e55",
    "bullet": "margin:4px 0;padding-left:18px;font-size:15px",
    "detail": "margin:0 0 6px 18px;font-size:13px;color:#645e55",
    "label": "font-style:normal;font-size:13px;color:#1f4e79",
    "mark": "font-size:10px;line-height:0;color:#645e55",
    "link": "color:#1f4e79",
}


@dataclass(frozen=True, slots=True)
class EmailContent:
    subject: str
    text: str
    html: str
    logo: bytes | None
    """The image that `html` refers to as `cid:LOGO_NAME`."""
    attachment: bytes | None = None
    """The whole page as HTML, if the body had to be cut."""

    @property
    def is_within_limit(self) -> bool:
        html_size, logo_size = len(self.html.encode()), len(self.logo or b"")
        # A file's text parts are 8-bit. In transit the HTML part, which Gmail clips, is base64.
        file_size = len(self.text.encode()) + html_size + logo_size * _BASE64_EXPANSION
        return max(file_size, html_size * _BASE64_EXPANSION) + _HEADER_BYTES < MAX_MESSAGE_BYTES


def render_page(page: Page) -> bytes:
    content = build_email_content(page)
    message = EmailMessage(SMTP)
    message["Subject"] = content.subject
    message["Date"] = formatdate(localtime=True)
    # Outlook and Thunderbird open a file with this header as a draft.
    message["X-Unsent"] = "1"
    text, html = _wrap_lines(content.text), _wrap_lines(content.html)
    message.set_content(text, cte=_choose_transfer_encoding(text))
    message.add_alternative(html, subtype="html", cte=_choose_transfer_encoding(html))
    if content.logo:
        *_, html_part = message.iter_parts()
        html_part.add_related(
            content.logo, "image", "png", cid=f"<{LOGO_NAME}>", disposition="inline"
        )
    if content.attachment:
        message.add_attachment(content.attachment, "text", "html", filename=ATTACHMENT_NAME)
    return message.as_bytes()


def _wrap_lines(text: str) -> str:
    """Break long lines at spaces."""
    return "".join(
        f"{part}\n"
        for line in text.splitlines()
        for part in wrap(line, _MAX_LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
        or [""]
    )


def _choose_transfer_encoding(text: str) -> str:
    return "8bit" if max(map(len, text.encode().split(b"\n"))) <= 998 else "base64"


def build_email_content(page: Page) -> EmailContent:
    """Return the most detailed body that fits in `MAX_MESSAGE_BYTES`.

    If even the least detailed one is too large, it is cut and the whole page is attached.
    """
    for html_blocks, text_blocks in _iter_detail_levels(page):
        content = _build_content(page, html_blocks, text_blocks)
        if content.is_within_limit:
            return content
    notice = Block("section", [Run(page.labels["see_attachment"])])
    attachment = _build_content(page, list(iter_page_blocks(page)), []).html.encode()
    while not content.is_within_limit and len(html_blocks) > 1:
        html_blocks = _cut_between_stories(html_blocks, len(html_blocks) * 9 // 10)
        blocks = [*html_blocks, notice]
        content = _build_content(page, blocks, _remove_extras(blocks, page), attachment)
    return content


def _iter_detail_levels(page: Page) -> Iterator[tuple[list[Block], list[Block]]]:
    """Yield the blocks of the HTML and of the text part, with less detail each time."""
    blocks = list(iter_page_blocks(page))
    yield blocks, blocks
    yield blocks, _remove_links(blocks)
    blocks = _remove_links(list(iter_page_blocks(page, source_limit=3)), keep_short=True)
    yield blocks, _remove_links(blocks)
    yield blocks, _remove_extras(blocks, page)
    yield _remove_links(blocks), _remove_extras(blocks, page)


def _remove_links(blocks: list[Block], keep_short: bool = False) -> list[Block]:
    def convert_run(run: Run) -> Run:
        is_kept = keep_short and run.link and not is_long_url(run.link)
        return run if is_kept else run._replace(link=None)

    return [Block(block.kind, list(map(convert_run, block.runs))) for block in blocks]


def _remove_extras(blocks: list[Block], page: Page) -> list[Block]:
    """Replace the least covered stories by a pointer to the HTML part."""
    heading = Block("section", [Run(page.labels["extras"])])
    if heading in blocks:
        pointer = Block("body", [Run(page.labels["see_html"])])
        blocks = [*blocks[: blocks.index(heading) + 1], pointer]
    return _remove_links(blocks)


def _cut_between_stories(blocks: list[Block], max_count: int) -> list[Block]:
    """Return at most `max_count` blocks, ending before a story if any begins in that range."""
    story_starts = (
        index
        for index in range(max_count, 0, -1)
        if blocks[index].kind in ("kicker", "headline", "bullet", "section")
        and blocks[index - 1].kind not in ("kicker", "meta", "section")
    )
    return blocks[: next(story_starts, max_count)]


def _build_content(
    page: Page, html_blocks: list[Block], text_blocks: list[Block], attachment: bytes | None = None
) -> EmailContent:
    alternative_text = escape(page.organisation)
    logo = f'<img src="cid:{LOGO_NAME}" alt="{alternative_text}" height="48">' if page.logo else ""
    html = (
        '<!doctype html><html lang="hi"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"></head>'
        '<body style="margin:0;background:#ffffff">'
        # Outlook ignores max-width on anything but a table.
        '<table role="presentation" align="center" width="100%" style="max-width:680px"><tr>'
        f'<td style="padding:16px;font-family:{_FONTS};font-size:16px;line-height:1.75;'
        f'color:#1b1916">{logo}\n{build_html_fragment(html_blocks, _STYLES)}\n'
        "</td></tr></table></body></html>"
    )
    return EmailContent(page.dated_title, format_text(text_blocks), html, page.logo, attachment)
