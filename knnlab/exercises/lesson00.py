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
        "Birds that look alike tend to be of one species. You have just used the nearest-neighbor "
        "method.",
    ),
    wrong(
        "Gentoo, since Gentoos have bills about that long",
        "They do, but look along the other axis too: their flippers are much longer.",
    ),
    wrong(
        "There is no telling, since no bird matches it exactly",
        "An exact match is rare, and you do not need one. A close one is good evidence.",
    ),
)


def gap(a: float, b: float) -> float:
    return abs(a - b)


def keeps_the_sign(a: float, b: float) -> float:
    """Your gap is negative when `b` is the larger number. A distance never is."""
    return a - b


def keeps_the_other_sign(a: float, b: float) -> float:
    """Your gap is negative when `a` is the larger number. A distance never is."""
    return b - a


def drops_the_signs_too_soon(a: float, b: float) -> float:
    """You removed the sign of each number. Subtract first, then remove the sign of the result."""
    return abs(a) - abs(b)


def leaves_it_squared(a: float, b: float) -> float:
    """Squaring removes the sign, but it also turns 3 mm into 9. Take the root, or use `abs`."""
    return (a - b) ** 2


def lengths(random: Random) -> Iterator[tuple[float, float]]:
    yield from [(41, 38), (38, 41), (40, 40), (-10, 20)]
    yield from map(tuple, random.uniform(32, 60, (6, 2)).round(1).tolist())


measuring = Exercise(
    gap,
    inputs=lengths,
    mistakes=[keeps_the_sign, keeps_the_other_sign, drops_the_signs_too_soon, leaves_it_squared],
    hints=[
        "Subtract one number from the other. What goes wrong if the second is larger?",
        "Python's `abs` removes a minus sign: `abs(-3)` is 3.",
    ],
    takeaway="That is a distance in one dimension. Most distances in the course build on it.",
    points=1,
)
