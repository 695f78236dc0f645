"""Made-up data, whose truth is known. The same seed always gives the same rows."""

from numbers import Integral, Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._files import Dataset

PLANE = ["x1", "x2"]
CLASS_CENTERS = np.array([[0.0, 0.0], [2.0, 0.0], [1.0, np.sqrt(3)]])
ISLAND_CENTERS = np.array([[0.2, 0.25], [0.3, 0.78], [0.75, 0.7], [0.72, 0.2]])
ISLAND_RADII = np.array([0.15, 0.16, 0.19, 0.12])


def abba() -> Dataset:
    """Four words to classify "abba" by: a reconstruction of the table in Nivre's lecture."""
    words = pd.Index(["abac", "abca", "bacc", "cabc"], name="word")
    X = pd.DataFrame(map(list, words), words, [f"letter {place}" for place in (1, 2, 3, 4)])
    return X, pd.Series(["A", "B", "C", "A"], words, name="class")


def noisy_line_truth(X: ArrayLike) -> np.ndarray:
    """A above a straight line through the middle of the unit square, B below it."""
    x1, x2 = np.atleast_2d(X).T
    return np.where(x2 - 0.5 > 0.7 * (x1 - 0.5), "A", "B")


def noisy_line(n: int = 500, *, noise: float = 0.1, seed: int = 0) -> Dataset:
    """Two classes split by a line, with a share `noise` of the points on the wrong side.

    A has 52% of the rows. So of 500 rows, B still wins somewhere at k = 470, but not at k = 500.
    """
    rng = _generator(n, noise, seed, most_noise=1)
    labels = np.where(rng.permutation(n) < round(0.52 * n), "A", "B")
    points = rng.random((n, 2))
    sides = _swap_some(labels, "A", "B", noise, rng)
    # Mirroring a point through the middle of the square takes it across the line.
    across = noisy_line_truth(points) != sides
    points[across] = 1 - points[across]
    return pd.DataFrame(points, columns=PLANE), pd.Series(labels, name="class")


def three_classes_truth(X: ArrayLike) -> np.ndarray:
    """The class with the nearest center, which is the best guess that any model can make."""
    return np.array(["A", "B", "C"])[_distances(X, CLASS_CENTERS).argmin(axis=1)]


def three_classes(n: int = 300, *, noise: float = 0.7, seed: int = 0) -> Dataset:
    """Three overlapping clouds of equal size, 2 apart, each with standard deviation `noise`."""
    rng = _generator(n, noise, seed)
    cloud = rng.permutation(n) % 3
    points = CLASS_CENTERS[cloud] + rng.normal(0, noise, (n, 2))
    labels = np.array(["A", "B", "C"])[cloud]
    return pd.DataFrame(points, columns=PLANE), pd.Series(labels, name="class")


def islands_truth(X: ArrayLike) -> np.ndarray:
    """Sand inside any of four separate circles, ocean everywhere else."""
    return np.where((_distances(X, ISLAND_CENTERS) < ISLAND_RADII).any(axis=1), "sand", "ocean")


def islands(n: int = 300, *, noise: float = 0.0, seed: int = 0) -> Dataset:
    """One class in four separate regions, with a share `noise` of the labels wrong."""
    rng = _generator(n, noise, seed, most_noise=1)
    points = rng.random((n, 2))
    labels = _swap_some(islands_truth(points), "sand", "ocean", noise, rng)
    return pd.DataFrame(points, columns=PLANE), pd.Series(labels, name="class")


def xor_truth(X: ArrayLike) -> np.ndarray:
    """The light is on when exactly one of the two switches is up."""
    first, second = np.atleast_2d(X).T
    return np.where(first != second, "on", "off")


def xor(n: int = 200, *, noise: float = 0.0, seed: int = 0) -> Dataset:
    """A stairway light with two switches, with a share `noise` of the labels wrong.

    The four settings take turns, so that neither switch alone says anything about the light.
    """
    rng = _generator(n, noise, seed, most_noise=1)
    settings = np.array([["down", "down"], ["down", "up"], ["up", "down"], ["up", "up"]])
    rows = settings[rng.permutation(n) % 4]
    labels = _swap_some(xor_truth(rows), "on", "off", noise, rng)
    return pd.DataFrame(rows, columns=["switch 1", "switch 2"]), pd.Series(labels, name="light")


def wave_truth(x: ArrayLike) -> np.ndarray:
    """The rising wave sin(x) + 0.3 x, for a list of numbers or a table of one column."""
    values = np.ravel(x)
    return np.sin(values) + 0.3 * values


def wave(n: int = 60, *, noise: float = 0.3, seed: int = 0) -> Dataset:
    """Points with x from 0 to 10, scattered about a curve with standard deviation `noise`."""
    rng = _generator(n, noise, seed)
    x = rng.uniform(0, 10, n)
    return pd.DataFrame({"x": x}), pd.Series(wave_truth(x) + rng.normal(0, noise, n), name="y")


def with_noise_columns(X: pd.DataFrame, count: int, seed: int = 0) -> pd.DataFrame:
    """A copy of `X` with `count` more columns, "noise 1" and up, that mean nothing.

    They hold numbers from 0 to 1, or the letters a and b if `X` has no numeric column.
    A larger `count` keeps the earlier columns as they were.
    """
    _check_whole("count", count, least=0)
    _check_whole("seed", seed, least=0)
    table = pd.DataFrame(X)
    taken = {str(name) for name in table.columns}
    candidates = (f"noise {number}" for number in range(1, count + len(taken) + 1))
    names = [name for name in candidates if name not in taken][:count]
    # A stream of its own: the plain seed would repeat the numbers that a generator put in X.
    values = np.random.default_rng([seed, len(taken)]).random((count, len(table))).T
    if table.select_dtypes("number").columns.empty:
        values = np.where(values < 0.5, "a", "b")
    return pd.concat([table, pd.DataFrame(values, table.index, names)], axis=1)


def _distances(X: ArrayLike, centers: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.atleast_2d(X)[:, None] - centers, axis=2)


def _swap_some(
    labels: np.ndarray, one: str, other: str, share: float, rng: np.random.Generator
) -> np.ndarray:
    swapped = rng.permutation(len(labels)) < round(share * len(labels))
    return np.where((labels == one) != swapped, one, other)


def _generator(n: int, noise: float, seed: int, most_noise: float = np.inf) -> np.random.Generator:
    _check_whole("n", n, least=1)
    _check_whole("seed", seed, least=0)
    if not (isinstance(noise, Real) and np.isfinite(noise) and 0 <= noise <= most_noise):
        allowed = "a share from 0 to 1" if most_noise == 1 else "a finite number, 0 or more"
        raise ValueError(f"noise must be {allowed}, not {noise!r}.")
    return np.random.default_rng(seed)


def _check_whole(name: str, value: int, least: int) -> None:
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
