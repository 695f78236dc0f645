"""The number that is typed beside a slider is used, or a note says why it is not."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from knnlab import datasets, explorers
from knnlab.explorers import controls, resampling
from knnlab.explorers.slider import number_in

BIRDS = datasets.penguins(["flipper length (mm)", "bill length (mm)"])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[(text, 10_000) for text in ("10 000", "10,000", "10\u202f000", "10'000", " 1e4 ")],
        *[("1,068.5", 1068.5), ("0,125", 0.125), ("2,5", 2.5), ("−3", -3), ("∞", np.inf)],
        *[(text, None) for text in ("", "nan", "7 8", "10 00", "1,2,3", "12abc")],
    ],
)
def test_the_whole_text_is_read_as_one_number(text, number):
    assert number_in(text) == number


@pytest.mark.parametrize(
    ("between", "typed", "value", "has_note"),
    [
        (float, "1,068", 1068, False),
        (float, "inf", 2000, True),
        (int, "1068.7", 1069, True),
        (int, "-5", 10, True),
        (int, "many", 10, True),
        (None, "1068", 1000, True),
        (None, "1 000", 1000, False),
    ],
)
def test_another_number_is_never_used_without_a_note(between, typed, value, has_note):
    slider = controls.slider("h", [10, 1000, 2000], 10, between=between)
    assert bool(slider.enter(typed)) == has_note
    assert (slider.value, slider.label) == (value, str(value))


def test_a_number_is_typed_as_the_labels_show_it():
    slider = controls.slider("Slide", {"0%": 0, "50%": 0.5, "all": 1}, 0)
    assert (slider.enter("50"), slider.value) == ("", 0.5)
    assert (slider.enter("ALL"), slider.value) == ("", 1)


@pytest.mark.parametrize(
    ("make", "typed", "said"),
    [
        (lambda: explorers.choosing_k(*BIRDS), {"k": 4}, "At k = 4 "),
        (lambda: explorers.noise_columns(*BIRDS), {"count": 7, "k": 4}, "With 7 noise"),
        (lambda: explorers.outliers(*BIRDS), {"k": 4}, "4"),
        (lambda: explorers.threshold(*BIRDS, "Gentoo"), {"k": 4}, "Threshold"),
        (lambda: explorers.prototypes(*BIRDS), {"size": 33}, "33 rows are stored"),
        (explorers.bias_and_variance, {"n": 45, "k": 4, "shown": 4}, "At n = 45 and k = 4:"),
    ],
)
def test_an_explorer_draws_a_number_between_its_stops(make, typed, said):
    explorer = make()
    for name, number in typed.items():
        assert number not in explorer.controls[name].stops
        assert explorer.controls[name].enter(str(number)) == ""
        assert explorer.error is None
    assert said in explorer.caption


def test_the_variance_between_two_stops_is_that_of_scikit_learn():
    samples = [resampling.sample(45, seed) for seed in range(resampling.SAMPLES)]
    places = resampling.PLACES[:, None]
    curves = [KNeighborsRegressor(4).fit(X, y).predict(places) for X, y in samples]
    caption = explorers.bias_and_variance().set(n=45, k=4).caption
    assert f"variance {np.var(curves, axis=0).mean():.3f}" in caption
