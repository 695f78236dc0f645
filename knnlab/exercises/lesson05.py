"""Lesson 05: the modified value difference metric."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from knnlab import datasets, metrics
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

Counts = list[list[int]]  # a row per value, a column per class
PAIRS = [(0, 1), (0, 2), (1, 2)]

nearest_to_k = Question(
    "MVDM learns from the past-tense endings of all the verbs. Which of these last sounds will it "
    "put nearest to k /k/?",
    wrong(
        "g /ɡ/, which is made at the same place in the mouth",
        "MVDM does not know how sounds are made. It only sees that “tugged” ends in /d/ and "
        "“tucked” ends in /t/.",
    ),
    wrong(
        "t /t/, which is also a short burst of air",
        "The two do sound similar. But the ending is /ɪd/ in “wanted” and /t/ in “walked”, so "
        "they occur with different classes.",
    ),
    right(
        "s /s/, which does not sound like k at all",
        "“Kissed” and “kicked” both end in /t/, and MVDM looks only at the endings.",
    ),
)

two_switches = Question(
    "Which metric lets 1-NN predict the light from the two switches?",
    right(
        "Only overlap, since it compares the settings",
        "Overlap finds a row with the same two settings. MVDM looks at each switch alone. It "
        "finds that up and down have the same probabilities, so it treats them as equal.",
    ),
    wrong(
        "Only MVDM, since it learns from the classes",
        "It learns from one feature at a time. How often is the light on when switch 1 is up? "
        "And when it is down?",
    ),
    wrong(
        "Both, since all four settings are stored",
        "They are stored, but the metric must also be able to distinguish them. Calculate δ(up, "
        "down) for switch 1.",
    ),
    wrong(
        "Neither, since no single switch predicts the light",
        "One switch alone does not. But a stored row that matches on both switches always has the "
        "right class.",
    ),
)


def three_deltas(counts: Counts) -> list[float]:
    shares = [[count / sum(row) for count in row] for row in counts]
    deltas = []
    for a, b in [(0, 1), (0, 2), (1, 2)]:
        gaps = [abs(shares[a][c] - shares[b][c]) for c in range(3)]
        deltas.append(sum(gaps))
    return deltas


def _summed_gaps(table: Any) -> list[float]:
    return [float(metrics.manhattan(table[a], table[b])) for a, b in PAIRS]


def subtracts_counts(counts: Counts) -> list[float]:
    """You subtracted the counts. Divide each by its row's total first, to get probabilities."""
    return _summed_gaps(counts)


def divides_by_columns(counts: Counts) -> list[float]:
    """You divided by the total of each column.

    For P(class | value), divide by the total of the value's row.
    """
    return _summed_gaps(counts / np.sum(counts, axis=0))


def halves_the_sums(counts: Counts) -> list[float]:
    """Those are half the distances. Add the gaps of all three classes, and do not divide."""
    return [delta / 2 for delta in three_deltas(counts)]


def keeps_the_signs(counts: Counts) -> list[float]:
    """Your positive and negative gaps cancel each other. Remove the minus signs before you add."""
    return [0, 0, 0]


def describe_counts(counts: Counts) -> str:
    lines = [f"| {v} | {a} | {b} | {c} |" for v, (a, b, c) in zip("eho", counts, strict=True)]
    return "\n".join(
        [
            "These invented counts show how a *c* is pronounced before three different letters.\n",
            "| Next letter | k /k/ as in cat | s /s/ as in city | ch /tʃ/ as in chin |",
            "|---|---|---|---|",
            *lines,
            "\nCalculate δ(e, h), δ(e, o) and δ(h, o), in that order, to two decimals.",
        ]
    )


def other_counts(random: Random) -> dict[str, Any]:
    leanings = [(10, [0.1, 0.7, 0.2]), (20, [0.3, 0.1, 0.6]), (25, [0.8, 0.1, 0.1])]
    return {"counts": [random.multinomial(total, shares).tolist() for total, shares in leanings]}


small_table = Calculation(
    three_deltas,
    prompt=describe_counts,
    given={"counts": [[0, 9, 1], [5, 0, 15], [5, 0, 0]]},
    vary=other_counts,
    tolerance=0.0051,
    mistakes=[subtracts_counts, divides_by_columns, halves_the_sums, keeps_the_signs],
    hints=[
        "Turn each row into three probabilities that add up to 1.",
        "For a pair of rows, take the gap in each of the three columns, without a minus sign. "
        "Then add the three gaps.",
    ],
    takeaway="Those three numbers are the whole table, because δ(a, b) = δ(b, a) and δ(a, a) = 0.",
)


def probability(values: Sequence[str], classes: Sequence[str], a: str, c: str) -> float:
    with_a = [its_class for value, its_class in zip(values, classes, strict=True) if value == a]
    return with_a.count(c) / len(with_a)


def turns_it_around(values: Sequence[str], classes: Sequence[str], a: str, c: str) -> float:
    """That is P(a | c). Divide by the number of rows with the value, not with the class."""
    return probability(classes, values, c, a)


def returns_the_count(values: Sequence[str], classes: Sequence[str], a: str, c: str) -> float:
    """That is the number of rows with both `a` and `c`.

    Divide it by the number of rows with `a`.
    """
    return list(zip(values, classes, strict=True)).count((a, c))


def divides_by_all(values: Sequence[str], classes: Sequence[str], a: str, c: str) -> float:
    """You divided by the number of all rows. Only the rows with the value `a` count."""
    return returns_the_count(values, classes, a, c) / len(values)


