"""A one-hidden-layer perceptron, and the JSON files that store model weights."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from newsmerge.arrays import Floats
from newsmerge.errors import NewsmergeError
from newsmerge.resources import MODEL_DIRECTORY


@cache
def load_model_file(name: str, feature_names: tuple[str, ...] | None = None) -> dict[str, Any]:
    """Load the JSON model file `name`, which must have been trained on `feature_names`."""
    model: dict[str, Any] = json.loads((MODEL_DIRECTORY / name).read_bytes())
    if feature_names is not None and model.get("feature_names") != list(feature_names):
        raise NewsmergeError(
            f"Model file {name} has the features {model.get('feature_names')}, but the code "
            f"computes {list(feature_names)}. Retrain it with `python -m training`."
        )
    return model


def sigmoid(logit: Floats) -> Floats:
    probability: Floats = 0.5 + 0.5 * np.tanh(0.5 * logit)
    return probability


@dataclass(frozen=True, slots=True)
class Mlp:
    """A linear model plus one layer of tanh units. The last row of each matrix is its bias."""

    linear: Floats
    hidden: Floats
    output: Floats

    @classmethod
    def from_weights(cls, weights: dict[str, Any]) -> "Mlp":
        return cls(*(np.array(weights[name], np.float32) for name in cls.__slots__))

    def to_weights(self) -> dict[str, Any]:
        return {
            name: getattr(self, name).astype(float).round(5).tolist() for name in self.__slots__
        }

    def __call__(self, features: Floats) -> Floats:
        """Return a probability for each row."""
        units = np.tanh(features @ self.hidden[:-1] + self.hidden[-1])
        return sigmoid(features @ self.linear[:-1] + self.linear[-1] + units @ self.output)
