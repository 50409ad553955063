"""Train the brief's models: `python -m training.brief DATA_DIRECTORY`.

Only the labels in `training/data` are used, so the data directory's briefs stay a check set.
"""

import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from newsmerge.arrays import Bools, Floats, Ints
from newsmerge.mlp import Mlp
from newsmerge.nlp.discourse import list_ngrams
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.nlp.headline_style import extract_style_features
from newsmerge.summarization import headline
from newsmerge.summarization.analysis import StoryAnalysis, analyze_story
from newsmerge.summarization.brief import overlap, scoring
from newsmerge.summarization.brief.features import StoryFeatures
from newsmerge.summarization.brief.ngram_model import NgramModel, format_ngram
from newsmerge.summarization.options import MergeOptions
from training.boosted_trees import fit_trees
from training.labels import Row, build_articles, load_brief_labels, load_digest_labels
from training.mlp import save_model_file

KEY_FACT_COUNT = 5
_FOLD_COUNT = 4
_MIN_OVERLAP_CHARS = 4
_MAX_PAIR_SENTENCES = 50
_PAIRS_PER_STORY = 400


@dataclass(frozen=True, slots=True)
class LabelledStory:
    row: Row
    analysis: StoryAnalysis
    features: StoryFeatures
    matrix: Floats
    units: list[list[int]]
    """For each candidate sentence, the indexes of the labelled units that it overlaps."""

    def get_facts(self, row: int) -> set[int]:
        return {fact for unit in self.units[row] for fact in self.row["units"][unit]["facts"]}

    def get_main_unit(self, row: int) -> Row:
        """Return the sentence's first unit that is not excluded, if it has one."""
        units = [self.row["units"][unit] for unit in self.units[row]]
        excluded = {"role": "excluded", "requires": None}
        return next((unit for unit in units if unit["role"] != "excluded"), excluded)


@dataclass(frozen=True, slots=True)
class BriefModels:
    sentence: scoring.SentenceModel
    overlap: Mlp
    headline: headline.HeadlineModel


def prepare_story(row: Row) -> LabelledStory:
    analysis = analyze_story(build_articles(row), MergeOptions())
    features = StoryFeatures(analysis.candidates, analysis.scorer.vectors)
    article, start, end = np.array([(u["article"], u["start"], u["end"]) for u in row["units"]]).T
    units = [
        np.flatnonzero(
            (article == sentence.article.id)
            & (
                np.minimum(end, sentence.segment.end) - np.maximum(start, sentence.segment.start)
                >= _MIN_OVERLAP_CHARS
            )
        ).tolist()
        for sentence in analysis.candidates
    ]
    return LabelledStory(row, analysis, features, features.compute_matrix(), units)


def build_targets(stories: Sequence[LabelledStory], names: Sequence[str]) -> Bools:
    """Return, for each sentence of `stories`, a column for each of the targets `names`."""
    rows = []
    for story in stories:
        for row in range(len(story.units)):
            role, facts = story.get_main_unit(row)["role"], story.get_facts(row)
            key_count = sum(fact <= KEY_FACT_COUNT for fact in facts)
            targets = {name: role == name for name in scoring.ROLES} | {
                "lead": role == "opener" and not facts.isdisjoint((1, 2)),
                "main_fact": bool(facts),
                "key_fact": key_count > 0,
                "several_key_facts": key_count > 1,
                "top_fact": 1 in facts,
            }
            rows.append([targets[name] for name in names])
    return np.array(rows)


