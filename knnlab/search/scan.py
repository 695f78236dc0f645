"""Estimate the distance to every point, and list the few points that may be near."""

from math import isqrt

import numpy as np

from knnlab.core.points import Points
from knnlab.core.ragged import slices
from knnlab.core.table import Array
from knnlab.search.crowds import Crowds
from knnlab.search.estimates import Estimates, Estimator
from knnlab.search.shortlist import Request, Shortlist, joined, pairs

SMALL_TABLE = 2**21  # estimates; this many stay in the processor's cache
LARGEST_TABLE = 2**25


class Scan:
    def __init__(self, points: Points, estimators: list[Estimator]) -> None:
        """The estimators go from rough to fine, and the last one must be precise."""
        self.points = points
        self.estimators = estimators
        self.crowds = Crowds(points)

    def shortlist(self, request: Request) -> Shortlist:
        found = []
        waiting = np.arange(request.count)
        for estimator in self.estimators:
            is_done = np.zeros(len(waiting), dtype=bool)
            for part in slices(len(waiting), self._queries_at_once()):
                some = request.of_queries(waiting[part])
                shortlist, is_done[part] = self._sift(estimator.estimate(some.queries), some)
                found.append(shortlist.renumbered(waiting[part]))
            waiting = waiting[~is_done]
        return joined(found)

    def _queries_at_once(self) -> int:
        """Each table reads all points again. So the more numbers they hold, the larger it is."""
        numbers_per_point = self.points.values.size // self.points.count
        worth_the_reading = min(8 * numbers_per_point, 512)
        cells = np.clip(worth_the_reading * self.points.count, SMALL_TABLE, LARGEST_TABLE)
        return int(cells) // self.points.count

    def _sift(self, estimates: Estimates, request: Request) -> tuple[Shortlist, Array]:
        """List the points that may be neighbors, and mark the queries for which that was done.

        A very long list means either that the estimates are too rough, or that many points
        truly tie. In the first case the query is left for a finer estimator.
        """
        table, k = estimates.table, request.k
        rounding = self.points.metric.most_rounding(request.queries)

        # Taking minima is far quicker than sorting. So deal the points into groups, and take
        # the k-th among the groups' minima. The true k-th estimate cannot be larger than that.
        groups = _dealt_into_groups(table, k)
        minima = groups.min(axis=0)
        kth = estimates.kth(minima, k, request.k_counts, rounding)
        if np.isinf(kth).any():  # the minima hold too few different distances
            kth = estimates.kth(table, k, request.k_counts, rounding)
            kth = np.minimum(kth, table.max(axis=0))
        limit = estimates.limit(kth, rounding)

        is_long = (minima <= limit).sum(axis=0) > _longest_list(len(minima), k)
        is_long |= limit == np.inf
        limit[is_long] = -np.inf  # so that none of their points are listed here
        query, point = _points_within(limit, table, groups, minima)
        shortlist = pairs(query, point, self.points)

        is_crowded = is_long & estimates.is_precise(kth)
        if is_crowded.any():
            crowded = np.flatnonzero(is_crowded)
            theirs = self.crowds.shortlist(
                estimates.of_queries(crowded), request.of_queries(crowded), kth[crowded]
            )
            shortlist = joined([shortlist, theirs.renumbered(crowded)])
        return shortlist, is_crowded | ~is_long


def _longest_list(group_count: int, k: int) -> int:
    """If more groups than this are near, a second look costs less than measuring their points."""
    return max(group_count // 2, 2 * k)


def _members_in_a_group(point_count: int, k: int) -> int:
    """Larger groups leave fewer minima to sort, but more points to look at afterward."""
    return max(isqrt(point_count // (4 * k)), 1)


def _dealt_into_groups(table: Array, k: int) -> Array:
    """The estimates by member, group and query. Points are dealt like cards, and a few are left."""
    point_count, query_count = table.shape
    members = _members_in_a_group(point_count, k)
    group_count = point_count // members
    return table[: members * group_count].reshape(members, group_count, query_count)


def _points_within(limit: Array, table: Array, groups: Array, minima: Array) -> tuple[Array, Array]:
    """Pairs of a query and a point within its limit. Groups beyond it are not looked into."""
    members, group_count, query_count = groups.shape
    group, query = np.divmod(np.flatnonzero(minima <= limit), query_count)
    is_near = groups[:, group, query] <= limit[query]
    member, pair = np.divmod(np.flatnonzero(is_near), len(query))
    point = member * group_count + group[pair]

    dealt = members * group_count
    leftover, its_query = np.nonzero(table[dealt:] <= limit)
    return np.append(query[pair], its_query), np.append(point, dealt + leftover)
