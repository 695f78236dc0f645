"""A quiz's problems as question banks, in which the platform picks a version for each student."""

import math
import re
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

import numpy as np
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Question, Quiz

from knnlab.classroom.assigning.blanks import Blank
from knnlab.classroom.assigning.versions import Version
from knnlab.classroom.prose import prose
from knnlab.exercises.question import Option

HOW_TO_TYPE = "The box takes one number, with no unit. Write a fraction as a decimal."
FINEST_IN_CANVAS = 1e-4  # Canvas keeps four decimals, so a finer margin would be lost.


class Item(NamedTuple):
    """One question in a bank. It has options, or else one box to fill in."""

    html: str
    options: tuple[Option, ...] = ()
    blank: Blank | None = None


def suits_a_bank(versions: list[Version]) -> bool:
    """A box takes one number or one word."""
    return all(blank.is_number or blank.is_word for one in versions for blank in one.blanks)


def canvas_bank(title: str, problems: dict[str, list[Version]]) -> bytes:
    """A zip in the QTI format."""
    lines = [f"Quiz title: {' '.join(title.split())}", "Shuffle answers: true"]
    groups, limits = list(_groups(problems)), []
    for name, items in groups:
        lines += ["GROUP", "pick: 1"]
        # One power for all versions, since a version's own would hint at its answer.
        power = max(_power_for_canvas(item.blank) for item in items)
        for html, options, blank in items:
            answers = []
            for option in options:
                answers.append(f"{'*' if option.is_right else ''}a) {_html(option.text)}")
                answers.append(f"... {_html(option.why)}")
            if blank and blank.is_number:
                if power:
                    html += _html(f"**Multiply your answer by $10^{{{power}}}$, and enter that.**")
                limits.append(_limits(blank, scale=10**power))
                answers.append("= 1")  # The limits take its place below.
            elif blank:
                answers += [f"* {word}" for word in _spellings(blank)]
            # text2qti refuses two questions with the same HTML, even if their options differ.
            lines += [f"Title: {name}", f'1. <div data-line="{len(lines)}">{html}</div>', *answers]
        lines.append("END_GROUP")
    quiz = Quiz("\n".join(lines), config=Config())
    _set_limits(quiz, limits)
    # A student gets one question from each group, but text2qti counts every version as well.
    quiz.points_possible = len(groups)
    return QTI(quiz).zip_bytes()


def _power_for_canvas(blank: Blank | None) -> int:
    if not (blank and blank.is_number) or blank.margin >= FINEST_IN_CANVAS:
        return 0
    return math.ceil(math.log10(0.001 / blank.margin))


def _set_limits(quiz: Quiz, limits: list[tuple[str, str]]) -> None:
    """Given as text, a limit would be rounded by text2qti, and refused if it is near 0."""
    questions = [each for each in quiz.questions_and_delims if isinstance(each, Question)]
    numerical = [each for each in questions if each.type == "numerical_question"]
    for question, (low, high) in zip(numerical, limits, strict=True):
        question.numerical_exact = None
        question.numerical_min_html_xml, question.numerical_max_html_xml = low, high


def moodle_bank(title: str, problems: dict[str, list[Version]]) -> str:
    """Text in the GIFT format, with a category for each problem."""

    def escaped(html: str) -> str:
        return re.sub(r"[\\~=#{}:]", r"\\\g<0>", html)

    blocks = []
    for name, items in _groups(problems):
        blocks.append(f"$CATEGORY: {' '.join(title.split())}/{name}")
        for number, (html, options, blank) in enumerate(items, start=1):
            answers = []
            for option in options:
                text, why = escaped(_html(option.text)), escaped(_html(option.why))
                answers.append(f"{'=' if option.is_right else '~'}{text}#{why}")
            if blank and blank.is_number:
                answers.append(f"#{'..'.join(_limits(blank))}")
            elif blank:
                answers += [f"={escaped(word)}" for word in _spellings(blank)]
            heading = f"::{escaped(name)} ({number})::"
            blocks.append(f"{heading}[html]{escaped(html)}{{{' '.join(answers)}}}")
    return "\n\n".join(blocks) + "\n"


def _groups(problems: dict[str, list[Version]]) -> Iterator[tuple[str, list[Item]]]:
    """The versions of each problem. A question takes one value, so a list becomes several."""
    for name, versions in problems.items():
        first = versions[0]
        if first.options:
            yield name, [Item(_html(first.text), first.options)]
        distinct = {version.text: version for version in versions}.values()
        for place, blank in enumerate(first.blanks):
            title = f"{name}, part {place + 1}" if len(first.blanks) > 1 else name
            which = _only(blank.label) if len(first.blanks) > 1 else ""
            if blank.is_number:
                which += _html(HOW_TO_TYPE)
            yield title, [Item(_html(one.text) + which, (), one.blanks[place]) for one in distinct]


def _only(label: str) -> str:
    text = escape(f"Here, enter only this part of your answer: {label}")
    return _on_one_line(f"<p><strong>{text}</strong></p>")


def _limits(blank: Blank, scale: int = 1) -> tuple[str, str]:
    """The lowest and the highest right number, without an exponent."""
    low, high = (
        np.format_float_positional(end * scale, precision=15, fractional=False, trim="-")
        for end in (blank.value - blank.margin, blank.value + blank.margin)
    )
    return low, high


def _spellings(blank: Blank) -> list[str]:
    if isinstance(blank.value, bool):
        return ["True", "yes"] if blank.value else ["False", "no"]
    return [" ".join(blank.value.split())]


def _html(text: str) -> str:
    return _on_one_line(f"<div>{str(prose(text)).strip()}</div>")


def _on_one_line(html: str) -> str:
    """Escape line breaks and dollar signs, which text2qti would otherwise interpret."""
    return html.replace("\n", "&#10;").replace("$", "&#36;")
