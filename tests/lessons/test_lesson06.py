from statistics import mode

import numpy as np
import pandas as pd
import pytest
from lesson_steps import walk
from lesson_tools import assert_judged
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from knnlab import KNNClassifier, cross_validate, datasets, explorers, plots
from knnlab.exercises import lesson06 as ex


@pytest.fixture
def explorer():
    return explorers.choosing_k(*datasets.noisy_line(400))


def test_the_true_line_gets_a_tenth_wrong():
    X, y = datasets.noisy_line(5000, seed=1)
    assert np.mean(datasets.noisy_line_truth(X) != y) == pytest.approx(0.1)


def test_the_errors_start_apart_and_end_together_at_the_baseline(explorer):
    assert explorer.caption.startswith("At k = 1 the error is 0.0% on 200 training rows and 17.5%")
    valley = explorer.errors.loc[5:101]
    assert (valley.diff(axis=1).abs().max(axis=None) < 0.07) and valley.max(axis=None) < 0.17
    assert "48.0% on 200 training rows and 48.0%" in explorer.set(k=200).caption


def test_the_explorer_agrees_with_scikit_learn(explorer):
    X, y = datasets.noisy_line(400)
    stored = explorer.is_training
    for k in (1, 15, 101):
        theirs = KNeighborsClassifier(k).fit(X[stored], y[stored])
        errors = [1 - theirs.score(X[rows], y[rows]) for rows in (stored, ~stored)]
        assert explorer.errors.loc[k].tolist() == pytest.approx(errors)


def test_the_steps_name_the_best_of_the_sliders_stops():
    captions = walk("06")[3]
    assert [caption.rpartition("at k = ")[2] for caption in captions] == ["79.", "5.", "3."]
    assert all("slider" in caption for caption in captions)


def test_resampling_shakes_a_small_k_most(explorer):
    maps = []
    for _ in range(5):
        maps.append([explorer.regions[k] for k in (1, 51)])
        explorer.click("Resample")
    changed_at_1, changed_at_51 = np.mean(np.diff(maps, axis=0) != 0, axis=(0, 2))
    assert changed_at_1 > 2 * changed_at_51


def test_stratified_k_fold_makes_the_folds_of_cross_validate():
    X, y = datasets.noisy_line(100)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    theirs = cross_val_score(KNeighborsClassifier(5), X, y, cv=folds)
    ours = cross_validate(KNNClassifier(5, metric="euclidean"), X, y, cv=10)["error"]
    assert ours.tolist() == pytest.approx(1 - theirs)


def test_leave_one_out_by_hand():
    X, y = [[38], [41], [43], [48]], ["female", "female", "male", "male"]
    assert cross_validate(KNNClassifier(1), X, y, cv="loo")["error"].tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("seed", range(8))
def test_every_variant_of_leaving_out_agrees_with_scikit_learn(seed):
    bills, sexes = ex.leaving_out.varied(seed).given.values()
    assert len({b - a for a in bills for b in bills if b > a}) == 15
    X = np.reshape(bills, (-1, 1))
    scores = [cross_val_score(KNeighborsClassifier(k), X, sexes, cv=LeaveOneOut()) for k in (1, 3)]
    assert ex.loo_errors(bills, sexes) == pytest.approx(1 - np.mean(scores, axis=1))


def test_the_best_score_flatters_and_a_fixed_k_does_not():
    new_X, new_y = datasets.three_classes(3000, seed=100)
    knn, trials = KNNClassifier(metric="euclidean"), []
    for seed in range(100):
        X, y = datasets.three_classes(60, seed=seed)
        cv = cross_validate(knn, X, y, cv=10, k=range(1, 26)).groupby("k")["error"].mean()
        predicted = knn.fit(X, y).predict_each_k(new_X, [cv.idxmin(), 9])
        trials.append([cv.min(), cv[9], *np.mean(predicted != new_y.to_numpy(), axis=1)])
    promised, fixed_promised, delivered, fixed_delivered = 100 * np.mean(trials, axis=0)
    assert (round(promised), round(delivered)) == (11, 15)
    assert abs(fixed_promised - fixed_delivered) < 1
    assert delivered >= fixed_delivered


