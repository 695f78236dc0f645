import re

import numpy as np
import pytest
from lesson_steps import explorer_and_steps, walk
from lesson_tools import assert_judged
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from statsmodels.nonparametric.smoothers_lowess import lowess

from knnlab import KNNRegressor, cross_validate, datasets, explorers, kernels
from knnlab.exercises import lesson10 as ex

dates, co2 = datasets.co2()
year = dates["year"]
past = dates[year < 1990], co2[year < 1990]


def line(k, degree=1):
    return KNNRegressor(k, metric="euclidean", weights="tricube", bandwidth="kth", degree=degree)


def level(of_year):
    return co2[year // 1 == of_year].mean()


def test_the_numbers_in_the_opening_question():
    assert round(level(1989)) == 353
    assert (level(1989) - level(1979)) / 10 == pytest.approx(1.5, abs=0.15)
    assert round(level(1987)) == 349
    assert round(past[1].mean()) == 331
    assert past[1].max() < 368


def test_the_mean_is_biased_at_both_edges_and_the_line_is_not():
    mean = KNNRegressor(60, metric="euclidean").fit(*past)
    assert np.ptp(mean.predict([[1988], [1990], [2000]])) == 0
    assert mean.predict([[1958.7]]) > co2[:12].mean() + 1
    assert line(60).fit(*past).predict([[1989.5]]) == pytest.approx(level(1989), abs=0.5)
    x = np.arange(20.0)[:, None]
    assert line(7).fit(x, 2 * x[:, 0]).predict([[0], [19], [24]]) == pytest.approx([0, 38, 48])
    plain = KNNRegressor(7, metric="euclidean").fit(x, 2 * x[:, 0])
    assert 48 - plain.predict([[24]]) == ex.shortfall(2, 7, 5)


def slope(caption):
    return float(re.search(r"slope is (\S+)\. ", caption)[1])


def test_the_line_slides_along_the_wave():
    (start, end), (_, left), (*_, right) = walk("10")
    assert slope(start) < 0 < slope(end)
    assert left.startswith("At 0.00 the prediction is 0.0") and "mean would say 1.00" in left
    assert slope(right) > 0 > np.diff(datasets.wave_truth([8.5, 9.5]))
    assert "the line is level" in explorers.local_line(*datasets.wave(15, seed=2), k=1).caption


def test_the_months_that_mislead_the_line_can_be_seen():
    assert "prediction is 310.6." in walk("10", 1)[0][0]
    fall, autumn, years = (slope(caption) for (caption,) in walk("10", 2))
    assert fall < -4 and autumn > 10 and 0.5 < years < 2
    explorer, _ = explorer_and_steps("10", 2)
    answers = [k for k in range(2, 37) if ex.falling.check(k)]
    assert answers == [*range(12, 22)]
    assert all(slope(explorer.set(k=k).caption) < -1 for k in answers)
    (january, _), (december, _) = explorer.top.transData.transform([[1989, 0], [1990, 0]])
    assert december - january > 150  # pixels


def test_the_worked_example_also_as_a_learners_own_rows():
    assert ex.line_at([0, 2, 3], [1, 5, 4], [0.5, 0.5, 1], 4) == 5.5
    explorer = explorers.local_line([[3], [0], [2], [1]], [7, 1, 5, 3], query=4)
    assert explorer.caption.startswith("At 4.00 the prediction is 9.00. The line's slope is 2.")


def test_the_seasons_mislead_a_short_window():
    by_month = (co2 - line(60).fit(dates, co2).predict(dates)).groupby(year % 1 * 12 // 1).mean()
    assert by_month.idxmax() + 1 == 5
    assert by_month.idxmin() + 1 in (9, 10)
    shuffled = cross_validate(line(1), *past, k=[3, 4, 6, 12, 24, 60])
    best = shuffled.groupby("k")["error"].mean().idxmin()
    assert best <= 4
    assert abs(line(best).fit(*past).predict([[2000]]) - level(2000)) > 100


def test_the_richest_household_causes_most_of_the_error_at_k_4():
    income, food = datasets.engel()
    folds = KFold(10, shuffle=True, random_state=0)
    squares = (cross_val_predict(line(4), income, food, cv=folds) - food) ** 2
    assert squares.iloc[-1] > squares.sum() / 2
    assert np.diff(income.iloc[-2:, 0]) > 2000


def test_the_two_solutions_make_lowess_and_its_guard_ignores_a_typo():
    years, flow = datasets.nile()
    x = years["year"].to_numpy()
    smooth = [ex.line_at(x, flow.to_numpy(), ex.lowess_weights(x, q, 20), q) for q in x]
    assert smooth == pytest.approx(lowess(flow, x, frac=0.2, it=0, return_sorted=False))
    typo = flow.where(x != 1940, flow + 3000)
    plain, guarded = (lowess(typo, x, 0.2, it, return_sorted=False) - smooth for it in (0, 3))
    assert plain[x == 1940] > 200
    assert abs(guarded[x == 1940]) < 30


def test_shortfall():
    assert_judged(ex.lagging, correct=[16, np.float64(16)], wrong=[-16, 8, 24])


def test_line_at():
    assert_judged(
        ex.fitting,
        correct=[
            lambda x, y, v, q: np.polyval(np.polyfit(x, y, 1, w=np.sqrt(v)), q),
            lambda x, y, v, q: LinearRegression().fit(x[:, None], y, v).predict([[q]]),
        ],
        wrong=[
            lambda x, y, v, q: np.polyfit(x, y, 1, w=np.sqrt(v))[0],
            lambda x, y, v, q: np.polyval(np.polyfit(x, v * y, 1), q),
            lambda x, y, v, q: q * (v * x @ y) / (v * x @ x),
        ],
    )


def test_misleading_k():
    assert_judged(ex.falling, correct=[12, np.int64(18)], wrong=[60, 4, 1, 12.5, 1000])


def test_lowess_weights():
    def with_lists(x, q, k):
        d_max = sorted(abs(row - q) for row in x)[k - 1]
        return [(1 - min(abs(row - q) / d_max, 1) ** 3) ** 3 for row in x]

    assert_judged(
        ex.windowing,
        correct=[
            with_lists,
            lambda x, q, k: kernels.tricube(abs(x - q), sorted(abs(x - q))[k - 1]),
        ],
        wrong=[
            lambda x, q, k: kernels.tricube(abs(x - q), k),
            lambda x, q, k: kernels.tricube(x - q, sorted(abs(x - q))[k - 1]),
            lambda x, q, k: kernels.tricube(abs(x - q), abs(x - q)[k - 1]),
        ],
    )


def test_repeats_zeros_and_negative_numbers_are_tried():
    def one_weight_per_place(x, y, v, q):
        return ex.line_at(x, y, [v[list(x).index(place)] for place in x], q)

    def never_negative(x, y, v, q):
        return max(0, ex.line_at(x, y, v, q))

    assert_judged(ex.fitting, correct=[], wrong=[one_weight_per_place, never_negative])
    assert_judged(
        ex.windowing,
        correct=[],
        wrong=[
            lambda x, q, k: kernels.tricube(abs(x - q), sorted(set(abs(x - q)))[k - 1]),
            lambda x, q, k: ex.lowess_weights(np.abs(x), abs(q), k),
            lambda x, q, k: ex.lowess_weights(x, q, k) * np.not_equal(x, q),
        ],
    )
