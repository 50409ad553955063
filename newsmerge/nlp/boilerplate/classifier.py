"""A logistic regression over unigrams and bigrams that scores a sentence as boilerplate."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from math import fsum, sqrt

from newsmerge.mlp import load_model_file

MODEL_FILE_NAME = "boilerplate.json"
_LENGTH_SMOOTHING = 6
FEATURE_NAMES = (
    f"unigram_presence/sqrt(token_count+{_LENGTH_SMOOTHING})",
    f"bigram_presence/sqrt(token_count+{_LENGTH_SMOOTHING})",
)
"""The feature templates. The weights themselves are stored by n-gram."""


class BoilerplateModel:
    def __init__(
        self, bias: float, weights: Mapping[str, float], trigger_words: Collection[str]
    ) -> None:
        self.bias = bias
        self.weights = dict(weights)
        # Bigrams are keyed by tuple, which avoids joining strings when scoring.
        self._weight_by_ngram = {
            tuple(name.split(" ")) if " " in name else name: weight
            for name, weight in weights.items()
        }
        self.trigger_words = frozenset(trigger_words)
        """A sentence with none of these words is not scored at the default thresholds."""

    def compute_log_odds(self, words: Sequence[str]) -> float:
        present = self._weight_by_ngram.keys() & chain(words, pairwise(words))
        total = fsum(map(self._weight_by_ngram.__getitem__, present))
        return self.bias + total * compute_feature_value(words)


def extract_features(words: Sequence[str]) -> Collection[str]:
    """Return the distinct unigrams and bigrams of `words`, as stored in the model file."""
    return dict.fromkeys([*words, *map(" ".join, pairwise(words))])


def compute_feature_value(words: Sequence[str]) -> float:
    """Return the value of a present n-gram, damped so that one word cannot decide a short line."""
    return 1 / sqrt(len(words) + _LENGTH_SMOOTHING)


@cache
def load_model() -> BoilerplateModel:
    stored = load_model_file(MODEL_FILE_NAME, FEATURE_NAMES)
    return BoilerplateModel(stored["bias"], stored["weights"], stored["trigger_words"])
