"""Lesson 21: learning the distance."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from knnlab import datasets
from knnlab.core.table import Array
from knnlab.exercises.attempt import attempt
from knnlab.exercises.checker import Calculation, Exercise, Function, Random, as_array
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

Row = Sequence[float]
Rows = Sequence[Row]
Classes = Sequence[str]
Score = Callable[[Row], float]
Pair = tuple[float, float]


def split_birds(noise_columns: int = 0) -> tuple[Any, Any, Any, Any]:
    """150 training birds, 183 test birds, and the sex of each, scaled by the training birds."""
    table, _ = datasets.penguins(["bill depth (mm)", "body mass (g)", "sex"])
    measured = table.drop(columns="sex").set_axis(["bill depth", "body mass"], axis=1)
    X, y = datasets.with_noise_columns(measured, noise_columns), table["sex"]
    parts = train_test_split(X, y, train_size=150, stratify=y, random_state=0)
    birds, test_birds, sex, test_sex = parts
    mean, spread = birds.mean(), birds.std()
    return (birds - mean) / spread, (test_birds - mean) / spread, sex, test_sex


def taking_lists(exercise: Exercise, answer: Function) -> Function:
    """A correct answer as a function of lists, also if it was written for NumPy arrays."""
    cases = exercise.cases(seed=0)
    on_lists = [attempt(answer, case) for case in cases]
    works_on_lists = exercise.judge(cases, [on_lists])
    if works_on_lists:
        return answer

    def with_arrays(*arguments: Any) -> Any:
        return answer(*map(as_array, arguments))

    return with_arrays


most_spread = Question(
    "Rows with two features form a long, narrow cloud. You may keep only one number for each "
    "row: its place along the cloud, or its place across it. Which is better for predicting "
    "the class?",
    wrong(
        "Along the cloud, since the rows differ most in that direction",
        "The rows differ most there, but perhaps in something that has nothing to do with "
        "the class.",
    ),
    wrong(
        "Across the cloud, since a small spread means little noise",
        "It can be, if the classes lie on the two long sides of the cloud. But other classes in "
        "the same cloud could lie at its two ends.",
    ),
    right(
        "The shape of the cloud cannot tell you",
        "The same rows can be divided into classes in many ways. To find the direction that "
        "matters, you have to look at the classes.",
    ),
)

tiny_change = Question(
    "You change one number in the formula of a distance by a millionth. No two distances were "
    "tied. What most likely happens to the accuracy of 5-NN on 150 rows?",
    wrong(
        "It changes by about a millionth",
        "The distances change that little. But the accuracy counts rows, so its smallest "
        "possible change is 1 in 150.",
    ),
    right(
        "It stays exactly the same",
        "Every row keeps its five neighbors, and so its prediction. You learn nothing about "
        "whether the change went in a good direction.",
    ),
    wrong(
        "It rises if the change went in a good direction, and falls otherwise",
        "That would be useful, but the accuracy changes only when some prediction changes. So "
        "small a change almost never does that.",
    ),
)

more_freedom = Question(
    "A method learns a distance from 150 training rows and their classes. You add 30 columns of "
    "random numbers, and it learns again. With the learned distance, you cross-validate 5-NN on "
    "the same 150 rows, and you also test it on new rows. "
    "What do you expect from the added columns?",
    wrong(
        "Nothing changes, since the method learns to ignore them",
        "It could ignore them. But among so many random numbers, some fit the training rows by "
        "chance, and the method cannot tell those from real patterns.",
    ),
    wrong(
        "Both accuracies fall by about the same amount",
        "That happens with a fixed distance. A learned distance can use the random numbers to "
        "fit the rows that it learns from.",
    ),
    right(
        "The test accuracy falls, and the cross-validation hides much of that fall",
        "The distance was fitted to all 150 rows, so no fold is new to it. Only the test rows "
        "show that the patterns in the random numbers were accidents.",
    ),
)


def new_distance(matrix: Rows, x: Row, z: Row) -> float:
    (a, b), (c, d) = matrix
    new_x = a * x[0] + b * x[1], c * x[0] + d * x[1]
    new_z = a * z[0] + b * z[1], c * z[0] + d * z[1]
    return math.dist(new_x, new_z)


def ignores_the_matrix(matrix: Rows, x: Row, z: Row) -> float:
    """That is the distance between the old rows. First give each row its two new features."""
    return math.dist(x, z)


def reads_downward(matrix: Rows, x: Row, z: Row) -> float:
    """You read the matrix from top to bottom. Each new feature uses one line of it, from left
    to right."""
    return new_distance(np.transpose(matrix).tolist(), x, z)


def only_stretches(matrix: Rows, x: Row, z: Row) -> float:
    """You used only two of the four numbers. Each new feature is a sum over both old features."""
    return new_distance([[matrix[0][0], 0], [0, matrix[1][1]]], x, z)


def moves_one_row(matrix: Rows, x: Row, z: Row) -> float:
    """You moved only the first row. The matrix moves both rows."""
    return math.dist(np.dot(matrix, x), z)


def forgets_the_root(matrix: Rows, x: Row, z: Row) -> float:
    """That is the squared distance. Take its square root."""
    return new_distance(matrix, x, z) ** 2


def describe_matrix(matrix: Rows, x: Row, z: Row) -> str:
    first, second = map(tuple, matrix)
    return (
        f"A matrix has the first line {first} and the second line {second}. A line $(a, b)$ "
        f"makes the new feature $a x_1 + b x_2$ from a row $(x_1, x_2)$. Move the rows {tuple(x)} "
        f"and {tuple(z)} by this matrix. What is the Euclidean distance between the two new rows? "
        "Give two decimals."
    )


def other_matrix(random: Random) -> dict[str, Any]:
    x, z = random.permutation(6)[:4].reshape(2, 2).tolist()
    while True:
        matrix = random.choice([-2, -1, 1, 2, 3], (2, 2)).tolist()
        (a, b), (c, d) = matrix
        if a * d != b * c:  # Otherwise one line is a multiple of the other.
            return {"matrix": matrix, "x": x, "z": z}


two_rows = Calculation(
    new_distance,
    prompt=describe_matrix,
    given={"matrix": [[2, 1], [-1, 3]], "x": [3, 2], "z": [1, 1]},
    vary=other_matrix,
    tolerance=0.0101,
    mistakes=[ignores_the_matrix, reads_downward, only_stretches, moves_one_row, forgets_the_root],
    hints=[
        "Work out four numbers: two new features for the first row, and two for the second.",
        "Subtract the new rows, feature by feature. Square the two gaps, add them, and take the "
        "square root.",
    ],
)


def own_share(first: float, second: float, other: float) -> float:
    own_class = math.exp(-(first**2)) + math.exp(-(second**2))
    return own_class / (own_class + math.exp(-(other**2)))


def weighs_without_square(first: float, second: float, other: float) -> float:
    """Your weight is exp(-d). Square the distance first."""
    return own_share(first**0.5, second**0.5, other**0.5)


def counts_itself(first: float, second: float, other: float) -> float:
    """The row votes on itself in your sum, with the weight 1. Leave it out."""
    own_class = 1 + math.exp(-(first**2)) + math.exp(-(second**2))
    return own_class / (own_class + math.exp(-(other**2)))


def takes_the_other_share(first: float, second: float, other: float) -> float:
    """That is the share of the other class."""
    return 1 - own_share(first, second, other)


def other_voters(random: Random) -> dict[str, Any]:
    first, second, other = (random.choice(range(2, 16), 3, replace=False) / 10).tolist()
    return {"first": first, "second": second, "other": other}


three_voters = Calculation(
    own_share,
    prompt="With soft neighbors, each other row votes with the weight $\\exp(-d^2)$, where $d$ is "
    "its distance. A row has three voters. Two of its own class are at the distances {first:g} and "
    "{second:g}, and one of another class is at {other:g}. What share of the vote does the row's "
    "own class get? Give two decimals.",
    given={"first": 0.8, "second": 1.3, "other": 0.5},
    vary=other_voters,
    tolerance=0.0101,
    mistakes=[weighs_without_square, counts_itself, takes_the_other_share],
    hints=[
        "Work out the three weights first. In Python, `math.exp(-(0.5**2))` is one such weight.",
        "Add the two weights of the own class, and divide by the sum of all three.",
    ],
)


def soft_score(rows: Rows, classes: Classes) -> float:
    shares = []
    for i in range(len(rows)):
        own_class, everyone = 0.0, 0.0
        for j in range(len(rows)):
            if j != i:
                weight = math.exp(-(math.dist(rows[i], rows[j]) ** 2))
                everyone += weight
                if classes[j] == classes[i]:
                    own_class += weight
        shares.append(own_class / everyone)
    return sum(shares) / len(shares)


def _distances(rows: Rows) -> Array:
    return np.array([[math.dist(x, z) for z in rows] for x in rows])


def _without_self(weights: Array) -> Array:
    return weights * (1 - np.eye(len(weights)))


def _weights(rows: Rows) -> Array:
    return _without_self(np.exp(-(_distances(rows) ** 2)))


def _own_class(weights: Array, classes: Classes) -> Array:
    return (weights * (np.array(classes)[:, None] == np.array(classes))).sum(axis=1)


def _mean_share(weights: Array, classes: Classes) -> float:
    return float(np.mean(_own_class(weights, classes) / weights.sum(axis=1)))


def votes_on_itself(rows: Rows, classes: Classes) -> float:
    """Each row votes on itself, with the largest weight of all. Leave it out. Otherwise a matrix
    could get a perfect score just by moving all rows far apart."""
    return _mean_share(np.exp(-(_distances(rows) ** 2)), classes)


def leaves_out_equal_rows(rows: Rows, classes: Classes) -> float:
    """You leave out every row at distance 0. Another row at the same place does vote, so compare
    the positions `i` and `j`, and not the rows."""
    return _mean_share(_weights(rows) * (_distances(rows) > 0), classes)


def does_not_square(rows: Rows, classes: Classes) -> float:
    """Your weight is exp(-d). Square the distance first."""
    return _mean_share(_without_self(np.exp(-_distances(rows))), classes)


def halves_the_square(rows: Rows, classes: Classes) -> float:
    """Your weight is exp(-d² / 2), the Gaussian with h = 1. Here it is exp(-d²), with no 2."""
    return _mean_share(np.sqrt(_weights(rows)), classes)


def favors_far_rows(rows: Rows, classes: Classes) -> float:
    """Your weights grow with the distance. Put the minus sign outside the square: `-(d**2)`."""
    return _mean_share(_without_self(np.exp(_distances(rows) ** 2)), classes)


def adds_the_shares(rows: Rows, classes: Classes) -> float:
    """That is the sum of the shares. Divide it by the number of rows."""
    return soft_score(rows, classes) * len(rows)


def makes_no_shares(rows: Rows, classes: Classes) -> float:
    """You take the mean of the weights for the own class. First divide each row's sum by the
    weight of all its voters."""
    return float(_own_class(_weights(rows), classes).mean())


def divides_only_once(rows: Rows, classes: Classes) -> float:
    """You add up the weights of all rows, and divide once. Work out a share for each row, with
    sums that start again at 0, and then take the mean of the shares."""
    return float(_own_class(_weights(rows), classes).sum() / _weights(rows).sum())


def stops_after_one_row(rows: Rows, classes: Classes) -> float:
    """That is the share of the first row alone. Is your `return` inside the outer loop?"""
    return float(_own_class(_weights(rows), classes)[0] / _weights(rows)[0].sum())


def returns_the_shares(rows: Rows, classes: Classes) -> list[float]:
    """Those are the right shares. Return their mean."""
    return (_own_class(_weights(rows), classes) / _weights(rows).sum(axis=1)).tolist()


def keeps_the_sums(rows: Rows, classes: Classes) -> float:
    """Your two sums go on from one row to the next. Set them to 0 for each row."""
    own_class, everyone = _own_class(_weights(rows), classes), _weights(rows).sum(axis=1)
    return float(np.mean(own_class.cumsum() / everyone.cumsum()))


def small_tables(random: Random) -> Iterator[tuple[Rows, Classes]]:
    yield [[0.0], [1.0], [2.0]], ["A", "A", "B"]
    yield [[0.0, 0.0], [1.0, -1.0], [0.5, 0.5]], ["female", "female", "male"]
    yield [[0.0], [0.0], [1.0], [1.5]], ["A", "B", "A", "B"]  # two rows at one place
    yield [[1.0], [1.0], [0.0], [2.0]], ["A", "A", "B", "A"]
    for count, features in [(5, 2), (6, 3), (9, 2)]:
        rows = random.uniform(-1.5, 1.5, (count, features)).round(1)
        yield rows.tolist(), random.permutation(list("ABC" * 3)[:count]).tolist()


scoring = Exercise(
    soft_score,
    inputs=small_tables,
    mistakes=[
        votes_on_itself,
        leaves_out_equal_rows,
        does_not_square,
        halves_the_square,
        favors_far_rows,
        adds_the_shares,
        makes_no_shares,
        divides_only_once,
        stops_after_one_row,
        returns_the_shares,
        keeps_the_sums,
    ],
    hints=[
        "Use two loops over positions. The outer one chooses the query `i`. The inner one goes "
        "through the voters `j`, and skips the case `j == i`.",
        "For each query, keep two sums: the weights of all voters, and the weights of those with "
        "`classes[j] == classes[i]`. The second sum, divided by the first, is that row's share.",
        "Collect the shares in a list, and return their mean after both loops.",
    ],
)


def slope_and_number(number: float, nudge: float, below: float, above: float, rate: float) -> Pair:
    slope = (above - below) / (2 * nudge)
    return slope, number + rate * slope


def divides_by_one_nudge(*, nudge: float, **given: float) -> Pair:
    """You divided by one nudge. The two measured places are two nudges apart."""
    return slope_and_number(nudge=nudge / 2, **given)


def does_not_divide(*, nudge: float, **given: float) -> Pair:
    """You took the change in the score as the slope. Divide it by the change in the number."""
    return slope_and_number(nudge=0.5, **given)  # so that it divides by 1


def subtracts_in_reverse(*, nudge: float, **given: float) -> Pair:
    """Your slope has the wrong sign. Take the score at the larger number, minus the score at the
    smaller number."""
    return slope_and_number(nudge=-nudge, **given)


def steps_downhill(*, rate: float, **given: float) -> Pair:
    """The slope is right, but your step lowers the score. Add the rate times the slope, and keep
    the sign of the slope."""
    return slope_and_number(rate=-rate, **given)


def forgets_the_rate(*, rate: float, **given: float) -> Pair:
    """The slope is right. Multiply it by the rate before you add it."""
    return slope_and_number(rate=1, **given)


def describe_step(number: float, nudge: float, below: float, above: float, rate: float) -> str:
    return (
        f"You want to raise a score by changing one number, which is now {number:g}. At "
        f"{number - nudge:g} the score is {below:g}, and at {number + nudge:g} it is {above:g}. "
        "What is the slope between these two places? And what is the number after one step "
        f"uphill, if the step is the slope times a rate of {rate:g}? Give the slope first."
    )


def other_step(random: Random) -> dict[str, Any]:
    below, above = (random.choice(range(60, 72), 2, replace=False) / 100).tolist()
    number, rate = int(random.integers(1, 6)), int(random.integers(2, 6))
    return {"number": number, "nudge": 0.1, "below": below, "above": above, "rate": rate}


one_step = Calculation(
    slope_and_number,
    prompt=describe_step,
    given={"number": 2, "nudge": 0.1, "below": 0.74, "above": 0.71, "rate": 4},
    vary=other_step,
    tolerance=0.0051,
    mistakes=[
        divides_by_one_nudge,
        does_not_divide,
        subtracts_in_reverse,
        steps_downhill,
        forgets_the_rate,
    ],
    hints=[
        "The slope is the change in the score, divided by the change in the number. It is "
        "negative if the score falls as the number grows.",
        "Multiply the slope by the rate, and add the result to the present number.",
    ],
)


@dataclass
class Hill:
    """A made-up score, in which each number's slope depends on the others. Shown as its formula."""

    factors: list[int]

    def __call__(self, numbers: Row) -> float:
        if np.shape(numbers) != (len(self.factors),):
            raise TypeError("`score` needs the whole list of numbers, with one of them changed.")
        return sum(factor * x for factor, x in zip(self.factors, numbers, strict=True)) ** 3

    def __repr__(self) -> str:
        terms = " + ".join(f"{factor} * x[{j}]" for j, factor in enumerate(self.factors))
        terms = terms.replace("+ -", "- ")
        terms = terms.replace("1 * ", "")
        return f"lambda x: ({terms}) ** 3"


