"""Store fewer rows: keep a subset, or merge close rows into prototypes."""

import warnings
from copy import copy
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from knnlab.core.row_order import seeded_order
from knnlab.core.table import Array, as_table, as_target, is_list_of_texts
from knnlab.core.weighting import EmptyWindowWarning, warn_of_empty_windows
from knnlab.predictors import KNNClassifier, is_unchanged

METHODS = ("condense", "edit", "edit+condense", "merge", "sample")


def edit(model: KNNClassifier, X: Any, y: Any) -> Array:
    """The positions of the rows that the other rows classify correctly (Wilson's editing).

    Ranges, feature weights and MVDM tables are learned once, from all the rows.
    """
    judge = _fitted(model, X, y)
    training, metric = judge.training_, judge.points_.metric
    every = np.arange(len(training.targets))
    if len(every) <= (judge.k or 1):
        raise ValueError(
            f"Editing with k={judge.k} asks the other rows about each row, and there are too few "
            f"(n_samples={len(every)}). Use a smaller k, or more rows."
        )

    if not is_unchanged(judge):  # only its own `predict` knows how a subclass votes
        _refuse_distances(judge)
        table = pd.Series(X) if is_list_of_texts(X) else as_table(X, allow_sparse=True)
        return np.flatnonzero([_is_right_without(row, judge, table) for row in every.tolist()])
    queries = metric.place(training.rows)

    def ask_the_others(rows: Array) -> Array:
        neighbors = judge.find(queries[rows], judge.k, judge.k_counts, left_out=rows)
        return judge.vote(neighbors, judge.weigh(neighbors))

    warn_of_empty_windows(judge.count_empty_windows(queries, left_out=every), len(every))
    predicted = judge.in_blocks(ask_the_others, len(every), judge.k)
    return np.flatnonzero(predicted == training.targets)


def _is_right_without(row: int, judge: KNNClassifier, table: Any) -> bool:
    training = judge.training_
    others = training.take(np.delete(np.arange(len(training.targets)), row))
    model = copy(judge).store(others, judge.points_.metric)
    query = getattr(table, "iloc", table)[[row]]
    return model.predict(query)[0] == judge.classes_[training.targets[row]]


def condense(
    model: KNNClassifier, X: Any, y: Any, size: int | None = None, *, seed: int = 0
) -> Array:
    """The positions of a few rows on which the model predicts all of X as it does on all rows.

    This is Hart's condensing: start small, and add a row wherever the answer is still wrong.
    A `size` stops it early, at that many rows, and some answers may then differ.
    """
    _refuse_distances(model)
    order = seeded_order(X, y, seed)
    table, target = _take(X, y, order)
    full = _fitted(model, table, target)
    wanted, k = full.predict(table), full.k or 1
    room = _checked_size(size, k, f"k={full.k}", len(order))
    # Start with k rows that the full model gets right, and with a value in every column:
    # a text column with nothing but gaps would pass for numbers.
    typical = np.argsort(target != wanted, kind="stable")
    kept = list(
        typical[np.union1d(range(k), pd.notna(full.training_.rows[typical]).argmax(axis=0))]
    )
    reach = k + 10  # how many of a row's neighbors are candidates
    ends = _range_holders(full)
    while len(kept) < room:
        with warnings.catch_warnings(action="ignore", category=EmptyWindowWarning):
            so_far = clone(model).fit(*_take(table, target, kept)).predict(table)
        # Growing by a tenth at a time, not by one row, takes dozens of rounds instead of thousands.
        wrong = np.flatnonzero(so_far != wanted)[: 1 + len(kept) // 10]
        if len(wrong) == 0:
            break
        _, near = full.kneighbors(table.take(wrong, axis=0), min(reach, len(order)))
        unused = ~np.isin(near, kept)
        if len(ends) and not unused[:, :k].any(axis=1).all():
            # A row is wrong with all its neighbors kept, so the subset's ranges must be off.
            kept, ends = [*kept, *np.setdiff1d(ends, kept)], ends[:0]
            continue
        # Add the nearest unused row of the wanted class. At k = 1 that is the wrong row itself.
        helpful = unused * (1 + (target[near] == wanted[wrong, None]))
        added = near[np.arange(len(near)), helpful.argmax(axis=1)][unused.any(axis=1)]
        kept += dict.fromkeys(added)
        if len(added) < len(wrong):
            reach *= 2
    return np.sort(order[kept[:room]])


def merge(model: KNNClassifier, X: Any, y: Any, size: int) -> tuple[pd.DataFrame, pd.Series]:
    """Average close rows of one class until `size` prototypes are left. Return their X and y.

    Closeness is the straight line, after the model's scaling and feature weights.
    """
    _refuse_distances(model)
    full = _fitted(model, *_take(X, y, seeded_order(X, y, seed=0)))
    metric, columns = full.points_.metric, full.training_.columns
    rows, classes, names = full.training_.rows, full.training_.targets, columns.names
    unfit = pd.isna(rows).any(axis=0)
    unfit[list(columns.codes)] = True
    if unfit.any():
        raise ValueError(
            f"Column {names[unfit.argmax()]!r} holds categories or gaps, which have no average. "
            "Drop it, or use condense or edit, which keep whole rows."
        )
    size = _checked_size(size, len(full.classes_), "one prototype per class", len(rows))
    sums, counts = rows, np.ones(len(rows))
    while len(sums) > size:
        places = metric.place(sums / counts[:, None]) * metric.stretch
        pairs = _cheapest_pairs(places, counts, classes)[
            : min(len(sums) - size, len(sums) // 4 + 1)
        ]
        links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(sums), len(sums)))
        _, group = connected_components(links, directed=False)
        add_up = coo_array((np.ones(len(group)), (group, np.arange(len(group))))).tocsr()
        sums, counts = add_up @ sums, add_up @ counts
        classes = classes[np.unique(group, return_index=True)[1]]
    means = pd.DataFrame(sums / counts[:, None], columns=names)
    return means, pd.Series(full.classes_[classes], name=getattr(y, "name", None))


