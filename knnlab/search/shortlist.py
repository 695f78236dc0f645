"""What an index is asked, and what it answers."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from knnlab.core.points import Points
from knnlab.core.ragged import order_by_owner
from knnlab.core.table import Array


@dataclass(frozen=True)
class Request:
    """Which points may be among the k nearest of each query?"""

    queries: Array
    left_out: Array  # as in `Neighbors`; k has room for that row, so an index need not skip it
    k: int
    k_counts: str
    may_pool: bool  # whether one entry may stand for many different points that tie

    @property
    def count(self) -> int:
        return self.queries.shape[0]

    def of_queries(self, chosen: Array) -> "Request":
        return replace(self, queries=self.queries[chosen], left_out=self.left_out[chosen])


@dataclass(frozen=True)
class Shortlist:
    """Entries as in `Neighbors`, not yet measured. Every true neighbor is among them."""

    query: Array
    point: Array
    copies: Array
    target: Array

    def renumbered(self, chosen: Array) -> "Shortlist":
        """Undo `request.of_queries(chosen)`: give the queries their earlier positions again."""
        return replace(self, query=chosen[self.query])


class Index(Protocol):
    def shortlist(self, request: Request) -> Shortlist: ...


def pairs(query: Array, point: Array, points: Points) -> Shortlist:
    """A shortlist in which each entry stands for its own point."""
    return Shortlist(query, point, points.copies[point], points.targets[point])


def joined(shortlists: list[Shortlist]) -> Shortlist:
    """All the entries in one shortlist, with those of each query together."""
    query = np.concatenate([each.query for each in shortlists])
    order = order_by_owner(query)
    return Shortlist(
        query=query[order],
        point=np.concatenate([each.point for each in shortlists])[order],
        copies=np.concatenate([each.copies for each in shortlists])[order],
        target=np.concatenate([each.target for each in shortlists])[order],
    )
