"""Articles labelled with their story, storyline and section, and their feed-like variants."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import groupby
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np

from newsmerge.arrays import Bools
from newsmerge.clustering.assignment import assign_story_labels
from newsmerge.clustering.candidate_index import CandidateIndex
from newsmerge.clustering.models import ClusteringModel
from newsmerge.clustering.storylines import EdgeScorer, assign_storyline_labels
from newsmerge.model import DEFAULT_ZONE, Article
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.nlp.lead import LEAD_WORD_COUNT, ArticleLead, extract_lead
from training.labels import LABELS_DIRECTORY, Corpus, Row, read_rows

CHECK_SET_NAMES = "national", "local"
_FIRST_CHECK_DAY = "2026-07-25"
"""The summer corpus from this day on overlaps the check sets."""


@dataclass(frozen=True, slots=True)
class Example:
    lead: ArticleLead
    story: str
    storyline: str
    """The story's own name, if it is in no storyline."""
    section: str | None


def parse_lead(row: Row) -> ArticleLead:
    zone = ZoneInfo(DEFAULT_ZONE)
    published = datetime.fromisoformat(row["published"]) if row.get("published") else None
    if published and not published.tzinfo:
        published = published.replace(tzinfo=zone)
    article = Article(row["text"], row.get("title"), row.get("source"), row.get("url"), published)
    return extract_lead(article, BoilerplateRules(), zone)


def load_corpus_rows(data_directory: Path, *names: str) -> list[Row]:
    """Return the articles of the named corpora, without the days of the national check set."""
    return [
        row
        for name in names
        for row in read_rows(data_directory / "corpus" / f"{name}.jsonl.gz")
        if name == "districts" or (row.get("published") or "") < _FIRST_CHECK_DAY
    ]


def load_labelled_windows(data_directory: Path) -> dict[str | None, list[Example]]:
    """Return each run of days, in time order. The examples under None have only a section."""
    corpus = Corpus(data_directory)
    windows: dict[str | None, list[Example]] = {}
    for number, row in enumerate(read_rows(LABELS_DIRECTORY / "storylines.jsonl")):
        story = str(number)
        storyline = row["storyline"] or story
        windows.setdefault(row["window"], []).extend(
            Example(parse_lead(corpus.article(file, line)), story, storyline, section)
            for file, line, section in row["articles"]
        )
    return {name: sort_by_time(examples) for name, examples in windows.items()}


def load_check_set(data_directory: Path, name: str) -> tuple[list[Example], Bools]:
    """Return the examples of one of `CHECK_SET_NAMES`, in time order, and which are scored."""
    rows = read_rows(data_directory / "storylines" / f"{name}.jsonl")
    examples = []
    for index, row in enumerate(rows):
        story = f"{name} {row['story'] or f'row {index}'}"
        storyline = f"{name} {row['storyline']}" if row["storyline"] else story
        examples.append(Example(parse_lead(row), story, storyline, row["section"]))
    return examples, np.array([row["is_scored"] for row in rows])


def sort_by_time(examples: Sequence[Example]) -> list[Example]:
    """Sort by time. Ties are shuffled, so that the order does not reveal the stories."""
    shuffled = random.Random(0).sample(examples, len(examples))
    return sorted(shuffled, key=lambda e: e.lead.timestamp.timestamp() if e.lead.timestamp else 0)


def shorten_examples(examples: Sequence[Example], seed: int) -> list[Example]:
    """Return the examples as feeds give them: a short summary or none, and no time of day."""
    generator = random.Random(seed)
    shortened = []
    for example in examples:
        lead = example.lead
        word_count = generator.choice([0, 0, 25, 40, LEAD_WORD_COUNT]) if lead.title else 40
        lead = replace(
            lead,
            body=lead.body[:word_count],
            lead_locations=lead.lead_locations[: word_count // 20 + 1],
            has_only_dateline=lead.has_only_dateline or not word_count,
            later_locations=[],
            timestamp=lead.timestamp and lead.timestamp.replace(hour=0, minute=0),
        )
        shortened.append(replace(example, lead=lead))
    return shortened


def _get_day(example: Example) -> date | None:
    return example.lead.timestamp and example.lead.timestamp.date()


def cluster_by_day(
    examples: Sequence[Example],
    profiles: Sequence[bytes],
    model: ClusteringModel,
    score_edges: EdgeScorer | None = None,
    is_backfill: bool = False,
) -> tuple[list[int], list[int]]:
    """Return each example's story label and storyline label. A backfill is one batch."""
    stories: list[int] = []
    storylines: list[int] = []
    for _, day in groupby(examples, lambda e: is_backfill or _get_day(e)):
        new_rows = range(len(stories), len(stories) + len(list(day)))
        index = CandidateIndex(profiles[: new_rows.stop], model)
        stories = assign_story_labels(index, [*stories, *[None] * len(new_rows)], new_rows)
        storyline_by_story = dict(zip(stories, storylines, strict=False))
        groups = [storyline_by_story.get(story, -1 - story) for story in stories]
        storylines = assign_storyline_labels(index, groups, new_rows, score_edges=score_edges)
    return stories, storylines
