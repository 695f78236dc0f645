"""Lesson 02: neighbors and votes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from knnlab import datasets, metrics
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNClassifier

Point = Sequence[float]
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]

more_neighbors = Question(
    "The star's three nearest birds are all Chinstraps. What will its ten nearest birds predict?",
    wrong(
        "Chinstrap: the first three voters all agree",
        "They do agree, but now seven more birds vote, and a distant bird counts as much as a "
        "near one. Most of those seven are Adelies.",
    ),
    wrong(
        "Chinstrap: the middle of the Chinstrap group is nearest",
        "kNN never calculates the middle of a group. It only counts individual birds.",
    ),
    right(
        "Adelie: the larger circle contains more of them",
        "There are only 11 Chinstraps in the picture, and many Adelies are just below the star.",
    ),
    wrong(
        "Nothing: ten votes will split five against five",
        "With an even k, a tie is possible but not certain. Count the birds around the star.",
    ),
)

odd_k = Question(
    "You set k = 5. Can the vote be tied?",
    wrong(
        "No, because five votes cannot be split into equal halves",
        "A tie does not need two halves. With three species, 2 + 2 + 1 is a tie.",
    ),
    right(
        "Yes, with three classes or with equal distances",
        "With three classes, the votes can be 2 + 2 + 1. And if the fifth and sixth birds are "
        "equally far away, both vote, which allows 3 + 3.",
    ),
    wrong(
        "Only if two birds are exactly the same distance away",
        "That is one way. But a tie is also possible when all the distances are different. Think "
        "of three species.",
    ),
)

k_means = Question(
    "A friend has measured some penguins, but she does not know the species of any of them. She "
    "runs kNN with k = 3 on her table. What does she get?",
    wrong(
        "Three groups, which roughly match the three species",
        "That describes k-means, a different method, in which k is the number of groups. In kNN, "
        "k is the number of voters. It does not decide how many classes there are.",
    ),
    wrong(
        "Many small groups, with three similar birds in each",
        "kNN makes no groups. For each query, it finds the three nearest birds and looks at their "
        "classes.",
    ),
    right(
        "No answer, as the neighbors have nothing to vote for",
        "kNN needs stored rows whose classes are known. To find groups in rows without classes, "
        "she needs a different method, such as k-means.",
    ),
)


def bird_distances(query: Point, birds: list[Point]) -> list[float]:
    return [((x[0] - query[0]) ** 2 + (x[1] - query[1]) ** 2) ** 0.5 for x in birds]


def forgets_the_root(query: Point, birds: list[Point]) -> list[float]:
    """Those are the sums of the squares. One step is left: the square root."""
    return [distance**2 for distance in bird_distances(query, birds)]


def adds_the_gaps(query: Point, birds: list[Point]) -> list[float]:
    """You added the two gaps.

    That is the length of both short sides of the triangle. You need the long side.
    """
    return [float(metrics.manhattan(bird, query)) for bird in birds]


def sorts_them(query: Point, birds: list[Point]) -> list[float]:
    """The numbers are right. Now list them in the order of the birds, not from small to large."""
    return sorted(bird_distances(query, birds))


def describe_birds(query: Point, birds: list[Point]) -> str:
    listed = ", ".join(f"({flipper}, {bill})" for flipper, bill in birds)
    return (
        f"The query has flippers of {query[0]} mm and a bill of {query[1]} mm. Three birds measure "
        f"{listed}. How far is each bird from the query? Give the three distances in the same "
        "order, rounded to one decimal."
    )


def other_birds(random: Random) -> dict[str, Any]:
    query = random.integers([190, 41], [215, 48])
    flipper_gaps = random.choice(range(1, 13), 3, replace=False)
    bill_gaps = random.integers(1, 8, 3)
    steps = np.column_stack([flipper_gaps, bill_gaps]) * random.choice([-1, 1], (3, 2))
    return {"query": query.tolist(), "birds": (query + steps).tolist()}


three_birds = Calculation(
    bird_distances,
    prompt=describe_birds,
    given={"query": (200, 45), "birds": [(212, 50), (198, 45), (194, 41)]},
    vary=other_birds,
    tolerance=0.051,
    mistakes=[forgets_the_root, adds_the_gaps, sorts_them],
    hints=[
        "For each bird, find the gap in flipper length and the gap in bill length.",
        "Square both gaps, add the squares, and take the square root. In Python, that is `(3**2 + "
        "4**2) ** 0.5`.",
    ],
)


def nearest(distances: Sequence[float], k: int) -> list[int]:
    return sorted(range(len(distances)), key=lambda row: distances[row])[:k]


def returns_distances(distances: Sequence[float], k: int) -> list[float]:
    """Those are the smallest distances. To look up the classes, you need their positions."""
    return sorted(distances)[:k]


def takes_the_farthest(distances: Sequence[float], k: int) -> list[int]:
    """You picked the largest distances. The nearest rows have the smallest."""
    return nearest([-distance for distance in distances], k)


def skips_the_nearest(distances: Sequence[float], k: int) -> list[int]:
    """You left out the nearest row. Positions in a list start at 0."""
    return nearest(distances, k + 1)[1:]


def keeps_row_order(distances: Sequence[float], k: int) -> list[int]:
    """Those are the right rows, in the order they were stored. Put the nearest first."""
    return sorted(nearest(distances, k))


def takes_the_wrong_end(distances: Sequence[float], k: int) -> list[int]:
    """You kept the end of the sorted positions, the farthest rows. Keep the start: `[:k]`."""
    return nearest(distances, len(distances))[-k:]


def keeps_them_all(distances: Sequence[float], k: int) -> list[int]:
    """The order is right. Now keep only the first `k` positions."""
    return nearest(distances, len(distances))


def cuts_before_sorting(distances: Sequence[float], k: int) -> list[int]:
    """You looked only at the first `k` rows. Sort all the rows first, and then keep `k`."""
    return nearest(distances[:k], k)


def counts_from_one(distances: Sequence[float], k: int) -> list[int]:
    """Those are the right rows, counted from 1. Positions in a list start at 0."""
    return [row + 1 for row in nearest(distances, k)]


def distance_lists(random: Random) -> Iterator[tuple[list[float], int]]:
    yield [7.5, 2.5, 4.5], 2
    yield [2.75, 0, 2.25, 10], 3
    yield [4], 1
    for count in (4, 6, 9, 12):
        distances = (random.permutation(100)[:count] / 4).tolist()
        yield from ((distances, k) for k in (1, 3, count))


finding = Exercise(
    nearest,
    inputs=distance_lists,
    mistakes=[
        returns_distances,
        takes_the_farthest,
        skips_the_nearest,
        keeps_row_order,
        takes_the_wrong_end,
        keeps_them_all,
        cuts_before_sorting,
        counts_from_one,
    ],
    hints=[
        "Sort the positions 0, 1, 2, … by their distance. Then keep the first `k`.",
        "`np.argsort(values)` gives the positions that would sort `values`, smallest first.",
    ],
)


def winners(classes: Sequence[str]) -> set[str]:
    votes = Counter(classes)
    return {name for name, count in votes.items() if count == max(votes.values())}


def hides_the_tie(classes: Sequence[str]) -> set[str]:
    """When classes tie, you return only the first. Return them all."""
    return {Counter(classes).most_common(1)[0][0]}


def returns_one_name(classes: Sequence[str]) -> str:
    """You return a single name, so you cannot report a tie. Return a list or set of names."""
    return Counter(classes).most_common(1)[0][0]


def needs_half(classes: Sequence[str]) -> set[str]:
    """You require more than half of the votes.

    A winner can have less than half. It is enough that no other class has more votes.
    """
    return {name for name, count in Counter(classes).items() if count > len(classes) / 2}


def keeps_the_count(classes: Sequence[str]) -> list[tuple[str, int]]:
    """`most_common(1)` gives one (class, count) pair.

    Return only the names, and include every class that is tied for first place.
    """
    return Counter(classes).most_common(1)


def repeats_the_winner(classes: Sequence[str]) -> list[str]:
    """The winners are right, but you list each once per vote. `set(...)` drops the repeats."""
    return [name for name in classes if name in winners(classes)]


def goes_by_the_alphabet(classes: Sequence[str]) -> set[str]:
    """`max` of a Counter compares the names. The counts are in its `.values()`."""
    return {max(classes)}


def stops_at_two_winners(classes: Sequence[str]) -> set[str]:
    """You compare only the first two places. Three or more classes can be tied too."""
    return {name for name, _ in Counter(classes).most_common(2) if name in winners(classes)}


def keeps_earlier_leaders(classes: Sequence[str]) -> set[str]:
    """You keep a class even when a later class has more votes.

    Find the highest count first. Then collect the classes that have that count.
    """
    leaders, highest = set(), 0
    for name, count in Counter(classes).items():
        if count >= highest:
            leaders.add(name)
            highest = count
    return leaders


def ballots(random: Random) -> Iterator[tuple[list[str]]]:
    yield from [(["A"],), (["A", "B"],), (["A", "B", "B"],), (["C", "A", "B", "A"],)]
    yield (["A", "B", "C"],)
    yield (["A", "B", "B", "C", "C"],)
    yield (list("AAAABBBCC"),)
    for count in (3, 4, 5, 5, 6, 7, 10, 10):
        yield (random.choice(SPECIES, count).tolist(),)


counting = Exercise(
    winners,
    inputs=ballots,
    mistakes=[
        hides_the_tie,
        returns_one_name,
        needs_half,
        keeps_the_count,
        repeats_the_winner,
        goes_by_the_alphabet,
        stops_at_two_winners,
        keeps_earlier_leaders,
    ],
    hints=[
        "First count the votes for each class. Then find the highest count.",
        "`Counter(classes)` is a dictionary from class to count. Keep each class whose count "
        "equals `max` of its `.values()`.",
    ],
    takeaway="With `nearest` and `winners`, you have written all of kNN except the rule for ties.",
)


def three_way_query() -> tuple[float, float]:
    """The three birds nearest to this query belong to three different species.

    Some other places near it are right too.
    """
    return 205, 47


def why_not_three_ways(query: Point) -> str | None:
    if np.size(query) != 2 or isinstance(np.ravel(query)[0], str):
        return "Give two numbers, with no quotes around them, as in `(215, 40)`."
    if np.ravel(query)[0] < np.ravel(query)[1]:
        return "Put the flipper length first. It is the larger number, on the horizontal axis."
    X, y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])
    model = KNNClassifier(3, metric="euclidean").fit(X.iloc[::6], y.iloc[::6])
    votes = model.explain(np.reshape(query, (1, 2)))["target"].value_counts()
    if len(votes) == 3 and votes.nunique() == 1:
        return None
    counted = ", ".join(f"{name} {count}" for name, count in votes.items())
    return f"There the vote is {counted}. Look for a place with all three species around it."


deadlock = Challenge(
    three_way_query,
    objection=why_not_three_ways,
    hints=[
        "Keep k at 3, and turn on Regions. Where do the three colors meet?",
        "Try flippers of 205 or 206 mm, and move the star up and down while you watch the bars.",
    ],
    takeaway="An odd k prevents ties only if there are two classes and no equal distances.",
)

model_answer = ModelAnswer(
    "The three nearest birds are the most similar to the query. The ten nearest include more "
    "distant birds, and Adelies can win just because more Adelies are stored.",
    "Ten votes are more stable. One unusual bird, or one with a wrong label, matters much less.",
    "One query is not enough to decide. Predict many birds that are not stored but whose species "
    "is known, and compare the accuracy for each k.",
)
