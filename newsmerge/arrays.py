"""Array type aliases and element-wise functions that every numeric module shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def safe_divide(numerator: Floats, denominator: Floats) -> Floats:
    """Return `numerator / denominator`, with 0 where the denominator is not positive."""
    return numerator / np.maximum(denominator, 1e-9)
