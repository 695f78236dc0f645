"""The score that neighborhood components analysis climbs, as lesson 21 shows it."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from knnlab.core.table import as_target, encode_classes


def soft_score(rows: Any, classes: Any) -> float:
    """The mean share that a row's own class gets, when all other rows vote with exp(-d^2)."""
    if np.ndim(rows) != 2 or len(rows) < 2:
        raise ValueError(
            f"The score needs a table of two or more rows, but got the shape {np.shape(rows)}."
        )
    if not np.isfinite(np.asarray(rows, dtype=float)).all():
        raise ValueError("The score needs a number in every cell. Leave out the rows with gaps.")
    _, labels = encode_classes(as_target(classes, len(rows)))
    squared = cdist(rows, rows, "sqeuclidean")
    np.fill_diagonal(squared, np.inf)  # no row votes on itself
    shares = softmax(-squared, axis=1)  # also works where every exp(-d^2) would round to 0
    is_same_class = labels[:, None] == labels
    return float((shares * is_same_class).sum(axis=1).mean())
