"""What MVDM learns about one categorical column."""

import numpy as np
from scipy.spatial.distance import cdist

from knnlab import metrics
from knnlab.core.columns import gaps_last
from knnlab.core.measuring import measure_pairs
from knnlab.core.table import Array

LARGEST_TABLE = 300  # values; past this, a table of all pairs would take too much memory


class ValueDifferences:
    """P(class | value) for each coded value, and from those the δ between any two."""

    def __init__(self, codes: Array, value_count: int, classes: Array) -> None:
        self.gap = value_count  # one more code, for unseen and missing values
        class_count = classes.max() + 1
        cells = gaps_last(codes, self.gap) * class_count + classes
        counts = np.bincount(cells, minlength=(value_count + 1) * class_count)
        counts = counts.reshape(-1, class_count)
        self.probabilities = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self.probabilities[self.gap] = np.nan
        self.table = None
        if value_count <= LARGEST_TABLE:
            every = np.arange(value_count + 1)
            self.table = self.between(every[:, None], every)

    def between(self, a: Array, b: Array) -> Array:
        """The δ between the codes a and b."""
        a, b = gaps_last(a, self.gap), gaps_last(b, self.gap)
        if self.table is not None:
            return self.table[a, b]
        a, b = np.broadcast_arrays(a, b)
        sides = (self.probabilities, a.ravel()), (self.probabilities, b.ravel())
        return _largest_for_gaps(measure_pairs(metrics.value_difference, *sides)).reshape(a.shape)

    def from_every_value(self, asked: Array) -> Array:
        """The δ from each code, and then a gap (down), to the asked codes (across)."""
        asked = gaps_last(asked, self.gap)
        if self.table is not None:
            return self.table.take(asked, axis=1)
        return _largest_for_gaps(cdist(self.probabilities, self.probabilities[asked], "cityblock"))


def _largest_for_gaps(differences: Array) -> Array:
    """A gap has no probabilities, and is as far from everything as can be."""
    return np.fmin(differences, metrics.LARGEST_VALUE_DIFFERENCE)  # fmin replaces NaN
