"""Small test tables never reach the search's shortcuts, so these force each one in turn."""

from contextlib import contextmanager

import numpy as np
import pytest

from knnlab import search, ties
from knnlab.core import diameter, duplicates, value_differences
from knnlab.search import blocks, line, scan

INDEXES = ["exact", "tree", "scan", "crowds"]


@contextmanager
def forced(index):
    with pytest.MonkeyPatch.context() as patch:
        if index != "exact":
            patch.setattr(search, "WORTH_ESTIMATING", 0)
            patch.setattr(search, "WORTH_A_TREE", np.inf)
            patch.setattr(duplicates, "FEWEST_ROWS", 2)
            patch.setattr(duplicates, "MOSTLY_DISTINCT", 1)
        if index == "tree":
            patch.setattr(search, "WORTH_A_TREE", 0)
            patch.setattr(search, "suits_a_tree", lambda points, k: "tree" in points.metric.indexes)
            patch.setattr(line, "FEWEST_NEIGHBORS", 3)
        if index == "scan":
            patch.setattr(scan, "_members_in_a_group", lambda count, k: min(3, count))
        if index == "crowds":  # every list counts as long, and every part is as small as can be
            patch.setattr(scan, "_longest_list", lambda group_count, k: 0)
            patch.setattr(scan, "LARGEST_TABLE", 100)
            patch.setattr(search, "MOST_QUERIES", 3)
            patch.setattr(search, "WORTH_THREADS", 0)
            patch.setattr(blocks, "allowed_threads", lambda: 2)
            patch.setattr(value_differences, "LARGEST_TABLE", 0)
            patch.setattr(diameter, "MANY", 2)
            patch.setattr(ties, "REACHES", (2, 5))
        yield
