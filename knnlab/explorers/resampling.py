"""Fit kNN to many samples of the wave, and split its error into noise, variance and bias."""

from functools import lru_cache

import numpy as np
import pandas as pd

from knnlab import datasets
from knnlab.core.table import Array

KS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300)
SAMPLES = 100
NOISE = 0.3  # the standard deviation of a target around the truth
PLACES = (np.arange(200) + 0.5) / 20  # the queries, evenly spread from 0 to 10
TRUTH = datasets.wave_truth(PLACES)


def sample(n: int, seed: int) -> tuple[Array, Array]:
    X, y = datasets.wave(n, noise=NOISE, seed=seed)
    return X.to_numpy(), y.to_numpy()


def knn_curves(X: Array, y: Array, ks: list[int]) -> Array:
    """What `KNNRegressor` predicts at PLACES, a row per k, by a shortcut for one feature.

    On a line, the k nearest rows stand side by side. This window of rows moves on by one
    when the query passes the middle between its first row and the row after its last.
    """
    order = X[:, 0].argsort()
    x, sums = X[order, 0], np.append(0, y[order].cumsum())
    starts = {k: np.searchsorted((x[:-k] + x[k:]) / 2, PLACES) for k in ks}
    return np.array([(sums[start + k] - sums[start]) / k for k, start in starts.items()])


@lru_cache(maxsize=16)
def fitted_curves(n: int, ks: tuple[int, ...] = KS) -> dict[int, Array]:
    """For each k up to n, the predictions: a row per sample of n rows, and a column per place."""
    possible = [k for k in ks if k <= n]
    fits = [knn_curves(*sample(n, seed), possible) for seed in range(SAMPLES)]
    return dict(zip(possible, np.stack(fits, axis=1), strict=True))


@lru_cache(maxsize=16)
def error_parts(n: int, ks: tuple[int, ...] = KS) -> pd.DataFrame:
    """A row per k, whose three columns add up to the mean squared error on new rows."""
    parts = {
        k: {
            "noise": NOISE**2,
            "variance": curves.var(axis=0).mean(),
            "squared bias": np.mean((curves.mean(axis=0) - TRUTH) ** 2),
        }
        for k, curves in fitted_curves(n, ks).items()
    }
    return pd.DataFrame(parts).T
