"""Estimate the distance to every point, and list the few points that may be near."""

from math import isqrt

import numpy as np

from knnlab.core.points import Points
from knnlab.core.ragged import marked_cells, slices
from knnlab.core.table import Array
from knnlab.search.crowds import Crowds
from knnlab.search.estimates import Estimates, Estimator
from knnlab.search.shortlist import Request, Shortlist, joined, pairs

SMALL_TABLE = 2**21  # estimates; this many stay in the processor's cache
LARGEST_TABLE = 2**25
QUERIES_FOR_A_NUMBER = 8  # in a batch, for each number that a point holds
LARGEST_BATCH = 512  # queries, unless the table is small


class Scan:
    """The index that suits every metric and table."""

    def __init__(self, points: Points, estimators: list[Estimator]) -> None:
        """The estimators go from rough to fine, and the last one must be precise."""
        self.points = points
        self.estimators = estimators
        self.crowds = Crowds(points)

    def shortlist(self, request: Request) -> Shortlist:
        """Each estimator takes the queries that the one before it could not settle."""
        found = []
        waiting = np.arange(request.count)
        for estimator in self.estimators:
            is_done = np.zeros(len(waiting), dtype=bool)
            for part in slices(len(waiting), self._queries_at_once()):
                some = request.of_queries(waiting[part])
                shortlist, is_settled = self._sift(estimator.estimate(some.queries), some)
                is_done[part] = is_settled
                found.append(shortlist.renumbered(waiting[part]))
            waiting = waiting[~is_done]
        return joined(found)

    def _queries_at_once(self) -> int:
        """Every batch reads all stored numbers once, so wide points deserve larger batches."""
        numbers_per_point = self.points.values.size // self.points.count
        worth_the_reading = min(QUERIES_FOR_A_NUMBER * numbers_per_point, LARGEST_BATCH)
        cells = np.clip(worth_the_reading * self.points.count, SMALL_TABLE, LARGEST_TABLE)
        return int(cells) // self.points.count

    def _sift(self, estimates: Estimates, request: Request) -> tuple[Shortlist, Array]:
        """List the points that may be neighbors, and mark the queries for which that was done.

        A very long list means either that the estimates are too rough, or that many points
        truly tie. In the first case the query is left for a finer estimator.
        """
        table, k = estimates.table, request.k
        rounding = self.points.metric.most_rounding(request.queries)

        # Taking minima is far quicker than sorting, so only each group's minimum gets sorted.
        groups = _dealt_into_groups(table, k)
        minima = groups.min(axis=0)
        kth = _kth_or_more(estimates, minima, request, rounding)
        limit = estimates.limit(kth, rounding)

        has_long_list = (minima <= limit).sum(axis=0) > _longest_list(len(minima), k)
        has_long_list |= limit == np.inf
        limit[has_long_list] = -np.inf  # so that none of their points are listed here
        query, point = _points_within(limit, table, groups, minima)
        shortlist = pairs(query, point, self.points)

        is_crowded = has_long_list & estimates.is_precise(kth)
        if is_crowded.any():
            crowded = np.flatnonzero(is_crowded)
            theirs = self.crowds.shortlist(
                estimates.of_queries(crowded), request.of_queries(crowded), kth[crowded]
            )
            shortlist = joined([shortlist, theirs.renumbered(crowded)])
        return shortlist, is_crowded | ~has_long_list


def _kth_or_more(estimates: Estimates, minima: Array, request: Request, rounding: Array) -> Array:
    """The k-th among the groups' minima. The k-th among all points cannot be larger than that."""
    kth = estimates.kth(minima, request.k, request.k_counts, rounding)
    if np.isfinite(kth).all():
        return kth
    # The minima hold fewer than k distances. If all points do too, take the largest.
    kth = estimates.kth(estimates.table, request.k, request.k_counts, rounding)
    return np.minimum(kth, estimates.table.max(axis=0))


def _longest_list(group_count: int, k: int) -> int:
    """If more groups than this are near, a second look costs less than measuring their points."""
    return max(group_count // 2, 2 * k)


def _members_in_a_group(point_count: int, k: int) -> int:
    """Larger groups leave fewer minima to sort, but more points to look at afterward."""
    return max(isqrt(point_count // (4 * k)), 1)


def _dealt_into_groups(table: Array, k: int) -> Array:
    """The estimates by member, group and query.

    With 3 groups, group 0 holds the points 0, 3, 6, ... The last few points may be left over.
    """
    point_count, query_count = table.shape
    members = _members_in_a_group(point_count, k)
    group_count = point_count // members
    return table[: members * group_count].reshape(members, group_count, query_count)


def _points_within(limit: Array, table: Array, groups: Array, minima: Array) -> tuple[Array, Array]:
    """Pairs of a query and a point within its limit. Groups beyond it are not looked into."""
    members, group_count, _ = groups.shape
    group, query = marked_cells(minima <= limit)
    # A column for each group that is opened, and a row for each of its members.
    is_near = groups[:, group, query] <= limit[query]
    member, opened = marked_cells(is_near)
    point = member * group_count + group[opened]

    dealt = members * group_count
    leftover, its_query = np.nonzero(table[dealt:] <= limit)
    return np.append(query[opened], its_query), np.append(point, dealt + leftover)
