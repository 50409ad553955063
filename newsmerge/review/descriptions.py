"""One-line descriptions of decisions."""

from collections.abc import Callable, Mapping
from typing import Any, assert_never

from newsmerge.model import Verdict
from newsmerge.review import decision_details as details

VERDICT_LABELS: dict[Verdict, str] = {
    "same": "same",
    "a_covers_b": "keep A",
    "b_covers_a": "keep B",
    "conflict": "conflict",
    "different": "keep both",
}


def describe_word_overrun(kind: str, values: Mapping[str, Any]) -> str | None:
    """Return a warning for a swap to a longer wording, which is applied after the word limit."""
    detail = details.parse_detail(kind, values)
    if not isinstance(detail, details.SwapDetail):
        return None
    extra_count = len(detail.wording.split()) - len(detail.text.split())
    if extra_count <= 0:
        return None
    return (
        f"This wording is longer: a brief that has it may exceed its word limit by {extra_count}."
    )


def describe_decision(
    kind: str, values: Mapping[str, Any], shorten: Callable[[str], str] = str
) -> str:
    """Describe a stored decision. `shorten` is applied to each quoted sentence."""

    def quote_text(text: str) -> str:
        return f"“{shorten(text)}”"

    if detail := details.parse_detail(kind, values):
        return _describe_detail(detail, quote_text)
    # The other kinds store their own description.
    description = str(values["summary" if kind == "grouping" else "description"])
    has_text = kind == "summary" and values["text"]
    return f"{description}: {quote_text(values['text'])}" if has_text else description


def _describe_detail(detail: details.Detail, quote_text: Callable[[str], str]) -> str:
    match detail:
        case details.PairDetail(a, b, label):
            return f"{VERDICT_LABELS[label]}: A {quote_text(a)} B {quote_text(b)}"
        case details.VersionDetail(versions, chosen, disagree):
            quotes = [quote_text(texts[0]) for texts in versions]
            if chosen is not None:
                return f"preferred {quotes.pop(chosen)} to {', '.join(quotes)}"
            outcome = "left as a disagreement" if disagree else "no disagreement"
            return f"{outcome}: {', '.join(quotes)}"
        case details.DropDetail(text):
            return f"dropped {quote_text(text)}"
        case details.PinDetail(text):
            return f"pinned {quote_text(text)}"
        case details.SwapDetail(text, wording):
            return f"swapped {quote_text(text)} for {quote_text(wording)}"
        case details.MoveDetail(text, after):
            target = "to the top" if after is None else f"after {quote_text(after)}"
            return f"moved {quote_text(text)} {target}"
        case details.NoteDetail(text):
            return f"noted {quote_text(text)}"
        case details.TitleDetail(text):
            return f"renamed the story {quote_text(text)}"
        case details.HeadlineDetail(text):
            return f"chose the headline {quote_text(text)}"
        case details.BriefDetail(sentences):
            return f"chose the brief {quote_text(' '.join(sentences))}"
        case details.BoilerplateDetail(text, is_boilerplate):
            return f"{'' if is_boilerplate else 'not '}furniture, in any story: {quote_text(text)}"
    assert_never(detail)
