"""Play a search for feature weights over the map of every weighting's error."""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from knnlab import tuning
from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.model import NeighborModel
from knnlab.plots import landscape
from knnlab.plots.picture import panels
from knnlab.predictors import KNNClassifier

SEARCHES = {
    "hill climbing": tuning.hill_climbing,
    "simulated annealing": tuning.annealing,
    "evolution": tuning.evolution,
}
TRIALS = 40
MOST_ROWS = 2000
DOUBLINGS = round(-np.log2(tuning.LEAST))


def weight_search(
    X: Any, y: Any, model: NeighborModel | None = None, *, start: Any = (1, 1, 1)
) -> Explorer:
    """Play three searches for the weights of X's three columns. A click sets where they start.

    The error of every weighting is worked out once, with `model` (by default 5-NN) and 5 folds.
    """
    objective = tuning.Objective(KNNClassifier() if model is None else model, X, y)
    rows, columns = objective.X.shape
    if columns != 3 or rows > MOST_ROWS:
        raise ValueError(
            f"This explorer maps the weights of three columns and up to {MOST_ROWS:,} rows, but X "
            f"has {columns} and {rows:,}. Choose some, or call knnlab.tuning, which has no limit."
        )
    return SearchPlayer(objective, objective.checked(start))


def place_of(weights: Array) -> Array:
    """Only ratios matter, so two numbers place three weights: doublings from the first."""
    return np.log2(weights[..., 1:] / weights[..., :1])


def weights_at(place: Any) -> Array:
    doublings = np.append(0, place)
    return 2.0 ** (doublings - doublings.max())


class SearchPlayer(Explorer):
    def __init__(self, objective: tuning.Objective, start: Array) -> None:
        self.objective, self.first_place = objective, place_of(tuning.normalized(start))
        steps = range(-DOUBLINGS, DOUBLINGS + 1)
        self.errors = np.full((len(steps), len(steps)), np.nan)
        for across, up in product(steps, steps):
            if (weights := weights_at([across, up])).min() >= tuning.LEAST:
                self.errors[up + DOUBLINGS, across + DOUBLINGS] = objective(weights)
        self.searched = lru_cache(8)(self._search)
        self.map, self.key, self.chart = panels(3, width_ratios=[20, 0.8, 22], size=(820, 380))
        super().__init__(
            self.map,
            alt="A search's trials on a map of the error of all weights, and each trial's error.",
            pointers=[self.map],
            search=controls.choice("Search", SEARCHES),
            seed=controls.choice("Seed", range(6)),
            trial=controls.Player("Trial", range(1, TRIALS + 1), TRIALS),
        )

    def start(self) -> None:
        self.query = self.first_place.round()

    def on_press(self, point: Array) -> None:
        self.query = place_of(tuning.normalized(weights_at(point.round())))

    on_drag = on_press

    def on_nudge(self, point: Array) -> None:
        self.on_press(self.query + np.sign((point - self.query).round(6)))

    def draw_scene(self) -> None:
        ticks = FuncFormatter(lambda error, _: self._written(error, decimals=0))
        landscape.error_map(self.map, self.key, self.errors, self.objective.columns.names, ticks)
        top = 1.05 * np.nanmax(self.errors) or 1
        self.chart.set(xlim=(0, TRIALS + 1), ylim=(0, top), xlabel="trial", title="CV error")
        self.chart.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        self.chart.yaxis.set_major_formatter(ticks)

    @property
    def history(self) -> tuning.History:
        return self.searched(self["search"], self["seed"], tuple(self.query))

    def _search(self, search: Any, seed: int, place: tuple[float, ...]) -> tuning.History:
        # The objective remembers the whole map, so a search only looks its errors up.
        return search(self.objective, TRIALS, start=weights_at(place), seed=seed, quiet=True)

    def draw(self) -> str:
        count = self["trial"]
        trials, held = self.history.trials[:count], self.history.held[:count]
        leaders = [trials.index(each[0]) for each in held]
        now = [trials.index(trial) for trial in held[-1]]
        places = place_of(np.array([trial.weights for trial in trials]))
        errors, numbers = np.array([trial.error for trial in trials]), np.arange(1, count + 1)
        landscape.search_marks(self.map, places, places[leaders], now)
        way = np.column_stack([numbers, errors[leaders]])
        landscape.search_marks(self.chart, np.column_stack([numbers, errors]), way, now)
        weights = " : ".join(map(landscape.ratio, [0, *places[-1]]))
        return (
            f"Trial {count}: the weights {weights} have a CV error of {self._written(errors[-1])}. "
            f"{self._verdict(count)} Lowest so far: {self._written(errors.min())}. "
            f"Lowest on the map: {self._written(np.nanmin(self.errors))}."
        )

    def _verdict(self, count: int) -> str:
        if count == 1:
            return "The search starts here."
        trial, (before, after) = (
            self.history.trials[count - 1],
            self.history.held[count - 2 : count],
        )
        if self["search"] is tuning.evolution:
            if trial in after:
                return "They join the population."
            return "Their error is the highest, so they are removed."
        if trial not in after:
            return "Worse, so the search stays."
        if trial.error > before[0].error:
            return "Worse, but the search moves anyway."
        return "No worse, so the search moves."

    def _written(self, error: float, decimals: int = 1) -> str:
        is_share = isinstance(self.objective.model, KNNClassifier)
        return f"{error:.{decimals}%}" if is_share else f"{error:.3g}"
