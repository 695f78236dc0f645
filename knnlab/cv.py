"""Cross-validation: measure the error on rows that the model has not seen.

The neighbors for the largest k include those for every smaller k, so one search serves them all.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.model_selection import LeaveOneOut
from sklearn.utils import get_tags

from knnlab import each_k
from knnlab.core.column_weights import gain_formula
from knnlab.core.folds import Fold, list_folds
from knnlab.core.table import Array, as_table, as_target, is_list_of_texts
from knnlab.core.training import Training
from knnlab.core.weighting import warn_of_empty_windows
from knnlab.model import NeighborModel
from knnlab.predictors import is_unchanged


def cross_validate(
    model: Any, X: Any, y: Any, cv: Any = 10, *, groups: Any = None, **grid: Any
) -> pd.DataFrame:
    """Return the error of each setting in each fold.

    Each further keyword lists values to try, as in `k=range(1, 51)`. The error is the share
    misclassified, or the mean squared error. `cv` is a number of folds, "loo" for leave-one-out,
    a scikit-learn splitter, or a list of (training, validation) positions. Rows with the same
    value in `groups` stay on one side of every fold.
    """
    table: Any = pd.Series(X) if is_list_of_texts(X) else as_table(X, allow_sparse=True)
    target = as_target(y, table.shape[0])
    folds = list_folds(cv, table, target, is_classifier(model), groups)
    choices = {name: _values(name, values) for name, values in grid.items()}
    is_ours = is_unchanged(model)
    looped = [name for name in choices if not (is_ours and name == "k")]
    errors: list[Any] = []
    windows = np.zeros(2, dtype=int)  # empty windows, and queries
    for values in product(*(choices[name] for name in looped)):
        candidate = clone(model).set_params(**dict(zip(looped, values, strict=True)))
        if is_ours:
            trial = _Trial(candidate, table, target, choices.get("k", [model.k]))
            errors.append(trial.leave_one_out() if folds is None else [*map(trial.errors, folds)])
            windows += trial.empty_windows, trial.queries
        else:
            pairs = folds or LeaveOneOut().split(target)
            errors.append([[_other_models_error(candidate, table, target, fold)] for fold in pairs])
    warn_of_empty_windows(*windows)
    return _tidy_table(np.array(errors), choices, looped)


def error_of(predicted: Array, actual: Array, classes: bool) -> Array:
    """The share misclassified, or the mean squared error, along the last axis."""
    return np.mean(predicted != actual if classes else (predicted - actual) ** 2, axis=-1)


class _Trial:
    """One of our models, in every fold and for every k. The table is read only once."""

    def __init__(self, model: NeighborModel, X: Any, y: Array, ks: list[Any]) -> None:
        self.model, self.ks = model.set_params(k=1), ks
        self.whole: Training = model.read_training(X, y)
        self.is_pairwise = get_tags(model).input_tags.pairwise
        self.empty_windows = self.queries = 0
        if self.is_pairwise:
            model.store(self.whole)  # refuses a table that is not square

    def errors(self, fold: Fold) -> Array:
        """The error for each k. Ranges, weights and tables are learned from the training side."""
        train, test = fold
        training, rows = self.whole.take(train), self.whole.rows[test]
        if self.is_pairwise:
            training, rows = replace(training, rows=training.rows[:, train]), rows[:, train]
        metric = self.model.store(training).points_.metric
        predicted = self._predict(metric.place(rows))
        return error_of(predicted, self.whole.targets[test], is_classifier(self.model))

    def leave_one_out(self) -> Array:
        """One model serves for all the rows whose absence would not change what it learns."""
        whole, metric = self.whole, self.model.store(self.whole).points_.metric
        every = np.arange(len(whole.targets))
        if len(every) < 2:
            raise ValueError("Leave-one-out needs at least 2 rows, and X has 1.")
        needs_a_fit = metric.rests_on(whole.rows)
        needs_a_fit |= gain_formula(self.model.feature_weights) is not None
        errors = np.empty((len(every), len(self.ks)))
        rest = every[~needs_a_fit]
        if len(rest):
            predicted = self._predict(metric.place(whole.rows[rest]), left_out=rest)
            actual = whole.targets[rest]
            has_classes = is_classifier(self.model)
            errors[rest] = error_of(predicted.T[..., None], actual[:, None, None], has_classes)
        for row in every[needs_a_fit]:
            errors[row] = self.errors((np.delete(every, row), every[[row]]))
        return errors

    def _predict(self, queries: Array, left_out: Array | None = None) -> Array:
        self.empty_windows += self.model.count_empty_windows(queries, left_out)
        self.queries += queries.shape[0]
        return each_k.predict(self.model, queries, self.ks, left_out)


def _other_models_error(model: Any, X: Any, y: Array, fold: Fold) -> Array:
    sides = [getattr(X, "iloc", X)[positions] for positions in fold]
    if hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.pairwise:
        sides = [getattr(side, "iloc", side)[:, fold[0]] for side in sides]
    predicted = clone(model).fit(sides[0], y[fold[0]]).predict(sides[1])
    return error_of(predicted, y[fold[1]], is_classifier(model))


def _values(name: str, given: Any) -> list[Any]:
    single = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
    values = [given] if single else list(given)
    if not values:
        raise ValueError(f"{name} lists no values to try. Give at least one, or leave it out.")
    return values


def _tidy_table(errors: Array, choices: dict[str, list[Any]], looped: list[str]) -> pd.DataFrame:
    """A row per setting and fold, from errors indexed by the looped settings, the fold and k."""
    order = looped + [name for name in choices if name not in looped]
    cube = errors.swapaxes(1, 2).reshape(*(len(choices[name]) for name in order), -1)
    cube = cube.transpose(*(order.index(name) for name in choices), -1)
    *picks, fold = np.indices(cube.shape).reshape(cube.ndim, -1)
    settings = {}
    for (name, values), pick in zip(choices.items(), picks, strict=True):
        # pandas would turn None, which is a setting like any other, into a gap.
        column = pd.Series(values, dtype=object if any(value is None for value in values) else None)
        settings[name] = column.take(pick).reset_index(drop=True)
    return pd.DataFrame({**settings, "fold": fold, "error": cube.ravel()})
