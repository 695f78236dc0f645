"""Lesson 15: why it works."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from knnlab import datasets
from knnlab.cv import cross_validate
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.explorers.resampling import error_parts
from knnlab.predictors import KNNClassifier

Numbers = Sequence[float]
Pair = tuple[float, float]
SIZES = (30, 300, 3000)
MEASUREMENTS = ["bill length (mm)", "bill depth (mm)", "flipper length (mm)", "body mass (g)"]

endless_rows = Question(
    "You store more and more penguins, without limit. What happens to the error of 1-NN?",
    wrong(
        "It falls to zero, since every query gets a neighbor just like it",
        "The neighbor will have just the same bill. But two birds with the same bill can differ "
        "in sex, so the neighbor can still give the wrong answer.",
    ),
    wrong(
        "It falls to the lowest error that any method can reach",
        "Some errors cannot be avoided, that is true. But 1-NN adds errors of its own, because "
        "the one bird that it copies can be an exception.",
    ),
    right(
        "It stops falling while other methods can still do better",
        "1-NN asks one bird, however many are stored, and that bird can be an exception. More "
        "rows do not make such exceptions any rarer.",
    ),
    wrong(
        "It rises, since the model has more and more to memorize",
        "More rows bring the nearest neighbor closer, and that helps. The question is where the "
        "help ends.",
    ),
)

growing_k = Question(
    "The number of stored rows, n, keeps growing. Which k brings the error down to the Bayes "
    "error in the end?",
    wrong(
        "k = 3, whatever n is",
        "The three neighbors come very near, but three votes can still be unlucky. The error "
        "stops falling before it reaches the Bayes error.",
    ),
    right(
        "k = √n, the square root of n",
        "The number of votes grows without limit, and they are an ever smaller share of the rows.",
    ),
    wrong(
        "k = n / 10, a tenth of the rows",
        "That gives many votes. But a tenth of the rows always covers a large region, so the "
        "neighbors never come any nearer.",
    ),
)


def split_error(predictions: Numbers, truth: float) -> Pair:
    mean = sum(predictions) / len(predictions)
    variance = sum((each - mean) ** 2 for each in predictions) / len(predictions)
    return (mean - truth) ** 2, variance


def leaves_the_bias_unsquared(predictions: Numbers, truth: float) -> Pair:
    """The variance is right. Your first number is the bias itself, so square it."""
    return float(np.mean(predictions)) - truth, float(np.var(predictions))


def spreads_around_the_truth(predictions: Numbers, truth: float) -> Pair:
    """You measured the spread around the truth. The variance is the spread around the mean
    prediction, and does not use the truth at all."""
    bias, variance = split_error(predictions, truth)
    return bias, bias + variance


def squares_before_the_mean(predictions: Numbers, truth: float) -> Pair:
    """For the bias, you squared each miss and then took the mean. Take the mean prediction
    first, so that misses in opposite directions cancel."""
    bias, variance = split_error(predictions, truth)
    return bias + variance, variance


def divides_by_one_less(predictions: Numbers, truth: float) -> Pair:
    """You divided by one less than the number of predictions, as pandas and the `statistics`
    module do. Divide by the number itself here, so that the parts add up exactly."""
    return split_error(predictions, truth)[0], float(np.var(predictions, ddof=1))


def adds_the_squares(predictions: Numbers, truth: float) -> Pair:
    """For the variance, you added the squares. Now divide by how many there are."""
    bias, variance = split_error(predictions, truth)
    return bias, variance * len(predictions)


def takes_the_root(predictions: Numbers, truth: float) -> Pair:
    """Your second number is the standard deviation. The variance is its square."""
    return split_error(predictions, truth)[0], float(np.std(predictions))


def swaps_the_parts(predictions: Numbers, truth: float) -> Pair:
    """Both numbers are right. Return the squared bias first, and the variance second."""
    return split_error(predictions, truth)[::-1]


def rounds_the_mean_down(predictions: Numbers, truth: float) -> Pair:
    """Your mean is rounded down to a whole number. Divide with `/`, and not with `//`."""
    mean = sum(predictions) // len(predictions)
    variance = np.mean([(each - mean) ** 2 for each in predictions])
    return (mean - truth) ** 2, float(variance)


def repeated_predictions(random: Random) -> Iterator[tuple[list[float], float]]:
    yield [1, 5], 6
    yield [4, 4], 4
    yield [-3.5, 0.5, 0.5, 0], -2
    for count in (3, 4, 5, 8):
        predictions = random.integers(-10, 30, count) / 2
        yield predictions.tolist(), int(random.integers(-5, 15))


splitting = Exercise(
    split_error,
    inputs=repeated_predictions,
    mistakes=[
        leaves_the_bias_unsquared,
        spreads_around_the_truth,
        squares_before_the_mean,
        divides_by_one_less,
        adds_the_squares,
        takes_the_root,
        swaps_the_parts,
        rounds_the_mean_down,
    ],
    hints=[
        "Work out the mean of the predictions first. Both parts need it.",
        "The squared bias is `(mean - truth) ** 2`. The variance is the mean of "
        "`(each - mean) ** 2` over all the predictions.",
    ],
)


def best_ks() -> list[int]:
    return [3, 15, 70]


def puts_the_largest_first() -> list[int]:
    """Those are good values, in the wrong order. Start with the k for n = 30."""
    return best_ks()[::-1]


def keeps_the_share() -> list[int]:
    """3 is right for 30 rows. But ten times the rows do not call for ten times the k. Move the
    slider for n, and look for the lowest point again."""
    return [3, 30, 300]


def why_not_the_best(ks: Sequence[int]) -> str | None:
    if np.shape(ks) != (3,):
        return "Give a list of three values of k, as in `[1, 1, 1]`."
    for n, k in zip(SIZES, ks, strict=True):
        errors = error_parts(n).sum(axis=1).round(3)
        if k not in errors.index:
            return f"For n = {n}, choose one of the slider's values: {errors.index.tolist()}."
        if errors[k] > errors.min() + 0.0015:
            cause = "variance" if k < errors.idxmin() else "bias"
            return f"At n = {n}, k = {k} has an error of {errors[k]:.3f}. It has too much {cause}."
    return None


balancing = Challenge(
    best_ks,
    objection=why_not_the_best,
    mistakes=[puts_the_largest_first, keeps_the_share],
    hints=[
        "Set n first. Then move k until the black dot is at the lowest point of the right panel.",
        "Where the bottom is flat, read the error in the line under the picture.",
    ],
    takeaway="With 100 times the rows, the best k is larger, but it is a smaller share of them.",
)


def two_errors(shares: Numbers, chances: Numbers) -> Pair:
    bayes, one_nn = 0.0, 0.0
    for share, p in zip(shares, chances, strict=True):
        bayes += share * min(p, 1 - p)
        one_nn += share * 2 * p * (1 - p)
    return bayes, one_nn


def counts_one_way_to_differ(shares: Numbers, chances: Numbers) -> Pair:
    """The Bayes error is right. For 1-NN, the two coins can differ in two ways: a male query
    with a female neighbor, and a female query with a male neighbor."""
    bayes, one_nn = two_errors(shares, chances)
    return bayes, one_nn / 2


def ignores_the_shares(shares: Numbers, chances: Numbers) -> Pair:
    """You took the plain mean of the groups. A larger group gets more queries, so multiply each
    group's error by its share of the birds, and add."""
    return two_errors([1 / len(shares)] * len(shares), chances)


