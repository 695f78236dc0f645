"""Distances between two rows, x and z.

All but `mvdm` also take whole tables, and then measure along the last axis.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from knnlab.core.table import Array
from knnlab.feature_weights import class_counts

Row = Sequence[Any] | Array
Ranges = Sequence[float | None] | Array | None

LARGEST_VALUE_DIFFERENCE = 2.0  # between two values that have no class in common
PARALLEL = 1e-14  # two directions that are closer than this differ only by rounding


def total(terms: Array, weights: ArrayLike = 1.0) -> Array:
    """Add up one term per feature, each multiplied by the feature's weight."""
    return np.einsum("...i,i->...", terms, np.full(terms.shape[-1], weights, dtype=float))


def euclidean(x: ArrayLike, z: ArrayLike, weights: ArrayLike = 1.0) -> Array:
    """The straight line: the root of the summed squared differences."""
    return np.sqrt(total(np.subtract(x, z, dtype=float) ** 2, weights))


def manhattan(x: ArrayLike, z: ArrayLike, weights: ArrayLike = 1.0) -> Array:
    """The walk along a street grid: the summed absolute differences."""
    return total(np.abs(np.subtract(x, z, dtype=float)), weights)


def chebyshev(x: ArrayLike, z: ArrayLike, weights: ArrayLike = 1.0) -> Array:
    """The largest difference in any one feature."""
    return np.max(np.abs(np.subtract(x, z, dtype=float)) * weights, axis=-1)


def minkowski(x: ArrayLike, z: ArrayLike, p: float = 2, weights: ArrayLike = 1.0) -> Array:
    """The p-th root of the summed p-th powers: Manhattan at p = 1, Euclidean at p = 2."""
    if p == np.inf:
        return chebyshev(x, z, weights)
    differences = np.abs(np.subtract(x, z, dtype=float)) * np.power(weights, 1 / p)
    # Measured in units of the largest difference, no power can overflow.
    unit = differences.max(axis=-1) + np.finfo(float).tiny
    return unit * total((differences / unit[..., None]) ** p) ** (1 / p)


def direction(x: ArrayLike, weights: ArrayLike = 1.0) -> Array:
    """Stretch or shrink a row to length 1."""
    row = np.multiply(x, np.sqrt(weights))
    length = np.sqrt(np.vecdot(row, row))
    if np.any(length == 0):
        raise ValueError(
            'A row of zeros has no direction, so metric="cosine" cannot measure it. '
            "Drop the row, or use another metric or scale."
        )
    row /= length[..., None]
    return row


def cosine(x: ArrayLike, z: ArrayLike, weights: ArrayLike = 1.0) -> Array:
    """One minus the cosine of the angle between the rows: 0 if parallel, 2 if opposed."""
    return one_minus_cosine(euclidean(direction(x, weights), direction(z, weights)))


def one_minus_cosine(chord: Array) -> Array:
    """1 - cos, from the straight line between two directions. Rounding leaves parallels at 0."""
    return chord**2 / 2 * (chord > PARALLEL)


def differences(x: Row, z: Row, ranges: Ranges = None) -> Array:
    """Each feature's δ: |a - b| / range for a number, and 0 or 1 where no range is given."""
    x, z, spans = _as_numbers(x, z, ranges)
    delta = np.abs(x - z) / np.where(spans > 0, spans, 1)
    np.copyto(delta, 1, where=np.isnan(delta))  # a missing value differs from everything
    return np.where(spans > 0, delta, delta > 0)


def overlap(x: Row, z: Row, ranges: Ranges = None, weights: ArrayLike = 1.0) -> Any:
    """The sum of the δs. On categories alone, that is the number of mismatches."""
    distance = total(differences(x, z, ranges), weights)
    return distance if distance.ndim else float(distance)


def mixed(x: Row, z: Row, ranges: Ranges = None, weights: ArrayLike = 1.0) -> Any:
    """The root of the summed squared δs: Euclidean distance for any kind of column."""
    distance = np.sqrt(total(differences(x, z, ranges) ** 2, weights))
    return distance if distance.ndim else float(distance)


def levenshtein(x: Any, z: Any, weights: Any = 1) -> Any:
    """The fewest letters to insert, delete or replace to turn one text into the other.

    Given two rows of texts, it adds up that count over the columns.
    """
    if isinstance(x, str) and isinstance(z, str):
        return Levenshtein.distance(x, z) * weights
    x, z = np.broadcast_arrays(np.asarray(x, dtype=object), np.asarray(z, dtype=object))
    edits = cpdist(x.ravel(), z.ravel(), scorer=Levenshtein.distance)
    return total(edits.reshape(x.shape), weights)


def class_probabilities(values: Row, classes: Row) -> pd.DataFrame:
    """P(class | value) for one feature, with a row per value and a column per class."""
    counts = class_counts(values, classes)
    return counts.div(counts.sum(axis="columns"), axis="index")


def value_difference(a: ArrayLike, b: ArrayLike) -> Array:
    """How differently two values predict the class, given P(class | value) for each."""
    return manhattan(np.asarray(a), np.asarray(b))


def mvdm(
    x: Row, z: Row, tables: Sequence[pd.DataFrame | Mapping[Any, Row]], weights: ArrayLike = 1.0
) -> float:
    """The summed value differences, given each feature's table of class probabilities."""

    def delta(a: Any, b: Any, table: Any) -> float:
        shares = table.T if isinstance(table, pd.DataFrame) else table
        if a in shares and b in shares:
            return float(value_difference(shares[a], shares[b]))
        return 0.0 if pd.notna(a) and pd.notna(b) and a == b else LARGEST_VALUE_DIFFERENCE

    return float(
        total(np.array([delta(*each) for each in zip(x, z, tables, strict=True)]), weights)
    )


def _as_numbers(x: Row, z: Row, ranges: Ranges) -> tuple[Array, Array, Array]:
    """Give each category a number of its own, and each column without a range the range NaN."""
    x = np.array(list(x), dtype=object) if not isinstance(x, np.ndarray) else x
    z = np.array(list(z), dtype=object) if not isinstance(z, np.ndarray) else z
    if x.shape[-1] != z.shape[-1]:
        raise ValueError(
            f"The rows have {x.shape[-1]} and {z.shape[-1]} values. Pad the shorter one."
        )
    spans = np.full(x.shape[-1], np.nan) if ranges is None else np.asarray(ranges, dtype=float)
    if len(spans) != x.shape[-1]:
        raise ValueError(f"Got {len(spans)} ranges for {x.shape[-1]} features. Give one for each.")
    if x.dtype == z.dtype == float:
        return x, z, spans
    cells = np.array(np.broadcast_arrays(x.astype(object), z.astype(object)))
    codes = pd.factorize(cells.ravel())[0].reshape(cells.shape)
    x, z = np.where(codes < 0, np.nan, np.where(spans > 0, cells, codes)).astype(float)
    return np.asarray(x), np.asarray(z), spans
