"""Fit `BoostedTrees`. All outputs share each tree, so the rarer targets borrow its splits."""

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from newsmerge.arrays import Bools, Floats
from newsmerge.mlp import sigmoid
from newsmerge.summarization.brief.boosted_trees import BoostedTrees

_DEPTH = 5
_LEARNING_RATE = 0.07
_ROW_SHARE = 0.4
_COLUMN_SHARE = 0.2
_MIN_LEAF_SIZE = 15
_LEAF_PENALTY = 8.0


def fit_trees(features: Floats, targets: Bools, tree_count: int = 160) -> BoostedTrees:
    """Fit each tree's splits to the residuals, and its leaves by a Newton step on the log loss."""
    random = np.random.default_rng(0)
    features, node_count = features.astype(np.float32), 2**_DEPTH - 1
    columns = np.zeros((tree_count, node_count), np.intp)
    thresholds = np.zeros((tree_count, node_count), np.float32)
    leaves = np.zeros((tree_count, node_count + 1, targets.shape[1]), np.float32)
    prior = np.log(targets.mean(axis=0) / (1 - targets.mean(axis=0)))
    logits = np.tile(prior, (len(targets), 1))
    for index in range(tree_count):
        probabilities, sample = sigmoid(logits), random.random(len(targets)) < _ROW_SHARE
        residuals = targets - probabilities
        regressor = DecisionTreeRegressor(
            max_depth=_DEPTH,
            max_features=_COLUMN_SHARE,
            min_samples_leaf=_MIN_LEAF_SIZE,
            random_state=index,
        ).fit(features[sample], residuals[sample])
        tree, leaf = regressor.tree_, regressor.apply(features)
        sums = np.zeros((2, tree.node_count, targets.shape[1]))
        np.add.at(sums[0], leaf, residuals)
        np.add.at(sums[1], leaf, probabilities * (1 - probabilities))
        values = _LEARNING_RATE * sums[0] / (sums[1] + _LEAF_PENALTY)
        logits += values[leaf]

        # A leaf above the last level becomes both of its own children.
        nodes = [0]
        for position in range(node_count):
            children = tree.children_left[nodes[position]], tree.children_right[nodes[position]]
            nodes += [nodes[position] if child < 0 else child for child in children]
        columns[index] = np.maximum(tree.feature[nodes[:node_count]], 0)
        thresholds[index] = tree.threshold[nodes[:node_count]]
        leaves[index] = values[nodes[node_count:]]
    leaves[0] += prior
    return BoostedTrees(columns, thresholds, leaves)
