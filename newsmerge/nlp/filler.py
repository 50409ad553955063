"""A logistic model of filler: a teaser, a rhetorical question or scene-setting with no fact."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from math import log
from sys import intern

from newsmerge.mlp import load_model_file
from newsmerge.nlp.tokenized_sentence import TokenizedSentence

MODEL_FILE = "filler.json"
FEATURE_NAMES = ("word", "last_word", "last_character", "log_word_count", "bias")


@dataclass(frozen=True, slots=True)
class FillerModel:
    """The fields are `FEATURE_NAMES`. A mapping has a weight for each value of its feature."""

    word: Mapping[str, float]
    last_word: Mapping[str, float]
    last_character: Mapping[str, float]
    log_word_count: float
    bias: float

    def compute_logit(self, sentence: TokenizedSentence) -> float:
        """Return the log odds that `sentence`, which has a word and no number, is filler."""
        words = sentence.words
        return (
            sum(map(self.word.get, words, repeat(0.0))) * get_word_scale(len(words))
            + self.last_word.get(words[-1], 0.0)
            + self.last_character.get(sentence.text[-1], 0.0)
            + self.log_word_count * log(len(words))
            + self.bias
        )


def get_word_scale(word_count: int) -> float:
    """Return the value of each word's feature, which is lower in a longer sentence."""
    return float(word_count**-0.25)


@cache
def load_filler_model() -> FillerModel:
    weights = load_model_file(MODEL_FILE, FEATURE_NAMES)
    # Tokens are interned, so a lookup of an interned key compares no characters.
    word_weights = {intern(word): weight for word, weight in weights["word"].items()}
    return FillerModel(word_weights, *(weights[name] for name in FEATURE_NAMES[1:]))
