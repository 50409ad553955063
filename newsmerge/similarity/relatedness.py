"""The symmetric Hindi score: a blend of a relatedness model and a paraphrase model."""

from dataclasses import dataclass
from functools import cache
from itertools import chain
from sys import intern

import numpy as np

from newsmerge.arrays import Floats, Ints, safe_divide
from newsmerge.lang.cache import memoize
from newsmerge.mlp import load_model_file, sigmoid
from newsmerge.similarity.method import Sentences
from newsmerge.similarity.topics import load_topics
from newsmerge.similarity.word_alignment import Alignment, compute_match_strength

WEIGHTS_FILE = "relatedness_hi.json"

_PARAPHRASE_SHARE = 0.3
_MAX_NGRAM_WORD_LENGTH = 40
_INFORMATION_SCALE = 80.0  # the IDF of a dozen ordinary words


@dataclass(frozen=True, slots=True)
class ScoreBlend:
    """Two linear models with non-negative weights, so that the score is monotonic in overlap."""

    related: Floats
    """Sums to 1."""
    paraphrase: Floats
    bias: float

    def __call__(self, features: Floats) -> Floats:
        # A paraphrase detector is flat below its threshold; relatedness orders what lies there.
        paraphrase = sigmoid(features @ self.paraphrase + self.bias)
        related: Floats = features @ self.related
        return _PARAPHRASE_SHARE * paraphrase + (1 - _PARAPHRASE_SHARE) * related


@cache
def load_blend(names: tuple[str, ...]) -> ScoreBlend:
    """Load the weights for the features `names`, in that order."""
    model = load_model_file(WEIGHTS_FILE)
    related, paraphrase = np.array([model["weights"][name] for name in names]).T
    return ScoreBlend(related, paraphrase, model["bias"])


def compute_pair_cosines(rows: Floats, a: Ints, b: Ints) -> Floats:
    norms = np.linalg.norm(rows, axis=1)
    return safe_divide((rows[a] * rows[b]).sum(axis=1), norms[a] * norms[b])


@memoize
def _list_character_ngrams(word: str) -> tuple[str, ...]:
    padded = f" {word[:_MAX_NGRAM_WORD_LENGTH]} "
    return tuple(
        [intern(padded[start : start + n]) for n in (2, 3) for start in range(len(padded) - n + 1)]
    )


def compute_ngram_overlaps(sentences: Sentences, a: Ints, b: Ints) -> Floats:
    """Return the Dice overlap of character bigrams and trigrams, which tolerates misspellings."""
    ngram_sets = [
        set(chain.from_iterable(map(_list_character_ngrams, sentence))) for sentence in sentences
    ]
    sizes = np.array([len(ngrams) for ngrams in ngram_sets], float)
    shared = [
        len(ngram_sets[i] & ngram_sets[j]) for i, j in zip(a.tolist(), b.tolist(), strict=True)
    ]
    return safe_divide(np.array(shared, float), (sizes[a] + sizes[b]) / 2)


def compute_relatedness_features(
    sentences: Sentences, alignment: Alignment, overlaps: dict[str, Floats], a: Ints, b: Ints
) -> dict[str, Floats]:
    """Return `overlaps` and the other features of the score, each symmetric and in [0, 1]."""
    tokens = alignment.build_token_batch(np.concatenate([a, b]))
    similarity = alignment.similarity[np.concatenate([b, a])[tokens.sentence_index], tokens.word]
    per_word = np.array(
        [similarity, compute_match_strength(similarity) * alignment.idf[tokens.word]]
    )
    matched, information = tokens.sum_by_sentence(per_word).reshape(2, 2, -1).sum(axis=1)
    topic, context = load_topics().compute_vectors(alignment)
    features = overlaps | {
        "words": matched / tokens.lengths.reshape(2, -1).sum(axis=0),
        "information": 1 - np.exp(-information / _INFORMATION_SCALE),
        "letters": compute_ngram_overlaps(sentences, a, b),
        "sum": compute_pair_cosines(alignment.group.build_matrix(1) @ alignment.rows, a, b),
        "topic": compute_pair_cosines(topic, a, b),
        "context": compute_pair_cosines(context, a, b),
    }
    return {name: values.clip(0, 1) for name, values in features.items()}


def blend_features(features: dict[str, Floats]) -> Floats:
    return load_blend(tuple(features))(np.column_stack(list(features.values())))
