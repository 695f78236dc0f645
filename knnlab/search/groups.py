"""When one category outweighs the other features, look first among the points that share it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from knnlab.search.bounds import Shortlist, Slack, reach
from knnlab.search.estimates import Estimates
from knnlab.search.exact import Exact
from knnlab.search.scan import Scan
from knnlab.space import Space
from knnlab.table import Array

WORTH_A_GROUP = 5_000_000  # pairs of a query and a point that a group must spare


class Groups:
    """Shortlists from the query's own group, wherever no point outside it can be as near."""

    def __init__(self, space: Space, points: Array, columns: list[int]) -> None:
        self.space, self.points, self.columns = space, points, columns
        self.groups: dict[float, tuple[Array, Groups, float]] = {}

    @staticmethod
    def heavy_columns(space: Space) -> list[int]:
        """The categorical columns that weigh well above the typical one, heaviest first."""
        if not space.categorical.any():
            return []
        heavy = space.categorical & (space.weights > 1.5 * np.median(space.weights))
        return sorted(np.flatnonzero(heavy).tolist(), key=lambda j: -space.weights[j])

    @cached_property
    def scan(self) -> Scan:
        return Scan(Estimates(self.space, self.points))

    def cost(self, k: int) -> float:
        """Roughly how many nanoseconds one query takes."""
        return self.scan.cost(k)

    def shortlists(self, queries: Array, k: int, k_counts: str) -> Iterator[Shortlist]:
        waiting = np.ones(len(queries), dtype=bool)
        for value in self._common_values(queries):
            members, group, outside = self._group(value)
            if len(members) < k or outside == 0:
                continue
            sharing = np.flatnonzero(queries[:, self.columns[0]] == value)
            exact = Exact(self.space, group.points)
            for asked, points, distances in group.shortlists(queries[sharing], k, k_counts):
                asked = sharing[asked]
                if distances is None:
                    distances = exact.between(queries[asked], points)
                ascending = np.sort(np.where(points < 0, np.inf, distances), axis=1)
                sure = reach(ascending, k, k_counts, Slack(np.zeros(len(asked)))) < outside
                if sure.any():
                    waiting[asked[sure]] = False
                    yield (
                        asked[sure],
                        np.where(points < 0, -1, members[points])[sure],
                        distances[sure],
                    )
        if waiting.all():
            yield from self.scan.shortlists(queries, k, k_counts)
        elif len(rest := np.flatnonzero(waiting)):
            for asked, points, distances in self.scan.shortlists(queries[rest], k, k_counts):
                yield rest[asked], points, distances

    def _common_values(self, queries: Array) -> Array:
        if not self.columns or len(queries) * len(self.points) < WORTH_A_GROUP:
            return np.empty(0)
        values, counts = np.unique(queries[:, self.columns[0]], return_counts=True)
        return values[(counts * len(self.points) >= WORTH_A_GROUP) & ~np.isnan(values)]

    def _group(self, value: float) -> tuple[Array, "Groups", float]:
        """The points with this value, their index, and the least distance to any other point."""
        if value not in self.groups:
            j, space = self.columns[0], self.space
            inside = self.points[:, j] == value
            deltas = space.category_deltas(j, np.array([value]), np.unique(self.points[~inside, j]))
            outside = np.min(deltas * space.stretch[j], initial=np.inf)
            group = Groups(space, self.points[inside], self.columns[1:])
            self.groups[value] = np.flatnonzero(inside), group, outside
        return self.groups[value]
