"""Lesson 09: kernel regression."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from knnlab import datasets, kernels
from knnlab.cv import cross_validate
from knnlab.exercises.checker import Calculation, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNRegressor

Numbers = list[float]

shape_or_width = Question(
    "You can choose the shape of the kernel and its width. You have time to choose only one of "
    "them carefully. Which matters more?",
    wrong(
        "The shape, since it decides every row's weight",
        "The width also decides every row's weight. And the usual shapes are all similar: near "
        "rows count much, and far rows count little.",
    ),
    wrong(
        "Neither, since dividing by the total weight cancels both",
        "Dividing by the total cancels only the overall size of the weights. It does not change "
        "which rows get the largest weights.",
    ),
    right(
        "The width, since it decides what counts as near",
        "A very small width copies every single row, and a very large width gives one horizontal "
        "line. The usual shapes differ much less than that.",
    ),
)

which_kernel = Question(
    "Which of these functions follows all three rules for a kernel?",
    wrong(
        "K(d) = 1 − d",
        "It is negative when d is above 1. If you replace the negative values with 0, you get the "
        "triangular kernel.",
    ),
    right(
        "K(d) = 1 / (1 + d²)",
        "It is 1 at d = 0, it never increases, and it is never negative. A kernel does not have "
        "to reach 0.",
    ),
    wrong(
        "K(d) = 1 / d",
        "It falls as d grows, but it has no value at d = 0. That is why weights of 1 / d need a "
        "special rule for a distance of 0.",
    ),
    wrong(
        "K(d) = d / (1 + d²)",
        "It increases until d = 1. A row exactly at the query would get the weight 0.",
    ),
)

k_as_width = Question(
    "Many incomes are near 600 francs, and very few are above 2,000. Which rectangular kernel "
    "gives the same curve as k = 10?",
    wrong(
        "The one with h = 10",
        "k counts rows, and h is in francs. A window of 10 francs is often empty here.",
    ),
    wrong(
        "The one that holds 10 rows on average",
        "It would hold more than 10 rows among the poor households, and few or none among the "
        "rich.",
    ),
    wrong(
        "The one that holds exactly 10 rows at the mean income",
        "It gives the same prediction at the mean income. At other incomes, the same window holds "
        "more rows or fewer.",
    ),
    right(
        "None of them",
        "To hold 10 rows everywhere, the window must be narrow where there are many rows, and "
        "wide where there are few.",
    ),
)


def triangle_prediction(query: float, h: float, x: list[float], y: list[float]) -> float:
    weights = np.maximum(1 - np.abs(np.array(x) - query) / h, 0)
    return (weights * y).sum() / weights.sum()


def _triangle(query: float, h: float, x: Numbers) -> Any:
    """The weights, before those below 0 are cut off."""
    return 1 - np.abs(np.subtract(x, query)) / h


def keeps_negative_weights(query: float, h: float, x: Numbers, y: Numbers) -> float:
    """One row lies outside the window, and you gave it a negative weight. It gets 0."""
    return _triangle(query, h, x) @ y / _triangle(query, h, x).sum()


def skips_the_division(query: float, h: float, x: Numbers, y: Numbers) -> float:
    """That is the sum of weight times target. Divide it by the sum of the weights."""
    return _triangle(query, h, x).clip(0) @ y


def uses_the_rectangle(query: float, h: float, x: Numbers, y: Numbers) -> float:
    """You counted the rows in the window equally. The triangle gives each 1 - d / h."""
    return np.average(y, weights=_triangle(query, h, x) > 0)


def divides_by_the_rows(query: float, h: float, x: Numbers, y: Numbers) -> float:
    """You divided by the number of rows. Divide by the sum of the weights."""
    return skips_the_division(query, h, x, y) / len(x)


def other_window(random: Random) -> dict[str, Any]:
    query = int(random.integers(10, 30))
    x = query + random.integers([-4, -1, 2, 6], [-1, 2, 5, 8])
    return {"query": query, "h": 5, "x": x.tolist(), "y": (10 * random.integers(1, 10, 4)).tolist()}


one_window = Calculation(
    triangle_prediction,
    prompt="Four rows lie at x = {x}, with targets {y}. What does the triangular kernel with "
    "h = {h} predict for a query at {query}? Give one decimal.",
    given={"query": 10, "h": 5, "x": [7, 9, 14, 16], "y": [20, 50, 90, 30]},
    vary=other_window,
    tolerance=0.051,
    mistakes=[keeps_negative_weights, skips_the_division, uses_the_rectangle, divides_by_the_rows],
    hints=[
        "Find each row's distance d to the query, then its weight: 1 - d / h, or 0 if d > h.",
        "Multiply each target by its weight and add them up. Divide by the sum of the weights.",
    ],
)


def gaussian_mean(x: list[float], y: list[float], q: float, h: float) -> float:
    weights = np.exp(-((np.array(x) - q) ** 2) / (2 * h**2))
    return (weights * y).sum() / weights.sum()


def _bell(x: Numbers, q: float, h: float) -> Any:
    return kernels.gaussian(np.subtract(x, q), h)


def drops_the_two(x: Numbers, y: Numbers, q: float, h: float) -> float:
    """Your kernel is too narrow. The exponent divides by 2h², and you left out the 2."""
    return gaussian_mean(x, y, q, h / 2**0.5)


def leaves_h_unsquared(x: Numbers, y: Numbers, q: float, h: float) -> float:
    """You divide by 2h. Square the bandwidth: 2h²."""
    return gaussian_mean(x, y, q, h**0.5)


def multiplies_by_h(x: Numbers, y: Numbers, q: float, h: float) -> float:
    """`/ 2 * h**2` divides by 2 and then multiplies by h². Put parentheses around `2 * h**2`."""
    return gaussian_mean(x, y, q, 1 / h)


def divides_by_n(x: Numbers, y: Numbers, q: float, h: float) -> float:
    """You divide by the number of rows. Divide by the sum of the weights."""
    return _bell(x, q, h) @ y / len(y)


def returns_the_sum(x: Numbers, y: Numbers, q: float, h: float) -> float:
    """That is only the upper part of the fraction. Divide it by the sum of the weights."""
    return _bell(x, q, h) @ y


def loses_the_minus(x: Numbers, y: Numbers, q: float, h: float) -> float:
    """Your weights grow with distance. The exponent needs a minus sign, outside the square."""
    return np.average(y, weights=1 / _bell(x, q, h))


def squares_the_two(x: Numbers, y: Numbers, q: float, h: float) -> float:
    """Your kernel is too wide. You divide by (2h)², but only h is squared: `2 * h**2`."""
    return gaussian_mean(x, y, q, h * 2**0.5)


def leaves_d_unsquared(x: Numbers, y: Numbers, q: float, h: float) -> float:
    """Your exponent has the distance itself. Square it."""
    return np.average(y, weights=np.exp(-np.abs(np.subtract(x, q)) / (2 * h**2)))


def rows_and_widths(random: Random) -> Iterator[tuple[list[float], list[float], float, float]]:
    yield [0, 2], [10, 20], 0, 2
    yield [1, 1, 1, 3], [10, 10, 40, 20], 2, 1.5
    yield [2, -1, -3], [0, -10, 30], -2, 2
    for count, h in [(3, 0.5), (5, 1.5), (8, 3), (12, 0.8)]:
        x, y = random.uniform(0, 6, count).round(1), random.integers(10, 99, count)
        yield x.tolist(), y.tolist(), round(random.uniform(0, 6), 2), h


smoothing = Exercise(
    gaussian_mean,
    inputs=rows_and_widths,
    without=["KNNRegressor"],
    mistakes=[
        drops_the_two,
        leaves_h_unsquared,
        multiplies_by_h,
        divides_by_n,
        returns_the_sum,
        loses_the_minus,
        squares_the_two,
        leaves_d_unsquared,
    ],
    hints=[
        "There are three steps. Find every row's distance to q, then every row's weight, and then "
        "the weighted mean.",
        "With `d = np.array(x) - q`, the weights are `np.exp(-(d**2) / (2 * h**2))`.",
    ],
    takeaway="Your function does not sort the rows or search for neighbors. The weights alone "
    "make the near rows count most.",
)


def best_bandwidth(
    model: KNNRegressor, X: pd.DataFrame, y: pd.Series, candidates: list[float]
) -> float:
    scores = cross_validate(model, X, y, cv=10, bandwidth=candidates)
    return scores.groupby("bandwidth")["error"].mean().idxmin()


def _mean_errors(model: KNNRegressor, X: Any, y: Any, candidates: Numbers) -> Any:
    return cross_validate(model, X, y, bandwidth=candidates).groupby("bandwidth")["error"].mean()


def takes_the_narrowest(model: KNNRegressor, X: Any, y: Any, candidates: Numbers) -> float:
    """You always get the smallest bandwidth. That happens when the model is scored on its own
    training rows, as with k = 1 in lesson 06. Use `cross_validate`."""
    return min(candidates)


def takes_the_worst(model: KNNRegressor, X: Any, y: Any, candidates: Numbers) -> float:
    """That bandwidth has the largest error. You want the smallest."""
    return _mean_errors(model, X, y, candidates).idxmax()


def returns_the_error(model: KNNRegressor, X: Any, y: Any, candidates: Numbers) -> float:
    """That is the lowest error. Return the bandwidth that has it: `idxmin`, not `min`."""
    return _mean_errors(model, X, y, candidates).min()


def returns_the_position(model: KNNRegressor, X: Any, y: Any, candidates: Numbers) -> int:
    """That is the position of the best bandwidth in the list. Return the bandwidth itself: use
    `idxmin`, not `argmin`."""
    return _mean_errors(model, X, y, candidates).argmin()


def trusts_one_fold(model: KNNRegressor, X: Any, y: Any, candidates: Numbers) -> float:
    """You choose by the one fold with the lowest error. First take the mean over each bandwidth's
    folds, with `groupby`."""
    scores = cross_validate(model, X, y, bandwidth=candidates)
    return scores.groupby("bandwidth")["error"].min().idxmin()


def uses_five_folds(model: KNNRegressor, X: Any, y: Any, candidates: Numbers) -> float:
    """That is the best bandwidth with 5 folds. Use 10 folds: `cv=10`."""
    scores = cross_validate(model, X, y, cv=5, bandwidth=candidates)
    return scores.groupby("bandwidth")["error"].mean().idxmin()


def expects_sorted_candidates(model: KNNRegressor, X: Any, y: Any, candidates: Numbers) -> float:
    """`groupby` sorts the bandwidths, so its positions are not those of `candidates`. Use `idxmin`,
    which gives the bandwidth itself."""
    return candidates[returns_the_position(model, X, y, candidates)]


def noisy_waves(random: Random) -> Iterator[tuple[KNNRegressor, Any, Any, list[float]]]:
    model = KNNRegressor(None, metric="euclidean", weights="gaussian")
    for rows, noise in [(20, 0.2), (30, 1.5), (60, 0.6), (40, 0.9)]:
        X, y = datasets.wave(rows, noise=noise, seed=int(random.integers(10_000)))
        yield model, X, y.round(2), [0.1, 0.25, 0.5, 1, 2, 8]
    # Here another model, or another number of folds, would choose another bandwidth.
    X, y = datasets.wave(20, noise=0.6, seed=138)
    four_neighbors = KNNRegressor(4, metric="euclidean", weights="gaussian")
    yield four_neighbors, X, y.round(2), [0.5, 0.2, 0.4, 0.3, 0.8, 0.6]


tuning = Exercise(
    best_bandwidth,
    inputs=noisy_waves,
    mistakes=[
        takes_the_narrowest,
        takes_the_worst,
        returns_the_error,
        returns_the_position,
        trusts_one_fold,
        uses_five_folds,
        expects_sorted_candidates,
    ],
    hints=[
        "`cross_validate(model, X, y, cv=10, bandwidth=candidates)` gives a row for each "
        "bandwidth and fold. Average the folds before you compare.",
        '`scores.groupby("bandwidth")["error"].mean()` has one error per bandwidth, and its '
        "`.idxmin()` is the bandwidth with the lowest.",
    ],
)


def safe_bandwidth(x: list[float]) -> float:
    return np.diff(np.sort(x)).max() / 2


def spans_the_gap(x: Numbers) -> float:
    """That is the whole of the widest gap. A window reaches h to each side of the query."""
    return 2 * safe_bandwidth(x)


def skips_sorting(x: Numbers) -> float:
    """You measure gaps between rows in the order they are stored. Sort them first."""
    return np.diff(x).max() / 2


def takes_the_mean_gap(x: Numbers) -> float:
    """That is wide enough for a gap of average size. The window must also reach a row from the
    middle of the widest gap."""
    return np.diff(np.sort(x)).mean() / 2


def measures_unsorted_gaps(x: Numbers) -> float:
    """Rows that are next to each other in the list may be far apart. Sort them first."""
    return np.abs(np.diff(x)).max() / 2


def spans_all_rows(x: Numbers) -> float:
    """No window of that width is empty, but a smaller width is enough. A window needs to reach only
    one row."""
    return np.ptp(x) / 2


def takes_the_smallest_gap(x: Numbers) -> float:
    """That is wide enough only for the narrowest gap. The window must also reach a row from the
    middle of the widest gap."""
    return np.diff(np.sort(x)).min() / 2


def rounds_down(x: Numbers) -> float:
    """`//` rounds down, but a bandwidth does not have to be a whole number. Divide with `/`."""
    return np.diff(np.sort(x)).max() // 2


def scattered_rows(random: Random) -> Iterator[tuple[Numbers]]:
    yield ([1, 2, 8],)
    yield ([9, 1, 5, 2],)
    yield ([21, 22, 29, 30],)
    yield ([-5, 4, 6],)
    yield ([5.75, 0.5, 1.25, 5.75],)
    for count in (2, 5, 8, 12):
        yield (random.permutation(200)[:count].tolist(),)


covering = Exercise(
    safe_bandwidth,
    inputs=scattered_rows,
    mistakes=[
        spans_the_gap,
        skips_sorting,
        takes_the_mean_gap,
        measures_unsorted_gaps,
        spans_all_rows,
        takes_the_smallest_gap,
        rounds_down,
    ],
    hints=[
        "Draw rows at 1, 2 and 8 on a line. Which query between them is farthest from any row?",
        "It is in the middle of the widest gap. `np.diff(np.sort(x))` lists the gaps.",
    ],
    takeaway="The widest gap alone decides this bandwidth, although the whole curve must use it.",
)

model_answer = ModelAnswer(
    "A small bandwidth works well in the city. Outside the city, the window is empty or holds "
    "only one farm.",
    "A large bandwidth reaches several farms. But it mixes the cheap and the expensive parts of "
    "the city into one price.",
    "A fixed $k$ makes the window narrow in the city and wide outside it. The window is never "
    "empty.",
    "One problem remains. The $k$ neighbors of a farm may be far away and very different from it, "
    "and the model does not warn you about that.",
)
