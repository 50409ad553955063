"""A digest, its checks or a storyline as a page: the layout that every format but JSON shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal
from zoneinfo import ZoneInfo

from newsmerge.model import DayCoverage, Digest, Masthead, Storyline
from newsmerge.render.labels import Labels
from newsmerge.render.story_view import StoryView, ViewContext, build_story_view, clean_text

PageKind = Literal["digest", "checks", "storyline"]


@dataclass(slots=True)
class StoryGroup:
    """Consecutive stories under one heading: a storyline, a section or a timeline's day."""

    heading: str
    stories: list[StoryView]


@dataclass(slots=True)
class Page:
    kind: PageKind
    labels: Labels
    title: str
    organisation: str
    logo: bytes | None
    show_marks: bool
    period: str
    statistics: str
    """The counts of stories, articles and outlets."""
    zone: str
    feed_id: str
    stories: list[StoryView]
    note_paragraphs: list[str] = field(default_factory=list)
    main_groups: list[StoryGroup] = field(default_factory=list)
    """Each starts with a story that has text. The rest of its storyline may be headlines."""
    headline_groups: list[StoryGroup] = field(default_factory=list)
    routine_stories: list[StoryView] = field(default_factory=list)
    extra_groups: list[StoryGroup] = field(default_factory=list)
    """The least covered stories, as headlines at the end."""
    coverage: Sequence[DayCoverage] = ()
    """A storyline's article counts by day."""

    @property
    def dated_title(self) -> str:
        return " · ".join(filter(None, (self.title, self.period)))

    @property
    def has_marks(self) -> bool:
        return self.show_marks and any(story.paragraphs for story in self.stories)


def build_digest_page(digest: Digest, language: str, checks_only: bool = False) -> Page:
    labels, zone, masthead = Labels(language), ZoneInfo(digest.zone), digest.masthead
    articles = [article for story in digest.stories for article in story.articles]
    days = [day for day in (digest.first_day, digest.last_day) if day] or [
        article.published.astimezone(zone).date() for article in articles if article.published
    ]
    show_marks = masthead.marks or checks_only
    is_single_story = len(digest.stories) == 1
    context = ViewContext(
        labels,
        zone,
        max(days, default=None),
        show_marks,
        counts_exclusives=show_marks and is_single_story,
        marks_updates=digest.is_incremental,
    )
    stories = [build_story_view(story, context) for story in digest.stories]
    outlet_count = len({source.outlet for story in stories for source in story.sources})
    title = labels["checks"] if checks_only else clean_text(masthead.title) or labels["masthead"]
    page = Page(
        kind="checks" if checks_only else "digest",
        labels=labels,
        title=f"{title}: {clean_text(digest.subject)}" if digest.subject else title,
        organisation=clean_text(masthead.organisation),
        logo=masthead.logo,
        show_marks=context.show_marks,
        period=labels.format_period(min(days), max(days)) if days else "",
        statistics=_format_statistics(labels, len(stories), len(articles), outlet_count),
        zone=digest.zone,
        feed_id=digest.feed_id,
        stories=[story for story in stories if story.checks] if checks_only else stories,
    )
    if not checks_only:
        note_lines = (masthead.note or "").splitlines()
        page.note_paragraphs = list(filter(None, map(clean_text, note_lines)))
        _group_stories(page)
    return page


def build_storyline_page(storyline: Storyline, language: str, masthead: Masthead) -> Page:
    labels, status = Labels(language), storyline.status
    days: list[date] = [entry.day for entry in storyline.coverage] or [status.day]
    context = ViewContext(labels, ZoneInfo(storyline.zone), max(days), masthead.marks)
    status_heading = f"{labels['status_now']} · {context.format_day(status.day)}"
    groups = [StoryGroup(status_heading, [build_story_view(status.story, context)])]
    for development in storyline.timeline:
        heading = context.format_day(development.day)
        if groups[-1].heading != heading:
            groups.append(StoryGroup(heading, []))
        groups[-1].stories.append(build_story_view(development.story, context))
    article_count = sum(entry.article_count for entry in storyline.coverage)
    return Page(
        kind="storyline",
        labels=labels,
        title=clean_text(storyline.title) or labels["untitled"],
        organisation=clean_text(masthead.organisation),
        logo=masthead.logo,
        show_marks=masthead.marks,
        period=labels.format_period(min(days), max(days)),
        statistics=_format_statistics(
            labels, storyline.story_count, article_count, storyline.outlet_count
        ),
        zone=storyline.zone,
        feed_id="",
        stories=[story for group in groups for story in group.stories],
        main_groups=groups,
        coverage=storyline.coverage,
    )


def _format_statistics(
    labels: Labels, story_count: int, article_count: int, outlet_count: int
) -> str:
    counts = {"stories": story_count, "articles": article_count, "outlets": outlet_count}
    return " · ".join(labels.format_count(name, count) for name, count in counts.items())


def _group_stories(page: Page) -> None:
    """Distribute `page.stories` over the page's groups, keeping their order."""
    current_group = None
    for story in page.stories:
        if story.placement == "routine":
            page.routine_stories.append(story)
            continue
        if (
            current_group
            and story.storyline_id is not None
            and story.storyline_id == current_group.stories[-1].storyline_id
            and (story.placement != "brief" or current_group.stories[0].placement == "brief")
        ):
            # The storyline's first story already says that it continues.
            story.status = story.status if story.placement == "brief" else ""
            current_group.stories.append(story)
        elif story.placement == "brief":
            current_group = StoryGroup(story.section, [story])
            page.main_groups.append(current_group)
        else:
            groups = page.extra_groups if story.placement == "extra" else page.headline_groups
            if not groups or groups[-1].heading != story.section:
                groups.append(StoryGroup(story.section, []))
            current_group = groups[-1]
            current_group.stories.append(story)
    unclassified = page.labels.get_name("section", "other")
    for group in page.main_groups:
        first_story = group.stories[0]
        if len(group.stories) > 1:
            # A storyline with no name of its own is titled with one of its headlines.
            titles = {story.title for story in group.stories}
            titles.update(source.title for story in group.stories for source in story.sources)
            title = "" if first_story.storyline_title in titles else first_story.storyline_title
            group.heading = ": ".join(filter(None, (page.labels["storyline"], title)))
        elif group.heading == unclassified:
            group.heading = ""
