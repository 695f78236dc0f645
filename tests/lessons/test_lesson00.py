from lesson_tools import assert_judged

from knnlab import datasets, explorers
from knnlab.exercises import lesson00 as ex


def test_the_star_is_a_chinstrap_until_adelies_outvote_them():
    X, y = (
        part.iloc[::6] for part in datasets.penguins(["flipper length (mm)", "bill length (mm)"])
    )
    explorer = explorers.neighbors(X, y, k=3, query=(196, 48.5))
    assert "are Chinstrap" in explorer.caption
    assert "are Adelie" in explorer.set(k=25).caption
    assert "are Gentoo" in explorer.set(k=3).press(218, 48.5).caption
    assert X["bill length (mm)"][y == "Adelie"].max() < 48.5


def test_gap():
    assert_judged(
        ex.measuring,
        correct=[lambda a, b: max(a, b) - min(a, b), lambda a, b: ((a - b) ** 2) ** 0.5],
        wrong=[lambda a, b: 3, lambda a, b: (a - b) ** 2, lambda a, b: abs(abs(a) - abs(b))],
    )
