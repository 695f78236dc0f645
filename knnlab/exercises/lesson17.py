"""Lesson 17: edit distance, dynamic time warping, and what makes a metric."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from math import inf, sqrt
from typing import Any

import numpy as np

from knnlab import sequences
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

Curve = Sequence[float]
Table = list[list[int]]

fewest_edits = Question(
    "One edit inserts, deletes or replaces one letter. How many edits does it take, at the least, "
    "to turn “stone” into “tones”?",
    wrong(
        "1, since only the s moves",
        "Moving a letter is not one of the three edits. How can you build a move out of them?",
    ),
    right(
        "2, since four letters can stay",
        "Delete the first s, and insert an s at the end. The letters of “tone” stay as they are.",
    ),
    wrong(
        "5, since the words differ at all five places",
        "That is the overlap distance. It compares each letter only with the letter at the "
        "same place. Look at the words again after you delete the first s.",
    ),
)

what_was_meant = Question(
    "Someone types “elefant”. Which word will the corrector suggest?",
    wrong(
        "“elephant”, which sounds the same",
        "That is what the writer meant. But f must become ph, which takes two edits, and edit "
        "distance knows nothing about sounds.",
    ),
    right(
        "“elegant”, which has another meaning",
        "One replacement gives “elegant”, and “elephant” takes two edits. The nearest word is not "
        "always the word that was meant.",
    ),
    wrong(
        "None, since “elefant” is not stored",
        "A query does not have to be stored. Some stored word is always the nearest.",
    ),
)

half_speed = Question(
    "The curve [0, 5, 2] is played at half speed, which gives [0, 0, 5, 5, 2, 2]. What is the "
    "warping distance between the two?",
    right(
        "0, although the curves are not equal",
        "Each step of the short curve is paired with two equal steps, so every gap is 0. Warping "
        "ignores speed, so it does not suit a task in which speed matters.",
    ),
    wrong(
        "3, since three steps were added",
        "That is their edit distance. Warping charges nothing for an extra partner. It charges "
        "only for the gaps in the pairs.",
    ),
    wrong(
        "It has none, since the lengths differ",
        "A step may have several partners, so curves of any two lengths can be paired.",
    ),
)


def last_row(a: str, b: str) -> list[int]:
    above = sequences.edit_table(a[:-1], b)[-1].tolist()  # the last row that is shown
    row = [len(a)]
    for j in range(1, len(b) + 1):
        differ = a[-1] != b[j - 1]
        row.append(min(above[j - 1] + differ, above[j] + 1, row[j - 1] + 1))
    return row


def _last_row(a: str, b: str, *, keep: int = 0, insert: float = 1) -> list[Any]:
    """The last row, when it alone is filled with other costs."""
    above = sequences.edit_table(a[:-1], b)[-1].tolist()
    row: list[float] = [len(a)]
    for j, letter in enumerate(b):
        diagonal = above[j] + (keep if letter == a[-1] else 1)
        row.append(min(diagonal, above[j + 1] + 1, row[j] + insert))
    return row


def pays_to_keep(a: str, b: str) -> list[int]:
    """Where the row's letter equals the column's, the step from the upper left costs 0, not 1."""
    return _last_row(a, b, keep=1)


def never_inserts(a: str, b: str) -> list[int]:
    """There is a third way into each cell: from the cell on its left, which you just filled."""
    return _last_row(a, b, insert=inf)


def skips_the_first_cell(a: str, b: str) -> list[int]:
    """Those are right, but the row starts one cell earlier, in the column of the empty word."""
    return last_row(a, b)[1:]


def describe_table(a: str, b: str) -> str:
    rows = [*sequences.edit_table(a[:-1], b).tolist(), ["?"] * (len(b) + 1)]
    lines = [["From ↓ to →", "empty", *b], ["---"] * (len(b) + 2)]
    lines += [[f"**{letter}**", *row] for letter, row in zip(["empty", *a], rows, strict=True)]
    table = "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
    return (
        f"This table goes from *{a}* to *{b}*. Fill in its last row, from left to right.\n\n{table}"
    )


def other_words(random: Random) -> dict[str, Any]:
    beginnings = ["sea", "tea", "pan", "tin", "car", "ear", "ten", "pit", "ran", "net", "sat"]
    ends = ["cart", "rain", "east", "neat", "part", "into", "tank", "area", "pant", "star", "trap"]
    return {"a": str(random.choice(beginnings)), "b": str(random.choice(ends))}


one_row = Calculation(
    last_row,
    prompt=describe_table,
    given={"a": "sea", "b": "east"},
    vary=other_words,
    mistakes=[pays_to_keep, never_inserts, skips_the_first_cell],
    hints=[
        "The first cell turns the whole word into the empty word. How many deletions is that?",
        "For each other cell, work out three sums: above + 1, left + 1, and upper left + 1. If the "
        "row's letter equals the column's, the last sum is upper left + 0. Take the smallest.",
    ],
    takeaway="The last of those numbers is the edit distance between the two whole words.",
)


def edit_distance(a: str, b: str) -> int:
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            if i == 0 or j == 0:
                table[i][j] = i + j
            else:
                diagonal = table[i - 1][j - 1] + (a[i - 1] != b[j - 1])
                table[i][j] = min(diagonal, table[i - 1][j] + 1, table[i][j - 1] + 1)
    return table[-1][-1]


def _filled(a: str, b: str, *, edge: int = 1, keep: int = 0, replace: int = 1) -> Table:
    """The table, filled with other costs."""
    table = [[edge * (i + j) for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i, j in np.ndindex(len(a), len(b)):
        diagonal = table[i][j] + (keep if a[i] == b[j] else replace)
        table[i + 1][j + 1] = min(diagonal, table[i][j + 1] + 1, table[i + 1][j] + 1)
    return table


def leaves_the_edges_at_zero(a: str, b: str) -> int:
    """The first row and the first column are still 0. They must count 0, 1, 2 and so on."""
    return _filled(a, b, edge=0)[-1][-1]


def charges_for_equal_letters(a: str, b: str) -> int:
    """You added 1 for equal letters too. Keeping a letter costs nothing."""
    return _filled(a, b, keep=1)[-1][-1]


def turns_the_test_around(a: str, b: str) -> int:
    """You added 1 where the letters are equal. Add it where they differ."""
    return _filled(a, b, keep=1, replace=0)[-1][-1]


def never_replaces(a: str, b: str) -> int:
    """You counted a replacement as two edits. From the upper left, it costs only 1."""
    return _filled(a, b, replace=2)[-1][-1]


def reads_past_the_end(a: str, b: str) -> int:
    """Row 0 is the empty word, so row i has the letter `a[i - 1]`, and column j has `b[j - 1]`."""
    if a and b:
        raise IndexError
    return len(a + b)


def returns_the_table(a: str, b: str) -> Table:
    """That is the whole table, and it is right. Return only its last cell, `table[-1][-1]`."""
    return _filled(a, b)


def returns_the_last_row(a: str, b: str) -> list[int]:
    """That is the whole last row, and it is right. Return only its last cell, `table[-1][-1]`."""
    return _filled(a, b)[-1]


def compares_place_by_place(a: str, b: str) -> int:
    """You compared the letters place by place. That misses letters that have only been shifted."""
    return sum(one != other for one, other in zip(a, b, strict=False)) + abs(len(a) - len(b))


def adds_the_same_cost_to_every_step(a: str, b: str) -> int:
    """Where the letters are equal, you made all three steps free. Only the step from the upper
    left is free there. A step from above or from the left always costs 1."""
    table = _filled(a, b)
    for i, j in np.ndindex(len(a), len(b)):
        smallest = min(table[i][j], table[i][j + 1], table[i + 1][j])
        table[i + 1][j + 1] = smallest + (a[i] != b[j])
    return table[-1][-1]


def word_pairs(random: Random) -> Iterator[tuple[str, str]]:
    yield from [("cat", "cuts"), ("a", "a"), ("a", "b"), ("at", "cat"), ("cat", "at"), ("", "at")]
    yield from [("stone", "tones"), ("form", "from")]
    yield from [("to", "too"), ("too", "to"), ("at", ""), ("cat", "t"), ("t", "cat")]
    yield from [("seat", "sat"), ("sat", "seat")]
    for lengths in random.integers(2, 7, (8, 2)):
        a, b = ("".join(random.choice(list("aenst"), length)) for length in lengths)
        yield a, b


editing = Exercise(
    edit_distance,
    inputs=word_pairs,
    without=["levenshtein", "edit_table", "edit_path"],
    mistakes=[
        leaves_the_edges_at_zero,
        charges_for_equal_letters,
        turns_the_test_around,
        never_replaces,
        reads_past_the_end,
        returns_the_table,
        returns_the_last_row,
        compares_place_by_place,
        adds_the_same_cost_to_every_step,
    ],
    hints=[
        "Use two loops: `for i in range(len(a) + 1):` and, inside it, the same for `j` and `b`.",
        "If `i` or `j` is 0, the cell is `i + j`. Otherwise it is the `min` of three sums.",
        "The sum from the upper left is `table[i - 1][j - 1] + (a[i - 1] != b[j - 1])`. In a sum, "
        "`True` counts as 1 and `False` as 0.",
    ],
    takeaway="Building an answer from stored answers to smaller questions is called dynamic "
    "programming.",
)


def warped_distance(a: Curve, b: Curve) -> float:
    table = {(0, 0): 0.0}
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            before = [(i - 1, j - 1), (i - 1, j), (i, j - 1)]
            smallest = min(table[cell] for cell in before if cell in table)
            table[i, j] = (a[i - 1] - b[j - 1]) ** 2 + smallest
    return table[len(a), len(b)] ** 0.5


def forgets_the_root(a: Curve, b: Curve) -> float:
    """That is the last cell, and it is right. The distance is its square root."""
    return warped_distance(a, b) ** 2


def adds_plain_gaps(a: Curve, b: Curve) -> float:
    """You added the gaps as they are. Square each gap, and take the root at the end."""
    return float(sequences.warping_table(np.sqrt(sequences.squared_gaps(a, b)))[-1, -1])


def takes_the_root_of_plain_gaps(a: Curve, b: Curve) -> float:
    """You took the root at the end, but did not square the gaps before you added them."""
    return sqrt(adds_plain_gaps(a, b))


def pairs_in_order(a: Curve, b: Curve) -> float:
    """You paired the steps in order, and left one out. With warping, every step has a partner."""
    return sqrt(np.trace(sequences.squared_gaps(a, b)))


def pairs_freely(a: Curve, b: Curve) -> float:
    """You gave each step of a its nearest value. But the pairs must keep both curves in order."""
    return sqrt(sequences.squared_gaps(a, b).min(axis=1).sum())


def other_curves(random: Random) -> dict[str, Any]:
    return {"a": random.integers(0, 9, 3).tolist(), "b": random.integers(0, 9, 4).tolist()}


two_curves = Calculation(
    warped_distance,
    prompt="Work out the warping distance between a = {a} and b = {b}, to two decimals.",
    given={"a": [1, 6, 2], "b": [3, 8, 5, 1]},
    vary=other_curves,
    tolerance=0.0051,
    mistakes=[
        forgets_the_root,
        adds_plain_gaps,
        takes_the_root_of_plain_gaps,
        pairs_in_order,
        pairs_freely,
    ],
    hints=[
        "Draw a table of three rows and four columns. Write the squared gap into each cell.",
        "Go through it row by row. To each gap, add the smallest of the totals above, on the left "
        "and at the upper left. Then take the root of the last total.",
    ],
)


def three_curves() -> list[list[int]]:
    return [[0], [1], [1, 1, 1, 1]]


def why_no_shortcut(curves: Sequence[Curve]) -> str | None:
    if len(curves) != 3 or not all(np.ndim(curve) == 1 and len(curve) for curve in curves):
        return "Give three lists of numbers, as in `[[0, 1], [2], [3, 3]]`."
    d = sequences.warping_distances(curves, curves)
    if any(d[x, z] > d[x, p] + d[p, z] + 1e-9 for x, p, z in permutations(range(3))):
        return None
    short, middle, long = sorted([d[0, 1], d[1, 2], d[0, 2]])
    return (
        f"The longest of the three distances is {long:.2f}, and the other two add up to "
        f"{short:.2f} + {middle:.2f}. The longest must be larger than that sum."
    )


shortcut = Challenge(
    three_curves,
    objection=why_no_shortcut,
    hints=[
        "Choose two curves that differ but are at distance 0. By the rule, any third curve would "
        "have to be equally far from both.",
        "A curve may have just one step. Compare `[0]` with `[1]`, and then with `[1, 1]`.",
    ],
    takeaway="So a search that relies on the triangle inequality can miss the nearest curve.",
)

model_answer = ModelAnswer(
    "Use edit distance for the names. They are sequences of letters, and one missing letter costs "
    "1 edit, where overlap would count a mismatch at most of the places after it.",
    "Use warping for the signatures. They are sequences of numbers, and the same person writes "
    "each part a little faster or slower every time.",
    "Edit distance can fail when several names are equally near, or when the nearest is another "
    "customer. Warping can fail because it ignores speed, so a slow, careful copy looks real.",
    "The index is safe only for the names. Edit distance obeys the triangle inequality and warping "
    "does not, so the index could skip the nearest signature.",
)
