"""The largest distance between any two of a query's neighbors, which is a kernel's usual width."""

import numpy as np

from knnlab.core.measuring import CACHE, measure_pairs
from knnlab.core.metric import ARITHMETIC
from knnlab.core.neighbors import Neighbors
from knnlab.core.points import Points
from knnlab.core.ragged import slices
from knnlab.core.table import Array

MANY = 64  # neighbors; from here on, a query's pairs are better measured as a table of their own


def diameters(neighbors: Neighbors, points: Points) -> Array:
    """One diameter for each query."""
    metric = points.metric
    if "tree" in metric.indexes and points.values.shape[1] == 1:  # numbers on a line
        x = points.values[neighbors.point]
        return metric.distance(neighbors.smallest(x), neighbors.largest(x))

    starts, lengths = neighbors.starts, neighbors.lengths
    widest = np.zeros(len(starts))
    few = np.flatnonzero(lengths < MANY)
    if len(few):
        widest[few] = _diameters_of_short_lists(neighbors.of_queries(few), points)
    for query in np.flatnonzero(lengths >= MANY):
        entries = slice(starts[query], starts[query] + lengths[query])
        widest[query] = diameter(neighbors.point[entries], neighbors.copies[entries], points)
    return widest


def diameter(point: Array, copies: Array, points: Points) -> float:
    """The diameter of one set of points, given how many rows each of them stands for."""
    if "tree" in points.metric.indexes:  # plain numbers, for which a detour is never shorter
        is_outer = _near_the_rim(points.values[point], points)
        point, copies = point[is_outer], copies[is_outer]

    values, widest = points.values[point], 0.0
    for part in slices(len(point), CACHE // len(point)):
        table = points.metric.table(points.as_queries(point[part]), values)
        # A row is no pair with itself. With its copy it is, and their gaps set them apart.
        is_itself = (point[part, None] == point) & (copies == 1)
        widest = max(widest, np.where(is_itself, 0, table).max())
        if widest >= points.metric.widest * (1 - ARITHMETIC):
            break
    return widest


def _near_the_rim(values: Array, points: Points) -> Array:
    """Mark the points that could be one end of the diameter."""
    x = (values - values[0]) * points.metric.stretch
    middle = (x.min(axis=0) + x.max(axis=0)) / 2
    from_middle = np.linalg.norm(x - middle, points.metric.power, axis=1)
    long_pair = np.linalg.norm(x - x[from_middle.argmax()], points.metric.power, axis=1).max()
    # No pair is longer than the detour through the middle, and the diameter is at least as
    # long as the pair that we know.
    return from_middle + from_middle.max() >= long_pair * (1 - 1e-6)


def _diameters_of_short_lists(neighbors: Neighbors, points: Points) -> Array:
    """Pair each entry with the next in its list, then with the one after that, and so on."""
    distinct, which = np.unique(neighbors.point, return_inverse=True)
    rows = points.as_queries(distinct)
    start = neighbors.for_entries(neighbors.starts)
    length = neighbors.for_entries(neighbors.lengths)

    widest = np.zeros(len(start))
    for shift in range(length.max()):
        # At shift 0 an entry meets itself, which makes a pair only if it has copies.
        entry = np.flatnonzero(length > shift if shift else neighbors.copies > 1)
        partner = start[entry] + (entry - start[entry] + shift) % length[entry]
        sides = (rows, which[entry]), (points.values, neighbors.point[partner])
        widest[entry] = np.maximum(widest[entry], measure_pairs(points.metric.distance, *sides))
    return neighbors.largest(widest)
