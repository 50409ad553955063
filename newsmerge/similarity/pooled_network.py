"""A network that scores each term of a sentence, pools the scores, and scores the sentence."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.mlp import sigmoid


@dataclass(frozen=True, slots=True)
class PooledNetwork:
    """Three layers. Each is a matrix of outputs by inputs, whose last column is the bias."""

    term_layer: Floats
    hidden_layer: Floats
    output_layer: Floats

    @classmethod
    def from_weights(cls, weights: dict[str, Any]) -> "PooledNetwork":
        return cls(*(np.array(weights[field.name], np.float32) for field in fields(cls)))

    def to_weights(self) -> dict[str, Any]:
        layers = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: layer.astype(float).round(5).tolist() for name, layer in layers.items()}

    def predict(self, term_features: Floats, lengths: Ints, sentence_features: Floats) -> Floats:
        """Return probabilities, as outputs by sentences.

        Args:
            term_features: Features by the terms of all sentences, end to end.
            lengths: Each sentence's term count.
            sentence_features: Features by sentences.
        """
        terms = np.maximum(apply_layer(self.term_layer, term_features), 0)
        sums = np.add.reduceat(terms, np.cumsum(lengths) - lengths, axis=1)
        hidden = apply_layer(self.hidden_layer, pool_terms(sums, lengths, sentence_features))
        return sigmoid(apply_layer(self.output_layer, np.maximum(hidden, 0)))


def apply_layer(layer: Floats, inputs: Floats) -> Floats:
    return layer[:, :-1] @ inputs + layer[:, -1:]


def pool_terms(sums: Floats, lengths: Ints, sentence_features: Floats) -> Floats:
    """Return the hidden layer's inputs: the terms' log sums and means, then the other features."""
    return np.concatenate([np.log1p(sums), sums / lengths.astype(np.float32), sentence_features])
