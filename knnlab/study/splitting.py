"""Split rows into training and test rows, and into folds, in the way that they were gathered."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from knnlab.core.folds import Fold, deal_groups, folds_of_piles
from knnlab.core.table import Array

TEST_SHARE, FOLDS, SEED = 0.2, 5, 0


class AtRandom:
    """Every row is a separate case."""

    def __init__(self, y: pd.Series, has_classes: bool) -> None:
        self.y, self.has_classes = y, has_classes

    def test_labels(self) -> pd.Index:
        rows = self.y.groupby(self.y, observed=True) if self.has_classes else self.y
        return rows.sample(frac=TEST_SHARE, random_state=SEED).index

    def folds(self, labels: pd.Index) -> int | list[Fold]:
        """The `cv` of `cross_validate`, for these rows."""
        return FOLDS

    def cases(self, labels: pd.Index) -> Array:
        """A number for each row. Rows that share one are not independent."""
        return np.arange(len(labels))


class InGroups(AtRandom):
    """Rows of one group stay on one side."""

    def __init__(self, y: pd.Series, has_classes: bool, groups: Array) -> None:
        super().__init__(y, has_classes)
        self.groups = pd.Series(groups, y.index)

    def _deal(self, labels: pd.Index) -> Array:
        classes = self.y[labels].to_numpy() if self.has_classes else None
        return deal_groups(self.groups[labels].to_numpy(), FOLDS, classes)

    def test_labels(self) -> pd.Index:
        return self.y.index[self._deal(self.y.index) == FOLDS - 1]

    def folds(self, labels: pd.Index) -> list[Fold]:
        piles = self._deal(labels)
        return folds_of_piles(piles) if piles.any() else []

    def cases(self, labels: pd.Index) -> Array:
        return self.groups[labels].to_numpy()


class ByTime(AtRandom):
    """The past predicts the future. Rows without a time count as the earliest."""

    def __init__(self, y: pd.Series, has_classes: bool, times: pd.Series, groups: Array) -> None:
        super().__init__(y, has_classes)
        self.times = times.rank(method="dense").fillna(0).groupby(groups).transform("min")

    def _stretches(self, labels: pd.Index, count: int) -> Array:
        """Cut the rows into about equal stretches of time, numbered from 0."""
        earlier = self.times[labels].rank(method="min").to_numpy() - 1
        return np.unique(earlier * count // len(labels), return_inverse=True)[1]

    def test_labels(self) -> pd.Index:
        stretches = self._stretches(self.y.index, round(1 / TEST_SHARE))
        return self.times[stretches == max(stretches.max(), 1)].sort_values(kind="stable").index

    def folds(self, labels: pd.Index) -> list[Fold]:
        """Each of the latest stretches is predicted from all that came before it."""
        stretches = self._stretches(labels, 2 * FOLDS)
        latest = np.unique(stretches)[1:][-FOLDS:]
        return [(np.flatnonzero(stretches < s), np.flatnonzero(stretches == s)) for s in latest]

    def cases(self, labels: pd.Index) -> Array:
        return self._stretches(labels, FOLDS)


def joined(groups: Array, subjects: Array) -> Array:
    """Groups in which rows are together if they share a group or a subject."""
    count = len(groups)
    positions = pd.Series(range(count))
    by_group, by_subject = (
        positions.groupby(labels).transform("first").to_numpy() for labels in (groups, subjects)
    )
    links = coo_array((np.ones(count), (by_group, by_subject)), (count, count))
    together = connected_components(links)[1][by_group]
    # Rows that are alike by chance can chain many subjects into one group.
    return by_subject if np.bincount(together).max() > count / 10 else together
