"""Lesson 08: weighted votes and regression."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from knnlab import datasets, kernels
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNRegressor

Numbers = list[float]

larger_k = Question(
    "Now you predict with the mean of the 10 nearest rows. What happens to the steps?",
    wrong(
        "They become a smooth curve",
        "The curve may look smoother. But as long as the query has the same ten neighbors, their "
        "mean cannot change.",
    ),
    right(
        "The jumps get smaller, but there are still steps",
        "The mean stays the same until one neighbor is replaced by another row. Then it jumps by "
        "a tenth of the difference between those two targets.",
    ),
    wrong(
        "They become straight pieces with a slope",
        "For a slope, the prediction would have to change while the neighbors stay the same. But "
        "a plain mean does not depend on how far away the neighbors are.",
    ),
)

lone_neighbor = Question(
    "You set k = 1. What weight does the tricube give to the only neighbor?",
    wrong(
        "1, because it is the nearest row",
        "Only a row at distance 0 gets 1. Work out what d max is when there is one neighbor.",
    ),
    wrong(
        "0 with the k-th distance, and more than 0 with the diameter",
        "With one neighbor, there are only two points: that neighbor and the query. So the "
        "diameter equals the k-th distance.",
    ),
    right(
        "0, with either choice of d max",
        "With both choices, d max is the distance to that neighbor, so its weight is 0. The "
        "weighted mean would be 0 / 0. When all the weights are 0, knnlab uses equal weights "
        "instead.",
    ),
)

abba_again = Question(
    "All four words vote, each with weight 1 / d. Which class wins?",
    wrong(
        "Class A, which has two of the four words",
        "A would win with equal votes. But here its two words have the weights 1/2 and 1/3, which "
        "add up to less than 1.",
    ),
    right(
        "Class B, with its single word",
        "B gets 1/1 = 1. A gets 1/2 + 1/3 = 0.83, and C gets 1/4.",
    ),
    wrong(
        "Class C, whose word has the largest d",
        "The weight is 1 divided by d, so the largest distance gets the smallest weight: 1/4.",
    ),
    wrong(
        "Classes A and B tie with one vote each",
        "That happens at k = 2 with equal votes. Add up 1 / d for each class.",
    ),
)


def inverse_mean(distances: list[float], targets: list[float]) -> float:
    d, y = np.array(distances), np.array(targets)
    if (d == 0).any():
        return y[d == 0].mean()
    return (y / d).sum() / (1 / d).sum()


def ignores_distances(distances: Numbers, targets: Numbers) -> float:
    """That is the plain mean. Multiply each target by its weight, 1 / d."""
    return float(np.mean(targets))


def _weights(distances: Numbers) -> Any:
    return kernels.inverse(np.array(distances))


def divides_by_k(distances: Numbers, targets: Numbers) -> float:
    """You divide by the number of neighbors. Divide by the sum of their weights."""
    weights = _weights(distances)
    return weights @ targets / (len(weights) if all(distances) else weights.sum())


def weighs_by_distance(distances: Numbers, targets: Numbers) -> float:
    """Your weight is d, so far rows count most. It should be 1 / d."""
    return np.dot(distances, targets) / np.sum(distances)


def raises_at_zero(distances: Numbers, targets: Numbers) -> float:
    """This works except when a distance is 0. Look for distances of 0 before you divide."""
    weights = [1 / float(d) for d in distances]
    return np.dot(weights, targets) / sum(weights)


def gives_nan_at_zero(distances: Numbers, targets: Numbers) -> float:
    """At a distance of 0, NumPy's 1 / d is infinite, and the mean becomes nan, which means "not a
    number". Look for distances of 0 before you divide."""
    return inverse_mean(distances, targets) if all(distances) else np.nan


def takes_one_match(distances: Numbers, targets: Numbers) -> float:
    """When several rows are at distance 0, you use only the first. Take the mean of all their
    targets."""
    if all(distances):
        return inverse_mean(distances, targets)
    return targets[list(distances).index(0)]


def counts_everyone_at_zero(distances: Numbers, targets: Numbers) -> float:
    """When a distance is 0, you take the mean of all the targets. Use only the rows at distance
    0."""
    return inverse_mean(distances, targets) if all(distances) else float(np.mean(targets))


def skips_the_matches(distances: Numbers, targets: Numbers) -> float:
    """You leave out the rows at distance 0. They are the nearest of all, so use only them."""
    d, y = np.array(distances), np.array(targets)
    return inverse_mean(d[d > 0].tolist(), y[d > 0].tolist())


