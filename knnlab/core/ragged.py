"""Lists of different lengths, laid end to end in one flat array."""

from itertools import pairwise

import numpy as np

from knnlab.core.table import Array


def ranges(starts: Array, lengths: Array) -> Array:
    """Count up from each start. Starts (10, 50) and lengths (2, 3) give 10, 11, 50, 51, 52."""
    starts_in_result = lengths.cumsum() - lengths
    return np.arange(lengths.sum()) + np.repeat(starts - starts_in_result, lengths)


def owners(lengths: Array) -> Array:
    """The list that each item belongs to. Lengths (2, 3) give 0, 0, 1, 1, 1."""
    return np.repeat(np.arange(len(lengths)), lengths)


def order_by_owner(owner: Array) -> Array:
    """The order that brings each owner's items together, and keeps them in their sequence."""
    # NumPy sorts short integers much faster.
    smallest_type = np.min_scalar_type(owner.max(initial=0))
    return np.argsort(owner.astype(smallest_type), kind="stable")


def marked_cells(marks: Array) -> tuple[Array, Array]:
    """The row and the column of each True in a table. It is `np.nonzero`, but far quicker."""
    return np.divmod(np.flatnonzero(marks), marks.shape[1])


def slices(count: int, size: int) -> list[slice]:
    """Cut `count` items into parts of `size` items, and of at least one."""
    size = max(size, 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def slices_by_cost(costs: Array, budget: int) -> list[slice]:
    """Cut items into parts that each cost about `budget`. A dearer item is never divided."""
    part = (costs.cumsum() - costs) // budget
    starts = np.flatnonzero(np.diff(part, prepend=-1))
    return [slice(start, end) for start, end in pairwise([*starts, len(costs)])]


class Groups:
    """Given a label for each position, lists the positions that have some label."""

    def __init__(self, labels: Array) -> None:
        self.order = np.argsort(labels, kind="stable")
        self.sizes = np.bincount(labels)
        self.starts = self.sizes.cumsum() - self.sizes

    def members(self, labels: Array, at_most: int | None = None) -> tuple[Array, Array]:
        """Pairs of an index into `labels` and a position with that label, in ascending order."""
        lengths = self.sizes[labels]
        if at_most is not None:
            lengths = np.minimum(lengths, at_most)
        return owners(lengths), self.order[ranges(self.starts[labels], lengths)]
