"""Lesson 12: prototypes and indexing."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.exercises.checker import Calculation, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

Point = tuple[float, float]

which_rows = Question(
    "You may keep only a few of the stored rows, and 1-NN should give the same answers as before. "
    "Which rows are the most important to keep?",
    wrong(
        "Those in the middle of each class",
        "They are the most typical rows. But if you remove one, the next nearest row has the same "
        "class, so no answer changes.",
    ),
    wrong(
        "Those with the largest Voronoi cells",
        "If a large cell is surrounded by cells of the same class, you can remove its row, and no "
        "answer changes.",
    ),
    right(
        "Those next to a row of another class",
        "The decision boundary lies between such pairs of rows. The other rows have no effect on "
        "it.",
    ),
)

where_to_reduce = Question(
    "You edit all the rows once. Then you cross-validate 1-NN on the rows that are left. How does "
    "this error compare with the error on new rows?",
    wrong(
        "It is about the same, since no row is used to predict itself",
        "It is true that no row predicts itself. But editing has also decided which rows are "
        "tested.",
    ),
    right(
        "It is too low, since the difficult rows were removed",
        "Editing removes exactly the rows that are predicted wrongly, so they are never tested. "
        "New queries will include such rows.",
    ),
    wrong(
        "It is too high, since the model has fewer rows to learn from",
        "Fewer rows can raise the error a little. But the removed rows are also missing from the "
        "validation folds. What kind of rows are they?",
    ),
)

many_features = Question(
    "Take 2,000 evenly spread rows. With 2 features, a k-d tree measures about 1% of them for "
    "each query. What share does it measure with 32 features?",
    wrong(
        "Still about 1%: the rows are halved just as often",
        "The rows are halved just as often. But seven rounds of cuts use at most seven of the 32 "
        "features, so almost every box could hold the nearest row.",
    ),
    wrong(
        "About 16%: sixteen times the features",
        "It grows much faster than that. Each added feature multiplies the boxes near the query.",
    ),
    right(
        "Almost all of them",
        "With 32 features, even the nearest row is far away. A circle around the query that "
        "reaches this row also reaches almost every box.",
    ),
)


def survivors(classes: list[str], neighbors: list[list[int]]) -> list[int]:
    kept = []
    for row, near in enumerate(neighbors):
        votes = [classes[i] for i in near]
        if votes.count(classes[row]) > len(votes) / 2:
            kept.append(row)
    return kept


def returns_the_dropped(classes: list[str], neighbors: list[list[int]]) -> list[int]:
    """Those are the rows to remove. Return the rows that are kept."""
    return [row for row in range(len(classes)) if row not in survivors(classes, neighbors)]


def wants_every_vote(classes: list[str], neighbors: list[list[int]]) -> list[int]:
    """You keep a row only if all its neighbors agree with it. A majority is enough."""
    return [
        row for row, near in enumerate(neighbors) if {classes[i] for i in near} == {classes[row]}
    ]


def asks_only_the_nearest(classes: list[str], neighbors: list[list[int]]) -> list[int]:
    """You ask only the first neighbor. Let all of them vote."""
    return survivors(classes, [near[:1] for near in neighbors])


def returns_the_classes(classes: list[str], neighbors: list[list[int]]) -> list[str]:
    """You keep the right rows, but return their classes. Return their positions."""
    return [classes[row] for row in survivors(classes, neighbors)]


def wants_two_votes(classes: list[str], neighbors: list[list[int]]) -> list[int]:
    """Two votes are a majority only among three neighbors. Compare the count with half the number
    of neighbors."""
    kept = []
    for row, near in enumerate(neighbors):
        votes = [classes[i] for i in near]
        if votes.count(classes[row]) >= 2:
            kept.append(row)
    return kept


def neighborhoods(random: Random) -> Iterator[tuple[list[str], list[list[int]]]]:
    yield ["A", "B", "A", "A"], [[1, 2, 3], [0, 2, 3], [1, 3, 0], [2, 1, 0]]
    yield ["yes", "yes", "yes", "no"], [[1], [0], [1], [2]]  # two rows with the same neighbor
    all_others = [[i for i in range(6) if i != row] for row in range(6)]
    yield ["no", "yes"] * 3, all_others  # every row loses by two votes to three
    for count, k in [(5, 1), (6, 3), (8, 3), (10, 5), (12, 5)]:
        x = random.random(count)
        nearest = np.abs(x[:, None] - x).argsort(axis=1)[:, 1 : k + 1]
        yield random.choice(["A", "B"], count).tolist(), nearest.tolist()


editing = Exercise(
    survivors,
    inputs=neighborhoods,
    without=["edit"],
    mistakes=[
        returns_the_dropped,
        wants_every_vote,
        asks_only_the_nearest,
        returns_the_classes,
        wants_two_votes,
    ],
    hints=[
        "For each row, look up its neighbors' classes, and count how many equal its own.",
        "`[classes[i] for i in neighbors[row]]` lists the votes, and a list has a `.count` method.",
    ],
    takeaway="All the votes happen before any row is removed, so the order of the rows does not "
    "matter.",
)


def condensed(xs: list[float], classes: list[str]) -> set[int]:
    kept, grew = {0}, True
    while grew:
        grew = False
        for row, x in enumerate(xs):
            _, nearest = min((abs(xs[i] - x), i) for i in kept)
            if classes[nearest] != classes[row]:
                kept.add(row)
                grew = True
    return kept


def _one_pass(
    xs: list[float], classes: list[str], kept: set[int], when_right: bool = False
) -> set[int]:
    for row, x in enumerate(xs):
        _, nearest = min((abs(xs[i] - x), i) for i in kept)
        if (classes[nearest] == classes[row]) == when_right:
            kept.add(row)
    return kept


def makes_one_pass(xs: list[float], classes: list[str]) -> set[int]:
    """You stop after one pass. A row that is added later can make an earlier prediction wrong.
    Repeat until a whole pass adds nothing."""
    return _one_pass(xs, classes, {0})


def makes_two_passes(xs: list[float], classes: list[str]) -> set[int]:
    """Two passes are not always enough. Repeat until a whole pass adds nothing."""
    return _one_pass(xs, classes, makes_one_pass(xs, classes))


def keeps_the_easy_rows(xs: list[float], classes: list[str]) -> set[int]:
    """You add the rows that are already classified correctly. Add the ones that are not."""
    return _one_pass(xs, classes, {0}, when_right=True)


def returns_the_values(xs: list[float], classes: list[str]) -> set[float]:
    """You keep the right rows, but return their values. Return their positions."""
    return {xs[row] for row in condensed(xs, classes)}


def asks_every_row(xs: list[float], classes: list[str]) -> set[int]:
    """No row is ever added. Look for the nearest among the kept rows only, not among all rows."""
    return {0}


def lines_of_rows(random: Random) -> Iterator[tuple[list[float], list[str]]]:
    yield [1.0, 2.0, 9.0], ["A", "A", "B"]
    yield [1.0, 5.0, 6.0, 9.0], ["A", "A", "B", "B"]
    yield [27.0, 10.0, 0.0, 9.0, 12.0], ["B", "B", "A", "A", "B"]  # adds a row in the third pass
    # This case adds a row in the fourth pass.
    yield [19.0, 88.0, 94.0, 52.0, 63.0, 92.0, 62.0], list("BBBAAAB")
    yield [0.25, -0.5, -0.25], ["A", "B", "B"]
    for count in (5, 8, 10, 12):
        # No one of these lies halfway between two others, so no distances are tied.
        xs = random.permutation([0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31])[:count] * 1.0
        yield xs.tolist(), ["A" if 3.5 < x < 27.5 else "B" for x in xs]


condensing = Exercise(
    condensed,
    inputs=lines_of_rows,
    without=["condense"],
    mistakes=[
        makes_one_pass,
        makes_two_passes,
        keeps_the_easy_rows,
        returns_the_values,
        asks_every_row,
    ],
    hints=[
        "Put a `for` loop over the rows inside a `while` loop that runs until a pass adds nothing.",
        "`min(kept, key=lambda i: abs(xs[i] - x))` is the position of the kept row that is "
        "nearest to `x`. If its class differs from the class of the current row, keep the current "
        "row.",
    ],
    takeaway="The loop ends only when the kept rows classify every row correctly.",
)


def merged(first: Point, first_rows: int, second: Point, second_rows: int) -> list[float]:
    total = first_rows + second_rows
    return [(first_rows * first[j] + second_rows * second[j]) / total for j in range(2)]


def takes_the_midpoint(first: Point, first_rows: int, second: Point, second_rows: int) -> Any:
    """That is halfway between them. The result should be nearer to the prototype that represents
    more rows."""
    return merged(first, 1, second, 1)


def swaps_the_counts(first: Point, first_rows: int, second: Point, second_rows: int) -> Any:
    """The result should lie nearer to the prototype with more rows. Yours is nearer the other."""
    return merged(first, second_rows, second, first_rows)


def gives_the_sum(first: Point, first_rows: int, second: Point, second_rows: int) -> Any:
    """That is the sum of all the rows. Divide it by how many there are."""
    return np.multiply(merged(first, first_rows, second, second_rows), first_rows + second_rows)


def other_prototypes(random: Random) -> dict[str, Any]:
    first, second = map(tuple, random.integers(0, 17, (2, 2)).tolist())
    few, many = random.integers([2, 5], [5, 10]).tolist()
    return {"first": first, "first_rows": many, "second": second, "second_rows": few}


merging = Calculation(
    merged,
    prompt="A prototype at {first} is the mean of {first_rows} rows. Another prototype, at "
    "{second}, is the mean of {second_rows} rows. When they merge, where is the mean of all their "
    "rows? Give one decimal.",
    given={"first": (2, 10), "first_rows": 6, "second": (10, 6), "second_rows": 2},
    vary=other_prototypes,
    tolerance=0.051,
    mistakes=[takes_the_midpoint, swaps_the_counts, gives_the_sum],
    hints=[
        "If you multiply a mean by its number of rows, you get the sum of those rows.",
        "For each feature, add the two sums, and divide by the total number of rows.",
    ],
    takeaway="To merge prototypes, you need only their places and how many rows each represents. "
    "You do not need the rows themselves.",
)


def _boxes(rows: Any) -> list[Any]:
    """Halve the rows along their widest feature, until each box holds 16 at most."""
    if len(rows) <= 16:
        return [rows]
    halves = np.array_split(rows[rows[:, np.ptp(rows, axis=0).argmax()].argsort()], 2)
    return [box for half in halves for box in _boxes(half)]


def share_measured(n: int, m: int) -> float:
    """The share of n random rows with m features that a k-d tree measures, for an average query."""
    random = np.random.default_rng(0)
    rows, queries = random.random((n, m)), random.random((200, m))
    nearest = cdist(queries, rows).min(axis=1)
    measured = 0
    for box in _boxes(rows):
        gaps = queries - queries.clip(box.min(axis=0), box.max(axis=0))
        measured += len(box) * int(np.sum(np.linalg.norm(gaps, axis=1) <= nearest * (1 + 1e-9)))
    return measured / 200 / n


def breaking_point(n: int, percent: int) -> int:
    too_many = (m for m in range(1, 21) if share_measured(n, m) > percent / 100)
    return next(too_many)  # the first of them


def stops_one_short(n: int, percent: int) -> int:
    """With that many features, the tree still measures no more than the given share. Find the first
    number at which it measures more."""
    return breaking_point(n, percent) - 1


def goes_one_further(n: int, percent: int) -> int:
    """With that many features, the tree does measure more than the given share. But it already does
    so with one feature fewer."""
    return breaking_point(n, percent) + 1


def other_tables(random: Random) -> dict[str, Any]:
    return {"n": int(random.integers(3, 16)) * 100, "percent": int(random.integers(4, 9)) * 10}


breaking = Calculation(
    breaking_point,
    prompt="Take $n = {n}$ rows. What is the smallest number of features at which the tree "
    "measures more than {percent}% of them?",
    given={"n": 2000, "percent": 50},
    vary=other_tables,
    mistakes=[stops_one_short, goes_one_further],
    hints=[
        "Call `share_measured(n, m)` with a few values of `m`, and watch the share grow.",
        "Print `m` and `share_measured(n, m)` in a loop over `range(1, 21)`.",
    ],
    takeaway="Now try ten times as many rows. The tree then works for only a few more features.",
)

model_answer = ModelAnswer(
    "With 300 features, a k-d tree will probably open nearly every box, and be slower than "
    "brute force.",
    "Condensing alone keeps the rows with wrong labels, and the rows around them. So it saves "
    "less space, and it can lower the accuracy. Edit first, and then condense.",
    "Merging the rows into prototypes is also worth trying. Like condensing, it can change some "
    "answers.",
    "Compare the time and the error on held-out rows. Reduce only the training rows.",
)
