"""Lesson 19: searching millions."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from knnlab import datasets, metrics
from knnlab.core.table import Array
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.explorers import walking

Positions = Sequence[Sequence[int]]

what_comes_back = Question(
    "A vector database holds millions of rows, and answers a query in a few milliseconds. You ask "
    "it for the nearest row. What do you get?",
    wrong(
        "The nearest row: an index changes only the speed",
        "That is true of an exact index, like a k-d tree. But with hundreds of features, an "
        "index that is always right has to measure nearly every row.",
    ),
    wrong(
        "The nearest row, or a warning that it was not found",
        "To know that it has missed a nearer row, the search would have to measure that row. A "
        "miss looks exactly like a success.",
    ),
    right(
        "Usually the nearest row, and sometimes another, with no warning",
        "It measures only a small share of the rows, and returns the best of those. How often "
        "that is the nearest row depends on a setting that you choose.",
    ),
    wrong(
        "A made-up row, the mean of many similar rows",
        "Means can help to guide the search. But the answer is a stored row.",
    ),
)

why_stuck = Question(
    "A walk stands on a row, and every row linked to it is farther from the query. What does the "
    "walk know?",
    wrong(
        "That this row is the nearest of all",
        "It knows only the rows that it has measured. A nearer row may have no link to this one.",
    ),
    wrong(
        "That it is stuck, and has missed the nearest row",
        "A walk that has found the nearest row ends in just the same way.",
    ),
    right(
        "Only that it has measured no nearer row",
        "To see a miss, you would have to measure the other rows as well. The walk itself "
        "cannot tell a miss from a success.",
    ),
)


def distances_per_query(n: int, cells: int, opened: int) -> float:
    return cells + opened * n / cells


def forgets_the_centers(n: int, cells: int, opened: int) -> float:
    """That is the number of rows in the opened cells. To choose those cells, the search first
    measures the distance to every center."""
    return opened * n / cells


def opens_one_cell(n: int, cells: int, opened: int) -> float:
    """You counted the rows of one cell. The search opens several."""
    return distances_per_query(n, cells, 1)


def measures_only_the_opened_centers(n: int, cells: int, opened: int) -> float:
    """You counted only the centers of the opened cells. The search has to measure all the
    centers, to find out which are nearest."""
    return opened + opened * n / cells


def other_sizes(random: Random) -> dict[str, Any]:
    return {
        "n": int(random.integers(1, 10)) * 1_000_000,
        "cells": int(random.choice([500, 2000, 4000, 5000])),
        "opened": int(random.integers(3, 13)),
    }


counting_work = Calculation(
    distances_per_query,
    prompt=(
        "An inverted file holds {n:,} rows in {cells:,} cells of equal size. A search opens "
        "{opened} cells. How many distances does it measure in all?"
    ),
    given={"n": 1_000_000, "cells": 2000, "opened": 8},
    vary=other_sizes,
    mistakes=[forgets_the_centers, opens_one_cell, measures_only_the_opened_centers],
    hints=[
        "The search has two stages. First it chooses cells, and then it looks inside them.",
        "The first stage measures every center. For the second, how many rows does one cell hold?",
    ],
    takeaway="Brute force would measure every one of the rows.",
)


def shortlist(centers: Array, members: Positions, query: Array, opened: int) -> set[int]:
    nearest_cells = np.argsort(metrics.euclidean(centers, query))[:opened]
    return {row for cell in nearest_cells for row in members[cell]}


def returns_the_cells(centers: Array, members: Positions, query: Array, opened: int) -> list[int]:
    """Those are the right cells. Now return the rows in them, which `members[cell]` lists."""
    return np.argsort(metrics.euclidean(centers, query))[:opened].tolist()


def returns_a_list_per_cell(
    centers: Array, members: Positions, query: Array, opened: int
) -> Positions:
    """You return a list for each cell. Join them into one list, with `+=` or `extend` in place
    of `append`."""
    return [members[cell] for cell in returns_the_cells(centers, members, query, opened)]


def opens_only_the_nearest(
    centers: Array, members: Positions, query: Array, opened: int
) -> set[int]:
    """You always open just one cell. Open as many as `opened` says."""
    return shortlist(centers, members, query, 1)


def keeps_only_the_last_cell(
    centers: Array, members: Positions, query: Array, opened: int
) -> set[int]:
    """Those are the rows of the last cell that you opened. Keep those of the nearer cells too."""
    return set(members[returns_the_cells(centers, members, query, opened)[-1]])


def opens_the_first_cells(
    centers: Array, members: Positions, query: Array, opened: int
) -> set[int]:
    """You opened the first cells in the list. Sort the cells by the distance from their centers
    to the query."""
    return {row for cell in members[:opened] for row in cell}


def opens_the_farthest(centers: Array, members: Positions, query: Array, opened: int) -> set[int]:
    """You opened the cells with the farthest centers. Take the start of the sorted list."""
    cells = returns_the_cells(centers, members, query, len(centers))[-opened:]
    return {row for cell in cells for row in members[cell]}


def adds_plain_gaps(centers: Array, members: Positions, query: Array, opened: int) -> set[int]:
    """You chose the cells by Manhattan distance. Use `metrics.euclidean(centers, query)`."""
    cells = np.argsort(metrics.manhattan(centers, query))[:opened]
    return {row for cell in cells for row in members[cell]}


def opens_a_cell_twice(centers: Array, members: Positions, query: Array, opened: int) -> list[int]:
    """When two centers are equally near, `.index` finds the first of them both times. Use
    `np.argsort`, which gives each position once."""
    distances = metrics.euclidean(centers, query).tolist()
    cells = [distances.index(distance) for distance in sorted(distances)[:opened]]
    return [row for cell in cells for row in members[cell]]


def filed_rows(random: Random) -> Iterator[tuple[Array, Positions, Array, int]]:
    yield np.array([[9, 0], [2, 0]]), [[1, 3], [0, 2, 4]], np.array([5, 0]), 1
    origin = np.array([0, 0])
    # The sum of the gaps chooses the wrong cell here, and the largest gap in the next case.
    yield np.array([[5, 0], [3, 3]]), [[1], [0, 2]], origin, 1
    yield np.array([[4, 4], [5, 0]]), [[1], [0, 2]], origin, 1
    yield np.array([[0, 0, 0.5], [0, 0, 0.25]]), [[1], [0, 2]], np.array([0, 0, 0]), 1
    # Two centers are equally near, and both cells are opened.
    yield np.array([[3, 0], [9, 0], [0, 7], [-3, 0]]), [[4], [1], [0, 2], [3]], origin, 2
    for cells, features in [(3, 2), (4, 2), (6, 3), (8, 5)]:
        centers = random.uniform(0, 10, (cells, features)).round(2)
        members = [part.tolist() for part in np.array_split(random.permutation(19), cells)]
        for opened in (1, 2, cells):
            yield centers, members, random.uniform(0, 10, features).round(3), opened


opening = Exercise(
    shortlist,
    inputs=filed_rows,
    mistakes=[
        returns_the_cells,
        returns_a_list_per_cell,
        opens_only_the_nearest,
        keeps_only_the_last_cell,
        opens_the_first_cells,
        opens_the_farthest,
        adds_plain_gaps,
        opens_a_cell_twice,
    ],
    hints=[
        "Choosing the cells is a search for neighbors among the centers, as in lesson 02: "
        "`np.argsort` of their distances, and then the first `opened` positions.",
        "Start with an empty list. For each chosen cell, add all of `members[cell]` to it.",
    ],
)


def walk(rows: Array, links: Positions, query: Array, start: int) -> list[int]:
    def distance(row: int) -> Any:
        return metrics.euclidean(rows[row], query)

    path = [start]
    while True:
        best = min(links[path[-1]], key=distance)
        if distance(best) >= distance(path[-1]):
            return path
        path.append(best)


def returns_only_the_end(rows: Array, links: Positions, query: Array, start: int) -> int:
    """That is where the walk ends. Return the whole path, as a list that begins with `start`."""
    return walk(rows, links, query, start)[-1]


def leaves_out_the_start(rows: Array, links: Positions, query: Array, start: int) -> list[int]:
    """The steps are right. The path also has to begin with `start` itself."""
    return walk(rows, links, query, start)[1:]


def takes_one_step(rows: Array, links: Positions, query: Array, start: int) -> list[int]:
    """Your walk ends after one step. Repeat the step until no linked row is nearer."""
    return walk(rows, links, query, start)[:2]


def steps_once_too_often(rows: Array, links: Positions, query: Array, start: int) -> list[int]:
    """Your last step leads away from the query. Compare the distances before you add a row to
    the path."""
    path = walk(rows, links, query, start)
    return [*path, min(links[path[-1]], key=lambda row: metrics.euclidean(rows[row], query))]


def takes_the_first_nearer_row(
    rows: Array, links: Positions, query: Array, start: int
) -> list[int]:
    """You move to the first linked row that is nearer. Measure all the linked rows, and move to
    the nearest of them."""
    distances, path = metrics.euclidean(rows, query), [start]
    while nearer := [row for row in links[path[-1]] if distances[row] < distances[path[-1]]]:
        path.append(nearer[0])
    return path


def moves_to_an_equal_row(rows: Array, links: Positions, query: Array, start: int) -> list[int]:
    """You also move to a row that is just as far from the query. Move only to a row that is
    nearer. Otherwise the walk could go back and forth between two rows forever."""
    distances, path = metrics.euclidean(rows, query), [start]
    while True:
        best = min(links[path[-1]], key=lambda row: distances[row])
        if distances[best] > distances[path[-1]]:
            return path
        path.append(best)


def small_graphs(random: Random) -> Iterator[tuple[Array, Positions, Array, int]]:
    rows = np.array([[8, 6], [8, 0], [0, 7], [2, 0], [-3, 4]])
    for start in (0, 1, 3):
        yield rows, [[1, 2], [0, 3], [0, 4], [1], [2]], np.array([0, 0]), start
    origin = np.array([0, 0])
    # Rows 1 and 2 are equally near, so the walk ends on row 1.
    yield np.array([[0, 9], [0, 5], [5, 0], [1, 0]]), [[1], [0, 2], [1, 3], [2]], origin, 0
    # By Manhattan distance, row 1 would be nearer than row 2.
    yield np.array([[9, 9], [5, 0], [3, 3]]), [[1, 2], [0], [0]], origin, 0
    # A long walk, which passes row 0 and ends at the query itself.
    rows = np.array([[3, 0], [9, 0], [7, 0], [5, 0], [0, 0]])
    yield rows, [[3, 4], [2], [1, 3], [0, 2], [0]], origin, 1
    for count, features in [(12, 2), (25, 2), (25, 4)]:
        rows = random.uniform(0, 10, (count, features)).round(2)
        links = [sorted(linked) for linked in walking.linked_rows(rows, range(count), 3).values()]
        for start in random.integers(count, size=3).tolist():
            yield rows, links, random.uniform(0, 10, features).round(3), start


stepping = Exercise(
    walk,
    inputs=small_graphs,
    mistakes=[
        returns_only_the_end,
        leaves_out_the_start,
        takes_one_step,
        steps_once_too_often,
        takes_the_first_nearer_row,
        moves_to_an_equal_row,
    ],
    hints=[
        "Begin with `path = [start]`. The walk always stands on the last row of it, `path[-1]`.",
        "Inside `while True:`, find the row in `links[path[-1]]` that is nearest to the query. If "
        "it is no nearer than `path[-1]`, return the path. Otherwise, append it.",
    ],
)


def missed_query() -> tuple[float, float]:
    return 226, 45


def why_not_missed(query: Sequence[float]) -> str | None:
    if np.shape(query) != (2,):
        return "Give two numbers, with no quotes around them, as in `(222, 50)`."
    if query[0] < query[1]:
        return "Put the flipper length first. It is the larger number, on the horizontal axis."
    birds = datasets.penguins(["flipper length (mm)", "bill length (mm)"])[0].to_numpy()[::2]
    distances = metrics.euclidean(birds, query)

    def is_missed(with_upper: bool) -> bool:
        steps = walking.steps(walking.layers(birds, 6, with_upper), distances, keep=1)
        return distances[walking.measured_rows(list(steps))].min() > distances.min()

    if is_missed(with_upper=True):
        return None
    if is_missed(with_upper=False):
        return "The walk misses there only without the upper layer. Tick Upper layer, and go on."
    return "There the walk finds the nearest row. Try a place between two groups of birds."


trapping = Challenge(
    missed_query,
    objection=why_not_missed,
    hints=[
        "Set Step to end, and drag the star slowly. The walk has missed when the square is not "
        "inside the ring.",
        "Try the empty parts of the picture, where two distant rows are almost equally near.",
    ],
    takeaway="Leave the star there, and raise Keep until the walk finds the nearest row.",
)

model_answer = ModelAnswer(
    "The database searches approximately. It may not have measured the right document at all, "
    "because that lies in a cell that was not opened, or because the walk got stuck.",
    "Or the search was right, but the embedding does not put that document near the question.",
    "Brute force tells the two apart. Run it for a few hundred real questions, and count how often "
    "the database returns the same rows. That share is the recall.",
    "If the recall is low, open more cells or keep more rows during the walk, and accept slower "
    "answers. If it is high, a better index cannot help, and the embedding has to change.",
)
