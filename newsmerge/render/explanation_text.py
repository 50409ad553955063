"""The text form of `show --explain`."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from newsmerge.render.terminal import sanitize_line
from newsmerge.summarization.explanation import SentenceExplanation

_TEMPLATES = {
    "kept": "kept as {}",
    "covered": "covered by {}",
    "swapped": "swapped for {}",
    "disputed": "disputes {}",
}


def _format_outcome(explanation: SentenceExplanation) -> str:
    numbers, fate = "+".join(map(str, explanation.sentences)), explanation.fate
    outcome = _TEMPLATES[fate].format(numbers) if numbers and fate in _TEMPLATES else fate
    return f"{outcome} (editor)" if explanation.by_editor else outcome


def format_explanations(explanations: Sequence[SentenceExplanation]) -> bytes:
    """Return each sentence's outcome, grouped by article, and a count of each outcome."""
    width = max(map(len, map(_format_outcome, explanations)), default=0)
    lines = []
    for (article_id, source), group in groupby(explanations, key=lambda e: (e.article, e.source)):
        lines.append(f"Article {article_id} · {source or 'no outlet'}")
        lines += (f"  {_format_outcome(entry):<{width}}  {entry.text}" for entry in group)
        lines.append("")
    counts = Counter(explanation.fate for explanation in explanations).most_common()
    totals = ", ".join(f"{count} {fate}" for fate, count in counts)
    lines.append(f"{len(explanations)} in all: {totals}.")
    return "".join(f"{sanitize_line(line)}\n" for line in lines).encode()
