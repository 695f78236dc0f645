"""Turn the neighbors' targets into one predicted number."""

import numpy as np

from knnlab.core.local_line import local_line
from knnlab.core.neighbors import Neighbors
from knnlab.core.points import Points
from knnlab.core.ragged import slices_by_cost
from knnlab.core.table import Array

MOST_NUMBERS = 2**21  # that are held at once while lines are fitted


def weighted_mean(neighbors: Neighbors, weights: Array) -> Array:
    """Σ w y / Σ w for each query."""
    return neighbors.sums(weights * neighbors.target) / neighbors.sums(weights)


def line_heights(neighbors: Neighbors, weights: Array, points: Points) -> Array:
    """The height at each query of a weighted line, or plane, through its neighbors."""
    metric = points.metric
    sloped = np.flatnonzero(metric.numeric & (metric.stretch > 0))
    if len(sloped) == 0:
        return weighted_mean(neighbors, weights)

    starts, lengths = neighbors.starts, neighbors.lengths
    heights = np.empty(len(starts))
    numbers_held = len(sloped) * (lengths + len(sloped))
    for part in slices_by_cost(numbers_held, MOST_NUMBERS):
        entries = slice(starts[part.start], starts[part.start] + lengths[part].sum())
        point = neighbors.point[entries]
        heights[part] = local_line(
            at=neighbors.queries[part, sloped].astype(float),
            x=np.array([points.values[:, j][point] for j in sloped], dtype=float),
            y=neighbors.target[entries],
            weights=weights[entries],
            lengths=lengths[part],
            stretch=metric.stretch[sloped],
        )
    return heights
