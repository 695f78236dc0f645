"""Choose k, the metric and the weighting by cross-validation on the training rows."""

import warnings
from collections.abc import Callable
from itertools import product
from typing import Any

import pandas as pd

from knnlab.cv import cross_validate
from knnlab.predictors import KNNClassifier, KNNRegressor
from knnlab.study.column_search import search_weights
from knnlab.study.kinds import CATEGORY
from knnlab.study.plan import Plan
from knnlab.study.splitting import SEED

Progress = Callable[[float, str], None]  # the share that is done, and what is going on

KS = (1, 3, 5, 7, 11, 15, 25, 45)
NEIGHBOR_WEIGHTS = ("uniform", "inverse")
MOST_ROWS = 5000
ROWS_FOR_WEIGHTS, KS_FOR_WEIGHTS = 1000, (5, 15)
CLEAR_GAIN = 0.85  # times the error


def model_for(plan: Plan, **settings: Any) -> KNNClassifier | KNNRegressor:
    return (KNNClassifier if plan.has_classes else KNNRegressor)(**settings)


def rows_to_search(plan: Plan) -> pd.DataFrame:
    """The work grows as rows² × columns, so a large table is searched on a sample."""
    most = max(1000, int(round(MOST_ROWS * min(1, 20 / len(plan.features)) ** 0.5, -2)))
    return plan.train if len(plan.train) <= most else plan.train.sample(most, random_state=SEED)


def try_settings(plan: Plan, rows: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    """Each setting's mean validation error, best first. Among equals, the plainest is first."""
    metrics, feature_weights = ["mixed", "overlap"], list[Any]([None])
    if plan.has_classes:
        feature_weights.append("gain_ratio")
        if any(plan.kinds[name] == CATEGORY for name in plan.features):
            metrics.append("mvdm")
    candidates = list(product(metrics, feature_weights, NEIGHBOR_WEIGHTS))
    tried = []
    for done, candidate in enumerate(candidates):
        progress(done / (len(candidates) + 1), f"Trying settings on {len(rows):,} rows")
        tried += _try(plan, rows, *candidate)

    progress(len(candidates) / (len(candidates) + 1), "Weighing the columns")
    if len(plan.features) > 1:
        for_squares = _column_weights(plan, rows)
        for_sizes = {name: float(f"{weight**0.5:.2g}") for name, weight in for_squares.items()}
        weighed = []
        for metric, own in [("mixed", for_squares), ("overlap", for_sizes)]:
            for weights in NEIGHBOR_WEIGHTS:
                weighed += _try(plan, rows, metric, own, weights)
        # Those weights were fitted to these very rows, so a small gain would be luck.
        if _lowest_error(weighed) < CLEAR_GAIN * _lowest_error(tried):
            tried += weighed

    table = pd.DataFrame(tried, dtype=object).astype({"error": float})
    # Rounding noise must not decide between equals.
    order = table["error"].map(lambda error: float(f"{error:.10g}")).argsort(kind="stable")
    return table.iloc[order].reset_index(drop=True)


def _lowest_error(tried: list[dict[str, Any]]) -> float:
    return min(each["error"] for each in tried)


def _column_weights(plan: Plan, rows: pd.DataFrame) -> dict[Any, float]:
    """This takes dozens of trials, so each uses fewer rows and values of k."""
    if len(rows) > ROWS_FOR_WEIGHTS:
        rows = rows.sample(ROWS_FOR_WEIGHTS, random_state=SEED)

    def error_with(weights: Any) -> float:
        return _lowest_error(_try(plan, rows, "mixed", weights, "inverse", KS_FOR_WEIGHTS))

    return search_weights(rows[plan.features], rows[plan.target], plan.has_classes, error_with)


def _try(
    plan: Plan, rows: pd.DataFrame, metric: str, feature_weights: Any, weights: str, ks: Any = KS
) -> list[dict[str, Any]]:
    """The settings, with their mean validation error, for each k that the rows allow."""
    cv = plan.splitter.folds(rows.index)
    fewest = len(rows) if isinstance(cv, int) else min(len(train) for train, _ in cv)
    ks = [k for k in ks if k <= min(len(rows) / 2, fewest)] or [1]
    settings = {"metric": metric, "feature_weights": feature_weights, "weights": weights}
    X, y = rows[plan.features], rows[plan.target]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # among the findings
        folds = cross_validate(model_for(plan, **settings), X, y, cv=cv, k=ks)
    errors = folds.groupby("k")["error"].mean()
    return [{"k": k, **settings, "error": error} for k, error in errors.items()]
