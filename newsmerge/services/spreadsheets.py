"""Export of the pair questions to a spreadsheet, and import of its answers."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from newsmerge.atomic_files import write_atomically
from newsmerge.errors import InputError, NotFoundError, UsageError
from newsmerge.ingestion.readers.tables import read_table
from newsmerge.ingestion.script_detection import diagnose_encoding_damage
from newsmerge.lang.hi.tokenizer import normalize_text, tokenize_words
from newsmerge.model import Refusal, Verdict
from newsmerge.nlp.layout.segmentation import segment_article
from newsmerge.render.tables import render_table
from newsmerge.review.pair_keys import PairKey, make_pair_key, orient_verdict
from newsmerge.review.questions import PairQuestion
from newsmerge.services.drafts import load_story_articles, search_by_sentence
from newsmerge.services.pair_labels import load_pair_labels
from newsmerge.services.pending_articles import cluster_pending_articles
from newsmerge.services.settings import Settings
from newsmerge.storage.database import Storage
from newsmerge.storage.decisions import Decision
from newsmerge.storage.stories import get_story_ids
from newsmerge.tuning.pairs import HEADERS, LABEL_NAMES, UNANSWERED, VERDICTS

SHEET_FORMATS = ("csv", "xlsx", "jsonl", "json")

_COLUMNS = ("a", "b", "label", "model", "model_score", "story", "source_a", "source_b")
_STORY_CACHE_SIZE = 256


@dataclass(slots=True)
class Imported:
    """The numbers of rows with a new, a changed or an already known answer, or with none."""

    new: int = 0
    changed: int = 0
    known: int = 0
    blank: int = 0
    without_story: int = 0
    """Of the new and changed answers, those whose sentences are in no stored story."""
    decisions: list[int] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _AnsweredRow:
    location: str
    a: str
    b: str
    label: Verdict
    story_id: int | None


def export_sheet(storage: Storage, path: Path, questions: Sequence[PairQuestion]) -> int:
    """Write `questions` and the stored answers to `path`. Return the number of answers."""
    if path.resolve() == storage.path.resolve():
        raise UsageError(f"{path} is the database.")
    if (format := path.suffix.lower()[1:]) not in SHEET_FORMATS:
        raise UsageError(f"The file's suffix must be .csv, .xlsx or .jsonl: {path.name!r}.")
    labels = load_pair_labels(storage)
    _refuse_unsaved_answers(path, labels)
    rows: list[dict[str, object]] = [
        {
            "a": question.a.text,
            "b": question.b.text,
            "model": question.verdict,
            "model_score": round(question.score, 3),
            "story": question.story,
            "source_a": question.a.source,
            "source_b": question.b.source,
        }
        for question in questions
    ]
    rows += (
        {"a": pair.a, "b": pair.b, "label": pair.label, "story": pair.story_id}
        for pair in labels.values()
    )
    write_atomically(path, render_table(rows, _COLUMNS, format))
    return len(labels)


def _refuse_unsaved_answers(path: Path, saved_keys: Container[PairKey]) -> None:
    """Protect a filled sheet from `--export` that was typed for `--import`."""
    try:
        rows = list(_read_rows(path)) if path.is_file() else []
    except InputError:
        return
    for row in rows:
        if isinstance(row, _AnsweredRow) and make_pair_key(row.a, row.b) not in saved_keys:
            raise UsageError(
                f"{row.location} has an answer that is not in the database. "
                "Import the file first, or export under another name."
            )


def _read_rows(path: str | Path) -> Iterator[_AnsweredRow | Refusal | None]:
    """Yield each row; None if it has no answer."""
    headers = {name: HEADERS[name] for name in ("a", "b", "label")} | {"story": ["story"]}
    for location, row in read_table(path, headers, ("a", "b", "label")):
        try:
            yield _parse_row(location, row)
        except InputError as error:
            yield Refusal(location, str(error))


def _parse_row(location: str, row: Mapping[str, Any]) -> _AnsweredRow | None:
    label = "_".join(str(row.get("label")).lower().split())
    if label in UNANSWERED:
        return None
    if label not in VERDICTS:
        raise InputError(f"the label {label[:30]!r} is none of {', '.join(LABEL_NAMES)}")
    for column in "ab":
        if isinstance(text := row.get(column), str) and (cause := diagnose_encoding_damage(text)):
            raise InputError(cause)
        if not isinstance(text, str) or not tokenize_words(text):
            raise InputError(f"sentence {column} is missing, or is not text")
    a, b = (" ".join(row[column].encode(errors="replace").decode().split()) for column in "ab")
    if len(make_pair_key(a, b)) < 2:
        raise InputError("a and b are the same sentence")
    return _AnsweredRow(location, a, b, VERDICTS[label], _parse_story_id(row.get("story")))


def _parse_story_id(cell: object) -> int | None:
    """Return the id, which is only a hint. A spreadsheet may write 2 as 2.0 or 2E+00."""
    try:
        return int(float(str(cell)))
    except (ValueError, OverflowError):
        return None


class _RowResolver:
    """Finds a row's stored sentences, since a spreadsheet may change spaces and quotation marks."""

    def __init__(self, storage: Storage, settings: Settings) -> None:
        self._storage = storage
        self._settings = settings
        self._get_texts = lru_cache(maxsize=_STORY_CACHE_SIZE)(self._load_texts)

    def _load_texts(self, story_id: int) -> dict[str, str]:
        """Return a story's sentences by their normalised form."""
        try:
            articles = load_story_articles(self._storage, story_id)
        except NotFoundError:
            return {}
        return {" ".join(s.words): s.text for a in reversed(articles) for s in segment_article(a)}

    def _iter_candidate_stories(self, row: _AnsweredRow) -> Iterator[int]:
        if row.story_id:
            yield row.story_id
        article_ids = search_by_sentence(self._storage, self._settings, row.a)
        with self._storage.read() as connection:
            story_ids = get_story_ids(connection, article_ids)
        yield from filter(None, dict.fromkeys(map(story_ids.get, article_ids)))

    def resolve_row(self, row: _AnsweredRow) -> _AnsweredRow:
        """Use the row's own story if it has both sentences, or else the latest that has."""
        a, b = normalize_text(row.a), normalize_text(row.b)
        for story_id in self._iter_candidate_stories(row):
            if a in (texts := self._get_texts(story_id)) and b in texts:
                return replace(row, a=texts[a], b=texts[b], story_id=story_id)
        return replace(row, story_id=None)


