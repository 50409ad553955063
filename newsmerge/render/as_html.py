"""One self-contained page, with no script and no external resource."""

import io
from base64 import b64encode
from itertools import count

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from newsmerge.render.blocks import iter_page_blocks
from newsmerge.render.html_fragment import build_html_fragment
from newsmerge.render.labels import ASSETS_DIRECTORY
from newsmerge.render.page_view import Page
from newsmerge.render.story_view import EXCLUSIVE_SIGN, SentenceView, StoryView, format_outlets
from newsmerge.render.timeline import build_timeline

# The page's budgets for content that is hidden until clicked, shared equally between its stories.
_POPOVER_QUOTE_BUDGET = 350
_FULL_SENTENCE_BUDGET = 350
_FOLDED_SOURCE_BUDGET = 200
_MIN_FULL_SENTENCES = 10
_MAX_POPOVER_QUOTES = 5


def render_page(page: Page) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(ASSETS_DIRECTORY),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    briefs = [story for story in page.stories if story.placement == "brief"]
    brief_count = max(len(briefs), 1)
    # A single story is shown with all its wordings.
    quote_limit = _MAX_POPOVER_QUOTES if brief_count > 1 else None
    for story in briefs:
        _assign_popovers(story, quote_limit, _POPOVER_QUOTE_BUDGET // brief_count)
    full_limit = max(_FULL_SENTENCE_BUDGET // brief_count, _MIN_FULL_SENTENCES)
    environment.globals.update(
        page=page,
        labels=page.labels,
        lang=page.labels.language,
        logo_url=page.logo and f"data:image/png;base64,{b64encode(page.logo).decode()}",
        exclusive_sign=EXCLUSIVE_SIGN,
        quote_limit=quote_limit,
        folded_source_limit=_FOLDED_SOURCE_BUDGET // brief_count,
        truncate_full_text=lambda story: _truncate_paragraphs(story.full_paragraphs, full_limit),
        build_timeline=build_timeline,
        format_outlets=format_outlets,
        make_id=count(1).__next__,
    )
    checks = build_html_fragment(iter_page_blocks(page)) if page.kind == "checks" else ""
    # Encoded in chunks: an archive's page as one string would need several times the memory.
    output = io.BytesIO()
    environment.get_template(f"{page.kind}.html").stream(checks=checks).dump(output, "utf-8")
    return output.getvalue()


def _assign_popovers(story: StoryView, quote_limit: int | None, budget: int) -> None:
    """Give popovers to the story's first sentences, until they hold `budget` quotes."""
    for paragraph in (*story.paragraphs, *story.full_paragraphs):
        for sentence in paragraph:
            if budget <= 0 and quote_limit is not None:
                return
            sentence.has_popover = True
            budget -= 1 + len(sentence.supporting_quotes[:quote_limit])


def _truncate_paragraphs(
    paragraphs: list[list[SentenceView]], sentence_limit: int
) -> list[list[SentenceView]]:
    kept = []
    for paragraph in paragraphs:
        if sentence_limit > 0:
            kept.append(paragraph[:sentence_limit])
        sentence_limit -= len(paragraph)
    return kept
