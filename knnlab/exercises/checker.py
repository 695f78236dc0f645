"""Three kinds of exercise: write a function, work out a value, or find an example.

An exercise is data: a right answer, inputs to try, and the mistakes that people really make.
A mistake is a function like the right one, and its docstring is what the learner is told.
The learner's function or variable has the name of the right one.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field, replace
from textwrap import indent
from typing import Any, NamedTuple, Self

import numpy as np

from knnlab.exercises.attempt import Attempt, attempt, is_blank, result_of
from knnlab.exercises.comparing import (
    as_typed,
    first_difference,
    has_gap,
    how_it_differs,
    is_only_rounded,
    is_table,
    plain,
    shown,
)
from knnlab.exercises.display import Markdown, show_source, source_of
from knnlab.exercises.equality import same
from knnlab.exercises.result import Result
from knnlab.exercises.time_limit import TooSlow, time_limit
from knnlab.exercises.values import encode

Function = Callable[..., Any]
Arguments = tuple[Any, ...]
Random = np.random.Generator

BLANK = Result("not attempted", "Replace the `...` with your answer, then run the cell again.")
UNFINISHED = Result(
    "not yet", "A `...` is still in your answer. Replace it with the missing value."
)
SECONDS = 3  # for one call of a learner's function
ENDLESS = (
    f"Your function was still running after {SECONDS} seconds, so it was stopped. "
    "Does a loop in it never end for this input?"
)
BORROWED = (
    "That uses a library's `{}`, which does the whole job. It is the right tool after this "
    "exercise. Here, write the steps yourself, so that you know what it does."
)


class Trial(NamedTuple):
    """One case, its right result, and what the learner's function made of it."""

    case: Arguments
    expected: Any
    made: Attempt


@dataclass(repr=False)
class Task:
    """What every kind of exercise has."""

    right: Function
    _: KW_ONLY
    hints: Sequence[str] = ("This exercise has no hints.",)
    mistakes: Sequence[Function] = ()
    takeaway: str = ""  # said after "Correct."
    points: int = 1
    tolerance: float = 1e-9
    ordered: bool = False  # whether the labels of a Series, table or dictionary must be in order
    hints_given: int = field(default=0, init=False)

    @property
    def name(self) -> str:
        return self.right.__name__

    def __repr__(self) -> str:
        return f"Use .check({self.name}), .hint() or .solution() on this exercise."

    def check(self, answer: Any) -> Result:
        """Say whether the answer is not attempted, not yet right, or correct."""
        raise NotImplementedError

    def hint(self) -> Markdown:
        """Show one more hint than last time."""
        self.hints_given = min(self.hints_given + 1, len(self.hints))
        given = enumerate(self.hints[: self.hints_given], start=1)
        return Markdown("\n\n".join(f"**Hint {n} of {len(self.hints)}.** {h}" for n, h in given))

    def solution(self) -> Markdown:
        """Show what to type in the answer cell."""
        raise NotImplementedError

    def _same(self, expected: Any, actual: Any) -> bool:
        return same(expected, actual, self.tolerance, self.ordered)

    def _assignment(self, value: Any) -> str:
        """The line that gives the answer this value, as Markdown."""
        return f"```python\n{self.name} = {as_typed(value, self.check)}\n```"

    def _message_of_mistake(self, behaves_like: Callable[[Function], bool]) -> str:
        found = next(filter(behaves_like, self.mistakes), None)
        return " ".join((found.__doc__ or "").split()) if found else ""


