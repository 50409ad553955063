"""The layout of one story of an edition."""

from collections.abc import Mapping, Sequence

from newsmerge.cli.interactive.terminal import Terminal
from newsmerge.cli.options import format_count
from newsmerge.model import Conflict, Sentence, Story
from newsmerge.review.sentence_lookup import make_excerpt

_CHECK_LABELS = {
    "preview": "not yet happened",
    "accusation": "an accusation with one source",
    "speaker": "no speaker is named",
    "revision": "the article has another text",
}
_PLACEMENT_LABELS = {
    "headline": "headline only",
    "routine": "routine report",
    "extra": "extra headline",
}
_MAX_OUTLETS = 6


def describe_placement(story: Story) -> str:
    if story.placement != "brief":
        return _PLACEMENT_LABELS[story.placement]
    if story.summary:
        return "your summary"
    return format_count(sum(len(sentence.text.split()) for sentence in story.sentences), "word")


def draw_story(terminal: Terminal, story: Story) -> None:
    """Print what the edition has of `story`, and what to check."""
    sources = {article.id: article.source or "no outlet" for article in story.articles}
    if story.storyline_title:
        terminal.write(story.storyline_title, "Storyline  ", dim=True)
    if story.previous and story.placement == "brief":
        terminal.write(story.previous.title, "Earlier  ", dim=True)
    terminal.write(story.title, bold=True)
    if story.placement == "brief" and story.summary:
        terminal.write(story.summary, "   ")
    elif story.placement == "brief":
        draw_sentences(terminal, story.sentences, sources)
        for conflict in story.conflicts:
            label = "Update  " if conflict.kind == "update" else "Disagreement  "
            terminal.write(_format_conflict(conflict, sources), label)
    if story.match and all(story.match.text != sentence.text for sentence in story.sentences):
        terminal.write(story.match.text, "Match  ")
    for note in story.notes:
        terminal.write(note, "Note  ")
    outlets = list(dict.fromkeys(sources.values()))
    more = f" and {len(outlets) - _MAX_OUTLETS} more" if len(outlets) > _MAX_OUTLETS else ""
    terminal.write(", ".join(outlets[:_MAX_OUTLETS]) + more, "Outlets  ", dim=True)
    for check in story.checks:
        if label := _CHECK_LABELS.get(check.kind, ""):
            label = check.detail if check.kind == "accusation" and check.detail else label
            terminal.write(f"{label}: {make_excerpt(check.text)}", "Check  ", fg="yellow")


def draw_sentences(
    terminal: Terminal, sentences: Sequence[Sentence], sources: Mapping[int, str]
) -> None:
    """Print one sentence a paragraph, with the outlet after each passage."""
    for index, sentence in enumerate(sentences):
        context = f"({sentence.context}) " if sentence.context else ""
        terminal.write(context + sentence.text, "   ")
        if index + 1 == len(sentences) or sentences[index + 1].article != sentence.article:
            terminal.write(f"— {sources.get(sentence.article, 'no outlet')}", "     ", dim=True)


def _format_conflict(conflict: Conflict, sources: Mapping[int, str]) -> str:
    values = " / ".join(
        f"{version.value or make_excerpt(version.text)} ({sources[version.article]})"
        for version in conflict.versions
    )
    return f"{conflict.subject}: {values}" if conflict.subject else values
