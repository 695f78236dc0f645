"""Compare each query with every point, and pick out the few that can be neighbors."""

from collections.abc import Iterator
from itertools import pairwise
from math import isqrt
from typing import Any

import numpy as np

from knnlab.search.blocks import BLOCK, blocks
from knnlab.search.bounds import Shortlist, reach
from knnlab.search.estimates import Estimates
from knnlab.search.exact import Exact
from knnlab.table import Array

# Parallel arrays, sorted by query: a query, a point that may be its neighbor, and the estimate.
Pairs = tuple[Array, ...]


class Scan:
    """Shortlists from a table of distances, or of estimates, filled a block at a time."""

    def __init__(self, source: Exact | Estimates) -> None:
        self.source = source

    def cost(self, k: int) -> int:
        """Roughly how many nanoseconds one query takes."""
        count, columns = self.source.points.shape
        return 100 * k + count * (columns if isinstance(self.source, Exact) else 1 + columns // 40)

    def shortlists(self, queries: Array, k: int, k_counts: str) -> Iterator[Shortlist]:
        gathered, size = [], 0
        for pairs in self._pairs(queries, k, k_counts):
            gathered.append(pairs)
            size += len(pairs[0])
            if size >= BLOCK:
                yield from self._as_rectangles(gathered)
                gathered, size = [], 0
        if gathered:
            yield from self._as_rectangles(gathered)

    def _pairs(self, queries: Array, k: int, k_counts: str) -> Iterator[Pairs]:
        """Deal the points into groups. The k-th best of the groups' nearest bounds the search.

        Taking minima is far quicker than sorting, and few groups need a second look.
        """
        source, count = self.source, len(self.source.points)
        depth = min(isqrt(count // k) // 2, 64 if k_counts == "rows" else 16)
        depth = depth if depth >= 4 else 1
        groups = -(-count // depth)
        step = min(max(1, source.table_size // (count + queries.shape[1])), len(queries))
        buffer = np.empty((step, depth * groups), dtype=source.dtype)
        buffer[:, count:] = np.inf if source.dtype.kind == "f" else np.iinfo(source.dtype).max
        for block in blocks(len(queries), 1, step):
            table = buffer[: len(queries[block])]
            error = source.fill(table[:, :count], queries[block])
            table = table.reshape(len(table), depth, groups)
            minima = table.min(axis=1) if depth > 1 else table[:, 0]
            ascending = minima.astype(np.promote_types(source.dtype, np.float32))
            ascending.sort(axis=1)
            limit = reach(ascending, k, k_counts, error, source.fraction)[:, None]
            limit = _in_type(limit, source.dtype)
            promising = minima <= limit
            for rows in _runs(promising, 8 * BLOCK // depth):
                places = np.flatnonzero(promising[rows])
                asked = places // groups
                points = places - asked * groups
                asked += rows.start
                if depth == 1:
                    yield asked + block.start, points, minima[rows].take(places)
                    continue
                cells = table[asked, :, points]
                kept = np.flatnonzero(cells <= limit[asked])
                pair = kept // depth
                points = (kept - pair * depth) * groups + points[pair]
                real = points < count
                yield asked[pair][real] + block.start, points[real], cells.take(kept)[real]

    def _as_rectangles(self, gathered: list[Pairs]) -> Iterator[Shortlist]:
        """Put lists of like length together, so that one long list does not pad all the others."""
        asked, points, values = map(np.concatenate, zip(*gathered, strict=True))
        starts = np.append(0, np.flatnonzero(asked[1:] != asked[:-1]) + 1)
        lengths = np.append(starts[1:], len(asked)) - starts
        if lengths.min() == lengths.max():
            shape = len(starts), -1
            distances = self.source.to_distances(values.reshape(shape))
            yield asked[starts], points.reshape(shape), distances
            return
        roomy = len(lengths) * lengths.max() <= 2 * len(asked) + 2000
        sizes = np.zeros(len(lengths)) if roomy else np.floor(np.log2(lengths))
        for size in np.unique(sizes):
            alike = sizes == size
            columns = np.arange(lengths[alike].max())
            cells = starts[alike, None] + columns
            listed = np.where(columns < lengths[alike, None], points.take(cells, mode="clip"), -1)
            distances = self.source.to_distances(values.take(cells, mode="clip"))
            yield asked[starts[alike]], listed, distances


def _in_type(limit: Array, dtype: np.dtype[Any]) -> Array:
    """The limit in the table's own type, in which comparing is quickest."""
    if dtype.kind == "f":
        return np.nextafter(limit.astype(dtype), dtype.type(np.inf))
    return np.minimum(limit, np.iinfo(dtype).max).astype(dtype)


def _runs(marks: Array, most: int) -> list[slice]:
    """Cut the rows into runs that hold about `most` marks each."""
    if np.count_nonzero(marks) <= most:
        return [slice(0, len(marks))]
    cuts = [0, *np.flatnonzero(np.diff(marks.sum(axis=1).cumsum() // most)) + 1, len(marks)]
    return [slice(start, stop) for start, stop in pairwise(cuts)]
