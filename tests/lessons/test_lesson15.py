import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lesson_steps import walk
from lesson_tools import assert_judged, cells, run_cells
from scipy.stats import binom
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import minmax_scale

from knnlab import KNNRegressor, datasets, explorers
from knnlab.exercises import lesson15 as ex
from knnlab.explorers import resampling


def limit_of_the_error(k, p=0.9):
    """With unlimited rows, the query and its k neighbors are tosses of one coin."""
    vote_says_rarer_class = binom.cdf(k // 2, k, p)
    return vote_says_rarer_class * p + (1 - vote_says_rarer_class) * (1 - p)


@pytest.fixture(scope="module")
def lesson():
    wanted = ("import", "percent_wrong", "bill_errors")
    code = [cell.source for cell in cells("15") if cell.cell_type == "code"]
    return run_cells([source for source in code if any(word in source for word in wanted)])[0]


@pytest.mark.parametrize("n", [30, 300])
def test_the_shortcut_draws_the_curves_of_the_regressor(n):
    for k, curves in resampling.fitted_curves(n).items():
        knn = KNNRegressor(k, metric="euclidean").fit(*resampling.sample(n, seed=7))
        assert curves[7] == pytest.approx(knn.predict(resampling.PLACES[:, None]))


def test_the_steps_trade_variance_for_bias_and_rows_do_not_help_one_neighbor():
    first, second, third, fourth = walk("15")
    assert first[-1].endswith("variance 0.090 + squared bias 0.001 ≈ error 0.181.")
    assert second[-1].endswith("variance 0.017 + squared bias 0.097 ≈ error 0.205.")
    assert third[-1].endswith("variance 0.090 + squared bias 0.001 ≈ error 0.180.")
    assert fourth[-1].endswith("variance 0.003 + squared bias 0.000 ≈ error 0.093.")


def test_thirty_of_a_hundred_are_too_low_on_the_hills_and_too_high_in_the_valley():
    bias = resampling.fitted_curves(100)[30].mean(axis=0) - resampling.TRUTH
    hill, valley, other_hill = np.interp([1.9, 4.4, 8.2], resampling.PLACES, bias)
    assert max(hill, other_hill) < -0.2 < 0.2 < valley


def test_a_k_above_n_is_explained():
    assert explorers.bias_and_variance().set(n=30, k=300).caption.endswith("larger than 30.")


@pytest.mark.parametrize("k", [1, 2, 5, 10, 30])
def test_with_many_rows_the_variance_is_the_noise_over_k(k):
    assert resampling.error_parts(3000).loc[k, "variance"] == pytest.approx(0.09 / k, rel=0.06)


def test_with_every_row_voting_the_parts_are_those_of_a_plain_mean():
    spread = datasets.wave_truth(np.linspace(0, 10, 10_001)).var()
    parts = resampling.error_parts(100).loc[100]
    assert parts["squared bias"] == pytest.approx(spread, rel=0.01)
    assert parts["variance"] == pytest.approx((spread + 0.09) / 100, rel=0.3)


def test_the_parts_add_up_to_the_error_of_scikit_learn_on_new_rows():
    errors = []
    for seed in range(100):
        model = KNeighborsRegressor(20).fit(*resampling.sample(100, seed))
        new_X, new_y = resampling.sample(500, 1000 + seed)
        errors.append(np.mean((model.predict(new_X) - new_y) ** 2))
    assert resampling.error_parts(100).loc[20].sum() == pytest.approx(np.mean(errors), rel=0.03)


def test_the_table_of_more_coins():
    limits = [round(100 * limit_of_the_error(k), 1) for k in (1, 3, 5, 9)]
    assert limits == [18.0, 12.2, 10.7, 10.1]


def test_the_measured_errors_reach_their_closed_forms(lesson):
    one, rules = lesson["limits"]["1-NN"], lesson["rules"]
    assert one.loc[3000:].to_numpy() == pytest.approx(100 * limit_of_the_error(1), abs=1.2)
    assert one[100] > 25
    assert rules["k = 3"].iloc[-1] == pytest.approx(100 * limit_of_the_error(3), abs=1)
    assert rules["k = √n"].is_monotonic_decreasing and 10 < rules["k = √n"].iloc[-1] < 11.5
    assert rules["k = n / 10"].min() > 18


def test_seventeen_neighbors_are_in_the_lower_half_of_the_range(lesson):
    errors = lesson["bill_errors"]
    assert len(lesson["birds"]) == 333
    assert errors[1] / 2 < errors[17] < 0.75 * errors[1]


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.floats(-100, 100), min_size=1, max_size=8), st.floats(-100, 100))
def test_the_two_parts_add_up_for_any_numbers(predictions, truth):
    missed = np.mean((np.array(predictions) - truth) ** 2)
    assert sum(ex.split_error(predictions, truth)) == pytest.approx(missed, abs=1e-6)


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=6))
def test_the_bound_holds_for_any_places(chances):
    bayes, one_nn = ex.two_errors([1 / len(chances)] * len(chances), chances)
    assert bayes - 1e-12 <= one_nn <= 2 * bayes + 1e-12


def test_splitting():
    assert ex.split_error([5, 7, 9, 11], 10) == (4, 5)
    assert_judged(
        ex.splitting,
        correct=[
            lambda ps, truth: [(np.mean(ps) - truth) ** 2, np.var(ps)],
            lambda ps, truth: ((truth - statistics.mean(ps)) ** 2, statistics.pvariance(ps)),
        ],
        wrong=[lambda ps, truth: (abs(np.mean(ps) - truth), np.var(ps)), lambda ps, _: np.var(ps)],
    )


def test_predictions_may_repeat_or_be_negative_or_fractions():
    assert_judged(
        ex.splitting,
        correct=[],
        wrong=[
            lambda ps, truth: ex.split_error(set(ps), truth),
            lambda ps, truth: ex.split_error(np.abs(ps), truth),
            lambda ps, truth: ex.split_error([int(each) for each in ps], truth),
        ],
    )


def test_balancing():
    assert_judged(
        ex.balancing,
        correct=[(3, 15, 100), np.array([3, 20, 50])],
        wrong=[[1, 15, 70], [3, 15], 15, [3, 16, 70], [50, 15, 70]],
    )
    assert ex.balancing.check([3, 100, 100]).message.endswith("too much bias.")
    assert ex.balancing.check([3, 15, 3]).message.endswith("too much variance.")


def test_three_groups():
    # 0.05 + 0.1 + 0.06, and 0.09 + 0.1 + 0.096.
    assert_judged(ex.three_groups, correct=[[0.21, 0.286]], wrong=[[21, 28.6], [0.286, 0.21]])


def test_more_columns_against_scikit_learn():
    birds = datasets.penguin_table().dropna()
    X, y = birds[ex.more_columns.given["columns"]].to_numpy(), birds["sex"].to_numpy()
    nearest_other = KNeighborsClassifier(1).fit(minmax_scale(X), y).kneighbors()[1][:, 0]
    error = np.mean(y[nearest_other] != y)
    assert_judged(ex.more_columns, correct=[[error / 2, error], [0.063, 0.126]], wrong=[error])
