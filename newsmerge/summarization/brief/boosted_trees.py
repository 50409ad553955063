"""Gradient-boosted decision trees with several outputs, evaluated with numpy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.mlp import sigmoid


@dataclass(frozen=True, slots=True)
class BoostedTrees:
    """Complete binary trees of one depth. The children of node `n` are `2n + 1` and `2n + 2`."""

    columns: Ints
    """Trees by inner nodes: the feature that each node tests."""
    thresholds: Floats
    """A value above its node's threshold goes to the second child."""
    leaves: Floats
    """Trees by leaves by outputs: the terms of the logits."""

    @classmethod
    def from_weights(cls, weights: dict[str, Any]) -> "BoostedTrees":
        floats = (np.array(weights[name], np.float32) for name in ("thresholds", "leaves"))
        return cls(np.array(weights["columns"]), *floats)

    def to_weights(self) -> dict[str, Any]:
        return {
            "columns": self.columns.tolist(),
            "thresholds": self.thresholds.astype(float).round(5).tolist(),
            "leaves": self.leaves.astype(float).round(4).tolist(),
        }

    def __call__(self, features: Floats) -> Floats:
        """Return a probability for each row of `features` and each output."""
        tree_count, node_count = self.columns.shape
        trees, rows = np.arange(tree_count)[:, None], np.arange(len(features))
        nodes = np.zeros((tree_count, len(features)), np.intp)
        for _ in range(node_count.bit_length()):
            is_above = features[rows, self.columns[trees, nodes]] > self.thresholds[trees, nodes]
            nodes = 2 * nodes + 1 + is_above
        return sigmoid(self.leaves[trees, nodes - node_count].sum(axis=0))
