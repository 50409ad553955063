"""Train an `Mlp`, and save model files into the package."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.model_selection import GroupKFold

from newsmerge.arrays import Floats
from newsmerge.mlp import Mlp, sigmoid
from newsmerge.resources import MODEL_DIRECTORY


def log_loss(logit: Floats, target: Floats, weight: Floats) -> tuple[float, Floats]:
    """Return the weighted loss and its gradient in each logit. Targets are in [0, 1]."""
    loss = weight @ (np.logaddexp(0, logit) - target * logit)
    return float(loss), weight * (sigmoid(logit) - target)


def fit_network(
    features: Floats,
    target: Floats,
    weight: Floats | None = None,
    units: int = 8,
    decay: float = 3.0,
) -> Mlp:
    weights = np.ones(len(target)) if weight is None else weight
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    x = np.column_stack([(features - mean) / scale, np.ones(len(features))])
    width = x.shape[1]

    def unpack_weights(flat: Floats) -> tuple[Floats, Floats, Floats]:
        linear, hidden, output = np.split(flat, [width, width * (units + 1)])
        return linear, hidden.reshape(width, units), output

    def compute_loss(flat: Floats) -> tuple[float, Floats]:
        linear, hidden, output = unpack_weights(flat)
        active = np.tanh(x @ hidden)
        loss, slope = log_loss(x @ linear + active @ output, target, weights)
        inner = slope[:, None] * output * (1 - active**2)
        gradient = np.concatenate([x.T @ slope, (x.T @ inner).ravel(), active.T @ slope])
        return loss + decay * float(flat @ flat), gradient + 2 * decay * flat

    def unscale_weights(rows: Floats) -> Floats:
        slopes = (rows[:-1].T / scale).T
        return np.concatenate([slopes, (rows[-1] - mean @ slopes)[None]]).astype(np.float32)

    start = np.random.default_rng(0).normal(0, 0.1, width * (units + 1) + units)
    best = minimize(compute_loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 250}).x
    linear, hidden, output = unpack_weights(best)
    return Mlp(unscale_weights(linear), unscale_weights(hidden), output.astype(np.float32))


def split_folds(groups: Sequence[Any], count: int = 5) -> list[tuple[Any, Any]]:
    """Return (training, held-out) row indexes, with no group on both sides."""
    return list(GroupKFold(count).split(groups, groups=groups))


def save_model_file(name: str, model: dict[str, Any]) -> None:
    (MODEL_DIRECTORY / name).write_text(json.dumps(model) + "\n", encoding="utf-8")
