"""Lesson 10: local regression."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from knnlab import datasets, kernels
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNRegressor

Numbers = list[float]

forecast = Question(
    "The measurements end near 353 ppm, and rise by about 1.5 ppm a year. What does the mean of "
    "the 60 nearest months predict for the year 2000?",
    wrong(
        "About 368: the same rise continues for ten years",
        "A person would predict that. But kNN can only take a mean of stored targets, and none of "
        "them is that high.",
    ),
    wrong(
        "About 353: the level at the end of the measurements",
        "The prediction does stop rising, but at a lower level. The 60 nearest months cover the "
        "last five years.",
    ),
    right(
        "About 349: less than the level at the end",
        "The nearest months are those of 1985 to 1989, and their mean is the level of 1987.",
    ),
    wrong(
        "About 331: the mean of all the stored months",
        "Even a query that is far from all the rows has 60 nearest rows, and only those count.",
    ),
)

few_neighbors = Question(
    "Engel's households are noisy. At k = 4, does the weighted mean or the line have the lower "
    "cross-validated error?",
    right(
        "The weighted mean, since four rows are too few to estimate a slope",
        "Four households with nearly the same income can give a line of almost any slope. A mean "
        "always stays between their targets.",
    ),
    wrong(
        "The line, since spending rises with income",
        "Spending does rise when the income rises by hundreds of francs. But among four "
        "households with almost the same income, the slope is nearly all noise.",
    ),
    wrong(
        "The line, since it can always have a slope of 0 and equal the mean",
        "So the line fits the neighbors themselves at least as well as the mean. But that is a "
        "training error, and lesson 06 showed that it says little about new rows.",
    ),
)


def shortfall(rise: float, k: int, ahead: int) -> float:
    lag = (k - 1) / 2  # years from the middle of the neighbors to the last of them
    return rise * (lag + ahead)


def starts_from_the_last_row(rise: float, k: int, ahead: int) -> float:
    """That is only the rise after the last measurement. The mean of the k rows is also lower than
    the last measurement."""
    return rise * ahead


def stops_at_the_last_row(rise: float, k: int, ahead: int) -> float:
    """That is the error at the time of the last measurement. The true level continues to rise after
    that."""
    return shortfall(rise, k, 0)


def halves_k(rise: float, k: int, ahead: int) -> float:
    """That is close. The first and the last of k yearly rows are k - 1 years apart, so their middle
    is (k - 1) / 2 years before the last."""
    return rise * (k / 2 + ahead)


def counts_years(rise: float, k: int, ahead: int) -> float:
    """That is the number of years from the middle of the k rows to the query. Multiply it by the
    rise per year."""
    return shortfall(1, k, ahead)


def uses_the_oldest_row(rise: float, k: int, ahead: int) -> float:
    """That is the error of the oldest neighbor alone. The mean of the k rows equals the level in
    the middle of their years."""
    return rise * (k - 1 + ahead)


def other_trend(random: Random) -> dict[str, Any]:
    rise, k, ahead = random.integers([2, 3, 2], [9, 12, 15]).tolist()
    return {"rise": rise / 2, "k": k, "ahead": ahead}


lagging = Calculation(
    shortfall,
    prompt="A level rises by exactly {rise} ppm a year, and is measured once a year. You use the "
    "plain mean of k = {k} rows to predict it {ahead} years after the last measurement. By how "
    "many ppm is the prediction too low?",
    given={"rise": 2, "k": 7, "ahead": 5},
    vary=other_trend,
    tolerance=0.051,
    mistakes=[
        starts_from_the_last_row,
        stops_at_the_last_row,
        halves_k,
        counts_years,
        uses_the_oldest_row,
    ],
    hints=[
        "Suppose that the last measurement is 0. Write down the last k measurements, and take "
        "their mean.",
        "That mean is the level in the middle of the k years. How long before the query is that?",
    ],
    takeaway="A larger k reduces the noise, but it makes this bias larger.",
)


def line_at(x: list[float], y: list[float], v: list[float], q: float) -> float:
    x_mean, y_mean = np.average(x, weights=v), np.average(y, weights=v)
    dx, dy = np.array(x) - x_mean, np.array(y) - y_mean
    slope = (v * dx * dy).sum() / (v * dx**2).sum()
    return y_mean + slope * (q - x_mean)


def _slope(x: Numbers, y: Numbers, v: Numbers) -> float:
    return line_at(x, y, v, 1) - line_at(x, y, v, 0)


def ignores_the_weights(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """Your line treats all rows alike. The weights belong in both means and in both sums."""
    return line_at(x, y, [1] * len(x), q)


def stays_level(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """That is the weighted mean, which is the height of the line at the center. Add the slope times
    (q minus the weighted mean of x)."""
    return np.average(y, weights=v)


def walks_from_zero(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """You add the slope times q. The line starts from the center, so multiply the slope by (q minus
    the weighted mean of x)."""
    return np.average(y, weights=v) + _slope(x, y, v) * q


def centers_without_weights(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """Your center is the plain mean of x and of y. Both must be weighted means."""
    dx, dy = np.subtract(x, np.mean(x)), np.subtract(y, np.mean(y))
    return np.mean(y) + (v * dx) @ dy / ((v * dx) @ dx) * (q - np.mean(x))


def squares_the_weights(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """Your result uses the squares of the weights. `np.polyfit` squares its argument `w`, so give
    it the square roots of the weights."""
    return line_at(x, y, [weight**2 for weight in v], q)


def slopes_without_weights(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """Your center is right, but your slope ignores the weights. Put `v` in both of its sums."""
    x_mean, y_mean = np.average(x, weights=v), np.average(y, weights=v)
    dx, dy = np.subtract(x, x_mean), np.subtract(y, y_mean)
    return y_mean + dx @ dy / (dx @ dx) * (q - x_mean)


def returns_the_slope(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """That is the slope. Use it to go from the center to the query, and return the height there."""
    return _slope(x, y, v)


def walks_backward(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """You follow the line in the wrong direction. Subtract the weighted mean of x from q, and not q
    from the mean."""
    return 2 * stays_level(x, y, v, q) - line_at(x, y, v, q)


def always_walks_right(x: Numbers, y: Numbers, v: Numbers, q: float) -> float:
    """Your result is wrong when q is on the left of the center. There, q minus the weighted mean
    of x must stay negative, so do not use `abs`."""
    x_mean = np.average(x, weights=v)
    return line_at(x, y, v, x_mean + abs(q - x_mean))


def weighted_rows(random: Random) -> Iterator[tuple[list[float], list[float], list[float], float]]:
    yield [0, 2, 3], [1, 5, 4], [0.5, 0.5, 1], 4
    yield [0, 2, 3], [4, 1, -2], [1, 0.5, 1], -1  # a falling line, and a query on the left
    yield [-1, -1, 1, 1], [-3, 0, -4, -4], [1, 0.5, 0.25, 0.25], 0  # rows at the same place
    for count in (2, 4, 5, 8):
        x = random.permutation(np.arange(-5, 10, 0.5))[:count]
        x[3:4] = x[0]
        y = random.integers(-10, 30, count)
        v = random.uniform(0.1, 1, count).round(2)
        v[4:5] = 0
        yield x.tolist(), y.tolist(), v.tolist(), round(random.uniform(-2, 12), 2)


fitting = Exercise(
    line_at,
    inputs=weighted_rows,
    without=["KNNRegressor"],
    tolerance=1e-6,
    mistakes=[
        ignores_the_weights,
        stays_level,
        walks_from_zero,
        centers_without_weights,
        squares_the_weights,
        slopes_without_weights,
        returns_the_slope,
        walks_backward,
        always_walks_right,
    ],
    hints=[
        "Follow the three steps: the two weighted means, the slope, the height at q.",
        "With arrays `dx` and `dy` of differences from the means, the slope is "
        "`(v * dx * dy).sum() / (v * dx**2).sum()`.",
    ],
)


def misleading_k() -> int:
    return 15


def why_not_falling(k: int) -> str | None:
    X, y = datasets.co2()
    past = X["year"] < 1990
    model = KNNRegressor(k, metric="euclidean", weights="tricube", bandwidth="kth", degree=1)
    level = model.fit(X[past], y[past]).predict([[2000]])[0]
    if level < 330:
        return None
    return f"With k = {k} the forecast is {level:.0f} ppm. It must be below 330 ppm."


falling = Challenge(
    misleading_k,
    objection=why_not_falling,
    hints=[
        "Press Reset, so that the star is at 2000. Then move k down, and read the prediction "
        "under the picture.",
        "CO₂ is highest every May, and lowest in September or October. Try a k that covers a "
        "little more than one year.",
    ],
    takeaway="That line follows the fall during the summer of 1989, and continues it for ten "
    "years.",
)


def lowess_weights(x: list[float], q: float, k: int) -> np.ndarray:
    d = np.abs(np.array(x) - q)
    d_max = np.sort(d)[k - 1]
    return np.maximum(1 - (d / d_max) ** 3, 0) ** 3


def _distances(x: Numbers, q: float) -> Any:
    return np.abs(np.subtract(x, q))


def goes_one_too_far(x: Numbers, q: float, k: int) -> Any:
    """Your d max is the distance of the row after the k-th. Positions start at 0, so the k-th is at
    position `k - 1`."""
    return lowess_weights(x, q, k + 1)


def goes_negative(x: Numbers, q: float, k: int) -> Any:
    """You give negative weights to the rows that are farther away than d max. They should get 0."""
    d = _distances(x, q)
    return (1 - (d / np.sort(d)[k - 1]) ** 3) ** 3


def reaches_every_row(x: Numbers, q: float, k: int) -> Any:
    """Your d max is the largest distance of all. It should be the k-th smallest."""
    return lowess_weights(x, q, len(x))


def sorts_the_weights(x: Numbers, q: float, k: int) -> Any:
    """The weights are right, but sorted. Each must stay in its row's position."""
    return np.sort(lowess_weights(x, q, k))[::-1]


