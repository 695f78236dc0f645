"""Search for feature weights: by hill climbing, by simulated annealing, or by evolution.

Each search tries `trials` sets of weights on an `Objective`, and returns their `History`.
"""

import time
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier

from knnlab.core.column_weights import given_weights
from knnlab.core.columns import Columns
from knnlab.core.folds import list_folds
from knnlab.core.row_order import seeded_order
from knnlab.core.table import Array, as_table, as_target
from knnlab.cv import cross_validate
from knnlab.model import NeighborModel

FACTORS = (1 / 4, 1 / 2, 2, 4)  # one move multiplies one weight by one of these
LEAST = 1 / 256  # the smallest weight, where the largest is 1
PATIENCE = 2.0  # seconds of computing before a search starts to show its progress


class Objective:
    """Call this with a weight per column to get the model's cross-validated error.

    `cv` is as in `cross_validate`, except that a number of folds deals them whatever the order
    of the rows. Every call uses the same folds, and no weights are scored twice.
    """

    def __init__(self, model: NeighborModel, X: Any, y: Any, cv: Any = 5) -> None:
        if not isinstance(model, NeighborModel):
            raise ValueError(
                f"{model!r} has no feature weights. Use KNNClassifier or KNNRegressor."
            )
        self.model, self.X = clone(model), as_table(X)
        self.y, self.columns = as_target(y, len(self.X)), Columns(self.X)
        if isinstance(cv, Integral):
            order = seeded_order(self.X, self.y, seed=0, has_classes=is_classifier(model))
            self.X, self.y = self.X.take(order, axis=0), self.y[order]
        self.cv = list_folds(cv, self.X, self.y, is_classifier(model)) or "loo"
        self._errors: dict[bytes, float] = {}

    def __call__(self, weights: Any) -> float:
        weights = self.checked(weights)
        if (key := weights.tobytes()) not in self._errors:
            self.model.feature_weights = weights
            folds = cross_validate(self.model, self.X, self.y, self.cv)
            # Rounded, so that the same mistakes in other folds add up to the same error.
            self._errors[key] = float(f"{folds['error'].mean():.12g}")
        return self._errors[key]

    def checked(self, weights: Any) -> Array:
        """Weights by position or by name, as an array. None means equal weights."""
        if isinstance(weights, str):
            raise ValueError(f"A search needs a number per column, not {weights!r}.")
        names = self.columns.names
        return np.ones(len(names)) if weights is None else given_weights(weights, names)


@dataclass(frozen=True, eq=False)
class Trial:
    """One set of weights, and its cross-validated error."""

    weights: Array
    error: float


class History:
    """What a search tried, in order. Interrupting a search returns its history so far.

    trials
        Every `Trial`.
    held
        After each trial, the trials that the search went on from: one, or a population.
    """

    def __init__(self, name: str, objective: Objective, budget: int, quiet: bool) -> None:
        _check_count("trials", budget, least=1)
        if not isinstance(objective, Objective):
            raise ValueError("A search starts from tuning.Objective(model, X, y). Pass that first.")
        self.name, self.objective, self.budget, self.quiet = name, objective, budget, quiet
        self.trials: list[Trial] = []
        self.held: list[tuple[Trial, ...]] = []
        self.interrupted = False
        self._next_report = time.process_time() + PATIENCE

    @property
    def best_error(self) -> float:
        """The lowest cross-validated error. It flatters the weights that were chosen by it."""
        return min(trial.error for trial in self.trials)

    @property
    def best_weights(self) -> pd.Series:
        """The first weights to reach the lowest error, ready for `feature_weights=`."""
        best = min(self.trials, key=lambda trial: trial.error)
        return pd.Series(best.weights, self.objective.columns.names, name="weight")

    @property
    def errors(self) -> pd.Series:
        """The error of each trial, counted from 1."""
        numbers = pd.RangeIndex(1, len(self.trials) + 1, name="trial")
        return pd.Series([trial.error for trial in self.trials], numbers, name="error")

    @property
    def spent(self) -> float:
        """The share of the trials that has been used, from 0 to 1."""
        return len(self.trials) / self.budget

    def score(self, weights: Array) -> Trial:
        weights = normalized(weights)
        return Trial(weights, self.objective(weights))

    def record(self, trial: Trial, *held: Trial) -> None:
        self.held.append(held)
        self.trials.append(trial)
        if time.process_time() > self._next_report:
            self._report(end="\r")
            self._next_report = time.process_time() + PATIENCE / 8

    def __repr__(self) -> str:
        stopped = ", interrupted" if self.interrupted else ""
        count = f"{len(self.trials)} of {self.budget} trials{stopped}"
        return f"{self.name}: {count}, lowest CV error {self.best_error:.3g}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, *_: Any) -> bool:
        self.interrupted = kind is KeyboardInterrupt and len(self.trials) > 0
        del self.held[len(self.trials) :]  # an interrupt can fall between the two appends
        if self.interrupted or kind is None:
            self._report(end="\n")
        return self.interrupted  # True swallows the interrupt

    def _report(self, end: str) -> None:
        if not self.quiet or self.interrupted:
            print(f"{self!r:<72}", end=end, flush=end == "\r")  # wide enough to cover the last one


