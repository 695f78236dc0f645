"""The neighbors for the largest k include those for every smaller k, so one search serves all."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import is_classifier

from knnlab import kernels
from knnlab.core.neighbors import Neighbors
from knnlab.core.places import places
from knnlab.core.settings import checked_k
from knnlab.core.table import Array
from knnlab.core.voting import leaders
from knnlab.core.weighting import formula_of, warn_of_empty_windows
from knnlab.model import NeighborModel

FEW_CLASSES = 32  # up to this many, a running total for each takes little memory


def answer(model: NeighborModel, X: Any, ks: Iterable[int | None]) -> Array:
    """Predict a number, or a position in `classes_`, for each k (down) and row of X (across)."""
    if not isinstance(ks, Iterable):
        raise ValueError(f"Give a list of values for k, such as [{ks!r}] or range(1, 51).")
    queries = model.read_queries(X)
    warn_of_empty_windows(model.count_empty_windows(queries), queries.shape[0])
    return predict(model, queries, ks)


def predict(
    model: NeighborModel, queries: Array, ks: Iterable[int | None], left_out: Array | None = None
) -> Array:
    """As `answer`, for queries that are read already. `left_out` is a row for each to ignore."""
    row_count = model.points_.row_count - (left_out is not None)
    ascending, which = np.unique([checked_k(k, row_count) for k in ks], return_inverse=True)
    if len(ascending) == 0:
        raise ValueError("No value of k was given. Pass at least one, as in [1, 3, 5].")
    largest = ascending[-1]

    def steps(block: Array, hidden: Array | None = None) -> Array:
        return _from_the_widest(
            model, model.find(block, largest, model.k_counts, hidden), ascending
        )

    if left_out is None:
        predictions = model.ask_once_each(steps, queries, largest)
    else:
        predictions = model.in_blocks(
            lambda block: steps(queries[block], left_out[block]), len(left_out), largest
        )
    return predictions.T[which]


def _from_the_widest(model: Any, widest: Neighbors, ks: Array) -> Array:
    """A prediction per query (down) and k (across), given the neighbors for the largest k."""
    if len(ks) == 1:
        return _weigh_and_decide(model, widest)[:, None]
    # The search has let all of these in, though a near tie may look otherwise in the shorter list.
    place = np.minimum(places(widest, model.points_, model.k_counts), ks[-1])
    has_totals = len(model.classes_) <= FEW_CLASSES if is_classifier(model) else model.degree == 0
    if has_totals and formula_of(model.weights) in (kernels.uniform, kernels.inverse):
        return _from_running_totals(model, widest, place, ks)
    return np.column_stack([_weigh_and_decide(model, widest.where(place <= k)) for k in ks])


def _weigh_and_decide(model: Any, neighbors: Neighbors) -> Array:
    weights = model.weigh(neighbors)
    if is_classifier(model):
        return model.vote(neighbors, weights)
    return model.average(neighbors, weights, model.degree)


def _from_running_totals(model: Any, widest: Neighbors, place: Array, ks: Array) -> Array:
    """Where a neighbor's weight does not depend on k, each k carries on the sums of the last."""
    weights = model.weigh(widest)
    query_count = widest.queries.shape[0]
    joins_at = np.searchsorted(ks, np.arange(ks[-1] + 1))[place]  # the first k that takes it in
    vote = joins_at * query_count + widest.query  # there is a vote for each k and query

    def running_totals(values: Array, column: Array | int = 0, width: int = 1) -> Array:
        cells = vote * width + column
        added = np.bincount(cells, values, minlength=len(ks) * query_count * width)
        return added.reshape(len(ks), -1).cumsum(axis=0)

    if not is_classifier(model):
        return (running_totals(weights * widest.target) / running_totals(weights)).T
    class_count = len(model.classes_)
    votes = running_totals(weights, widest.target, class_count).reshape(-1, class_count)
    query_of_vote = np.tile(np.arange(query_count), len(ks))
    winners = model.referee_.winners(leaders(votes), widest, query_of_vote)
    return winners.reshape(len(ks), query_count).T
