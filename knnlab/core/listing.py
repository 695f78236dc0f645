"""Name the training rows that the entries of some neighbors stand for."""

import numpy as np

from knnlab.core.neighbors import Neighbors
from knnlab.core.places import places
from knnlab.core.points import Points
from knnlab.core.table import Array


def rows_in_order(
    neighbors: Neighbors, points: Points, copies_at_most: int | None = None
) -> tuple[Array, Array]:
    """Pairs of an entry and a row: query by query, nearest first, and ties in training order."""
    entry, row = points.rows_by_point.members(neighbors.point, copies_at_most)
    order = np.lexsort([row, places(neighbors, points)[entry], neighbors.query[entry]])
    return entry[order], row[order]