def neighbor_lists(random: Random) -> Iterator[tuple[list[Any], list[Any]]]:
    yield from [([1, 4], [10, 20]), ([0, 2], [10, 20]), ([0, 0, 1], [10, 20, 60])]
    yield [2, 2, 2, 1], [10, 10, 40, -20]
    yield [0, 1, 0, 0], [10, 20, 10, 70]
    yield [3, 0], [20, 0]
    yield [0, 0.0001], [10, 90]
    yield [0.0001, 0.0003], [10, 90]
    for count, exact in [(1, 0), (3, 0), (5, 0), (4, 1), (6, 2)]:
        distances = random.integers(1, 40, count) / 4
        distances[random.permutation(count)[:exact]] = 0
        yield distances.tolist(), random.integers(10, 99, count).tolist()


averaging = Exercise(
    inverse_mean,
    inputs=neighbor_lists,
    without=["KNNRegressor"],
    mistakes=[
        ignores_distances,
        divides_by_k,
        weighs_by_distance,
        raises_at_zero,
        gives_nan_at_zero,
        takes_one_match,
        counts_everyone_at_zero,
        skips_the_matches,
    ],
    hints=[
        "Start with the usual case: the sum of target / d, divided by the sum of 1 / d.",
        "Before that, collect the targets whose distance is 0. If there are any, return their "
        "mean. With numpy arrays, they are `y[d == 0]`.",
    ],
    takeaway="A stored row is at distance 0 from itself, so with these weights the curve passes "
    "through every stored row.",
)


def jump_query() -> float:
    """Near this place, one of the five neighbors is replaced by another row, and the curve jumps.

    Some other places are right too.
    """
    return 5.8


def why_no_jump(query: float) -> str | None:
    if np.ndim(query):
        return "Give one number: the x at which the curve jumps."
    X, y = datasets.wave(15, seed=2)
    x = np.sort(X["x"])
    swaps = (x[:-5] + x[5:]) / 2  # where one of the five neighbors makes way for another
    place = swaps[np.abs(swaps - float(query)).argmin()]
    if 0.05 < abs(place - float(query)) <= 0.15:
        return (
            "There is a jump near that place, but more than 0.05 away. After you click on the "
            "picture, the arrow keys move the star in small steps."
        )
    if not abs(place - float(query)) <= 0.05:
        return (
            "The curve has no jump there. Drag the star and watch the stems. The curve jumps "
            "where one neighbor is replaced by another."
        )
    model = KNNRegressor(5, metric="euclidean", weights="inverse").fit(X, y)
    jump = np.ptp(model.predict([[place - 1e-6], [place + 1e-6]]))
    return None if jump > 0.1 else f"That jump is only {jump:.2g}. Find a larger one."


jumping = Challenge(
    jump_query,
    objection=why_no_jump,
    hints=[
        "In the first explorer, set k to 5 and Weights to 1 / d. Look for a vertical piece of the "
        "curve between x = 5 and x = 7.",
        "Drag the star to that piece, and read its x under the picture. Then the arrow keys move "
        "the star in small steps.",
    ],
    takeaway="At that place, one neighbor is replaced by another row. Both have a weight above 0, "
    "so the prediction jumps.",
)


def tricube_weights(query: float, rows: list[float]) -> list[float]:
    places = [*rows, query]
    d_max = max(places) - min(places)
    return [(1 - (abs(x - query) / d_max) ** 3) ** 3 for x in rows]


def _ratios(query: float, rows: Numbers) -> Any:
    return np.abs(np.subtract(rows, query)) / np.ptp([*rows, query])


def uses_the_kth(query: float, rows: Numbers) -> Any:
    """Your d max is the distance to the farthest neighbor. The diameter is the distance from the
    leftmost neighbor to the rightmost."""
    distances = np.abs(np.subtract(rows, query))
    return kernels.tricube(distances, distances.max())


def cubes_once(query: float, rows: Numbers) -> Any:
    """That is 1 - (d / d max)³. Cube the result as well."""
    return 1 - _ratios(query, rows) ** 3


def cubes_only_outside(query: float, rows: Numbers) -> Any:
    """That is (1 - d / d max)³. Cube the ratio too, before you subtract it from 1."""
    return (1 - _ratios(query, rows)) ** 3


def keeps_the_sign(query: float, rows: Numbers) -> Any:
    """No weight can be above 1. A distance is never negative, even to a row on the left."""
    return (1 - (np.subtract(rows, query) / np.ptp([*rows, query])) ** 3) ** 3


