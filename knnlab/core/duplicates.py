"""Identical rows need measuring only once."""

import numpy as np
import pandas as pd

from knnlab.core.table import Array

FEWEST_ROWS = 1000  # in a smaller table, looking for repeats takes longer than it saves
MOSTLY_DISTINCT = 0.9  # if this share of the rows would remain, merging is not worth a copy
SAMPLED_COLUMNS = 4


def distinct_rows(rows: Array, classes: Array | None = None) -> tuple[Array, Array]:
    """The position where each distinct row first occurs, and for each row which of those it is.

    Rows of different classes count as distinct. Merging only saves time, so wherever it would
    not pay, every row is reported as distinct.
    """
    every = np.arange(rows.shape[0])
    is_plain_array = isinstance(rows, np.ndarray) and rows.dtype == float
    if not is_plain_array or len(rows) < FEWEST_ROWS:
        return every, every

    # In most tables a few columns tell the rows apart, and the others need not be read.
    step = 1 + rows.shape[1] // SAMPLED_COLUMNS
    if len(pd.unique(_fingerprints(rows[:, ::step]))) > MOSTLY_DISTINCT * len(rows):
        return every, every

    if classes is not None:
        rows = np.column_stack([rows, classes])
    fingerprints = pd.Series(_fingerprints(rows))
    first = np.flatnonzero(~fingerprints.duplicated())
    which, _ = pd.factorize(fingerprints)
    if len(first) > MOSTLY_DISTINCT * len(rows):
        return every, every
    if not np.array_equal(_bits(rows)[first[which]], _bits(rows)):
        return every, every  # two different rows had one fingerprint, which hardly ever happens
    return first, which


def _bits(rows: Array) -> Array:
    """Each number's 64 bits as a whole number. Compared in this form, NaN equals NaN."""
    return rows.view(np.uint64)


def _fingerprints(rows: Array) -> Array:
    """A hash: one whole number for each row, which is the same for identical rows."""
    bits = _bits(rows)
    mixed = bits ^ (bits >> 32)  # round numbers differ only in their high bits
    factors = np.random.default_rng(0).integers(2**64, size=rows.shape[1], dtype=np.uint64)
    return np.einsum("ij,j->i", mixed, factors | 1)  # an odd factor loses no bit
