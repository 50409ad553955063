"""Questions on which articles make a story, and on which stories make a storyline."""

from collections.abc import Sequence
from datetime import tzinfo
from itertools import chain

from newsmerge.model import Placement
from newsmerge.period import get_local_day
from newsmerge.review.questions import StorylineQuestion, StoryQuestion
from newsmerge.services.drafts import load_story_articles
from newsmerge.services.review_selection import ReviewSelection
from newsmerge.services.story_contexts import load_storyline_stories
from newsmerge.services.storyline_edits import load_decision_stories
from newsmerge.services.uncertain_assignments import UncertainAssignment, find_uncertain_assignments

_MAX_MARGIN = 0.2
_MAX_ASSIGNMENTS = 100_000
_OTHER_TITLE_COUNT = 4


def rank_placement(placement: Placement | None) -> int:
    """Return a sort key: a brief, then any other placement, and then a story that is left out."""
    return 0 if placement == "brief" else 1 if placement else 2


def find_close_assignments(
    selection: ReviewSelection, zone: tzinfo
) -> list[tuple[UncertainAssignment, Placement | None]]:
    """Return the close clustering decisions, by their stories' placement and then by margin."""
    stories = [*selection.printed, *(() if selection.is_edition else selection.omitted)]
    if not stories:
        return []
    days = [get_local_day(s.membership.timestamps[end], zone) for s in stories for end in (0, -1)]
    placement_by_id = {s.id: None if s.exclusion else s.placement for s in stories}
    entries = []
    for assignment in find_uncertain_assignments(
        selection.storage, min(days), max(days), _MAX_ASSIGNMENTS
    ):
        story_ids = [key for key in (assignment.story, assignment.other) if key in placement_by_id]
        if story_ids and assignment.margin <= _MAX_MARGIN:
            placements = (placement_by_id[key] for key in story_ids if key)
            entries.append((assignment, min(placements, key=rank_placement)))
    return sorted(entries, key=lambda entry: rank_placement(entry[1]))


def build_story_questions(
    selection: ReviewSelection, entries: Sequence[tuple[UncertainAssignment, Placement | None]]
) -> list[StoryQuestion]:
    questions = []
    for assignment, placement in entries:
        articles = load_story_articles(selection.storage, assignment.story)
        first = [article for article in articles if article.id != assignment.article]
        if assignment.other:
            second = load_story_articles(selection.storage, assignment.other)
        else:
            second = [article for article in articles if article.id == assignment.article]
        questions.append(
            StoryQuestion(
                assignment.story, assignment.other, first, second, assignment.score, placement
            )
        )
    return questions


def find_storyline_questions(selection: ReviewSelection, limit: int) -> list[StorylineQuestion]:
    """Return a question for each printed story that only the model has put in a storyline."""
    stories = [story for story in selection.printed if story.context.storyline_id is not None]
    if not stories:
        return []
    with selection.storage.read() as connection:
        decisions = load_decision_stories(connection, "storyline")
        storyline_ids = set(filter(None, (story.context.storyline_id for story in stories)))
        members = load_storyline_stories(connection, storyline_ids)
    answered_ids = set(chain(*(ids for detail, ids in decisions if detail["action"] != "rename")))
    questions = []
    for story in sorted(stories, key=lambda story: rank_placement(story.placement)):
        storyline_id = story.context.storyline_id or 0
        by_coverage = sorted(members.get(storyline_id, ()), key=lambda s: s.coverage, reverse=True)
        # The most covered story defines the storyline.
        if not by_coverage or story.id in answered_ids or story.id == by_coverage[0].id:
            continue
        others = [other for other in by_coverage if other.id != story.id][:_OTHER_TITLE_COUNT]
        questions.append(
            StorylineQuestion(
                story.id,
                load_story_articles(selection.storage, story.id),
                storyline_id,
                story.context.storyline_title or "",
                {other.id: other.choose_headline()[0] for other in others},
                story.placement,
            )
        )
        if len(questions) == limit:
            break
    return questions
