"""A logistic regression that finds where a heading ends in text that has lost its line breaks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from newsmerge.lang.hi.grammar import NON_TOPIC_WORDS, is_verb
from newsmerge.mlp import load_model_file

SUBHEADING_MODEL = "heading_boundary.json"
HEADLINE_MODEL = "headline_boundary.json"
FEATURE_NAMES = (
    "previous",
    "previous_2",
    "previous_bigram",
    "next",
    "next_2",
    "next_bigram",
    "first",
    "position",
    "classes",
    "previous_and_next_class",
    "previous_class_and_next",
    "verb_distance",
    "repeated_count",
)
MAX_WORDS_BY_MODEL = {SUBHEADING_MODEL: 18, HEADLINE_MODEL: 30}
MIN_HEADING_WORDS = 3
MIN_SENTENCE_WORDS = 5


def _get_word_class(token: str) -> str:
    if token in NON_TOPIC_WORDS:
        return token
    return "V" if is_verb(token) else "0" if token[0].isdigit() else "N"


def iter_boundary_features(
    tokens: Sequence[str], max_words: int
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield each possible heading length in `tokens`, with one value for each feature name."""
    max_length = min(max_words, len(tokens) - MIN_SENTENCE_WORDS)
    classes = [_get_word_class(token) for token in tokens[: max_length + 2]]
    verb_index = None
    for length in range(1, max_length + 1):
        previous, following = tokens[length - 1], tokens[length]
        verb_index = length if is_verb(previous) else verb_index
        if length < MIN_HEADING_WORDS:
            continue
        # A sentence often repeats the words of its heading.
        repeated = set(tokens[:length]).intersection(tokens[length:]) - NON_TOPIC_WORDS
        verb_distance = "none" if verb_index is None else min(length - verb_index, 5)
        yield (
            length,
            (
                previous,
                tokens[length - 2],
                f"{tokens[length - 2]} {previous}",
                following,
                tokens[length + 1],
                f"{following} {tokens[length + 1]}",
                tokens[0],
                str(length),
                " ".join(classes[length - 2 : length + 2]),
                f"{previous} {classes[length]}",
                f"{classes[length - 1]} {following}",
                f"{verb_distance} {classes[length - 1]}",
                f"{min(len(repeated), 3)} {previous in repeated}",
            ),
        )


@dataclass(frozen=True, slots=True)
class HeadingModel:
    max_words: int
    bias: float
    weights: Sequence[Mapping[str, float]]
    """For each feature name, the weight of each value."""

    def find_boundary(self, tokens: Sequence[str]) -> tuple[float, int]:
        """Return the log-odds and length of the most probable heading at the start of `tokens`."""
        scores = (
            (sum(map(_get_weight, self.weights, values), self.bias), length)
            for length, values in iter_boundary_features(tokens, self.max_words)
        )
        return max(scores, default=(float("-inf"), 0))


def _get_weight(weights: Mapping[str, float], value: str) -> float:
    return weights.get(value, 0.0)


@cache
def load_heading_model(name: str) -> HeadingModel:
    stored = load_model_file(name, FEATURE_NAMES)
    return HeadingModel(MAX_WORDS_BY_MODEL[name], stored["bias"], stored["weights"])
