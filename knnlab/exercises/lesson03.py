"""Lesson 03: distance and scaling."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from knnlab import metrics
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

Row = Sequence[float]

in_grams = Question(
    "You run 1-NN on these numbers, in millimeters and grams. Which species does it predict for "
    "the star?",
    wrong(
        "A Chinstrap, like the birds just below it in the picture",
        "On the screen, both axes have a similar length. But the formula uses the numbers. The "
        "masses differ by up to 3,600, and the bills by only 21.",
    ),
    right(
        "An Adelie, like a bird far to its left in the picture",
        "That bird has exactly the same mass as the star, and its bill is 11 mm shorter. The "
        "Chinstrap below the star differs by 400 g, and 400 is much more than 11.",
    ),
    wrong(
        "A Gentoo, like the birds with the same bill",
        "That would happen if the bill alone counted. Which column has the larger numbers?",
    ),
)

text_lengths = Question(
    "You make a text twice as long by repeating it, which doubles every count. How far is the new "
    "text from the original?",
    wrong(
        "0 by both Euclidean and cosine distance",
        "Euclidean distance is 0 only between equal rows, and every count has changed.",
    ),
    wrong(
        "Above 0 by both Euclidean and cosine distance",
        "The doubled row is a longer arrow. Does it point in a different direction?",
    ),
    wrong(
        "0 by Euclidean distance, above 0 by cosine",
        "It is the opposite. Euclidean distance measures between the tips of the two arrows, and "
        "those are in different places.",
    ),
    right(
        "0 by cosine distance, above 0 by Euclidean",
        "The arrow is twice as long and points in the same direction, so the angle is 0.",
    ),
)

whose_range = Question(
    "The training birds weigh from 2,700 to 6,300 g. Later, a new bird weighs 6,660 g. What is "
    "its normalized mass?",
    right(
        "1.1, which is above the end of the scale",
        "(6,660 − 2,700) / 3,600 = 1.1. A value outside 0 to 1 is no problem for the distance.",
    ),
    wrong(
        "1, after you extend the range to include it",
        "Then this one new bird would change the scale, and so the distances for all other birds. "
        "The range must come from the training rows.",
    ),
    wrong(
        "1, because larger values are cut off",
        "Then it would look the same as a bird of 6,300 g, and you would lose a real difference.",
    ),
    wrong(
        "It depends on the other new birds",
        "If new birds had their own range, the same mass would become one number for a stored "
        "bird and a different number for a new bird.",
    ),
)

one_typo = Question(
    "You normalize the whole table, and then split it. The mass of one test bird was typed with "
    "an extra zero. Which predictions can this mistake change?",
    wrong(
        "None, because test birds are not stored in the model",
        "The bird is not stored, but it helped to set the ranges. What is the largest mass in "
        "the whole table now?",
    ),
    wrong(
        "Only the prediction for that bird",
        "That would be true if you had split first. Here its mass also became the maximum that "
        "is used to normalize every other bird.",
    ),
    right(
        "The predictions for other test birds too",
        "Its mass is the new maximum, so the range is much larger. That changes the normalized "
        "mass of every bird, and so it changes their distances.",
    ),
)


def three_distances(x: Row, z: Row) -> list[float]:
    gaps = [abs(a - b) for a, b in zip(x, z, strict=True)]
    return [sum(gaps), sum(gap**2 for gap in gaps) ** 0.5, max(gaps)]


def keeps_the_signs(x: Row, z: Row) -> list[float]:
    """A gap is never negative.

    In your Manhattan distance, a negative gap cancels a positive one.
    """
    return [abs(sum(x) - sum(z)), *three_distances(x, z)[1:]]


def leaves_it_squared(x: Row, z: Row) -> list[float]:
    """Manhattan and Chebyshev are right. The Euclidean distance still needs its square root."""
    manhattan, euclidean, chebyshev = three_distances(x, z)
    return [manhattan, euclidean**2, chebyshev]


def starts_with_euclid(x: Row, z: Row) -> list[float]:
    """The numbers are right. List Manhattan first, then Euclidean, then Chebyshev."""
    manhattan, euclidean, chebyshev = three_distances(x, z)
    return [euclidean, manhattan, chebyshev]


def other_birds(random: Random) -> dict[str, Any]:
    x = random.integers([40, 16, 195], [50, 19, 210])
    z = x + random.integers([2, 1, 3], [8, 4, 13]) * random.permutation([1, -1, -1])
    return {"x": tuple(x.tolist()), "z": tuple(z.tolist())}


three_ways = Calculation(
    three_distances,
    prompt=(
        "Two birds have a bill length, bill depth and flipper length of {x} and {z}, all in mm. "
        "Give their Manhattan, Euclidean and Chebyshev distances, in that order, to one decimal."
    ),
    given={"x": (46, 17, 195), "z": (43, 19, 201)},
    vary=other_birds,
    tolerance=0.051,
    mistakes=[keeps_the_signs, leaves_it_squared, starts_with_euclid],
    hints=[
        "Write down the three gaps first, without their signs.",
        "Manhattan adds the gaps. Euclidean adds their squares and takes the square root. "
        "Chebyshev takes the largest gap.",
    ],
)


def minkowski(x: Row, z: Row, p: float) -> float:
    return sum(abs(a - b) ** p for a, b in zip(x, z, strict=True)) ** (1 / p)


def forgets_the_root(x: Row, z: Row, p: float) -> float:
    """That is the sum of the powers. Finish with the p-th root: `** (1 / p)`."""
    return minkowski(x, z, p) ** p


def always_square_root(x: Row, z: Row, p: float) -> float:
    """You take the square root for every p. Take the p-th root instead: `** (1 / p)`."""
    return forgets_the_root(x, z, p) ** 0.5


def divides_by_p(x: Row, z: Row, p: float) -> float:
    """Python reads `total ** 1 / p` as `(total ** 1) / p`. Put `1 / p` in parentheses."""
    return forgets_the_root(x, z, p) / p


def forgets_abs(x: Row, z: Row, p: float) -> float:
    """When p is odd, a negative difference stays negative. Take `abs` before the power."""
    return sum((a - b) ** p for a, b in zip(x, z, strict=True)) ** (1 / p)


def stops_at_two_features(x: Row, z: Row, p: float) -> float:
    """That works for two features. A row can have any number: loop over `zip(x, z)`."""
    return minkowski(x[:2], z[:2], p)


def takes_each_root(x: Row, z: Row, p: float) -> float:
    """That is the Manhattan distance, whatever p is.

    Add up all the powers first. Then take the root once, after the loop.
    """
    return minkowski(x, z, 1)


def drops_the_signs_too_soon(x: Row, z: Row, p: float) -> float:
    """The gap between 3 and -2 is 5. Subtract first, and then take `abs` of the difference."""
    return minkowski([abs(a) for a in x], [abs(b) for b in z], p)


def row_pairs(random: Random) -> Iterator[tuple[Row, Row, float]]:
    yield from [([4, 1], [1, 2], 1), ([4, 5], [1, 1], 2)]
    yield [3, -1], [-2, 1], 1
    yield [3, 3, 3], [1, 1, 2], 2
    yield [2, 7], [2, 7], 3
    yield [5, 4], [1, 3], 1.5
    yield [1.5, 0.25], [0, 1], 2
    for count, p in [(2, 3), (3, 1), (3, 2), (4, 3), (5, 4), (6, 1)]:
        z, gaps = random.integers(5, 20, count), random.integers(1, 5, count)
        # One gap is negative, but not their sum: its root would be a complex number.
        gaps[0], gaps[1] = gaps[0] + 4, -gaps[1]
        yield (z + gaps).tolist(), z.tolist(), p


any_p = Exercise(
    minkowski,
    inputs=row_pairs,
    mistakes=[
        forgets_the_root,
        always_square_root,
        divides_by_p,
        forgets_abs,
        stops_at_two_features,
        takes_each_root,
        drops_the_signs_too_soon,
    ],
    hints=[
        "`for a, b in zip(x, z)` gives you the two values of each feature, one pair at a time.",
        "Add up `abs(a - b) ** p`, then raise the total to the power `(1 / p)`.",
    ],
)


def rival_rows() -> list[Row]:
    """By Manhattan, the first row is nearer: 3 against 4. By Chebyshev, the second is: 2 against 3.

    Many other pairs of rows are right too.
    """
    return [(3, 0), (2, 2)]


def why_they_agree(rows: Sequence[Row]) -> str | None:
    if np.size(rows) != 4:
        return "Give two rows of two numbers each, as in `[(1, 5), (4, 6)]`."
    pair = np.reshape(rows, (2, 2))
    walks, largest = metrics.manhattan(pair, 0), metrics.chebyshev(pair, 0)
    is_tied = math.isclose(*walks) or math.isclose(*largest)  # 0.1 + 0.2 is not exactly 0.3
    if not is_tied and np.diff(walks) * np.diff(largest) < 0:
        return None
    return (
        f"Their Manhattan distances are {walks[0]:g} and {walks[1]:g}, and their Chebyshev "
        f"distances are {largest[0]:g} and {largest[1]:g}. One row must be nearer by Manhattan "
        "and the other by Chebyshev, with no ties."
    )


disagreement = Challenge(
    rival_rows,
    objection=why_they_agree,
    hints=[
        "Imagine the diamond (p = 1) drawn on top of the square (p = ∞). In which directions do "
        "they reach equally far, and in which do they differ the most?",
        "Put one row on an axis, and the other on the diagonal.",
    ],
    takeaway="With a small p, a row with one large gap can be the nearest. With a large p, a row "
    "with several medium gaps is nearer.",
)


def normalize(values: Row, training: Row) -> list[float]:
    low, high = min(training), max(training)
    return [(value - low) / (high - low) for value in values]


def uses_their_own_range(values: Row, training: Row) -> list[float]:
    """You took the minimum and maximum from `values`. Take both from `training`."""
    return normalize(values, values)


def pools_the_rows(values: Row, training: Row) -> list[float]:
    """Your range includes the new values. Take the minimum and maximum from `training` only."""
    return normalize(values, [*training, *values])


def clips(values: Row, training: Row) -> list[float]:
    """You limit the results to between 0 and 1.

    A value outside the training range must give a result below 0 or above 1.
    """
    return [min(1, max(0, value)) for value in normalize(values, training)]


def divides_by_the_maximum(values: Row, training: Row) -> list[float]:
    """You divide by the maximum. The range is the maximum minus the minimum."""
    return [(value - min(training)) / max(training) for value in values]


def only_divides(values: Row, training: Row) -> list[float]:
    """The gaps between your results are right.

    Also subtract the minimum, so that the smallest training value becomes 0.
    """
    return [value / (max(training) - min(training)) for value in values]


def divides_too_soon(values: Row, training: Row) -> list[float]:
    """Python divides before it subtracts. Put `value - low` in parentheses."""
    return [value - min(training) / (max(training) - min(training)) for value in values]


def returns_the_training_rows(values: Row, training: Row) -> list[float]:
    """You normalized `training` itself.

    Use it only to find the minimum and maximum, and return the normalized `values`.
    """
    return normalize(training, training)


def drops_the_sign(values: Row, training: Row) -> list[float]:
    """A value below the training minimum must give a negative result. Do not use `abs` here."""
    return [abs(value) for value in normalize(values, training)]


def starts_the_maximum_at_zero(values: Row, training: Row) -> list[float]:
    """Your maximum is never below 0, but all the numbers can be negative. Use `max(training)`."""
    return normalize(values, [*training, max(0, *training)])


def columns(random: Random) -> Iterator[tuple[Row, Row]]:
    yield [15, 30], [20, 10]
    yield [15, 15, 5], [10, 20, 10]
    yield [-3, 0], [-2, -6]
    yield [0.5, 2], [1.25, 0.5, 2]
    for count in (3, 5, 8):
        training = random.choice(range(3000, 6000, 50), count, replace=False)
        yield random.choice(range(2500, 6500, 50), 4, replace=False).tolist(), training.tolist()


normalizing = Exercise(
    normalize,
    inputs=columns,
    mistakes=[
        uses_their_own_range,
        pools_the_rows,
        clips,
        divides_by_the_maximum,
        only_divides,
        divides_too_soon,
        returns_the_training_rows,
        drops_the_sign,
        starts_the_maximum_at_zero,
    ],
    hints=[
        "First find `low` and `high`, the smallest and the largest number in `training`.",
        "Each value becomes `(value - low) / (high - low)`. Return a list of them.",
    ],
    takeaway="The minimum and maximum of each column are part of the model, like the stored rows.",
)

model_answer = ModelAnswer(
    "Incomes differ by thousands, and ages only by tens. So the nearest neighbor is the person "
    "with the most similar income, whatever their age is.",
    "She should split first. Then she should take each column's minimum and maximum from the "
    "training rows, and normalize both parts with those same numbers.",
    "If the test rows help to set the ranges, they influence the model. Its score then no longer "
    "shows how well it works for customers that it has never seen.",
)
