import math
import warnings

import numpy as np
import pytest
from lesson_steps import walk
from lesson_tools import assert_judged
from scipy.special import softmax

from knnlab import KNNRegressor, cross_validate, datasets, explorers, kernels
from knnlab.exercises import lesson09 as ex

years, flow = datasets.nile()
income, food = datasets.engel()


def smoother(kernel, h=1):
    return KNNRegressor(None, metric="euclidean", weights=kernel, bandwidth=h)


def stated(caption):
    return float(caption.split()[5].rstrip("."))


def prediction(explorer, q):
    return stated(explorer.press(q, 0).caption)


def test_the_steps_to_try():
    (before, after), (narrow, wide), _ = ([*map(stated, step)] for step in walk("09"))
    assert after / before == pytest.approx(0.8, abs=0.03)
    assert narrow == flow[years["year"] == 1910].item()
    assert wide == pytest.approx(flow.mean(), rel=0.01)


def test_the_nile_falls_under_every_kernel():
    explorer = explorers.kernel_regression(years, flow, bandwidth=5)
    for kernel in ("rectangular", "triangular", "tricube", "gaussian"):
        explorer.set(kernel=kernel, bandwidth=10)
        assert prediction(explorer, 1890) - prediction(explorer, 1910) > 150
    level = smoother("gaussian", 5).fit(years, flow).predict(years)
    assert level[years["year"] > 1910].max() < level[years["year"] < 1895].min()


def test_the_worked_example():
    assert flow[years["year"].between(1897, 1900)].tolist() == [1030, 1100, 774, 840]
    assert smoother("triangular", 2).fit(years, flow).predict([[1898.5]]) == pytest.approx(936.5)
    assert kernels.gaussian(np.ones(1), 1).round(2) == 0.61


def test_cross_validation_picks_two_years_because_wet_years_come_in_runs():
    assert ex.best_bandwidth(smoother("gaussian"), years, flow, [0.5, 1, 2, 4, 8, 16, 32]) == 2
    assert flow.autocorr() > 0.45
    weights = np.exp(-((years["year"] - 1899) ** 2) / 8)
    assert round(np.average(flow, weights=weights)) == 933


def test_k_is_a_rectangle_as_wide_as_the_kth_distance():
    ten = KNNRegressor(10, metric="euclidean").fit(income, food)
    for q in (600, 1500, 3000):
        rectangle = smoother("rectangular", ten.kneighbors([[q]])[0].max()).fit(income, food)
        assert rectangle.predict([[q]]) == pytest.approx(ten.predict([[q]]))


def test_an_empty_window_is_told_in_the_caption_and_not_as_a_warning():
    with warnings.catch_warnings(action="error"):
        (poor, rich, _, richer), (gaussian,) = walk("09", 1)
    assert "holds 53 of 235 rows. Windows are empty in the gray" in poor
    assert "holds 5 of 235" in rich
    assert "2033. This window is empty" in richer
    assert "the nearest row holds at least 95%" in gaussian


def test_a_window_that_is_never_empty_is_too_wide_for_the_poorest():
    assert round(ex.safe_bandwidth(income.iloc[:, 0])) == 1068
    explorer = explorers.kernel_regression(income, food, kernel="rectangular").set(bandwidth=1068)
    assert "gray" not in explorer.caption
    assert prediction(explorer, 400) > 1.7 * food.iloc[:5].mean()


def test_dot_products_with_equally_long_keys_give_gaussian_shares():
    random = np.random.default_rng(0)
    keys, query = random.normal(size=(6, 3)), random.normal(size=3)
    keys /= np.linalg.norm(keys, axis=1, keepdims=True)
    weights = kernels.gaussian(np.linalg.norm(keys - query, axis=1), 1)
    assert softmax(keys @ query) == pytest.approx(weights / weights.sum())