def slopes(score: Score, numbers: Row, nudge: float) -> list[float]:
    found = []
    for j in range(len(numbers)):
        above, below = list(numbers), list(numbers)
        above[j] += nudge
        below[j] -= nudge
        found.append((score(above) - score(below)) / (2 * nudge))
    return found


def _nudged(numbers: Row, nudge: float) -> Array:
    """A copy of the numbers for each position, with the number at that position nudged."""
    return np.array(numbers) + nudge * np.eye(len(numbers))


def doubles_the_slopes(score: Score, numbers: Row, nudge: float) -> list[float]:
    """You divide by one nudge. The two measured places are two nudges apart."""
    return [2 * slope for slope in slopes(score, numbers, nudge)]


def multiplies_by_the_nudge(score: Score, numbers: Row, nudge: float) -> list[float]:
    """`/ 2 * nudge` divides by 2 and then multiplies by the nudge. Write `/ (2 * nudge)`."""
    return [slope * nudge**2 for slope in slopes(score, numbers, nudge)]


def returns_the_rises(score: Score, numbers: Row, nudge: float) -> list[float]:
    """Those are the changes in the score. Divide each by the change in the number, which is two
    nudges."""
    return [slope * 2 * nudge for slope in slopes(score, numbers, nudge)]


def points_downhill(score: Score, numbers: Row, nudge: float) -> list[float]:
    """Your slopes have the wrong sign. Take the score above, minus the score below."""
    return [-slope for slope in slopes(score, numbers, nudge)]


