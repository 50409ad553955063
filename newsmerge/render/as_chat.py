"""Messages for WhatsApp and Telegram, split between stories."""

from collections.abc import Callable, Iterator
from html import escape
from itertools import groupby
from textwrap import wrap

from newsmerge.render.blocks import Run, build_sentence_runs
from newsmerge.render.page_view import Page
from newsmerge.render.sources import Source, is_long_url
from newsmerge.render.story_view import SentenceView, StoryView

MAX_MESSAGE_LENGTH = 4000
"""In UTF-16 code units, markup included. Both services accept 4,096."""
MAX_BRIEF_WORDS = 45
_MAX_LINE_LENGTH = 750
"""Escaping multiplies a line's length by at most 5, so any line fits in one message."""
_MAX_LINK_LENGTH = 700
# WhatsApp has no escape character, so its markers in news text become look-alikes.
_MARKER_SUBSTITUTES = str.maketrans("*_~`", "∗＿∼ˋ")

Line = Run
Entry = list[Line]
"""The lines of one story or heading, which stay in one message if they fit."""


def render_page(page: Page) -> bytes:
    messages = build_messages(page, format_whatsapp_line)
    if len(messages) > 1:
        messages = [
            f"--- {number}/{len(messages)} ---\n{message}"
            for number, message in enumerate(messages, 1)
        ]
    return ("\n\n".join(messages) + "\n").encode()


def format_whatsapp_line(line: Line) -> str:
    if line.link:
        return line.link
    text = line.text.translate(_MARKER_SUBSTITUTES)
    return f"*{text}*" if line.style == "strong" else text


def format_telegram_line(line: Line) -> str:
    """Return `line` in the HTML subset of Telegram's Bot API."""
    text = escape(line.link or line.text, quote=False)
    return f"<b>{text}</b>" if line.style == "strong" else text


def build_messages(page: Page, format_line: Callable[[Line], str]) -> list[str]:
    """Return the page as messages of at most `MAX_MESSAGE_LENGTH`."""
    messages: list[str] = []

    def append_text(text: str, separator: str) -> None:
        if messages and _measure_length(messages[-1] + separator + text) <= MAX_MESSAGE_LENGTH:
            messages[-1] += separator + text
        else:
            messages.append(text)

    for entry in _iter_entries(page):
        lines = [
            format_line(line._replace(text=part))
            for line in entry
            for part in ([""] if line.link else wrap(line.text, _MAX_LINE_LENGTH))
        ]
        if _measure_length(text := "\n".join(lines)) <= MAX_MESSAGE_LENGTH:
            append_text(text, "\n\n")
        else:
            for index, text in enumerate(lines):
                append_text(text, "\n" if index else "\n\n")
    return messages


def _measure_length(text: str) -> int:
    # Apprise sends each line break as CRLF.
    return len(text.encode("utf-16-le")) // 2 + text.count("\n")


def _iter_entries(page: Page) -> Iterator[Entry]:
    labels = page.labels
    details = " · ".join(filter(None, (page.organisation, page.period)))
    yield [Run(page.title, "strong"), Run(details), *map(Run, page.note_paragraphs)]
    if not page.stories:
        yield [Run(labels["no_checks" if page.kind == "checks" else "empty"])]
    if page.kind == "checks":
        for story in page.stories:
            checks = [f"• {c.kind} · {c.quote.source.outlet}: {c.quote.text}" for c in story.checks]
            yield [Run(f"#{story.id} {story.title}", "strong"), *map(Run, checks)]
    for group in page.main_groups:
        for story in group.stories:
            if story.placement != "brief":
                yield _build_headline_entry(story, page)
            elif page.kind == "storyline":
                yield [Run(group.heading), *_build_story_entry(story, page)]
            else:
                yield _build_story_entry(story, page)
    lists = {
        "headlines": [story for group in page.headline_groups for story in group.stories],
        "routine_block": page.routine_stories,
        "extras": [story for group in page.extra_groups for story in group.stories],
    }
    for name, stories in lists.items():
        heading = [Run(f"━ {labels[name]} ━", "strong")]
        for story in stories:
            yield heading + _build_headline_entry(story, page)
            heading = []


def _build_story_entry(story: StoryView, page: Page) -> Entry:
    labels = page.labels
    lines = [Run(": ".join(filter(None, (story.status, story.title))), "strong")]
    if story.correction:
        lines.append(Run(f"⟦{story.correction}⟧"))
    if story.summary:
        lines.append(Run(f"⟦{labels['editor_summary']}⟧ {story.summary}"))
    sentences = _select_opening(story.sentences)
    runs = [run for sentence in sentences for run in build_sentence_runs(sentence, page)]
    lines.append(Run("".join(run.text for run in runs if run.style != "mark")))
    lines += _build_extra_lines(story, page)
    disagreements = [sentence.disagreement for sentence in sentences]
    lines += [
        Run(f"⟦{conflict.name} · {conflict.subject}: {conflict.summary}⟧")
        for conflict in story.conflicts
        if conflict in disagreements or conflict.is_update
    ]
    sources = [source for source, _ in groupby(sentence.quote.source for sentence in sentences)]
    outlets = dict.fromkeys(source.outlet for source in sources)
    lines.append(Run(f"— {', '.join(outlets) or story.byline}"))
    return lines + (
        _build_link_line(sources or [story.title_source]) or _build_link_line(story.sources)
    )


def _select_opening(sentences: list[SentenceView]) -> list[SentenceView]:
    """Return the first sentence, and the following ones that fit in `MAX_BRIEF_WORDS`."""
    word_count = 0
    for index, sentence in enumerate(sentences):
        word_count += len(sentence.quote.text.split())
        if index and word_count > MAX_BRIEF_WORDS:
            return sentences[:index]
    return sentences


def _build_headline_entry(story: StoryView, page: Page) -> Entry:
    title = ": ".join(filter(None, (story.routine_label or story.status, story.title)))
    lines = [Run(f"• {title} — {story.byline}"), *_build_extra_lines(story, page)]
    link = story.title_source.link
    has_link = link and story.placement == "headline" and not is_long_url(link)
    return [*lines, Run("", link=link)] if has_link else lines


def _build_extra_lines(story: StoryView, page: Page) -> Entry:
    lines = [Run(f"⟦{page.labels['note']}: {note}⟧") for note in story.notes]
    if story.match:
        lines.insert(0, Run(f"› {story.match.source.outlet}: {story.match.text}"))
    return lines


def _build_link_line(sources: list[Source]) -> Entry:
    """Return a line with one link, a short one if there is any."""
    links = [s.link for s in sources if s.link and len(s.link) <= _MAX_LINK_LENGTH]
    return [Run("", link=min(links, key=is_long_url))] if links else []
