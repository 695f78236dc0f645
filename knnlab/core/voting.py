"""Add up the neighbors' votes."""

import numpy as np

from knnlab.core.neighbors import Neighbors
from knnlab.core.table import Array

TOLERANCE = 1e-9  # two classes whose votes differ by a smaller share are tied


def tally(neighbors: Neighbors, weights: Array, class_count: int) -> Array:
    """Each class's share of the weight: a row per query, and a column per class."""
    totals = neighbors.sums(weights)
    cells = neighbors.query * class_count + neighbors.target
    votes = np.bincount(cells, weights, minlength=len(totals) * class_count)
    return votes.reshape(-1, class_count) / totals[:, None]


def leaders(votes: Array) -> Array:
    """Mark the classes with the most votes: one, or several if the vote is tied."""
    most = np.take_along_axis(votes, votes.argmax(axis=-1, keepdims=True), axis=-1)
    return votes >= most * (1 - TOLERANCE)
