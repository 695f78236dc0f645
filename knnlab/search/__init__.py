"""Find the neighbors, quickly. Nothing in this package changes an answer, only how soon it comes.

An index is a way to find candidates. It draws up a shortlist that is sure to hold every neighbor.
The metric's formula measures those, and the rule in `core/places.py` says which are the k nearest.
A point is a training row together with its identical copies. A gap is a missing value.

Read `shortlist.py` next, and then the three indexes: `line.py`, `tree.py` and `scan.py`. The scan
rests on `estimates.py`, on the estimators that `estimators.py` lists, and on `crowds.py`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from knnlab.core.diameter import diameter, diameters
from knnlab.core.neighbors import NO_ROW, Neighbors
from knnlab.core.places import places
from knnlab.core.points import Points
from knnlab.core.table import Array
from knnlab.search import blocks
from knnlab.search.estimators import Formula, quick_estimators
from knnlab.search.line import Line, suits_a_line
from knnlab.search.scan import Scan
from knnlab.search.shortlist import Index, Request, Shortlist
from knnlab.search.tree import Tree, suits_a_tree

# With less work than this, a shortcut takes longer to set up than it saves.
WORTH_ESTIMATING = 30_000  # queries × stored numbers
WORTH_A_TREE = 100  # queries
WORTH_THREADS = 20_000_000  # steps of arithmetic
# A query takes a step for each stored number, and about this many more:
STEPS_FOR_A_POINT = 16
STEPS_FOR_A_NEIGHBOR = 500

# The size of a block.
MOST_QUERIES = 2048
USUAL_ENTRIES = 2**20  # queries × k; NumPy lets other threads run only during long operations
MOST_ENTRIES = 2**22  # if a query could have an entry for every point, or for every class


class Search:
    """Chooses an index for each request. An index is built when it is first needed."""

    def __init__(self, points: Points) -> None:
        self.points = points

    def nearest(
        self,
        queries: Array,
        k: int | None,
        k_counts: str,
        left_out: Array | None = None,
        *,
        may_pool: bool = False,
    ) -> Neighbors:
        """Each query's k nearest rows, ties included. k = None means every row.

        `left_out` names a training row for each query that it must not find. With `may_pool`,
        one entry may stand for many different points that tie, as `crowds.py` describes.
        """
        if left_out is None:
            left_out = np.full(queries.shape[0], NO_ROW)
        k = int(k or self.points.row_count)
        leaves_rows_out = (left_out != NO_ROW).any()
        request = Request(queries, left_out, k + 1 if leaves_rows_out else k, k_counts, may_pool)

        if request.k >= self.points.row_count:
            candidates = self._everyone(request)
        else:
            shortlist = self._index_for(request).shortlist(request)
            candidates = self.measured(shortlist, queries, left_out)
        return self._keep_k_nearest(candidates, k, k_counts)

    def measured(self, shortlist: Shortlist, queries: Array, left_out: Array) -> Neighbors:
        """The entries of a shortlist with their distances, and without the rows left out."""
        query, point = shortlist.query, shortlist.point
        distance = self.points.measure(queries, query, point)
        listed = Neighbors(
            queries, left_out, query, point, distance, shortlist.copies, shortlist.target
        )
        return self._without_left_out(listed)

    def in_blocks(
        self, work: Callable[[Array], Array], count: int, k: int | None, has_few_entries: bool
    ) -> Array:
        """Call `work` on the positions of `count` queries, a block at a time. Join its answers.

        `has_few_entries` promises that a query gets about k entries, however many points tie.
        """
        k = min(k or self.points.count, self.points.count)
        size = self._block_size(k, has_few_entries)
        return blocks.in_blocks(work, count, size, self._thread_count(count, k))

    def next_distances(self, neighbors: Neighbors) -> Array:
        """The distance to the first row beyond each query's neighbors. If there is none, 0."""
        distances_taken = neighbors.largest(places(neighbors, self.points, "distances"))
        distance = np.zeros(len(distances_taken))
        has_more = np.flatnonzero(~self._has_every_row(neighbors))
        if len(has_more):
            taken = distances_taken[has_more]
            queries, left_out = neighbors.queries[has_more], neighbors.left_out[has_more]
            wider = self.nearest(queries, taken.max() + 1, "distances", left_out, may_pool=True)
            is_beyond = places(wider, self.points, "distances") > wider.for_entries(taken)
            distance[has_more] = wider.smallest(np.where(is_beyond, wider.distance, np.inf))
        return distance

    def diameters(self, neighbors: Neighbors) -> Array:
        """The largest distance between any two of each query and its neighbors."""
        widest = neighbors.largest(neighbors.distance)
        has_every_row = self._has_every_row(neighbors)
        if has_every_row.any():
            # A left-out row is the query itself, so the query and its neighbors are all the rows.
            widest[has_every_row] = np.maximum(widest[has_every_row], self._whole_diameter)
        others = np.flatnonzero(~has_every_row)
        if len(others):
            among_them = diameters(neighbors.of_queries(others), self.points)
            widest[others] = np.maximum(widest[others], among_them)
        return widest

    def _block_size(self, k: int, has_few_entries: bool) -> int:
        """How many queries fit in memory together."""
        points = self.points
        limits = [MOST_QUERIES, USUAL_ENTRIES // k]
        # Where a tree suits, the points are spread over a few columns, and few of them can tie.
        if not has_few_entries and not suits_a_tree(points, k):
            limits.append(MOST_ENTRIES // points.count)
        if points.training.classes is not None:
            limits.append(MOST_ENTRIES // len(points.training.classes))
        return min(limits)

    def _thread_count(self, query_count: int, k: int) -> int:
        points = self.points
        steps = points.values.size + STEPS_FOR_A_POINT * points.count + STEPS_FOR_A_NEIGHBOR * k
        if query_count * steps > WORTH_THREADS and points.metric.is_thread_safe:
            return blocks.allowed_threads()
        return 1

    def _has_every_row(self, neighbors: Neighbors) -> Array:
        rows_to_find = self.points.row_count - np.where(neighbors.left_out == NO_ROW, 0, 1)
        return neighbors.sums(neighbors.copies) == rows_to_find

    def _index_for(self, request: Request) -> Index:
        if request.count * self.points.values.size < WORTH_ESTIMATING:
            return self._plain_scan
        if suits_a_line(self.points, request):
            return self._line
        if request.count >= WORTH_A_TREE and suits_a_tree(self.points, request.k):
            return self._tree
        return self._scan

    def _everyone(self, request: Request) -> Neighbors:
        """When every row is a neighbor, there is nothing to search for."""
        points, count = self.points, request.count
        table = points.metric.table(request.queries, points.values)
        everyone = Neighbors(
            queries=request.queries,
            left_out=request.left_out,
            query=np.repeat(np.arange(count), points.count),
            point=np.tile(np.arange(points.count), count),
            distance=np.asarray(table, dtype=float).ravel(),
            copies=np.tile(points.copies, count),
            target=np.tile(points.targets, count),
        )
        return self._without_left_out(everyone)

    def _without_left_out(self, neighbors: Neighbors) -> Neighbors:
        """Take each query's left-out row away from the entry that stands for it."""
        if (neighbors.left_out == NO_ROW).all():
            return neighbors
        points = self.points
        own_point = np.where(
            neighbors.left_out == NO_ROW, NO_ROW, points.point_of_row[neighbors.left_out]
        )
        own_entries = np.flatnonzero(neighbors.point == neighbors.for_entries(own_point))

        copies = neighbors.copies.copy()
        copies[own_entries] -= 1
        target = neighbors.target.copy()
        if not points.has_classes:  # the row must not count in the entry's mean
            rows = neighbors.left_out[neighbors.query[own_entries]]
            target[own_entries] = points.mean_of_other_copies[rows]
        return replace(neighbors, copies=copies, target=target).where(copies > 0)

    def _keep_k_nearest(self, candidates: Neighbors, k: int, k_counts: str) -> Neighbors:
        """Keep each query's k nearest. A list of only k rows needs no sorting for that."""
        too_long = np.flatnonzero(candidates.sums(candidates.copies) > k)
        if len(too_long) == 0:
            return candidates
        place = places(candidates.of_queries(too_long), self.points, k_counts)
        is_kept = np.ones(len(candidates.query), dtype=bool)
        is_kept[candidates.entries_of(too_long)] = place <= k
        return candidates.where(is_kept)

    @cached_property
    def _plain_scan(self) -> Scan:
        return Scan(self.points, [Formula(self.points)])

    @cached_property
    def _scan(self) -> Scan:
        return Scan(self.points, [*quick_estimators(self.points), Formula(self.points)])

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.points, self._scan)

    @cached_property
    def _line(self) -> Line:
        return Line(self.points)

    @cached_property
    def _whole_diameter(self) -> float:
        return diameter(np.arange(self.points.count), self.points.copies, self.points)