def nudges_only_upward(score: Score, numbers: Row, nudge: float) -> list[float]:
    """You compare a nudge up with no nudge. That is also a slope, but a less exact one. Measure
    one nudge above the number, and one nudge below it."""
    return [(score(above) - score(numbers)) / nudge for above in _nudged(numbers, nudge)]


def nudges_back_to_the_start(score: Score, numbers: Row, nudge: float) -> list[float]:
    """Your lower score is that of the unchanged numbers. If you add a nudge and then subtract one
    in the same list, you are back at the start. Use two copies."""
    return [slope / 2 for slope in nudges_only_upward(score, numbers, nudge)]


def makes_no_copies(score: Score, numbers: Row, nudge: float) -> list[float]:
    """All your slopes are 0, so you probably score the same list twice. `above = numbers` does
    not make a copy, but `list(numbers)` does."""
    return [0.0] * len(numbers)


def keeps_earlier_nudges(score: Score, numbers: Row, nudge: float) -> list[float]:
    """The nudges of the earlier numbers are still in your lists. Make fresh copies inside the
    loop, so that only one number differs at a time."""
    so_far = nudge * np.tri(len(numbers))  # Row j nudges the numbers 0 to j.
    return [(score(numbers + each) - score(numbers - each)) / (2 * nudge) for each in so_far]