def test_one_neighbor_is_best_for_the_letter_c():
    assert np.argmin(ex.word_errors(list(range(1, 41, 2)))) == 0


def test_the_explorer_takes_other_data():
    own = pd.DataFrame({"price $x$": np.arange(12) * 100, "age": [1, 2] * 6})
    explorer = explorers.choosing_k(own, ["no"] * 6 + ["yes"] * 5 + ["rare"])
    assert "on 6 training rows" in explorer.set(k=6).caption
    assert "300 training rows" in explorers.choosing_k(*datasets.islands(1000)).caption
    with pytest.raises(ValueError, match="needs 10 or more"):
        explorers.choosing_k(own[:4], ["no", "no", "yes", "yes"])
    with pytest.raises(ValueError, match="two numeric columns"):
        explorers.choosing_k(*datasets.iris())


def test_region_maps_tint_each_panel_by_its_own_answers():
    X, y = datasets.noisy_line(20)
    figure = plots.region_maps(
        X, y, {name: [name] * 4 for name in "AB"} | {"A again": ["A"] * 4, "B again": ["B"] * 4}
    ).figure
    pixels = figure.pixels()[::-1]
    corners = [ax.transAxes.transform((0.03, 0.03)).astype(int) for ax in figure.axes[:4]]
    first, second, third, fourth = (tuple(pixels[up, across]) for across, up in corners)
    assert first == third != second == fourth
    with pytest.raises(ValueError, match="nothing to draw"):
        plots.region_maps(X, y, {})


def test_baseline_error():
    assert_judged(
        ex.guessing,
        correct=[
            lambda training, new: np.mean(np.array(new) != mode(training)),
            lambda training, new: 1 - new.count(max(training, key=training.count)) / len(new),
        ],
        wrong=[
            lambda training, new: np.mean(np.array(new) != max(training)),
            lambda training, new: np.mean(np.array(new) != training[0]),
            lambda training, new: np.sum(np.array(new) != mode(training)) / len(training),
        ],
    )


def test_loo_errors():
    assert_judged(
        ex.leaving_out, correct=[[1 / 6, 3 / 6], (0.17, 0.5)], wrong=[[0.2, 0.6], [0.5, 0.17], 0.17]
    )


def test_splits():
    def blocks(n, count):
        folds = np.array_split(np.arange(n), count)
        return [(np.setdiff1d(np.arange(n), fold), fold) for fold in folds]

    assert_judged(
        ex.dealing,
        correct=[blocks, lambda n, count: list(KFold(count, shuffle=True).split(range(n)))],
        wrong=[
            lambda n, count: blocks(n, count)[:1] * count,
            lambda n, count: blocks(n, n),
            lambda n, count: [fold for _, fold in blocks(n, count)],
            lambda n, count: [(training + 1, fold + 1) for training, fold in blocks(n, count)],
        ],
    )


def test_word_errors():
    assert_judged(
        ex.spelling,
        correct=[[0.033, 0.049, 0.082], pd.Series([0.032589, 0.049432, 0.082021], [1, 5, 25])],
        wrong=[[3.3, 4.9, 8.2], [0.967, 0.951, 0.918], [0.03, 0.05, 0.08]],
    )


def test_baseline_error_is_tried_on_long_names_and_on_a_guess_that_is_never_right():
    assert_judged(
        ex.guessing,
        correct=[],
        wrong=[
            lambda training, new: 1 - pd.Series(new).value_counts()[mode(training)] / len(new),
            lambda training, new: np.mean(np.array(new) != mode(training)[0]),
        ],
    )


def test_splits_are_judged_when_they_can_be_read_only_once():
    assert ex.are_fair_splits(iter(ex.splits(5, 2)), 5, 2)
    assert not ex.are_fair_splits(iter(ex.trains_on_everything(5, 2)), 5, 2)