def import_sheet(
    storage: Storage,
    settings: Settings,
    path: str | Path,
    save_answer: Callable[[str, str, Verdict, int | None], Decision],
) -> Imported:
    """Call `save_answer` for each new or changed answer in `path`, in one transaction."""
    result = Imported()
    row_by_key: dict[PairKey, _AnsweredRow] = {}
    for row in _read_rows(path):
        if row is None:
            result.blank += 1
        elif isinstance(row, Refusal):
            result.refusals.append(row)
        elif (first := row_by_key.setdefault(make_pair_key(row.a, row.b), row)) is not row:
            if orient_verdict(row.a, first.a, first.label) == row.label:
                result.known += 1
            else:
                cause = f"{first.location} gives the same pair another label, which was taken"
                result.refusals.append(Refusal(row.location, cause))
    if not row_by_key:
        return result
    cluster_pending_articles(storage, settings)
    with storage.write():
        labels, resolver = load_pair_labels(storage), _RowResolver(storage, settings)
        for key, row in row_by_key.items():
            old = labels.get(key)
            if old and orient_verdict(row.a, old.a, old.label) == row.label:
                result.known += 1
                continue
            row = resolver.resolve_row(row)
            result.decisions.append(save_answer(row.a, row.b, row.label, row.story_id).id)
            result.changed += old is not None
            result.new += old is None
            result.without_story += row.story_id is None
    return result
