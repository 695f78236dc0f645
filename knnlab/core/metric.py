"""What a model needs to know of a metric. `named_metrics.py` fills this in for each one."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from knnlab.core.measuring import measure_all
from knnlab.core.scale import Scale
from knnlab.core.table import Array
from knnlab.core.training import Training

EPSILON = 2.0**-52  # the gap between 1 and the next float
ARITHMETIC = 64 * EPSILON  # the share of a distance that a formula's own steps may be off by
# A scaler or a subtracted mean leaves rounding in the numbers that their size no longer shows.
# 36.8 - 36.7 is off by 1e-13 of itself, and 12345.68 - 12345.67 by 1e-10.
EARLIER_ROUNDING = 1e-9
MOST_LOOSENESS = 1e-8  # no metric lets a larger share of a distance pass as rounding


class Metric:
    """A formula from `metrics.py`, together with what it learns from the training rows.

    A subclass needs only a `name`, and a `formula` of two rows and the feature weights that
    measures along the last axis. The rest describes the most common case.
    """

    name: ClassVar[str]
    formula: ClassVar[Callable[..., Any] | None] = None

    # What a table may hold: "numbers", "categories", "gaps", "text" (categories as they were
    # given), "sparse" (rows that are mostly 0) or "distances" (a column per training row).
    takes: ClassVar[set[str]] = {"numbers"}
    # Which of the keywords `scale` and `feature_weights` mean something to it.
    uses: ClassVar[set[str]] = {"scale", "feature_weights"}
    needs_classes = False
    is_thread_safe = True

    # Which shortcuts in `search/` may serve it: "tree", "products", "differences", "lookup" or
    # "shared columns". They all need rows to be in the order of Σ (stretch · δ)^power.
    indexes: frozenset[str] = frozenset()
    power: float = 1
    # Distances that differ by this share of themselves tie. See also `rounding`.
    looseness = EARLIER_ROUNDING
    widest = np.inf  # no two training rows are farther apart than this

    def __init__(self, training: Training, weights: Array, settings: dict[str, Any]) -> None:
        self.weights = weights
        self.categorical = training.columns.categorical
        self.stretch = np.ones(len(weights))
        self.numeric = ~self.categorical
        if "text" in self.takes:  # then an ordered category stays text too
            self.numeric[list(training.columns.codes)] = False
        self.scale = Scale(self.scaling(settings["scale"]), training.rows, self.numeric)
        self.learn(training, settings)

    def scaling(self, asked: str | None) -> str | None:
        """Which scale to learn, given the one that the user asked for."""
        return asked

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        """Learn from the training rows whatever else the formula needs."""

    def rests_on(self, rows: Array) -> Array:
        """Mark the training rows without any one of which it might have learned something else."""
        return self.scale.rests_on(rows)

    def place(self, rows: Array) -> Array:
        """Prepare encoded rows, whether stored or queries, for measuring."""
        return self.scale.apply(rows)

    def points(self, rows: Array) -> Array:
        """What stands for each placed training row, as the `z` of `distance`."""
        return rows

    def contents(self, rows: Array) -> Array:
        """What training rows hold, in a form that does not depend on the order of the table."""
        return rows

    def distance(self, x: Array, z: Array) -> Array:
        """Measure from placed rows x to points z, pairing them as numpy broadcasts."""
        return type(self).formula(x, z, weights=self.weights)  # type: ignore[misc]

    def table(self, queries: Array, points: Array) -> Array:
        """Every distance, with a row per query and a column per point."""
        return measure_all(self.distance, queries, points)

    def has_gaps(self, queries: Array) -> bool:
        """Whether any of the queries lacks a value, so that `distance_without_gaps` is needed."""
        return False

    def distance_without_gaps(self, x: Array, z: Array) -> Array:
        """A gap in x adds the same to every distance, and would hide small differences."""
        return self.distance(x, z)

    def shares(self, x: Array, z: Array) -> Array:
        """Each feature's part in the distance from x to each row of z, or NaN if not known."""
        return np.full(z.shape, np.nan)

    def rounding(self, x: Array, a: Array, b: Array) -> Array | float:
        """How much of the difference between d(x, a) and d(x, b) may be due to rounded numbers."""
        return 0.0

    def most_rounding(self, queries: Array) -> Array:
        """For each query, a limit to `rounding`, besides `MOST_LOOSENESS` of the distance."""
        return np.zeros(queries.shape[0])


class SumOfPowers(Metric):
    """Raises each feature's difference δ to a power, and adds the results."""

    looseness = ARITHMETIC

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        # w · δ^p is (factor · δ)^p. Chebyshev's largest w · δ has no power.
        self.factors = self.weights if self.power == np.inf else self.weights ** (1 / self.power)
        self.stretch = self.factors / self.scale.spans

    def place(self, rows: Array) -> Array:
        # Scaling the rows would round them. Their differences are scaled instead.
        return self.scale.mark_constants(rows)

    def distance(self, x: Array, z: Array) -> Array:
        if self.scale.kind is None:
            return super().distance(x, z)
        return super().distance(self.deltas(x, z), np.zeros(1))

    def deltas(self, x: Array, z: Array) -> Array:
        """Each feature's difference δ."""
        return np.abs(x - z) / self.scale.spans

    def combine(self, deltas: Array) -> Array:
        """The distance that these δs make."""
        return super().distance(deltas, np.zeros(1))

    def shares(self, x: Array, z: Array) -> Array:
        sizes = self.deltas(x, z) * self.factors
        apart = self.distance(x, z) > 0
        parts = np.zeros_like(sizes)
        relative = sizes[apart] / sizes[apart].max(axis=-1, keepdims=True)
        parts[apart] = relative.round(12) ** self.power  # under Chebyshev, only the largest is left
        parts[apart] /= parts[apart].sum(axis=-1, keepdims=True)
        return parts

    def rounding(self, x: Array, a: Array, b: Array) -> Array:
        return self._rounding_of(x, a, rival=b) + self._rounding_of(x, b, rival=a)

    def _rounding_of(self, x: Array, z: Array, rival: Array) -> Array:
        """How much d(x, z) would grow if each δ were larger by all that it may be off."""
        # Whole numbers are exact. And where z equals its rival, both are off by the same amount.
        has_fraction = (x % 1 > 0) | (z % 1 > 0) | (rival % 1 > 0)
        is_in_doubt = has_fraction & (z != rival) & (z != x)

        with np.errstate(invalid="ignore"):  # On Windows, the spacing at a gap gives a warning.
            last_digits = np.spacing(np.abs(x)) + np.spacing(np.abs(z))
        earlier = 2 * EARLIER_ROUNDING * np.fmin(np.abs(x - z), np.abs(rival - z))
        off = np.where(is_in_doubt, last_digits + earlier, 0) / self.scale.spans

        deltas = np.where(np.isnan(x), 0, self.deltas(x, z))
        return self.combine(deltas + np.nan_to_num(off)) - self.combine(deltas)

    def most_rounding(self, queries: Array) -> Array:
        sizes = np.fmax(np.abs(queries), 0)  # fmax turns a gap into 0
        return 8 * EPSILON * np.vecdot(sizes, self.stretch * self.numeric)
