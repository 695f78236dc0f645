import re

import numpy as np
import pandas as pd
import pytest
from lesson_steps import walk
from lesson_tools import assert_judged

from knnlab import KNNRegressor, datasets, explorers, plots
from knnlab.exercises import lesson08 as ex

X, y = datasets.wave(15, seed=2)


def fitted(k, rows=X, targets=y, **settings):
    return KNNRegressor(k, metric="euclidean", **settings).fit(rows, targets)


def test_the_households_nearest_to_2000_francs():
    income, food = datasets.engel()
    assert fitted(3, income, food).kneighbors([[2000]])[0].round().tolist() == [[1, 9, 51]]
    voters = fitted(10, income, food, weights="inverse").explain([[2000]])
    assert voters["weight"].iloc[0] / voters["weight"].sum() > 0.85
    for k in (1, 10, 100):
        exact = np.isclose(fitted(k, income, food, weights="inverse").predict(income), food)
        assert exact.mean() > 0.95


def test_the_steps_to_try():
    level, (ten, fifteen), (*_, on_a_row) = walk("08")
    assert all("prediction is 0.34." in caption and "is 0.69." in caption for caption in level)
    assert "largest jump is 0.2." in ten and "no jumps" in fifteen
    assert re.search(r"nearest first: (99|100)%", on_a_row)
    diameter, kth, (two,) = walk("08", 1)
    assert "largest jump is 0.44." in diameter[-1] and "no jumps" in kth[-1]
    assert "nearest first: 100%, 0%." in two


def test_equal_weights_give_steps_until_every_row_is_a_neighbor():
    explorer = explorers.weighted_neighbors(X, y, k=3)
    # At a jump, one row makes way for the k-th row after it.
    targets = y.to_numpy()[np.argsort(X["x"])]
    for k in range(1, 15):
        jump = np.abs(targets[k:] - targets[:-k]).max() / k
        assert f"largest jump is {jump:.2g}." in explorer.set(k=k).caption
    assert "no jumps" in explorer.set(k=15).caption


def test_only_the_kth_distance_removes_the_jumps():
    explorer = explorers.weighted_neighbors(X, y, k=5, weights="tricube")
    assert np.diff(fitted(5, weights="tricube").predict([[4.11], [4.13]])) > 0.4
    left, right = (np.ptp(fitted(5).explain([[q]])["x"]) for q in (4.11, 4.13))
    assert right > 1.5 * left  # the diameter leaps
    for k in range(3, 15):
        assert "largest jump" in explorer.set(k=k, weights="inverse").caption
        assert "largest jump" in explorer.set(weights="tricube", bandwidth="diameter").caption
        assert "no jumps" in explorer.set(bandwidth="kth").caption
    assert "largest jump is 1.4." in explorer.set(k=2).caption
    queries = plots.sweep(X)
    steps = fitted(2, weights="tricube", bandwidth="kth").predict(queries)
    assert steps == pytest.approx(fitted(1).predict(queries))
    for bandwidth in ("diameter", "kth"):
        assert "every neighbor 0" in explorer.set(k=1, bandwidth=bandwidth).press(4, 0).caption


def test_two_inverse_weights_join_the_rows_with_straight_lines():
    model = fitted(2, [[0], [4]], [10, 30], weights="inverse")
    assert model.predict([[0], [1], [3]]) == pytest.approx([10, 15, 25])


def test_the_worked_examples():
    assert fitted(3, [[1], [2], [4]], [10, 20, 60], weights="inverse").predict([[0]]) == 20
    for bandwidth, weights in [("diameter", [0.893, 0.348]), ("kth", [0.670, 0])]:
        model = fitted(2, [[-1], [2]], [0, 0], weights="tricube", bandwidth=bandwidth)
        assert model.explain([[0]])["weight"].round(3).tolist() == weights


def test_the_caption_gives_the_shares_on_a_learners_own_rows():
    rows, prices = pd.DataFrame({"$x_1$": [4, 1, 2]}), pd.Series([60, 10, 20], name="<b>$")
    explorer = explorers.weighted_neighbors(rows, prices, weights="inverse", query=0)
    assert explorer.caption.startswith(
        "At 0.00 the prediction is 20.0. The neighbors' shares, nearest first: 57%, 29%, 14%."
    )
    assert "so 2 count instead of 1" in explorer.set(k=1).press(3, 0).caption


