"""Hand rows to a formula a few at a time, so that its arrays fit in the processor's cache."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import issparse

from knnlab.core.ragged import slices, slices_by_cost
from knnlab.core.table import Array

CACHE = 2**17  # numbers
SHORT_ROW = 16  # columns

Formula = Callable[..., Any]


def measure_pairs(formula: Formula, *sides: tuple[Any, Array]) -> Array:
    """Apply a formula to chosen rows. Each side is a table, and the rows to take from it.

    With the sides (A, [0, 0]) and (B, [3, 5]), it measures from A[0] to B[3] and to B[5].
    """
    first_table, first_rows = sides[0]
    results = np.empty(len(first_rows))
    if issparse(first_table):
        stored_numbers = np.sum([np.diff(table.indptr)[rows] for table, rows in sides], axis=0)
        for part in slices_by_cost(stored_numbers, 16 * CACHE):  # SciPy is slow to start on a part
            results[part] = formula(*[table[rows[part]] for table, rows in sides])
    else:
        for part in slices(len(results), CACHE // first_table.shape[1]):
            results[part] = formula(*[table.take(rows[part], axis=0) for table, rows in sides])
    return results


def measure_all(formula: Formula, queries: Array, points: Array) -> Array:
    """Apply a formula to all pairs of dense rows: a row per query, and a column per point."""
    results = np.empty((len(queries), len(points)))
    width = points.shape[1]
    for across in slices(len(points), CACHE // width):
        some_points = points[across]
        if width < SHORT_ROW:
            some_points = np.asfortranarray(some_points)  # NumPy then loops along the long side
        for down in slices(len(queries), CACHE // some_points.size):
            results[down, across] = formula(queries[down, None], some_points[None])
    return results
