"""In a few dimensions, SciPy's k-d tree rules out most points without measuring them."""

import numpy as np
from scipy.spatial import KDTree

from knnlab.core.points import Points
from knnlab.search.estimates import Estimates
from knnlab.search.shortlist import Index, Request, Shortlist, joined, pairs

MOST_DIMENSIONS = 12
MOST_TIES = 500  # points beyond the k-th; with more, a scan is quicker
TREE_ERROR = 1e-12  # the share of a distance that SciPy's result may differ from our formula's


def suits_a_tree(points: Points, k: int) -> bool:
    """To beat a scan, a tree needs twice the points for each added dimension."""
    indexes, dimensions = points.metric.indexes, points.values.shape[1]
    if "tree" not in indexes or dimensions > MOST_DIMENSIONS:
        return False
    scan_is_quick = bool(indexes & {"products", "differences"})
    fewest_points = (100 if scan_is_quick else 4) * 2**dimensions
    return points.count >= max(fewest_points, 10 * k)


class Tree:
    """The index for a few numeric columns and many queries."""

    def __init__(self, points: Points, scan: Index) -> None:
        """`scan` takes the queries that have a gap, or very many ties."""
        self.points = points
        self.scan = scan
        coordinates = points.values * points.metric.stretch  # by each weight and range
        leaf_size = max(16, 4 * coordinates.shape[1])
        # A tree that is neither balanced nor compact is built much sooner, and is as quick to ask.
        self.tree = KDTree(coordinates, leaf_size, compact_nodes=False, balanced_tree=False)

    def shortlist(self, request: Request) -> Shortlist:
        """Ask for one point more than k. Where that one may tie, ask again for more."""
        found = []
        is_complete = np.isfinite(request.queries).all(axis=1)
        is_done = np.zeros(request.count, dtype=bool)
        waiting = np.flatnonzero(is_complete)
        extra = 1
        while len(waiting) and extra <= min(MOST_TIES, self.points.count - request.k):
            shortlist, is_enough = self._look_up(request.of_queries(waiting), request.k + extra)
            is_done[waiting] = is_enough
            found.append(shortlist.renumbered(waiting))
            waiting = waiting[~is_enough]
            extra *= 8

        rest = np.flatnonzero(~is_done)
        if len(rest):
            found.append(self.scan.shortlist(request.of_queries(rest)).renumbered(rest))
        return joined(found)

    def _look_up(self, request: Request, length: int) -> tuple[Shortlist, np.ndarray]:
        """Take the `length` nearest points, and mark the queries for which those are enough."""
        metric = self.points.metric
        coordinates = request.queries * metric.stretch
        distances, nearest = self.tree.query(coordinates, length, p=metric.power)

        rounding = metric.most_rounding(request.queries)  # this also covers that of the coordinates
        estimates = Estimates(distances.T, absolute_error=rounding, relative_error=TREE_ERROR)
        kth = estimates.kth(estimates.table, request.k, request.k_counts, rounding)
        is_near = distances <= estimates.limit(kth, rounding)[:, None]

        is_done = ~is_near[:, -1]  # if the last point may be a neighbor, so may the next one
        query, column = np.nonzero(is_near & is_done[:, None])
        return pairs(query, nearest[query, column], self.points), is_done
