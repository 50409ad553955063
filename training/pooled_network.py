"""Training a `PooledNetwork` with AdamW."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import block_diag

from newsmerge.arrays import Floats, Ints
from newsmerge.mlp import sigmoid
from newsmerge.similarity.pooled_network import PooledNetwork, apply_layer, pool_terms
from newsmerge.similarity.word_matching import concatenate_ranges

MEMBER_COUNT = 3
TERM_UNITS = 8
HIDDEN_UNITS = 32
EPOCH_COUNT = 8
BATCH_SIZE = 256
LEARNING_RATE = 0.005
WEIGHT_DECAY = 0.4
DROPOUT = 0.2


@dataclass(frozen=True, slots=True)
class Examples:
    """The last axis of each array is terms or sentences."""

    term_features: Floats
    lengths: Ints
    sentence_features: Floats
    targets: Floats

    @classmethod
    def concatenate(cls, parts: list[Self]) -> Self:
        columns = ([getattr(part, name) for part in parts] for name in cls.__slots__)
        return cls(*(np.concatenate(column, axis=-1) for column in columns))


def train_network(examples: Examples) -> PooledNetwork:
    """Return one network that averages the logits of `MEMBER_COUNT` trained on `examples`."""
    members = [_train_member(examples, seed) for seed in range(MEMBER_COUNT)]
    hidden = [np.split(m.hidden_layer, [TERM_UNITS, 2 * TERM_UNITS], axis=1) for m in members]
    sums, means, shared = zip(*hidden, strict=True)
    outputs = [member.output_layer / MEMBER_COUNT for member in members]
    bias = np.sum([layer[:, -1:] for layer in outputs], axis=0)
    return PooledNetwork(
        np.vstack([member.term_layer for member in members]),
        np.hstack([block_diag(*sums), block_diag(*means), np.vstack(shared)]),
        np.hstack([*(layer[:, :-1] for layer in outputs), bias]),
    )


def _train_member(examples: Examples, seed: int) -> PooledNetwork:
    """Minimise the log loss of `examples`. The network returned takes unscaled features."""
    random = np.random.default_rng(seed)
    terms, term_mean, term_scale = _standardize(examples.term_features)
    sentences, sentence_mean, sentence_scale = _standardize(examples.sentence_features)
    shapes = [
        (TERM_UNITS, len(terms)),
        (HIDDEN_UNITS, 2 * TERM_UNITS + len(sentences)),
        (len(examples.targets), HIDDEN_UNITS),
    ]
    layers: list[Floats] = [
        np.pad(random.normal(0, shape[1] ** -0.5, shape), ((0, 0), (0, 1))).astype(np.float32)
        for shape in shapes
    ]
    means, variances = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    starts = np.cumsum(examples.lengths) - examples.lengths
    batch_count = max(len(starts) // BATCH_SIZE, 1)
    batches = [
        batch
        for _ in range(EPOCH_COUNT)
        for batch in np.array_split(random.permutation(len(starts)), batch_count)
    ]
    for step, batch in enumerate(batches, 1):
        lengths = examples.lengths[batch]
        positions, _ = concatenate_ranges(starts[batch], lengths)
        minibatch = Examples(
            terms[:, positions], lengths, sentences[:, batch], examples.targets[:, batch]
        )
        gradients = _compute_gradients(PooledNetwork(*layers), minibatch, random)
        rate = LEARNING_RATE * (1 - step / len(batches))
        for layer, gradient, mean, variance in zip(
            layers, gradients, means, variances, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            variance += 0.01 * (gradient**2 - variance)
            layer -= rate * mean / (np.sqrt(variance / (1 - 0.99**step)) + 1e-8)
            layer[:, :-1] *= 1 - rate * WEIGHT_DECAY
    _absorb_scaling(layers[0], term_mean, term_scale)
    _absorb_scaling(layers[1], sentence_mean, sentence_scale)
    return PooledNetwork(*layers)


def _standardize(features: Floats) -> tuple[Floats, Floats, Floats]:
    mean, scale = features.mean(axis=1), features.std(axis=1) + 1e-3
    return (features - mean[:, None]) / scale[:, None], mean, scale


def _absorb_scaling(layer: Floats, mean: Floats, scale: Floats) -> None:
    """Change `layer` in place to accept its last `len(mean)` inputs unstandardised."""
    weights = layer[:, -1 - len(mean) : -1]
    weights /= scale
    layer[:, -1] -= weights @ mean


def _compute_gradients(
    network: PooledNetwork, batch: Examples, random: np.random.Generator
) -> list[Floats]:
    lengths = batch.lengths
    terms = np.maximum(apply_layer(network.term_layer, batch.term_features), 0)
    sums = np.add.reduceat(terms, np.cumsum(lengths) - lengths, axis=1)
    pooled = pool_terms(sums, lengths, batch.sentence_features)
    hidden = apply_layer(network.hidden_layer, pooled)
    mask = (hidden > 0) * (random.random(hidden.shape) > DROPOUT) / np.float32(1 - DROPOUT)
    hidden = hidden * mask

    output_error = (sigmoid(apply_layer(network.output_layer, hidden)) - batch.targets) / len(
        lengths
    )
    hidden_error = network.output_layer[:, :-1].T @ output_error * mask
    pooled_error = network.hidden_layer[:, : 2 * TERM_UNITS].T @ hidden_error
    sum_error = pooled_error[:TERM_UNITS] / (1 + sums) + pooled_error[TERM_UNITS:] / lengths
    term_error = sum_error.astype(np.float32).repeat(lengths, axis=1) * (terms > 0)
    steps = (term_error, batch.term_features), (hidden_error, pooled), (output_error, hidden)
    return [np.column_stack([error @ inputs.T, error.sum(axis=1)]) for error, inputs in steps]
