"""Refuse settings that have no right answer, and say what to use instead."""

import inspect
from collections.abc import Callable, Collection
from functools import partial, wraps
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from knnlab.core.column_weights import gain_formula
from knnlab.core.columns import Columns
from knnlab.core.metric import Metric
from knnlab.core.named_metrics import METRICS, OwnFunction, kind_of_metric
from knnlab.core.scale import SCALES
from knnlab.core.weighting import BANDWIDTHS, FORMULAS

LEARNED_IN_FIT = ("metric", "p", "scale", "feature_weights")
KEYWORDS = ("k", *LEARNED_IN_FIT, "k_counts", "weights", "bandwidth", "degree")
# For those who come from scikit-learn.
OUR_WAYS = {
    "n_neighbors": "Here it is called k, as in KNNClassifier(k=3).",
    "radius": 'For all rows within a radius, use k=None, weights="rectangular", bandwidth=radius.',
    "algorithm": "The model chooses its own index, and every index gives the same answers.",
    "leaf_size": "The model chooses its own index, and every index gives the same answers.",
    "n_jobs": "A large prediction uses several threads by itself.",
    "return_distance": "kneighbors always gives both. For the rows alone, take its [1].",
    "sample_weight": "Every row has one vote. To give a row more, repeat it in X and y.",
    "scoring": "cross_validate always gives the share misclassified, or the mean squared error.",
    "metric_params": "Pass a function of two rows as the metric, or use p and feature_weights.",
}


def unknown_keyword(name: str, keywords: list[str]) -> str:
    """The message for a keyword that the model does not have."""
    advice = OUR_WAYS.get(name, f"Use one of {', '.join(keywords)}.")
    return f"There is no keyword {name!r}. {advice}"


def explains_unknown_keywords(method: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a method. It cannot take `**others` itself, as scikit-learn reads its signature."""
    keywords = list(inspect.signature(method).parameters)[1:]

    @wraps(method)
    def checked(self: Any, *values: Any, **settings: Any) -> Any:
        for name in settings:
            if name not in keywords:
                raise TypeError(unknown_keyword(name, keywords))
        return method(self, *values, **settings)

    return checked


def check_settings(settings: dict[str, Any], columns: Columns, has_classes: bool) -> None:
    """Check a model's keywords against each other, and against the columns to be measured."""
    metric, weights, bandwidth = (settings[name] for name in ("metric", "weights", "bandwidth"))
    kind = kind_of_metric(metric)
    if kind is OwnFunction:
        _takes_arguments("metric", metric, 2, "two rows")
    if not callable(weights):
        hint = ". scikit-learn's 'distance' is 'inverse' here" if str(weights) == "distance" else ""
        _one_of("weights", weights, FORMULAS, f", or a function of distances{hint}")
    elif weights not in FORMULAS.values():
        _takes_arguments("weights", weights, 1, "the distances")
    if not (_is_positive(bandwidth) and bandwidth < float("inf")):
        _one_of("bandwidth", bandwidth, BANDWIDTHS, ", or a finite number above 0")
    _one_of("scale", settings["scale"], SCALES)
    _one_of("k_counts", settings["k_counts"], ["rows", "distances"])
    _one_of("degree", settings.get("degree", 0), [0, 1])
    if not _is_positive(p := settings["p"]):
        raise ValueError(f"p={p!r} is not a power. Use a number above 0, such as 1 or 2.")
    if kind.needs_classes and not has_classes:
        raise ValueError(
            f'metric="{kind.name}" compares class probabilities, and regression has no classes. '
            'Use "mixed" or "overlap".'
        )
    for name in {"scale", "feature_weights"} - kind.uses:
        if settings[name] is not None:
            raise ValueError(
                f"{name} cannot reach inside the metric ({kind.name}). "
                f"Apply it to the features yourself, and leave {name}=None."
            )
    if settings.get("degree") and (columns.is_sparse or "numbers" not in kind.takes):
        raise ValueError(
            "degree=1 fits a line through dense numeric columns, and cannot use sparse rows, "
            "text or distances. Use degree=0."
        )
    if columns.is_sparse:
        _check_sparse(kind, settings)
    _check_columns(kind, columns)


def refuse_stale_metric(settings: dict[str, Any], fitted: dict[str, Any]) -> None:
    """`fit` has learned the metric, so a later change to it would silently do nothing."""
    for name in LEARNED_IN_FIT:
        now, then = settings[name], fitted[name]
        is_equal = now.equals if isinstance(now, pd.Series) else partial(np.array_equal, now)
        if not (now is then or is_equal(then)):
            raise ValueError(
                f"{name} is now {now!r}, but the model was fitted with {then!r}. "
                "Call model.fit(X, y) again."
            )


def checked_k(k: Any, row_count: int, name: str = "k") -> int:
    """Return k as a count, where None stands for every row."""
    if k is None:
        return row_count
    if not (isinstance(k, Integral) and _is_positive(k)):
        raise ValueError(f"{name}={k!r} is not a count. Use a whole number from 1 up, or None.")
    if int(k) > row_count:
        raise ValueError(
            f"{name}={k} is more than the number of training rows (n_samples={row_count}). "
            f"Use {name}={row_count} or less, or None for every row."
        )
    return int(k)


def _check_sparse(kind: type[Metric], settings: dict[str, Any]) -> None:
    if "sparse" not in kind.takes:
        names = ", ".join(repr(other.name) for other in METRICS if "sparse" in other.takes)
        raise ValueError(
            f"X is a sparse matrix, which the metric ({kind.name}) cannot measure. "
            f"Use one of {names}, or pass X.toarray()."
        )
    if settings["scale"] is not None or gain_formula(settings["feature_weights"]):
        raise ValueError(
            "A scale or a gain cannot be learned from sparse rows. Leave scale=None and give "
            "feature_weights as numbers; scikit-learn's MaxAbsScaler keeps rows sparse."
        )


def _check_columns(kind: type[Metric], columns: Columns) -> None:
    if not kind.takes & {"categories", "text"} and columns.categorical.any():
        raise ValueError(
            f"Column {columns.names[columns.categorical.argmax()]!r} holds categories, but "
            f'metric="{kind.name}" needs numbers. Use metric="mixed", or drop the column.'
        )
    for j, name in enumerate(columns.names if kind.takes == {"text"} else []):
        if infer_dtype(list(columns.codes.get(j, []))) != "string":
            raise ValueError(
                f'Column {name!r} does not hold text, which metric="{kind.name}" needs. '
                "Convert it with .astype(str), or drop it."
            )


def _takes_arguments(name: str, function: Callable[..., Any], count: int, what: str) -> None:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError as error:
        raise ValueError(
            f"Your {name} function is given only {what}, and cannot be called so ({error}). "
            "Give its other arguments default values, or wrap it in a lambda."
        ) from None
    except ValueError:
        pass  # a compiled function may not say what it takes


def _is_positive(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and float(value) > 0


def _one_of(name: str, value: Any, choices: Collection[Any], otherwise: str = "") -> None:
    if not (isinstance(value, str | Integral | None) and value in choices):
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name}={value!r} is not allowed. Use one of {listed}{otherwise}.")