def gives_shares(query: float, rows: Numbers) -> Any:
    """Those are the neighbors' shares of the total weight. Give the weights themselves, without
    dividing by their sum."""
    weights = np.array(tricube_weights(query, rows))
    return weights / weights.sum()


def other_rows(random: Random) -> dict[str, Any]:
    query = int(random.integers(10, 30))
    left, near, far = random.integers([2, 1, 5], [8, 5, 10]).tolist()
    return {"query": query, "rows": [query - left, query + near, query + far]}


tricubing = Calculation(
    tricube_weights,
    prompt="The query is at {query}, and its three neighbors are at {rows}. Use the **diameter** "
    "as d max. What are their tricube weights? Keep their order, and give two decimals.",
    given={"query": 10, "rows": [6, 12, 16]},
    vary=other_rows,
    tolerance=0.0051,
    mistakes=[uses_the_kth, cubes_once, cubes_only_outside, keeps_the_sign, gives_shares],
    hints=[
        "Mark the query and the neighbors on a line. How far apart are the outermost two?",
        "For each neighbor, work out `(1 - (d / d_max) ** 3) ** 3`, with d measured to the query.",
    ],
    takeaway="With the diameter as d max, even the farthest neighbor has a weight above 0 here.",
)


def class_totals(classes: list[str], weights: list[float]) -> dict[str, float]:
    totals = dict.fromkeys(classes, 0.0)
    for name, weight in zip(classes, weights, strict=True):
        totals[name] += weight
    return totals


def counts_heads(classes: list[str], weights: Numbers) -> dict[str, int]:
    """You add 1 for each neighbor. Add its weight."""
    return Counter(classes)


def keeps_the_last(classes: list[str], weights: Numbers) -> dict[str, float]:
    """Each neighbor replaces its class's total. Add to it instead, with `+=`."""
    return dict(zip(classes, weights, strict=True))


def averages_weights(classes: list[str], weights: Numbers) -> dict[str, float]:
    """You take the mean of each class's weights. Then one more vote could lower the total of its
    class. Take the sum."""
    counts = Counter(classes)
    return {name: total / counts[name] for name, total in class_totals(classes, weights).items()}


def names_the_winner(classes: list[str], weights: Numbers) -> str:
    """That is the winning class. Return the whole dictionary of totals."""
    totals = class_totals(classes, weights)
    return max(totals, key=lambda name: totals[name])


def divides_by_the_total(classes: list[str], weights: Numbers) -> dict[str, float]:
    """Those are shares of the total weight, as `predict_proba` gives. Return the totals themselves,
    without dividing."""
    return class_totals(classes, [weight / sum(weights) for weight in weights])


def reuses_the_first_weight(classes: list[str], weights: Numbers) -> dict[str, float]:
    """`classes.index(name)` always finds the first neighbor of that class. Use `zip` to get each
    neighbor's own weight."""
    first_weights = [weights[list(classes).index(name)] for name in classes]
    return class_totals(classes, first_weights)


def weighted_ballots(random: Random) -> Iterator[tuple[list[str], list[float]]]:
    yield ["A", "B", "A"], [0.5, 1, 0.25]
    yield ["A", "A", "B"], [1, 1, 1]
    yield ["B", "A"], [1 / 3, 0]
    for count in (1, 4, 6, 9):
        classes = random.choice(["Adelie", "Chinstrap", "Gentoo"], count)
        yield classes.tolist(), (random.permutation(40)[:count] / 16 + 0.125).tolist()


tallying = Exercise(
    class_totals,
    inputs=weighted_ballots,
    mistakes=[
        counts_heads,
        keeps_the_last,
        averages_weights,
        names_the_winner,
        divides_by_the_total,
        reuses_the_first_weight,
    ],
    hints=[
        "Start every class at 0. Then go through the neighbors, and add each weight to its class.",
        "`for name, weight in zip(classes, weights):` goes through both lists together.",
    ],
    takeaway="If every weight is 1, the totals are the vote counts of lesson 02.",
)

model_answer = ModelAnswer(
    "Each stored household is at distance 0 from itself, and then all the other neighbors are "
    "ignored. This happens at every $k$.",
    "It says nothing about new households. The curve has copied each row's noise, as 1-NN does.",
    "Use cross-validation, so that the model is tested on rows that it has not stored. In that "
    "test, $1/d$ did a little worse than the plain mean of 10 neighbors.",
)