def fit_ngram_model(
    sentences: Sequence[AnnotatedSentence], stories: Ints, targets: Bools, min_story_count: int
) -> tuple[NgramModel, Floats]:
    """Return the model, and each sentence's logits from a model not trained on its story."""
    ngram_lists = [list_ngrams(sentence.words) for sentence in sentences]
    pairs = {
        (story, ngram)
        for story, ngrams in zip(stories.tolist(), ngram_lists, strict=True)
        for ngram in ngrams
    }
    story_counts = Counter(ngram for _, ngram in pairs)
    frequent = (ngram for ngram, count in story_counts.items() if count >= min_story_count)
    vocabulary = sorted(frequent, key=format_ngram)
    row_by_ngram = {ngram: row for row, ngram in enumerate(vocabulary)}
    cells = np.array(
        [
            (row, row_by_ngram[ngram])
            for row, ngrams in enumerate(ngram_lists)
            for ngram in ngrams
            if ngram in row_by_ngram
        ],
        np.int32,
    )
    counts = csr_array((np.ones(len(cells)), tuple(cells.T)), (len(sentences), len(vocabulary)))

    def fit_weights(rows: Bools) -> Floats:
        model = LogisticRegression(C=0.05, solver="liblinear", dual=True, tol=0.1, random_state=0)
        return np.array([model.fit(counts[rows], y).coef_[0] for y in targets[rows].T], "f4").T

    logits = np.zeros(targets.shape, np.float32)
    for fold in range(_FOLD_COUNT):
        is_held_out = stories % _FOLD_COUNT == fold
        logits[is_held_out] = counts[is_held_out] @ fit_weights(~is_held_out)
    weights = np.pad(fit_weights(stories >= 0), ((0, 1), (0, 0)))
    return NgramModel(row_by_ngram, weights), logits


