"""The `compare` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from newsmerge.cli.options import (
    open_desk,
    output_options,
    print_note,
    scorer_options,
    write_output,
    write_table,
)
from newsmerge.cli.root import cli
from newsmerge.cli.vectors import lang_option
from newsmerge.errors import InputError

if TYPE_CHECKING:
    from newsmerge.similarity.scorer import Comparison, Scorer

_VERDICT_DESCRIPTIONS = {
    "same": "either sentence can stand for the other",
    "a_covers_b": "A says all that B says, and more",
    "b_covers_a": "B says all that A says, and more",
    "conflict": "both cannot be true",
    "different": "neither sentence can be dropped",
    None: "these vectors have no threshold",
}
_PUNCTUATION = "।॥|.,;:!?()[]\"'“”‘’،؛؟"

Row = dict[str, Any]


@cli.command()
@click.argument("a", required=False)
@click.argument("b", required=False)
@click.option(
    "--pairs",
    type=click.Path(allow_dash=True, dir_okay=False),
    help="Compare each row's a and b: JSON Lines, CSV, Excel or DPIL's XML.",
)
@lang_option
@scorer_options
@output_options("text", "json", "jsonl", "csv", "xlsx")
def compare(
    a: str | None,
    b: str | None,
    pairs: str | None,
    format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Say whether a sentence repeats or contradicts another.

    No database is made. If there is one, its saved threshold, aliases and review answers apply.

    \b
    Example:
      newsmerge compare "हादसे में 12 लोगों की मौत हुई।" "हादसे में 15 लोग मारे गए।"
      newsmerge compare --pairs pairs.jsonl --format jsonl
    """
    from dataclasses import replace

    from newsmerge.services.pair_labels import apply_editor_verdicts
    from newsmerge.similarity.scorer import load_scorer

    if pairs is not None and a is None:
        from newsmerge.tuning.pairs import read_pairs

        texts = read_pairs(pairs)
    elif pairs is None and a and b and a.strip() and b.strip():
        texts = [(a, b)]
    else:
        raise click.UsageError("Give two sentences, each in quotes, or else --pairs FILE.")
    if any(text.encode(errors="replace").decode() != text for pair in texts for text in pair):
        raise InputError("A sentence is not valid UTF-8. Set the terminal or the file to UTF-8.")
    desk = open_desk(may_be_new=True)
    settings = desk.settings.get_scorer_settings(**options)
    has_threshold = settings.vectors is None or settings.threshold is not None
    scorer = load_scorer(settings if has_threshold else replace(settings, threshold=1.0))
    if not has_threshold:
        print_note(
            "These vectors have no threshold: give --threshold, or run `newsmerge tune --save`."
        )
    threshold = scorer.threshold if has_threshold else None
    compared = apply_editor_verdicts(desk.storage, texts, scorer.compare_pairs(texts))
    rows = [_build_row(*answer, threshold) for answer in zip(texts, compared, strict=True)]
    if pairs is None and format in ("text", "json", "jsonl"):
        from newsmerge.render.as_json import dump_json

        row = rows[0] | {
            "method": settings.method,
            "matches": _list_word_matches(scorer, *texts[0]),
        }
        write_output(_format_text(row) if format == "text" else dump_json(row), output)
    elif format == "text":
        write_table(rows, ("score", "verdict", "reason", "a", "b"), "table", output)
    else:
        write_table(rows, list(rows[0]) if rows else ("score", "verdict"), format, output)


def _build_row(pair: tuple[str, str], comparison: Comparison, threshold: float | None) -> Row:
    undecided = threshold is None and comparison.verdict == "different"
    return {
        "score": round(comparison.score, 6),
        "verdict": None if undecided else comparison.verdict,
        "reason": comparison.reason,
        "a_covers_b": round(comparison.a_covers_b, 6),
        "b_covers_a": round(comparison.b_covers_a, 6),
        "threshold": threshold,
        **{name: round(part, 6) for name, part in comparison.parts.items()},
        "a": pair[0],
        "b": pair[1],
    }


def _list_word_matches(scorer: Scorer, a: str, b: str) -> list[Row]:
    """Return A's content words with their matches in B, then B's other words, as written."""
    from newsmerge.similarity.align import extract_content_terms

    def map_terms_to_spellings(text: str) -> dict[str, str]:
        """Map each term to the shortest word sequence that yields it, since it may be a phrase."""
        pieces = [piece.strip(_PUNCTUATION) for piece in text.split()]
        runs = (
            " ".join(pieces[start : start + n])
            for n in (1, 2, 3, 4)
            for start in range(len(pieces))
        )
        return {
            term: run
            for run in reversed([*runs])
            for term in extract_content_terms(scorer.language, scorer.tokenize(run))
        }

    in_a, in_b = map_terms_to_spellings(a), map_terms_to_spellings(b)
    from_a, from_b = scorer.match_words(a, b)
    matched_in_b = {word_match.match for word_match in from_a}
    links = [
        (word_match.word, word_match.match, word_match.similarity)
        for word_match in from_a
        if word_match.word
    ]
    rest = [
        (f.match, f.word, f.similarity) for f in from_b if f.word and f.word not in matched_in_b
    ]
    return [
        {
            "a": left and in_a.get(left, left),
            "b": right and in_b.get(right, right),
            "similarity": round(similarity, 4),
        }
        for left, right, similarity in [*links, *rest]
    ]


def _format_text(row: Row) -> bytes:
    from newsmerge.render.terminal import sanitize_line

    lines = [f"verdict     {row['verdict'] or 'none'}: {_VERDICT_DESCRIPTIONS[row['verdict']]}"]
    if row["reason"]:
        lines.append(f"reason      {row['reason']}")
    lines.append(f"score       {row['score']:.3f}  ({row['method']})")
    for name, label in (("semantic", "semantic"), ("order", "word order")):
        if name in row:
            lines.append(f"{label:<12}{row[name]:.3f}")
    if row["method"] == "align":
        lines += [f"A covers B  {row['a_covers_b']:.3f}", f"B covers A  {row['b_covers_a']:.3f}"]
    if row["threshold"] is not None:
        lines.append(f"threshold   {row['threshold']:.3f}")
    lines += ["", "Matched words, A = B:"]
    for match in row["matches"]:
        if match["a"] and match["b"]:
            lines.append(f"  {match['similarity']:.2f}  {match['a']} = {match['b']}")
    for side, opposite in ("ab", "ba"):
        if unmatched := [match[side] for match in row["matches"] if not match[opposite]]:
            lines.append(f"Only in {side.upper()}: {', '.join(dict.fromkeys(unmatched))}")
    return "".join(f"{sanitize_line(line)}\n" for line in lines).encode()
