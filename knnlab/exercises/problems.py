"""The lessons' problems that can be solved away from the lesson, each time on fresh numbers."""

from collections.abc import Iterable
from importlib import import_module
from typing import NamedTuple

import numpy as np

from knnlab.exercises.checker import Calculation
from knnlab.exercises.question import Question

# Those left out need a picture or a computer.
ON_PAPER = {
    1: ["rebuild", "best_cut", "more_rows", "paying"],
    2: ["three_birds", "odd_k", "k_means"],
    3: ["three_ways", "text_lengths", "whose_range", "one_typo"],
    4: ["two_speakers", "numbered_sounds"],
    5: ["small_table", "two_switches"],
    6: ["no_mistakes", "leaving_out", "best_score"],
    7: ["an_id_column", "id_gain", "forgetting"],
    8: ["larger_k", "tricubing", "lone_neighbor", "abba_again"],
    9: ["shape_or_width", "one_window", "which_kernel"],
    10: ["lagging", "forecast"],
    11: ["same_error", "stuck", "cooling", "perfect_score"],
    12: ["which_rows", "merging", "where_to_reduce", "many_features"],
    13: ["wrong_labels", "wide_box", "even_or_odd"],
    14: ["baseline", "second_try"],
    15: ["endless_rows", "three_groups", "growing_k"],
    16: ["ten_tumors", "far_away"],
    17: ["fewest_edits", "one_row", "half_speed", "two_curves"],
    18: ["two_texts", "without_alcohol"],
    19: ["what_comes_back", "counting_work", "why_stuck"],
    20: ["three_strips", "shuffled_pixels", "turned_copies", "counting_copies"],
    21: ["most_spread", "two_rows", "tiny_change", "three_voters", "one_step", "more_freedom"],
}
# What the lesson has said just before a problem, where the problem relies on it.
LEAD_INS = {
    "rebuild": "A decision tree has learned the species of 57 penguins.",
    "best_cut": "A rule cuts these birds into two groups by the length of the bill, and gives "
    "each group its most common species.",
    "more_rows": "You compare a decision tree with kNN.",
    "two_speakers": "A survey lists each speaker's age, city and language.",
    "numbered_sounds": "A feature's values are the sounds of English, such as b, ch and z.",
    "two_switches": "A light is on when exactly one of two switches is on. All four settings "
    "of the switches are stored.",
    "leaving_out": "The length of a bird's bill is used to predict its sex.",
    "id_gain": "A table has one row for each verb, and the class is its past-tense ending.",
    "forgetting": "A model predicts the past tense of a verb from its sounds. Some verbs are "
    "irregular.",
    "larger_k": "The curve that 1-NN regression predicts is a series of steps.",
    "abba_again": "Four stored words have the classes A, B, C and A. Their distances d from the "
    "query are 2, 1, 4 and 3.",
    "shape_or_width": "You fit a curve by kernel regression.",
    "forecast": "The carbon dioxide in the air was measured every month until the end of 1989.",
    "stuck": "You search for feature weights.",
    "endless_rows": "You predict the sex of a penguin from its bill. Males and females overlap.",
    "far_away": "kNN predicts from the size of a tumor whether it is benign or malignant. Small "
    "tumors are mostly benign.",
    "why_stuck": "A greedy walk on a neighbor graph searches for the row nearest to a query.",
}


class Problem(NamedTuple):
    lesson: int
    name: str
    task: Calculation | Question

    def drawn(self, random: np.random.Generator) -> "Problem":
        """The same problem with other numbers, or with its options in another order."""
        if isinstance(self.task, Calculation):
            return self._replace(task=self.task.varied(int(random.integers(2**32))))
        order = random.permutation(len(self.task.options))
        return self._replace(
            task=Question(self.task.prompt, *(self.task.options[i] for i in order))
        )

    @property
    def lead_in(self) -> str:
        return LEAD_INS.get(self.name, "")

    @property
    def text(self) -> str:
        """The whole problem as Markdown, without a question's options."""
        asked = self.task.ask().text if isinstance(self.task, Calculation) else self.task.prompt
        return f"{self.lead_in}\n\n{asked}".strip()


def problems_of(lessons: Iterable[int | str]) -> list[Problem]:
    """The problems of these lessons, in the order of the course."""
    numbers = set()
    for lesson in lessons:
        digits = str(lesson).split("_")[0].strip()
        if not digits.isdecimal() or int(digits) not in ON_PAPER:
            raise ValueError(
                f"There are no problems for lesson {lesson!r}. Give lesson numbers from "
                f"{min(ON_PAPER)} to {max(ON_PAPER)}, such as 3 and 5."
            )
        numbers.add(int(digits))
    return [
        Problem(number, name, getattr(import_module(f"knnlab.exercises.lesson{number:02}"), name))
        for number in sorted(numbers)
        for name in ON_PAPER[number]
    ]
