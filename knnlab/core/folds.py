"""Deal the rows into folds, from any of the ways in which a user may ask for them."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    KFold,
    LeaveOneGroupOut,
    LeaveOneOut,
    StratifiedKFold,
)

from knnlab.core.table import Array

Fold = tuple[Array, Array]  # the positions of the training rows, and of the validation rows

SEED = 0


def list_folds(cv: Any, X: Any, y: Array, stratify: bool, groups: Any = None) -> list[Fold] | None:
    """The folds, or None for leave-one-out, whose list would take rows × rows of memory."""
    codes = None if groups is None else _group_codes(groups, len(y))
    if (isinstance(cv, str) and cv == "loo") or isinstance(cv, LeaveOneOut):
        if codes is None:
            return None
        cv = LeaveOneGroupOut()
    if isinstance(cv, Integral):
        cv = _splitter(int(cv), y, stratify, codes)
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(
            f'cv={cv!r} is not allowed. Use a number of folds, "loo", a scikit-learn '
            "splitter, or a list of (training, validation) positions."
        )
    if hasattr(cv, "split"):
        cv = cv.split(X, y) if codes is None else cv.split(X, y, codes)
    folds = [(_positions(train, len(y)), _positions(test, len(y))) for train, test in cv]
    if not folds:
        raise ValueError("cv holds no folds. Give at least one (training, validation) pair.")
    if codes is not None and any(np.isin(codes[test], codes[train]).any() for train, test in folds):
        raise ValueError(
            "cv puts rows of one group on both sides of a fold. Give a number of folds, "
            "or a splitter that respects groups, such as GroupKFold."
        )
    return folds


def _splitter(count: int, y: Array, stratify: bool, groups: Array | None) -> Any:
    most, what = (len(y), "rows") if groups is None else (groups.max() + 1, "groups")
    if not 2 <= count <= most:
        raise ValueError(f'cv={count} cannot split {most} {what}. Use 2 to {most}, or "loo".')
    if groups is not None:
        return folds_of_piles(deal_groups(groups, count, y if stratify else None))
    can_stratify = stratify and np.bincount(pd.factorize(y)[0]).max() >= count
    return (StratifiedKFold if can_stratify else KFold)(count, shuffle=True, random_state=SEED)


def deal_groups(groups: Array, count: int, classes: Array | None = None) -> Array:
    """Each row's pile. The groups are shuffled and dealt like cards, one class after another."""
    # A group counts as the class of its first row.
    cards = pd.DataFrame({"group": groups, "class": classes}).drop_duplicates("group")
    cards = cards.sample(frac=1, random_state=SEED)
    if classes is not None:
        cards = cards.sort_values("class", key=lambda each: each.factorize()[0], kind="stable")
    place_in_deck = pd.Index(cards["group"]).get_indexer(groups)
    return place_in_deck % count


def folds_of_piles(piles: Array) -> list[Fold]:
    return [(np.flatnonzero(piles != p), np.flatnonzero(piles == p)) for p in np.unique(piles)]


def _group_codes(groups: Any, row_count: int) -> Array:
    if np.shape(groups) != (row_count,):
        raise ValueError(
            f"groups needs one value for each of the {row_count} rows, such as table['patient']."
        )
    codes, _ = pd.factorize(pd.Series(groups), sort=True)
    if codes.min() < 0:
        raise ValueError(
            f"groups is missing (NaN) at position {codes.argmin()}. Give that row a group."
        )
    if codes.max() == 0:
        raise ValueError("groups has only one value, so no group can be left out. Give at least 2.")
    return codes


def _positions(given: Any, row_count: int) -> Array:
    try:
        positions = np.arange(row_count)[np.asarray(given)]
    except IndexError:
        positions = np.array([])
    if positions.ndim != 1 or len(positions) == 0:
        raise ValueError(
            f"Each side of a fold in cv must list positions from 0 to {row_count - 1}, "
            "and at least one."
        )
    return positions