def keeps_only_neighbors(x: Numbers, q: float, k: int) -> Any:
    """You return k weights. Return one for every row, with 0 for those outside the window."""
    d = np.sort(_distances(x, q))[:k]
    return kernels.tricube(d, d[-1])


def keeps_the_sign(x: Numbers, q: float, k: int) -> Any:
    """You give a weight above 1 to rows on the left of the query. A distance is never negative: use
    `abs(x - q)`."""
    return kernels.tricube(np.subtract(x, q), np.sort(_distances(x, q))[k - 1])


def drops_equal_distances(x: Numbers, q: float, k: int) -> Any:
    """You count equal distances only once. Two rows at the same distance are two neighbors, so
    sort the distances without `set` or `np.unique`."""
    d = _distances(x, q)
    return kernels.tricube(d, np.unique(d)[k - 1])


def rows_and_counts(random: Random) -> Iterator[tuple[list[float], float, int]]:
    yield [2, -1, 5], 0, 2
    yield [1, 2, 4], 2, 3  # a row at the query, and every row is a neighbor
    yield [-3, 0, -2, 4, -2, 2], -1, 4  # three rows at the same distance
    for count, k in [(5, 3), (6, 4), (9, 5), (12, 8)]:
        x = random.permutation(np.arange(-5, 10, 0.5))[:count]
        x[-1] = x[0]
        yield x.tolist(), int(random.integers(-20, 40)) / 4, k


windowing = Exercise(
    lowess_weights,
    inputs=rows_and_counts,
    mistakes=[
        goes_one_too_far,
        goes_negative,
        reaches_every_row,
        sorts_the_weights,
        keeps_only_neighbors,
        keeps_the_sign,
        drops_equal_distances,
    ],
    hints=[
        "Find every row's distance to q. Sort a copy of the distances. The k-th smallest is d max.",
        "`np.maximum(1 - (d / d_max) ** 3, 0)` turns what would be negative into 0. Then cube it.",
    ],
    takeaway="Together with `line_at`, this is LOWESS. Only its protection against outliers is "
    "missing.",
)

model_answer = ModelAnswer(
    "After shuffling, a held-out month has stored months on both sides. A small $k$ predicts such "
    "a month best, because it follows the seasons.",
    "A forecast extends the last line. A line through a few months has the slope of that season, "
    "and not the slope of the long trend. So its error grows with every year.",
    "Test the model in the way that it will be used. Store the earlier years, predict the later "
    "years, and choose $k$ by that error.",
)