def normalized(weights: Array) -> Array:
    """Only ratios matter, so make the largest weight 1, and raise the smallest to `LEAST`."""
    return np.maximum(weights / (weights.max() or 1), LEAST)


def vary(weights: Array, random: np.random.Generator) -> Array:
    """One move: multiply one weight, chosen at random, by 1/4, 1/2, 2 or 4."""
    varied = weights.copy()
    varied[random.integers(len(varied))] *= FACTORS[random.integers(len(FACTORS))]
    return varied


def hill_climbing(
    objective: Objective,
    trials: int = 100,
    *,
    start: Any = None,
    seed: int = 0,
    quiet: bool = False,
) -> History:
    """Try a move, and take it unless the error rises."""
    random = np.random.default_rng(seed)
    with History("Hill climbing", objective, trials, quiet) as history:
        current = history.score(objective.checked(start))
        history.record(current, current)
        while history.spent < 1:
            candidate = history.score(vary(current.weights, random))
            if candidate.error <= current.error:
                current = candidate
            history.record(candidate, current)
    return history


def annealing(
    objective: Objective,
    trials: int = 100,
    *,
    heat: float = 0.1,
    start: Any = None,
    seed: int = 0,
    quiet: bool = False,
) -> History:
    """Also take a move that makes the error rise, with the chance exp(-rise / temperature).

    The temperature begins at `heat` times the first error, and cools to a hundredth of that.
    """
    if not 0 <= heat < np.inf:
        raise ValueError(f"heat={heat!r} is not allowed. Use a number from 0 up, such as 0.1.")
    random = np.random.default_rng(seed)
    with History("Simulated annealing", objective, trials, quiet) as history:
        first = current = history.score(objective.checked(start))
        history.record(current, current)
        while history.spent < 1:
            temperature = heat * first.error * 0.01**history.spent
            candidate = history.score(vary(current.weights, random))
            rise = candidate.error - current.error
            if rise <= 0 or (temperature > 0 and random.random() < np.exp(-rise / temperature)):
                current = candidate
            history.record(candidate, current)
    return history


def evolution(
    objective: Objective,
    trials: int = 100,
    *,
    population: int = 8,
    start: Any = None,
    seed: int = 0,
    quiet: bool = False,
) -> History:
    """Breed a child from two survivors, vary it, and let the worst of them all die."""
    _check_count("population", population, least=2)
    random = np.random.default_rng(seed)
    with History("Evolution", objective, trials, quiet) as history:
        weights = objective.checked(start)
        alive: list[Trial] = []
        while history.spent < 1:
            child = history.score(weights)
            alive = sorted([child, *alive], key=lambda trial: trial.error)[:population]
            history.record(child, *alive)
            if len(alive) < population:  # the founders get weights of any size
                weights = 2.0 ** random.integers(np.log2(LEAST), 1, len(weights))
            else:
                mother, father = (alive[i].weights for i in random.permutation(population)[:2])
                weights = vary(np.where(random.random(len(weights)) < 0.5, mother, father), random)
    return history


def _check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name}={value!r} is not allowed. Use a whole number, {least} or more.")
