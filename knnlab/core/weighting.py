"""Give each neighbor its weight, also where the bare formula would divide by zero.

Each function returns a weight for each entry of the neighbors, for all of its copies together.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from knnlab import kernels
from knnlab.core.metric import MOST_LOOSENESS
from knnlab.core.neighbors import Neighbors
from knnlab.core.places import places, tied_distances
from knnlab.core.points import Points
from knnlab.core.table import Array

Formula = Callable[..., Any]
Weights = str | Formula

KERNELS = {
    "rectangular": kernels.rectangular,
    "triangular": kernels.triangular,
    "tricube": kernels.tricube,
    "gaussian": kernels.gaussian,
}
FORMULAS: dict[Any, Formula] = {
    "uniform": kernels.uniform,
    "inverse": kernels.inverse,
    "linear": kernels.linear,
    **KERNELS,
}
BANDWIDTHS = ("diameter", "kth", "next")
FAR = 20  # bandwidths; a Gaussian is 1e-87 there, and rounds to 0 at twice that


class EmptyWindowWarning(UserWarning):
    """A fixed bandwidth gave no training row any weight."""


def formula_of(weights: Weights) -> Formula:
    """The function that a `weights` setting is or names."""
    return FORMULAS[weights] if isinstance(weights, str) else weights


def has_window(weights: Weights, bandwidth: str | float) -> bool:
    """Whether the weights end at a fixed distance, so that a query may find no row inside."""
    ends = formula_of(weights) in (kernels.rectangular, kernels.triangular, kernels.tricube)
    return ends and not isinstance(bandwidth, str)


def warn_of_empty_windows(empty: int, asked: int) -> None:
    if empty:
        warnings.warn(
            f"{empty} of {asked} queries had no training row inside the window, so their nearest "
            "rows were used. A larger bandwidth avoids this.",
            EmptyWindowWarning,
            stacklevel=4,
        )


def formula_weights(neighbors: Neighbors, formula: Formula, points: Points) -> Array:
    """Weigh by a formula that needs no bandwidth."""
    if formula is kernels.uniform:
        return neighbors.copies
    if formula is kernels.inverse:
        return _beside_the_ends(formula, neighbors, neighbors.distance)
    if formula is kernels.linear:
        return _beside_the_ends(formula, neighbors, tied_distances(neighbors, points))
    return _own_weights(formula, neighbors, tied_distances(neighbors, points))


def kernel_weights(neighbors: Neighbors, kernel: Formula, width: Array, points: Points) -> Array:
    """Weigh by a kernel, given its width for each query."""
    if kernel is kernels.gaussian:
        return _gaussian(neighbors, width) * neighbors.copies

    # A point within rounding of the edge is on it: inside a rectangle, and at 0 in the others.
    rounding = points.metric.most_rounding(neighbors.queries) + MOST_LOOSENESS * width
    rounding = np.minimum(rounding, width / 1e6)
    if kernel is kernels.rectangular:
        weight = kernel(neighbors.distance, neighbors.for_entries(width + rounding))
    else:
        weight = kernel(neighbors.distance, neighbors.for_entries(width))
        weight[neighbors.distance >= neighbors.for_entries(width - rounding)] = 0
    return weight * neighbors.copies


def with_a_say(neighbors: Neighbors, weight: Array, points: Points, only_nearest: bool) -> Array:
    """Where all of a query's weights are 0, its neighbors count equally, or only the nearest do."""
    silent = np.flatnonzero(neighbors.sums(weight) == 0)
    if len(silent) == 0:
        return weight
    theirs = neighbors.of_queries(silent)
    equal = theirs.copies
    if only_nearest:
        equal = equal * (places(theirs, points) == 1)
    weight = weight.copy()
    weight[neighbors.entries_of(silent)] = equal
    return weight


def _beside_the_ends(formula: Formula, neighbors: Neighbors, distance: Array) -> Array:
    """Apply a formula that compares a distance with the query's smallest and largest."""
    nearest = neighbors.for_entries(neighbors.smallest(distance))
    farthest = neighbors.for_entries(neighbors.largest(distance))
    threes = np.stack([distance, nearest, farthest]).T
    return formula(threes)[:, 0] * neighbors.copies


def _gaussian(neighbors: Neighbors, width: Array) -> Array:
    distance = neighbors.distance
    nearest = neighbors.smallest(distance)
    is_far = nearest > FAR * width
    if is_far.any():
        # All of its weights would round to 0. Only their ratios matter, and those stay the same
        # when one amount is taken off every squared distance.
        shift = neighbors.for_entries(np.where(is_far, nearest, 0))
        distance = np.sqrt((distance - shift) * (distance + shift))
    return kernels.gaussian(distance, neighbors.for_entries(width))


def _own_weights(function: Formula, neighbors: Neighbors, distance: Array) -> Array:
    """Call the learner's function once per query, on its neighbors' distances, nearest first."""
    weight = np.zeros(len(distance))
    for start, length in zip(neighbors.starts, neighbors.lengths, strict=True):
        entries = start + np.argsort(distance[start : start + length])
        entries = np.repeat(entries, neighbors.copies[entries].astype(int))
        answer = np.asarray(function(distance[entries]), dtype=float)
        if answer.shape != entries.shape or not (np.isfinite(answer) & (answer >= 0)).all():
            raise ValueError(
                f"Your weights function turned the distances {distance[entries]} into {answer}. "
                "Make it return a finite number for each, and never a negative one."
            )
        np.add.at(weight, entries, answer)
    return weight
