"""Predict each sentence's role, salience and antecedent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from newsmerge.arrays import Floats, Ints, safe_divide
from newsmerge.lang.vectors import WordVectors
from newsmerge.mlp import Mlp, load_model_file
from newsmerge.nlp.document import AnnotatedSentence
from newsmerge.summarization.brief.boosted_trees import BoostedTrees
from newsmerge.summarization.brief.features import (
    FEATURE_NAMES,
    MAX_ANTECEDENT_DISTANCE,
    StoryFeatures,
    get_neighbor_rows,
)
from newsmerge.summarization.brief.ngram_model import NgramModel

MODEL_FILE = "sentence_roles.json"
ROLES = ("opener", "standalone", "dependent", "excluded")
NETWORK_TARGET_NAMES = (*ROLES, "main_fact")
TREE_TARGET_NAMES = ("lead", "key_fact", "several_key_facts", "top_fact", "main_fact")
NGRAM_TARGET_NAMES = ("opener", "dependent", "excluded", "key_fact")
ANTECEDENT_FEATURE_NAMES = (
    "log_distance",
    "is_previous",
    "same_paragraph",
    "starts_paragraph",
    "is_first",
    "same_speaker",
    "names_speaker",
    "needs_speaker",
    "is_annotated_antecedent",
    "has_annotated_antecedent",
    "all_excluded_between",
    "all_dependent_between",
    *(f"antecedent_{role}" for role in ROLES),
    *(f"own_{role}" for role in ROLES),
    *(f"{end}_mention_{kind}" for end in ("first", "last") for kind in ("all", "subject", "rare")),
)
MODEL_FEATURE_NAMES = (
    *FEATURE_NAMES,
    *(f"{row}_ngrams_{name}" for row in ("own", "previous", "next") for name in NGRAM_TARGET_NAMES),
    *ANTECEDENT_FEATURE_NAMES,
)


_MAX_HIGHLIGHT_COUNT = 5


@dataclass(frozen=True, slots=True)
class SentenceModel:
    ngrams: NgramModel
    network: Mlp
    """From the output of `stack_features`, a probability for each of `NETWORK_TARGET_NAMES`."""
    trees: BoostedTrees
    """The same for `TREE_TARGET_NAMES`. They rank facts better than the network, but cost more."""
    antecedent: Mlp
    """From `ANTECEDENT_FEATURE_NAMES`, the probability that a dependent sentence needs another."""


@cache
def load_sentence_model() -> SentenceModel:
    weights = load_model_file(MODEL_FILE, MODEL_FEATURE_NAMES)
    return SentenceModel(
        NgramModel.from_weights(weights["ngrams"]),
        Mlp.from_weights(weights["network"]),
        BoostedTrees.from_weights(weights["trees"]),
        Mlp.from_weights(weights["antecedent"]),
    )


def stack_features(matrix: Floats, ngram_logits: Floats, position: Ints) -> Floats:
    """Append to `matrix` the n-gram logits of each sentence and of its two neighbours."""
    return np.hstack([matrix, ngram_logits, *get_neighbor_rows(ngram_logits, position)])


def normalize_roles(output: Floats) -> Floats:
    """Return the network's probabilities for `ROLES`, scaled to sum to 1."""
    roles = output[:, : len(ROLES)]
    return safe_divide(roles, roles.sum(axis=1, keepdims=True))


def list_antecedent_rows(features: StoryFeatures) -> Ints:
    """Return, for each sentence, the preceding rows of its article, nearest first; -1 for none."""
    distance = np.arange(1, MAX_ANTECEDENT_DISTANCE + 1)
    rows = np.arange(len(features.sentences))[:, None] - distance
    return np.where(distance <= features.position[:, None], rows, -1)