def gives_the_bound(shares: Numbers, chances: Numbers) -> Pair:
    """The Bayes error is right. But you put that total into 2p(1 − p). Use the formula in each
    group, with the group's own p, and combine the groups afterward."""
    bayes = two_errors(shares, chances)[0]
    return bayes, 2 * bayes * (1 - bayes)


def doubles_the_bayes_error(shares: Numbers, chances: Numbers) -> Pair:
    """The Bayes error is right. Twice that is only an upper limit for 1-NN. Work out 2p(1 − p)
    for each group."""
    bayes = two_errors(shares, chances)[0]
    return bayes, 2 * bayes


def always_answers_female(shares: Numbers, chances: Numbers) -> Pair:
    """The error of 1-NN is right. For the Bayes error you used p in every group. Where most
    birds are male, the best answer is male, and it is wrong with the chance 1 − p."""
    return float(np.dot(shares, chances)), two_errors(shares, chances)[1]


def describe_groups(shares: Numbers, chances: Numbers) -> str:
    rows = zip(("Small", "Medium", "Large"), shares, chances, strict=True)
    return (
        "These made-up penguins have only three sizes of bill.\n\n"
        "| Bill | Share of the birds | Chance $p$ of a male |\n|---|---|---|\n"
        + "".join(f"| {size} | {share} | {p} |\n" for size, share, p in rows)
        + "\nWhat is the Bayes error, and what is the error of 1-NN with unlimited rows? "
        "Give both as shares from 0 to 1, with three decimals."
    )


