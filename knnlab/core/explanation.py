"""Lay out one query's neighbors as the table that `explain` returns."""

from typing import Any

import numpy as np
import pandas as pd

from knnlab.core.listing import rows_in_order
from knnlab.core.neighbors import Neighbors
from knnlab.core.places import tied_distances
from knnlab.core.points import Points
from knnlab.core.table import Array
from knnlab.core.voting import leaders, tally


def neighbor_table(
    neighbors: Neighbors, weights: Array, points: Points, winner: int | None
) -> pd.DataFrame:
    """A row for each training row among one query's neighbors. In regression, no class wins."""
    training, metric = points.training, points.metric
    entry, rows = rows_in_order(neighbors, points)
    targets, labels = training.targets[rows], training.labels[rows]
    columns: dict[str, Any] = {
        "target": targets if training.classes is None else training.classes[targets],
        "distance": tied_distances(neighbors, points)[entry],
    }
    features = pd.DataFrame(index=labels)
    # Thousands of word counts or of distances would bury the rest.
    if not (training.columns.is_sparse or "distances" in metric.takes):
        features = training.columns.decode(training.rows[rows], labels)
        shares = metric.shares(neighbors.queries, points.values[neighbors.point[entry]])
        columns |= {f"share: {name}": share for name, share in zip(features, shares.T, strict=True)}
    columns["weight"] = weights[entry] / neighbors.copies[entry]
    if training.classes is not None:
        (votes,) = tally(neighbors, weights, len(training.classes))
        outcome = np.where(targets == winner, "wins", "loses").astype(object)
        if leaders(votes).sum() > 1:
            outcome[leaders(votes)[targets]] += " the tie"
        columns |= {"class vote": votes[targets], "outcome": outcome}
    # A feature may well be called "weight" or "distance" too.
    features = features.rename(
        columns=lambda name: f"{name} (feature)" if name in columns else name
    )
    return pd.concat([features, pd.DataFrame(columns, index=labels)], axis="columns")
