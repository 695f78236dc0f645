"""A float32 holds 36.6 as 36.599998. Read it as 36.6 again, so that equal distances stay equal."""

import numpy as np

from knnlab.core.table import Array

DIGITS = 7  # that a float32 can hold
FIRST_LOOK = 50  # rows


def restore_decimals(numbers: Array) -> Array:
    """Widen float32 numbers to float64. Each becomes the decimal that it stands for, if any."""
    rounded = _rounded(numbers)
    return np.where(rounded.astype(np.float32) == numbers, rounded, numbers)


def holds_decimals(numbers: Array) -> Array:
    """Mark the columns of a float32 table in which every number stands for a short decimal.

    Other columns were computed, as embeddings are. They have no decimals to restore.
    """
    marks = _all_are_decimals(numbers[:FIRST_LOOK])  # this rules out most computed columns
    marks[marks] = _all_are_decimals(numbers[:, marks])
    return marks


def _all_are_decimals(numbers: Array) -> Array:
    is_decimal = _rounded(numbers).astype(np.float32) == numbers
    return (is_decimal | np.isnan(numbers)).all(axis=0)


def _rounded(numbers: Array) -> Array:
    """Round to `DIGITS` significant digits, but never to less than a whole number."""
    sizes = np.fmax(np.abs(numbers), 1e-15)  # the logarithm needs more than 0
    decimal_places = np.maximum(DIGITS - 1 - np.floor(np.log10(sizes)), 0)
    shift = (10.0 ** np.arange(24)).take(decimal_places.astype(int))
    return np.rint(numbers * shift) / shift
