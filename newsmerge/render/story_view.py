"""One story as its readers see it, for every format but JSON.

All text in a view has passed through `sanitize_line`. A format adds only its own escaping.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from itertools import groupby

from newsmerge.model import Conflict, Placement, Sentence, Story, Version
from newsmerge.render.labels import Labels
from newsmerge.render.sources import (
    Source,
    add_exclusive_remarks,
    build_sources,
    format_number_ranges,
)
from newsmerge.render.terminal import sanitize_line
from newsmerge.urls import redact_url_secrets

EXCLUSIVE_SIGN = "†"
MAX_LISTED_SOURCES = 8
_MAX_NAMED_OUTLETS = 3


@dataclass(frozen=True, slots=True)
class ViewContext:
    labels: Labels
    zone: tzinfo
    last_day: date | None
    """The page's date. Its year is left out of all times."""
    show_marks: bool
    counts_exclusives: bool = False
    marks_updates: bool = False

    def format_day(self, day: date) -> str:
        return self.labels.format_day(day, not self.last_day or day.year != self.last_day.year)


@dataclass(slots=True)
class Quote:
    """An outlet's words, with the context label that newsmerge puts before them."""

    text: str
    source: Source
    context: str = ""


@dataclass(slots=True)
class ConflictValue:
    """One distinct value of a disagreement."""

    quote: Quote
    """One sentence that states the value."""
    value: str
    attribution: str
    """The outlets that give this value."""
    is_preferred: bool


@dataclass(slots=True)
class ConflictView:
    number: int
    name: str
    """The flag that follows a sentence which is part of this conflict."""
    subject: str
    is_update: bool
    values: list[ConflictValue]

    @property
    def summary(self) -> str:
        """The values with their outlets on one line. An update's are in time order."""
        entries = (f"{entry.value} ({entry.attribution})" for entry in self.values)
        return (" → " if self.is_update else " / ").join(entries)


@dataclass(slots=True)
class SentenceView:
    quote: Quote
    supporting_quotes: list[Quote]
    """The other sources. A quote's text is empty if that source's wording is not known."""
    is_exclusive: bool
    support_label: str
    disagreement: ConflictView | None
    time_label: str
    """The publication time, if the sentence would mislead without it."""
    has_popover: bool = False

    @property
    def own_mark(self) -> str:
        return f"{self.quote.source.number}{EXCLUSIVE_SIGN if self.is_exclusive else ''}"

    @property
    def supporting_marks(self) -> str:
        return format_number_ranges({quote.source.number for quote in self.supporting_quotes})


@dataclass(slots=True)
class CheckView:
    kind: str
    quote: Quote
    detail: str


@dataclass(slots=True)
class StoryView:
    id: int
    title: str
    title_source: Source
    placement: Placement
    section: str
    """The section's display name."""
    storyline_id: int | None
    storyline_title: str
    coverage: str
    status: str
    """The label for an update or a correction; empty for a new story."""
    previous: str
    """One line on what came before."""
    correction: str
    routine_label: str
    summary: str
    match: Quote | None
    """The sentence that matches the query, unless `paragraphs` has it."""
    sources: list[Source]
    paragraphs: list[list[SentenceView]]
    full_paragraphs: list[list[SentenceView]]
    """Empty unless the full merge has more to say than `paragraphs`."""
    conflicts: list[ConflictView]
    notes: list[str]
    checks: list[CheckView]
    updated: datetime | None

    @property
    def sentences(self) -> list[SentenceView]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]

    @property
    def byline(self) -> str:
        """The headline's outlet, and the number of other outlets."""
        other_count = len({source.outlet for source in self.sources}) - 1
        return self.title_source.outlet + (f" +{other_count}" if other_count else "")

    def split_sources(self, limit: int = MAX_LISTED_SOURCES) -> tuple[list[Source], list[Source]]:
        """Return the sources that get a line each, and the rest.

        If there are more than `limit`, only the earliest and the quoted ones get a line.
        """
        if len(self.sources) <= limit:
            return self.sources, []
        quotes = [sentence.quote for sentence in self.sentences]
        quotes += [
            entry.quote
            for conflict in self.conflicts
            if not conflict.is_update
            for entry in conflict.values
        ]
        numbers = {1, self.title_source.number, *(quote.source.number for quote in quotes)}
        return (
            [source for source in self.sources if source.number in numbers],
            [source for source in self.sources if source.number not in numbers],
        )


