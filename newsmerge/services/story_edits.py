"""An editor's corrections of which articles make a story, and of its section.

A grouping decision records all the articles of the affected stories, one side for each story.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection

from newsmerge.errors import NotFoundError, UsageError
from newsmerge.model import SECTIONS
from newsmerge.storage import decisions, stories
from newsmerge.storage.decisions import Decision


def _record_grouping(
    connection: Connection,
    summary: str,
    story_ids: list[int],
    moved_from: Mapping[int, int | None] | None = None,
) -> Decision:
    """Save a grouping decision, whose own story is the first of `story_ids`."""
    sides = list(stories.get_article_ids_by_story(connection, story_ids).values())
    detail = {"summary": summary}
    return decisions.add_decision(connection, "grouping", detail, story_ids[0], sides, moved_from)


def _format_articles(article_ids: Collection[int]) -> str:
    return f"article{'s' * (len(article_ids) > 1)} {', '.join(map(str, sorted(article_ids)))}"


def _require_story_ids(connection: Connection, article_ids: Collection[int]) -> dict[int, int]:
    if not article_ids:
        raise UsageError("Name at least one article.")
    stored = stories.get_story_ids(connection, article_ids)
    story_ids = {article: story for article, story in stored.items() if story}
    if missing := set(article_ids) - story_ids.keys():
        raise NotFoundError(f"There is no article {min(missing)}.")
    return story_ids


def merge_stories(connection: Connection, story_ids: Collection[int]) -> Decision:
    target, *sources = sorted({stories.resolve_story_id(connection, id_) for id_ in story_ids})
    if not sources:
        raise UsageError(f"Name two different stories. These are already one: story {target}.")
    members = stories.get_article_ids_by_story(connection, sources)
    moved_from = {article: story for story, articles in members.items() for article in articles}
    stories.redirect_stories(connection, dict.fromkeys(sources, target))
    names = f"{'stories' if len(sources) > 1 else 'story'} {', '.join(map(str, sources))}"
    return _record_grouping(connection, f"merged {names} into story {target}", [target], moved_from)


def split_story(connection: Connection, story_id: int, article_ids: Collection[int]) -> Decision:
    story = stories.resolve_story_id(connection, story_id)
    moved_from = _require_story_ids(connection, article_ids)
    if foreign := sorted(article for article, id_ in moved_from.items() if id_ != story):
        raise UsageError(f"Article {foreign[0]} is in story {moved_from[foreign[0]]}, not {story}.")
    if len(moved_from) == len(stories.get_article_ids_by_story(connection, [story])[story]):
        raise UsageError(f"That is all of story {story}. Leave at least one article in it.")
    new_story = stories.move_articles(connection, moved_from)
    summary = f"split {_format_articles(moved_from)} off story {story} as story {new_story}"
    return _record_grouping(connection, summary, [new_story, story], moved_from)


def move_articles(connection: Connection, article_ids: Collection[int], story_id: int) -> Decision:
    story = stories.resolve_story_id(connection, story_id)
    story_ids = _require_story_ids(connection, article_ids)
    moved_from = {article: id_ for article, id_ in story_ids.items() if id_ != story}
    if not moved_from:
        raise UsageError(f"Story {story} already has {_format_articles(set(article_ids))}.")
    stories.move_articles(connection, moved_from, story)
    summary = f"moved {_format_articles(moved_from)} to story {story}"
    return _record_grouping(connection, summary, [story, *moved_from.values()], moved_from)


def set_section(connection: Connection, story_id: int, section: str) -> Decision:
    section = section.strip().lower()
    if section not in SECTIONS:
        raise UsageError(f"There is no section {section!r}; choose from {', '.join(SECTIONS)}.")
    story = stories.resolve_story_id(connection, story_id)
    detail = {"section": section, "description": f"put story {story} in section {section}"}
    sides = list(stories.get_article_ids_by_story(connection, [story]).values())
    return decisions.add_decision(connection, "section", detail, story, sides)


def _find_majority_story(connection: Connection, article_ids: Collection[int]) -> int:
    return Counter(_require_story_ids(connection, article_ids).values()).most_common(1)[0][0]


def decide_story_pair(
    connection: Connection,
    article_ids_a: Collection[int],
    article_ids_b: Collection[int],
    is_same_story: bool,
) -> Decision:
    """Merge or separate two stories, each named by its articles, which may have moved since."""
    story_a = _find_majority_story(connection, article_ids_a)
    story_b = _find_majority_story(connection, article_ids_b)
    if story_a != story_b and is_same_story:
        return merge_stories(connection, [story_a, story_b])
    if story_a != story_b:
        summary = f"kept stories {story_a} and {story_b} apart"
        return _record_grouping(connection, summary, [story_a, story_b])
    if is_same_story:
        return _record_grouping(connection, f"kept story {story_a} together", [story_a])
    story_ids = _require_story_ids(connection, article_ids_b)
    return split_story(connection, story_a, [a for a, id_ in story_ids.items() if id_ == story_a])


def decide_membership(
    connection: Connection,
    member_ids: Collection[int],
    article_ids: Collection[int],
    is_member: bool,
) -> Decision:
    """Put `article_ids` in, or keep them out of, the story of `member_ids`."""
    story = _find_majority_story(connection, member_ids)
    current_story = _find_majority_story(connection, article_ids)
    if story == current_story and not is_member:
        return split_story(connection, story, article_ids)
    if story != current_story and is_member:
        return move_articles(connection, article_ids, story)
    summary = (
        f"kept {_format_articles(article_ids)} {'in' if is_member else 'out of'} story {story}"
    )
    return _record_grouping(connection, summary, [story, current_story])


def undo_grouping(connection: Connection, decision_id: int) -> list[int]:
    """Move back what a grouping moved. Return the later groupings that keep some articles."""
    anchors = decisions.get_grouping_anchors(connection)
    next_anchors = {a.article: a for a in reversed(anchors) if a.decision > decision_id}
    blocking_decisions = set()
    articles_by_former_story: defaultdict[int, dict[int, int | None]] = defaultdict(dict)
    for anchor in anchors:
        if anchor.decision != decision_id or anchor.moved_from is None:
            continue
        if next_anchor := next_anchors.get(anchor.article):
            # When that decision is undone too, the article returns to its original story.
            decisions.set_moved_from(connection, next_anchor.id, anchor.moved_from)
            blocking_decisions.add(next_anchor.decision)
        else:
            articles_by_former_story[anchor.moved_from][anchor.article] = anchor.story
    for former_story, articles in articles_by_former_story.items():
        try:
            target = stories.resolve_story_id(connection, former_story)
        except NotFoundError:
            # The rest of that story has been pruned.
            stories.move_articles(connection, articles)
            continue
        if target != former_story and target in articles.values():
            decisions.reopen_story(connection, target := former_story)
        stories.move_articles(connection, articles, target)
    return sorted(blocking_decisions)
