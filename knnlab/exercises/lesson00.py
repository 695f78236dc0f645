"""Lesson 00: a first question and a first exercise."""

from collections.abc import Iterator

from knnlab.exercises.checker import Exercise, Random
from knnlab.exercises.question import Question, right, wrong

which_species = Question(
    "The star is a penguin of unknown species. What is your best guess?",
    wrong(
        "Adelie, since that is the most common species",
        "That would be the best guess if you had measured nothing. But the star's bill is longer "
        "than that of any Adelie here.",
    ),
    right(
        "Chinstrap, since most birds near it are Chinstraps",
        "Birds with similar measurements usually have the same species. You have just used the "
        "nearest-neighbor method.",
    ),
    wrong(
        "Gentoo, since Gentoos have bills about that long",
        "Their bills are about that long. But look at the horizontal axis too: their flippers are "
        "much longer.",
    ),
    wrong(
        "It is impossible to say, since no bird matches it exactly",
        "An exact match is rare, and you do not need one. A very similar bird is good evidence.",
    ),
)


def gap(a: float, b: float) -> float:
    return abs(a - b)


def keeps_the_sign(a: float, b: float) -> float:
    """Your gap is negative when `b` is the larger number. A distance is never negative."""
    return a - b


def keeps_the_other_sign(a: float, b: float) -> float:
    """Your gap is negative when `a` is the larger number. A distance is never negative."""
    return b - a


def drops_the_signs_too_soon(a: float, b: float) -> float:
    """You removed the sign of each number. Subtract first, then remove the sign of the result."""
    return abs(a) - abs(b)


def leaves_it_squared(a: float, b: float) -> float:
    """Squaring removes the sign, but it also turns 3 into 9. Take the square root, or use `abs`."""
    return (a - b) ** 2


def ignores_which_side_of_zero(a: float, b: float) -> float:
    """From -10 to 20 is 30, not 10. Use `abs` only once, after you subtract."""
    return abs(abs(a) - abs(b))


def lengths(random: Random) -> Iterator[tuple[float, float]]:
    yield from [(41, 38), (38, 41), (40, 40), (-10, 20), (-3, -8), (0, 1 / 3)]
    yield from map(tuple, random.uniform(32, 60, (6, 2)).round(1).tolist())


measuring = Exercise(
    gap,
    inputs=lengths,
    mistakes=[
        keeps_the_sign,
        keeps_the_other_sign,
        drops_the_signs_too_soon,
        leaves_it_squared,
        ignores_which_side_of_zero,
    ],
    hints=[
        "Subtract one number from the other. What goes wrong if the second is larger?",
        "Python's `abs` removes a minus sign: `abs(-3)` is 3.",
    ],
    takeaway="That is a distance with one feature. Most distances in this course are built from "
    "it.",
    points=1,
)
