"""A problem's versions for a quiz, worked out in full, so that writing them runs no more code."""

import re
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from knnlab.classroom.assigning.blanks import HOW_TO_ROUND, Blank, blanks_of, in_one_line
from knnlab.exercises.checker import Random, Task
from knnlab.exercises.problems import Problem
from knnlab.exercises.question import Option, Question
from knnlab.exercises.values import Other

MOST_BLANKS = 12
ANY_PICTURE = re.compile(r"!\[[^\]]*\]\(|<img ")


class NotForPaper(Exception):
    """Says why a problem is left out of the quiz."""


class Version(NamedTuple):
    text: str
    options: tuple[Option, ...] = ()
    blanks: tuple[Blank, ...] = ()
    whole_answer: str = ""
    mistakes: tuple[tuple[str, str], ...] = ()  # what each one gives, and its explanation


def versions_of(problem: Problem, seeds: list[str]) -> list[Version]:
    """One for each seed. Its numbers differ from the earlier ones, for as long as others exist."""
    versions, answers = [], dict[str, str]()
    for seed in seeds:
        random = np.random.default_rng(list(f"{seed} {problem.source} {problem.name}".encode()))
        version = _worked_out(_with_new_numbers(problem, random, used=answers))
        earlier_answer = answers.get(version.text, version.whole_answer)
        if earlier_answer != version.whole_answer:
            raise ValueError(
                "Two papers would have the same text but different answers. Show every number "
                "that `vary` draws in the prompt."
            )
        answers[version.text] = version.whole_answer
        versions.append(version)
    return _in_one_form(versions)


def _with_new_numbers(problem: Problem, random: Random, used: Container[str]) -> Problem:
    """Numbers may repeat if ten tries find no new ones."""
    for _ in range(10):
        drawn = problem.drawn(random)
        if drawn.text not in used:
            break
    return drawn


def _worked_out(problem: Problem) -> Version:
    task = problem.task
    options = task.options if isinstance(task, Question) else ()
    if any(map(ANY_PICTURE.search, [problem.text, *(option.text for option in options)])):
        raise NotForPaper("it needs a picture")
    if isinstance(task, Question):
        if sum(option.is_right for option in options) != 1:
            raise NotForPaper("it does not have exactly one right option")
        has_repeats = len({option.text.strip() for option in options}) < len(options)
        if len(options) < 2 or has_repeats:
            raise NotForPaper("it needs two or more options, all different")
        return Version(problem.text, options)

    value = task.value_of(task.right)
    blanks = blanks_of(value, task.tolerance)
    if len(blanks) > MOST_BLANKS:
        raise NotForPaper(f"its answer has more than {MOST_BLANKS} values")
    for blank in blanks:
        _refuse_an_unclear_value(blank)
    if problem.parts:
        named = zip(problem.parts, blanks, strict=True)
        blanks = [blank._replace(label=label) for label, blank in named]
    mistakes = tuple(
        (in_one_line(task.value_of(wrong), task.tolerance), " ".join((wrong.__doc__ or "").split()))
        for wrong in task.mistakes
    )
    return Version(problem.text, (), tuple(blanks), in_one_line(value, task.tolerance), mistakes)


def _refuse_an_unclear_value(blank: Blank) -> None:
    if not (blank.is_number or blank.is_word or isinstance(blank.value, set | list)):
        raise NotForPaper(f"its solution gives {blank.written[:40]!r}, not a number or a word")
    has_default_tolerance = blank.tolerance == Task.tolerance
    if blank.is_number and has_default_tolerance and 0 < abs(blank.value) < blank.tolerance:
        raise ValueError(
            f"The answer {blank.value:.3g} cannot be told from 0. Set a smaller `tolerance` or, "
            "if it should be 0, round it in the solution."
        )


def _in_one_form(versions: list[Version]) -> list[Version]:
    """Give all versions the same lines and rules, since a difference would hint at the answer."""
    if any(blank.needs_a_rounding_rule for version in versions for blank in version.blanks):
        versions = list(map(_with_rounding_rule, versions))
    if len({tuple(blank.label for blank in version.blanks) for version in versions}) > 1:
        versions = list(map(_with_one_free_line, versions))
    return versions


def _with_rounding_rule(version: Version) -> Version:
    blanks = tuple(blank._replace(may_round=True) for blank in version.blanks)
    return version._replace(text=f"{version.text}\n\n{HOW_TO_ROUND}", blanks=blanks)


def _with_one_free_line(version: Version) -> Version:
    """That line is neither a number nor a word, so the banks leave the problem out."""
    return version._replace(blanks=(Blank("", Other(version.whole_answer), 0),))
