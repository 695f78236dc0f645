"""What the classifier and the regressor share: their keywords, `fit`, finding and weighing."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.exceptions import NotFittedError

from knnlab.core import weighting
from knnlab.core.column_weights import column_weights
from knnlab.core.columns import Columns
from knnlab.core.duplicates import distinct_rows
from knnlab.core.explanation import neighbor_table
from knnlab.core.listing import rows_in_order
from knnlab.core.metric import Metric
from knnlab.core.named_metrics import kind_of_metric, learn_metric
from knnlab.core.neighbors import NO_ROW, Neighbors
from knnlab.core.places import tied_distances
from knnlab.core.points import Points
from knnlab.core.settings import (
    KEYWORDS,
    check_settings,
    checked_k,
    explains_unknown_keywords,
    refuse_stale_metric,
    unknown_keyword,
)
from knnlab.core.table import (
    Array,
    as_table,
    as_target,
    encode_classes,
    encode_numbers,
    is_list_of_texts,
)
from knnlab.core.training import Training
from knnlab.core.weighting import KERNELS, Weights, formula_of, has_window, warn_of_empty_windows
from knnlab.search import Search

MetricSetting = str | Callable[..., Any]


class NeighborModel(BaseEstimator):
    """The base of `KNNClassifier` and `KNNRegressor`."""

    @explains_unknown_keywords
    def __init__(
        self,
        k: int | None = 5,
        *,
        metric: MetricSetting = "mixed",
        p: float = 2,
        scale: str | None = None,
        feature_weights: Any = None,
        k_counts: str = "rows",
        weights: Weights = "uniform",
        bandwidth: str | float = "diameter",
    ) -> None:
        self.k = k
        self.metric = metric
        self.p = p
        self.scale = scale
        self.feature_weights = feature_weights
        self.k_counts = k_counts
        self.weights = weights
        self.bandwidth = bandwidth

    def set_params(self, **settings: Any) -> Self:
        keywords = self._get_param_names()
        for name in settings:
            if name.split("__")[0] not in keywords:  # "a__b" is setting b of keyword a
                raise ValueError(unknown_keyword(name, keywords))
        return super().set_params(**settings)

    @explains_unknown_keywords
    def fit(self, X: Any, y: Any) -> Self:
        """Store a copy of the rows, and learn the ranges, weights and tables of the metric."""
        return self.store(self.read_training(X, y))

    def read_training(self, X: Any, y: Any) -> Training:
        """Check X and y, and copy them into arrays. The model does not change."""
        takes = kind_of_metric(self.metric).takes
        table = _table_for(takes, X)
        only_numbers = not takes & {"categories", "text"}
        columns = Columns(table, type(self).__name__, booleans_are_numbers=only_numbers)
        if "text" not in takes:
            columns.refuse_numbers_as_text(table)
        check_settings(self._settings(), columns, is_classifier(self))
        rows = _encoded_for(takes, columns, table, copy=True)

        target = as_target(y, table.shape[0])
        labels = table.index if isinstance(table, pd.DataFrame) else pd.RangeIndex(len(target))
        if is_classifier(self):
            classes, positions = encode_classes(target)
            return Training(columns, rows, positions, classes, labels)
        return Training(columns, rows, encode_numbers(target), None, labels)

    def store(self, training: Training, metric: Metric | None = None) -> Self:
        """Learn the metric from the rows, unless one is given, and keep them for searching."""
        settings = self._settings()
        checked_k(self.k, len(training.targets))
        if metric is None:
            weights = column_weights(self.feature_weights, training)
            metric = learn_metric(training, weights, settings)
        points = Points(metric, training)

        # Nothing below can fail, so a refused fit leaves the model as it was.
        self.training_ = training
        self.points_ = points
        self.search_ = Search(points)
        self.settings_ = settings
        self.feature_weights_ = metric.weights.copy()
        self.n_features_in_ = training.rows.shape[1]
        if training.classes is not None:
            self.classes_ = training.classes.copy()
        self.__dict__.pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in training.columns.names):
            self.feature_names_in_ = np.array(training.columns.names, dtype=object)
        return self

    def read_queries(self, X: Any) -> Array:
        """Check X, and prepare its rows as the training rows were prepared."""
        if not hasattr(self, "search_"):
            raise NotFittedError("This model is not fitted yet. Call model.fit(X, y) first.")
        columns, metric = self.training_.columns, self.points_.metric
        if any(getattr(self, name) is not value for name, value in self.settings_.items()):
            refuse_stale_metric(self._settings(), self.settings_)
            check_settings(self._settings(), columns, is_classifier(self))
            checked_k(self.k, self.points_.row_count)
        table = _table_for(metric.takes, X)
        return metric.place(_encoded_for(metric.takes, columns, table, copy=False))

    def answer(self, X: Any, steps: Callable[[Array], Array]) -> Array:
        """Read the queries in X, and hand them to `steps` in blocks that fit in memory."""
        queries = self.read_queries(X)
        warn_of_empty_windows(self.count_empty_windows(queries), queries.shape[0])
        return self.ask_once_each(steps, queries, self.k)

    def ask_once_each(self, steps: Callable[[Array], Array], queries: Array, k: Any) -> Array:
        """Call `steps` on blocks of the queries. Identical queries share one answer."""
        first, which = distinct_rows(queries)
        answers = self.in_blocks(lambda block: steps(queries[first[block]]), len(first), k)
        return answers[which]

    def in_blocks(self, work: Callable[[Array], Array], count: int, k: int | None) -> Array:
        """Call `work` on the positions of `count` queries, a block at a time. Join its answers."""
        # Only the ties at the last distance are pooled, and "distances" may have many before it.
        has_few_entries = not self.needs_each_point() and (self.k_counts == "rows" or k == 1)
        return self.search_.in_blocks(work, count, k, has_few_entries)

    def find(
        self, queries: Array, k: int | None, k_counts: str, left_out: Array | None = None
    ) -> Neighbors:
        """Step 1: each query's k nearest rows, and all that tie with the k-th."""
        may_pool = not self.needs_each_point()
        return self.search_.nearest(queries, k, k_counts, left_out, may_pool=may_pool)

    def needs_each_point(self) -> bool:
        """Whether it matters where the neighbors lie, and not only how far away they are."""
        return formula_of(self.weights) in KERNELS.values() and self.bandwidth == "diameter"

    def weigh(self, neighbors: Neighbors) -> Array:
        """Step 2: the weight of each entry in the neighbors."""
        formula, points = formula_of(self.weights), self.points_
        if formula in KERNELS.values():
            weights = weighting.kernel_weights(neighbors, formula, self._widths(neighbors), points)
        else:
            weights = weighting.formula_weights(neighbors, formula, points)
        only_nearest = has_window(self.weights, self.bandwidth)
        return weighting.with_a_say(neighbors, weights, points, only_nearest)

    def _widths(self, neighbors: Neighbors) -> Array:
        """The kernel's width h for each query."""
        if not isinstance(self.bandwidth, str):
            return np.full(neighbors.queries.shape[0], float(self.bandwidth))
        width = neighbors.largest(neighbors.distance)
        if self.bandwidth == "next":
            width = np.maximum(width, self.search_.next_distances(neighbors))
        if self.bandwidth == "diameter":
            width = self.search_.diameters(neighbors)
        return np.where(width > 0, width, 1)  # at 0 all neighbors match, and any width will do

    def count_empty_windows(self, queries: Array, left_out: Array | None = None) -> int:
        """How many of the queries have no training row within a fixed bandwidth."""
        if not has_window(self.weights, self.bandwidth):
            return 0
        count, kernel = queries.shape[0], formula_of(self.weights)
        hidden = np.full(count, NO_ROW) if left_out is None else left_out

        def is_empty(block: Array) -> Array:
            nearest = self.search_.nearest(queries[block], 1, "rows", hidden[block], may_pool=True)
            weights = weighting.kernel_weights(nearest, kernel, self._widths(nearest), self.points_)
            return nearest.sums(weights) == 0

        return int(self.search_.in_blocks(is_empty, count, 1, has_few_entries=True).sum())

    @explains_unknown_keywords
    def kneighbors(self, X: Any = None, n_neighbors: int | None = None) -> tuple[Array, Array]:
        """The distances and positions of the nearest training rows: k, or as many as asked for.

        Rows at the same distance come in training order, and a tie at the end is cut off.
        """
        if X is None:
            raise ValueError(
                "kneighbors needs queries. For the neighbors of the training rows, call "
                "model.kneighbors(X, k + 1): each row then also finds itself, at distance 0. "
                'To predict each row from the others, use cross_validate(model, X, y, cv="loo").'
            )
        queries, points = self.read_queries(X), self.points_
        k = self.k if n_neighbors is None else n_neighbors
        k = checked_k(k, points.row_count, "n_neighbors")
        first, which = distinct_rows(queries)

        def distances_and_rows(block: Array) -> Array:
            neighbors = self.search_.nearest(queries[first[block]], k, "rows", may_pool=True)
            entry, row = rows_in_order(neighbors, points, copies_at_most=k)
            starts = np.searchsorted(neighbors.query[entry], np.arange(len(block)))
            chosen = starts[:, None] + np.arange(k)
            distance = tied_distances(neighbors, points)[entry[chosen]]
            return np.stack([distance, row[chosen]], axis=1)

        found = self.search_.in_blocks(distances_and_rows, len(first), k, has_few_entries=True)
        return found[which, 0], found[which, 1].astype(np.intp)

    def explain(self, X: Any) -> pd.DataFrame:
        """List a query's neighbors: values, target, distance, each feature's share, and weight.

        With several queries, the outer level of the index says which one a neighbor belongs to.
        """
        queries = self.read_queries(X)
        warn_of_empty_windows(self.count_empty_windows(queries), queries.shape[0])
        tables = []
        for position in range(queries.shape[0]):
            neighbors = self.search_.nearest(queries[[position]], self.k, self.k_counts)
            weights = self.weigh(neighbors)
            winner = self.vote(neighbors, weights).item() if is_classifier(self) else None
            tables.append(neighbor_table(neighbors, weights, self.points_, winner))
        if len(tables) == 1:
            return tables[0]
        labels = X.index if isinstance(X, pd.DataFrame) else range(len(tables))
        return pd.concat(tables, keys=list(labels), names=["query"])

    def _settings(self) -> dict[str, Any]:
        """Our keywords, also where a subclass fixes some of them in its own `__init__`."""
        return {name: value for name, value in vars(self).items() if name in KEYWORDS}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        try:
            takes = kind_of_metric(self.metric).takes
        except ValueError:
            return tags  # `fit` will say what is wrong
        tags.input_tags.allow_nan = "gaps" in takes
        tags.input_tags.string = bool(takes & {"categories", "text"})
        tags.input_tags.sparse = "sparse" in takes
        tags.input_tags.pairwise = tags.input_tags.positive_only = "distances" in takes
        return tags


def _table_for(takes: set[str], X: Any) -> Any:
    """X as a table. For a metric that takes only text, a plain list of texts is one column."""
    if takes == {"text"} and is_list_of_texts(X):
        X = pd.DataFrame({0: list(X)}, index=X.index if isinstance(X, pd.Series) else None)
    return as_table(X, allow_sparse=True)


def _encoded_for(takes: set[str], columns: Columns, table: Any, *, copy: bool) -> Array:
    if "text" in takes:
        return columns.encode_with_text(table, allow_gaps="gaps" in takes)
    return columns.encode(table, allow_gaps="gaps" in takes, copy=copy)
