"""Compare each query with every point, and pick out the few that can be neighbors."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from math import ceil, isqrt

import numpy as np

from knnlab.search.blocks import BLOCK, blocks
from knnlab.search.bounds import Shortlist, Slack, in_type, reach
from knnlab.search.estimates import Estimates
from knnlab.search.exact import Exact
from knnlab.search.one_pass import OnePass
from knnlab.search.smallest import smallest
from knnlab.table import Array

FEW = 16  # neighbors; up to this many are quicker to pick one by one than by sorting

# Parallel arrays, sorted by query: a query, a point that may be its neighbor, and the estimate.
Pairs = tuple[Array, ...]


class Scan:
    """Shortlists from a table of distances, or of estimates, filled a block at a time."""

    def __init__(self, source: Exact | Estimates | OnePass) -> None:
        self.source = source

    def cost(self, k: int) -> float:
        """Roughly how many nanoseconds one query takes."""
        return self.source.cost(k)

    def shortlists(self, queries: Array, k: int, k_counts: str) -> Iterator[Shortlist]:
        source = self.source
        # Whole numbers tie too often for picking one by one.
        is_few = k <= FEW and (k_counts == "rows" or k == 1) and source.dtype.kind == "f"
        spare = 1 if len(queries) > 500 else 3  # for a few queries, a second route costs more
        settled, open_pairs = _Batch(self._joined), _Batch(self._as_rectangles)
        for asked, table, slack in self._tables(queries, self._depth(k, k_counts, is_few)):
            if is_few:
                # Most often the last point picked is clearly too far, and so are all the rest.
                points, values = smallest(table, k + spare)
                beyond = values > reach(values, k, k_counts, slack)[:, None]
                points[beyond] = -1
                done, rest = np.flatnonzero(beyond[:, -1]), np.flatnonzero(~beyond[:, -1])
                yield from settled.add(asked[done], points.take(done, 0), values.take(done, 0))
                if len(rest) == 0:
                    continue
                asked, table, slack = (
                    asked[rest],
                    table[rest],
                    Slack(slack.error[rest], slack.fraction),
                )
            for rows, points, values in self._pairs(table, k, k_counts, slack):
                yield from open_pairs.add(asked[rows], points, values)
        yield from settled.rest()
        yield from open_pairs.rest()

    def _depth(self, k: int, k_counts: str, is_few: bool) -> int:
        """How many points share a group. Taking minima is far quicker than choosing among them."""
        count = len(self.source.points)
        depth = min(isqrt(count // k) // (4 if is_few else 2), 64 if k_counts == "rows" else 16)
        return depth if depth >= (5 if is_few else 4) else 1

    def _tables(self, queries: Array, depth: int) -> Iterator[tuple[Array, Array, Slack]]:
        """Yield some queries, and their estimates indexed by query, layer and group."""
        source, count = self.source, len(self.source.points)
        groups = ceil(count / depth)
        step = min(max(1, source.table_size // (count + queries.shape[1])), len(queries))
        buffer = np.empty((step, depth * groups), dtype=source.dtype)
        buffer[:, count:] = np.inf if source.dtype.kind == "f" else np.iinfo(source.dtype).max
        asked = np.arange(len(queries))
        for block in blocks(len(queries), 1, step):
            table = buffer[: len(asked[block])]
            slack = source.fill(table[:, :count], queries[block])
            yield asked[block], table.reshape(len(table), depth, groups), slack

    def _pairs(self, table: Array, k: int, k_counts: str, slack: Slack) -> Iterator[Pairs]:
        """The k-th best of the groups' nearest bounds the search. Few groups come within that."""
        _, depth, groups = table.shape
        minima = table.min(axis=1) if depth > 1 else table[:, 0]
        if k == 1:
            ascending = minima.min(axis=1, keepdims=True).astype(float)
        else:
            ascending = minima.astype(np.promote_types(table.dtype, np.float32))
            ascending.sort(axis=1)
        limit = in_type(reach(ascending, k, k_counts, slack), table.dtype)
        promising = minima <= limit
        for rows in _runs(promising, 8 * BLOCK // depth):
            places = np.flatnonzero(promising[rows])
            asked = places // groups
            points = places - asked * groups
            asked += rows.start
            if depth == 1:
                yield asked, points, minima[rows].take(places)
                continue
            cells = table[asked, :, points]
            kept = np.flatnonzero(cells <= limit[asked])
            pair = kept // depth
            points = (kept - pair * depth) * groups + points[pair]
            real = points < len(self.source.points)
            yield asked[pair][real], points[real], cells.take(kept)[real]

    def _joined(self, asked: Array, points: Array, values: Array) -> Iterator[Shortlist]:
        yield asked, points, self.source.to_distances(values)

    def _as_rectangles(self, asked: Array, points: Array, values: Array) -> Iterator[Shortlist]:
        """Put lists of like length together, so that one long list does not pad all the others."""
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


class _Batch:
    """Gathers small results and hands them on together, since each handing on has its price."""

    def __init__(self, finish: Callable[[Array, Array, Array], Iterator[Shortlist]]) -> None:
        self.finish, self.size = finish, 0
        self.parts: list[tuple[Array, ...]] = []

    def add(self, asked: Array, points: Array, values: Array) -> Iterable[Shortlist]:
        self.parts.append((asked, points, values))
        self.size += points.size
        return self.rest() if self.size >= BLOCK else ()

    def rest(self) -> Iterable[Shortlist]:
        parts, size, self.parts, self.size = self.parts, self.size, [], 0
        return self.finish(*map(np.concatenate, zip(*parts, strict=True))) if size else ()


def _runs(marks: Array, most: int) -> list[slice]:
    """Cut the rows into runs that hold about `most` marks each."""
    if np.count_nonzero(marks) <= most:
        return [slice(0, len(marks))]
    cuts = [0, *np.flatnonzero(np.diff(marks.sum(axis=1).cumsum() // most)) + 1, len(marks)]
    return [slice(start, stop) for start, stop in pairwise(cuts)]