def other_groups(random: Random) -> dict[str, Any]:
    shares = random.permutation(random.choice([[2, 3, 5], [1, 3, 6], [1, 4, 5]]))
    chances = random.integers([0, 3, 7], [3, 7, 10])
    return {"shares": (shares / 10).tolist(), "chances": (chances / 10).tolist()}


three_groups = Calculation(
    two_errors,
    prompt=describe_groups,
    given={"shares": [0.5, 0.2, 0.3], "chances": [0.1, 0.5, 0.8]},
    vary=other_groups,
    tolerance=0.00051,
    mistakes=[
        counts_one_way_to_differ,
        ignores_the_shares,
        gives_the_bound,
        doubles_the_bayes_error,
        always_answers_female,
    ],
    hints=[
        "Treat each size of bill as one place. Work out min(p, 1 − p) and 2p(1 − p) for it.",
        "Multiply each group's error by the group's share of the birds. Then add the three.",
    ],
    takeaway="The second number is larger than the first, but less than twice as large.",
)


def bayes_range(columns: list[str]) -> Pair:
    birds = datasets.penguin_table().dropna()
    folds = cross_validate(KNNClassifier(k=1), birds[columns], birds["sex"], cv="loo")
    error = folds["error"].mean()
    return error / 2, error


def does_not_scale(columns: list[str]) -> Pair:
    """With `metric="euclidean"`, the columns are not scaled, so the one with the largest numbers
    decides. Leave `metric` out, and the columns are scaled for you."""
    birds, unscaled = datasets.penguin_table().dropna(), KNNClassifier(k=1, metric="euclidean")
    error = cross_validate(unscaled, birds[columns], birds["sex"], cv="loo")["error"].mean()
    return error / 2, error


def doubles_it(columns: list[str]) -> Pair:
    """You doubled the error of 1-NN. But no method is better than the Bayes error, so the Bayes
    error is the smaller of the two. Divide by 2 instead."""
    low, high = bayes_range(columns)
    return high, 4 * low


def uses_the_training_error(columns: list[str]) -> Pair:
    """A stored bird is its own nearest neighbor, so the training error says nothing. Use
    `cross_validate` with `cv="loo"`."""
    return 0, 0


def uses_the_accuracy(columns: list[str]) -> Pair:
    """You started from the accuracy. The bound is about the error, which is 1 minus that."""
    accuracy = 1 - bayes_range(columns)[1]
    return accuracy / 2, accuracy


def keeps_the_bill_alone(columns: list[str]) -> Pair:
    """That is the range for the two bill columns. Use the columns that the question names."""
    return bayes_range(MEASUREMENTS[:2])


def other_columns(random: Random) -> dict[str, Any]:
    chosen = np.sort(random.permutation(len(MEASUREMENTS))[: random.integers(3, 5)])
    return {"columns": [MEASUREMENTS[position] for position in chosen]}


more_columns = Calculation(
    bayes_range,
    prompt=(
        "Predict the sex of `birds` from the columns `{columns}`, with `KNNClassifier(k=1)`. "
        "According to its leave-one-out error, between which two values is the Bayes error? "
        "Give shares from 0 to 1 with three decimals, the smaller one first."
    ),
    given={"columns": ["bill length (mm)", "bill depth (mm)", "body mass (g)"]},
    vary=other_columns,
    tolerance=0.0011,
    mistakes=[
        doubles_it,
        does_not_scale,
        uses_the_training_error,
        uses_the_accuracy,
        keeps_the_bill_alone,
    ],
    hints=[
        "Copy the `cross_validate` line from above. Give it `birds[[...]]` with the names of the "
        "columns, and only `k=[1]`.",
        'The error is the mean of the column `"error"`. The range runs from half of it to all '
        "of it.",
    ],
    takeaway="A new feature can lower the Bayes error. New rows never can.",
)

model_answer = ModelAnswer(
    "More rows do not change the Bayes error. Messages with the same features can still differ "
    "in class, and no method avoids those errors.",
    "With so many rows, 1-NN is probably near its limit, which is at most twice the Bayes error. "
    "So the Bayes error is about 6% or more, and 1% is out of reach with these features.",
    "A larger $k$ lowers the variance, and may bring the error some way from 12% toward 6%. "
    "Choose it by cross-validation.",
    "To go lower, the team needs features that tell the classes apart better, or more accurate "
    "labels.",
)