@pytest.mark.parametrize(
    "explore", [explorers.weighted_neighbors, explorers.kernel_regression, explorers.local_line]
)
@pytest.mark.parametrize(
    ("rows", "targets", "options", "message"),
    [
        ([[1, 2]] * 4, range(4), {}, "one numeric column"),
        ([["a"], ["b"]] * 2, range(4), {}, "one numeric column"),
        ([[1], [2], [3], [np.nan]], range(4), {}, "missing value"),
        ([[1]] * 4, range(4), {}, "two different values"),
        ([[1], [2]] * 2, list("abab"), {}, "must be numbers"),
        (np.arange(5001)[:, None], range(5001), {}, "up to 5,000 rows"),
        ([[1], [2]] * 2, range(4), {"query": np.inf}, "one finite number"),
        ([[1], [2]] * 2, range(4), {"query": (1, 2)}, "one finite number"),
    ],
)
def test_what_cannot_be_drawn_is_refused(explore, rows, targets, options, message):
    with pytest.raises(ValueError, match=message):
        explore(rows, targets, **options)


def test_a_still_needs_one_column_and_a_prediction_for_each_query():
    with pytest.raises(ValueError, match="Choose one"):
        plots.predictions(*datasets.penguins())
    with pytest.raises(ValueError, match="800 queries"):
        plots.predictions(X, y, plots.sweep(X), fitted(1).predict(X))


def test_inverse_mean():
    def with_lists(distances, targets):
        weights = [d == 0 for d in distances] if 0 in distances else [1 / d for d in distances]
        return sum(v * t for v, t in zip(weights, targets, strict=True)) / sum(weights)

    assert_judged(
        ex.averaging,
        correct=[with_lists, lambda d, t: np.average(t, weights=1 / d if d.all() else d == 0)],
        wrong=[
            lambda d, t: np.average(t, weights=1 / (d + 1)),
            lambda d, t: with_lists(d**2, t),
            lambda d, t: np.average(t[d > 0], weights=1 / d[d > 0]),
        ],
    )


def test_jump():
    right_on_it = np.sort(X["x"])[[6, 11]].mean()
    assert "only 0.063" in ex.jumping.check(right_on_it).message
    assert "jump is 0.17." in explorers.weighted_neighbors(X, y, 5, weights="inverse").caption
    assert_judged(ex.jumping, correct=[5.46, np.float64(6.9)], wrong=[4.78, 20, "left", [3, 4]])


def test_tricube_weights():
    assert_judged(
        ex.tricubing,
        correct=[[0.82, 0.98, 0.48], np.array([0.936, 0.992, 0.784]) ** 3],
        wrong=[[0.98, 0.82, 0.48], [0.6, 0.8, 0.4], 0.82],
    )


def test_class_totals():
    assert_judged(
        ex.tallying,
        correct=[
            lambda c, v: pd.Series(v).groupby(np.array(c)).sum(),
            lambda c, v: {name: v[c == name].sum() for name in set(c)},
        ],
        wrong=[
            lambda c, v: {name: v[c == name].max() for name in set(c)},
            lambda c, v: {name: v[c == name].sum() / v.sum() for name in set(c)},
            lambda c, v: sum(v),
        ],
    )


def test_inverse_mean_is_tried_on_repeats_a_target_of_zero_and_tiny_distances():
    def usual(d, t):
        return np.average(t, weights=1 / d)

    assert_judged(
        ex.averaging,
        correct=[lambda d, t: t[np.isclose(d, 0)].mean() if 0 in d else usual(d, t)],
        wrong=[
            lambda d, t: usual(d + 1e-9, t),
            lambda d, t: t[d == 0].mean() if t[d == 0].any() else usual(d, t),
            lambda d, t: np.median(t[d == 0]) if 0 in d else usual(d, t),
            lambda d, t: np.unique(t[d == 0]).mean() if 0 in d else usual(d, t),
            lambda d, t: ex.inverse_mean(d, t if 0 in d else [t[d.index(one)] for one in d]),
        ],
    )


def test_class_totals_is_tried_on_equal_weights_and_a_weight_of_zero():
    assert_judged(
        ex.tallying,
        correct=[],
        wrong=[
            lambda c, v: {name: np.unique(v[c == name]).sum() for name in set(c)},
            lambda c, v: ex.class_totals([c[v.index(weight)] for weight in v], v),
            lambda c, v: ex.class_totals(c[v > 0], v[v > 0]),
        ],
    )
