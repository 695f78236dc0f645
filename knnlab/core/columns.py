"""Turn a table into one float per cell, and a later query in the same way."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy.sparse import csr_array, issparse

from knnlab.core.decimals import holds_decimals, restore_decimals
from knnlab.core.table import CURVES, Array, Table, is_categorical

LARGEST_NUMBER = 1e150  # beyond this, a squared difference overflows
NUMBER = re.compile(r"\s*[-+]?(\d+|\d*[.,]\d+|\d+\.)([eE][-+]?\d+)?\s*")


def gaps_last(codes: Array, value_count: Array | int) -> Array:
    """Categories' codes as whole numbers. A gap gets the code after the last value's."""
    return np.fmin(codes, value_count).astype(np.intp)


class Columns:
    """What the training table's columns are called, and the values of those that hold no numbers.

    An ordered category counts as a number: its rank. So do True and False, as 1 and 0, if
    `booleans_are_numbers`.
    """

    def __init__(
        self, table: Any, owner: str = "the model", *, booleans_are_numbers: bool = False
    ) -> None:
        self.owner, self.is_sparse = owner, issparse(table)
        self.is_frame = isinstance(table, pd.DataFrame)
        self.names: Any = range(table.shape[1])  # sparse rows may have millions
        if not self.is_sparse:
            self.names = list(table.columns if self.is_frame else self.names)
        self.named = self.is_frame and self.names != list(range(len(self.names)))
        self.codes: dict[int, dict[Any, int]] = {}
        self.categorical = np.zeros(len(self.names), dtype=bool)
        for j, dtype in enumerate(table.dtypes if self.is_frame else []):
            if dtype.kind in "iuf" or not is_categorical(column := table.iloc[:, j]):
                continue
            if getattr(dtype, "ordered", False):
                values = dtype.categories.tolist()
            elif booleans_are_numbers and infer_dtype(column) == "boolean":
                continue
            else:
                # Sorted, so that the codes do not depend on the order of the rows.
                found = column.unique()
                values = sorted(found[pd.notna(found)].tolist(), key=str)
                self.categorical[j] = True
            self.codes[j] = {value: code for code, value in enumerate(values)}

        # Where the training rows keep their float32 numbers as they are, so must the queries.
        positions, numbers = _float32_columns(table)
        self.is_computed = np.zeros(1 if self.is_sparse else len(self.names), dtype=bool)
        self.is_computed[positions] = ~holds_decimals(numbers)

    def refuse_numbers_as_text(self, table: Any) -> None:
        """As categories, "8.9" would be as far from "9.0" as from "120.5", without any sign."""
        for j, codes in self.codes.items():
            values = [each.decode("latin-1") if isinstance(each, bytes) else each for each in codes]
            texts = [value for value in values if isinstance(value, str)]
            numbers = [text for text in texts if NUMBER.fullmatch(text)]
            decimals = [text for text in numbers if "." in text or "," in text]
            is_declared = decimals and table.dtypes.iloc[j] == "category"
            if decimals and not is_declared and 2 * len(numbers) >= len(texts):
                name = self.names[j]
                raise ValueError(
                    f"Column {name!r} holds numbers written as text, such as {decimals[0]!r}. "
                    "Put X in a DataFrame, and say what they mean. For numbers, use "
                    f"X[{name!r}] = pd.to_numeric(X[{name!r}]). If they have decimal commas or "
                    "gaps, load the file with knnlab.read_table instead. "
                    f'For categories, use X[{name!r}] = X[{name!r}].astype("category").'
                )

    def encode(self, table: Any, *, allow_gaps: bool, copy: bool = True) -> Array:
        """Return one float per cell: a number, a category's code, or NaN if missing or unseen."""
        table = self._in_training_order(table)
        if issparse(table) and (self.is_sparse or not self.codes):
            rows = table if self.is_sparse else table.toarray()
        elif self.codes or any(dtype.kind not in "iuf" for dtype in getattr(table, "dtypes", [])):
            frame = pd.DataFrame(table.toarray() if issparse(table) else table)
            rows = np.empty(table.shape)
            for j, (_, column) in enumerate(frame.items()):
                rows[:, j] = self._encode(j, column)
        else:
            rows = table if isinstance(table, np.ndarray) else table.to_numpy(dtype=float)
        if rows.dtype.kind == "c":
            raise ValueError("Complex data not supported: split each column in two.")
        if self.is_sparse:
            rows = self._sparse_copy(rows)
        else:
            positions, numbers = _float32_columns(rows if issparse(table) else table)
            is_typed = ~self.is_computed[positions]
            must_copy = copy or is_typed.any()
            rows = np.array(rows, dtype=float, order="C", copy=True if must_copy else None)
            if is_typed.any():
                rows[:, positions[is_typed]] = restore_decimals(numbers[:, is_typed])
        cells = rows.data if self.is_sparse else rows.ravel("K")
        # A gap or a huge number spoils the sum of squares.
        if not np.einsum("i,i", cells, cells) < LARGEST_NUMBER**2:
            self._refuse_bad_numbers(rows, cells, allow_gaps)
        return rows

    def encode_with_text(self, table: Table, *, allow_gaps: bool) -> Array:
        """As `encode`, but categories stay as they were given, whether seen before or not."""
        rows = self.encode(table, allow_gaps=True)
        if self.codes:
            rows, frame = rows.astype(object), pd.DataFrame(self._in_training_order(table))
            rows[:, list(self.codes)] = frame.iloc[:, list(self.codes)].to_numpy(object)
        if not allow_gaps and (gaps := pd.isna(rows).any(axis=0)).any():
            raise _missing_value(self.names[gaps.argmax()])
        return rows

    def decode(self, rows: Array, labels: pd.Index) -> pd.DataFrame:
        """Turn encoded training rows back into a table."""
        columns = dict(zip(self.names, rows.T, strict=True))
        for j, codes in self.codes.items() if rows.dtype != object else ():
            values = np.fromiter([*codes, None], dtype=object)
            columns[self.names[j]] = values[np.fmin(rows[:, j], len(codes)).astype(int)]
        return pd.DataFrame(columns, index=labels).infer_objects()

    def _sparse_copy(self, table: Any) -> Any:
        rows = csr_array(table, copy=True)
        if rows.dtype == np.float32 and not self.is_computed.any():
            rows.data = restore_decimals(rows.data)
        rows = rows.astype(float, copy=False)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        return rows

    def _in_training_order(self, table: Any) -> Any:
        if self.is_frame and isinstance(table, pd.DataFrame) and list(table) != self.names:
            if set(self.names) <= set(table):
                return table[self.names]
            missing = [name for name in self.names if name not in table]
            # Columns that are only numbered go by position, unless some of the names do match.
            numbered = not self.named or list(table) == list(range(table.shape[1]))
            if len(missing) < len(self.names) or not numbered:
                raise ValueError(f"The query lacks the columns {missing}. Add or rename them.")
        if table.shape[1] != len(self.names):
            raise ValueError(
                f"X has {table.shape[1]} features, but {self.owner} is expecting "
                f"{len(self.names)} features as input. Give each row all of "
                f"{self.names if self.named else 'them'}.{'' if self.named else CURVES}"
            )
        return table

    def _encode(self, j: int, column: pd.Series) -> Array:
        name = self.names[j]
        if j not in self.codes:
            is_text = column.dtype.kind not in "iufb" and is_categorical(column)
            if is_text and column.notna().any() and infer_dtype(column) != "boolean":
                raise ValueError(
                    f"Column {name!r} held numbers in training, but the query has "
                    f"{column.dropna().iloc[0]!r}. Convert it with pd.to_numeric(...)."
                )
            return column.to_numpy(dtype=float, na_value=np.nan)
        positions, values = pd.factorize(
            column if column.dtype == "category" else np.asarray(column)
        )
        codes = np.array([*map(self.codes[j].get, values.tolist()), None], dtype=float)
        if np.isnan(codes[:-1]).any():
            self._refuse_false_novelties(j, values[np.isnan(codes[:-1])].tolist(), column.dtype)
        return codes[positions]

    def _refuse_false_novelties(self, j: int, unseen: list[Any], dtype: Any) -> None:
        """To count these values as never seen would give wrong distances without a sign."""
        name, spellings = (
            self.names[j],
            dict(zip(map(str, self.codes[j]), self.codes[j], strict=True)),
        )
        for value in unseen:
            known = spellings.get(str(value).removesuffix(".0"), value)
            if type(value) is not type(known):
                raise ValueError(
                    f"Column {name!r} held {known!r} in training, but the query has {value!r}. "
                    "Give both the same type, as with .astype(str)."
                )
            if not self.categorical[j] and getattr(dtype, "ordered", False):
                raise ValueError(
                    f"{value!r} has no rank among the ordered categories that column {name!r} "
                    f"had in training, {list(self.codes[j])}. Add it to those, and fit again."
                )

    def _refuse_bad_numbers(self, rows: Any, cells: Array, allow_gaps: bool) -> None:
        def first_with(marks: Any) -> Any:
            j = rows.indices[marks(cells)].min() if self.is_sparse else marks(rows).any(0).argmax()
            return self.names[j]

        if np.fmax.reduce(np.abs(cells)) > LARGEST_NUMBER:
            raise ValueError(
                f"Column {first_with(lambda values: abs(values) > LARGEST_NUMBER)!r} holds "
                f"infinity or a number beyond {LARGEST_NUMBER:g}. Replace it, or drop its row."
            )
        if not allow_gaps and np.isnan(cells).any():
            raise _missing_value(first_with(np.isnan))


def _float32_columns(table: Any) -> tuple[Array, Array]:
    """Their positions, and their numbers. All numbers of sparse rows count as one column."""
    if isinstance(table, pd.DataFrame):
        is_float32 = [dtype.kind == "f" and dtype.itemsize == 4 for dtype in table.dtypes]
        if any(is_float32):
            numbers = table.loc[:, is_float32].to_numpy(np.float32, na_value=np.nan)
            return np.flatnonzero(is_float32), numbers
    elif table.dtype == np.float32:
        numbers = table.data[:, None] if issparse(table) else table
        return np.arange(numbers.shape[1]), numbers
    return np.arange(0), np.empty((0, 0), dtype=np.float32)


def _missing_value(name: Any) -> ValueError:
    return ValueError(
        f"Column {name!r} has a missing value (NaN) or an unknown category, which this metric "
        'cannot measure. Fill it in, drop its row, or use metric="mixed".'
    )
