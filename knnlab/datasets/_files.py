"""Where the bundled files are, and the shape in which data is handed out."""

from pathlib import Path

import pandas as pd

DATA = Path(__file__).parent / "data"

Dataset = tuple[pd.DataFrame, pd.Series]


def split_target(table: pd.DataFrame) -> Dataset:
    """Split a table whose last column is the target into `X` and `y`."""
    return table.iloc[:, :-1].copy(), table.iloc[:, -1].copy()
