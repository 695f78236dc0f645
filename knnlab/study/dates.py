"""Find the columns that hold dates, and put the rows in order of time."""

import time
import warnings
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from knnlab.study.signs import FEW_VALUES, holds_numbers, holds_whole_numbers

YEAR_FIRST = r"^((?:1[89]|20)\d\d)\D{1,2}(\d\d?)(?:\D{1,2}(\d\d?))?\D?$"  # 2024 Q3, 2024-W07
# What pandas does not guess. A space stands for any punctuation, and Q3 sorts like March.
DAYS = ["%m %d ", "%d %m ", "%d %b ", "%b %d ", "%d %B ", "%B %d ", "%d%b"]
CLOCKS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
FORMATS = [day + year + clock for day in DAYS for year in ("%y", "%Y") for clock in CLOCKS]
FORMATS += ["%b %y", "%b %Y", "%B %y", "%B %Y", "%m %Y", "Q%m %Y"]


def as_dates(column: pd.Series) -> pd.Series | None:
    """Values that sort like the column's dates. None if it holds something else."""
    if column.dtype.kind == "M":
        return column
    if holds_numbers(column):  # such as 20240301
        if not (column.between(1900_00_00, 2100_00_00).any() and holds_whole_numbers(column)):
            return None
        dates = _parse(column.map("{:.0f}".format, na_action="ignore"), "%Y%m%d")
        return dates if dates.count() == column.count() else None
    examples = pd.Series(column.dropna().unique()[:200]).astype(str)
    if examples.str.isdecimal().any() or not examples.str.contains(r"\d\d").mean() >= 0.9:
        return None
    if examples.str.match(YEAR_FIRST).all():
        year, part, day = column.astype(str).str.extract(YEAR_FIRST).astype(float).to_numpy().T
        return pd.Series(10_000 * year + 100 * part + np.nan_to_num(day), column.index)
    formats = [f for f in _formats(examples) if _read(examples, f).notna().mean() >= 0.9]
    readings = [_read(column.dropna().astype(str), f).reindex(column.index) for f in formats]
    # 03/04 is March or April. The right reading has fewer jumps from one row to the next.
    return min(readings, key=lambda d: (d.isna().sum(), d.diff().abs().dt.days.sum()), default=None)


def _formats(examples: pd.Series) -> list[str]:
    """ISO 8601, and the formats that fit the first or the last of the other examples."""
    others = examples[_parse(examples, "ISO8601").isna()]
    ends = pd.concat([others.head(1), others.tail(1)])
    with warnings.catch_warnings(action="ignore"):
        guessed = [
            guess_datetime_format(end, dayfirst=day) for end in ends for day in (False, True)
        ]
    spaced = _spaced(ends).tolist()
    fitting = [f for f in FORMATS if any(_fits(end, f) for end in spaced)]
    return [f for f in dict.fromkeys(["ISO8601", *guessed, *fitting]) if f]


def _fits(text: str, form: str) -> bool:
    try:
        return bool(time.strptime(text, form))
    except ValueError:
        return False


def _spaced(texts: pd.Series) -> pd.Series:
    return texts.str.replace(r"[-/., ]+", " ", regex=True)


def _parse(texts: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(texts, format=form, errors="coerce", utc=True).dt.as_unit("us")


def _read(texts: pd.Series, form: str) -> pd.Series:
    """2024-03-01 has only one meaning, so it may stand among dates of any format."""
    dates = _parse(_spaced(texts) if form in FORMATS else texts, form)
    if "%y" in form:  # 68 is read as 2068 and 69 as 1969, which tears a series apart.
        ordered = dates.sort_values()
        late = ordered[(ordered.diff().dt.days > 50 * 365).cummax()].index
        dates = dates.mask(dates.index.isin(late), dates - pd.DateOffset(years=100))
    return dates.fillna(_parse(texts[dates.isna()], "ISO8601"))


def times(rows: pd.DataFrame, names: list[Any]) -> pd.Series:
    """Numbers that put the rows in order of time. Several columns are a year, a month and so on."""
    ranks = []
    for name in names:
        values = rows[name] if holds_numbers(rows[name]) else as_dates(rows[name])
        if values is None:
            raise ValueError(
                f"'{name}' holds neither numbers nor dates in one format, so it cannot put the "
                "rows in order. Write dates as 2024-03-01, or split by another column."
            )
        ranks.append(values.rank())
    return ranks[0] if len(ranks) == 1 else ranks[0].groupby(ranks).ngroup().rank()


def date_columns(rows: pd.DataFrame) -> list[Any]:
    """First the one that most likely tells when each row was gathered: one that is in order."""
    found = {}
    for name, column in rows.items():
        when = as_dates(column)
        if when is not None and when.nunique() >= FEW_VALUES and when.isna().mean() <= 0.5:
            steps = when.rank().diff().dropna()
            is_in_order = max((steps >= 0).mean(), (steps <= 0).mean()) > 0.95
            found[name] = is_in_order, when.nunique()
    return sorted(found, key=found.__getitem__, reverse=True)
