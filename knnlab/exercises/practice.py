"""Endless practice: mixed problems from chosen lessons, each time with fresh numbers."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from knnlab.exercises.checker import Calculation
from knnlab.exercises.comparing import shown
from knnlab.exercises.display import GRAY, box, inline
from knnlab.exercises.problems import ON_PAPER, Problem, problems_of
from knnlab.exercises.result import Result
from knnlab.explorers.outputs import Keys, live_output

HOW_TO_TYPE = "Type numbers such as `2.5` or `2/3`, with a comma between two of them."


def practice(*lessons: Any, seed: int | None = None) -> "Practice":
    """Offer one problem after another from these lessons, as in `practice(3, 5)`.

    With no lesson, the problems come from the whole course.
    """
    if len(lessons) == 1 and isinstance(lessons[0], list | tuple | range):
        lessons = tuple(lessons[0])
    return Practice(problems_of(lessons or ON_PAPER), np.random.default_rng(seed))


class Practice:
    """A problem, a box for the answer, and buttons to check it, to get help and to go on."""

    def __init__(self, problems: list[Problem], random: np.random.Generator) -> None:
        self._waiting, self.count = _endless(problems, random), 0
        # An Output widget would render Markdown by itself, but not every notebook page has one.
        # The page draws the formulas, because Colab lacks the library that the site uses for them.
        self.paper, self.hints = widgets.HTMLMath(), widgets.HTMLMath()
        self.feedback = widgets.HTML()
        self.keys = Keys()
        self.entry = widgets.Text(description="Answer", placeholder="for example: 2.5, 2/3")
        self.entry.continuous_update = False  # so that Enter checks, but not every key
        self.entry.observe(lambda _: self.entry.value and self.check(), "value")
        buttons = [
            _button("Check", self.check),
            _button("Hint", self.hint),
            _button("Show the answer", self.reveal),
        ]
        self.form = widgets.HBox([self.entry, *buttons], layout={"flex_flow": "row wrap"})
        go_on = _button("Next problem", self.next)
        rows = [self.paper, self.form, self.feedback, self.hints, go_on, self.keys]
        self.widget = widgets.VBox(rows).add_class("knnlab-practice")
        self.next()

    def next(self) -> Problem:
        """Go on to another problem."""
        self.problem, self.count = next(self._waiting), self.count + 1
        task, parts = self.problem.task, self.problem.parts
        title = f"**Problem {self.count}**, from lesson {self.problem.source}"
        if isinstance(task, Calculation):
            order = f"Type the numbers in this order: {'; '.join(parts)}." if parts else ""
            html = markdown2html_mistune(f"{title}\n\n{self.problem.text}\n\n{order}")
        else:
            html = markdown2html_mistune(f"{title}\n\n{self.problem.lead_in}") + task._repr_html_()
        self.paper.value = _styled(html)
        self.form.layout.display = None if isinstance(task, Calculation) else "none"
        self.entry.value = self.feedback.value = self.hints.value = ""
        return self.problem

    def check(self) -> Result:
        """Judge the text in the box."""
        task = self._calculation()
        numbers = _numbers_in(self.entry.value)
        wanted = np.size(task.right(**task.given))
        if len(numbers) == wanted:
            result = task.check(numbers if wanted > 1 else numbers[0])
        else:
            result = Result(
                "not yet", f"The answer has {wanted} number{'s' * (wanted > 1)}. {HOW_TO_TYPE}"
            )
        self.feedback.value = result._repr_html_()
        return result

    def hint(self) -> None:
        """Show one more hint for this problem."""
        self.hints.value = _styled(markdown2html_mistune(self._calculation().hint().text))

    def reveal(self) -> None:
        """Show the answer to this problem."""
        task = self._calculation()
        answer = shown(np.round(task.right(**task.given), 3))
        self.feedback.value = box(GRAY, inline(f"The answer is `{answer}`."))

    def _calculation(self) -> Calculation:
        if not isinstance(self.problem.task, Calculation):
            raise ValueError("This problem has options. Click one of them.")
        return self.problem.task

    def _ipython_display_(self) -> None:
        still = {"text/plain": "Practice problems. Run this cell to get them."}
        data, metadata = live_output(self.widget, self.keys, (still, {}))
        display(data, metadata=metadata, raw=True)


def _button(label: str, action: Callable[[], Any]) -> widgets.Button:
    button = widgets.Button(description=label)
    button.on_click(lambda _: action())
    return button


def _styled(html: str) -> str:
    """Give text and tables the look that they have in a lesson, in JupyterLab or the Notebook."""
    classes = "jp-RenderedHTMLCommon rendered_html"
    return f'<div class="{classes}" style="line-height:1.5">{html}</div>'


def _numbers_in(text: str) -> list[float]:
    """The numbers and fractions in a typed list, or none if it holds anything else."""
    pieces = re.findall(r"[^\s,;()\[\]]+", re.sub(r"\s*/\s*", "/", text.replace("−", "-")))
    try:
        fractions = (piece.partition("/") for piece in pieces)
        return [float(top) / float(bottom if line else 1) for top, line, bottom in fractions]
    except (ValueError, ZeroDivisionError):
        return []


def _endless(problems: list[Problem], random: np.random.Generator) -> Iterator[Problem]:
    """Every problem once, and after that only the calculations, whose numbers are always new."""
    calculations = [problem for problem in problems if isinstance(problem.task, Calculation)]
    while True:
        yield from (problems[i].drawn(random) for i in random.permutation(len(problems)))
        problems = calculations or problems
