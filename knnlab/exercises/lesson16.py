"""Lesson 16: how sure is it?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import cross_val_predict

from knnlab import datasets
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNClassifier

Shares = Sequence[float]
Classes = Sequence[str]
Pair = tuple[float, float]

five_of_five = Question(
    "All five neighbors of a new tumor are benign. How often is such a tumor malignant?",
    wrong(
        "Never: the vote gives malignant a share of 0",
        "A share of 0 only says that none of five rows was malignant. Five rows are a small "
        "sample, and a small sample often misses a class that is there.",
    ),
    wrong(
        "About 1 time in 1,000: five rows would all have to mislead",
        "The five rows need not mislead. Most tumors near them really are benign. It is enough "
        "that the query is one of the exceptions.",
    ),
    right(
        "About 1 time in 16",
        "239 of these tumors get five benign votes, and 15 of them are malignant. You will find "
        "them in the picture.",
    ),
    wrong(
        "About 1 time in 3, as among all the tumors",
        "That would be true if the neighbors told you nothing. They tell you a great deal.",
    ),
)

far_away = Question(
    "A malignant tumor has a radius of 19, but someone types 1.9. No stored radius is nearly that "
    "small. What does the vote of five neighbors say?",
    wrong(
        "It is split, since the model knows nothing about such tumors",
        "A vote is split where the classes are mixed. Far outside the data, the five nearest rows "
        "all lie on one edge of it, and usually agree.",
    ),
    right(
        "Five of five for benign",
        "The five nearest rows all have a small radius, and are benign. The vote ignores "
        "how far away they are.",
    ),
    wrong(
        "Nothing, since no row is near enough to vote",
        "There are always five nearest rows, however far away they are.",
    ),
)


def recall_and_precision(shares: Shares, truth: Classes, threshold: float) -> Pair:
    alarms = [c for share, c in zip(shares, truth, strict=True) if share >= threshold]
    found = alarms.count("malignant")
    return found / truth.count("malignant"), found / len(alarms)


def swaps_them(shares: Shares, truth: Classes, threshold: float) -> Pair:
    """You have them in the other order. Recall divides by the malignant tumors, and precision
    divides by the alarms."""
    return recall_and_precision(shares, truth, threshold)[::-1]


def needs_more_than_the_threshold(shares: Shares, truth: Classes, threshold: float) -> Pair:
    """You left out the tumors whose share equals the threshold. They raise an alarm too."""
    return recall_and_precision(shares, truth, threshold + 0.01)


def gives_the_accuracy(shares: Shares, truth: Classes, threshold: float) -> Pair:
    """The recall is right. Your second number is the accuracy, over all the tumors. Precision
    looks only at the tumors with an alarm."""
    is_right = (np.array(shares) >= threshold) == (np.array(truth) == "malignant")
    return recall_and_precision(shares, truth, threshold)[0], float(is_right.mean())


def counts_the_false_alarms(shares: Shares, truth: Classes, threshold: float) -> Pair:
    """The recall is right. Your second number is the share of the alarms that are false.
    Precision is the share that are right."""
    recall, precision = recall_and_precision(shares, truth, threshold)
    return recall, 1 - precision


def describe_tumors(shares: Shares, truth: Classes, threshold: float) -> str:
    return (
        f"| Share for malignant | {' | '.join(map(str, shares))} |\n"
        f"|{'---|' * (len(shares) + 1)}\n"
        f"| Truly malignant? | {' | '.join('yes' if c == 'malignant' else 'no' for c in truth)} |"
        f"\n\nWhat are the recall and the precision for these tumors, at a threshold of "
        f"{threshold}? Give shares from 0 to 1, such as `3 / 7` or `0.43`."
    )


def other_tumors(random: Random) -> dict[str, Any]:
    shares = np.sort([*random.integers(0, 6, 9), 5]) / 5
    truth = np.where(random.random(10) < 0.2 + 0.8 * shares, "malignant", "benign")
    threshold = float(random.choice([0.2, 0.4, 0.6, 0.8]))
    return {"shares": shares.tolist(), "truth": truth.tolist(), "threshold": threshold}


ten_tumors = Calculation(
    recall_and_precision,
    prompt=describe_tumors,
    given={
        "shares": [0.0, 0.0, 0.2, 0.2, 0.4, 0.4, 0.6, 0.8, 0.8, 1.0],
        "truth": ["malignant" if mark == "m" else "benign" for mark in "bbbmbmmbmm"],
        "threshold": 0.4,
    },
    vary=other_tumors,
    tolerance=0.0051,
    mistakes=[
        swaps_them,
        needs_more_than_the_threshold,
        gives_the_accuracy,
        counts_the_false_alarms,
    ],
    hints=[
        "Count three things: the malignant tumors, the alarms, and the malignant tumors that have "
        "an alarm.",
        "The third count goes on top of both fractions. Divide it by the first count for the "
        "recall, and by the second for the precision.",
    ],
)


def alarm_setting() -> tuple[int, float]:
    return 10, 0.3


def keeps_the_majority_vote() -> tuple[int, float]:
    """That is the ordinary majority vote, which finds only 77% of the malignant tumors. To find
    more of them, lower the threshold."""
    return 5, 0.5


def why_not_good_enough(setting: tuple[int, float]) -> str | None:
    if np.shape(setting) != (2,) or setting[0] not in range(1, 101) or not 0 <= setting[1] <= 1:
        return "Give k first and then a threshold from 0 to 1, as in `(5, 0.5)`."
    k, threshold = setting
    X, y = datasets.tumors()
    model = KNNClassifier(int(k), metric="euclidean")
    shares = cross_val_predict(model, X, y, cv=10, method="predict_proba")[:, 1]
    recall, precision = recall_and_precision(shares, y.tolist(), threshold)
    if recall >= 0.9 and precision >= 0.75:
        return None
    advice = "Lower the threshold" if recall < 0.9 else "Raise the threshold"
    return (
        f"There the recall is {recall:.1%} and the precision is {precision:.1%}. {advice}. If no "
        "threshold works, try another k."
    )


screening = Challenge(
    alarm_setting,
    objection=why_not_good_enough,
    mistakes=[keeps_the_majority_vote],
    hints=[
        "Lower the threshold until the recall just reaches 90%. Then read the precision.",
        "With k = 5 there are only six different shares, and none of the steps fits. A larger k "
        "gives smaller steps.",
    ],
    takeaway="You chose this setting on these rows, so confirm it on new rows before you use it.",
)


def conformal_cutoff(true_shares: Shares, alpha: float) -> float:
    r = int(alpha * (len(true_shares) + 1))
    return sorted(true_shares)[r - 1]


def counts_from_zero(true_shares: Shares, alpha: float) -> float:
    """You took the share one rank too high. Positions start at 0, so the r-th smallest share
    is at position `r - 1`."""
    return sorted(true_shares)[int(alpha * (len(true_shares) + 1))]


def forgets_the_query(true_shares: Shares, alpha: float) -> float:
    """You multiplied by n. The query takes one of the ranks too, so multiply by n + 1."""
    return sorted(true_shares)[int(alpha * len(true_shares)) - 1]


def does_not_sort(true_shares: Shares, alpha: float) -> float:
    """The position is right, but the shares come in any order. Sort them first."""
    return true_shares[int(alpha * (len(true_shares) + 1)) - 1]


def counts_from_the_top(true_shares: Shares, alpha: float) -> float:
    """You took the r-th largest share. The cutoff is the r-th smallest."""
    return -conformal_cutoff([-share for share in true_shares], alpha)


def rounds_to_the_nearest(true_shares: Shares, alpha: float) -> float:
    """You rounded r to the nearest whole number. Rounding up would allow too many misses, so
    always round down, with `int`."""
    return sorted(true_shares)[round(alpha * (len(true_shares) + 1)) - 1]


def takes_a_quantile(true_shares: Shares, alpha: float) -> float:
    """`np.quantile` gives a value between two shares, which can be too high for the promise.
    Take the r-th smallest share itself."""
    return float(np.quantile(true_shares, alpha))


def drops_repeated_shares(true_shares: Shares, alpha: float) -> float:
    """You count equal shares only once. Every calibration row has a rank of its own, so sort the
    shares without `set` or `np.unique`."""
    r = int(alpha * (len(true_shares) + 1))
    return sorted(set(true_shares))[r - 1]


def counts_only_different_shares(true_shares: Shares, alpha: float) -> float:
    """You removed the repeated shares. Every calibration row counts, both for n and for the
    ranks, so do not use `set` or `np.unique`."""
    return conformal_cutoff(list(set(true_shares)), alpha)


def calibration_shares(random: Random) -> Iterator[tuple[list[float], float]]:
    yield [0.9, 0.3, 0.6], 0.25
    yield [0.6, 0.2, 0.2], 0.5
    yield [1.0, 0.0, 0.4], 0.25
    yield [0.8, 0.2, 1.0, 1.0, 0.0, 1.0, 0.8], 0.25
    for count, alpha in [(4, 0.2), (7, 0.25), (10, 0.25), (19, 0.1), (27, 0.1), (39, 0.05)]:
        yield (random.permutation(101)[:count] / 100).tolist(), alpha
    for count in (11, 15, 23):
        votes = random.integers(0, 6, count)  # Five neighbors give only six different shares.
        yield (votes / 5).tolist(), 0.25


cutting = Exercise(
    conformal_cutoff,
    inputs=calibration_shares,
    mistakes=[
        counts_from_zero,
        forgets_the_query,
        does_not_sort,
        counts_from_the_top,
        rounds_to_the_nearest,
        takes_a_quantile,
        drops_repeated_shares,
        counts_only_different_shares,
    ],
    hints=[
        "Work out r from `alpha` and `len(true_shares)`. `int(2.8)` rounds down, to 2.",
        "`sorted(true_shares)` puts the smallest share at position 0. Where is the r-th smallest?",
    ],
)


def prediction_set(shares: Mapping[str, float], cutoff: float) -> set[str]:
    return {name for name, share in shares.items() if share >= cutoff}


def drops_equal_shares(shares: Mapping[str, float], cutoff: float) -> set[str]:
    """You left out a class whose share equals the cutoff. Vote shares are often equal, and the
    promise holds only if you keep them. Use `>=`."""
    return {name for name, share in shares.items() if share > cutoff}


def keeps_only_the_winner(shares: Mapping[str, float], cutoff: float) -> set[str]:
    """You return only the class with the most votes. Keep every class that reaches the cutoff."""
    return {max(shares, key=shares.__getitem__)}


def keeps_the_low_shares(shares: Mapping[str, float], cutoff: float) -> set[str]:
    """You kept the classes with few votes. Keep those at the cutoff or above it."""
    return {name for name, share in shares.items() if share <= cutoff}


def returns_the_shares(shares: Mapping[str, float], cutoff: float) -> list[float]:
    """Those are the right shares. Return the names of their classes instead."""
    return [share for share in shares.values() if share >= cutoff]


def never_answers_nothing(shares: Mapping[str, float], cutoff: float) -> set[str]:
    """When no class reaches the cutoff, you return the class with the most votes. The answer
    should then be empty."""
    return prediction_set(shares, cutoff) or keeps_only_the_winner(shares, cutoff)


def drops_classes_without_votes(shares: Mapping[str, float], cutoff: float) -> set[str]:
    """You left out a class that has no votes. When the cutoff is 0, a share of 0 reaches it."""
    return {name for name in prediction_set(shares, cutoff) if shares[name] > 0}


def votes_and_cutoffs(random: Random) -> Iterator[tuple[dict[str, float], float]]:
    yield from (({"A": 0.7, "B": 0.3}, cutoff) for cutoff in (0.2, 0.3, 0.5, 0.8))
    yield {"benign": 0.0, "malignant": 1.0}, 0.0
    yield {"benign": 0.0, "malignant": 1.0}, 1.0
    yield {"A": 0.3, "B": 0.1, "C": 0.3, "D": 0.3}, 0.25
    yield {"A": 0.76, "B": 0.24}, 0.245
    for _ in range(5):
        shares = (random.multinomial(20, [0.5, 0.3, 0.2]) / 20).tolist()
        yield dict(zip("ABC", shares, strict=True)), float(random.choice(shares))


collecting = Exercise(
    prediction_set,
    inputs=votes_and_cutoffs,
    mistakes=[
        drops_equal_shares,
        keeps_only_the_winner,
        keeps_the_low_shares,
        returns_the_shares,
        never_answers_nothing,
        drops_classes_without_votes,
    ],
    hints=[
        "Look at each class in turn, and compare its share with the cutoff.",
        "`for name, share in shares.items()` gives each class together with its share.",
    ],
)

model_answer = ModelAnswer(
    "Five votes are a small sample. Where one mushroom in five is poisonous, all five neighbors "
    "are still edible about a third of the time.",
    "Check the calibration on held-out rows: among the mushrooms with five edible votes, count "
    "how many are poisonous.",
    "Missing a poisonous mushroom costs far more than a false alarm. So use more neighbors and a "
    "very low threshold for poisonous, and accept a low precision.",
    "A mushroom from another country may be far from every stored row. Its vote means little, and "
    "a conformal promise does not cover it. Check the distance to the neighbors, and give no "
    "answer when it is unusually large.",
)