def fit_classifier(
    features: Floats,
    targets: Bools,
    unit_count: int,
    alpha: float,
    epoch_count: int,
    sample_weights: Floats | None = None,
) -> Mlp:
    """Fit one tanh layer, and fold the standardisation of `features` into its weights."""
    mean, scale = features.mean(axis=0), features.std(axis=0) + 0.01
    classifier = MLPClassifier(
        unit_count,
        "tanh",
        alpha=alpha,
        max_iter=epoch_count,
        learning_rate_init=0.003,
        random_state=0,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        classifier.fit(((features - mean) / scale).astype(np.float32), targets, sample_weights)
    (hidden, output), (hidden_bias, output_bias) = classifier.coefs_, classifier.intercepts_
    hidden = hidden / scale[:, None]
    linear = np.vstack([np.zeros((len(mean), len(output_bias))), output_bias])
    if targets.ndim == 1:
        linear, output = linear[:, 0], output[:, 0]
    parts = linear, np.vstack([hidden, hidden_bias - mean @ hidden]), output
    return Mlp(*(part.astype(np.float32) for part in parts))


def fit_sentence_model(stories: Sequence[LabelledStory]) -> scoring.SentenceModel:
    sentences = list(chain.from_iterable(story.analysis.candidates for story in stories))
    sizes = [len(story.units) for story in stories]
    targets = build_targets(stories, scoring.NGRAM_TARGET_NAMES)
    story_ids = np.repeat(np.arange(len(stories)), sizes)
    ngrams, logits = fit_ngram_model(sentences, story_ids, targets, min_story_count=7)
    matrix = scoring.stack_features(
        np.vstack([story.matrix for story in stories]),
        logits,
        np.concatenate([story.features.position for story in stories]),
    )
    trees = fit_trees(matrix, build_targets(stories, scoring.TREE_TARGET_NAMES))
    targets = build_targets(stories, scoring.NETWORK_TARGET_NAMES)
    network = fit_classifier(matrix, targets, unit_count=48, alpha=0.2, epoch_count=16)
    roles = np.split(scoring.normalize_roles(network(matrix)), np.cumsum(sizes)[:-1])
    examples = zip(*map(_build_antecedent_examples, stories, roles), strict=True)
    features, is_antecedent = map(np.concatenate, examples)
    antecedent = fit_classifier(features, is_antecedent, unit_count=12, alpha=0.02, epoch_count=8)
    return scoring.SentenceModel(ngrams, network, trees, antecedent)


def _build_antecedent_examples(story: LabelledStory, roles: Floats) -> tuple[Floats, Bools]:
    rows = scoring.list_antecedent_rows(story.features)
    row_by_unit = {unit: row for row, units in enumerate(story.units) for unit in units}
    required = (story.get_main_unit(row)["requires"] for row in range(len(rows)))
    expected = np.array([row_by_unit.get(unit, -1) for unit in required])[:, None]
    is_example = (expected >= 0) & (rows >= 0)
    features = scoring.compute_antecedent_features(story.features, roles)
    return features[is_example], (rows == expected)[is_example]


def build_overlap_examples(story: LabelledStory) -> tuple[Floats, Floats]:
    """Return features of sentence pairs, and the share of the first's facts in the second."""
    random = np.random.default_rng(0)
    rows = np.sort(np.argsort(story.features.position, kind="stable")[:_MAX_PAIR_SENTENCES])
    sentences = [story.analysis.candidates[row] for row in rows]
    features = overlap.TermOverlap(sentences, [], story.analysis.scorer.vectors).features
    facts = list(map(story.get_facts, rows))
    pairs = [(a, b) for a in range(len(rows)) for b in range(len(rows)) if facts[a] and a != b]
    pairs = [pairs[index] for index in random.permutation(len(pairs))[:_PAIRS_PER_STORY]]
    shares = [len(facts[a] & facts[b]) / len(facts[a]) for a, b in pairs]
    return features[[a for a, _ in pairs], [b for _, b in pairs]], np.array(shares)


def fit_overlap_model(examples: Sequence[tuple[Floats, Floats]]) -> Mlp:
    features, shares = map(np.concatenate, zip(*examples, strict=True))
    # A share is a soft target: a positive and a negative example, each with its weight.
    weights = np.concatenate([shares, 1 - shares])
    targets, rows = np.arange(len(weights)) < len(shares), weights > 0
    return fit_classifier(np.tile(features, (2, 1))[rows], targets[rows], 8, 0.01, 5, weights[rows])


def fit_headline_model(stories: Sequence[LabelledStory]) -> headline.HeadlineModel:
    examples = [
        (index, document.title, story.row["headlines"][document.article.id]["is_plain"])
        for index, story in enumerate(stories)
        for document in dict.fromkeys(sentence.document for sentence in story.analysis.sentences)
        if document.title.words
    ]
    story_ids, titles, is_plain = zip(*examples, strict=True)
    targets = np.array(is_plain)
    ngrams, logits = fit_ngram_model(titles, np.array(story_ids), targets[:, None], 4)
    features = np.hstack([list(map(extract_style_features, titles)), logits])
    return headline.HeadlineModel(ngrams, fit_classifier(features, targets, 6, 0.3, 150))


def fit_models(
    stories: Sequence[LabelledStory], overlap_examples: Sequence[tuple[Floats, Floats]]
) -> BriefModels:
    return BriefModels(
        fit_sentence_model(stories),
        fit_overlap_model(overlap_examples),
        fit_headline_model(stories),
    )


def _to_weights(model: scoring.SentenceModel | headline.HeadlineModel) -> dict[str, Any]:
    return {name: getattr(model, name).to_weights() for name in model.__slots__}


def main(data_directory: Path) -> None:
    stories = list(map(prepare_story, load_brief_labels(data_directory)))
    # These stories have every fact labelled, so they show the repeats of minor facts too.
    fact_stories = map(prepare_story, load_digest_labels(data_directory))
    models = fit_models(stories, list(map(build_overlap_examples, chain(stories, fact_stories))))
    for name, feature_names, weights in (
        (scoring.MODEL_FILE, scoring.MODEL_FEATURE_NAMES, _to_weights(models.sentence)),
        (overlap.MODEL_FILE, overlap.FEATURE_NAMES, models.overlap.to_weights()),
        (headline.MODEL_FILE, headline.FEATURE_NAMES, _to_weights(models.headline)),
    ):
        save_model_file(name, {"feature_names": feature_names, **weights})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