@dataclass(repr=False, kw_only=True)
class Exercise(Task):
    """The learner writes a function. `inputs` yields arguments for it, small ones included."""

    inputs: Callable[[Random], Iterable[Arguments]]
    points: int = 2
    # Where several results are right: a test of (result, *arguments), instead of equality.
    accepts: Callable[..., bool] | None = None
    # Functions, classes or methods of any library that would do the whole job.
    without: Sequence[str] = ()

    @property
    def refused(self) -> set[str]:
        return {f"knnlab.{self.name}", *self.without}

    def check(self, answer: Any, seed: int = 0) -> Result:
        if is_blank(answer):
            return BLANK
        if not callable(answer):
            message = f"Pass the function itself, with no brackets after it: `check({self.name})`."
            return Result("not yet", message)
        cases = self.cases(seed)
        started: list[Arguments] = []

        def timed_attempt(case: Arguments) -> Attempt:
            started.append(case)
            with time_limit(SECONDS):
                return attempt(answer, case, self.refused)

        tries = ([timed_attempt(case) for case in form] for form in forms(cases))
        try:
            return self.judge(cases, tries)
        except TooSlow:
            return Result("not yet", ENDLESS, {"given": self._described(started[-1])})
        except KeyboardInterrupt:
            return Result("not yet", "You stopped the check. Does a loop in your code never end?")

    def solution(self) -> Markdown:
        return show_source(self.right)

    def cases(self, seed: int) -> list[Arguments]:
        return list(self.inputs(np.random.default_rng(seed)))

    def judge(self, cases: list[Arguments], tries: Iterable[list[Attempt]]) -> Result:
        """Judge what a function gave for each form of the cases, wherever it was called."""
        expected = [result_of(self.right, case) for case in cases]
        failed = []
        for attempts in tries:
            borrowed = [made.borrowed for made in attempts if made.borrowed]
            if borrowed:
                return Result("not yet", BORROWED.format(borrowed[0]))
            trials = [Trial(*each) for each in zip(cases, expected, attempts, strict=True)]
            if all(map(self._passes, trials)):
                return Result("correct", self.takeaway)
            failed.append(trials)
        # The form that raised the fewest errors is the one that the learner had in mind.
        return self._explain(min(failed, key=_count_errors))

    def _explain(self, trials: list[Trial]) -> Result:
        """Name the mistake if it is a known one, and show the smallest case that fails."""
        if all(trial.made.value is ... for trial in trials):
            return BLANK
        failures = [trial for trial in trials if not self._passes(trial)]
        message = self._message_of_mistake(lambda wrong: self._behaves_like(wrong, trials))
        if self.ordered and all(same(f.expected, f.made.value, self.tolerance) for f in failures):
            message = message or "Those are the right labels and values, in the wrong order."
        if all(
            is_only_rounded(each.expected, each.made.value, self.tolerance) for each in failures
        ):
            message = message or "That is very close. If your function rounds, take that out."
        return self._report(min(failures, key=_size), message)

    def _passes(self, trial: Trial) -> bool:
        if trial.made.error:
            return False
        if self.accepts is None:
            return self._same(trial.expected, trial.made.value)
        return bool(attempt(self.accepts, (trial.made.value, *trial.case)).value)

    def _behaves_like(self, wrong: Function, trials: list[Trial]) -> bool:
        for case, _, yours in trials:
            its = attempt(wrong, case)
            if its.error_name != yours.error_name or not self._same(its.value, yours.value):
                return False
        return True

    def _described(self, case: Arguments) -> str:
        lines = []
        for name, value in zip(inspect.signature(self.right).parameters, case, strict=False):
            space = "\n" if is_table(value) else " "
            lines.append(f"{name} ={space}{shown(value)}")
        return "\n".join(lines)

    def _report(self, trial: Trial, mistake: str) -> Result:
        case, expected, made = trial
        evidence = {"given": self._described(case)}
        evidence["for example" if self.accepts else "expected"] = shown(expected)
        if made.error:
            message, evidence["raised"] = "Your function stopped with an error.", made.error
        else:
            message, evidence["yours"] = "Work this case by hand, and compare.", shown(made.value)
            if not self.accepts and not np.isscalar(expected):
                rules = self.tolerance, self.ordered
                evidence["first difference"] = first_difference(expected, made.value, *rules)
            if made.value is None:
                message = "Your function gave nothing back. Does it end with `return`?"
        if made.printed:
            evidence["printed"] = made.printed.strip()[:300]
        return Result("not yet", mistake or message, evidence)


