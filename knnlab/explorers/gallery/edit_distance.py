"""Type two words, and see the table of edit distances and the edits that it finds."""

from collections.abc import Hashable
from itertools import pairwise
from unicodedata import normalize

import numpy as np
from matplotlib.transforms import Bbox

from knnlab import sequences
from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.plots import edits
from knnlab.plots.picture import panels
from knnlab.plots.stand_ins import StandIns
from knnlab.sequences import Cell

ROOMS = (7, 12, 16, 20)  # the sizes of the table, in letters
LONGEST = ROOMS[-1]


def edit_distance(a: str = "stone", b: str = "tones") -> Explorer:
    """Show how the edit distance from word `a` to word `b` is found. Click a cell to see why."""
    if not (isinstance(a, str) and isinstance(b, str)):
        raise ValueError('This explorer compares two words. Put each in quotes, as in "stone".')
    return EditDistance(a, b)


class EditDistance(Explorer):
    """The query is the chosen cell, as (column, row). With new words, it is the last cell."""

    def __init__(self, a: str, b: str) -> None:
        self.table, self.listing = panels(2, size=(760, 350))
        super().__init__(
            self.table,
            alt="A table of edit distances between the beginnings of two words, and the edits.",
            pointers=[self.table],
            a=controls.text("From", a),
            b=controls.text("To", b),
        )

    def start(self) -> None:
        self.chosen: dict[tuple[str, str], Array] = {}

    def words(self) -> tuple[str, str]:
        a, b = (normalize("NFC", self[name].strip()) for name in "ab")
        return a, b

    @property
    def query(self) -> Array:
        a, b = self.words()
        return self.chosen.get((a, b), np.array([len(b), len(a)]))

    @query.setter
    def query(self, point: Array) -> None:
        a, b = self.words()
        self.chosen = {(a, b): np.clip(np.rint(point), 0, [len(b), len(a)]).astype(int)}

    def on_nudge(self, point: Array) -> None:
        self.query = self.query + np.sign((point - self.query).round(6))  # a whole cell

    def parts(self) -> list[Bbox]:
        return self.figure.bbox.splitx(0.5)

    def scene_key(self) -> Hashable:
        return self._room()

    def draw_scene(self) -> None:
        edits.set_up(self.table, self.listing, self._room())

    def draw(self) -> str:
        a, b = self.words()
        if max(len(a), len(b)) > LONGEST:
            return f"The table has room for {LONGEST} letters. Type shorter words."
        (j, i), table = self.query.tolist(), sequences.edit_table(a, b)
        path, moves = sequences.edit_path(a[:i], b[:j]), sequences.edit_moves(table, a, b, (i, j))
        stand_ins = StandIns(a + b)
        drawn_a, drawn_b = stand_ins.replace(a), stand_ins.replace(b)
        edits.table(self.table, drawn_a, drawn_b, table, path)
        edits.rings(self.table, moves)
        steps = ["start", *(_move(drawn_a, drawn_b, *step) for step in pairwise(path))]
        words = [drawn_b[:column] + drawn_a[row:i] for row, column in path]
        edits.listing(self.listing, steps, words, [table[cell] for cell in path])
        count = f"{table[i, j]} edit{'s' * int(table[i, j] != 1)}"
        summary = f"From {_quoted(a[:i])} to {_quoted(b[:j])} takes {count}."
        ways = [
            f"{_SIDES[i - row, j - column]}, {_move(a, b, (row, column), (i, j))}: "
            f"{table[row, column]} + {total - table[row, column]} = {total}."
            for (row, column), total in moves.items()
        ]
        if len(ways) > 1:
            ways.append("The framed cell takes the smallest.")
        return " ".join([summary, *ways]) + stand_ins.note()

    def _room(self) -> int:
        """The letters that the table has room for. It changes seldom, so that typing is calm."""
        letters = max(map(len, self.words()))
        return next((room for room in ROOMS if room >= letters), LONGEST)


_SIDES = {(1, 1): "From the upper left", (1, 0): "From above", (0, 1): "From the left"}


def _move(a: str, b: str, start: Cell, end: Cell) -> str:
    """The step from one cell to the next, in words."""
    old, new = a[start[0] : end[0]], b[start[1] : end[1]]
    if old and new:
        return f"keep “{old}”" if old == new else f"replace “{old}” by “{new}”"
    return f"delete “{old}”" if old else f"insert “{new}”"


def _quoted(text: str) -> str:
    return f"“{text}”" if text else "the empty word"
