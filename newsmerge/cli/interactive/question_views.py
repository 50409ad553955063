"""The screen and the keys of each kind of question."""

from collections.abc import Sequence
from functools import partial

from newsmerge.cli.interactive.question_loop import Action, QuestionView
from newsmerge.cli.interactive.screens import Screens
from newsmerge.cli.interactive.terminal import Terminal
from newsmerge.desk import Desk
from newsmerge.errors import NotFoundError
from newsmerge.model import SECTIONS
from newsmerge.review.descriptions import VERDICT_LABELS
from newsmerge.review.questions import (
    ConflictQuestion,
    PairQuestion,
    StorylineQuestion,
    StoryQuestion,
)
from newsmerge.services.story_contexts import StoryContext
from newsmerge.storage.decisions import Decision

GroupingQuestion = StoryQuestion | StorylineQuestion

_MAX_VERSION_KEYS = 9


def build_pair_view(desk: Desk) -> QuestionView[PairQuestion]:
    def get_actions(question: PairQuestion) -> dict[str, Action]:
        labels = dict(VERDICT_LABELS)
        if question.is_in_brief and question.shown != "both":
            # This answer adds no sentence to the brief.
            labels["different"] = "not the same"
        return {
            key: Action(label, partial(desk.review.answer, question, verdict), reports_label=True)
            for key, (verdict, label) in zip("sabcd", labels.items(), strict=True)
        }

    terminal = Terminal()
    draw_pair = Screens(terminal, desk.zone).draw_pair
    return QuestionView(terminal, draw_pair, get_actions, lambda q: f"story {q.story}")


def build_conflict_view(desk: Desk) -> QuestionView[ConflictQuestion]:
    def get_actions(question: ConflictQuestion) -> dict[str, Action]:
        choose_version = partial(desk.review.choose, question)
        entries = [
            (str(index + 1), f"prefer version {index + 1}", partial(choose_version, index))
            for index in range(min(len(question.versions), _MAX_VERSION_KEYS))
        ]
        entries.append(("l", "leave as it is", partial(choose_version, None)))
        entries.append(("n", "not a conflict", partial(desk.review.dismiss, question)))
        return {key: Action(label, save, reports_label=True) for key, label, save in entries}

    terminal = Terminal()
    draw_conflict = Screens(terminal, desk.zone).draw_conflict
    return QuestionView(terminal, draw_conflict, get_actions, lambda q: f"story {q.story}")


def build_grouping_view(desk: Desk) -> QuestionView[GroupingQuestion]:
    terminal = Terminal()
    screens, review = Screens(terminal, desk.zone), desk.review

    def draw_question(question: GroupingQuestion, shows_more: bool) -> None:
        contexts = review.get_contexts(question)
        if isinstance(question, StoryQuestion):
            screens.draw_story_question(question, contexts, shows_more)
        else:
            screens.draw_storyline_question(question, contexts, shows_more)

    def read_story_id(story_ids: Sequence[int]) -> int:
        if not story_ids:
            raise NotFoundError("These stories no longer exist.")
        if len(story_ids) == 1:
            return story_ids[0]
        for number, story_id in enumerate(story_ids, 1):
            terminal.write(f"story {story_id}", f"{number:<3}")
        return story_ids[terminal.read_choice(len(story_ids))]

    def set_section(story_ids: Sequence[int]) -> Decision:
        story_id = read_story_id(story_ids)
        terminal.write_menu([(str(number), name) for number, name in enumerate(SECTIONS, 1)])
        text = terminal.read_line("Section (number or name):")
        name_by_number = {str(number): name for number, name in enumerate(SECTIONS, 1)}
        return desk.editor.set_section(story_id, name_by_number.get(text, text))

    def unlink_story(contexts: dict[int, StoryContext]) -> Decision:
        return desk.storylines.unlink(read_story_id(list(contexts)))

    def rename_storyline(contexts: dict[int, StoryContext]) -> Decision:
        story_ids = {context.storyline_id: key for key, context in contexts.items()}
        storyline_id = contexts[read_story_id(list(story_ids.values()))].storyline_id or 0
        return desk.storylines.rename(storyline_id, terminal.read_line("The storyline's title:"))

    def get_actions(question: GroupingQuestion) -> dict[str, Action]:
        contexts = review.get_contexts(question)
        linked = {key: context for key, context in contexts.items() if context.storyline_id}
        if isinstance(question, StorylineQuestion):
            actions = {
                "y": Action("yes, it stays", partial(review.confirm_storyline, question, True)),
                "n": Action("no, unlink it", partial(review.confirm_storyline, question, False)),
            }
        else:
            yes, no = ("merge", "keep apart") if question.other else ("it stays", "split it off")
            actions = {
                "y": Action(f"yes, {yes}", partial(review.place, question, True)),
                "n": Action(f"no, {no}", partial(review.place, question, False)),
                "l": Action("no, but link in one storyline", partial(review.link, question)),
            }
            if linked:
                actions["x"] = Action("unlink", partial(unlink_story, linked), is_answer=False)
        if linked:
            actions["r"] = Action("rename storyline", partial(rename_storyline, linked), False)
        actions["s"] = Action("set section", partial(set_section, list(contexts)), False)
        return actions

    return QuestionView(terminal, draw_question, get_actions, lambda q: f"story {q.story}")
