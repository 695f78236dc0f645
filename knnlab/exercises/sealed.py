"""An exercise as plain data that can check an answer, but does not hold the solution.

A function's exercise keeps what the solution and each mistake give for the inputs of `check`.
A calculation keeps only fingerprints, which a value near enough to theirs will match.
"""

import inspect
from dataclasses import dataclass
from numbers import Real
from typing import Any

from knnlab.exercises import fingerprints_format2
from knnlab.exercises.attempt import attempt, is_blank, result_of
from knnlab.exercises.checker import BLANK, UNFINISHED, Calculation, Exercise, Function, Task
from knnlab.exercises.comparing import has_gap, shown
from knnlab.exercises.display import Markdown
from knnlab.exercises.equality import OTHER_VALUE, comparable, difference
from knnlab.exercises.fingerprints import fingerprinted, restored
from knnlab.exercises.result import Result
from knnlab.exercises.values import decode, encode

ROUGHLY = 10  # An answer within this many tolerances is told that it is close.
NO_SOLUTION = Markdown("This is an assignment, and holds no solution. Try `hint()`.")


def seal(task: Task) -> dict[str, Any]:
    functions = [task.right, *task.mistakes]
    sealed: dict[str, Any] = {
        "name": task.name,
        "messages": [" ".join((mistake.__doc__ or "").split()) for mistake in task.mistakes],
        "settings": {
            "hints": task.hints,
            "takeaway": task.takeaway,
            "tolerance": task.tolerance,
            "ordered": task.ordered,
        },
    }
    if isinstance(task, Calculation):
        values = [task.value_of(function) for function in functions]
        prints = [_fingerprints(value, task.tolerance, task.ordered) for value in values]
        rough = _fingerprints(values[0], ROUGHLY * task.tolerance, task.ordered)
        return sealed | {
            "prompt": task.ask().text,
            "given": encode(task.given),
            "prints": [*prints, rough],
        }
    if not isinstance(task, Exercise) or task.accepts:
        raise ValueError(
            "The test of a Challenge, or of `accepts`, would have to be given to the students. "
            "Use a Calculation, or an Exercise that has one right result."
        )
    cases = task.cases(0)
    made = [[attempt(function, case) for case in cases] for function in functions]
    return sealed | {
        "settings": sealed["settings"] | {"without": task.without},
        "parameters": list(inspect.signature(task.right).parameters),
        "cases": encode(cases),
        "results": [[[encode(a.value), a.error_name] for a in row] for row in made],
    }


def verify(task: Task) -> None:
    """Raise an error unless the exercise accepts its own solution, sealed and on other numbers."""
    if isinstance(task, Calculation):
        tried = [task, *map(task.varied, range(3))]
        results = [unseal(seal(each)).check(each.value_of(each.right)) for each in tried]
    else:
        results = [unseal(seal(task)).check(task.right)]
        results += [task.check(task.right, seed) for seed in range(3) if isinstance(task, Exercise)]
    if not all(results):
        raise ValueError(
            f"The exercise does not accept its own `{task.name}`. Its inputs and results must be "
            "numbers, text, or lists, dictionaries, arrays and tables of those."
        )
    if isinstance(task, Exercise):
        _refuse_a_constant(task)


def unseal(sealed: dict[str, Any]) -> Task:
    if "prints" in sealed:
        parts = {name: sealed[name] for name in ("prompt", "prints", "messages")}
        right = _lookup_function(sealed["name"], "", [], [])  # It only carries the name.
        return SealedCalculation(
            right, given=decode(sealed["given"]), **parts, **sealed["settings"]
        )
    cases, messages = decode(sealed["cases"]), ["", *sealed["messages"]]
    recorded = zip(messages, sealed["results"], strict=True)
    right, *mistakes = (
        _lookup_function(sealed["name"], text, cases, results) for text, results in recorded
    )
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(name, kind) for name in sealed["parameters"]]
    vars(right)["__signature__"] = inspect.Signature(parameters)
    return SealedExercise(right, inputs=lambda _: cases, mistakes=mistakes, **sealed["settings"])


def _lookup_function(name: str, message: str, cases: list[Any], results: list[Any]) -> Function:
    """A function that returns the recorded result for each of these cases, and knows no other."""
    known = {repr(encode(case)): result for case, result in zip(cases, results, strict=True)}

    def look_up(*case: Any) -> Any:
        value, error = known[repr(encode(case))]
        if error:
            error_class = type(error, (Exception,), {})  # a new class with the recorded name
            raise error_class()
        return decode(value)

    look_up.__name__, look_up.__doc__ = name, message
    return look_up


class SealedExercise(Exercise):
    def solution(self) -> Markdown:
        return NO_SOLUTION


@dataclass(repr=False, kw_only=True)
class SealedCalculation(Calculation):
    prints: list[Any]  # fingerprints: of the right value, of each mistake, and a rough one
    messages: list[str]

    def ask(self) -> Markdown:
        return Markdown(str(self.prompt))

    def solution(self) -> Markdown:
        return NO_SOLUTION

    def check(self, answer: Any) -> Result:
        if is_blank(answer) or has_gap(answer):
            return BLANK if is_blank(answer) else UNFINISHED
        is_right, *matches = (attempt(_matches, (answer, mark)).value for mark in self.prints)
        if is_right:
            return Result("correct", self.takeaway)
        messages = [*self.messages, "That is close. Keep all the digits until the last step."]
        found = (text for text, matched in zip(messages, matches, strict=True) if matched)
        message = next(found, "") or _what_is_off(answer, self.prints[0])
        return Result("not yet", message, {"yours": shown(answer)})


def _matches(answer: Any, prints: Any) -> bool:
    if isinstance(prints, dict):  # In a handout of format 2, it is a list.
        return difference(restored(prints["value"]), comparable(answer), tolerance=0) is None
    return fingerprints_format2.matches(answer, *prints)


def _what_is_off(answer: Any, prints: Any) -> str:
    """A fingerprint still shows the form of the right value."""
    if isinstance(prints, dict):
        found = difference(restored(prints["value"]), comparable(answer), tolerance=0)
        if found and found.problem != OTHER_VALUE:
            return f"In your answer, {found.problem}."
    return "That is not the value. Go through the steps again."


def _fingerprints(value: Any, tolerance: float, ordered: bool) -> dict[str, Any]:
    return {"value": fingerprinted(comparable(value, ordered), tolerance)}


def _always(constant: Any) -> Function:
    return lambda *_: constant


def _refuse_a_constant(task: Exercise) -> None:
    results = [result_of(task.right, case) for case in task.cases(0)]
    if not results:
        constants = [0]
    elif all(isinstance(result, Real) for result in results):
        constants = [(min(results) + max(results)) / 2]  # No number is nearer to them all.
    else:
        constants = results
    for constant in constants:
        if task.check(_always(constant)):
            raise ValueError(
                f"A `{task.name}` that always returns {shown(constant)} would pass. "
                "Add inputs for which the right result is another one."
            )
