"""Selecting the conflicts that an editor is asked about."""

from newsmerge.review.questions import ConflictQuestion, build_quote
from newsmerge.summarization.analysis import StoryAnalysis


def find_open_conflicts(
    story_id: int, analysis: StoryAnalysis, include_updates: bool = False
) -> list[ConflictQuestion]:
    """Return the disagreements that have a version which the editor has not seen."""
    questions = []
    for conflict in analysis.conflicts:
        if conflict.kind == "update" and not include_updates:
            continue
        versions = [[analysis.sentences[i] for i in indexes] for indexes in conflict.versions]
        if all(any(s.text in analysis.rulings.versions for s in version) for version in versions):
            continue
        quotes = [[build_quote(analysis, sentence) for sentence in version] for version in versions]
        questions.append(
            ConflictQuestion(
                story_id,
                conflict.about,
                conflict.reason,
                quotes,
                conflict.latest,
                conflict.kind,
                conflict.subject,
                list(conflict.values),
            )
        )
    return questions
