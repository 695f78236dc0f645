import math

import numpy as np
import pandas as pd
import pytest
from lesson_steps import explorer_and_steps, make_move
from lesson_tools import assert_judged
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

from knnlab import KNNClassifier, KNNRegressor, datasets, explorers, tuning
from knnlab.exercises import lesson11 as ex

birds, species = datasets.penguins(["flipper length (mm)", "bill length (mm)"])
X, test_X, y, test_y = train_test_split(
    datasets.with_noise_columns(birds, 8), species, train_size=150, stratify=species, random_state=0
)
SEARCHES = [tuning.hill_climbing, tuning.annealing, tuning.evolution]


@pytest.fixture(scope="module")
def opened():
    return explorer_and_steps("11")


def error_on_new_birds(weights, rows=slice(None)):
    return 1 - KNNClassifier(feature_weights=weights).fit(X[rows], y[rows]).score(test_X, test_y)


def test_the_steps_to_try(opened):
    explorer, (climbing, annealing, evolving, elsewhere) = opened
    explorer.reset()
    first, _ = (make_move(explorer, move) for move in climbing)
    assert first.startswith("Trial 1: the weights 1 : 1/16 : 16 have")
    assert (np.diff([held[0].error for held in explorer.history.held]) <= 0).all()
    assert "moves anyway" in [make_move(explorer, move) for move in annealing][-1]
    for move in evolving:
        make_move(explorer, move)
    founders, last = explorer.history.held[7], explorer.history.held[-1]
    assert len(founders) == len(last) == 8 and last[-1].error < 0.07 < 0.2 < founders[-1].error
    assert len({make_move(explorer, move) for move in elsewhere}) == 2
    explorer.reset()
    lowest = np.nanmin(explorer.errors)
    ends = [explorer.set(search=s, seed=i).history.best_error for s in SEARCHES for i in range(6)]
    assert ends.count(lowest) < len(ends) / 4 and max(ends) < lowest + 0.03


def test_a_click_sets_the_start_and_stays_in_bounds(opened):
    explorer, _ = opened
    explorer.reset()
    assert "1 : 4 : 1/8 have" in explorer.set(trial=1).press(2.2, -2.9).caption
    assert "1 : 256 : 1 have" in explorer.press(8, -8).caption


def test_the_explorer_takes_other_data_or_says_why_not():
    points, height = datasets.wave(15)
    table = datasets.with_noise_columns(points, 1).assign(**{"$a$": list("abc") * 5})
    assert "%" not in explorers.weight_search(table, height, KNNRegressor(2)).caption
    with pytest.raises(ValueError, match="three columns"):
        explorers.weight_search(X, y)


def test_another_seed_gives_another_ranking():
    objective = tuning.Objective(KNNClassifier(), X, y)
    hill, annealed, evolved = (
        error_on_new_birds(search(objective, seed=4).best_weights) for search in SEARCHES
    )
    assert hill < annealed < evolved < error_on_new_birds(None) / 2
    three = tuning.Objective(KNNClassifier(), X.iloc[:, :3], y)
    assert three([1, 2, 4]) == three([1 / 4, 1 / 2, 1]) != three([1, 4, 16])

    learned = tuning.evolution(objective).best_weights
    assert learned.nlargest(4).tolist() == [1, 1, 0.5, 0.5] and learned.iloc[:2].min() == 1
    ours, stretch = KNNClassifier(feature_weights=learned).fit(X, y), learned**0.5 / np.ptp(X, 0)
    theirs = KNeighborsClassifier().fit(X * stretch, y).predict(test_X * stretch)
    (shares,) = ours.predict_proba(test_X)[ours.predict(test_X) != theirs]
    assert sorted(shares) == [0.2, 0.4, 0.4]


def test_a_search_finds_features_that_matter_only_together():
    switches, light = datasets.xor(400)
    table = datasets.with_noise_columns(switches, 8)
    found = tuning.evolution(tuning.Objective(KNNClassifier(), table[:80], light[:80], cv=3))
    searched, by_formula = (
        KNNClassifier(feature_weights=w).fit(table[:80], light[:80]).score(table[80:], light[80:])
        for w in (found.best_weights, "gain_ratio")
    )
    assert by_formula < 0.8 < 0.95 < searched


def test_numbers_in_the_prose():
    assert error_on_new_birds(None, slice(25)) < 0.34
    assert (round(math.exp(-0.5), 2), round(math.exp(-5), 3)) == (0.61, 0.007)
    assert round(9**10 / 1e9, 1) == 3.5 and tuning.LEAST == 2**-8


def test_climbing():
    def in_place(error, weights, moves):
        for j, factor in moves:
            before = error(weights)
            weights[j] *= factor
            if error(weights) > before:
                weights[j] /= factor
        return weights

    def recursive(error, weights, moves):
        if len(moves) == 0:
            return weights
        moved = [w * moves[0][1] if j == moves[0][0] else w for j, w in enumerate(weights)]
        return recursive(error, min(moved, weights, key=error), moves[1:])

    assert_judged(
        ex.climbing,
        correct=[in_place, recursive],
        wrong=[
            lambda error, weights, moves: weights,
            lambda error, weights, moves: error(in_place(error, weights, moves)),
            lambda error, weights, moves: in_place(error, weights, moves[:1]),
        ],
    )


@pytest.mark.parametrize("rearranged", [sorted, reversed, dict.fromkeys])
def test_every_move_is_tried_in_order(rearranged):
    def answer(error, weights, moves):
        return ex.climb(error, weights, rearranged([tuple(move) for move in moves]))

    assert not any(ex.climbing.check(answer, seed) for seed in range(10))


def test_chances():
    assert_judged(
        ex.cooling,
        correct=[[0.61, 0.05], np.exp([-0.5, -3])],
        wrong=[[0.05, 0.61], [61, 5], [0.39, 0.95]],
    )


def test_crossover():
    assert_judged(
        ex.breeding,
        correct=[lambda m, f, c: np.where(c, m, f), lambda m, f, c: pd.Series(m).where(c, f)],
        wrong=[lambda m, f, c: m, lambda m, f, c: np.minimum(m, f), lambda m, f, c: m[:1] + f[1:]],
    )


def test_luck():
    teams = ex.team_objective()
    climbed, evolved = tuning.hill_climbing(teams), tuning.evolution(teams, seed=1)
    assert_judged(
        ex.fooling,
        correct=[climbed.best_weights, evolved.best_weights.to_dict()],
        wrong=[[1] * 10, climbed, climbed.best_error],
    )
