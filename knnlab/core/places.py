"""The rule for ties in distance: two distances tie if rounding could explain their difference."""

import numpy as np

from knnlab.core.measuring import measure_pairs
from knnlab.core.metric import ARITHMETIC, MOST_LOOSENESS
from knnlab.core.neighbors import Neighbors
from knnlab.core.points import Points
from knnlab.core.ragged import order_by_owner
from knnlab.core.table import Array


def places(neighbors: Neighbors, points: Points, k_counts: str = "rows") -> Array:
    """Each entry's place among its query's entries, as in a race. Tied entries share a place.

    The distances 3, 5, 5, 8 take the places 1, 2, 2, 4 if k counts "rows", and 1, 2, 2, 3 if it
    counts "distances". So the k nearest neighbors are the entries whose place is k or less.
    """
    order, starts_a_place = _line_up(neighbors, points)
    counted = neighbors.copies[order].astype(int) if k_counts == "rows" else starts_a_place

    # Count through the whole list. A tied entry takes the count of the first in its tie.
    before = counted.cumsum() - counted
    before_its_tie = np.maximum.accumulate(before * starts_a_place)
    before_its_query = neighbors.for_entries(before[neighbors.starts])

    place = np.empty_like(order)
    place[order] = 1 + before_its_tie - before_its_query
    return place


def tied_distances(neighbors: Neighbors, points: Points) -> Array:
    """Each entry's distance, where tied entries all get the distance of the first of them."""
    order, starts_a_place = _line_up(neighbors, points)
    first_in_tie = np.maximum.accumulate(np.arange(len(order)) * starts_a_place)
    distance = np.empty(len(order))
    distance[order] = neighbors.distance[order[first_in_tie]]
    return distance


def _line_up(neighbors: Neighbors, points: Points) -> tuple[Array, Array]:
    """Sort each query's entries, and mark those that do not tie with the entry before them."""
    metric, queries, query = points.metric, neighbors.queries, neighbors.query
    distance = neighbors.distance
    if metric.has_gaps(queries):
        sides = (queries, query), (points.values, neighbors.point)
        distance = measure_pairs(metric.distance_without_gaps, *sides)

    by_distance = np.argsort(distance)
    order = by_distance[order_by_owner(query[by_distance])]
    distance, point = distance[order], neighbors.point[order]

    # The step from the entry before, less what the formula's own arithmetic may be off by.
    step = np.diff(distance, prepend=0) - metric.looseness * distance
    step[neighbors.starts] = np.inf
    starts_a_place = step > 0

    # A very small step may also come from the rounding of the rows' own numbers.
    most_rounding = metric.most_rounding(queries)[query] + MOST_LOOSENESS * distance
    unsure = np.flatnonzero(starts_a_place & (step <= most_rounding))
    sides_to_compare = [
        (queries, query[unsure]),
        (points.values, point[unsure - 1]),
        (points.values, point[unsure]),
    ]
    starts_a_place[unsure] = step[unsure] > measure_pairs(metric.rounding, *sides_to_compare)

    # Many small steps in a row can add up to more than rounding explains. That is no tie.
    tie = starts_a_place.cumsum() - 1
    span = np.maximum.reduceat(distance, np.flatnonzero(starts_a_place)) - distance[starts_a_place]
    is_too_long = span > most_rounding[starts_a_place] / 2
    if is_too_long.any():
        starts_a_place |= is_too_long[tie] & (np.diff(distance, prepend=0) > ARITHMETIC * distance)
    return order, starts_a_place
