from lesson_steps import walk
from lesson_tools import assert_judged

from knnlab import KNNClassifier, datasets
from knnlab.exercises import lesson00 as ex

X, y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])


def test_the_steps_turn_the_star_into_a_gentoo_and_an_adelie():
    (start, dragged), (_, at_25), _ = walk("00")
    assert "are Chinstrap" in start
    assert "are Gentoo" in dragged
    assert "are Adelie" in at_25


def test_no_adelie_in_the_picture_has_a_bill_as_long_as_the_stars():
    assert X["bill length (mm)"][::6][y == "Adelie"].max() < 48.5


def test_the_second_bird_to_try_is_a_gentoo():
    assert KNNClassifier(3, metric="euclidean").fit(X, y).predict([(220, 47)]) == ["Gentoo"]


def test_gap():
    assert_judged(
        ex.measuring,
        correct=[lambda a, b: max(a, b) - min(a, b), lambda a, b: ((a - b) ** 2) ** 0.5],
        wrong=[lambda a, b: 3, lambda a, b: (a - b) ** 2, lambda a, b: abs(abs(a) - abs(b))],
    )


def test_gap_is_tried_on_two_negative_numbers_and_on_many_decimals():
    assert_judged(
        ex.measuring,
        correct=[lambda a, b: a - b if a > b else b - a],
        wrong=[lambda a, b: round(abs(a - b), 2), lambda a, b: abs(max(a, b)) - min(a, b)],
    )
