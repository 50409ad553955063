"""A page as a flat sequence of headings and paragraphs, for the formats that have no template."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from newsmerge.render.page_view import Page, StoryGroup
from newsmerge.render.story_view import (
    EXCLUSIVE_SIGN,
    MAX_LISTED_SOURCES,
    ConflictView,
    Quote,
    SentenceView,
    StoryView,
    format_outlets,
)

BlockKind = Literal[
    "title",
    "section",
    "kicker",
    "headline",
    "meta",
    "body",
    "aside",
    "version",
    "source",
    "bullet",
    "detail",
]
"""A kicker stands above a headline. A detail belongs to the bullet before it."""
RunStyle = Literal["plain", "strong", "label", "mark", "muted"]

_LABEL_BRACKETS = str.maketrans("⟦⟧", "()")
_MAX_COVERAGE_DAYS = 14


class Run(NamedTuple):
    text: str
    style: RunStyle = "plain"
    link: str | None = None


class Block(NamedTuple):
    kind: BlockKind
    runs: list[Run]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


_SPACE = Run(" ")


def iter_page_blocks(page: Page, source_limit: int = MAX_LISTED_SOURCES) -> Iterator[Block]:
    labels = page.labels
    yield Block("title", [Run(page.title)])
    statistics = "" if page.kind == "checks" else page.statistics
    if details := " · ".join(filter(None, (page.organisation, page.period, statistics))):
        yield Block("meta", [Run(details)])
    for paragraph in page.note_paragraphs:
        yield Block("body", [Run(paragraph)])
    if not page.stories:
        yield Block("body", [Run(labels["no_checks" if page.kind == "checks" else "empty"])])
    elif page.kind == "checks":
        for story in page.stories:
            yield Block("headline", [Run(f"#{story.id} {story.title}")])
            yield from iter_check_blocks(story, page)
    elif page.kind == "storyline":
        yield from _iter_storyline_blocks(page)
    else:
        yield from _iter_digest_blocks(page, source_limit)
    if page.has_marks and page.kind != "checks":
        yield Block("section", [Run(labels["key"])])
        yield from iter_key_blocks(page)


def _iter_digest_blocks(page: Page, source_limit: int) -> Iterator[Block]:
    labels = page.labels
    if page.main_groups and (page.headline_groups or page.routine_stories):
        yield Block("section", [Run(labels["top_stories"])])
    for group in page.main_groups:
        yield from _iter_group_blocks(group, page, source_limit)
    yield from _iter_headline_blocks(labels["headlines"], page.headline_groups, page)
    if page.routine_stories:
        yield Block("section", [Run(labels["routine_block"])])
    for story in page.routine_stories:
        yield from _iter_bullet_blocks(story, page)
    yield from _iter_headline_blocks(labels["extras"], page.extra_groups, page)


def _iter_headline_blocks(heading: str, groups: list[StoryGroup], page: Page) -> Iterator[Block]:
    if groups:
        yield Block("section", [Run(heading)])
    for group in groups:
        yield Block("meta", [Run(group.heading, "strong")])
        for story in group.stories:
            yield from _iter_bullet_blocks(story, page)


def _iter_group_blocks(group: StoryGroup, page: Page, source_limit: int) -> Iterator[Block]:
    previous_placement = None
    for story in group.stories:
        if story.placement == "brief":
            if kicker := " · ".join(filter(None, (story.status, group.heading))):
                yield Block("kicker", [Run(kicker)])
            yield Block("headline", [Run(story.title)])
            yield from iter_story_blocks(story, page, source_limit)
        else:
            if previous_placement == "brief":
                yield Block("meta", [Run(page.labels["related"], "strong")])
            yield from _iter_bullet_blocks(story, page)
        previous_placement = story.placement


def _iter_storyline_blocks(page: Page) -> Iterator[Block]:
    labels = page.labels
    for group_index, group in enumerate(page.main_groups):
        if group_index == 1:
            yield Block("section", [Run(labels["timeline"])])
        for story in group.stories:
            yield Block("kicker", [Run(group.heading)])
            yield Block("headline", [Run(story.title)])
            yield from _iter_text_blocks(story, page)
            yield from _iter_source_blocks(story, page, limit=1)
    covered_days = [entry for entry in page.coverage if entry.article_count]
    if 1 < len(covered_days) <= _MAX_COVERAGE_DAYS:
        counts = (f"{labels.format_day(e.day, False)}: {e.article_count}" for e in covered_days)
        yield Block("section", [Run(labels["coverage_by_day"])])
        yield Block("source", [Run(" · ".join(counts))])


def _iter_bullet_blocks(story: StoryView, page: Page) -> Iterator[Block]:
    prefix = story.routine_label or story.status
    runs = [Run(f"{prefix}:", "strong"), _SPACE] if prefix else []
    runs += [Run(story.title), Run(" — "), Run(story.byline, "muted", story.title_source.link)]
    if page.show_marks:
        runs.append(Run(f" #{story.id}", "muted"))
    yield Block("bullet", runs)
    if story.match:
        yield Block("detail", [Run(f"{story.match.source.outlet}: {story.match.text}")])
    for note in story.notes:
        yield Block("detail", [_make_label(f"{page.labels['note']}: {note}")])


def iter_story_blocks(
    story: StoryView, page: Page, source_limit: int = MAX_LISTED_SOURCES
) -> Iterator[Block]:
    """Yield everything under a story's headline."""
    story_id = f"#{story.id} · " if page.show_marks else ""
    yield Block("meta", [Run(story_id + story.coverage)])
    if story.previous:
        yield Block("meta", [Run(story.previous)])
    yield from _iter_text_blocks(story, page)
    yield Block("meta", [Run(page.labels["sources"], "strong")])
    yield from _iter_source_blocks(story, page, source_limit)


