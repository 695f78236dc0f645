"""The metrics that a model can use. To add one, write its class and list it in `METRICS`."""

from typing import Any

import numpy as np
from pandas.api.types import infer_dtype
from rapidfuzz.distance import Levenshtein as Edits
from rapidfuzz.process import cdist

from knnlab import metrics
from knnlab.core.columns import gaps_last
from knnlab.core.metric import EPSILON, Metric, SumOfPowers
from knnlab.core.sparse_metrics import SPARSE_METRICS
from knnlab.core.table import Array
from knnlab.core.training import Training
from knnlab.core.value_differences import ValueDifferences


class Euclidean(SumOfPowers):
    name = "euclidean"
    formula = metrics.euclidean
    power = 2
    takes = {"numbers", "sparse"}
    indexes = frozenset({"tree", "products", "differences"})


class Manhattan(SumOfPowers):
    name = "manhattan"
    formula = metrics.manhattan
    power = 1
    takes = {"numbers", "sparse"}
    indexes = frozenset({"tree", "differences"})


class Chebyshev(SumOfPowers):
    name = "chebyshev"
    formula = metrics.chebyshev
    power = np.inf
    indexes = frozenset({"tree", "differences"})


class Minkowski(SumOfPowers):
    name = "minkowski"
    formula = metrics.minkowski

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        self.power = settings["p"]
        super().learn(training, settings)
        if 1 <= self.power <= 4:  # in the tree, a higher power could overflow
            self.indexes = frozenset({"tree"})
        for kind in (Manhattan, Euclidean, Chebyshev):
            if self.power == kind.power:
                self.indexes = kind.indexes

    def distance(self, x: Array, z: Array) -> Array:
        return self.combine(self.deltas(x, z))

    def combine(self, deltas: Array) -> Array:
        return metrics.minkowski(deltas, 0, self.power, self.weights)


class Cosine(SumOfPowers):
    """Places each row as its direction. The straight line between two of those gives the angle."""

    name = "cosine"
    formula = metrics.cosine
    power = 2
    takes = {"numbers", "sparse"}
    indexes = Euclidean.indexes

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        self.factors = np.ones(1)  # the weights are in the directions already

    def place(self, rows: Array) -> Array:
        return metrics.direction(self.scale.apply(rows), self.weights)

    def distance(self, x: Array, z: Array) -> Array:
        return metrics.one_minus_cosine(metrics.euclidean(x, z))

    def deltas(self, x: Array, z: Array) -> Array:
        return np.abs(x - z)

    def rounding(self, x: Array, a: Array, b: Array) -> Array:
        # Rounding moves a direction by a little, and 1 - cos by that much times the chord.
        return 8 * EPSILON * metrics.euclidean(x, a)

    def most_rounding(self, queries: Array) -> Array:
        return np.full(len(queries), metrics.PARALLEL)


class Mixed(SumOfPowers):
    """For any columns. A number's δ is measured against its column's range."""

    name = "mixed"
    formula = metrics.mixed
    power = 2
    takes = {"numbers", "categories", "gaps"}
    indexes = frozenset({"tree", "products"})
    largest_category_delta = 1.0

    def scaling(self, asked: str | None) -> str:
        return "range"

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        super().learn(training, settings)
        self.ranges = np.where(self.categorical, np.nan, self.scale.spans)
        self.value_counts: dict[int, int] = {}  # for each categorical column
        self.absent: dict[int, Array] = {}  # in a fold, the codes that only other rows have
        for j in np.flatnonzero(self.categorical).tolist():
            count = len(training.columns.codes[j])
            uses = np.bincount(gaps_last(training.rows[:, j], count), minlength=count)[:count]
            self.value_counts[j] = count
            if not uses.all():
                self.absent[j] = np.flatnonzero(uses == 0)

        largest_deltas = np.where(self.categorical, self.largest_category_delta, 1)
        self.widest = float(self.combine(largest_deltas))

        if self.categorical.any() or self.has_gaps(training.rows):
            self.indexes -= {"tree"}
        if self.categorical.any():
            self.indexes |= {"lookup"}
        if self.categorical.all():
            self.indexes = frozenset({"lookup"})

    def place(self, rows: Array) -> Array:
        """A value that no training row has is equally far from all of them, just as a gap is."""
        if self.absent or self.scale.constant.any():
            rows = np.where(self.scale.constant & (rows != self.scale.origins), np.nan, rows)
            for j, absent in self.absent.items():
                rows[np.isin(rows[:, j], absent), j] = np.nan
        return rows

    def distance(self, x: Array, z: Array) -> Array:
        return metrics.mixed(x, z, self.ranges, self.weights)

    def deltas(self, x: Array, z: Array) -> Array:
        return metrics.differences(x, z, self.ranges)

    def combine(self, deltas: Array) -> Array:
        return metrics.euclidean(deltas, 0, self.weights)

    def has_gaps(self, queries: Array) -> bool:
        return bool(np.isnan(queries).any())

    def distance_without_gaps(self, x: Array, z: Array) -> Array:
        return self.combine(np.where(np.isnan(x), 0, self.deltas(x, z)))

    def category_deltas(self, j: int, asked: Array) -> Array:
        """The δ from each code of the categorical column j (down) to the asked codes (across).

        The last row is for a gap.
        """
        return np.arange(self.value_counts[j] + 1)[:, None] != asked

    def counts_mismatches(self) -> bool:
        """Whether a categorical column adds either 0 or 1 to the sum."""
        return bool((self.weights[self.categorical] == 1).all())


class Overlap(Mixed):
    name = "overlap"
    formula = metrics.overlap
    power = 1
    indexes = frozenset({"tree", "differences"})

    def distance(self, x: Array, z: Array) -> Array:
        return metrics.overlap(x, z, self.ranges, self.weights)

    def combine(self, deltas: Array) -> Array:
        return metrics.total(deltas, self.weights)