def test_the_explorer_suits_a_learners_own_units():
    explorer = explorers.kernel_regression([[3e-6], [1e-6], [2e-6]], [5, 5, 5], query=2e-6)
    assert explorer["bandwidth"] == 1e-7
    assert explorer.caption.startswith("At 0.00000200 the prediction is 5.00.")
    with pytest.raises(ValueError, match="above 0"):
        explorers.kernel_regression(years, flow, bandwidth=0)
    with pytest.raises(ValueError, match="'gaussian'"):
        explorers.kernel_regression(years, flow, kernel="bell")


def test_triangle_prediction():
    by_hand = (0.4 * 20 + 0.8 * 50 + 0.2 * 90) / 1.4
    assert_judged(ex.one_window, correct=[47.1, by_hand], wrong=[47, 47.5, 66 / 3])


def test_gaussian_mean():
    def with_lists(x, y, q, h):
        weights = [math.exp(-0.5 * ((row - q) / h) ** 2) for row in x]
        return sum(v * t for v, t in zip(weights, y, strict=True)) / sum(weights)

    assert_judged(
        ex.smoothing,
        correct=[with_lists, lambda x, y, q, h: softmax(-((x - q) ** 2) / h / h / 2) @ y],
        wrong=[
            lambda x, y, q, h: np.average(y, weights=np.exp(-abs(x - q) / h)),
            lambda x, y, q, h: softmax((x - q) ** 2 / (2 * h**2)) @ y,
            lambda x, y, q, h: with_lists(x[abs(x - q) <= h], y[abs(x - q) <= h], q, h),
        ],
    )


def test_best_bandwidth():
    def one_at_a_time(model, X, y, candidates):
        def error(h):
            return cross_validate(model.set_params(bandwidth=h), X, y)["error"].mean()

        return min(candidates, key=error)

    def with_pivot_table(model, X, y, candidates):
        scores = cross_validate(model, X, y, bandwidth=candidates)
        return scores.pivot_table(values="error", index="bandwidth").idxmin()

    def luckiest_fold(model, X, y, candidates):
        scores = cross_validate(model, X, y, bandwidth=candidates)
        return scores.loc[scores["error"].idxmin(), "bandwidth"]

    def training_score(model, X, y, candidates):
        return max(candidates, key=lambda h: model.set_params(bandwidth=h).fit(X, y).score(X, y))

    assert_judged(
        ex.tuning,
        correct=[one_at_a_time, with_pivot_table],
        wrong=[luckiest_fold, training_score, lambda model, X, y, candidates: candidates[2]],
    )
    assert "training rows" in ex.tuning.check(training_score).message


def test_safe_bandwidth():
    assert_judged(
        ex.covering,
        correct=[
            lambda x: max(b - a for a, b in zip(sorted(x), sorted(x)[1:], strict=False)) / 2,
            lambda x: max(min(abs(x - q)) for q in np.arange(x.min(), x.max(), 0.5)),
        ],
        wrong=[
            lambda x: np.ptp(x) / 2,
            lambda x: np.diff(sorted(x)).min() / 2,
            lambda x: np.diff(sorted(x)).max() // 2,
        ],
    )


def test_negative_and_repeated_places_are_tried():
    assert_judged(
        ex.smoothing,
        correct=[],
        wrong=[
            lambda x, y, q, h: ex.gaussian_mean(np.abs(x), y, abs(q), h),
            lambda x, y, q, h: ex.gaussian_mean(x, [y[x.index(place)] for place in x], q, h),
        ],
    )
    assert_judged(
        ex.covering,
        correct=[lambda x: np.diff(np.unique(x)).max() / 2],
        wrong=[lambda x: ex.safe_bandwidth(np.abs(x))],
    )


def test_best_bandwidth_must_use_the_model_and_the_candidates_that_it_is_given():
    def own_model(model, X, y, candidates):
        return ex.best_bandwidth(smoother("gaussian"), X, y, candidates)

    def own_candidates(model, X, y, candidates):
        return ex.best_bandwidth(model, X, y, [0.1, 0.25, 0.5, 1, 2, 8])

    assert_judged(ex.tuning, correct=[], wrong=[own_model, own_candidates])