def counts_the_whole_class(values: Sequence[str], classes: Sequence[str], a: str, c: str) -> float:
    """You counted every row of class `c`. Count only those that also have the value `a`."""
    return list(classes).count(c) / list(values).count(a)


def columns_and_classes(random: Random) -> Iterator[tuple[list[str], list[str], str, str]]:
    yield ["d", "d", "s"], ["A", "B", "B"], "d", "B"
    yield ["d", "s"], ["A", "B"], "s", "A"
    yield ["s", "sh", "sh"], ["A", "B", "A"], "s", "A"
    yield ["t", "t", "t", "d"], ["B", "A", "A", "A"], "t", "A"
    for count in (5, 8, 12, 20):
        values = random.choice(["d", "ng", "s"], count).tolist()
        classes = random.choice(["A", "B", "C"], count).tolist()
        yield from ((values, classes, values[row], classes[0]) for row in (0, -1))


conditional = Exercise(
    probability,
    inputs=columns_and_classes,
    without=["class_probabilities"],
    mistakes=[turns_it_around, returns_the_count, divides_by_all, counts_the_whole_class],
    hints=[
        "Keep the rows whose value is `a`. What fraction of those rows have the class `c`?",
        "Loop over `zip(values, classes)` with two counters. One counts the rows with the value "
        "`a`. The other counts the rows with both the value `a` and the class `c`.",
    ],
)


def value_difference(given_a: Sequence[float], given_b: Sequence[float]) -> float:
    return sum(abs(one - other) for one, other in zip(given_a, given_b, strict=True))


def lets_gaps_cancel(given_a: Sequence[float], given_b: Sequence[float]) -> float:
    """Your positive and negative gaps cancel each other. Take `abs` of each gap before you add."""
    return 0.0


def stops_at_one_class(given_a: Sequence[float], given_b: Sequence[float]) -> float:
    """That is the first class's gap. Add the gaps of all the classes."""
    return abs(given_a[0] - given_b[0])


def squares_the_gaps(given_a: Sequence[float], given_b: Sequence[float]) -> float:
    """That is the Euclidean distance. MVDM adds the gaps without squaring them."""
    return float(metrics.euclidean(given_a, given_b))


def stops_at_two_classes(given_a: Sequence[float], given_b: Sequence[float]) -> float:
    """That works for two classes. There can be any number: loop over both lists with `zip`."""
    return value_difference(given_a[:2], given_b[:2])


def averages_the_gaps(given_a: Sequence[float], given_b: Sequence[float]) -> float:
    """That is the mean of the gaps. Add them, and do not divide."""
    return value_difference(given_a, given_b) / len(given_a)


def stops_at_one(given_a: Sequence[float], given_b: Sequence[float]) -> float:
    """You limit the result to 1. But δ is not a probability, and it can be as large as 2."""
    return min(value_difference(given_a, given_b), 1)


def probability_pairs(random: Random) -> Iterator[tuple[list[float], list[float]]]:
    yield [0.5, 0.5], [0.25, 0.75]
    yield [1, 0], [0, 1]
    yield [0.25, 0.75], [0.25, 0.75]
    yield [0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]
    yield [1 / 3, 1 / 3, 1 / 3], [0.5, 0.25, 0.25]
    for count in (2, 3, 3, 4, 6):
        given_a, given_b = (random.multinomial(20, [1 / count] * count, 2) / 20).tolist()
        yield given_a, given_b


differing = Exercise(
    value_difference,
    inputs=probability_pairs,
    mistakes=[
        lets_gaps_cancel,
        stops_at_one_class,
        squares_the_gaps,
        stops_at_two_classes,
        averages_the_gaps,
        stops_at_one,
    ],
    hints=[
        "`zip(given_a, given_b)` gives one pair of probabilities for each class.",
        "Loop with `for one, other in zip(given_a, given_b)`, and add up `abs(one - other)`.",
    ],
    takeaway="It is lesson 03's Manhattan distance, between two lists of probabilities.",
)


def twin_sounds() -> tuple[str, str]:
    """All the stored verbs that end in either sound have the same class, so their bars are equal.

    Some other pairs are right too.
    """
    return "oy", "b"


def why_not_twins(pair: Sequence[str]) -> str | None:
    X, y = datasets.past_tense()
    shares = metrics.class_probabilities(X["last sound"], y)
    if isinstance(pair, str) or len(pair) != 2 or not set(pair) <= set(shares.index):
        return 'Give two sounds from the map, each in its own quotes, as in `("ee", "k")`.'
    if (datasets.sounds().loc[list(pair), "class"] == "vowel").sum() != 1:
        return (
            "Exactly one of the two must be a vowel. Turn on Kinds to see which sounds are vowels."
        )
    delta = metrics.mvdm(pair[:1], pair[1:], [shares])
    return f"Their δ is {delta:.3g}. Look for two with exactly the same bars." if delta else None


twins = Challenge(
    twin_sounds,
    objection=why_not_twins,
    hints=[
        "Both sounds must be in the same group on the map. Which bar still differs between the "
        "sounds of that group?",
        "Look for a vowel and a consonant whose bar for “irregular” is 0.",
    ],
    takeaway="Under MVDM, two different rows can be at distance 0.",
)

model_answer = ModelAnswer(
    "Trust the table for color. Each color occurs in many rows, so its probabilities are good "
    "estimates. Colors that are sent back equally often will count as similar.",
    "Do not trust the table for the street. A street that occurs once has probabilities of 0 and "
    "1, so its δ to other such streets is 0 or 2 by chance. Many streets in new orders will be "
    "unseen values.",
    "Use some orders as test rows. Learn the tables from the other orders only, and compare the "
    "accuracy of the two metrics on the test rows.",
)
