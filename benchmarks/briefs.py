"""Cross-validate the brief on its training labels: `python -m benchmarks.briefs DATA_DIRECTORY`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from newsmerge.mlp import Mlp
from newsmerge.summarization.brief.scoring import ROLES, SentenceScores
from newsmerge.summarization.brief.search import MAX_SOURCE_SWITCHES, Weights
from newsmerge.summarization.brief.selector import DEFAULT_WEIGHTS, Brief, BriefSelector
from newsmerge.summarization.headline import Headline, rank_headlines
from training.brief import (
    KEY_FACT_COUNT,
    LabelledStory,
    build_overlap_examples,
    build_targets,
    fit_models,
    prepare_story,
)
from training.labels import load_brief_labels

WORD_LIMIT = 100
_FOLD_COUNT = 4
_MIN_KEY_FACTS = 3
_MAX_REPEATS = 1
_KEY_FACTS = frozenset(range(1, KEY_FACT_COUNT + 1))


@dataclass(frozen=True, slots=True)
class HeldOutStory:
    """A story with the predictions of models that were not trained on it."""

    story: LabelledStory
    scores: SentenceScores
    headlines: list[Headline]
    overlap_model: Mlp

    def select_brief(
        self, word_limit: int = WORD_LIMIT, weights: Weights = DEFAULT_WEIGHTS
    ) -> Brief:
        analysis = self.story.analysis
        selector = BriefSelector(analysis, self.scores, self.headlines, self.overlap_model, weights)
        return selector.select_briefs(word_limit)[0]

    def select_opening(self) -> Brief:
        """Return the baseline: the opening of the article with the best headline."""
        candidates = self.story.analysis.candidates
        article_id = self.headlines[0].article_id if self.headlines else candidates[0].article.id
        sentences = [sentence for sentence in candidates if sentence.article.id == article_id]
        word_counts = np.cumsum([len(sentence.text.split()) for sentence in sentences])
        title = self.headlines[0].sentence.text if self.headlines else ""
        return Brief(sentences[: np.count_nonzero(word_counts <= WORD_LIMIT)], title)


def cross_validate(stories: Sequence[LabelledStory]) -> Iterator[HeldOutStory]:
    overlap_examples = list(map(build_overlap_examples, stories))
    for fold in range(_FOLD_COUNT):
        training = [index for index in range(len(stories)) if index % _FOLD_COUNT != fold]
        models = fit_models([stories[i] for i in training], [overlap_examples[i] for i in training])
        for story in stories[fold::_FOLD_COUNT]:
            analysis = story.analysis
            scores = SentenceScores(analysis.candidates, analysis.scorer.vectors, models.sentence)
            headlines = rank_headlines(analysis, models.headline)
            yield HeldOutStory(story, scores, headlines, models.overlap)


def measure_brief(held_out: HeldOutStory, brief: Brief) -> dict[str, float]:
    """Return 1 or 0 for each defect and for a plain headline, and the counts of facts and words."""
    story, units = held_out.story, held_out.story.row["units"]
    rows = [held_out.scores.row_by_sentence[sentence] for sentence in brief.sentences]
    facts: set[int] = set()
    shown: set[int] = set()
    repeat_count = dangling_count = 0
    for row in rows:
        shown.update(story.units[row])
        required = {units[unit]["requires"] for unit in story.units[row]} - {None} - shown
        dangling_count += any(
            not (units[u]["facts"] and facts >= {*units[u]["facts"]}) for u in required
        )
        repeat_count += bool(story.get_facts(row)) and story.get_facts(row) <= facts
        facts |= story.get_facts(row)
    words = set(brief.title.split())
    overlaps = [len(words & {*(a["title"] or "").split()}) for a in story.row["articles"]]
    headline = story.row["headlines"][np.argmax(overlaps)]
    roles = [story.get_main_unit(row)["role"] for row in rows]
    switch_count = sum(
        a.article is not b.article or b.index < a.index for a, b in pairwise(brief.sentences)
    )
    defects = {
        "opener": roles[:1] != ["opener"],
        "dangling": dangling_count > 0,
        "junk": "excluded" in roles,
        "repeats": repeat_count > _MAX_REPEATS,
        "switches": switch_count > MAX_SOURCE_SWITCHES,
        "headline_facts": not facts.issuperset(headline["facts"]),
        "few_key_facts": len(facts & _KEY_FACTS) < _MIN_KEY_FACTS,
    }
    return {
        "defect_free": not any(defects.values()),
        "key_facts": len(facts & _KEY_FACTS),
        "main_facts": len(facts),
        "plain_headline": headline["is_plain"],
        "words": sum(len(sentence.text.split()) for sentence in brief.sentences),
        **defects,
    }


def format_means(measures: Sequence[dict[str, float]]) -> str:
    totals: Counter[str] = Counter()
    for measure in measures:
        totals.update({name: float(value) for name, value in measure.items()})
    return ", ".join(f"{name} {total / len(measures):.3f}" for name, total in totals.items())


def main(data_directory: Path) -> None:
    stories = list(cross_validate(list(map(prepare_story, load_brief_labels(data_directory)))))
    attributes = {role: role for role in ROLES} | {
        "main_fact": "salience",
        "key_fact": "key_fact_count",
    }
    targets = build_targets([held_out.story for held_out in stories], list(attributes))
    for expected, (name, attribute) in zip(targets.T, attributes.items(), strict=True):
        predicted = np.concatenate([getattr(held_out.scores, attribute) for held_out in stories])
        print(f"{name}: AUC {roc_auc_score(expected, predicted):.3f}")
    for name, article_counts in ("1", [1]), ("2", [2]), ("3 to 5", [3, 4, 5]):
        group = [s for s in stories if len(s.story.row["articles"]) in article_counts]
        print(f"{len(group)} stories of {name} articles")
        print("  brief:", format_means([measure_brief(s, s.select_brief()) for s in group]))
        print("  opening:", format_means([measure_brief(s, s.select_opening()) for s in group]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