def _iter_text_blocks(story: StoryView, page: Page) -> Iterator[Block]:
    labels = page.labels
    if story.correction:
        yield Block("aside", [_make_label(story.correction)])
    if story.summary:
        yield Block("body", [_make_label(labels["editor_summary"]), _SPACE, Run(story.summary)])
    for paragraph in story.paragraphs:
        runs = [run for sentence in paragraph for run in build_sentence_runs(sentence, page)]
        yield Block("body", runs[:-1])
    if story.match:
        heading = Run(f"{labels['match']} · {story.match.source.outlet}:", "strong")
        yield Block("aside", [heading, _SPACE, Run(story.match.text)])
    for note in story.notes:
        yield Block("aside", [_make_label(f"{labels['note']}: {note}")])
    for conflict in story.conflicts:
        yield from _iter_conflict_blocks(conflict, page)


def _iter_conflict_blocks(conflict: ConflictView, page: Page) -> Iterator[Block]:
    if conflict.is_update:
        heading = Run(f"{conflict.name} · {conflict.subject}:", "strong")
        yield Block("aside", [heading, _SPACE, Run(conflict.summary)])
        return
    yield Block("aside", [Run(f"{conflict.name} · {conflict.subject}", "strong")])
    for entry in conflict.values:
        if entry.value == entry.quote.text:
            runs = _build_quote_runs(entry.quote, page)
        else:
            runs = [Run(entry.value, "strong")]
        runs.append(Run(f" — {entry.attribution}"))
        if entry.is_preferred:
            runs += [_SPACE, _make_label(page.labels["preferred"])]
        yield Block("version", runs)


def iter_key_blocks(page: Page) -> Iterator[Block]:
    labels = page.labels
    yield Block("source", [Run(f"[2; 1,3] {labels['key_marks']}")])
    yield Block("source", [Run(f"[2{EXCLUSIVE_SIGN}] {labels['key_exclusive']}")])
    yield Block("source", [_make_label("…"), Run(f" {labels['key_labels']}")])
    yield Block("source", [Run(labels["key_times"].format(page.zone))])


def iter_check_blocks(story: StoryView, page: Page) -> Iterator[Block]:
    for check in story.checks:
        source = check.quote.source
        runs = [Run(check.kind, "strong"), Run(f" · {source.outlet}, {source.time_label}: ")]
        yield Block("bullet", [*runs, *_build_quote_runs(check.quote, page)])
        if check.detail:
            yield Block("detail", [Run(check.detail)])


def _make_label(text: str) -> Run:
    """Mark `text` as added by newsmerge, with brackets that survive copying as plain text."""
    return Run(f"⟦{text.translate(_LABEL_BRACKETS)}⟧", "label")


def _build_quote_runs(quote: Quote, page: Page) -> list[Run]:
    if not quote.context:
        return [Run(quote.text)]
    return [_make_label(f"{page.labels['context']}: {quote.context}"), _SPACE, Run(quote.text)]


def build_sentence_runs(sentence: SentenceView, page: Page) -> list[Run]:
    """Return a sentence with its labels and source mark. The last run is a space."""
    runs = _build_quote_runs(sentence.quote, page)
    if page.show_marks:
        marks = filter(None, (sentence.own_mark, sentence.supporting_marks))
        runs.append(Run(f"[{'; '.join(marks)}]", "mark"))
    if sentence.time_label:
        runs += [_SPACE, _make_label(sentence.time_label)]
    if sentence.disagreement:
        runs += [_SPACE, _make_label(sentence.disagreement.name)]
    return [*runs, _SPACE]


def _iter_source_blocks(story: StoryView, page: Page, limit: int) -> Iterator[Block]:
    listed, unlisted = story.split_sources(limit)
    for source in listed:
        runs = [Run(f"[{source.number}] ")] if page.show_marks else []
        details = " · ".join([source.time_label, *source.remarks])
        runs += [Run(source.outlet, link=source.link), Run(f" · {details}", "muted")]
        if source.title and (page.kind != "storyline" or source.title != story.title):
            runs.append(Run(f" — {source.title}"))
        yield Block("source", runs)
    if unlisted:
        outlets = format_outlets(unlisted, page.show_marks)
        yield Block("source", [Run(f"{page.labels['other_sources']}: {outlets}")])
