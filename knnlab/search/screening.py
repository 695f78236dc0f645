"""A quick look for bad numbers, which spares most tables the check column by column."""

import numpy as np

from knnlab.search.blocks import in_parallel
from knnlab.table import LARGEST_NUMBER, Array

RUN = 512  # cells; numpy lets other threads work only while it loops over many runs


def are_all_ordinary(rows: Array) -> bool:
    """True only if no cell is missing, infinite or huge."""
    cells = rows.ravel("K")
    whole = len(cells) - len(cells) % RUN
    runs = cells[:whole].reshape(-1, RUN)
    sums = in_parallel(lambda part: _sum_of_squares(runs[part]), len(runs), len(runs), whole / 3)
    return sum(sums) + _sum_of_squares(cells[whole:]) < LARGEST_NUMBER**2


@np.errstate(over="ignore", invalid="ignore")
def _sum_of_squares(runs: Array) -> float:
    return float(np.vecdot(runs, runs).sum())
