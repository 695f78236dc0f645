"""Check the form of a user's table, and turn the target into numbers."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype
from scipy.sparse import csr_array, issparse
from sklearn.utils import column_or_1d

Array = NDArray[Any]
Table: TypeAlias = pd.DataFrame | Array

NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
CATEGORIES = {"string", "bytes", "boolean", "categorical"}
CURVES = (
    " If the rows are curves of different lengths, measure them with "
    'sequences.warping_distances, and use metric="precomputed".'
)


def as_table(X: Any, *, allow_sparse: bool = False) -> Table:
    """Return X as a two-dimensional array if it is one of numbers, and as a DataFrame if not."""
    if issparse(X) and not allow_sparse:
        raise ValueError("X is a sparse matrix, which this cannot use. Pass X.toarray() instead.")
    if isinstance(X, list | tuple) and X and isinstance(X[0], dict | pd.Series):
        X = pd.DataFrame(list(X))
    if not isinstance(X, pd.DataFrame):
        names = getattr(X, "columns", None)
        _refuse_unequal_rows(X)
        if isinstance(X, list | tuple):
            X = _from_rows(X)
        X = csr_array(X) if issparse(X) else np.asarray(X)
        if X.ndim != 2:
            raise ValueError(
                f"X must be a table whose rows are equally long, but its shape is {X.shape}. "
                "Reshape your data: one row is [row] or X.iloc[[0]], one column is X[[name]]."
            )
        if not issparse(X) and (X.dtype.kind not in "iuf" or names is not None):
            X = pd.DataFrame(X, columns=names).infer_objects()
    if X.shape[0] == 0:
        raise ValueError("X has no rows. Pass at least one.")
    if X.shape[1] == 0:
        raise ValueError(f"X has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required.")
    if isinstance(X, pd.DataFrame) and X.columns.has_duplicates:
        name = X.columns[X.columns.duplicated()][0]
        raise ValueError(f"More than one column is called {name!r}. Give each its own name.")
    return X


def is_list_of_texts(X: Any) -> bool:
    """Whether X is a single column of text, given without a table around it."""
    if not isinstance(X, list | tuple) and getattr(X, "ndim", None) != 1:
        return False
    return infer_dtype(np.asarray(X, dtype=object) if hasattr(X, "dtype") else list(X)) == "string"


def _refuse_unequal_rows(X: Any) -> None:
    is_list_of_objects = getattr(X, "ndim", None) == 1 and X.dtype == object
    if isinstance(X, list | tuple) or is_list_of_objects:
        lengths = {len(row) for row in X if isinstance(row, list | tuple | np.ndarray)}
        if len(lengths) > 1:
            raise ValueError(
                f"The rows of X must be equally long, but they have from {min(lengths)} to "
                f"{max(lengths)} values. Write None where a value is missing.{CURVES}"
            )


def _from_rows(rows: Any) -> Array:
    # Left to itself, numpy would turn the row [1.5, "red"] into two strings, and True into 1.
    cells = np.array(rows, dtype=object)
    numbers = infer_dtype(cells.ravel(), skipna=False) in NUMBERS
    if not numbers:
        return cells
    natural = np.array(rows)  # float32 numbers keep their type, as `decimals.py` needs
    return natural if natural.dtype == np.float32 else cells.astype(float)


def is_categorical(column: pd.Series) -> bool:
    """Text, category and boolean columns are categorical. Other columns must hold numbers."""
    kind = infer_dtype(column, skipna=True)
    if kind in CATEGORIES:
        return True
    if kind in NUMBERS or column.isna().all():
        return False
    if kind == "complex":
        raise ValueError(f"Complex data not supported: split column {column.name!r} in two.")
    _refuse_unequal_rows(column)
    kinds = " and ".join(sorted({type(value).__name__ for value in column.dropna()}))
    raise ValueError(
        f"Column {column.name!r} holds {kinds} values, but it must be all numbers or all "
        "categories. Convert it with pd.to_numeric(...) or .astype(str), or drop it."
    )


def as_target(y: Any, row_count: int) -> Array:
    """Return y as a one-dimensional array with a value for every row."""
    if y is None:
        raise ValueError("The model requires y to be passed, but the target y is None.")
    target = np.asarray(y)
    if isinstance(y, list | tuple):
        # numpy gives a list's values one type, and so turns 1 into "1" and NaN into "nan".
        given = np.asarray(y, dtype=object)
        if infer_dtype(given.ravel(), skipna=False) in ("mixed", "mixed-integer"):
            target = given
    if target.ndim != 1:
        target = column_or_1d(target, warn=True)
    if len(target) != row_count:
        raise ValueError(f"X has {row_count} rows but y has {len(target)}. Give one target a row.")
    if (gaps := pd.isna(target)).any():
        raise ValueError(
            f"The target y is missing (NaN) in {gaps.sum()} of its rows, first at position "
            f"{gaps.argmax()}. Drop those rows from X and y."
        )
    return target


def encode_classes(target: Array) -> tuple[Array, Array]:
    """Return the sorted classes, and each row's position among them."""
    positions, found = pd.factorize(target)
    kind = infer_dtype(target)
    if kind.startswith("mixed") and kind not in NUMBERS:
        kinds = " and ".join(sorted({type(label).__name__ for label in target}))
        raise ValueError(
            f'Unknown label type: the target y mixes {kinds} values, and 1 is not the class "1". '
            "Give all labels one type, as with pd.Series(y).astype(str)."
        )
    if kind in NUMBERS and not all(float(value).is_integer() for value in found):
        raise ValueError(
            "Unknown label type: the target y holds continuous numbers, not classes. "
            "Use KNNRegressor, or y.astype(str) if each number names a class."
        )
    classes, rank = np.unique(np.asarray(found, dtype=target.dtype), return_inverse=True)
    if classes.dtype == object and kind in {"integer", "boolean"}:
        classes = np.array(classes.tolist())  # scikit-learn cannot score numbers held as objects
    return classes, rank[positions]


def encode_numbers(target: Array) -> Array:
    """Return a regression target as floats."""
    try:
        numbers = target.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The target y must be numbers ({error}). Use KNNClassifier for classes."
        ) from None
    if np.isinf(numbers).any():
        raise ValueError("The target y holds infinity. Drop those rows from X and y.")
    return numbers
