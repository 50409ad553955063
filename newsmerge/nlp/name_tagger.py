"""A window network that tags the names of persons, organisations and locations.

Each token has a short embedding. A token's label depends on its own embedding and on those of the
two tokens on either side. `training/names.py` trains the network on HiNER.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.errors import NewsmergeError
from newsmerge.nlp.annotations import EntityType
from newsmerge.resources import MODEL_DIRECTORY

MODEL_PATH = MODEL_DIRECTORY / "name_tagger_hi.npz"
WINDOW_RADIUS = 2
ENTITY_TYPES = tuple(EntityType)
LABELS = ("O", *(f"{tag}-{entity_type.name}" for entity_type in ENTITY_TYPES for tag in "BI"))
FEATURE_NAMES = tuple(f"embedding[{offset}]" for offset in range(-WINDOW_RADIUS, WINDOW_RADIUS + 1))
PADDING_ROW = 0
NUMBER_KEY, LATIN_KEY, SUFFIX_PREFIX = "<number>", "<latin>", "*"
MAX_SUFFIX_LENGTH = 4

NameSpan = tuple[EntityType, int, int]
"""The type, start index and end index of a name."""


def get_fallback_key(token: str, row_by_key: Mapping[str, int]) -> str:
    """Return the key that represents an out-of-vocabulary token: its shape or longest suffix."""
    if token[-1].isdigit():
        return NUMBER_KEY
    if token.isascii():
        return LATIN_KEY
    suffixes = (SUFFIX_PREFIX + token[-length:] for length in range(MAX_SUFFIX_LENGTH, 0, -1))
    return next((suffix for suffix in suffixes if suffix in row_by_key), SUFFIX_PREFIX)


def decode_labels(labels: Sequence[int]) -> list[NameSpan]:
    """Return the names in a sequence of indexes into `LABELS`.

    An I label continues the name before it, whatever its type. After an O label it starts one.
    """
    spans: list[NameSpan] = []
    for index, label in enumerate(labels):
        if not label:
            continue
        type_index, is_inside = divmod(label - 1, 2)
        if is_inside and spans and spans[-1][2] == index:
            spans[-1] = (ENTITY_TYPES[type_index], spans[-1][1], index + 1)
        else:
            spans.append((ENTITY_TYPES[type_index], index, index + 1))
    return spans


@dataclass(frozen=True, slots=True)
class NameTagger:
    row_by_key: dict[str, int]
    embeddings: Floats
    hidden_weights: Floats
    hidden_bias: Floats
    output_weights: Floats
    output_bias: Floats

    def get_rows(self, tokens: Sequence[str]) -> list[int]:
        """Return the row of `embeddings` for each token."""
        rows = self.row_by_key
        return [rows.get(token) or rows[get_fallback_key(token, rows)] for token in tokens]

    def find_names(self, tokens: Sequence[str]) -> list[NameSpan]:
        """Return the names among normalised `tokens`, in order."""
        padding = [PADDING_ROW] * WINDOW_RADIUS
        embeddings = self.embeddings.take(padding + self.get_rows(tokens) + padding, axis=0)
        # Consecutive windows overlap in memory, so none is copied.
        shape = len(tokens), len(self.hidden_weights)
        windows: Floats = np.ndarray(shape, embeddings.dtype, embeddings, 0, embeddings.strides)
        hidden = np.maximum(windows.dot(self.hidden_weights) + self.hidden_bias, 0)
        scores = hidden.dot(self.output_weights) + self.output_bias
        return decode_labels(scores.argmax(axis=1).tolist())


@cache
def load_name_tagger(path: Path = MODEL_PATH) -> NameTagger:
    """Load the tagger at `path`, which must have been trained on `FEATURE_NAMES` and `LABELS`."""
    with np.load(path) as model:
        schema = tuple(model["feature_names"].tolist()), tuple(model["labels"].tolist())
        if schema != (FEATURE_NAMES, LABELS):
            raise NewsmergeError(
                f"Model file {path.name} has the features and labels {schema}, but the code "
                f"expects {FEATURE_NAMES, LABELS}. Retrain it with `python -m training`."
            )
        keys = model["keys"].tobytes().decode().split("\n")
        return NameTagger(
            dict(zip(keys, range(len(keys)), strict=True)),
            model["embeddings"] * model["embedding_scale"],
            model["hidden_weights"],
            model["hidden_bias"],
            model["output_weights"],
            model["output_bias"],
        )
