"""Decide from inexact distances how far a shortlist must reach."""

from typing import NamedTuple

import numpy as np

from knnlab.table import Array

# Which queries, the points listed for each (-1 in spare cells), and their distances if known.
Shortlist = tuple[Array, Array, Array | None]


class Slack(NamedTuple):
    """An estimate may be off by `error` (one per query) plus `fraction` of itself."""

    error: Array
    fraction: float = 1e-7  # enough to keep ties together


def reach(ascending: Array, k: int, k_counts: str, slack: Slack) -> Array:
    """A value that no neighbor's estimate exceeds, given the sorted estimates of some points."""

    def widened(estimates: Array) -> Array:
        return estimates + 2.5 * (slack.error[:, None] + slack.fraction * np.abs(estimates))

    if ascending.shape[1] < k:
        return np.full(len(ascending), np.inf)
    if k_counts == "rows" or k == 1:
        return widened(ascending[:, k - 1 : k])[:, 0]
    upper = widened(ascending)
    surely_new = np.cumsum(ascending[:, 1:] > upper[:, :-1], axis=1)
    column = 1 + (surely_new >= k - 1).argmax(axis=1)
    return np.where(surely_new[:, -1] >= k - 1, upper[np.arange(len(upper)), column], np.inf)