class Mvdm(Overlap):
    name = "mvdm"
    formula = metrics.mvdm  # type: ignore[assignment]
    needs_classes = True
    largest_category_delta = metrics.LARGEST_VALUE_DIFFERENCE

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        super().learn(training, settings)
        self.tables = {
            j: ValueDifferences(training.rows[:, j], count, training.targets)
            for j, count in self.value_counts.items()
        }
        self.noise = 4 * EPSILON * self.weights[self.categorical].sum()  # in the probabilities

    def rests_on(self, rows: Array) -> Array:
        return np.ones(len(rows), dtype=bool)

    def distance(self, x: Array, z: Array) -> Array:
        return self.combine(self.deltas(x, z))

    def deltas(self, x: Array, z: Array) -> Array:
        deltas = np.empty(np.broadcast_shapes(x.shape, z.shape), order="F")
        numeric = self.numeric
        deltas[..., numeric] = metrics.differences(
            x[..., numeric], z[..., numeric], self.ranges[numeric]
        )
        for j, table in self.tables.items():
            deltas[..., j] = table.between(x[..., j], z[..., j])
        return deltas

    def category_deltas(self, j: int, asked: Array) -> Array:
        return self.tables[j].from_every_value(asked)

    def counts_mismatches(self) -> bool:
        return False

    def rounding(self, x: Array, a: Array, b: Array) -> Array:
        return super().rounding(x, a, b) + self.noise

    def most_rounding(self, queries: Array) -> Array:
        return super().most_rounding(queries) + self.noise


class Levenshtein(Metric):
    name = "levenshtein"
    formula = metrics.levenshtein
    takes = {"text"}
    uses = {"feature_weights"}

    def place(self, rows: Array) -> Array:
        if infer_dtype(rows.ravel()) != "string":
            value = next(value for value in rows.flat if not isinstance(value, str))
            raise ValueError(f"{value!r} is not text, so it has no letters to edit. Use str(...).")
        return rows

    def table(self, queries: Array, points: Array) -> Array:
        columns = zip(queries.T, points.T, strict=True)
        edits = [cdist(x.tolist(), z.tolist(), scorer=Edits.distance) for x, z in columns]
        if self.weights.tolist() == [1]:
            return edits[0]
        return metrics.total(np.stack(edits, axis=-1), self.weights)

    def shares(self, x: Array, z: Array) -> Array:
        parts = metrics.levenshtein(x[..., None], z[..., None]) * self.weights
        return parts / np.fmax(parts.sum(axis=-1, keepdims=True), np.finfo(float).tiny)


class Precomputed(Metric):
    """The user has measured already: a query's column j is its distance to training row j."""

    name = "precomputed"
    takes = {"distances"}
    uses = set()

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        rows, columns = training.rows.shape
        if rows != columns:
            raise ValueError(
                'metric="precomputed" needs a square table, with the distance from each training '
                f"row to each. X has {rows} rows and {columns} columns."
            )

    def place(self, rows: Array) -> Array:
        if rows.min() < 0:
            raise ValueError(
                f"Negative values in data: {rows.min():g} is no distance. If X holds similarities, "
                "turn them into distances, as with np.clip(1 - X, 0, None)."
            )
        return rows

    def points(self, rows: Array) -> Array:
        return np.arange(len(rows), dtype=float)[:, None]

    def distance(self, x: Array, z: Array) -> Array:
        return np.take_along_axis(x, z.astype(int), axis=-1)[..., 0]

    def table(self, queries: Array, points: Array) -> Array:
        return queries.take(points[:, 0].astype(int), axis=1)

    def contents(self, rows: Array) -> Array:
        return np.sort(rows, axis=1)  # the columns are in the order of the table's rows


class OwnFunction(Metric):
    """The user's function of two rows."""

    name = "your own function"
    takes = {"numbers", "text", "gaps"}
    uses = {"scale"}
    is_thread_safe = False

    def learn(self, training: Training, settings: dict[str, Any]) -> None:
        self.function = settings["metric"]

    def distance(self, x: Array, z: Array) -> Array:
        x, z = np.broadcast_arrays(x, z)
        distances = np.empty(x.shape[:-1])
        for pair in np.ndindex(distances.shape):
            answer = self.function(x[pair].copy(), z[pair].copy())  # it may write to them
            is_number = np.asarray(answer).dtype.kind in "biuf" and np.ndim(answer) == 0
            if not (is_number and 0 <= answer < np.inf):
                raise ValueError(
                    f"Your metric returned {answer!r}. Make it return one finite number, 0 or more."
                )
            distances[pair] = answer
        return distances


METRICS = (
    *(Mixed, Overlap, Mvdm),
    *(Euclidean, Manhattan, Chebyshev, Minkowski, Cosine),
    *(Levenshtein, Precomputed),
)


def kind_of_metric(setting: Any) -> type[Metric]:
    """The metric that a name, one of our formulas, or the user's own function stands for."""
    for kind in METRICS:
        if isinstance(setting, str) and setting == kind.name:
            return kind
        if callable(setting) and setting is kind.formula:
            return kind
    if callable(setting):
        return OwnFunction
    names = ", ".join(repr(kind.name) for kind in METRICS)
    raise ValueError(
        f"metric={setting!r} is not allowed. Use one of {names}, or a function of two rows."
    )


def learn_metric(training: Training, weights: Array, settings: dict[str, Any]) -> Metric:
    """The metric that a model's settings ask for, fitted to the training rows."""
    kind = kind_of_metric(settings["metric"])
    if training.columns.is_sparse:
        kind = SPARSE_METRICS[kind.name]
    return kind(training, weights, settings)
