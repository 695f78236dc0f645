"""Lesson 06: choosing k."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from knnlab import datasets
from knnlab.cv import cross_validate
from knnlab.exercises.checker import Calculation, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNClassifier

Split = tuple[list[int], list[int]]  # training positions, validation positions

no_mistakes = Question(
    "At k = 1 the model gets every training bird right. What does that say about new birds?",
    wrong(
        "It will get nearly all of them right as well",
        "The training error would also be 0 if you chose each bird's class by tossing a coin. So "
        "it cannot show that.",
    ),
    right(
        "Nothing: this happens with good features and with useless ones",
        "Each training bird is its own nearest neighbor, so the model only repeats the stored "
        "answer.",
    ),
    wrong(
        "No other k can do better on them",
        "No other k can do better on the training birds. New birds are not stored, and cannot "
        "vote for themselves.",
    ),
    wrong(
        "It has only memorized the birds, so it will be no better than guessing",
        "It has memorized them, but a new bird can still be similar to its neighbor. The model "
        "may do well or badly on new birds.",
    ),
)

best_score = Question(
    "You cross-validate 25 values of k. The best has an error of 10%. On average, what error "
    "should you expect from that k on new rows?",
    wrong(
        "10%, since no row was predicted by a model that stored it",
        "That would be true for a k that you chose in advance. But you also used these rows to "
        "choose the best k.",
    ),
    wrong(
        "Less than 10%, since the final model stores all the rows",
        "The extra rows do help a little. But a stronger effect raises the error. How was this k "
        "chosen?",
    ),
    right(
        "More than 10%, since the best k got its low error partly by chance",
        "Every CV error is a little too high or too low by chance. The lowest of 25 is usually "
        "one that is too low.",
    ),
)


def baseline_error(training: Sequence[str], new: Sequence[str]) -> float:
    guess = Counter(training).most_common(1)[0][0]
    return sum(actual != guess for actual in new) / len(new)


def gives_the_accuracy(training: Sequence[str], new: Sequence[str]) -> float:
    """That is the fraction of right answers. The error is the fraction of wrong ones."""
    return 1 - baseline_error(training, new)


def peeks_at_the_answers(training: Sequence[str], new: Sequence[str]) -> float:
    """You predict the most common class of `new`. Take it from `training` instead."""
    return baseline_error(new, new)


def scores_the_training_rows(training: Sequence[str], new: Sequence[str]) -> float:
    """That is the error on the training rows. Count the mistakes in `new` instead."""
    return baseline_error(training, training)


def counts_the_mistakes(training: Sequence[str], new: Sequence[str]) -> float:
    """That is the number of mistakes. Divide it by the number of new rows."""
    return baseline_error(training, new) * len(new)


def gives_a_percentage(training: Sequence[str], new: Sequence[str]) -> float:
    """That is the error in percent. Return it as a number from 0 to 1."""
    return 100 * baseline_error(training, new)


def guesses_the_pair(training: Sequence[str], new: Sequence[str]) -> float:
    """Your prediction never matches any class.

    `most_common(1)` returns a list with one (class, count) pair, so the class is
    `most_common(1)[0][0]`.
    """
    return 1.0


def goes_by_the_alphabet(training: Sequence[str], new: Sequence[str]) -> float:
    """`max` compares the names of the classes, not their counts. Use `most_common`."""
    return baseline_error([max(training)], new)


def divides_by_the_training_rows(training: Sequence[str], new: Sequence[str]) -> float:
    """You divide by the number of training rows. Divide by the number of new rows."""
    return counts_the_mistakes(training, new) / len(training)


def needs_a_right_guess(training: Sequence[str], new: Sequence[str]) -> float:
    """This works except when the predicted class does not occur in `new`. Then the error is 1."""
    guess = Counter(training).most_common(1)[0][0]
    counts = dict(Counter(new))
    return 1 - counts[guess] / len(new)


def class_lists(random: Random) -> Iterator[tuple[list[str], list[str]]]:
    yield ["A", "B", "B"], ["A", "A", "B"]
    yield ["Adelie"], ["Adelie", "Adelie"]
    yield ["Gentoo", "Adelie", "Adelie"], ["Gentoo", "Chinstrap"]
    for count in (4, 5, 7, 10, 12):
        most, second, third = random.permutation(["A", "B", "C"]).tolist()
        training = random.permutation([most] * 4 + [second] * 3 + [third] * 2)
        yield training.tolist(), random.choice(["A", "B", "C"], count).tolist()


guessing = Exercise(
    baseline_error,
    inputs=class_lists,
    mistakes=[
        gives_the_accuracy,
        peeks_at_the_answers,
        scores_the_training_rows,
        counts_the_mistakes,
        gives_a_percentage,
        guesses_the_pair,
        goes_by_the_alphabet,
        divides_by_the_training_rows,
        needs_a_right_guess,
    ],
    hints=[
        "Find the most common class in `training`. Then count the entries of `new` that differ.",
        "`Counter(training).most_common(1)` is a list of one pair: the class and its count.",
    ],
    takeaway="If a model's error is not lower than this, the features have not helped it.",
)


def loo_errors(bills: list[int], sexes: list[str]) -> list[float]:
    errors = []
    for k in (1, 3):
        mistakes = 0
        for bill, sex in zip(bills, sexes, strict=True):
            gaps = [(abs(b - bill), s) for b, s in zip(bills, sexes, strict=True) if b != bill]
            votes = Counter(s for _, s in sorted(gaps)[:k])
            mistakes += votes.most_common(1)[0][0] != sex
        errors.append(mistakes / len(bills))
    return errors


def leaves_none_out(bills: list[int], sexes: list[str]) -> list[float]:
    """You let each bird vote for itself, which gives the training error.

    Only the other five birds may vote.
    """
    X = [[bill] for bill in bills]
    return [1 - KNNClassifier(k).fit(X, sexes).score(X, sexes) for k in (1, 3)]


def gives_the_accuracies(bills: list[int], sexes: list[str]) -> list[float]:
    """Those are the fractions of right answers. The error is the fraction of wrong ones."""
    return [1 - error for error in loo_errors(bills, sexes)]


def gives_the_counts(bills: list[int], sexes: list[str]) -> list[float]:
    """Those are the numbers of mistakes. Divide each by the number of birds."""
    return [error * len(bills) for error in loo_errors(bills, sexes)]


def describe_birds(bills: list[int], sexes: list[str]) -> str:
    return (
        f"| Bill (mm) | {' | '.join(map(str, bills))} |\n{'|---' * (len(bills) + 1)}|\n"
        f"| Sex | {' | '.join(sexes)} |\n\n"
        "At $k = 1$ and at $k = 3$, what is the leave-one-out error of these birds? "
        "Give numbers from 0 to 1, such as `1 / 5` or `0.2`. If you round, keep two decimals."
    )


def other_birds(random: Random) -> dict[str, Any]:
    # No two pairs of these marks are the same distance apart, so no neighbors tie.
    marks = [[0, 1, 4, 10, 12, 17], [0, 1, 4, 10, 15, 17], [0, 1, 8, 11, 13, 17]]
    bills = random.integers(35, 40) + random.choice(marks)
    sexes = ["female", *random.choice(["female", "male"], 4).tolist(), "male"]
    return {"bills": bills.tolist(), "sexes": sexes}


leaving_out = Calculation(
    loo_errors,
    prompt=describe_birds,
    given={
        "bills": [36, 37, 40, 46, 48, 53],
        "sexes": ["female", "female", "male", "male", "male", "male"],
    },
    vary=other_birds,
    tolerance=0.0101,
    mistakes=[leaves_none_out, gives_the_accuracies, gives_the_counts],
    hints=[
        "Cover one bird with your finger. List the three nearest of the other five, in order.",
        "At k = 1, the nearest bird decides. At k = 3, the majority of the three decides. Do that "
        "for all six birds, count the wrong answers, and divide by 6.",
    ],
)


def splits(n: int, count: int) -> list[Split]:
    pairs = []
    for fold in range(count):
        training = [row for row in range(n) if row % count != fold]
        validation = [row for row in range(n) if row % count == fold]
        pairs.append((training, validation))
    return pairs


def are_fair_splits(pairs: Any, n: int, count: int) -> bool:
    pairs = [(list(training), list(validation)) for training, validation in pairs]
    rows = list(range(n))
    folds = [validation for _, validation in pairs]
    return (
        len(folds) == count
        and max(map(len, folds)) - min(map(len, folds)) <= 1
        and sorted(row for fold in folds for row in fold) == rows
        and all(sorted([*training, *validation]) == rows for training, validation in pairs)
    )


def gives_only_the_folds(n: int, count: int) -> list[list[int]]:
    """Those are the folds. Pair each with its training rows, which are all the others."""
    return [validation for _, validation in splits(n, count)]


def trains_on_everything(n: int, count: int) -> list[Split]:
    """Your training rows include the validation rows, so each row would be its own neighbor."""
    return [(list(range(n)), validation) for _, validation in splits(n, count)]


def swaps_the_sides(n: int, count: int) -> list[Split]:
    """The two parts of each pair are swapped. The training positions come first."""
    return [(validation, training) for training, validation in splits(n, count)]


def drops_the_remainder(n: int, count: int) -> list[Split]:
    """When `n` is not a multiple of `count`, your last few rows are never validation rows."""
    size = n // count
    folds = [list(range(fold * size, (fold + 1) * size)) for fold in range(count)]
    return [([row for row in range(n) if row not in fold], fold) for fold in folds]


def overfills_the_last_fold(n: int, count: int) -> list[Split]:
    """Your last fold gets all the rows that are left over. Give them to different folds, so that
    the sizes differ by at most one."""
    pairs = drops_the_remainder(n, count)
    start = (count - 1) * (n // count)
    pairs[-1] = list(range(start)), list(range(start, n))
    return pairs


def sizes(random: Random) -> Iterator[tuple[int, int]]:
    yield from [(3, 3), (4, 2), (5, 3), (8, 5), (7, 2), (9, 4)]
    for _ in range(5):
        yield int(random.integers(10, 30)), int(random.integers(2, 11))


dealing = Exercise(
    splits,
    inputs=sizes,
    accepts=are_fair_splits,
    mistakes=[
        trains_on_everything,
        swaps_the_sides,
        drops_the_remainder,
        gives_only_the_folds,
        overfills_the_last_fold,
    ],
    hints=[
        "Put row 0 in fold 0, row 1 in fold 1, and so on. After the last fold, start again with "
        "fold 0.",
        "Row `row` goes into fold `row % count`. For each fold, make one list of the rows that "
        "are in it, and one list of all the other rows.",
    ],
    takeaway="With `count` equal to `n`, the same function gives leave-one-out.",
)


def word_errors(ks: list[int]) -> list[float]:
    words, sounds = datasets.letter_c()
    results = cross_validate(KNNClassifier(metric="overlap"), words, sounds, cv=5, k=ks)
    return list(results.groupby("k")["error"].mean())


def keeps_ten_folds(ks: list[int]) -> list[float]:
    """Those are the errors with ten folds, the default. Pass `cv=5`."""
    results = cross_validate(KNNClassifier(metric="overlap"), *datasets.letter_c(), k=ks)
    return list(results.groupby("k")["error"].mean())


def takes_the_best_fold(ks: list[int]) -> list[float]:
    """You took the lowest error among the folds for each k. Take the mean of all five."""
    results = cross_validate(KNNClassifier(metric="overlap"), *datasets.letter_c(), cv=5, k=ks)
    return list(results.groupby("k")["error"].min())


def reports_accuracies(ks: list[int]) -> list[float]:
    """Those are the accuracies. The `error` column already holds the fraction of wrong answers."""
    return [1 - error for error in word_errors(ks)]


spelling = Calculation(
    word_errors,
    prompt="With the overlap metric and five folds, what is the mean error for each $k$ in {ks}? "
    "Give numbers from 0 to 1, with at least three decimals.",
    given={"ks": [1, 5, 25]},
    vary=lambda random: {"ks": [1, *(2 * random.integers([1, 7], [6, 20]) + 1).tolist()]},
    tolerance=0.00051,
    points=2,
    mistakes=[keeps_ten_folds, takes_the_best_fold, reports_accuracies],
    hints=[
        'Load `words, sounds = datasets.letter_c()`, and use `KNNClassifier(metric="overlap")`.',
        "Call `cross_validate` with `cv=5` and the list for `k`. Then take the mean for each k, "
        "as the lesson did for the penguins.",
    ],
    takeaway="Here k = 1 is best. An unusual pronunciation is rarely noise, because the most "
    "similar words usually have it too. No k is best for every task, so you must measure.",
)

model_answer = ModelAnswer(
    "The rows were not unseen. Each round held some of them out, but all 80 were used to choose "
    "the best combination.",
    "With so few rows, the lowest of 200 errors is partly low by chance. The error on new rows is "
    "probably higher than 6%.",
    "He should have split off test rows first, and used cross-validation only on the other rows. "
    "Then he should have tested the chosen model on the test rows, once.",
)