class Reduced(ClassifierMixin, BaseEstimator):
    """A classifier that reduces its training rows in `fit`, and so inside every fold.

    model
        The `KNNClassifier` that predicts from what is left. None means 1-NN.
    method
        "condense", "edit", "edit+condense", "merge", or "sample" for rows drawn at random.
    size
        The most rows to store. "edit" samples from the rows that it keeps. None sets no limit.
    edit_k
        How many neighbors judge a row in editing.

    After `fit`, `X_` and `y_` hold what is stored, and `model_` predicts from it.
    """

    def __init__(
        self,
        model: KNNClassifier | None = None,
        method: str = "condense",
        size: int | None = None,
        *,
        edit_k: int = 5,
        seed: int = 0,
    ) -> None:
        self.model, self.method, self.size = model, method, size
        self.edit_k, self.seed = edit_k, seed

    def fit(self, X: Any, y: Any) -> Self:
        """Reduce the rows, and store what is left."""
        if self.method not in METHODS:
            raise ValueError(f"method={self.method!r} is not allowed. Use one of {METHODS}.")
        model = KNNClassifier(k=1) if self.model is None else self.model
        _refuse_distances(model)
        full = _fitted(model, X, y)
        size = _checked_size(self.size, full.k or 1, f"k={full.k}", full.points_.row_count)
        if self.method == "merge":
            self.X_, self.y_ = merge(model, X, y, size)
            self.model_ = _with_same_metric(full, self.X_, self.y_)
        else:
            self.X_, self.y_ = self._subset(model, X, y, size)
            self.model_ = clone(model).fit(self.X_, self.y_)
        self.classes_, self.n_features_in_ = full.classes_, full.n_features_in_
        return self

    def predict(self, X: Any) -> Array:
        """Predict the class of each row of X."""
        check_is_fitted(self)
        return self.model_.predict(X)

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the vote. A class with no row left gets 0."""
        check_is_fitted(self)
        return self.model_.predict_proba(X) @ (self.model_.classes_[:, None] == self.classes_)

    def _subset(self, model: KNNClassifier, X: Any, y: Any, size: int) -> tuple[Any, Array]:
        if self.method.startswith("edit"):
            kept = edit(clone(model).set_params(k=self.edit_k), X, y)
            if len(kept) < (model.k or 1):
                raise ValueError(
                    f"Editing left {len(kept)} rows, too few for k={model.k}. "
                    "Try another edit_k, or another method."
                )
            X, y = _take(X, y, kept)
        if self.method.endswith("condense"):
            return _take(X, y, condense(model, X, y, size, seed=self.seed))
        return _take(X, y, np.sort(seeded_order(X, y, self.seed)[:size]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if self.method != "merge":
            tags.input_tags = get_tags(self.model or KNNClassifier()).input_tags
            tags.input_tags.sparse = False
        return tags


def _range_holders(full: KNNClassifier) -> Array:
    """The positions of the rows with a column's lowest or highest number, if the metric scales."""
    scale = full.points_.metric.scale
    return scale.extremes(full.training_.rows) if scale.kind else np.array([], dtype=int)


def _cheapest_pairs(places: Array, counts: Array, classes: Array) -> Array:
    """Pair each prototype with its nearest classmate, and sort the pairs by Ward's cost."""
    partner = np.arange(len(places))
    for label in np.flatnonzero(np.bincount(classes) > 1):
        members = np.flatnonzero(classes == label)
        classmates = KNNClassifier(2, metric="euclidean").fit(places[members], classes[members])
        first, second = members[classmates.kneighbors(places[members])[1]].T
        partner[members] = np.where(first == members, second, first)
    own = np.arange(len(places))
    a = np.flatnonzero((partner[partner] != own) | (own < partner))  # a mutual pair counts once
    b = partner[a]
    # How much the squared distances from rows to their prototypes would grow.
    cost = ((places[a] - places[b]) ** 2).sum(axis=1) / (1 / counts[a] + 1 / counts[b])
    return np.column_stack([a, b])[np.argsort(cost, kind="stable")]


def _with_same_metric(full: KNNClassifier, X: Any, y: Any) -> KNNClassifier:
    """Fit on averages, but keep the ranges of the real rows: averaging shrinks them unevenly."""
    model = clone(full)
    return model.store(model.read_training(X, y), metric=full.points_.metric)


def _fitted(model: KNNClassifier, X: Any, y: Any) -> KNNClassifier:
    if not isinstance(model, KNNClassifier):
        raise ValueError(
            f"Rows are reduced class by class, which needs a KNNClassifier, not {model!r}."
        )
    return clone(model).fit(X, y)


def _refuse_distances(model: Any) -> None:
    if isinstance(model, KNNClassifier) and get_tags(model).input_tags.pairwise:
        raise ValueError(
            "Keeping fewer rows needs the rows themselves, not a table of their distances. "
            "Pass the features, and your distance function as the metric."
        )


def _take(X: Any, y: Any, positions: Any) -> tuple[Any, Array]:
    table = as_table(X)
    return table.take(positions, axis=0), as_target(y, len(table))[positions]


def _checked_size(size: Any, least: int, reason: str, row_count: int) -> int:
    if size is None:
        return row_count
    if not isinstance(size, Integral) or int(size) < least:
        raise ValueError(f"size={size!r} must be a whole number, at least {least} for {reason}.")
    return min(int(size), row_count)