def clean_text(text: str | None) -> str:
    return redact_url_secrets(sanitize_line(text or "")).strip()


def format_outlets(sources: Iterable[Source], show_marks: bool) -> str:
    """Return each outlet once, followed by its source numbers if `show_marks`."""
    numbers_by_outlet: dict[str, list[int]] = {}
    for source in sources:
        numbers_by_outlet.setdefault(source.outlet, []).append(source.number)
    return ", ".join(
        f"{outlet} [{format_number_ranges(numbers)}]" if show_marks else outlet
        for outlet, numbers in numbers_by_outlet.items()
    )


def build_story_view(story: Story, context: ViewContext) -> StoryView:
    labels = context.labels
    current_year = context.last_day.year if context.last_day else None
    sources = build_sources(story, labels, context.zone, current_year, context.show_marks)
    if context.counts_exclusives:
        add_exclusive_remarks(story, sources, labels)
    conflicts = _build_conflicts(story.conflicts, sources, labels)

    def build_paragraphs(sentences: Sequence[Sentence]) -> list[list[SentenceView]]:
        return [
            _build_paragraph(paragraph, sources, conflicts, context)
            for _, paragraph in groupby(sentences, lambda sentence: sentence.paragraph)
        ]

    has_text = story.placement == "brief" and story.summary is None
    sentences, full = (story.sentences, story.full or []) if has_text else ([], [])
    shown_texts = {sentence.text for sentence in sentences}
    has_more = any(sentence.text not in shown_texts for sentence in full)
    title = clean_text(story.title)
    match = story.match
    if match and (match.text in shown_texts or clean_text(match.text) in title):
        match = None
    return StoryView(
        id=story.id,
        title=title or labels["untitled"],
        title_source=_find_title_source(title, list(sources.values())),
        placement=story.placement,
        section=clean_text(labels.get_name("section", story.section)),
        storyline_id=story.storyline_id,
        storyline_title=clean_text(story.storyline_title),
        coverage=_format_coverage(story, list(sources.values()), labels),
        status=_get_status(story, context),
        previous=_format_previous(story, context),
        correction=_format_correction(story, sources, labels),
        routine_label=_format_routine(story, context),
        summary=clean_text(story.summary),
        match=_build_quote(match.text, sources[match.article]) if match else None,
        sources=list(sources.values()),
        paragraphs=build_paragraphs(sentences),
        full_paragraphs=build_paragraphs(full) if has_more else [],
        conflicts=conflicts,
        notes=[clean_text(note) for note in story.notes],
        checks=_build_checks(story, sources, conflicts, labels),
        updated=story.updated and story.updated.astimezone(context.zone),
    )


def _find_title_source(title: str, sources: list[Source]) -> Source:
    """Return the source whose headline is `title`, or else the earliest."""
    title = " ".join(title.split())
    matching = (source for source in sources if title in " ".join(source.title.split()))
    return next(matching, sources[0])


def _format_coverage(story: Story, sources: list[Source], labels: Labels) -> str:
    independent = labels.format_count("independent", story.sources)
    if len(sources) == 1:
        return independent
    return f"{labels.format_count('articles', len(sources))} · {independent}"


def _get_status(story: Story, context: ViewContext) -> str:
    if story.corrected_articles:
        return context.labels["correction"]
    is_marked = context.marks_updates and story.is_update and not story.routine
    return context.labels["update"] if is_marked else ""


def _format_previous(story: Story, context: ViewContext) -> str:
    if story.previous is None or clean_text(story.previous.title) == clean_text(story.title):
        return ""
    outlet = f" ({clean_text(story.previous.source)})" if story.previous.source else ""
    label = context.labels["previously"].format(context.format_day(story.previous.day))
    return f"{label}: {clean_text(story.previous.title)}{outlet}"


def _format_correction(story: Story, sources: Mapping[int, Source], labels: Labels) -> str:
    corrected = [sources[article_id] for article_id in story.corrected_articles]
    return labels["corrected_by"].format(format_outlets(corrected, False)) if corrected else ""


def _format_routine(story: Story, context: ViewContext) -> str:
    if story.routine is None:
        return ""
    topic = context.labels.get_name("routine", story.routine.topic)
    details = filter(None, (story.routine.region, context.format_day(story.routine.day)))
    return clean_text(f"{topic} · {', '.join(details)}")


def _build_quote(text: str, source: Source, context: str | None = None) -> Quote:
    return Quote(clean_text(text), source, clean_text(context))


