"""Fit a weighted line, or plane, through each query's neighbors."""

import numpy as np

from knnlab.core.table import Array

FLAT = 1e-12  # a direction with a smaller share of the neighbors' variance has no slope
NARROW = 1e-9  # nor has one in which they spread by less than this share of the way to the query


def local_line(
    at: Array, x: Array, y: Array, weights: Array, lengths: Array, stretch: Array
) -> Array:
    """Each line's height at its query. `at` has a row per query, and `x` a row per feature.

    The neighbors of all queries stand end to end in x, y and the weights, and `lengths` says
    how many each query has. `stretch` converts each feature to the metric's units.
    """
    starts = lengths.cumsum() - lengths

    def sums(values: Array) -> Array:
        return np.add.reduceat(values, starts, axis=-1)

    def for_neighbors(values: Array) -> Array:
        return np.repeat(values, lengths, axis=-1)

    # Measured from the heaviest neighbor, values near 1e9 keep their digits, and a feature in
    # which the neighbors agree is exactly 0.
    is_heaviest = weights == for_neighbors(np.maximum.reduceat(weights, starts))
    heaviest = np.flatnonzero(is_heaviest)
    anchor = x[:, heaviest[np.searchsorted(heaviest, starts)]]
    gaps = np.isnan(x)
    if gaps.any():  # a missing number counts as the mean of the others
        anchor = np.where(np.isnan(anchor), np.fmin.reduceat(x, starts, axis=-1), anchor)
        known = np.where(gaps, 0, x - for_neighbors(anchor))
        known_weight = np.maximum(sums(weights * ~gaps), np.finfo(float).tiny)
        x = np.where(gaps, for_neighbors(sums(weights * known) / known_weight), known)
    else:
        x = x - for_neighbors(anchor)

    total = sums(weights)
    weighted_x = weights * x
    mean_x = (sums(weighted_x) / total).T
    mean_y = sums(weights * y) / total
    mean_xx = np.array([sums(weighted_x * feature) / total for feature in x]).T
    mean_xy = (sums(weighted_x * y) / total).T

    covariance = (mean_xx - mean_x[:, :, None] * mean_x[:, None]) * np.outer(stretch, stretch)
    with_y = (mean_xy - mean_x * mean_y[:, None]) * stretch
    offset = (at - anchor.T - mean_x) * stretch
    offset[np.isnan(offset)] = 0
    return mean_y + np.vecdot(_slopes(covariance, with_y, offset), offset)


def _slopes(covariance: Array, with_y: Array, offset: Array) -> Array:
    """Least-squares slopes, which are 0 in any direction that the neighbors do not spread in."""
    spread = np.sqrt(np.abs(np.diagonal(covariance, axis1=1, axis2=2)))
    spread = np.where(spread > NARROW * np.abs(offset), spread, np.inf)
    if spread.shape[1] == 1:
        return with_y / spread / spread
    # Dividing by the spreads keeps a column in tiny units from looking flat beside a large one.
    varies = np.isfinite(spread)
    correlation = covariance / spread[:, :, None] / spread[:, None, :]
    correlation += np.eye(spread.shape[1]) * ~varies[:, None]
    sound = np.linalg.eigvalsh(correlation)[:, 0] > FLAT
    slopes = np.empty_like(with_y)
    solved = np.linalg.solve(correlation[sound], (with_y / spread)[sound, :, None])
    slopes[sound] = solved[..., 0] / spread[sound]
    if not sound.all():
        usable = (covariance * varies[:, None] * varies[:, :, None])[~sound]
        inverse = np.linalg.pinv(usable, rcond=FLAT, hermitian=True)
        slopes[~sound] = np.vecdot(inverse, with_y[~sound, None])
    return slopes
