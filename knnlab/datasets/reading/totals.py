"""Find rows that sum up other rows."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from knnlab.datasets.reading.rows import Row

SUM = r"(sub-?)?total[es]?|totaal|sum|\w*summe|(ins)?gesamt"
MENTIONS_SUM = re.compile(rf"\b({SUM})\b", re.IGNORECASE)
IS_SUMMARY = re.compile(rf"(grand )?({SUM}|mean|average|avg|median)\W*", re.IGNORECASE)
ROUNDING = 0.02
BEYOND_CHANCE = 8  # With this many addends, an exact sum is no accident.


def refuse_totals(frame: pd.DataFrame, rows: list[Row], keep: Collection[int]) -> None:
    """Ask about a row whose label says that it is a total, or whose numbers prove it."""
    numbers = frame.select_dtypes("number").to_numpy(float)
    texts = frame.select_dtypes(exclude="number")
    if len(rows) < 2 or not numbers.size:
        return
    gaps = texts.isna().to_numpy(bool)
    found = {i for i in (0, -1) if _is_exact_sum(numbers, i, (gaps[i] & (gaps.sum(0) == 1)).any())}
    for _, column in texts.items():
        for label in filter(IS_SUMMARY.fullmatch, map(str, {*column.head(1), *column.tail(3)})):
            at = (column == label).argmax()
            is_alone = (column == label).sum() == 1  # "Average" in several rows is a category.
            if is_alone and (MENTIONS_SUM.search(label) or _is_in_the_middle(numbers, at)):
                found.add(at)
        labels = filter(MENTIONS_SUM.search, column.dropna().unique())
        if (marked := column.isin(list(labels)).to_numpy()).any():
            adding = pd.Series(_add_up(numbers, marked), np.flatnonzero(marked))
            share = adding.groupby(column[marked].to_numpy()).transform("mean")
            found.update(adding.index[share > 0.5])
    if lines := sorted({rows[i].line for i in found if rows[i].line not in keep}):
        first = next(row for row in rows if row.line == lines[0])
        raise ValueError(
            f"Line {first} looks like a summary of other rows. Pass skip_lines={lines} to leave "
            f"out all such lines, or keep_lines={lines} if they are data."
        )


def _is_exact_sum(numbers: np.ndarray, at: int, lacks_label: bool) -> bool:
    row, others = numbers[at], np.nan_to_num(np.delete(numbers, at, axis=0))
    addends = np.count_nonzero(others, axis=0)
    sums = np.isclose(others.sum(0), row, atol=0) & (addends > 2) & (abs(row) > abs(others).max(0))
    proven = lacks_label or sums.sum() > 1 or addends[sums].sum() >= BEYOND_CHANCE
    return bool(proven and 2 * sums.sum() > np.isfinite(row).sum())


def _is_in_the_middle(numbers: np.ndarray, at: int) -> bool:
    """Whether most of a row's numbers are the mean or the median of the other rows, or of some."""
    row, others = numbers[at], pd.DataFrame(numbers).drop(index=at)
    # Another summary row may stand beside it, so try without each end of the table too.
    parts = [others, others[1:], others[:-1], others[:-2]]
    middles = [middle for part in parts for middle in (part.mean(), part.median())]
    matches = [
        np.isclose(row, middle, rtol=ROUNDING) | (row == middle.round()) for middle in middles
    ]
    return any(2 * match.sum() > np.isfinite(row).sum() for match in matches)


def _add_up(numbers: np.ndarray, marked: np.ndarray) -> list[bool]:
    """For each marked row: is it about the sum of the run above it, the run below, or all rows?"""
    runs = np.split(np.nan_to_num(numbers[~marked]), np.cumsum(~marked)[marked])
    sums = [(run.sum(axis=0), np.count_nonzero(run, axis=0)) for run in runs]
    everything = tuple(np.sum(sums, axis=0))

    def matches(row: np.ndarray, total: np.ndarray, addends: np.ndarray) -> bool:
        near = (np.isclose(row, total, rtol=ROUNDING) | (row == total.round())) & (addends > 1)
        return bool(near.any() or (addends.any() and (row == total)[np.isfinite(row)].all()))

    return [
        any(matches(row, *part) for part in (sums[i], sums[i + 1], everything))
        for i, row in enumerate(numbers[marked])
    ]