def _build_paragraph(
    sentences: Iterable[Sentence],
    sources: Mapping[int, Source],
    conflicts: list[ConflictView],
    context: ViewContext,
) -> list[SentenceView]:
    views = []
    timed_source = None
    for sentence in sentences:
        view = _build_sentence(sentence, sources, conflicts, context.labels)
        source = view.quote.source
        # Consecutive sentences of one article need its time only once.
        if sentence.is_time_sensitive and source.timestamp and source is not timed_source:
            is_current = source.timestamp.date() == context.last_day and sentence.conflict is None
            view.time_label = "" if is_current else source.time_label
        if source is not timed_source:
            timed_source = source if view.time_label else None
        views.append(view)
    return views


def _build_sentence(
    sentence: Sentence, sources: Mapping[int, Source], conflicts: list[ConflictView], labels: Labels
) -> SentenceView:
    source = sources[sentence.article]
    wordings: dict[int, list[str]] = {}
    for wording in sentence.wordings:
        wordings.setdefault(wording.article, []).append(wording.text)
    supporting_quotes = [
        _build_quote(" … ".join(wordings.get(article_id, ())), sources[article_id])
        for article_id in sentence.also
    ]
    has_one_outlet = all(quote.source.outlet == source.outlet for quote in supporting_quotes)
    conflict = None if sentence.conflict is None else conflicts[sentence.conflict]
    return SentenceView(
        quote=_build_quote(sentence.text, source, sentence.context),
        supporting_quotes=sorted(supporting_quotes, key=lambda quote: quote.source.number),
        is_exclusive=sentence.exclusive,
        support_label=labels["only_in"].format(source.outlet)
        if sentence.exclusive and has_one_outlet
        else labels.format_count("confirmed", sentence.confirmed_by),
        disagreement=conflict if conflict and not conflict.is_update else None,
        time_label="",
    )


def _build_conflicts(
    conflicts: Sequence[Conflict], sources: Mapping[int, Source], labels: Labels
) -> list[ConflictView]:
    is_numbered = sum(conflict.kind != "update" for conflict in conflicts) > 1
    views: list[ConflictView] = []
    disagreement_count = 0
    for number, conflict in enumerate(conflicts, 1):
        is_update = conflict.kind == "update"
        disagreement_count += not is_update
        name = labels["changed"] if is_update else labels["disagreement"]
        if is_numbered and not is_update:
            name += f" {disagreement_count}"
        versions_by_value: dict[str, list[Version]] = {}
        for version in sorted(conflict.versions, key=lambda v: sources[v.article].number):
            value = clean_text(version.value or version.text)
            versions_by_value.setdefault(value, []).append(version)
        values = [
            _build_conflict_value(value, versions, sources, is_update)
            for value, versions in versions_by_value.items()
        ]
        if is_update:
            values.sort(key=lambda entry: entry.is_preferred)
        subject = clean_text(conflict.subject or labels.get_name("about", conflict.about))
        views.append(ConflictView(number, name, subject, is_update, values))
    return views


def _build_conflict_value(
    value: str, versions: list[Version], sources: Mapping[int, Source], is_update: bool
) -> ConflictValue:
    first = versions[0]
    source = sources[first.article]
    article_ids = [key for version in versions for key in (version.article, *version.also)]
    outlets = list(dict.fromkeys(sources[article_id].outlet for article_id in article_ids))
    attribution = ", ".join(outlets[:_MAX_NAMED_OUTLETS])
    if len(outlets) > _MAX_NAMED_OUTLETS:
        attribution += f" +{len(outlets) - _MAX_NAMED_OUTLETS}"
    return ConflictValue(
        quote=_build_quote(first.text, source, first.context),
        value=value,
        attribution=f"{source.outlet}, {source.time_label}"
        if is_update or len(outlets) == 1
        else attribution,
        is_preferred=any(version.preferred for version in versions),
    )


def _build_checks(
    story: Story, sources: Mapping[int, Source], conflicts: list[ConflictView], labels: Labels
) -> list[CheckView]:
    summary_by_text = {
        version.text: f"{view.subject}: {view.summary}"
        for conflict, view in zip(story.conflicts, conflicts, strict=True)
        for version in conflict.versions
    }
    return [
        CheckView(
            labels.get_name("check", check.kind),
            _build_quote(check.text, sources[check.article]),
            (check.kind == "dispute" and summary_by_text.get(check.text))
            or clean_text(labels.get_name("revision", check.detail)),
        )
        for check in story.checks
    ]