@dataclass(repr=False, kw_only=True)
class Calculation(Task):
    """The learner works out a value from the numbers `given`, which `prompt` shows.

    `prompt` is Markdown with a {field} per number, or a function of them that returns Markdown.
    `vary` draws other numbers, so that each student in a class can have their own.
    """

    prompt: str | Callable[..., str]
    given: Mapping[str, Any] = field(default_factory=dict)
    vary: Callable[[Random], Mapping[str, Any]] | None = None

    def ask(self) -> Markdown:
        write = self.prompt.format if isinstance(self.prompt, str) else self.prompt
        return Markdown(write(**self.given))

    def varied(self, seed: int) -> Self:
        """The same exercise on other numbers, where no known mistake gives the right value."""
        random = np.random.default_rng(seed)
        if self.vary is None:
            return self
        for _ in range(1000):
            other = replace(self, given=self.vary(random))
            value = other.value_of(other.right)
            if not any(other._gives(wrong, value) for wrong in other.mistakes):
                return other
        raise ValueError(f"A mistake always gives the same value as `{self.name}`. Remove it.")

    def check(self, answer: Any) -> Result:
        if is_blank(answer):
            return BLANK
        if has_gap(answer):
            return UNFINISHED
        if self._gives(self.right, answer):
            return Result("correct", self.takeaway)
        message = self._message_of_mistake(lambda wrong: self._gives(wrong, answer))
        expected = self.value_of(self.right)
        message = message or how_it_differs(expected, answer, self.tolerance, self.ordered)
        return Result("not yet", message, {"yours": shown(answer)})

    def solution(self) -> Markdown:
        answer = self._assignment(self.value_of(self.right))
        steps = indent(source_of(self.right), "    ")
        return Markdown(f"{answer}\n\nWritten as a function, the steps are:\n\n{steps}")

    def _gives(self, function: Function, answer: Any) -> bool:
        return self._same(self.value_of(function), answer)

    def value_of(self, function: Function) -> Any:
        """What the solution, or a mistake, gives. It gets a copy, since it may change that."""
        return function(**deepcopy(self.given))


@dataclass(repr=False, kw_only=True)
class Challenge(Task):
    """The learner finds any value with some property. `right` returns one such value.

    `objection` takes an answer, and returns what is wrong with it, or None.
    """

    objection: Callable[[Any], str | None]
    points: int = 2

    def check(self, answer: Any) -> Result:
        if is_blank(answer):
            return BLANK
        if has_gap(answer):
            return UNFINISHED
        made, evidence = attempt(self.objection, (answer,)), {"yours": shown(answer)}
        if made.error:
            message = "That could not be tried. Does it have the form that the exercise asks for?"
            return Result("not yet", message, evidence | {"raised": made.error.split("\nat: ")[0]})
        if made.value is None:
            return Result("correct", self.takeaway)
        return Result(
            "not yet",
            self._message_of_mistake(lambda wrong: same(wrong(), answer)) or made.value,
            evidence,
        )

    def solution(self) -> Markdown:
        remark = inspect.getdoc(self.right) or "Other answers may be right too."
        return Markdown(f"{self._assignment(self.right())}\n\n{remark}")


def forms(cases: list[Arguments]) -> Iterator[list[Arguments]]:
    """The cases as given, as arrays and as lists: code written for any of them is right."""
    for form in (lambda value: value, as_array, plain):
        yield [tuple(map(form, case)) for case in cases]


def as_array(value: Any) -> Any:
    """A list as an array, unless that would turn its numbers into text."""
    if not isinstance(value, list):
        return value
    array = attempt(np.array, (value,)).value
    return array if array is not None and same(value, array) else value


def _count_errors(trials: list[Trial]) -> int:
    return sum(bool(trial.made.error) for trial in trials)


def _size(trial: Trial) -> int:
    return len(repr(encode(trial.case)))