def compute_antecedent_features(features: StoryFeatures, roles: Floats) -> Floats:
    """Return `ANTECEDENT_FEATURE_NAMES` for each cell of `list_antecedent_rows`."""
    sentences, paragraph = features.sentences, features.paragraph
    rows, distance = list_antecedent_rows(features), np.arange(1, MAX_ANTECEDENT_DISTANCE + 1)
    speaker_ids: dict[str | None, int] = {None: 0}
    speaker, needs_speaker, index, annotated = np.array(
        [
            (
                speaker_ids.setdefault(sentence.speaker, len(speaker_ids)),
                sentence.needs_speaker,
                sentence.index,
                -1 if sentence.antecedent_index is None else sentence.antecedent_index,
            )
            for sentence in sentences
        ]
    ).T
    between = np.ones((2, *rows.shape), np.float32)
    between[0, :, 1:] = roles[rows[:, :-1], 3].cumprod(axis=1)
    between[1, :, 1:] = roles[:, 2:].sum(axis=1)[rows[:, :-1]].cumprod(axis=1)
    columns = [
        np.log(distance),
        distance == 1,
        paragraph[rows] == paragraph[:, None],
        paragraph[rows] != paragraph[np.maximum(rows - 1, 0)],
        features.position[rows] == 0,
        (speaker[rows] == speaker[:, None]) & (speaker[rows] > 0),
        (speaker[rows] > 0) & (needs_speaker[rows] == 0),
        needs_speaker[:, None],
        index[rows] == annotated[:, None],
        annotated[:, None] >= 0,
        *between,
        *roles.T[:, rows],
        *roles.T[:, :, None],
        *features.compute_mention_weights().transpose(2, 0, 1),
    ]
    matrix = np.empty((*rows.shape, len(columns)), np.float32)
    for column, values in enumerate(columns):
        matrix[..., column] = values
    return matrix


class SentenceScores:
    """Probabilities for a story's sentences, one row each. The four roles sum to 1.

    `sentences` is not empty, is grouped by article, and follows each article's order.
    """

    def __init__(
        self,
        sentences: Sequence[AnnotatedSentence],
        vectors: WordVectors,
        model: SentenceModel | None = None,
    ) -> None:
        self.sentences = sentences
        self.row_by_sentence = {sentence: row for row, sentence in enumerate(sentences)}
        self.row_by_index = {sentence.index: row for row, sentence in enumerate(sentences)}
        self.features = features = StoryFeatures(sentences, vectors)
        self._model = model = model or load_sentence_model()
        logits = model.ngrams([sentence.words for sentence in sentences])
        self._matrix = stack_features(features.compute_matrix(), logits, features.position)
        output = model.network(self._matrix)
        self.roles = normalize_roles(output)
        self.opener, self.standalone, self.dependent, self.excluded = self.roles.T
        self.salience: Floats = output[:, -1]
        """The sentence states one of the story's ten or so main facts."""

    @cached_property
    def _tree_outputs(self) -> dict[str, Floats]:
        return dict(zip(TREE_TARGET_NAMES, self._model.trees(self._matrix).T, strict=True))

    @property
    def lead(self) -> Floats:
        """The sentence is an opener that states one of the two most important facts."""
        return self._tree_outputs["lead"]

    @property
    def top_fact(self) -> Floats:
        """The sentence states the most important fact."""
        return self._tree_outputs["top_fact"]

    @cached_property
    def key_fact_count(self) -> Floats:
        """The expected number of the five most important facts that it states, up to 2."""
        return self._tree_outputs["key_fact"] + self._tree_outputs["several_key_facts"]

    @cached_property
    def highlight(self) -> Floats:
        """The sentence stands above an opener near its article's top, as summary lines do."""
        position = self.features.position
        highlight = np.zeros(len(position), np.float32)
        for distance in range(1, _MAX_HIGHLIGHT_COUNT + 1):
            rows = np.flatnonzero((position >= distance) & (position <= _MAX_HIGHLIGHT_COUNT))
            highlight[rows - distance] = np.maximum(highlight[rows - distance], self.opener[rows])
        return highlight

    @cached_property
    def antecedent_distribution(self) -> tuple[Ints, Floats]:
        """The rows that each sentence may need, and the probability of each if it is dependent."""
        rows = list_antecedent_rows(self.features)
        matrix = compute_antecedent_features(self.features, self.roles)
        probabilities = self._model.antecedent(matrix) * (rows >= 0)
        return rows, safe_divide(probabilities, probabilities.sum(axis=1, keepdims=True))

    @cached_property
    def antecedent(self) -> Ints:
        """The row that each sentence most probably needs if it is dependent; -1 for none."""
        rows, probabilities = self.antecedent_distribution
        best: Ints = rows[np.arange(len(rows)), probabilities.argmax(axis=1)]
        return best
