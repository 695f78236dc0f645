"""The lessons' problems that can be solved away from the lesson, each time on fresh numbers."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

import numpy as np

from knnlab.exercises.checker import Calculation
from knnlab.exercises.comparing import plain
from knnlab.exercises.lead_ins import LEAD_INS, PARTS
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


class Problem(NamedTuple):
    source: str  # the number of a lesson, such as 03, or the name of an instructor's notebook
    name: str
    task: Calculation | Question
    lead_in: str = ""
    parts: tuple[str, ...] = ()  # what each number of the answer is, if there are several

    def drawn(self, random: np.random.Generator) -> "Problem":
        """The same problem with other numbers, or with its options in another order."""
        if isinstance(self.task, Calculation):
            varied = self.task.varied(int(random.integers(2**32)))
            # As in an assignment. A prompt would show NumPy's numbers as np.int64(3).
            return self._replace(task=replace(varied, given=plain(varied.given)))
        order = random.permutation(len(self.task.options))
        return self._replace(
            task=Question(self.task.prompt, *(self.task.options[i] for i in order))
        )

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
    return [_problem(number, name) for number in sorted(numbers) for name in ON_PAPER[number]]


def _problem(lesson: int, name: str) -> Problem:
    task = getattr(import_module(f"knnlab.exercises.lesson{lesson:02}"), name)
    lead_in, parts = LEAD_INS.get((lesson, name), ""), PARTS.get((lesson, name), ())
    return Problem(f"{lesson:02}", name, task, lead_in, parts)
