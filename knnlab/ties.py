"""Settle a tied vote without looking at the order of the rows or the names of the classes.

The tied class with the nearer member wins, then the one with the nearer second member, and so on.
Classes that no member tells apart are settled by their sorted rows.

`tied` always has a row for each vote, and marks the classes that can still win it.
"""

import numpy as np

from knnlab.core.neighbors import NO_ROW, Neighbors
from knnlab.core.places import places
from knnlab.core.ragged import slices_by_cost
from knnlab.core.row_order import sorted_rows
from knnlab.core.table import Array
from knnlab.search import Search
from knnlab.search.shortlist import pairs

REACHES = (32, 512)  # how many of the nearest rows are asked, before all members are measured
MOST_MEMBERS = 2**20  # that are measured at once


class Referee:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.points = search.points
        self._sorted_classes: dict[int, list[tuple]] = {}

    def winners(self, leading: Array, neighbors: Neighbors, query: Array) -> Array:
        """The winner of each vote, given its leading classes and the query that it is about."""
        winner = leading.argmax(axis=1)
        if np.count_nonzero(leading) == len(leading):
            return winner
        vote = _undecided(leading)
        tied = self._with_nearest_member(leading[vote], neighbors, query[vote])
        winner[vote] = tied.argmax(axis=1)

        harder = _undecided(tied)
        if len(harder):
            vote = vote[harder]
            winner[vote] = self._settle(tied[harder], neighbors.of_queries(query[vote]))
        return winner

    def _with_nearest_member(self, tied: Array, neighbors: Neighbors, query: Array) -> Array:
        """Keep the classes whose nearest member has the best place. That settles most votes."""
        asked, which = np.unique(query, return_inverse=True)
        neighbors = neighbors.of_queries(asked)
        best_place = np.full((len(asked), tied.shape[1]), np.inf)
        place = places(neighbors, self.points).astype(float)
        np.minimum.at(best_place, (neighbors.query, neighbors.target), place)
        claim = np.where(tied, best_place[which], np.inf)
        return claim == claim.min(axis=1, keepdims=True)

    def _settle(self, tied: Array, neighbors: Neighbors) -> Array:
        """The winner for each query, looking as far beyond its neighbors as is needed."""
        queries, left_out = neighbors.queries, neighbors.left_out
        class_sizes = np.bincount(self.points.training.targets, minlength=tied.shape[1])
        tied = self._narrowed(tied, neighbors)
        seen = neighbors.sums(neighbors.copies * tied[neighbors.query, neighbors.target])
        has_unseen_members = seen < tied @ class_sizes

        def waiting_with_members_over(count: int) -> Array:
            is_waiting = has_unseen_members & (tied.sum(axis=1) > 1)
            return np.flatnonzero(is_waiting & (tied @ class_sizes > count))

        for reach in REACHES:
            some = waiting_with_members_over(reach)
            if len(some):
                wider = self.search.nearest(
                    queries[some], reach, "rows", left_out[some], may_pool=True
                )
                tied[some] = self._narrowed(tied[some], wider)

        waiting = waiting_with_members_over(0)
        for part in slices_by_cost(tied[waiting] @ class_sizes, MOST_MEMBERS):
            some = waiting[part]
            members = self._members(tied[some], queries[some], left_out[some])
            tied[some] = self._narrowed(tied[some], members)

        winner = tied.argmax(axis=1)
        for vote in _undecided(tied):
            labels = np.flatnonzero(tied[vote]).tolist()
            contents = [self._sorted_class(label, left_out[vote]) for label in labels]
            winner[vote] = labels[contents.index(min(contents))]
        return winner

    def _narrowed(self, tied: Array, neighbors: Neighbors) -> Array:
        """Find the first place where the tied classes do not have equally many members.

        Keep the classes that have the most there, and do the same again with those. Say that
        A, B and C are tied, and the places hold ABC, then AB, then B. The first place decides
        nothing, the second drops C, and the third drops A.
        """
        tied = tied.copy()
        # A "stop" is one place in one query's list. The stops are numbered in that order.
        place = places(neighbors, self.points, "distances")
        stop = neighbors.for_entries(neighbors.starts) + place - 1
        cells, cell = np.unique(stop * tied.shape[1] + neighbors.target, return_inverse=True)

        # From here on, arrays have an item for each class that has members at a stop.
        stop, label = np.divmod(cells, tied.shape[1])
        query = neighbors.query[stop]
        members = np.bincount(cell, neighbors.copies)
        while True:  # Each round drops at least one class, for each query that can be decided.
            counted = members * tied[query, label]
            most = np.zeros(len(place))
            np.maximum.at(most, stop, counted)
            has_most = (counted > 0) & (counted == most[stop])
            classes_with_most = np.bincount(stop, has_most)[stop]
            is_ahead = has_most & (classes_with_most < tied.sum(axis=1)[query])
            if not is_ahead.any():
                return tied
            decided, first = np.unique(query[is_ahead], return_index=True)
            stays = is_ahead & np.isin(stop, stop[is_ahead][first])
            tied[decided] = False
            tied[query[stays], label[stays]] = True

    def _members(self, tied: Array, queries: Array, left_out: Array) -> Neighbors:
        """All rows of each query's tied classes."""
        query, label = np.nonzero(tied)
        which, point = self.points.points_by_class.members(label)
        return self.search.measured(pairs(query[which], point, self.points), queries, left_out)

    def _sorted_class(self, label: int, left_out: int) -> list[tuple]:
        """The rows of a class as the user gave them, sorted."""
        targets = self.points.training.targets
        if left_out != NO_ROW and targets[left_out] == label:
            return self._sorted(np.setdiff1d(np.flatnonzero(targets == label), left_out))
        if label not in self._sorted_classes:
            self._sorted_classes[label] = self._sorted(np.flatnonzero(targets == label))
        return self._sorted_classes[label]

    def _sorted(self, rows: Array) -> list[tuple]:
        return sorted_rows(self.points.metric.contents(self.points.training.rows[rows]))


def _undecided(tied: Array) -> Array:
    """The positions of the votes that more than one class can still win."""
    return np.flatnonzero(tied.sum(axis=1) > 1)