def hills(random: Random) -> Iterator[tuple[Score, Row, float]]:
    yield Hill([1]), [2.0], 0.5
    yield Hill([1, -1]), [1.0, 1.0], 0.5  # equal numbers
    yield Hill([2, 0, 1]), [0.0, -1.0, 1.0], 0.25  # one number does not matter
    for count, nudge in [(2, 0.1), (4, 0.01), (5, 0.1)]:
        factors = random.choice([-2, -1, 1, 2], count).tolist()
        yield Hill(factors), random.uniform(-2, 2, count).round(1).tolist(), nudge


measuring = Exercise(
    slopes,
    inputs=hills,
    tolerance=1e-7,
    mistakes=[
        doubles_the_slopes,
        multiplies_by_the_nudge,
        returns_the_rises,
        points_downhill,
        nudges_only_upward,
        nudges_back_to_the_start,
        makes_no_copies,
        keeps_earlier_nudges,
    ],
    hints=[
        "Loop over the positions `j`. Inside the loop, make two copies with `list(numbers)`.",
        "Add the nudge at position `j` of one copy, and subtract it in the other. Call `score` on "
        "both copies, and divide the difference by `(2 * nudge)`.",
    ],
)

model_answer = ModelAnswer(
    "PCA keeps the directions with the most spread, and never looks at the classes. The disease "
    "may show in a direction with little spread, which PCA drops.",
    "NCA uses the classes. It changes a matrix step by step along the slope of the soft score, so "
    "that each patient's neighbors have that patient's class.",
    "The 99% cannot be trusted. The matrix has 400 numbers, and was fitted to the classes of all "
    "80 patients, so the later folds were not new to it.",
    "Learn the matrix on training rows only, for example in a pipeline, and score it on held-out "
    "rows. Compare it there with plain kNN, which may be just as good.",
)
