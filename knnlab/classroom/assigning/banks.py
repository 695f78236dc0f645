"""A quiz's problems as question banks, in which the platform picks a version for each student."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from knnlab.classroom.prose import prose
from knnlab.exercises.problems import Problem
from knnlab.exercises.question import Option, Question

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")

# A question as HTML, and its options or else the lowest and highest right number.
Item = tuple[str, tuple[Option, ...], tuple[str, ...]]


def canvas_bank(title: str, papers: list[list[Problem]]) -> bytes:
    """A zip in the QTI format."""
    lines = [f"Quiz title: {' '.join(title.split())}", "Shuffle answers: true"]
    groups = list(_groups(papers))
    for name, items in groups:
        lines += ["GROUP", "pick: 1"]
        for html, options, limits in items:
            lines += [f"Title: {name}", f"1. {html}", *[f"= [{', '.join(limits)}]"] * bool(limits)]
            for option in options:
                lines += [
                    f"{'*' * option.is_right}a) {_html(option.text)}",
                    f"... {_html(option.why)}",
                ]
        lines.append("END_GROUP")
    quiz = Quiz("\n".join(lines), config=Config())
    # A student gets one question from each group, but text2qti counts every version as well.
    quiz.points_possible = len(groups)
    return QTI(quiz).zip_bytes()


def moodle_bank(title: str, papers: list[list[Problem]]) -> str:
    """Text in the GIFT format, with a category for each problem."""

    def escaped(html: str) -> str:
        return re.sub(r"[\\~=#{}:]", r"\\\g<0>", html)

    blocks = []
    for name, items in _groups(papers):
        blocks.append(f"$CATEGORY: {' '.join(title.split())}/{name}")
        for number, (html, options, limits) in enumerate(items, start=1):
            answers = [f"#{'..'.join(limits)}"] * bool(limits)
            for option in options:
                text, why = escaped(_html(option.text)), escaped(_html(option.why))
                answers.append(f"{'=' if option.is_right else '~'}{text}#{why}")
            blocks.append(f"::{name} ({number})::[html]{escaped(html)}{{{' '.join(answers)}}}")
    return "\n\n".join(blocks) + "\n"


def _groups(papers: list[list[Problem]]) -> Iterator[tuple[str, list[Item]]]:
    """The versions of each problem. A question takes one number, so a list becomes several."""
    for versions in zip(*papers, strict=True):
        lesson, name, task = versions[0]
        name = f"{lesson:02} {name.replace('_', ' ')}"
        if isinstance(task, Question):
            yield name, [(_html(versions[0].text), task.options, ())]
            continue
        tasks: dict[str, Any] = {one.text: one.task for one in versions}
        answers = {text: np.ravel(own.right(**own.given)) for text, own in tasks.items()}
        count = min(map(len, answers.values()))
        for place in range(count):
            which = f"\n\n**Here, enter only the {ORDINALS[place]} number of your answer.**" * (
                count > 1
            )
            margin = np.array([-1, 1]) * max(task.tolerance, 1e-3)
            yield (
                name + f", part {place + 1}" * (count > 1),
                [
                    (_html(text + which), (), tuple(f"{end:.4f}" for end in answer[place] + margin))
                    for text, answer in answers.items()
                ],
            )


def _html(text: str) -> str:
    return f"<div>{' '.join(prose(text).split())}</div>"
