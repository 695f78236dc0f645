"""Lesson 13: limits and bias."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from knnlab import datasets
from knnlab.cv import cross_validate
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.display import Markdown
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNClassifier

Row = Sequence[float]

more_columns = Question(
    "You keep both measurements and add 100 columns of random numbers. What is the accuracy now?",
    wrong(
        "Still about 96%: the useful columns are all still there",
        "They are still there, but kNN does not know which columns are useful. They are only 2 of "
        "the 102 terms in the distance.",
    ),
    wrong(
        "About 90%: the random differences mostly cancel each other",
        "Squared differences are never negative, so they cannot cancel each other. Their sum "
        "varies from row to row by more than the two real terms do.",
    ),
    right(
        "Under 50%: close to always guessing Adelie",
        "The neighbors are now the birds whose random numbers are similar to the query's by "
        "chance.",
    ),
    wrong(
        "Above 96%: more features can only add information",
        "These columns add no information. Yet each of them counts as much in the distance as the "
        "bill length does.",
    ),
)

wrong_labels = Question(
    "A fifth of the training labels, chosen at random, are wrong. How often does 1-NN fail to "
    "predict the true class?",
    wrong(
        "Almost never, once there are enough training rows",
        "With more rows, the nearest row is closer to the query. But its label is still wrong one "
        "time in five.",
    ),
    right(
        "About one time in five",
        "It copies one label, and one label in five is wrong.",
    ),
    wrong(
        "About half the time: each wrong label also affects the rows around it",
        "A wrong label affects only the queries in that row's Voronoi cell. Together, those cells "
        "cover about a fifth of the plane.",
    ),
)

even_or_odd = Question(
    "You store the numbers 0 to 99, each labeled as even or odd. You test 1-NN by leave-one-out. "
    "What is its accuracy?",
    right(
        "0%, worse than tossing a coin",
        "When 42 is held out, its nearest rows are 41 and 43. The nearest rows always have the "
        "other class.",
    ),
    wrong(
        "About 50%, as for any pattern that it cannot learn",
        "Random guessing would get about 50%. But look at the two nearest neighbors of 42.",
    ),
    wrong(
        "100%, because the labels follow a rule with no noise",
        "kNN does not look for rules. It copies the class of the nearest numbers. Which numbers "
        "are nearest to 42?",
    ),
)


def box_side(share: float, m: int) -> float:
    return share ** (1 / m)


def raises_to_m(share: float, m: int) -> float:
    """Such a small box holds almost no rows. You need the length whose m-th power equals the
    share."""
    return share**m


def multiplies_by_m(share: float, m: int) -> float:
    """You multiplied by m. The share is the side to the power m, so take the m-th root."""
    return share * m


def stays_in_the_plane(share: float, m: int) -> float:
    """The square root is right for two features. With m of them, take the m-th root."""
    return share**0.5


def other_box(random: Random) -> dict[str, Any]:
    return {"share": int(random.integers(1, 10)) / 100, "m": int(random.integers(8, 41))}


wide_box = Calculation(
    box_side,
    prompt=(
        "The rows are spread evenly over {m} features, each from 0 to 1. How long must each side "
        "of a box be, to hold {share:.0%} of the rows? Give two decimals."
    ),
    given={"share": 0.01, "m": 20},
    vary=other_box,
    tolerance=0.0051,
    mistakes=[raises_to_m, multiplies_by_m, stays_in_the_plane],
    hints=[
        "Write the share as a fraction of 1. Which number, raised to the power m, gives it?",
        "The m-th root of a number is `number ** (1 / m)`.",
    ],
    takeaway="The box covers most of the range of every feature. So the nearest rows are not "
    "really near the query.",
)


def nearness(rows: Sequence[Row], query: Row) -> float:
    distances = [math.dist(row, query) for row in rows]
    return min(distances) / max(distances)


def upside_down(rows: Sequence[Row], query: Row) -> float:
    """You divided the largest distance by the smallest. Divide the smallest by the largest."""
    return 1 / nearness(rows, query)


def upside_down_with_numpy(rows: Sequence[Row], query: Row) -> float:
    """You divided the largest distance by the smallest. Divide the smallest by the largest."""
    return np.divide(1, nearness(rows, query))  # NumPy divides by 0 without an error.


def compares_squares(rows: Sequence[Row], query: Row) -> float:
    """You compared squared distances. Take the square roots first."""
    return nearness(rows, query) ** 2


def divides_by_the_mean(rows: Sequence[Row], query: Row) -> float:
    """You divided by the mean distance, as the histogram does. Here, divide by the largest."""
    distances = [math.dist(row, query) for row in rows]
    return min(distances) / float(np.mean(distances))


def takes_first_and_last(rows: Sequence[Row], query: Row) -> float:
    """You use the first row and the last, but the rows come in any order. Take `min` and `max`."""
    return math.dist(rows[0], query) / math.dist(rows[-1], query)


def rows_and_queries(random: Random) -> Iterator[tuple[list[Row], Row]]:
    yield [[7, 9], [4, 5]], [1, 1]
    yield [[1, 2], [4, 6], [2, 2]], [1, 2]  # a row at the query
    yield [[0.25, 0], [0, -0.5], [0.25, 0]], [0, 0]
    yield [[190, 3400], [210, 5600]], [180, 1200]
    for n, m in [(3, 2), (4, 1), (5, 3), (6, 6)]:
        rows = random.integers(-10, 20, (n, m))
        query = random.integers(-10, 20, m) + 0.5
        yield rows.tolist(), query.tolist()


concentration = Exercise(
    nearness,
    inputs=rows_and_queries,
    mistakes=[
        upside_down,
        upside_down_with_numpy,
        compares_squares,
        divides_by_the_mean,
        takes_first_and_last,
    ],
    hints=[
        "Make a list with the distance from the query to each row.",
        "`math.dist(row, query)` is one Euclidean distance. Divide the list's `min` by its `max`.",
    ],
)


def rescue_settings() -> dict[str, Any]:
    return {"feature_weights": "gain_ratio"}


def why_not_rescued(settings: dict[str, Any]) -> str | None:
    if not isinstance(settings, dict):
        return 'Give only the keywords, as a dictionary: `{"k": 25}` stands for `k=25`.'
    model = KNNClassifier(**settings)
    if not isinstance(model.feature_weights, str | None) or callable(model.metric):
        return (
            "With real data, nobody tells you which columns are noise. Choose settings that "
            "learn the weights from the data."
        )
    if model.metric not in ("mixed", "overlap", "mvdm") and model.scale is None:
        return (
            "That metric does not scale the columns, so their units decide, as in lesson 03. This "
            "noise runs only from 0 to 1, so it counts little. If it ran to 1,000, it would count "
            'far more than the flipper length. Keep the default metric, or add `"scale": '
            '"range"`.'
        )
    X, y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])
    accuracy = 1 - cross_validate(model, datasets.with_noise_columns(X, 50), y, cv=5).error.mean()
    return None if accuracy >= 0.85 else f"Those settings reach {accuracy:.1%}. The goal is 85%."


rescue = Challenge(
    rescue_settings,
    objection=why_not_rescued,
    hints=[
        "No value of k is enough. Weights on the neighbors do not help either, because they do "
        "not change which rows are nearest.",
        "Lesson 07 let the data decide how much each feature counts, with `feature_weights`.",
    ],
    takeaway=(
        "The learned weights make the noise count less, but they do not remove it. The two real "
        "columns alone gave 96%."
    ),
)


def recall(actual: Sequence[str], predicted: Sequence[str], c: str) -> float:
    guesses = [guess for real, guess in zip(actual, predicted, strict=True) if real == c]
    return guesses.count(c) / len(guesses)


def gives_precision(actual: Sequence[str], predicted: Sequence[str], c: str) -> float:
    """You divided by the number of rows that are predicted as c. That measure is called precision.
    Divide by the number of rows whose true class is c."""
    return recall(predicted, actual, c)


def gives_accuracy(actual: Sequence[str], predicted: Sequence[str], c: str) -> float:
    """That is the accuracy over all classes. Look only at the rows whose actual class is c."""
    return float(np.mean(np.equal(actual, predicted)))


def divides_by_all_rows(actual: Sequence[str], predicted: Sequence[str], c: str) -> float:
    """You count the right rows, but you divide by the number of all rows. Divide by the number of
    rows whose true class is c."""
    return recall(actual, predicted, c) * list(actual).count(c) / len(actual)


def counts_every_claim(actual: Sequence[str], predicted: Sequence[str], c: str) -> float:
    """You count every prediction of c, even the wrong ones. Count only the rows whose true class is
    also c."""
    return list(predicted).count(c) / list(actual).count(c)


def outcomes(random: Random) -> Iterator[tuple[list[str], list[str], str]]:
    yield ["A", "B", "B"], ["A", "A", "B"], "B"
    yield ["not sick", "sick", "not sick"], ["not sick", "sick", "sick"], "sick"
    yield ["not sick", "sick", "sick"], ["sick", "not sick", "sick"], "sick"
    for count in (4, 7, 12, 20):
        actual, predicted = random.choice(["A", "B", "C"], (2, count)).tolist()
        predicted[0] = actual[0]
        yield actual, predicted, actual[0]
    yield ["A", "A", "A", "B", "C"], ["A", "A", "B", "A", "C"], "B"


rare_class = Exercise(
    recall,
    inputs=outcomes,
    mistakes=[gives_precision, gives_accuracy, divides_by_all_rows, counts_every_claim],
    hints=[
        "Go through `zip(actual, predicted)`, and keep the pairs whose actual class is `c`.",
        "Count the kept pairs whose prediction is also `c`, and divide by how many you kept.",
    ],
    takeaway="In a confusion matrix, that is the cell on the diagonal divided by its row's total.",
)


def co2_months() -> tuple[pd.DataFrame, pd.Series]:
    """The months of 1985 to 1989, and whether each has more CO₂ than the month before."""
    dates, co2 = datasets.co2()
    directions = (co2.diff() > 0).map({True: "rising", False: "falling"})
    is_chosen = dates["year"].between(1985, 1990)
    return dates[is_chosen], directions[is_chosen].rename("direction")


def new_feature() -> pd.Series:
    dates, _ = co2_months()
    return dates["year"] % 1  # the time of year: 0 when a year begins, and 0.5 in its middle


def copies_the_classes(values: np.ndarray, directions: pd.Series) -> bool:
    """Whether the rising months all have one value, and the falling months all have another."""
    is_rising = (directions == "rising").to_numpy()
    rising_values = set(values[is_rising].flat)
    falling_values = set(values[~is_rising].flat)
    return len(rising_values) == len(falling_values) == 1 and rising_values != falling_values


def why_not_smooth(feature: Any) -> str | None:
    dates, directions = co2_months()
    values = np.asarray(feature)
    if values.shape[:1] != (len(dates),) or values.dtype.kind not in "biuf":
        return (
            f"Give {len(dates)} numbers, one for each month. "
            'For example, `dates["year"] - 1985` has the right form.'
        )
    if copies_the_classes(values, directions):
        return (
            "That feature is a copy of the classes, and you would not know the class of a new "
            'month. Compute the feature from `dates["year"]` alone.'
        )
    table = pd.DataFrame(values.astype(float))
    accuracy = 1 - cross_validate(KNNClassifier(15), table, directions, cv="loo").error.mean()
    if accuracy >= 0.8:
        return None
    return f"With that feature, 15-NN is {accuracy:.0%} accurate. The goal is 80%."


class FeatureChallenge(Challenge):
    """Its solution shows the line that computes the feature, and not the 60 numbers."""

    def solution(self) -> Markdown:
        return Markdown(
            '```python\nnew_feature = dates["year"] % 1\n```\n\n'
            "This is the time of year. It is 0 when a year begins, and 0.5 in its middle. Other "
            "answers may be right too."
        )


inventing = FeatureChallenge(
    new_feature,
    objection=why_not_smooth,
    hints=[
        "The CO₂ falls in the same season every year. So July 1985 should be near July 1988.",
        "The time of year is the part of the date after the decimal point. `a % 1` gives that "
        "part of a number.",
    ],
    takeaway="Each calendar month occurs only five times, so the vote of 15 also includes other "
    "months. It works because months at a similar time of year really have the same class.",
)

model_answer = ModelAnswer(
    "Non-parametric only means that the model grows with the data. kNN assumes that patients who "
    "are near each other have the same diagnosis, and it lets all 2,000 genes count equally.",
    "Most of the genes probably say nothing about the disease. The few useful genes are then a "
    "small part of the distance, and the distances concentrate.",
    "15 patients can never win a vote of 35, so the model calls everyone healthy. Its 95% is the "
    "majority baseline, and its recall of the disease is 0.",
    "Select or weight the genes in each round of cross-validation, or use a model that selects "
    "them itself. Try a lower threshold, and compare the recall as well as the accuracy.",
)
